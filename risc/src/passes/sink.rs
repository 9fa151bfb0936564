//! Moves work off the paths that do not need it. A Float is boxed just where a box is wanted, as
//! often as need be, and whatever only cold blocks use is computed there.

use super::analysis::{Cfg, Dominators, Loops};
use super::edit::split_critical_edges;
use super::tidy;
use crate::*;

/// The most cold blocks that get their own copy of anything but a box.
const MAX_COPIES: usize = 6;

struct Sinker<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    dominators: Dominators,
    hot_loops: Loops,
    /// The blocks that use each value, among the instructions seen so far and the terminators.
    users: Vec<Vec<BlockId>>,
}

pub fn run(function: &mut Function, _: &Runtime) -> bool {
    if function.blocks.len() == 1 {
        return false;
    }
    split_critical_edges(function);
    let cfg = Cfg::new(function);
    let hot = cfg.hot_part(function);
    let hot_loops = Loops::new(function, &hot, &Dominators::new(function, &hot));
    let (dominators, users) = (Dominators::new(function, &cfg), vec![Vec::new(); function.values.len()]);
    let mut sinker = Sinker { function, cfg: &cfg, dominators, hot_loops, users };
    let mut is_movable = vec![false; sinker.users.len()];
    for &id in &cfg.order {
        let movable = sinker.function.block(id).instructions.iter().filter(|instruction| instruction.op.is_pure());
        movable.filter_map(|instruction| instruction.result).for_each(|result| is_movable[result.index()] = true);
    }
    // Uses come after definitions, so going backwards meets all of a value's uses before the value.
    for &id in cfg.order.iter().rev() {
        let terminator = &sinker.function.block(id).terminator;
        let passed = terminator.edges.iter().flat_map(|edge| &edge.arguments);
        for value in terminator.operands.iter().chain(passed).filter(|value| is_movable[value.index()]) {
            sinker.users[value.index()].push(id);
        }
        let mut kept = Vec::new();
        for instruction in std::mem::take(&mut sinker.function.block_mut(id).instructions).into_iter().rev() {
            let homes = sinker.place(id, &instruction);
            for operand in instruction.operands.iter().filter(|value| is_movable[value.index()]) {
                sinker.users[operand.index()].extend(homes.as_deref().unwrap_or(&[id]));
            }
            kept.extend(homes.is_none().then_some(instruction));
        }
        kept.reverse();
        sinker.function.block_mut(id).instructions = kept;
    }
    tidy::run(function);
    false
}

impl Sinker<'_> {
    /// Copies an instruction to the blocks where it is better off, if there are such.
    fn place(&mut self, home: BlockId, instruction: &Instruction) -> Option<Vec<BlockId>> {
        let value = instruction.result.filter(|_| instruction.op.is_pure())?;
        let mut users = std::mem::take(&mut self.users[value.index()]);
        let is_box = matches!(instruction.op, Op::Unary(Unary::BoxFloat) | Op::Pack(_));
        let is_only_cold = users.iter().all(|&user| self.cfg.is_cold(user));
        if self.cfg.is_cold(home) || users.contains(&home) || !(is_box || is_only_cold) {
            return None;
        }
        users.sort_unstable_by_key(|&user| self.dominators.preorder(user));
        users.dedup();
        let mut homes: Vec<BlockId> = users.iter().map(|&user| self.outside_loops(user, home)).collect();
        homes.sort_unstable_by_key(|&block| self.dominators.preorder(block));
        homes.dedup_by(|&mut below, &mut above| self.dominators.dominates(above, below));
        if homes.contains(&home) || !is_box && homes.len() > MAX_COPIES {
            return None;
        }
        let mut users = users.into_iter().peekable();
        for &block in &homes {
            let copy = self.function.add_value(self.function.repr(value));
            while let Some(user) = users.next_if(|&user| self.dominators.dominates(block, user)) {
                self.function.block_mut(user).change_uses(|used| if used == value { copy } else { used });
            }
            let instruction = Instruction { result: Some(copy), ..instruction.clone() };
            self.function.block_mut(block).instructions.insert(0, instruction);
        }
        Some(homes)
    }

    /// The nearest dominator of a use that is in no hot loop which the definition is outside of.
    fn outside_loops(&self, mut block: BlockId, home: BlockId) -> BlockId {
        while self.hot_loops.around(block).next().is_some_and(|inner| !self.hot_loops.contains(inner.header, home)) {
            block = self.dominators.parent(block);
        }
        block
    }
}
