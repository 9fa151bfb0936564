//! Ruby source text, and finding lines in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use solder_syntax::{MAX_BYTES, Options, ast};

use crate::{Diagnostic, FileId};

#[derive(Clone, Debug)]
pub struct Source {
    /// Where the compiler read it. Diagnostics show this; Sol never holds it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Source {
    /// Refuses a file that is too large to parse without reading it, and reads only so much of a pipe or a device.
    pub fn read(path: &Path) -> io::Result<Source> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let most = MAX_BYTES as u64;
        if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? > MAX_BYTES {
            return Err(io::Error::other(format!("a source file may have at most {} MB", MAX_BYTES >> 20)));
        }
        Ok(Source { path: path.into(), bytes })
    }

    pub fn parse(&self, file: FileId) -> Result<ast::Program, Diagnostic> {
        solder_syntax::parse(&self.bytes, &Options::default()).map_err(|error| self.refusal(file, &error))
    }

    pub(crate) fn refusal(&self, file: FileId, error: &solder_syntax::SyntaxError) -> Diagnostic {
        let first_line = self.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let message = match self.bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this file is in UTF-16; save it as UTF-8",
            _ if first_line.contains(&0) => "this is a binary file, not Ruby source",
            _ => &error.message,
        };
        Diagnostic::error(file, 1, message).marking(self, error.span)
    }
}

/// Text that is safe to show: no control character of a source's reaches a terminal.
pub fn printable(bytes: &[u8]) -> String {
    let is_unfit = |character: char| character.is_control() && character != '\t';
    String::from_utf8_lossy(bytes).replace('\u{feff}', "").replace(is_unfit, "\u{fffd}")
}

/// The offset at which each line starts.
pub(crate) struct Lines {
    /// A string of code may start before line zero, which such lines are then shown as.
    first: i64,
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Lines {
        Lines::starting_at(1, bytes)
    }

    pub fn starting_at(first: i64, bytes: &[u8]) -> Lines {
        let after_newlines = (1..).zip(bytes).filter(|(_, byte)| **byte == b'\n').map(|(next, _)| next);
        Lines { first, starts: std::iter::once(0).chain(after_newlines).collect() }
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        (self.first + self.starts.partition_point(|start| *start <= offset) as i64 - 1).clamp(0, 1 << 29) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(usize::try_from(i64::from(line) - self.first).ok()?).copied()
    }
}
