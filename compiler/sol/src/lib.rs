//! Sol: Ruby without the sugar, and the translation of Ruby's syntax tree into it.

mod c_types;
mod complaints;
mod deferred;
mod diagnostic;
mod discoveries;
mod embedding;
mod installation;
mod load;
mod places;
mod print;
mod source;
mod stage;
mod translate;
mod tree;

pub use c_types::CType;
pub use deferred::Deferred;
pub use diagnostic::{Diagnostic, Severity};
pub use discoveries::{Code, Discoveries, Line};
pub use load::{Program, Search, load_program};
pub use places::{BUILT_IN_ROOT, Places, normalize};
pub use print::{print_body, print_lines};
pub use source::{Source, printable};
pub use tree::*;
