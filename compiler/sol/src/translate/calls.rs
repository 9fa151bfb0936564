//! Calls, their arguments and blocks, and `super`.

use solder_syntax::ast::{self, Call, HashElement, Node, NodeKind, Span};

use super::Translator;
use super::specials::{BlockStart, starts_stack};
use crate::{Arguments, BUILT_IN_ROOT, BlockArgument, Expr, Kind, Name, Parameter, Send, Style, Variable};

/// The calls that are answered where they are written, unless the program has a method of that name.
#[rustfmt::skip]
const ANSWERED: &[&str] = &[
    "binding", "local_variables", "block_given?", "iterator?", "lambda", "__method__", "__callee__", "__dir__", "eval", "require",
    "require_relative", "send",
];
const VISIBILITIES: &[&str] = &["private", "public", "protected", "module_function"];

fn is_on_self(call: &Call) -> bool {
    call.receiver.as_ref().is_none_or(|receiver| receiver.kind == NodeKind::SelfValue)
}

/// Whether the library's method of this name asks for the Scope of its caller.
fn needs_scope(call: &Call) -> bool {
    match call.name.as_str() {
        name if VISIBILITIES.contains(&name) => call.arguments.is_empty() && is_on_self(call),
        "attr" | "attr_reader" | "attr_writer" | "attr_accessor" | "define_method" | "using" => is_on_self(call),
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

fn forwards(arguments: &[Node]) -> bool {
    arguments.last().is_some_and(|last| last.kind == NodeKind::ForwardedArguments)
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
            self.frame(|frame| frame.refined = refined || call.name == "using" && call.receiver.is_none());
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
            self.after(steps, self.watched_send(&call.name, send))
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

    fn note_findings(&self, call: &Call, on_kernel: bool) {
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

    pub(super) fn arguments(&self, nodes: &[Node]) -> Arguments {
        if forwards(nodes) {
            return if self.in_library() {
                Arguments::Forward { leading: nodes[..nodes.len() - 1].iter().map(|node| self.value(node)).collect() }
            } else {
                let positional = Box::new(self.array(nodes));
                Arguments::Spread { positional, keywords: Some(Box::new(self.hash(&[HashElement::Splat(None)]))) }
            };
        }
        let (positional, keywords) = match nodes.split_last() {
            Some((Node { kind: NodeKind::Keywords(keywords), .. }, before)) => (before, keywords.as_slice()),
            _ => (nodes, [].as_slice()),
        };
        match self.literal_keywords(keywords) {
            Some(keywords) if !positional.iter().any(|node| matches!(node.kind, NodeKind::Splat(_))) => {
                Arguments::Listed {
                    positional: positional.iter().map(|node| self.value(node)).collect(),
                    keywords: keywords.into_iter().map(|(name, node)| (name, self.value(node))).collect(),
                }
            }
            _ => Arguments::Spread {
                positional: Box::new(self.array(positional)),
                keywords: (!keywords.is_empty()).then(|| Box::new(self.hash(keywords))),
            },
        }
    }

    /// The keywords by name, if they are distinct literal Symbols.
    fn literal_keywords<'n>(&self, elements: &'n [HashElement]) -> Option<Vec<(Name, &'n Node)>> {
        let mut keywords = Vec::new();
        for element in elements {
            let HashElement::Pair { key: Node { kind: NodeKind::Symbol(text), .. }, value } = element else {
                return None;
            };
            let name = self.name(self.symbol_name(text)?);
            if keywords.iter().any(|(earlier, _)| *earlier == name) {
                return None;
            }
            keywords.push((name, value));
        }
        Some(keywords)
    }

    /// Computes the arguments in steps, so that something can be done between them and the call.
    pub(super) fn hoist_arguments(&self, arguments: &mut Arguments, steps: &mut Vec<Expr>) {
        let operands: Vec<&mut Expr> = match arguments {
            Arguments::Listed { positional, keywords } => {
                positional.iter_mut().chain(keywords.iter_mut().map(|(_, value)| value)).collect()
            }
            Arguments::Spread { positional, keywords } => {
                std::iter::once(&mut **positional).chain(keywords.as_deref_mut()).collect()
            }
            Arguments::Forward { leading } => leading.iter_mut().collect(),
        };
        for operand in operands {
            self.hoist(operand, steps);
        }
    }

    /// `{ }`, `&block`, `&:name`, and the block that `...` passes on.
    pub(super) fn block_argument(
        &self,
        block: Option<&ast::BlockArgument>,
        arguments: &[Node],
        start: BlockStart,
    ) -> Option<BlockArgument> {
        let anonymous = || BlockArgument::Pass(Box::new(self.local(self.variable("&"))));
        Some(match block {
            None if forwards(arguments) && !self.in_library() => anonymous(),
            None => return None,
            Some(ast::BlockArgument::Pass(None)) => anonymous(),
            Some(ast::BlockArgument::Literal(block)) => {
                BlockArgument::Literal(self.block(block, false, || self.start_block(start)))
            }
            Some(ast::BlockArgument::Pass(Some(value))) => match &value.kind {
                NodeKind::Symbol(text) if self.may_be_refined(&String::from_utf8_lossy(&text.bytes)) => {
                    BlockArgument::Pass(Box::new(self.runtime("refined_sender", [self.scope(), self.value(value)])))
                }
                NodeKind::Symbol(text) if let Some(name) = self.symbol_name(text) => {
                    let body = self.hidden_block(1, |parameters| self.send(self.local(parameters[0]), name, []));
                    BlockArgument::Symbol(self.name(name), body)
                }
                _ => BlockArgument::Pass(Box::new(self.refined(self.value(value), self.name("to_proc")))),
            },
        })
    }

    /// `super(arguments)`, or without `written` arguments the bare `super`.
    pub(super) fn super_call(&self, written: Option<&[Node]>, block: Option<&ast::BlockArgument>) -> Expr {
        let arguments = match written {
            Some(nodes) => self.arguments(nodes),
            None if self.in_method() => self.own_arguments(),
            None => return self.runtime("refuse_bare_super", [self.scope()]),
        };
        let inherits_block = self.in_method() && !matches!(arguments, Arguments::Forward { .. });
        let block = (self.block_argument(block, written.unwrap_or_default(), BlockStart::Plain))
            .or_else(|| inherits_block.then(|| BlockArgument::Pass(Box::new(self.given_block()))));
        self.after(self.before_super(), self.make(Kind::Super { arguments, block }))
    }

    /// What the parameters of the method around hold now.
    fn own_arguments(&self) -> Arguments {
        let (body, own) = self.home(|home| (home.id, home.parameters.clone()));
        if own.forwards {
            return Arguments::Forward { leading: Vec::new() };
        }
        let read = |index| self.local(Variable { body, index });
        let parameter = |parameter: &Parameter| read(parameter.index);
        let mut positional: Vec<Expr> = own.required.iter().chain(&own.optional).map(parameter).collect();
        let post = own.post.iter().map(parameter);
        let keywords: Vec<(Name, Expr)> = own.keywords.iter().map(|key| (key.name, read(key.index))).collect();
        let positional = match &own.rest {
            Some(rest) => {
                let spread = self.append_splat(self.array_of(positional), parameter(rest));
                post.fold(spread, |array, value| self.runtime("append", [array, value]))
            }
            None => {
                positional.extend(post);
                if own.keyword_rest.is_none() {
                    return Arguments::Listed { positional, keywords };
                }
                self.array_of(positional)
            }
        };
        let named = keywords.into_iter().map(|(name, value)| (Some(self.make(Kind::Symbol(name))), value));
        let entries: Vec<_> = own.keyword_rest.iter().map(|rest| (None, parameter(rest))).chain(named).collect();
        let keywords = (!entries.is_empty()).then(|| Box::new(self.hash_of(entries)));
        Arguments::Spread { positional: Box::new(positional), keywords }
    }
}
