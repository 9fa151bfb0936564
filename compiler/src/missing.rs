//! Warns of calls that are sure to reach a core method that the library still lacks.

use rustc_hash::FxHashSet;
use solder_parfait::{ClassId, ClassKind};
use solder_sol::{BodyId, BodyKind, Diagnostic, Expr, Kind, Send, Sol};

use crate::plan::Plan;
use crate::world::declarations::statements;
use crate::world::{ConstantValue, View, World};

/// `Parfait::Missing::METHODS`: on each line a module's name with `#` or `.`, and then names.
fn table<'a>(sol: &'a Sol, world: &World) -> Option<&'a str> {
    let module = world.space.library_class("Parfait::Missing");
    let ConstantValue::Computed(body, id) = world.own_constant(module, sol.names.find("METHODS")?, View::Stock)? else {
        return None;
    };
    let assignment = statements(&sol.body(body).code).into_iter().find(|statement| statement.id == id)?;
    let Kind::SetConstant { value, .. } = &assignment.kind else { return None };
    if let Kind::String { bytes, .. } = &value.kind { str::from_utf8(bytes).ok() } else { None }
}

fn each_expression<'a>(code: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    visit(code);
    code.each_operand(|operand| each_expression(operand, visit));
}

/// The class in which a send's lookup starts, if its text tells.
fn lookup_class(sol: &Sol, world: &World, plan: &Plan, body: BodyId, send: &Send) -> Option<ClassId> {
    let core = world.core;
    Some(match send.receiver.kind {
        Kind::SelfValue if sol.body(body).kind == BodyKind::File => core.object,
        Kind::String { .. } => world.class_of(core.string),
        Kind::Array(_) => world.class_of(core.array),
        Kind::Integer(_) => world.class_of(core.integer),
        Kind::Float(_) => world.class_of(core.float),
        _ => match plan.constant(sol, world, body, &send.receiver)?.value {
            ConstantValue::Class(class) => world.space.class(class).singleton?,
            _ => return None,
        },
    })
}

pub fn warnings(sol: &Sol, world: &World, plan: &Plan, first_body: usize) -> Vec<Diagnostic> {
    let bodies = || (first_body as u32..).map(BodyId).zip(&sol.bodies[first_body..]);
    // A name that the program defines, or mentions as `respond_to?` would, is its own affair.
    let mut own: FxHashSet<_> = bodies().map(|(_, body)| body.name).collect();
    let mut sends = Vec::new();
    for (id, body) in bodies() {
        each_expression(&body.code, &mut |expression| match &expression.kind {
            Kind::Symbol(name) => drop(own.insert(*name)),
            Kind::Send(send) => sends.push((id, expression.line, &**send)),
            _ => {}
        });
    }
    let lines: Vec<_> =
        table(sol, world).into_iter().flat_map(str::lines).filter_map(|line| line.split_once(' ')).collect();
    let warning = |(body, line, send): (BodyId, u32, &Send)| {
        let class = lookup_class(sol, world, plan, body, send)?;
        if own.contains(&send.name) || world.lookup(class, send.name, View::Planned, None).is_some() {
            return None;
        }
        let name = sol.names.text(send.name);
        let mut prefixes = world.ancestors(class, View::Planned).map(|id| match world.space.class(id).kind {
            ClassKind::Singleton(of) => format!("{}.", world.space.class(of).name),
            _ => format!("{}#", world.space.class(id).name),
        });
        let lacks = |prefix: &String| {
            lines.iter().any(|(head, names)| head == prefix && names.split(' ').any(|one| one == name))
        };
        let message =
            format!("this will raise NotImplementedError: solder does not have `{}{name}` yet", prefixes.find(lacks)?);
        Some(
            Diagnostic::warning(sol.body(body).file, line, message)
                .with_help("docs/compatibility.md lists what is missing"),
        )
    };
    sends.into_iter().filter_map(warning).collect()
}
