//! Embeds the Ruby files of this folder. Only the `solder` binary depends on it, so a change to the Ruby rebuilds little.

use include_dir::{Dir, DirEntry, include_dir};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// Each file's path within the folder, and its contents.
pub fn files() -> Vec<(String, Vec<u8>)> {
    fn of(entry: &DirEntry) -> Vec<(String, Vec<u8>)> {
        match entry {
            DirEntry::Dir(folder) => folder.entries().iter().flat_map(of).collect(),
            DirEntry::File(file) => vec![(file.path().to_string_lossy().into_owned(), file.contents().to_vec())],
        }
    }
    FOLDER.entries().iter().flat_map(of).collect()
}
