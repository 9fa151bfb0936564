//! Which names are local variables at each point of the source.

use rustc_hash::FxHashSet;

use super::{Context, cut, lookahead, names, spacing};
use crate::ast::Span;
use crate::quoting::is_name_byte;

#[derive(Default)]
pub struct Scope {
    start: usize,
    is_block: bool,
    names: FxHashSet<Box<[u8]>>,
    declarations: Vec<Span>,
}

impl Scope {
    /// The scope around the program, which holds the variables that `eval` can see.
    pub fn outer(locals: &[String]) -> Scope {
        Scope { names: locals.iter().map(|name| name.as_bytes().into()).collect(), ..Scope::default() }
    }
}

/// The outer scope and the program's.
const TOP_LEVEL_SCOPES: usize = 2;

pub fn open(context: &mut Context, at: usize) -> Option<usize> {
    context.scopes.push(Scope { start: at, ..Scope::default() });
    cut(context, at)
}

pub fn open_block(context: &mut Context, at: usize) -> Option<usize> {
    context.scopes.push(Scope { start: at, is_block: true, ..Scope::default() });
    cut(context, at)
}

pub fn close(context: &mut Context, at: usize) -> Option<usize> {
    let scope = context.scopes.pop()?;
    context.findings.locals.insert(scope.start, scope.declarations);
    cut(context, at)
}

pub fn is_local(context: &Context, name: Span) -> bool {
    let name = &context.source.bytes[name.range()];
    for (index, scope) in context.scopes.iter().enumerate().rev() {
        if scope.names.contains(name) {
            return true;
        }
        if !scope.is_block && index >= TOP_LEVEL_SCOPES {
            break;
        }
    }
    // Numbered parameters are read like variables everywhere, even outside a block.
    matches!(name, [b'_', b'1'..=b'9'])
}

/// Declares `name` in the innermost scope, hiding any variable of that name further out.
fn declare_here(context: &mut Context, name: Span) {
    if let Some(scope) = context.scopes.last_mut()
        && scope.names.insert(context.source.bytes[name.range()].into())
    {
        scope.declarations.push(name);
    }
}

pub fn declare(context: &mut Context, name: Span) {
    if !is_local(context, name) {
        declare_here(context, name);
    }
}

/// The name of a variable that is in scope.
pub fn local_name(context: &mut Context, at: usize) -> Option<usize> {
    let end = at + names::word(context, at).len();
    is_local(context, Span::new(at, end)).then_some(end)
}

/// A variable that is in scope, unless arguments or a block make it a call all the same.
pub fn local_read(context: &mut Context, at: usize) -> Option<usize> {
    let end = local_name(context, at)?;
    let next = spacing::inline(context, end)?;
    if lookahead::is_plainly_argument(context, next) {
        context.name_after_local = Some(next + names::word(context, next).len());
        return None;
    }
    lookahead::block_start(context, next).is_none().then_some(end)
}

/// The name in the `key:` or `"key":` that ends at `at`.
fn label_before(context: &Context, at: usize) -> Span {
    let end = at - 1 - usize::from(matches!(context.byte(at - 2), b'"' | b'\''));
    Span::new(end - context.text()[..end].iter().rev().take_while(|&&byte| is_name_byte(byte)).count(), end)
}

/// Whether the shorthand `key:` just read stands for a variable rather than a call.
pub fn label_is_local(context: &mut Context, at: usize) -> Option<usize> {
    is_local(context, label_before(context, at)).then_some(at)
}

/// Reads and declares a variable's name, if `follows` accepts the next token.
fn declare_if(context: &mut Context, at: usize, follows: impl Fn(&mut Context, usize) -> bool) -> Option<usize> {
    let end = names::plain(context, at)?;
    let next = spacing::inline(context, end)?;
    if !follows(context, next) || names::variable(context, at).is_none() {
        return None;
    }
    declare(context, Span::new(at, end));
    cut(context, end)
}

/// A variable that a pattern binds.
pub fn declare_variable(context: &mut Context, at: usize) -> Option<usize> {
    declare_if(context, at, |_, _| true)
}

/// A variable that is a whole target, and not the receiver in one.
pub fn declare_target(context: &mut Context, at: usize) -> Option<usize> {
    declare_if(context, at, |context, next| {
        !matches!(context.byte(next), b'.' | b'&' | b':' | b'[' | b'(')
            && lookahead::block_start(context, next).is_none()
    })
}

pub fn declare_before_assignment(context: &mut Context, at: usize) -> Option<usize> {
    declare_if(context, at, |context, next| lookahead::assign_sign(context, next).is_some())
}

/// The first variable of `a, b = c`.
pub fn declare_before_comma(context: &mut Context, at: usize) -> Option<usize> {
    declare_if(context, at, |context, next| context.byte(next) == b',')
}

pub fn declare_parameter(context: &mut Context, at: usize) -> Option<usize> {
    let end = names::variable(context, at)?;
    declare_here(context, Span::new(at, end));
    cut(context, end)
}

/// The keyword parameter just read.
pub fn declare_label(context: &mut Context, at: usize) -> Option<usize> {
    declare_here(context, label_before(context, at));
    cut(context, at)
}

/// The key just read in a pattern, which has no pattern of its own.
pub fn declare_key(context: &mut Context, at: usize) -> Option<usize> {
    declare(context, label_before(context, at));
    cut(context, at)
}
