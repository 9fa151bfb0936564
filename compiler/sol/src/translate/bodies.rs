//! Methods, blocks and class bodies: their variables and parameters.

use rustc_hash::FxHashSet;
use solder_syntax::ast::{self, ConstantPath, Node, ParameterName, ParameterStyle, Target, TargetKind};

use super::Translator;
use super::control::Loop;
use crate::{
    BlockArgument, Body, BodyId, BodyKind, Expr, FileId, Keyword, Kind, Label, Parameter, Parameters, Sol, Variable,
};

/// A body that is being written.
pub(super) struct Frame {
    pub id: BodyId,
    pub kind: BodyKind,
    /// A block that is certain to be a lambda.
    pub lambda: bool,
    /// The name of each variable. Hidden ones have names that Ruby cannot write, or none.
    pub variables: Vec<Option<String>>,
    pub parameters: Parameters,
    pub label_count: u32,
    pub used_labels: FxHashSet<Label>,
    pub loops: Vec<Loop>,
    /// Where `retry` goes, for each `rescue` clause around the current node.
    pub retries: Vec<Label>,
    /// Where `redo` goes outside any loop.
    pub restart: Option<Label>,
    /// Whether a refinement may be active from here on.
    pub refined: bool,
    /// Whether this body of a singleton class has a `return`.
    pub returns: bool,
    /// Whether this block has its own `$~` and `$_`.
    pub own_specials: bool,
}

impl Frame {
    pub fn add_variable(&mut self, name: Option<&str>) -> Variable {
        self.variables.push(name.map(str::to_owned));
        Variable { body: self.id, index: self.variables.len() as u32 - 1 }
    }

    pub fn find(&self, name: &str) -> Option<Variable> {
        let index = self.variables.iter().position(|variable| variable.as_deref() == Some(name))?;
        Some(Variable { body: self.id, index: index as u32 })
    }
}

impl Sol {
    /// Gives out the id of a body that is written later.
    pub(crate) fn reserve_body(&mut self, file: FileId) -> BodyId {
        let name = self.names.intern("");
        self.bodies.push(Body {
            kind: BodyKind::File,
            name,
            parent: None,
            file,
            line: 1,
            parameters: Parameters::default(),
            variables: Vec::new(),
            code: Expr { id: 0, line: 1, kind: Kind::Nil }.into(),
        });
        BodyId(self.bodies.len() as u32 - 1)
    }

    fn mentions(&self, expr: &Expr, variable: Variable) -> bool {
        let mut found = matches!(expr.kind, Kind::Local(read) if read == variable)
            || expr.nested_body().is_some_and(|body| self.mentions(&self.body(body).code, variable));
        expr.each_operand(|operand| found |= self.mentions(operand, variable));
        found
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first == '_' || first.is_alphabetic() || !first.is_ascii())
}

fn is_implicit(name: &str) -> bool {
    name == ast::IT || matches!(name.as_bytes(), [b'_', b'1'..=b'9'])
}

impl Translator<'_, '_> {
    pub(super) fn frame<T>(&self, look: impl FnOnce(&mut Frame) -> T) -> T {
        look(self.state.frames.borrow_mut().last_mut().expect("all code is in a body"))
    }

    /// The innermost body that is not a block.
    pub(super) fn home<T>(&self, look: impl FnOnce(&mut Frame) -> T) -> T {
        let mut frames = self.state.frames.borrow_mut();
        look(frames.iter_mut().rfind(|frame| frame.kind != BodyKind::Block).expect("all code is in a file"))
    }

    pub(super) fn in_method(&self) -> bool {
        self.home(|home| home.kind == BodyKind::Method)
    }

    pub(super) fn temporary(&self) -> Variable {
        self.frame(|frame| frame.add_variable(None))
    }

    /// Looks at the bodies whose variables are in sight, innermost first.
    pub(super) fn with_visible_frames<T>(&self, look: impl FnOnce(&mut dyn Iterator<Item = &Frame>) -> T) -> T {
        let frames = self.state.frames.borrow();
        let home = frames.iter().rposition(|frame| frame.kind != BodyKind::Block).unwrap_or(0);
        look(&mut frames[home..].iter().rev())
    }

    pub(super) fn variable(&self, name: &str) -> Variable {
        let found = self.with_visible_frames(|frames| frames.filter_map(|frame| frame.find(name)).next());
        found.unwrap_or_else(|| self.frame(|frame| frame.add_variable(Some(name))))
    }

