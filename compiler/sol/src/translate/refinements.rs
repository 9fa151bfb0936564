//! Sends that a refinement may answer. Only the names that some `refine` block defines pay for asking.

use solder_syntax::ast::{BlockArgument, Call, Node, NodeKind};

use super::Translator;
use super::calls::meant_name;
use crate::{Expr, Kind, Name};

/// These take a name, which may be a refined one.
const REFLECTIVE: &[&str] =
    &["send", "__send__", "public_send", "method", "public_method", "instance_method", "respond_to?"];

/// Adds the methods that a statement defines. `None` if it may define others.
fn defined_names(statement: &Node, names: &mut Vec<String>) -> Option<()> {
    match &statement.kind {
        NodeKind::Nil => {}
        NodeKind::Def(definition) => names.push(definition.name.clone()),
        NodeKind::Sequence(statements) => {
            statements.iter().try_for_each(|statement| defined_names(statement, names))?
        }
        NodeKind::Call(call) if call.receiver.is_none() && matches!(&*call.name, "private" | "public") => {
            call.arguments.iter().try_for_each(|argument| defined_names(argument, names))?
        }
        _ => return None,
    }
    Some(())
}

impl Translator<'_, '_> {
    pub(super) fn note_refinement(&self, call: &Call) {
        let names_refine = |node: &Node| matches!(&node.kind, NodeKind::Symbol(text) if text.bytes == b"refine");
        let mut names = Vec::new();
        let is_plain = match (&*call.name, &call.block) {
            _ if self.in_library() => return,
            ("refine", Some(BlockArgument::Literal(block))) => defined_names(&block.scope.body, &mut names).is_some(),
            ("refine", Some(BlockArgument::Pass(_))) => false,
            _ => !call.arguments.first().is_some_and(names_refine),
        };
        let findings = &mut self.state.loader.borrow_mut().findings;
        findings.refined_names.extend(names);
        findings.refines_any_name |= !is_plain;
    }

    /// A rehearsal may come upon more files.
    fn refines_any_name(&self) -> bool {
        let loader = self.state.loader.borrow();
        loader.findings.refines_any_name || loader.rehearses()
    }

    pub(super) fn may_be_refined(&self, name: &str) -> bool {
        let findings = &self.state.loader.borrow().findings;
        self.frame(|frame| frame.refined)
            && (self.refines_any_name() || findings.refined_names.contains(name) || REFLECTIVE.contains(&name))
    }

    /// Where a refinement has the method, the runtime puts a stand-in in the receiver's place.
    pub(super) fn refined(&self, receiver: Expr, name: Name) -> Expr {
        let text = self.state.sol.borrow().names.text(name).to_owned();
        if !self.may_be_refined(&text) {
            return receiver;
        }
        let site = self.once(self.runtime("refined_site", [self.make(Kind::Symbol(name))]));
        self.runtime("refined", [self.scope(), receiver, site])
    }

    /// Before a `using` or a `refine`, tells the runtime which names sends will ask about, so that it can refuse others.
    pub(super) fn with_refined_names(&self, call: &Call, send: Expr) -> Expr {
        if self.in_library() || !matches!(meant_name(call), "using" | "refine") {
            return send;
        }
        if self.refines_any_name() {
            return send;
        }
        let refined_names = self.state.loader.borrow().findings.refined_names.clone();
        let names = self.array_of(refined_names.iter().map(|name| self.symbol(name)));
        self.after(vec![self.runtime("foresee_refined_names", [names])], send)
    }
}
