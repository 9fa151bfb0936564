//! Decides what to inline.

use rustc_hash::FxHashMap;
use solder_sol::{Arguments, BlockArgument, BodyId, Expr, Kind, Sol};

use super::blocks::Block;
use super::calls::Call;
use super::values::Val;
use super::{Mode, Outer, Unit};
use crate::binder::{Bound, formals};
use crate::world::binding::{is_operator, is_risc};
use crate::world::in_library;

/// A method this small is no more code inlined than called.
pub const TINY: u32 = 8;
/// Past this many risc values, a function inlines only what is tiny.
pub const FUNCTION_LIMIT: usize = 6000;
const DEEPEST: usize = 14;

#[derive(Clone, Copy, Default)]
struct Cost {
    size: u32,
    yields: u32,
    /// It ends its inlined part with `Risc.out_of_line`.
    has_fast_path: bool,
}

/// What a call settles before the method runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    body: BodyId,
    has_block: Option<bool>,
    /// A bit for each variable whose argument is absent, and for each that has one.
    absent: u64,
    given: u64,
}

#[derive(Default)]
pub struct Costs(FxHashMap<Situation, Cost>);

struct Estimate<'a> {
    sol: &'a Sol,
    situation: Situation,
    cost: Cost,
}

impl Estimate<'_> {
    fn is_block(&self, expression: &Expr) -> bool {
        let parameter = self.sol.body(self.situation.body).parameters.block;
        match expression.kind {
            Kind::Local(variable) => {
                variable.body == self.situation.body && parameter.is_some_and(|block| block.index == variable.index)
            }
            _ => matches!(expression.kind, Kind::GivenBlock),
        }
    }

    fn is_absent(&self, expression: &Expr) -> Option<bool> {
        let Kind::Local(variable) = expression.kind else { return None };
        let bit = 1u64.checked_shl(variable.index).filter(|_| variable.body == self.situation.body)?;
        (bit & (self.situation.absent | self.situation.given) != 0).then_some(bit & self.situation.absent != 0)
    }

    fn truth(&self, test: &Expr) -> Option<bool> {
        match &test.kind {
            _ if self.is_block(test) => self.situation.has_block,
            Kind::True => Some(true),
            Kind::False | Kind::Nil => Some(false),
            Kind::Same(value, other) if matches!(other.kind, Kind::Unset) => self.is_absent(value),
            Kind::If { test, then, otherwise } => self.truth(if self.truth(test)? { then } else { otherwise }),
            Kind::Send(send) if self.sol.names.text(send.name) == "unset?" => match &send.arguments {
                Arguments::Listed { positional, .. } => self.is_absent(positional.first()?),
                _ => None,
            },
            _ => None,
        }
    }

    /// Gives whether control can come out.
    fn add(&mut self, expression: &Expr) -> bool {
        match &expression.kind {
            Kind::Sequence(items) => return items.iter().all(|item| self.add(item)),
            Kind::If { test, then, otherwise } => {
                return match self.truth(test) {
                    Some(truth) => self.add(if truth { then } else { otherwise }),
                    None => self.add(test) && (self.add(then) | self.add(otherwise)),
                };
            }
            Kind::Local(_)
            | Kind::SelfValue
            | Kind::Nil
            | Kind::True
            | Kind::False
            | Kind::Integer(_)
            | Kind::Unset => return true,
            Kind::Constant { scope: None, .. } | Kind::Symbol(_) | Kind::Float(_) => return true,
            Kind::Send(send)
                if is_risc(self.sol, &send.receiver) && self.sol.names.text(send.name) == "out_of_line" =>
            {
                self.cost.has_fast_path = true;
                return false;
            }
            Kind::Yield(_) => self.cost.yields += 1,
            Kind::Send(send)
                if self.is_block(&send.receiver)
                    || matches!(&send.block, Some(BlockArgument::Pass(value)) if self.is_block(value)) =>
            {
                self.cost.yields += 1;
            }
            Kind::Send(send) if matches!(send.arguments, Arguments::Forward { .. }) => self.cost.yields += 1,
            _ => {}
        }
        self.cost.size += match &expression.kind {
            Kind::Send(send) if !is_risc(self.sol, &send.receiver) => 2,
            Kind::String { .. } | Kind::Array(_) | Kind::Runtime(..) | Kind::Try { .. } | Kind::Ensure { .. } => 3,
            _ => 1,
        };
        expression.each_operand(|operand| _ = self.add(operand));
        if let Some(block) = expression.nested_body() {
            self.add(&self.sol.body(block).code);
        }
        !matches!(
            expression.kind,
            Kind::Finish(_) | Kind::Return(_) | Kind::Leave(..) | Kind::Repeat(_) | Kind::Break(_)
        )
    }
}

