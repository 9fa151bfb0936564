//! Calls, among them those that are answered where they are written.

use solder_syntax::ast::{self, Call, Node, NodeKind, Span};

use super::Translator;
use super::specials::{BlockStart, starts_stack};
use crate::{BUILT_IN_ROOT, Expr, Kind, Send, Style};

/// The calls that are answered where they are written, unless the program has a method of that name.
#[rustfmt::skip]
pub(super) const ANSWERED: &[&str] = &[
    "binding", "local_variables", "block_given?", "iterator?", "lambda", "__method__", "__callee__", "__dir__", "eval", "require",
    "require_relative", "send",
];
const VISIBILITIES: &[&str] = &["private", "public", "protected", "module_function"];

fn is_on_self(call: &Call) -> bool {
    call.receiver.as_ref().is_none_or(|receiver| receiver.kind == NodeKind::SelfValue)
}

/// The name of the method that a call means, which for `send(:name)` is the one that it gives.
pub(super) fn meant_name(call: &Call) -> &str {
    match (call.name.as_str(), call.arguments.first().map(|first| &first.kind)) {
        ("send" | "__send__", Some(NodeKind::Symbol(name))) => str::from_utf8(&name.bytes).unwrap_or(&call.name),
        (name, _) => name,
    }
}

/// Whether the library's method of this name asks for the Scope of its caller.
fn needs_scope(call: &Call) -> bool {
    match call.name.as_str() {
        _ if meant_name(call) == "using" => is_on_self(call),
        name if VISIBILITIES.contains(&name) => call.arguments.is_empty() && is_on_self(call),
        "attr" | "attr_reader" | "attr_writer" | "attr_accessor" | "define_method" => is_on_self(call),
        "used_modules" | "used_refinements" => is_constant(call.receiver.as_ref(), "Module"),
        "autoload" | "autoload?" => call.receiver.is_none() || is_constant(call.receiver.as_ref(), "Kernel"),
        "nesting" | "constants" => call.arguments.is_empty() && is_constant(call.receiver.as_ref(), "Module"),
        _ => false,
    }
}

/// Whether a node is `Name` or `::Name`.
pub(super) fn is_constant(node: Option<&Node>, name: &str) -> bool {
    matches!(node.map(|node| &node.kind), Some(NodeKind::ConstantRead(path))
        if path.name == name && !matches!(path.base, ast::ConstantBase::Parent(_)))
}

impl Translator<'_, '_> {
    /// `receiver.name(arguments) { block }`
    pub(super) fn call(&self, call: &Call, span: Span) -> Expr {
        if let Some(known) = self.at(call.message_offset, || self.known_call(call, span)) {
            return known;
        }
        if let Some(helper) = self.helper_named(call) {
            let operands: Vec<Expr> = call.arguments.iter().map(|argument| self.value(argument)).collect();
            return self.at(call.message_offset, || self.runtime(&helper, operands));
        }
        self.note_command(call);
        let receiver = self.receiver(call);
        if call.vcall && self.belongs_to_binding(&call.name) {
            return self.branch(self.is_bound(&call.name), self.read_local(&call.name), self.call_on(receiver, call));
        }
        if !call.safe_navigation {
            return self.call_on(receiver, call);
        }
        let mut steps = Vec::new();
        let receiver = self.hold(receiver, &mut steps);
        let absent = self.same(self.read(&receiver), self.nil());
        self.after(steps, self.branch(absent, self.nil(), self.call_on(self.read(&receiver), call)))
    }

    /// `Parfait::Digests.md5(state, text)`, by which a built-in library, and nothing else, calls the core library's helpers.
    fn helper_named(&self, call: &Call) -> Option<String> {
        let NodeKind::ConstantRead(path) = &call.receiver.as_ref()?.kind else { return None };
        let ast::ConstantBase::Parent(parent) = &path.base else { return None };
        (is_constant(Some(parent), "Parfait") && self.unit.real_path.starts_with(BUILT_IN_ROOT))
            .then(|| format!("{}.{}", path.name, call.name))
    }

    pub(super) fn receiver(&self, call: &Call) -> Expr {
        let mut receiver = call.receiver.as_ref().map_or_else(|| self.self_value(), |receiver| self.value(receiver));
        // Nothing else has the literal of `+"text"`, so it need not be copied again.
        if let Kind::String { chilled, .. } = &mut receiver.kind {
            *chilled &= call.name != "+@";
        }
        receiver
    }

