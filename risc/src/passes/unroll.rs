//! Writes out the trips of a short loop whose bounds are constant, as in `3.times`, so that `simplify`
//! can drop its counter.
//!
//! The copies still make the loop's test and lead on to the loop itself, so a wrong count is harmless.

use super::analysis::{Arrival, Fact, HotLoops};
use super::edit::locate_results;
use super::ssa::Copier;
use super::tidy;
use crate::*;

const MOST_TRIPS: i64 = 16;
/// For all the copies of one loop, and of one function.
const MOST_SIZE: usize = 160;
const BUDGET: usize = 1000;

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let Some(HotLoops { hot, loops, .. }) = HotLoops::of(function) else { return false };
    let (places, mut budget, mut chosen) = (locate_results(function, &hot.order), BUDGET, Vec::new());
    for found in loops.all.iter().filter(|found| found.is_innermost) {
        let &[entry, back] = hot.arrivals(found.header) else { continue };
        let Some(trips) = count_trips(function, runtime, &places, entry, back) else { continue };
        let blocks = || found.blocks.iter().map(|&block| function.block(block));
        let calls = blocks().flat_map(|block| &block.instructions).any(|it| matches!(it.op, Op::Call(_)));
        let size = trips * blocks().map(Block::size).sum::<usize>();
        if !calls && size <= MOST_SIZE.min(budget) {
            budget -= size;
            chosen.push((found, entry, back, trips));
        }
    }
    if chosen.is_empty() {
        return false;
    }
    let mut copier = Copier::default();
    let mut entrances = Vec::new();
    for (found, entry, back, trips) in chosen {
        let mut next = found.header;
        for _ in 0..=trips {
            let copies = copier.copy(function, &found.blocks);
            Arrival { from: copies[&back.from], ..back }.of_mut(function).target = next;
            next = copies[&found.header];
        }
        entrances.push((entry, next));
    }
    entrances.into_iter().for_each(|(entry, first)| entry.of_mut(function).target = first);
    copier.repair(function);
    tidy::run(function);
    true
}

/// For a loop that starts by testing `counter < limit`, and ends by adding one to the counter.
fn count_trips(
    function: &Function,
    runtime: &Runtime,
    places: &[Option<(BlockId, u32)>],
    entry: Arrival,
    back: Arrival,
) -> Option<usize> {
    let header = function.block(entry.of(function).target);
    let number = |value: Value| {
        let fact = Fact::of_value(function.values[value.index()], runtime.layout);
        (function.constant_of(value).is_some() && fact.low == fact.high).then_some(fact.low)
    };
    let definition =
        |value: Value| places[value.index()].map(|(block, index)| &function.block(block).instructions[index as usize]);
    let untagged = |value| match definition(value) {
        Some(Instruction { op: Op::Unary(Unary::Tag | Unary::Untag), operands, .. }) => operands[0],
        _ => value,
    };
    let (End::Branch(Test::Less), &[counter, limit]) = (header.terminator.end, &header.terminator.operands[..]) else {
        return None;
    };
    let index = header.parameters.iter().position(|&parameter| parameter == untagged(counter))?;
    let step = definition(untagged(back.of(function).arguments[index]))?;
    let counts = step.op == Op::Binary(Binary::Add)
        && untagged(step.operands[0]) == header.parameters[index]
        && number(step.operands[1]) == Some(1);
    let trips = number(limit)?.checked_sub(number(entry.of(function).arguments[index])?)?;
    (counts && (1..=MOST_TRIPS).contains(&trips)).then_some(trips as usize)
}
