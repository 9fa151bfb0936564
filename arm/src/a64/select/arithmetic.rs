//! Arithmetic on words, doubles and small Integers.

use solder_risc::{Binary, Checked, Unary, Value};

use super::{LOW_HALF, Selector};
use crate::a64::instruction::*;
use crate::backend::{Then, shift_of};

impl Selector<'_> {
    pub(super) fn unary(&mut self, op: Unary, operand: Value, result: Value) {
        let (from, to) = (self.read(operand), self.write(result));
        match op {
            Unary::Bits | Unary::FromBits | Unary::Untag | Unary::BoxFloat | Unary::UnboxFloat => {
                unreachable!("{op:?} is selected alike everywhere")
            }
            Unary::Tag => self.put_all([Op::Shift(Shift::Lsl, to, from, 1), Op::Alu(Alu::Orr, to, to, 1.into())]),
            Unary::LeadingZeros => self.put(Op::LeadingZeros(to, from)),
            Unary::FloatNegate => self.put(Op::FloatUnary(FloatUnary::Negate, to, from)),
            Unary::FloatAbs => self.put(Op::FloatUnary(FloatUnary::Abs, to, from)),
            Unary::FloatSqrt => self.put(Op::FloatUnary(FloatUnary::Sqrt, to, from)),
            Unary::WordToDouble => self.put(Op::IntegerToDouble(to, from)),
            Unary::DoubleToWord => self.put(Op::DoubleToInteger(to, from)),
            Unary::DoubleHigh => self.put_all([Op::DoubleToBits(to, from), Op::Shift(Shift::Lsr, to, to, 32)]),
            Unary::DoubleLow => self.put_all([Op::DoubleToBits(to, from), Op::Alu(Alu::And, to, to, LOW_HALF.into())]),
        }
        self.end_step(Then::Pure);
    }

    pub(super) fn binary(&mut self, op: Binary, left: Value, right: Value, result: Value) {
        let sign = if matches!(op, Binary::MulHigh | Binary::Div) { Sign::Signed } else { Sign::Unsigned };
        match op {
            Binary::Add => self.alu(Alu::Add, left, right, result),
            Binary::Sub => self.alu(Alu::Sub, left, right, result),
            Binary::And => self.alu(Alu::And, left, right, result),
            Binary::Or => self.alu(Alu::Orr, left, right, result),
            Binary::Xor => self.alu(Alu::Eor, left, right, result),
            Binary::Mul => self.multiply(left, right, result),
            Binary::MulHigh | Binary::MulHighUnsigned => {
                let (left, right) = (self.read(left), self.read(right));
                self.compute(result, |to| Op::MultiplyHigh(sign, to, left, right));
            }
            Binary::Div | Binary::DivUnsigned => {
                let (left, right) = (self.read(left), self.read(right));
                self.compute(result, |to| Op::Divide(sign, to, left, right));
            }
            Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftRightUnsigned => {
                let (shift, from) = (shift_of(op).expect("it is a shift"), self.read(left));
                if let Some(count) = self.shift_count(right) {
                    return self.compute(result, |to| Op::Shift(shift, to, from, count));
                }
                let count = self.read_or_zero(right);
                self.compute(result, |to| Op::ShiftBy(shift, to, from, count));
            }
        }
    }

    fn alu(&mut self, alu: Alu, left: Value, right: Value, result: Value) {
        let swapped = alu != Alu::Sub && self.prefers_swapped(left, right);
        let (left, right) = if swapped { (right, left) } else { (left, right) };
        if alu == Alu::And
            && let Some((source, lowest @ 1.., width)) = self.bit_field(left, right)
        {
            let from = self.read(source);
            return self.compute(result, |to| Op::ExtractBits(to, from, lowest, width));
        }
        if alu == Alu::Eor && self.bits(right) == Some(-1) {
            let from = self.read(left);
            return self.compute(result, |to| Op::MoveNot(to, from));
        }
        let (alu, last) = self.last(alu, right);
        let first = if matches!(last, Last::Shifted(..)) { self.read_or_zero(left) } else { self.read(left) };
        self.compute(result, |to| Op::Alu(alu, to, first, last));
    }

    fn multiply(&mut self, left: Value, right: Value, result: Value) {
        let (left, right) = self.constant_last(left, right);
        let from = self.read(left);
        let exponent = |power: i64| (power > 1 && power.count_ones() == 1).then(|| power.trailing_zeros() as u8);
        let factor = self.bits(right).unwrap_or(0);
        if let Some(count) = exponent(factor) {
            self.compute(result, |to| Op::Shift(Shift::Lsl, to, from, count));
        } else if let Some(count) = exponent(factor.wrapping_sub(1)) {
            self.compute(result, |to| Op::Alu(Alu::Add, to, from, Last::Shifted(from, Shift::Lsl, count)));
        } else {
            let factor = self.read(right);
            self.compute(result, |to| Op::Multiply(to, from, factor));
        }
    }

    pub(super) fn checked(&mut self, op: Checked, left: Value, right: Value, result: Value) -> Condition {
        let (first, to) = (self.read(left), self.write(result));
        if op == Checked::Mul {
            match self.bits(right) {
                Some(tagged) => self.put_all(Op::set(IP, Wide::Number(tagged >> 1))),
                None => {
                    let second = self.read(right);
                    self.put(Op::Shift(Shift::Asr, IP, second, 1));
                }
            }
            self.put_all([
                Op::Alu(Alu::Sub, IP2, first, 1.into()),
                Op::Multiply(to, IP, IP2),
                Op::MultiplyHigh(Sign::Signed, IP, IP, IP2),
                Op::Alu(Alu::Eor, IP, IP, Last::Shifted(to, Shift::Asr, 63)),
                Op::Alu(Alu::Orr, to, to, 1.into()),
            ]);
            return Condition::Zero(IP);
        }
        let alu = if op == Checked::Add { Alu::Adds } else { Alu::Subs };
        let (alu, doubled) = match (self.bits(right).map(|tagged| tagged & !1), self.untagged(right)) {
            (Some(number), _) => alu.with(number).unwrap_or_else(|| {
                self.put_all(Op::set(IP, Wide::Number(number)));
                (alu, IP.into())
            }),
            (_, Some(word)) => (alu, Last::Shifted(self.read(word), Shift::Lsl, 1)),
            _ => {
                let second = self.read(right);
                self.put(Op::Alu(Alu::Sub, IP, second, 1.into()));
                (alu, IP.into())
            }
        };
        self.put(Op::Alu(alu, to, first, doubled));
        Condition::Flags(Cond::Vc)
    }
}
