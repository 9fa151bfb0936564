//! Natural loops: those whose header dominates all its back edges.

use super::{Cfg, Dominators};
use crate::{BlockId, Function};

pub struct Loop {
    pub header: BlockId,
    /// In the graph's order, those of inner loops included.
    pub blocks: Vec<BlockId>,
    pub is_innermost: bool,
    parent: Option<u32>,
}

pub struct Loops {
    /// Outer loops come first.
    pub all: Vec<Loop>,
    innermost: Vec<Option<u32>>,
}

/// What a pass over loops starts from: the graph, its hot part, and the loops of that part.
pub struct HotLoops {
    pub cfg: Cfg,
    pub hot: Cfg,
    pub loops: Loops,
}

impl HotLoops {
    /// `None` if the function has no cycle.
    pub fn of(function: &Function) -> Option<HotLoops> {
        let cfg = Some(Cfg::new(function)).filter(Cfg::has_cycles)?;
        let hot = cfg.hot_part(function);
        let loops = Loops::new(function, &hot, &Dominators::new(function, &hot));
        Some(HotLoops { cfg, hot, loops })
    }
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops = Loops { all: Vec::new(), innermost: vec![None; function.blocks.len()] };
        for &header in cfg.order.iter().filter(|&&block| cfg.is_header(block)) {
            if cfg.back_edges(header).all(|back| dominators.dominates(header, back.from)) {
                loops.add(cfg, header);
            }
        }
        loops
    }

    fn add(&mut self, cfg: &Cfg, header: BlockId) {
        let number = Some(self.all.len() as u32);
        let parent = std::mem::replace(&mut self.innermost[header.index()], number);
        if let Some(parent) = parent {
            self.all[parent as usize].is_innermost = false;
        }
        let mut blocks = vec![header];
        let mut pending: Vec<BlockId> = cfg.back_edges(header).map(|back| back.from).collect();
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut self.innermost[block.index()], number) != number {
                blocks.push(block);
                pending.extend(cfg.arrivals(block).iter().map(|arrival| arrival.from));
            }
        }
        blocks.sort_unstable_by_key(|&block| cfg.rank(block));
        self.all.push(Loop { header, blocks, is_innermost: true, parent });
    }

    /// The loops that hold a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        let get = |number: Option<u32>| number.map(|number| &self.all[number as usize]);
        std::iter::successors(get(self.innermost[block.index()]), move |inner| get(inner.parent))
    }

    pub fn headed_by(&self, header: BlockId) -> Option<&Loop> {
        self.around(header).next().filter(|found| found.header == header)
    }

    pub fn contains(&self, header: BlockId, block: BlockId) -> bool {
        self.around(block).any(|found| found.header == header)
    }
}
