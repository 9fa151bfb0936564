//! Small edits and questions that several passes share.

use super::analysis::{Arrival, Cfg};
use crate::*;

/// Values that are to be replaced by others.
#[derive(Default)]
pub struct Substitution {
    replacements: Vec<Option<Value>>,
}

impl Substitution {
    pub fn set(&mut self, old: Value, new: Value) {
        if self.replacements.len() <= old.index() {
            self.replacements.resize(old.index() + 1, None);
        }
        self.replacements[old.index()] = Some(new);
    }

    pub fn get(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.replacements.get(value.index()) {
            value = next;
        }
        value
    }

    pub fn apply(&self, function: &mut Function) {
        if !self.replacements.is_empty() {
            function.blocks.iter_mut().for_each(|block| block.change_uses(|value| self.get(value)));
        }
    }
}

impl Instruction {
    pub(super) fn new(op: Op, operands: &[Value], result: Value, position: PositionId) -> Instruction {
        Instruction { op, operands: Values::from_slice(operands), result: Some(result), position }
    }
}

impl Terminator {
    pub(super) fn jump(edge: Edge, position: PositionId) -> Terminator {
        Terminator::new(End::Jump, &[], [edge], position)
    }

    pub(super) fn change_uses(&mut self, mut change: impl FnMut(Value) -> Value) {
        self.operands.iter_mut().for_each(|value| *value = change(*value));
        for edge in &mut self.edges {
            edge.arguments.iter_mut().for_each(|value| *value = change(*value));
        }
    }
}

impl Block {
    pub(super) fn empty() -> Block {
        let terminator = Terminator::new(End::Unreachable, &[], [], PositionId(0));
        Block { parameters: Vec::new(), instructions: Vec::new(), terminator, cold: false }
    }

    pub(super) fn for_each_use(&self, mut visit: impl FnMut(Value)) {
        for instruction in &self.instructions {
            instruction.operands.iter().copied().for_each(&mut visit);
        }
        self.terminator.operands.iter().copied().for_each(&mut visit);
        for edge in &self.terminator.edges {
            edge.arguments.iter().copied().for_each(&mut visit);
        }
    }

    pub(super) fn change_uses(&mut self, mut change: impl FnMut(Value) -> Value) {
        for instruction in &mut self.instructions {
            instruction.operands.iter_mut().for_each(|value| *value = change(*value));
        }
        self.terminator.change_uses(change);
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = Value> {
        let results = self.instructions.iter().filter_map(|instruction| instruction.result);
        self.parameters.iter().copied().chain(results).chain(self.terminator.result)
    }

    pub(super) fn change_definitions(&mut self, mut change: impl FnMut(Value) -> Value) {
        let results = self.instructions.iter_mut().filter_map(|instruction| instruction.result.as_mut());
        for value in self.parameters.iter_mut().chain(results).chain(&mut self.terminator.result) {
            *value = change(*value);
        }
    }

    pub(super) fn successors(&self) -> impl Iterator<Item = BlockId> {
        self.terminator.edges.iter().map(|edge| edge.target)
    }

    /// A rough count of machine instructions.
    pub(super) fn size(&self) -> usize {
        self.instructions.len() + usize::from(self.terminator.end != End::Jump)
    }
}

impl Op {
    /// Whether it may be neither removed nor done twice.
    pub(super) fn has_effect(self) -> bool {
        matches!(self, Op::Store { .. } | Op::Call(_) | Op::Syscall(_) | Op::Load(Access { region: Region::Raw, .. }))
    }

