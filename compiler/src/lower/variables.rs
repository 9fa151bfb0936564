//! Local variables, and all else that a block takes from the code around it.

use std::rc::Rc;

use solder_parfait::layout::object;
use solder_risc::{Op, Region, Repr, Test, Value};
use solder_sol::{BodyId, BodyKind, Variable};

use super::blocks::Block;
use super::values::{Known, Val};
use super::{ActivationId, Outer, Unit};
use crate::facts::{Capture, runs_once};

/// Where something from around a block is to be had.
enum Holder {
    Activation(ActivationId),
    Proc(ActivationId, Value),
}

impl Unit<'_, '_> {
    pub(super) fn self_value(&self) -> Val {
        self.receiver_of(self.current)
    }

    pub(super) fn receiver_of(&self, id: ActivationId) -> Val {
        *self.activations[id].variables.last().expect("self is the last variable")
    }

    pub(super) fn set_parameter(&mut self, id: ActivationId, index: u32, value: Val) {
        Rc::make_mut(&mut self.activations[id].variables)[index as usize] = value;
    }

    /// Gives the `&block` parameter its Proc, and moves the framed variables to their Frame.
    pub(super) fn prepare_variables(&mut self) -> Option<()> {
        let facts = Rc::clone(&self.activation().facts);
        if let Some(parameter) =
            self.sol.body(self.activation().body).parameters.block.filter(|_| facts.block_alias.is_none())
        {
            let block = self.materialise(self.activation().block)?;
            self.activation_mut().block = self.block_from(block);
            self.set_parameter(self.current, parameter.index, block);
        }
        if facts.frame_size > 0 {
            let variables = Rc::clone(&self.activation().variables);
            let framed =
                facts.framed.iter().zip(variables.iter()).filter_map(|(place, &value)| Some((1 + (*place)?, value)));
            let words: Vec<(u32, Val)> = framed.map(|(word, value)| (word, self.convert(value, Repr::Value))).collect();
            let base = self.library_type("Parfait::Frame");
            let sized = self.shared.world.space.sized_type(base, 1 + facts.frame_size);
            self.activation_mut().frame = Some(self.instantiate(sized, &words)?.value);
        }
        Some(())
    }

    /// Goes outward from a block until an activation is wanted, or one that only a Proc leads to.
    fn holder(&self, mut id: ActivationId, wanted: impl Fn(&super::Activation) -> bool) -> Holder {
        loop {
            match self.activations[id].outer {
                _ if wanted(&self.activations[id]) => return Holder::Activation(id),
                Outer::None => return Holder::Activation(id),
                Outer::Inlined(outer) => id = outer,
                Outer::Proc(proc) => return Holder::Proc(id, proc),
            }
        }
    }

    pub(super) fn load_capture(&mut self, id: ActivationId, proc: Value, capture: Capture) -> Val {
        let position = self.activations[id].facts.captures.iter().position(|&other| other == capture);
        let first = self.world().first_capture();
        let word = first + position.expect("a Proc carries all that its block uses") as u32;
        self.builder.load(self.slot_access(word, Region::Fixed), &[proc]).into()
    }

    /// What a new Proc of a block written in this activation is to carry.
    pub(super) fn capture(&mut self, from: ActivationId, capture: Capture) -> Option<Val> {
        Some(match capture {
            Capture::Variable(variable) => self.unframed(from, variable),
            Capture::Frame(body) => self.frame(from, body).into(),
            Capture::Block => {
                let block = self.block_given_to(from);
                self.materialise(block)?
            }
            Capture::ReturnTarget => self.return_target(from),
            Capture::BreakTarget => unreachable!("a break's target belongs to the call"),
        })
    }

    fn unframed(&mut self, from: ActivationId, variable: Variable) -> Val {
        match self.holder(from, |activation| activation.body == variable.body) {
            Holder::Activation(id) => self.activations[id].variables[variable.index as usize],
            Holder::Proc(id, proc) => self.load_capture(id, proc, Capture::Variable(variable)),
        }
    }

    fn frame(&mut self, from: ActivationId, body: BodyId) -> Value {
        match self.holder(from, |activation| activation.body == body) {
            Holder::Activation(id) => self.activations[id].frame.expect("a body with framed variables has a Frame"),
            Holder::Proc(id, proc) => self.load_capture(id, proc, Capture::Frame(body)).value,
        }
    }

    pub(super) fn is_block_alias(&mut self, variable: Variable) -> bool {
        self.shared.facts.of(self.sol, variable.body).block_alias == Some(variable.index)
    }

    fn frame_word(&mut self, variable: Variable) -> Option<u32> {
        self.shared.facts.of(self.sol, variable.body).framed[variable.index as usize].map(|place| 1 + place)
    }

