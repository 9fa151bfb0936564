//! Turns the tree of grammar rules into the syntax tree, and rejects what only looks like Ruby.
//!
//! Each function takes the `Tree` of the rule that it is named for, and relies on the children
//! that `ruby.pest` gives that rule.

mod calls;
mod context;
mod control;
mod definitions;
mod literals;
mod numbers;
mod operators;
mod parameters;
mod patterns;
mod targets;

use std::mem;

use crate::ast::{ConstantBase, ConstantPath, Node, NodeKind, Program, Span};
use crate::hooks::Findings;
use crate::source::{Encoding, Source};
use crate::tree::{Rule, Tree};
use crate::{MAX_DEPTH, SyntaxError};
use context::{OpenScope, ScopeKind};

type Result<T> = std::result::Result<T, SyntaxError>;

struct Builder<'a> {
    source: &'a Source,
    findings: Findings,
    /// The innermost scope, and those around it.
    scope: OpenScope,
    outer_scopes: Vec<OpenScope>,
    /// Each `break`, `next` and `redo` that no loop has claimed yet; a modifier comes after its body.
    loose_jumps: Vec<Span>,
    /// How many constructs enclose the one being built.
    depth: usize,
    /// The height of the tallest thing built so far inside that construct.
    height: usize,
}

pub fn program(source: &Source, tree: &Tree, findings: Findings, options: &crate::Options) -> Result<Program> {
    let mut builder = Builder {
        source,
        findings,
        scope: OpenScope::new(ScopeKind::Program),
        outer_scopes: Vec::new(),
        loose_jumps: Vec::new(),
        depth: 0,
        height: 0,
    };
    let (scope, ()) = builder.scope(ScopeKind::Program, tree, |builder| {
        builder.scope.anonymous = options.anonymous.clone();
        builder.scope.may_yield = options.yields;
        Ok((builder.top_level(&tree.children[1])?, ()))
    })?;
    Ok(Program {
        scope,
        frozen_string_literal: source.frozen_string_literal,
        encoding: source.encoding_name.clone(),
        data_offset: builder.findings.data_offset,
    })
}

fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(SyntaxError::new(span, message))
}

/// Statements as one node.
fn body_of(mut statements: Vec<Node>, span: Span) -> Node {
    match &statements[..] {
        [] => NodeKind::Nil.at(span),
        [_] => statements.remove(0),
        [first, .., last] => {
            let span = first.span.to(last.span);
            NodeKind::Sequence(statements).at(span)
        }
    }
}

impl NodeKind {
    fn at(self, span: Span) -> Node {
        Node { kind: self, span }
    }
}

