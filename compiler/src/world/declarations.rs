//! Recognises the statements of a class body that only declare methods, visibility or mixins.
//!
//! The library's are carried out at compile time. A program's are foreseen, and run in their turn.

use solder_parfait::{ClassId, ClassKind};
use solder_sol::{Arguments, BodyId, Expr, Kind, Name, Send, Sol};

use super::{ConstantValue, Implementation, Method, View, Visibility, World};

/// What the next `def` of a body becomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Default {
    Visibility(Visibility),
    ModuleFunction,
}

/// A class body, or a file, as it is read from top to bottom.
pub struct Context {
    pub module: ClassId,
    /// The modules that the code is written in, the innermost first.
    pub nesting: Vec<ClassId>,
    pub default: Default,
    pub view: View,
    pub top_level: bool,
}

/// What a declaration changed.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Method(ClassId, Name),
    Mixin(ClassId, ClassId),
}

pub fn statements(code: &Expr) -> Vec<&Expr> {
    match &code.kind {
        Kind::Sequence(items) => items.iter().flat_map(statements).collect(),
        _ => vec![code],
    }
}

/// The name and arguments of a call on `self` without a block.
pub fn plain_call<'a>(sol: &'a Sol, statement: &'a Expr) -> Option<(&'a str, &'a Send, &'a [Expr])> {
    let notes_scope = |step: &Expr| matches!(step.kind, Kind::Runtime(name, _) if sol.names.text(name) == "note_scope");
    let send = match &statement.kind {
        Kind::Send(send) => send,
        Kind::Sequence(steps) if steps.len() == 2 && notes_scope(&steps[0]) => return plain_call(sol, &steps[1]),
        _ => return None,
    };
    match (&send.receiver.kind, &send.arguments, &send.block) {
        (Kind::SelfValue, Arguments::Listed { positional, .. }, None) => {
            Some((sol.names.text(send.name), send, positional))
        }
        _ => None,
    }
}

pub fn symbols(arguments: &[Expr]) -> Option<Vec<Name>> {
    let mut names = Vec::new();
    for argument in arguments {
        match &argument.kind {
            Kind::Symbol(name) => names.push(*name),
            Kind::Array(items) => names.extend(symbols(items)?),
            _ => return None,
        }
    }
    Some(names)
}

/// The names that attributes need, which the source need not mention. They are interned up front,
/// so that everything later can share the Sol.
pub fn intern_attribute_names(sol: &mut Sol, first_body: usize) {
    fn collect(sol: &Sol, code: &Expr, found: &mut Vec<String>) {
        if let Kind::Send(send) = &code.kind
            && let Arguments::Listed { positional, .. } = &send.arguments
            && matches!(
                sol.names.text(send.name),
                "attr" | "attr_reader" | "attr_writer" | "attr_accessor" | "slots" | "new" | "define"
            )
        {
            let names = positional.iter().filter_map(|name| symbols(std::slice::from_ref(name))).flatten();
            let forms = |name: &str| [format!("{name}="), format!("@{name}"), format!("_{name}"), format!("_{name}=")];
            found.extend(names.flat_map(|name| forms(sol.names.text(name))));
        }
        code.each_operand(|operand| collect(sol, operand, found));
    }
    let mut found = Vec::new();
    sol.bodies[first_body..].iter().for_each(|body| collect(sol, &body.code, &mut found));
    for name in found {
        sol.names.intern(&name);
    }
}

pub fn derived_name(sol: &Sol, prefix: &str, name: &str, suffix: &str) -> Name {
    sol.names.find(&format!("{prefix}{name}{suffix}")).expect("attribute names are interned up front")
}

pub struct Declarer<'a> {
    pub sol: &'a Sol,
    pub world: &'a mut World,
    pub context: &'a mut Context,
    pub changes: Vec<Change>,
}

