//! Finds where string-like literals, and the stretches of text inside them, end.

use super::{Context, captures, cut, heredocs, names, spacing};
use crate::ast::Span;
use crate::escapes::{self, Escape};
use crate::quoting::{HeredocOpener, LiteralKind, Quoting, is_name_byte, is_name_start, is_space};

#[derive(Clone, Copy)]
pub struct Literal {
    pub opener: Span,
    quoting: Quoting,
    pub heredoc: Option<HeredocOpener>,
    /// How many of its own brackets are open inside it, as in `%w(a (b))`.
    depth: usize,
    has_code: bool,
    /// The next text starts a line, which could be a heredoc's terminator.
    pub at_line_start: bool,
}

impl Literal {
    pub fn new(opener: Span, quoting: Quoting, heredoc: Option<HeredocOpener>) -> Literal {
        Literal { opener, quoting, heredoc, depth: 0, has_code: false, at_line_start: true }
    }
}

fn open(context: &mut Context, at: usize, accepts: impl Fn(Quoting) -> bool) -> Option<usize> {
    let (quoting, length) = Quoting::read(context.rest(at)).filter(|&(quoting, _)| accepts(quoting))?;
    context.literals.push(Literal::new(Span::new(at, at + length), quoting, None));
    cut(context, spacing::past_heredocs(context, at + length))
}

pub fn open_string(context: &mut Context, at: usize) -> Option<usize> {
    open(context, at, |quoting| quoting.kind == LiteralKind::String)
}

pub fn open_delimited(context: &mut Context, at: usize) -> Option<usize> {
    open(context, at, |quoting| {
        matches!(quoting.kind, LiteralKind::Regexp | LiteralKind::Command | LiteralKind::Symbol)
    })
}

pub fn open_words(context: &mut Context, at: usize) -> Option<usize> {
    open(context, at, Quoting::is_list)
}

/// The byte at `at` and its length, reading CRLF as one newline.
fn unit(context: &Context, at: usize) -> Option<(u8, usize)> {
    match *context.rest(at) {
        [b'\r', b'\n', ..] => Some((b'\n', 2)),
        [byte, ..] => Some((byte, 1)),
        [] => None,
    }
}

/// The closing delimiter, and a regexp's flags.
pub fn close(context: &mut Context, at: usize) -> Option<usize> {
    let literal = context.literals.pop()?;
    let Some((_, length)) = unit(context, at) else {
        let name = match literal.quoting.kind {
            LiteralKind::String | LiteralKind::Command => "string",
            LiteralKind::Symbol => "symbol",
            LiteralKind::Regexp => "regexp",
            LiteralKind::Words | LiteralKind::Symbols => "list",
        };
        // The line is the one that CRuby reports.
        let is_at_end = literal.quoting.kind == LiteralKind::String && literal.quoting.interpolates;
        let span = if is_at_end { context.last_line_end(at) } else { literal.opener };
        let line = context.line(literal.opener.start as usize);
        return context.fail(span, format!("the {name} that starts on line {line} is never closed"));
    };
    let mut end = at + length;
    if literal.quoting.kind == LiteralKind::Regexp {
        end = context.scan(end, |byte| byte.is_ascii_alphabetic());
        if !literal.has_code {
            let body = Span::new(literal.opener.end as usize, at);
            captures::note(context, Span::new(literal.opener.start as usize, end), body)?;
        }
    }
    cut(context, spacing::past_heredocs(context, end))
}

fn starts_code(context: &mut Context, at: usize) -> bool {
    match *context.rest(at) {
        [b'#', b'{', ..] => true,
        [b'#', b'@', b'@', first, ..] | [b'#', b'@', first, ..] => is_name_start(first),
        [b'#', b'$', b'-', first, ..] => is_name_start(first),
        [b'#', b'$', ..] => names::global(context, at + 1).is_some(),
        _ => false,
    }
}

/// Text up to the closing delimiter or an interpolation. It also stops at the end of a word in a
/// list, and after a newline in a heredoc or before the body of one.
pub fn text(context: &mut Context, start: usize) -> Option<usize> {
    let mut literal = *context.literals.last()?;
    if heredocs::terminator_end(context, &literal, start).is_some() {
        return None;
    }
    let quoting = literal.quoting;
    let mut at = start;
    literal.at_line_start = false;
    while let Some((mut byte, mut length)) = unit(context, at) {
        let mut is_escaped = false;
        match quoting.delimiters {
            Some((_, close)) if byte == close && literal.depth == 0 => break,
            Some((_, close)) if byte == close => literal.depth -= 1,
            Some((open, _)) if byte == open => literal.depth += 1,
            _ if quoting.is_list() && is_space(byte) => break,
            _ if byte == b'#' && quoting.interpolates && starts_code(context, at) => {
                literal.has_code = true;
                break;
            }
            _ if byte == b'\\' && (quoting.interpolates || literal.heredoc.is_none()) => {
                is_escaped = true;
                (byte, length) = unit(context, at + 1).map_or((byte, 1), |(next, length)| (next, length + 1));
                // `"\C-""` holds its own delimiter, and `%W[\u{61 62}]` a space.
                if quoting.interpolates
                    && matches!(byte, b'c' | b'C' | b'M' | b'u')
                    && let Ok((_, end)) = escapes::read(context.text(), at)
                {
                    length = end - at;
                }
            }
            _ => {}
        }
        at += length;
        if byte == b'\n' && (literal.heredoc.is_some() || context.heredoc_ends.contains_key(&at)) {
            literal.at_line_start = !is_escaped;
            break;
        }
    }
    *context.literals.last_mut()? = literal;
    if at > start { cut(context, at) } else { None }
}

/// The white space between the words of a list.
pub fn word_gap(context: &mut Context, at: usize) -> Option<usize> {
    let (_, length) = unit(context, at).filter(|&(byte, _)| is_space(byte))?;
    Some(spacing::past_heredocs(context, at + length))
}

/// `?a`, as opposed to the `?` of a conditional.
pub fn character(context: &mut Context, at: usize) -> Option<usize> {
    let first = *context.rest(at).strip_prefix(b"?")?.first().filter(|&&byte| !is_space(byte))?;
    let character_end = |context: &Context, at: usize| {
        context.text().len().min(at + context.source.encoding.width(context.source.bytes[at]))
    };
    if first != b'\\' {
        let end = character_end(context, at + 1);
        return (!is_name_byte(first) || !is_name_byte(context.byte(end))).then_some(end);
    }
    match escapes::read(context.text(), at + 1) {
        Ok((Escape::Unicode(characters), end)) if characters.len() != 1 => {
            context.fail(Span::new(at, end), "a character literal must hold exactly one character")
        }
        Ok((Escape::Redundant, end)) => Some(character_end(context, end)),
        Ok((_, end)) => Some(end),
        Err(message) => context.fail(Span::new(at, at + 2), message),
    }
}
