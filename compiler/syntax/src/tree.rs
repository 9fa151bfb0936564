//! The generated parser, and the tree of grammar rules that it yields.

use pest::Parser;
use pest::error::ErrorVariant;
use pest::iterators::Pair;

use crate::ast::Span;

pub use generated::Rule;

#[expect(dead_code, reason = "the generator emits helpers that we have no use for")]
mod generated {
    pub struct Grammar;

    include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
}

/// No construct takes this many rules for each of its levels.
const MAX_RULE_DEPTH: usize = 12 * crate::MAX_DEPTH;

/// pest's pairs as owned data, with offsets into the whole source.
#[derive(Debug)]
pub struct Tree {
    pub rule: Rule,
    pub span: Span,
    pub children: Vec<Tree>,
}

pub enum Failure {
    Mismatch,
    TooDeep,
}

impl Tree {
    /// Matches `rule` against `text` from the offset `base` on.
    pub fn parse(rule: Rule, text: &str, base: usize) -> Result<Tree, Failure> {
        match generated::Grammar::parse(rule, &text[base..]) {
            Ok(mut pairs) => Tree::from_pair(pairs.next().ok_or(Failure::Mismatch)?, base, 0),
            Err(error) if matches!(error.variant, ErrorVariant::CustomError { .. }) => Err(Failure::TooDeep),
            Err(_) => Err(Failure::Mismatch),
        }
    }

    fn from_pair(pair: Pair<'_, Rule>, base: usize, depth: usize) -> Result<Tree, Failure> {
        if depth > MAX_RULE_DEPTH {
            return Err(Failure::TooDeep);
        }
        let (rule, span) = (pair.as_rule(), pair.as_span());
        let mut inner = pair.into_inner();
        let only_wraps = matches!(
            rule,
            Rule::statement
                | Rule::rescue_statement
                | Rule::expression
                | Rule::value
                | Rule::operand
                | Rule::association
        );
        if only_wraps
            && inner.len() == 1
            && let Some(child) = inner.next()
        {
            return Tree::from_pair(child, base, depth + 1);
        }
        let mut children = Vec::with_capacity(inner.len());
        for child in inner {
            children.push(Tree::from_pair(child, base, depth + 1)?);
        }
        Ok(Tree { rule, span: Span::new(base + span.start(), base + span.end()), children })
    }

    pub fn child(&self, rule: Rule) -> Option<&Tree> {
        self.children.iter().find(|child| child.rule == rule)
    }

    pub fn all(&self, rule: Rule) -> impl DoubleEndedIterator<Item = &Tree> {
        self.children.iter().filter(move |child| child.rule == rule)
    }
}
