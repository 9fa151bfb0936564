//! Foresees what a program's class bodies and files will define, and in which order.
//!
//! Statements that only declare something alternate with statements that can run any code. Each
//! run of declarations is an *epoch*. Code that is written in or after an epoch cannot run before
//! that epoch is complete, so it may rely on its definitions without a test, unless something
//! elsewhere in the program could change them. The runtime checks every such reliance.

mod exposure;
mod layouts;
pub mod patterns;
mod statements;
mod volatility;

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::{ClassId, ClassKind, TypeId};
use solder_sol::{BodyId, Expr, Kind, Name, Sol};

use crate::world::binding::module_body;
use crate::world::declarations::statements;
use crate::world::{ConstantValue, Implementation, View, World};

/// The epoch of a definition that may run at any time, or never.
const UNSURE: u32 = u32::MAX;

/// A class statement, or a `Struct.new`, whose class is built ahead.
#[derive(Clone, Copy)]
pub struct Opening {
    pub class: ClassId,
    /// The Type that new instances get from here on.
    pub new_type: Option<TypeId>,
}

/// A class that `Struct.new` or `Data.define` makes.
pub struct Record {
    pub members: Vec<Name>,
    pub keyword_init: Option<bool>,
}

pub struct ForeseenConstant {
    pub value: ConstantValue,
    /// The epoch from which it has this value for good, if there is one.
    pub settled: Option<u32>,
    /// The names on the way to it.
    pub names: Vec<Name>,
}

#[derive(Default)]
pub struct Plan {
    pub openings: FxHashMap<u32, Opening>,
    /// For each statement that can run any code: its epoch, and whether it is the first of that.
    pub statements: FxHashMap<u32, (u32, bool)>,
    /// The change of Type that an assignment makes while an object of this base is initialised.
    pub first_assignments: FxHashMap<(TypeId, u32), (TypeId, TypeId)>,
    pub records: FxHashMap<ClassId, Record>,
    /// The assignments of constants whose arithmetic has been done ahead.
    pub folded: FxHashMap<u32, ConstantValue>,
    /// The main file, and how many of its first statements only declare, and need none of its variables.
    pub preamble: Option<(BodyId, usize)>,
    /// The statement that follows those.
    pub after_preamble: Option<u32>,

    epochs: FxHashMap<BodyId, u32>,
    /// The modules that each foreseen class body or file is written in, the innermost first.
    nestings: FxHashMap<BodyId, Vec<ClassId>>,
    /// The expressions whose effect is foreseen.
    foreseen: FxHashSet<u32>,
    /// The statements of the main file that are sure to run once, run no code, and load no file.
    inert: FxHashSet<u32>,
    unsure_classes: FxHashSet<ClassId>,
    method_epochs: FxHashMap<(ClassId, Name), u32>,
    mixins: FxHashMap<ClassId, Vec<(ClassId, u32)>>,
    constant_epochs: FxHashMap<(ClassId, Name), u32>,
    assignments: FxHashMap<Name, u32>,
    volatile: volatility::Volatile,
}

impl Plan {
    /// Adds the program's classes to the world. Its bodies are those from `first_body` on.
    pub fn of_program(sol: &Sol, world: &mut World, main: BodyId, first_body: usize) -> Plan {
        let mut plan = Plan::default();
        let growth = statements::foresee(sol, world, &mut plan, main, first_body);
        layouts::lay_out(sol, world, &mut plan, &growth);
        plan.volatile = volatility::Volatile::of(sol, world, &plan, first_body);
        let doubtful = |class| world.space.lineage(class).any(|above| plan.volatile.doubtful_classes.contains(&above));
        plan.unsure_classes.extend(world.space.class_ids().filter(|&class| doubtful(class)));
        plan
    }

    /// Sets apart the statements that `crate::preamble` can run ahead.
    pub fn set_preamble_apart(&mut self, sol: &Sol, main: BodyId) {
        let all = statements(&sol.body(main).code);
        let count = all.iter().take_while(|statement| self.inert.contains(&statement.id)).count();
        self.preamble = Some((main, count));
        self.after_preamble = all.get(count).map(|statement| statement.id);
    }

    /// For code that is lowered before the rest of its program is known.
    pub fn of_unknown_program() -> Plan {
        let mut plan = Plan::default();
        plan.volatile.any_protected = true;
        plan
    }

    pub fn epoch_of(&self, sol: &Sol, body: BodyId) -> u32 {
        let mut outward = std::iter::successors(Some(body), |&body| sol.body(body).parent);
        outward.find_map(|body| self.epochs.get(&body).copied()).unwrap_or(0)
    }

