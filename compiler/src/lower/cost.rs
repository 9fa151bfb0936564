//! Decides what to inline.
//!
//! The cost of a method counts what would be inlined into it in turn, and leaves out the arms that
//! inference does not expect to run. So one decision bounds all the code that follows from it.

use rustc_hash::FxHashMap;
use solder_risc::passes::heat;
use solder_risc::{End, Function, Op};
use solder_sol::{Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Send, Sol};

use super::base_cases::{BaseCase, base_case};
use super::blocks::Block;
use super::calls::Call;
use super::values::Val;
use super::{Lowering, Mode, Outer, Unit};
use crate::binder::{Bound, formals};
use crate::link::Role;
use crate::world::binding::{is_operator, is_risc, raises};
use crate::world::declarations::statements;
use crate::world::{ContourId, Implementation, Method, in_library};

/// A method this small is no more code inlined than called.
pub const TINY: u32 = 8;
/// Past this many risc values, a loop or a function inlines only what is tiny.
const LOOP_LIMIT: usize = 9000;
const FUNCTION_LIMIT: usize = 30_000;
/// Past this many in all, each loop gets only a part of its allowance.
const PROGRAM_LIMIT: usize = 150_000;
/// Past this many, the rest of the program is not optimised, so that it still fits an executable.
pub const PROGRAM_CEILING: usize = 650_000;
const SHORT_SCRIPT: usize = 3000;
const THRIFT: usize = 10;
const DEEPEST: usize = 16;
/// Tiny methods that pass a message on to several Types would otherwise multiply with each level.
const MOST_COPIES: usize = 64;
/// For all the blocks that are inlined at the call of a Proc.
const PROC_LIMIT: u32 = 180;
const CALL: u32 = 3;
/// An operator whose receiver is not known gets the path for small Integers.
const OPERATOR: u32 = 5;
/// A send that tests for this many Types inlines little for each.
const POLYMORPHIC: usize = 3;

#[derive(Clone, Copy, Default)]
struct Cost {
    size: u32,
    /// The part of that which is not inlined into it in turn.
    own: u32,
    /// How many copies it makes of the block that it is given.
    yields: u32,
    /// It ends its inlined part with `Risc.out_of_line`.
    has_fast_path: bool,
}

/// What a call settles before the method runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    body: BodyId,
    contour: Option<ContourId>,
    has_block: Option<bool>,
    /// A bit for each variable whose argument is absent, and for each that has one.
    absent: u64,
    given: u64,
}

#[derive(Default)]
pub struct Costs(FxHashMap<Situation, Cost>);

struct Estimate<'a, 's> {
    shared: &'s mut Lowering<'a>,
    situation: Situation,
    /// The method itself, or a block in it.
    code: (BodyId, Option<ContourId>),
    cost: Cost,
    nested: u32,
}

fn is_primitive(sol: &Sol, statement: &Expr, name: &str) -> bool {
    matches!(&statement.kind, Kind::Send(send) if is_risc(sol, &send.receiver) && sol.names.text(send.name) == name)
}

/// Whether a library method starts with `Risc.cold`.
pub fn is_cold(sol: &Sol, body: BodyId) -> bool {
    let Kind::Sequence(items) = &sol.body(body).code.kind else { return false };
    items.first().is_some_and(|first| is_primitive(sol, first, "cold"))
}

pub fn is_counting(sol: &Sol, body: BodyId) -> bool {
    statements(&sol.body(body).code).into_iter().any(|statement| is_primitive(sol, statement, "counting"))
}

/// Whether a function's time goes mainly to calls, in its loops if it has any, so that little is won by making the rest
/// quicker.
pub fn mostly_calls(function: &Function) -> bool {
    /// How many operations take as long as a call and what it does.
    const WEIGHT: usize = 16;
    let heat = heat(function);
    let hottest = function.blocks.iter().zip(&heat).filter({
        let most = heat.iter().max();
        move |&(_, own)| Some(own) == most
    });
    let (mut calls, mut others) = (0, 0);
    for (block, _) in hottest {
        let own = block.instructions.iter().filter(|instruction| matches!(instruction.op, Op::Call(_))).count();
        calls += own + usize::from(matches!(block.terminator.end, End::Invoke(_)));
        others += block.instructions.len() - own + usize::from(block.terminator.end != End::Jump);
    }
    calls > 1 && calls * WEIGHT >= others
}

