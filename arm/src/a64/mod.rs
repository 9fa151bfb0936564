//! The A64 instructions of AArch64, as ARMv8.0-A has them.

mod display;
mod emit;
mod encode;
mod instruction;
mod routines;
mod select;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

use object::elf;
use solder_parfait::Layout;
use solder_risc::allocation::MachineEnv;
use solder_risc::{Syscall, Width};

use self::instruction::*;
use crate::backend::{self, InstructionSet, Names, machine_environment};
use crate::code::Patch;
use crate::elf::Flavour;
use crate::foreign::{self, CallsC, Platform};
use crate::link::Machine;

pub struct A64;

const LAYOUT: Layout = Layout::BITS_64;

pub const MACHINE: Machine = Machine {
    routine: |routine, runtime| backend::routine(&A64, routine, runtime),
    patch: encode::patch,
    trap: encode::UNDEFINED,
    elf: Flavour {
        machine: elf::EM_AARCH64,
        flags: elf::FileFlags(0),
        mapping_symbol: "$x",
        // It asks nothing special of the processor, and an empty section is left out.
        attributes: || (".ARM.attributes", elf::SHT_NULL, Vec::new()),
    },
    platform: Platform {
        interpreter: "/lib/ld-linux-aarch64.so.1",
        gates: |first| foreign::gates(&A64, first),
        doorway: foreign::doorway::<A64>,
        imported: elf::R_AARCH64_GLOB_DAT,
        relative: elf::R_AARCH64_RELATIVE,
        absolute: elf::R_AARCH64_ABS64,
        distance: elf::R_AARCH64_PREL32,
    },
};

impl CallsC for A64 {
    const C_ARGUMENTS: RegSet = 0x1ff;

    fn read_thread_pointer(to: Reg) -> Op {
        Op::ThreadPointer(to)
    }
}

fn state_word(index: u32) -> Memory {
    Memory::Offset(STATE, LAYOUT.offset(index))
}

impl InstructionSet for A64 {
    type Instruction = Op;
    type Condition = Condition;
    type Late = Infallible;

    const LAYOUT: Layout = LAYOUT;
    const STATE: Reg = STATE;
    const STACK: Reg = SP;
    const LINK: Reg = LR;
    const SCRATCH: Reg = IP;
    const DOUBLE_SCRATCH: Reg = D31;
    const ALLOCATED: RegSet = !(IP.bit() | IP2.bit() | STATE.bit() | LR.bit() | SP.bit() | D31.bit());
    const SYSTEM_CALL_NUMBER: Reg = Reg(8);
    const KEPT_BY_C: RegSet = 0x3ff8_0000 | 0xff00 << D0.0;
    const TRANSFERS_STACK: bool = false;

    fn environment() -> &'static MachineEnv {
        static ENVIRONMENT: MachineEnv = machine_environment::<A64>();
        &ENVIRONMENT
    }

    fn system_call_number(call: Syscall) -> u32 {
        crate::syscall::numbers(call).1
    }

    fn copy(to: Reg, from: Reg) -> Op {
        Op::copy(to, from)
    }

    fn set(to: Reg, wide: Wide) -> impl Iterator<Item = Op> {
        Op::set(to, wide).into_iter()
    }

    fn advance(register: Reg, bytes: i32) -> impl Iterator<Item = Op> {
        Op::add(register, register, bytes).into_iter()
    }

    fn load(width: Width, to: Reg, base: Reg, offset: i32) -> Op {
        Op::load(width.into(), to, Memory::Offset(base, offset))
    }

    fn store(width: Width, from: Reg, base: Reg, offset: i32) -> Op {
        Op::store(width.into(), from, Memory::Offset(base, offset))
    }

    fn jump(to: Destination) -> Op {
        Op::Jump(to)
    }

    fn call(to: Destination) -> Op {
        Op::Call(to)
    }

    fn branch(condition: Condition, to: Label) -> Op {
        Op::Branch(condition, to)
    }

    fn opposite(condition: Condition) -> Condition {
        condition.opposite()
    }

    fn system_call() -> Op {
        Op::SystemCall
    }

    fn trap() -> Op {
        Op::Undefined
    }

    fn for_each_register(op: &mut Op, visit: impl FnMut(&mut Reg)) {
        op.for_each_register(visit);
    }

    fn reference(op: Op) -> Option<(Patch, Destination)> {
        match op {
            Op::MoveLow(_, target) => Some((Patch::LowHalf, Destination::Target(target))),
            Op::MoveHigh(_, target) => Some((Patch::HighHalf, Destination::Target(target))),
            Op::Jump(to) | Op::Call(to) => Some((Patch::Branch, to)),
            Op::Branch(_, label) => Some((Patch::Branch, Destination::Label(label))),
            _ => None,
        }
    }

    fn encode(op: Op) -> u32 {
        encode::encode(op)
    }

    fn patch(instruction: u32, patch: Patch, at: u64, target: u64) -> u32 {
        encode::patch(instruction, patch, at, target)
    }

    fn text(op: Op, names: &Names) -> String {
        display::text(op, names)
    }
}
