//! Tests, for a branch or a select.

use solder_parfait::Address;
use solder_parfait::layout::{FALSE, IMMEDIATE_MASK, NIL, object};
use solder_risc::{self as risc, Constant, Repr, Test, Value};

use super::Selector;
use crate::a64::LAYOUT;
use crate::a64::instruction::*;

impl Selector<'_> {
    /// Gives the condition under which the test holds.
    pub(super) fn test(&mut self, test: Test, operands: &[Value]) -> Condition {
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        match test {
            Test::Equal => self.gives_zero(Alu::Sub, left, right),
            Test::NoBits => self.gives_zero(Alu::And, left, right),
            Test::Less if self.is_zero(right) => Condition::BitSet(self.read(left), SIGN_BIT),
            Test::Less if self.bits(left) == Some(-1) => Condition::BitClear(self.read(right), SIGN_BIT),
            Test::Less | Test::Below if self.function.repr(left) == Repr::Value => {
                self.subtract_halves(left, right, if test == Test::Less { Shift::Asr } else { Shift::Lsr })
            }
            Test::Less if self.is_narrow(left) && self.is_narrow(right) => {
                let (first, (alu, last)) = (self.read(left), self.last(Alu::Sub, right));
                self.put(Op::Alu(alu, IP, first, last));
                Condition::BitSet(IP, SIGN_BIT)
            }
            Test::Less => Condition::Flags(self.compare(left, right, Cond::Lt, Cond::Gt)),
            Test::Below => Condition::Flags(self.compare(left, right, Cond::Lo, Cond::Hi)),
            // None of these three holds if either is NaN.
            Test::FloatEqual => self.compare_doubles(left, right, Cond::Eq),
            Test::FloatLess => self.compare_doubles(left, right, Cond::Mi),
            Test::FloatLessOrEqual => self.compare_doubles(left, right, Cond::Ls),
            Test::Truthy => {
                let value = self.read(left);
                self.put(Op::Alu(Alu::And, IP, value, (!(NIL ^ FALSE)).into()));
                self.put(Op::Alu(Alu::Sub, IP, IP, FALSE.into()));
                Condition::NotZero(IP)
            }
            Test::Small => Condition::BitSet(self.read(left), 0),
            Test::Float => self.compare_type(left, self.runtime.float_type, &[object::TYPE]),
            Test::Is(base) => self.compare_type(left, base, &[object::TYPE, object::TYPE_BASE]),
        }
    }

    /// The word zero, or the small Integer.
    fn is_zero(&self, value: Value) -> bool {
        self.bits(value) == Some((self.function.repr(value) == Repr::Value).into())
    }

    /// Whether a word plainly has a bit to spare, so that the difference of two cannot overflow.
    fn is_narrow(&self, value: Value) -> bool {
        self.bits(value).is_some_and(|bits| bits << 1 >> 1 == bits)
            || self.shifted(value).is_some_and(|(_, shift, count)| shift == Shift::Asr && count > 0)
            || matches!(self.definition(value), Some((risc::Op::Load(access), _)) if access.width == risc::Width::U8)
    }

    /// Compares two small Integers without the flags, which an emulator takes twice as long over.
    /// Without their tags, their difference cannot overflow.
    fn subtract_halves(&mut self, left: Value, right: Value, shift: Shift) -> Condition {
        let first = self.read(left);
        let (alu, last) = match self.bits(right).filter(|&bits| bits >= 0).and_then(|bits| Alu::Sub.with(bits >> 1)) {
            Some(immediate) => immediate,
            None => (Alu::Sub, Last::Shifted(self.read(right), shift, 1)),
        };
        self.put_all([Op::Shift(shift, IP, first, 1), Op::Alu(alu, IP, IP, last)]);
        Condition::BitSet(IP, SIGN_BIT)
    }

    fn gives_zero(&mut self, alu: Alu, left: Value, right: Value) -> Condition {
        let (left, right) = if self.prefers_swapped(left, right) { (right, left) } else { (left, right) };
        let first = self.read(left);
        match (alu, self.bits(right)) {
            (Alu::Sub, Some(0)) => Condition::Zero(first),
            (Alu::And, Some(mask)) if mask.count_ones() == 1 => Condition::BitClear(first, mask.trailing_zeros() as u8),
            _ => {
                let (alu, last) = self.last(alu, right);
                self.put(Op::Alu(alu, IP, first, last));
                Condition::Zero(IP)
            }
        }
    }

    fn compare(&mut self, left: Value, right: Value, straight: Cond, swapped: Cond) -> Cond {
        let (left, right, cond) =
            if self.prefers_swapped(left, right) { (right, left, swapped) } else { (left, right, straight) };
        let (first, (alu, last)) = (self.read(left), self.last(Alu::Subs, right));
        self.put(Op::Alu(alu, ZERO, first, last));
        cond
    }

    fn compare_doubles(&mut self, left: Value, right: Value, cond: Cond) -> Condition {
        let left = self.read(left);
        let right = if self.constant(right) == Some(Constant::Double(0)) { ZERO } else { self.read(right) };
        self.put(Op::FloatCompare(left, right));
        Condition::Flags(cond)
    }

    /// Follows a path of words from the value. An immediate leaves its tag in `IP`, which is not zero.
    fn compare_type(&mut self, value: Value, expected: Address, path: &[u32]) -> Condition {
        let (mut from, expected) = (self.read(value), self.read_constant(Constant::Data(expected)));
        self.put(Op::Alu(Alu::And, IP, from, IMMEDIATE_MASK.into()));
        self.put(Op::Skip(Condition::NotZero(IP), path.len() as u8 + 1));
        for &word in path {
            self.put(Op::load(Size::Word, IP, Memory::Offset(std::mem::replace(&mut from, IP), LAYOUT.offset(word))));
        }
        self.put(Op::Alu(Alu::Sub, IP, IP, expected.into()));
        Condition::Zero(IP)
    }

    pub(super) fn select(&mut self, test: Test, operands: &[Value], result: Value) {
        let (tested, choices) = operands.split_at(test.arity());
        let condition = match test {
            Test::Equal => Condition::Flags(self.compare(tested[0], tested[1], Cond::Eq, Cond::Eq)),
            Test::Less => Condition::Flags(self.compare(tested[0], tested[1], Cond::Lt, Cond::Gt)),
            Test::Below => Condition::Flags(self.compare(tested[0], tested[1], Cond::Lo, Cond::Hi)),
            _ => self.test(test, tested),
        };
        let cond = self.in_flags(condition);
        let (if_true, if_false) = (self.read_or_zero(choices[0]), self.read_or_zero(choices[1]));
        self.compute(result, |to| Op::Select(to, if_true, if_false, cond));
    }

    fn in_flags(&mut self, condition: Condition) -> Cond {
        let (register, mask, cond) = match condition {
            Condition::Flags(cond) => return cond,
            Condition::Zero(register) => (register, register.into(), Cond::Eq),
            Condition::NotZero(register) => (register, register.into(), Cond::Ne),
            Condition::BitClear(register, bit) => (register, Last::Immediate(1 << bit), Cond::Eq),
            Condition::BitSet(register, bit) => (register, Last::Immediate(1 << bit), Cond::Ne),
        };
        self.put(Op::Alu(Alu::Ands, ZERO, register, mask));
        cond
    }
}
