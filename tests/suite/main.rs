//! The one integration-test binary of the package. `tests/README.md` says how to add to it.

/// The tests that are these functions, each named after its module and itself.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            let name = |test: &str| format!("{}::{test}", module_path!().trim_start_matches("suite::"));
            vec![$(libtest_mimic::Trial::test(name(stringify!($test)), || Ok($test()))),*]
        }
    };
}

mod arithmetic;
mod command;
mod examples;
mod object_model;
mod programs;
mod project;
mod snapshots;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Arguments;

fn main() {
    let modules = [
        arithmetic::trials,
        command::trials,
        examples::trials,
        object_model::trials,
        programs::trials,
        snapshots::trials,
    ];
    let trials = modules.into_iter().flat_map(|trials| trials()).collect();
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
