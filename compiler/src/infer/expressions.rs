//! Reads the code of one contour. An expression gives `None` if control is not expected to come out.

use solder_parfait::ClassId;
use solder_sol::{BodyId, BodyKind, Expr, Kind, Label, Name, Variable};

use super::atoms::{Atom, Field, Set};
use super::{Inference, Place};
use crate::world::binding::{home_body, is_risc};
use crate::world::{ConstantValue, ContourId, in_library};

/// How many contours may be under way at once; the worklist takes the rest.
const DEEPEST: usize = 120;

#[derive(Default)]
pub struct Reading {
    pub contour: ContourId,
    pub library: bool,
    /// What tests have shown of variables on the current path.
    narrowed: Vec<(Variable, Set)>,
    /// Temporaries, and the variables that they are copies of.
    copies: Vec<(Variable, Variable)>,
    left: Vec<(Label, Set)>,
    /// Some path has given a result.
    pub finished: bool,
    /// A fast path has been asked about something that is no number.
    pub met_other: bool,
    /// It has been asked about `nil`, which is an error.
    pub met_nil: bool,
    in_loop: bool,
    /// The outermost Array literal that is being read, and how deep inside it.
    table: Option<(u32, u32)>,
}

type Narrowing = Vec<(Variable, Set)>;

impl<'a> Inference<'a> {
    pub(super) fn analyse(&mut self, id: ContourId) {
        let contour = &mut self.contours[id.0 as usize];
        contour.entered = true;
        if !contour.stale {
            return;
        }
        if contour.running || self.depth > DEEPEST {
            return self.worklist.push(id);
        }
        (contour.stale, contour.running) = (false, true);
        let body = contour.body;
        let reading = Reading { contour: id, library: in_library(self.sol, body), ..Reading::default() };
        let outer = std::mem::replace(&mut self.reading, reading);
        self.depth += 1;
        if let Some(result) = self.expression(&self.sol.body(body).code) {
            self.write(self.result_cell(id), &result);
        }
        self.depth -= 1;
        self.reading = outer;
        self.contour_mut(id).running = false;
    }

    /// Analyses a contour that the current one calls or yields to.
    pub(super) fn enter(&mut self, id: ContourId) -> Set {
        let in_loop = self.reading.in_loop;
        self.findings().runs.insert((id, in_loop));
        self.analyse(id);
        self.read(self.result_cell(id))
    }

    /// Analyses a class body or a file.
    pub(super) fn run_body(&mut self, body: BodyId, receiver: Set) -> Set {
        let id = self.named.get(&(body, None)).copied().unwrap_or_else(|| self.add_contour(body, None, None));
        self.named.insert((body, None), id);
        self.write(self.self_cell(id), &receiver);
        self.analyse(id);
        Set::unknown()
    }

    /// The rows of a literal table count as made in one place.
    pub(super) fn site_key(&self, expression: u32) -> u32 {
        self.reading.table.map_or(expression, |(root, depth)| root | depth << 29)
    }

    pub(super) fn receiver(&mut self) -> Set {
        let home = self.home(self.reading.contour);
        let outward = std::iter::successors(Some(self.reading.contour), |&id| self.contour(id).outer);
        let rebound = outward.take_while(|&id| id != home).find(|&id| self.contour(id).rebound);
        let cell = match rebound {
            Some(block) => self.place(Place::Receiver(block)),
            None => self.self_cell(home),
        };
        self.read(cell)
    }

    pub(super) fn given_block(&mut self) -> Set {
        self.read(self.block_cell(self.home(self.reading.contour)))
    }

    pub(super) fn expect(&mut self, expression: u32, atoms: &Set) {
        let expectation = self.expectation(atoms);
        self.findings().expected.insert(expression, expectation);
    }

    pub(super) fn class_object(&self, class: ClassId) -> Set {
        self.world.type_of_class(class).map_or(Set::unknown(), Set::from)
    }

    pub(super) fn operands(&mut self, operands: &'a [Expr]) -> Option<Vec<Set>> {
        operands.iter().map(|operand| self.expression(operand)).collect()
    }

    /// A variable's atoms, `Unset` included.
    fn variable(&mut self, variable: Variable) -> Set {
        match self.reading.narrowed.iter().rfind(|(narrowed, _)| *narrowed == variable) {
            Some((_, atoms)) => atoms.clone(),
            None => self.read(self.variable_cell(self.reading.contour, variable)),
        }
    }

