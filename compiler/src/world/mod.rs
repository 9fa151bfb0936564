//! What the compiler knows of classes, methods and constants.
//!
//! The library's definitions are *stock*: they exist before a program starts. A program's own are
//! *planned*: foreseen, but only made when the statement that makes them runs.

pub mod binding;
pub mod declarations;
pub mod folding;
mod library;
mod statics;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use solder_parfait::{Address, Class, ClassId, ClassKind, Space, TypeId};
use solder_risc::{FunctionId, Repr};
use solder_sol::{BodyId, BodyKind, Name, Sol};

pub use statics::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Implementation {
    Body(BodyId),
    /// An attribute, by the name of its variable.
    Reader(Name),
    Writer(Name),
    /// A hidden slot or a Struct member, by its word index.
    SlotReader(u32),
    SlotWriter {
        word: u32,
        checks_frozen: bool,
    },
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Method {
    pub implementation: Implementation,
    pub visibility: Visibility,
    /// Where it was first defined, and under which name. An alias keeps both.
    pub home: ClassId,
    pub original_name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConstantValue {
    Class(ClassId),
    Integer(i128),
    Float(f64),
    Symbol(Name),
    /// The value of the `SetConstant` expression with this id, in this body.
    Computed(BodyId, u32),
}

/// One layer of a module's definitions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Definitions {
    pub methods: FxHashMap<Name, Method>,
    pub constants: FxHashMap<Name, ConstantValue>,
    /// The module with what is prepended and included, in lookup order. Empty means no change.
    pub segment: Vec<ClassId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    pub stock: Definitions,
    pub planned: Definitions,
}

/// Which definitions a lookup sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Stock,
    Planned,
}

/// How a library method with a `signature` is called.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub parameters: Vec<Repr>,
    pub result: Repr,
    pub inline: Option<bool>,
    pub allocates: bool,
    pub checks_stack: bool,
    /// It reads what it may then not use, so a checked build lets it be.
    pub speculates: bool,
}

/// An entry of the table that inference keeps for each way in which a body is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ContourId(pub u32);

/// What a risc function is compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FunctionKey {
    /// A body with the generic convention.
    Entry(BodyId, Option<ContourId>),
    /// A method whose arguments are already bound to its parameters.
    Direct(BodyId, Option<ContourId>),
    /// Computes the library constant that this expression of this body assigns.
    Initializer(BodyId, u32),
    /// The statements that the plan has set apart at the start of the main file.
    Preamble(BodyId),
    /// Matches a Regexp literal of this body. The number is its index in `Regexps`.
    Matcher(BodyId, u32),
}

impl FunctionKey {
    pub fn body(self) -> BodyId {
        let (FunctionKey::Entry(body, _)
        | FunctionKey::Direct(body, _)
        | FunctionKey::Initializer(body, _)
        | FunctionKey::Preamble(body)
        | FunctionKey::Matcher(body, _)) = self;
        body
    }
}

/// The classes that the compiler itself needs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Core {
    pub object: ClassId,
    pub parfait: ClassId,
    pub runtime: ClassId,
    /// The singleton class of the object that a file starts with as `self`.
    pub main: ClassId,
    pub integer: TypeId,
    pub float: TypeId,
    pub string: TypeId,
    pub symbol: TypeId,
    pub array: TypeId,
    pub proc: TypeId,
    pub nil: TypeId,
    pub truth: TypeId,
    pub falsity: TypeId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    pub space: Space,
    pub core: Core,
    modules: Vec<Module>,
    /// The class or module that each library body is written in, and that each planned method is defined in.
    pub owners: FxHashMap<BodyId, ClassId>,
    pub signatures: FxHashMap<BodyId, Signature>,
    /// The library's modules that define each hidden name.
    pub hidden_definers: FxHashMap<Name, Vec<ClassId>>,
    /// The library's statements that need not run, because their effect is in the image.
    pub declared: FxHashSet<u32>,
    /// The ConstantEntry that each computed library constant goes to, by its expression.
    pub constant_entries: FxHashMap<u32, Address>,
    /// The library's private constants are helpers, which programs do not even meet.
    private_constants: FxHashSet<(ClassId, Name)>,
    pub booted: bool,
    pub functions: Vec<FunctionKey>,
    function_ids: FxHashMap<FunctionKey, FunctionId>,
    definitions: FxHashMap<(BodyId, Option<ContourId>), Address>,
    natives: FxHashMap<BodyId, Address>,
    /// Image objects that belong to one expression, however often it is inlined.
    pub sites: FxHashMap<u32, Address>,
    pub tables: FxHashMap<String, Address>,
    #[serde(skip)]
    locations: FxHashMap<(BodyId, u32, Address), Address>,
}

