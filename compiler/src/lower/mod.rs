//! Lowers Sol to risc, inlining as it goes.
//!
//! An inlined method or block is one more *activation* in the function being built. Inference only
//! suggests what to inline: each guess is guarded, and a failed guard makes the generic send. So a
//! wrong suggestion costs speed, never a wrong answer.
//!
//! Lowering an expression gives `None` if control does not come out of it.

mod assumptions;
mod base_cases;
mod blocks;
mod calls;
mod checks;
mod cost;
mod definitions;
mod flow;
mod foreign;
mod functions;
pub mod inspection;
mod intrinsics;
mod isolation;
mod objects;
mod parameters;
mod primitives;
mod procs;
mod raw;
mod records;
mod reflection;
mod regions;
mod sends;
mod splats;
mod tables;
mod values;
mod variables;
mod wariness;
mod wide;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::{Address, ClassId, TypeId};
use solder_risc::{Builder, FunctionId, Position, PositionId, Repr, Value};
use solder_sol::{BodyId, Expr, Kind, Label, Sol, TABLE_LENGTH};

use self::blocks::{Block, Literal};
use self::calls::Arguments;
use self::flow::{Join, JoinId, Loop};
use self::regions::{Exit, Region, Target};
use self::values::{Condition, Known, Val};
use crate::Error;
use crate::facts::{FactTable, Facts};
use crate::infer::Hints;
use crate::plan::Plan;
use crate::world::binding::Site;
use crate::world::{ContourId, World, in_library};

pub use functions::Lowered;
pub use intrinsics::extreme_of_literal;
pub use splats::sole_splat;
pub use wariness::{moves_objects, polls};
pub use wide::wide_method;

/// Lowers the functions of the library, or of one program.
pub struct Lowering<'a> {
    sol: &'a Sol,
    world: &'a mut World,
    plan: &'a Plan,
    /// Absent on the generic path.
    hints: Option<&'a Hints>,
    facts: FactTable,
    sites: FxHashMap<u32, Site>,
    costs: cost::Costs,
    ignoring_class: FxHashMap<BodyId, bool>,
    /// How many risc values the optimised functions have so far, and those of them that are seen to run.
    size: usize,
    certain_size: usize,
    assumptions: assumptions::Assumptions,
    /// Integer literals that are not small, by their value and by their object.
    large_literals: FxHashMap<i128, Address>,
    large_values: FxHashMap<Address, i128>,
    /// The functions that allocate, for the check of `allocates: false`.
    allocating: FxHashSet<FunctionId>,
    /// Present if Regexp literals are to be compiled ahead.
    pub regexps: Option<crate::regexps::Regexps<'a>>,
    wariness: wariness::Wariness,
    /// Whether the library has `Parfait::Checks`.
    checked: bool,
    /// A call of one is being lowered, which reports the library's own lines.
    checking: bool,
    pub errors: Vec<Error>,
    pub inspection: inspection::Inspection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// A program's code, assuming nothing.
    Generic,
    /// The library's code for every program: it may rely on what no program can change.
    Library,
    /// Code for this program alone, which may rely on the plan.
    Optimised,
}

type ActivationId = usize;

/// Where a block finds the variables around it.
#[derive(Clone, Copy)]
enum Outer {
    None,
    Inlined(ActivationId),
    Proc(Value),
}

/// One run of a body within the function.
struct Activation {
    body: BodyId,
    facts: Rc<Facts>,
    library: bool,
    /// The variables that are not in the Frame, and then `self`.
    variables: Rc<Vec<Val>>,
    frame: Option<Value>,
    outer: Outer,
    /// The activation that called it or yielded to it, and from which position.
    caller: Option<(ActivationId, PositionId)>,
    line: u32,
    /// The library method, such as `public_send`, that its current call is made for.
    calls_through: Option<BodyId>,
    block: Block,
    forwarded: Option<Arguments>,
    /// The MethodEntry, Proc or Scope that the function was given.
    context: Option<Value>,
    result: Repr,
    finish: Exit,
    break_to: Option<Exit>,
    return_target: Option<usize>,
    /// Where `Risc.out_of_line` goes.
    give_up: Option<JoinId>,
    loops: FxHashMap<Label, Loop>,
    contour: Option<ContourId>,
    /// Every planned definition of this epoch or an earlier one has run.
    epoch: u32,
}

