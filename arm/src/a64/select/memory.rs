//! Loads and stores.

use solder_parfait::layout::CARD_SHIFT;
use solder_risc::{Access, Value};

use super::Selector;
use crate::a64::instruction::*;

impl Selector<'_> {
    pub(super) fn load(&mut self, access: Access, place: &[Value], result: Value) {
        let address = self.address(access, place, true);
        let to = self.write(result);
        self.put(Op::load(access.width.into(), to, address));
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, place: &[Value], stored: Value) {
        let stored = self.read_or_zero(stored);
        let address = self.address(access, place, !barrier);
        self.put(Op::store(access.width.into(), stored, address));
        if barrier {
            let Memory::Offset(mut dirtied, offset) = address else { unreachable!("no indexed address was asked for") };
            if offset != 0 && (dirtied == IP || !access.dirties_base()) {
                self.put_all(Op::add(IP, std::mem::replace(&mut dirtied, IP), offset));
            }
            self.put(Op::Shift(Shift::Lsr, IP, dirtied, CARD_SHIFT as u8));
            self.put(Op::store(Size::Byte, STATE, Memory::Indexed(STATE, IP, 0)));
        }
    }

    /// Works out an address, in `IP` if one instruction cannot.
    fn address(&mut self, access: Access, place: &[Value], may_index: bool) -> Memory {
        let size = Size::from(access.width);
        let (mut base, index, offset) = self.place(access, place);
        if let Some((index, shift, count)) = index {
            if offset == 0 && may_index && shift == Shift::Lsl && (count == 0 || count == size.scale()) {
                return Memory::Indexed(base, index, count);
            }
            self.put(Op::Alu(Alu::Add, IP, base, Last::Shifted(index, shift, count)));
            base = IP;
        }
        if size.reaches(offset) {
            return Memory::Offset(base, offset);
        }
        self.put_all(Op::add(IP, base, offset));
        Memory::Offset(IP, 0)
    }
}
