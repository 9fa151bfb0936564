//! Assignments, and the things that can be assigned to.

use super::control::rescue_modifier;
use super::operators::{Place, is_command, items, used};
use super::{Builder, Result, error};
use crate::ast::{AssignOperator, Call, Node, NodeKind, Target, TargetKind};
use crate::quoting::is_name_byte;
use crate::tree::{Rule, Tree};

/// The values on the right of an assignment, and the `rescue` after them.
fn right_side(tree: &Tree) -> (&[Tree], Option<&Tree>) {
    let rescue = tree.child(Rule::rescue_value);
    let first = tree.all(Rule::assign_operator).count();
    (&tree.children[first..tree.children.len() - rescue.iter().count()], rescue)
}

/// Whether the right side of an assignment makes an array: `a = 1, 2` or `a = *b`.
pub fn is_list(assignment: &Tree) -> bool {
    !matches!(right_side(assignment).0, [only] if only.rule != Rule::splat)
}

impl Builder<'_> {
    pub(super) fn assignment(&mut self, left: &Tree, suffix: &Tree, place: Place) -> Result<Node> {
        let sign = self.text(suffix.children[0].span);
        let target = if sign == "=" { self.target(left)? } else { self.updated_target(left)? };
        let is_multiple = matches!(target.kind, TargetKind::Multiple(_));
        if sign != "=" && (is_list(suffix) || is_multiple) {
            return error(suffix.span, format!("`{sign}` takes one target and one value"));
        } else if is_multiple && suffix.rule != Rule::list_assignment {
            return error(left.span, "an assignment to several targets must be a statement of its own");
        }
        let place = if matches!(place, Place::Statement | Place::Assigned) { Place::Assigned } else { Place::Operand };
        let value = Box::new(self.assigned_value(suffix, place)?);
        let operator = match sign.trim_end_matches('=') {
            "" => return Ok(NodeKind::Assign { target, value }.at(left.span.to(suffix.span))),
            "&&" => AssignOperator::And,
            "||" => AssignOperator::Or,
            name => AssignOperator::Binary(name.to_owned()),
        };
        Ok(NodeKind::OperatorAssign { target, operator, value }.at(left.span.to(suffix.span)))
    }

    /// Also the body of `def a = b`, which is written the same way but need not give a value.
    pub(super) fn right_side(&mut self, tree: &Tree, place: Place) -> Result<Node> {
        let (values, rescue) = right_side(tree);
        let value = if is_list(tree) {
            NodeKind::Array(self.each(values, Self::element)?).at(values[0].span.to(values[values.len() - 1].span))
        } else {
            self.chain(items(&values[0]), place)?
        };
        let Some(rescue) = rescue else { return Ok(value) };
        // After a command, or several targets, what follows `rescue` is a statement.
        let is_statement = tree.rule == Rule::assigned_values || is_command(&values[0]);
        let place = if is_statement { Place::Statement } else { Place::Operand };
        let fallback = self.in_rescue(|builder| builder.chain(items(&rescue.children[0]), place))?;
        Ok(rescue_modifier(value, fallback, rescue.span))
    }

    fn assigned_value(&mut self, tree: &Tree, place: Place) -> Result<Node> {
        used(self.right_side(tree, place)?)
    }

    /// `a, b = c`: the first target, and the `more_targets` after it.
    pub(super) fn multiple_assignment(&mut self, first: &Tree, more: &Tree) -> Result<Node> {
        let Some(values) = more.child(Rule::assigned_values) else {
            return error(first.span.to(more.span), "these targets need `=` and a value");
        };
        let target = self.targets(first, &more.children[..more.children.len() - 1])?;
        let value = Box::new(self.assigned_value(values, Place::OnlyArgument)?);
        Ok(NodeKind::Assign { target, value }.at(first.span.to(more.span)))
    }

    pub(super) fn targets(&mut self, first: &Tree, others: &[Tree]) -> Result<Target> {
        let mut targets = Vec::new();
        let mut has_splat = false;
        for tree in std::iter::once(first).chain(others) {
            if has_splat && matches!(tree.rule, Rule::splat_target | Rule::trailing_comma) {
                return error(tree.span, "only one target can have `*`, and no comma can end the list after it");
            }
            has_splat |= tree.rule == Rule::splat_target;
            if tree.rule != Rule::trailing_comma {
                targets.push(self.nested(tree.span, |builder| builder.one_of_several(tree))?);
            }
        }
        Ok(Target { kind: TargetKind::Multiple(targets), span: first.span.to(others.last().unwrap_or(first).span) })
    }

    fn one_of_several(&mut self, tree: &Tree) -> Result<Target> {
        let target = match tree.rule {
            Rule::splat_target => {
                let inner = self.optional(tree.children.first(), Self::one_of_several)?;
                Target { kind: TargetKind::Splat(inner.map(Box::new)), span: tree.span }
            }
            _ => self.target(tree)?,
        };
        match &target.kind {
            TargetKind::Attribute { safe_navigation: true, .. } => {
                error(tree.span, "`&.` cannot be used among several targets")
            }
            TargetKind::Splat(Some(inner)) if matches!(inner.kind, TargetKind::Multiple(_)) => self.misplaced(tree),
            _ => Ok(target),
        }
    }

    pub(super) fn target(&mut self, tree: &Tree) -> Result<Target> {
        let target = self.updated_target(tree)?;
        if matches!(target.kind, TargetKind::Constant(_)) && self.in_method() {
            return error(tree.span, "dynamic constant assignment: a constant cannot be assigned inside a method");
        }
        Ok(target)
    }

    /// The target of `+=` or `||=`, which can be a constant even inside a method.
    fn updated_target(&mut self, tree: &Tree) -> Result<Target> {
        let kind = match tree.rule {
            Rule::assigned_local | Rule::first_target | Rule::local_target => {
                TargetKind::Local(self.variable_name(tree.span)?)
            }
            Rule::parentheses => return self.parenthesized_targets(tree),
            _ => {
                let is_index = tree.children.last().is_some_and(|last| last.rule == Rule::index);
                match self.operand(tree)?.kind {
                    NodeKind::InstanceVariableRead(name) => TargetKind::InstanceVariable(name),
                    NodeKind::ClassVariableRead(name) => TargetKind::ClassVariable(name),
                    NodeKind::GlobalRead(name) => TargetKind::Global(name),
                    NodeKind::ConstantRead(path) => TargetKind::Constant(path),
                    NodeKind::Call(call) => call_target(*call, is_index, tree)?,
                    NodeKind::SelfValue => return error(tree.span, "Can't change the value of self"),
                    NodeKind::Nil | NodeKind::True | NodeKind::False => {
                        return error(tree.span, format!("Can't assign to {}", self.text(tree.span)));
                    }
                    NodeKind::BackReference(_) | NodeKind::NumberedReference(_) => {
                        return error(tree.span, format!("Can't set variable {}", self.text(tree.span)));
                    }
                    _ => return not_assignable(tree),
                }
            }
        };
        Ok(Target { kind, span: tree.span })
    }

    /// `(a, b)`, which the grammar reads as a statement in parentheses.
    fn parenthesized_targets(&mut self, tree: &Tree) -> Result<Target> {
        let [statement] = &tree.children[0].children[..] else { return not_assignable(tree) };
        let inner = match items(statement) {
            [only] if only.rule == Rule::parentheses => self.targets(only, &[])?,
            [first, more] if more.rule == Rule::more_targets && more.child(Rule::assigned_values).is_none() => {
                self.targets(first, &more.children)?
            }
            _ => return not_assignable(tree),
        };
        Ok(Target { span: tree.span, ..inner })
    }
}

fn not_assignable<T>(tree: &Tree) -> Result<T> {
    error(tree.span, "this cannot be assigned to")
}

fn call_target(call: Call, is_index: bool, tree: &Tree) -> Result<TargetKind> {
    let Call { receiver: Some(receiver), name, arguments, safe_navigation, message_offset, .. } = call else {
        return not_assignable(tree);
    };
    let receiver = Box::new(receiver);
    if is_index {
        if call.block.is_some() {
            return error(tree.span, "block arg given in index assignment");
        } else if arguments.last().is_some_and(|last| matches!(last.kind, NodeKind::Keywords(_))) {
            return error(tree.span, "keyword arg given in index assignment");
        }
        Ok(TargetKind::Index { receiver, arguments, message_offset })
    } else if arguments.is_empty() && call.block.is_none() && !call.parenthesized && name.bytes().all(is_name_byte) {
        Ok(TargetKind::Attribute { receiver, name, safe_navigation, message_offset })
    } else {
        not_assignable(tree)
    }
}
