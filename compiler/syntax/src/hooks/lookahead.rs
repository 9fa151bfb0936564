//! Decides from the next token what is about to start. This is where `a -1` parts from `a - 1`.

use super::names::{self, Keyword};
use super::{Context, literals, nesting, spacing};

use crate::quoting::{HeredocOpener, is_name_byte, is_space};

/// Saves trying every kind of statement on the `end` or `}` that closes a body.
pub fn statement_start(context: &mut Context, at: usize) -> Option<usize> {
    let is_closer =
        matches!(context.byte(at), b'}' | b')') || names::keyword(names::word(context, at)) == Some(Keyword::Other);
    (!is_closer).then_some(at)
}

/// After `return`, `break` or `next`, anything but a modifier can be a value.
pub fn jump_value_start(context: &mut Context, at: usize) -> Option<usize> {
    match context.byte(at) {
        b'&' | b'\n' => None,
        _ => matches!(names::keyword(names::word(context, at)), None | Some(Keyword::StartsValue)).then_some(at),
    }
}

fn word_starts_argument(context: &mut Context, at: usize) -> bool {
    matches!(names::keyword(names::word(context, at)), None | Some(Keyword::StartsValue))
        || names::label(context, at).is_some()
}

/// Whether the token at `at` can only be the start of a value, never an operator.
pub fn is_plainly_argument(context: &mut Context, at: usize) -> bool {
    match *context.rest(at) {
        [b'!', b'=' | b'~', ..] => false,
        [b'"' | b'\'' | b'`' | b'@' | b'$' | b'(' | b'~' | b'!', ..] | [b'-', b'>', ..] => true,
        [first, ..] => is_name_byte(first) && word_starts_argument(context, at),
        [] => false,
    }
}

/// After a method's name, skips to its first argument if it has some without parentheses. A sign
/// that could be an operator starts an argument when it has space before it and none after.
pub fn command_start(context: &mut Context, name_end: usize) -> Option<usize> {
    let at = spacing::inline(context, name_end)?;
    let is_spaced = at > name_end;
    let hugs = |next: u8| is_spaced && !is_space(next) && next != b'=';
    let starts = match *context.rest(at) {
        _ if context.name_after_local == Some(name_end) => is_plainly_argument(context, at),
        [b'-', b'>', ..] => true,
        [b'[', ..] => is_spaced,
        [b'&', b'&' | b'.', ..] => false,
        [b':', b':', ..] => is_spaced,
        [b'*', b'*', next, ..] => hugs(next),
        [b'-' | b'+' | b'*' | b'&' | b'/' | b'%', next, ..] => hugs(next),
        [b':', next, ..] => !is_space(next) && next != b'#',
        [b'<', b'<', ..] => is_spaced && HeredocOpener::read(context.text(), at).is_some(),
        [b'?', ..] => literals::character(context, at).is_some(),
        _ => is_plainly_argument(context, at),
    };
    (starts && !nesting::current(context).leaves_arguments).then_some(at)
}

/// Looks ahead for a block that belongs to the call just read, and not to one further out.
pub fn block_start(context: &mut Context, at: usize) -> Option<usize> {
    let starts = match context.byte(at) {
        b'{' => !nesting::current(context).leaves_brace,
        b'd' => !nesting::current(context).leaves_do && names::word(context, at) == b"do",
        _ => false,
    };
    starts.then_some(at)
}

// The next three mostly spare the grammar from trying each operator in turn.

pub fn prefix_start(context: &mut Context, at: usize) -> Option<usize> {
    matches!(context.rest(at), [b'!' | b'~' | b'-' | b'+' | b'.', ..] | [b'n', b'o', b't', ..]).then_some(at)
}

pub fn postfix_start(context: &mut Context, at: usize) -> Option<usize> {
    match context.byte(at) {
        b'.' | b'&' | b'[' => Some(at),
        // The body of `class A ::B` starts with `::B`.
        b':' => (!nesting::current(context).leaves_arguments || !is_space(context.byte(at - 1))).then_some(at),
        _ => None,
    }
}

pub fn operator_start(context: &mut Context, at: usize) -> Option<usize> {
    matches!(context.byte(at), b'!' | b'%' | b'&' | b'*' | b'+' | b'-' | b'.' | b'/' | b'<'..=b'?' | b'^' | b'|')
        .then_some(at)
}

/// `=`, `+=`, `||=` and the like.
pub fn assign_sign(context: &mut Context, at: usize) -> Option<usize> {
    match *context.rest(at) {
        [b'=', b'=' | b'~' | b'>', ..] => None,
        [b'=', ..] => Some(at + 1),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => Some(at + 2),
        [first @ (b'*' | b'&' | b'|' | b'<' | b'>'), second, b'=', ..] if first == second => Some(at + 3),
        _ => None,
    }
}
