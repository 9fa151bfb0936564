//! risc as text, for dumps and tests. What is printed parses back. `risc/README.md` has the syntax.
//!
//! ```text
//! fn double -> value {
//! b0(v0: value):
//!     v1: value = checked_add v0, v0 -> b1, b2
//! b1:
//!     return v1
//! b2 cold:
//!     tail_call add_slowly(v0, v0)
//! }
//! ```

mod checks;
mod lexer;
mod parser;
mod printer;
mod spelling;

use std::fmt;

use solder_parfait::{Address, Image};

pub use lexer::quote;
pub use parser::{parse, parse_for};
pub use printer::{ListedBlock, Listing, immediate, list, print};

use crate::{Function, FunctionId};

/// Names for what a function refers to. Whatever has none is printed as a number.
///
/// Any string will do, and names need not differ: the printer quotes them and tells them apart.
pub trait Names {
    fn function(&self, _function: FunctionId) -> Option<String> {
        None
    }

    fn address(&self, _address: Address) -> Option<String> {
        None
    }

    /// What to call a function's parameters, such as `message.receiver`: words with dots between.
    /// One whose name is empty or missing gets a number.
    fn parameters(&self, _function: &Function) -> Vec<String> {
        Vec::new()
    }

    /// Whether to print each instruction's line and Location.
    fn shows_positions(&self) -> bool {
        false
    }
}

/// Names nothing.
impl Names for () {}

/// A parsed text.
#[derive(Clone, Debug)]
pub struct Program {
    /// In the order written, which gives their ids.
    pub functions: Vec<Function>,
    /// The functions that are named but not defined. Their ids follow.
    pub undefined: Vec<String>,
    /// Holds an object for each `@name`.
    pub image: Image,
    pub objects: Vec<(String, Address)>,
    lines: Vec<checks::Lines>,
    /// The names of each function's parameters, or the empty string for those without a dot.
    parameter_names: Vec<Vec<String>>,
}

impl Program {
    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|function| function.name == name).map(|index| FunctionId(index as u32))
    }

    pub fn object_named(&self, name: &str) -> Option<Address> {
        self.objects.iter().find(|(other, _)| other == name).map(|&(_, address)| address)
    }
}

impl Names for Program {
    fn function(&self, function: FunctionId) -> Option<String> {
        self.functions.iter().map(|function| &function.name).chain(&self.undefined).nth(function.index()).cloned()
    }

    fn address(&self, address: Address) -> Option<String> {
        self.objects.iter().find(|&&(_, other)| other == address).map(|(name, _)| name.clone())
    }

    fn parameters(&self, function: &Function) -> Vec<String> {
        self.function_named(&function.name).map(|id| self.parameter_names[id.index()].clone()).unwrap_or_default()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| out.write_str(&print(function, self)))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&print(self, &()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Counted from one.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}
