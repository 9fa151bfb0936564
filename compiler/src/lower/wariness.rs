//! What a program's code must do on top of its work, because of what the program mentions.
//!
//! Threads and signal handlers can only run where the code polls. Weak references, finalizers and C show
//! when an object dies, so it must live as long as a variable names it, as it does in CRuby. A Ractor
//! must know which variables a block shares with the code around it. Nothing can be raised where a small object is
//! made, so code that could fill the memory unchecked must look, if the program could see the error go by.

use rustc_hash::FxHashSet;
use solder_parfait::Address;
use solder_parfait::layout::{NIL, small_integer, state};
use solder_risc::{Access, BlockId, Constant, End, Op, Region, Repr, Unary, Width};
use solder_sol::{Arguments, BodyId, Expr, Kind, Sol, Variable};

use super::values::Known;
use super::{ActivationId, Outer, Unit};
use crate::facts::Capture;
use crate::world::in_library;

/// In more code than this, a look at the heap costs too little to be worth ruling out.
const MOST_BLOCKS_SEARCHED: usize = 500;

#[derive(Clone, Copy, Default)]
pub struct Wariness {
    polls: bool,
    prolongs_variables: bool,
    pub isolates: bool,
    says_move: bool,
    sees_every_error: bool,
    /// Only on the main stack does a call notice that the memory has run out.
    has_fibers: bool,
}

/// Whether an object may be moved to another Ractor. That changes its class, which optimised code takes as fixed.
pub fn moves_objects(sol: &Sol) -> bool {
    let wariness = Wariness::of_program(sol);
    wariness.isolates && wariness.says_move
}

pub fn polls(sol: &Sol) -> bool {
    Wariness::of_program(sol).polls
}

impl Wariness {
    pub fn of_program(sol: &Sol) -> Wariness {
        let mut found = Wariness::default();
        let bodies = (0..sol.bodies.len() as u32).map(BodyId).filter(|&body| !in_library(sol, body));
        bodies.for_each(|body| found.look_at(sol, &sol.body(body).code));
        found
    }

    fn look_at(&mut self, sol: &Sol, code: &Expr) {
        code.each_operand(|operand| self.look_at(sol, operand));
        let name = match &code.kind {
            Kind::Constant { name, .. } => *name,
            Kind::Send(send) => {
                if let Arguments::Listed { keywords, .. } = &send.arguments {
                    self.says_move |= keywords.iter().any(|&(name, _)| sol.names.text(name) == "move");
                }
                send.name
            }
            // The cleanup that the compiler writes for its own needs is a single step.
            Kind::Ensure { cleanup, .. } => return self.sees_every_error |= matches!(cleanup.kind, Kind::Sequence(_)),
            _ => return,
        };
        let name = sol.names.text(name);
        self.sees_every_error |= matches!(name, "Exception" | "NoMemoryError" | "at_exit" | "define_finalizer");
        self.has_fibers |= matches!(name, "Fiber" | "Thread" | "Ractor" | "next" | "peek");
        match name {
            "Thread" | "Timeout" | "trap" | "Interrupt" | "SignalException" | "NoMemoryError" => self.polls = true,
            "Ractor" => (self.polls, self.isolates) = (true, true),
            "WeakMap" | "WeakKeyMap" | "WeakRef" | "FFI" | "define_finalizer" => self.prolongs_variables = true,
            _ => {}
        }
    }
}

fn find_outer_variables(sol: &Sol, block: BodyId, code: &Expr, found: &mut Vec<Variable>) {
    code.each_operand(|operand| find_outer_variables(sol, block, operand, found));
    if let Some(inner) = code.nested_body() {
        find_outer_variables(sol, block, &sol.body(inner).code, found);
    }
    let mut around = std::iter::successors(sol.body(block).parent, |&body| sol.body(body).parent);
    if let Kind::Local(variable) | Kind::SetLocal(variable, _) = code.kind
        && around.any(|body| body == variable.body)
        && !found.contains(&variable)
    {
        found.push(variable);
    }
}

