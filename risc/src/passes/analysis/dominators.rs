//! The dominator tree, by the iteration of Cooper, Harvey and Kennedy.

use super::Cfg;
use crate::{BlockId, Function};

pub struct Dominators {
    parents: Vec<BlockId>,
    /// Each block's number in a preorder walk of the tree, and the size of its subtree.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(function: &Function, cfg: &Cfg) -> Dominators {
        let by_rank = parents_by_rank(cfg);
        let mut parents = vec![Function::ENTRY; function.blocks.len()];
        let mut spans = vec![(0, 1); function.blocks.len()];
        for (rank, block) in cfg.order.iter().enumerate().skip(1).rev() {
            let parent = cfg.order[by_rank[rank] as usize];
            parents[block.index()] = parent;
            // For now the number is relative to the parent's.
            spans[block.index()].0 = spans[parent.index()].1;
            spans[parent.index()].1 += spans[block.index()].1;
        }
        for block in cfg.order.iter().skip(1) {
            spans[block.index()].0 += spans[parents[block.index()].index()].0;
        }
        Dominators { parents, spans }
    }

    /// The entry is its own.
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block.index()]
    }

    /// Sorting by this puts each block just before those that it dominates.
    pub fn preorder(&self, block: BlockId) -> u32 {
        self.spans[block.index()].0
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (first, size) = self.spans[above.index()];
        self.preorder(below).wrapping_sub(first) < size
    }
}

fn parents_by_rank(cfg: &Cfg) -> Vec<u32> {
    const UNKNOWN: u32 = u32::MAX;
    let mut parents = vec![UNKNOWN; cfg.order.len().max(1)];
    parents[0] = 0;
    let has_cycles = cfg.has_cycles();
    loop {
        let mut changed = false;
        for (rank, &block) in cfg.order.iter().enumerate().skip(1) {
            let ranks = cfg.arrivals(block).iter().map(|arrival| cfg.rank(arrival.from));
            let common = ranks.filter(|&rank| parents[rank as usize] != UNKNOWN).reduce(|mut left, mut right| {
                while left != right {
                    (left, right) = (parents[left.max(right) as usize], left.min(right));
                }
                left
            });
            let common = common.expect("a predecessor comes first");
            changed |= std::mem::replace(&mut parents[rank], common) != common;
        }
        if !changed || !has_cycles {
            return parents;
        }
    }
}
