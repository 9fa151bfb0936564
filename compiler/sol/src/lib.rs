//! Sol: Ruby without the sugar, and the translation of Ruby's syntax tree into it.

mod c_types;
mod deferred;
mod diagnostic;
mod load;
mod print;
mod source;
mod translate;
mod tree;

pub use c_types::CType;
pub use deferred::Deferred;
pub use diagnostic::{Diagnostic, Severity};
pub use load::{BUILT_IN_ROOT, Program, Search, load_program};
pub use print::{print_body, print_lines};
pub use source::Source;
pub use tree::*;
