//! The instructions that depend on the Message, or on the registers that were allocated.

use std::convert::Infallible;

use solder_parfait::layout::{message, state};

use super::instruction::*;
use super::{A64, LAYOUT, encode, state_word};
use crate::backend::{Assembler, Emission, SavedRegisters};
use crate::code::{Routine, Target};

impl Emission for A64 {
    fn check_stack(code: &mut Assembler<A64>, overflow: Label) {
        code.put(Op::load(Size::Word, IP, state_word(state::STACK_LIMIT)));
        code.put(Op::Alu(Alu::Sub, IP, SP, IP.into()));
        code.branch(Condition::BitSet(IP, SIGN_BIT), overflow);
    }

    fn store_type_and_return_address(code: &mut Assembler<A64>) {
        const _: () = assert!(message::TYPE == 0 && message::RETURN_ADDRESS == 1);
        code.put(Op::TransferPair(Direction::Store, IP, LR, SP, 0));
    }

    fn access_slot(code: &mut Assembler<A64>, direction: Direction, register: Reg, offset: i32) {
        let size = if register.is_double() { Size::Double } else { Size::Word };
        if size.reaches(offset) {
            return code.put(Op::Transfer(direction, size, register, Memory::Offset(SP, offset)));
        }
        code.put_all(Op::set(IP2, Wide::Number(offset.into())));
        code.put(Op::Transfer(direction, size, register, Memory::Indexed(SP, IP2, 0)));
    }

    fn access_saved(code: &mut Assembler<A64>, direction: Direction, saved: SavedRegisters) {
        for set in [saved.0 & CORE, saved.0 & !CORE] {
            let mut registers = Reg::all_in(set);
            while let Some(first) = registers.next() {
                let offset = saved.offset(LAYOUT, first);
                match registers.next() {
                    Some(second) => code.put(Op::TransferPair(direction, first, second, SP, offset)),
                    None => A64::access_slot(code, direction, first, offset),
                }
            }
        }
    }

    fn allocate(code: &mut Assembler<A64>, cell: Reg, words: u32) {
        let bytes = i64::from(LAYOUT.offset(words));
        let cursor = state_word(state::RUNS + words);
        code.put_all([
            Op::TransferPair(Direction::Load, cell, IP, STATE, LAYOUT.offset(state::RUNS + words)),
            Op::Alu(Alu::Sub, IP, IP, cell.into()),
        ]);
        let bump = [Op::Alu(Alu::Add, IP, cell, bytes.into()), Op::store(Size::Word, IP, cursor)];
        code.unless(Condition::Zero(IP), bump, move |code| {
            code.put_all(Op::set(IP, Wide::Number(bytes)));
            // A function with no Message still has its return address in `lr`.
            let refill = Op::Call(Destination::Target(Target::Routine(Routine::Refill)));
            code.put_all([Op::copy(IP2, LR), refill, Op::copy(LR, IP2), Op::copy(cell, IP)]);
        });
    }

    fn late(_: &mut Assembler<A64>, late: Infallible, _: impl Fn(Reg) -> Reg) {
        match late {}
    }

    /// A conditional branch that does not reach becomes a jump, which the opposite branch skips.
    /// That moves others further from their targets.
    fn fit(&self, code: &mut Assembler<A64>) {
        let is_too_far = |code: &Assembler<A64>, op: Op, offset: u64| {
            matches!(op, Op::Branch(condition, label)
                if !encode::reaches(condition.distance_bits(), offset, code.offset_of(label).into()))
        };
        while code.instructions().iter().zip((0..).step_by(4)).any(|(&op, offset)| is_too_far(code, op, offset)) {
            let mut offset = 0;
            code.rewrite(|code, op| {
                match op {
                    Op::Branch(condition, label) if is_too_far(code, op, offset) => {
                        code.put(Op::Skip(condition.opposite(), 1));
                        code.jump(label);
                    }
                    _ => code.put(op),
                }
                offset += 4;
            });
        }
    }
}