impl Lowering<'_> {
    pub(super) fn is_conjectural(&self, contour: Option<ContourId>) -> bool {
        self.hints.zip(contour).is_some_and(|(hints, contour)| hints.is_conjectural(contour))
    }

    fn cost(&mut self, situation: Situation) -> Cost {
        if let Some(&cost) = self.costs.0.get(&situation) {
            return cost;
        }
        // A recursive call is never inlined.
        self.costs.0.insert(situation, Cost { size: u32::MAX, ..Cost::default() });
        let code = &self.sol.body(situation.body).code;
        let mut estimate = Estimate {
            shared: self,
            situation,
            code: (situation.body, situation.contour),
            cost: Cost::default(),
            nested: 0,
        };
        estimate.add(code);
        let cost = Cost { own: estimate.cost.size.saturating_sub(estimate.nested), ..estimate.cost };
        self.costs.0.insert(situation, cost);
        cost
    }

    /// Whether a method is worth inlining where it often runs. `block` is the size of the block
    /// that it would take along, and `rivals` how many Types the send tests for.
    fn is_worth_inlining(&self, body: BodyId, cost: Cost, block: Option<u32>, rivals: usize) -> bool {
        if let Some(wish) = self.world.signatures.get(&body).and_then(|signature| signature.inline) {
            return wish;
        }
        if is_cold(self.sol, body) {
            return false;
        }
        let limit = match block.filter(|_| cost.yields > 0) {
            Some(size) if size.saturating_mul((cost.yields * rivals.max(1) as u32).saturating_sub(1)) > 300 => 0,
            Some(_) if self.hints.is_none() => 120,
            Some(_) => 400,
            None if self.hints.is_none() => {
                if cost.has_fast_path {
                    36
                } else {
                    20
                }
            }
            None if rivals >= POLYMORPHIC => 30,
            // A thin wrapper such as `new` would hide from its callees what is known here.
            None if cost.own <= 2 * TINY => 260,
            None if in_library(self.sol, body) => 64,
            None => 200,
        };
        cost.size <= limit
    }
}