impl Unit<'_, '_> {
    /// Fills the `outer_variables` of a block's Definition.
    pub(super) fn list_outer_variables(&mut self, block: BodyId, definition: Address) {
        if !self.shared.wariness.isolates || in_library(self.sol, block) {
            return;
        }
        let mut variables = Vec::new();
        find_outer_variables(self.sol, block, &self.sol.body(block).code, &mut variables);
        let captures = &self.shared.facts.of(self.sol, block).captures;
        let world = &mut *self.shared.world;
        let first = world.first_capture();
        let mut pairs = Vec::new();
        for variable in variables {
            let Some(name) = self.sol.body(variable.body).variables[variable.index as usize] else { continue };
            let word = (first..).zip(captures).find(|&(_, &capture)| capture == Capture::Variable(variable));
            pairs.push(world.symbol(self.sol, name, false).bits());
            pairs.push(word.map_or(NIL, |(word, _)| small_integer(word.into())));
        }
        let list = world.space.list(&pairs);
        world.space.set("Parfait::Definition", definition, "outer_variables", list.bits());
    }

    /// Whatever runs for long passes here: each loop, block and method that was really called.
    pub(super) fn poll(&mut self) -> Option<()> {
        if self.shared.wariness.polls && !self.activation().library {
            self.helper("Polls", "poll", &[])?;
        }
        Some(())
    }

    /// Raises NoMemoryError if it is due, after code that may have made small objects and met no other check. That code
    /// is a turn of the loop at `header`, or else the whole function.
    pub(super) fn heed_exhaustion(&mut self, header: Option<BlockId>) -> Option<()> {
        let Wariness { polls, sees_every_error, has_fibers, .. } = self.shared.wariness;
        if !sees_every_error || self.activations[0].library || (polls && !self.activation().library) {
            return Some(());
        }
        let (makes, calls) = self.hot_work(header.unwrap_or(BlockId(0)));
        let is_unchecked = match header {
            Some(_) => makes || (calls && has_fibers),
            None => makes && (!calls || has_fibers),
        };
        if is_unchecked {
            self.helper("Heap", "heed_exhaustion", &[])?;
        }
        Some(())
    }

    /// Whether the hot code from a block on makes objects that it could keep, and whether it calls.
    fn hot_work(&self, start: BlockId) -> (bool, bool) {
        let blocks = &self.builder.function.blocks;
        let (mut makes, mut boxes, mut stores, mut calls) = (false, false, false, false);
        let (mut seen, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(id) = waiting.pop() {
            if seen.len() > MOST_BLOCKS_SEARCHED {
                return (true, false);
            }
            let block = &blocks[id.index()];
            for instruction in &block.instructions {
                makes |= matches!(instruction.op, Op::New { .. });
                boxes |= matches!(instruction.op, Op::Unary(Unary::BoxFloat) | Op::Pack(_));
                stores |= matches!(instruction.op, Op::Store { barrier: true, .. });
                calls |= matches!(instruction.op, Op::Call(_));
            }
            calls |= matches!(block.terminator.end, End::Invoke(_));
            let targets = block.terminator.edges.iter().map(|edge| edge.target);
            waiting.extend(targets.filter(|target| !blocks[target.index()].cold && seen.insert(*target)));
        }
        (makes || (boxes && stores), calls)
    }

    /// Uses the variables that an activation can see, so that they are live up to here.
    pub(super) fn prolong_variables(&mut self, id: ActivationId) {
        if !self.shared.wariness.prolongs_variables || self.activations[id].library {
            return;
        }
        let activation = &self.activations[id];
        // Only a shortcut to C has a nameless rest. It keeps what it must, and its Array is never made.
        if self.sol.body(activation.body).parameters.rest.is_some_and(|rest| rest.name.is_none()) {
            return;
        }
        let variables = activation.variables.iter().filter(|variable| variable.known != Known::Mixed);
        let values: Vec<_> = variables.map(|variable| variable.value).chain(activation.frame).collect();
        let (outer, offset) = (activation.outer, self.world().space.layout().offset(state::SCRATCH));
        let access = Access { width: Width::Value, region: Region::Raw, offset, shift: None };
        let base = self.builder.function.constant(Repr::Word, Constant::State);
        for value in values {
            if self.builder.function.repr(value) == Repr::Value && self.builder.function.constant_of(value).is_none() {
                self.builder.effect(Op::Store { access, barrier: false }, &[base, value]);
            }
        }
        if let Outer::Inlined(outer) = outer {
            self.prolong_variables(outer);
        }
    }
}
