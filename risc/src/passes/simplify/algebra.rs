//! Rewrites of pure operations. Integers are kept in one form, words between `Untag` and `Tag`, so
//! that equal computations look equal; `lower` later finds the cheapest form.

use super::Simplifier;
use crate::passes::analysis::{Fact, Kinds};
use crate::*;

impl Simplifier<'_> {
    /// A simpler way to the same result, if there is one.
    pub(super) fn fold(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        match op {
            Op::Unary(op) => self.fold_unary(op, operands[0]),
            Op::Binary(op) => self.fold_binary(op, operands[0], operands[1]),
            Op::FloatBinary(op) => self.fold_float(op, operands[0], operands[1]),
            Op::JoinDouble => {
                let (high, low) = (self.number(operands[0])?, self.number(operands[1])?);
                Some(self.constant(Repr::Double, Constant::Double((high as u64) << 32 | u64::from(low as u32))))
            }
            Op::Select(test) => self.fold_select(test, operands),
            Op::Part => match (self.definition(operands[0]), self.number(operands[1])?) {
                (Some((Op::Pack(_), words)), index @ 0..3) => Some(words[index as usize]),
                (Some((Op::Pack(_), _)), _) => Some(self.word(1)),
                _ => (self.fact(operands[0]).kinds == Kinds::SMALL).then_some(operands[2]),
            },
            Op::Pack(_) => {
                let is_small = self.fact(operands[0]).is_within(Fact::between(0, self.layout.small_max()));
                (is_small && operands[1..].iter().all(|&word| self.number(word) == Some(0)))
                    .then(|| self.unary(Unary::Tag, operands[0]))
            }
            _ => None,
        }
    }

    fn fold_unary(&mut self, op: Unary, operand: Value) -> Option<Value> {
        let inverse = match op {
            Unary::Tag => Some(Unary::Untag),
            Unary::Untag => Some(Unary::Tag),
            Unary::Bits => Some(Unary::FromBits),
            Unary::FromBits => Some(Unary::Bits),
            Unary::BoxFloat => Some(Unary::UnboxFloat),
            Unary::UnboxFloat => Some(Unary::BoxFloat),
            Unary::FloatNegate => Some(Unary::FloatNegate),
            _ => None,
        };
        if let Some(inner) = inverse.and_then(|inverse| self.operand_of(inverse, operand)) {
            return Some(inner);
        }
        let repr = op.signature().1;
        let constant = match (op, self.function.constant_of(operand)?) {
            (Unary::Bits | Unary::FromBits, Constant::Bits(bits)) => Constant::Bits(bits),
            (Unary::Bits, Constant::Data(address)) => Constant::Data(address),
            (Unary::UnboxFloat, Constant::BoxedFloat(_, bits)) => Constant::Double(bits),
            (Unary::WordToDouble, Constant::Bits(number)) => Constant::Double((number as f64).to_bits()),
            (Unary::LeadingZeros, Constant::Bits(number)) => {
                let bits = self.layout.word_bits();
                Constant::Bits((number << (64 - bits)).leading_zeros().min(bits).into())
            }
            (Unary::FloatNegate, Constant::Double(bits)) => Constant::Double(bits ^ 1 << 63),
            (Unary::FloatAbs, Constant::Double(bits)) => Constant::Double(bits & !(1 << 63)),
            (Unary::FloatSqrt, Constant::Double(bits)) => double_constant(f64::from_bits(bits).sqrt())?,
            (Unary::DoubleHigh, Constant::Double(bits)) => Constant::Bits(self.layout.wrap((bits >> 32) as i64)),
            (Unary::DoubleLow, Constant::Double(bits)) => Constant::Bits(self.layout.wrap((bits as u32).into())),
            (Unary::DoubleToWord, Constant::Double(bits)) => {
                let word = Fact::word(self.layout);
                Constant::Bits((f64::from_bits(bits) as i64).clamp(word.low, word.high))
            }
            _ => return None,
        };
        Some(self.constant(repr, constant))
    }

    fn fold_binary(&mut self, op: Binary, left: Value, right: Value) -> Option<Value> {
        use Binary::*;
        let commutes = matches!(op, Add | Mul | MulHigh | MulHighUnsigned | And | Or | Xor);
        match (self.number(left), self.number(right)) {
            (Some(left), Some(right)) => self.evaluate(op, left, right).map(|number| self.word(number)),
            (Some(_), None) if commutes => Some(self.binary(op, right, left)),
            (None, Some(number)) => self.fold_with_number(op, left, number),
            _ if left == right && matches!(op, Sub | Xor) => Some(self.word(0)),
            _ if left == right && matches!(op, And | Or) => Some(left),
            (None, None)
                if op == Xor
                    && let Some(shifted) = self.floored_shift(left, right) =>
            {
                Some(shifted)
            }
            (None, None)
                if op == Sub
                    && let Some(low) = self.low_bits(left, right) =>
            {
                Some(low)
            }
            (None, None) if commutes && left > right => Some(self.binary(op, right, left)),
            _ => None,
        }
    }

    /// `((x ^ sign) >> count) ^ sign`, which is how the library rounds a quotient down.
    fn floored_shift(&mut self, shifted: Value, sign: Value) -> Option<Value> {
        let (Binary::ShiftRightUnsigned, flipped, count) = self.with_number(shifted)? else { return None };
        let (Binary::ShiftRight, number, top) = self.with_number(sign)? else { return None };
        let (Op::Binary(Binary::Xor), operands) = self.definition(flipped)? else { return None };
        (top == i64::from(self.layout.word_bits()) - 1 && (operands == [number, sign] || operands == [sign, number]))
            .then(|| {
                let count = self.word(count);
                self.binary(Binary::ShiftRight, number, count)
            })
    }

    /// `x - ((x >> count) << count)`
    fn low_bits(&mut self, number: Value, rounded: Value) -> Option<Value> {
        let (Binary::ShiftLeft, quotient, count) = self.with_number(rounded)? else { return None };
        let (Binary::ShiftRight | Binary::ShiftRightUnsigned, dividend, same) = self.with_number(quotient)? else {
            return None;
        };
        let mask = 1i64.checked_shl(count.try_into().ok()?).filter(|_| (dividend, same) == (number, count))?;
        let mask = self.word(mask.wrapping_sub(1));
        Some(self.binary(Binary::And, number, mask))
    }

    fn fold_with_number(&mut self, op: Binary, left: Value, number: i64) -> Option<Value> {
        use Binary::*;
        let known = self.fact(left);
        let shift = (number > 0 && number.count_ones() == 1).then(|| i64::from(number.trailing_zeros()));
        let (op, left, number) = match (op, number, shift, self.with_number(left)) {
            (Add | Sub | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0, ..)
            | (Mul | Div | DivUnsigned, 1, ..)
            | (And, -1, ..) => return Some(left),
            (And, 0.., ..) if known.low >= 0 && known.high <= number && number & number.wrapping_add(1) == 0 => {
                return Some(left);
            }
            (Sub, ..) => (Add, left, number.wrapping_neg()),
            (Add | And | Or | Xor, _, _, Some((inner, operand, first))) if inner == op => {
                (op, operand, self.evaluate(op, first, number)?)
            }
            (Mul, _, Some(shift), _) => (ShiftLeft, left, shift),
            (DivUnsigned, _, Some(shift), _) => (ShiftRightUnsigned, left, shift),
            (Div, _, Some(shift), _) if known.low >= 0 => (ShiftRight, left, shift),
            _ => return None,
        };
        let right = self.word(number);
        Some(self.binary(op, left, right))
    }

    /// `None` where the result is undefined.
    fn evaluate(&self, op: Binary, left: i64, right: i64) -> Option<i64> {
        let bits = self.layout.word_bits();
        let unsigned = |number: i64| number as u64 & (u64::MAX >> (64 - bits));
        let count = u32::try_from(right).ok().filter(|&count| count < bits);
        Some(self.layout.wrap(match op {
            Binary::Add => left.wrapping_add(right),
            Binary::Sub => left.wrapping_sub(right),
            Binary::Mul => left.wrapping_mul(right),
            Binary::MulHigh => ((i128::from(left) * i128::from(right)) >> bits) as i64,
            Binary::MulHighUnsigned => ((u128::from(unsigned(left)) * u128::from(unsigned(right))) >> bits) as i64,
            Binary::Div => left.checked_div(right)?,
            Binary::DivUnsigned => unsigned(left).checked_div(unsigned(right))? as i64,
            Binary::And => left & right,
            Binary::Or => left | right,
            Binary::Xor => left ^ right,
            Binary::ShiftLeft => left << count?,
            Binary::ShiftRight => left >> count?,
            Binary::ShiftRightUnsigned => (unsigned(left) >> count?) as i64,
        }))
    }

    fn fold_float(&mut self, op: FloatBinary, left: Value, right: Value) -> Option<Value> {
        let second = self.double(right)?;
        let Some(first) = self.double(left) else {
            // Dividing by a power of two is exactly multiplying by its reciprocal.
            let reciprocal = 1.0 / second;
            let is_exact = second.is_normal() && reciprocal.is_normal() && second.to_bits() << 12 == 0;
            return (op == FloatBinary::Div && is_exact).then(|| {
                let right = self.constant(Repr::Double, Constant::Double(reciprocal.to_bits()));
                self.compute(Op::FloatBinary(FloatBinary::Mul), &[left, right], None)
            });
        };
        let constant = double_constant(match op {
            FloatBinary::Add => first + second,
            FloatBinary::Sub => first - second,
            FloatBinary::Mul => first * second,
            FloatBinary::Div => first / second,
        })?;
        Some(self.constant(Repr::Double, constant))
    }

    fn fold_select(&mut self, test: Test, operands: &[Value]) -> Option<Value> {
        let (tested, choices) = operands.split_at(test.arity());
        if choices[0] == choices[1] {
            return Some(choices[0]);
        }
        let simpler = self.simplify_test(test, tested);
        let choices = if simpler.negated { [choices[1], choices[0]] } else { [choices[0], choices[1]] };
        if let Some(holds) = self.knowledge.decide(simpler.test, &simpler.operands, self.scope) {
            return Some(choices[usize::from(!holds)]);
        }
        if simpler.test == test && simpler.operands[..] == *tested && !simpler.negated {
            return None;
        }
        Some(self.compute(Op::Select(simpler.test), &[&simpler.operands[..], &choices].concat(), None))
    }

    pub(super) fn unary(&mut self, op: Unary, operand: Value) -> Value {
        self.compute(Op::Unary(op), &[operand], None)
    }

    pub(super) fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.compute(Op::Binary(op), &[left, right], None)
    }

    pub(super) fn word(&mut self, number: i64) -> Value {
        self.constant(Repr::Word, Constant::Bits(self.layout.wrap(number)))
    }

    /// What a constant word or small Integer stands for.
    pub(super) fn number(&self, value: Value) -> Option<i64> {
        let fact = Fact::of_value(self.function.values[value.index()], self.layout);
        (fact.kinds == Kinds::SMALL && fact.low == fact.high).then_some(fact.low)
    }

    pub(super) fn double(&self, value: Value) -> Option<f64> {
        match self.function.constant_of(value)? {
            Constant::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub(super) fn operand_of(&self, wanted: Unary, value: Value) -> Option<Value> {
        self.definition(value).filter(|&(op, _)| op == Op::Unary(wanted)).map(|(_, operands)| operands[0])
    }

    /// The parts of a word operation whose second operand is constant.
    pub(super) fn with_number(&self, value: Value) -> Option<(Binary, Value, i64)> {
        let (Op::Binary(op), &[left, right]) = self.definition(value)? else { return None };
        Some((op, left, self.number(right)?))
    }
}

/// The bits of a NaN depend on the processor, so they are left to it.
fn double_constant(number: f64) -> Option<Constant> {
    (!number.is_nan()).then_some(Constant::Double(number.to_bits()))
}
