//! Reads a program's files and class bodies in the order in which they will run.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::layout::object;
use solder_parfait::{ClassId, ClassKind};
use solder_sol::{Arguments, BlockArgument, Body, BodyId, BodyKind, Expr, Kind, Name, Sol};

use super::{Opening, Plan, Record, UNSURE};
use crate::world::declarations::{Change, Context, Declarer, Default, derived_name, plain_call, statements, symbols};
use crate::world::folding::evaluate;
use crate::world::{ConstantValue, Implementation, View, Visibility, World};

const HOOKS: &[&str] = &[
    "inherited",
    "included",
    "extended",
    "prepended",
    "const_added",
    "append_features",
    "prepend_features",
    "extend_object",
];
const METHOD_HOOKS: &[&str] = &["method_added", "singleton_method_added", "method_undefined"];

/// One opening of a class, with what it gave the class.
pub struct Growth {
    pub class: ClassId,
    /// The class statement, if instances may exist from before it.
    pub reopening: Option<u32>,
    pub methods: Vec<Implementation>,
}

struct Reader<'a> {
    sol: &'a Sol,
    world: &'a mut World,
    plan: &'a mut Plan,
    main: BodyId,
    /// The epoch that declarations now belong to, and the last one that is complete.
    epoch: u32,
    complete: u32,
    /// The statements now being read may not run, or may run again.
    unsure: bool,
    has_hooks: bool,
    has_method_hooks: bool,
    /// The program neither defines an arithmetic operator that Integer or Float could get, nor sets constants by reflection.
    numbers_are_stock: bool,
    unsure_files: FxHashSet<BodyId>,
    /// How many statements could run code before each class was last opened.
    opened_after: FxHashMap<ClassId, usize>,
    growth: Vec<Growth>,
    /// How many of the statements so far do more than declare.
    effects: usize,
}

pub fn foresee(sol: &Sol, world: &mut World, plan: &mut Plan, main: BodyId, first_body: usize) -> Vec<Growth> {
    let methods = || sol.bodies[first_body..].iter().filter(|body| body.kind == BodyKind::Method);
    let defines = |names: &[&str]| methods().any(|body| names.contains(&sol.names.text(body.name)));
    let mut reader = Reader {
        sol,
        world,
        plan,
        main,
        epoch: 0,
        complete: 0,
        unsure: false,
        has_hooks: defines(HOOKS),
        has_method_hooks: defines(METHOD_HOOKS),
        numbers_are_stock: !sol.bodies[first_body..].iter().any(|body| meddles(sol, body)),
        unsure_files: unsure_files(sol, first_body),
        opened_after: FxHashMap::default(),
        growth: Vec::new(),
        effects: 0,
    };
    reader.file(main);
    // A file that is loaded from a method is read last, as one that may run at any time.
    reader.unsure = true;
    for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
        if body.kind == BodyKind::File {
            reader.file(BodyId(index as u32));
        }
    }
    reader.growth
}

fn meddles(sol: &Sol, body: &Body) -> bool {
    fn reflects(sol: &Sol, code: &Expr) -> bool {
        let is_number = |named: &Expr| matches!(named.kind, Kind::Constant { name, .. } if matches!(sol.names.text(name), "Integer" | "Float"));
        let mut found = matches!(&code.kind, Kind::Send(send) if match sol.names.text(send.name) {
            "const_set" | "remove_const" | "refine" => true,
            name => is_number(&send.receiver) && !matches!(name, "===" | "sqrt"),
        });
        code.each_operand(|operand| found = found || reflects(sol, operand));
        found
    }
    (body.kind == BodyKind::Class && matches!(sol.names.text(body.name), "Integer" | "Float"))
        || reflects(sol, &body.code)
}

/// The file that a statement requires.
fn required_file(sol: &Sol, statement: &Expr) -> Option<BodyId> {
    fn find(code: &Expr) -> Option<BodyId> {
        let mut found = if let Kind::RunFile(body) = code.kind { Some(body) } else { None };
        code.each_operand(|operand| found = found.or_else(|| find(operand)));
        found
    }
    let Kind::If { test, then, .. } = &statement.kind else { return None };
    matches!(&test.kind, Kind::Runtime(name, _) if sol.names.text(*name) == "first_require?").then(|| find(then))?
}

