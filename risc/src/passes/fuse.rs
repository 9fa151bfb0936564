//! Makes one branch of several guards. A branch costs more than the logic that replaces it, and far
//! more under emulation.
//!
//! `version` gives the guards between two effects the same cold edge, so any of them may be tested
//! as early as the first. This is the one pass that moves a load earlier, and it does so only where
//! the load is safe whichever way the guards in between go.

use smallvec::SmallVec;
use solder_parfait::layout::{FALSE, IMMEDIATE_MASK, NIL, object};

use super::analysis::{Cfg, Dominators};
use super::edit::build;
use super::tidy;
use crate::*;

/// How many guards ahead to look, and how many instructions to move for one. Both cost registers.
const REACH: usize = 6;
const MOST_MOVED: usize = 3;

/// What must hold for control to stay on the hot path.
#[derive(Clone, Copy)]
enum Demand {
    Small(Value),
    Falsy(Value),
    /// Of a word, and a constant one.
    NoBits(Value, Value),
    Equal(Value, Value),
}

struct Fuser<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    dominators: Dominators,
    layout: solder_parfait::Layout,
    /// For each value, the hot blocks by whose end it is known to be an object, and whether one whose slots may be read.
    objects: Vec<SmallVec<[(BlockId, bool); 2]>>,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    tidy::run(function);
    let cfg = Cfg::new(function);
    if !cfg.order.iter().any(|&block| cfg.is_cold(block)) {
        return false;
    }
    let (dominators, objects) = (Dominators::new(function, &cfg), vec![SmallVec::new(); function.values.len()]);
    let mut fuser = Fuser { function, cfg: &cfg, dominators, layout: runtime.layout, objects };
    for &block in cfg.order.iter().filter(|&&block| !cfg.is_cold(block)) {
        fuser.note_accesses(block);
        fuser.gather_into(block);
    }
    tidy::run(function);
    false
}

