//! Keeps sets small, so that the analysis takes time in proportion to the program.
//!
//! When a set has too many atoms of one kind, they go into that kind's *pool*, and one `Many` stands
//! for all that the pool has or will have. What is done to a `Many` is done to the pool, once for all
//! the places that do it.

use rustc_hash::FxHashMap;
use solder_parfait::{Address, ClassId, ClassKind};

use super::atoms::{Atom, Filter};
use super::calls::Call;
use super::lookups::Selector;
use super::sets::Set;
use super::{Cell, Flow};
use crate::link::outline::Place;

const MOST_OF_A_KIND: usize = 12;
/// Pooling names would send every one of them to the same receivers.
const MOST_NAMES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Objects of the image with this base Type.
    InImage(Address),
    /// Objects with this base Type from different places in the code.
    Made(Address),
    Instances(Family),
    Modules(Family),
    Types(Family),
    Code,
}

/// Exceptions are numerous, and seldom mix with other values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Exceptions,
    Internal,
    Modules,
    Others,
}

/// Something that is done to a pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    Itself,
    Narrow(Filter),
    Load(Place, bool),
    Store(Place),
    Send(Selector),
    FindEntry(Selector),
    Call,
}

#[derive(Default)]
pub struct Pools {
    /// The cell that gives or takes the value of each use.
    cells: FxHashMap<(Kind, Use), Cell>,
    calls: FxHashMap<(Kind, Use), Call>,
    /// What each set becomes, by its index.
    pooled: Vec<Option<Set>>,
}

impl Flow<'_> {
    fn family(&self, class: ClassId) -> Family {
        let space = self.objects.space;
        match space.class(class) {
            _ if space.inherits(class, space.library_class("Exception")) => Family::Exceptions,
            _ if space.inherits(class, space.library_class("Module")) => Family::Modules,
            class if class.library && class.name.starts_with("Parfait::") => Family::Internal,
            _ => Family::Others,
        }
    }

    /// `None` if it is never pooled.
    pub(super) fn kind(&self, atom: Atom) -> Option<Kind> {
        let (objects, bases) = (self.objects, &self.objects.bases);
        Some(match atom {
            Atom::Many(kind) => kind,
            Atom::Code(_) => Kind::Code,
            Atom::Selector(_) => Kind::InImage(bases.selector),
            Atom::Made(base, Some(_)) => Kind::Made(base),
            Atom::Made(base, None) if !objects.is_module(base) => Kind::Instances(self.family(objects.class(base))),
            Atom::Object(object) => match objects.base(object) {
                base if base == bases.own_type => Kind::Types(self.family(objects.class(object))),
                base if !objects.is_module(base) => Kind::InImage(base),
                _ => match objects.space.class_at(object).map(|id| (id, objects.space.class(id).kind)) {
                    // A class in a pool would have instances as soon as any other there had.
                    Some((class, ClassKind::Class)) if self.family(class) != Family::Exceptions => return None,
                    Some((_, ClassKind::Class)) => Kind::Modules(Family::Exceptions),
                    Some((_, ClassKind::Module)) => Kind::Modules(Family::Others),
                    _ => Kind::Modules(Family::Modules),
                },
            },
            _ => return None,
        })
    }

    /// The set with what it has too much of moved to pools.
    pub(super) fn pooled(&mut self, set: Set) -> Set {
        if let Some(&Some(pooled)) = self.pools.pooled.get(set.index()) {
            return pooled;
        }
        let (mut kept, mut groups) = (Vec::new(), Vec::<(Kind, Vec<u32>)>::new());
        for member in self.sets.members(set) {
            match self.atoms.kind(member).map(|kind| (kind, groups.iter().position(|group| group.0 == kind))) {
                Some((_, Some(group))) => groups[group].1.push(member),
                Some((kind, None)) => groups.push((kind, vec![member])),
                None => kept.push(member),
            }
        }
        for (kind, mut members) in groups {
            let bases = &self.objects.bases;
            let is_name = kind == Kind::InImage(bases.symbol) || kind == Kind::InImage(bases.selector);
            let count = members.len();
            members.retain(|&member| self.atoms.get(member) != Atom::Many(kind));
            if members.len() == count && count <= if is_name { MOST_NAMES } else { MOST_OF_A_KIND } {
                kept.extend(members);
            } else {
                let (pool, members) = (self.pool(kind), self.sets.of(members));
                self.add_all(pool, members);
                kept.push(self.member(Atom::Many(kind)));
            }
        }
        let pooled = self.sets.of(kept);
        self.pools.pooled.resize(self.pools.pooled.len().max(set.index() + 1), None);
        *self.pools.pooled[set.index()].insert(pooled)
    }

    pub(super) fn pool(&mut self, kind: Kind) -> Cell {
        self.pools.cells.get(&(kind, Use::Itself)).copied().unwrap_or_else(|| {
            let pool = self.exact_cell();
            *self.pools.cells.entry((kind, Use::Itself)).or_insert(pool)
        })
    }

    /// The cell of a use. The first time, `connect` is given the pool and that cell.
    pub(super) fn shared(&mut self, kind: Kind, usage: Use, connect: impl FnOnce(&mut Self, Cell, Cell)) -> Cell {
        self.pools.cells.get(&(kind, usage)).copied().unwrap_or_else(|| {
            let (pool, cell) = (self.pool(kind), self.cell());
            self.pools.cells.insert((kind, usage), cell);
            connect(self, pool, cell);
            cell
        })
    }

    /// Passes a call's arguments from `first` on to the one call that stands for all of its use. The
    /// first time, `connect` is given the pool and that call.
    pub(super) fn share_call(
        &mut self,
        (kind, usage): (Kind, Use),
        call: &Call,
        first: usize,
        connect: impl FnOnce(&mut Self, Cell, Call),
    ) {
        let shared = self.pools.calls.get(&(kind, usage)).cloned().unwrap_or_else(|| {
            let arguments = (0..solder_risc::MAX_ARGUMENTS).map(|_| self.cell()).collect();
            let (pool, shared) =
                (self.pool(kind), Call { caller: call.caller, depth: 0, arguments, result: self.cell() });
            self.pools.calls.insert((kind, usage), shared.clone());
            connect(self, pool, shared.clone());
            shared
        });
        call.arguments.iter().zip(shared.arguments).skip(first).for_each(|(&from, to)| self.copy(from, to));
        self.copy(shared.result, call.result);
    }
}
