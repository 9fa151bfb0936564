//! Methods, classes, modules, blocks, `alias` and `undef`.

use super::context::{ScopeKind, check_unreserved};
use super::operators::{Place, used};
use super::{Builder, Result, error};
use crate::ast::{Block, Def, IT, Node, NodeKind, ParameterStyle, Parameters, Scope, Target, TargetKind};
use crate::tree::{Rule, Tree};

/// Every definition and block ends with its body.
fn body_tree(tree: &Tree) -> &Tree {
    &tree.children[tree.children.len() - 1]
}

fn is_literal(node: &Node) -> bool {
    use NodeKind::*;
    match &node.kind {
        Sequence(statements) => statements.last().is_some_and(is_literal),
        Integer(_)
        | Float(_)
        | Rational { .. }
        | Imaginary(_)
        | String(_)
        | InterpolatedString(_)
        | Symbol(_)
        | InterpolatedSymbol(_)
        | Command(_)
        | Regexp { .. }
        | Array(_)
        | Lambda(_)
        | SourceFile
        | SourceLine
        | SourceEncoding => true,
        _ => false,
    }
}

impl Builder<'_> {
    pub(super) fn def(&mut self, tree: &Tree) -> Result<NodeKind> {
        let singleton =
            self.optional(tree.children.first().filter(|first| first.rule != Rule::defined_name), Self::singleton)?;
        let name_span = tree.children[singleton.iter().count()].span;
        let name = self.method_name(name_span)?;
        check_unreserved(&name, name_span)?;
        let body = body_tree(tree);
        let is_setter = name.ends_with('=') && !matches!(&name[..], "==" | "===" | "!=" | "<=" | ">=");
        if body.rule == Rule::endless_body && is_setter {
            return error(name_span, "a setter cannot be defined with `def … =`");
        }
        let (scope, parameters) = self.scope(ScopeKind::Method, tree, |builder| {
            let parameters = builder.parameters(tree)?;
            let body = match body.rule {
                Rule::endless_body => builder.right_side(body, Place::OnlyArgument)?,
                _ => builder.body(body)?,
            };
            Ok((body, parameters))
        })?;
        Ok(NodeKind::Def(Box::new(Def { singleton, name, parameters, scope })))
    }

    fn singleton(&mut self, tree: &Tree) -> Result<Node> {
        let object = used(self.primary(tree)?)?;
        match &object.kind {
            NodeKind::Sequence(statements) if statements.len() != 1 => {
                error(tree.span, "one expression is needed here")
            }
            _ if is_literal(&object) => error(tree.span, "a method cannot be defined on a literal"),
            _ => Ok(object),
        }
    }

    fn class_body(&mut self, kind: ScopeKind, tree: &Tree) -> Result<Scope> {
        Ok(self.scope(kind, tree, |builder| Ok((builder.body(body_tree(tree))?, ())))?.0)
    }

    pub(super) fn class_or_module(&mut self, tree: &Tree) -> Result<NodeKind> {
        let keyword = self.keyword(tree);
        if self.in_method() {
            return error(tree.span, format!("a {keyword} cannot be defined inside a method"));
        }
        let NodeKind::ConstantRead(path) = self.value(&tree.children[0])?.kind else {
            return error(tree.children[0].span, format!("the name of a {keyword} must be a constant"));
        };
        let superclass =
            self.optional(tree.children.get(1).filter(|next| next.rule != Rule::scope), Self::expression)?;
        let scope = self.class_body(ScopeKind::Class, tree)?;
        Ok(match tree.rule {
            Rule::class => NodeKind::Class { path, superclass: superclass.map(Box::new), scope },
            _ => NodeKind::Module { path, scope },
        })
    }

    pub(super) fn singleton_class(&mut self, tree: &Tree) -> Result<NodeKind> {
        let object = Box::new(self.expression(&tree.children[0])?);
        Ok(NodeKind::SingletonClass { object, scope: self.class_body(ScopeKind::SingletonClass, tree)? })
    }

    /// A block or a lambda.
    pub(super) fn block(&mut self, tree: &Tree) -> Result<Box<Block>> {
        let (scope, (parameters, style)) = self.scope(ScopeKind::Block, tree, |builder| {
            builder.scope.has_parameters = tree.child(Rule::parameters).is_some();
            let written = builder.parameters(tree)?;
            let body = builder.body(body_tree(tree))?;
            let (style, names) = match builder.scope.numbered {
                0 if builder.scope.uses_it => (ParameterStyle::It, vec![IT.to_owned()]),
                0 => return Ok((body, (written, ParameterStyle::Explicit))),
                highest => (ParameterStyle::Numbered, (1..=highest).map(|number| format!("_{number}")).collect()),
            };
            let required = names.into_iter().map(|name| Target { kind: TargetKind::Local(name), span: tree.span });
            Ok((body, (Parameters { required: required.collect(), ..written }, style)))
        })?;
        Ok(Box::new(Block { parameters, style, scope, span: tree.span }))
    }

    pub(super) fn alias(&mut self, tree: &Tree) -> Result<NodeKind> {
        let (new, old) = (&tree.children[0], &tree.children[1]);
        if new.rule != Rule::global {
            return Ok(NodeKind::Alias { new: Box::new(self.primary(new)?), old: Box::new(self.primary(old)?) });
        } else if matches!(self.global(old)?, NodeKind::NumberedReference(_)) {
            return error(old.span, "a numbered match variable cannot be aliased");
        }
        Ok(NodeKind::AliasGlobal { new: self.name(new.span)?, old: self.name(old.span)? })
    }
}
