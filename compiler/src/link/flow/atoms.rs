//! The sorts of value that the analysis tells apart, and what tests make of them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use solder_parfait::layout::{FALSE, NIL, TRUE, object, small_integer};
use solder_parfait::{Address, ClassKind};
use solder_risc::FunctionId;

use super::heap::Field;
use super::lookups::Selector;
use super::pools::{Kind, Use};
use super::sets::Set;
use super::{Action, Cell, Flow};
use crate::link::objects::as_object;
use crate::link::outline::Check;
use crate::link::roles::Role;

/// Integers from zero up to this are told apart, which serves shapes and encodings.
const EXACT_INTEGERS: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Immediate(i64),
    OtherInteger,
    /// Anything at all, from raw memory.
    Wild,
    /// An object of the image, or a copy of it. A Type stands for all that have it as base.
    Object(Address),
    /// Objects that are made at run time with this base Type, or with one that is derived from it at
    /// run time. Some classes have an atom for each place that makes them.
    Made(Address, Option<Cell>),
    /// Any object of the image with this base Type, and for some classes those made later as well.
    Any(Address),
    /// What one call of `Arguments.bind` gives.
    Bound(Cell),
    Selector(Selector),
    Code(FunctionId),
    AnyCode,
    Many(Kind),
}

pub const NOTHING: Atom = Atom::Immediate(NIL);

/// A check, and the outcome that gets through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Filter(u32);

#[derive(Default)]
pub struct Atoms {
    /// Each with the cell that has it alone.
    all: IndexMap<Atom, (Cell, Option<Kind>), FxBuildHasher>,
    integers: Option<Cell>,
    filters: IndexSet<(Check, bool), FxBuildHasher>,
    /// The atoms that get through, and each `Many` whose pool must be asked.
    filtered: FxHashMap<(Set, Filter), (Set, Set)>,
    outcomes: FxHashMap<(u32, Filter), Option<bool>>,
    /// The function of each Proc whose block is known.
    pub blocks: FxHashMap<Atom, FunctionId>,
}

impl Atoms {
    pub fn get(&self, member: u32) -> Atom {
        *self.all.get_index(member as usize).expect("sets hold only atoms").0
    }

    pub fn kind(&self, member: u32) -> Option<Kind> {
        self.all[member as usize].1
    }
}

