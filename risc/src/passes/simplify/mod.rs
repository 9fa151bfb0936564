//! One walk that folds constants, shares equal computations, forwards stores to loads, and removes
//! the tests whose outcome is known. Each feeds the others, so a chain of guards goes in one run.
//!
//! Edges keep their places until the walk is over, because the graph and the knowledge refer to them.

mod algebra;
mod conditions;
mod memory;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use solder_parfait::Layout;

use self::memory::Memory;
use super::analysis::{Arrival, Assumptions, Cfg, Dominators, Fact, Knowledge, Loops, Scope};
use super::edit::Substitution;
use super::tidy;
use crate::*;

/// How many earlier copies of a computation are tried.
const SEARCH_LIMIT: usize = 16;

/// The earlier copies of one computation.
type Results = SmallVec<[(Scope, Value); 1]>;

struct Simplifier<'a> {
    function: &'a mut Function,
    layout: Layout,
    knowledge: Knowledge,
    substitution: Substitution,
    /// The rewritten instruction that gives each value.
    places: Vec<Option<(BlockId, u32)>>,
    computed: FxHashMap<(Op, Values), Results>,
    /// What memory holds here, and what it held at the end of each block.
    memory: Memory,
    memories: Vec<Memory>,
    /// The branches whose edges are to change places.
    flipped: Vec<BlockId>,
    block: BlockId,
    scope: Scope,
    position: PositionId,
}

/// What is needed to enter a block that has back edges.
struct Cycles {
    dominators: Dominators,
    loops: Loops,
    assumptions: Assumptions,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let cfg = Cfg::new(function);
    let cycles = cfg.has_cycles().then(|| {
        let dominators = Dominators::new(function, &cfg);
        let (_, assumptions) = Knowledge::solve(function, &cfg, &dominators, runtime.layout);
        Cycles { loops: Loops::new(function, &cfg, &dominators), dominators, assumptions }
    });
    let mut simplifier = Simplifier {
        layout: runtime.layout,
        knowledge: Knowledge::new(function, runtime.layout),
        substitution: Substitution::default(),
        places: vec![None; function.values.len()],
        computed: FxHashMap::default(),
        memory: Memory::default(),
        memories: vec![Memory::default(); function.blocks.len()],
        flipped: Vec::new(),
        block: Function::ENTRY,
        scope: Scope::ROOT,
        position: PositionId(0),
        function,
    };
    for &block in &cfg.order {
        simplifier.block = block;
        let entered = match &cycles {
            Some(cycles) if cfg.is_header(block) => simplifier.enter_header(&cfg, cycles),
            _ => simplifier.enter(&cfg),
        };
        if entered.is_some() {
            simplifier.rewrite_block();
        }
    }
    simplifier.finish(&cfg);
    tidy::run(function);
    true
}

