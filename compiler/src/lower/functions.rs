//! Builds each function that has been named, until none is left.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use solder_parfait::TypeId;
use solder_parfait::layout::object;
use solder_risc::{Builder, Callee, End, Function, FunctionId, Op, Position, Repr, Unary};
use solder_sol::{BodyId, BodyKind, Kind};

use super::blocks::Block;
use super::calls::{Arguments, Convention};
use super::cost::{PROGRAM_CEILING, is_cold, mostly_calls};
use super::regions::Exit;
use super::values::Val;
use super::{Lowering, Mode, Outer, Unit};
use crate::Error;
use crate::binder::formals;
use crate::world::declarations::statements;
use crate::world::{ContourId, FunctionKey, in_library};

const RETURN: Exit = Exit { join: None, depth: 0 };
/// `receiver, callable, shape, block` and four arguments.
const GENERIC: [Repr; 8] = [Repr::Value; 8];

#[derive(Clone, Serialize, Deserialize)]
pub struct Lowered {
    pub function: Function,
    /// The Type that it was compiled for.
    pub receiver: Option<TypeId>,
    /// Whether it is worth the optimiser's full effort.
    pub optimise: bool,
}

impl<'a> Lowering<'a> {
    /// Lowers the functions from `first` on, with all that they lead to.
    pub fn lower_from(&mut self, first: usize) -> Vec<Lowered> {
        self.install_specialisations();
        let mut lowered = Vec::new();
        while let Some(&key) = self.world.functions.get(first + lowered.len()) {
            let id = FunctionId((first + lowered.len()) as u32);
            let name = |this: &Self| match key {
                FunctionKey::Matcher(..) => "a Regexp".to_owned(),
                _ => this.world.body_name(this.sol, key.body()),
            };
            lowered.push(solder_risc::blaming("lower", self, name, |this| this.lower(id, key)));
        }
        self.list_assumptions();
        self.check_allocation(first, &lowered);
        lowered
    }

    /// Lets a dynamic send reach the copy of a method that was compiled for its receiver's Type.
    fn install_specialisations(&mut self) {
        let Some(hints) = self.hints else { return };
        for (body, copies) in hints.specialisations() {
            if self.needs_entry(body) {
                continue;
            }
            let space = &self.world.space;
            let pairs: Vec<i64> = copies
                .iter()
                .flat_map(|&(base, contour)| [space.type_of(base).object.bits(), contour.0.into()])
                .collect();
            let variants = self.world.space.list(&pairs);
            for (word, &(_, contour)) in (object::FIRST_ELEMENT + 1..).step_by(2).zip(&copies) {
                let function = self.world.function(FunctionKey::Entry(body, Some(contour)));
                self.world.space.image.set_code(variants, word, function.0);
            }
            let definition = self.world.description(self.sol, body, None);
            self.world.space.set("Parfait::Definition", definition, "variants", variants.bits());
        }
    }

