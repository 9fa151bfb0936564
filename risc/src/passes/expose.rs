//! Spells out each hot test of a Type as its steps: the value is no immediate, and a word that it
//! leads to is the expected one. The first is left out where it is known, tests that follow one
//! another on one value share their loads, and `fuse` can merge the steps with other guards.

use solder_parfait::layout::{IMMEDIATE_MASK, object};

use super::analysis::{Cfg, Dominators, Kinds, Knowledge};
use super::edit::build;
use crate::*;

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let cfg = Cfg::new(function);
    let is_wanted = |&block: &BlockId| !cfg.is_cold(block) && tested(function, block).is_some();
    let blocks: Vec<BlockId> = cfg.order.iter().copied().filter(is_wanted).collect();
    if blocks.is_empty() {
        return false;
    }
    let (knowledge, _) = Knowledge::solve(function, &cfg, &Dominators::new(function, &cfg), runtime.layout);
    for block in blocks {
        let Some((value, scope)) = tested(function, block).zip(knowledge.scope_of(block)) else { continue };
        let follow = |&earlier: &BlockId| {
            let next = function.block(earlier).terminator.edges[1].target;
            let is_bare = function.block(next).instructions.is_empty() && function.block(next).parameters.is_empty();
            (is_bare && cfg.arrivals(next).len() == 1 && !cfg.is_cold(next) && tested(function, next) == Some(value))
                .then_some(next)
        };
        let chain: Vec<BlockId> = std::iter::successors(Some(block), follow).collect();
        let is_object = knowledge.fact(value, scope).kinds.is_within(Kinds::HEAP);
        spell_out(function, runtime, value, &chain, is_object);
    }
    false
}

/// The value whose Type a block ends by testing.
fn tested(function: &Function, block: BlockId) -> Option<Value> {
    let terminator = &function.block(block).terminator;
    matches!(terminator.end, End::Branch(Test::Is(_) | Test::Float)).then(|| terminator.operands[0])
}

/// Each block of the chain is where the one before it goes on failure.
fn spell_out(function: &mut Function, runtime: &Runtime, value: Value, chain: &[BlockId], is_object: bool) {
    let tests: Vec<Terminator> = chain.iter().map(|&block| function.block(block).terminator.clone()).collect();
    let slot =
        |word| Access { width: Width::Value, region: Region::Slot, offset: runtime.layout.offset(word), shift: None };
    build(function, chain[0], |builder| {
        if !is_object {
            let (next, failed) = (builder.function.add_block(), tests[tests.len() - 1].edges[1].clone());
            let operands = [builder.unary(Unary::Bits, value), builder.word(IMMEDIATE_MASK)];
            builder.end(End::Branch(Test::NoBits), &operands, [next.into(), failed]);
            builder.block = next;
        }
        let own_type = builder.load(slot(object::TYPE), &[value]);
        let mut base = None;
        for test in tests {
            builder.position = test.position;
            let (found, expected) = match test.end {
                End::Branch(Test::Is(expected)) => {
                    (*base.get_or_insert_with(|| builder.load(slot(object::TYPE_BASE), &[own_type])), expected)
                }
                _ => (own_type, runtime.float_type),
            };
            let (expected, next) = (builder.object(expected), test.edges[1].target);
            builder.end(End::Branch(Test::Equal), &[found, expected], test.edges);
            builder.block = next;
        }
    });
}
