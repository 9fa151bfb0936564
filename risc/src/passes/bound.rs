//! Makes a counted loop's tests of bounds and overflow once, before it, for its first and its last trip.
//!
//! A value that is a linear function of the counter lies between what it is on those two trips, so a test that passes
//! on both passes on all. The hot path goes on in a copy of the loop without those tests. If one fails, it takes the
//! loop as it was.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::Layout;
use solder_parfait::layout::small_integer;

use super::analysis::{Arrival, HotLoops};
use super::edit::{add_jump, build, locate_results, number_of, split_edge};
use super::ssa::Copier;
use super::tidy;
use crate::*;

/// The most of a loop that is copied for each test that it is spared, and of one function.
const SIZE_PER_TEST: usize = 30;
const BUDGET: usize = 2000;

/// A whole number that does not change, or a step on the way from the counter.
#[derive(Clone, Copy)]
enum Term {
    Fixed(Value),
    Counter,
    /// The operands, and whether the result rises with the counter, if that is known.
    Step(Checked, [Value; 2], Option<bool>),
}

struct Counted {
    blocks: Vec<BlockId>,
    entry: Arrival,
    /// The header's edge into the loop.
    stay: u8,
    counter: Value,
    /// The counter stays on one side of this, and may come as near as `gap`.
    limit: Value,
    gap: i64,
    rises: bool,
    /// `Tag` and `Untag` give what their operand stands for.
    aliases: FxHashMap<Value, Value>,
    terms: FxHashMap<Value, Term>,
    /// The blocks whose test is to go, and the edge that it takes.
    tests: Vec<(BlockId, usize)>,
    strides: Vec<(Value, bool)>,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let Some(graphs) = HotLoops::of(function) else { return false };
    let places = locate_results(function, &graphs.cfg.order);
    let innermost = graphs.loops.all.iter().filter(|found| found.is_innermost);
    let mut chosen: Vec<_> = innermost.filter_map(|it| Counted::of(function, &graphs, &places, &it.blocks)).collect();
    let mut budget = BUDGET;
    chosen.retain(|counted| {
        let size = counted.blocks.iter().map(|&block| function.block(block).size()).sum();
        let is_worthwhile = size <= (counted.tests.len() * SIZE_PER_TEST).min(budget);
        budget -= if is_worthwhile { size } else { 0 };
        is_worthwhile
    });
    if chosen.is_empty() {
        return false;
    }
    // One loop's exit may be the next one's entry, so all are led aside before any is copied.
    for counted in &mut chosen {
        counted.entry = Arrival { from: split_edge(function, counted.entry), edge: 0 };
    }
    let mut copier = Copier::default();
    chosen.iter().for_each(|counted| counted.copy(function, &mut copier, runtime.layout));
    copier.repair(function);
    tidy::run(function);
    true
}

