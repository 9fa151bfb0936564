//! Where files seem to lie in a rehearsal, and which of them it may read.

use std::path::{Path, PathBuf};

use crate::places::{BUILT_IN_ROOT, Places, normalize, rebased, relative};

/// Where the application seems to lie in a rehearsal: under this, in `STAGE_DEPTH` nested folders named `_`, so that
/// `..` has room. `Parfait::Rehearsal` has the same two.
pub(crate) const STAGE: &str = "/solder/rehearsal";
const STAGE_DEPTH: usize = 8;

impl Places {
    /// The main file's folder, as a rehearsal sees it.
    pub fn stage(&self) -> PathBuf {
        if self.search.in_place { self.root.clone() } else { Path::new(STAGE).join("_/".repeat(STAGE_DEPTH)) }
    }

    /// The current folder of a rehearsal: the build's, if that is the application's or one above it.
    pub fn staged_folder(&self) -> PathBuf {
        let current = std::env::current_dir().ok().filter(|folder| self.root.starts_with(folder));
        normalize(&self.stage().join(relative(current.as_ref().unwrap_or(&self.root), &self.root)))
    }

    /// The name for a path of a rehearsal.
    pub fn staged_name(&self, path: &Path) -> String {
        let name = if path.starts_with(STAGE) { relative(path, &self.stage()) } else { path.to_owned() };
        name.to_string_lossy().into_owned()
    }

    /// What a path of a rehearsal stands for. It may not exist.
    pub fn behind(&self, path: &Path) -> PathBuf {
        if path.starts_with(STAGE) || path.starts_with(BUILT_IN_ROOT) {
            return self.resolve(&self.staged_name(path));
        }
        let mount = self.mounts.iter().filter(|mount| path.starts_with(&mount.name)).max_by_key(|mount| &mount.name);
        mount.and_then(|mount| rebased(path, &mount.name, &mount.real)).unwrap_or(path.to_owned())
    }

    /// Whether a path of a rehearsal is only a folder on the way to the application or a library.
    pub fn leads_on(&self, path: &Path) -> bool {
        self.stage().starts_with(path) || self.mounts.iter().any(|mount| mount.name.starts_with(path))
    }

    /// Whether a rehearsal may read a file: only the program's own and its libraries' are there.
    pub fn is_visible(&self, real: &Path) -> bool {
        let mounted = self.mounts.iter().map(|mount| &mount.real);
        let given = self.search.extra_files.iter().chain(self.search.embedded.iter());
        let around = self.folders.iter().filter(|folder| folder.ends_with("lib")).filter_map(|folder| folder.parent());
        let mut open = mounted.chain(&self.folders).chain(given).map(PathBuf::as_path).chain(around);
        open.any(|folder| folder.parent().is_some() && real.starts_with(folder))
            || self.project().is_some_and(|project| real.starts_with(project))
    }
}