/// Whether a name in the library's source is hidden from programs.
pub fn is_hidden(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.len() > 1 && bytes[0] == b'_' && bytes[1].is_ascii_lowercase() && !matches!(name, "_dump" | "_load" | "_fork")
}

/// The module in `Parfait` and the method that a `Kind::Runtime` names.
pub fn helper_path(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or(("Runtime", name))
}

pub fn in_library(sol: &Sol, body: BodyId) -> bool {
    sol.file(sol.body(body).file).library
}

impl World {
    pub fn module(&self, id: ClassId) -> &Module {
        &self.modules[id.0 as usize]
    }

    pub fn layer_mut(&mut self, id: ClassId, view: View) -> &mut Definitions {
        let module = &mut self.modules[id.0 as usize];
        if view == View::Stock { &mut module.stock } else { &mut module.planned }
    }

    pub fn add_class(&mut self, name: String, kind: ClassKind, library: bool) -> ClassId {
        let id = self.space.add_class(name, kind, library);
        for added in [id, self.space.singleton(id)] {
            let stock = Definitions { segment: vec![added], ..Definitions::default() };
            self.modules.push(Module { stock, planned: Definitions::default() });
        }
        id
    }

    pub fn segment(&self, id: ClassId, view: View) -> &[ClassId] {
        let module = self.module(id);
        if view == View::Planned && !module.planned.segment.is_empty() {
            &module.planned.segment
        } else {
            &module.stock.segment
        }
    }

