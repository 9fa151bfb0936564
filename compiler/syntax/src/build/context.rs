//! What the enclosing scopes allow: jumps, definitions, implicit and anonymous parameters.

use std::{iter, mem};

use super::operators::plain_call;
use super::{Builder, Result, error};
use crate::ast::{Call, IT, Node, NodeKind, Scope, Span};
use crate::tree::{Rule, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Program,
    Method,
    Class,
    SingletonClass,
    Block,
}

pub struct OpenScope {
    kind: ScopeKind,
    pub has_parameters: bool,
    /// The anonymous parameters, by their signs: `*`, `**`, `&` and `...`.
    pub anonymous: Vec<&'static str>,
    /// The highest of `_1` to `_9` in use, or zero.
    pub numbered: u8,
    pub uses_it: bool,
    inner_block_is_numbered: bool,
    pub in_rescue: bool,
    /// Nothing inside `defined?` is run, so any jump may stand there.
    pub in_defined: bool,
    /// It is a string of code that may be run in a method.
    pub may_yield: bool,
}

impl OpenScope {
    pub fn new(kind: ScopeKind) -> OpenScope {
        OpenScope {
            kind,
            has_parameters: false,
            anonymous: Vec::new(),
            numbered: 0,
            uses_it: false,
            inner_block_is_numbered: false,
            in_rescue: false,
            in_defined: false,
            may_yield: false,
        }
    }
}

fn parameter_number(name: &str) -> Option<u8> {
    match *name.as_bytes() {
        [b'_', digit @ b'1'..=b'9'] => Some(digit - b'0'),
        _ => None,
    }
}

pub fn check_unreserved(name: &str, span: Span) -> Result<()> {
    match parameter_number(name) {
        Some(_) => error(span, format!("{name} is reserved for numbered parameters")),
        None => Ok(()),
    }
}

