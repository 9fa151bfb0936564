//! Statements and control flow.

use std::mem;

use super::calls::with_hash;
use super::operators::{Place, items, negation};
use super::{Builder, Result, error};
use crate::ast::{Begin, Node, NodeKind, Rescue, Span, When};
use crate::tree::{Rule, Tree};

fn is_modifier(tree: &Tree) -> bool {
    matches!(
        tree.rule,
        Rule::if_modifier | Rule::unless_modifier | Rule::while_modifier | Rule::until_modifier | Rule::rescue_modifier
    )
}

/// `body rescue fallback`
pub fn rescue_modifier(body: Node, fallback: Node, modifier: Span) -> Node {
    let span = body.span.to(modifier);
    let rescues = vec![Rescue { classes: Vec::new(), target: None, body: fallback, span: modifier }];
    NodeKind::Begin(Box::new(Begin { body, rescues, otherwise: None, ensure: None })).at(span)
}

fn conditional(condition: Node, then: Node, otherwise: Option<Node>, is_unless: bool) -> NodeKind {
    let (then, otherwise) = (Some(Box::new(then)), otherwise.map(Box::new));
    let (then, otherwise) = if is_unless { (otherwise, then) } else { (then, otherwise) };
    NodeKind::If { condition: Box::new(condition), then, otherwise }
}

