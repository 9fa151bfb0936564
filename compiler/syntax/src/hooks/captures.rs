//! The variables that `/(?<name>.)/ =~ text` declares.

use super::{Context, cut, names, scopes, spacing};
use crate::ast::Span;
use crate::quoting::{is_name_byte, is_name_start};

/// Notes the named groups of a regexp without interpolation, if it is the left side of `=~`.
/// `literal` takes in the delimiters and flags, and `body` does not.
pub fn note(context: &mut Context, literal: Span, body: Span) -> Option<()> {
    let end = literal.end as usize;
    let next = spacing::inline(context, end)?;
    if context.rest(next).starts_with(b"=~") && context.taken_operand != Some(literal.start as usize) {
        let is_extended = context.text()[body.end as usize + 1..end].contains(&b'x');
        let names = group_names(context, body, is_extended)?;
        if !names.is_empty() {
            context.findings.captures.insert(end, names);
            context.regexp_before = Some((next, end));
        }
    }
    Some(())
}

fn group_names(context: &mut Context, body: Span, is_extended: bool) -> Option<Vec<Span>> {
    let source = context.source.text.clone();
    let text = &source.as_bytes()[..body.end as usize];
    let (mut names, mut class_depth) = (Vec::new(), 0_usize);
    let mut at = body.start as usize;
    while at < text.len() {
        match text[at..] {
            [b'\\', ..] => at += 1,
            [b'[', ..] => class_depth += 1,
            [b']', ..] => class_depth = class_depth.saturating_sub(1),
            _ if class_depth > 0 => {}
            [b'#', ..] if is_extended => at = spacing::line_end(context, at),
            [b'(', b'?', b'#', ..] => at = context.scan(at, |byte| byte != b')'),
            [b'(', b'?', b'<' | b'\'', first, ..] if is_name_start(first) || first == b'\\' => {
                let name = Span::new(at + 3, context.scan(at + 3, is_name_byte));
                if matches!(context.rest(name.end as usize), [b'\\', b'\n' | b'\r', ..]) {
                    return context.fail(name, "solder cannot read a group's name that is split across lines");
                }
                if matches!(text.get(name.end as usize), Some(b'>' | b'\''))
                    && !context.source.is_capital(at + 3)
                    && (names::keyword(&text[name.range()]).is_none() || scopes::is_local(context, name))
                {
                    names.push(name);
                }
            }
            _ => {}
        }
        at = spacing::past_heredocs(context, at + 1);
    }
    Some(names)
}

/// Notes that the next operand belongs to the operator before it, so no `=~` can have it.
pub fn taken(context: &mut Context, at: usize) -> Option<usize> {
    context.taken_operand = Some(at);
    Some(at)
}

/// Looks ahead for the `=~` of a regexp that has named groups.
pub fn pending(context: &mut Context, at: usize) -> Option<usize> {
    let (_, regexp_end) = context.regexp_before.take_if(|&mut (operator, _)| operator == at)?;
    context.open_matches.push(regexp_end);
    cut(context, at)
}

pub fn declare(context: &mut Context, at: usize) -> Option<usize> {
    let regexp_end = context.open_matches.pop()?;
    for name in context.findings.captures.get(&regexp_end)?.clone() {
        scopes::declare(context, name);
    }
    cut(context, at)
}
