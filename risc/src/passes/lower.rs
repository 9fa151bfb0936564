//! Picks cheaper forms of integer arithmetic: work on tagged bits in place of untagging and tagging
//! again, and multiplication in place of division by a constant.

use rustc_hash::FxHashMap;
use solder_parfait::Layout;
use solder_parfait::layout::small_integer;

use super::analysis::{Cfg, Dominators, Knowledge};
use super::edit::{Substitution, any_instruction, count_uses};
use super::tidy;
use crate::Binary::*;
use crate::*;

/// Bounds the recursion through a long sum.
const MAX_DEPTH: u8 = 16;

struct Lowering<'a> {
    function: &'a mut Function,
    layout: Layout,
    /// The operation and operands behind each word, as they were before this pass.
    definitions: Vec<Option<(Op, Value, Value)>>,
    /// For a word that has a tagged form, how many operations deep that is.
    depths: Vec<Option<u8>>,
    uses: Vec<u32>,
    tagged_sums: FxHashMap<Value, Value>,
    written: Vec<Instruction>,
    position: PositionId,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let divides = any_instruction(function, |op| matches!(op, Op::Binary(Div | DivUnsigned)));
    if !divides && !any_instruction(function, |op| matches!(op, Op::Unary(Unary::Tag | Unary::Untag))) {
        return false;
    }
    let (cfg, layout) = (Cfg::new(function), runtime.layout);
    let dominators = Dominators::new(function, &cfg);
    let knowledge = divides.then(|| Knowledge::solve(function, &cfg, &dominators, layout).0);
    let (definitions, uses) = (vec![None; function.values.len()], count_uses(function, &cfg.order));
    let depths = vec![None; uses.len()];
    let (tagged_sums, written, position) = Default::default();
    let mut lowering = Lowering { function, layout, definitions, depths, uses, tagged_sums, written, position };
    let (mut substitution, mut twins) = (Substitution::default(), FxHashMap::default());
    for &block in &cfg.order {
        let is_natural = |value| {
            knowledge.as_ref().is_some_and(|it| it.scope_of(block).is_some_and(|scope| it.fact(value, scope).low >= 0))
        };
        for mut instruction in std::mem::take(&mut lowering.function.block_mut(block).instructions) {
            lowering.position = instruction.position;
            lowering.index_by_tagged_sum(&mut instruction);
            let better = match (instruction.op, &instruction.operands[..]) {
                (Op::Unary(Unary::Tag), &[word]) => {
                    let tagged = lowering.tagged(word).map(|bits| lowering.unary(Unary::FromBits, bits));
                    twins.extend(tagged.map(|tagged| (word, (tagged, block))));
                    tagged
                }
                (Op::Binary(op @ (Div | DivUnsigned)), &[left, right]) => {
                    lowering.divide(op, left, right, is_natural(left))
                }
                (Op::Binary(ShiftRight), &[left, right]) => lowering.shift_untagged(left, right),
                _ => None,
            };
            if let (Some(result), &[left, .., right] | &[left @ right]) =
                (instruction.result, &instruction.operands[..])
                && !matches!(instruction.op, Op::Load(_))
            {
                lowering.define(result, instruction.op, left, right);
            }
            match instruction.result.zip(better) {
                Some((old, new)) => substitution.set(old, new),
                None => lowering.written.push(instruction),
            }
        }
        lowering.function.block_mut(block).instructions = std::mem::take(&mut lowering.written);
        let twin = |word| twins.get(&word).filter(|it| dominators.dominates(it.1, block)).map(|it| it.0);
        lowering.compare_tagged(block, twin);
    }
    substitution.apply(function);
    tidy::run(function);
    false
}

