//! Runs a program in the interpreter, to learn which strings it evaluates and which files it loads.
//!
//! Invariants: the run has no effect (`kernel` answers every system call), it ends within a count of steps, so the
//! same input gives the same result, and nothing of it is kept but `Discoveries`.
//!
//! As in the boot, nothing is collected and new objects follow the image. So when the program asks for code, its heap
//! can be taken for the image, have the new code's objects added to it, and be put back.

mod files;
mod kernel;

use std::cell::RefCell;
use std::path::Path;

use solder_parfait::layout::{IMAGE_BASE, NIL, TRUE, small_integer};
use solder_risc::interpreter::{Confined, Halt, Interpreter};
use solder_risc::{Function, FunctionId, Syscall};
use solder_sol::{BodyId, Code, Discoveries, Line, Program, Sol};

use self::kernel::Kernel;
use crate::archive::Archive;
use crate::library::Library;
use crate::lower::Lowering;
use crate::plan::Plan;
use crate::world::World;
use crate::world::declarations::intern_attribute_names;

const MODULE: &str = "Parfait::Rehearsal";
/// The descriptor that the program writes its questions to.
const HOST: i32 = -2;
const HEAP_BYTES: u32 = 256 << 20;
/// The most steps in all.
const BUDGET: u64 = 1_000_000_000;
/// The most after the latest discovery, and the same if a template may be still to come or that was a file.
const PATIENCE: u64 = 120_000_000;
const LONG_PATIENCE: u64 = 400_000_000;
/// After so many steps without a discovery, the application's loops are cut after so many turns.
const HASTE: [(u64, i64); 2] = [(20_000_000, 50), (50_000_000, 2)];
/// How many steps are taken before the count is looked at.
const SLICE: u64 = 1_000_000;
/// What other work counts as, in steps.
const SYSCALL_STEPS: u64 = 500;
const QUESTION_STEPS: u64 = 200_000;
const BYTES_PER_STEP: u64 = 64;
const STEPS_PER_SOURCE_BYTE: u64 = 50;

struct Rehearsal<'a> {
    sol: Sol,
    world: World,
    program: &'a mut Program,
    /// Those of the library come before the first of these.
    functions: &'a RefCell<Vec<Option<Function>>>,
    found: Discoveries,
    /// The strings that were only seen to be stored for an `eval`.
    foreseen: Vec<Code>,
    /// Each feature that there was no file for, with the calls that wanted it.
    missed: Vec<(String, Vec<Line>)>,
}

pub fn rehearse(library: Library, archive: &Archive, first_body: usize, program: &mut Program) -> Discoveries {
    let Library { sol, world, runtime } = library;
    let patience = if program.evaluates_late() { LONG_PATIENCE } else { PATIENCE };
    let (functions, main) = (RefCell::<Vec<Option<Function>>>::default(), program.main);
    let (found, foreseen, missed) = Default::default();
    let mut rehearsal = Rehearsal { sol, world, program, functions: &functions, found, foreseen, missed };
    let Rehearsal { sol, world, .. } = &mut rehearsal;
    let start_boot = world.helper_function(sol, "Heap", "start_boot").expect("the boot has called it");
    let first_function = world.functions.len();
    crate::program::set_main(sol, world, main);
    world.space.set_variable(MODULE, "@on", TRUE);
    // The real compilation will report what is wrong.
    let Some(()) = rehearsal.lower(first_body, first_function) else { return Discoveries::default() };
    crate::program::set_image_size(&mut rehearsal.world);

    let source = |id: FunctionId| match id.index().checked_sub(archive.function_count()) {
        Some(own) => functions.borrow_mut()[own].take().expect("each is asked for once"),
        None => archive.lowered(id).function,
    };
    let world = &rehearsal.world;
    let mut interpreter = Interpreter::new(&world.space.image, &runtime, world.functions.len(), Box::new(source));
    interpreter.call(start_boot, &[world.space.image.end().bits()]).expect("it only sets a word");
    let mut kernel = Kernel::new(rehearsal.program.places(), runtime.layout);
    let end = rehearsal.run(&mut Confined::new(interpreter, HEAP_BYTES), &mut kernel, patience);
    rehearsal.found.report.push(end.unwrap_or_else(|| "ran out of room, or would have waited for ever".into()));

    let Rehearsal { mut found, foreseen, .. } = rehearsal;
    let unmet: Vec<Code> =
        foreseen.into_iter().filter(|code| found.code.iter().all(|met| met.text != code.text)).collect();
    found.code.extend(unmet);
    found.seen = kernel.files.seen;
    found
}

