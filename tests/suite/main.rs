//! The one integration-test binary of the package. `tests/README.md` says how to add to it.

/// The tests that are these functions, each named after its module and itself. Those that take a
/// target run for both word sizes.
macro_rules! trials {
    ($($test:ident),* $(,)? $(; on each target: $($targeted:ident),+ $(,)?)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            let all = Vec::<Vec<_>>::from([
                $(vec![crate::trial(module_path!(), stringify!($test), $test)],)*
                $($(Vec::from(crate::WORD_SIZES.map(|target| {
                    let name = format!("{}::{}", stringify!($targeted), target.name());
                    crate::trial(module_path!(), &name, move || $targeted(target))
                })),)+)?
            ]);
            all.into_iter().flatten().collect()
        }
    };
}

mod arithmetic;
mod c;
mod command;
mod debugging;
mod examples;
mod explorer;
mod failures;
mod fuzzing;
mod generated;
mod inspection;
mod libraries;
mod linking;
mod loading;
mod object_model;
mod optimiser;
mod programs;
mod project;
mod reference;
mod rehearsal;
mod round_trip;
mod snapshots;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use solder_arm::Architecture;

const WORD_SIZES: [Architecture; 2] = [Architecture::Arm, Architecture::Aarch64];

fn main() {
    let modules = [
        arithmetic::trials,
        c::trials,
        command::trials,
        debugging::trials,
        examples::trials,
        explorer::trials,
        failures::trials,
        fuzzing::trials,
        generated::trials,
        inspection::trials,
        libraries::trials,
        linking::trials,
        loading::trials,
        optimiser::trials,
        object_model::trials,
        programs::trials,
        rehearsal::trials,
        round_trip::trials,
        snapshots::trials,
    ];
    let trials = modules.into_iter().flat_map(|trials| trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(module: &str, name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(format!("{}::{name}", module.trim_start_matches("suite::")), || {
        test();
        Ok(())
    })
}

/// A path in `tests/`.
fn in_tests(path: impl AsRef<Path>) -> PathBuf {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").expect("the tests are run by `cargo test`");
    Path::new(&package).with_file_name("tests").join(path)
}

/// A command that is killed if it runs far longer than any test should.
fn limited(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--verbose", "--kill-after=5", "300"]).arg(program.as_ref());
    command
}

fn solder() -> Command {
    limited(project::SOLDER)
}
