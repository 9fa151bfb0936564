//! The optimiser: one table of passes, and the loop that runs them.
//!
//! Every pass leaves a tidy function that verifies and behaves as before, so any of them may be
//! left out. `risc/README.md` says how they work together.

mod analysis;
mod bound;
mod carry;
mod edit;
mod escape;
mod expand;
mod expose;
mod fuse;
mod leap;
mod lower;
mod peel;
mod rotate;
mod simplify;
mod sink;
mod ssa;
mod thread;
mod tidy;
mod unbox;
mod unroll;
mod version;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use self::analysis::{Heat, heat};
use crate::{Function, Runtime, blaming, verify};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Only tidies, and cheaply.
    Generic,
    #[default]
    Full,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub level: Level,
    /// Whether to verify before the passes and after each.
    pub verify: bool,
    /// The passes to leave out.
    pub skip: Vec<String>,
    /// A function whose name holds this is printed on standard error after each pass, with its time.
    pub dump: Option<String>,
}

impl Default for Options {
    /// Debug builds verify. `SOLDER_VERIFY`, `SOLDER_SKIP_PASSES` and `SOLDER_DUMP_PASSES` set the rest.
    fn default() -> Options {
        static FROM_ENVIRONMENT: LazyLock<Options> = LazyLock::new(|| {
            let variable = |name| std::env::var(name).ok();
            Options {
                level: Level::Full,
                verify: variable("SOLDER_VERIFY").map_or(cfg!(debug_assertions), |setting| setting != "0"),
                skip: variable("SOLDER_SKIP_PASSES")
                    .iter()
                    .flat_map(|names| names.split(','))
                    .map(String::from)
                    .collect(),
                dump: variable("SOLDER_DUMP_PASSES"),
            }
        });
        FROM_ENVIRONMENT.clone()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Always,
    Full,
    /// As `Full`, but it copies code, so not for a function that is to be compact.
    Roomy,
    /// Only if another pass has changed something since this one last ran.
    AfterChanges,
    /// As `Roomy`, but only if this pass has changed something.
    After(&'static str),
}

pub struct Pass {
    pub name: &'static str,
    /// Says whether it changed anything that other passes could build on.
    pub run: fn(&mut Function, &Runtime) -> bool,
    when: When,
}

const fn pass(name: &'static str, run: fn(&mut Function, &Runtime) -> bool, when: When) -> Pass {
    Pass { name, run, when }
}

pub const PASSES: &[Pass] = &[
    pass("tidy", tidy::pass, When::Always),
    pass("simplify", simplify::run, When::Full),
    pass("thread", thread::run, When::Full),
    pass("escape", escape::run, When::Full), // a Frame is freed before there are two copies of it
    pass("simplify", simplify::run, When::AfterChanges),
    pass("version", version::run, When::Roomy),
    pass("simplify", simplify::run, When::AfterChanges), // the guards now follow one another
    pass("thread", thread::run, When::AfterChanges),
    pass("escape", escape::run, When::AfterChanges),
    pass("unroll", unroll::run, When::Full),
    pass("simplify", simplify::run, When::AfterChanges),
    pass("version", version::run, When::After("unroll")), // what is left of the loop has become a slow path
    pass("simplify", simplify::run, When::AfterChanges),
    pass("leap", leap::run, When::Full), // the loops that it drops are not peeled
    pass("peel", peel::run, When::Roomy),
    pass("simplify", simplify::run, When::AfterChanges),
    pass("thread", thread::run, When::AfterChanges),
    pass("escape", escape::run, When::AfterChanges),
    pass("unbox", unbox::run, When::Full),
    pass("simplify", simplify::run, When::AfterChanges),
    pass("leap", leap::run, When::Full),
    pass("simplify", simplify::run, When::AfterChanges),
    pass("leap", leap::run, When::AfterChanges), // a loop whose inner ones are gone
    pass("carry", carry::run, When::Full),
    pass("bound", bound::run, When::Roomy),
    pass("simplify", simplify::run, When::AfterChanges),
    pass("expose", expose::run, When::Full), // this and what follows hide facts from the analyses
    pass("lower", lower::run, When::Full),
    pass("fuse", fuse::run, When::Full), // before `sink` gives each guard an edge of its own
    pass("sink", sink::run, When::Full),
    pass("rotate", rotate::run, When::Full), // a box at a loop's head would become a parameter
    pass("expand", expand::run, When::Always),
];

/// The time that each row of `PASSES` took.
pub type Timings = [Duration; PASSES.len()];

pub fn optimise(function: &mut Function, runtime: &Runtime, options: &Options) -> Timings {
    optimise_watching(function, runtime, options, &mut |_, _| {})
}

/// Shows `watch` the function after each row of `PASSES` that runs.
pub fn optimise_watching(
    function: &mut Function,
    runtime: &Runtime,
    options: &Options,
    watch: &mut dyn FnMut(usize, &Function),
) -> Timings {
    let check = |function: &Function, when: &str| {
        if let Some(error) = options.verify.then(|| verify(function).err()).flatten() {
            panic!("internal error {when}: {error}\n{function}");
        }
    };
    check(function, "before the optimiser");
    let dumps = options.dump.as_ref().is_some_and(|name| function.name.contains(name));
    let mut timings = [Duration::ZERO; PASSES.len()];
    let (mut last_change, mut changed) = (0, Vec::new());
    for (row, pass) in PASSES.iter().enumerate() {
        let is_due = match pass.when {
            When::Always => true,
            _ if options.level == Level::Generic => false,
            When::Full => true,
            When::Roomy => !function.compact,
            When::After(name) => !function.compact && changed.contains(&name),
            When::AfterChanges => PASSES[last_change..row].iter().all(|since| since.name != pass.name),
        };
        if !is_due || (pass.name != "expand" && options.skip.iter().any(|name| name == pass.name)) {
            continue;
        }
        let start = Instant::now();
        if blaming(pass.name, function, |function| function.name.clone(), |function| (pass.run)(function, runtime)) {
            last_change = row;
            changed.push(pass.name);
        }
        timings[row] = start.elapsed();
        watch(row, function);
        if dumps {
            eprintln!("; after {} ({:?})\n{function}", pass.name, timings[row]);
        }
        if options.verify {
            check(function, &format!("after pass `{}`", pass.name));
        }
    }
    timings
}

/// Makes tests into branches on the values that they are about, and copies no code.
pub fn simplify_tests(function: &mut Function, runtime: &Runtime) {
    blaming(
        "simplify-tests",
        function,
        |function| function.name.clone(),
        |function| {
            tidy::pass(function, runtime);
            simplify::run(function, runtime);
            if thread::run(function, runtime) {
                simplify::run(function, runtime);
            }
        },
    )
}
