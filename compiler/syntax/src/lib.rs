//! Ruby's syntax for solder: source text in, a syntax tree out.
//!
//! `ruby.pest` and the functions in `hooks` turn the source into a `Tree` of grammar rules, and
//! `build` turns that into the [`ast`], rejecting what the grammar let through.

pub mod ast;
mod build;
mod escapes;
mod hooks;
mod quoting;
mod sexp;
mod source;
mod tree;

use std::{fmt, panic, thread};

use ast::{Program, Span};
use source::Source;

/// The most constructs that can lie inside one another, counting each link of `a.b.c` or `1 + 2 + 3`.
/// Code that recurses over a tree can size its stack by this.
pub const MAX_DEPTH: usize = 4000;

/// The longest source, with its `DATA`.
pub const MAX_BYTES: usize = 256 << 20;

/// Enough for `MAX_DEPTH` levels of any construct. Only the pages that are used cost anything.
const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The local variables that are already in scope, as they are for `eval`.
    pub locals: Vec<String>,
    /// Likewise the anonymous parameters, by their signs: `*`, `**`, `&` and `...`.
    pub anonymous: Vec<&'static str>,
    /// The code may be run in a method, so it may `yield`.
    pub yields: bool,
}

/// The first fault in a source that is not Ruby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    /// One plain sentence for the user, without a full stop. It has CRuby's term for the fault, if there is one.
    pub message: String,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    fn too_deep(span: Span) -> Self {
        Self::new(span, "this code is nested too deeply")
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// Parses a whole Ruby source.
pub fn parse(source: &[u8], options: &Options) -> Result<Program, SyntaxError> {
    let work = || {
        let source = Source::new(source)?;
        let (tree, findings) = hooks::parse(&source, &options.locals)?;
        build::program(&source, &tree, findings, options)
    };
    // A thread of its own makes the deepest source that parses independent of the caller's stack.
    thread::scope(|scope| match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(parser) => parser.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
        Err(error) => Err(SyntaxError::new(Span::default(), format!("the parser could not start: {error}"))),
    })
}