    /// What `local_variables` lists.
    pub(super) fn visible_locals(&self) -> Vec<String> {
        self.with_visible_frames(|frames| {
            let mut seen = FxHashSet::default();
            let names = frames.flat_map(|frame| frame.variables.iter().flatten());
            names.filter(|name| is_identifier(name) && !is_implicit(name) && seen.insert(*name)).cloned().collect()
        })
    }

    /// `it` or the numbered parameters, if the current body has them.
    pub(super) fn implicit_parameters(&self) -> Vec<String> {
        self.frame(|frame| frame.variables.iter().flatten().filter(|name| is_implicit(name)).cloned().collect())
    }

    pub(super) fn body(&self, kind: BodyKind, name: &str, locals: &[String], write: impl FnOnce() -> Expr) -> BodyId {
        let id = self.state.sol.borrow_mut().reserve_body(self.unit.file);
        self.fill_body(id, kind, name, locals, write);
        id
    }

    pub(super) fn fill_body(
        &self,
        id: BodyId,
        kind: BodyKind,
        name: &str,
        locals: &[String],
        write: impl FnOnce() -> Expr,
    ) {
        let (parent, refined) = self.state.frames.borrow().last().map(|frame| (frame.id, frame.refined)).unzip();
        self.state.frames.borrow_mut().push(Frame {
            id,
            kind,
            lambda: false,
            variables: locals.iter().cloned().map(Some).collect(),
            parameters: Parameters::default(),
            label_count: 0,
            used_labels: FxHashSet::default(),
            loops: Vec::new(),
            retries: Vec::new(),
            restart: None,
            refined: refined.unwrap_or(false),
            returns: false,
            own_specials: false,
        });
        let code = write();
        let frame = self.state.frames.borrow_mut().pop().expect("pushed above");
        let visible = |name: &Option<String>| name.as_deref().filter(|name| is_identifier(name)).map(|n| self.name(n));
        let body = Body {
            kind,
            name: self.name(name),
            parent,
            file: self.unit.file,
            line: self.state.line.get(),
            parameters: frame.parameters,
            variables: frame.variables.iter().map(visible).collect(),
            code: code.into(),
        };
        self.state.sol.borrow_mut().bodies[id.0 as usize] = body;
    }

    /// `def name(parameters) = body`
    pub(super) fn def(&self, def: &ast::Def) -> Expr {
        self.note_definition(&def.name);
        let singleton = def.singleton.as_ref().map(|object| Box::new(self.value(object)));
        let body = self.body(BodyKind::Method, &def.name, &def.scope.locals, || {
            let mut steps = self.start_method();
            steps.extend(self.parameters(&def.parameters));
            self.after(steps, self.value(&def.scope.body))
        });
        self.make(Kind::Def { singleton, body })
    }

    /// `class A::B < C; end` and `module A::B; end`
    pub(super) fn open(
        &self,
        kind: BodyKind,
        path: &ConstantPath,
        superclass: Option<&Node>,
        inside: &ast::Scope,
    ) -> Expr {
        let scope = self.constant_scope(&path.base).map(Box::new);
        let superclass = superclass.map(|superclass| Box::new(self.value(superclass)));
        let body = self.body(kind, &path.name, &inside.locals, || self.value(&inside.body));
        self.make(Kind::Open { scope, superclass, body })
    }

    /// `class << object; end`
    pub(super) fn open_singleton(&self, object: &Node, inside: &ast::Scope) -> Expr {
        let object = Box::new(self.value(object));
        let mut returns = false;
        let body = self.body(BodyKind::SingletonClass, "", &inside.locals, || {
            let code = self.value(&inside.body);
            returns = self.frame(|frame| frame.returns);
            code
        });
        let opened = self.make(Kind::OpenSingleton { object, body });
        if !returns {
            return opened;
        }
        let mut steps = Vec::new();
        let result = self.hold(opened, &mut steps);
        let onward = self.return_jump(self.runtime("returned_value", [self.read(&result)]));
        self.after(steps, self.branch(self.runtime("returning?", [self.read(&result)]), onward, self.read(&result)))
    }

    /// `->(parameters) { body }`
    pub(super) fn lambda(&self, block: &ast::Block) -> Expr {
        self.make(Kind::Lambda(self.block(block, true, Vec::new)))
    }

    /// `{ |parameters| body }`, starting with the steps that `first` gives.
    pub(super) fn block(&self, block: &ast::Block, lambda: bool, first: impl FnOnce() -> Vec<Expr>) -> BodyId {
        self.at(block.span.start, || {
            let answer = self.binding_answer();
            self.body(BodyKind::Block, "", &block.scope.locals, || {
                let mut steps = answer();
                steps.extend(first());
                steps.extend(self.parameters(&block.parameters));
                self.note_block_locals(&block.scope.locals);
                self.frame(|frame| {
                    let parameters = &mut frame.parameters;
                    let named = parameters.required.len() + parameters.optional.len() + parameters.post.len();
                    let several = named > 1 || named == 1 && parameters.rest.is_some();
                    parameters.spreads = !lambda && (several || block.parameters.trailing_comma);
                    if block.style == ParameterStyle::It {
                        parameters.required[0].name = None;
                    }
                    frame.lambda = lambda;
                });
                self.after(steps, self.restartable(&block.scope.body))
            })
        })
    }