    /// An operand of a test for `Unset`, or an argument that the library passes on.
    pub(super) fn possibly_unset(&mut self, expression: &'a Expr) -> Option<Set> {
        if let Kind::Local(variable) = expression.kind {
            Some(self.variable(variable))
        } else {
            self.expression(expression)
        }
    }

    fn assign(&mut self, variable: Variable, value: &Set) {
        self.reading.narrowed.retain(|(narrowed, _)| *narrowed != variable);
        self.reading.copies.retain(|&(copy, original)| copy != variable && original != variable);
        self.write(self.variable_cell(self.reading.contour, variable), value);
    }

    pub(super) fn expression(&mut self, expression: &'a Expr) -> Option<Set> {
        let core = self.world.core;
        let (id, here) = (expression.id, self.reading.contour);
        Some(match &expression.kind {
            Kind::Nil => core.nil.into(),
            Kind::True => core.truth.into(),
            Kind::False => core.falsity.into(),
            Kind::Unset => Atom::Unset.into(),
            Kind::SelfValue => self.receiver(),
            Kind::Integer(_) | Kind::BigInteger { .. } => self.integer(self.constant_integer(expression).unwrap_or(0)),
            Kind::Float(_) => core.float.into(),
            Kind::Symbol(_) => core.symbol.into(),
            Kind::String { .. } => core.string.into(),
            Kind::Array(items) => {
                let outer = self.reading.table;
                self.reading.table = Some(outer.map_or((id, 1), |(root, depth)| (root, 2.min(depth + 1))));
                let items = self.operands(items);
                self.reading.table = outer;
                self.array_of(self.site_key(id), &items?)
            }
            Kind::Local(variable) => self.variable(*variable).filtered(|atom| atom != Atom::Unset),
            Kind::SetLocal(variable, source) => {
                let value = self.expression(source)?;
                self.assign(*variable, &value);
                self.reading.copies.extend(if let Kind::Local(original) = source.kind {
                    Some((*variable, original))
                } else {
                    None
                });
                value
            }
            Kind::Ivar(name) => self.ivar(id, *name, None),
            Kind::SetIvar(name, value) => {
                let value = self.expression(value)?;
                self.ivar(id, *name, Some(value))
            }
            Kind::Global(name) => {
                let cell = self.place(Place::Global(*name));
                self.read(cell).with(&Set::unknown())
            }
            Kind::SetGlobal(name, value) => self.assign_place(Place::Global(*name), value)?,
            Kind::Constant { .. } | Kind::Object => self.constant(expression)?,
            Kind::SetConstant { value, .. } => self.assign_place(Place::Constant(id), value)?,
            Kind::Scope => Set::unknown(),
            Kind::Sequence(items) => {
                let mut result = Some(core.nil.into());
                for item in items {
                    result = self.expression(item);
                    // All of a program's own code is read, in case the hope was wrong.
                    if result.is_none() && self.reading.library {
                        break;
                    }
                }
                result?
            }
            Kind::If { test, then, otherwise } => self.conditional(test, then, otherwise)?,
            Kind::Same(left, right) if matches!(right.kind, Kind::Unset) => self.is_unset(left)?,
            Kind::Same(left, right) => {
                let (value, nil) = (self.expression(left)?, Atom::Object(core.nil, 0));
                self.expression(right)?;
                match right.kind {
                    Kind::Nil => {
                        self.truths(value.has(nil) || value.has(Atom::Unknown), value.atoms().any(|atom| atom != nil))
                    }
                    _ => self.truths(true, true),
                }
            }
            Kind::Labeled(label, body) => {
                let in_loop = self.reading.in_loop;
                self.reading.in_loop |= repeats(body, *label);
                self.reading.narrowed.retain(|&(variable, _)| !assigns(body, variable));
                let before = self.reading.narrowed.clone();
                let result = self.expression(body);
                (self.reading.narrowed, self.reading.in_loop) = (before, in_loop);
                let left = self.reading.left.iter().filter(|(left, _)| left == label).map(|(_, atoms)| atoms.clone());
                left.chain(result).reduce(|all, atoms| all.with(&atoms))?
            }
            Kind::Leave(label, value) => {
                let value = self.expression(value)?;
                self.reading.left.push((*label, value));
                return None;
            }
            Kind::Repeat(_) => return None,
            Kind::Finish(value) => {
                let value = self.expression(value)?;
                self.reading.finished = true;
                self.write(self.result_cell(here), &value);
                return None;
            }
            Kind::Return(value) => {
                let value = self.expression(value)?;
                self.write(self.result_cell(self.home(here)), &value);
                // The block may be a lambda's, or a method's.
                if self.contour(here).rebound || self.lambdas.contains(&here) {
                    self.write(self.result_cell(here), &value);
                }
                return None;
            }
            // A block's `self` cell holds what it breaks with.
            Kind::Break(value) => {
                let value = self.expression(value)?;
                self.write(self.self_cell(here), &value);
                return None;
            }
            Kind::Try { body, exception, handler } => {
                let result = self.expression(body);
                self.assign(*exception, &Set::unknown());
                let handled = if self.reading.library { None } else { self.expression(handler) };
                result.into_iter().chain(handled).reduce(|all, atoms| all.with(&atoms)).unwrap_or_default()
            }
            Kind::Ensure { body, exception, cleanup } => {
                let result = self.expression(body);
                self.assign(*exception, &Set::unknown());
                self.expression(cleanup);
                result?
            }
            Kind::Once(value) => self.expression(value)?,
            Kind::Send(send) if self.reading.library && is_risc(self.sol, &send.receiver) => {
                self.primitive(id, send)?
            }
            Kind::Send(_) if let Some(number) = self.constant_integer(expression) => {
                self.expect(id, &core.integer.into());
                self.integer(number)
            }
            Kind::Send(send) => self.send(id, send)?,
            Kind::Super { arguments, block } => self.send_super(id, arguments, block.as_ref())?,
            Kind::Yield(arguments) => {
                let given = self.arguments(arguments, 0)?;
                let blocks = self.given_block();
                self.yield_to(id, &blocks, &given)
            }
            Kind::GivenBlock => self.given_block(),
            Kind::Runtime(name, operands) => self.runtime_call(id, *name, operands)?,
            Kind::Lambda(body) => {
                let block = self.block(*body);
                self.lambdas.insert(self.contour(here).findings.blocks[body]);
                block.into()
            }
            Kind::Def { .. } => core.symbol.into(),
            Kind::Open { body, .. } | Kind::OpenSingleton { body, .. } => {
                let opened = self.plan.nesting(self.sol, *body).and_then(|nesting| nesting.first());
                self.run_body(*body, opened.map_or(Set::unknown(), |&class| self.class_object(class)))
            }
            Kind::RunFile(body) => self.run_body(*body, self.main_object()),
        })
    }

