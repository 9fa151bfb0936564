//! Remembers what memory holds, so that a load can be the value last stored or loaded there.

use std::rc::Rc;

use solder_parfait::Address;

use super::Simplifier;
use crate::passes::analysis::{Arrival, Cfg, Fact, Kinds};
use crate::passes::edit::constant_offset;
use crate::*;

/// The oldest cells are forgotten first. More would not fit in registers anyway.
const MAX_CELLS: usize = 48;

/// An address, with any constant index added to the offset.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Location {
    base: Value,
    index: Option<Value>,
    access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Holds(Location, Value),
    /// A `New` object, and a bit for each word that is as it was made.
    Fresh(Value, u32),
}

/// Blocks that change nothing share one list.
#[derive(Clone, Default)]
pub struct Memory(Option<Rc<Vec<Cell>>>);

impl Memory {
    fn cells(&self) -> &[Cell] {
        self.0.as_ref().map_or(&[], |cells| cells)
    }

    fn add(&mut self, cell: Cell) {
        let cells = Rc::make_mut(self.0.get_or_insert_default());
        if cells.len() >= MAX_CELLS {
            cells.drain(..MAX_CELLS / 4);
        }
        cells.push(cell);
    }

    fn change(&mut self, mut change: impl FnMut(Cell) -> Option<Cell>) {
        if self.cells().iter().any(|&cell| change(cell) != Some(cell)) {
            self.0 = Some(Rc::new(self.cells().iter().copied().filter_map(change).collect()));
        }
    }

    fn keep_fixed(&mut self) {
        self.change(|cell| matches!(cell, Cell::Holds(at, _) if at.access.region == Region::Fixed).then_some(cell));
    }
}

