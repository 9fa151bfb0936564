//! Cleans up the control-flow graph.

use crate::{BlockId, Function, Runtime};

/// Drops the blocks that cannot be reached, and numbers the rest in reverse postorder.
pub fn run(function: &mut Function, _: &Runtime) {
    let order = function.reverse_postorder();
    let mut renamed = vec![BlockId(0); function.blocks.len()];
    for (index, block) in order.iter().enumerate() {
        renamed[block.index()] = BlockId(index as u32);
    }
    function.blocks = order.iter().map(|&block| function.block(block).clone()).collect();
    for edge in function.blocks.iter_mut().flat_map(|block| &mut block.terminator.edges) {
        edge.target = renamed[edge.target.index()];
    }
}