    /// Whether its result depends on its operands alone.
    pub(super) fn is_pure(self) -> bool {
        matches!(
            self,
            Op::Unary(_)
                | Op::Binary(_)
                | Op::FloatBinary(_)
                | Op::JoinDouble
                | Op::MultiplyAddHigh
                | Op::Select(_)
                | Op::Pack(_)
                | Op::Part
        )
    }
}

/// The offset from the base, unless an index that is not constant adds to it.
pub fn constant_offset(function: &Function, access: Access, operands: &[Value]) -> Option<i32> {
    let Some(shift) = access.shift else { return Some(access.offset) };
    let Some(Constant::Bits(index)) = function.constant_of(operands[1]) else { return None };
    i32::try_from(index).ok()?.checked_mul(1 << shift)?.checked_add(access.offset)
}

/// What a constant word or small Integer stands for.
pub fn number_of(function: &Function, value: Value) -> Option<i64> {
    let Constant::Bits(bits) = function.constant_of(value)? else { return None };
    if function.repr(value) == Repr::Word { Some(bits) } else { (bits & 1 == 1).then_some(bits >> 1) }
}

pub fn count_uses(function: &Function, blocks: &[BlockId]) -> Vec<u32> {
    let mut counts = vec![0; function.values.len()];
    for &block in blocks {
        function.block(block).for_each_use(|value| counts[value.index()] += 1);
    }
    counts
}

/// The instruction that gives each value, as its block and index.
pub fn locate_results(function: &Function, blocks: &[BlockId]) -> Vec<Option<(BlockId, u32)>> {
    let mut places = vec![None; function.values.len()];
    for &block in blocks {
        for (instruction, index) in function.block(block).instructions.iter().zip(0..) {
            if let Some(result) = instruction.result {
                places[result.index()] = Some((block, index));
            }
        }
    }
    places
}

pub fn any_instruction(function: &Function, wanted: impl Fn(Op) -> bool) -> bool {
    function.blocks.iter().flat_map(|block| &block.instructions).any(|instruction| wanted(instruction.op))
}

/// Adds a block that only jumps.
pub fn add_jump(function: &mut Function, edge: Edge, position: PositionId) -> BlockId {
    let block = function.add_block();
    function.block_mut(block).terminator = Terminator::jump(edge, position);
    block
}

/// Puts a new block on an edge. It takes over the edge's arguments.
pub fn split_edge(function: &mut Function, arrival: Arrival) -> BlockId {
    let (edge, position) = (arrival.of(function).clone(), function.block(arrival.from).terminator.position);
    let block = add_jump(function, edge, position);
    *arrival.of_mut(function) = block.into();
    block
}

/// Leaves only jumps to carry arguments or lead to merges, so that code can be put on any edge.
pub fn split_critical_edges(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        if cfg.arrivals(block).len() > 1 || !function.block(block).parameters.is_empty() {
            for &arrival in cfg.arrivals(block) {
                if function.block(arrival.from).terminator.end != End::Jump {
                    split_edge(function, arrival);
                }
            }
        }
    }
}

/// Moves the instructions from `index` on, and the terminator, to a new block.
pub fn split_block(function: &mut Function, block: BlockId, index: usize) -> BlockId {
    let rest = function.add_block();
    let first = function.block_mut(block);
    let instructions = first.instructions.split_off(index);
    let jump = Terminator::jump(rest.into(), first.terminator.position);
    let terminator = std::mem::replace(&mut first.terminator, jump);
    *function.block_mut(rest) = Block { instructions, terminator, ..Block::empty() };
    rest
}

/// Writes on from the end of a block, in place of its terminator.
pub fn build<T>(function: &mut Function, block: BlockId, write: impl FnOnce(&mut Builder) -> T) -> T {
    let position = function.block(block).terminator.position;
    let placeholder = Function::new(String::new(), &[], Repr::Value);
    let mut builder = Builder { function: std::mem::replace(function, placeholder), block, position };
    let result = write(&mut builder);
    *function = builder.function;
    result
}

/// Whether a store can change what a load gives, whatever their operands.
pub fn may_clash(store: Access, load: Access) -> bool {
    let is_other_slot =
        load.region == Region::Slot && load.shift.or(store.shift).is_none() && load.offset != store.offset;
    store.region == Region::Raw || store.region == load.region && !is_other_slot
}
