//! Keeps a function in SSA form when a pass gives one variable several definitions.

use rustc_hash::FxHashMap;

use super::analysis::{Arrival, Cfg, LiveRange, Place, Site};
use super::edit::split_edge;
use crate::*;

/// Finds the definition that reaches each block, adding parameters where different ones meet. It is
/// reused from one variable to the next.
pub struct Reaching {
    range: LiveRange,
    at_start: Vec<Option<Value>>,
    at_end: Vec<Option<Value>>,
}

impl Reaching {
    pub fn new(function: &Function) -> Reaching {
        let none = vec![None; function.blocks.len()];
        Reaching { range: LiveRange::new(function), at_start: none.clone(), at_end: none }
    }

    /// `definitions` hold at the ends of their blocks, the last for a block winning. `readers` need the
    /// variable at their start, and every path to them passes a definition.
    pub fn solve(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        definitions: &[(BlockId, Value)],
        readers: impl Iterator<Item = BlockId>,
    ) {
        definitions.iter().for_each(|&(block, value)| self.at_end[block.index()] = Some(value));
        self.range.find(cfg, readers, |block| self.at_end[block.index()].is_some());
        self.range.blocks.sort_unstable_by_key(|&block| cfg.rank(block));
        self.range.blocks.iter().for_each(|block| self.at_start[block.index()] = None);
        let mut merges = Vec::new();
        while self.sweep(function, cfg, definitions[0].1, &mut merges) {}
        for block in merges {
            for &arrival in cfg.arrivals(block) {
                let value = self.leaving(arrival.from).expect("a definition reaches every edge");
                arrival.of_mut(function).arguments.push(value);
            }
        }
        definitions.iter().for_each(|&(block, _)| self.at_end[block.index()] = None);
    }

    /// Says whether it must be done again.
    fn sweep(&mut self, function: &mut Function, cfg: &Cfg, sample: Value, merges: &mut Vec<BlockId>) -> bool {
        let (mut changed, mut has_cycles) = (false, false);
        for &block in &self.range.blocks {
            let known = self.at_start[block.index()];
            has_cycles |= cfg.is_header(block);
            if known.is_some() && known == function.block(block).parameters.last().copied() && merges.contains(&block) {
                continue;
            }
            let mut incoming = cfg.arrivals(block).iter().filter_map(|arrival| self.leaving(arrival.from));
            let mut value = incoming.next();
            if incoming.any(|other| Some(other) != value) {
                value = Some(function.add_parameter(block, function.repr(sample)));
                merges.push(block);
            }
            changed |= value != known;
            self.at_start[block.index()] = value;
        }
        changed && has_cycles
    }

    fn leaving(&self, block: BlockId) -> Option<Value> {
        self.at_end[block.index()].or(self.at_start[block.index()])
    }

    /// For a reader.
    pub fn at_start(&self, block: BlockId) -> Value {
        self.at_start[block.index()].expect("a definition reaches every reader")
    }
}

/// Copies blocks. Until `repair`, every use still names the original value, so the caller can send
/// edges wherever an original or a copy of each live value has been defined.
#[derive(Default)]
pub struct Copier {
    /// For each new value, the one that it is a copy of.
    originals: FxHashMap<Value, Value>,
}

impl Copier {
    /// Gives the copy of each block. Edges between them lead to copies.
    pub fn copy(&mut self, function: &mut Function, blocks: &[BlockId]) -> FxHashMap<BlockId, BlockId> {
        let copies: FxHashMap<_, _> = blocks.iter().map(|&block| (block, function.add_block())).collect();
        for &original in blocks {
            let mut block = function.block(original).clone();
            block.change_definitions(|value| self.copy_value(function, value));
            let shares_result =
                block.terminator.result.is_some() && !copies.contains_key(&block.terminator.edges[0].target);
            for edge in &mut block.terminator.edges {
                edge.target = copies.get(&edge.target).copied().unwrap_or(edge.target);
            }
            *function.block_mut(copies[&original]) = block;
            if shares_result {
                split_edge(function, Arrival { from: original, edge: 0 });
                split_edge(function, Arrival { from: copies[&original], edge: 0 });
            }
        }
        copies
    }

