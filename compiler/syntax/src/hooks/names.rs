//! Names of every kind. None of these hooks changes any state.

use super::{Context, spacing};
use crate::quoting::{is_name_byte, is_name_start};

/// What a reserved word can do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    StartsValue,
    /// Starts a value where one is needed, and is a modifier anywhere else.
    Modifier,
    StartsStatement,
    Other,
}

pub fn keyword(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"nil" | b"true" | b"false" | b"self" | b"__FILE__" | b"__LINE__" | b"__ENCODING__" | b"begin" | b"break"
        | b"case" | b"class" | b"def" | b"defined?" | b"for" | b"module" | b"next" | b"not" | b"redo" | b"retry"
        | b"return" | b"super" | b"yield" => Keyword::StartsValue,
        b"if" | b"unless" | b"while" | b"until" => Keyword::Modifier,
        b"alias" | b"undef" | b"BEGIN" | b"END" => Keyword::StartsStatement,
        b"and" | b"or" | b"do" | b"else" | b"elsif" | b"end" | b"ensure" | b"in" | b"rescue" | b"then" | b"when" => {
            Keyword::Other
        }
        _ => return None,
    })
}

/// The name at `at` with its `?` or `!`; empty if there is none.
pub fn word(context: &Context, at: usize) -> &[u8] {
    if !is_name_start(context.byte(at)) {
        return &[];
    }
    let end = context.scan(at, is_name_byte);
    &context.text()[at..end + usize::from(has_suffix(context, end))]
}

fn has_suffix(context: &Context, at: usize) -> bool {
    matches!(context.byte(at), b'?' | b'!') && context.byte(at + 1) != b'='
}

/// Looks ahead for a name or a keyword.
pub fn word_start(context: &mut Context, at: usize) -> Option<usize> {
    is_name_start(context.byte(at)).then_some(at)
}

/// Checks that the keyword just read is not the start of a longer name.
pub fn word_end(context: &mut Context, at: usize) -> Option<usize> {
    (!is_name_byte(context.byte(at)) && !has_suffix(context, at)).then_some(at)
}

/// A name without `?` or `!`, reserved or not.
pub fn plain(context: &mut Context, at: usize) -> Option<usize> {
    word_start(context, at).map(|_| context.scan(at, is_name_byte))
}

/// A name that can be called without a receiver.
pub fn unreserved(context: &mut Context, at: usize) -> Option<usize> {
    let word = word(context, at);
    (!word.is_empty() && keyword(word).is_none() && spacing::end_marker(context, at).is_none())
        .then_some(at + word.len())
}

/// A name that a local variable could have.
pub fn variable(context: &mut Context, at: usize) -> Option<usize> {
    unreserved(context, at).filter(|&end| is_name_byte(context.byte(end - 1)) && !context.source.is_capital(at))
}

pub fn constant(context: &mut Context, at: usize) -> Option<usize> {
    plain(context, at).filter(|_| context.source.is_capital(at))
}

pub fn global(context: &mut Context, at: usize) -> Option<usize> {
    match *context.rest(at).strip_prefix(b"$")? {
        [b'1'..=b'9', ..] => Some(context.scan(at + 1, |byte| byte.is_ascii_digit())),
        [b'0', next, ..] if is_name_byte(next) => None,
        [b'-', next, ..] if is_name_byte(next) => {
            Some(context.text().len().min(at + 2 + context.source.encoding.width(context.source.bytes[at + 2])))
        }
        [first, ..] if is_name_byte(first) => Some(context.scan(at + 1, is_name_byte)),
        [first, ..] if b"~*$?!@/\\;,.=:<>\"&`'+".contains(&first) => Some(at + 2),
        _ => None,
    }
}

/// What can follow a dot: any word or operator.
pub fn called(context: &mut Context, at: usize) -> Option<usize> {
    const OPERATORS: [&str; 30] = [
        "[]=", "[]", "<=>", "===", "==", "=~", "!=", "!~", "!@", "!", "<<", ">>", "<=", ">=", "<", ">", "**", "*",
        "+@", "-@", "+", "-", "~@", "~", "/", "%", "&", "|", "^", "`",
    ];
    let length = match word(context, at).len() {
        0 if matches!(context.rest(at), [b'&', b'&', ..] | [b'|', b'|', ..]) => return None,
        0 => OPERATORS.iter().find(|operator| context.rest(at).starts_with(operator.as_bytes()))?.len(),
        length => length,
    };
    Some(at + length)
}

/// What can follow `def` or the colon of a symbol, which takes in setters.
pub fn method(context: &mut Context, at: usize) -> Option<usize> {
    let end = called(context, at)?;
    let is_setter = match context.rest(end) {
        [b'=', b'=', b'>', ..] => true,
        [b'=', b'=' | b'~' | b'>', ..] => false,
        rest => rest.starts_with(b"="),
    };
    Some(end + usize::from(is_setter && is_name_byte(context.byte(end - 1))))
}

fn label_colon(context: &Context, at: usize) -> Option<usize> {
    (context.byte(at) == b':' && context.byte(at + 1) != b':').then_some(at + 1)
}

/// `key:`
pub fn label(context: &mut Context, at: usize) -> Option<usize> {
    match word(context, at).len() {
        0 => None,
        length => label_colon(context, at + length),
    }
}

/// The colon of `"key":`.
pub fn colon_after_quote(context: &mut Context, at: usize) -> Option<usize> {
    label_colon(context, at).filter(|_| matches!(context.byte(at - 1), b'"' | b'\''))
}

/// Looks ahead for `"key":` in a pattern, where a key cannot interpolate.
pub fn quoted_key_start(context: &mut Context, at: usize) -> Option<usize> {
    let quote = Some(context.byte(at)).filter(|byte| matches!(byte, b'"' | b'\''))?;
    let mut end = at + 1;
    while *context.text().get(end)? != quote {
        end += if context.byte(end) == b'\\' { 2 } else { 1 };
    }
    label_colon(context, end + 1).map(|_| at)
}
