//! Chooses the data files that an executable holds, and the names that it can list.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::places::relative;
use crate::translate::Prelude;
use crate::{Diagnostic, Discoveries, Program};

/// A gem's larger files are embedded only if the rehearsal reads them.
const LARGEST_SHIPPED: u64 = 64 << 10;

/// Leaves out what is hidden.
pub(crate) fn files_under(folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || entry.file_name().as_encoded_bytes()[0] != b'.';
    let walk = |folder| WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown).flatten();
    folders.into_iter().flat_map(walk).filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}

impl Program {
    /// What `--embed` names, and the data that libraries were seen to read, which the device has no place for.
    pub(crate) fn embed(&mut self, prelude: &mut Prelude, discoveries: &Discoveries) {
        let places = &self.loader.places;
        let mut names: BTreeMap<&Path, BTreeSet<String>> = BTreeMap::new();
        let current = std::env::current_dir().unwrap_or_default();
        for path in &places.search.embedded {
            let from_current = path.starts_with(&current) && current.parent().is_some();
            let plain = from_current.then(|| format!("./{}", relative(path, &current).display()));
            let computed = discoveries.seen.iter().filter(|(_, (real, _))| real == path).map(|(name, _)| name.clone());
            names.entry(path).or_default().extend(places.names_of(path).into_iter().chain(plain).chain(computed));
        }
        let project = places.project();
        for (name, (path, read)) in &discoveries.seen {
            let is_installed = places.is_foreign(path) || !project.as_ref().is_some_and(|it| path.starts_with(it));
            if *read && name.starts_with("/solder/") && is_installed && !name.contains("/.") {
                names.entry(path).or_default().insert(name.clone());
            }
        }
        let shipped = self.shipped_data();
        shipped.iter().for_each(|path| _ = names.entry(path).or_default().insert(places.name_of(path)));
        for (path, names) in names {
            if path.is_dir() {
                prelude.names.extend(names.into_iter().map(|name| name + "/"));
                continue;
            }
            match std::fs::read(path) {
                Ok(bytes) => prelude.data.push((names.into_iter().collect(), bytes)),
                Err(error) => {
                    let message = format!("cannot embed {}: {error}", path.display());
                    self.warnings.push(Diagnostic::error(self.sources[0].0, 1, message));
                }
            }
            self.embedded.push(path.into());
        }
    }

    /// The small files other than code that lie in the `lib` or `data` of a gem that asks where it is.
    fn shipped_data(&self) -> Vec<PathBuf> {
        let places = self.places();
        let asking = self.loader.asking_gems.iter().filter(|_| !places.search.in_place && !self.loader.is_first);
        let mut files = files_under(asking.flat_map(|root| ["lib", "data"].map(|folder| root.join(folder))));
        files.retain(|path| {
            let is_code =
                path.extension().is_some_and(|it| ["rb", "so", "jar", "bundle"].iter().any(|code| it == *code));
            !is_code && path.metadata().is_ok_and(|status| status.len() <= LARGEST_SHIPPED)
        });
        files
    }

    /// The files that the program may list or test for. One that is listed and was not compiled in raises when it is
    /// loaded, where a LoadError might be rescued in silence.
    pub(crate) fn list(&self, prelude: &mut Prelude, discoveries: &Discoveries) {
        let places = self.places();
        let mut folders = BTreeSet::new();
        for found in &self.loader.found {
            folders.extend(places.library_folder(&found.real_path));
        }
        let files = files_under(folders).into_iter().filter(|path| places.mount_of(path).is_some());
        prelude.names.extend(files.map(|path| places.name_of(&path)));

        let compiled: BTreeSet<&PathBuf> = self.loader.found.iter().map(|found| &found.real_path).collect();
        for (name, (path, _)) in &discoveries.seen {
            if compiled.contains(path) || name.starts_with("/solder/") {
                prelude.names.insert(if path.is_dir() { format!("{name}/") } else { name.clone() });
            }
        }
        prelude.names.extend(self.loader.declined.iter().map(|path| places.name_of(path)));
        prelude.names.extend(prelude.files.iter().map(|(name, _)| name.clone()));
    }
}