impl Rehearsal<'_> {
    /// Says how it ended.
    fn run(&mut self, machine: &mut Confined, kernel: &mut Kernel, usual_patience: u64) -> Option<String> {
        let space = &self.world.space;
        let most_turns = space.find_variable(MODULE, "@most_turns")?.plus(space.layout().offset(1));
        let word_bytes = space.layout().word_bytes as usize;
        let (mut spent, mut discovered, mut patience) = (0, 0, usual_patience);
        while spent < BUDGET && spent - discovered < patience {
            let haste = HASTE.iter().rfind(|(after, _)| spent - discovered >= *after);
            let turns = haste.map_or(NIL, |&(_, turns)| small_integer(turns));
            machine.write(most_turns.0, &turns.to_le_bytes()[..word_bytes])?;
            let mut fuel = SLICE;
            // Running out of heap is a fault too, and what was found until then is as good.
            let halt = match machine.resume(&mut fuel) {
                Ok(halt) => halt,
                Err(fault) => return Some(format!("was stopped by {}", fault.message)),
            };
            spent += SLICE - fuel + SYSCALL_STEPS;
            let result = match halt {
                Halt::Exited => return Some(format!("came to its end in {spent} steps")),
                Halt::Spent => continue,
                Halt::Syscall(Syscall::Write, [file, address, length, heap_end, ..]) if file as i32 == HOST => {
                    let question = machine.read(address, length)?.to_vec();
                    let before = (self.found.code.len(), self.found.files.len());
                    spent += QUESTION_STEPS + length * STEPS_PER_SOURCE_BYTE;
                    let new_end = match self.consider(&question) {
                        Some((body, first_body)) => {
                            spent += (heap_end - IMAGE_BASE.0) / BYTES_PER_STEP;
                            self.add_to(machine, heap_end, body, first_body)?
                        }
                        None => heap_end as i64,
                    };
                    if (self.found.code.len(), self.found.files.len()) != before {
                        discovered = spent;
                        patience = if self.found.files.len() > before.1 { LONG_PATIENCE } else { usual_patience };
                    }
                    new_end
                }
                Halt::Syscall(call, words) => kernel.answer(machine, self.program.places(), call, words, &mut spent)?,
            };
            machine.answer(result);
        }
        Some(format!("was stopped after {spent} steps"))
    }

    /// `Parfait::Rehearsal.ask` describes a question. Gives the body that answers it, and the first new one.
    fn consider(&mut self, question: &[u8]) -> Option<(BodyId, usize)> {
        let fields: Vec<&[u8]> = question.splitn(6, |&byte| byte == 0).collect();
        let [sort, calls, file, line, locals] = [0, 1, 2, 3, 4].map(|index| String::from_utf8_lossy(fields[index]));
        let call = |text: &str| text.rsplit_once(':').and_then(|(name, line)| Some((name.into(), line.parse().ok()?)));
        let calls: Vec<Line> = calls.lines().filter_map(call).collect();
        let (text, first_body) = (fields[5], self.sol.bodies.len());
        let body = if sort == "raised" {
            let error = String::from_utf8_lossy(text).into_owned();
            self.found.report.push(format!("went on from {error}"));
            self.found.raised.push((error, calls));
            return None;
        } else if sort == "fatal" {
            self.found.fatal = self.missed.iter().rfind(|(feature, _)| feature.as_bytes() == text).cloned();
            return None;
        } else if matches!(&*sort, "require" | "load") {
            let feature = String::from_utf8_lossy(text).into_owned();
            let Some((name, real_path)) = self.program.find(Path::new(&feature), sort == "require") else {
                self.missed.push((feature, calls));
                return None;
            };
            self.found.files.insert(name.clone(), real_path.clone());
            self.program.add_file(&mut self.sol, &name, &real_path)
        } else {
            let locals: Vec<&str> = locals.split(' ').collect();
            let (code, body) = self.program.add_code(&mut self.sol, text, &file, line.parse().ok()?, &locals);
            if sort == "foresee" {
                self.foreseen.push(code);
                return None;
            }
            if !self.found.code.contains(&code) {
                self.found.code.push(code);
            }
            body
        };
        // An empty string is what the empty arguments and input give, and says nothing of a real run.
        self.found.served.extend(calls.into_iter().take(usize::from(!text.trim_ascii().is_empty())));
        Some((body, first_body))
    }

    /// Gives the new end of the heap.
    fn add_to(&mut self, machine: &mut Confined, heap_end: u64, body: BodyId, first_body: usize) -> Option<i64> {
        let space = &mut self.world.space;
        space.image.bytes.clear();
        space.image.bytes.extend_from_slice(machine.read(IMAGE_BASE.0, heap_end - IMAGE_BASE.0)?);
        space.adopt_symbols();
        let (first_reference, first_function) = (space.image.code_references.len(), self.world.functions.len());
        let definition = self.world.definition(&self.sol, body, None);
        self.world.space.set_variable(MODULE, "@answer", definition.bits());
        self.lower(first_body, first_function)?;
        machine.extend(&self.world.space.image, first_reference, self.world.functions.len())?;
        Some(self.world.space.image.end().bits())
    }

    fn lower(&mut self, first_body: usize, first_function: usize) -> Option<()> {
        intern_attribute_names(&mut self.sol, first_body);
        let plan = Plan::of_unknown_program();
        let mut lowering = Lowering::new(&self.sol, &mut self.world, &plan, None);
        let lowered = lowering.lower_from(first_function);
        self.functions.borrow_mut().extend(lowered.into_iter().map(|lowered| Some(lowered.function)));
        lowering.errors.is_empty().then_some(())
    }
}
