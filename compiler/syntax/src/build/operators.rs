//! Sorts the grammar's flat chains of operands and operators by precedence.

use std::slice;

use super::targets::is_list;
use super::{Builder, Result, error};
use crate::ast::{Call, Node, NodeKind, Span};
use crate::tree::{Rule, Tree};

/// Where a chain stands, which decides whether it can be a command: a call whose arguments have no
/// parentheses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Statement,
    /// A condition, or an operand of `and`, `or` or `not`.
    Expression,
    /// The right side of an assignment that is a statement.
    Assigned,
    OnlyArgument,
    /// Anywhere else: no command can stand here.
    Operand,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Logical,
    Not,
    Match,
    Ternary,
    Range,
    Or,
    And,
    Equality,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Negation,
    Power,
    Unary,
}

/// The operands and operators of `tree`, which is a lone operand if it had nothing else.
pub fn items(tree: &Tree) -> &[Tree] {
    match tree.rule {
        Rule::statement | Rule::rescue_statement | Rule::expression | Rule::value | Rule::value_pattern => {
            &tree.children
        }
        _ => slice::from_ref(tree),
    }
}

/// Whether `operand` has a call with bare arguments at its top, like `a.b c` or `a b do end.c`.
pub fn is_command(operand: &Tree) -> bool {
    match operand.rule {
        Rule::operand => operand.children.iter().any(is_command),
        Rule::function | Rule::method_call | Rule::yield_call | Rule::super_call => {
            operand.child(Rule::command_arguments).is_some()
        }
        Rule::jump => !operand.children.is_empty(),
        Rule::def => operand.child(Rule::endless_body).is_some_and(|body| is_command(&body.children[0])),
        _ => false,
    }
}

fn has_do_block(operand: &Tree) -> bool {
    operand.child(Rule::do_block).is_some()
        || operand.rule == Rule::operand && operand.children.iter().any(has_do_block)
}

/// A call without parentheses or a block.
pub fn plain_call(receiver: Option<Node>, name: &str, arguments: Vec<Node>, message: Span) -> Call {
    Call {
        receiver,
        name: name.to_owned(),
        arguments,
        block: None,
        safe_navigation: false,
        vcall: false,
        parenthesized: false,
        message_offset: message.start,
    }
}

fn operator_call(receiver: Node, name: &str, arguments: Vec<Node>, message: Span) -> NodeKind {
    NodeKind::Call(Box::new(plain_call(Some(receiver), name, arguments, message)))
}

/// Rejects a node that always jumps away, where its value is needed.
pub fn used(node: Node) -> Result<Node> {
    match void_part(&node) {
        Some(span) => error(span, "void value expression: a value is needed here, and this never gives one"),
        None => Ok(node),
    }
}

fn void_part(node: &Node) -> Option<Span> {
    match &node.kind {
        NodeKind::Return(_)
        | NodeKind::Break(_)
        | NodeKind::Next(_)
        | NodeKind::Redo
        | NodeKind::Retry
        | NodeKind::MatchRequired { .. } => Some(node.span),
        NodeKind::Sequence(statements) => void_part(statements.last()?),
        NodeKind::If { then: Some(then), otherwise: Some(otherwise), .. } => {
            void_part(then).filter(|_| void_part(otherwise).is_some())
        }
        NodeKind::Begin(begin) => match (&begin.rescues[..], &begin.otherwise) {
            ([], _) => void_part(&begin.body).or_else(|| void_part(begin.ensure.as_ref()?)),
            (_, Some(otherwise)) => void_part(&begin.body).and_then(|_| void_part(otherwise)),
            (rescues, None) => {
                void_part(&begin.body).filter(|_| rescues.iter().all(|rescue| void_part(&rescue.body).is_some()))
            }
        },
        _ => None,
    }
}

