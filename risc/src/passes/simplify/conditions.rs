//! Rewrites of the tests in branches and selects.

use solder_parfait::layout::small_integer;

use super::Simplifier;
use crate::*;

pub struct Condition {
    pub test: Test,
    pub operands: Values,
    /// The condition holds when the test fails.
    pub negated: bool,
}

impl Condition {
    fn new(test: Test, operands: &[Value]) -> Condition {
        Condition { test, operands: Values::from_slice(operands), negated: false }
    }
}

impl Simplifier<'_> {
    pub(super) fn simplify_test(&mut self, test: Test, operands: &[Value]) -> Condition {
        let mut condition = Condition::new(test, operands);
        while let Some(simpler) = self.simpler_test(condition.test, &condition.operands) {
            condition = Condition { negated: condition.negated != simpler.negated, ..simpler };
        }
        condition
    }

    fn simpler_test(&mut self, test: Test, operands: &[Value]) -> Option<Condition> {
        if let Some(condition) = self.test_of_select(test, operands) {
            return Some(condition);
        }
        let &[left, right] = operands else { return None };
        let is_constant = |value| self.function.constant_of(value).is_some();
        match test {
            Test::Equal | Test::NoBits if is_constant(left) && !is_constant(right) => {
                Some(Condition::new(test, &[right, left]))
            }
            Test::Equal | Test::Less | Test::Below => self.simpler_comparison(test, left, right),
            Test::NoBits => Some(self.certain(self.number(left)? & self.number(right)? == 0)),
            _ => self.simpler_float_test(test, left, right),
        }
    }

    /// A test that tells a select's choices apart is the select's own test.
    fn test_of_select(&self, test: Test, operands: &[Value]) -> Option<Condition> {
        let (place, inner, choices) = operands.iter().enumerate().find_map(|(place, &value)| {
            let (Op::Select(inner), choices) = self.definition(value)? else { return None };
            Some((place, inner, choices))
        })?;
        let outcome = |choice: Value| {
            let mut operands = Values::from_slice(operands);
            operands[place] = choice;
            self.knowledge.decide(test, &operands, self.scope)
        };
        let (tested, choices) = choices.split_at(inner.arity());
        let (first, second) = (outcome(choices[0])?, outcome(choices[1])?);
        (first != second).then(|| Condition { negated: second, ..Condition::new(inner, tested) })
    }

    /// Compares numbers in the form that they already have.
    fn simpler_comparison(&mut self, test: Test, left: Value, right: Value) -> Option<Condition> {
        if test == Test::Equal && self.function.repr(left) == Repr::Word && self.number(right) == Some(0) {
            match self.definition(left) {
                Some((Op::Binary(Binary::And), operands)) => return Some(Condition::new(Test::NoBits, operands)),
                Some((Op::Binary(Binary::Sub | Binary::Xor), operands)) => return Some(Condition::new(test, operands)),
                _ => {}
            }
        }
        if self.number(left).is_some() && self.number(right).is_some() {
            let (left, right) = (self.number(left)?, self.number(right)?);
            return (test == Test::Below).then(|| self.certain((left as u64) < (right as u64)));
        }
        let (first, second) = (self.converted(left), self.converted(right));
        let (first, second) = first.zip(second)?;
        let operands = [first, second].map(|operand| match operand {
            Converted::Value(value) => value,
            Converted::Constant(repr, bits) => self.constant(repr, Constant::Bits(bits)),
        });
        Some(Condition::new(test, &operands))
    }

    /// The same number on the other side of `Tag` or `Untag`, if that takes no instruction.
    fn converted(&self, value: Value) -> Option<Converted> {
        let is_word = self.function.repr(value) == Repr::Word;
        match self.number(value) {
            Some(number) if !is_word => Some(Converted::Constant(Repr::Word, number)),
            Some(number) => {
                self.layout.is_small(number).then(|| Converted::Constant(Repr::Value, small_integer(number)))
            }
            None => self.operand_of(if is_word { Unary::Untag } else { Unary::Tag }, value).map(Converted::Value),
        }
    }

    fn simpler_float_test(&mut self, test: Test, left: Value, right: Value) -> Option<Condition> {
        let (first, second) = (self.double(left)?, self.double(right)?);
        Some(self.certain(match test {
            Test::FloatEqual => first == second,
            Test::FloatLess => first < second,
            _ => first <= second,
        }))
    }

    /// A condition that facts decide.
    fn certain(&mut self, holds: bool) -> Condition {
        let zero = self.constant(Repr::Value, Constant::Bits(small_integer(0)));
        Condition { negated: !holds, ..Condition::new(Test::Small, &[zero]) }
    }
}

enum Converted {
    Value(Value),
    Constant(Repr, i64),
}
