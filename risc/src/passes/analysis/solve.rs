//! Finds facts that hold all the way round loops.
//!
//! A header starts with what its entry shows. If a back edge disagrees, the assumption is widened
//! and the function is walked again. Only a walk in which nothing had to be widened is believed.

use rustc_hash::FxHashMap;
use solder_parfait::Layout;

use super::knowledge::Facts;
use super::{Arrival, Cfg, Dominators, Fact, Knowledge, Scope};
use crate::{BlockId, Function, Value};

/// After this many walks, nothing is assumed at any header.
const MAX_WALKS: usize = 10;

/// For each header that can be reached: a fact for each parameter or for none, then some others.
#[derive(Default)]
pub struct Assumptions(FxHashMap<BlockId, Facts>);

impl Assumptions {
    pub fn at(&self, header: BlockId) -> Option<&[(Value, Fact)]> {
        self.0.get(&header).map(|facts| &facts[..])
    }

    /// Widens a header's facts to cover an edge into it. Says whether that changed them.
    fn admit(&mut self, function: &Function, knowledge: &Knowledge, arrival: Arrival, layout: Layout) -> bool {
        let Some(scope) = knowledge.scope_on(arrival) else { return false };
        let edge = arrival.of(function);
        let parameters = &function.block(edge.target).parameters;
        let Some(facts) = self.0.get_mut(&edge.target) else {
            let facts = edge.arguments.iter().map(|&argument| knowledge.fact(argument, scope).widened(layout));
            self.0.insert(edge.target, parameters.iter().copied().zip(facts).collect());
            return true;
        };
        let mut changed = false;
        for (index, (value, fact)) in facts.iter_mut().enumerate() {
            let passed = if parameters.get(index) == Some(value) { edge.arguments[index] } else { *value };
            let joined = fact.join(knowledge.fact(passed, scope));
            if joined != *fact {
                (*fact, changed) = (joined.widened(layout), true);
            }
        }
        changed
    }
}

impl Knowledge {
    /// Of the hot part of a graph, this gives what holds while no cold block has run.
    pub fn solve(function: &Function, cfg: &Cfg, dominators: &Dominators, layout: Layout) -> (Knowledge, Assumptions) {
        let headers: Vec<BlockId> = cfg.order.iter().copied().filter(|&block| cfg.is_header(block)).collect();
        let mut assumptions = Assumptions::default();
        for walks in 0.. {
            if walks == MAX_WALKS {
                assumptions.0 = headers.iter().map(|&header| (header, Facts::new())).collect();
            }
            let mut knowledge = Knowledge::new(function, layout);
            for &block in &cfg.order {
                let scope = match cfg.is_header(block) {
                    true => knowledge.enter_header(function, (cfg, dominators), block, &mut assumptions, layout),
                    false => knowledge.enter_plain(function, cfg, block),
                };
                if let Some(scope) = scope {
                    knowledge.walk(function, block, scope);
                }
            }
            let mut changed = false;
            for back in headers.iter().flat_map(|&header| cfg.back_edges(header)) {
                changed |= assumptions.admit(function, &knowledge, back, layout);
            }
            if !changed {
                return (knowledge, assumptions);
            }
        }
        unreachable!("a walk that assumes nothing changes nothing")
    }

    pub fn enter_plain(&mut self, function: &Function, cfg: &Cfg, block: BlockId) -> Option<Scope> {
        let (outer, facts) = self.gather(function, cfg, block)?;
        Some(self.enter(function, block, outer, &facts))
    }

    fn enter_header(
        &mut self,
        function: &Function,
        (cfg, dominators): (&Cfg, &Dominators),
        block: BlockId,
        assumptions: &mut Assumptions,
        layout: Layout,
    ) -> Option<Scope> {
        let (outer, mut facts) = self.gather_at_header(function, (cfg, dominators), block)?;
        if assumptions.at(block).is_some() {
            for &arrival in cfg.arrivals(block) {
                assumptions.admit(function, self, arrival, layout);
            }
        } else if cfg.arrivals(block).iter().any(|&arrival| self.scope_on(arrival).is_some()) {
            for (_, fact) in &mut facts[..function.block(block).parameters.len()] {
                *fact = fact.widened(layout);
            }
            assumptions.0.insert(block, facts);
        }
        Some(self.enter(function, block, outer, assumptions.at(block)?))
    }

    fn walk(&mut self, function: &Function, block: BlockId, scope: Scope) {
        let data = function.block(block);
        for instruction in &data.instructions {
            if let Some(result) = instruction.result {
                self.evaluate(instruction.op, &instruction.operands, result, scope);
            }
        }
        self.leave(block, &data.terminator, false, scope);
    }
}
