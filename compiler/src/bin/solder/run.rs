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
use solder::Failure;
use solder::inspect::{Selection, trace};
use solder_arm::Architecture;
use solder_risc::interpreter::Interpreter;

use crate::input::Compiled;

/// The target whose executables this machine runs by itself. Not every AArch64 processor runs 32-bit code.
pub const NATIVE: Option<Architecture> = if cfg!(target_arch = "aarch64") { Some(Architecture::Aarch64) } else { None };

/// An executable that has no name on any disk, so that nothing is left to clear away.
struct Unnamed(File);

impl Unnamed {
    fn new(bytes: &[u8]) -> Result<Unnamed, Failure> {
        let attempt = || -> std::io::Result<Unnamed> {
            let mut file = File::from(memfd_create("solder", MemfdFlags::empty())?);
            file.write_all(bytes)?;
            Ok(Unnamed(file))
        };
        attempt().map_err(|error| Failure::plain(format!("cannot hold the executable: {error}")))
    }

    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

/// QEMU, ready for the executable and then the arguments after the first, which is the program's name.
pub fn emulator(target: Architecture, arguments: &[OsString]) -> Result<Command, String> {
    let (name, options) = target.emulator();
    let path = which::which(name).map_err(|_| format!("install {name} (`apt install qemu-user`)"))?;
    let mut command = Command::new(path);
    command.args(options).arg("-0").arg(&arguments[0]);
    Ok(command)
}

/// Gives the exit status, if it comes back.
pub fn run(compiled: &Compiled, arguments: &[OsString], sysroot: Option<&Path>) -> Result<u8, Failure> {
    let is_native = NATIVE == Some(compiled.target());
    let emulator = match (!is_native).then(|| emulator(compiled.target(), arguments)).transpose() {
        Ok(emulator) => emulator,
        Err(advice) => {
            eprintln!("solder: using the slow risc interpreter; {advice} to run the ARM code");
            return interpret(compiled, arguments, None);
        }
    };
    let executable = Unnamed::new(&compiled.executable()?)?;
    let mut command = emulator.unwrap_or_else(|| Command::new(executable.path()));
    if let (Compiled::Ruby(program), false) = (compiled, is_native) {
        command.args(crate::sysroot::options(program, sysroot)?);
    }
    if is_native {
        command.arg0(&arguments[0])
    } else {
        command.arg(executable.path())
    };
    Err(Failure::plain(format!("cannot run the program: {}", command.args(&arguments[1..]).exec())))
}

pub fn interpret(compiled: &Compiled, arguments: &[OsString], traced: Option<&Selection>) -> Result<u8, Failure> {
    let environment: Vec<OsString> =
        std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref())).collect();
    let run = |mut interpreter: Interpreter| interpreter.run(arguments, &environment).map(|status| status as u8);
    match compiled {
        Compiled::Ruby(program) => match traced {
            Some(selection) => trace::of_program(program, selection, run)?,
            None => run(program.interpreter(|id| program.lowered(id))),
        }
        .map_err(|fault| program.failure_of(&fault)),
        Compiled::Risc(risc) => risc
            .check_start()
            .and_then(|()| match traced {
                Some(selection) => trace::of_risc(risc, selection, run),
                None => Ok(run(risc.interpreter())),
            })?
            .map_err(|fault| Failure::plain(fault.describe(&|_| risc.source.path.display().to_string()))),
    }
}
