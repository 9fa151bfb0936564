//! Runs a compiled program in the best way that this machine has.
//!
//! The program takes this process over, so its streams, its signals and its end are the user's.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};
use solder::{Failure, Program};
use solder_arm::Architecture;

/// The target whose executables this machine runs by itself. Not every AArch64 processor runs 32-bit code.
pub const NATIVE: Option<Architecture> = if cfg!(target_arch = "aarch64") { Some(Architecture::Aarch64) } else { None };

/// An executable that has no name on any disk, so that nothing is left to clear away.
pub struct Unnamed(File);

impl Unnamed {
    pub fn new(bytes: &[u8]) -> Result<Unnamed, Failure> {
        let attempt = || -> std::io::Result<Unnamed> {
            let mut file = File::from(memfd_create("solder", MemfdFlags::empty())?);
            file.write_all(bytes)?;
            Ok(Unnamed(file))
        };
        attempt().map_err(|error| Failure::plain(format!("cannot hold the executable: {error}")))
    }

    /// It holds in this process and in those that it starts.
    pub fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

/// Gives the exit status, if it comes back. The program is told that its name is that of its source.
pub fn run(program: &Program, source: &Path, arguments: Vec<OsString>, interpret: bool) -> Result<u8, Failure> {
    let native = NATIVE == Some(program.target);
    let (qemu, qemu_options) = program.target.emulator();
    let emulator = which::which(qemu).ok().filter(|_| !native);
    if interpret || (!native && emulator.is_none()) {
        if !interpret {
            eprintln!(
                "solder: using the slow risc interpreter; install {qemu} (`apt install qemu-user`) to run the ARM code"
            );
        }
        let arguments: Vec<OsString> = std::iter::once(source.into()).chain(arguments).collect();
        let environment: Vec<OsString> =
            std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
        return program.interpret(&arguments, &environment).map(|status| status as u8);
    }
    let executable = Unnamed::new(&program.executable()?)?;
    let mut command = Command::new(emulator.as_ref().unwrap_or(&executable.path()));
    match emulator {
        Some(_) => command.args(qemu_options).arg("-0").arg(source).arg(executable.path()),
        None => command.arg0(source),
    };
    Err(Failure::plain(format!("cannot run the program: {}", command.args(arguments).exec())))
}