    fn assign_place(&mut self, place: Place, value: &'a Expr) -> Option<Set> {
        let (value, cell) = (self.expression(value)?, self.place(place));
        self.write(cell, &value);
        Some(value)
    }

    pub(super) fn is_unset(&mut self, operand: &'a Expr) -> Option<Set> {
        let atoms = self.possibly_unset(operand)?;
        let loaded = !matches!(operand.kind, Kind::Local(_));
        Some(self.truths(atoms.has(Atom::Unset) || loaded, atoms.atoms().any(|atom| atom != Atom::Unset) || loaded))
    }

    fn ivar(&mut self, expression: u32, name: Name, assigned: Option<Set>) -> Set {
        let receiver = self.receiver();
        let field = if self.reading.library {
            let home = home_body(self.sol, self.contour(self.reading.contour).body);
            let word = self.world.space.find_slot(self.world.owners[&home], &self.sol.names.text(name)[1..]);
            match word.filter(|_| self.sol.body(home).kind == BodyKind::Method) {
                Some(word) => Field::Slot(word),
                None => return assigned.unwrap_or(Set::unknown()),
            }
        } else {
            self.expect(expression, &receiver);
            Field::Variable(name)
        };
        match assigned {
            Some(value) => {
                self.store(&receiver, field, &value);
                value
            }
            None => self.load(&receiver, field),
        }
    }

