//! Loads and stores.

use solder_parfait::layout::CARD_SHIFT;
use solder_risc::{Access, Region, Value};

use super::Selector;
use crate::a32::instruction::*;
use crate::backend::Then;

impl Selector<'_> {
    pub(super) fn load(&mut self, access: Access, operands: &[Value], result: Value) {
        let address = self.address(access, operands, true);
        let to = self.write(result);
        self.put(Op::Load(Size::from(access.width), to, address));
        self.end_step(if access.region == Region::Raw { Then::Effect } else { Then::Pure });
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, operands: &[Value]) {
        let (&stored, operands) = operands.split_last().expect("a store has something to store");
        let stored = self.read(stored);
        let size = Size::from(access.width);
        if !barrier {
            let address = self.address(access, operands, true);
            self.put(Op::Store(size, stored, address));
            return self.end_step(Then::Effect);
        }
        let Memory::Offset(base, offset) = self.address(access, operands, false) else {
            unreachable!("no indexed address was asked for")
        };
        let dirtied = if offset == 0 || access.shift.is_none() && access.offset < 256 && base != IP {
            self.put(Op::Store(size, stored, Memory::Offset(base, offset)));
            base
        } else if base == IP {
            self.put(Op::Store(size, stored, Memory::Advancing(IP, offset)));
            IP
        } else {
            self.put_all(Op::add(IP, base, offset));
            self.put(Op::Store(size, stored, Memory::Offset(IP, 0)));
            IP
        };
        self.put(Op::Store(Size::Byte, STATE, Memory::Indexed(STATE, dirtied, Shift::Lsr, CARD_SHIFT as u8)));
        self.end_step(Then::Effect);
    }

    /// Works out an address, in `ip` if one instruction cannot.
    fn address(&mut self, access: Access, operands: &[Value], may_index: bool) -> Memory {
        let size = Size::from(access.width);
        let mut base = self.read(operands[0]);
        let mut offset = access.offset;
        if let Some(shift) = access.shift
            && let Some((index, shift, count)) = self.index(operands[1], shift, &mut offset)
        {
            if offset == 0 && may_index && matches!(size, Size::Byte | Size::Word) {
                return Memory::Indexed(base, index, shift, count);
            }
            self.put(Op::Alu(Alu::Add, IP, base, Flexible::Shifted(index, shift, count)));
            base = IP;
        }
        if size.reaches(offset) {
            return Memory::Offset(base, offset);
        }
        let near = offset & size.offset_mask() as i32;
        self.put_all(Op::add(IP, base, offset - near));
        Memory::Offset(IP, near)
    }
}
