//! Builds the library's classes, methods and constants from its declarations.
//!
//! Files may come in any order, so each kind of declaration is read from all of them before the
//! next: classes, superclasses, slots, methods, mixins, and what refers to other methods.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::layout::{self, TRUE, UNSET, object, small_integer};
use solder_parfait::{ClassId, ClassKind, Layout, Space, TypeId};
use solder_risc::Repr;
use solder_sol::{Arguments, BodyId, BodyKind, Expr, Kind, Name, Send, Sol};

use super::declarations::{Context, Declarer, Default, derived_name, plain_call, statements, symbols};
use super::*;
use crate::Error;

/// One `class`, `module` or `class << self` statement, or a file.
struct Opening<'a> {
    body: BodyId,
    nesting: Vec<ClassId>,
    superclass: Option<&'a Expr>,
}

struct Reader<'a> {
    sol: &'a Sol,
    world: World,
    openings: Vec<Opening<'a>>,
}

impl World {
    pub fn of_library(sol: &Sol, files: &[BodyId], layout: Layout) -> Result<World, Error> {
        let mut reader = Reader { sol, world: World::empty(layout), openings: Vec::new() };
        for &file in files {
            reader.open(file, Vec::new(), None)?;
        }
        reader.superclasses()?;
        reader.slots();
        reader.methods()?;
        reader.constants();
        reader.place();
        Ok(reader.world)
    }

    fn empty(layout: Layout) -> World {
        let (object, none) = (ClassId(0), TypeId(0));
        let core = Core {
            object,
            parfait: ClassId(2),
            runtime: object,
            main: object,
            integer: none,
            float: none,
            string: none,
            symbol: none,
            array: none,
            proc: none,
            nil: none,
            truth: none,
            falsity: none,
        };
        let mut world = World {
            space: Space::new(layout),
            core,
            modules: Vec::new(),
            owners: FxHashMap::default(),
            signatures: FxHashMap::default(),
            hidden_definers: FxHashMap::default(),
            declared: FxHashSet::default(),
            constant_entries: FxHashMap::default(),
            private_constants: FxHashSet::default(),
            booted: false,
            functions: Vec::new(),
            function_ids: FxHashMap::default(),
            definitions: FxHashMap::default(),
            natives: FxHashMap::default(),
            sites: FxHashMap::default(),
            tables: FxHashMap::default(),
            locations: FxHashMap::default(),
        };
        world.add_class("Object".into(), ClassKind::Class, true);
        world.add_class("Parfait".into(), ClassKind::Module, true);
        world
    }

    /// The modules that a library body is written in, the innermost first.
    pub fn library_nesting(&self, sol: &Sol, body: BodyId) -> Vec<ClassId> {
        let bodies = std::iter::successors(Some(body), |&body| sol.body(body).parent);
        let opened = |&body: &BodyId| {
            matches!(sol.body(body).kind, BodyKind::Class | BodyKind::Module | BodyKind::SingletonClass)
        };
        bodies.filter(opened).map(|body| self.owners[&body]).collect()
    }

    /// What a constant, a literal or arithmetic on them is in the library, if that is known.
    pub fn library_constant(&self, sol: &Sol, nesting: &[ClassId], expression: &Expr) -> Option<ConstantValue> {
        let mut constant = |mention: &Expr| self.named_library_constant(sol, nesting, mention);
        folding::evaluate(sol, expression, &mut constant, &mut Vec::new())
    }