impl Simplifier<'_> {
    fn enter(&mut self, cfg: &Cfg) -> Option<()> {
        self.scope = self.knowledge.enter_plain(self.function, cfg, self.block)?;
        let taken = self.taken_arrivals(cfg, self.block);
        for index in 0..self.function.block(self.block).parameters.len() {
            let mut passed = taken.iter().map(|arrival| arrival.of(self.function).arguments[index]);
            if let Some(only) = passed.next().filter(|&first| passed.all(|value| value == first)) {
                self.substitution.set(self.function.block(self.block).parameters[index], only);
            }
        }
        if let [arrival] = taken[..] {
            self.note_checked(arrival);
        }
        self.merge_memories(cfg, &taken);
        Some(())
    }

    fn enter_header(&mut self, cfg: &Cfg, cycles: &Cycles) -> Option<()> {
        let (outer, _) = self.knowledge.gather_at_header(self.function, (cfg, &cycles.dominators), self.block)?;
        let assumed = cycles.assumptions.at(self.block)?.iter();
        let assumed: Vec<_> = assumed.map(|&(value, fact)| (self.substitution.get(value), fact)).collect();
        self.scope = self.knowledge.enter(self.function, self.block, outer, &assumed);
        let taken = self.taken_arrivals(cfg, self.block);
        self.enter_loop_memory(&taken, cycles.loops.headed_by(self.block).map(|found| &found.blocks[..]));
        Some(())
    }

    fn taken_arrivals(&self, cfg: &Cfg, block: BlockId) -> SmallVec<[Arrival; 4]> {
        cfg.arrivals(block).iter().copied().filter(|&arrival| self.knowledge.scope_on(arrival).is_some()).collect()
    }

    fn rewrite_block(&mut self) {
        for index in 0..self.function.block(self.block).parameters.len() {
            let parameter = self.function.block(self.block).parameters[index];
            if let Some(constant) = self.as_constant(parameter) {
                self.substitution.set(parameter, constant);
            }
        }
        let block = self.function.block_mut(self.block);
        let count = block.instructions.len();
        for mut instruction in std::mem::replace(&mut block.instructions, Vec::with_capacity(count)) {
            instruction.operands.iter_mut().for_each(|value| *value = self.substitution.get(*value));
            self.position = instruction.position;
            self.rewrite(instruction);
        }
        self.rewrite_terminator();
        self.memories[self.block.index()] = std::mem::take(&mut self.memory);
    }

    fn rewrite(&mut self, instruction: Instruction) {
        let (old, new) = match (instruction.op, instruction.result) {
            (Op::Load(access), Some(result)) => (result, self.load(access, &instruction.operands, result)),
            (Op::Store { access, barrier }, _) => return self.store(access, barrier, &instruction.operands),
            (op, Some(result)) if op.is_pure() => (result, self.compute(op, &instruction.operands, Some(result))),
            (op, result) => {
                self.push(instruction);
                return self.note_effect(op, result);
            }
        };
        if old != new {
            self.substitution.set(old, new);
        }
    }

    /// Gives a value for a pure operation, adding an instruction only if it must.
    fn compute(&mut self, op: Op, operands: &[Value], result: Option<Value>) -> Value {
        if let Some(value) = self.fold(op, operands) {
            return value;
        }
        let key = (op, Values::from_slice(operands));
        if let Some(value) = self.recall(&key) {
            return self.as_constant(value).unwrap_or(value);
        }
        let result = result.unwrap_or_else(|| self.add_value(self.result_repr(op, operands)));
        self.push(Instruction::new(op, operands, result, self.position));
        if let Some(constant) = self.as_constant(result) {
            return constant;
        }
        self.computed.entry(key).or_default().push((self.scope, result));
        result
    }

    fn recall(&self, key: &(Op, Values)) -> Option<Value> {
        let mut earlier = self.computed.get(key)?.iter().rev().take(SEARCH_LIMIT);
        earlier.find(|&&(scope, _)| self.knowledge.encloses(scope, self.scope)).map(|&(_, value)| value)
    }

    fn result_repr(&self, op: Op, operands: &[Value]) -> Repr {
        match op {
            Op::Unary(op) => op.signature().1,
            Op::Select(test) => self.function.repr(operands[test.arity()]),
            Op::FloatBinary(_) | Op::JoinDouble => Repr::Double,
            _ => Repr::Word,
        }
    }

    fn push(&mut self, instruction: Instruction) {
        let instructions = &mut self.function.blocks[self.block.index()].instructions;
        if let Some(result) = instruction.result {
            self.knowledge.evaluate(instruction.op, &instruction.operands, result, self.scope);
            if self.places.len() <= result.index() {
                self.places.resize(result.index() + 1, None);
            }
            self.places[result.index()] = Some((self.block, instructions.len() as u32));
        }
        instructions.push(instruction);
    }

    fn rewrite_terminator(&mut self) {
        let mut terminator = self.function.block(self.block).terminator.clone();
        terminator.change_uses(|value| self.substitution.get(value));
        self.position = terminator.position;
        let mut flipped = false;
        match (terminator.end, terminator.result) {
            (End::Branch(test), _) => {
                let simpler = self.simplify_test(test, &terminator.operands);
                (terminator.end, terminator.operands, flipped) =
                    (End::Branch(simpler.test), simpler.operands, simpler.negated);
            }
            (End::Checked(op), Some(result)) => self.rewrite_checked(op, &mut terminator, result),
            (End::Invoke(callee), result) => self.note_effect(Op::Call(callee), result),
            _ => {}
        }
        if flipped {
            self.flipped.push(self.block);
        }
        self.knowledge.leave(self.block, &terminator, flipped, self.scope);
        self.function.block_mut(self.block).terminator = terminator;
    }

    fn rewrite_checked(&mut self, op: Checked, terminator: &mut Terminator, result: Value) {
        if op != Checked::Sub && self.number(terminator.operands[0]).is_some() {
            terminator.operands.swap(0, 1);
        }
        let (left, right) = (terminator.operands[0], terminator.operands[1]);
        if let (Some(_), false) = Fact::checked(op, self.fact(left), self.fact(right), self.layout) {
            let (left, right) = (self.unary(Unary::Untag, left), self.unary(Unary::Untag, right));
            let word = self.binary(op.binary(), left, right);
            let value = self.unary(Unary::Tag, word);
            self.substitution.set(result, value);
        } else if let Some(value) = self.recall(&(Op::Binary(op.binary()), terminator.operands.clone())) {
            self.substitution.set(result, value);
            (terminator.end, terminator.result) = (End::Jump, None);
            terminator.operands.clear();
        }
    }

    /// Lets a later `Checked` of the same operands reuse the result. No word operation has values as
    /// its operands, so the two can share a table.
    fn note_checked(&mut self, arrival: Arrival) {
        let terminator = &self.function.block(arrival.from).terminator;
        if let (End::Checked(op), Some(result), 0) = (terminator.end, terminator.result, arrival.edge) {
            let key = (Op::Binary(op.binary()), terminator.operands.clone());
            self.computed.entry(key).or_default().push((self.scope, self.substitution.get(result)));
        }
    }

    /// Drops the edges that are never taken.
    fn finish(self, cfg: &Cfg) {
        let Simplifier { function, knowledge, flipped, .. } = self;
        let is_taken = |from, edge| knowledge.scope_on(Arrival { from, edge }).is_some();
        let mut forced = Vec::new();
        for &id in &cfg.order {
            let block = function.block_mut(id);
            if knowledge.scope_of(id).is_none() {
                *block = Block { parameters: std::mem::take(&mut block.parameters), ..Block::empty() };
            } else if block.terminator.edges.len() == 2 && !(is_taken(id, 0) && is_taken(id, 1)) {
                let edge = block.terminator.edges.swap_remove(usize::from(!is_taken(id, 0)));
                forced.extend((!cfg.is_cold(id)).then_some(edge.target));
                block.terminator = Terminator::jump(edge, block.terminator.position);
            }
        }
        // A slow path that a hot block always takes is not seldom run, and nor is the code behind it.
        for target in forced {
            let mut sources =
                cfg.arrivals(target).iter().filter(|it| is_taken(it.from, it.edge) && !cfg.is_cold(it.from));
            if sources.all(|arrival| function.block(arrival.from).terminator.end == End::Jump) {
                function.block_mut(target).cold = false;
            }
        }
        for id in flipped {
            function.block_mut(id).terminator.edges.reverse();
        }
    }

    fn fact(&self, value: Value) -> Fact {
        self.knowledge.fact(value, self.scope)
    }

    fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let (block, index) = (*self.places.get(value.index())?)?;
        let instruction = &self.function.block(block).instructions[index as usize];
        Some((instruction.op, &instruction.operands))
    }

    fn as_constant(&mut self, value: Value) -> Option<Value> {
        let repr = self.function.repr(value);
        let constant = self.fact(value).constant(repr)?;
        Some(self.constant(repr, constant))
    }

    fn constant(&mut self, repr: Repr, constant: Constant) -> Value {
        let value = self.function.constant(repr, constant);
        self.knowledge.add_values(self.function);
        value
    }

    fn add_value(&mut self, repr: Repr) -> Value {
        let value = self.function.add_value(repr);
        self.knowledge.add_values(self.function);
        value
    }
}