impl Builder<'_> {
    /// Builds the scope that `owner` opens. `build` gives its body and whatever else lies inside.
    pub(super) fn scope<T>(
        &mut self,
        kind: ScopeKind,
        owner: &Tree,
        build: impl FnOnce(&mut Self) -> Result<(Node, T)>,
    ) -> Result<(Scope, T)> {
        let outer_jumps = mem::take(&mut self.loose_jumps);
        self.outer_scopes.push(mem::replace(&mut self.scope, OpenScope::new(kind)));
        let (body, extra) = build(self)?;
        let outer = self.outer_scopes.pop().expect("pushed above");
        let inner = mem::replace(&mut self.scope, outer);
        self.scope.inner_block_is_numbered |=
            kind == ScopeKind::Block && (inner.numbered > 0 || inner.inner_block_is_numbered);

        if let Some(&jump) = mem::replace(&mut self.loose_jumps, outer_jumps).first()
            && kind != ScopeKind::Block
        {
            return error(jump, format!("`{}` can only be used inside a loop or a block", self.text(jump)));
        }

        let mut locals: Vec<String> = (1..=inner.numbered).map(|number| format!("_{number}")).collect();
        locals.extend(inner.uses_it.then(|| IT.to_owned()));
        let marker = owner.child(Rule::scope).or_else(|| owner.child(Rule::block_scope));
        let declarations = marker.and_then(|marker| self.findings.locals.remove(&(marker.span.start as usize)));
        for span in declarations.unwrap_or_default() {
            locals.push(self.variable_name(span)?);
        }
        Ok((Scope { locals, body: Box::new(body) }, extra))
    }

    /// The name of a variable that is given a value.
    pub(super) fn variable_name(&self, span: Span) -> Result<String> {
        let name = self.name(span)?;
        check_unreserved(&name, span)?;
        Ok(name)
    }

    /// From the innermost outwards.
    fn scopes(&self) -> impl Iterator<Item = &OpenScope> {
        iter::once(&self.scope).chain(self.outer_scopes.iter().rev())
    }

    /// The blocks around this point, from the innermost up to the method or class that holds them.
    fn blocks(&self) -> impl Iterator<Item = &OpenScope> {
        self.scopes().take_while(|scope| scope.kind == ScopeKind::Block)
    }

    /// The innermost scope that is not a block.
    fn home(&self) -> &OpenScope {
        self.scopes().find(|scope| scope.kind != ScopeKind::Block).unwrap_or(&self.scope)
    }

    pub(super) fn in_method(&self) -> bool {
        self.home().kind == ScopeKind::Method
    }

    pub(super) fn local_read(&mut self, name: String, span: Span) -> Result<NodeKind> {
        if let Some(number) = parameter_number(&name) {
            if self.scope.kind != ScopeKind::Block {
                return Ok(NodeKind::Call(Box::new(Call { vcall: true, ..plain_call(None, &name, Vec::new(), span) })));
            } else if self.scope.has_parameters {
                return error(span, format!("`{name}` cannot be used when an ordinary parameter is defined"));
            } else if self.scope.uses_it {
                return error(span, "numbered parameters are not allowed when 'it' is already used");
            } else if self.scope.inner_block_is_numbered || self.blocks().skip(1).any(|block| block.numbered > 0) {
                return error(span, "a numbered parameter is already used in a block around or inside this one");
            }
            self.scope.numbered = self.scope.numbered.max(number);
        }
        Ok(NodeKind::LocalRead(name))
    }

    /// A bare `it` that is not a variable: the parameter of the block that it stands in, if any.
    pub(super) fn implicit_it(&mut self, span: Span) -> Result<Option<NodeKind>> {
        if self.scope.kind != ScopeKind::Block {
            return Ok(None);
        } else if self.scope.has_parameters {
            return error(span, "`it` cannot be used when an ordinary parameter is defined");
        } else if self.scope.numbered > 0 {
            return error(span, "'it' is not allowed when a numbered parameter is already used");
        }
        self.scope.uses_it = true;
        Ok(Some(NodeKind::LocalRead(IT.to_owned())))
    }

    /// Checks that a bare `*`, `**`, `&` or `...` has a parameter to pass on.
    pub(super) fn check_anonymous(&self, sign: &str, span: Span) -> Result<()> {
        if !self.home().anonymous.contains(&sign) {
            error(span, format!("the enclosing method has no anonymous `{sign}` parameter to pass on"))
        } else if self.blocks().any(|block| block.anonymous.contains(&sign)) {
            let sort = match sign {
                "*" => "rest",
                "**" => "keyword rest",
                _ => "block",
            };
            error(span, format!("anonymous {sort} parameter is also used within block, so `{sign}` is ambiguous here"))
        } else {
            Ok(())
        }
    }

    pub(super) fn note_loop_jump(&mut self, keyword: Span) {
        if !self.scope.in_defined {
            self.loose_jumps.push(keyword);
        }
    }

    /// Builds something inside which `break`, `next` and `redo` are at home.
    pub(super) fn in_loop<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.loose_jumps.len();
        let built = build(self)?;
        self.loose_jumps.truncate(before);
        Ok(built)
    }

    pub(super) fn in_rescue<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = mem::replace(&mut self.scope.in_rescue, true);
        let built = build(self)?;
        self.scope.in_rescue = before;
        Ok(built)
    }

    pub(super) fn check_retry(&self, span: Span) -> Result<()> {
        if self.scope.in_rescue || self.scope.in_defined {
            return Ok(());
        }
        error(span, "`retry` can only be used inside a `rescue` clause")
    }

    pub(super) fn check_return(&self, span: Span) -> Result<()> {
        let target = self.scopes().find(|scope| scope.kind != ScopeKind::SingletonClass).unwrap_or(&self.scope);
        let is_valid = match target.kind {
            ScopeKind::Program => self.scope.kind == ScopeKind::Program,
            kind => kind != ScopeKind::Class,
        };
        if is_valid || self.scope.in_defined {
            Ok(())
        } else {
            error(span, "`return` cannot be used in a class or module body")
        }
    }

    pub(super) fn check_yield(&self, span: Span) -> Result<()> {
        let in_defined = self.home().in_defined || self.blocks().any(|block| block.in_defined);
        if self.in_method() || self.home().may_yield || in_defined {
            return Ok(());
        }
        error(span, "Invalid yield: it can only be used inside a method")
    }
}
