//! Arithmetic on words, doubles and small Integers.

use solder_risc::{Binary, Checked, Unary, Value};

use super::Selector;
use crate::a32::emit::Late;
use crate::a32::instruction::*;
use crate::backend::{Then, shift_of};

impl Selector<'_> {
    pub(super) fn unary(&mut self, op: Unary, operand: Value, result: Value) {
        let (from, to) = (self.read(operand), self.write(result));
        match op {
            Unary::Bits | Unary::FromBits | Unary::Untag | Unary::BoxFloat | Unary::UnboxFloat => {
                unreachable!("{op:?} is selected alike everywhere")
            }
            Unary::Tag => {
                self.put_all([
                    Op::Move(to, Flexible::Shifted(from, Shift::Lsl, 1)),
                    Op::Alu(Alu::Orr, to, to, 1.into()),
                ]);
            }
            Unary::LeadingZeros => self.put(Op::LeadingZeros(to, from)),
            Unary::FloatNegate => self.put(Op::FloatUnary(FloatUnary::Negate, to, from)),
            Unary::FloatAbs => self.put(Op::FloatUnary(FloatUnary::Abs, to, from)),
            Unary::FloatSqrt => self.put(Op::FloatUnary(FloatUnary::Sqrt, to, from)),
            Unary::WordToDouble => self.put_all([Op::JoinDouble(to, from, from), Op::IntegerToDouble(to, to)]),
            Unary::DoubleToWord => self.put_all([Op::DoubleToInteger(D15, from), Op::FromHalf(to, D15, 0)]),
            Unary::DoubleHigh => self.put(Op::FromHalf(to, from, 1)),
            Unary::DoubleLow => self.put(Op::FromHalf(to, from, 0)),
        }
        self.end_step(Then::Pure);
    }

    pub(super) fn binary(&mut self, op: Binary, left: Value, right: Value, result: Value) {
        match op {
            Binary::Add => self.alu(Alu::Add, left, right, result),
            Binary::Sub => self.alu(Alu::Sub, left, right, result),
            Binary::And => self.alu(Alu::And, left, right, result),
            Binary::Or => self.alu(Alu::Orr, left, right, result),
            Binary::Xor => self.alu(Alu::Eor, left, right, result),
            Binary::Mul => self.multiply(left, right, result),
            Binary::MulHigh | Binary::MulHighUnsigned => {
                let sign = if op == Binary::MulHigh { Sign::Signed } else { Sign::Unsigned };
                let (left, right) = (self.read(left), self.read(right));
                self.compute(result, |to| Op::MultiplyLong(sign, IP, to, left, right));
            }
            Binary::Div | Binary::DivUnsigned => {
                let sign = if op == Binary::Div { Sign::Signed } else { Sign::Unsigned };
                let late = Late::Divide(sign, self.write(result), self.read(left), self.read(right));
                self.end_step(Then::Late(late));
            }
            Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftRightUnsigned => {
                let (shift, from) = (shift_of(op).expect("it is a shift"), self.read(left));
                let shifted = match self.number(right) {
                    Some(0) => from.into(),
                    Some(count @ 1..32) => Flexible::Shifted(from, shift, count as u8),
                    _ => Flexible::ShiftedBy(from, shift, self.read(right)),
                };
                self.compute(result, |to| Op::Move(to, shifted));
            }
        }
    }

    fn alu(&mut self, alu: Alu, left: Value, right: Value, result: Value) {
        let (alu, left, right) = match (self.prefers_swapped(left, right), alu) {
            (true, Alu::Sub) => (Alu::Rsb, right, left),
            (true, _) => (alu, right, left),
            (false, _) => (alu, left, right),
        };
        let fits = |number: u32| rotation(number).is_some();
        let (alu, last) = match (alu, self.number(right).filter(|&number| !fits(number))) {
            (Alu::Add, Some(number)) if fits(number.wrapping_neg()) => (Alu::Sub, number.wrapping_neg().into()),
            (Alu::Sub, Some(number)) if fits(number.wrapping_neg()) => (Alu::Add, number.wrapping_neg().into()),
            (Alu::And, Some(u32::MAX)) | (Alu::Eor, Some(u32::MAX)) => {
                let from = self.flexible(left);
                return self
                    .compute(result, |to| if alu == Alu::And { Op::Move(to, from) } else { Op::MoveNot(to, from) });
            }
            (Alu::And, _) if self.extract_bits(left, right, result) => return,
            (Alu::And, Some(number)) if fits(!number) => (Alu::Bic, (!number).into()),
            _ => (alu, self.flexible(right)),
        };
        let first = self.read(left);
        self.compute(result, |to| Op::Alu(alu, to, first, last));
    }

    /// `(value >> lowest) & mask`, for a mask of low bits.
    fn extract_bits(&mut self, value: Value, mask: Value, result: Value) -> bool {
        let field = self.bit_field(value, mask).filter(|&(_, lowest, width)| lowest != 0 || width > 8);
        let Some((source, lowest, width)) = field else { return false };
        let from = self.read(source);
        self.compute(result, |to| Op::ExtractBits(to, from, lowest, width));
        true
    }

    fn multiply(&mut self, left: Value, right: Value, result: Value) {
        let (left, right) = self.constant_last(left, right);
        let from = self.read(left);
        let times = |power: u32| Flexible::Shifted(from, Shift::Lsl, power.trailing_zeros() as u8);
        match self.number(right) {
            Some(factor) if factor.is_power_of_two() => self.compute(result, |to| Op::Move(to, times(factor))),
            Some(factor) if factor.wrapping_sub(1).is_power_of_two() => {
                self.compute(result, |to| Op::Alu(Alu::Add, to, from, times(factor - 1)));
            }
            Some(factor) if factor.wrapping_add(1).is_power_of_two() => {
                self.compute(result, |to| Op::Alu(Alu::Rsb, to, from, times(factor + 1)));
            }
            _ => {
                let factor = self.read(right);
                self.compute(result, |to| Op::Multiply(to, from, factor));
            }
        }
    }

    pub(super) fn multiply_add_high(&mut self, operands: &[Value], result: Value) {
        let (left, right) = (self.read_late(operands[0]), self.read_late(operands[1]));
        let (first, second) = (self.flexible(operands[2]), self.flexible(operands[3]));
        let to = self.write(result);
        self.put_all([Op::Move(IP, first), Op::Move(to, second), Op::MultiplyAddTwo(IP, to, left, right)]);
        self.end_step(Then::Pure);
    }

    pub(super) fn checked(&mut self, op: Checked, left: Value, right: Value, result: Value) -> Cond {
        let (first, to) = (self.read(left), self.write(result));
        if op == Checked::Mul {
            match self.number(right) {
                Some(tagged) => self.put_all(Op::set(IP, Wide::Number((tagged as i32 >> 1).into()))),
                None => {
                    let second = self.read(right);
                    self.put(Op::Move(IP, Flexible::Shifted(second, Shift::Asr, 1)));
                }
            }
            self.put_all([
                Op::Alu(Alu::Sub, to, first, 1.into()),
                Op::MultiplyLong(Sign::Signed, to, IP, to, IP),
                Op::Compare(Comparison::Teq, IP, Flexible::Shifted(to, Shift::Asr, 31)),
                Op::Alu(Alu::Orr, to, to, 1.into()),
            ]);
            return Cond::Eq;
        }
        let (alu, opposite) = if op == Checked::Add { (Alu::Add, Alu::Sub) } else { (Alu::Sub, Alu::Add) };
        let (alu, doubled) = match self.number(right).map(|tagged| tagged & !1) {
            Some(number) if rotation(number).is_some() => (alu, number.into()),
            Some(number) if rotation(number.wrapping_neg()).is_some() => (opposite, number.wrapping_neg().into()),
            Some(number) => {
                self.put_all(Op::set(IP, Wide::Number(number.into())));
                (alu, IP.into())
            }
            None => match self.untagged(right) {
                Some(word) => (alu, Flexible::Shifted(self.read(word), Shift::Lsl, 1)),
                _ => {
                    let second = self.read(right);
                    self.put(Op::Alu(Alu::Sub, IP, second, 1.into()));
                    (alu, IP.into())
                }
            },
        };
        self.put(Op::AluSettingFlags(alu, to, first, doubled));
        Cond::Vc
    }
}
