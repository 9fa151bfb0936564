//! Keeps what is built from the library between runs.
//!
//! A file appears whole or not at all and never changes, so builds can run side by side. Nothing
//! depends on the cache: whatever cannot be read from it or written to it is simply built again.

use std::fs::File;
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use xxhash_rust::xxh3::Xxh3;

/// How many folders of each sort are kept.
const KEPT: usize = 8;

/// One folder of the cache.
pub struct Cache {
    sort: &'static str,
    folder: Option<PathBuf>,
}

impl Cache {
    /// The folder for what this compiler makes from this input.
    pub fn of(sort: &'static str, input: impl Hash) -> Cache {
        let root =
            std::env::var_os("SOLDER_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("solder")));
        let compiler =
            std::env::current_exe().and_then(std::fs::metadata).and_then(|file| Ok((file.len(), file.modified()?)));
        let folder = root.zip(compiler.ok()).map(|(root, compiler)| {
            let mut hasher = Xxh3::new();
            (compiler, input).hash(&mut hasher);
            root.join(format!("{sort}-{:032x}", hasher.digest128()))
        });
        Cache { sort, folder }
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.folder.as_ref()?.join(name)).ok()
    }

    pub fn map(&self, name: &str) -> Option<Mmap> {
        let file = File::open(self.folder.as_ref()?.join(name)).ok()?;
        // SAFETY: a file of the cache is only ever replaced or removed, never written to.
        unsafe { Mmap::map(&file) }.ok()
    }

    pub fn write(&self, name: &str, parts: &[&[u8]]) {
        let attempt = |folder: &Path| -> Option<()> {
            let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
            parts.iter().try_for_each(|part| file.write_all(part)).ok()?;
            file.persist(folder.join(name)).ok().map(drop)
        };
        self.made_folder().and_then(attempt);
    }

    /// Waits for any other build that is filling the folder, and keeps the others out until dropped.
    pub fn lock(&self) -> Option<File> {
        let file = File::create(self.made_folder()?.join("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    fn made_folder(&self) -> Option<&Path> {
        let folder = self.folder.as_deref()?;
        if !folder.is_dir() {
            std::fs::create_dir_all(folder).ok()?;
            self.evict(folder.parent()?);
        }
        Some(folder)
    }

    fn evict(&self, root: &Path) -> Option<()> {
        let is_ours = |entry: &std::fs::DirEntry| {
            let name = entry.file_name();
            let hash = name.to_str().and_then(|name| name.strip_prefix(self.sort)?.strip_prefix('-'));
            hash.is_some_and(|hash| hash.len() >= 16 && u128::from_str_radix(hash, 16).is_ok())
        };
        let dated = |entry: std::fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut versions: Vec<_> = std::fs::read_dir(root).ok()?.flatten().filter(is_ours).filter_map(dated).collect();
        versions.sort();
        versions.iter().rev().skip(KEPT).try_for_each(|(_, path)| std::fs::remove_dir_all(path).ok())
    }
}
