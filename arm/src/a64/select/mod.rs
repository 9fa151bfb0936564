//! Chooses the A64 instructions for each risc operation.

mod arithmetic;
mod condition;
mod memory;

use solder_risc::{self as risc, Checked, Test, Value};

use super::A64;
use super::instruction::*;
use crate::backend::{self, Selection};

type Selector<'a> = backend::Selector<'a, A64>;

const LOW_HALF: i64 = 0xffff_ffff;

impl Selection for A64 {
    const WORDS_PER_STORE: usize = 2;

    fn untag(to: Reg, from: Reg) -> Op {
        Op::Shift(Shift::Asr, to, from, 1)
    }

    fn store_words(words: &[Reg], base: Reg, offset: i32) -> Op {
        Op::TransferPair(Direction::Store, words[0], words[1], base, offset)
    }

    fn operation(selector: &mut Selector, op: risc::Op, operands: &[Value], result: Value) {
        match op {
            risc::Op::Unary(op) => selector.unary(op, operands[0], result),
            risc::Op::Binary(op) => selector.binary(op, operands[0], operands[1], result),
            risc::Op::FloatBinary(op) => {
                let (left, right) = (selector.read(operands[0]), selector.read(operands[1]));
                selector.compute(result, |to| Op::FloatBinary(op, to, left, right));
            }
            risc::Op::JoinDouble => {
                let (high, low) = (selector.read(operands[0]), selector.read(operands[1]));
                selector.put(Op::Alu(Alu::And, IP, low, LOW_HALF.into()));
                selector.put(Op::Alu(Alu::Orr, IP, IP, Last::Shifted(high, Shift::Lsl, 32)));
                selector.compute(result, |to| Op::BitsToDouble(to, IP));
            }
            risc::Op::Select(test) => selector.select(test, operands, result),
            _ => unreachable!("{op:?} is selected alike everywhere"),
        }
    }

    fn read_memory(selector: &mut Selector, access: risc::Access, place: &[Value], result: Value) {
        selector.load(access, place, result);
    }

    fn write_memory(selector: &mut Selector, access: risc::Access, barrier: bool, place: &[Value], stored: Value) {
        selector.store(access, barrier, place, stored);
    }

    fn test(selector: &mut Selector, test: Test, operands: &[Value]) -> Condition {
        selector.test(test, operands)
    }

    fn checked(selector: &mut Selector, op: Checked, left: Value, right: Value, result: Value) -> Condition {
        selector.checked(op, left, right, result)
    }

    fn make_double(to: Reg, bits: u64) -> Option<Vec<Op>> {
        if short_double(bits).is_some() {
            return Some(vec![Op::FloatImmediate(to, bits)]);
        }
        match Op::set(IP, Wide::Number(bits as i64))[..] {
            _ if bits == 0 => Some(vec![Op::BitsToDouble(to, ZERO)]),
            ref ops @ ([_] | [_, _]) => Some([ops, &[Op::BitsToDouble(to, IP)]].concat()),
            _ => None,
        }
    }
}

impl Selector<'_> {
    /// For the fields that can name `ZERO`.
    fn read_or_zero(&mut self, value: Value) -> Reg {
        if self.bits(value) == Some(0) { ZERO } else { self.read(value) }
    }

    /// The instruction and the last operand that do `alu` with this value.
    fn last(&mut self, alu: Alu, value: Value) -> (Alu, Last) {
        self.bits(value).and_then(|number| alu.with(number)).unwrap_or_else(|| match self.shifted(value) {
            Some((source, shift, count)) => (alu, Last::Shifted(self.read(source), shift, count)),
            None => (alu, self.read(value).into()),
        })
    }
}
