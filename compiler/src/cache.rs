//! Keeps what is built from the library between runs, by a hash of its source, the target and this compiler.
//!
//! A file appears whole or not at all, so builds can run side by side. Nothing depends on the
//! cache: whatever cannot be read from it or written to it is simply built again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use solder_arm::Architecture;

use crate::library::Sources;

/// How many versions of the library are kept.
const KEPT: usize = 12;

pub struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    pub fn of(sources: &Sources, target: Architecture) -> Cache {
        let root =
            std::env::var_os("SOLDER_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("solder")));
        let compiler =
            std::env::current_exe().and_then(std::fs::metadata).and_then(|file| Ok((file.len(), file.modified()?)));
        let folder = root.zip(compiler.ok()).map(|(root, compiler)| {
            let mut hasher = DefaultHasher::new();
            (compiler, target).hash(&mut hasher);
            sources.hash_into(&mut hasher);
            root.join(format!("library-{:016x}", hasher.finish()))
        });
        Cache { folder }
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        postcard::from_bytes(&std::fs::read(self.folder.as_ref()?.join(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, contents: &impl Serialize) {
        let attempt = |folder: &Path| -> Option<()> {
            std::fs::create_dir_all(folder).ok()?;
            let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
            file.write_all(&postcard::to_stdvec(contents).ok()?).ok()?;
            file.persist(folder.join(name)).ok()?;
            evict(folder.parent()?)
        };
        self.folder.as_deref().and_then(attempt);
    }

    /// Waits for any other build that is filling the cache, and keeps the others out until dropped.
    pub fn lock(&self) -> Option<std::fs::File> {
        let folder = self.folder.as_ref()?;
        std::fs::create_dir_all(folder).ok()?;
        let file = std::fs::File::create(folder.join("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }
}

fn evict(root: &Path) -> Option<()> {
    let is_ours = |entry: &std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("library-");
    let dated = |entry: std::fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut versions: Vec<_> = std::fs::read_dir(root).ok()?.flatten().filter(is_ours).filter_map(dated).collect();
    versions.sort();
    versions.iter().rev().skip(KEPT).try_for_each(|(_, path)| std::fs::remove_dir_all(path).ok())
}