impl Lowering<'_> {
    /// Whether an operand's tagged bits can be had for no more than the operand costs.
    fn is_cheaply_tagged(&self, operand: Value) -> bool {
        self.untagged(operand).is_some() || self.uses[operand.index()] == 1 && self.depths[operand.index()].is_some()
    }

    /// Notes an instruction, and whether its result has a tagged form.
    fn define(&mut self, result: Value, op: Op, left: Value, right: Value) {
        let has_tagged_form = match op {
            Op::Unary(Unary::Untag) => true,
            Op::Binary(Add | Or | Xor) => self.is_cheaply_tagged(left) || self.is_cheaply_tagged(right),
            Op::Binary(Sub) => self.is_cheaply_tagged(left),
            Op::Binary(And) => {
                self.is_cheaply_tagged(left) && (self.number(right).is_some() || self.is_cheaply_tagged(right))
            }
            Op::Binary(ShiftRight) => self.untagged(left).and(self.number(right)).is_some(),
            _ => false,
        };
        let depth = self.depths[left.index()].max(self.depths[right.index()]).map_or(0, |depth| depth + 1);
        self.depths[result.index()] = (has_tagged_form && depth < MAX_DEPTH).then_some(depth);
        self.definitions[result.index()] = Some((op, left, right));
    }

    /// Twice the word, plus one. These operations commute with that in wrapping arithmetic, so the
    /// steps on the way need not be small.
    fn tagged(&mut self, word: Value) -> Option<Value> {
        let (op, left, right) = self.depths[word.index()].and(self.definitions[word.index()])?;
        let Op::Binary(op) = op else { return Some(self.unary(Unary::Bits, left)) };
        let (left, right) = if self.is_cheaply_tagged(left) { (left, right) } else { (right, left) };
        let first = self.tagged(left)?;
        Some(match (op, self.number(right)) {
            (ShiftRight, _) => {
                let shifted = self.binary(ShiftRight, first, right);
                self.with_number(Or, shifted, 1)
            }
            (_, Some(number)) => self.with_number(op, first, number << 1 | i64::from(op == And)),
            (And, None) => {
                let second = self.tagged(right)?;
                self.binary(And, first, second)
            }
            (_, None) => match self.untagged(right).map(|value| self.unary(Unary::Bits, value)) {
                Some(second) if op == Or => self.binary(Or, first, second),
                Some(second) => {
                    let doubled = self.with_number(Sub, second, 1);
                    self.binary(op, first, doubled)
                }
                None => {
                    let doubled = self.with_number(ShiftLeft, right, 1);
                    self.binary(op, first, doubled)
                }
            },
        })
    }

    /// The sum of two tagged numbers is twice theirs, plus two, so it can serve as an index that is to be doubled.
    fn index_by_tagged_sum(&mut self, Instruction { op, operands, result, .. }: &mut Instruction) {
        match op {
            Op::Binary(Add) if let Some((left, right)) = self.untagged(operands[0]).zip(self.untagged(operands[1])) => {
                let [left, right] = [left, right].map(|operand| self.unary(Unary::Bits, operand));
                let sum = self.binary(Add, left, right);
                self.tagged_sums.extend(result.zip(Some(sum)));
            }
            Op::Load(Access { shift: Some(shift @ 1..), offset, .. })
            | Op::Store { access: Access { shift: Some(shift @ 1..), offset, .. }, .. }
                if let Some(&sum) = self.tagged_sums.get(&operands[1]) =>
            {
                (operands[1], *offset, *shift) = (sum, *offset - (1 << *shift), *shift - 1);
            }
            _ => {}
        }
    }

    /// Compares the tagged forms of words if those are there anyway, so that the words may not be needed.
    fn compare_tagged(&mut self, block: BlockId, twin: impl Fn(Value) -> Option<Value>) {
        let Terminator { end, operands, .. } = &self.function.block(block).terminator;
        let (End::Branch(Test::Less | Test::Below | Test::Equal), &[left, right]) = (end, &operands[..]) else {
            return;
        };
        if twin(left).or(twin(right)).is_none() {
            return;
        }
        let tagged = [left, right].map(|word| match self.number(word) {
            Some(number) if self.layout.is_small(number) => {
                Some(self.function.constant(Repr::Value, Constant::Bits(small_integer(number))))
            }
            Some(_) => None,
            None => twin(word).or_else(|| self.untagged(word)),
        });
        if let [Some(left), Some(right)] = tagged {
            self.function.block_mut(block).terminator.operands = Values::from_slice(&[left, right]);
        }
    }

    fn shift_untagged(&mut self, word: Value, count: Value) -> Option<Value> {
        let (value, count) = self.untagged(word).zip(self.number(count))?;
        let bits = self.unary(Unary::Bits, value);
        Some(self.with_number(ShiftRight, bits, (count + 1).min(i64::from(self.layout.word_bits()) - 1)))
    }

    /// The method of Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
    fn divide(&mut self, op: Binary, dividend: Value, divisor: Value, is_natural: bool) -> Option<Value> {
        let divisor = self.number(divisor).filter(|&number| number > 1)? as u128;
        let (bits, log) = (self.layout.word_bits(), (divisor - 1).ilog2() + 1);
        let factor = ((1 << (bits + log - 1)) / divisor + 1) as i64;
        let shift = i64::from(log) - 1;
        Some(if is_natural {
            let high = self.with_number(MulHighUnsigned, dividend, factor);
            self.with_number(ShiftRightUnsigned, high, shift)
        } else if op == Div {
            let high = self.with_number(MulHigh, dividend, factor);
            let sum = self.binary(Add, high, dividend);
            let rounded_down = self.with_number(ShiftRight, sum, shift);
            let sign = self.with_number(ShiftRight, dividend, i64::from(bits) - 1);
            self.binary(Sub, rounded_down, sign)
        } else {
            let factor = ((((1 << log) - divisor) << bits) / divisor + 1) as i64;
            let high = self.with_number(MulHighUnsigned, dividend, factor);
            let rest = self.binary(Sub, dividend, high);
            let half = self.with_number(ShiftRightUnsigned, rest, 1);
            let sum = self.binary(Add, high, half);
            self.with_number(ShiftRightUnsigned, sum, shift)
        })
    }

    fn untagged(&self, word: Value) -> Option<Value> {
        self.definitions[word.index()].filter(|it| it.0 == Op::Unary(Unary::Untag)).map(|it| it.1)
    }

    fn number(&self, word: Value) -> Option<i64> {
        match self.function.constant_of(word)? {
            Constant::Bits(bits) => Some(self.layout.wrap(bits)),
            _ => None,
        }
    }

    fn with_number(&mut self, op: Binary, left: Value, number: i64) -> Value {
        let right = self.function.constant(Repr::Word, Constant::Bits(self.layout.wrap(number)));
        self.binary(op, left, right)
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), &[left, right], Repr::Word)
    }

    fn unary(&mut self, op: Unary, operand: Value) -> Value {
        self.emit(Op::Unary(op), &[operand], op.signature().1)
    }

    fn emit(&mut self, op: Op, operands: &[Value], repr: Repr) -> Value {
        let result = self.function.add_value(repr);
        self.written.push(Instruction::new(op, operands, result, self.position));
        result
    }
}
