//! Tells QEMU where the target's libraries are, for a program that calls C.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use solder::{Failure, Program};

/// QEMU's options. Without a sysroot it takes the machine's own libraries, or else the cross compiler's.
pub fn options(program: &Program, sysroot: Option<&Path>) -> Result<Vec<OsString>, Failure> {
    if !program.calls_c() {
        return Ok(Vec::new());
    }
    let (interpreter, triple) = (program.target.interpreter(), program.target.triple());
    let candidates =
        sysroot.map_or_else(|| vec!["/".into(), Path::new("/usr").join(triple)], |given| vec![given.into()]);
    let has_loader = |root: &PathBuf| root.join(&interpreter[1..]).exists();
    let Some(root) = candidates.into_iter().find(has_loader).and_then(|root| root.canonicalize().ok()) else {
        return Err(Failure::plain(match sysroot {
            Some(given) => format!("{} is no sysroot for this target: it has no {interpreter}", given.display()),
            None => format!("this program calls C: name a folder with {interpreter} and its libraries with --sysroot"),
        }));
    };
    // The loader passes over a folder that the host lacks, even if QEMU would find it in the sysroot.
    let own = ["lib", "usr/lib"].into_iter().flat_map(|folder| [root.join(folder).join(triple), root.join(folder)]);
    let given = std::env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
    let folders: Vec<OsString> = given.into_iter().chain(own.map(OsString::from)).collect();
    let mut variable = OsString::from("LD_LIBRARY_PATH=");
    variable.push(folders.join(":".as_ref()));
    // Debian's libraries need more than an ARM1176 has.
    Ok(vec!["-L".into(), root.into(), "-E".into(), variable, "-cpu".into(), "max".into()])
}
