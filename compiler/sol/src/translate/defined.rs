//! `defined?`

use solder_syntax::ast::{Call, ConstantBase, HashElement, Node, NodeKind, Target, TargetKind};

use super::Translator;
use super::build::Held;
use super::specials::is_special_global;
use crate::{Encoding, Expr, Kind};

fn has_literal_block(call: &Call) -> bool {
    matches!(call.block, Some(solder_syntax::ast::BlockArgument::Literal(_)))
}

/// The node inside `(node)` and `begin node end`.
fn unwrapped(node: &Node) -> &Node {
    match &node.kind {
        NodeKind::Sequence(statements) if statements.len() == 1 => unwrapped(&statements[0]),
        NodeKind::Begin(begin) if begin.rescues.is_empty() && begin.ensure.is_none() => unwrapped(&begin.body),
        _ => node,
    }
}

/// The receiver and the name of the method that an assignment calls.
fn setter(target: &Target) -> Option<(&Node, String)> {
    match &target.kind {
        TargetKind::Attribute { receiver, name, .. } => Some((receiver, format!("{name}="))),
        TargetKind::Index { receiver, .. } => Some((receiver, "[]=".into())),
        _ => None,
    }
}

/// What `defined?` answers if the node is defined.
fn description(node: &Node) -> &'static str {
    match &node.kind {
        NodeKind::Nil => "nil",
        NodeKind::Sequence(statements) if statements.is_empty() => "nil",
        NodeKind::True => "true",
        NodeKind::False => "false",
        NodeKind::SelfValue => "self",
        NodeKind::LocalRead(_) => "local-variable",
        NodeKind::InstanceVariableRead(_) => "instance-variable",
        NodeKind::ClassVariableRead(_) => "class variable",
        NodeKind::GlobalRead(_) | NodeKind::NumberedReference(_) | NodeKind::BackReference(_) => "global-variable",
        NodeKind::ConstantRead(_) => "constant",
        NodeKind::Assign { target, .. } if setter(target).is_some() => "method",
        NodeKind::Assign { .. } | NodeKind::OperatorAssign { .. } => "assignment",
        NodeKind::Call(call) if !has_literal_block(call) => "method",
        NodeKind::MatchAssign { .. } => "method",
        NodeKind::Yield(_) => "yield",
        NodeKind::Super { .. } => "super",
        _ => "expression",
    }
}

impl Translator<'_, '_> {
    pub(super) fn defined(&self, operand: &Node) -> Expr {
        let operand = unwrapped(operand);
        match &operand.kind {
            NodeKind::Call(call) if call.vcall && self.belongs_to_binding(&call.name) => {
                self.branch(self.is_bound(&call.name), self.answer("local-variable"), self.describe(operand))
            }
            _ => self.describe(operand),
        }
    }

    fn answer(&self, text: &str) -> Expr {
        self.make(Kind::String { bytes: text.into(), encoding: Encoding::UsAscii, frozen: true, chilled: false })
    }

    fn describe(&self, operand: &Node) -> Expr {
        let answer = self.answer(description(operand));
        let mut test = self.is_defined(operand);
        if matches!(test.kind, Kind::True) {
            return answer;
        }
        // Receivers are computed, and one that raises is not defined.
        if !matches!(test.kind, Kind::Runtime(..) | Kind::GivenBlock | Kind::Nil) {
            test = self.try_catch(test, self.temporary(), self.boolean(false));
        }
        self.branch(test, answer, self.nil())
    }

    fn is_defined(&self, node: &Node) -> Expr {
        let node = unwrapped(node);
        match &node.kind {
            NodeKind::InstanceVariableRead(name) => {
                self.runtime("ivar_defined?", [self.self_value(), self.symbol(name)])
            }
            NodeKind::ClassVariableRead(name) => self.class_variable_defined(name),
            NodeKind::GlobalRead(name) if !is_special_global(&self.original_global(name)) => {
                self.runtime("global_defined?", [self.symbol(name)])
            }
            NodeKind::NumberedReference(_) | NodeKind::BackReference(_) => self.value(node),
            NodeKind::ConstantRead(_) => self.probe(node).0,
            NodeKind::Call(call) if !has_literal_block(call) => self.probe(node).0,
            NodeKind::Assign { target, value } if let Some((receiver, name)) = setter(target) => {
                let (mut tests, receiver) = self.defined_value(receiver);
                tests.insert(0, self.is_defined(value));
                tests
                    .push(self.runtime("call_defined?", [self.read(&receiver), self.symbol(&name), self.self_value()]));
                self.all(tests)
            }
            NodeKind::Yield(_) => self.given_block(),
            NodeKind::Super { .. } => self.runtime("super_defined?", [self.scope(), self.self_value()]),
            NodeKind::Array(elements) => self.all(elements.iter().map(|element| self.is_defined(element)).collect()),
            NodeKind::Splat(Some(value)) => self.is_defined(value),
            NodeKind::Hash(elements) | NodeKind::Keywords(elements) => {
                let parts = elements.iter().flat_map(|element| match element {
                    HashElement::Pair { key, value } => [Some(key), Some(value)],
                    HashElement::Splat(value) => [value.as_ref(), None],
                });
                self.all(parts.flatten().map(|part| self.is_defined(part)).collect())
            }
            _ => self.boolean(true),
        }
    }

    /// Tests a call or a constant, and gives the receiver or module that the test computes.
    fn probe(&self, node: &Node) -> (Expr, Option<Held>) {
        match &node.kind {
            NodeKind::ConstantRead(path) => match &path.base {
                ConstantBase::Parent(parent) => {
                    let (mut tests, parent) = self.defined_value(parent);
                    tests.push(self.constant_defined(Some(self.read(&parent)), &path.name));
                    (self.all(tests), Some(parent))
                }
                base => (self.constant_defined(self.constant_scope(base), &path.name), None),
            },
            NodeKind::Call(call) if !has_literal_block(call) => {
                let mut tests: Vec<Expr> = call.arguments.iter().map(|argument| self.is_defined(argument)).collect();
                let name = self.symbol(&call.name);
                let Some(receiver) = &call.receiver else {
                    tests.push(self.runtime("function_defined?", [self.self_value(), name]));
                    return (self.all(tests), None);
                };
                let (computed, receiver) = self.defined_value(receiver);
                tests.extend(computed);
                tests.push(self.runtime("call_defined?", [self.read(&receiver), name, self.self_value()]));
                (self.all(tests), Some(receiver))
            }
            _ => (self.is_defined(node), None),
        }
    }

    /// Tests a node and then computes it, without computing its receiver a second time.
    fn defined_value(&self, node: &Node) -> (Vec<Expr>, Held) {
        let node = unwrapped(node);
        let (test, receiver) = self.probe(node);
        let value = match (&node.kind, receiver) {
            (NodeKind::Call(call), Some(receiver)) => self.call_on(self.read(&receiver), call),
            (NodeKind::ConstantRead(path), Some(parent)) => self.constant(Some(self.read(&parent)), &path.name),
            _ => self.value(node),
        };
        let result = self.temporary();
        (vec![test, self.passing(self.set_local(result, value))], result.into())
    }

    pub(super) fn class_variable_defined(&self, name: &str) -> Expr {
        self.runtime("class_variable_defined?", [self.scope(), self.symbol(name)])
    }

    pub(super) fn constant_defined(&self, parent: Option<Expr>, name: &str) -> Expr {
        match parent {
            Some(parent) => self.runtime("scoped_constant_defined?", [parent, self.symbol(name)]),
            None => self.runtime("constant_defined?", [self.scope(), self.symbol(name)]),
        }
    }
}