impl Unit<'_, '_> {
    fn cost(&mut self, body: BodyId, block: Block, bound: &[Bound<Val>]) -> Cost {
        let has_block = if let Block::Value(_) = block { None } else { Some(!matches!(block, Block::None)) };
        let mut situation = Situation { body, has_block, absent: 0, given: 0 };
        for (index, bound) in formals(&self.sol.body(body).parameters).into_iter().zip(bound) {
            let mask = if matches!(bound, Bound::Absent) { &mut situation.absent } else { &mut situation.given };
            *mask |= 1u64.checked_shl(index).unwrap_or(0);
        }
        *self.shared.costs.0.entry(situation).or_insert_with(|| {
            let mut estimate = Estimate { sol: self.sol, situation, cost: Cost::default() };
            estimate.add(&self.sol.body(body).code);
            estimate.cost
        })
    }

    /// The bodies whose inlining led here. A block continues the code that it was written in.
    fn inlining_chain(&self) -> impl Iterator<Item = BodyId> + '_ {
        let outward = |&id: &usize| match self.activations[id].outer {
            Outer::Inlined(creator) => Some(creator),
            _ => self.activations[id].caller.map(|(caller, _)| caller),
        };
        std::iter::successors(Some(self.current), outward).map(|id| self.activations[id].body)
    }

    pub(super) fn should_inline(&mut self, call: &Call, body: BodyId, bound: &[Bound<Val>]) -> bool {
        let recursive = self.inlining_chain().any(|outer| outer == body);
        let too_deep = self.inlining_chain().count() > DEEPEST;
        if let Some(wish) = self.world().signatures.get(&body).and_then(|signature| signature.inline) {
            return wish && !recursive;
        }
        if self.mode == Mode::Generic || recursive {
            return false;
        }
        let cost = self.cost(body, call.block, bound);
        let library = in_library(self.sol, body);
        // The dispatcher itself does arithmetic, so the library always has this inline.
        let arithmetic = library && cost.has_fast_path && is_operator(self.text(self.sol.body(body).name));
        if arithmetic && (self.mode == Mode::Library || !self.cold) {
            return true;
        }
        let crowded = self.builder.function.values.len() > FUNCTION_LIMIT;
        let block_size = match call.block {
            Block::Literal(index) => Some(self.shared.facts.of(self.sol, self.literals[index].body).size),
            Block::Symbol { .. } => Some(1),
            _ => None,
        };
        let limit = match (block_size.filter(|_| cost.yields > 0), self.mode) {
            _ if too_deep => 0,
            _ if self.cold => 2,
            _ if crowded => TINY,
            (Some(size), _) if size * cost.yields.saturating_sub(2) > 400 => 0,
            (Some(_), Mode::Library) => 90,
            (Some(_), _) => 260,
            _ if !self.repeated => TINY,
            (None, Mode::Library) if cost.has_fast_path => 30,
            (None, Mode::Library) => 14,
            (None, _) if library => 48,
            (None, _) => 64,
        };
        cost.size <= limit
    }
}
