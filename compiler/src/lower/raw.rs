//! Operators on the library's raw words and doubles.

use solder_risc::{Binary, Checked, End, FloatBinary, Op, Repr, Test, Unary};

use super::Unit;
use super::calls::Arguments;
use super::cost::is_counting;
use super::values::Val;
use crate::world::binding::home_body;

impl Unit<'_, '_> {
    /// `None` if no operand is raw.
    pub(super) fn raw_operator(&mut self, name: &str, left: Val, arguments: &Arguments) -> Option<Val> {
        let right = arguments.plain().and_then(|values| values.first().copied());
        let repr = match self.repr(left) {
            // Inlining can leave a literal where the method itself has a raw value.
            Repr::Value if self.constant(left).is_some() && crate::world::binding::is_operator(name) => {
                self.repr(right?)
            }
            repr => repr,
        };
        if repr == Repr::Value {
            return None;
        }
        let left = self.convert(left, repr);
        let right = right.map(|right| self.convert(right, repr));
        let result = match right {
            Some(right) if repr == Repr::Word => self.word_operator(name, left, right),
            Some(right) => self.double_operator(name, left, right),
            None => match (name, repr) {
                ("-@", Repr::Word) => {
                    let zero = self.word(0);
                    Some(self.binary(Binary::Sub, zero, left))
                }
                ("~", Repr::Word) => {
                    let ones = self.word(-1);
                    Some(self.binary(Binary::Xor, left, ones))
                }
                ("-@", _) => Some(self.builder.unary(Unary::FloatNegate, left.value).into()),
                _ => None,
            },
        };
        Some(result.unwrap_or_else(|| self.fault(format!("a raw number has no `{name}`"))))
    }

    /// An operator in a method that says `Risc.counting`. Any operand or result but a small Integer stops the program.
    pub(super) fn counting_operator(&mut self, name: &str, left: Val, arguments: &Arguments) -> Option<Option<Val>> {
        let &[right] = arguments.plain()? else { return None };
        let arithmetic = [("+", Checked::Add), ("-", Checked::Sub), ("*", Checked::Mul)];
        let arithmetic = arithmetic.into_iter().find(|operator| operator.0 == name).map(|operator| operator.1);
        let home = home_body(self.sol, self.activation().body);
        if !(arithmetic.is_some() || matches!(name, "<" | ">" | "<=" | ">=")) || !is_counting(self.sol, home) {
            return None;
        }
        let (right, broken) = (self.convert(right, Repr::Value), self.join());
        let are_small = [left, right].into_iter().try_for_each(|operand| self.guard(Test::Small, &[operand], broken));
        let result = are_small.map(|()| match arithmetic {
            Some(op) => {
                let (operands, overflow) = ([left.value, right.value], self.builder.function.add_block());
                Val::small(self.builder.end_with_result(End::Checked(op), &operands, Repr::Value, overflow.into()))
            }
            None if matches!(name, "<" | ">=") => self.test_value(Test::Less, &[left, right], name == ">="),
            None => self.test_value(Test::Less, &[right, left], name == "<="),
        });
        let done = self.join();
        self.pass(done, result);
        self.place(broken).and_then(|_| self.unreachable());
        Some(self.place(done))
    }

    pub(super) fn binary(&mut self, op: Binary, left: Val, right: Val) -> Val {
        let folded = self.known_number(left).zip(self.known_number(right)).and_then(|(left, right)| match op {
            Binary::Add => Some(left.wrapping_add(right)),
            Binary::Sub => Some(left.wrapping_sub(right)),
            Binary::Mul => Some(left.wrapping_mul(right)),
            Binary::And => Some(left & right),
            Binary::Or => Some(left | right),
            Binary::Xor => Some(left ^ right),
            _ => None,
        });
        match folded {
            Some(number) => self.word(number),
            None => self.builder.binary(op, left.value, right.value).into(),
        }
    }

    fn word_operator(&mut self, name: &str, left: Val, right: Val) -> Option<Val> {
        let op = match name {
            "+" => Binary::Add,
            "-" => Binary::Sub,
            "*" => Binary::Mul,
            "/" => Binary::Div,
            "&" => Binary::And,
            "|" => Binary::Or,
            "^" => Binary::Xor,
            "<<" => Binary::ShiftLeft,
            ">>" => Binary::ShiftRight,
            "==" | "!=" => return Some(self.test_value(Test::Equal, &[left, right], name == "!=")),
            "<" | ">=" => return Some(self.test_value(Test::Less, &[left, right], name == ">=")),
            ">" | "<=" => return Some(self.test_value(Test::Less, &[right, left], name == "<=")),
            _ => return None,
        };
        Some(self.binary(op, left, right))
    }

    fn double_operator(&mut self, name: &str, left: Val, right: Val) -> Option<Val> {
        let op = match name {
            "+" => FloatBinary::Add,
            "-" => FloatBinary::Sub,
            "*" => FloatBinary::Mul,
            "/" => FloatBinary::Div,
            "==" | "!=" => return Some(self.test_value(Test::FloatEqual, &[left, right], name == "!=")),
            "<" => return Some(self.test_value(Test::FloatLess, &[left, right], false)),
            "<=" => return Some(self.test_value(Test::FloatLessOrEqual, &[left, right], false)),
            ">" => return Some(self.test_value(Test::FloatLess, &[right, left], false)),
            ">=" => return Some(self.test_value(Test::FloatLessOrEqual, &[right, left], false)),
            _ => return None,
        };
        Some(self.builder.emit(Op::FloatBinary(op), &[left.value, right.value], Repr::Double).into())
    }
}
