//! What the slots of objects can hold.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use solder_parfait::layout::{UNSET, object};
use solder_parfait::{Address, ClassId};
use solder_risc::FunctionId;

use super::atoms::{Atom, NOTHING};
use super::pools::Use;
use super::{Cell, Flow};
use crate::link::objects::Objects;
use crate::link::outline::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Word(u32),
    /// All the words after the hidden slots.
    Rest,
    /// What has been stored in one of those by a computed index.
    StoredInRest,
    /// What has been stored in a word through an `Any`.
    StoredInAny(u32),
    /// What every word starts as.
    Blank,
    /// Not empty if the object may have been copied.
    Copied,
    /// Not empty if a Type with another base may have been derived from this one.
    Rebased,
    /// It belongs to no object.
    State(i32),
}

pub struct Heap {
    fields: FxHashMap<(Atom, Field), Cell>,
    /// The classes that declare a hidden slot of each name, with its word.
    declarers: FxHashMap<String, Vec<(ClassId, u32)>>,
    /// Whether the instances of a base Type have the slot that a Symbol names at a word.
    has_slot: FxHashMap<(Address, Address, u32), bool>,
    slots_ends: FxHashMap<Address, u32>,
    /// The Types of the image that have each base.
    variants: FxHashMap<Address, Vec<Address>>,
}

impl Heap {
    pub fn of(objects: &Objects) -> Heap {
        let (mut declarers, mut variants) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for class in objects.space.class_ids() {
            for slot in &objects.space.class(class).slots {
                declarers
                    .entry(slot.clone())
                    .or_default()
                    .extend(objects.space.find_slot(class, slot).map(|word| (class, word)));
            }
        }
        for &own_type in objects.with_base(objects.bases.own_type) {
            variants.entry(objects.base_of_type(own_type)).or_default().push(own_type);
        }
        let (fields, has_slot, slots_ends) = Default::default();
        Heap { fields, declarers, has_slot, slots_ends, variants }
    }
}

