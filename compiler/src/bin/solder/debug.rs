//! `solder debug`: QEMU and gdb together.

use std::ffi::OsString;
use std::process::Command;

use solder::{Failure, Program};

use crate::remote::{self, Waiting};

pub fn debug(
    program: &Program,
    libraries: &[OsString],
    arguments: &[OsString],
    gdb_arguments: &[OsString],
) -> Result<u8, Failure> {
    let gdb = which::which("gdb-multiarch").or_else(|_| which::which("gdb"));
    let gdb = gdb.map_err(|_| Failure::plain("install gdb (`apt install gdb-multiarch`) first"))?;
    let waiting = Waiting::start(program.target, &program.executable()?, libraries, arguments)?;
    let mut command = Command::new(gdb);
    command.args(["-q", "-iex", &format!("add-auto-load-safe-path {}", waiting.executable().display())]);
    for step in [&format!("target remote {}", waiting.socket().display()), "tbreak -function '<main>'", "continue"] {
        command.args(["-ex", step]);
    }
    let mut gdb = command.args(gdb_arguments).arg(waiting.executable()).spawn().map_err(Failure::plain)?;
    remote::outlast_interrupts();
    gdb.wait().map(remote::as_a_shell_gives).map_err(Failure::plain)
}