    fn named_library_constant(&self, sol: &Sol, nesting: &[ClassId], mention: &Expr) -> Option<ConstantValue> {
        match &mention.kind {
            Kind::Object => Some(ConstantValue::Class(self.core.object)),
            Kind::Constant { scope: None, name } => Some(self.lexical_constant(nesting, *name, View::Stock)?.1),
            Kind::Constant { scope: Some(scope), name } if binding::is_risc(sol, scope) => {
                let mut constants = layout::constants(self.space.layout()).into_iter();
                constants
                    .find(|&(text, _)| text == sol.names.text(*name))
                    .map(|(_, number)| ConstantValue::Integer(number.into()))
            }
            Kind::Constant { scope: Some(scope), name } => match self.library_constant(sol, nesting, scope)? {
                ConstantValue::Class(class) => Some(self.inherited_constant(class, *name, View::Stock)?.1),
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Reader<'a> {
    fn module(&self, nesting: &[ClassId]) -> ClassId {
        nesting.first().copied().unwrap_or(self.world.core.object)
    }

    fn error(&self, body: BodyId, at: &Expr, message: impl Into<String>) -> Error {
        Error::at(self.sol, body, at.line, message)
    }

    /// Every statement of every opening, with the index of that opening.
    fn statements(&self) -> Vec<(usize, &'a Expr)> {
        let of = |(index, opening): (usize, &Opening)| {
            statements(&self.sol.body(opening.body).code).into_iter().map(move |statement| (index, statement))
        };
        self.openings.iter().enumerate().flat_map(of).collect()
    }

    fn open(&mut self, body: BodyId, nesting: Vec<ClassId>, superclass: Option<&'a Expr>) -> Result<(), Error> {
        let module = self.module(&nesting);
        self.world.owners.insert(body, module);
        self.openings.push(Opening { body, nesting: nesting.clone(), superclass });
        for statement in statements(&self.sol.body(body).code) {
            let (inner, opened, superclass) = match &statement.kind {
                Kind::Open { scope, superclass, body: inner } => {
                    let container = match scope {
                        None => module,
                        Some(scope) => match self.world.library_constant(self.sol, &nesting, scope) {
                            Some(ConstantValue::Class(class)) => class,
                            _ => return Err(self.error(body, statement, "nest this class in its module instead")),
                        },
                    };
                    (*inner, self.class_in(container, *inner), superclass.as_deref())
                }
                Kind::OpenSingleton { body: inner, .. } => (*inner, self.world.space.singleton(module), None),
                _ => continue,
            };
            self.open(inner, std::iter::once(opened).chain(nesting.iter().copied()).collect(), superclass)?;
        }
        Ok(())
    }

    fn class_in(&mut self, container: ClassId, body: BodyId) -> ClassId {
        let body = self.sol.body(body);
        let text = self.sol.names.text(body.name);
        let top = container == self.world.core.object;
        let name = if top { text.to_owned() } else { format!("{}::{text}", self.world.space.class(container).name) };
        let kind = if body.kind == BodyKind::Module { ClassKind::Module } else { ClassKind::Class };
        let class =
            self.world.space.find_library_class(&name).unwrap_or_else(|| self.world.add_class(name, kind, true));
        self.world.layer_mut(container, View::Stock).constants.insert(body.name, ConstantValue::Class(class));
        class
    }

    fn superclasses(&mut self) -> Result<(), Error> {
        let space = &mut self.world.space;
        let (object, root) = (self.world.core.object, space.library_class("BasicObject"));
        for id in space.class_ids().step_by(2) {
            let is_class = space.class(id).kind == ClassKind::Class && id != root;
            space.inherit(id, is_class.then_some(if id == object { root } else { object }));
        }
        space.inherit(space.library_class("Class"), Some(space.library_class("Module")));
        for opening in &self.openings {
            let Some(named) = opening.superclass else { continue };
            match self.world.library_constant(self.sol, &opening.nesting[1..], named) {
                Some(ConstantValue::Class(above)) => self.world.space.inherit(opening.nesting[0], Some(above)),
                _ => return Err(self.error(opening.body, named, "this superclass is not a class of the library")),
            }
        }
        Ok(())
    }

    fn slots(&mut self) {
        for (index, statement) in self.statements() {
            if let Some(("slots", _, arguments)) = plain_call(self.sol, statement) {
                let names = symbols(arguments).unwrap_or_default();
                let module = self.module(&self.openings[index].nesting);
                let texts = names.into_iter().map(|name| self.sol.names.text(name).to_owned());
                self.world.space.class_mut(module).slots.extend(texts);
                self.world.declared.insert(statement.id);
            }
        }
        for id in self.world.space.class_ids() {
            for slot in self.world.space.class(id).slots.clone() {
                let word = self.world.space.find_slot(id, &slot).expect("it was just declared");
                let writer = Implementation::SlotWriter { word, checks_frozen: false };
                for (suffix, implementation) in [("", Implementation::SlotReader(word)), ("=", writer)] {
                    let name = derived_name(self.sol, "_", &slot, suffix);
                    let method =
                        Method { implementation, visibility: Visibility::Public, home: id, original_name: name };
                    self.world.layer_mut(id, View::Stock).methods.insert(name, method);
                }
            }
        }
    }

    fn methods(&mut self) -> Result<(), Error> {
        let all = self.statements();
        let mut defined = FxHashSet::default();
        for round in 0..3 {
            let mut contexts: Vec<Context> = self.openings.iter().map(|opening| self.context(opening)).collect();
            let mut signature = None;
            for &(index, statement) in
                all.iter().filter(|(_, statement)| self.round_of(statement) == round).collect::<Vec<_>>()
            {
                let body = self.openings[index].body;
                let mut declarer = Declarer {
                    sol: self.sol,
                    world: &mut self.world,
                    context: &mut contexts[index],
                    changes: Vec::new(),
                };
                match (plain_call(self.sol, statement), declarer.declare(statement)) {
                    (Some(("signature", send, _)), _) => {
                        signature =
                            Some(self.signature(send).ok_or_else(|| self.error(body, statement, "bad signature"))?);
                    }
                    (Some(("private_constant", _, names)), _) => {
                        let module = contexts[index].module;
                        self.world
                            .private_constants
                            .extend(symbols(names).into_iter().flatten().map(|name| (module, name)));
                    }
                    (_, Some(())) => {}
                    (_, None) if round > 0 => {
                        return Err(self.error(body, statement, "this names nothing that the library has"));
                    }
                    (_, None) => continue,
                }
                if let Kind::Def { body: method, .. } = statement.kind {
                    self.world.signatures.extend(signature.take().map(|signature| (method, signature)));
                    if !defined.insert((self.world.owners[&method], self.sol.body(method).name)) {
                        return Err(self.error(body, statement, "the library defines this method twice"));
                    }
                }
                self.world.declared.insert(statement.id);
            }
        }
        for id in self.world.space.class_ids() {
            for &name in self.world.modules[id.0 as usize].stock.methods.keys() {
                if is_hidden(self.sol.names.text(name)) {
                    self.world.hidden_definers.entry(name).or_default().push(id);
                }
            }
        }
        Ok(())
    }

    fn context(&self, opening: &Opening) -> Context {
        let top_level = opening.nesting.is_empty();
        let default = Default::Visibility(if top_level { Visibility::Private } else { Visibility::Public });
        Context {
            module: self.module(&opening.nesting),
            nesting: opening.nesting.clone(),
            default,
            view: View::Stock,
            top_level,
        }
    }

    fn round_of(&self, statement: &Expr) -> u32 {
        match (&statement.kind, plain_call(self.sol, statement)) {
            (_, Some(("include" | "extend" | "prepend", ..))) => 1,
            (Kind::Runtime(name, _), _) if self.sol.names.text(*name) == "alias_method" => 2,
            (_, Some(("alias_method", ..))) => 2,
            (_, Some(("private" | "protected" | "public" | "module_function" | "private_class_method", _, names)))
                if !names.is_empty() && symbols(names).is_some() =>
            {
                2
            }
            _ => 0,
        }
    }

    fn signature(&self, send: &Send) -> Option<Signature> {
        let Arguments::Listed { positional, keywords } = &send.arguments else { return None };
        let repr = |name: Name| match self.sol.names.text(name) {
            "value" => Some(Repr::Value),
            "word" => Some(Repr::Word),
            "double" => Some(Repr::Double),
            _ => None,
        };
        let reprs = |list: &[Expr]| symbols(list)?.into_iter().map(repr).collect::<Option<Vec<Repr>>>();
        let option = |wanted: &str| {
            let found = keywords.iter().find(|(name, _)| self.sol.names.text(*name) == wanted);
            found.map(|(_, value)| matches!(value.kind, Kind::True))
        };
        Some(Signature {
            parameters: reprs(positional.get(..1)?)?,
            result: reprs(positional.get(1..)?)?.first().copied().unwrap_or(Repr::Value),
            inline: option("inline"),
            allocates: option("allocates").unwrap_or(true),
            checks_stack: option("checks_stack").unwrap_or(true),
            speculates: option("speculates").unwrap_or(false),
        })
    }

    fn constants(&mut self) {
        let mut pending = Vec::new();
        for (index, statement) in self.statements() {
            let Kind::SetConstant { scope, name, value } = &statement.kind else { continue };
            let Opening { body, nesting, .. } = &self.openings[index];
            let module = match scope.as_ref().and_then(|scope| self.world.library_constant(self.sol, nesting, scope)) {
                Some(ConstantValue::Class(class)) => class,
                _ => self.module(nesting),
            };
            self.world
                .layer_mut(module, View::Stock)
                .constants
                .insert(*name, ConstantValue::Computed(*body, statement.id));
            pending.push((index, module, *name, statement.id, value));
        }
        loop {
            let before = pending.len();
            pending.retain(|&(index, module, name, id, value)| {
                match self.world.library_constant(self.sol, &self.openings[index].nesting, value) {
                    None | Some(ConstantValue::Computed(..)) => true,
                    Some(known) => {
                        self.world.layer_mut(module, View::Stock).constants.insert(name, known);
                        self.world.declared.insert(id);
                        false
                    }
                }
            });
            if pending.len() == before {
                break;
            }
        }
    }

    /// Writes all that was declared into the image.
    fn place(&mut self) {
        let space = &mut self.world.space;
        assert_eq!(space.slot("Parfait::Type", "base"), object::TYPE_BASE);
        for id in space.class_ids() {
            if space.class(id).kind != ClassKind::Module {
                space.add_layout(id, Vec::new());
            }
        }
        space.add_frozen_string_type();
        space.place();
        self.world.core = Core {
            runtime: space.library_class("Parfait::Runtime"),
            main: space.library_class("Main"),
            integer: space.library_type("Integer"),
            float: space.library_type("Float"),
            string: space.library_type("String"),
            symbol: space.library_type("Symbol"),
            array: space.library_type("Array"),
            proc: space.library_type("Proc"),
            nil: space.library_type("NilClass"),
            truth: space.library_type("TrueClass"),
            falsity: space.library_type("FalseClass"),
            ..self.world.core
        };
        let no_line = space.make("Parfait::CacheLine", &[]);
        let no_lines = space.list(&[no_line.bits()]);
        space.set_variable("Parfait::Selector", "@no_lines", no_lines.bits());
        for id in space.class_ids() {
            self.place_module(id);
        }
    }

    fn place_module(&mut self, id: ClassId) {
        let world = &mut self.world;
        let object = world.space.class(id).object;
        let stock = world.module(id).stock.clone();
        let segment: Vec<i64> = stock.segment.iter().map(|&part| world.space.class(part).object.bits()).collect();
        let segment = world.space.list(&segment);
        world.space.set("Module", object, "segment", segment.bits());
        for &part in stock.segment.iter().filter(|&&part| part != id) {
            world.space.set("Module", world.space.class(part).object, "mixed_in", TRUE);
        }

        let mut methods: Vec<_> = stock.methods.into_iter().collect();
        methods.sort_by_key(|&(name, _)| name);
        for (name, method) in methods {
            if world.needs_entry(self.sol, id, name, method) {
                let entry = world.method_entry(self.sol, id, name, method);
                world.space.link(("Module", object, "first_method"), ("Parfait::MethodEntry", entry, "next_entry"));
            }
        }
        world.space.set("Module", object, "stock_methods", world.space.get("Module", object, "first_method"));

        let mut constants: Vec<_> = stock.constants.into_iter().collect();
        constants.sort_by_key(|&(name, _)| name);
        for (name, value) in constants {
            let visible = !world.is_internal(id) && value != ConstantValue::Class(world.core.parfait);
            if !visible && !matches!(value, ConstantValue::Computed(..)) {
                continue;
            }
            let bits = match value {
                ConstantValue::Class(class) => world.space.class(class).object.bits(),
                ConstantValue::Integer(number) if let Some(small) = world.small(number) => small_integer(small),
                ConstantValue::Integer(number) => {
                    world.space.big_integer(number < 0, &number.unsigned_abs().to_le_bytes()).bits()
                }
                ConstantValue::Float(number) => world.space.float(number).bits(),
                ConstantValue::Symbol(symbol) => world.symbol(self.sol, symbol, true).bits(),
                ConstantValue::Computed(..) => UNSET,
            };
            let private = world.private_constants.contains(&(id, name));
            let slots = [("constant_name", world.symbol(self.sol, name, false).bits()), ("constant_value", bits)];
            let entry = world.space.make("Parfait::ConstantEntry", &slots);
            if let ConstantValue::Computed(_, expression) = value {
                world.constant_entries.insert(expression, entry);
            }
            if visible && !private {
                world
                    .space
                    .link(("Module", object, "first_constant"), ("Parfait::ConstantEntry", entry, "next_constant"));
            }
        }
    }
}
