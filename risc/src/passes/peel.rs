//! Gives the first trip round a hot inner loop its own copy of the code.
//!
//! That copy comes before the loop proper on every path, so `simplify` finds the loop's invariant
//! guards, loads and arithmetic already done. Nothing runs earlier than it did, which matters since
//! only the program's own tests make a load safe.

use super::analysis::{Cfg, HotLoops};
use super::edit::may_clash;
use super::ssa::Copier;
use super::tidy;
use crate::*;

const MAX_LOOP_SIZE: usize = 600;

/// The most that one function may grow.
const BUDGET: usize = 4000;

pub fn run(function: &mut Function, _: &Runtime) -> bool {
    let Some(HotLoops { cfg, hot, loops }) = HotLoops::of(function) else { return false };
    let mut chosen: Vec<_> = loops.all.iter().filter(|found| found.is_innermost).collect();
    chosen.sort_by_key(|found| std::cmp::Reverse(loops.around(found.header).count()));
    let mut budget = BUDGET;
    let mut varies = vec![false; function.values.len()];
    chosen.retain(|found| {
        let size = found.blocks.iter().map(|&block| function.block(block).size()).sum();
        let is_worthwhile =
            size <= MAX_LOOP_SIZE.min(budget) && gain(function, &cfg, &found.blocks, &mut varies) * 28 >= size;
        budget -= if is_worthwhile { size } else { 0 };
        is_worthwhile
    });
    if chosen.is_empty() {
        return false;
    }

    let mut copier = Copier::default();
    let mut entrances = vec![None; function.blocks.len()];
    let mut regions = Vec::new();
    for found in chosen {
        let is_inside = |block: BlockId| hot.contains(block) && loops.contains(found.header, block);
        // An exit that guards share is copied too, or it would become a merge where all must be boxed.
        let is_exit = |&block: &BlockId| {
            cfg.is_cold(block)
                && function.block(block).terminator.end == End::Jump
                && cfg.arrivals(block).iter().all(|arrival| is_inside(arrival.from))
        };
        let mut blocks: Vec<BlockId> =
            found.blocks.iter().flat_map(|&block| function.block(block).successors()).filter(is_exit).collect();
        blocks.sort_unstable();
        blocks.dedup();
        blocks.extend(&found.blocks);
        let copies = copier.copy(function, &blocks);
        entrances[found.header.index()] = Some(copies[&found.header]);
        regions.push((found, copies));
    }
    for edge in function.blocks.iter_mut().flat_map(|block| &mut block.terminator.edges) {
        edge.target = entrances.get(edge.target.index()).copied().flatten().unwrap_or(edge.target);
    }
    // Now every edge leads to a first trip. Those from the hot blocks of either copy go on to the next.
    for (found, copies) in regions {
        for block in found.blocks.iter().flat_map(|block| [*block, copies[block]]) {
            let edges = function.block_mut(block).terminator.edges.iter_mut();
            edges.filter(|edge| edge.target == copies[&found.header]).for_each(|edge| edge.target = found.header);
        }
    }
    copier.repair(function);
    tidy::run(function);
    true
}

/// Roughly how many machine instructions each later trip would be spared.
fn gain(function: &Function, cfg: &Cfg, blocks: &[BlockId], varies: &mut [bool]) -> usize {
    let header = blocks[0];
    let blocks = blocks.iter().map(|&block| function.block(block));
    let ops = || blocks.clone().flat_map(|block| &block.instructions).map(|instruction| instruction.op);
    let calls = ops().any(|op| matches!(op, Op::Call(_) | Op::Syscall(_)))
        || blocks.clone().any(|block| matches!(block.terminator.end, End::Invoke(_)));
    let stores: Vec<Access> =
        ops().filter_map(|op| if let Op::Store { access, .. } = op { Some(access) } else { None }).collect();
    let is_stable = |load: Access| {
        load.region == Region::Fixed
            || load.region != Region::Raw && !calls && !stores.iter().any(|&store| may_clash(store, load))
    };

    // A parameter may be there only for the slow paths that come back.
    let backs = || blocks.clone().flat_map(|block| &block.terminator.edges).filter(|edge| edge.target == header);
    let is_steady = |&(index, parameter): &(usize, Value)| backs().all(|back| back.arguments[index] == parameter);
    let carried = &function.block(header).parameters;
    let steady: Vec<_> = carried.iter().copied().enumerate().filter(is_steady).map(|(_, value)| value).collect();
    let mut gain = 0;
    for block in blocks.clone() {
        block.parameters.iter().for_each(|parameter| varies[parameter.index()] = !steady.contains(parameter));
        for instruction in &block.instructions {
            let repeats = instruction.op.is_pure() || matches!(instruction.op, Op::Load(access) if is_stable(access));
            let is_invariant = repeats && instruction.operands.iter().all(|operand| !varies[operand.index()]);
            let is_free = matches!(instruction.op, Op::Unary(Unary::Bits | Unary::FromBits | Unary::Untag));
            gain += usize::from(is_invariant && !is_free);
            instruction.result.iter().for_each(|result| varies[result.index()] = !is_invariant);
        }
        let terminator = &block.terminator;
        let is_invariant = terminator.operands.iter().all(|operand| !varies[operand.index()]);
        let is_guard = block.successors().any(|next| cfg.is_cold(next));
        gain += match terminator.end {
            End::Branch(Test::Float) if carried.contains(&terminator.operands[0]) => 16,
            End::Branch(Test::Small | Test::Is(_)) if is_guard && carried.contains(&terminator.operands[0]) => 2,
            End::Branch(Test::Float | Test::Is(_)) if is_guard && is_invariant => 6,
            End::Branch(_) | End::Checked(_) if is_guard && is_invariant => 2,
            _ => 0,
        };
        let is_call = matches!(terminator.end, End::Invoke(_));
        terminator.result.iter().for_each(|result| varies[result.index()] = is_call || !is_invariant);
    }
    blocks.flat_map(Block::definitions).for_each(|value| varies[value.index()] = false);
    gain
}
