//! Calls, their arguments, and the array and hash literals that are written like arguments.

use super::operators::{Place, is_command, plain_call, used};
use super::{Builder, Result, error};
use crate::ast::{BlockArgument, Call, ConstantBase, HashElement, Node, NodeKind, Span};
use crate::tree::{Rule, Tree};

/// What follows a method's name.
#[derive(Default)]
struct Tail {
    arguments: Option<Vec<Node>>,
    block: Option<BlockArgument>,
    parenthesized: bool,
}

impl Tail {
    fn finish(self, call: Call) -> NodeKind {
        let Tail { arguments, block, parenthesized } = self;
        NodeKind::Call(Box::new(Call { arguments: arguments.unwrap_or_default(), block, parenthesized, ..call }))
    }
}

/// Makes the keywords at the end of an array's elements into a Hash.
pub fn with_hash(mut elements: Vec<Node>) -> Vec<Node> {
    if let Some(last) = elements.last_mut()
        && let NodeKind::Keywords(pairs) = &mut last.kind
        && pairs.iter().any(|element| matches!(element, HashElement::Pair { .. }))
    {
        last.kind = NodeKind::Hash(std::mem::take(pairs));
    }
    elements
}

fn is_hash_element(tree: &Tree) -> bool {
    matches!(tree.rule, Rule::labelled | Rule::association | Rule::double_splat)
}