impl Counted {
    fn of(
        function: &Function,
        HotLoops { cfg, hot, .. }: &HotLoops,
        places: &[Option<(BlockId, u32)>],
        blocks: &[BlockId],
    ) -> Option<Counted> {
        let header = function.block(blocks[0]);
        let (backs, entries): (Vec<Arrival>, Vec<_>) =
            hot.arrivals(blocks[0]).iter().partition(|arrival| blocks.contains(&arrival.from));
        let (&[entry], End::Branch(Test::Less)) = (&entries[..], header.terminator.end) else { return None };
        let stay = header.successors().position(|next| blocks[1..].contains(&next))?;
        if blocks.contains(&header.terminator.edges[1 - stay].target) {
            return None;
        }

        let mut aliases = FxHashMap::default();
        let inside = || blocks.iter().map(|&block| function.block(block));
        inside().for_each(|block| {
            block.for_each_use(|used| {
                let mut value = used;
                while let Some((block, index)) = places[value.index()]
                    && let instruction = &function.block(block).instructions[index as usize]
                    && matches!(instruction.op, Op::Unary(Unary::Tag | Unary::Untag))
                {
                    value = instruction.operands[0];
                }
                aliases.insert(used, value);
            })
        });
        let varying: FxHashSet<Value> = inside().flat_map(Block::definitions).collect();
        let [left, right] = [0, 1].map(|index| aliases[&header.terminator.operands[index]]);
        let (counter, limit) = if varying.contains(&left) { (left, right) } else { (right, left) };
        let index = header.parameters.iter().position(|&parameter| parameter == counter)?;
        if varying.contains(&limit) || function.repr(counter) != Repr::Value {
            return None;
        }

        let mut counted = Counted {
            blocks: blocks.to_vec(),
            entry,
            stay: stay as u8,
            counter,
            limit,
            gap: i64::from(stay == 0),
            rises: (counter == left) == (stay == 0),
            terms: aliases.values().filter(|value| !varying.contains(value)).map(|&it| (it, Term::Fixed(it))).collect(),
            aliases,
            tests: Vec::new(),
            strides: Vec::new(),
        };
        counted.terms.insert(counter, Term::Counter);
        for &id in blocks {
            let Block { instructions, terminator, .. } = function.block(id);
            for instruction in instructions {
                let op = match instruction.op {
                    Op::Binary(Binary::Add) => Checked::Add,
                    Op::Binary(Binary::Sub) => Checked::Sub,
                    Op::Binary(Binary::Mul) => Checked::Mul,
                    _ => continue,
                };
                counted.note_step(function, op, &instruction.operands, instruction.result?);
            }
            let onward = terminator.edges.iter().position(|edge| !cfg.is_cold(edge.target));
            let is_guard = terminator.edges.iter().any(|edge| cfg.is_cold(edge.target));
            let is_linear = match (terminator.end, onward) {
                (End::Checked(op), Some(0)) => {
                    counted.note_step(function, op, &terminator.operands, terminator.result?)
                }
                (End::Branch(Test::Less), Some(_)) | (End::Branch(Test::Below), Some(0)) => {
                    counted.one_varies(&terminator.operands).is_some()
                }
                _ => false,
            };
            counted.tests.extend(onward.filter(|_| is_linear && is_guard && id != blocks[0]).map(|edge| (id, edge)));
        }
        let strides = backs.iter().map(|back| counted.stride(back.of(function).arguments[index]));
        Some(Counted { strides: strides.collect::<Option<_>>()?, ..counted }).filter(|it| !it.tests.is_empty())
    }

    fn term(&self, value: Value) -> Option<Term> {
        self.terms.get(self.aliases.get(&value)?).copied()
    }

    /// Which of two operands follows the counter while the other is fixed, and whether it rises with it.
    fn one_varies(&self, operands: &[Value]) -> Option<(usize, Option<bool>)> {
        let (index, term) = match (self.term(operands[0])?, self.term(operands[1])?) {
            (Term::Fixed(_), Term::Fixed(_)) => return None,
            (term, Term::Fixed(_)) => (0, term),
            (Term::Fixed(_), term) => (1, term),
            _ => return None,
        };
        Some((index, if let Term::Step(.., rises) = term { rises } else { Some(true) }))
    }

    fn note_step(&mut self, function: &Function, op: Checked, operands: &[Value], result: Value) -> bool {
        let Some((index, rises)) = self.one_varies(operands) else { return false };
        let keeps_direction = match op {
            Checked::Add => Some(true),
            Checked::Sub => Some(index == 0),
            Checked::Mul => number_of(function, operands[1 - index]).map(|factor| factor >= 0),
        };
        let rises = rises.zip(keeps_direction).map(|(rises, keeps)| rises == keeps);
        self.terms.insert(result, Term::Step(op, [operands[0], operands[1]], rises));
        self.aliases.insert(result, result);
        true
    }

    /// The fixed amount by which a value differs from the counter, and whether that must be negative to lead on.
    fn stride(&self, next: Value) -> Option<(Value, bool)> {
        let Term::Step(op @ (Checked::Add | Checked::Sub), operands, Some(true)) = self.term(next)? else {
            return None;
        };
        let (index, _) = self.one_varies(&operands)?;
        matches!(self.term(operands[index])?, Term::Counter)
            .then_some((operands[1 - index], self.rises != (op == Checked::Add)))
    }

