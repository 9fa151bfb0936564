//! Makes input for the compiler from seeds: valid programs that aim at the optimiser, and damaged source.

pub mod damage;
mod grammar;
mod tree;
pub mod ways;

pub use tree::Program;