    pub(super) fn read_variable(&mut self, variable: Variable) -> Option<Val> {
        if self.shared.inspection.keeps_variables {
            self.mark(self.activation().line);
        }
        if self.is_block_alias(variable) {
            return self.capture(self.current, Capture::Block);
        }
        if let Some(word) = self.frame_word(variable) {
            let frame = self.frame(self.current, variable.body);
            return Some(self.load_word(frame, word));
        }
        let value = self.unframed(self.current, variable);
        Some(match value.known {
            Known::Vacant if value.value == self.nil().value => self.nil(),
            Known::Vacant => value.value.into(),
            Known::Mixed => self.fault("this variable does not hold the same sort on every path"),
            _ => value,
        })
    }

    pub(super) fn assign_variable(&mut self, variable: Variable, mut value: Val) -> Val {
        if let Some(word) = self.frame_word(variable) {
            let (frame, value) = (self.frame(self.current, variable.body), self.convert(value, Repr::Value));
            self.store_word(frame, word, value);
            return value;
        }
        let previous = self.activation().variables[variable.index as usize];
        let lets_go = value.value == self.nil().value && self.constant(previous).is_none();
        self.builder.function.wipes |= lets_go && !self.activation().library;
        let before = self.repr(previous);
        if before != Repr::Value {
            value = self.raw_literal(value, before).unwrap_or(value);
        }
        self.set_parameter(self.current, variable.index, value);
        self.keep_variable(variable.index, value);
        value
    }

    pub(super) fn given_block(&mut self) -> Block {
        self.block_given_to(self.current)
    }

    fn block_given_to(&mut self, from: ActivationId) -> Block {
        match self.holder(from, |_| false) {
            Holder::Activation(id) => self.activations[id].block,
            Holder::Proc(id, proc) => Block::Value(self.load_capture(id, proc, Capture::Block)),
        }
    }

    /// The method or file that a `return` ends, or else the block of this function.
    pub(super) fn outermost(&self, from: ActivationId) -> ActivationId {
        match self.holder(from, |_| false) {
            Holder::Activation(id) | Holder::Proc(id, _) => id,
        }
    }

    fn return_target(&mut self, from: ActivationId) -> Val {
        let id = self.outermost(from);
        let own = match self.activations[id].return_target {
            Some(target) => {
                self.targets[target].used = true;
                self.targets[target].jump.into()
            }
            None => self.nil(),
        };
        let Outer::Proc(proc) = self.activations[id].outer else { return own };
        let strict = self.load_slot("Proc", proc, "strict");
        let inherited = self.load_capture(id, proc, Capture::ReturnTarget);
        self.builder.emit(Op::Select(Test::Truthy), &[strict.value, own.value, inherited.value], Repr::Value).into()
    }

    pub(super) fn scope(&mut self, from: ActivationId) -> Val {
        let id = self.outermost(from);
        let super::Activation { body, context, library, .. } = self.activations[id];
        match (self.sol.body(body).kind, context) {
            _ if library => self.nil(),
            (BodyKind::Method, _) if runs_once(self.sol, body) && !self.activations[id].facts.names_callee => {
                let definition = self.shared.world.description(self.sol, body, None);
                let definition = self.builder.object(definition);
                self.load_slot("Parfait::Definition", definition, "latest_scope")
            }
            (BodyKind::Method | BodyKind::Block, Some(callable)) => self.load_slot("Proc", callable, "scope"),
            (_, context) => context.expect("a body that needs its Scope is given a context").into(),
        }
    }

    /// A Cell's value, which is computed when it is first needed.
    pub(super) fn once(&mut self, expression: u32, compute: impl FnOnce(&mut Self) -> Option<Val>) -> Option<Val> {
        let cell = self.shared.world.site(expression, |world| world.space.cell(solder_parfait::layout::UNSET));
        let cell = self.builder.object(cell);
        self.cached(cell, object::EXTENSION, |unit| {
            let value = compute(unit)?;
            unit.store_word(cell, object::EXTENSION, value);
            Some(value)
        })
    }

    /// A word of an object, or what `miss` gives if that is unset.
    pub(super) fn cached(
        &mut self,
        object: Value,
        word: u32,
        miss: impl FnOnce(&mut Self) -> Option<Val>,
    ) -> Option<Val> {
        let (hit, done) = (self.join(), self.join());
        let (found, unset) = (self.load_word(object, word), self.unset());
        let computed = self.guard(Test::Equal, &[found, unset], hit).and_then(|()| {
            self.chill();
            miss(self)
        });
        self.pass(done, computed);
        let found = self.place(hit).map(|_| found);
        self.pass(done, found);
        self.place(done)
    }
}
