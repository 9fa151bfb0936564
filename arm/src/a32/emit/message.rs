//! Makes and drops the Message, and moves values in and out of it.

use solder_parfait::layout::{message, state};

use super::{Emitter, Place};
use crate::a32::frame::{SAVE_OFFSET, save_bytes};
use crate::a32::instruction::*;
use crate::a32::step::{LAYOUT, state_word};
use crate::code::Target;

type Transfer = fn(Size, Reg, Memory) -> Op;

impl Emitter<'_> {
    pub(super) fn make_message(&mut self) {
        const _: () = assert!(message::TYPE == 0 && message::RETURN_ADDRESS == 1);
        self.code.message_bytes = self.frame.bytes as u32;
        self.code.put_all(Op::add(SP, SP, -self.frame.bytes));
        if self.function.checks_stack {
            let overflow = *self.overflow.get_or_insert_with(|| self.code.label());
            self.code.put(Op::Load(Size::Word, IP, state_word(state::STACK_LIMIT)));
            self.code.put(Op::Compare(Comparison::Cmp, SP, IP.into()));
            self.code.branch(Cond::Lo, overflow);
        }
        self.code.put_all(Op::set(IP, Wide::Address(Target::MessageType)));
        self.code.put(Op::StoreMany(SP, IP.bit() | LR.bit()));
    }

    pub(super) fn drop_message(&mut self) {
        self.code.put(Op::Load(Size::Word, LR, Memory::Offset(SP, LAYOUT.offset(message::RETURN_ADDRESS))));
        self.code.put_all(Op::add(SP, SP, self.frame.bytes));
    }

    pub(super) fn overflow_path(&mut self) {
        let Some(label) = self.overflow else { return };
        self.code.bind(label);
        self.code.locate(&self.function.positions[0]);
        self.code.put_all(Op::add(SP, SP, self.frame.bytes));
        self.code.put(Op::Jump(Destination::Target(Target::Function(self.runtime.stack_overflow))));
    }

    pub(super) fn transfer(&mut self, to: Place, from: Place) {
        match (to, from) {
            (Place::Register(to), Place::Register(from)) => self.code.copy(to, from),
            (Place::Register(to), Place::Slot(offset)) => self.access_slot(Op::Load, to, offset),
            (Place::Slot(offset), Place::Register(from)) => self.access_slot(Op::Store, from, offset),
            (Place::Slot(_), Place::Slot(_)) => unreachable!("the allocator moves between slots through a register"),
        }
    }

    fn access_slot(&mut self, transfer: Transfer, register: Reg, offset: i32) {
        let size = if register.is_double() { Size::Double } else { Size::Word };
        if size.reaches(offset) {
            return self.code.put(transfer(size, register, Memory::Offset(SP, offset)));
        }
        // Even `ip` may be in use, by a cycle of moves, so a far slot borrows a register.
        let borrowed = if register == R0 { R1 } else { R0 };
        let offset = offset + 8;
        let near = offset & size.offset_mask() as i32;
        self.code.put(Op::Store(Size::Word, borrowed, Memory::Advancing(SP, -8)));
        self.code.put_all(Op::add(borrowed, SP, offset - near));
        self.code.put(transfer(size, register, Memory::Offset(borrowed, near)));
        self.code.put(Op::Load(Size::Word, borrowed, Memory::Offset(SP, 0)));
        self.code.put_all(Op::add(SP, SP, 8));
    }

    pub(super) fn save(&mut self, set: u32) {
        self.access_saved(set, Op::Store, Op::StoreMany);
    }

    pub(super) fn restore(&mut self, set: u32) {
        self.access_saved(set, Op::Load, Op::LoadMany);
    }

    fn access_saved(&mut self, set: u32, one: Transfer, many: fn(Reg, u32) -> Op) {
        let (core, mut doubles) = (set & 0xffff, set & !0xffff);
        self.access_together(core, SAVE_OFFSET, one, many);
        while doubles != 0 {
            let neighbours = doubles & !(doubles + (1 << doubles.trailing_zeros()));
            self.access_together(neighbours, SAVE_OFFSET + save_bytes(set & !doubles), one, many);
            doubles -= neighbours;
        }
    }

    fn access_together(&mut self, set: u32, mut offset: i32, one: Transfer, many: fn(Reg, u32) -> Op) {
        if set.count_ones() > 2 {
            return self.code.put_all(Op::add(IP, SP, offset).chain([many(IP, set)]));
        }
        for register in Reg::all_in(set) {
            self.access_slot(one, register, offset);
            offset += if register.is_double() { 8 } else { 4 };
        }
    }
}
