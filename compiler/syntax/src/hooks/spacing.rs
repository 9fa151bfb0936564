//! White space, comments, `=begin` documents and the end of the source.

use super::{Context, names, nesting};

use crate::ast::Span;
use crate::quoting::is_space;

/// The byte order mark, and documents on the first lines.
pub fn prologue(context: &mut Context, _: usize) -> Option<usize> {
    documents(context, context.source.start)
}

/// Spaces and a comment, up to the end of the line. A line goes on after a backslash, and when the
/// next starts with `.`, `&.` or a logical operator.
#[inline]
pub fn inline(context: &mut Context, at: usize) -> Option<usize> {
    let next = at + usize::from(context.byte(at) == b' ');
    match context.byte(next) {
        b' ' | b'\t'..=b'\r' | b'#' | b'\\' => inline_slowly(context, at),
        _ => Some(next),
    }
}

fn inline_slowly(context: &mut Context, at: usize) -> Option<usize> {
    if let Some((start, end)) = context.last_spacing
        && start == at
    {
        return Some(end);
    }
    let mut end = within_line(context, at);
    if context.byte(end) == b'\n' {
        end = continuation(context, end).unwrap_or(end);
    }
    context.last_spacing = Some((at, end));
    Some(end)
}

fn blanks(context: &Context, at: usize) -> usize {
    context.scan(at, |byte| is_space(byte) && byte != b'\n')
}

pub fn line_end(context: &Context, at: usize) -> usize {
    context.source.text[at..].find('\n').map_or(context.text().len(), |length| at + length)
}

/// Where the code goes on after the newline that ends just before `at`.
pub fn past_heredocs(context: &Context, at: usize) -> usize {
    context.heredoc_ends.get(&at).copied().unwrap_or(at)
}

fn within_line(context: &Context, mut at: usize) -> usize {
    loop {
        at = blanks(context, at);
        match context.rest(at) {
            [b'#', ..] => return line_end(context, at),
            [b'\\', b'\n', ..] => at = past_heredocs(context, at + 2),
            [b'\\', b'\r', b'\n', ..] => at = past_heredocs(context, at + 3),
            _ => return at,
        }
    }
}

/// The operator that carries on the line ending at `newline`, looking past comment lines.
fn continuation(context: &mut Context, mut newline: usize) -> Option<usize> {
    loop {
        let line = next_line(context, newline)?;
        let at = blanks(context, line);
        match context.rest(at) {
            [b'#', ..] => newline = Some(line_end(context, at)).filter(|&end| end < context.text().len())?,
            [b'.', b'.', ..] => return None,
            [b'.', ..] | [b'&', b'.' | b'&', ..] | [b'|', b'|', ..] => return Some(at),
            [b'a' | b'o', ..] => {
                let is_logical = matches!(names::word(context, at), b"and" | b"or");
                return (is_logical && names::label(context, at).is_none()).then_some(at);
            }
            _ => return None,
        }
    }
}

fn next_line(context: &mut Context, newline: usize) -> Option<usize> {
    documents(context, past_heredocs(context, newline + 1))
}

/// Skips the `=begin` … `=end` documents that start on the line at `at`.
fn documents(context: &mut Context, mut at: usize) -> Option<usize> {
    let is_marker = |context: &Context, at: usize, marker: &[u8]| {
        context.rest(at).strip_prefix(marker).is_some_and(|rest| rest.first().is_none_or(|&byte| is_space(byte)))
    };
    while is_marker(context, at, b"=begin") {
        let opener = at;
        while !is_marker(context, at, b"=end") {
            at = line_end(context, at) + 1;
            if at >= context.text().len() {
                return context
                    .fail(Span::new(opener, opener + "=begin".len()), "this `=begin` has no matching `=end`");
            }
        }
        at = context.text().len().min(line_end(context, at) + 1);
    }
    Some(at)
}

/// Any white space and comments.
pub fn multiline(context: &mut Context, mut at: usize) -> Option<usize> {
    loop {
        at = within_line(context, at);
        if context.byte(at) != b'\n' {
            return Some(at);
        }
        at = next_line(context, at)?;
    }
}

/// What may lie between statements: white space, comments and `;`.
pub fn gap(context: &mut Context, mut at: usize) -> Option<usize> {
    loop {
        at = multiline(context, at)?;
        if context.byte(at) != b';' {
            return Some(at);
        }
        at += 1;
    }
}

/// A gap that starts with a newline or `;`.
pub fn terminator(context: &mut Context, at: usize) -> Option<usize> {
    let at = inline(context, at)?;
    if matches!(context.byte(at), b'\n' | b';') { gap(context, at) } else { None }
}

/// The space after `key:` among parameters or in a pattern, which crosses lines only in brackets.
pub fn label_gap(context: &mut Context, at: usize) -> Option<usize> {
    if nesting::current(context).is_bare { inline(context, at) } else { multiline(context, at) }
}

/// Inside a literal, steps over the heredocs that were opened on the line just ended.
pub fn skip_heredoc_bodies(context: &mut Context, at: usize) -> Option<usize> {
    Some(past_heredocs(context, at))
}

/// The offset after the `__END__` line at `at`, if it is one.
pub fn end_marker(context: &Context, at: usize) -> Option<usize> {
    let newline = match context.rest(at).strip_prefix(b"__END__")? {
        [] => 0,
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => return None,
    };
    (at == context.source.start || context.byte(at - 1) == b'\n').then_some(at + "__END__".len() + newline)
}

/// NUL, ^D and ^Z end a source too.
pub fn is_end(context: &Context, at: usize) -> bool {
    matches!(context.byte(at), 0 | 4 | 26) || end_marker(context, at).is_some()
}

pub fn end_of_source(context: &mut Context, at: usize) -> Option<usize> {
    context.findings.data_offset = end_marker(context, at).map(|offset| offset as u32);
    is_end(context, at).then_some(at)
}
