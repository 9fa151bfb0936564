//! Gives each of a program's classes its Types: a slot for every variable that its methods assign,
//! a new Type when a reopening adds some, and the Types that `initialize` takes an object through.

use solder_parfait::layout::object;
use solder_parfait::{Address, ClassId, ClassKind, MAIN_VARIABLES, TypeId};
use solder_sol::{BodyId, BodyKind, Expr, Kind, Name, Sol};

use super::Plan;
use super::statements::Growth;
use crate::world::{Implementation, Method, View, World, in_library};

pub fn lay_out(sol: &Sol, world: &mut World, plan: &mut Plan, growth: &[Growth]) {
    let planned: Vec<ClassId> =
        world.space.class_ids().filter(|&id| !world.space.class(id).library || id == world.core.main).collect();
    let mut chains = Vec::new();
    for class in planned.into_iter().filter(|&id| world.space.class(id).kind != ClassKind::Module).collect::<Vec<_>>() {
        let mut initialisation = Initialisation { sol, world, class, assignments: Vec::new(), entered: Vec::new() };
        initialisation
            .method(sol.names.find("initialize").and_then(|name| world.lookup(class, name, View::Planned, None)));
        let assignments = initialisation.assignments;

        // What a file defines is there for every object, but seldom sent to any other than the main one.
        let is_main = class == world.core.main;
        let ancestors: Vec<ClassId> =
            world.ancestors(class, View::Planned).filter(|&id| is_main || id != world.core.object).collect();
        let (later, first): (Vec<&Growth>, Vec<&Growth>) = growth
            .iter()
            .filter(|part| ancestors.contains(&part.class))
            .partition(|part| part.class == class && part.reopening.is_some());
        let mut layout = Vec::new();
        first.iter().for_each(|part| add_variables(sol, part, &mut layout));
        layout.sort_by_key(|name| assignments.iter().position(|(_, assigned)| assigned == name).unwrap_or(usize::MAX));
        // The variables of a Proc would lie where its captures do.
        if world.space.inherits(class, world.class_of(world.core.proc)) {
            layout.clear();
        }
        if is_main {
            layout.truncate(MAIN_VARIABLES);
            if layout.is_empty() {
                continue;
            }
        }
        let texts = |layout: &[Name]| layout.iter().map(|&name| sol.names.text(name).to_owned()).collect();
        let mut bases = vec![world.space.add_layout(class, texts(&layout))];
        for part in later {
            let before = layout.len();
            add_variables(sol, part, &mut layout);
            if let Some(opening) =
                part.reopening.and_then(|statement| plan.openings.get_mut(&statement)).filter(|_| layout.len() > before)
            {
                bases.push(world.space.add_layout(class, texts(&layout)));
                opening.new_type = bases.last().copied();
            }
        }
        chains.extend(bases.into_iter().map(|base| (base, assignments.clone())));
    }
    world.space.place();
    let main = world.space.variable(world.space.library_class("Parfait::Objects"), "@main");
    let main = Address(world.space.image.word(main, 1) as u64);
    world.space.image.set_word(main, object::TYPE, world.space.type_of(world.main_type()).object.bits());
    for (base, assignments) in chains {
        add_chain(sol, world, plan, base, &assignments);
    }
}

fn add_variables(sol: &Sol, part: &Growth, layout: &mut Vec<Name>) {
    fn assigned(sol: &Sol, code: &Expr, found: &mut Vec<Name>) {
        code.each_operand(|operand| assigned(sol, operand, found));
        found.extend(if let Kind::SetIvar(name, _) = code.kind { Some(name) } else { None });
        if let Some(block) = code.nested_body().map(|body| sol.body(body)).filter(|body| body.kind == BodyKind::Block) {
            assigned(sol, &block.code, found);
        }
    }
    let mut found = Vec::new();
    for implementation in &part.methods {
        match *implementation {
            Implementation::Body(body) if !in_library(sol, body) => assigned(sol, &sol.body(body).code, &mut found),
            Implementation::Writer(name) => found.push(name),
            _ => {}
        }
    }
    for name in found {
        if !layout.contains(&name) {
            layout.push(name);
        }
    }
}

fn add_chain(sol: &Sol, world: &mut World, plan: &mut Plan, base: TypeId, assignments: &[(u32, Name)]) {
    let mut before = base;
    for &(site, name) in assignments {
        let text = sol.names.text(name);
        if !world.space.type_of(base).layout.iter().any(|variable| variable == text) {
            break;
        }
        let after = world.space.add_successor(before, text);
        plan.first_assignments.insert((base, site), (before, after));
        before = after;
    }
}

/// Follows `initialize` to find which variables it always assigns, and in which order.
struct Initialisation<'a> {
    sol: &'a Sol,
    world: &'a World,
    class: ClassId,
    assignments: Vec<(u32, Name)>,
    entered: Vec<BodyId>,
}

impl Initialisation<'_> {
    fn method(&mut self, method: Option<Method>) {
        if let Some(method @ Method { implementation: Implementation::Body(body), .. }) = method
            && !in_library(self.sol, body)
            && !self.entered.contains(&body)
        {
            self.entered.push(body);
            self.code(&self.sol.body(body).code, method);
        }
    }

    fn assign(&mut self, site: u32, name: Name) {
        if self.assignments.iter().all(|&(_, earlier)| earlier != name) {
            self.assignments.push((site, name));
        }
    }

    fn code(&mut self, code: &Expr, within: Method) {
        match &code.kind {
            Kind::If { test, .. } => return self.code(test, within),
            Kind::Labeled(..) => return,
            _ => code.each_operand(|operand| self.code(operand, within)),
        }
        match &code.kind {
            Kind::SetIvar(name, _) => self.assign(code.id, *name),
            Kind::Super { .. } => {
                self.method(self.world.lookup(self.class, within.original_name, View::Planned, Some(within.home)))
            }
            Kind::Send(send) if matches!(send.receiver.kind, Kind::SelfValue) => {
                match self.world.lookup(self.class, send.name, View::Planned, None) {
                    Some(Method { implementation: Implementation::Writer(name), .. }) => self.assign(code.id, name),
                    method => self.method(method),
                }
            }
            _ => {}
        }
    }
}