impl Fuser<'_> {
    /// The hot edge and the cold one, if a block ends in a guard.
    fn edges(&self, block: BlockId) -> Option<(&Edge, &Edge)> {
        let terminator = &self.function.block(block).terminator;
        let [first, second] = &terminator.edges[..] else { return None };
        match (self.cfg.is_cold(first.target), self.cfg.is_cold(second.target)) {
            _ if matches!(terminator.end, End::Invoke(_)) => None,
            (false, true) => Some((first, second)),
            (true, false) => Some((second, first)),
            _ => None,
        }
    }

    fn demand(&self, block: BlockId) -> Option<Demand> {
        let Terminator { end, operands, edges, .. } = &self.function.block(block).terminator;
        let holds = *self.edges(block)?.0 == edges[0];
        Some(match (*end, holds) {
            (End::Branch(Test::Small), true) => Demand::Small(operands[0]),
            (End::Branch(Test::Truthy), false) => Demand::Falsy(operands[0]),
            (End::Branch(Test::NoBits), true) => Demand::NoBits(operands[0], operands[1]),
            (End::Branch(Test::Equal), true) => Demand::Equal(operands[0], operands[1]),
            _ => return None,
        })
    }

    fn note_object(&mut self, value: Value, block: BlockId, has_slots: bool) {
        if let Some(known) =
            self.objects.get_mut(value.index()).filter(|known| known.last() != Some(&(block, has_slots)))
        {
            known.push((block, has_slots));
        }
    }

    fn note_accesses(&mut self, block: BlockId) {
        for index in 0..self.function.block(block).instructions.len() {
            let Instruction { op, ref operands, result, .. } = self.function.block(block).instructions[index];
            if let Op::Load(access) | Op::Store { access, .. } = op
                && is_plain_slot(access)
            {
                let is_type = access.offset == self.layout.offset(object::TYPE);
                self.note_object(operands[0], block, !is_type);
                result.filter(|_| is_type).into_iter().for_each(|own_type| self.note_object(own_type, block, true));
            }
        }
    }

    /// Merges into a block's guard those after it that can be tested as early.
    fn gather_into(&mut self, first: BlockId) {
        let Some((mut demand, (_, exit))) = self.demand(first).zip(self.edges(first)) else { return };
        let exit = exit.clone();
        let mut passed = vec![first];
        // A value may be unset or garbage until all the guards before its own have passed.
        let mut shown: SmallVec<[(Value, BlockId); 4]> = SmallVec::new();
        let mut last_left = first;
        shown.extend(self.tested_object(first).zip(Some(first)));
        while let Some(next) = self.next_guard(passed[passed.len() - 1], &exit).filter(|_| passed.len() <= REACH) {
            passed.push(next);
            let Some((other, moved)) = self.demand(next).and_then(|other| Some((other, self.movable(&passed)?))) else {
                last_left = if self.edges(next).is_some() { next } else { last_left };
                continue;
            };
            shown.extend(self.tested_object(next).zip(Some(last_left)));
            self.move_up(&passed, &moved);
            let Some((onward, _)) = self.edges(next) else { unreachable!("it is a guard") };
            let jump = Terminator::jump(onward.clone(), self.function.block(next).terminator.position);
            self.function.block_mut(next).terminator = jump;
            demand = self.end_with_both(first, demand, other);
        }
        for (value, guard) in shown {
            self.sole_successor(guard).into_iter().for_each(|next| self.note_object(value, next, false));
        }
    }

    /// The value that a guard shows to be no immediate.
    fn tested_object(&self, block: BlockId) -> Option<Value> {
        let Demand::NoBits(bits, mask) = self.demand(block)? else { return None };
        let mut instructions = self.function.block(block).instructions.iter();
        let taken = instructions.find(|it| it.result == Some(bits) && it.op == Op::Unary(Unary::Bits))?;
        (self.function.constant_of(mask) == Some(Constant::Bits(IMMEDIATE_MASK))).then(|| taken.operands[0])
    }

    /// The block that the hot path goes on to, if nothing else leads there.
    fn sole_successor(&self, block: BlockId) -> Option<BlockId> {
        let terminator = &self.function.block(block).terminator;
        let edge = if terminator.end == End::Jump { &terminator.edges[0] } else { self.edges(block)?.0 };
        (edge.arguments.is_empty() && self.cfg.arrivals(edge.target).len() == 1).then_some(edge.target)
    }

    /// The next block, if it has no effect and leaves the hot path only by this edge.
    fn next_guard(&self, block: BlockId, exit: &Edge) -> Option<BlockId> {
        self.sole_successor(block).filter(|&next| {
            let Block { instructions, terminator, .. } = self.function.block(next);
            instructions.iter().all(|instruction| !instruction.op.has_effect())
                && (terminator.end == End::Jump || self.edges(next).is_some_and(|(_, cold)| cold == exit))
        })
    }

    /// What the last block's guard needs from the blocks after the first, if that can all be done in the first.
    fn movable(&self, blocks: &[BlockId]) -> Option<Values> {
        let mut wanted = self.function.block(blocks[blocks.len() - 1]).terminator.operands.clone();
        let (mut moved, mut cost) = (Values::new(), 0);
        // Whatever is wanted from the first block's `Checked` would have ended that block, which is a branch.
        for block in blocks[1..].iter().rev().map(|&block| self.function.block(block)) {
            if block.terminator.result.is_some_and(|result| wanted.contains(&result)) {
                return None;
            }
            for instruction in block.instructions.iter().rev() {
                let Some(result) = instruction.result.filter(|result| wanted.contains(result)) else { continue };
                cost += match instruction.op {
                    Op::Unary(Unary::Bits | Unary::FromBits) => 0,
                    Op::Binary(Binary::Div | Binary::DivUnsigned) => return None,
                    Op::Unary(Unary::Untag) | Op::Binary(_) => 1,
                    Op::Load(access) if self.is_safe(access, instruction.operands[0], blocks) => 1,
                    _ => return None,
                };
                moved.push(result);
                wanted.extend_from_slice(&instruction.operands);
            }
        }
        (cost <= MOST_MOVED).then_some(moved)
    }

    /// Whether a load could be done at the end of the first block. A Type's slots can, if the Type can be loaded.
    fn is_safe(&self, access: Access, base: Value, blocks: &[BlockId]) -> bool {
        let is_type = |access: Access| access.offset == self.layout.offset(object::TYPE);
        let mut later = blocks[1..].iter().flat_map(|&block| &self.function.block(block).instructions);
        // Only a test for equality can show that an object has more slots than it was known to.
        let may_grow = |&block: &BlockId| self.function.block(block).terminator.end == End::Branch(Test::Equal);
        let keeps_layout = !blocks[..blocks.len() - 1].iter().any(may_grow);
        let shown = |&(block, has_slots): &(BlockId, bool)| {
            (is_type(access) || has_slots && keeps_layout) && self.dominators.dominates(block, blocks[0])
        };
        is_plain_slot(access)
            && match later.find(|instruction| instruction.result == Some(base)) {
                Some(source) => matches!(source.op, Op::Load(access) if is_type(access)),
                None if matches!(self.function.constant_of(base), Some(Constant::Data(_))) => true,
                None => self.objects.get(base.index()).is_some_and(|known| known.iter().rev().take(REACH).any(shown)),
            }
    }

    fn move_up(&mut self, blocks: &[BlockId], moved: &[Value]) {
        for &block in &blocks[1..] {
            let is_moved = |instruction: &mut Instruction| instruction.result.is_some_and(|it| moved.contains(&it));
            let taken: Vec<_> = self.function.block_mut(block).instructions.extract_if(.., is_moved).collect();
            self.function.block_mut(blocks[0]).instructions.extend(taken);
        }
    }

    fn end_with_both(&mut self, block: BlockId, first: Demand, second: Demand) -> Demand {
        let Some((onward, exit)) = self.edges(block) else { unreachable!("it is a guard") };
        let (onward, exit, top) = (onward.clone(), exit.clone(), i64::from(self.layout.word_bits()) - 1);
        build(self.function, block, |builder| {
            let both = first.and(second, builder, top);
            match both {
                Demand::Small(value) => builder.end(End::Branch(Test::Small), &[value], [onward, exit]),
                Demand::Falsy(value) => builder.end(End::Branch(Test::Truthy), &[value], [exit, onward]),
                Demand::NoBits(word, mask) => builder.end(End::Branch(Test::NoBits), &[word, mask], [onward, exit]),
                Demand::Equal(left, right) => builder.end(End::Branch(Test::Equal), &[left, right], [onward, exit]),
            }
            both
        })
    }
}

