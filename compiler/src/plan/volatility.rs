//! Finds what a program might define or change beyond its plan.
//!
//! Too much here costs a test before each use of a method. Too little costs no wrong answer either:
//! the runtime notices a change that code relied on not happening, and stops the program.

use rustc_hash::FxHashSet;
use solder_parfait::{ClassId, ClassKind};
use solder_sol::{Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Name, Send, Sol};

use super::Plan;
use crate::world::binding::home_body;
use crate::world::declarations::symbols;
use crate::world::{ConstantValue, Method, View, Visibility, World};

#[derive(Default)]
pub struct Volatile {
    methods: FxHashSet<Name>,
    /// These may get methods of any name.
    modules: FxHashSet<ClassId>,
    all_of_the_programs: bool,
    /// The program takes hold of a core class in order to change it.
    touches_core: bool,
    constants: FxHashSet<Name>,
    all_constants: bool,
    private_constants: FxHashSet<Name>,
    unforeseen_mixins: bool,
    protected: FxHashSet<Name>,
    any_protected: bool,
}

/// The class that a definition without a receiver goes to.
#[derive(Clone, Copy, PartialEq)]
enum Definee {
    Known(ClassId),
    /// One that is made at run time, and so is none that code relies on.
    Fresh,
    Unknown,
}

struct Scan<'a> {
    sol: &'a Sol,
    world: &'a World,
    plan: &'a Plan,
    found: Volatile,
}

impl Volatile {
    pub fn of(sol: &Sol, world: &World, plan: &Plan, first_body: usize) -> Volatile {
        let mut scan = Scan { sol, world, plan, found: Volatile::default() };
        for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
            if body.kind == BodyKind::File {
                scan.body(BodyId(index as u32), Definee::Known(world.core.object));
            }
        }
        let methods = world.space.class_ids().flat_map(|id| &world.module(id).planned.methods);
        scan.found
            .protected
            .extend(methods.filter(|(_, method)| method.visibility == Visibility::Protected).map(|(&name, _)| name));
        scan.found.methods.extend(outdated_borrowings(world));
        scan.found
    }

    pub fn method(&self, world: &World, class: ClassId, name: Name) -> bool {
        self.methods.contains(&name)
            || (self.all_of_the_programs && (self.touches_core || !world.space.class(class).library))
            || (!self.modules.is_empty()
                && world.ancestors(class, View::Planned).any(|ancestor| self.modules.contains(&ancestor)))
    }

    pub fn constant(&self, name: Name, shadowable: bool, scoped: bool) -> bool {
        self.all_constants
            || self.constants.contains(&name)
            || (shadowable && self.unforeseen_mixins)
            || (scoped && self.private_constants.contains(&name))
    }

    pub fn may_be_protected(&self, name: Name) -> bool {
        self.any_protected || self.protected.contains(&name)
    }
}

/// The inherited methods that a class gave another visibility, and that were then defined again above it.
fn outdated_borrowings(world: &World) -> impl Iterator<Item = Name> {
    world.space.class_ids().flat_map(move |id| {
        let outdated = move |(&name, method): (&Name, &Method)| {
            let borrowed = method.home != id && method.original_name == name;
            let above = borrowed.then(|| world.lookup(id, name, View::Planned, Some(id)))??;
            (above.implementation != method.implementation).then_some(name)
        };
        world.module(id).planned.methods.iter().filter_map(outdated)
    })
}

/// The names that literal Symbols and Strings give, if all the expressions are such.
fn literal_names(sol: &Sol, arguments: &[Expr]) -> Option<Vec<Name>> {
    let name = |argument: &Expr| match &argument.kind {
        // A text that is no name anywhere in the program cannot be one that code relies on.
        Kind::String { bytes, .. } => Some(sol.names.find(std::str::from_utf8(bytes).ok()?).into_iter().collect()),
        Kind::Def { body, .. } => Some(vec![sol.body(*body).name]),
        _ => symbols(std::slice::from_ref(argument)),
    };
    Some(arguments.iter().map(name).collect::<Option<Vec<_>>>()?.concat())
}

