//! Tests, which set the flags for a branch or a select.

use solder_parfait::Address;
use solder_parfait::layout::{FALSE, IMMEDIATE_MASK, NIL, object};
use solder_risc::{Constant, Test, Value};

use super::Selector;
use crate::a32::instruction::*;
use crate::a32::{LAYOUT, emit::Late};
use crate::backend::Then;

/// The flags that `vcmp` leaves in the floating-point status.
const LESS: u32 = 1 << 31;
const EQUAL: u32 = 1 << 30;

impl Selector<'_> {
    /// Gives the condition under which the test holds.
    pub(super) fn test(&mut self, test: Test, operands: &[Value]) -> Cond {
        match test {
            // `teq` sets two flags where `cmp` sets four, which an emulator has to work out.
            Test::Equal => self.compare(Comparison::Teq, operands, Cond::Eq, Cond::Eq),
            Test::Less => self.compare(Comparison::Cmp, operands, Cond::Lt, Cond::Gt),
            Test::Below => self.compare(Comparison::Cmp, operands, Cond::Lo, Cond::Hi),
            Test::NoBits => self.compare(Comparison::Tst, operands, Cond::Eq, Cond::Eq),
            Test::FloatEqual => self.compare_doubles(operands, EQUAL),
            Test::FloatLess => self.compare_doubles(operands, LESS),
            Test::FloatLessOrEqual => self.compare_doubles(operands, LESS | EQUAL),
            Test::Truthy => {
                let value = self.read(operands[0]);
                self.put(Op::Alu(Alu::Bic, IP, value, ((NIL ^ FALSE) as u32).into()));
                self.put(Op::Compare(Comparison::Teq, IP, (FALSE as u32).into()));
                Cond::Ne
            }
            Test::Small => {
                let value = self.read(operands[0]);
                self.put(Op::Compare(Comparison::Tst, value, 1.into()));
                Cond::Ne
            }
            Test::Float => self.compare_type(operands[0], self.runtime.float_type, false),
            Test::Is(base) => self.compare_type(operands[0], base, true),
        }
    }

    fn compare(&mut self, comparison: Comparison, operands: &[Value], straight: Cond, swapped: Cond) -> Cond {
        let (left, right, cond) = match self.prefers_swapped(operands[0], operands[1]) {
            true => (operands[1], operands[0], swapped),
            false => (operands[0], operands[1], straight),
        };
        let first = self.read(left);
        let negated = self.number(right).filter(|&number| comparison != Comparison::Tst && rotation(number).is_none());
        let op = match negated.and_then(|number| Flexible::immediate(number.wrapping_neg())) {
            Some(last) => Op::Compare(Comparison::Cmn, first, last),
            None => Op::Compare(comparison, first, self.flexible(right)),
        };
        self.put(op);
        cond
    }

    /// Moving the status to a register and testing it there is more than twice as fast under
    /// emulation as moving it to the flags.
    fn compare_doubles(&mut self, operands: &[Value], flags: u32) -> Cond {
        let left = self.read(operands[0]);
        let comparison = match self.constant(operands[1]) {
            Some(Constant::Double(0)) => Op::FloatCompareZero(left),
            _ => Op::FloatCompare(left, self.read(operands[1])),
        };
        self.put_all([comparison, Op::FloatStatus(IP), Op::Compare(Comparison::Tst, IP, flags.into())]);
        Cond::Ne
    }

    fn compare_type(&mut self, value: Value, expected: Address, by_base: bool) -> Cond {
        let (value, expected) = (self.read(value), self.read_constant(Constant::Data(expected)));
        self.put(Op::Compare(Comparison::Tst, value, (IMMEDIATE_MASK as u32).into()));
        self.put(Op::Load(Size::Word, IP, Memory::Offset(value, LAYOUT.offset(object::TYPE))).when(Cond::Eq));
        if by_base {
            self.put(Op::Load(Size::Word, IP, Memory::Offset(IP, LAYOUT.offset(object::TYPE_BASE))).when(Cond::Eq));
        }
        self.put(Op::Compare(Comparison::Teq, IP, expected.into()).when(Cond::Eq));
        Cond::Eq
    }

    pub(super) fn select(&mut self, test: Test, operands: &[Value], result: Value) {
        let (tested, choices) = operands.split_at(test.arity());
        let cond = self.test(test, tested);
        let [if_true, if_false] = [choices[0], choices[1]].map(|choice| {
            self.number(choice).and_then(Flexible::immediate).unwrap_or_else(|| self.read(choice).into())
        });
        let to = self.write(result);
        self.end_step(Then::Late(Late::Select(cond, to, if_true, if_false)));
    }
}
