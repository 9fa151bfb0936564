//! Which core classes a program could come to hold as values, and so change without naming them.
//!
//! Like all of `volatility`, this only decides where optimised code tests before it relies on a method.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::ClassId;
use solder_sol::{Arguments, BodyId, Expr, Kind, Name, Sol, Variable};

use crate::binder::formals;
use crate::world::binding::is_protocol;

/// Sends that only look at a class that they are given.
#[rustfmt::skip]
const LOOKING_AT_ARGUMENTS: &[&str] = &[
    "raise", "fail", "is_a?", "kind_of?", "instance_of?", "==", "!=", "===", "equal?", "<", "<=", ">", ">=", "grep",
    "grep_v", "all?", "any?", "none?", "one?", "p", "puts",
];
/// The same for the class that they are sent to.
const LOOKING_AT_RECEIVER: &[&str] = &["new", "name", "to_s", "inspect", "==", "!=", "===", "<", "<=", ">", ">="];
/// Sends that can give any class at all.
const FINDING: &[&str] = &["const_get", "ancestors", "superclass", "included_modules", "each_object", "subclasses"];

#[derive(Default)]
pub struct Exposure {
    pub classes: FxHashSet<ClassId>,
    /// It may hold the class, or the singleton class, of any object.
    pub any_class: bool,
}

/// The value of each variable that is assigned in one place only, or is a parameter of a method with one caller.
pub struct SoleValues<'a>(FxHashMap<Variable, Option<&'a Expr>>);

impl<'a> SoleValues<'a> {
    pub fn of(sol: &'a Sol, first_body: usize) -> SoleValues<'a> {
        fn note<'a>(code: &'a Expr, found: &mut FxHashMap<Variable, Option<&'a Expr>>) {
            if let Kind::SetLocal(variable, value) = &code.kind {
                found.entry(*variable).and_modify(|earlier| *earlier = None).or_insert(Some(value));
            }
            code.each_operand(|operand| note(operand, found));
        }
        let mut found = FxHashMap::default();
        sol.bodies[first_body..].iter().for_each(|body| note(&body.code, &mut found));
        let calls = sole_calls(sol, first_body);
        for (id, body) in (first_body as u32..).map(BodyId).zip(&sol.bodies[first_body..]) {
            let given = calls.get(&body.name).copied().flatten().unwrap_or_default();
            for (position, index) in formals(&body.parameters).into_iter().enumerate() {
                let argument = given.get(position).filter(|_| position < body.parameters.required.len());
                // `self` means another object inside the method.
                let argument = argument.filter(|argument| !matches!(argument.kind, Kind::SelfValue));
                found.entry(Variable { body: id, index }).and_modify(|assigned| *assigned = None).or_insert(argument);
            }
        }
        SoleValues(found)
    }

    /// The expression whose value this one has.
    pub fn source(&self, expression: &'a Expr) -> &'a Expr {
        let step = |expression: &&'a Expr| match &expression.kind {
            Kind::Local(variable) => *self.0.get(variable)?,
            Kind::Sequence(steps) => steps.last(),
            _ => None,
        };
        // `a = b; b = a` goes round in a circle.
        std::iter::successors(Some(expression), step).take(8).last().unwrap_or(expression)
    }
}

/// The arguments of each name that is sent in one place only, and is mentioned nowhere else.
fn sole_calls(sol: &Sol, first_body: usize) -> FxHashMap<Name, Option<&[Expr]>> {
    fn note<'a>(sol: &Sol, code: &'a Expr, found: &mut FxHashMap<Name, Option<&'a [Expr]>>) {
        match &code.kind {
            Kind::Send(send) if !is_protocol(sol.names.text(send.name)) => {
                let listed = if let Arguments::Listed { positional, .. } = &send.arguments {
                    Some(&positional[..])
                } else {
                    None
                };
                found.entry(send.name).and_modify(|earlier| *earlier = None).or_insert(listed);
            }
            Kind::Symbol(name) => drop(found.insert(*name, None)),
            _ => {}
        }
        code.each_operand(|operand| note(sol, operand, found));
    }
    let mut found = FxHashMap::default();
    sol.bodies[first_body..].iter().for_each(|body| note(sol, &body.code, &mut found));
    found
}

pub fn finds_classes(name: &str) -> bool {
    FINDING.contains(&name)
}

/// Whether a class that is an operand of `parent` may be changed there, or get somewhere else.
/// `is_plain` tells whether a method of that class is one of the library's that do neither.
pub fn lets_out(sol: &Sol, parent: &Expr, operand: &Expr, is_plain: impl Fn(Name) -> bool) -> bool {
    match &parent.kind {
        Kind::Send(send) if send.receiver.id == operand.id => {
            !LOOKING_AT_RECEIVER.contains(&sol.names.text(send.name)) && !is_plain(send.name)
        }
        Kind::Send(send) => !LOOKING_AT_ARGUMENTS.contains(&sol.names.text(send.name)),
        Kind::Runtime(name, _) => {
            !matches!(sol.names.text(*name), "rescues?" | "to_text" | "matches_itself?" | "trace_matches")
        }
        // A temporary is judged where it is read.
        Kind::SetLocal(variable, _) => sol.body(variable.body).variables[variable.index as usize].is_some(),
        Kind::Constant { .. } | Kind::Open { .. } | Kind::Same(..) => false,
        _ => true,
    }
}