impl Estimate<'_, '_> {
    fn is_block(&self, expression: &Expr) -> bool {
        let parameter = self.shared.sol.body(self.situation.body).parameters.block;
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
            Kind::Send(send) if self.shared.sol.names.text(send.name) == "unset?" => match &send.arguments {
                Arguments::Listed { positional, .. } => self.is_absent(positional.first()?),
                _ => None,
            },
            _ => None,
        }
    }

    fn is_rare(&self, arm: &Expr, other: &Expr) -> bool {
        self.shared.hints.zip(self.code.1).is_some_and(|(hints, contour)| hints.is_rare(contour, arm, other))
    }

    /// Gives whether control can come out.
    fn add(&mut self, expression: &Expr) -> bool {
        let sol = self.shared.sol;
        match &expression.kind {
            Kind::Sequence(items) => return items.iter().all(|item| self.add(item)),
            Kind::If { test, then, otherwise } => {
                if let Some(truth) = self.truth(test) {
                    return self.add(if truth { then } else { otherwise });
                }
                let usual = [(then, otherwise), (otherwise, then)].map(|(arm, other)| !self.is_rare(arm, other));
                self.cost.size += u32::from(usual.contains(&false));
                return self.add(test) && ((usual[0] && self.add(then)) | (usual[1] && self.add(otherwise)));
            }
            Kind::Local(_)
            | Kind::SelfValue
            | Kind::Nil
            | Kind::True
            | Kind::False
            | Kind::Integer(_)
            | Kind::Unset => return true,
            Kind::Constant { scope: None, .. } | Kind::Symbol(_) | Kind::Float(_) => return true,
            Kind::Send(send) if is_risc(sol, &send.receiver) && sol.names.text(send.name) == "out_of_line" => {
                self.cost.has_fast_path = true;
                return false;
            }
            Kind::Send(send) if raises(sol, send) => {
                self.cost.size += 2 * CALL;
                if self.code.1.is_none() {
                    expression.each_operand(|operand| _ = self.add(operand));
                }
                return false;
            }
            _ => {}
        }
        expression.each_operand(|operand| _ = self.add(operand));
        match &expression.kind {
            Kind::Yield(_) => self.cost.yields += 1,
            Kind::Send(send) if self.is_block(&send.receiver) => self.cost.yields += 1,
            Kind::Send(send) if is_risc(sol, &send.receiver) => {
                let block = self.block_cost(expression);
                self.cost.size += block.size
                    + match sol.names.text(send.name) {
                        "tag" | "untag" | "word" | "box" | "unbox" | "counting" => 0,
                        "instantiate" if self.code.1.is_none() => 2 * CALL,
                        _ => 1,
                    };
                self.cost.yields += block.yields;
            }
            Kind::Send(send) => self.add_call(expression, Some(send)),
            Kind::Runtime(..) | Kind::Super { .. } => self.add_call(expression, None),
            Kind::Array(items) if self.code.1.is_none() => self.cost.size += 2 * CALL + items.len() as u32,
            Kind::String { .. } | Kind::Array(_) | Kind::Lambda(_) | Kind::Try { .. } | Kind::Ensure { .. } => {
                self.cost.size += CALL
            }
            Kind::SetLocal(..) | Kind::Finish(_) | Kind::Leave(..) | Kind::Labeled(..) => {}
            _ => self.cost.size += 1,
        }
        !matches!(
            expression.kind,
            Kind::Finish(_) | Kind::Return(_) | Kind::Leave(..) | Kind::Repeat(_) | Kind::Break(_)
        )
    }

    /// Of one copy of the block that is written on a call.
    fn block_cost(&mut self, call: &Expr) -> Cost {
        let Some(block) = call.nested_body() else { return Cost::default() };
        let contour = self.shared.hints.zip(self.code.1).and_then(|(hints, contour)| hints.block(contour, block));
        let outer = (std::mem::replace(&mut self.code, (block, contour)), std::mem::take(&mut self.cost));
        self.add(&self.shared.sol.body(block).code);
        self.code = outer.0;
        std::mem::replace(&mut self.cost, outer.1)
    }

    fn add_call(&mut self, call: &Expr, send: Option<&Send>) {
        let passes_block = send.is_some_and(|send| {
            matches!(send.arguments, Arguments::Forward { .. })
                || matches!(&send.block, Some(BlockArgument::Pass(value)) if self.is_block(value))
        });
        let block = if passes_block {
            Some(Cost { yields: 1, ..Cost::default() })
        } else {
            call.nested_body().map(|_| self.block_cost(call))
        };
        let callees: Vec<(BodyId, Option<ContourId>)> = match self.shared.hints.zip(self.code.1) {
            Some((hints, contour)) => {
                hints.callees(contour, call.id).iter().map(|callee| (callee.body, Some(callee.contour))).collect()
            }
            None => match self.fixed_callee(call, send).map(|method| method.implementation) {
                Some(Implementation::Body(body)) => vec![(body, None)],
                _ => Vec::new(),
            },
        };
        // A block that is not taken along becomes a Proc and a function.
        let left_behind = block.filter(|_| self.code.1.is_none() && !passes_block);
        let leave_block = |cost: &mut Cost| {
            cost.size += left_behind.map_or(0, |block| 3 * CALL + block.size);
            cost.yields += left_behind.map_or(0, |block| block.yields);
        };
        if callees.is_empty() {
            leave_block(&mut self.cost);
            let guessed = self.code.1.is_none()
                && send.is_some_and(|send| {
                    is_operator(self.shared.sol.names.text(send.name)) && !self.is_raw(&send.receiver)
                });
            let dynamic = self.code.1.is_none()
                && send.is_some_and(|send| !self.is_raw(&send.receiver))
                && self.fixed_callee(call, send).is_none();
            self.cost.size += if guessed {
                OPERATOR
            } else if dynamic {
                CALL
            } else {
                1
            };
        }
        for &(body, contour) in &callees {
            let has_block = if passes_block {
                self.situation.has_block
            } else {
                Some(send.is_some_and(|send| send.block.is_some()))
            };
            let cost = self.shared.cost(Situation { body, contour, has_block, absent: 0, given: 0 });
            if cost.size != u32::MAX
                && self.shared.is_worth_inlining(body, cost, block.map(|block| block.size), callees.len())
            {
                self.cost.size +=
                    cost.size + u32::from(callees.len() > 1) + cost.yields * block.map_or(0, |block| block.size);
                self.nested += cost.size.saturating_sub(CALL);
                self.cost.yields += cost.yields * block.map_or(0, |block| block.yields);
            } else {
                leave_block(&mut self.cost);
                self.cost.size += CALL;
            }
        }
    }

    fn fixed_callee(&mut self, call: &Expr, send: Option<&Send>) -> Option<Method> {
        match call.kind {
            Kind::Runtime(name, _) => {
                self.shared.world.helper(self.shared.sol, "Runtime", self.shared.sol.names.text(name))
            }
            _ => self.shared.site(self.code.0, call.id, send?).fixed,
        }
    }

    /// Whether an operand is plainly a word or a double.
    fn is_raw(&self, operand: &Expr) -> bool {
        let sol = self.shared.sol;
        matches!(&operand.kind, Kind::Send(send) if is_risc(sol, &send.receiver) || (is_operator(sol.names.text(send.name)) && self.is_raw(&send.receiver)))
    }
}

