//! Calls of a method that is known: inlined, direct, or through its generic entry.

use solder_parfait::layout::object;
use solder_parfait::{ClassId, ClassKind, TypeId};
use solder_risc::{Callee, MAX_ARGUMENTS, Repr, Value};
use solder_sol::{BodyId, BodyKind, Expr, Kind, Name};

use super::blocks::Block;
use super::flow::JoinId;
use super::regions::Exit;
use super::values::{Known, Val};
use super::{ActivationId, Lowering, Mode, Unit};
use crate::binder::{Bound, bind, formals, may_mark};
use crate::facts::runs_once;
use crate::plan::patterns::takes_apart;
use crate::world::{ContourId, FunctionKey, Implementation, Method, View, in_library};

/// How many arguments the generic convention passes in registers.
pub const IN_REGISTERS: usize = 4;
/// The site of a call that is not in the source.
pub const NO_SITE: u32 = u32::MAX;

#[derive(Clone)]
pub enum Arguments {
    Listed {
        positional: Vec<Val>,
        keywords: Vec<(Name, Val)>,
    },
    /// An Array, and a Hash or `nil`.
    Spread {
        positional: Val,
        keywords: Val,
    },
    /// As they came by the generic convention.
    Registers {
        shape: Val,
        registers: Vec<Val>,
    },
}

#[derive(Clone)]
pub struct Call {
    /// The expression under which inference knows it.
    pub site: u32,
    pub receiver: Val,
    pub arguments: Arguments,
    pub block: Block,
}

/// Which values a method's direct function takes, in this order.
pub struct Convention {
    pub receiver: bool,
    pub parameters: Vec<Repr>,
    pub block: bool,
    pub result: Repr,
}

impl Arguments {
    pub fn none() -> Arguments {
        Arguments::positional(&[])
    }

    pub fn positional(values: &[Val]) -> Arguments {
        Arguments::Listed { positional: values.to_vec(), keywords: Vec::new() }
    }

    /// The values, if there are only positional ones.
    pub fn plain(&self) -> Option<&[Val]> {
        match self {
            Arguments::Listed { positional, keywords } if keywords.is_empty() => Some(positional),
            _ => None,
        }
    }
}

impl Lowering<'_> {
    /// Whether a method needs the MethodEntry that it was called through.
    pub(super) fn needs_entry(&mut self, body: BodyId) -> bool {
        let facts = self.facts.of(self.sol, body);
        facts.names_callee || (facts.needs_scope && !runs_once(self.sol, body))
    }

    /// `None` if the method can only be called by the generic convention.
    pub(super) fn convention(&mut self, body: BodyId) -> Option<Convention> {
        if let Some(signature) = self.world.signatures.get(&body) {
            let (parameters, result) = (signature.parameters.clone(), signature.result);
            return Some(Convention { receiver: false, parameters, block: false, result });
        }
        let source = &self.sol.body(body).parameters;
        let receiver = self.fixed_receiver(body).is_none();
        let block = self.facts.of(self.sol, body).uses_block;
        let parameters = vec![Repr::Value; formals(source).len()];
        let fits = usize::from(receiver) + parameters.len() + usize::from(block) <= MAX_ARGUMENTS;
        (fits && !source.forwards && !self.needs_entry(body)).then_some(Convention {
            receiver,
            parameters,
            block,
            result: Repr::Value,
        })
    }

    /// Whether a library's class method, or a function such as `raise`, has no use for `self`.
    fn ignores_class(&mut self, body: BodyId) -> bool {
        if let Some(&known) = self.ignoring_class.get(&body) {
            return known;
        }
        self.ignoring_class.insert(body, false);
        let owner = self.world.owners.get(&body).filter(|_| in_library(self.sol, body));
        let ignores = owner.is_some_and(|&owner| self.world.space.class(owner).kind != ClassKind::Class)
            && !self.needs_entry(body)
            && !self.uses_self(body, &self.sol.body(body).code);
        self.ignoring_class.insert(body, ignores);
        ignores
    }

    fn uses_self(&mut self, body: BodyId, code: &Expr) -> bool {
        let mut operands = Vec::new();
        code.each_operand(|operand| operands.push((body, operand)));
        operands.extend(code.nested_body().map(|nested| (nested, &*self.sol.body(nested).code)));
        match &code.kind {
            Kind::SelfValue | Kind::Super { .. } | Kind::Scope => return true,
            Kind::Send(send) if matches!(send.receiver.kind, Kind::SelfValue) => {
                if let Some(Implementation::Body(callee)) =
                    self.site(body, code.id, send).fixed.map(|it| it.implementation)
                    && self.ignores_class(callee)
                {
                    operands.retain(|(_, operand)| operand.id != send.receiver.id);
                }
            }
            _ => {}
        }
        operands.into_iter().any(|(body, operand)| self.uses_self(body, operand))
    }

    pub(super) fn fixed_receiver(&self, body: BodyId) -> Option<ClassId> {
        self.world.fixed_receiver(self.sol, body)
    }
}