    fn copy(&self, function: &mut Function, copier: &mut Copier, layout: Layout) {
        let header = self.blocks[0];
        let copies = copier.copy(function, &self.blocks);
        let first = copier.copy(function, &[header])[&header];
        self.entry.of_mut(function).target = first;

        let stay = |from| Arrival { from, edge: self.stay };
        let (position, usual) = (function.block(header).terminator.position, stay(header).of(function).clone());
        let (otherwise, onward) = (add_jump(function, usual, position), stay(copies[&header]).of(function).clone());
        function.block_mut(otherwise).cold = true;
        let tests: Vec<_> =
            self.tests.iter().map(|&(id, edge)| (function.block(id).terminator.clone(), edge)).collect();
        let start = split_edge(function, stay(first));
        build(function, start, |builder| {
            let mut ends = Ends { counted: self, builder, layout, otherwise, known: FxHashMap::default() };
            for &(stride, is_negative) in &self.strides {
                let operands = [ends.of(stride)[0], ends.builder.immediate(small_integer(0))];
                ends.demand(Test::Less, &operands, is_negative);
            }
            tests.iter().for_each(|(test, edge)| ends.demand_test(test, *edge == 0));
            builder.end(End::Jump, &[], [onward]);
        });

        for &(id, edge) in &self.tests {
            let Terminator { end, operands, result, edges, position } = function.block(copies[&id]).terminator.clone();
            if let (End::Checked(op), Some(result)) = (end, result) {
                let word = build(function, copies[&id], |builder| {
                    let [left, right] = [0, 1].map(|index| builder.unary(Unary::Untag, operands[index]));
                    builder.binary(op.binary(), left, right)
                });
                let tag = Instruction::new(Op::Unary(Unary::Tag), &[word], result, position);
                function.block_mut(copies[&id]).instructions.push(tag);
            }
            function.block_mut(copies[&id]).terminator = Terminator::jump(edges[edge].clone(), position);
        }
    }
}

/// Writes the tests that come before the loop. They take nothing for granted, since those in the loop may be reached
/// only after others.
struct Ends<'a> {
    counted: &'a Counted,
    builder: &'a mut Builder,
    layout: Layout,
    otherwise: BlockId,
    known: FxHashMap<Value, [Value; 2]>,
}

impl Ends<'_> {
    fn demand(&mut self, test: Test, operands: &[Value], holds: bool) {
        let next = self.builder.function.add_block();
        let edges = if holds { [next, self.otherwise] } else { [self.otherwise, next] };
        self.builder.end(End::Branch(test), operands, edges.map(Edge::from));
        self.builder.block = next;
    }

    fn checked(&mut self, op: Checked, operands: [Value; 2]) -> Value {
        self.builder.end_with_result(End::Checked(op), &operands, Repr::Value, self.otherwise.into())
    }

    fn small(&mut self, value: Value) -> Value {
        if self.builder.function.repr(value) == Repr::Value {
            self.demand(Test::Small, &[value], true);
            return value;
        }
        let half = self.layout.small_max() + 1;
        let [half, whole] = [half, self.layout.wrap(half.wrapping_mul(2))].map(|number| self.builder.word(number));
        let raised = self.builder.binary(Binary::Add, value, half);
        self.demand(Test::Below, &[raised, whole], true);
        self.builder.unary(Unary::Tag, value)
    }

    /// What a value is at the lowest counter and at the highest, as small Integers.
    fn of(&mut self, value: Value) -> [Value; 2] {
        let counted = self.counted;
        let value = counted.aliases[&value];
        if let Some(&ends) = self.known.get(&value) {
            return ends;
        }
        let ends = match counted.terms[&value] {
            Term::Fixed(value) => [self.small(value); 2],
            Term::Counter => {
                let (limit, gap) = (self.small(counted.limit), self.builder.immediate(small_integer(counted.gap)));
                let last = self.checked(if counted.rises { Checked::Sub } else { Checked::Add }, [limit, gap]);
                if counted.rises { [counted.counter, last] } else { [last, counted.counter] }
            }
            Term::Step(op, operands, _) => {
                let [left, right] = operands.map(|operand| self.of(operand));
                [0, 1].map(|end| self.checked(op, [left[end], right[end]]))
            }
        };
        *self.known.entry(value).or_insert(ends)
    }

    fn demand_test(&mut self, test: &Terminator, holds: bool) {
        if let Some(result) = test.result {
            self.of(result);
            return;
        }
        let (index, rises) = self.counted.one_varies(&test.operands).expect("the test was chosen for that");
        let [left, right] = [0, 1].map(|index| self.of(test.operands[index]));
        // The ends at which the operand that varies may be at its least, or at its most.
        let ends = |most: bool| (0..2).filter(move |&end| rises.is_none_or(|rises| (end == 1) == (rises == most)));
        ends((index == 0) == holds).for_each(|end| self.demand(Test::Less, &[left[end], right[end]], holds));
        if test.end == End::Branch(Test::Below) {
            let zero = self.builder.immediate(small_integer(0));
            ends(false).for_each(|end| self.demand(Test::Less, &[left[end], zero], false));
        }
    }
}