    fn constant(&mut self, mention: &'a Expr) -> Option<Set> {
        let body = self.contour(self.reading.contour).body;
        let value = match self.reading.library {
            true => self.world.library_constant(self.sol, &self.world.library_nesting(self.sol, body), mention),
            false => self.plan.constant(self.sol, self.world, body, mention).map(|foreseen| foreseen.value),
        };
        let (None, Kind::Constant { scope: Some(scope), name }) = (value, &mention.kind) else {
            return Some(self.constant_value(value));
        };
        let mut found = Set::default();
        for atom in self.expression(scope)?.atoms() {
            let class = self.type_of(atom).and_then(|base| self.world.class_with_type(base));
            let inherited =
                class.and_then(|class| self.world.inherited_constant(class, *name, crate::world::View::Planned));
            found.absorb(&self.constant_value(inherited.map(|(_, value)| value)));
        }
        Some(found)
    }

    fn constant_value(&mut self, value: Option<ConstantValue>) -> Set {
        let core = self.world.core;
        match value {
            Some(ConstantValue::Class(class)) => self.class_object(class),
            Some(ConstantValue::Integer(number)) => self.integer(number),
            Some(ConstantValue::Float(_)) => core.float.into(),
            Some(ConstantValue::Symbol(_)) => core.symbol.into(),
            Some(ConstantValue::Computed(body, assignment)) if !in_library(self.sol, body) => {
                let cell = self.place(Place::Constant(assignment));
                self.read(cell)
            }
            Some(ConstantValue::Computed(_, assignment)) => {
                self.world.type_of_constant(assignment).map_or(Set::unknown(), Set::from)
            }
            None => Set::unknown(),
        }
    }

    fn conditional(&mut self, test: &'a Expr, then: &'a Expr, otherwise: &'a Expr) -> Option<Set> {
        let (holds, fails) = self.condition(test);
        let mut results = Vec::new();
        for (path, arm) in [(holds, then), (fails, otherwise)] {
            if let Some(path) = path {
                self.take_arm(arm, path);
                let result = self.expression(arm);
                results.extend(result.map(|result| (result, std::mem::take(&mut self.reading.narrowed))));
            }
        }
        let (result, narrowed) = results.into_iter().reduce(|(left, one), (right, other)| {
            (left.with(&right), either(Some(one), Some(other)).unwrap_or_default())
        })?;
        self.reading.narrowed = narrowed;
        Some(result)
    }

    fn take_arm(&mut self, arm: &Expr, path: Narrowing) {
        self.reading.narrowed = path;
        self.findings().arms.insert(arm.id);
    }

    /// What is known where a condition holds and where it fails, for each that is expected.
    fn condition(&mut self, test: &'a Expr) -> (Option<Narrowing>, Option<Narrowing>) {
        let core = self.world.core;
        if let Kind::If { test, then, otherwise } = &test.kind {
            let (holds, fails) = self.condition(test);
            let mut outcome = (None, None);
            for (path, arm) in [(holds, then), (fails, otherwise)] {
                if let Some(path) = path {
                    self.take_arm(arm, path);
                    let (holds, fails) = self.condition(arm);
                    outcome = (either(outcome.0, holds), either(outcome.1, fails));
                }
            }
            return outcome;
        }
        let Some(value) = self.expression(test) else { return (None, None) };
        let falsy = |atom| atom == Atom::Object(core.nil, 0) || atom == Atom::Object(core.falsity, 0);
        let trusted = self.is_decisive(test);
        let may_hold = !trusted || value.atoms().any(|atom| !falsy(atom));
        let may_fail = !trusted || value.atoms().any(|atom| falsy(atom) || atom == Atom::Unknown);
        let (mut holds, mut fails) = (self.reading.narrowed.clone(), self.reading.narrowed.clone());
        if let Some((variable, passing, failing)) = self.split(test) {
            let copies =
                self.reading.copies.iter().filter(|&&(copy, _)| copy == variable).map(|&(_, original)| original);
            for variable in copies.chain([variable]) {
                holds.push((variable, passing.clone()));
                fails.push((variable, failing.clone()));
            }
        }
        (may_hold.then_some(holds), may_fail.then_some(fails))
    }

    /// Whether the atoms of a test say all that it can be. A variable or slot may also be `nil`
    /// from never having been assigned.
    fn is_decisive(&self, test: &Expr) -> bool {
        match &test.kind {
            Kind::True | Kind::False | Kind::Nil => true,
            Kind::Same(_, right) if matches!(right.kind, Kind::Unset) => true,
            _ if !self.reading.library => false,
            Kind::Same(value, right) if matches!(right.kind, Kind::Nil) => self.is_decisive(value),
            Kind::GivenBlock => true,
            Kind::Local(variable) => {
                let parameters = &self.sol.body(variable.body).parameters;
                parameters
                    .required
                    .iter()
                    .chain(&parameters.optional)
                    .chain(&parameters.block)
                    .any(|parameter| parameter.index == variable.index)
            }
            Kind::Send(send) => {
                is_risc(self.sol, &send.receiver)
                    || matches!(self.sol.names.text(send.name), "===" | "stock?" | "_lone?" | "_integers?")
            }
            _ => false,
        }
    }

