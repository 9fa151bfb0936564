//! Finds what a program might define or change beyond its plan.
//!
//! Too much here costs a test before each use of a method. Too little costs no wrong answer either:
//! the runtime notices a change that code relied on not happening, and stops the program.

use rustc_hash::FxHashSet;
use solder_parfait::{ClassId, ClassKind};
use solder_sol::{Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Name, Send, Sol};

use super::Plan;
use super::exposure::{Exposure, SoleValues, finds_classes, lets_out};
use crate::world::binding::home_body;
use crate::world::declarations::symbols;
use crate::world::{ConstantValue, Method, View, Visibility, World};

/// The methods that change a class, and are known by name here.
#[rustfmt::skip]
const CHANGING: &[&str] = &[
    "define_method", "define_singleton_method", "alias_method", "remove_method", "undef_method", "private", "public",
    "protected", "module_function", "attr_reader", "attr_writer", "attr_accessor", "include", "prepend", "extend",
];

#[derive(Default)]
pub struct Volatile {
    methods: FxHashSet<Name>,
    /// These may get methods of any name.
    modules: FxHashSet<ClassId>,
    all_of_the_programs: bool,
    /// So may every core class but Integer and Float. Those two have no instance with a singleton class, and a
    /// program that changes their arithmetic is taken to name them.
    most_of_the_core: bool,
    /// Planned classes whose statement may find its constant holding another.
    pub doubtful_classes: FxHashSet<ClassId>,
    /// The names of the methods that have a `super`.
    supers: FxHashSet<Name>,
    constants: FxHashSet<Name>,
    all_constants: bool,
    private_constants: FxHashSet<Name>,
    unforeseen_mixins: bool,
    protected: FxHashSet<Name>,
    pub any_protected: bool,
}

/// The class that a definition without a receiver goes to.
#[derive(Clone, Copy, PartialEq)]
enum Definee {
    Known(ClassId),
    /// One that is made at run time, and so is none that code relies on.
    Fresh,
    /// `self` in some method of the program's.
    Own,
    Unknown,
}

struct Scan<'a> {
    sol: &'a Sol,
    world: &'a World,
    plan: &'a Plan,
    values: SoleValues<'a>,
    found: Volatile,
    exposure: Exposure,
    /// A class that is held as a value gets a method of any name.
    changes_values: bool,
    /// The same for a mixin of any module.
    mixes_values: bool,
    /// The modules that are mixed in beyond the plan.
    mixed: FxHashSet<ClassId>,
    sends_any_name: bool,
    removes_any_constant: bool,
    /// The names of Symbols and Strings, but for those that `send` is given first.
    literals: FxHashSet<Name>,
    /// Each planned class, by the name in its statement.
    named_classes: Vec<(Name, ClassId)>,
}

impl Volatile {
    pub fn of(sol: &Sol, world: &World, plan: &Plan, first_body: usize) -> Volatile {
        let mut scan = Scan {
            sol,
            world,
            plan,
            values: SoleValues::of(sol, first_body),
            found: Volatile::default(),
            exposure: Exposure::default(),
            changes_values: false,
            mixes_values: false,
            mixed: FxHashSet::default(),
            sends_any_name: false,
            removes_any_constant: false,
            literals: FxHashSet::default(),
            named_classes: Vec::new(),
        };
        for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
            if body.kind == BodyKind::File {
                scan.body(BodyId(index as u32), Definee::Known(world.core.object));
            }
        }
        scan.conclude()
    }

    pub fn method(&self, world: &World, class: ClassId, name: Name) -> bool {
        let is_number = [world.core.integer, world.core.float].iter().any(|&base| world.class_of(base) == class);
        let open = if world.space.class(class).library {
            self.most_of_the_core && !is_number
        } else {
            self.all_of_the_programs
        };
        // What lies beyond the module that has the method cannot hide it.
        let decides = |id: &ClassId| self.modules.contains(id) || world.own_method(*id, name, View::Planned).is_some();
        let in_super = || self.supers.contains(&name);
        open || self.methods.contains(&name)
            || (!self.modules.is_empty()
                && world.ancestors(class, View::Planned).any(|id| self.modules.contains(&id))
                && (in_super()
                    || world
                        .ancestors(class, View::Planned)
                        .find(decides)
                        .is_some_and(|id| self.modules.contains(&id))))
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

const SENDING: &[&str] = &["send", "__send__", "public_send"];

fn literal_text<'a>(sol: &'a Sol, literal: &'a Expr) -> Option<&'a str> {
    match &literal.kind {
        Kind::Symbol(name) => Some(sol.names.text(*name)),
        Kind::String { bytes, .. } => str::from_utf8(bytes).ok(),
        _ => None,
    }
}

/// The literal name that a `send` is given.
fn sent_name<'a>(sol: &Sol, send: &'a Send) -> Option<&'a Expr> {
    let Arguments::Listed { positional, .. } = &send.arguments else { return None };
    positional
        .first()
        .filter(|first| SENDING.contains(&sol.names.text(send.name)) && literal_text(sol, first).is_some())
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

