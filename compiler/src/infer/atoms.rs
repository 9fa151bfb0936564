//! What inference knows of one value, and sets of that.

use smallvec::SmallVec;
use solder_parfait::TypeId;
use solder_sol::Name;

use super::{Expectation, Inference, Place};
use crate::world::ContourId;

/// A set that would grow past this stands for anything.
const MOST_ATOMS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// An object, and for a container where it was made. Site zero is anywhere.
    Object(TypeId, u32),
    Block(ContourId),
    /// `&:name`
    SymbolBlock(Name),
    /// A Symbol that the library keeps in order to send it.
    Name(Name),
    /// Beside Integer: some are of two words.
    Wide,
    Unset,
    /// A word or a double.
    Raw,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Slot(u32),
    Variable(Name),
    /// The elements under one tag.
    Elements(Option<Name>),
    /// What an Array literal had at one index.
    Item(u32),
    /// The elements that have been stored since the literal was made.
    Stored,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(SmallVec<[Atom; 2]>);

impl From<Atom> for Set {
    fn from(atom: Atom) -> Set {
        Set([atom].into_iter().collect())
    }
}

impl From<TypeId> for Set {
    fn from(base: TypeId) -> Set {
        Atom::Object(base, 0).into()
    }
}

impl FromIterator<Atom> for Set {
    fn from_iter<I: IntoIterator<Item = Atom>>(atoms: I) -> Set {
        let mut set = Set::default();
        atoms.into_iter().for_each(|atom| _ = set.add(atom));
        set
    }
}

impl Set {
    pub fn unknown() -> Set {
        Atom::Unknown.into()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, atom: Atom) -> bool {
        self.0.binary_search(&atom).is_ok()
    }

    pub fn add(&mut self, atom: Atom) -> bool {
        let atom = if self.0.len() >= MOST_ATOMS && !self.has(atom) { Atom::Unknown } else { atom };
        self.0.binary_search(&atom).map_err(|position| self.0.insert(position, atom)).is_err()
    }

    /// Says whether it grew.
    pub fn absorb(&mut self, other: &Set) -> bool {
        if self.0.is_empty() && other.0.len() <= MOST_ATOMS {
            self.0.clone_from(&other.0);
            return !self.0.is_empty();
        }
        self.0 != other.0 && other.atoms().fold(false, |grew, atom| self.add(atom) | grew)
    }

    pub fn with(mut self, other: &Set) -> Set {
        self.absorb(other);
        self
    }

    pub fn filtered(&self, keep: impl Fn(Atom) -> bool) -> Set {
        Set(self.atoms().filter(|&atom| keep(atom)).collect())
    }
}

impl Inference<'_> {
    pub(super) fn type_of(&self, atom: Atom) -> Option<TypeId> {
        match atom {
            Atom::Object(base, _) => Some(base),
            Atom::Block(_) | Atom::SymbolBlock(_) => Some(self.world.core.proc),
            Atom::Name(_) => Some(self.world.core.symbol),
            Atom::Wide => Some(self.world.core.integer),
            _ => None,
        }
    }

    pub(super) fn expectation(&self, atoms: &Set) -> Expectation {
        let mut types: Vec<TypeId> = atoms.atoms().filter_map(|atom| self.type_of(atom)).collect();
        // nil is seldom the usual case.
        types.sort_by_key(|&base| (base == self.world.core.nil, base));
        types.dedup();
        Expectation {
            unknown: types.is_empty() || atoms.has(Atom::Unknown),
            guessed: types.is_empty(),
            wide: atoms.has(Atom::Wide),
            widths: None,
            splat_length: None,
            types,
        }
    }

    pub(super) fn truths(&self, may_hold: bool, may_fail: bool) -> Set {
        let core = self.world.core;
        [(may_hold, core.truth), (may_fail, core.falsity)]
            .into_iter()
            .filter(|&(may, _)| may)
            .map(|(_, base)| Atom::Object(base, 0))
            .collect()
    }

    pub(super) fn main_object(&self) -> Set {
        self.world.main_type().into()
    }

    /// An object that is made at this expression. A program's own objects are known by class alone.
    pub(super) fn allocate(&mut self, base: TypeId, expression: u32) -> Atom {
        let core = self.world.core;
        let space = &self.world.space;
        let class = self.world.class_of(base);
        let by_site = space.class(class).library
            && class != core.object
            && ![core.string, core.symbol].contains(&base)
            && !space.inherits(class, space.library_class("Numeric"));
        self.instantiated.insert(class);
        let next = self.allocations.len() as u32 + 1;
        Atom::Object(
            base,
            if by_site { *self.allocations.entry((self.reading.contour, expression)).or_insert(next) } else { 0 },
        )
    }

    pub(super) fn array_of(&mut self, expression: u32, items: &[Set]) -> Set {
        let array = Set::from(self.allocate(self.world.core.array, expression));
        for slot in ["size", "start"] {
            self.store(&array, Field::Slot(self.world.space.slot("Array", slot)), &self.world.core.integer.into());
        }
        self.store(&array, Field::Slot(self.world.space.slot("Array", "storage")), &Set::unknown());
        for (index, item) in (0..).zip(items) {
            self.store(&array, Field::Elements(None), item);
            if items.len() <= 8 {
                self.store(&array, Field::Item(index), item);
            }
        }
        array
    }

    pub(super) fn store(&mut self, objects: &Set, field: Field, value: &Set) {
        for atom in objects.atoms().filter(|atom| matches!(atom, Atom::Object(..))) {
            let cell = self.place(Place::Field(atom, field));
            self.write(cell, value);
        }
    }

    pub(super) fn load(&mut self, objects: &Set, field: Field) -> Set {
        let mut found = Set::default();
        for atom in objects.atoms() {
            match atom {
                // Such an object may have been made by code that was not analysed.
                Atom::Object(base, 0)
                    if self.world.space.class(self.world.class_of(base)).library
                        && !matches!(field, Field::Variable(_)) =>
                {
                    let is_count = base == self.world.core.string
                        && field == Field::Slot(self.world.space.slot("String", "bytesize"));
                    found.absorb(&if is_count { self.world.core.integer.into() } else { Set::unknown() });
                }
                Atom::Object(..) => {
                    let cell = self.place(Place::Field(atom, field));
                    found.absorb(&self.read(cell));
                }
                Atom::Unset | Atom::Raw => {}
                _ => drop(found.add(Atom::Unknown)),
            }
        }
        found
    }

    /// Whether it is an Array literal that is longer than `index`.
    pub(super) fn has_item(&self, atom: Atom, index: u32) -> bool {
        self.places.contains_key(&Place::Field(atom, Field::Item(index)))
    }

    /// What taking a value apart gives at one position.
    pub(super) fn item(&mut self, value: &Set, index: u32) -> Set {
        let mut found = Set::default();
        for atom in value.atoms() {
            if atom == Atom::Unknown || self.type_of(atom) == Some(self.world.core.array) {
                let fields = if self.has_item(atom, index) {
                    [Field::Item(index), Field::Stored]
                } else {
                    [Field::Elements(None); 2]
                };
                fields.into_iter().for_each(|field| _ = found.absorb(&self.load(&atom.into(), field)));
            } else if index == 0 {
                found.add(atom);
            }
        }
        found
    }
}
