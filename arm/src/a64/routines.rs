//! The machine code that every executable has.

use solder_parfait::layout::{STATE_BASE, link, message, state};
use solder_risc::Runtime;

use super::instruction::*;
use super::{A64, LAYOUT, state_word};
use crate::backend::{Assembler, Emission, InstructionSet, SavedRegisters};
use crate::code::{Code, Routine, Target};

pub fn code(routine: Routine, runtime: &Runtime) -> Code {
    let mut code = Assembler::default();
    match routine {
        Routine::Start => start(&mut code, runtime),
        Routine::Refill => refill(&mut code, runtime),
        Routine::Grow => grow(&mut code, runtime),
        // Every AArch64 processor divides.
        Routine::Trap | Routine::Divide | Routine::DivideUnsigned => code.put(Op::Undefined),
    }
    code.finish(routine.name())
}

fn start(code: &mut Assembler<A64>, runtime: &Runtime) {
    code.put_all(Op::set(STATE, Wide::Address(Target::Data(STATE_BASE))));
    code.put_all(Op::set(R1, Wide::Address(Target::PackedImage)));
    code.put_all([
        Op::store(Size::Word, R1, state_word(state::PACKED_IMAGE)),
        Op::copy(R0, SP),
        Op::copy(LR, ZERO),
        Op::Jump(Destination::Target(Target::Function(runtime.start))),
    ]);
}

/// Takes the size of a cell in `IP`, and gives the cell there. Every other register waits on the
/// stack, where the collector sees it.
fn refill(code: &mut Assembler<A64>, runtime: &Runtime) {
    let saved = SavedRegisters(A64::ALLOCATED | IP2.bit() | LR.bit());
    let bytes = (saved.end(LAYOUT) as u32).next_multiple_of(LAYOUT.cell_alignment()) as i32;
    code.put_all(Op::add(SP, SP, -bytes));
    A64::access_saved(code, Direction::Store, saved);
    code.put_all([Op::copy(R0, IP), Op::Call(Destination::Target(Target::Function(runtime.refill))), Op::copy(IP, R0)]);
    A64::access_saved(code, Direction::Load, saved);
    code.put_all(Op::add(SP, SP, bytes));
    code.put(Op::Jump(Destination::Register(LR)));
}

/// Called by a function that has no room for its Message, with its own return address in `IP`. Calls
/// the rest of that function on a new segment, with every register as it was.
fn grow(code: &mut Assembler<A64>, runtime: &Runtime) {
    let saved = SavedRegisters(A64::ALLOCATED | LR.bit());
    let bytes = (saved.end(LAYOUT) as u32).next_multiple_of(LAYOUT.cell_alignment()) as i32;
    let word = |index| Memory::Offset(SP, LAYOUT.offset(index));
    let overflow = code.label();
    code.put_all(Op::add(SP, SP, -bytes));
    A64::access_saved(code, Direction::Store, saved);
    code.put_all([Op::store(Size::Word, IP, word(message::RETURN_ADDRESS)), Op::copy(R1, IP)]);
    code.put_all(Op::add(R0, SP, bytes));
    code.put(Op::load(Size::Word, IP, state_word(state::GROW)));
    code.branch(Condition::Zero(IP), overflow);
    code.put_all([Op::Call(Destination::Register(IP)), Op::copy(IP, R0)]);
    code.branch(Condition::Zero(IP), overflow);
    A64::access_saved(code, Direction::Load, saved);
    code.put_all([
        Op::copy(SP, IP),
        Op::Call(Destination::Register(LR)),
        Op::load(Size::Word, IP, word(link::OUTER_LIMIT)),
        Op::store(Size::Word, IP, state_word(state::STACK_LIMIT)),
        Op::load(Size::Word, LR, word(message::RETURN_ADDRESS)),
        Op::load(Size::Word, IP, word(link::DISTANCE)),
        Op::copy(IP2, SP),
        Op::Alu(Alu::Add, IP, IP, IP2.into()),
        Op::copy(SP, IP),
        Op::Jump(Destination::Register(LR)),
    ]);
    code.bind(overflow);
    code.put(Op::load(Size::Word, LR, word(message::RETURN_ADDRESS)));
    code.put_all(Op::add(SP, SP, bytes));
    code.put(Op::Jump(Destination::Target(Target::Function(runtime.stack_overflow))));
}