/// Whether a statement has a `return` or `next` that skips the rest of its body.
fn may_leave(sol: &Sol, code: &Expr) -> bool {
    fn returns(sol: &Sol, code: &Expr) -> bool {
        let block = code.nested_body().map(|body| sol.body(body)).filter(|body| body.kind == BodyKind::Block);
        let mut found = matches!(code.kind, Kind::Return(_)) || block.is_some_and(|block| returns(sol, &block.code));
        code.each_operand(|operand| found |= returns(sol, operand));
        found
    }
    fn finishes(code: &Expr) -> bool {
        let mut found = matches!(code.kind, Kind::Finish(_));
        code.each_operand(|operand| found |= finishes(operand));
        found
    }
    finishes(code) || returns(sol, code)
}

/// The files that something other than a plain `require` in a sure file can load.
fn unsure_files(sol: &Sol, first_body: usize) -> FxHashSet<BodyId> {
    fn loads(code: &Expr, found: &mut FxHashSet<BodyId>) {
        found.extend(if let Kind::RunFile(body) = code.kind { Some(body) } else { None });
        code.each_operand(|operand| loads(operand, found));
    }
    let mut unsure = FxHashSet::default();
    loop {
        let before = unsure.len();
        for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
            let sure = body.kind == BodyKind::File && !unsure.contains(&BodyId(index as u32));
            let others =
                statements(&body.code).into_iter().filter(|statement| !sure || required_file(sol, statement).is_none());
            others.for_each(|statement| loads(statement, &mut unsure));
        }
        if unsure.len() == before {
            return unsure;
        }
    }
}

impl<'a> Reader<'a> {
    fn file(&mut self, body: BodyId) {
        if self.plan.nestings.contains_key(&body) {
            return;
        }
        let unsure = self.unsure;
        self.unsure |= self.unsure_files.contains(&body);
        let default = Default::Visibility(Visibility::Private);
        self.body(
            body,
            Context {
                module: self.world.core.object,
                nesting: Vec::new(),
                default,
                view: View::Planned,
                top_level: true,
            },
        );
        self.unsure = unsure;
    }

    fn body(&mut self, body: BodyId, mut context: Context) {
        if self.sol.body(body).kind != BodyKind::Block {
            self.plan.nestings.insert(body, context.nesting.clone());
        }
        self.plan.epochs.insert(body, if self.unsure { 0 } else { self.complete });
        let own = if context.top_level {
            Some(self.world.core.main)
        } else {
            self.world.space.class(context.module).singleton
        };
        self.growth.extend(own.map(|class| Growth {
            class,
            reopening: None,
            methods: vec![Implementation::Body(body)],
        }));
        let unsure = self.unsure;
        for statement in statements(&self.sol.body(body).code) {
            let effects = self.effects;
            self.statement(body, statement, &mut context);
            if body == self.main && !self.unsure && self.effects == effects {
                self.plan.inert.insert(statement.id);
            }
            self.unsure |= body != self.main && may_leave(self.sol, statement);
        }
        self.unsure = unsure;
    }

    /// The epoch of a definition that is made now.
    fn declaring(&mut self) -> u32 {
        if self.unsure {
            return UNSURE;
        }
        self.epoch = self.complete + 1;
        self.epoch
    }

    /// Notes a statement that can run any code, and so ends the epoch.
    fn runs_code(&mut self, statement: &Expr) {
        self.effects += 1;
        if !self.unsure {
            self.plan.statements.insert(statement.id, (self.epoch, self.epoch > self.complete));
            self.complete = self.epoch;
            self.date_bodies(statement, self.epoch);
        }
    }

    fn date_bodies(&mut self, code: &Expr, epoch: u32) {
        self.plan.epochs.extend(code.nested_body().map(|body| (body, epoch)));
        code.each_operand(|operand| self.date_bodies(operand, epoch));
    }

