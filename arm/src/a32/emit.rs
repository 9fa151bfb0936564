//! The instructions that depend on the Message, or on the registers that were allocated.

use solder_parfait::layout::{message, state};

use super::instruction::*;
use super::{A32, LAYOUT, armv6, state_word};
use crate::backend::{Assembler, Emission, SavedRegisters};
use crate::code::{Routine, Target};

#[derive(Clone, Copy)]
pub enum Late {
    /// The result, what it is if the condition holds, and what it is otherwise.
    Select(Cond, Reg, Flexible, Flexible),
    Divide(Sign, Reg, Reg, Reg),
}

/// What an aside keeps. `lr` may be in use, and `r0` both passes a dividend and keeps the stack aligned.
const KEPT: RegSet = R0.bit() | LR.bit();

impl Emission for A32 {
    fn check_stack(code: &mut Assembler<A32>, overflow: Label) {
        code.put(Op::Load(Size::Word, IP, state_word(state::STACK_LIMIT)));
        code.put(Op::Compare(Comparison::Cmp, SP, IP.into()));
        code.branch(Cond::Lo, overflow);
    }

    fn store_type_and_return_address(code: &mut Assembler<A32>) {
        const _: () = assert!(message::TYPE == 0 && message::RETURN_ADDRESS == 1);
        code.put(Op::StoreMany(SP, IP.bit() | LR.bit()));
    }

    fn access_slot(code: &mut Assembler<A32>, direction: Direction, register: Reg, offset: i32) {
        let transfer = if direction == Direction::Load { Op::Load } else { Op::Store };
        let size = if register.is_double() { Size::Double } else { Size::Word };
        if size.reaches(offset) {
            return code.put(transfer(size, register, Memory::Offset(SP, offset)));
        }
        // Even `ip` may be in use, by a cycle of moves, so a far slot borrows a register.
        let borrowed = if register == R0 { R1 } else { R0 };
        let offset = offset + 8;
        let near = offset & size.offset_mask() as i32;
        code.put(Op::Store(Size::Word, borrowed, Memory::Advancing(SP, -8)));
        code.put_all(Op::add(borrowed, SP, offset - near));
        code.put(transfer(size, register, Memory::Offset(borrowed, near)));
        code.put(Op::Load(Size::Word, borrowed, Memory::Offset(SP, 0)));
        code.put_all(Op::add(SP, SP, 8));
    }

    fn access_saved(code: &mut Assembler<A32>, direction: Direction, saved: SavedRegisters) {
        let many = if direction == Direction::Load { Op::LoadMany } else { Op::StoreMany };
        let mut together = |set: RegSet| {
            let offset = |register| saved.offset(LAYOUT, register);
            match Reg::all_in(set).next() {
                Some(first) if set.count_ones() > 2 => {
                    code.put_all(Op::add(IP, SP, offset(first)).chain([many(IP, set)]))
                }
                _ => {
                    Reg::all_in(set).for_each(|register| A32::access_slot(code, direction, register, offset(register)))
                }
            }
        };
        together(saved.0 & CORE);
        let mut doubles = saved.0 & !CORE;
        while doubles != 0 {
            let neighbours = doubles & !(doubles + (1 << doubles.trailing_zeros()));
            together(neighbours);
            doubles -= neighbours;
        }
    }

    fn allocate(code: &mut Assembler<A32>, cell: Reg, words: u32) {
        let bytes = LAYOUT.offset(words) as u32;
        let (cursor, limit) = (state_word(state::RUNS + words), state_word(state::RUNS + words + 1));
        code.put_all([
            Op::Load(Size::Word, cell, cursor),
            Op::Load(Size::Word, IP, limit),
            Op::Compare(Comparison::Teq, cell, IP.into()),
        ]);
        let bump = [Op::Alu(Alu::Add, IP, cell, bytes.into()), Op::Store(Size::Word, IP, cursor)];
        code.unless(Cond::Eq, bump, move |code| {
            code.put_all([Op::Move(IP, bytes.into()), Op::Push(KEPT), call(Routine::Refill), Op::Pop(KEPT)]);
            code.copy(cell, IP);
        });
    }

    fn late(code: &mut Assembler<A32>, late: Late, register: impl Fn(Reg) -> Reg) {
        match late {
            Late::Select(cond, to, if_true, if_false) => {
                let to = register(to);
                let [if_true, if_false] = [if_true, if_false].map(|choice| match choice {
                    Flexible::Shifted(from, ..) => Op::copy(to, register(from)),
                    _ => Op::Move(to, choice),
                });
                let already_there = Op::copy(to, to);
                if if_true == already_there {
                    return code.put(if_false.when(cond.opposite()));
                }
                if if_false != already_there {
                    code.put(if_false);
                }
                code.put(if_true.when(cond));
            }
            Late::Divide(sign, to, dividend, divisor) => {
                let [to, dividend, divisor] = [to, dividend, divisor].map(register);
                code.put(Op::Load(Size::Word, IP, state_word(state::HAS_DIVIDE)));
                code.put(Op::Compare(Comparison::Teq, IP, 0.into()));
                code.unless(Cond::Eq, [Op::Divide(sign, to, dividend, divisor)], move |code| {
                    let routine = if sign == Sign::Signed { Routine::Divide } else { Routine::DivideUnsigned };
                    code.put_all([Op::copy(IP, divisor), Op::Push(KEPT)]);
                    code.copy(R0, dividend);
                    code.put_all([call(routine), Op::Pop(KEPT), Op::copy(to, IP)]);
                });
            }
        }
    }

    fn fit(&self, code: &mut Assembler<A32>) {
        if *self == A32::V6 {
            armv6::rewrite(code);
        }
    }
}

fn call(routine: Routine) -> Op {
    Op::Call(Destination::Target(Target::Routine(routine)))
}
