//! The Space: every Class and Type that the compiler makes, and their objects in the image.
//!
//! The slots of a class are declared once, in Ruby. Rust finds them here by name, so the two halves
//! cannot disagree about an offset.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::layout::{FALSE, NIL, TRUE, object, small_integer};
use crate::{Address, Image, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TypeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    Class,
    Module,
    Singleton(ClassId),
}

/// A class or a module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub kind: ClassKind,
    pub superclass: Option<ClassId>,
    /// Only a singleton class has none.
    pub singleton: Option<ClassId>,
    pub library: bool,
    /// The hidden slots that it adds to its superclass's.
    pub slots: Vec<String>,
    /// The base Type of its instances, and one more for each time that their layout grew.
    pub types: Vec<TypeId>,
    /// Null until it is placed in the image.
    pub object: Address,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    pub class: ClassId,
    pub base: TypeId,
    /// The size of an instance, or `DATA_WORDS` or `STORAGE_WORDS`.
    pub words: i32,
    pub first_variable: u32,
    /// The instance variables that have slots, from `first_variable` on.
    pub layout: Vec<String>,
    /// Those that are set, in the order of their first assignment.
    pub set: Vec<String>,
    pub frozen: bool,
    pub object: Address,
}

/// The main object exists before its program is known, with room for this many variables.
pub const MAIN_VARIABLES: usize = 30;
pub const DATA_WORDS: i32 = 0;
pub const STORAGE_WORDS: i32 = -1;
/// How many variables a Type's `writable` slot has a bit for.
pub const WRITABLE_BITS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Space {
    pub image: Image,
    classes: Vec<Class>,
    types: Vec<Type>,
    library_classes: FxHashMap<String, ClassId>,
    class_objects: FxHashMap<Address, ClassId>,
    /// How many of the Types have been written into the image.
    written_types: usize,
    sized_types: FxHashMap<(TypeId, u32), TypeId>,
    variables: FxHashMap<(ClassId, String), Address>,
    pub(crate) symbols: FxHashMap<(String, bool), Address>,
    pub(crate) lists: FxHashMap<Vec<i64>, Address>,
    pub(crate) strings: FxHashMap<(Vec<u8>, u8), Address>,
    pub(crate) floats: FxHashMap<u64, Address>,
}

pub fn boolean(truth: bool) -> i64 {
    if truth { TRUE } else { FALSE }
}

impl Space {
    pub fn new(layout: Layout) -> Space {
        Space {
            image: Image::new(layout),
            classes: Vec::new(),
            types: Vec::new(),
            library_classes: FxHashMap::default(),
            class_objects: FxHashMap::default(),
            written_types: 0,
            sized_types: FxHashMap::default(),
            variables: FxHashMap::default(),
            symbols: FxHashMap::default(),
            lists: FxHashMap::default(),
            strings: FxHashMap::default(),
            floats: FxHashMap::default(),
        }
    }