    fn statement(&mut self, body: BodyId, statement: &'a Expr, context: &mut Context) {
        if let Some(file) = required_file(self.sol, statement) {
            self.effects += 1;
            return self.file(file);
        }
        let hooked = match (&statement.kind, plain_call(self.sol, statement)) {
            (Kind::Open { .. } | Kind::SetConstant { .. }, _) | (_, Some(("include" | "extend" | "prepend", ..))) => {
                self.has_hooks
            }
            _ => false,
        };
        if hooked || self.has_method_hooks {
            self.runs_code(statement);
        }
        let harmless = match (&statement.kind, plain_call(self.sol, statement)) {
            (Kind::Runtime(name, _), _) => {
                let name = self.sol.names.text(*name);
                self.effects += usize::from(name == "define_data");
                matches!(name, "note_scope" | "start_program" | "define_data")
            }
            (_, Some(("private_constant", _, names))) => symbols(names).is_some(),
            (kind, _) => matches!(kind, Kind::Nil),
        };
        if harmless || self.declaration(body, statement, context).is_some() {
            return;
        }
        if !(hooked || self.has_method_hooks) {
            self.runs_code(statement);
        }
        if let Kind::SetConstant { scope: None, name, .. } = statement.kind {
            self.assign(statement, context, name, ConstantValue::Computed(body, statement.id));
        }
        let unsure = std::mem::replace(&mut self.unsure, true);
        self.buried_declarations(body, statement, context);
        self.unsure = unsure;
    }

    /// Reads the definitions under an `if`, a `begin` and the like, which may or may not run.
    fn buried_declarations(&mut self, body: BodyId, code: &'a Expr, context: &mut Context) {
        let mut operands = Vec::new();
        code.each_operand(|operand| operands.push(operand));
        for operand in operands {
            match operand.kind {
                Kind::Open { .. } | Kind::Def { .. } | Kind::SetConstant { .. }
                    if self.declaration(body, operand, context).is_some() => {}
                Kind::SetConstant { scope: None, name, .. } => {
                    self.assign(operand, context, name, ConstantValue::Computed(body, operand.id))
                }
                _ => self.buried_declarations(body, operand, context),
            }
        }
    }

    fn declaration(&mut self, body: BodyId, statement: &'a Expr, context: &mut Context) -> Option<()> {
        match &statement.kind {
            Kind::Open { scope, superclass, body: inner } => {
                self.open(statement, scope.as_deref(), superclass.as_deref(), *inner, context)
            }
            Kind::OpenSingleton { object, body: inner } => {
                let class = self.class_named(object, context)?;
                let singleton = self.world.space.class(class).singleton?;
                self.plan.foreseen.insert(statement.id);
                self.body(*inner, Reader::inside(singleton, &context.nesting, true));
                Some(())
            }
            Kind::SetConstant { scope: None, name, value } => {
                let known = match value.kind {
                    _ if let Some(number) = self.number(statement, value, context) => number,
                    Kind::String { .. } | Kind::Nil | Kind::True | Kind::False => {
                        ConstantValue::Computed(body, statement.id)
                    }
                    _ => {
                        let qualified = self.qualified(self.container(context), *name);
                        ConstantValue::Class(
                            self.record(value, qualified, context).or_else(|| self.class_named(value, context))?,
                        )
                    }
                };
                self.assign(statement, context, *name, known);
                Some(())
            }
            _ => {
                let mut declarer = Declarer { sol: self.sol, world: self.world, context, changes: Vec::new() };
                let outcome = declarer.declare(statement);
                let changes = declarer.changes;
                let epoch = if outcome.is_some() { self.declaring() } else { UNSURE };
                changes.into_iter().for_each(|change| self.note(change, epoch));
                outcome?;
                self.date_bodies(statement, if self.unsure { 0 } else { epoch });
                self.foresee_all(statement);
                Some(())
            }
        }
    }

