//! Writes executables: whole or not at all, and never over Ruby source.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use solder::Failure;

pub fn refuse_source(output: &Path, sources: &[PathBuf]) -> Result<(), Failure> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let compiled = sources.iter().any(|source| source.canonicalize().is_ok_and(|source| source == existing));
    if compiled || existing.extension().is_some_and(|extension| extension == "rb") || is_script(&existing) {
        return Err(Failure::plain(format!("{} is a source file; name another output with -o", output.display())));
    }
    Ok(())
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

pub fn write_executable(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let attempt = || -> std::io::Result<()> {
        // A device or a pipe is written to, since renaming over it would take it away.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o777)).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| Failure::plain(format!("cannot write {}: {}", path.display(), error.kind())))
}
