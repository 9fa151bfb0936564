//! Where values are used, and where they are live.

use super::Cfg;
use crate::{BlockId, Function, Value};

/// Where a value is mentioned in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An instruction's index, and the operand's.
    Instruction(u32, u32),
    Terminator(u32),
    /// An edge's index, and the argument's.
    Argument(u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub block: BlockId,
    pub place: Place,
}

impl Site {
    pub fn set(self, function: &mut Function, value: Value) {
        let block = function.block_mut(self.block);
        let (values, index) = match self.place {
            Place::Instruction(instruction, index) => (&mut block.instructions[instruction as usize].operands, index),
            Place::Terminator(index) => (&mut block.terminator.operands, index),
            Place::Argument(edge, index) => (&mut block.terminator.edges[edge as usize].arguments, index),
        };
        values[index as usize] = value;
    }

    /// The index of the instruction. The terminator counts as one after the last.
    pub fn index(self, function: &Function) -> usize {
        match self.place {
            Place::Instruction(instruction, _) => instruction as usize,
            _ => function.block(self.block).instructions.len(),
        }
    }
}

/// The uses of some values, each list in the order of the graph.
pub struct UseLists {
    uses: Vec<(Value, Site)>,
}

impl UseLists {
    pub fn new(function: &Function, cfg: &Cfg, wanted: impl Fn(Value) -> bool) -> UseLists {
        let mut uses = Vec::new();
        for &block in &cfg.order {
            let mut note = |values: &[Value], place: &dyn Fn(u32) -> Place| {
                for (&value, index) in values.iter().zip(0..).filter(|&(&value, _)| wanted(value)) {
                    uses.push((value, Site { block, place: place(index) }));
                }
            };
            let data = function.block(block);
            for (instruction, number) in data.instructions.iter().zip(0..) {
                note(&instruction.operands, &|index| Place::Instruction(number, index));
            }
            note(&data.terminator.operands, &Place::Terminator);
            for (edge, number) in data.terminator.edges.iter().zip(0..) {
                note(&edge.arguments, &|index| Place::Argument(number, index));
            }
        }
        uses.sort_by_key(|&(value, _)| value);
        UseLists { uses }
    }

    pub fn of(&self, value: Value) -> impl Iterator<Item = Site> + Clone {
        let first = self.uses.partition_point(|&(used, _)| used < value);
        self.uses[first..].iter().take_while(move |&&(used, _)| used == value).map(|&(_, site)| site)
    }
}

/// The blocks at whose start one variable is live. It is reused from one variable to the next, so
/// that each costs only the size of its own range.
pub struct LiveRange {
    pub blocks: Vec<BlockId>,
    is_live: Vec<bool>,
}

impl LiveRange {
    pub fn new(function: &Function) -> LiveRange {
        LiveRange { blocks: Vec::new(), is_live: vec![false; function.blocks.len()] }
    }

    /// `readers` need the variable at their start.
    pub fn find(&mut self, cfg: &Cfg, readers: impl Iterator<Item = BlockId>, defines: impl Fn(BlockId) -> bool) {
        for block in self.blocks.drain(..) {
            self.is_live[block.index()] = false;
        }
        readers.for_each(|block| self.add(block));
        let mut done = 0;
        while let Some(&block) = self.blocks.get(done) {
            done += 1;
            for arrival in cfg.arrivals(block).iter().filter(|arrival| !defines(arrival.from)) {
                self.add(arrival.from);
            }
        }
    }

    /// The range of an SSA value that `home` defines.
    pub fn find_value(&mut self, cfg: &Cfg, home: BlockId, uses: impl Iterator<Item = Site>) {
        self.find(cfg, uses.map(|site| site.block).filter(|&block| block != home), |block| block == home);
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.is_live[block.index()]
    }

    fn add(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.is_live[block.index()], true) {
            self.blocks.push(block);
        }
    }
}