    fn lower(&mut self, id: FunctionId, key: FunctionKey) -> Lowered {
        let (body, contour) = match key {
            FunctionKey::Entry(body, contour) | FunctionKey::Direct(body, contour) => (body, contour),
            FunctionKey::Initializer(body, _) | FunctionKey::Preamble(body) => (body, None),
            FunctionKey::Matcher(_, index) => {
                let function = self.regexps.as_ref().expect("they named the matcher").matcher(index);
                return Lowered { function, receiver: None, optimise: false };
            }
        };
        let source = self.sol.body(body);
        let runs_once = !matches!(source.kind, BodyKind::Method | BodyKind::Block);
        let contour = contour.or_else(|| self.hints.filter(|_| runs_once).and_then(|hints| hints.of_body(body)));
        let contour = contour.filter(|_| self.size <= PROGRAM_CEILING);
        let mode = match self.hints {
            _ if in_library(self.sol, body) && contour.is_none() => Mode::Library,
            // What inference has not reached seldom runs.
            Some(_) if contour.is_some() => Mode::Optimised,
            _ => Mode::Generic,
        };
        let convention = (source.kind == BodyKind::Method).then(|| self.convention(body)).flatten();
        let (parameters, result) = match (key, &convention) {
            (FunctionKey::Direct(..), Some(convention)) => (convention.reprs(), convention.result),
            (FunctionKey::Initializer(..), _) => (Vec::new(), Repr::Value),
            _ => (GENERIC[..if runs_once { 2 } else { 8 }].to_vec(), Repr::Value),
        };
        let is_adapter = matches!(key, FunctionKey::Entry(..)) && convention.is_some() && mode != Mode::Generic;
        let receiver = contour.and_then(|contour| self.hints?.receiver(contour));
        let mut name = self.world.body_name(self.sol, body);
        name.extend(receiver.map(|base| format!(" for {}", self.world.space.type_name(base))));
        name.extend(is_adapter.then_some(" (entry)"));
        name.extend(matches!(key, FunctionKey::Preamble(_)).then_some(" (preamble)"));
        let mut builder = Builder::new(name, &parameters, result);
        builder.function.positions[0] =
            Position { file: source.file.0, line: source.line, body: body.0, ..Position::default() };
        builder.function.wipes = runs_once && !in_library(self.sol, body);
        builder.function.checks_stack = self.world.signatures.get(&body).is_none_or(|signature| signature.checks_stack);
        self.inspection.begin(id);
        let repeated = !runs_once && !self.hints.zip(contour).is_some_and(|(hints, contour)| hints.runs_once(contour));
        let mut unit = Unit {
            sol: self.sol,
            shared: self,
            mode,
            builder,
            activations: Vec::new(),
            current: 0,
            cold: false,
            repeated,
            copies: 1,
            joins: Vec::new(),
            regions: Vec::new(),
            targets: Vec::new(),
            literals: Vec::new(),
            masked: Vec::new(),
            retreat: None,
            size_outside_loops: 0,
            conditions: FxHashMap::default(),
            positions: FxHashMap::default(),
        };
        match (key, convention) {
            (FunctionKey::Initializer(_, assignment), _) => unit.initializer(body, assignment),
            (FunctionKey::Direct(..), Some(convention)) => unit.direct(body, contour, &convention),
            _ if runs_once => unit.class_body(body, contour, matches!(key, FunctionKey::Preamble(_))),
            (_, convention) => drop(unit.entry(body, contour, convention.filter(|_| is_adapter))),
        }
        let mut function = unit.builder.function;
        // Most of what a gem offers never runs, and copying its code for the guards would double the compile time.
        let is_spare = mode == Mode::Library || self.is_conjectural(contour);
        function.compact = is_spare && (is_cold(self.sol, body) || mostly_calls(&function));
        if mode == Mode::Optimised {
            self.size += function.values.len();
            self.certain_size += if self.is_conjectural(contour) { 0 } else { function.values.len() };
        }
        let mut instructions = function.blocks.iter().flat_map(|block| &block.instructions);
        if instructions.any(|instruction| matches!(instruction.op, Op::New { .. } | Op::Unary(Unary::BoxFloat))) {
            self.allocating.insert(id);
        }
        // A debugger sets one breakpoint for a line, so under `-g` no pass may copy or move code.
        let optimise = mode != Mode::Generic && !is_adapter && !self.inspection.keeps_variables;
        Lowered { function, receiver, optimise }
    }

    /// Names the direct function of every library method, so that programs find them compiled.
    pub fn offer_library(&mut self) {
        for body in (0..self.sol.bodies.len() as u32).map(BodyId) {
            if self.sol.body(body).kind == BodyKind::Method && self.world.owners.contains_key(&body) {
                let direct = self.convention(body).is_some();
                self.world.function(if direct {
                    FunctionKey::Direct(body, None)
                } else {
                    FunctionKey::Entry(body, None)
                });
            }
        }
    }

    /// Checks `allocates: false` through every callee. A send may reach anything, so it counts.
    fn check_allocation(&mut self, first: usize, lowered: &[Lowered]) {
        for (id, root) in lowered.iter().enumerate() {
            let FunctionKey::Direct(body, _) = self.world.functions[first + id] else { continue };
            if self.world.signatures.get(&body).is_none_or(|signature| signature.allocates) {
                continue;
            }
            let mut seen = vec![FunctionId((first + id) as u32)];
            let mut next = 0;
            while let Some(&reached) = seen.get(next) {
                next += 1;
                let Some(Lowered { function, .. }) = lowered.get(reached.index().wrapping_sub(first)) else { continue };
                let callees = function.callees();
                if self.allocating.contains(&reached) || callees.contains(&Callee::Indirect) {
                    let message =
                        format!("{} must not allocate, but may do so in {}", root.function.name, function.name);
                    self.errors.push(Error::at(self.sol, body, self.sol.body(body).line, message));
                    break;
                }
                for callee in callees {
                    if let Callee::Direct(callee) = callee
                        && !seen.contains(&callee)
                    {
                        seen.push(callee);
                    }
                }
            }
        }
    }
}

impl Convention {
    fn reprs(&self) -> Vec<Repr> {
        let value_if = |wanted: bool| wanted.then_some(Repr::Value);
        value_if(self.receiver).into_iter().chain(self.parameters.iter().copied()).chain(value_if(self.block)).collect()
    }
}

impl Unit<'_, '_> {
    fn parameters(&self) -> Vec<Val> {
        self.builder.function.parameters().iter().map(|&parameter| parameter.into()).collect()
    }

