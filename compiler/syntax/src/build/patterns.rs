//! Patterns, for `case … in`, `in` and `=>`.

use super::{Builder, Result, error};
use crate::ast::{
    ConstantBase, Guard, HashPatternRest, InClause, Node, NodeKind, ParameterName, Pattern, PatternKind, Span, Text,
};
use crate::tree::{Rule, Tree};

/// The variables that one pattern has bound so far, apart from those that start with `_`.
type Bound = Vec<(String, Span)>;

fn is_hash_item(tree: &Tree) -> bool {
    matches!(tree.rule, Rule::key_pattern | Rule::keyword_rest_pattern | Rule::no_keywords)
}

impl Builder<'_> {
    pub(super) fn in_clause(&mut self, tree: &Tree) -> Result<InClause> {
        let pattern = self.top_pattern(&tree.children[0])?;
        let guard =
            self.optional(tree.children.get(1).filter(|next| next.rule != Rule::statements), |builder, guard| {
                Ok(Guard {
                    condition: builder.condition(&guard.children[0])?,
                    negated: guard.rule == Rule::unless_modifier,
                })
            })?;
        Ok(InClause { pattern, guard, body: self.statements(&tree.children[tree.children.len() - 1])? })
    }

    /// `value in pattern` or `value => pattern`
    pub(super) fn pattern_test(&mut self, value: Node, test: &Tree) -> Result<NodeKind> {
        let (value, pattern) = (Box::new(value), Box::new(self.top_pattern(&test.children[0])?));
        Ok(match test.rule {
            Rule::match_required => NodeKind::MatchRequired { value, pattern },
            _ => NodeKind::MatchPredicate { value, pattern },
        })
    }

    fn top_pattern(&mut self, tree: &Tree) -> Result<Pattern> {
        let bound = &mut Bound::new();
        match &tree.children[..] {
            [only] if only.rule == Rule::pattern => self.pattern(only, bound),
            items => Ok(Pattern { kind: self.pattern_list(None, items, bound)?, span: tree.span }),
        }
    }

    fn pattern(&mut self, tree: &Tree, bound: &mut Bound) -> Result<Pattern> {
        self.nested(tree.span, |builder| {
            let bound_before = bound.len();
            let mut pattern = builder.simple_pattern(&tree.children[0], bound)?;
            for next in &tree.children[1..] {
                let kind = if next.rule == Rule::capture {
                    PatternKind::Capture {
                        pattern: Box::new(pattern),
                        name: builder.bind(next.children[0].span, bound)?,
                    }
                } else {
                    let alternative = builder.simple_pattern(next, bound)?;
                    if let Some((name, span)) = bound.get(bound_before) {
                        return error(*span, format!("`{name}` cannot be bound in one alternative of a pattern"));
                    }
                    PatternKind::Alternative(Box::new(pattern), Box::new(alternative))
                };
                pattern = Pattern { kind, span: tree.span.to(next.span) };
                builder.wrap(next.span)?;
            }
            Ok(pattern)
        })
    }

    fn bind(&self, span: Span, bound: &mut Bound) -> Result<String> {
        let name = self.variable_name(span)?;
        if bound.iter().any(|(other, _)| *other == name) {
            return error(span, format!("duplicated variable name: this pattern already binds `{name}`"));
        } else if !name.starts_with('_') {
            bound.push((name.clone(), span));
        }
        Ok(name)
    }

    fn simple_pattern(&mut self, tree: &Tree, bound: &mut Bound) -> Result<Pattern> {
        let kind = match tree.rule {
            Rule::pattern => return self.pattern(tree, bound),
            Rule::binding => PatternKind::Bind(self.bind(tree.span, bound)?),
            Rule::array_pattern => self.array_pattern(None, &tree.children, bound)?,
            Rule::hash_pattern => self.hash_pattern(None, &tree.children, bound)?,
            Rule::constant_pattern => {
                let mut constant = self.primary(&tree.children[0])?;
                for name in tree.children[1..].iter().filter(|name| name.rule == Rule::constant) {
                    constant =
                        self.constant(ConstantBase::Parent(Box::new(constant)), name)?.at(tree.span.to(name.span));
                    self.wrap(name.span)?;
                }
                match tree.child(Rule::pattern_arguments) {
                    Some(arguments) => self.pattern_list(Some(constant), &arguments.children, bound)?,
                    None => PatternKind::Value(constant),
                }
            }
            Rule::pin => {
                let pinned = self.value(&tree.children[0])?;
                if matches!(pinned.kind, NodeKind::Call(_) | NodeKind::ConstantRead(_)) {
                    return error(pinned.span, format!("{}: no such local variable to pin", self.name(pinned.span)?));
                }
                PatternKind::Value(pinned)
            }
            _ => PatternKind::Value(self.value(tree)?),
        };
        Ok(Pattern { kind, span: tree.span })
    }

    /// Items that are an array's or a hash's, whichever the first one is.
    fn pattern_list(&mut self, constant: Option<Node>, items: &[Tree], bound: &mut Bound) -> Result<PatternKind> {
        if items.first().is_some_and(is_hash_item) {
            self.hash_pattern(constant, items, bound)
        } else {
            self.array_pattern(constant, items, bound)
        }
    }

    fn array_pattern(&mut self, constant: Option<Node>, items: &[Tree], bound: &mut Bound) -> Result<PatternKind> {
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for (index, item) in items.iter().enumerate() {
            match item.rule {
                Rule::pattern if rest.is_none() => before.push(self.pattern(item, bound)?),
                Rule::pattern => after.push(self.pattern(item, bound)?),
                Rule::trailing_comma if rest.is_none() => rest = Some(ParameterName::Anonymous),
                Rule::rest_pattern => {
                    let name = item.children.first().map(|name| self.bind(name.span, bound)).transpose()?;
                    let name = name.map_or(ParameterName::Anonymous, ParameterName::Named);
                    match rest {
                        None => rest = Some(name),
                        Some(first) if before.is_empty() && !after.is_empty() && index + 1 == items.len() => {
                            return Ok(PatternKind::Find { constant, before: first, middle: after, after: name });
                        }
                        Some(_) => return error(item.span, "a pattern can have a second `*` only as `[*, item, *]`"),
                    }
                }
                _ => return self.misplaced(item),
            }
        }
        Ok(PatternKind::Array { constant, before, rest, after })
    }

    fn hash_pattern(&mut self, constant: Option<Node>, items: &[Tree], bound: &mut Bound) -> Result<PatternKind> {
        let (mut pairs, mut rest) = (Vec::<(Text, Pattern)>::new(), None);
        for item in items {
            match item.rule {
                _ if rest.is_some() => return self.misplaced(item),
                Rule::key_pattern => {
                    let pair = self.key_pattern(item, bound)?;
                    if pairs.iter().any(|(key, _)| key.bytes == pair.0.bytes) {
                        return error(item.span, "duplicated key name: this pattern already has this key");
                    }
                    pairs.push(pair);
                }
                Rule::keyword_rest_pattern => {
                    let name = item.children.first().map(|name| self.bind(name.span, bound)).transpose()?;
                    rest = Some(name.map_or(HashPatternRest::Anonymous, HashPatternRest::Named));
                }
                Rule::no_keywords => rest = Some(HashPatternRest::Forbidden),
                Rule::trailing_comma => {}
                _ => return error(item.span, "a hash pattern needs `key:` here"),
            }
        }
        Ok(PatternKind::Hash { constant, pairs, rest })
    }

    fn key_pattern(&mut self, tree: &Tree, bound: &mut Bound) -> Result<(Text, Pattern)> {
        let written = &tree.children[0];
        let is_quoted = written.rule == Rule::string;
        let name = Span { start: written.span.start + u32::from(is_quoted), end: written.span.end - 1 };
        let NodeKind::Symbol(key) = (if is_quoted { self.quoted_symbol(written)? } else { self.symbol(name)? }) else {
            return error(written.span, "symbol literal with interpolation is not allowed as a key in a pattern");
        };
        let pattern = match tree.children.get(1) {
            Some(pattern) => self.pattern(pattern, bound)?,
            None => {
                self.check_key_is_variable(name)?;
                Pattern { kind: PatternKind::Bind(self.bind(name, bound)?), span: name }
            }
        };
        Ok((key, pattern))
    }
}
