//! The constructs that are open, and the tokens that each keeps for itself: in `while a do`, the
//! `do` is the loop's and not a block for `a`.

use super::{Context, cut};
use crate::ast::Span;
use crate::{MAX_DEPTH, SyntaxError};

#[derive(Clone, Copy, Default)]
pub struct Level {
    /// The end of the bracket or keyword that opened this level, if one did.
    opener_end: Option<usize>,
    pub leaves_do: bool,
    pub leaves_brace: bool,
    pub leaves_arguments: bool,
    is_command: bool,
    leaves_pipe: bool,
    /// Parameters or a pattern without brackets, which end with the line.
    pub is_bare: bool,
}

pub fn current(context: &Context) -> Level {
    context.nesting.last().copied().unwrap_or_default()
}

fn push(context: &mut Context, at: usize, level: Level) -> Option<usize> {
    // No construct opens more than two levels.
    if context.nesting.len() > 2 * MAX_DEPTH {
        let error = SyntaxError::too_deep(Span::new(at, at));
        return context.fail(error.span, error.message);
    }
    context.nesting.push(level);
    cut(context, at)
}

/// After a bracket or a keyword, inside which every token is free again.
pub fn open(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { opener_end: Some(at), ..Level::default() })
}

/// Arguments without parentheses.
pub fn open_command(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_do: true, is_command: true, ..Level::default() })
}

/// A loop's condition or collection.
pub fn open_condition(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_do: true, ..Level::default() })
}

/// A lambda's parameters without parentheses.
pub fn open_lambda(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_do: true, leaves_brace: true, ..Level::default() })
}

/// A block's parameters.
pub fn open_pipes(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_pipe: true, ..Level::default() })
}

/// The body of `def a = b`. As a command's argument it leaves `do` to that command.
pub fn open_endless(context: &mut Context, at: usize) -> Option<usize> {
    push(
        context,
        at,
        Level {
            leaves_do: current(context).is_command,
            leaves_brace: current(context).leaves_brace,
            ..Level::default()
        },
    )
}

/// The name of a class or module, after which the body may start on the same line.
pub fn open_path(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { leaves_arguments: true, ..Level::default() })
}

/// A method's parameters, or a pattern, without brackets.
pub fn open_bare(context: &mut Context, at: usize) -> Option<usize> {
    push(context, at, Level { is_bare: true, ..Level::default() })
}

pub fn close(context: &mut Context, at: usize) -> Option<usize> {
    context.nesting.pop();
    cut(context, at)
}

pub fn between_pipes(context: &mut Context, at: usize) -> Option<usize> {
    current(context).leaves_pipe.then_some(at)
}

/// Whether a `;` among parameters starts block-local variables, rather than ending the line.
pub fn locals_allowed(context: &mut Context, at: usize) -> Option<usize> {
    (!current(context).is_bare).then_some(at)
}

/// Looks ahead for the `{` that starts the body in `-> key: { }`.
pub fn lambda_brace(context: &mut Context, at: usize) -> Option<usize> {
    (current(context).leaves_brace && context.byte(at) == b'{').then_some(at)
}

/// Describes the innermost bracket or keyword that is still open.
pub fn unclosed(context: &Context) -> Option<String> {
    let end = context.nesting.iter().rev().find_map(|level| level.opener_end)?;
    let (length, closer) = match context.byte(end - 1) {
        b'(' => (1, ")"),
        b'[' => (1, "]"),
        b'{' => (1, "}"),
        b'<' => (2, "end"),
        _ => (context.text()[..end].iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count(), "end"),
    };
    let opener = &context.source.text[end - length..end];
    Some(format!("the `{opener}` on line {} has no matching `{closer}`", context.line(end)))
}
