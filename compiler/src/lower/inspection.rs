//! What lowering records for `solder explain` and for `-g`. Nothing here happens unless it is asked for.

use rustc_hash::FxHashMap;
use solder_parfait::layout::{message, message_type};
use solder_risc::{Access, Binary, FunctionId, Op, Position, PositionId, Region, Repr, Value, Width};
use solder_sol::{BodyId, Name, Variable};

use super::calls::{Arguments, Call};
use super::values::Val;
use super::{ActivationId, Mode, Outer, Unit};
use crate::facts::Capture;
use crate::infer::Expectation;
use crate::world::binding::Binding;
use crate::world::declarations::statements;
use crate::world::{Implementation, Visibility};

#[derive(Default)]
pub struct Inspection {
    /// Whether to fill `sends`.
    pub explains: bool,
    /// Whether to copy each variable of the program's into the Message, and fill `scopes`.
    pub keeps_variables: bool,
    pub sends: Vec<DynamicSend>,
    pub scopes: FxHashMap<ScopeKey, Scope>,
    function: FunctionId,
    /// For each activation of the function that keeps its variables: its scope, and the end of the Message.
    keeping: FxHashMap<ActivationId, (ScopeKey, Value)>,
}

/// A send that is expected to go through its cache.
pub struct DynamicSend {
    pub function: FunctionId,
    pub position: PositionId,
    pub name: Name,
    pub reason: Reason,
    pub receiver: Expectation,
    /// Inference saw it run, on something other than `nil`, and it is no mere call of a Proc.
    pub was_foreseen: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    GenericCode,
    RunsOnce,
    NotExpectedToRun,
    UnknownReceiver,
    ManyTypes,
    NoMethod,
    NotPublic,
    Splat,
    NeedsScope,
    /// The method is known and was inlined, but only its slow path is left.
    GivesUp,
}

/// A body in a function, and the call that it was inlined at. Two such never run one inside the other.
pub type ScopeKey = (FunctionId, BodyId, Option<PositionId>);

/// Words are counted back from the end of the Message, from one.
pub struct Scope {
    /// A word for each variable follows, and then one for `self`, for the Frame and for the Proc.
    first_word: u32,
    pub variables: Vec<KeptVariable>,
    /// For a function's own scope, the position of one instruction that runs once all its variables are there.
    pub ready: Option<PositionId>,
}

#[derive(Clone)]
pub struct KeptVariable {
    /// `self` is none.
    pub variable: Option<Variable>,
    pub word: u32,
    /// The variable is in an object: each of these is a word of the one that the last led to.
    pub path: Vec<u32>,
}

impl Inspection {
    pub(super) fn begin(&mut self, function: FunctionId) {
        self.function = function;
        self.keeping.clear();
    }
}

impl Unit<'_, '_> {
    pub(super) fn note_dynamic_send(&mut self, call: &Call, binding: Binding) {
        if !self.shared.inspection.explains || self.cold {
            return;
        }
        let known = self.known_type(call.receiver).map(|base| Expectation {
            types: vec![base],
            unknown: false,
            ..Expectation::default()
        });
        let expected = known.or_else(|| self.expected(call.site).cloned());
        let receiver = expected.unwrap_or(Expectation { types: Vec::new(), unknown: true, ..Expectation::default() });
        let obstacle = receiver.types.iter().find_map(|&base| {
            let Some(target) = self.world().target(self.sol, binding, base) else { return Some(Reason::NoMethod) };
            match target.method.implementation {
                _ if matches!(call.arguments, Arguments::Spread { .. }) => Some(Reason::Splat),
                Implementation::Body(body) if self.shared.needs_entry(body) => Some(Reason::NeedsScope),
                _ if binding.style == crate::world::Style::Public && target.method.visibility != Visibility::Public => {
                    Some(Reason::NotPublic)
                }
                _ => None,
            }
        });
        let reason = match obstacle {
            _ if self.mode != Mode::Optimised => Reason::GenericCode,
            _ if !self.repeated => Reason::RunsOnce,
            _ if self.unreached(call.site) => Reason::NotExpectedToRun,
            _ if receiver.types.len() > super::sends::MOST_GUARDS => Reason::ManyTypes,
            _ if receiver.unknown => Reason::UnknownReceiver,
            obstacle => obstacle.unwrap_or(Reason::GivesUp),
        };
        let was_foreseen = self.expected(call.site).is_some()
            && receiver.types != [self.world().core.nil]
            && self.text(binding.name) != "call";
        let (function, position) = (self.shared.inspection.function, self.builder.position);
        self.shared.inspection.sends.push(DynamicSend {
            function,
            position,
            name: binding.name,
            reason,
            receiver,
            was_foreseen,
        });
    }

