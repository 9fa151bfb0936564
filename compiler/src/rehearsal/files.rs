//! The file system of a rehearsal: the program's own folders and its libraries, which are only ever read, under
//! whatever it has written itself, which is kept in memory. Nothing else of the build machine is there.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use solder_sol::Places;

/// A larger file is not there.
const LARGEST_FILE: u64 = 64 << 20;

pub type Contents = Rc<RefCell<Vec<u8>>>;

#[derive(Clone)]
pub enum Node {
    Folder,
    /// A real file, and its size.
    Stored(PathBuf, u64),
    Written(Contents),
    Device,
}

pub struct Files {
    /// `None` marks what has been removed.
    pub changes: BTreeMap<PathBuf, Option<Node>>,
    /// As `Discoveries::seen`.
    pub seen: BTreeMap<String, (PathBuf, bool)>,
}

impl Files {
    pub fn new() -> Files {
        let given = [("/tmp", Node::Folder), ("/dev", Node::Folder), ("/dev/null", Node::Device)];
        Files { changes: given.map(|(path, node)| (path.into(), Some(node))).into(), seen: BTreeMap::new() }
    }

    pub fn look(&mut self, places: &Places, path: &Path) -> Option<Node> {
        if let Some(changed) = self.changes.get(path) {
            return changed.clone();
        }
        if let Some(source) = places.built_in(path) {
            return Some(Node::Written(Rc::new(source.into())));
        }
        let real = places.behind(path);
        let status = places.is_visible(&real).then(|| real.metadata().ok()).flatten();
        let node = match status {
            Some(status) if status.is_dir() => Node::Folder,
            Some(status) if status.is_file() && status.len() <= LARGEST_FILE => {
                Node::Stored(real.clone(), status.len())
            }
            _ => {
                return (places.leads_on(path) || path == Path::new(solder_sol::BUILT_IN_ROOT)).then_some(Node::Folder);
            }
        };
        self.seen.entry(places.staged_name(path)).or_insert((real, false));
        Some(node)
    }

    /// A copy, so that writing to it changes no real file.
    pub fn read(&mut self, places: &Places, path: &Path, real: &Path) -> Option<Contents> {
        self.seen.insert(places.staged_name(path), (real.into(), true));
        Some(Rc::new(std::fs::read(real).ok()?.into()))
    }

    /// The names in a folder, in order.
    pub fn list(&mut self, places: &Places, folder: &Path) -> Vec<OsString> {
        let real = Some(places.behind(folder)).filter(|real| places.is_visible(real));
        let stored = real.and_then(|real| real.read_dir().ok()).into_iter().flatten().flatten();
        let written = self.changes.keys().filter(|path| path.parent() == Some(folder)).filter_map(|it| it.file_name());
        let mut names: Vec<OsString> = stored.map(|entry| entry.file_name()).chain(written.map(Into::into)).collect();
        names.sort();
        names.dedup();
        names.retain(|name| self.look(places, &folder.join(name)).is_some());
        names
    }
}