impl Builder<'_> {
    /// A primary and the calls made on it: `a.b(c)[d]`.
    pub(super) fn operand(&mut self, tree: &Tree) -> Result<Node> {
        if tree.rule != Rule::operand {
            return self.primary(tree);
        }
        let mut node = self.primary(&tree.children[0])?;
        for (previous, link) in tree.children.iter().zip(&tree.children[1..]) {
            let has_block = previous.child(Rule::do_block).or(previous.child(Rule::brace_block)).is_some();
            if is_command(previous) && !has_block {
                return self.misplaced(link);
            }
            let span = tree.span.to(link.span);
            node = self.link(used(node)?, link)?.at(span);
            self.wrap(link.span)?;
        }
        Ok(node)
    }

    fn link(&mut self, receiver: Node, link: &Tree) -> Result<NodeKind> {
        if link.rule == Rule::index {
            return Ok(self.tail(&link.children)?.finish(plain_call(Some(receiver), "[]", Vec::new(), link.span)));
        }
        let operator = link.children[0].span;
        let is_constant = self.text(operator) == "::" && self.is_constant(link.children[1].span);
        let call = match &link.children[1..] {
            [_, block] if is_constant && block.rule == Rule::do_block => return self.misplaced(block),
            [message] if is_constant => {
                return self.constant(ConstantBase::Parent(Box::new(receiver)), message);
            }
            [message, ..] if message.rule == Rule::message => {
                plain_call(Some(receiver), &self.method_name(message.span)?, Vec::new(), message.span)
            }
            _ => plain_call(Some(receiver), "call", Vec::new(), link.children[1].span),
        };
        Ok(self.tail(&link.children)?.finish(Call { safe_navigation: self.text(operator) == "&.", ..call }))
    }

    /// `!@` and `~@` are other spellings of `!` and `~`.
    pub(super) fn method_name(&self, span: Span) -> Result<String> {
        match self.text(span) {
            "!@" | "~@" => self.name(Span { end: span.end - 1, ..span }),
            _ => self.name(span),
        }
    }

    pub(super) fn is_constant(&self, name: Span) -> bool {
        self.source.is_capital(name.start as usize) && !self.text(name).ends_with(['?', '!'])
    }

    /// A name without a receiver that is not a variable.
    pub(super) fn function(&mut self, name: &Tree, tail: &[Tree]) -> Result<NodeKind> {
        if tail.is_empty() {
            if self.is_constant(name.span) {
                return self.constant(ConstantBase::Lexical, name);
            } else if self.text(name.span) == "it"
                && let Some(parameter) = self.implicit_it(name.span)?
            {
                return Ok(parameter);
            }
        }
        let call = plain_call(None, &self.name(name.span)?, Vec::new(), name.span);
        let vcall = tail.is_empty() && !call.name.ends_with(['?', '!']);
        Ok(self.tail(tail)?.finish(Call { vcall, ..call }))
    }

    pub(super) fn super_call(&mut self, tree: &Tree) -> Result<NodeKind> {
        let Tail { arguments, block, .. } = self.tail(&tree.children)?;
        Ok(NodeKind::Super { arguments, block })
    }

    pub(super) fn yield_call(&mut self, tree: &Tree) -> Result<NodeKind> {
        self.check_yield(tree.span)?;
        Ok(NodeKind::Yield(tree.children.first().map_or(Ok(Vec::new()), |list| self.blockless_arguments(list))?))
    }

    fn tail(&mut self, parts: &[Tree]) -> Result<Tail> {
        let mut tail = Tail::default();
        for (index, part) in parts.iter().enumerate() {
            match part.rule {
                Rule::call_arguments | Rule::command_arguments | Rule::index_arguments => {
                    let (arguments, block) = self.arguments(part)?;
                    tail = Tail { arguments: Some(arguments), block, parenthesized: part.rule == Rule::call_arguments };
                }
                Rule::brace_block | Rule::do_block => {
                    let last = tail.arguments.as_ref().and_then(|arguments| arguments.last());
                    if tail.block.is_some() || last.is_some_and(|last| last.kind == NodeKind::ForwardedArguments) {
                        return error(part.span, "this call already passes a block among its arguments");
                    }
                    // Only `a (b) { }` can have both bare arguments and braces.
                    if part.rule == Rule::brace_block
                        && let Some(list) = parts[..index].last().filter(|list| list.rule == Rule::command_arguments)
                        && !matches!(&list.children[..], [only] if only.rule == Rule::parentheses)
                    {
                        return error(part.span, "a `{ }` block needs parentheses around the arguments before it");
                    }
                    tail.block = Some(BlockArgument::Literal(self.block(part)?));
                }
                _ => {}
            }
        }
        Ok(tail)
    }

    pub(super) fn blockless_arguments(&mut self, list: &Tree) -> Result<Vec<Node>> {
        match list.child(Rule::block_pass).or(list.child(Rule::forwarded)) {
            Some(block) => error(block.span, "a block cannot be passed here"),
            None => Ok(self.arguments(list)?.0),
        }
    }

    fn arguments(&mut self, list: &Tree) -> Result<(Vec<Node>, Option<BlockArgument>)> {
        let all = &list.children[..];
        let place = if all.len() == 1 && list.rule != Rule::array { Place::OnlyArgument } else { Place::Operand };
        let mut arguments = Vec::with_capacity(all.len());
        let is_positional = |tree: &&Tree| {
            !is_hash_element(tree) && !matches!(tree.rule, Rule::block_pass | Rule::forwarded | Rule::trailing_comma)
        };
        let (positional, rest) = all.split_at(all.iter().take_while(is_positional).count());
        for argument in positional {
            arguments.push(self.element_at(argument, place)?);
        }
        let (pairs, rest) = rest.split_at(rest.iter().take_while(|tree| is_hash_element(tree)).count());
        if let (Some(first), Some(last)) = (pairs.first(), pairs.last()) {
            arguments.push(NodeKind::Keywords(self.each(pairs, Self::hash_element)?).at(first.span.to(last.span)));
        }
        let mut block = None;
        match rest {
            [] => {}
            [last] if last.rule == Rule::trailing_comma => {}
            [last] if last.rule == Rule::block_pass => {
                block = Some(BlockArgument::Pass(self.passed(last, "&")?.map(Box::new)))
            }
            [last] if last.rule == Rule::forwarded && pairs.is_empty() => {
                self.check_anonymous("...", last.span)?;
                if list.rule != Rule::call_arguments
                    || arguments.iter().any(|argument| argument.kind == NodeKind::Splat(None))
                {
                    return self.misplaced(last);
                }
                arguments.push(NodeKind::ForwardedArguments.at(last.span));
            }
            [first, _, ..] if matches!(first.rule, Rule::block_pass | Rule::forwarded) => {
                return error(first.span, "nothing can follow the argument that passes the block");
            }
            [first, ..] => return error(first.span, "this argument cannot follow keyword arguments"),
        }
        Ok((arguments, block))
    }

    /// The operand of `*`, `**` or `&`, without which the sign passes on an anonymous parameter.
    fn passed(&mut self, tree: &Tree, sign: &str) -> Result<Option<Node>> {
        match tree.children.first() {
            Some(operand) => self.value(operand).map(Some),
            None => self.check_anonymous(sign, tree.span).map(|()| None),
        }
    }

    fn element_at(&mut self, tree: &Tree, place: Place) -> Result<Node> {
        match tree.rule {
            Rule::splat => Ok(NodeKind::Splat(self.passed(tree, "*")?.map(Box::new)).at(tree.span)),
            _ => self.value_at(tree, place),
        }
    }

    /// A value or a splat, in a list that cannot pass on an anonymous parameter.
    pub(super) fn element(&mut self, tree: &Tree) -> Result<Node> {
        if tree.rule == Rule::splat && tree.children.is_empty() {
            return error(tree.span, "`*` needs a value after it");
        }
        self.element_at(tree, Place::Operand)
    }

    pub(super) fn array(&mut self, tree: &Tree) -> Result<NodeKind> {
        Ok(NodeKind::Array(with_hash(self.blockless_arguments(tree)?)))
    }

    pub(super) fn hash(&mut self, tree: &Tree) -> Result<NodeKind> {
        let pairs = &tree.children[..tree.children.len() - tree.all(Rule::trailing_comma).count()];
        Ok(NodeKind::Hash(self.each(pairs, Self::hash_element)?))
    }

    fn hash_element(&mut self, tree: &Tree) -> Result<HashElement> {
        match (tree.rule, &tree.children[..]) {
            (Rule::double_splat, _) => Ok(HashElement::Splat(self.passed(tree, "**")?)),
            (Rule::labelled, [label, value @ ..]) => {
                let name = Span { end: label.span.end - 1, ..label.span };
                let value = match value {
                    [local] if local.rule == Rule::shorthand_local => self.local_read(self.name(name)?, name)?.at(name),
                    [value] => self.value(value)?,
                    _ => self.shorthand(name)?.at(name),
                };
                Ok(HashElement::Pair { key: self.symbol(name)?.at(label.span), value })
            }
            (Rule::association, [key, separator, value]) => {
                let key = if separator.rule == Rule::arrow { self.value(key)? } else { self.quoted_label(key)? };
                Ok(HashElement::Pair { key, value: self.value(value)? })
            }
            _ => error(tree.span, "a hash needs `key => value` or `key: value` here"),
        }
    }

    /// The value of `{name:}` when `name` is not a variable.
    fn shorthand(&mut self, name: Span) -> Result<NodeKind> {
        if self.text(name).ends_with(['?', '!']) {
            return error(name, format!("identifier {} is not valid to get: this key needs a value", self.text(name)));
        }
        self.function(&Tree { rule: Rule::function_name, span: name, children: Vec::new() }, &[])
    }
}