    /// A call whose receiver has been translated.
    pub(super) fn call_on(&self, receiver: Expr, call: &Call) -> Expr {
        let send = self.at(call.message_offset, || {
            let arguments = self.arguments(&call.arguments);
            let start = match self.may_match(&call.name, &arguments) {
                _ if starts_stack(call) => BlockStart::OwnSpecials,
                _ if self.yields_lines(call) => BlockStart::AfterLine,
                true => BlockStart::AfterMatch,
                false => BlockStart::Plain,
            };
            let refined = self.frame(|frame| frame.refined);
            self.frame(|frame| frame.refined |= call.name == "refine" && !self.in_library());
            let (block, turns) = self.walking(call, || {
                match matches!(start, BlockStart::Plain).then(|| self.hurried_block(call)).flatten() {
                    Some((block, turns)) => (Some(block), Some(turns)),
                    None => (self.block_argument(call.block.as_ref(), &call.arguments, start), None),
                }
            });
            self.frame(|frame| frame.refined = refined || meant_name(call) == "using" && is_on_self(call));
            let style = match &call.receiver {
                None if call.vcall => Style::Bare,
                None | Some(Node { kind: NodeKind::SelfValue, .. }) => Style::Function,
                Some(_) => Style::Public,
            };
            let mut send = Send { receiver, name: self.name(&call.name), style, arguments, block };
            // In a class body, `send(name)` may be `private`.
            let may_restrict =
                call.name == "send" && call.arguments.len() == 1 && is_on_self(call) && !self.in_method();
            if (needs_scope(call) || may_restrict) && !self.in_library() {
                let mut steps = Vec::new();
                self.hoist_arguments(&mut send.arguments, &mut steps);
                steps.push(self.runtime("note_scope", [self.scope()]));
                let sent = self.send_of(send);
                return self.after(steps, if may_restrict { self.runtime("drop_scope", [sent]) } else { sent });
            }
            let steps = turns.map(|turns| self.set_local(turns, self.nil())).into_iter().collect();
            let walks_lines = send.block.is_some() && self.yields_lines(call);
            let sent = self.watched_send(&call.name, send);
            self.after(steps, if walks_lines { self.after_lines(sent) } else { sent })
        });
        self.with_refined_names(call, send)
    }

    /// The calls that are about the code around them, or that the compiler must see through.
    fn known_call(&self, call: &Call, span: Span) -> Option<Expr> {
        let on_kernel = is_on_self(call) || is_constant(call.receiver.as_ref(), "Kernel");
        let receiver = call.receiver.as_ref().filter(|_| !call.safe_navigation);
        self.note_findings(call, on_kernel);
        Some(match (call.name.as_str(), call.arguments.as_slice(), &call.block) {
            ("block_given?" | "iterator?", [], None) if on_kernel => {
                self.unless_overridden(call, self.truth(self.given_block()))
            }
            ("lambda", [], Some(ast::BlockArgument::Literal(block))) if on_kernel => {
                self.unless_overridden(call, self.lambda(block))
            }
            ("!", [], None) if self.in_library() => self.not(self.condition(receiver?)),
            ("nil?", [], None) if self.in_library() => self.same(self.value(receiver?), self.nil()),
            ("freeze", [], None) => match &receiver?.kind {
                NodeKind::String(text) => self.string_literal(text, true),
                _ => return None,
            },
            _ if self.in_library() => return None,
            (
                "send" | "__send__",
                [Node { kind: NodeKind::Symbol(sent) | NodeKind::String(sent), .. }, rest @ ..],
                _,
            ) => {
                let name = self.symbol_name(sent)?;
                let direct = Call { name: name.into(), arguments: rest.into(), ..call.clone() };
                let special = (on_kernel && (ANSWERED.contains(&name) || needs_scope(&direct)))
                    || matches!(name, "class_eval" | "module_eval" | "instance_eval");
                return (special && !self.is_redefined(&call.name)).then(|| self.call(&direct, span));
            }
            ("__method__", [], None) if on_kernel => {
                self.unless_overridden(call, self.runtime("method_name", [self.scope()]))
            }
            ("__callee__", [], None) if on_kernel => {
                self.unless_overridden(call, self.runtime("callee_name", [self.scope()]))
            }
            ("__dir__", [], None) if on_kernel => self.unless_overridden(call, self.source_directory()),
            ("binding", [], None) if on_kernel => self.unless_overridden(call, self.binding()),
            ("local_variables", [], None) if on_kernel && self.belongs_to_binding("") => {
                self.send(self.binding(), "local_variables", [])
            }
            ("local_variables", [], None) if on_kernel => {
                self.unless_overridden(call, self.array_of(self.visible_locals().iter().map(|name| self.symbol(name))))
            }
            ("last_match", [] | [_], None) if is_constant(receiver, "Regexp") => {
                self.last_match(call.arguments.first())
            }
            _ => {
                return self
                    .loading_call(call, on_kernel, span)
                    .or_else(|| self.attaching_call(call))
                    .or_else(|| self.evaluating_call(call, on_kernel, span));
            }
        })
    }

    /// What a call on `self` means, unless the program has a method of that name.
    pub(super) fn unless_overridden(&self, call: &Call, meaning: Expr) -> Expr {
        if !is_on_self(call) || !self.is_redefined(&call.name) {
            return meaning;
        }
        let stock = self.runtime("stock?", [self.self_value(), self.symbol(&call.name)]);
        self.branch(stock, meaning, self.call_on(self.self_value(), call))
    }

    /// The block of the method around, which other bodies do not have.
    pub(super) fn given_block(&self) -> Expr {
        if self.belongs_to_binding("") {
            return self.runtime("bound_block", [self.own_binding()]);
        }
        self.make(if self.in_method() { Kind::GivenBlock } else { Kind::Nil })
    }
}
