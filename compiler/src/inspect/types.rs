//! Each class with its successive Types, their slots, and the methods compiled for them.

use std::fmt::{self, Display};

use serde::Serialize;
use solder_parfait::{ClassId, ClassKind, TypeId};
use solder_sol::BodyId;

use super::slots::slot_names;
use super::{HEADING, LABEL, Selection};
use crate::Program;
use crate::world::{Implementation, View};

#[derive(Serialize)]
pub struct Class {
    name: String,
    /// Up to Object.
    ancestors: Vec<String>,
    types: Vec<Type>,
}

#[derive(Serialize)]
struct Type {
    name: String,
    bytes: i32,
    slots: Vec<Slot>,
    /// The variables that are set, in each Type that an instance goes on to as it sets them.
    successors: Vec<Vec<String>>,
    methods: Vec<String>,
}

#[derive(Serialize)]
struct Slot {
    offset: i32,
    name: String,
}

pub fn classes(program: &Program, selection: &Selection, bodies: &[BodyId]) -> Vec<Class> {
    let (world, space) = (&program.world, &program.world.space);
    let defines = |class: ClassId| {
        let mut methods = world.ancestors(class, View::Planned).flat_map(|ancestor| {
            let module = world.module(ancestor);
            module.planned.methods.values().chain(module.stock.methods.values())
        });
        methods.any(|method| matches!(method.implementation, Implementation::Body(body) if bodies.contains(&body)))
    };
    let shown = |&class: &ClassId| {
        let has_own = !world.module(class).planned.methods.is_empty();
        let own = has_own || (!space.class(class).library && space.class(class).kind == ClassKind::Class);
        let is_owner = bodies.iter().any(|body| world.owners.get(body) == Some(&class));
        !space.class(class).types.is_empty()
            && if selection.method.is_some() { is_owner || (own && defines(class)) } else { own || selection.library }
    };
    let describe = |class: ClassId| {
        let ancestors = world.ancestors(class, View::Planned).take_while(|&id| id != world.core.object);
        let ancestors = ancestors.filter(|&id| id != class && !matches!(space.class(id).kind, ClassKind::Singleton(_)));
        Class {
            name: space.class(class).name.clone(),
            ancestors: ancestors.map(|id| space.class(id).name.clone()).collect(),
            types: space.class(class).types.iter().map(|&base| describe_type(program, base)).collect(),
        }
    };
    space.class_ids().filter(shown).map(describe).collect()
}

fn describe_type(program: &Program, base: TypeId) -> Type {
    let space = &program.world.space;
    let words = space.type_of(base).words;
    let slot = |(word, name): (u32, &str)| Slot { offset: space.layout().offset(word), name: name.to_owned() };
    let later =
        space.type_ids().map(|id| space.type_of(id)).filter(|later| later.base == base && !later.set.is_empty());
    let compiled = program.world.functions[program.library_function_count()..].iter().zip(&program.functions);
    let mut bodies: Vec<BodyId> =
        compiled.filter(|(_, lowered)| lowered.receiver == Some(base)).map(|(key, _)| key.body()).collect();
    bodies.sort();
    bodies.dedup();
    Type {
        name: space.type_name(base),
        bytes: space.layout().offset(words.max(0) as u32),
        slots: (0..).zip(slot_names(space, base)).take(words.max(1) as usize).map(slot).collect(),
        successors: later.map(|later| later.set.clone()).collect(),
        methods: bodies.into_iter().map(|body| program.world.body_name(&program.sol, body)).collect(),
    }
}

impl Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ancestors: String = self.ancestors.iter().map(|name| format!(" < {name}")).collect();
        writeln!(out, "{HEADING}class {}{ancestors}{HEADING:#}", self.name)?;
        for Type { name, bytes, slots, successors, methods } in &self.types {
            writeln!(out, "  {LABEL}type {name}, {bytes} bytes{LABEL:#}")?;
            slots.iter().try_for_each(|slot| writeln!(out, "    {:>4}  {}", format!("+{}", slot.offset), slot.name))?;
            successors.iter().try_for_each(|set| writeln!(out, "    then with {}", set.join(" ")))?;
            methods.iter().try_for_each(|method| writeln!(out, "    compiled {method}"))?;
        }
        Ok(())
    }
}
