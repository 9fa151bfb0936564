//! Embeds the Ruby files of this folder and of `stdlib`. Only the `solder` binary depends on it, so a change to the
//! Ruby rebuilds little.

use include_dir::{Dir, DirEntry, include_dir};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR");
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../stdlib");

/// A file of the libraries that a program can `require`, such as `json.rb`.
pub fn built_in(path: &std::path::Path) -> Option<Vec<u8>> {
    BUILT_IN.get_file(path).map(|file| file.contents().to_vec())
}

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
