//! Finds the computations that every ARM can fold into another instruction.

use solder_risc::{Access, Binary, Constant, Op, Unary, Value};

use super::{Selection, Selector};
use crate::backend::operands::{Reg, Shift};

pub fn shift_of(op: Binary) -> Option<Shift> {
    match op {
        Binary::ShiftLeft => Some(Shift::Lsl),
        Binary::ShiftRight => Some(Shift::Asr),
        Binary::ShiftRightUnsigned => Some(Shift::Lsr),
        _ => None,
    }
}

impl<'a, I: Selection> Selector<'a, I> {
    /// Looks through the conversions that leave the bits as they are.
    pub(super) fn original(&self, mut value: Value) -> Value {
        while let Some(definition) = self.definitions[value.index()]
            && matches!(definition.op, Op::Unary(Unary::Bits | Unary::FromBits))
        {
            value = definition.operands[0];
        }
        value
    }

    pub fn definition(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.definitions[self.original(value).index()].map(|definition| (definition.op, &definition.operands[..]))
    }

    pub fn constant(&self, value: Value) -> Option<Constant> {
        self.function.constant_of(self.original(value))
    }

    /// A constant word, with its sign extended.
    pub fn bits(&self, value: Value) -> Option<i64> {
        match self.constant(value)? {
            Constant::Bits(bits) => Some(I::LAYOUT.wrap(bits)),
            _ => None,
        }
    }

    /// A constant by which an instruction can shift, which zero is not.
    pub fn shift_count(&self, value: Value) -> Option<u8> {
        self.bits(value).filter(|count| (1..I::LAYOUT.word_bits().into()).contains(count)).map(|count| count as u8)
    }

    /// The value that this one is a shift of, by a constant.
    pub fn shifted(&self, value: Value) -> Option<(Value, Shift, u8)> {
        match self.definition(value)? {
            (Op::Unary(Unary::Untag), &[tagged]) => Some((tagged, Shift::Asr, 1)),
            (Op::Binary(op), &[source, count]) => Some((source, shift_of(op)?, self.shift_count(count)?)),
            _ => None,
        }
    }

    /// Sees `(source >> lowest) & mask`, for a mask of low bits. Gives the source, the lowest bit and the width.
    pub fn bit_field(&self, value: Value, mask: Value) -> Option<(Value, u8, u8)> {
        let mask = self.bits(mask).filter(|&mask| mask > 0 && (mask as u64 + 1).is_power_of_two())?;
        let width = mask.count_ones() as u8;
        match self.shifted(value) {
            Some((source, Shift::Asr | Shift::Lsr, count)) if u32::from(count + width) <= I::LAYOUT.word_bits() => {
                Some((source, count, width))
            }
            _ => Some((value, 0, width)),
        }
    }

    /// Whether the left operand would make a better last operand than the right.
    pub fn prefers_swapped(&self, left: Value, right: Value) -> bool {
        let folds = |value| self.bits(value).is_some() || self.shifted(value).is_some();
        folds(left) && !folds(right) || self.bits(left).is_some() && self.bits(right).is_none()
    }

    /// Orders the operands of a sum or a product.
    pub fn constant_last(&self, left: Value, right: Value) -> (Value, Value) {
        if self.bits(left).is_some() { (right, left) } else { (left, right) }
    }

    /// The word that a small Integer was made from.
    pub fn untagged(&self, value: Value) -> Option<Value> {
        match self.definition(value)? {
            (Op::Unary(Unary::Tag), &[word]) => Some(word),
            _ => None,
        }
    }

    /// An address as a base, the shifted index if any is left, and an offset.
    pub fn place(&mut self, access: Access, place: &[Value]) -> (Reg, Option<(Reg, Shift, u8)>, i32) {
        let (base, mut offset) = (self.read(place[0]), access.offset);
        let index = access.shift.and_then(|shift| self.index(place[1], shift, &mut offset));
        (base, index, offset)
    }

    /// Moves what is constant in `index << shift` to the offset, and gives the rest.
    fn index(&mut self, index: Value, shift: u8, offset: &mut i32) -> Option<(Reg, Shift, u8)> {
        let mut advance = |number: i64| {
            let moved = I::LAYOUT.wrap((number << shift).wrapping_add((*offset).into()));
            i32::try_from(moved).map(|moved| *offset = moved).is_ok()
        };
        if self.bits(index).is_some_and(&mut advance) {
            return None;
        }
        let small = |value| self.bits(value).filter(|number| number.unsigned_abs() < 16);
        match self.definition(index) {
            Some((Op::Binary(op @ (Binary::Add | Binary::Sub)), &[rest, step]))
                if small(step).is_some_and(|step| advance(if op == Binary::Add { step } else { -step })) =>
            {
                self.index(rest, shift, offset)
            }
            // A tagged index is already doubled, and its tag is a constant.
            Some((Op::Unary(Unary::Untag), &[tagged])) if shift > 0 => {
                *offset = offset.wrapping_sub(1 << (shift - 1));
                Some((self.read(tagged), Shift::Lsl, shift - 1))
            }
            _ => Some(match self.shifted(index) {
                Some((source, kind, count)) if shift == 0 => (self.read(source), kind, count),
                Some((source, Shift::Lsl, count)) if u32::from(count + shift) < I::LAYOUT.word_bits() => {
                    (self.read(source), Shift::Lsl, count + shift)
                }
                _ => (self.read(index), Shift::Lsl, shift),
            }),
        }
    }
}
