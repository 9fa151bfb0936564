//! Sol: Ruby without the sugar.

mod tree;

pub use tree::*;
