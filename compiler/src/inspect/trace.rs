//! The trace of `solder run`.

use solder_risc::FunctionId;
use solder_risc::interpreter::{Interpreter, Trace};

use super::Selection;
use super::names::ProgramNames;
use crate::{Failure, Handwritten, Program};

/// Gives `run` an interpreter that traces the selected functions on standard error.
pub fn of_program<T>(
    program: &Program,
    selection: &Selection,
    run: impl FnOnce(Interpreter) -> T,
) -> Result<T, Failure> {
    let names = ProgramNames::of(program);
    let traced: rustc_hash::FxHashSet<FunctionId> = selection.of(&names)?.functions.into_iter().collect();
    let mut interpreter = program.interpreter(|id| names.lowered(id));
    interpreter.trace = Some(Trace::new(move |id| traced.contains(&id), &names, std::io::stderr()));
    Ok(run(interpreter))
}

pub fn of_risc<T>(risc: &Handwritten, selection: &Selection, run: impl FnOnce(Interpreter) -> T) -> Result<T, Failure> {
    let traced = selection.of_risc(risc)?;
    let mut interpreter = risc.interpreter();
    interpreter.trace = Some(Trace::new(move |id| traced.contains(&id), &risc.whole.program, std::io::stderr()));
    Ok(run(interpreter))
}
