//! The ways of running a program, which must all agree.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// The options of `solder run` for each way.
pub const WAYS: [&str; 6] = [
    "--target arm",
    "--target aarch64",
    "--target arm -O0",
    "--target aarch64 -O0",
    "--target arm --interpret",
    "--target aarch64 --interpret",
];

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: Option<i32>,
    pub output: String,
}

fn outcome(seconds: u32, command: &Path, options: &[&str], file: &Path) -> io::Result<Outcome> {
    let mut limited = Command::new("timeout");
    limited.args(["--signal=KILL", &seconds.to_string()]).arg(command).args(options).arg(file);
    let output = limited.stdin(Stdio::null()).output()?;
    Ok(Outcome { status: output.status.code(), output: String::from_utf8_lossy(&output.stdout).into_owned() })
}

pub fn on_cruby(ruby: &Path, file: &Path) -> io::Result<Outcome> {
    outcome(30, ruby, &["--disable-gems"], file)
}

pub fn on_solder(solder: &Path, way: &str, file: &Path) -> io::Result<Outcome> {
    outcome(300, solder, &["run"].into_iter().chain(way.split(' ')).collect::<Vec<_>>(), file)
}
