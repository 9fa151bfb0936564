//! The one integration-test binary of the package. `tests/README.md` says how to add to it.

mod programs;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Arguments;

fn main() {
    let trials = [programs::trials()].into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn from_cargo(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set: use `cargo test`")).into()
}

/// A path in `tests/`.
fn in_tests(path: impl AsRef<Path>) -> PathBuf {
    from_cargo("CARGO_MANIFEST_DIR").with_file_name("tests").join(path)
}

/// A command that is killed if it runs far longer than any test should.
fn limited(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--verbose", "--kill-after=5", "300"]).arg(program.as_ref());
    command
}

fn solder() -> Command {
    limited(from_cargo("CARGO_BIN_EXE_solder"))
}
