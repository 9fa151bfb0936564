//! The machine code that every executable has.

use solder_parfait::layout::STATE_BASE;
use solder_risc::Runtime;

use super::instruction::*;
use super::{A64, LAYOUT};
use crate::backend::{Assembler, Emission, InstructionSet, SavedRegisters};
use crate::code::{Code, Routine, Target};

pub fn code(routine: Routine, runtime: &Runtime) -> Code {
    let mut code = Assembler::default();
    match routine {
        Routine::Start => start(&mut code, runtime),
        Routine::Refill => refill(&mut code, runtime),
        // Every AArch64 processor divides.
        Routine::Trap | Routine::Divide | Routine::DivideUnsigned => code.put(Op::Undefined),
    }
    code.finish(routine.name())
}

fn start(code: &mut Assembler<A64>, runtime: &Runtime) {
    code.put_all(Op::set(STATE, Wide::Number(STATE_BASE.bits())));
    code.put_all([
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