impl Declarer<'_> {
    /// Carries out a statement, or gives `None` if it is not a declaration that can be foreseen.
    pub fn declare(&mut self, statement: &Expr) -> Option<()> {
        match &statement.kind {
            Kind::Def { .. } => self.definition(statement).map(drop),
            Kind::Runtime(name, operands) => match (self.sol.names.text(*name), &symbols(operands.get(1..)?)?[..]) {
                ("alias_method", &[new, old]) => self.alias(new, old),
                ("undef_method", names) => self.undefine(names),
                _ => None,
            },
            _ => {
                let (name, _, arguments) = plain_call(self.sol, statement)?;
                self.call(name, arguments)
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Option<()> {
        if self.context.top_level && !matches!(name, "include" | "public" | "private") {
            return None;
        }
        let module = self.context.module;
        match name {
            "public" => self.restrict(arguments, Default::Visibility(Visibility::Public)),
            "protected" => self.restrict(arguments, Default::Visibility(Visibility::Protected)),
            "private" => self.restrict(arguments, Default::Visibility(Visibility::Private)),
            "module_function" => self.restrict(arguments, Default::ModuleFunction),
            "private_class_method" | "public_class_method" => {
                let visibility = if name == "private_class_method" { Visibility::Private } else { Visibility::Public };
                let singleton = self.world.space.class(module).singleton?;
                self.names(arguments)?
                    .into_iter()
                    .try_for_each(|name| self.copy(singleton, name, singleton, name, Some(visibility)))
            }
            "attr_reader" | "attr_writer" | "attr_accessor" => self.attributes(name, arguments).map(drop),
            "alias_method" => match symbols(arguments)?[..] {
                [new, old] => self.alias(new, old),
                _ => None,
            },
            "undef_method" => self.undefine(&symbols(arguments)?),
            "include" | "prepend" | "extend" => {
                let into = if name == "extend" { self.world.space.class(module).singleton? } else { module };
                let added: Vec<ClassId> =
                    arguments.iter().map(|added| self.module_named(added)).collect::<Option<_>>()?;
                for &added in added.iter().rev() {
                    self.world.mix(into, added, name == "prepend", self.context.view);
                    self.changes.push(Change::Mixin(into, added));
                }
                Some(())
            }
            _ => None,
        }
    }

    /// The class or module that an expression names.
    pub fn class_named(&self, expression: &Expr) -> Option<ClassId> {
        let view = self.context.view;
        let (_, value) = match &expression.kind {
            Kind::Object => return Some(self.world.core.object),
            Kind::SelfValue if !self.context.top_level => return Some(self.context.module),
            Kind::Constant { scope: None, name } => self.world.lexical_constant(&self.context.nesting, *name, view)?,
            Kind::Constant { scope: Some(scope), name } => {
                self.world.inherited_constant(self.class_named(scope)?, *name, view)?
            }
            _ => return None,
        };
        if let ConstantValue::Class(class) = value { Some(class) } else { None }
    }

    fn module_named(&self, expression: &Expr) -> Option<ClassId> {
        self.class_named(expression).filter(|&id| self.world.space.class(id).kind == ClassKind::Module)
    }

    fn definition(&mut self, statement: &Expr) -> Option<Name> {
        let Kind::Def { singleton, body } = &statement.kind else { return None };
        let name = self.sol.body(*body).name;
        let Some(object) = singleton else {
            let always_private = matches!(
                self.sol.names.text(name),
                "initialize" | "initialize_copy" | "initialize_dup" | "initialize_clone" | "respond_to_missing?"
            ) && self.world.space.class(self.context.module).singleton.is_some();
            let visibility = if always_private { Visibility::Private } else { self.default_visibility() };
            self.define_body(self.context.module, *body, visibility);
            if self.context.default == Default::ModuleFunction {
                self.restrict_name(name, Default::ModuleFunction)?;
            }
            return Some(name);
        };
        let singleton = match object.kind {
            Kind::SelfValue if self.context.top_level => self.world.core.main,
            _ => self.world.space.class(self.class_named(object)?).singleton?,
        };
        self.define_body(singleton, *body, Visibility::Public);
        Some(name)
    }

    fn define_body(&mut self, module: ClassId, body: BodyId, visibility: Visibility) {
        self.world.owners.insert(body, module);
        self.define(module, self.sol.body(body).name, Implementation::Body(body), visibility);
    }

    pub fn define(&mut self, home: ClassId, name: Name, implementation: Implementation, visibility: Visibility) {
        self.install(home, name, Method { implementation, visibility, home, original_name: name });
    }

    fn install(&mut self, module: ClassId, name: Name, method: Method) {
        self.world.layer_mut(module, self.context.view).methods.insert(name, method);
        self.changes.push(Change::Method(module, name));
    }

    fn default_visibility(&self) -> Visibility {
        match self.context.default {
            Default::Visibility(visibility) => visibility,
            Default::ModuleFunction => Visibility::Private,
        }
    }

    /// The names that the arguments of `private` and the like stand for, once they are carried out.
    fn names(&mut self, arguments: &[Expr]) -> Option<Vec<Name>> {
        match arguments {
            [only] if matches!(only.kind, Kind::Def { .. }) => Some(vec![self.definition(only)?]),
            [only] if let Some((name, _, inner)) = plain_call(self.sol, only) => self.attributes(name, inner),
            _ => symbols(arguments),
        }
    }

    fn restrict(&mut self, arguments: &[Expr], wanted: Default) -> Option<()> {
        if arguments.is_empty() {
            self.context.default = wanted;
        }
        self.names(arguments)?.into_iter().try_for_each(|name| self.restrict_name(name, wanted))
    }

    fn restrict_name(&mut self, name: Name, wanted: Default) -> Option<()> {
        let module = self.context.module;
        match wanted {
            Default::Visibility(visibility) => self.copy(module, name, module, name, Some(visibility)),
            Default::ModuleFunction => {
                self.copy(module, name, self.world.space.class(module).singleton?, name, Some(Visibility::Public))?;
                self.copy(module, name, module, name, Some(Visibility::Private))
            }
        }
    }

    fn alias(&mut self, new: Name, old: Name) -> Option<()> {
        self.copy(self.context.module, old, self.context.module, new, None)
    }

    fn copy(&mut self, from: ClassId, old: Name, to: ClassId, new: Name, visibility: Option<Visibility>) -> Option<()> {
        let view = self.context.view;
        let method = (self.world.lookup(from, old, view, None))
            .or_else(|| self.world.lookup(self.world.core.object, old, view, None))?;
        self.install(to, new, Method { visibility: visibility.unwrap_or(method.visibility), ..method });
        Some(())
    }

    fn undefine(&mut self, names: &[Name]) -> Option<()> {
        for &name in names {
            self.define(self.context.module, name, Implementation::Undefined, Visibility::Public);
        }
        Some(())
    }

    fn attributes(&mut self, call: &str, arguments: &[Expr]) -> Option<Vec<Name>> {
        let (reads, writes) = match call {
            "attr_reader" => (true, false),
            "attr_writer" => (false, true),
            "attr_accessor" => (true, true),
            _ => return None,
        };
        let (module, visibility) = (self.context.module, self.default_visibility());
        let mut defined = Vec::new();
        for name in symbols(arguments)? {
            let text = self.sol.names.text(name);
            let (reader, writer) = if self.context.view == View::Stock {
                let word = self.world.space.find_slot(module, text)?;
                (Implementation::SlotReader(word), Implementation::SlotWriter { word, checks_frozen: true })
            } else {
                let variable = derived_name(self.sol, "@", text, "");
                (Implementation::Reader(variable), Implementation::Writer(variable))
            };
            for (wanted, name, implementation) in
                [(reads, name, reader), (writes, derived_name(self.sol, "", text, "="), writer)]
            {
                if wanted {
                    self.define(module, name, implementation, visibility);
                    defined.push(name);
                }
            }
        }
        Some(defined)
    }
}