impl<'a> Unit<'a, '_> {
    fn cost(&mut self, body: BodyId, contour: Option<ContourId>, block: Block, bound: &[Bound<Val>]) -> Cost {
        let has_block = if let Block::Value(_) = block { None } else { Some(!matches!(block, Block::None)) };
        let mut situation = Situation { body, contour, has_block, absent: 0, given: 0 };
        for (index, bound) in formals(&self.sol.body(body).parameters).into_iter().zip(bound) {
            let mask = if matches!(bound, Bound::Absent) { &mut situation.absent } else { &mut situation.given };
            *mask |= 1u64.checked_shl(index).unwrap_or(0);
        }
        self.shared.cost(situation)
    }

    /// Whether the function has grown past this many times its allowance. Each loop in code that
    /// runs once has an allowance of its own.
    pub(super) fn is_crowded(&self, times: usize) -> bool {
        let size = self.builder.function.values.len();
        // A method that no call is seen to reach may well never run.
        let own =
            self.activations[0].contour.filter(|_| self.sol.body(self.activations[0].body).kind == BodyKind::Method);
        let doubtful = self.shared.hints.zip(own).is_some_and(|(hints, contour)| hints.is_blind(contour));
        // The unused parts of a library must not take the allowance of the program that loads it.
        let spent = if self.shared.is_conjectural(self.activations[0].contour) {
            self.shared.size
        } else {
            self.shared.certain_size
        };
        let thrift = if doubtful || spent > PROGRAM_LIMIT { THRIFT } else { 1 };
        size - self.size_outside_loops > times * LOOP_LIMIT / thrift || size > times * FUNCTION_LIMIT
    }

    /// Whether the program is so short that filling the caches of its sends would be a fair part of its run.
    pub(super) fn is_short_script(&self) -> bool {
        self.shared.size + self.builder.function.values.len() <= SHORT_SCRIPT
    }

    /// The bodies whose inlining led here. A block continues the code that it was written in.
    fn inlining_chain(&self) -> impl Iterator<Item = BodyId> + '_ {
        let outward = |&id: &usize| match self.activations[id].outer {
            Outer::Inlined(creator) => Some(creator),
            _ => self.activations[id].caller.map(|(caller, _)| caller),
        };
        std::iter::successors(Some(self.current), outward).map(|id| self.activations[id].body)
    }

    /// For a recursive call that is not inlined whole.
    pub(super) fn base_case_to_inline(
        &self,
        call: &Call,
        body: BodyId,
        contour: Option<ContourId>,
        bound: &[Bound<Val>],
    ) -> Option<BaseCase<'a>> {
        let is_simple =
            bound.iter().all(|bound| matches!(bound, Bound::Given(_))) && !matches!(call.block, Block::Literal(_));
        let is_recursive = !in_library(self.sol, body) && self.inlining_chain().any(|outer| outer == body);
        let rivals = self.expected(call.site).map_or(1, |expected| expected.types.len());
        let is_worthwhile = contour.is_some() && !self.cold && !self.is_crowded(1) && rivals < POLYMORPHIC;
        // The base case may itself have a recursive call.
        let is_shallow = self.inlining_chain().filter(|&outer| outer == body).count() <= 3;
        (is_simple && is_recursive && is_worthwhile && is_shallow && self.retreat.is_none())
            .then(|| base_case(self.sol, body))?
    }

    /// Whether to inline one of several blocks that a Proc may have.
    pub(super) fn should_inline_proc(&mut self, body: BodyId, contour: ContourId, rivals: usize) -> bool {
        let is_new = self.inlining_chain().all(|outer| outer != body) && self.inlining_chain().count() <= DEEPEST;
        is_new
            && !self.is_crowded(1)
            && self.cost(body, Some(contour), Block::None, &[]).size <= PROC_LIMIT / rivals as u32
    }

    pub(super) fn should_inline(
        &mut self,
        call: &Call,
        body: BodyId,
        contour: Option<ContourId>,
        bound: &[Bound<Val>],
    ) -> bool {
        let recursions = self.inlining_chain().filter(|&outer| outer == body).count();
        let (library, recursive) = (in_library(self.sol, body), recursions > 0);
        if let Some(wish) = self.world().signatures.get(&body).and_then(|signature| signature.inline) {
            return wish && !recursive;
        }
        let must_be_called = Role::of(self.sol, self.world(), body).must_be_called();
        if self.mode == Mode::Generic || (recursive && library) || must_be_called || is_cold(self.sol, body) {
            return false;
        }
        let cost = self.cost(body, contour, call.block, bound);
        // The dispatcher itself does arithmetic, so the library always has this inline.
        let arithmetic = library && cost.has_fast_path && is_operator(self.text(self.sol.body(body).name));
        if arithmetic && (self.mode == Mode::Library || !self.cold) {
            return true;
        }
        let block = match call.block {
            Block::Literal(_) if !self.repeated && !self.may_repeat(call.block) => None,
            Block::Literal(index) => Some(self.shared.facts.of(self.sol, self.literals[index].body).size),
            Block::Symbol { .. } => Some(1),
            _ => None,
        };
        let rivals = self.expected(call.site).map_or(1, |expected| expected.types.len());
        let unforeseen =
            self.mode == Mode::Optimised && contour.is_none() && cost.size > if cost.has_fast_path { 36 } else { 24 };
        match () {
            () if self.inlining_chain().count() > DEEPEST => false,
            () if self.cold || self.copies > MOST_COPIES => cost.size <= 2,
            () if self.is_crowded(1) => cost.size <= TINY,
            // Unrolling a small recursive method saves most of its calls.
            () if recursive => {
                recursions <= 2 && rivals == 1 && block.is_none() && cost.size <= [200, 100][recursions - 1]
            }
            () if !self.repeated && self.sol.body(body).parameters.forwards && self.is_short_script() => true,
            () if block.is_none() && (!self.repeated || unforeseen) => cost.size <= TINY,
            () => self.shared.is_worth_inlining(body, cost, block, rivals),
        }
    }
}