impl<'a> Unit<'a, '_> {
    /// Evaluates the arguments but the first few.
    pub(super) fn arguments(&mut self, arguments: &'a solder_sol::Arguments, skipped: usize) -> Option<Arguments> {
        Some(match arguments {
            solder_sol::Arguments::Listed { positional, keywords } => Arguments::Listed {
                positional: positional[skipped..]
                    .iter()
                    .map(|argument| self.argument(argument))
                    .collect::<Option<_>>()?,
                keywords: keywords
                    .iter()
                    .map(|(name, value)| Some((*name, self.argument(value)?)))
                    .collect::<Option<_>>()?,
            },
            solder_sol::Arguments::Spread { positional, keywords } => Arguments::Spread {
                positional: self.operand(positional)?,
                keywords: keywords.as_ref().map_or(Some(self.nil()), |keywords| self.operand(keywords))?,
            },
            solder_sol::Arguments::Forward { .. } => self.activation().forwarded.clone().unwrap_or_else(|| {
                self.fault("`...` cannot be passed on from a block in the library");
                Arguments::none()
            }),
        })
    }

    fn argument(&mut self, expression: &'a Expr) -> Option<Val> {
        let value = self.expression(expression)?;
        let from_program = value.known == Known::Nothing && !self.activation().library;
        Some(if from_program { Val { known: Known::Set, ..value } } else { value })
    }

    /// The shape and registers of the generic convention.
    pub(super) fn registers(&mut self, arguments: Arguments) -> Option<(Val, Vec<Val>)> {
        let (positional, keywords) = match arguments {
            Arguments::Listed { positional, keywords } => (positional, keywords),
            Arguments::Registers { shape, registers } => return Some((shape, registers)),
            Arguments::Spread { .. } => unreachable!("the runtime passes spread arguments"),
        };
        let mut values: Vec<Val> = positional.into_iter().map(|value| self.convert(value, Repr::Value)).collect();
        if !keywords.is_empty() {
            values.push(self.keyword_hash(&keywords)?);
        }
        let shape = self.integer(2 * values.len() as i64 + i64::from(!keywords.is_empty()));
        Some((shape, if values.len() > IN_REGISTERS { vec![self.array(&values)?] } else { values }))
    }

    pub(super) fn generic_operands(
        &mut self,
        receiver: Val,
        callable: Val,
        arguments: Arguments,
        block: Val,
    ) -> Option<Vec<Value>> {
        let (shape, registers) = self.registers(arguments)?;
        Some([receiver, callable, shape, block].into_iter().chain(registers).map(|operand| operand.value).collect())
    }

    pub(super) fn keyword_hash(&mut self, pairs: &[(Name, Val)]) -> Option<Val> {
        if pairs.is_empty() {
            return self.helper("Arguments", "no_keywords", &[]);
        }
        if pairs.len() <= solder_sol::MOST_SIZED_PAIRS && !self.cold {
            let count = self.integer(pairs.len() as i64);
            let hash = self.helper("Runtime", "sized_hash", &[count])?;
            for (index, &(name, value)) in (0..).zip(pairs) {
                let operands = [hash, self.integer(index), self.symbol(name, false), self.convert(value, Repr::Value)];
                self.helper("Runtime", "put_pair", &operands)?;
            }
            return Some(hash);
        }
        let items: Vec<Val> = pairs
            .iter()
            .flat_map(|&(name, value)| [self.symbol(name, false), self.convert(value, Repr::Value)])
            .collect();
        let items = self.array(&items)?;
        self.helper("Arguments", "keywords", &[items])
    }

    /// Calls a method of a module in `Parfait`.
    pub(super) fn helper(&mut self, module: &str, name: &str, arguments: &[Val]) -> Option<Val> {
        self.helper_at(NO_SITE, module, name, arguments)
    }

    pub(super) fn helper_at(&mut self, site: u32, module: &str, name: &str, arguments: &[Val]) -> Option<Val> {
        let Some(method) = self.world().helper(self.sol, module, name) else {
            return Some(self.fault(format!("this needs `Parfait::{module}.{name}`, which the library does not have")));
        };
        let receiver = self.class(self.world().space.library_class(&format!("Parfait::{module}")));
        self.invoke(
            Call { site, receiver, arguments: Arguments::positional(arguments), block: Block::None },
            method,
            None,
            None,
        )
    }

    /// Calls the library's own method of a class.
    pub(super) fn library_call(&mut self, class: ClassId, receiver: Val, name: &str, arguments: &[Val]) -> Option<Val> {
        self.library_call_at(NO_SITE, class, receiver, name, arguments)
    }

    pub(super) fn library_call_at(
        &mut self,
        site: u32,
        class: ClassId,
        receiver: Val,
        name: &str,
        arguments: &[Val],
    ) -> Option<Val> {
        let Some(method) =
            self.sol.names.find(name).and_then(|name| self.world().lookup(class, name, View::Stock, None))
        else {
            return Some(self.fault(format!("this needs `{name}`, which the library does not have")));
        };
        self.invoke(
            Call { site, receiver, arguments: Arguments::positional(arguments), block: Block::None },
            method,
            None,
            None,
        )
    }

    /// Whether `invoke` can make this call without the method's entry.
    pub(super) fn can_invoke(&mut self, call: &Call, method: Method) -> bool {
        let count = call.arguments.plain().map(<[Val]>::len);
        match method.implementation {
            Implementation::Body(body) => {
                !matches!(call.arguments, Arguments::Spread { .. }) && !self.shared.needs_entry(body)
            }
            Implementation::Reader(_) | Implementation::SlotReader(_) => count == Some(0),
            Implementation::Writer(_) | Implementation::SlotWriter { .. } => count == Some(1),
            Implementation::Undefined => false,
        }
    }

    /// Calls a method that is sure to be the right one. `base` is the Type that it was found for.
    /// An inlined copy that gives up goes to `give_up`, if there is one.
    pub(super) fn invoke(
        &mut self,
        call: Call,
        method: Method,
        base: Option<TypeId>,
        give_up: Option<JoinId>,
    ) -> Option<Val> {
        let (receiver, first) = (call.receiver, call.arguments.plain().and_then(|values| values.first().copied()));
        match (method.implementation, first) {
            (Implementation::Body(body), _) => match self.intrinsic(&call, body) {
                Some(result) => result,
                None => {
                    let body = self.shared.plan.simplified(self.sol, self.world(), body, self.known_class(receiver));
                    self.call_body(call, body, base, give_up)
                }
            },
            (Implementation::Reader(name), None) => {
                let value = self.load_ivar(call.site, receiver, name)?;
                self.isolate_attribute(receiver, name, value)
            }
            (Implementation::Writer(name), Some(value)) => {
                self.isolate_attribute_assignment(receiver)?;
                self.store_ivar(call.site, receiver, name, value)
            }
            (Implementation::SlotReader(word), None) => {
                Some(self.access_slot(receiver.value, (method.home, word), None))
            }
            (Implementation::SlotWriter { word, checks_frozen }, Some(value)) => {
                if checks_frozen {
                    self.check_frozen(receiver)?;
                }
                let value = self.convert(value, Repr::Value);
                Some(self.access_slot(receiver.value, (method.home, word), Some(value)))
            }
            _ => Some(self.fault("this accessor is called with the wrong number of arguments")),
        }
    }

    pub(super) fn call_body(
        &mut self,
        mut call: Call,
        body: BodyId,
        base: Option<TypeId>,
        give_up: Option<JoinId>,
    ) -> Option<Val> {
        // To the linker, a class that is passed may be sent anything.
        if self.known_class(call.receiver).is_some() && self.shared.ignores_class(body) {
            call.receiver = self.nil();
        }
        if in_library(self.sol, body) && super::cost::is_cold(self.sol, body) {
            self.chill();
        }
        let parameters = &self.sol.body(body).parameters;
        let bound = match &call.arguments {
            Arguments::Listed { positional, keywords } if !parameters.forwards && !may_mark(parameters, keywords) => {
                bind(parameters, positional, keywords, true)
            }
            _ => None,
        };
        let contour = self.shared.hints.and_then(|hints| match in_library(self.sol, body) {
            true => hints.callee(self.activation().contour?, call.site, base, body),
            false => hints.method(body, base?),
        });
        let inlinable = bound.is_some() || (parameters.forwards && !matches!(call.arguments, Arguments::Spread { .. }));
        let is_whole = inlinable && self.should_inline(&call, body, contour, bound.as_deref().unwrap_or_default());
        let part = bound
            .as_deref()
            .filter(|_| !is_whole)
            .and_then(|bound| self.base_case_to_inline(&call, body, contour, bound));
        if !is_whole && part.is_none() {
            return self.call_out_of_line(call, body, contour, bound);
        }
        let (done, own_call) = (self.join(), self.join());
        if let Some(id) = self.enter_method(&call, body, contour, bound.clone(), done, give_up.unwrap_or(own_call)) {
            match part {
                Some(case) => self.run_with(id, |unit| unit.run_base_case(case, own_call)),
                None => self.run(id, &self.sol.body(body).code),
            }
        }
        if self.place(own_call).is_some() {
            if is_whole && self.arrivals(done).iter().any(|arrival| !arrival.cold) {
                self.chill();
            }
            let result = self.call_out_of_line(call, body, contour, bound);
            self.pass(done, result);
        }
        self.place(done)
    }

    fn enter_method(
        &mut self,
        call: &Call,
        body: BodyId,
        contour: Option<ContourId>,
        bound: Option<Vec<Bound<Val>>>,
        done: JoinId,
        give_up: JoinId,
    ) -> Option<ActivationId> {
        let convention = self.shared.convention(body);
        let values = self.realise(bound.unwrap_or_default())?;
        let values = self.converted(values, convention.as_ref());
        let receiver = self.shared.fixed_receiver(body).map_or(call.receiver, |module| self.class(module));
        let receiver = self.library_receiver(body, receiver);
        let id = self.add_activation(body, receiver, Exit { join: Some(done), depth: self.regions.len() });
        self.set_parameters(id, values);
        let activation = &mut self.activations[id];
        activation.block = call.block;
        activation.contour = contour;
        activation.give_up = Some(give_up);
        activation.result = convention.map_or(Repr::Value, |convention| convention.result);
        activation.forwarded = self.sol.body(body).parameters.forwards.then(|| call.arguments.clone());
        Some(id)
    }

    /// Adds what a library method's class says about its receiver.
    pub(super) fn library_receiver(&mut self, body: BodyId, receiver: Val) -> Val {
        let Some(&owner) = self.world().owners.get(&body).filter(|_| in_library(self.sol, body)) else {
            return receiver;
        };
        match self.world().space.class(owner).types.first() {
            Some(&base)
                if self.known_type(receiver).is_none()
                    && self.sol.body(body).kind == BodyKind::Method
                    && self.is_final(owner) =>
            {
                self.narrowed(receiver, base)
            }
            _ => receiver,
        }
    }

    /// Whether every instance of a class, or of a subclass, has its first Type as base.
    pub(super) fn is_final(&self, class: ClassId) -> bool {
        let space = &self.world().space;
        let internal = self.world().is_internal(class) && space.class(class).singleton.is_some();
        space.class(class).types.first().is_some_and(|&base| space.type_of(base).frozen)
            || (internal && !space.class_ids().any(|other| space.class(other).superclass == Some(class)))
    }

    fn converted(&mut self, values: Vec<Val>, convention: Option<&Convention>) -> Vec<Val> {
        let reprs = convention.into_iter().flat_map(|convention| convention.parameters.iter().copied());
        values
            .into_iter()
            .zip(reprs.chain(std::iter::repeat(Repr::Value)))
            .map(|(value, repr)| self.convert(value, repr))
            .collect()
    }

    fn call_out_of_line(
        &mut self,
        call: Call,
        body: BodyId,
        contour: Option<ContourId>,
        bound: Option<Vec<Bound<Val>>>,
    ) -> Option<Val> {
        if let Some(retreat) = self.retreat {
            return self.jump(retreat);
        }
        let library = in_library(self.sol, body);
        let contour = contour.filter(|_| !library);
        if let Some((bound, convention)) = bound.zip(self.shared.convention(body)) {
            let values = self.realise(bound)?;
            let mut operands: Vec<Val> = convention.receiver.then_some(call.receiver).into_iter().collect();
            operands.extend(self.converted(values, Some(&convention)));
            if convention.block {
                operands.push(self.materialise(call.block)?);
            }
            let operands: Vec<Value> = operands.iter().map(|operand| operand.value).collect();
            let function = self.shared.world.function(FunctionKey::Direct(body, contour));
            return Some(self.emit_call(Callee::Direct(function), &operands, convention.result).into());
        }
        if self.world().signatures.contains_key(&body) {
            return Some(self.fault("these arguments do not fit the method's signature"));
        }
        let (block, nil) = (self.materialise(call.block)?, self.nil());
        let function = self.shared.world.function(FunctionKey::Entry(body, contour));
        if let Arguments::Spread { positional, keywords } = call.arguments {
            let code = self.builder.function.constant(Repr::Word, solder_risc::Constant::Code(function));
            let code = self.builder.unary(solder_risc::Unary::FromBits, code).into();
            return self.helper("Dispatch", "enter", &[code, call.receiver, nil, block, positional, keywords]);
        }
        let operands = self.generic_operands(call.receiver, nil, call.arguments, block)?;
        Some(self.emit_call(Callee::Direct(function), &operands, Repr::Value).into())
    }

    pub(super) fn check_frozen(&mut self, object: Val) -> Option<()> {
        let thawed = self.join();
        let own_type = self.load_word(object.value, object::TYPE);
        let frozen = self.load_slot("Parfait::Type", own_type.value, "frozen_type");
        if self.guard(solder_risc::Test::Truthy, &[frozen], thawed).is_some() {
            self.chill();
            self.helper("Errors", "check_frozen", &[object]).and_then(|_| self.unreachable());
        }
        self.place(thawed).map(drop)
    }

    pub(super) fn runtime_call(&mut self, expression: &'a Expr, name: Name, operands: &'a [Expr]) -> Option<Val> {
        let keys = operands.get(1);
        let operands: Vec<Val> = operands.iter().map(|operand| self.operand(operand)).collect::<Option<_>>()?;
        self.mark(expression.line);
        if self.mode == Mode::Optimised && self.unreached(expression.id) {
            self.chill();
        }
        if let Some(compiled) = self.foreseen_regexp(expression) {
            return self.helper("Runtime", "foreseen_regexp", &[operands[0], operands[1], compiled]);
        }
        self.isolate_runtime_call(name, &operands)?;
        if takes_apart(self.sol, name) {
            return self.take_apart(expression, self.text(name), keys, &operands);
        }
        let (module, method) = crate::world::helper_path(self.text(name));
        self.helper_at(expression.id, module, method, &operands)
    }

    fn foreseen_regexp(&mut self, expression: &'a Expr) -> Option<Val> {
        crate::regexps::is_literal(self.sol, expression).then_some(())?;
        let body = self.activation().body;
        let likely = self.activation().contour.is_some() && !self.unreached(expression.id);
        let compiled = self.shared.regexps.as_mut()?.foresee(self.shared.world, body, expression, likely)?;
        Some(self.object(compiled))
    }
}
