//! Chooses the A32 instructions for each risc operation.

mod arithmetic;
mod condition;
mod memory;

use solder_risc::{self as risc, Checked, Test, Value};

use super::A32;
use super::instruction::*;
use crate::backend::{self, Selection};

type Selector<'a> = backend::Selector<'a, A32>;

impl Selection for A32 {
    const WORDS_PER_STORE: usize = 1;

    fn untag(to: Reg, from: Reg) -> Instruction {
        Op::Move(to, Flexible::Shifted(from, Shift::Asr, 1)).into()
    }

    fn store_words(words: &[Reg], base: Reg, offset: i32) -> Instruction {
        Op::Store(Size::Word, words[0], Memory::Offset(base, offset)).into()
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
                selector.compute(result, |to| Op::JoinDouble(to, low, high));
            }
            risc::Op::MultiplyAddHigh => selector.multiply_add_high(operands, result),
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

    fn test(selector: &mut Selector, test: Test, operands: &[Value]) -> Cond {
        selector.test(test, operands)
    }

    fn checked(selector: &mut Selector, op: Checked, left: Value, right: Value, result: Value) -> Cond {
        selector.checked(op, left, right, result)
    }

    fn make_double(to: Reg, bits: u64) -> Option<Vec<Instruction>> {
        match bits {
            0 => Some(vec![Op::Move(IP, 0.into()).into(), Op::JoinDouble(to, IP, IP).into()]),
            _ => short_double(bits).map(|_| vec![Op::FloatImmediate(to, bits).into()]),
        }
    }
}

impl Selector<'_> {
    fn number(&self, value: Value) -> Option<u32> {
        self.bits(value).map(|bits| bits as u32)
    }

    fn flexible(&mut self, value: Value) -> Flexible {
        if let Some(immediate) = self.number(value).and_then(Flexible::immediate) {
            return immediate;
        }
        match self.shifted(value) {
            Some((source, shift, count)) => Flexible::Shifted(self.read(source), shift, count),
            None => self.read(value).into(),
        }
    }
}
