//! Loads, stores and new objects.

use smallvec::SmallVec;
use solder_parfait::layout::{CARD_SHIFT, object};
use solder_risc::allocation::{Operand, RegClass, VReg, register_of};
use solder_risc::{self as risc, Access, Binary, Constant, Region, Unary, Value, Width};

use super::Selector;
use crate::a32::instruction::*;
use crate::a32::step::{LAYOUT, Then};

fn size_of(width: Width) -> Size {
    match width {
        Width::U8 => Size::Byte,
        Width::U16 => Size::Half,
        Width::U32 | Width::Word | Width::Value => Size::Word,
        Width::Double => Size::Double,
    }
}

impl Selector<'_> {
    pub(super) fn load(&mut self, access: Access, operands: &[Value], result: Value) {
        let address = self.address(access, operands, true);
        let to = self.write(result);
        self.put(Op::Load(size_of(access.width), to, address));
        self.end_step(if access.region == Region::Raw { Then::Effect } else { Then::Pure });
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, operands: &[Value]) {
        let (&stored, operands) = operands.split_last().expect("a store has something to store");
        let stored = self.read(stored);
        let size = size_of(access.width);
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
        let size = size_of(access.width);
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

    /// Moves what is constant in `index << shift` to the offset, and gives the rest.
    fn index(&mut self, index: Value, shift: u8, offset: &mut i32) -> Option<(Reg, Shift, u8)> {
        let mut advance = |number: u32| *offset = offset.wrapping_add((number << shift) as i32);
        if let Some(number) = self.number(index) {
            advance(number);
            return None;
        }
        let small = |value| self.number(value).filter(|&number| (number as i32).unsigned_abs() < 16);
        match self.definition(index) {
            Some((risc::Op::Binary(op @ (Binary::Add | Binary::Sub)), &[rest, step]))
                if let Some(step) = small(step) =>
            {
                advance(if op == Binary::Add { step } else { step.wrapping_neg() });
                self.index(rest, shift, offset)
            }
            // A tagged index is already doubled, and its tag is a constant.
            Some((risc::Op::Unary(Unary::Untag), &[tagged])) if shift > 0 => {
                *offset = offset.wrapping_sub(1 << (shift - 1));
                Some((self.read(tagged), Shift::Lsl, shift - 1))
            }
            _ => Some(match self.shifted(index) {
                Some((source, kind, count)) if shift == 0 => (self.read(source), kind, count),
                Some((source, Shift::Lsl, count)) if count + shift < 32 => {
                    (self.read(source), Shift::Lsl, count + shift)
                }
                _ => (self.read(index), Shift::Lsl, shift),
            }),
        }
    }

    pub(super) fn new_object(&mut self, words: &[Value], result: Value) {
        let cell_words = LAYOUT.cell_words(words.len() as u32);
        self.allocate(cell_words, result);
        let mut constants = SmallVec::<[(Constant, VReg); 4]>::new();
        for index in 0..cell_words {
            let word = words.get(index as usize);
            let stored = match word.map_or(Some(Constant::Bits(0)), |&word| self.constant(word)) {
                None => self.hold(words[index as usize]),
                Some(constant) => match constants.iter().find(|(known, _)| *known == constant) {
                    Some(&(_, register)) => register,
                    None => {
                        let register = self.hold_constant(constant, RegClass::Int);
                        constants.push((constant, register));
                        register
                    }
                },
            };
            self.initialise(result, Size::Word, LAYOUT.offset(index), stored);
        }
    }

    /// The word between a Float's Type and its double is never read, and is left as it was.
    pub(super) fn box_float(&mut self, double: Value, result: Value) {
        self.allocate(LAYOUT.float_words(), result);
        let float_type = self.hold_constant(Constant::Data(self.runtime.float_type), RegClass::Int);
        self.initialise(result, Size::Word, LAYOUT.offset(object::TYPE), float_type);
        let double = self.hold(double);
        self.initialise(result, Size::Double, LAYOUT.float_offset(), double);
    }

    fn allocate(&mut self, words: u32, result: Value) {
        let cell = self.write(result);
        self.end_step(Then::Allocate(cell, words));
    }

    fn initialise(&mut self, object: Value, size: Size, offset: i32, stored: VReg) {
        let object = self.operand(Operand::reg_use(register_of(self.function, object)));
        let stored = self.operand(Operand::reg_use(stored));
        self.put(Op::Store(size, stored, Memory::Offset(object, offset)));
        self.end_step(Then::Effect);
    }
}