fn is_plain_slot(access: Access) -> bool {
    access.region == Region::Slot && access.shift.is_none()
}

impl Demand {
    /// `top` is the highest bit of a word.
    fn and(self, other: Demand, builder: &mut Builder, top: i64) -> Demand {
        let mut merged = |op, left, right| {
            let word = on_bits(builder, op, left, right);
            builder.unary(Unary::FromBits, word)
        };
        match (self, other) {
            (Demand::Small(left), Demand::Small(right)) => Demand::Small(merged(Binary::And, left, right)),
            // No other two values have only the bits of `nil` between them.
            (Demand::Falsy(left), Demand::Falsy(right)) => Demand::Falsy(merged(Binary::Or, left, right)),
            (Demand::NoBits(left, mask), Demand::NoBits(right, same)) if mask == same => {
                Demand::NoBits(builder.binary(Binary::Or, left, right), mask)
            }
            _ => {
                let [left, right] = [self, other].map(|demand| demand.failure(builder, top));
                Demand::Equal(builder.binary(Binary::Or, left, right), builder.word(0))
            }
        }
    }

    /// A word that is zero just if the demand is met.
    fn failure(self, builder: &mut Builder, top: i64) -> Value {
        let mut with_number = |op, value, number| {
            let number = builder.word(number);
            on_bits(builder, op, value, number)
        };
        match self {
            Demand::Small(value) => {
                let flipped = with_number(Binary::Xor, value, 1);
                with_number(Binary::ShiftLeft, flipped, top)
            }
            Demand::Falsy(value) => {
                let either = with_number(Binary::And, value, !(NIL ^ FALSE));
                with_number(Binary::Xor, either, FALSE)
            }
            Demand::NoBits(word, mask) => builder.binary(Binary::And, word, mask),
            Demand::Equal(word, zero) if zero == builder.word(0) => word,
            Demand::Equal(left, right) => on_bits(builder, Binary::Xor, left, right),
        }
    }
}

fn on_bits(builder: &mut Builder, op: Binary, left: Value, right: Value) -> Value {
    let [left, right] = [left, right].map(|operand| match builder.function.repr(operand) {
        Repr::Value => builder.unary(Unary::Bits, operand),
        _ => operand,
    });
    builder.binary(op, left, right)
}
