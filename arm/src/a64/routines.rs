//! The A64 parts of the routines that every executable has.

use solder_parfait::layout::message;

use super::instruction::*;
use super::{A64, LAYOUT};
use crate::backend::{self, Emission, InstructionSet, Routines, SavedRegisters, SetAside};

type Assembler = backend::Assembler<A64>;

const VALUES_AND_LINK: SavedRegisters = SavedRegisters(A64::ALLOCATED | LR.bit());

fn room_for(saved: SavedRegisters) -> i32 {
    (saved.end(LAYOUT) as u32).next_multiple_of(LAYOUT.cell_alignment()) as i32
}

fn push(code: &mut Assembler, saved: SavedRegisters) {
    code.put_all(Op::add(SP, SP, -room_for(saved)));
    A64::access_saved(code, Direction::Store, saved);
}

impl Routines for A64 {
    fn examine_processor(_: &mut Assembler) {}

    fn clear_link() -> Op {
        Op::copy(LR, ZERO)
    }

    fn access_all(code: &mut Assembler, direction: Direction) {
        let saved = SavedRegisters(VALUES_AND_LINK.0 | IP2.bit());
        if direction == Direction::Store {
            return push(code, saved);
        }
        A64::access_saved(code, Direction::Load, saved);
        code.put_all(Op::add(SP, SP, room_for(saved)));
    }

    fn set_aside(code: &mut Assembler) -> SetAside {
        let (bytes, scratch_offset) = (room_for(VALUES_AND_LINK), LAYOUT.offset(message::RETURN_ADDRESS));
        push(code, VALUES_AND_LINK);
        code.put_all([Op::store(Size::Word, IP, Memory::Offset(SP, scratch_offset)), Op::copy(R1, IP)]);
        code.put_all(Op::add(R0, SP, bytes));
        SetAside { bytes, scratch_offset }
    }

    fn take_back(code: &mut Assembler) {
        A64::access_saved(code, Direction::Load, VALUES_AND_LINK);
    }

    fn copy_and_test(code: &mut Assembler, from: Reg) -> Condition {
        code.copy(IP, from);
        Condition::Zero(IP)
    }

    fn add_scratch_to_stack(code: &mut Assembler) {
        code.put_all([Op::copy(IP2, SP), Op::Alu(Alu::Add, IP, IP, IP2.into()), Op::copy(SP, IP)]);
    }

    /// Every AArch64 processor divides.
    fn divide(code: &mut Assembler, _: Sign) {
        code.put(Op::Undefined);
    }
}