impl Builder<'_> {
    pub(super) fn statement(&mut self, tree: &Tree) -> Result<Node> {
        let items = items(tree);
        let (head, modifiers) =
            items.split_at(items.len() - items.iter().rev().take_while(|item| is_modifier(item)).count());
        let unmodified = |builder: &mut Self| match head {
            [first, more] if more.rule == Rule::more_targets => builder.multiple_assignment(first, more),
            _ => builder.chain(head, Place::Statement),
        };
        if modifiers.is_empty() {
            return unmodified(self);
        }
        self.nested(tree.span, |builder| {
            let outer_jumps = builder.loose_jumps.len();
            let mut node = unmodified(builder)?;
            let mut is_begin = matches!(head, [only] if only.rule == Rule::begin);
            for modifier in modifiers {
                let (operand, span) = (&modifier.children[0], tree.span.to(modifier.span));
                node = match modifier.rule {
                    Rule::if_modifier | Rule::unless_modifier => {
                        conditional(builder.condition(operand)?, node, None, modifier.rule == Rule::unless_modifier)
                            .at(span)
                    }
                    Rule::rescue_modifier => {
                        rescue_modifier(node, builder.in_rescue(|builder| builder.statement(operand))?, modifier.span)
                    }
                    rule => {
                        let (condition, body) = (Box::new(builder.condition(operand)?), Box::new(node));
                        builder.loose_jumps.truncate(outer_jumps);
                        NodeKind::While { condition, body, until: rule == Rule::until_modifier, body_first: is_begin }
                            .at(span)
                    }
                };
                is_begin = false;
                builder.wrap(modifier.span)?;
            }
            Ok(node)
        })
    }

    /// The statements of an `else` or `ensure` clause, if `tree` has that clause.
    pub(super) fn clause(&mut self, tree: &Tree, rule: Rule) -> Result<Option<Node>> {
        self.optional(tree.child(rule).map(|clause| &clause.children[0]), Self::statements)
    }

    pub(super) fn if_expression(&mut self, tree: &Tree) -> Result<NodeKind> {
        let is_unless = self.keyword(tree) == "unless";
        let (condition, then) = (self.condition(&tree.children[0])?, self.statements(&tree.children[1])?);
        let mut branches = Vec::new();
        for clause in tree.all(Rule::elsif_clause) {
            if is_unless {
                return error(clause.span, "`unless` cannot have an `elsif`");
            }
            branches.push((self.condition(&clause.children[0])?, self.statements(&clause.children[1])?, clause.span));
        }
        let mut otherwise = self.clause(tree, Rule::else_clause)?;
        for (condition, then, span) in branches.into_iter().rev() {
            otherwise = Some(conditional(condition, then, otherwise, false).at(span.to(tree.span)));
            self.wrap(span)?;
        }
        Ok(conditional(condition, then, otherwise, is_unless))
    }

    pub(super) fn while_loop(&mut self, tree: &Tree) -> Result<NodeKind> {
        self.in_loop(|builder| {
            let condition = Box::new(builder.condition(&tree.children[0])?);
            let body = Box::new(builder.statements(&tree.children[1])?);
            Ok(NodeKind::While { condition, body, until: builder.keyword(tree) == "until", body_first: false })
        })
    }

    pub(super) fn for_loop(&mut self, tree: &Tree) -> Result<NodeKind> {
        let target = match &tree.children[0].children[..] {
            [only] if only.rule != Rule::splat_target => self.target(only)?,
            several => self.targets(&several[0], &several[1..])?,
        };
        let collection = Box::new(self.expression(&tree.children[1])?);
        let body = Box::new(self.in_loop(|builder| builder.statements(&tree.children[2]))?);
        Ok(NodeKind::For { target, collection, body })
    }

    pub(super) fn case(&mut self, tree: &Tree) -> Result<NodeKind> {
        let subject = tree.children.first().filter(|first| !matches!(first.rule, Rule::when_clause | Rule::in_clause));
        let subject = self.optional(subject, Self::expression)?.map(Box::new);
        let clauses = &tree.children[subject.iter().count()..tree.children.len() - tree.all(Rule::else_clause).count()];
        if clauses[0].rule == Rule::when_clause {
            let whens = self.each(clauses, Self::when_clause)?;
            return Ok(NodeKind::Case {
                subject,
                whens,
                otherwise: self.clause(tree, Rule::else_clause)?.map(Box::new),
            });
        }
        let Some(subject) = subject else {
            return error(tree.span, "a `case` with `in` clauses needs a value to match");
        };
        let clauses = self.each(clauses, Self::in_clause)?;
        Ok(NodeKind::CaseIn { subject, clauses, otherwise: self.clause(tree, Rule::else_clause)?.map(Box::new) })
    }

    fn when_clause(&mut self, tree: &Tree) -> Result<When> {
        let (values, body) = tree.children.split_at(tree.children.len() - 1);
        Ok(When { values: self.each(values, Self::element)?, body: self.statements(&body[0])? })
    }

    /// The body of a method, class or `do` block, which is a `Begin` only if it has clauses.
    pub(super) fn body(&mut self, tree: &Tree) -> Result<Node> {
        match (tree.rule, &tree.children[..]) {
            (Rule::statements, _) => self.statements(tree),
            (_, [statements]) => self.statements(statements),
            _ => Ok(self.begin(tree)?.at(tree.span)),
        }
    }

    pub(super) fn begin(&mut self, tree: &Tree) -> Result<NodeKind> {
        let body = self.statements(&tree.children[0])?;
        let rescues = self.each(&tree.children[1..=tree.all(Rule::rescue_clause).count()], Self::rescue_clause)?;
        if let Some(clause) = tree.child(Rule::else_clause).filter(|_| rescues.is_empty()) {
            return error(clause.span, "else without rescue is useless");
        }
        let (otherwise, ensure) = (self.clause(tree, Rule::else_clause)?, self.clause(tree, Rule::ensure_clause)?);
        Ok(NodeKind::Begin(Box::new(Begin { body, rescues, otherwise, ensure })))
    }

    fn rescue_clause(&mut self, tree: &Tree) -> Result<Rescue> {
        let target = tree.child(Rule::rescue_target).map(|target| &target.children[0]);
        if let Some(target) = target.filter(|target| target.rule == Rule::parentheses) {
            return self.misplaced(target);
        }
        let last = tree.children.len() - 1;
        Ok(Rescue {
            classes: self.each(&tree.children[..last - target.iter().count()], Self::element)?,
            target: self.optional(target, Self::target)?,
            body: self.in_rescue(|builder| builder.statements(&tree.children[last]))?,
            span: tree.span,
        })
    }

    pub(super) fn jump(&mut self, tree: &Tree) -> Result<NodeKind> {
        if let Some(first) = tree.children.first()
            && (first.rule == Rule::labelled || first.child(Rule::quoted_label_end).is_some())
        {
            return error(first.span, "a hash that starts with `key:` needs braces here");
        }
        let mut values = self.blockless_arguments(tree)?;
        let value = match &mut values[..] {
            [] => None,
            [Node { kind: NodeKind::Keywords(pairs), span }] => Some(NodeKind::Hash(mem::take(pairs)).at(*span)),
            [only] if !matches!(only.kind, NodeKind::Splat(_)) => values.pop(),
            _ => Some(NodeKind::Array(with_hash(values)).at(tree.children[0].span.to(tree.span))),
        };
        let keyword = self.keyword(tree);
        let span = Span { end: tree.span.start + keyword.len() as u32, ..tree.span };
        if keyword == "return" {
            return self.check_return(span).map(|()| NodeKind::Return(value.map(Box::new)));
        }
        self.note_loop_jump(span);
        Ok(if keyword == "break" { NodeKind::Break(value.map(Box::new)) } else { NodeKind::Next(value.map(Box::new)) })
    }

    /// In `defined?(a)` and `not(a)` the parentheses are the keyword's, and do not group.
    fn keyword_operand(&mut self, keyword: &Tree) -> Result<Node> {
        let operand = &keyword.children[0];
        let is_attached = !self.text(keyword.span).trim_start_matches("defined?").starts_with([' ', '\t']);
        match &operand.children[..] {
            [inside] if operand.rule == Rule::parentheses && is_attached && inside.children.len() == 1 => {
                self.statements(inside)
            }
            _ => self.chain(items(operand), Place::Operand),
        }
    }

    pub(super) fn defined(&mut self, tree: &Tree) -> Result<NodeKind> {
        let before = mem::replace(&mut self.scope.in_defined, true);
        let operand = self.keyword_operand(tree)?;
        self.scope.in_defined = before;
        Ok(NodeKind::Defined(Box::new(operand)))
    }

    pub(super) fn not_call(&mut self, tree: &Tree) -> Result<NodeKind> {
        negation(self.keyword_operand(tree)?, tree.span)
    }

    pub(super) fn at_exit(&mut self, tree: &Tree) -> Result<NodeKind> {
        Ok(NodeKind::AtExit(Box::new(self.in_loop(|builder| builder.statements(&tree.children[0]))?)))
    }
}
