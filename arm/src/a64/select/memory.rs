//! Loads and stores.

use solder_parfait::layout::CARD_SHIFT;
use solder_risc::{Access, Region, Value};

use super::Selector;
use crate::a64::instruction::*;
use crate::backend::Then;

impl Selector<'_> {
    pub(super) fn load(&mut self, access: Access, operands: &[Value], result: Value) {
        let address = self.address(access, operands, true);
        let to = self.write(result);
        self.put(Op::load(access.width.into(), to, address));
        self.end_step(if access.region == Region::Raw { Then::Effect } else { Then::Pure });
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, operands: &[Value]) {
        let (&stored, operands) = operands.split_last().expect("a store has something to store");
        let stored = self.read_or_zero(stored);
        let address = self.address(access, operands, !barrier);
        self.put(Op::store(access.width.into(), stored, address));
        if barrier {
            let Memory::Offset(mut dirtied, offset) = address else { unreachable!("no indexed address was asked for") };
            if offset != 0 && (dirtied == IP || access.shift.is_some() || access.offset >= 256) {
                self.put_all(Op::add(IP, std::mem::replace(&mut dirtied, IP), offset));
            }
            self.put(Op::Shift(Shift::Lsr, IP, dirtied, CARD_SHIFT as u8));
            self.put(Op::store(Size::Byte, STATE, Memory::Indexed(STATE, IP, 0)));
        }
        self.end_step(Then::Effect);
    }

    /// Works out an address, in `IP` if one instruction cannot.
    fn address(&mut self, access: Access, operands: &[Value], may_index: bool) -> Memory {
        let size = Size::from(access.width);
        let mut base = self.read(operands[0]);
        let mut offset = access.offset;
        if let Some(shift) = access.shift
            && let Some((index, shift, count)) = self.index(operands[1], shift, &mut offset)
        {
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
