//! Makes and drops the Message, and moves values in and out of it.

use solder_parfait::layout::message;
use solder_risc::Width;

use super::{Emission, Emitter, Place};
use crate::backend::operands::{Destination, Direction, Wide};
use crate::code::{Routine, Target};

impl<I: Emission> Emitter<'_, I> {
    pub(super) fn make_message(&mut self) {
        self.code.message_bytes = self.frame.bytes as u32;
        let again = self.code.here();
        self.code.put_all(I::advance(I::STACK, -self.frame.bytes));
        if self.function.checks_stack {
            let overflow = self.code.label();
            self.overflows.push((overflow, again));
            I::check_stack(&mut self.code, overflow);
        }
        self.code.put_all(I::set(I::SCRATCH, Wide::Address(Target::MessageType)));
        I::store_type_and_return_address(&mut self.code);
    }

    pub(super) fn drop_message(&mut self) {
        self.code.put(I::load(Width::Word, I::LINK, I::STACK, I::LAYOUT.offset(message::RETURN_ADDRESS)));
        self.code.put_all(I::advance(I::STACK, self.frame.bytes));
    }

    /// Each tries again on a new segment of the stack, if `_grow` comes back.
    pub(super) fn overflow_paths(&mut self) {
        for (overflow, again) in std::mem::take(&mut self.overflows) {
            self.code.bind(overflow);
            self.code.locate(&self.function.positions[0]);
            self.code.put_all(I::advance(I::STACK, self.frame.bytes));
            self.code.put(I::copy(I::SCRATCH, I::LINK));
            self.code.put(I::call(Destination::Target(Target::Routine(Routine::Grow))));
            self.code.put(I::jump(Destination::Label(again)));
        }
    }

    pub(super) fn wipe(&mut self, step: usize) {
        for (count, word) in self.wipes.before(step).enumerate() {
            if count == 0 {
                self.code.put_all(I::set(I::SCRATCH, Wide::Number(0)));
            }
            I::access_slot(&mut self.code, Direction::Store, I::SCRATCH, I::LAYOUT.offset(word));
        }
    }

    pub(super) fn transfer(&mut self, to: Place, from: Place) {
        let (direction, register, slot) = match (to, from) {
            (Place::Register(to), Place::Register(from)) => return self.code.copy(to, from),
            (Place::Register(to), Place::Slot(slot)) => (Direction::Load, to, slot),
            (Place::Slot(slot), Place::Register(from)) => (Direction::Store, from, slot),
            (Place::Slot(_), Place::Slot(_)) => unreachable!("the allocator moves between slots through a register"),
        };
        I::access_slot(&mut self.code, direction, register, self.frame.slot_offset(I::LAYOUT, slot));
    }
}