impl Simplifier<'_> {
    pub(super) fn load(&mut self, access: Access, operands: &[Value], result: Value) -> Value {
        let location = self.locate(access, operands);
        let is_tracked = access.region != Region::Raw;
        if is_tracked && let Some(value) = self.look_up(&self.memory, location) {
            return value;
        }
        let operands: Values = [location.base].into_iter().chain(location.index).collect();
        self.push(Instruction::new(Op::Load(location.access), &operands, result, self.position));
        if is_tracked {
            self.memory.add(Cell::Holds(location, result));
        }
        result
    }

    pub(super) fn store(&mut self, access: Access, barrier: bool, operands: &[Value]) {
        let (location, stored) = (self.locate(access, operands), operands[operands.len() - 1]);
        let is_tracked =
            access.region != Region::Raw && matches!(access.width, Width::Value | Width::Word | Width::Double);
        if is_tracked && self.look_up(&self.memory, location) == Some(stored) {
            return;
        }
        let is_young = self.function.constant_of(stored).is_none() && self.fact(stored).kinds.overlaps(Kinds::HEAP);
        let barrier = barrier && is_young;
        // The index decides which card is dirtied.
        let (access, operands) = match barrier {
            true => (access, Values::from_slice(operands)),
            false => (location.access, [location.base].into_iter().chain(location.index).chain([stored]).collect()),
        };
        self.push(Instruction { op: Op::Store { access, barrier }, operands, result: None, position: self.position });
        self.forget(location);
        if is_tracked {
            self.memory.add(Cell::Holds(location, stored));
        }
    }

    pub(super) fn note_effect(&mut self, op: Op, result: Option<Value>) {
        match (op, result) {
            (Op::New { .. }, Some(object)) => self.memory.add(Cell::Fresh(object, u32::MAX)),
            (Op::Call(_) | Op::Syscall(_), _) => self.memory.keep_fixed(),
            _ => {}
        }
    }

    fn locate(&self, access: Access, operands: &[Value]) -> Location {
        let base = operands[0];
        // Offsets tell slots apart only if they are counted from the object.
        let may_fold = access.region != Region::Slot || self.function.repr(base) == Repr::Value;
        match constant_offset(self.function, access, operands) {
            Some(offset) if may_fold => {
                Location { base, index: None, access: Access { offset, shift: None, ..access } }
            }
            _ => Location { base, index: access.shift.map(|_| operands[1]), access },
        }
    }

    fn look_up(&self, memory: &Memory, location: Location) -> Option<Value> {
        memory.cells().iter().rev().find_map(|&cell| match cell {
            Cell::Holds(at, value) => (at == location).then_some(value),
            Cell::Fresh(object, unchanged) if object == location.base && location.access.width == Width::Value => {
                let word = self.word_at(location).filter(|word| unchanged >> word & 1 == 1)?;
                let (_, words) = self.definition(object)?;
                words.get(word as usize).copied().filter(|&value| self.function.repr(value) == Repr::Value)
            }
            Cell::Fresh(..) => None,
        })
    }

    /// Which of the first 32 words of an object this is, if it is just one.
    fn word_at(&self, location: Location) -> Option<u32> {
        let (offset, bytes) = (u32::try_from(location.access.offset).ok()?, self.layout.word_bytes);
        let is_word = matches!(location.access.width, Width::Value | Width::Word) && offset % bytes == 0;
        let is_direct = location.index.is_none() && self.function.repr(location.base) == Repr::Value;
        (is_word && is_direct && offset / bytes < u32::BITS).then_some(offset / bytes)
    }

    /// Drops whatever a store may overwrite.
    fn forget(&mut self, stored: Location) {
        let mut memory = std::mem::take(&mut self.memory);
        if stored.access.region == Region::Raw {
            memory.keep_fixed();
        } else {
            let words = self.word_at(stored).map_or(u32::MAX, |word| 1 << word);
            memory.change(|cell| match cell {
                Cell::Holds(at, _) => (!self.may_overlap(at, stored)).then_some(cell),
                Cell::Fresh(object, _) if self.are_distinct(object, stored.base) => Some(cell),
                Cell::Fresh(object, unchanged) => {
                    (words != u32::MAX).then_some(Cell::Fresh(object, unchanged & !words))
                }
            });
        }
        self.memory = memory;
    }

    fn may_overlap(&self, first: Location, second: Location) -> bool {
        let bytes = |location: Location| match location.access.width {
            Width::U8 => 1,
            Width::U16 => 2,
            Width::U32 => 4,
            Width::Word | Width::Value => i64::from(self.layout.word_bytes),
            Width::Double => 8,
        };
        let distance = i64::from(second.access.offset) - i64::from(first.access.offset);
        let are_apart = distance >= bytes(first) || -distance >= bytes(second);
        let region = first.access.region;
        let from_objects = [first.base, second.base].iter().all(|&base| self.function.repr(base) == Repr::Value);
        let has_same_index = (first.index, first.access.shift) == (second.index, second.access.shift);
        let is_plain_slot = region == Region::Slot && first.index.is_none();
        if has_same_index && (first.base == second.base || from_objects || is_plain_slot) && are_apart {
            return false;
        }
        // The runtime fills in a `Fixed` word with a store to a slot.
        let fills_fixed = (region, second.access.region) == (Region::Fixed, Region::Slot) && first.base == second.base;
        fills_fixed || region == second.access.region && !self.are_distinct(first.base, second.base)
    }

    fn are_distinct(&self, first: Value, second: Value) -> bool {
        if first == second || [first, second].iter().any(|&base| self.function.repr(base) != Repr::Value) {
            return false;
        }
        let is_new = |value| matches!(self.definition(value), Some((Op::New { .. }, _)));
        let is_given =
            |value| self.function.constant_of(value).is_some() || self.function.parameters().contains(&value);
        let as_object = |value| self.fact(value).meet(Fact::instance(Address::NULL));
        is_new(first) && (is_new(second) || is_given(second))
            || is_new(second) && is_given(first)
            || as_object(first).zip(as_object(second)).is_some_and(|(first, second)| first.meet(second).is_none())
    }

    /// Keeps what every edge agrees on. A hot merge gets a parameter for a word that all edges know.
    pub(super) fn merge_memories(&mut self, cfg: &Cfg, taken: &[Arrival]) {
        let mut memory = self.common_memory(taken);
        if taken.len() > 1 && !cfg.is_cold(self.block) {
            for cell in self.memories[taken[0].from.index()].clone().cells() {
                if let &Cell::Holds(location, _) = cell
                    && !memory.cells().contains(cell)
                    && let Some(value) = self.merge_values(cfg, taken, location)
                {
                    memory.add(Cell::Holds(location, value));
                }
            }
        }
        self.memory = memory;
    }

    fn common_memory(&self, taken: &[Arrival]) -> Memory {
        let mut memories = taken.iter().map(|arrival| &self.memories[arrival.from.index()]);
        let mut common = memories.next().cloned().unwrap_or_default();
        for other in memories {
            if std::ptr::eq(common.cells(), other.cells()) {
                continue;
            }
            common.change(|cell| {
                other.cells().iter().find_map(|&theirs| match (cell, theirs) {
                    (Cell::Fresh(object, ours), Cell::Fresh(same, unchanged)) if object == same => {
                        Some(Cell::Fresh(object, ours & unchanged))
                    }
                    _ => (cell == theirs).then_some(cell),
                })
            });
        }
        common
    }

    fn merge_values(&mut self, cfg: &Cfg, taken: &[Arrival], location: Location) -> Option<Value> {
        let values = taken.iter().map(|arrival| self.look_up(&self.memories[arrival.from.index()], location));
        let values: Values = values.collect::<Option<_>>()?;
        // An edge that is never taken still needs an argument, and any value will do.
        let repr = location.access.width.repr();
        let filler = self.constant(repr, if repr == Repr::Double { Constant::Double(0) } else { Constant::Bits(0) });
        let mut fact: Option<Fact> = None;
        for &arrival in cfg.arrivals(self.block) {
            let value = taken.iter().position(|&other| other == arrival).map_or(filler, |index| values[index]);
            arrival.of_mut(self.function).arguments.push(value);
            if let Some(passed) = self.knowledge.scope_on(arrival).map(|scope| self.knowledge.fact(value, scope)) {
                fact = Some(fact.map_or(passed, |fact| fact.join(passed)));
            }
        }
        let parameter = self.add_value(repr);
        self.function.block_mut(self.block).parameters.push(parameter);
        self.knowledge.define(parameter, fact?);
        Some(parameter)
    }

    /// Keeps what no block of the loop can change. A cycle that is no natural loop keeps nothing.
    pub(super) fn enter_loop_memory(&mut self, taken: &[Arrival], blocks: Option<&[BlockId]>) {
        self.memory = if blocks.is_some() { self.common_memory(taken) } else { Memory::default() };
        let blocks = blocks.unwrap_or_default().iter().map(|&block| self.function.block(block));
        let mut stores = Vec::new();
        for block in blocks {
            for instruction in &block.instructions {
                match instruction.op {
                    Op::Store { access, .. } if access.region != Region::Raw => {
                        let operands: Values =
                            instruction.operands.iter().map(|&it| self.substitution.get(it)).collect();
                        stores.push(self.locate(access, &operands));
                    }
                    Op::Store { .. } | Op::Call(_) | Op::Syscall(_) => return self.memory.keep_fixed(),
                    _ => {}
                }
            }
            if matches!(block.terminator.end, End::Invoke(_)) {
                return self.memory.keep_fixed();
            }
        }
        stores.into_iter().for_each(|location| self.forget(location));
    }
}