    pub fn ancestors(&self, id: ClassId, view: View) -> impl Iterator<Item = ClassId> + '_ {
        self.space.lineage(id).flat_map(move |class| self.segment(class, view).iter().copied())
    }

    /// Foresees what `include` or `prepend` does.
    pub fn mix(&mut self, into: ClassId, added: ClassId, prepend: bool, view: View) {
        let mut segment = self.segment(into, view).to_vec();
        let mut position = if prepend { 0 } else { segment.iter().position(|&id| id == into).map_or(0, |own| own + 1) };
        for &part in self.segment(added, view) {
            let above = self.space.class(into).superclass;
            let inherited = above.is_some_and(|above| self.ancestors(above, view).any(|id| id == part));
            match segment.iter().position(|&id| id == part) {
                Some(found) => position = position.max(found + 1),
                None if inherited && !prepend => {}
                None => {
                    segment.insert(position, part);
                    position += 1;
                }
            }
        }
        self.layer_mut(into, view).segment = segment;
    }

    pub fn own_method(&self, id: ClassId, name: Name, view: View) -> Option<Method> {
        let module = self.module(id);
        let planned = if view == View::Planned { module.planned.methods.get(&name) } else { None };
        let visible = view == View::Stock || !self.hidden_definers.contains_key(&name);
        planned.or_else(|| module.stock.methods.get(&name).filter(|_| visible)).copied()
    }

    /// The method that instances of a class have; with `after`, the one that `super` reaches.
    pub fn lookup(&self, id: ClassId, name: Name, view: View, after: Option<ClassId>) -> Option<Method> {
        let mut ancestors = self.ancestors(id, view);
        if let Some(after) = after {
            ancestors.find(|&ancestor| ancestor == after);
        }
        let found = ancestors.find_map(|ancestor| self.own_method(ancestor, name, view));
        found.filter(|method| method.implementation != Implementation::Undefined)
    }

    pub fn own_constant(&self, id: ClassId, name: Name, view: View) -> Option<ConstantValue> {
        let module = self.module(id);
        let planned = if view == View::Planned { module.planned.constants.get(&name) } else { None };
        let found = planned.or_else(|| module.stock.constants.get(&name)).copied();
        let hidden = |value| {
            value == ConstantValue::Class(self.core.parfait)
                || (planned.is_none() && self.private_constants.contains(&(id, name)))
        };
        found.filter(|&value| view == View::Stock || !hidden(value))
    }

    /// The module that has the constant for `id::name`, and its value.
    pub fn inherited_constant(&self, id: ClassId, name: Name, view: View) -> Option<(ClassId, ConstantValue)> {
        let mut modules = std::iter::once(id).chain(self.ancestors(id, view));
        modules.find_map(|module| Some((module, self.own_constant(module, name, view)?)))
    }

    /// What a bare name finds from inside these modules, the innermost first.
    pub fn lexical_constant(&self, nesting: &[ClassId], name: Name, view: View) -> Option<(ClassId, ConstantValue)> {
        let own = |&id: &ClassId| Some((id, self.own_constant(id, name, view)?));
        let innermost = nesting.first().map(|&id| match self.space.class(id).kind {
            ClassKind::Singleton(of) => of,
            _ => id,
        });
        (nesting.iter().find_map(own))
            .or_else(|| if view == View::Stock { own(&self.core.parfait) } else { None })
            .or_else(|| self.inherited_constant(innermost?, name, view))
            .or_else(|| self.inherited_constant(self.core.object, name, view))
    }

    /// A method of a module in `Parfait` that generated code calls.
    pub fn helper(&self, sol: &Sol, module: &str, name: &str) -> Option<Method> {
        let module = self.space.find_library_class(&format!("Parfait::{module}"))?;
        self.own_method(self.space.singleton(module), sol.names.find(name)?, View::Stock)
    }

    /// Names the direct function of such a method.
    pub fn helper_function(&mut self, sol: &Sol, module: &str, name: &str) -> Option<FunctionId> {
        let Implementation::Body(body) = self.helper(sol, module, name)?.implementation else { return None };
        Some(self.function(FunctionKey::Direct(body, None)))
    }

    /// Names a function, which is lowered later.
    pub fn function(&mut self, key: FunctionKey) -> FunctionId {
        *self.function_ids.entry(key).or_insert_with(|| {
            self.functions.push(key);
            FunctionId(self.functions.len() as u32 - 1)
        })
    }

    /// As in `Vec3#dot`, `Vec3.zero`, `block in Vec3#dot` and `<class:Vec3>`.
    pub fn body_name(&self, sol: &Sol, id: BodyId) -> String {
        let body = sol.body(id);
        let name = sol.names.text(body.name);
        match (body.kind, self.owners.get(&id).map(|&owner| self.space.class(owner))) {
            (BodyKind::Block, _) => format!("block in {}", self.body_name(sol, binding::home_body(sol, id))),
            (BodyKind::Method, Some(Class { kind: ClassKind::Singleton(of), .. })) => {
                format!("{}.{name}", self.space.class(*of).name)
            }
            (BodyKind::Method, Some(owner)) => format!("{}#{name}", owner.name),
            (BodyKind::Method, None) => name.to_owned(),
            (BodyKind::Class, _) => format!("<class:{name}>"),
            (BodyKind::Module, _) => format!("<module:{name}>"),
            (BodyKind::SingletonClass, _) => "singleton class".into(),
            (BodyKind::File, _) => format!("<{}>", sol.file(body.file).path),
        }
    }

    /// The module that is `self` in every call of a library method.
    pub fn fixed_receiver(&self, sol: &Sol, body: BodyId) -> Option<ClassId> {
        let owner = *self.owners.get(&body).filter(|_| in_library(sol, body))?;
        let ClassKind::Singleton(module) = self.space.class(owner).kind else { return None };
        (self.is_module_singleton(owner) || self.signatures.contains_key(&body)).then_some(module)
    }

    pub fn body_of(&self, definition: Address) -> Option<BodyId> {
        self.definitions.iter().find(|&(_, &other)| other == definition).map(|(&(body, _), _)| body)
    }

    /// The number, if it is a small Integer.
    pub fn small(&self, number: i128) -> Option<i64> {
        i64::try_from(number).ok().filter(|&number| self.space.layout().is_small(number))
    }

    pub fn class_of(&self, id: TypeId) -> ClassId {
        self.space.type_of(id).class
    }

    /// The word of a Proc from which its captures lie.
    pub fn first_capture(&self) -> u32 {
        self.space.slots_end(self.class_of(self.core.proc))
    }

    pub fn main_type(&self) -> TypeId {
        *self.space.class(self.core.main).types.last().expect("every class has a Type")
    }

    /// The Type of a class or module object.
    pub fn type_of_class(&self, id: ClassId) -> Option<TypeId> {
        Some(self.space.class(self.space.class(id).singleton?).types[0])
    }

    /// The one object that has this Type, if it is a class or module.
    pub fn class_with_type(&self, id: TypeId) -> Option<ClassId> {
        match self.space.class(self.class_of(id)).kind {
            ClassKind::Singleton(of) => Some(of),
            _ => None,
        }
    }
}
