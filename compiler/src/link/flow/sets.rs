//! Sets of small numbers. Equal sets are one `Set`, so most operations are a look-up.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Sets {
    /// No last word is zero.
    bits: IndexSet<Box<[u64]>, FxBuildHasher>,
    unions: FxHashMap<(Set, Set), Set>,
    differences: FxHashMap<(Set, Set), Set>,
    scratch: Vec<u64>,
}

impl Sets {
    pub fn new() -> Sets {
        let bits = std::iter::once(Box::default()).collect();
        Sets { bits, unions: FxHashMap::default(), differences: FxHashMap::default(), scratch: Vec::new() }
    }

    fn intern_scratch(&mut self) -> Set {
        while self.scratch.pop_if(|word| *word == 0).is_some() {}
        let found = self.bits.get_index_of(&self.scratch[..]);
        Set(found.unwrap_or_else(|| self.bits.insert_full(self.scratch[..].into()).0) as u32)
    }

    pub fn of(&mut self, members: impl IntoIterator<Item = u32>) -> Set {
        self.scratch.clear();
        for member in members {
            let word = member as usize / 64;
            self.scratch.resize(self.scratch.len().max(word + 1), 0);
            self.scratch[word] |= 1 << (member % 64);
        }
        self.intern_scratch()
    }

    fn combine(&mut self, left: Set, right: Set, operation: impl Fn(u64, u64) -> u64) -> Set {
        let (left, right) = (&self.bits[left.0 as usize], &self.bits[right.0 as usize]);
        self.scratch.clear();
        self.scratch.extend_from_slice(left);
        self.scratch.resize(left.len().max(right.len()), 0);
        self.scratch.iter_mut().zip(right).for_each(|(word, &other)| *word = operation(*word, other));
        self.intern_scratch()
    }

    pub fn union(&mut self, left: Set, right: Set) -> Set {
        let (low, high) = (left.min(right), left.max(right));
        if low == Set::EMPTY || low == high {
            return high;
        }
        self.unions.get(&(low, high)).copied().unwrap_or_else(|| {
            let union = self.combine(low, high, |word, other| word | other);
            *self.unions.entry((low, high)).or_insert(union)
        })
    }

    pub fn difference(&mut self, left: Set, right: Set) -> Set {
        if right == Set::EMPTY {
            return left;
        }
        self.differences.get(&(left, right)).copied().unwrap_or_else(|| {
            let difference = self.combine(left, right, |word, other| word & !other);
            *self.differences.entry((left, right)).or_insert(difference)
        })
    }

    pub fn members(&self, set: Set) -> smallvec::SmallVec<[u32; 16]> {
        let mut members = smallvec::SmallVec::new();
        for (index, mut word) in (0..).zip(self.bits[set.0 as usize].iter().copied()) {
            while word != 0 {
                members.push(index * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        members
    }
}