    /// Starts the function's own activation, with all that is sure of its receiver.
    fn begin(&mut self, body: BodyId, contour: Option<ContourId>, receiver: Option<Val>) {
        let is_method = self.sol.body(body).kind == BodyKind::Method;
        let base = contour.filter(|_| is_method).and_then(|contour| self.shared.hints?.receiver(contour));
        let receiver = match (self.shared.fixed_receiver(body).filter(|_| is_method), receiver, base) {
            (Some(module), ..) => self.class(module),
            (_, Some(receiver), Some(base)) => self.narrowed(receiver, base),
            (_, Some(receiver), None) => self.library_receiver(body, receiver),
            (None, None, _) => self.nil(),
        };
        self.add_activation(body, receiver, RETURN);
        self.activation_mut().contour = contour;
    }

    fn direct(&mut self, body: BodyId, contour: Option<ContourId>, convention: &Convention) {
        let mut values = self.parameters();
        let block = if convention.block { values.pop().map_or(Block::None, Block::Value) } else { Block::None };
        let receiver = convention.receiver.then(|| values.remove(0));
        self.begin(body, contour, receiver);
        if values.len() != formals(&self.sol.body(body).parameters).len() {
            self.fault("this method and its signature differ in their number of parameters");
        }
        self.set_parameters(0, values);
        (self.activation_mut().block, self.activation_mut().result) = (block, convention.result);
        self.run(0, &self.sol.body(body).code);
    }

    /// A method or block with the generic convention. With `direct`, it only binds and goes there.
    fn entry(&mut self, body: BodyId, contour: Option<ContourId>, direct: Option<Convention>) -> Option<()> {
        let source = self.sol.body(body);
        let values = self.parameters();
        let [receiver, callable, shape, block] = [values[0], values[1], Val::small(values[2].value), values[3]];
        self.begin(body, contour, Some(receiver));
        let proc = (source.kind == BodyKind::Block).then_some(callable);
        let activation = self.activation_mut();
        activation.block = Block::Value(block);
        activation.context = Some(callable.value);
        activation.outer = proc.map_or(Outer::None, |proc| Outer::Proc(proc.value));
        if source.parameters.forwards {
            activation.forwarded = Some(Arguments::Registers { shape, registers: values[4..].to_vec() });
        } else {
            self.bind_generic(proc, shape, &values[4..])?;
        }
        let Some(convention) = direct else {
            self.run(0, &source.code);
            return Some(());
        };
        let bound = formals(&source.parameters).into_iter().map(|index| self.activation().variables[index as usize]);
        let operands =
            convention.receiver.then_some(receiver).into_iter().chain(bound).chain(convention.block.then_some(block));
        let operands: Vec<_> = operands.map(|operand| operand.value).collect();
        let function = self.shared.world.function(FunctionKey::Direct(body, contour));
        self.builder.end(End::TailCall(Callee::Direct(function)), &operands, []);
        Some(())
    }

    /// A file or a class body, which takes `self` and its Scope.
    fn class_body(&mut self, body: BodyId, contour: Option<ContourId>, is_preamble: bool) {
        let values = self.parameters();
        self.begin(body, contour, Some(values[0]));
        self.activation_mut().context = Some(values[1].value);
        let code = &self.sol.body(body).code;
        let Some((_, count)) = self.shared.plan.preamble.filter(|&(main, _)| main == body) else {
            return self.run(0, code);
        };
        let all = statements(code);
        let (preamble, rest) = all.split_at(count);
        self.run_with(0, |unit| {
            let own = if is_preamble { preamble } else { rest };
            let last = own.iter().try_fold(unit.nil(), |_, statement| unit.statement(statement));
            rest.first().filter(|_| is_preamble).map_or(Some(()), |next| unit.arm_before(next))?;
            last
        });
    }

    fn initializer(&mut self, body: BodyId, assignment: u32) {
        let receiver = self.class(self.world().owners[&body]);
        self.begin(body, None, Some(receiver));
        let statement = statements(&self.sol.body(body).code).into_iter().find(|statement| statement.id == assignment);
        let Some(Kind::SetConstant { value, .. }) = statement.map(|statement| &statement.kind) else {
            unreachable!("an initializer names an assignment")
        };
        let computed = self.join();
        self.activation_mut().finish = Exit { join: Some(computed), depth: 0 };
        self.run(0, value);
        if let Some(value) = self.place(computed) {
            let entry = self.builder.object(self.world().constant_entries[&assignment]);
            self.store_word(entry, self.world().space.slot("Parfait::ConstantEntry", "constant_value"), value);
            self.leave(RETURN, value);
        }
    }
}