impl<'a> Builder<'a> {
    /// The source of a keyword, an operator or a number.
    fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.range()]
    }

    /// The keyword with which `tree` starts.
    fn keyword(&self, tree: &Tree) -> &'a str {
        self.text(tree.span).split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
    }

    fn name(&self, span: Span) -> Result<String> {
        match str::from_utf8(&self.source.bytes[span.range()]) {
            Ok(name) if name.is_ascii() || self.source.encoding == Encoding::Utf8 => Ok(name.to_owned()),
            _ => error(span, "a name that is not ASCII must be valid UTF-8, in a UTF-8 file"),
        }
    }

    fn each<T>(&mut self, trees: &[Tree], mut build: impl FnMut(&mut Self, &Tree) -> Result<T>) -> Result<Vec<T>> {
        let mut built = Vec::with_capacity(trees.len());
        for tree in trees {
            built.push(build(self, tree)?);
        }
        Ok(built)
    }

    fn optional<T>(
        &mut self,
        tree: Option<&Tree>,
        build: impl FnOnce(&mut Self, &Tree) -> Result<T>,
    ) -> Result<Option<T>> {
        tree.map(|tree| build(self, tree)).transpose()
    }

    /// Builds one level of nesting, keeping the tree within `MAX_DEPTH`.
    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let siblings = mem::take(&mut self.height);
        self.depth += 1;
        self.check_depth(span)?;
        let built = build(self)?;
        self.depth -= 1;
        self.height = siblings.max(self.height + 1);
        Ok(built)
    }

    /// Notes that what was built so far has become the child of a new node, as in `a.b.c`.
    fn wrap(&mut self, span: Span) -> Result<()> {
        self.height += 1;
        self.check_depth(span)
    }

    fn check_depth(&self, span: Span) -> Result<()> {
        if self.depth + self.height > MAX_DEPTH { Err(SyntaxError::too_deep(span)) } else { Ok(()) }
    }

    fn top_level(&mut self, tree: &Tree) -> Result<Node> {
        let (mut first, mut rest) = (Vec::new(), Vec::new());
        for statement in &tree.children {
            if statement.rule == Rule::at_start {
                first.push(self.top_level(&statement.children[0])?);
            } else {
                rest.push(self.statement(statement)?);
            }
        }
        first.append(&mut rest);
        Ok(body_of(first, tree.span))
    }

    fn statements(&mut self, tree: &Tree) -> Result<Node> {
        Ok(body_of(self.each(&tree.children, Self::statement)?, tree.span))
    }

    fn primary(&mut self, tree: &Tree) -> Result<Node> {
        let kind = match tree.rule {
            Rule::local | Rule::known_local => self.local_read(self.name(tree.span)?, tree.span)?,
            Rule::function => self.function(&tree.children[0], &tree.children[1..])?,
            Rule::function_name => self.function(tree, &[])?,
            Rule::instance_variable => NodeKind::InstanceVariableRead(self.name(tree.span)?),
            Rule::class_variable => NodeKind::ClassVariableRead(self.name(tree.span)?),
            Rule::global => self.global(tree)?,
            Rule::constant => self.constant(ConstantBase::Lexical, tree)?,
            Rule::top_constant => self.constant(ConstantBase::Top, &tree.children[0])?,
            Rule::parentheses => NodeKind::Sequence(self.each(&tree.children[0].children, Self::statement)?),
            Rule::keyword_value => self.keyword_value(tree)?,
            Rule::number => numbers::number(self.text(tree.span), tree.span)?,
            Rule::strings => self.strings(tree)?,
            Rule::symbol => self.symbol(Span { start: tree.span.start + 1, ..tree.span })?,
            Rule::defined_name => self.symbol(tree.span)?,
            Rule::delimited => self.delimited(tree)?,
            Rule::words => self.words(tree)?,
            Rule::array => self.array(tree)?,
            Rule::hash => self.hash(tree)?,
            Rule::lambda => NodeKind::Lambda(self.block(tree)?),
            Rule::jump => self.jump(tree)?,
            Rule::yield_call => self.yield_call(tree)?,
            Rule::super_call => self.super_call(tree)?,
            Rule::defined => self.defined(tree)?,
            Rule::not_call => self.not_call(tree)?,
            Rule::if_expression => self.if_expression(tree)?,
            Rule::while_loop => self.while_loop(tree)?,
            Rule::for_loop => self.for_loop(tree)?,
            Rule::case => self.case(tree)?,
            Rule::begin => self.begin(&tree.children[0])?,
            Rule::def => self.def(tree)?,
            Rule::class | Rule::module => self.class_or_module(tree)?,
            Rule::singleton_class => self.singleton_class(tree)?,
            Rule::alias => self.alias(tree)?,
            Rule::undef => NodeKind::Undef(self.each(&tree.children, Self::primary)?),
            Rule::at_exit => self.at_exit(tree)?,
            Rule::at_start => return error(tree.span, "`BEGIN` can only be used at the top level of a file"),
            _ => return self.misplaced(tree),
        };
        Ok(kind.at(tree.span))
    }

    fn misplaced<T>(&self, tree: &Tree) -> Result<T> {
        let source = String::from_utf8_lossy(&self.source.bytes[tree.span.range()]);
        let start = source.split_whitespace().next().unwrap_or_default();
        error(tree.span, format!("`{start}` was not expected here"))
    }

    fn constant(&self, base: ConstantBase, name: &Tree) -> Result<NodeKind> {
        Ok(NodeKind::ConstantRead(ConstantPath { base, name: self.name(name.span)? }))
    }

    fn global(&self, tree: &Tree) -> Result<NodeKind> {
        let name = self.name(tree.span)?;
        Ok(match *name.as_bytes() {
            [_, b'1'..=b'9', ..] => {
                NodeKind::NumberedReference(name[1..].parse().ok().filter(|&n| n < 1 << 30).unwrap_or(0))
            }
            [_, sign @ (b'&' | b'`' | b'\'' | b'+')] => NodeKind::BackReference(sign.into()),
            _ => NodeKind::GlobalRead(name),
        })
    }

    fn keyword_value(&mut self, tree: &Tree) -> Result<NodeKind> {
        Ok(match self.text(tree.span) {
            "nil" => NodeKind::Nil,
            "true" => NodeKind::True,
            "false" => NodeKind::False,
            "self" => NodeKind::SelfValue,
            "__FILE__" => NodeKind::SourceFile,
            "__LINE__" => NodeKind::SourceLine,
            "__ENCODING__" => NodeKind::SourceEncoding,
            "redo" => {
                self.note_loop_jump(tree.span);
                NodeKind::Redo
            }
            _ => self.check_retry(tree.span).map(|()| NodeKind::Retry)?,
        })
    }
}