    /// The variable that a test is about, with its atoms that pass and those that fail.
    fn split(&mut self, test: &'a Expr) -> Option<(Variable, Set, Set)> {
        let core = self.world.core;
        let class_of = |base| Some(self.world.class_of(base));
        let (operand, class, negated) = match &test.kind {
            Kind::Local(_) => (test, class_of(core.nil), true),
            Kind::Same(left, right) if matches!(right.kind, Kind::Nil) => (&**left, class_of(core.nil), false),
            Kind::Same(left, right) if matches!(right.kind, Kind::Unset) => (&**left, None, false),
            Kind::Send(send) => {
                let solder_sol::Arguments::Listed { positional, .. } = &send.arguments else { return None };
                match (self.sol.names.text(send.name), &positional[..]) {
                    ("small?", [operand]) => (operand, class_of(core.integer), false),
                    ("float?", [operand]) => (operand, class_of(core.float), false),
                    ("unset?", [operand]) => (operand, None, false),
                    ("nil?", []) => (&send.receiver, class_of(core.nil), false),
                    ("===", [operand]) => (operand, Some(self.class_named(&send.receiver)?), false),
                    ("is_a?" | "kind_of?", [class]) => (&send.receiver, Some(self.class_named(class)?), false),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let Kind::Local(variable) = operand.kind else { return None };
        let atoms = self.variable(variable);
        let passes = |atom| class.map_or(atom == Atom::Unset, |class| self.is_kind(atom, class));
        let mut passing = atoms.filtered(passes);
        // A test tells what an unknown value is.
        if let Some(class) = class.filter(|_| atoms.has(Atom::Unknown)) {
            passing.absorb(&self.world.space.class(class).types.first().map_or(Set::unknown(), |&base| base.into()));
        }
        let failing = atoms.filtered(|atom| !passes(atom));
        Some(if negated { (variable, failing, passing) } else { (variable, passing, failing) })
    }

    fn class_named(&mut self, expression: &'a Expr) -> Option<ClassId> {
        let atoms = matches!(expression.kind, Kind::Constant { .. }).then(|| self.constant(expression))??;
        atoms.atoms().next().and_then(|atom| self.world.class_with_type(self.type_of(atom)?))
    }

    pub(super) fn is_kind(&self, atom: Atom, class: ClassId) -> bool {
        let ancestors = |base| self.world.ancestors(self.world.class_of(base), crate::world::View::Planned);
        self.type_of(atom).is_some_and(|base| ancestors(base).any(|ancestor| ancestor == class))
    }
}

/// What is known where two paths meet.
fn either(one: Option<Narrowing>, other: Option<Narrowing>) -> Option<Narrowing> {
    match (one, other) {
        (Some(one), Some(other)) => {
            let latest = |path: &Narrowing, variable| {
                path.iter().rfind(|(narrowed, _)| *narrowed == variable).map(|(_, atoms)| atoms.clone())
            };
            let mut both = Narrowing::new();
            for &(variable, _) in &one {
                if latest(&both, variable).is_none() {
                    both.extend(
                        latest(&one, variable)
                            .zip(latest(&other, variable))
                            .map(|(one, other)| (variable, one.with(&other))),
                    );
                }
            }
            Some(both)
        }
        (one, other) => one.or(other),
    }
}

fn any_part(code: &Expr, wanted: &impl Fn(&Kind) -> bool) -> bool {
    let mut found = wanted(&code.kind);
    code.each_operand(|operand| found = found || any_part(operand, wanted));
    found
}

fn repeats(code: &Expr, label: Label) -> bool {
    any_part(code, &|kind| matches!(kind, Kind::Repeat(repeated) if *repeated == label))
}

fn assigns(code: &Expr, variable: Variable) -> bool {
    any_part(code, &|kind| matches!(kind, Kind::SetLocal(assigned, _) if *assigned == variable))
}
