//! The parameters of methods, blocks and lambdas.

use rustc_hash::FxHashSet;

use super::{Builder, Result, error};
use crate::ast::{KeywordParameter, OptionalParameter, ParameterName, Parameters, Span, Target, TargetKind};
use crate::tree::{Rule, Tree};

/// The kinds of parameter, in the order in which they must be written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Required,
    Optional,
    Rest,
    Post,
    Keyword,
    KeywordRest,
    Block,
    End,
}

type Names = FxHashSet<String>;

impl Builder<'_> {
    /// The parameters of the method, block or lambda `owner`.
    pub(super) fn parameters(&mut self, owner: &Tree) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        let Some(list) = owner.child(Rule::parameters) else { return Ok(parameters) };
        let (mut reached, names) = (Stage::Required, &mut Names::default());
        for tree in &list.children {
            let (stage, is_allowed) = match tree.rule {
                Rule::named_parameter if tree.children.len() == 2 => (Stage::Optional, reached <= Stage::Optional),
                Rule::named_parameter | Rule::destructuring if reached == Stage::Required => (Stage::Required, true),
                Rule::named_parameter | Rule::destructuring => (Stage::Post, reached <= Stage::Post),
                Rule::rest => (Stage::Rest, reached < Stage::Rest),
                Rule::keyword_parameter => (Stage::Keyword, reached <= Stage::Keyword),
                Rule::keyword_rest | Rule::no_keywords => (Stage::KeywordRest, reached < Stage::KeywordRest),
                Rule::block_parameter => (Stage::Block, reached < Stage::Block),
                Rule::forwarding => (Stage::End, owner.rule == Rule::def && reached <= Stage::Optional),
                Rule::trailing_comma => {
                    (Stage::End, !matches!(owner.rule, Rule::def | Rule::lambda) && reached == Stage::Required)
                }
                _ => (Stage::End, owner.rule != Rule::def),
            };
            if !is_allowed {
                return match stage {
                    Stage::End => self.misplaced(tree),
                    _ => error(tree.span, "this parameter cannot follow the ones before it"),
                };
            }
            reached = stage;
            match stage {
                Stage::Required => parameters.required.push(self.positional(tree, names)?),
                Stage::Post => parameters.post.push(self.positional(tree, names)?),
                _ => self.add_parameter(&mut parameters, tree, names)?,
            }
        }
        Ok(parameters)
    }

    fn add_parameter(&mut self, parameters: &mut Parameters, tree: &Tree, names: &mut Names) -> Result<()> {
        match tree.rule {
            Rule::named_parameter => parameters.optional.push(OptionalParameter {
                name: self.parameter_name(tree.children[0].span, names)?,
                default: self.value(&tree.children[1])?,
            }),
            Rule::keyword_parameter => {
                let label = tree.children[0].span;
                let name = Span { end: label.end - 1, ..label };
                self.check_key_is_variable(name)?;
                let name = self.parameter_name(name, names)?;
                parameters
                    .keywords
                    .push(KeywordParameter { name, default: self.optional(tree.children.get(1), Self::value)? });
            }
            Rule::rest => parameters.rest = Some(self.signed(tree, "*", names)?),
            Rule::keyword_rest => parameters.keyword_rest = Some(self.signed(tree, "**", names)?),
            Rule::block_parameter => parameters.block = Some(self.signed(tree, "&", names)?),
            Rule::no_keywords => parameters.no_keywords = true,
            Rule::trailing_comma => parameters.trailing_comma = true,
            Rule::forwarding => {
                parameters.forwarding = true;
                self.scope.anonymous.push("...");
            }
            _ => {
                for block_local in &tree.children {
                    self.parameter_name(block_local.span, names)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_key_is_variable(&self, key: Span) -> Result<()> {
        let name = self.text(key).as_bytes();
        let is_name = name.first().is_some_and(|&first| crate::quoting::is_name_start(first))
            && name.iter().all(|&byte| crate::quoting::is_name_byte(byte));
        if is_name && !self.source.is_capital(key.start as usize) {
            return Ok(());
        }
        error(key, "this key must be a name that a local variable could have")
    }

    fn parameter_name(&self, span: Span, names: &mut Names) -> Result<String> {
        let name = self.variable_name(span)?;
        if !name.starts_with('_') && !names.insert(name.clone()) {
            return error(span, format!("there is already a parameter named `{name}`"));
        }
        Ok(name)
    }

    /// `*a`, `**a` or `&a`, with or without the name.
    fn signed(&mut self, tree: &Tree, sign: &'static str, names: &mut Names) -> Result<ParameterName> {
        let Some(name) = tree.children.first() else {
            self.scope.anonymous.push(sign);
            return Ok(ParameterName::Anonymous);
        };
        self.parameter_name(name.span, names).map(ParameterName::Named)
    }

    /// A required parameter, or one of those inside `(a, *b)`.
    fn positional(&mut self, tree: &Tree, names: &mut Names) -> Result<Target> {
        let kind = match tree.rule {
            Rule::destructuring => {
                if let Some(second) = tree.all(Rule::rest).nth(1) {
                    return error(second.span, "only one of these parameters can have `*`");
                }
                let parts =
                    |builder: &mut Self| builder.each(&tree.children, |builder, part| builder.positional(part, names));
                TargetKind::Multiple(self.nested(tree.span, parts)?)
            }
            Rule::rest => {
                let inner = self.optional(tree.children.first(), |builder, name| builder.positional(name, names))?;
                TargetKind::Splat(inner.map(Box::new))
            }
            _ => TargetKind::Local(self.parameter_name(tree.span, names)?),
        };
        Ok(Target { kind, span: tree.span })
    }
}