    /// Adds an empty block whose parameters are copies of another's.
    pub fn copy_parameters(&mut self, function: &mut Function, original: BlockId) -> BlockId {
        let block = function.add_block();
        for parameter in function.block(original).parameters.clone() {
            let copy = self.copy_value(function, parameter);
            function.block_mut(block).parameters.push(copy);
        }
        block
    }

    fn copy_value(&mut self, function: &mut Function, value: Value) -> Value {
        let copy = function.add_value(function.repr(value));
        self.originals.insert(copy, self.originals.get(&value).copied().unwrap_or(value));
        copy
    }

    /// Makes each use name the definition that reaches it.
    pub fn repair(self, function: &mut Function) {
        let mut variables = vec![None; function.values.len()];
        for (copy, &original) in &self.originals {
            variables[copy.index()] = Some(original);
            variables[original.index()] = Some(original);
        }
        let cfg = Cfg::new(function);
        let latest = vec![None; variables.len()];
        let mut scan = Scan { variables, latest, definitions: Vec::new(), reads: Vec::new() };
        cfg.order.iter().for_each(|&block| scan.block(function, &cfg, block));
        scan.definitions.sort_by_key(|&(variable, _)| variable);
        scan.reads.sort_by_key(|&(variable, _)| variable);

        let mut reaching = Reaching::new(function);
        let mut definitions = Vec::new();
        for reads in scan.reads.chunk_by(|left, right| left.0 == right.0) {
            let variable = reads[0].0;
            let rest = scan.definitions[scan.definitions.partition_point(|it| it.0 < variable)..].iter();
            definitions.clear();
            definitions.extend(rest.take_while(|it| it.0 == variable).map(|it| it.1));
            reaching.solve(function, &cfg, &definitions, reads.iter().map(|(_, site)| site.block));
            reads.iter().for_each(|(_, site)| site.set(function, reaching.at_start(site.block)));
        }
    }
}

/// Settles the uses that follow a definition in their own block, and lists the rest.
struct Scan {
    variables: Vec<Option<Value>>,
    latest: Vec<Option<(BlockId, Value)>>,
    definitions: Vec<(Value, (BlockId, Value))>,
    reads: Vec<(Value, Site)>,
}

impl Scan {
    fn block(&mut self, function: &mut Function, cfg: &Cfg, id: BlockId) {
        if let [Arrival { from, edge: 0 }] = *cfg.arrivals(id) {
            self.define(id, function.block(from).terminator.result);
        }
        let block = function.block_mut(id);
        block.parameters.iter().for_each(|&parameter| self.define(id, Some(parameter)));
        for (instruction, number) in block.instructions.iter_mut().zip(0..) {
            self.read(id, &mut instruction.operands, |index| Place::Instruction(number, index));
            self.define(id, instruction.result);
        }
        self.read(id, &mut block.terminator.operands, Place::Terminator);
        for (edge, number) in block.terminator.edges.iter_mut().zip(0..) {
            self.read(id, &mut edge.arguments, |index| Place::Argument(number, index));
        }
    }

    fn define(&mut self, block: BlockId, value: Option<Value>) {
        if let Some(value) = value
            && let Some(variable) = self.variables[value.index()]
        {
            self.latest[variable.index()] = Some((block, value));
            self.definitions.push((variable, (block, value)));
        }
    }

    fn read(&mut self, block: BlockId, values: &mut [Value], place: impl Fn(u32) -> Place) {
        for (value, index) in values.iter_mut().zip(0..) {
            if let Some(variable) = self.variables[value.index()] {
                match self.latest[variable.index()] {
                    Some((home, latest)) if home == block => *value = latest,
                    _ => self.reads.push((variable, Site { block, place: place(index) })),
                }
            }
        }
    }
}
