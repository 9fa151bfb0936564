//! How often each block is likely to run, for those outside the optimiser.

use super::{Cfg, Dominators, Loops};
use crate::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    Cold,
    Usual,
    Looping,
}

/// By `BlockId`.
pub fn heat(function: &Function) -> Vec<Heat> {
    let hot = Cfg::new(function).hot_part(function);
    let mut heat = vec![Heat::Cold; function.blocks.len()];
    if !hot.order.is_empty() {
        let loops = Loops::new(function, &hot, &Dominators::new(function, &hot));
        for &block in &hot.order {
            heat[block.index()] = if loops.around(block).next().is_some() { Heat::Looping } else { Heat::Usual };
        }
    }
    heat
}
