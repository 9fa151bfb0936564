//! Writes what the commands make: files whole or not at all, and never over source.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use solder::Failure;

/// Permissions, before the umask.
pub const EXECUTABLE: u32 = 0o777;
pub const DOCUMENT: u32 = 0o666;

/// Colours are dropped unless it goes to a terminal, and a reader that has had enough is no error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut plain = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&std::io::stdout()));
    match plain.write_all(text.as_bytes()).and_then(|()| std::io::stdout().write_all(&plain.into_inner())) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::plain(error)),
        _ => Ok(()),
    }
}

pub fn refuse_source(output: &Path, sources: &[&Path]) -> Result<(), Failure> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let compiled = sources.iter().any(|source| source.canonicalize().is_ok_and(|source| source == existing));
    if compiled
        || existing.extension().is_some_and(|extension| extension == "rb" || extension == "risc")
        || is_script(&existing)
    {
        return Err(Failure::plain(format!("{} is a source file; name another output with -o", output.display())));
    }
    Ok(())
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

pub fn write(path: &Path, bytes: &[u8], mode: u32) -> Result<(), Failure> {
    let attempt = || -> std::io::Result<()> {
        // A device or a pipe is written to, since renaming over it would take it away.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |temporary: &Path| File::options().write(true).create_new(true).mode(mode).open(temporary);
        let mut file = tempfile::Builder::new().make_in(folder, create)?;
        file.as_file_mut().write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| Failure::of_file("write", path, error))
}
