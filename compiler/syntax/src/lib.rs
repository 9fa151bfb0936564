//! Ruby's syntax for solder: source text in, a syntax tree out.

pub mod ast;

use std::fmt;

use ast::{Program, Span};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The local variables that are already in scope, as they are for `eval`.
    pub locals: Vec<String>,
    /// The source is a string given to `eval` rather than a file.
    pub eval: bool,
}

/// The first fault in a source that is not Ruby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    /// One plain sentence for the user, in lower case and without a full stop.
    pub message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// Parses a whole Ruby source.
pub fn parse(source: &[u8], options: &Options) -> Result<Program, SyntaxError> {
    let _ = (source, options);
    Err(SyntaxError { span: Span::default(), message: "solder cannot parse Ruby yet".into() })
}
