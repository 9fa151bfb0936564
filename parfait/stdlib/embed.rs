//! Embeds the libraries that a program can `require`. A package holds only what lies in its own folder, so this one is
//! apart from the core library's.

static FOLDER: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");

/// A Ruby file, such as `json.rb`.
pub fn file(path: &std::path::Path) -> Option<Vec<u8>> {
    FOLDER.get_file(path).map(|file| file.contents().to_vec())
}
