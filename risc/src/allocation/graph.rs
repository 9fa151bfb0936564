//! The control flow that the register allocator sees: a function's blocks and split edges, each
//! known to be hot or cold, in an order that keeps every loop together.

use regalloc2::Block;
use smallvec::SmallVec;

use crate::{BlockId, End, Function};

#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Block(BlockId),
    /// This edge of that block, which has a node of its own so that its moves have a home.
    Edge(BlockId, usize),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Origin,
    pub cold: bool,
    pub successors: SmallVec<[Block; 2]>,
    pub predecessors: SmallVec<[Block; 4]>,
}

/// The reachable nodes, the entry first. Only a node with one successor passes arguments, and
/// only such a node leads to one with several predecessors.
pub fn nodes(function: &Function) -> Vec<Node> {
    let mut nodes = split_edges(function);
    mark_cold(function, &mut nodes);
    let order = loops_together(&nodes);
    let mut renamed = vec![Block::invalid(); nodes.len()];
    for (new, &old) in order.iter().enumerate() {
        renamed[old] = Block::new(new);
    }
    let rename = |old: usize| {
        let mut node = nodes[old].clone();
        for neighbour in node.successors.iter_mut().chain(&mut node.predecessors) {
            *neighbour = renamed[neighbour.index()];
        }
        node
    };
    order.into_iter().map(rename).collect()
}

/// The nodes in reverse postorder.
fn split_edges(function: &Function) -> Vec<Node> {
    let order = function.reverse_postorder();
    let mut entries = vec![0u32; function.blocks.len()];
    for edge in order.iter().flat_map(|&block| &function.block(block).terminator.edges) {
        entries[edge.target.index()] += 1;
    }
    let is_split = |block: BlockId, index: usize| {
        let edges = &function.block(block).terminator.edges;
        edges.len() > 1 && (entries[edges[index].target.index()] > 1 || !edges[index].arguments.is_empty())
    };

    let mut nodes = Vec::with_capacity(order.len() * 2);
    let mut node_of = vec![Block::invalid(); function.blocks.len()];
    let node = |origin| Node { origin, cold: true, successors: SmallVec::new(), predecessors: SmallVec::new() };
    for &block in &order {
        node_of[block.index()] = Block::new(nodes.len());
        nodes.push(node(Origin::Block(block)));
        let edges = 0..function.block(block).terminator.edges.len();
        nodes.extend(edges.filter(|&index| is_split(block, index)).map(|index| node(Origin::Edge(block, index))));
    }

    let mut connect = |from: Block, to: Block| {
        nodes[from.index()].successors.push(to);
        nodes[to.index()].predecessors.push(from);
    };
    for &block in &order {
        let from = node_of[block.index()];
        let mut between = from;
        for (index, edge) in function.block(block).terminator.edges.iter().enumerate() {
            let to = node_of[edge.target.index()];
            if is_split(block, index) {
                between = between.next();
                connect(from, between);
                connect(between, to);
            } else {
                connect(from, to);
            }
        }
    }
    nodes
}

/// A node is hot if the entry leads to it with no cold block, overflow or unwinding on the way,
/// unless all that can follow it is cold.
fn mark_cold(function: &Function, nodes: &mut [Node]) {
    let block_of = |node: &Node| match node.origin {
        Origin::Block(block) => Some(function.block(block)),
        Origin::Edge(..) => None,
    };
    let mut work = vec![0];
    while let Some(index) = work.pop() {
        let node = &mut nodes[index];
        let block = block_of(node);
        if !node.cold || block.is_some_and(|block| block.cold || block.terminator.end == End::Unreachable) {
            continue;
        }
        node.cold = false;
        let has_rare_edge = block.is_some_and(|block| matches!(block.terminator.end, End::Checked(_) | End::Invoke(_)));
        work.extend(node.successors.iter().take(if has_rare_edge { 1 } else { 2 }).map(|next| next.index()));
    }
    for index in (0..nodes.len()).rev() {
        let successors = &nodes[index].successors;
        if !successors.is_empty() && successors.iter().all(|next| nodes[next.index()].cold) {
            nodes[index].cold = true;
        }
    }
    if nodes[0].cold {
        nodes.iter_mut().for_each(|node| node.cold = false);
    }
}

/// Reverse postorder, except that the body of each loop follows its header without a gap.
fn loops_together(nodes: &[Node]) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    let mut header_of = vec![NONE; nodes.len()];
    let mut seen_from = vec![NONE; nodes.len()];
    let mut work = Vec::new();
    for header in (0..nodes.len()).rev() {
        work.push(header);
        while let Some(index) = work.pop() {
            for member in nodes[index].predecessors.iter().map(|before| before.index()) {
                if member > header && std::mem::replace(&mut seen_from[member], header) != header {
                    if header_of[member] == NONE {
                        header_of[member] = header;
                    }
                    work.push(member);
                }
            }
        }
    }

    // Each loop's members form a list, in which an inner loop is stood for by its header.
    let mut first_member = vec![NONE; nodes.len()];
    let mut next_member = vec![NONE; nodes.len()];
    for index in (1..nodes.len()).rev() {
        let header = if header_of[index] == NONE { 0 } else { header_of[index] };
        next_member[index] = std::mem::replace(&mut first_member[header], index);
    }
    let mut order = Vec::with_capacity(nodes.len());
    work.push(0);
    while let Some(index) = work.pop() {
        order.push(index);
        work.extend([next_member[index], first_member[index]].into_iter().filter(|&next| next != NONE));
    }
    order
}