    pub fn is_certain(&self, class: ClassId) -> bool {
        !self.unsure_classes.contains(&class)
    }

    pub fn may_be_protected(&self, name: Name) -> bool {
        self.volatile.may_be_protected(name)
    }

    pub fn assignments_of(&self, name: Name) -> u32 {
        self.assignments.get(&name).copied().unwrap_or(0)
    }

    /// `Struct.new` makes a class or a record, by its receiver. For a record it is `Class#new`.
    pub fn simplified(&self, sol: &Sol, world: &World, body: BodyId, receiver: Option<ClassId>) -> BodyId {
        let name = sol.body(body).name;
        let makes_record = sol.names.text(name) == "new"
            && crate::world::in_library(sol, body)
            && receiver.is_some_and(|class| {
                world.space.inherits(class, world.space.library_class("Struct"))
                    && world.space.lineage(class).any(|class| self.records.contains_key(&class))
            });
        let plain = || world.own_method(world.space.library_class("Class"), name, View::Stock);
        match makes_record.then(plain).flatten().map(|method| method.implementation) {
            Some(Implementation::Body(plain)) => plain,
            _ => body,
        }
    }

    /// The epoch from which a name reaches its foreseen method on a class for good, if there is one.
    pub fn settled(&self, world: &World, class: ClassId, name: Name) -> Option<u32> {
        let own = if let ClassKind::Singleton(of) = world.space.class(class).kind { of } else { class };
        if !self.is_certain(own) || self.volatile.method(world, class, name) {
            return None;
        }
        let mut epoch = 0;
        for ancestor in world.ancestors(class, View::Planned) {
            epoch = epoch.max(self.method_epochs.get(&(ancestor, name)).copied().unwrap_or(0));
            for &(added, mixed) in self.mixins.get(&ancestor).into_iter().flatten() {
                if world
                    .ancestors(added, View::Planned)
                    .any(|part| world.own_method(part, name, View::Planned).is_some())
                {
                    epoch = epoch.max(mixed);
                }
            }
        }
        (epoch != UNSURE).then_some(epoch)
    }

    pub fn nesting(&self, sol: &Sol, body: BodyId) -> Option<&[ClassId]> {
        self.nestings.get(&module_body(sol, body)?).map(Vec::as_slice)
    }

    /// What a mention of a constant in a body is foreseen to find.
    pub fn constant(&self, sol: &Sol, world: &World, body: BodyId, mention: &Expr) -> Option<ForeseenConstant> {
        let object = world.core.object;
        let (name, from, mut outer) = match &mention.kind {
            Kind::Object => {
                return Some(ForeseenConstant {
                    value: ConstantValue::Class(object),
                    settled: Some(0),
                    names: Vec::new(),
                });
            }
            Kind::Constant { scope: None, name } => {
                (*name, self.nesting(sol, body)?.first().copied().unwrap_or(object), None)
            }
            Kind::Constant { scope: Some(scope), name } => {
                let outer = self.constant(sol, world, body, scope)?;
                let ConstantValue::Class(from) = outer.value else { return None };
                (*name, from, Some(outer))
            }
            _ => return None,
        };
        let (module, value) = match outer {
            None => world.lexical_constant(self.nesting(sol, body)?, name, View::Planned)?,
            Some(_) => world
                .inherited_constant(from, name, View::Planned)
                .filter(|&(module, _)| module != object || from == object)?,
        };
        let mut epoch = self.constant_epochs.get(&(module, name)).copied().unwrap_or(0);
        let inherited = module != from && self.nesting(sol, body).is_none_or(|nesting| !nesting.contains(&module));
        if inherited && world.space.class(module).kind == ClassKind::Module {
            let mixins =
                world.ancestors(from, View::Planned).chain([object]).flat_map(|id| self.mixins.get(&id)).flatten();
            epoch = mixins.fold(epoch, |latest, &(_, mixed)| latest.max(mixed));
        }
        let shadowable = self.assignments_of(name) + u32::from(epoch == 0) > 1;
        let steady = epoch != UNSURE && !self.volatile.constant(name, shadowable, outer.is_some());
        let settled =
            outer.as_ref().map_or(Some(0), |outer| outer.settled).filter(|_| steady).map(|before| before.max(epoch));
        let mut names = outer.take().map_or(Vec::new(), |outer| outer.names);
        names.push(name);
        Some(ForeseenConstant { value, settled, names })
    }
}