impl<'a> Scan<'a> {
    fn conclude(mut self) -> Volatile {
        let (sol, world) = (self.sol, self.world);
        let mentions = |text: &str| sol.names.find(text).is_some_and(|name| self.literals.contains(&name));
        let sent: Vec<&str> = CHANGING.iter().copied().filter(|name| self.sends_any_name && mentions(name)).collect();
        for name in sent {
            self.found.any_protected |= name == "protected";
            match name {
                "include" | "prepend" | "extend" => self.mixin(None),
                _ => self.change(None, Definee::Unknown),
            }
        }
        if self.mixed.iter().any(|part| self.found.modules.contains(part)) {
            self.change(None, Definee::Unknown);
        }
        let exposed = std::mem::take(&mut self.exposure.classes);
        if self.mixes_values {
            self.mixin(Some(
                exposed.iter().copied().filter(|&id| world.space.class(id).kind == ClassKind::Module).collect(),
            ));
        }
        if self.found.all_of_the_programs {
            exposed.into_iter().for_each(|class| self.change(None, Definee::Known(class)));
        }
        self.found.most_of_the_core |= self.changes_values && self.exposure.any_class;
        let methods = world.space.class_ids().flat_map(|id| &world.module(id).planned.methods);
        let protected = methods.filter(|(_, method)| method.visibility == Visibility::Protected);
        self.found.protected.extend(protected.map(|(&name, _)| name));
        self.found.methods.extend(outdated_borrowings(world));
        for (name, class) in self.named_classes {
            let computed = self.removes_any_constant || (self.found.all_constants && self.literals.contains(&name));
            if (computed || self.found.constants.contains(&name)) && !world.space.class(class).library {
                self.found.doubtful_classes.insert(class);
            }
        }
        self.found
    }

    fn body(&mut self, body: BodyId, definee: Definee) {
        self.code(&self.sol.body(body).code, body, definee);
    }

    fn class_named(&self, expression: &'a Expr, body: BodyId) -> Option<ClassId> {
        match self.plan.constant(self.sol, self.world, body, self.values.source(expression))?.value {
            ConstantValue::Class(class) => Some(class),
            _ => None,
        }
    }