/// A node that is tested, where a range is a flip-flop and a regexp matches the last line read.
pub fn tested(node: Node) -> Node {
    let span = node.span;
    let inner = |node: Box<Node>| Box::new(tested(*node));
    let bound = |node: Option<Box<Node>>| node.map_or_else(|| Box::new(NodeKind::Nil.at(span)), inner);
    let kind = match node.kind {
        NodeKind::And(left, right) => NodeKind::And(inner(left), inner(right)),
        NodeKind::Or(left, right) => NodeKind::Or(inner(left), inner(right)),
        NodeKind::Sequence(statements) if statements.len() == 1 => {
            NodeKind::Sequence(statements.into_iter().map(tested).collect())
        }
        NodeKind::Begin(mut begin) => {
            begin.body = tested(begin.body);
            NodeKind::Begin(begin)
        }
        NodeKind::Range { start, end, exclusive } => {
            NodeKind::FlipFlop { start: bound(start), end: bound(end), exclusive }
        }
        kind @ NodeKind::Regexp { .. } => NodeKind::MatchLastLine(Box::new(kind.at(span))),
        kind => kind,
    };
    kind.at(span)
}

pub fn negation(operand: Node, operator: Span) -> Result<NodeKind> {
    Ok(operator_call(tested(used(operand)?), "!", Vec::new(), operator))
}

