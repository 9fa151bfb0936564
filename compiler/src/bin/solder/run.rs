//! Runs a compiled program in the best way that this machine has.

use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::Command;

use solder::{Failure, Program};

use crate::output::write_executable;

/// Gives the exit status. The program is told that its name is that of its source.
pub fn run(program: &Program, source: &Path, arguments: Vec<OsString>, interpret: bool) -> Result<u8, Failure> {
    let native = cfg!(all(target_arch = "arm", target_os = "linux"));
    let emulator = which::which("qemu-arm").ok();
    if interpret || (!native && emulator.is_none()) {
        if !interpret {
            eprintln!(
                "solder: using the slow risc interpreter; install qemu-arm (`apt install qemu-user`) to run the ARM code"
            );
        }
        let arguments: Vec<OsString> = std::iter::once(source.into()).chain(arguments).collect();
        let environment: Vec<OsString> =
            std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
        return program.interpret(&arguments, &environment).map(|status| status as u8);
    }
    let folder = tempfile::tempdir().map_err(Failure::plain)?;
    let executable = folder.path().join("program");
    write_executable(&executable, &program.executable()?)?;
    let mut command = Command::new(emulator.as_ref().filter(|_| !native).unwrap_or(&executable));
    if native {
        command.arg0(source);
    } else {
        command.arg("-0").arg(source).arg(&executable);
    }
    let status =
        command.args(arguments).status().map_err(|error| Failure::plain(format!("cannot run the program: {error}")))?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}
