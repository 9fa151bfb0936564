//! Branches, joins and loops.
//!
//! Each way into a join brings the variables of the join's activation as they were there. Placing
//! the join makes a block parameter for each one that differs.

use std::rc::Rc;

use solder_risc::{BlockId, Edge, End, Repr, Test, Values};
use solder_sol::{Expr, Kind, Label};

use super::regions::Exit;
use super::values::{Condition, Known, Val};
use super::{ActivationId, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JoinId(usize);

/// A block that is not ended yet, on its way to a join.
pub struct Arrival {
    pub block: BlockId,
    pub variables: Rc<Vec<Val>>,
    pub value: Val,
    pub cold: bool,
}

pub struct Join {
    activation: ActivationId,
    pub arrivals: Vec<Arrival>,
}

#[derive(Clone)]
pub struct Loop {
    pub exit: Exit,
    /// The block that `Repeat` goes to, and the variables that are its parameters, as they start.
    header: Option<(BlockId, Vec<(usize, Val)>)>,
}

impl<'a> Unit<'a, '_> {
    pub(super) fn join(&mut self) -> JoinId {
        self.joins.push(Join { activation: self.current, arrivals: Vec::new() });
        JoinId(self.joins.len() - 1)
    }

    pub(super) fn arrivals(&mut self, join: JoinId) -> &mut Vec<Arrival> {
        &mut self.joins[join.0].arrivals
    }

    pub(super) fn goto(&mut self, join: JoinId, value: Val) -> Option<Val> {
        let variables = Rc::clone(&self.activations[self.joins[join.0].activation].variables);
        let arrival = Arrival { block: self.builder.block, variables, value, cold: self.cold };
        self.arrivals(join).push(arrival);
        None
    }

    /// Goes to a join with the result, if control came out.
    pub(super) fn pass(&mut self, join: JoinId, result: Option<Val>) {
        if let Some(result) = result {
            self.goto(join, result);
        }
    }

    pub(super) fn jump(&mut self, join: JoinId) -> Option<Val> {
        let nil = self.nil();
        self.goto(join, nil)
    }

    /// Goes on writing at a join, if anything leads there.
    pub(super) fn place(&mut self, join: JoinId) -> Option<Val> {
        let arrivals = std::mem::take(self.arrivals(join));
        let first = arrivals.first()?;
        let (mut variables, mut value) = (Rc::clone(&first.variables), first.value);
        self.cold = arrivals.iter().all(|arrival| arrival.cold);
        self.builder.block = first.block;
        if arrivals.len() > 1 {
            let target = self.builder.function.add_block();
            let mut arguments = vec![Values::new(); arrivals.len()];
            if arrivals.iter().any(|arrival| !Rc::ptr_eq(&arrival.variables, &variables)) {
                for index in 0..variables.len() {
                    if arrivals.iter().any(|arrival| arrival.variables[index] != variables[index]) {
                        let values = arrivals.iter().map(|arrival| arrival.variables[index]).collect();
                        Rc::make_mut(&mut variables)[index] = self.merge(target, values, &mut arguments);
                    }
                }
            }
            value = self.merge(target, arrivals.iter().map(|arrival| arrival.value).collect(), &mut arguments);
            for (arrival, arguments) in arrivals.iter().zip(arguments) {
                self.builder.block = arrival.block;
                self.builder.end(End::Jump, &[], [Edge { target, arguments }]);
            }
            self.builder.block = target;
        }
        self.activations[self.joins[join.0].activation].variables = variables;
        Some(value)
    }

    fn merge(&mut self, target: BlockId, mut values: Vec<Val>, arguments: &mut [Values]) -> Val {
        let repr =
            values.iter().map(|&value| self.repr(value)).find(|&repr| repr != Repr::Value).unwrap_or(Repr::Value);
        for value in &mut values {
            let converted = if self.repr(*value) == repr { Some(*value) } else { self.raw_literal(*value, repr) };
            match converted.filter(|value| value.known != Known::Mixed) {
                Some(converted) => *value = converted,
                None => return Val { known: Known::Mixed, ..self.nil() },
            }
        }
        let known = values
            .iter()
            .map(|value| value.known)
            .reduce(|left, right| self.meet(left, right))
            .unwrap_or(Known::Nothing);
        if values.iter().all(|value| value.value == values[0].value) {
            return Val { known, ..values[0] };
        }
        arguments.iter_mut().zip(values).for_each(|(arguments, value)| arguments.push(value.value));
        Val { value: self.builder.function.add_parameter(target, repr), known }
    }

    fn meet(&self, left: Known, right: Known) -> Known {
        let integer = Known::Type(self.world().core.integer);
        match (left, right) {
            _ if left == right => left,
            (Known::Vacant, _) | (_, Known::Vacant) => Known::Vacant,
            (Known::Nothing, _) | (_, Known::Nothing) => Known::Nothing,
            (Known::Small, other) | (other, Known::Small) if other == integer => integer,
            _ => Known::Set,
        }
    }

    /// Marks what follows, up to a join with other code, as seldom run.
    pub(super) fn chill(&mut self) {
        if !self.cold {
            let target = self.builder.function.add_block();
            self.builder.end(End::Jump, &[], [target.into()]);
            self.builder.block = target;
            self.builder.function.block_mut(target).cold = true;
            self.cold = true;
        }
    }

    /// In code that runs once, a statement such as `require` may be cold on every path. The loops after it are not.
    pub(super) fn statement(&mut self, code: &'a Expr) -> Option<Val> {
        let (was_cold, first) = (self.cold, self.builder.function.blocks.len());
        let value = self.expression(code)?;
        if self.cold && !was_cold && !self.repeated && !self.activation().library {
            self.builder.function.blocks[first..].iter_mut().for_each(|block| block.cold = false);
            self.cold = false;
        }
        Some(value)
    }

    pub(super) fn unreachable(&mut self) -> Option<Val> {
        self.builder.end(End::Unreachable, &[], []);
        None
    }

    /// Goes on if the test holds, and to a join if not.
    pub(super) fn guard(&mut self, test: Test, operands: &[Val], otherwise: JoinId) -> Option<()> {
        match self.decide(test, operands) {
            Some(true) => return Some(()),
            Some(false) => return self.jump(otherwise).map(drop),
            None => {}
        }
        let (yes, no) = (self.builder.function.add_block(), self.builder.function.add_block());
        let values: Values = operands.iter().map(|operand| operand.value).collect();
        self.builder.end(End::Branch(test), &values, [yes.into(), no.into()]);
        self.builder.block = no;
        self.jump(otherwise);
        self.builder.block = yes;
        self.learn(test, operands[0]);
        Some(())
    }

    /// Lets the library's variables keep what a test has shown, so that they need no second guard.
    fn learn(&mut self, test: Test, tested: Val) {
        let known = match test {
            Test::Small => Known::Small,
            Test::Float => Known::Type(self.world().core.float),
            _ => return,
        };
        let activation = self.activation_mut();
        if activation.library && activation.variables.iter().any(|variable| variable.value == tested.value) {
            let holders =
                Rc::make_mut(&mut activation.variables).iter_mut().filter(|variable| variable.value == tested.value);
            holders.for_each(|variable| variable.known = known);
        }
    }

    pub(super) fn branch(&mut self, test: Test, operands: &[Val], yes: JoinId, no: JoinId) {
        if self.guard(test, operands, no).is_some() {
            self.jump(yes);
        }
    }

    pub(super) fn branch_on(&mut self, value: Val, yes: JoinId, no: JoinId) {
        match self.conditions.get(&value.value).cloned() {
            Some(Condition { test, operands, negated }) => {
                let operands: Vec<Val> = operands.into_iter().map(Val::from).collect();
                if negated { self.branch(test, &operands, no, yes) } else { self.branch(test, &operands, yes, no) }
            }
            None => {
                let value = self.convert(value, Repr::Value);
                self.branch(Test::Truthy, &[value], yes, no);
            }
        }
    }

    /// Lowers an expression for its truth alone.
    fn condition(&mut self, expression: &'a Expr, yes: JoinId, no: JoinId) {
        if let Some(given) = self.block_presence(expression) {
            self.jump(if given { yes } else { no });
            return;
        }
        match &expression.kind {
            Kind::If { test, then, otherwise } => {
                let (first, second) = (self.join(), self.join());
                self.condition(test, first, second);
                let both = !self.arrivals(first).is_empty() && !self.arrivals(second).is_empty();
                for (join, arm, other) in [(first, then, otherwise), (second, otherwise, then)] {
                    if self.start_arm(join, arm, if both { other } else { arm }).is_some() {
                        self.condition(arm, yes, no);
                    }
                }
            }
            _ => {
                if let Some(value) = self.expression(expression) {
                    self.branch_on(value, yes, no);
                }
            }
        }
    }

    /// An arm of the library's is cold if inference expects only the other to run.
    fn start_arm(&mut self, join: JoinId, arm: &Expr, other: &Expr) -> Option<()> {
        self.place(join)?;
        if self.hints().is_some_and(|(hints, contour)| hints.is_rare(contour, arm, other)) {
            self.chill();
        }
        Some(())
    }

    pub(super) fn conditional(&mut self, test: &'a Expr, then: &'a Expr, otherwise: &'a Expr) -> Option<Val> {
        let (yes, no, done) = (self.join(), self.join(), self.join());
        self.condition(test, yes, no);
        let both = !self.arrivals(yes).is_empty() && !self.arrivals(no).is_empty();
        for (join, arm, other) in [(yes, then, otherwise), (no, otherwise, then)] {
            let result = self.start_arm(join, arm, if both { other } else { arm }).and_then(|()| self.expression(arm));
            self.pass(done, result);
        }
        self.place(done)
    }

    pub(super) fn labeled(&mut self, label: Label, body: &'a Expr) -> Option<Val> {
        let done = self.join();
        let facts = Rc::clone(&self.activation().facts);
        let header = facts.loops.get(&label).map(|assigned| self.loop_header(assigned));
        let repeated = self.repeated;
        self.repeated |= header.is_some();
        let exit = Exit { join: Some(done), depth: self.regions.len() };
        self.activation_mut().loops.insert(label, Loop { exit, header });
        let result = self.expression(body);
        self.repeated = repeated;
        self.pass(done, result);
        self.place(done)
    }

    fn loop_header(&mut self, assigned: &[u32]) -> (BlockId, Vec<(usize, Val)>) {
        let target = self.builder.function.add_block();
        let (mut arguments, mut parameters) = (Values::new(), Vec::new());
        for index in assigned.iter().map(|&index| index as usize) {
            if self.activation().facts.framed[index].is_none() {
                let before = self.activation().variables[index];
                let known =
                    if matches!(before.known, Known::Vacant | Known::Mixed) { Known::Vacant } else { Known::Nothing };
                let parameter = Val { value: self.builder.function.add_parameter(target, self.repr(before)), known };
                Rc::make_mut(&mut self.activation_mut().variables)[index] = parameter;
                arguments.push(before.value);
                parameters.push((index, parameter));
            }
        }
        self.builder.end(End::Jump, &[], [Edge { target, arguments }]);
        self.builder.block = target;
        (target, parameters)
    }

    pub(super) fn repeat(&mut self, label: Label) -> Option<Val> {
        let Loop { exit, header } = self.activation().loops[&label].clone();
        let (target, parameters) = header.expect("a label that is repeated has a header");
        self.heed_exhaustion(Some(target))?;
        self.leaving(exit.depth, |unit| {
            let mut arguments = Values::new();
            for (index, parameter) in parameters {
                let now = unit.activation().variables[index];
                let dropped =
                    parameter.known == Known::Vacant && (unit.repr(now) != Repr::Value || now.known == Known::Mixed);
                arguments.push(if dropped { unit.nil() } else { unit.convert(now, unit.repr(parameter)) }.value);
            }
            unit.builder.end(End::Jump, &[], [Edge { target, arguments }]);
        })
    }
}