/// The function being built.
struct Unit<'a, 's> {
    shared: &'s mut Lowering<'a>,
    sol: &'a Sol,
    mode: Mode,
    builder: Builder,
    activations: Vec<Activation>,
    current: ActivationId,
    /// The code being written seldom runs.
    cold: bool,
    /// The code being written may run many times.
    repeated: bool,
    /// How many times the code being written is written, for the Types of the sends that it is inlined into.
    copies: usize,
    /// How many values the function had when code that runs once was last being written.
    size_outside_loops: usize,
    joins: Vec<Join>,
    regions: Vec<Region<'a>>,
    targets: Vec<Target>,
    literals: Vec<Literal>,
    /// The sends being lowered whose result is cut down to two words at once.
    masked: Vec<u32>,
    /// Set while code must have no effect: where to go in place of making a call.
    retreat: Option<JoinId>,
    /// The test behind each value that is `true` or `false` by a select.
    conditions: FxHashMap<Value, Condition>,
    positions: FxHashMap<Position, PositionId>,
}

impl<'a> Lowering<'a> {
    pub fn new(sol: &'a Sol, world: &'a mut World, plan: &'a Plan, hints: Option<&'a Hints>) -> Lowering<'a> {
        Lowering {
            checked: world.space.find_library_class("Parfait::Checks").is_some(),
            checking: false,
            sol,
            world,
            plan,
            hints,
            facts: FactTable::default(),
            sites: FxHashMap::default(),
            costs: cost::Costs::default(),
            ignoring_class: FxHashMap::default(),
            size: 0,
            certain_size: 0,
            assumptions: assumptions::Assumptions::default(),
            large_literals: FxHashMap::default(),
            large_values: FxHashMap::default(),
            allocating: FxHashSet::default(),
            regexps: None,
            wariness: wariness::Wariness::of_program(sol),
            errors: Vec::new(),
            inspection: inspection::Inspection::default(),
        }
    }

    fn site(&mut self, body: BodyId, expression: u32, send: &solder_sol::Send) -> Site {
        *self.sites.entry(expression).or_insert_with(|| self.world.site_of(self.sol, body, send))
    }
}

