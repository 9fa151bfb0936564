//! Loads and stores.

use solder_parfait::layout::CARD_SHIFT;
use solder_risc::{Access, Value};

use super::Selector;
use crate::a32::instruction::*;

impl Selector<'_> {
    pub(super) fn load(&mut self, access: Access, place: &[Value], result: Value) {
        let address = self.address(access, place, true);
        let to = self.write(result);
        self.put(Op::Load(Size::from(access.width), to, address));
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, place: &[Value], stored: Value) {
        let stored = self.read(stored);
        let size = Size::from(access.width);
        if !barrier {
            let address = self.address(access, place, true);
            return self.put(Op::Store(size, stored, address));
        }
        let Memory::Offset(base, offset) = self.address(access, place, false) else {
            unreachable!("no indexed address was asked for")
        };
        let dirtied = if offset == 0 || access.dirties_base() && base != IP {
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
    }

    /// Works out an address, in `ip` if one instruction cannot.
    fn address(&mut self, access: Access, place: &[Value], may_index: bool) -> Memory {
        let size = Size::from(access.width);
        let (mut base, index, offset) = self.place(access, place);
        if let Some((index, shift, count)) = index {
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