    /// A block that Ruby does not write, with `count` parameters.
    pub(super) fn hidden_block(&self, count: usize, write: impl FnOnce(&[Variable]) -> Expr) -> BodyId {
        self.body(BodyKind::Block, "", &[], || {
            let variables: Vec<Variable> = (0..count).map(|_| self.temporary()).collect();
            let required = variables.iter().map(|variable| Parameter { name: None, index: variable.index }).collect();
            self.frame(|frame| frame.parameters.required = required);
            write(&variables)
        })
    }

    /// `END { body }`
    pub(super) fn at_exit(&self, body: &Node) -> Expr {
        let block = BlockArgument::Literal(self.hidden_block(0, |_| self.value(body)));
        self.after(vec![self.once(self.send_to_self("at_exit", Vec::new(), Some(block)))], self.nil())
    }

    /// Gives the current body its parameters. The steps compute defaults and take nested ones apart.
    fn parameters(&self, written: &ast::Parameters) -> Vec<Expr> {
        let mut seen = FxHashSet::default();
        let mut named = |name: &str| {
            let variable = self.frame(|frame| match frame.find(name) {
                _ if !seen.insert(name.to_owned()) => frame.add_variable(None),
                Some(variable) => variable,
                None => frame.add_variable(Some(name)),
            });
            Parameter { name: Some(self.name(name)), index: variable.index }
        };
        let mut nested = Vec::new();
        let mut positional = |target: &Target, named: &mut dyn FnMut(&str) -> Parameter| match &target.kind {
            TargetKind::Local(name) => named(name),
            _ => {
                let variable = self.temporary();
                nested.push((target.clone(), variable));
                Parameter { name: None, index: variable.index }
            }
        };
        let forwards = written.forwarding && self.in_library();
        let gathering = |parameter: &Option<ParameterName>, sign: &str| match parameter {
            Some(ParameterName::Named(name)) => Some(name.clone()),
            Some(ParameterName::Anonymous) => Some(sign.to_owned()),
            None => (written.forwarding && !forwards).then(|| sign.to_owned()),
        };
        let parameters = Parameters {
            required: written.required.iter().map(|target| positional(target, &mut named)).collect(),
            optional: written.optional.iter().map(|optional| named(&optional.name)).collect(),
            rest: gathering(&written.rest, "*").map(|name| named(&name)),
            post: written.post.iter().map(|target| positional(target, &mut named)).collect(),
            keywords: (written.keywords.iter())
                .map(|ast::KeywordParameter { name, default }| Keyword {
                    name: self.name(name),
                    index: named(name).index,
                    required: default.is_none(),
                })
                .collect(),
            keyword_rest: gathering(&written.keyword_rest, "**").map(|name| named(&name)),
            refuses_keywords: written.no_keywords,
            block: gathering(&written.block, "&").map(|name| named(&name)),
            spreads: false,
            may_mark_keywords: written.rest.is_some() && !self.in_library(),
            forwards,
        };
        let body = self.frame(|frame| {
            frame.parameters = parameters.clone();
            frame.id
        });

        let optional = parameters.optional.iter().zip(&written.optional).map(|(p, w)| (p.index, Some(&w.default)));
        let keywords = parameters.keywords.iter().zip(&written.keywords).map(|(p, w)| (p.index, w.default.as_ref()));
        let defaults = optional.chain(keywords).filter_map(|(index, default)| Some((index, default?)));
        let mut steps: Vec<Expr> = defaults.map(|(index, node)| self.default(Variable { body, index }, node)).collect();
        steps.extend(nested.iter().map(|(target, variable)| self.assign_value(target, self.local(*variable))));
        steps
    }

    /// `(name = default)`
    fn default(&self, variable: Variable, default: &Node) -> Expr {
        let value = self.value(default);
        // In its own default a parameter reads as nil.
        let circular = self.state.sol.borrow().mentions(&value, variable);
        let steps = if circular { vec![self.set_local(variable, self.nil())] } else { Vec::new() };
        let absent = self.same(self.local(variable), self.make(Kind::Unset));
        self.branch(absent, self.after(steps, self.set_local(variable, value)), self.nil())
    }
}