    /// A literal, or arithmetic that nothing is seen to change. The program confirms the latter.
    fn number(&mut self, statement: &Expr, value: &Expr, context: &Context) -> Option<ConstantValue> {
        let (world, plan, mut operators) = (&*self.world, &*self.plan, Vec::new());
        let mut constant = |mention: &Expr| {
            let (name, (module, value)) = match &mention.kind {
                Kind::Constant { scope: None, name } => {
                    (*name, world.lexical_constant(&context.nesting, *name, View::Planned)?)
                }
                Kind::Constant { scope: Some(scope), name } => {
                    let Kind::Constant { scope: None, name: outer } = scope.kind else { return None };
                    let (_, ConstantValue::Class(outer)) =
                        world.lexical_constant(&context.nesting, outer, View::Planned)?
                    else {
                        return None;
                    };
                    (*name, world.inherited_constant(outer, *name, View::Planned)?)
                }
                _ => return None,
            };
            let sure = plan.assignments_of(name) <= 1 && plan.constant_epochs.get(&(module, name)) != Some(&UNSURE);
            (sure && self.numbers_are_stock && matches!(value, ConstantValue::Integer(_) | ConstantValue::Float(_)))
                .then_some(value)
        };
        let number = evaluate(self.sol, value, &mut constant, &mut operators)
            .filter(|_| operators.is_empty() || self.numbers_are_stock)?;
        if matches!(value.kind, Kind::Send(_) | Kind::Constant { .. }) {
            self.plan.folded.insert(statement.id, number);
        }
        Some(number)
    }

    fn foresee_all(&mut self, code: &Expr) {
        self.plan.foreseen.insert(code.id);
        code.each_operand(|operand| self.foresee_all(operand));
    }

    fn note(&mut self, change: Change, epoch: u32) {
        match change {
            Change::Mixin(into, added) => self.plan.mixins.entry(into).or_default().push((added, epoch)),
            Change::Method(module, name) => {
                let latest = self.plan.method_epochs.entry((module, name)).or_default();
                *latest = epoch.max(*latest);
                let implementation = self.world.module(module).planned.methods[&name].implementation;
                match self.growth.iter_mut().rfind(|growth| growth.class == module) {
                    Some(growth) => growth.methods.push(implementation),
                    None => self.growth.push(Growth { class: module, reopening: None, methods: vec![implementation] }),
                }
            }
        }
    }

    fn class_named(&mut self, expression: &Expr, context: &mut Context) -> Option<ClassId> {
        Declarer { sol: self.sol, world: self.world, context, changes: Vec::new() }.class_named(expression)
    }

    fn container(&self, context: &Context) -> ClassId {
        context.nesting.first().copied().unwrap_or(self.world.core.object)
    }

    fn qualified(&self, container: ClassId, name: Name) -> String {
        let text = self.sol.names.text(name);
        if container == self.world.core.object {
            text.into()
        } else {
            format!("{}::{text}", self.world.space.class(container).name)
        }
    }

    fn inside(module: ClassId, nesting: &[ClassId], lexical: bool) -> Context {
        let nesting = lexical.then_some(module).into_iter().chain(nesting.iter().copied()).collect();
        Context {
            module,
            nesting,
            default: Default::Visibility(Visibility::Public),
            view: View::Planned,
            top_level: false,
        }
    }

    fn assign(&mut self, statement: &Expr, context: &Context, name: Name, value: ConstantValue) {
        self.assign_in(self.container(context), name, value);
        if !self.unsure {
            self.plan.foreseen.insert(statement.id);
        }
    }

    fn assign_in(&mut self, module: ClassId, name: Name, value: ConstantValue) {
        self.world.layer_mut(module, View::Planned).constants.insert(name, value);
        let epoch = self.declaring();
        let latest = self.plan.constant_epochs.entry((module, name)).or_default();
        *latest = epoch.max(*latest);
        *self.plan.assignments.entry(name).or_default() += 1;
    }

    fn add_class(&mut self, name: String, superclass: Option<ClassId>) -> ClassId {
        let kind = if superclass.is_some() { ClassKind::Class } else { ClassKind::Module };
        let class = self.world.add_class(name, kind, false);
        self.world.space.inherit(class, superclass);
        if self.unsure || superclass.is_some_and(|above| !self.plan.is_certain(above)) {
            self.plan.unsure_classes.insert(class);
        }
        self.growth.push(Growth { class, reopening: None, methods: Vec::new() });
        self.opened_after.insert(class, self.plan.statements.len());
        class
    }

