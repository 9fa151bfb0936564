//! The machine code that every executable has.

use solder_parfait::layout::{STATE_BASE, link, message, state};
use solder_risc::{FunctionId, Runtime, Width};

use super::operands::*;
use super::{Assembler, Emission};
use crate::code::{Code, Routine, Target};

/// The parts of the routines that each instruction set has instructions of its own for.
pub trait Routines: Emission {
    /// Notes in the state what this processor can do. The kernel's stack is as it left it.
    fn examine_processor(code: &mut Assembler<Self>);
    fn clear_link() -> Self::Instruction;
    /// Pushes or pops the registers that the call of a function may change, but for the scratch register.
    fn access_all(code: &mut Assembler<Self>, direction: Direction);
    /// Pushes the values, the link register and the scratch register. Copies the last to `R1`, and the stack pointer
    /// that there was to `R0`.
    fn set_aside(code: &mut Assembler<Self>) -> SetAside;
    /// Loads the values and the link register again, and leaves the stack pointer anywhere.
    fn take_back(code: &mut Assembler<Self>);
    /// Copies a register to the scratch register, and gives the condition under which it is zero.
    fn copy_and_test(code: &mut Assembler<Self>, from: Reg) -> Self::Condition;
    fn add_scratch_to_stack(code: &mut Assembler<Self>);
    /// For the processors that cannot.
    fn divide(code: &mut Assembler<Self>, sign: Sign);
}

/// What `Routines::set_aside` has pushed.
pub struct SetAside {
    pub bytes: i32,
    pub scratch_offset: i32,
}

pub fn routine<I: Routines>(set: &I, routine: Routine, runtime: &Runtime) -> Code {
    let mut code = Assembler::default();
    match routine {
        Routine::Start => start(&mut code, runtime),
        Routine::Trap => code.put(I::trap()),
        Routine::Refill => refill(&mut code, runtime),
        Routine::Grow => grow(&mut code, runtime),
        Routine::Divide => I::divide(&mut code, Sign::Signed),
        Routine::DivideUnsigned => I::divide(&mut code, Sign::Unsigned),
    }
    set.fit(&mut code);
    code.finish(routine.name())
}

/// As an address and not a number, so that a library can move it.
pub fn set_state<I: Emission>(code: &mut Assembler<I>) {
    code.put_all(I::set(I::STATE, Wide::Address(Target::Data(STATE_BASE))));
}

fn function(id: FunctionId) -> Destination {
    Destination::Target(Target::Function(id))
}

fn start<I: Routines>(code: &mut Assembler<I>, runtime: &Runtime) {
    set_state(code);
    code.put_all(I::set(R1, Wide::Address(Target::PackedImage)));
    code.put(I::store(Width::Word, R1, I::STATE, I::LAYOUT.offset(state::PACKED_IMAGE)));
    I::examine_processor(code);
    code.put_all([I::copy(R0, I::STACK), I::clear_link(), I::jump(function(runtime.start))]);
}

/// Takes the size of a cell in the scratch register, and gives the cell there. Every other register waits on the
/// stack, where the collector sees it.
fn refill<I: Routines>(code: &mut Assembler<I>, runtime: &Runtime) {
    I::access_all(code, Direction::Store);
    code.put_all([I::copy(R0, I::SCRATCH), I::call(function(runtime.refill)), I::copy(I::SCRATCH, R0)]);
    I::access_all(code, Direction::Load);
    code.put(I::jump(Destination::Register(I::LINK)));
}

/// Called by a function that has no room for its Message, with its own return address in the scratch register. Calls
/// the rest of that function on a new segment, with every register as it was.
fn grow<I: Routines>(code: &mut Assembler<I>, runtime: &Runtime) {
    let load = |to, base, word| I::load(Width::Word, to, base, I::LAYOUT.offset(word));
    let overflow = code.label();
    let aside = I::set_aside(code);
    code.put(load(I::SCRATCH, I::STATE, state::GROW));
    let has_no_hook = I::copy_and_test(code, I::SCRATCH);
    code.branch(has_no_hook, overflow);
    code.put(I::call(Destination::Register(I::SCRATCH)));
    let has_no_segment = I::copy_and_test(code, R0);
    code.branch(has_no_segment, overflow);

    I::take_back(code);
    code.put_all([
        I::copy(I::STACK, I::SCRATCH),
        I::call(Destination::Register(I::LINK)),
        load(I::SCRATCH, I::STACK, link::OUTER_LIMIT),
        I::store(Width::Word, I::SCRATCH, I::STATE, I::LAYOUT.offset(state::STACK_LIMIT)),
        load(I::LINK, I::STACK, message::RETURN_ADDRESS),
        load(I::SCRATCH, I::STACK, link::DISTANCE),
    ]);
    I::add_scratch_to_stack(code);
    code.put(I::jump(Destination::Register(I::LINK)));

    code.bind(overflow);
    code.put(I::load(Width::Word, I::LINK, I::STACK, aside.scratch_offset));
    code.put_all(I::advance(I::STACK, aside.bytes));
    code.put(I::jump(function(runtime.stack_overflow)));
}
