//! The optimiser: one table of passes, and the loop that runs them.

mod tidy;

use crate::{Function, Runtime};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Only tidies, and cheaply.
    Generic,
    #[default]
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    /// Verifies after every pass, as debug builds always do.
    pub verify: bool,
    /// Prints the function on standard error after every pass.
    pub dump: bool,
}

pub struct Pass {
    pub name: &'static str,
    /// The lowest level that runs it.
    pub level: Level,
    pub run: fn(&mut Function, &Runtime),
}

pub const PASSES: &[Pass] = &[Pass { name: "tidy", level: Level::Generic, run: tidy::run }];

pub fn optimise(function: &mut Function, runtime: &Runtime, options: &Options) {
    for pass in PASSES.iter().filter(|pass| pass.level <= options.level) {
        (pass.run)(function, runtime);
    }
}
