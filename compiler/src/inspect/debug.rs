//! Describes a program for gdb, in Ruby's terms.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde_json::json;
use solder_arm::Code;
use solder_arm::debug::{Debug, Described, Scope, Variable};
use solder_parfait::layout::{FALSE, NIL, TRUE, UNSET, object};
use solder_risc::{FunctionId, Position, PositionId};
use solder_sol::{BodyId, BodyKind};

use super::located::{Located, frames, is_visible};
use super::names::{label, variable_name};
use crate::binder::formals;
use crate::{Failure, Program};

/// The classes whose slots the script reads.
const PRINTED_CLASSES: &str = "Array Complex Exception Hash Integer Module Parfait::Definition Parfait::RecordShape \
                               Parfait::Pattern::Compiled Parfait::Type Proc Range Rational Regexp Set String Symbol";

/// Ends the name of each function that `bt` leaves out.
const RUNTIME: &str = " (runtime)";

/// The program must have been compiled with `Options::debug`.
pub fn executable(program: &Program) -> Result<Vec<u8>, Failure> {
    let described = Mutex::new(FxHashMap::default());
    let compile = |id, function: &solder_risc::Function| {
        let (mut code, located) = Located::compile(program.target, &program.runtime, function.clone());
        let description = describe(program, id, &mut code, &located);
        described.lock().expect("no thread panics").insert(id, description);
        code
    };
    let debug = || {
        let mut functions = std::mem::take(&mut *described.lock().expect("no thread panics"));
        for id in (0..program.library_function_count() as u32).map(FunctionId) {
            let body = program.world.functions[id.index()].body();
            let mut scope = scope_of(program, body);
            if !is_visible(program, body) {
                scope.name += RUNTIME;
            }
            functions.insert(id, Described { scope, is_main: false, prologue_end: None });
        }
        Some(Debug { main_file: program.sol.bodies[program.first_body].file.0, functions, script: script(program) })
    };
    Ok(program.link(compile, debug, solder_arm::link)?.0)
}

fn scope_of(program: &Program, id: BodyId) -> Scope {
    let body = program.sol.body(id);
    Scope { name: label(program, id), declared: (body.file.0, body.line), ..Scope::default() }
}

/// Also moves the lines of the library's inlined code to the line that calls it.
fn describe(program: &Program, id: FunctionId, code: &mut Code, located: &Located) -> Described {
    let body = program.world.functions[id.index()].body();
    let mut root = Node::of(program, id, &located.positions[0]);
    let ends = located.rows.iter().skip(1).map(|row| row.0).chain([code.bytes.len() as u32]);
    for ((&(start, position), end), row) in located.rows.iter().zip(ends).zip(&mut code.lines) {
        let frames = frames(program, &located.positions, position);
        (row.file, row.line) = (frames[0].file, frames[0].line);
        let mut node = &mut root;
        for pair in frames.windows(2).rev() {
            let (inner, outer) = (&pair[0], &pair[1]);
            let known = node.inlined.iter().rposition(|it| it.identity == (inner.body, inner.inlined_at));
            let index = known.unwrap_or_else(|| {
                node.inlined.push(Node::of(program, id, inner));
                node.inlined.len() - 1
            });
            node = &mut node.inlined[index];
            node.scope.called = (outer.file, outer.line);
            match node.scope.ranges.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => node.scope.ranges.push(start..end),
            }
        }
    }
    // An adapter only binds arguments, and a breakpoint on the method's first line is not meant for it.
    let ready = program.inspection.scopes.get(&(id, body, None)).and_then(|scope| scope.ready);
    let prologue_end = ready.map(|ready| located.rows.iter().find(|row| row.1 == ready).map_or(0, |row| row.0));
    if ready.is_none() {
        root.scope.name = code.name.clone() + RUNTIME;
    }
    Described { scope: root.finish(), is_main: body.0 as usize == program.first_body, prologue_end }
}

struct Node {
    identity: (u32, Option<PositionId>),
    scope: Scope,
    inlined: Vec<Node>,
}

impl Node {
    fn of(program: &Program, function: FunctionId, position: &Position) -> Node {
        let (sol, layout, body) = (&program.sol, program.runtime.layout, BodyId(position.body));
        let arguments = formals(&sol.body(body).parameters);
        let mut variables: Vec<Variable> = Vec::new();
        let kept = program.inspection.scopes.get(&(function, body, position.inlined_at));
        for kept in kept.iter().flat_map(|scope| &scope.variables) {
            let (name, is_argument) = match kept.variable {
                None => (Some("self"), sol.body(body).kind == BodyKind::Method),
                Some(it) => (variable_name(sol, it.body, it.index), it.body == body && arguments.contains(&it.index)),
            };
            // The innermost of one name comes first.
            if let Some(name) = name.filter(|name| variables.iter().all(|earlier| earlier.name != *name)) {
                let path = kept.path.iter().map(|&word| layout.offset(word)).collect();
                variables.push(Variable {
                    name: name.to_owned(),
                    is_argument,
                    offset: -layout.offset(kept.word),
                    path,
                });
            }
        }
        Node {
            identity: (position.body, position.inlined_at),
            scope: Scope { variables, ..scope_of(program, body) },
            inlined: Vec::new(),
        }
    }

    fn finish(self) -> Scope {
        Scope { inlined: self.inlined.into_iter().map(Node::finish).collect(), ..self.scope }
    }
}

/// The script is given the layouts, so that it has no offset of its own.
fn script(program: &Program) -> String {
    let space = &program.world.space;
    let slots = PRINTED_CLASSES.split_whitespace().map(|name| {
        let own = &space.class(space.library_class(name)).slots;
        (name, serde_json::Value::from_iter(own.iter().map(|slot| (slot, space.slot(name, slot)))))
    });
    let facts = json!({
        "runtime": RUNTIME,
        "word_bytes": space.layout().word_bytes,
        "float_offset": space.layout().float_offset(),
        "extension": object::EXTENSION,
        "first_slot": object::FIRST_SLOT,
        "capacity": object::CAPACITY,
        "first_element": object::FIRST_ELEMENT,
        "immediates": { "nil": NIL, "true": TRUE, "false": FALSE, "<not set>": UNSET },
        "slots": serde_json::Value::from_iter(slots),
    });
    format!("LAYOUT = {facts}\n{}", include_str!("gdb.py"))
}
