//! Shows what became of a program: dumps, `explain`, the explorer, debugging information and profiles.
//!
//! Nothing here changes how a program is compiled. `docs/inspecting.md` is the manual.

pub mod debug;
pub mod dump;
mod events;
pub mod explain;
pub mod explore;
mod flame;
mod listing;
mod located;
mod names;
pub mod profile;
mod render;
mod select;
mod sizes;
mod slots;
pub mod trace;
mod types;

pub use select::Selection;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashMap;
use serde::Serialize;
use solder_risc::Position;
use solder_sol::FileId;

use crate::Program;

const HEADING: Style = Style::new().bold();
const RUBY: Style = AnsiColor::Green.on_default();
const LABEL: Style = AnsiColor::Cyan.on_default();
const NOTE: Style = AnsiColor::Yellow.on_default();

/// A line of source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
struct Place {
    file: u32,
    line: u32,
}

impl From<&Position> for Place {
    fn from(position: &Position) -> Place {
        Place { file: position.file, line: position.line }
    }
}

/// The names and the lines of source files, by their numbers.
struct Texts {
    names: Vec<String>,
    lines: FxHashMap<u32, Vec<String>>,
}

impl Texts {
    fn of_file(name: String, bytes: &[u8]) -> Texts {
        Texts { names: vec![name], lines: [(0, split(bytes))].into_iter().collect() }
    }

    /// The library's lines are left out unless they are asked for.
    fn of(program: &Program, library: bool) -> Texts {
        let mut lines: FxHashMap<_, _> = program.sources.iter().map(|(file, it)| (file.0, split(&it.bytes))).collect();
        for (id, file) in (0..).zip(&program.sol.files).filter(|(_, file)| library && file.library) {
            lines.extend(program.library.file(&file.path).map(|bytes| (id, split(bytes))));
        }
        Texts { names: crate::file_names(&program.sol), lines }
    }

    fn line(&self, place: Place) -> &str {
        let line = self.lines.get(&place.file).and_then(|lines| lines.get((place.line as usize).checked_sub(1)?));
        line.map_or("", |line| line.trim())
    }

    fn name(&self, place: Place) -> String {
        format!("{}:{}", self.names[place.file as usize], place.line)
    }
}

fn split(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(|line| solder_sol::printable(line.as_bytes())).collect()
}

fn is_own(program: &Program, position: &Position) -> bool {
    !program.sol.file(FileId(position.file)).library
}
