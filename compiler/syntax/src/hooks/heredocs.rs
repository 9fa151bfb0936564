//! Heredocs. The body is parsed as soon as the opener is read, so that its code sees the variables
//! that are in scope there; the line's end then leads past the body.

use super::literals::Literal;
use super::{Context, cut, match_rule, spacing};
use crate::ast::Span;
use crate::quoting::{HeredocOpener, is_space};
use crate::tree::Rule;

/// Heredocs inside the interpolations of heredocs: each level is a parse of its own.
const MAX_NESTING: usize = 200;

pub fn opener(context: &mut Context, at: usize) -> Option<usize> {
    let heredoc = HeredocOpener::read(context.text(), at)?;
    let span = Span::new(at, heredoc.end);
    let next_line = context.text().len().min(spacing::line_end(context, heredoc.end) + 1);
    let body_start = spacing::past_heredocs(context, next_line);
    if context.literals.len() > MAX_NESTING {
        return context.fail(span, "this heredoc is nested too deeply");
    }

    context.literals.push(Literal::new(span, heredoc.quoting, Some(heredoc)));
    match match_rule(context, Rule::heredoc_body, body_start) {
        Ok(body) => {
            context.heredoc_ends.insert(next_line, body.span.end as usize);
            context.findings.heredocs.insert(at, body);
            (context.furthest, context.last_spacing) = (heredoc.end, None);
            cut(context, heredoc.end)
        }
        Err(failure) => {
            let error = context.explain(failure);
            context.fail(error.span, error.message)
        }
    }
}

/// The offset after the line at `at`, if that line ends the heredoc `literal`.
pub fn terminator_end(context: &Context, literal: &Literal, at: usize) -> Option<usize> {
    let heredoc = literal.heredoc.filter(|_| literal.at_line_start)?;
    let end = spacing::line_end(context, at);
    let line = &context.source.bytes[at..end];
    let line = line.strip_suffix(b"\r").filter(|_| end < context.text().len()).unwrap_or(line);
    let indentation = line.strip_suffix(&context.source.bytes[heredoc.name.0..heredoc.name.1])?;
    let matches = indentation.iter().all(|&byte| heredoc.indented && is_space(byte));
    (matches && at < context.text().len()).then(|| context.text().len().min(end + 1))
}

pub fn terminator(context: &mut Context, at: usize) -> Option<usize> {
    let literal = context.literals.pop()?;
    match terminator_end(context, &literal, at) {
        Some(end) => cut(context, end),
        None => context.fail(literal.opener, "this heredoc is never closed"),
    }
}
