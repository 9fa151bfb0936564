//! What the passes find out about a function. Nothing here edits it.

mod cfg;
mod dominators;
mod fact;
mod heat;
mod knowledge;
mod liveness;
mod loops;
mod scopes;
mod solve;

pub use cfg::{Arrival, Cfg};
pub use dominators::Dominators;
pub use fact::{Fact, Kinds};
pub use heat::{Heat, heat};
pub use knowledge::Knowledge;
pub use liveness::{LiveRange, Place, Site, UseLists};
pub use loops::{HotLoops, Loops};
pub use scopes::Scope;
pub use solve::Assumptions;