impl Builder<'_> {
    /// An expression whose value is needed.
    pub(super) fn value_at(&mut self, tree: &Tree, place: Place) -> Result<Node> {
        used(self.chain(items(tree), place)?)
    }

    pub(super) fn value(&mut self, tree: &Tree) -> Result<Node> {
        self.value_at(tree, Place::Operand)
    }

    pub(super) fn expression(&mut self, tree: &Tree) -> Result<Node> {
        self.value_at(tree, Place::Expression)
    }

    pub(super) fn condition(&mut self, tree: &Tree) -> Result<Node> {
        self.expression(tree).map(tested)
    }

    pub(super) fn chain(&mut self, mut items: &[Tree], place: Place) -> Result<Node> {
        let node = self.climb(&mut items, Precedence::Lowest, place)?;
        items.first().map_or(Ok(node), |extra| self.misplaced(extra))
    }

    /// The precedence of `item` as an operator that follows an operand.
    fn precedence(&self, item: &Tree) -> Option<Precedence> {
        Some(match item.rule {
            Rule::logical => Precedence::Logical,
            Rule::match_required | Rule::match_predicate => Precedence::Match,
            Rule::ternary => Precedence::Ternary,
            Rule::range => Precedence::Range,
            Rule::infix | Rule::short_circuit => match self.text(item.span) {
                "||" => Precedence::Or,
                "&&" => Precedence::And,
                "<" | "<=" | ">" | ">=" => Precedence::Comparison,
                "|" | "^" => Precedence::BitOr,
                "&" => Precedence::BitAnd,
                "<<" | ">>" => Precedence::Shift,
                "+" | "-" => Precedence::Sum,
                "*" | "/" | "%" => Precedence::Product,
                "**" => Precedence::Power,
                _ => Precedence::Equality,
            },
            _ => return None,
        })
    }

    /// Takes from `items` an operand and the operators after it that bind tighter than `floor`.
    fn climb(&mut self, items: &mut &[Tree], floor: Precedence, place: Place) -> Result<Node> {
        self.nested(items[0].span, |builder| {
            let mut previous = (items[0].rule == Rule::open_range).then_some(Precedence::Range);
            let mut left = builder.unary(items, place)?;
            while let [operator, rest @ ..] = *items
                && let Some(precedence) = builder.precedence(operator).filter(|&precedence| precedence > floor)
            {
                if previous == Some(precedence) && matches!(precedence, Precedence::Range | Precedence::Equality) {
                    let sign = builder.text(operator.span);
                    return error(operator.span, format!("`{sign}` cannot be chained here without parentheses"));
                }
                (*items, previous) = (rest, Some(precedence));
                left = builder.binary(left, operator, precedence, items)?;
                builder.wrap(operator.span)?;
            }
            Ok(left)
        })
    }

    fn unary(&mut self, items: &mut &[Tree], place: Place) -> Result<Node> {
        let first = &items[0];
        *items = &items[1..];
        match (first.rule, items.first()) {
            (Rule::prefix | Rule::not | Rule::open_range, _) => self.prefixed(first, items, place),
            (_, Some(suffix)) if matches!(suffix.rule, Rule::assignment | Rule::list_assignment) => {
                *items = &items[1..];
                let assignment = self.assignment(first, suffix, place)?;
                // With several values or targets, the assignment is the whole statement.
                match items.first() {
                    Some(next) if is_list(suffix) || first.rule == Rule::parentheses => self.misplaced(next),
                    _ => Ok(assignment),
                }
            }
            (_, next) => {
                // A command is an operand only once a `do` block has ended it.
                let ends_command = |next: &Tree| next.rule == Rule::logical || has_do_block(first);
                if is_command(first) && (place == Place::Operand || !next.is_none_or(ends_command)) {
                    return error(first.span, "this call needs parentheses around its arguments here");
                }
                self.operand(first)
            }
        }
    }

    fn prefixed(&mut self, prefix: &Tree, items: &mut &[Tree], place: Place) -> Result<Node> {
        let sign = self.text(prefix.span);
        let is_expression = matches!(place, Place::Statement | Place::Expression);
        let (precedence, place) = match sign {
            "not" if place == Place::Operand => {
                return error(prefix.span, "`not` needs parentheses around its operand here");
            }
            "not" => (Precedence::Not, Place::Expression),
            "!" if is_expression && is_command(&items[0]) => (Precedence::Unary, Place::OnlyArgument),
            ".." | "..." => (Precedence::Range, Place::Operand),
            "-" => (Precedence::Negation, Place::Operand),
            _ => (Precedence::Unary, Place::Operand),
        };
        let operand = used(self.climb(items, precedence, place)?)?;
        let span = prefix.span.to(operand.span);
        let kind = match sign {
            "not" | "!" => negation(operand, prefix.span)?,
            ".." | "..." => NodeKind::Range { start: None, end: Some(Box::new(operand)), exclusive: sign == "..." },
            "~" => operator_call(operand, sign, Vec::new(), prefix.span),
            _ => operator_call(operand, &format!("{sign}@"), Vec::new(), prefix.span),
        };
        Ok(kind.at(span))
    }

    fn binary(&mut self, left: Node, operator: &Tree, precedence: Precedence, items: &mut &[Tree]) -> Result<Node> {
        let left = used(left)?;
        let sign = self.text(operator.span);
        let mut span = left.span.to(operator.span);
        let mut right = |builder: &mut Self, floor, place| {
            builder.climb(items, floor, place).inspect(|right| span.end = right.span.end)
        };
        let kind = match precedence {
            Precedence::Match => self.pattern_test(left, operator)?,
            Precedence::Ternary => {
                let mut branch = |index: usize| self.chain(self::items(&operator.children[index]), Place::Operand);
                let (then, otherwise) = (Some(Box::new(branch(0)?)), Some(Box::new(branch(1)?)));
                NodeKind::If { condition: Box::new(tested(left)), then, otherwise }
            }
            Precedence::Logical | Precedence::Or | Precedence::And => {
                let place = if precedence == Precedence::Logical { Place::Expression } else { Place::Operand };
                let join = if matches!(sign, "and" | "&&") { NodeKind::And } else { NodeKind::Or };
                join(Box::new(left), Box::new(right(self, precedence, place)?))
            }
            Precedence::Range => return self.range(left, operator, items),
            _ => {
                let floor = if precedence == Precedence::Power { Precedence::Negation } else { precedence };
                let right = used(right(self, floor, Place::Operand)?)?;
                let is_match = sign == "=~" && matches!(left.kind, NodeKind::Regexp { .. });
                let groups = if is_match { self.findings.captures.remove(&(left.span.end as usize)) } else { None };
                let call = operator_call(left, sign, vec![right], operator.span);
                match groups {
                    Some(groups) => self.match_assign(call.at(span), &groups)?,
                    None => call,
                }
            }
        };
        Ok(kind.at(span))
    }

    fn range(&mut self, start: Node, operator: &Tree, items: &mut &[Tree]) -> Result<Node> {
        let has_end = items.first().is_some_and(|next| self.precedence(next).is_none());
        let end =
            has_end.then(|| used(self.climb(items, Precedence::Range, Place::Operand)?)).transpose()?.map(Box::new);
        let span = start.span.to(end.as_ref().map_or(operator.span, |end| end.span));
        Ok(NodeKind::Range { start: Some(Box::new(start)), end, exclusive: self.text(operator.span) == "..." }.at(span))
    }

    fn match_assign(&self, call: Node, groups: &[Span]) -> Result<NodeKind> {
        let mut names = Vec::new();
        for &group in groups {
            let name = self.variable_name(group)?;
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Ok(NodeKind::MatchAssign { call: Box::new(call), names })
    }
}
