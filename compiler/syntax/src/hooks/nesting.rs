//! The constructs that are open, and the tokens that each keeps for itself: in `while a do`, the
//! `do` is the loop's and not a block for `a`.

use super::{Context, cut};
use crate::SyntaxError;
use crate::ast::Span;

#[derive(Clone, Copy, Default)]
pub struct Level {
    /// The end of the bracket or keyword that opened this level, if one did.
    opener_end: Option<usize>,
    pub leaves_do: bool,
    pub leaves_brace: bool,
    leaves_in: bool,
    leaves_pipe: bool,
    /// Parameters or a pattern without brackets, which end with the line.
    pub is_bare: bool,
}

pub fn current(context: &Context) -> Level {
    context.nesting.last().copied().unwrap_or_default()
}

fn push(context: &mut Context, at: usize, level: Level) -> Option<usize> {
    context.nesting.push(level);
    cut(context, at)
}

/// After a bracket or a keyword, inside which every token is free again.
pub fn open(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { opener_end: Some(at), ..Level::default() })
}

/// Arguments without parentheses, or a loop's condition.
pub fn open_command(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_do: true, ..Level::default() })
}

/// A lambda's parameters without parentheses.
pub fn open_lambda(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_do: true, leaves_brace: true, is_bare: true, ..Level::default() })
}

/// A block's parameters.
pub fn open_pipes(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_pipe: true, ..Level::default() })
}

/// The subject of a `case`.
pub fn open_subject(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_in: true, ..Level::default() })
}

/// A method's parameters, or a pattern, without brackets.
pub fn open_bare(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { is_bare: true, ..Level::default() })
}

pub fn close(context: &mut Context, at: usize) -> Option<usize> {
    context.nesting.pop();
    cut(context, at)
}

pub fn in_allowed(context: &mut Context, at: usize) -> Option<usize> {
    (!current(context).leaves_in).then_some(at)
}

pub fn between_pipes(context: &mut Context, at: usize) -> Option<usize> {
    current(context).leaves_pipe.then_some(at)
}

/// Whether a `;` among parameters starts block-local variables, rather than ending the line.
pub fn locals_allowed(context: &mut Context, at: usize) -> Option<usize> {
    (!current(context).is_bare).then_some(at)
}

/// The error for a source that ends inside brackets or before an `end`.
pub fn unclosed(context: &Context) -> Option<SyntaxError> {
    let end = context.nesting.iter().rev().find_map(|level| level.opener_end)?;
    let (length, closer) = match context.byte(end - 1) {
        b'(' => (1, ")"),
        b'[' => (1, "]"),
        b'{' => (1, "}"),
        b'<' => (2, "end"),
        _ => (context.text()[..end].iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count(), "end"),
    };
    let span = Span::new(end - length, end);
    Some(SyntaxError::new(span, format!("this `{}` has no matching `{closer}`", &context.source.text[span.range()])))
}