    pub fn layout(&self) -> Layout {
        self.image.layout
    }

    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }

    pub fn class_mut(&mut self, id: ClassId) -> &mut Class {
        &mut self.classes[id.0 as usize]
    }

    pub fn class_ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn type_of(&self, id: TypeId) -> &Type {
        &self.types[id.0 as usize]
    }

    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    /// Its class's name, with a count if the class's layout has grown: `Node`, then `Node/2`.
    pub fn type_name(&self, id: TypeId) -> String {
        let class = self.class(self.type_of(id).class);
        match class.types.iter().position(|&base| base == self.type_of(id).base) {
            Some(index @ 1..) => format!("{}/{}", class.name, index + 1),
            _ => class.name.clone(),
        }
    }

    pub fn find_library_class(&self, name: &str) -> Option<ClassId> {
        self.library_classes.get(name).copied()
    }

    /// A class without which the library is broken.
    pub fn library_class(&self, name: &str) -> ClassId {
        self.find_library_class(name).unwrap_or_else(|| panic!("the library has no class {name}"))
    }

    pub fn library_type(&self, name: &str) -> TypeId {
        self.class(self.library_class(name)).types[0]
    }

    pub fn class_at(&self, object: Address) -> Option<ClassId> {
        self.class_objects.get(&object).copied()
    }

    /// Adds a class or module and its singleton class, neither of them in the image yet.
    pub fn add_class(&mut self, name: String, kind: ClassKind, library: bool) -> ClassId {
        let id = ClassId(self.classes.len() as u32);
        let singleton = Some(ClassId(id.0 + 1));
        let (slots, types, object) = (Vec::new(), Vec::new(), Address::NULL);
        let class = Class { name: name.clone(), kind, superclass: None, singleton, library, slots, types, object };
        let meta = Class {
            name: format!("#<Class:{name}>"),
            kind: ClassKind::Singleton(id),
            singleton: None,
            ..class.clone()
        };
        self.classes.extend([class, meta]);
        if library {
            self.library_classes.insert(name, id);
        }
        id
    }

    pub fn singleton(&self, id: ClassId) -> ClassId {
        self.class(id).singleton.expect("singleton classes are not planned in turn")
    }

    /// Sets the superclass of a class, or of a module to none, and its singleton class's to match.
    pub fn inherit(&mut self, id: ClassId, superclass: Option<ClassId>) {
        self.class_mut(id).superclass = superclass;
        let above = match (superclass, self.class(id).kind) {
            (Some(superclass), _) => self.singleton(superclass),
            (None, ClassKind::Module) => self.library_class("Module"),
            (None, _) => self.library_class("Class"),
        };
        let singleton = self.singleton(id);
        self.class_mut(singleton).superclass = Some(above);
    }

    /// The class and then its superclasses.
    pub fn lineage(&self, id: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        std::iter::successors(Some(id), |&class| self.class(class).superclass)
    }

    pub fn inherits(&self, id: ClassId, ancestor: ClassId) -> bool {
        self.lineage(id).any(|class| class == ancestor)
    }

    /// The word after the last hidden slot of an instance.
    pub fn slots_end(&self, id: ClassId) -> u32 {
        object::FIRST_SLOT + self.lineage(id).map(|class| self.class(class).slots.len() as u32).sum::<u32>()
    }

    pub fn find_slot(&self, id: ClassId, name: &str) -> Option<u32> {
        self.lineage(id).find_map(|class| {
            let slots = &self.class(class).slots;
            let position = slots.iter().position(|slot| slot == name)?;
            Some(self.slots_end(class) - (slots.len() - position) as u32)
        })
    }

    pub fn slot_name(&self, id: ClassId, word: u32) -> Option<&str> {
        let mut slots = self.lineage(id).flat_map(|class| self.class(class).slots.iter().rev());
        slots.nth(self.slots_end(id).checked_sub(word + 1)? as usize).map(String::as_str)
    }

    /// The word index of a slot that the compiler relies on.
    pub fn slot(&self, class: &str, name: &str) -> u32 {
        self.find_slot(self.library_class(class), name).unwrap_or_else(|| panic!("{class} has no slot {name}"))
    }

    pub fn get(&self, class: &str, object: Address, slot: &str) -> i64 {
        self.image.word(object, self.slot(class, slot))
    }

    pub fn set(&mut self, class: &str, object: Address, slot: &str, bits: i64) {
        self.image.set_word(object, self.slot(class, slot), bits);
    }

    /// Puts an object at the head of the list that starts in a slot of `owner`.
    pub fn link(
        &mut self,
        (owner_class, owner, head): (&str, Address, &str),
        (class, object, next): (&str, Address, &str),
    ) {
        self.set(class, object, next, self.get(owner_class, owner, head));
        self.set(owner_class, owner, head, object.bits());
    }

    /// An instance of a library class, with `nil` in the slots that are not named.
    pub fn make(&mut self, class: &str, slots: &[(&str, i64)]) -> Address {
        let object = self.instantiate(self.library_type(class));
        for &(slot, bits) in slots {
            self.set(class, object, slot, bits);
        }
        object
    }

    pub(crate) fn instantiate(&mut self, id: TypeId) -> Address {
        let object = self.image.allocate(self.type_of(id).words as u32);
        self.blank(object, id);
        object
    }

    fn blank(&mut self, object: Address, id: TypeId) {
        self.image.set_word(object, object::TYPE, self.type_of(id).object.bits());
        for word in 1..self.type_of(id).words as u32 {
            self.image.set_word(object, word, NIL);
        }
    }

    /// A Cell, whose value is its word 1.
    pub fn cell(&mut self, bits: i64) -> Address {
        let cell = self.instantiate(self.library_type("Parfait::Cell"));
        self.image.set_word(cell, 1, bits);
        cell
    }

    /// The Cell of a hidden variable of a library class or module.
    pub fn variable(&mut self, class: ClassId, name: &str) -> Address {
        let key = (class, name.to_owned());
        self.variables.get(&key).copied().unwrap_or_else(|| {
            let cell = self.cell(NIL);
            self.variables.insert(key, cell);
            cell
        })
    }

    /// The same, if code has named it.
    pub fn find_variable(&self, class: &str, name: &str) -> Option<Address> {
        self.variables.get(&(self.library_class(class), name.to_owned())).copied()
    }

    pub fn set_variable(&mut self, class: &str, name: &str, bits: i64) {
        let cell = self.variable(self.library_class(class), name);
        self.image.set_word(cell, 1, bits);
    }

    /// Gives a class a new base Type, whose instances have slots for these variables.
    pub fn add_layout(&mut self, class: ClassId, layout: Vec<String>) -> TypeId {
        let first_variable = self.slots_end(class);
        let name = self.class(class).name.as_str();
        let words = match name {
            "Float" | "Parfait::Bytes" if self.class(class).library => DATA_WORDS,
            "Parfait::Storage" if self.class(class).library => STORAGE_WORDS,
            "Main" if self.class(class).library => (first_variable + MAIN_VARIABLES as u32) as i32,
            _ => self.layout().cell_words(first_variable + layout.len() as u32) as i32,
        };
        let frozen = ["Integer", "Float", "Symbol", "NilClass", "TrueClass", "FalseClass"].contains(&name);
        let (base, object) = (TypeId(self.types.len() as u32), Address::NULL);
        self.add_type(Type { class, base, words, first_variable, layout, set: Vec::new(), frozen, object });
        self.class_mut(class).types.push(base);
        base
    }

    fn add_type(&mut self, mut added: Type) -> TypeId {
        let words = self.slots_end(self.library_class("Parfait::Type"));
        added.object = self.image.allocate(words);
        self.types.push(added);
        TypeId(self.types.len() as u32 - 1)
    }

    fn add_variant(&mut self, variant: Type) -> TypeId {
        let id = self.add_type(variant);
        self.place();
        id
    }

    /// The Type that an object moves to when it first sets a variable of its layout.
    pub fn add_successor(&mut self, from: TypeId, variable: &str) -> TypeId {
        let mut successor = self.type_of(from).clone();
        successor.set.push(variable.to_owned());
        let id = self.add_variant(successor);
        let class = "Parfait::Type";
        self.link((class, self.type_of(from).object, "successors"), (class, self.type_of(id).object, "next_successor"));
        id
    }

    /// The Type of a Proc or Frame that has this many words.
    pub fn sized_type(&mut self, base: TypeId, words: u32) -> TypeId {
        self.sized_types.get(&(base, words)).copied().unwrap_or_else(|| {
            let id =
                self.add_variant(Type { words: words as i32, first_variable: words, ..self.type_of(base).clone() });
            self.sized_types.insert((base, words), id);
            id
        })
    }

    /// The Type of the frozen instances of a library class.
    pub fn frozen_type(&mut self, base: TypeId) -> TypeId {
        self.sized_types.get(&(base, 0)).copied().unwrap_or_else(|| {
            let id = self.add_variant(Type { frozen: true, ..self.type_of(base).clone() });
            self.sized_types.insert((base, 0), id);
            id
        })
    }

    /// Prepares the Type of frozen Strings, which Symbols and so all other Types need.
    pub fn add_frozen_string_type(&mut self) {
        let base = self.library_type("String");
        let id = self.add_type(Type { frozen: true, ..self.type_of(base).clone() });
        self.sized_types.insert((base, 0), id);
    }

    pub(crate) fn frozen_string_type(&self) -> TypeId {
        self.sized_types[&(self.library_type("String"), 0)]
    }

    /// Writes the classes and Types that are not in the image yet. Each class must have a Type, and
    /// so must each singleton class.
    pub fn place(&mut self) {
        let unplaced = self.classes.iter().rev().take_while(|class| class.object == Address::NULL).count();
        let new: Vec<ClassId> = self.class_ids().skip(self.classes.len() - unplaced).collect();
        for &id in &new {
            let own_type =
                self.class(id).singleton.map_or(self.library_type("Class"), |meta| self.class(meta).types[0]);
            let object = self.instantiate(own_type);
            self.class_mut(id).object = object;
            self.class_objects.insert(object, id);
        }
        new.into_iter().for_each(|id| self.write_class(id));
        while self.written_types < self.types.len() {
            self.written_types += 1;
            self.write_type(TypeId(self.written_types as u32 - 1));
        }
    }

    fn write_class(&mut self, id: ClassId) {
        let class = self.class(id).clone();
        let segment = self.list(&[class.object.bits()]).bits();
        let mut slots = vec![("segment", segment)];
        slots.extend(class.superclass.map(|above| ("parent_class", self.class(above).object.bits())));
        match class.kind {
            ClassKind::Singleton(of) => {
                slots.extend([("singleton", TRUE), ("attached_object", self.class(of).object.bits())]);
            }
            // A program's class gets its name when its class statement runs.
            _ if class.library => slots.push(("module_name", self.name_string(&class.name).bits())),
            _ => {}
        }
        if class.kind == ClassKind::Class {
            slots.push(("instance_type", self.type_of(class.types[0]).object.bits()));
        }
        for (slot, bits) in slots {
            self.set("Module", class.object, slot, bits);
        }
    }

    fn write_type(&mut self, id: TypeId) {
        let written = self.type_of(id).clone();
        let mut symbols = |names: &[String]| {
            let items: Vec<i64> = names.iter().map(|name| self.symbol(name, false).bits()).collect();
            self.list(&items).bits()
        };
        let (layout, set) = (symbols(&written.layout), symbols(&written.set));
        let writable = (written.layout.iter().take(WRITABLE_BITS).enumerate())
            .filter(|(_, name)| written.set.contains(name) && !written.frozen)
            .fold(0, |bits, (index, _)| bits | 1 << index);
        let core = self.lineage(written.class).find(|&id| self.class(id).library && self.class(id).singleton.is_some());
        let slots = [
            ("base", self.type_of(written.base).object.bits()),
            ("words", small_integer(written.words.into())),
            ("serial", small_integer(written.base.0.into())),
            ("lookup_class", self.class(written.class).object.bits()),
            ("core_class", core.map_or(NIL, |core| self.class(core).object.bits())),
            ("layout", layout),
            ("first_variable", small_integer(written.first_variable.into())),
            ("inline_count", small_integer((i64::from(written.words) - i64::from(written.first_variable)).max(0))),
            ("set_variables", set),
            ("writable", small_integer(writable)),
            ("frozen_type", boolean(written.frozen)),
        ];
        self.blank(written.object, self.library_type("Parfait::Type"));
        for (slot, bits) in slots {
            self.set("Parfait::Type", written.object, slot, bits);
        }
    }
}
