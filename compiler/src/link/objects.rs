//! Reads the image as objects.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::layout::{IMAGE_BASE, IMMEDIATE_MASK, UNSET, object};
use solder_parfait::{Address, ClassId, Image, STORAGE_WORDS, Space};
use solder_risc::FunctionId;

macro_rules! named {
    ($(#[$doc:meta])* $table:ident: $sort:ty = $find:expr; $($field:ident: $name:expr,)*) => {
        $(#[$doc])*
        pub struct $table { $(pub $field: $sort,)* }

        impl $table {
            fn of(space: &Space) -> $table {
                $table { $($field: $find(space, $name, stringify!($field)),)* }
            }
        }
    };
}

named! {
    /// The base Types of the classes that linking treats specially.
    Bases: Address = |space: &Space, class, _| space.type_of(space.library_type(class)).object;
    array: "Array",
    assumption: "Parfait::Assumption",
    bytes: "Parfait::Bytes",
    constant_entry: "Parfait::ConstantEntry",
    constant_site: "Parfait::ConstantSite",
    definition: "Parfait::Definition",
    falsity: "FalseClass",
    float: "Float",
    frame: "Parfait::Frame",
    hash: "Hash",
    integer: "Integer",
    location: "Parfait::Location",
    method_entry: "Parfait::MethodEntry",
    nil: "NilClass",
    own_type: "Parfait::Type",
    proc: "Proc",
    scope: "Parfait::Scope",
    segment: "Parfait::Segment",
    selector: "Parfait::Selector",
    storage: "Parfait::Storage",
    string: "String",
    symbol: "Symbol",
    truth: "TrueClass",
    weak: "Parfait::Weak",
}

named! {
    /// The word of each slot that linking reads.
    Slots: u32 = Space::slot;
    after_module: "Parfait::Selector",
    assumed_class: "Parfait::Assumption",
    assumed_selector: "Parfait::Assumption",
    assumptions: "Symbol",
    attached_object: "Module",
    body_name: "Parfait::Definition",
    code: "Parfait::Definition",
    constant_name: "Parfait::ConstantEntry",
    constant_sites: "Symbol",
    core_class: "Parfait::Type",
    definition: "Parfait::MethodEntry",
    entries: "Hash",
    entry_owner: "Parfait::MethodEntry",
    entry_name: "Parfait::MethodEntry",
    first_constant: "Module",
    first_method: "Module",
    foreseen_assignments: "Symbol",
    global_cell: "Symbol",
    hidden_name: "Symbol",
    in_library: "Parfait::Definition",
    keyword_names: "Parfait::Definition",
    lookup_class: "Parfait::Type",
    next_assumption: "Parfait::Assumption",
    next_constant: "Parfait::ConstantEntry",
    next_constant_site: "Parfait::ConstantSite",
    next_entry: "Parfait::MethodEntry",
    next_selector: "Parfait::Selector",
    next_symbol: "Symbol",
    optional_count: "Parfait::Definition",
    original_name: "Parfait::MethodEntry",
    parent_class: "Module",
    payload: "Parfait::MethodEntry",
    post_count: "Parfait::Definition",
    referent: "Parfait::Weak",
    required_count: "Parfait::Definition",
    segment: "Module",
    selector_name: "Parfait::Selector",
    selector_style: "Parfait::Selector",
    selectors: "Symbol",
    size: "Array",
    spreads: "Parfait::Definition",
    start: "Array",
    stock_methods: "Module",
    storage: "Array",
    string: "Symbol",
    takes_rest: "Parfait::Definition",
    variants: "Parfait::Definition",
    visibility: "Parfait::MethodEntry",
    words: "Parfait::Type",
}

/// A linked list that keeps nothing alive: the base Type of its members, and the word that links them.
pub type WeakList = (Address, u32);

pub struct Objects<'a> {
    pub space: &'a Space,
    pub image: &'a Image,
    pub bases: Bases,
    pub slots: Slots,
    by_base: FxHashMap<Address, Vec<Address>>,
    code: FxHashMap<Address, FunctionId>,
    /// The nearest class that the compiler made, for each base Type.
    classes: FxHashMap<Address, ClassId>,
    /// The Cell where the list of Symbols starts.
    newest_symbol: Option<Address>,
    module_bases: FxHashSet<Address>,
}

/// The object that a value is, if it is one.
pub fn as_object(bits: i64) -> Option<Address> {
    (bits != UNSET && bits & IMMEDIATE_MASK == 0).then_some(Address(bits as u64))
}

impl<'a> Objects<'a> {
    pub fn of(space: &'a Space) -> Objects<'a> {
        let image = &space.image;
        let mut objects = Objects {
            space,
            image,
            bases: Bases::of(space),
            slots: Slots::of(space),
            by_base: FxHashMap::default(),
            code: image.code_references.iter().map(|word| (word.at, FunctionId(word.function))).collect(),
            classes: FxHashMap::default(),
            newest_symbol: space.find_variable("Parfait::Symbols", "@newest"),
            module_bases: FxHashSet::default(),
        };
        let mut next = IMAGE_BASE;
        while next != image.end() {
            objects.by_base.entry(objects.base(next)).or_default().push(next);
            next = next.plus(objects.bytes(next) as i32);
        }
        let class = |&own_type: &Address| {
            let mut lineage = objects.lineage(objects.object(own_type, objects.slots.lookup_class));
            (own_type, lineage.find_map(|class| space.class_at(class)).expect("every class descends from a known one"))
        };
        objects.classes = objects.with_base(objects.bases.own_type).iter().map(class).collect();
        let module = space.library_class("Module");
        let of_modules = objects.classes.iter().filter(|&(_, &class)| space.inherits(class, module));
        objects.module_bases = of_modules.map(|(&base, _)| base).collect();
        objects
    }

    pub fn object(&self, holder: Address, word: u32) -> Option<Address> {
        as_object(self.image.word(holder, word))
    }

    pub fn base(&self, object: Address) -> Address {
        self.base_of_type(Address(self.image.word(object, object::TYPE) as u64))
    }

    pub fn base_of_type(&self, own_type: Address) -> Address {
        Address(self.image.word(own_type, object::TYPE_BASE) as u64)
    }

    pub fn with_base(&self, base: Address) -> &[Address] {
        self.by_base.get(&base).map_or(&[], Vec::as_slice)
    }

    pub fn class(&self, base: Address) -> ClassId {
        self.classes[&base]
    }

    pub fn is_module(&self, base: Address) -> bool {
        self.module_bases.contains(&base)
    }

    /// Whether it is a class, a module or a Type.
    pub fn is_kind(&self, object: Address) -> bool {
        self.base(object) == self.bases.own_type || self.is_module(self.base(object))
    }

    pub fn modules(&self) -> impl Iterator<Item = Address> + use<'_, 'a> {
        self.by_base.iter().filter(|&(&base, _)| self.is_module(base)).flat_map(|(_, modules)| modules.iter().copied())
    }

    /// How many of an object's words are values or code addresses, and how many raw bytes follow them.
    fn extent(&self, object: Address) -> (u32, u32) {
        let layout = self.image.layout;
        let capacity = || (self.image.word(object, object::CAPACITY) >> 1) as u32;
        let own_type = Address(self.image.word(object, object::TYPE) as u64);
        match (self.image.word(own_type, self.slots.words) >> 1) as i32 {
            words @ 1.. => (words as u32, 0),
            STORAGE_WORDS => (object::FIRST_ELEMENT + capacity(), 0),
            _ if self.base(object) == self.bases.float => (1, (layout.float_words() - 1) * layout.word_bytes),
            _ if self.base(object) == self.bases.weak => {
                (self.space.slots_end(self.space.library_class("Parfait::Weak")), 0)
            }
            _ => (object::FIRST_ELEMENT, capacity()),
        }
    }

    pub fn value_words(&self, object: Address) -> u32 {
        self.extent(object).0
    }

    pub fn bytes(&self, object: Address) -> u32 {
        let (layout, (words, raw)) = (self.image.layout, self.extent(object));
        (words * layout.word_bytes + raw).next_multiple_of(layout.cell_alignment())
    }

    /// The function whose address this word is.
    pub fn code(&self, object: Address, word: u32) -> Option<FunctionId> {
        self.code.get(&object.plus(self.image.layout.offset(word))).copied()
    }

    /// The words of an object that start or continue a weak list.
    pub fn weak_words(&self, object: Address) -> Vec<(u32, WeakList)> {
        let (bases, slots, base) = (&self.bases, &self.slots, self.base(object));
        let symbols = (bases.symbol, slots.next_symbol);
        let selectors = (bases.selector, slots.next_selector);
        let assumptions = (bases.assumption, slots.next_assumption);
        let sites = (bases.constant_site, slots.next_constant_site);
        let methods = (bases.method_entry, slots.next_entry);
        let constants = (bases.constant_entry, slots.next_constant);
        if base == bases.symbol {
            let heads = [(slots.selectors, selectors), (slots.assumptions, assumptions), (slots.constant_sites, sites)];
            heads.into_iter().chain([(slots.next_symbol, symbols)]).collect()
        } else if let Some(list) =
            [selectors, assumptions, sites, methods, constants].iter().find(|list| list.0 == base)
        {
            vec![(list.1, *list)]
        } else if self.newest_symbol == Some(object) {
            vec![(1, symbols)]
        } else if self.is_module(base) {
            vec![(slots.first_method, methods), (slots.stock_methods, methods), (slots.first_constant, constants)]
        } else {
            Vec::new()
        }
    }

    /// The members of the list that starts in a word of `holder`.
    pub fn list(&self, holder: Address, head: u32, next: u32) -> impl Iterator<Item = Address> + use<'_, 'a> {
        std::iter::successors(self.object(holder, head), move |&member| self.object(member, next))
    }

    pub fn methods(&self, module: Address) -> impl Iterator<Item = Address> + use<'_, 'a> {
        self.list(module, self.slots.first_method, self.slots.next_entry)
    }

    pub fn constants(&self, module: Address) -> impl Iterator<Item = Address> + use<'_, 'a> {
        self.list(module, self.slots.first_constant, self.slots.next_constant)
    }

    /// A class and then its superclasses.
    pub fn lineage(&self, class: Option<Address>) -> impl Iterator<Item = Address> + use<'_, 'a> {
        std::iter::successors(class, |&class| self.object(class, self.slots.parent_class))
    }

    pub fn segment(&self, module: Address) -> impl Iterator<Item = Address> + use<'_, 'a> {
        let list = self.object(module, self.slots.segment).expect("every module has a segment");
        (object::FIRST_ELEMENT..self.value_words(list)).filter_map(move |word| self.object(list, word))
    }

    /// Where the methods of this base Type's instances are looked up, in order.
    pub fn ancestors(&self, base: Address) -> impl Iterator<Item = Address> + use<'_, 'a> {
        self.lineage(self.object(base, self.slots.lookup_class)).flat_map(|class| self.segment(class))
    }

    /// Whether a Hash has a key whose code depends on its address, so that moving it would lose it.
    pub fn has_hash_by_address(&self) -> bool {
        // Each entry is a code, a key and a value.
        let tables = self.with_base(self.bases.hash).iter().filter_map(|&hash| self.object(hash, self.slots.entries));
        let words =
            |table| (object::FIRST_ELEMENT + 1..self.value_words(table)).step_by(3).map(move |word| (table, word));
        let mut keys = tables.flat_map(words).filter_map(|(table, word)| self.object(table, word));
        keys.any(|key| ![self.bases.string, self.bases.float, self.bases.integer].contains(&self.base(key)))
    }

    pub fn symbol_text(&self, symbol: Address) -> String {
        self.object(symbol, self.slots.string).map(|string| self.space.text_of(string)).unwrap_or_default()
    }
}