    /// The receiver of a send with one of these names.
    fn receiver_of(&self, expression: &'a Expr, names: &[&str]) -> Option<&'a Expr> {
        let Kind::Send(send) = &self.values.source(expression).kind else { return None };
        names.contains(&self.sol.names.text(send.name)).then_some(&send.receiver)
    }

    /// The class whose methods change when an object's own do, or its class's.
    fn class_of(&self, object: &'a Expr, body: BodyId, definee: Definee) -> Definee {
        if matches!(self.values.source(object).kind, Kind::SelfValue) {
            let owner = self.world.owners.get(&home_body(self.sol, body));
            return match owner.filter(|&&id| self.world.space.class(id).kind == ClassKind::Class) {
                Some(&owner) if definee == Definee::Own => Definee::Known(owner),
                _ if definee == Definee::Unknown => Definee::Own,
                _ => definee,
            };
        }
        let made = self.receiver_of(object, &["new"]).and_then(|class| self.class_named(class, body));
        match made.map(|class| self.world.space.class(class).name.as_str()) {
            Some("Class" | "Module") => Definee::Fresh,
            _ => made.or_else(|| self.class_named(object, body)).map_or(Definee::Unknown, Definee::Known),
        }
    }

    /// The module that an expression gives.
    fn module(&self, expression: &'a Expr, body: BodyId, definee: Definee) -> Definee {
        if let Some(object) = self.receiver_of(expression, &["class", "singleton_class"]) {
            return self.class_of(object, body, definee);
        }
        match self.values.source(expression).kind {
            Kind::SelfValue => definee,
            _ => self.class_named(expression, body).map_or(Definee::Unknown, Definee::Known),
        }
    }

    fn expose(&mut self, class: ClassId) {
        self.exposure.classes.extend(self.world.space.class(class).library.then_some(class));
    }

    /// Notes the class that an operand may be, if it can get out there.
    fn operand(&mut self, parent: &Expr, operand: &'a Expr, body: BodyId, definee: Definee) {
        if !matches!(operand.kind, Kind::Constant { .. } | Kind::Object | Kind::Send(_) | Kind::Local(_)) {
            return;
        }
        let of_object = self.receiver_of(operand, &["class", "singleton_class"]).is_some();
        match self.module(operand, body, definee) {
            Definee::Known(class) if self.world.space.class(class).library => {
                let singleton = self.world.space.class(class).singleton;
                let own = |name| singleton.and_then(|id| self.world.own_method(id, name, View::Stock)).is_some();
                let is_plain =
                    |name| own(name) || matches!(self.sol.names.text(name), "instance_method" | "method_defined?");
                // A change that names its class is noted as such.
                let direct = matches!(&parent.kind, Kind::Send(send) if send.receiver.id == operand.id
                    && ["define_method", "alias_method"].contains(&self.sol.names.text(send.name)));
                if !direct && lets_out(self.sol, parent, operand, is_plain) {
                    self.expose(class);
                }
            }
            Definee::Unknown if of_object => self.exposure.any_class |= lets_out(self.sol, parent, operand, |_| false),
            _ => {}
        }
    }

    fn code(&mut self, code: &'a Expr, body: BodyId, definee: Definee) {
        let foreseen = self.plan.foreseen.contains(&code.id);
        let sent = if let Kind::Send(send) = &code.kind { sent_name(self.sol, send) } else { None };
        code.each_operand(|operand| {
            if !foreseen {
                self.operand(code, operand, body, definee);
            }
            if sent.is_none_or(|sent| sent.id != operand.id) {
                self.code(operand, body, definee);
            }
        });
        let mut inner = definee;
        match &code.kind {
            Kind::Symbol(_) | Kind::String { .. } => {
                self.literals.extend(literal_names(self.sol, std::slice::from_ref(code)).into_iter().flatten());
            }
            Kind::Super { .. } => drop(self.found.supers.insert(self.sol.body(home_body(self.sol, body)).name)),
            Kind::Def { singleton, body: method } => {
                let on_self = singleton.as_ref().is_none_or(|object| matches!(object.kind, Kind::SelfValue));
                if !(foreseen || (on_self && definee == Definee::Fresh)) {
                    self.found.methods.insert(self.sol.body(*method).name);
                }
                let owner = self.world.owners.get(method).map(|&owner| self.world.space.class(owner).kind);
                inner =
                    if let Some(ClassKind::Singleton(class)) = owner { Definee::Known(class) } else { Definee::Own };
            }
            Kind::Open { superclass, body: opened, .. } => {
                let planned = self.plan.openings.get(&code.id).map(|opening| opening.class);
                let name = self.sol.body(*opened).name;
                let core = match self.world.own_constant(self.world.core.object, name, View::Stock) {
                    Some(ConstantValue::Class(class)) => Some(class),
                    _ => None,
                };
                let reopens = superclass.is_none() || core.is_some() || self.plan.assignments_of(name) > 0;
                inner = planned.map_or(if reopens { Definee::Unknown } else { Definee::Fresh }, Definee::Known);
                // Its body may call a macro of the program's on it.
                planned.or(core).into_iter().for_each(|class| self.expose(class));
                self.named_classes.extend(planned.map(|class| (name, class)));
                self.found.constants.extend((!foreseen).then_some(name));
            }
            Kind::OpenSingleton { object, body: opened } => {
                let planned = self.plan.nestings.get(opened).map(|nesting| Definee::Known(nesting[0]));
                inner = planned.unwrap_or_else(|| self.class_of(object, body, definee));
                self.exposure.any_class |= inner == Definee::Unknown;
            }
            Kind::SetConstant { name, value, .. } => {
                self.named_classes.extend(self.plan.openings.get(&value.id).map(|record| (*name, record.class)));
                self.found.constants.extend((!foreseen).then_some(name));
            }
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
            (None, Definee::Own | Definee::Unknown) => {
                self.found.all_of_the_programs = true;
                self.changes_values |= definee == Definee::Unknown;
            }
        }
    }

    /// Notes what a send may change, and gives the definee of its block.
    fn send(&mut self, send: &'a Send, body: BodyId, definee: Definee) -> Definee {
        let mut name = self.sol.names.text(send.name);
        let mut arguments =
            if let Arguments::Listed { positional, .. } = &send.arguments { Some(&positional[..]) } else { None };
        if let Some(sent) = sent_name(self.sol, send) {
            name = literal_text(self.sol, sent).unwrap_or_default();
            arguments = arguments.map(|arguments| &arguments[1..]);
        }
        let receiver = self.module(&send.receiver, body, definee);
        let names = |arguments: &'a [Expr]| {
            let each =
                arguments.iter().map(|name| literal_names(self.sol, std::slice::from_ref(self.values.source(name))));
            each.collect::<Option<Vec<_>>>().map(|names| names.concat())
        };
        let (all, first) = (arguments.and_then(names), arguments.and_then(|arguments| names(arguments.get(..1)?)));
        self.exposure.any_class |= finds_classes(name);
        self.sends_any_name |= SENDING.contains(&name) || matches!(name, "method" | "instance_method" | "alias_method");
        self.found.any_protected |= name == "protected";
        match name {
            "define_method" | "alias_method" | "attach_function" => self.change(first, receiver),
            "define_singleton_method" => {
                let class = self.class_of(&send.receiver, body, definee);
                self.found.most_of_the_core |= first.is_none() && class == Definee::Unknown;
                self.change(first, class);
            }
            "private" | "public" | "protected" | "module_function" if arguments.is_some_and(<[Expr]>::is_empty) => {
                // The definitions that follow it are foreseen with another visibility.
                let around = self.plan.nesting(self.sol, body).map(|nesting| nesting.first().copied());
                if let Some(class) = around
                    .filter(|_| self.sol.body(body).kind != BodyKind::Method && matches!(definee, Definee::Known(_)))
                {
                    let own = &self.world.module(class.unwrap_or(self.world.core.object)).planned.methods;
                    self.found.methods.extend(own.keys());
                }
            }
            "remove_method"
            | "undef_method"
            | "private_class_method"
            | "public_class_method"
            | "private"
            | "public"
            | "protected"
            | "module_function" => self.change(all, receiver),
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" | "attach_variable" => {
                let all = if name == "attach_variable" { first } else { all };
                let writer = |name: Name| self.sol.names.find(&format!("{}=", self.sol.names.text(name)));
                self.change(
                    all.map(|names| names.into_iter().flat_map(|name| [Some(name), writer(name)]).flatten().collect()),
                    receiver,
                );
            }
            "include" | "prepend" | "extend" if receiver != Definee::Fresh => {
                let is_text = |argument: &Expr| matches!(argument.kind, Kind::String { .. });
                // String and Array have a `prepend` too.
                if !arguments.is_some_and(|arguments| arguments.iter().any(is_text)) {
                    self.exposure.any_class |=
                        name == "extend" && self.class_of(&send.receiver, body, definee) == Definee::Unknown;
                    self.mixin(
                        arguments
                            .and_then(|modules| modules.iter().map(|module| self.class_named(module, body)).collect()),
                    );
                }
            }
            "const_set" | "remove_const" | "autoload" => match first {
                Some(names) => self.found.constants.extend(names),
                None => {
                    self.found.all_constants = true;
                    self.removes_any_constant |= name == "remove_const";
                }
            },
            "private_constant" | "deprecate_constant" => match all {
                Some(names) => self.found.private_constants.extend(names),
                None => self.found.all_constants = true,
            },
            "class_eval" | "module_eval" | "class_exec" | "module_exec" => return receiver,
            "refine" => return Definee::Fresh,
            "instance_eval" | "instance_exec" => return Definee::Unknown,
            "new" | "define" if matches!(send.block, Some(BlockArgument::Literal(_))) => {
                let maker =
                    self.class_named(&send.receiver, body).map(|class| self.world.space.class(class).name.as_str());
                return if matches!(maker, Some("Class" | "Struct" | "Data")) {
                    Definee::Fresh
                } else {
                    Definee::Unknown
                };
            }
            _ => {}
        }
        // Any block may be evaluated in another class, but those of iterators stay where they are.
        let stays = name.starts_with("each") || matches!(name, "times" | "map" | "upto");
        if stays { definee } else { Definee::Unknown }
    }

    /// `None` stands for modules that are not known.
    fn mixin(&mut self, named: Option<Vec<ClassId>>) {
        let space = &self.world.space;
        self.mixes_values |= named.is_none();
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
            self.mixed.insert(part);
        }
        self.found.unforeseen_mixins = true;
    }
}