    fn open(
        &mut self,
        statement: &Expr,
        scope: Option<&Expr>,
        superclass: Option<&'a Expr>,
        body: BodyId,
        context: &mut Context,
    ) -> Option<()> {
        let container = scope.map_or(Some(self.container(context)), |scope| self.class_named(scope, context))?;
        let source = self.sol.body(body);
        let is_class = source.kind == BodyKind::Class;
        let class = match self.world.own_constant(container, source.name, View::Planned) {
            Some(ConstantValue::Class(class))
                if is_class == (self.world.space.class(class).kind == ClassKind::Class) =>
            {
                let before = self.opened_after.insert(class, self.plan.statements.len());
                if before.is_some_and(|before| before < self.plan.statements.len()) && !self.unsure {
                    self.growth.push(Growth { class, reopening: Some(statement.id), methods: Vec::new() });
                }
                class
            }
            Some(_) => return None,
            None => {
                let name = self.qualified(container, source.name);
                let above = match superclass {
                    Some(named) => Some(
                        self.class_named(named, context)
                            .or_else(|| self.record(named, format!("{name}'s record"), context))?,
                    ),
                    None => is_class.then_some(self.world.core.object),
                };
                let space = &self.world.space;
                if above.is_some_and(|above| {
                    space.class(above).kind != ClassKind::Class || above == space.library_class("Class")
                }) {
                    return None;
                }
                let class = self.add_class(name, above);
                self.assign_in(container, source.name, ConstantValue::Class(class));
                class
            }
        };
        self.plan.openings.insert(statement.id, Opening { class, new_type: None });
        if !self.unsure {
            self.plan.foreseen.insert(statement.id);
        }
        self.body(body, Reader::inside(class, &context.nesting, true));
        Some(())
    }

    /// `Struct.new(:a, :b) do … end`, or the same with `Data.define`.
    fn record(&mut self, call: &'a Expr, name: String, context: &mut Context) -> Option<ClassId> {
        let Kind::Send(send) = &call.kind else { return None };
        let Arguments::Listed { positional, keywords } = &send.arguments else { return None };
        let above = self.class_named(&send.receiver, context)?;
        let is_struct = match (self.world.space.class(above).name.as_str(), self.sol.names.text(send.name)) {
            _ if !self.world.space.class(above).library => return None,
            ("Struct", "new") => true,
            ("Data", "define") => false,
            _ => return None,
        };
        let members = symbols(positional).filter(|members| members.len() == positional.len())?;
        let literal_options =
            keywords.iter().all(|(_, value)| matches!(value.kind, Kind::True | Kind::False | Kind::Nil));
        if !literal_options || matches!(send.block, Some(BlockArgument::Pass(_) | BlockArgument::Symbol(..))) {
            return None;
        }
        let class = self.add_class(name, Some(above));
        self.world.space.class_mut(class).slots =
            members.iter().map(|&member| format!("member {}", self.sol.names.text(member))).collect();
        let keyword_init = keywords.first().and_then(|(_, value)| match value.kind {
            Kind::Nil => None,
            _ => Some(matches!(value.kind, Kind::True)),
        });
        self.plan.records.insert(class, Record { members: members.clone(), keyword_init });
        self.plan.openings.insert(call.id, Opening { class, new_type: None });
        self.plan.foreseen.insert(call.id);

        let mut inside = Reader::inside(class, &context.nesting, false);
        let mut declarer = Declarer { sol: self.sol, world: self.world, context: &mut inside, changes: Vec::new() };
        for (word, &member) in (object::FIRST_SLOT..).zip(&members) {
            declarer.define(class, member, Implementation::SlotReader(word), Visibility::Public);
            if is_struct {
                let name = derived_name(self.sol, "", self.sol.names.text(member), "=");
                declarer.define(
                    class,
                    name,
                    Implementation::SlotWriter { word, checks_frozen: true },
                    Visibility::Public,
                );
            }
        }
        let (changes, epoch) = (declarer.changes, self.declaring());
        changes.into_iter().for_each(|change| self.note(change, epoch));
        if let Some(BlockArgument::Literal(block)) = send.block {
            self.body(block, inside);
        }
        Some(class)
    }
}
