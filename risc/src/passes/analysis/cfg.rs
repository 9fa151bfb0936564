//! The order of blocks, the edges into them, and which are cold.

use crate::{BlockId, Edge, End, Function, Terminator};

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival {
    pub from: BlockId,
    /// Its place among the edges of `from`.
    pub edge: u8,
}

impl Arrival {
    pub fn of(self, function: &Function) -> &Edge {
        &function.block(self.from).terminator.edges[self.edge as usize]
    }

    pub fn of_mut(self, function: &mut Function) -> &mut Edge {
        &mut function.block_mut(self.from).terminator.edges[self.edge as usize]
    }
}

const ABSENT: u32 = u32::MAX;

/// The graph may be irreducible: cold code joins hot loops in the middle of a nest.
pub struct Cfg {
    /// A reverse postorder.
    pub order: Vec<BlockId>,
    ranks: Vec<u32>,
    starts: Vec<u32>,
    arrivals: Vec<Arrival>,
    cold: Vec<bool>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        Cfg::build(function, find_cold(function), true)
    }

    /// The graph without its cold blocks. It is empty if the entry is cold.
    pub fn hot_part(&self, function: &Function) -> Cfg {
        Cfg::build(function, self.cold.clone(), false)
    }

    fn build(function: &Function, cold: Vec<bool>, with_cold: bool) -> Cfg {
        let mut order = postorder(function, &cold, if with_cold { Follow::All } else { Follow::Hot });
        order.reverse();
        let count = function.blocks.len();
        let mut ranks = vec![ABSENT; count];
        let mut starts = vec![0; count + 1];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block.index()] = rank as u32;
            for edge in &function.block(block).terminator.edges {
                starts[edge.target.index()] += 1;
            }
        }
        for index in 0..count {
            starts[index + 1] += starts[index];
        }
        let mut arrivals = vec![Arrival::default(); starts[count] as usize];
        for &from in order.iter().rev() {
            for (index, edge) in function.block(from).terminator.edges.iter().enumerate().rev() {
                starts[edge.target.index()] -= 1;
                arrivals[starts[edge.target.index()] as usize] = Arrival { from, edge: index as u8 };
            }
        }
        Cfg { order, ranks, starts, arrivals, cold }
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.ranks[block.index()] != ABSENT
    }

    pub fn rank(&self, block: BlockId) -> u32 {
        self.ranks[block.index()]
    }

    /// In the order of the blocks that they come from.
    pub fn arrivals(&self, block: BlockId) -> &[Arrival] {
        &self.arrivals[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// The edges from blocks that do not come before this one. Every cycle has such an edge.
    pub fn back_edges(&self, block: BlockId) -> impl Iterator<Item = Arrival> {
        self.arrivals(block).iter().rev().copied().take_while(move |back| self.rank(back.from) >= self.rank(block))
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.back_edges(block).next().is_some()
    }

    pub fn has_cycles(&self) -> bool {
        self.order.iter().any(|&block| self.is_header(block))
    }

    pub fn is_cold(&self, block: BlockId) -> bool {
        self.cold[block.index()]
    }
}

/// A block is cold if it is marked, if only cold blocks, overflow or unwinding lead to it, or if it
/// leads only to cold blocks or to `Unreachable`.
fn find_cold(function: &Function) -> Vec<bool> {
    let marked: Vec<bool> = function.blocks.iter().map(|block| block.cold).collect();
    let mut cold = vec![true; marked.len()];
    let unmarked = postorder(function, &marked, Follow::Usual);
    for block in &unmarked {
        cold[block.index()] = false;
    }
    for &block in unmarked.iter().filter(|&&block| block != Function::ENTRY) {
        let terminator = &function.block(block).terminator;
        cold[block.index()] = match terminator.edges.is_empty() {
            true => terminator.end == End::Unreachable,
            false => terminator.edges.iter().all(|edge| cold[edge.target.index()]),
        };
    }
    cold
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Follow {
    All,
    /// The edges to hot blocks.
    Hot,
    /// The same, but for overflow and unwinding.
    Usual,
}

/// Follows hot edges first, so that hot loops are entered by their own headers.
fn postorder(function: &Function, cold: &[bool], follow: Follow) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(cold.len());
    let mut seen = if follow == Follow::All { vec![false; cold.len()] } else { cold.to_vec() };
    let mut stack = Vec::new();
    if !std::mem::replace(&mut seen[0], true) {
        stack.push((Function::ENTRY, 0));
    }
    while let Some((block, visited)) = stack.last_mut() {
        let Terminator { edges, result, .. } = &function.block(*block).terminator;
        let edges = if follow == Follow::Usual && result.is_some() { &edges[..1] } else { edges };
        if *visited == edges.len() {
            order.push(*block);
            stack.pop();
            continue;
        }
        let last = edges.len() - 1;
        let target = edges[if cold[edges[last].target.index()] { *visited } else { last - *visited }].target;
        *visited += 1;
        if !std::mem::replace(&mut seen[target.index()], true) {
            stack.push((target, 0));
        }
    }
    order
}