impl<'a> Unit<'a, '_> {
    fn world(&self) -> &World {
        self.shared.world
    }

    fn activation(&self) -> &Activation {
        &self.activations[self.current]
    }

    fn activation_mut(&mut self) -> &mut Activation {
        &mut self.activations[self.current]
    }

    fn text(&self, name: solder_sol::Name) -> &'a str {
        self.sol.names.text(name)
    }

    /// Reports a fault in the source, and goes on with `nil`.
    fn fault(&mut self, message: impl Into<String>) -> Val {
        let Activation { body, line, .. } = *self.activation();
        let error = Error::at(self.sol, body, line, message);
        if !self.shared.errors.contains(&error) {
            self.shared.errors.push(error);
        }
        self.nil()
    }

    /// What inference found, and the contour under which it knows the current activation.
    fn hints(&self) -> Option<(&'a Hints, ContourId)> {
        self.shared.hints.zip(self.activation().contour)
    }

    /// The Types that inference expects at an expression. `None` if it has no opinion.
    fn expected(&self, expression: u32) -> Option<&'a crate::infer::Expectation> {
        self.hints().and_then(|(hints, contour)| hints.expected(contour, expression))
    }

    /// The same for the subject of a test of its class, or of a pattern.
    fn tested(&self, expression: u32) -> Option<&'a crate::infer::Expectation> {
        self.hints().and_then(|(hints, contour)| hints.tested(contour, expression))
    }

    /// Whether inference looked at this activation and found that the expression never runs.
    fn unreached(&self, expression: u32) -> bool {
        self.activation().contour.is_some() && self.expected(expression).is_none()
    }

    /// The class or module that the current library code is written in.
    fn library_owner(&self) -> ClassId {
        self.world().owners[&crate::world::binding::home_body(self.sol, self.activation().body)]
    }

    fn library_type(&self, name: &str) -> TypeId {
        self.world().space.library_type(name)
    }

    fn mark(&mut self, line: u32) {
        self.activation_mut().line = line;
        self.builder.position = self.position(Address::NULL);
    }

    fn position(&mut self, location: Address) -> PositionId {
        let Activation { body, line, caller, .. } = *self.activation();
        let position = Position {
            file: self.sol.body(body).file.0,
            line,
            body: body.0,
            inlined_at: caller.map(|(_, at)| at),
            location,
        };
        let positions = &mut self.builder.function.positions;
        *self.positions.entry(position).or_insert_with(|| {
            positions.push(position);
            PositionId(positions.len() as u32 - 1)
        })
    }

    /// What a backtrace shows for a call that an activation makes now.
    fn location(&mut self, id: ActivationId) -> Address {
        let own = self.own_location(id);
        self.activations[id].calls_through.map_or(own, |method| self.shared.world.location(self.sol, method, 0, own))
    }

    fn own_location(&mut self, id: ActivationId) -> Address {
        let Activation { body, line, caller, library, .. } = self.activations[id];
        let called_at = caller.map_or(Address::NULL, |(caller, _)| self.location(caller));
        if !library || self.shared.checking {
            return self.shared.world.location(self.sol, body, line, called_at);
        }
        let source = self.sol.body(body);
        let shown = source.kind == solder_sol::BodyKind::Method
            && !crate::world::is_hidden(self.text(source.name))
            && !self.world().is_internal(self.world().owners[&body]);
        if shown { self.shared.world.location(self.sol, body, 0, called_at) } else { called_at }
    }

    fn expression(&mut self, expression: &'a Expr) -> Option<Val> {
        if self.activation().library {
            if self.world().declared.contains(&expression.id) {
                return Some(self.nil());
            }
        } else if self.shared.hints.is_some() {
            self.pass_checkpoint(expression)?;
        }
        if !self.repeated {
            self.size_outside_loops = self.builder.function.values.len();
        }
        let id = expression.id;
        match &expression.kind {
            Kind::Nil => Some(self.nil()),
            Kind::True => Some(self.boolean(true)),
            Kind::False => Some(self.boolean(false)),
            Kind::Unset => Some(self.unset()),
            Kind::SelfValue => Some(self.self_value()),
            Kind::Integer(number) => Some(self.integer(*number)),
            Kind::BigInteger { .. } if let Some(number) = self.constant_integer(expression) => {
                Some(self.any_integer(number))
            }
            Kind::BigInteger { negative, magnitude } => {
                let object = self.shared.world.site(id, |world| world.space.big_integer(*negative, magnitude));
                Some(self.typed_object(object, self.world().core.integer))
            }
            Kind::Float(number) => Some(self.float(*number)),
            Kind::Symbol(name) => Some(self.symbol(*name, self.activation().library)),
            Kind::String { bytes, encoding, frozen, chilled } => {
                let copier = if *chilled { "_chilled_copy" } else { "_literal_copy" };
                self.string(expression, bytes, *encoding, (!frozen).then_some(copier))
            }
            Kind::Array(items) if items.len() >= TABLE_LENGTH => self.table(expression, items).unwrap_or_else(|| {
                self.mark(expression.line);
                self.long_array(items.len(), |unit, index| unit.operand(&items[index]))
            }),
            Kind::Array(items) => {
                let items = self.operands(items)?;
                self.mark(expression.line);
                self.array(&items)
            }
            Kind::Local(variable) => {
                self.activation_mut().line = expression.line;
                self.read_variable(*variable)
            }
            Kind::SetLocal(variable, value) => {
                let value = self.expression(value)?;
                self.mark(expression.line);
                Some(self.assign_variable(*variable, value))
            }
            Kind::Ivar(name) => self.read_ivar(expression, *name).and_then(|value| self.isolate_variable(*name, value)),
            Kind::SetIvar(name, value) => {
                let value = self.operand(value)?;
                self.isolate_assignment("set_variable", self.self_value())?;
                self.write_ivar(expression, *name, value)
            }
            Kind::Global(name) => self.global(expression, *name, None),
            Kind::SetGlobal(name, value) => self.global(expression, *name, Some(value)),
            Kind::Constant { scope, name } => self
                .read_constant(expression, scope.as_deref(), *name)
                .and_then(|value| self.isolate_constant(expression, value)),
            Kind::SetConstant { scope, name, value } => {
                self.assign_constant(expression, scope.as_deref(), *name, value)
            }
            Kind::Object => Some(self.class(self.world().core.object)),
            Kind::Scope => Some(self.scope(self.current)),
            Kind::Sequence(items) => items.iter().try_fold(self.nil(), |_, item| self.statement(item)),
            Kind::If { test, then, otherwise } => self.conditional(test, then, otherwise),
            Kind::Same(left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                Some(self.test_value(solder_risc::Test::Equal, &[left, right], false))
            }
            Kind::Labeled(label, body) => self.labeled(*label, body),
            Kind::Leave(label, value) => {
                let value = self.expression(value)?;
                self.leave(self.activation().loops[label].exit, value)
            }
            Kind::Repeat(label) => {
                self.prolong_variables(self.current);
                self.poll()?;
                self.repeat(*label)
            }
            Kind::Finish(value) => {
                let value = self.expression(value)?;
                self.mark(expression.line);
                self.finish(self.current, value)
            }
            Kind::Return(value) => {
                let value = self.expression(value)?;
                self.mark(expression.line);
                self.return_from_block(value)
            }
            Kind::Break(value) => {
                let value = self.operand(value)?;
                self.mark(expression.line);
                self.break_from_block(value)
            }
            Kind::Try { body, exception, handler } => self.try_rescue(body, *exception, handler),
            Kind::Ensure { body, exception, cleanup } => self.ensure(body, *exception, cleanup),
            Kind::Once(value) => self.once(id, |unit| unit.operand(value)),
            Kind::Send(send) => self.send(expression, send),
            Kind::Super { arguments, block } => self.send_super(expression, arguments, block.as_ref()),
            Kind::Yield(arguments) => {
                let arguments = self.arguments(arguments, 0)?;
                self.mark(expression.line);
                let block = self.given_block();
                self.yield_to(id, block, arguments)
            }
            Kind::GivenBlock => {
                let block = self.given_block();
                self.materialise(block)
            }
            Kind::Runtime(name, operands) if self.text(*name).starts_with("c_") => {
                self.shortcut_step(expression, self.text(*name), operands)
            }
            Kind::Runtime(name, operands) => self.runtime_call(expression, *name, operands),
            Kind::Lambda(body) => {
                self.mark(expression.line);
                self.lambda(*body)
            }
            Kind::Def { singleton, body } => self.define_method(expression, singleton.as_deref(), *body),
            Kind::Open { scope, superclass, body } => {
                self.open_class(expression, scope.as_deref(), superclass.as_deref(), *body)
            }
            Kind::OpenSingleton { object, body } => self.open_singleton(expression, object, *body),
            Kind::RunFile(body) => {
                self.mark(expression.line);
                let definition = self.definition(*body);
                self.helper("Start", "run_file", &[definition])
            }
        }
    }

    /// An expression whose result must be a Ruby value.
    fn operand(&mut self, expression: &'a Expr) -> Option<Val> {
        let value = self.expression(expression)?;
        Some(self.convert(value, Repr::Value))
    }

    fn operands(&mut self, expressions: &'a [Expr]) -> Option<Vec<Val>> {
        expressions.iter().map(|expression| self.operand(expression)).collect()
    }

    /// Adds an activation, with every variable `nil`, without making it current.
    fn add_activation(&mut self, body: BodyId, receiver: Val, finish: Exit) -> ActivationId {
        let vacant = Val { known: Known::Vacant, ..self.nil() };
        let mut variables = vec![vacant; self.sol.body(body).variables.len()];
        variables.push(receiver);
        let caller = self.activations.get(self.current);
        let epoch = self.shared.plan.epoch_of(self.sol, body).max(caller.map_or(0, |caller| caller.epoch));
        self.activations.push(Activation {
            body,
            facts: self.shared.facts.of(self.sol, body),
            library: in_library(self.sol, body),
            variables: Rc::new(variables),
            frame: None,
            outer: Outer::None,
            caller: caller.map(|_| (self.current, self.builder.position)),
            line: self.sol.body(body).line,
            calls_through: None,
            block: Block::None,
            forwarded: None,
            context: None,
            result: Repr::Value,
            finish,
            break_to: None,
            return_target: None,
            give_up: None,
            loops: FxHashMap::default(),
            contour: None,
            epoch,
        });
        self.activations.len() - 1
    }

    /// Lowers the code of an activation whose parameters are bound. Control goes on at its `finish`.
    fn run(&mut self, id: ActivationId, code: &'a Expr) {
        self.run_with(id, |unit| unit.expression(code));
    }

    fn run_with(&mut self, id: ActivationId, code: impl FnOnce(&mut Self) -> Option<Val>) {
        let caller = (std::mem::replace(&mut self.current, id), self.builder.position);
        self.mark(self.activation().line);
        let result = self.prepare_and_keep_variables().and_then(|()| {
            if id == 0 || self.sol.body(self.activation().body).kind == solder_sol::BodyKind::Block {
                self.poll()?;
            }
            if !self.activation().facts.nested_returns {
                return code(self);
            }
            self.with_target(|unit, target, _| {
                unit.activation_mut().return_target = Some(target);
                code(unit)
            })
        });
        if let Some(result) = result {
            self.finish(id, result);
        }
        (self.current, self.builder.position) = caller;
    }

    fn finish(&mut self, id: ActivationId, value: Val) -> Option<Val> {
        let Activation { result, finish, outer, .. } = self.activations[id];
        // An inlined block's result may be raw, as long as nobody uses it.
        let value = if matches!(outer, Outer::Inlined(_)) { value } else { self.convert(value, result) };
        self.prolong_variables(id);
        self.leave(finish, value)
    }
}