impl Flow<'_> {
    fn slots_end(&mut self, base: Address) -> u32 {
        let objects = self.objects;
        *self.heap.slots_ends.entry(base).or_insert_with(|| objects.space.slots_end(objects.class(base)))
    }

    /// Whether the objects with this base are so many that what leads to all of them leads to an `Any`.
    fn is_numerous(&self, base: Address) -> bool {
        let bases = &self.objects.bases;
        let listed = [bases.symbol, bases.method_entry, bases.constant_entry, bases.assumption, bases.constant_site];
        listed.contains(&base) || base == bases.selector || base == bases.definition
    }

    pub(super) fn field(&mut self, atom: Atom, field: Field) -> Cell {
        if let Some(&cell) = self.heap.fields.get(&(atom, field)) {
            return cell;
        }
        let cell = self.cell();
        self.heap.fields.insert((atom, field), cell);
        if let (Field::Word(_) | Field::Rest, Some(base)) = (field, self.object_base(atom)) {
            self.fill_from_image(atom, base, field, cell);
            let mut sources: SmallVec<[_; 3]> = SmallVec::from_slice(&[(atom, Field::Blank)]);
            match field {
                Field::Word(word) if word < self.slots_end(base) => {
                    let is_listed = !matches!(atom, Atom::Made(..)) && self.is_numerous(base);
                    sources.extend(is_listed.then_some((Atom::Any(base), Field::StoredInAny(word))));
                    if base == self.objects.bases.weak && word == self.objects.slots.referent {
                        self.add(cell, Atom::Immediate(UNSET));
                    }
                }
                Field::Word(_) => {
                    sources.push((atom, Field::StoredInRest));
                    let rest = self.field(atom, Field::Rest);
                    self.copy(cell, rest);
                }
                _ => sources.push((atom, Field::StoredInRest)),
            }
            for (holder, source) in sources {
                let source = self.field(holder, source);
                self.copy(source, cell);
            }
        }
        cell
    }

    fn fill_from_image(&mut self, atom: Atom, base: Address, field: Field, cell: Cell) {
        let (objects, end) = (self.objects, self.slots_end(base));
        let holders = match &atom {
            Atom::Any(_) => objects.with_base(base),
            Atom::Object(own_type) if base == objects.bases.own_type => &self.heap.variants[own_type],
            Atom::Object(object) => std::slice::from_ref(object),
            _ => return,
        };
        let weak_words = holders.first().map(|&first| objects.weak_words(first)).unwrap_or_default();
        let mut found = FxHashSet::default();
        let mut last = None;
        for &holder in holders {
            let words = match field {
                Field::Word(word) => word..objects.value_words(holder).min(word + 1),
                _ => end..objects.value_words(holder),
            };
            for word in words {
                let bits = objects.image.word(holder, word);
                let weak = weak_words.iter().find(|weak| weak.0 == word);
                if let Some(&(_, (members, _))) = weak {
                    // The dispatcher adds Selectors unseen.
                    let has_members = objects.object(holder, word).is_some() || members == objects.bases.selector;
                    found.extend([NOTHING].into_iter().chain(has_members.then_some(Atom::Any(members))));
                } else if let Some(function) = objects.code(holder, word) {
                    found.insert(if holders.len() > 1 { Atom::AnyCode } else { Atom::Code(function) });
                } else if last.replace(bits) != Some(bits) {
                    let value = self.atom_of(bits);
                    let blurred =
                        self.object_base(value).filter(|&base| matches!(atom, Atom::Any(_)) && self.is_numerous(base));
                    found.insert(blurred.map_or(value, Atom::Any));
                }
            }
        }
        if (atom, field) == (Atom::Any(objects.bases.symbol), Field::Word(objects.slots.global_cell)) {
            let has_global = |&&symbol: &&Address| objects.object(symbol, objects.slots.global_cell).is_some();
            self.findings.roots.extend(holders.iter().filter(has_global));
        }
        let found = self.set_of(found);
        self.add_all(cell, found);
    }

    /// Which field of which atom an access reaches, if it can be made at all. The first two words of a
    /// Storage and the Type of anything are not fields.
    fn reach(&mut self, atom: Atom, place: Place) -> Option<(Atom, Field)> {
        let (objects, base) = (self.objects, self.object_base(atom)?);
        let field = match (atom, place) {
            (Atom::Bound(_), Place::Word(word, _)) => Field::Word(word),
            (_, Place::Computed) if base == objects.bases.bytes => return None,
            (Atom::Object(list), _)
                if base == objects.bases.storage && objects.value_words(list) == object::FIRST_ELEMENT =>
            {
                return None;
            }
            (_, Place::Word(word, name)) if !self.has_slot(base, name, word) => return None,
            (_, Place::Word(word, _)) if base != objects.bases.storage => Field::Word(word),
            _ => Field::Rest,
        };
        Some((if matches!(atom, Atom::Selector(_)) { Atom::Any(base) } else { atom }, field))
    }

    fn has_slot(&mut self, base: Address, name: Address, word: u32) -> bool {
        let objects = self.objects;
        name == Address::NULL
            || *self.heap.has_slot.entry((base, name, word)).or_insert_with(|| {
                let text = (objects.base(name) == objects.bases.symbol).then(|| objects.symbol_text(name));
                let declarers = text.and_then(|text| self.heap.declarers.get(&text)).into_iter().flatten();
                let mut classes = declarers.filter(|declarer| declarer.1 == word).peekable();
                classes.peek().is_none()
                    || classes.any(|&(class, _)| objects.space.inherits(objects.class(base), class))
            })
    }

    fn is_capacity(&self, atom: Atom, place: Place) -> bool {
        let bases = &self.objects.bases;
        matches!(place, Place::Word(object::CAPACITY, _))
            && self
                .object_base(atom)
                .is_some_and(|base| base == bases.storage || base == bases.bytes || base == bases.segment)
    }

    /// Unless `tending`, whoever walks a module's methods or constants needs them all.
    pub(super) fn load(&mut self, base: Cell, place: Place, to: Cell, tending: bool) {
        if let Place::State(offset) = place {
            let state = self.field(Atom::Wild, Field::State(offset));
            return self.copy(state, to);
        }
        self.each_or_many(base, move |flow, atom| match (flow.object_base(atom), place) {
            _ if let Atom::Many(kind) = atom => {
                let loaded = flow.shared(kind, Use::Load(place, tending), |flow, pool, loaded| {
                    flow.load(pool, place, loaded, tending)
                });
                flow.copy(loaded, to);
            }
            (None, _) if atom == Atom::Wild => flow.add(to, Atom::Wild),
            (None, _) => {}
            (Some(base), Place::Word(object::TYPE, _)) => flow.add(to, Atom::Object(base)),
            _ if flow.is_capacity(atom, place) => {
                let integers = flow.integers();
                flow.copy(integers, to);
            }
            _ => {
                let Some((holder, field)) = flow.reach(atom, place) else { return };
                if let (Atom::Object(module), Field::Word(word), false) = (holder, field, tending) {
                    flow.keep_list(module, word);
                }
                let from = flow.field(holder, field);
                flow.copy(from, to);
            }
        });
    }

    pub(super) fn loaded(&mut self, base: Cell, place: Place) -> Cell {
        let to = self.cell();
        self.load(base, place, to, false);
        to
    }

    fn keep_list(&mut self, module: Address, word: u32) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let is_head = [slots.first_method, slots.stock_methods, slots.first_constant].contains(&word);
        match is_head && objects.is_module(objects.base(module)) {
            true if word == slots.first_constant => self.findings.entries.extend(objects.constants(module)),
            true => self.findings.entries.extend(objects.methods(module)),
            false => {}
        }
    }

    pub(super) fn store(&mut self, base: Cell, place: Place, from: Cell, function: FunctionId) {
        match place {
            // Another Type never gives an object another class of the image.
            Place::Word(object::TYPE, _) => {}
            Place::State(offset) => {
                let state = self.field(Atom::Wild, Field::State(offset));
                self.copy(from, state);
            }
            _ => self.each_or_many(base, move |flow, atom| match atom {
                Atom::Wild if place != Place::Raw => flow.give_up(function, "stores in a value from raw memory"),
                Atom::Many(kind) => {
                    let stored = flow.shared(kind, Use::Store(place), |flow, pool, stored| {
                        flow.store(pool, place, stored, function)
                    });
                    flow.copy(from, stored);
                }
                _ => {
                    flow.store_in(atom, place, from);
                    let slots = &flow.objects.slots;
                    match flow.reach(atom, place) {
                        _ if !flow.object_base(atom).is_some_and(|base| flow.objects.is_module(base)) => {}
                        Some((_, Field::Word(word))) if word == slots.first_method => flow.install(from, function),
                        Some((_, Field::Word(word))) if word == slots.parent_class => flow.note_superclasses(from),
                        _ => {}
                    }
                }
            }),
        }
    }

    pub(super) fn store_in(&mut self, atom: Atom, place: Place, from: Cell) {
        let Some((holder, field)) = self.reach(atom, place).filter(|_| !self.is_capacity(atom, place)) else { return };
        let Some(base) = self.object_base(holder) else { return };
        let bases = &self.objects.bases;
        let mut fields: SmallVec<[_; 2]> = SmallVec::from_slice(&[(holder, field)]);
        match (holder, field) {
            (_, Field::Rest) if base != bases.storage => fields[0].1 = Field::StoredInRest,
            (_, Field::Word(object::TYPE_BASE)) if base == bases.own_type => fields.push((holder, Field::Rebased)),
            (Atom::Any(_), Field::Word(word)) if self.is_numerous(base) => {
                fields.push((holder, Field::StoredInAny(word)))
            }
            (Atom::Object(_), Field::Word(_)) if self.is_numerous(base) => fields.push((Atom::Any(base), field)),
            _ => {}
        }
        for (holder, field) in fields {
            let to = self.field(holder, field);
            self.copy(from, to);
        }
    }

    pub(super) fn make(&mut self, own_type: Cell, words: Vec<Cell>, to: Cell, function: FunctionId) {
        self.each_known(own_type, function, move |flow, own_type| {
            let (objects, bases) = (flow.objects, &flow.objects.bases);
            let Atom::Object(base) = own_type else { return };
            if objects.base(base) != bases.own_type {
                return;
            }
            let is_told_apart =
                [bases.proc, bases.frame, bases.method_entry, bases.storage, bases.array, bases.hash, bases.scope]
                    .contains(&base);
            let made = match flow.is_uniform(base) || base == bases.symbol || base == bases.selector {
                true => Atom::Any(base),
                false => Atom::Made(base, is_told_apart.then_some(to)),
            };
            if base == bases.proc
                && let Some(&definition) = words.get(objects.slots.definition as usize - 1)
            {
                let block = flow
                    .constant_object(definition)
                    .and_then(|definition| objects.code(definition, objects.slots.code));
                flow.atoms.blocks.extend(block.map(|block| (made, block)));
            }
            if words.is_empty() {
                let blank = flow.field(made, Field::Blank);
                flow.add(blank, NOTHING);
            }
            (1..).zip(&words).for_each(|(word, &from)| flow.store_in(made, Place::Word(word, Address::NULL), from));
            flow.add(to, made);
        });
    }

    pub(super) fn constant_object(&self, cell: Cell) -> Option<Address> {
        let members = self.cells[cell.0 as usize].constant.then(|| self.sets.members(self.set(cell)))?;
        if let Atom::Object(object) = self.atoms.get(*members.first()?) { Some(object) } else { None }
    }
}