impl Flow<'_> {
    pub(super) fn member(&mut self, atom: Atom) -> u32 {
        let index = self.atoms.all.get_index_of(&atom).unwrap_or_else(|| {
            let set = self.sets.of([self.atoms.all.len() as u32]);
            let cell = self.constant(set);
            let kind = self.kind(atom);
            self.atoms.all.insert_full(atom, (cell, kind)).0
        });
        index as u32
    }

    /// The cell that has just this atom.
    pub(super) fn only(&mut self, atom: Atom) -> Cell {
        let member = self.member(atom);
        self.atoms.all[member as usize].0
    }

    pub(super) fn set_of(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Set {
        let members: Vec<u32> = atoms.into_iter().map(|atom| self.member(atom)).collect();
        self.sets.of(members)
    }

    pub(super) fn integers(&mut self) -> Cell {
        self.atoms.integers.unwrap_or_else(|| {
            let exact = (0..EXACT_INTEGERS).map(|number| Atom::Immediate(small_integer(number)));
            let set = self.set_of(exact.chain([Atom::OtherInteger]));
            let cell = self.constant(set);
            *self.atoms.integers.insert(cell)
        })
    }

    /// Whether all objects with this base are one atom.
    pub(super) fn is_uniform(&self, base: Address) -> bool {
        let bases = &self.objects.bases;
        [bases.string, bases.bytes, bases.float, bases.integer, bases.location].contains(&base)
    }

    /// The atom of a value in the image.
    pub(super) fn atom_of(&self, bits: i64) -> Atom {
        let Some(object) = as_object(bits) else {
            let exact = bits & 1 == 0 || (0..EXACT_INTEGERS).contains(&(bits >> 1));
            return if exact { Atom::Immediate(bits) } else { Atom::OtherInteger };
        };
        match self.objects.base(object) {
            base if self.is_uniform(base) => Atom::Any(base),
            base if base == self.objects.bases.own_type => Atom::Object(self.objects.base_of_type(object)),
            base if base == self.objects.bases.selector => Atom::Selector(self.selector_at(object)),
            _ => Atom::Object(object),
        }
    }

    /// The base Type, if it is an object.
    pub(super) fn object_base(&self, atom: Atom) -> Option<Address> {
        match atom {
            Atom::Object(object) => Some(self.objects.base(object)),
            Atom::Made(base, _) | Atom::Any(base) | Atom::Many(Kind::InImage(base) | Kind::Made(base)) => Some(base),
            Atom::Bound(_) => Some(self.objects.bases.storage),
            Atom::Selector(_) => Some(self.objects.bases.selector),
            _ => None,
        }
    }

    /// The base Type, if it is a Ruby value.
    pub(super) fn base(&self, atom: Atom) -> Option<Address> {
        let bases = &self.objects.bases;
        match atom {
            Atom::Immediate(NIL) => Some(bases.nil),
            Atom::Immediate(TRUE) => Some(bases.truth),
            Atom::Immediate(FALSE) => Some(bases.falsity),
            _ if is_small(atom) => Some(bases.integer),
            _ => self.object_base(atom),
        }
    }

    pub(super) fn narrow(&mut self, from: Cell, to: Cell, check: Check, holds: bool) {
        let filter = Filter(self.atoms.filters.insert_full((check, holds)).0 as u32);
        self.watch(from, Action::Narrow(to, filter));
        // What an atom stands for may come to include objects that fail a test which it passes.
        let widened = match check {
            _ if holds => return,
            Check::Is(base) => self.field(Atom::Object(base), Field::Rebased),
            Check::SameObject(object) => self.field(Atom::Object(object), Field::Copied),
            Check::Answer(.., class) => self.field(Atom::Object(class), Field::Copied),
            _ => return,
        };
        self.once(widened, move |flow| flow.copy(from, to));
    }

    pub(super) fn narrowed(&mut self, from: Cell, check: Check, holds: bool) -> Cell {
        let to = self.cell();
        self.narrow(from, to, check, holds);
        to
    }

    /// Adds what gets through of a set that has grown.
    pub(super) fn pass(&mut self, before: Set, set: Set, filter: Filter, to: Cell) {
        let (passed, asked) = self.filter(set, filter);
        self.add_all(to, passed);
        if asked == Set::EMPTY {
            return;
        }
        let new = self.sets.difference(asked, before);
        for kind in self.sets.members(new).into_iter().filter_map(|member| self.atoms.kind(member)).collect::<Vec<_>>()
        {
            let passed = self.shared(kind, Use::Narrow(filter), |flow, pool, passed| {
                flow.watch(pool, Action::Narrow(passed, filter))
            });
            self.copy(passed, to);
        }
    }

    fn filter(&mut self, set: Set, filter: Filter) -> (Set, Set) {
        if let Some(&filtered) = self.atoms.filtered.get(&(set, filter)) {
            return filtered;
        }
        let (check, holds) = self.atoms.filters[filter.0 as usize];
        let (mut passed, mut asked) = (self.sets.members(set), Vec::new());
        passed.retain(|&mut member| {
            let atom = self.atoms.get(member);
            let outcome = self.atoms.outcomes.get(&(member, filter)).copied().unwrap_or_else(|| {
                let outcome = self.outcome(atom, check);
                *self.atoms.outcomes.entry((member, filter)).or_insert(outcome)
            });
            let asks = holds && outcome.is_none() && matches!(atom, Atom::Many(_));
            asked.extend(asks.then_some(member));
            !asks && outcome != Some(!holds)
        });
        let filtered = (self.sets.of(passed), self.sets.of(asked));
        *self.atoms.filtered.entry((set, filter)).or_insert(filtered)
    }

    /// `None` if it may go either way.
    fn outcome(&self, atom: Atom, check: Check) -> Option<bool> {
        let objects = self.objects;
        let exact = match atom {
            _ if check == Check::Known => return Some(atom != Atom::Wild),
            Atom::Wild => return None,
            Atom::Many(Kind::Instances(_) | Kind::Modules(_) | Kind::Types(_))
                if matches!(check, Check::Is(_) | Check::SameObject(_) | Check::Descends(_)) =>
            {
                return None;
            }
            Atom::Immediate(bits) if bits & 1 == 1 => Some(bits >> 1),
            _ => None,
        };
        match check {
            Check::Known => None,
            Check::Truthy => Some(!matches!(atom, Atom::Immediate(NIL | FALSE))),
            Check::Small => Some(is_small(atom)),
            Check::Float => Some(atom == Atom::Any(objects.bases.float)),
            Check::Object => Some(!is_small(atom) && !matches!(atom, Atom::Immediate(NIL | FALSE | TRUE))),
            Check::Is(base) => Some(self.object_base(atom) == Some(base)),
            Check::SameImmediate(bits) if atom == self.atom_of(bits) => (atom != Atom::OtherInteger).then_some(true),
            Check::SameImmediate(_) => Some(false),
            Check::SameObject(object) => match (atom, objects.base(object)) {
                (_, base) if self.object_base(atom) != Some(base) => Some(false),
                (Atom::Object(own_type), base) if base == objects.bases.own_type => {
                    (own_type != objects.base_of_type(object)).then_some(false)
                }
                (Atom::Object(other), _) => Some(other == object),
                (Atom::Made(..), _) => Some(false),
                _ => None,
            },
            Check::Less(limit) => Some(exact? < limit),
            Check::NoBits(mask) => Some(exact? & mask == 0),
            Check::TypeHas(word, wanted) if word == objects.slots.core_class => {
                Some(objects.object(self.base(atom)?, word) == Some(wanted))
            }
            Check::TypeHas(..) => None,
            Check::Answer(function, word, wanted) => {
                let questions = [(Role::Includes, objects.slots.lookup_class), (Role::Descends, object::TYPE)];
                if !questions.contains(&(self.functions.traits(function).role, word)) {
                    return None;
                }
                let is_class = objects.space.class(objects.space.class_at(wanted)?).kind == ClassKind::Class;
                let found = objects.ancestors(self.base(atom)?).any(|ancestor| ancestor == wanted);
                (is_class || found).then_some(found)
            }
            Check::Descends(class) => Some(self.base(atom).is_some_and(|base| {
                objects.lineage(objects.object(base, objects.slots.lookup_class)).any(|above| above == class)
            })),
            Check::Runs(function) => Some(function == self.block_of(atom)?),
        }
    }

    fn block_of(&self, atom: Atom) -> Option<FunctionId> {
        match atom {
            Atom::Object(proc) if self.objects.base(proc) == self.objects.bases.proc => {
                self.objects.code(self.objects.object(proc, object::FIRST_SLOT)?, self.objects.slots.code)
            }
            _ => self.atoms.blocks.get(&atom).copied(),
        }
    }
}

fn is_small(atom: Atom) -> bool {
    matches!(atom, Atom::Immediate(bits) if bits & 1 == 1) || atom == Atom::OtherInteger
}
