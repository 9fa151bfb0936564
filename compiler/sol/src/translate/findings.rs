//! Notes what one place in a program says about how every file must be translated: see `Findings`.

use solder_syntax::ast::{Call, Node, NodeKind};

use super::Translator;
use super::calls::ANSWERED;

impl Translator<'_, '_> {
    pub(super) fn note_findings(&self, call: &Call, on_kernel: bool) {
        self.note_refinement(call);
        match call.name.as_str() {
            "Pathname" => self.note_constant(&call.name),
            "gem" if on_kernel && !call.arguments.is_empty() => self.note_constant("Gem"),
            "binding" if !on_kernel => self.state.loader.borrow_mut().findings.asks_for_bindings = true,
            "attr"
            | "attr_reader"
            | "attr_accessor"
            | "define_method"
            | "define_singleton_method"
            | "alias_method"
            | "new"
            | "define" => {
                let count = if call.name.ends_with("_method") { 1 } else { usize::MAX };
                call.arguments.iter().take(count).for_each(|name| self.note_named_definition(name));
            }
            _ => {}
        }
    }

    pub(super) fn note_constant(&self, name: &str) {
        let findings = &mut self.state.loader.borrow_mut().findings;
        match name {
            _ if self.in_library() => {}
            "Pathname" => _ = findings.preloaded.insert("pathname"),
            "Gem" => _ = findings.preloaded.insert("rubygems"),
            "PP" | "PrettyPrint" => findings.names_pp = true,
            "TOPLEVEL_BINDING" => findings.shares_top_binding = true,
            _ => {}
        }
    }

    pub(super) fn note_named_definition(&self, name: &Node) {
        if let NodeKind::Symbol(text) = &name.kind {
            self.note_definition(&String::from_utf8_lossy(&text.bytes));
        }
    }

    pub(super) fn note_definition(&self, name: &str) {
        let answered = ANSWERED.iter().find(|answered| **answered == name && !self.in_library());
        self.state.loader.borrow_mut().findings.redefined.extend(answered);
    }

    pub(super) fn is_redefined(&self, name: &str) -> bool {
        self.state.loader.borrow().findings.redefined.contains(name)
    }
}