    /// All this counts as part of the call, so that a debugger stops only when the variables are there.
    pub(super) fn prepare_and_keep_variables(&mut self) -> Option<()> {
        if !self.shared.inspection.keeps_variables || self.activation().library {
            return self.prepare_variables();
        }
        let called_at = self.activation().caller.map(|(_, position)| position);
        let own = std::mem::replace(&mut self.builder.position, called_at.unwrap_or(PositionId(0)));
        self.prepare_variables()?;

        let activation = self.activation();
        let key = (self.shared.inspection.function, activation.body, called_at);
        let proc = if let Outer::Proc(proc) = activation.outer { Some(proc) } else { None };
        let own_values = activation.variables.iter().map(|variable| Some(variable.value));
        let values: Vec<Option<Value>> = own_values.chain([activation.frame, proc]).collect();
        if !self.shared.inspection.scopes.contains_key(&key) {
            let first_word = self.builder.function.kept_words + 1;
            self.builder.function.kept_words += values.len() as u32;
            let variables = self.visible_variables(first_word);
            self.shared.inspection.scopes.insert(key, Scope { first_word, variables, ready: None });
        }
        let message = self.builder.emit(Op::CurrentMessage, &[], Repr::Word);
        let own_type = self.builder.load(self.raw_access(Width::Word, message::TYPE as i32), &[message]);
        let bytes = self.builder.load(self.raw_access(Width::Word, message_type::BYTES as i32), &[own_type]);
        let end = self.builder.binary(Binary::Add, message, bytes);
        self.shared.inspection.keeping.insert(self.current, (key, end));
        for (index, value) in (0..).zip(values) {
            value.inspect(|&value| self.keep_variable(index, value.into()));
        }
        if called_at.is_none() {
            self.mark_ready(key, own);
        }
        self.builder.position = own;
        Some(())
    }

    /// Keeps `self` once more, at the first statement's line and at a position that nothing else has.
    fn mark_ready(&mut self, key: ScopeKey, start: PositionId) {
        let (body, positions) = (self.sol.body(key.1), &mut self.builder.function.positions);
        let line = statements(&body.code).first().map_or(body.line, |statement| statement.line);
        positions.push(Position { line: line.max(1), ..positions[start.index()] });
        self.builder.position = PositionId(positions.len() as u32 - 1);
        self.shared.inspection.scopes.entry(key).and_modify(|scope| scope.ready = Some(self.builder.position));
        self.keep_variable(body.variables.len() as u32, self.self_value());
    }

    pub(super) fn keep_variable(&mut self, index: u32, value: Val) {
        if let Some(&(key, end)) = self.shared.inspection.keeping.get(&self.current) {
            let word = self.shared.inspection.scopes[&key].first_word + index;
            let access = self.raw_access(Width::Value, -(word as i32));
            self.builder.effect(Op::Store { access, barrier: false }, &[end, value.value]);
        }
    }

    fn raw_access(&self, width: Width, word: i32) -> Access {
        Access { width, region: Region::Raw, offset: word * self.world().space.layout().offset(1), shift: None }
    }

    /// The current activation's own variables, and those around it that its code can get at.
    fn visible_variables(&mut self, first_word: u32) -> Vec<KeptVariable> {
        let super::Activation { body, outer, ref facts, .. } = *self.activation();
        let facts = facts.clone();
        let count = self.sol.body(body).variables.len() as u32;
        let [self_word, frame_word, proc_word] = [0, 1, 2].map(|extra| first_word + count + extra);
        let mut found = vec![KeptVariable { variable: None, word: self_word, path: Vec::new() }];
        for index in (0..count).filter(|&index| facts.block_alias != Some(index)) {
            let (word, path) = match facts.framed[index as usize] {
                Some(place) => (frame_word, vec![1 + place]),
                None => (first_word + index, Vec::new()),
            };
            found.push(KeptVariable { variable: Some(Variable { body, index }), word, path });
        }
        match outer {
            Outer::None => {}
            Outer::Inlined(creator) => {
                let inspection = &self.shared.inspection;
                let around = inspection.keeping.get(&creator).map(|(key, _)| &inspection.scopes[key].variables);
                found.extend(around.into_iter().flatten().filter(|kept| kept.variable.is_some()).cloned());
            }
            Outer::Proc(_) => {
                let first = self.world().first_capture();
                for (word, &capture) in (first..).zip(&facts.captures) {
                    let mut add =
                        |variable, path| found.push(KeptVariable { variable: Some(variable), word: proc_word, path });
                    match capture {
                        Capture::Variable(variable) => add(variable, vec![word]),
                        Capture::Frame(body) => {
                            for (index, place) in (0..).zip(&self.shared.facts.of(self.sol, body).framed) {
                                place.inspect(|place| add(Variable { body, index }, vec![word, 1 + place]));
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        found
    }
}