impl Scan<'_> {
    fn body(&mut self, body: BodyId, definee: Definee) {
        self.code(&self.sol.body(body).code, body, definee);
    }

    fn class_named(&self, expression: &Expr, body: BodyId) -> Option<ClassId> {
        match self.plan.constant(self.sol, self.world, body, expression)?.value {
            ConstantValue::Class(class) => Some(class),
            _ => None,
        }
    }

    fn code(&mut self, code: &Expr, body: BodyId, definee: Definee) {
        code.each_operand(|operand| self.code(operand, body, definee));
        let foreseen = self.plan.foreseen.contains(&code.id);
        let mut inner = definee;
        match &code.kind {
            Kind::Def { singleton, body: method } => {
                let on_self = singleton.as_ref().is_none_or(|object| matches!(object.kind, Kind::SelfValue));
                if !foreseen && !(on_self && definee == Definee::Fresh) {
                    self.found.methods.insert(self.sol.body(*method).name);
                }
                let owner = self.world.owners.get(method).map(|&owner| self.world.space.class(owner).kind);
                inner = if let Some(ClassKind::Singleton(class)) = owner {
                    Definee::Known(class)
                } else {
                    Definee::Unknown
                };
            }
            Kind::Open { superclass, body: opened, .. } => {
                let planned = self.plan.openings.get(&code.id).map(|opening| Definee::Known(opening.class));
                let name = self.sol.body(*opened).name;
                let reopens = superclass.is_none() || self.plan.assignments_of(name) > 0;
                inner = planned.unwrap_or(if reopens { Definee::Unknown } else { Definee::Fresh });
                self.found.touches_core |=
                    planned.is_none() && self.world.own_constant(self.world.core.object, name, View::Stock).is_some();
                self.found.constants.extend((!foreseen).then_some(name));
            }
            Kind::OpenSingleton { body: opened, .. } => {
                inner = self.plan.nestings.get(opened).map_or(Definee::Unknown, |nesting| Definee::Known(nesting[0]));
            }
            Kind::SetConstant { name, .. } if !foreseen => drop(self.found.constants.insert(*name)),
            Kind::Runtime(name, operands)
                if !foreseen && matches!(self.sol.names.text(*name), "alias_method" | "undef_method") =>
            {
                self.change(literal_names(self.sol, &operands[1..2]), definee);
            }
            Kind::Send(send) if foreseen => {
                inner = self.plan.openings.get(&code.id).map_or(definee, |record| Definee::Known(record.class))
            }
            Kind::Send(send) => inner = self.send(send, body, definee),
            _ => {}
        }
        if let Some(nested) = code.nested_body() {
            self.body(nested, inner);
        }
    }

    fn change(&mut self, names: Option<Vec<Name>>, definee: Definee) {
        match (names, definee) {
            (_, Definee::Fresh) => {}
            (Some(names), _) => self.found.methods.extend(names),
            (None, Definee::Known(class)) => {
                self.found.modules.extend([class].into_iter().chain(self.world.space.class(class).singleton));
            }
            (None, Definee::Unknown) => self.found.all_of_the_programs = true,
        }
    }

    /// Notes what a send may change, and gives the definee of its block.
    fn send(&mut self, send: &Send, body: BodyId, definee: Definee) -> Definee {
        let mut name = self.sol.names.text(send.name);
        let mut arguments =
            if let Arguments::Listed { positional, .. } = &send.arguments { Some(&positional[..]) } else { None };
        if let ("send" | "__send__" | "public_send", Some([Expr { kind: Kind::Symbol(sent), .. }, rest @ ..])) =
            (name, arguments)
        {
            (name, arguments) = (self.sol.names.text(*sent), Some(rest));
        }
        let named = self.class_named(&send.receiver, body);
        let own_class = matches!(&send.receiver.kind, Kind::Send(inner) if matches!(inner.receiver.kind, Kind::SelfValue)
            && matches!(self.sol.names.text(inner.name), "class" | "singleton_class"));
        let owner = self
            .world
            .owners
            .get(&home_body(self.sol, body))
            .copied()
            .filter(|&id| self.world.space.class(id).kind != ClassKind::Module);
        let receiver = match &send.receiver.kind {
            Kind::SelfValue => definee,
            _ => named.or(owner.filter(|_| own_class)).map_or(Definee::Unknown, Definee::Known),
        };
        let all = arguments.and_then(|arguments| literal_names(self.sol, arguments));
        let first = arguments.and_then(|arguments| literal_names(self.sol, arguments.get(..1)?));
        match name {
            "define_method" | "define_singleton_method" | "alias_method" => self.change(first, receiver),
            "remove_method"
            | "undef_method"
            | "private_class_method"
            | "public_class_method"
            | "private"
            | "public"
            | "module_function" => {
                self.change(all, receiver);
            }
            "protected" => {
                self.found.any_protected = true;
                self.change(all, receiver);
            }
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => {
                let writer = |name: Name| self.sol.names.find(&format!("{}=", self.sol.names.text(name)));
                self.change(
                    all.map(|names| names.into_iter().flat_map(|name| [Some(name), writer(name)]).flatten().collect()),
                    receiver,
                );
            }
            "include" | "prepend" | "extend" if receiver != Definee::Fresh => self.mixin(arguments, body),
            "const_set" | "remove_const" | "autoload" => match first {
                Some(names) => self.found.constants.extend(names),
                None => self.found.all_constants = true,
            },
            "private_constant" | "deprecate_constant" => match all {
                Some(names) => self.found.private_constants.extend(names),
                None => self.found.all_constants = true,
            },
            "class_eval" | "module_eval" | "class_exec" | "module_exec" | "refine" => {
                self.found.touches_core |=
                    named.is_some_and(|class| self.world.space.class(class).library) || name == "refine";
                return receiver;
            }
            "instance_eval" | "instance_exec" => return Definee::Unknown,
            "new" | "define" if matches!(send.block, Some(BlockArgument::Literal(_))) => {
                let maker = named.map(|class| self.world.space.class(class).name.as_str());
                return if matches!(maker, Some("Class" | "Struct" | "Data")) {
                    Definee::Fresh
                } else {
                    Definee::Unknown
                };
            }
            _ => {}
        }
        // Any block may be evaluated in another class, but those of iterators stay where they are.
        if name.starts_with("each") || matches!(name, "times" | "map" | "upto") { definee } else { Definee::Unknown }
    }

    fn mixin(&mut self, arguments: Option<&[Expr]>, body: BodyId) {
        let named =
            arguments.and_then(|arguments| arguments.iter().map(|module| self.class_named(module, body)).collect());
        let space = &self.world.space;
        let all = || {
            space
                .class_ids()
                .filter(|&id| !space.class(id).library && space.class(id).kind == ClassKind::Module)
                .collect()
        };
        let modules: Vec<ClassId> = named.unwrap_or_else(all);
        for part in modules.into_iter().flat_map(|module| self.world.ancestors(module, View::Planned)) {
            let module = self.world.module(part);
            self.found.methods.extend(module.planned.methods.keys().chain(module.stock.methods.keys()));
            self.found.all_of_the_programs |= self.found.modules.contains(&part);
        }
        self.found.unforeseen_mixins = true;
    }
}
