//! The arguments and the block of a call, and `super`, which may take them from the method around.

use solder_syntax::ast::{self, HashElement, Node, NodeKind};

use super::Translator;
use super::specials::BlockStart;
use crate::{Arguments, BlockArgument, Expr, Kind, Name, Parameter, Variable};

fn forwards(arguments: &[Node]) -> bool {
    arguments.last().is_some_and(|last| last.kind == NodeKind::ForwardedArguments)
}

impl Translator<'_, '_> {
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
