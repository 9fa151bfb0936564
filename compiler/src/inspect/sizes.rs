//! What takes the room in an executable, for the end of `solder explain`.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use solder_risc::FunctionId;
use solder_sol::BodyId;

use super::names::label;
use super::{HEADING, LABEL, NOTE};
use crate::Program;
use crate::link::Precision;
use crate::world::binding::home_body;

const LARGEST_METHODS: usize = 15;
const LARGEST_CLASSES: usize = 6;

pub fn sizes(program: &Program, built: &crate::Built) -> String {
    let method = |id: FunctionId| home_body(&program.sol, program.world.functions[id.index()].body());
    let mut methods: FxHashMap<BodyId, (usize, usize)> = FxHashMap::default();
    let mut causes = FxHashMap::default();
    for placed in &built.functions {
        let Some(id) = placed.id else { continue };
        let cause = built.census.causes.get(&id).map(|&cause| method(cause));
        let from_library = id.index() < program.library_function_count();
        causes.extend(cause.filter(|&cause| from_library && cause != method(id)).map(|cause| (method(id), cause)));
        let total = methods.entry(method(id)).or_default();
        *total = (total.0 + placed.code.bytes.len(), total.1 + 1);
    }
    let mut methods = Vec::from_iter(methods);
    methods.sort_by_key(|&(body, (bytes, _))| (std::cmp::Reverse(bytes), body));
    let (own, library): (Vec<_>, Vec<_>) =
        methods.into_iter().partition(|(body, _)| body.0 as usize >= program.first_body);
    let mut out = format!("\n{HEADING}The executable has {} bytes{HEADING:#}\n", built.bytes.len());
    let mut rest = built.bytes.len();
    for (whose, methods) in [("your code", own), ("the library's code", library)] {
        let total: usize = methods.iter().map(|(_, (bytes, _))| bytes).sum();
        rest -= total;
        let _ = writeln!(out, "{LABEL}{total:9}  {whose}, in {} methods{LABEL:#}", methods.len());
        for &(body, (bytes, count)) in methods.iter().take(LARGEST_METHODS) {
            let copies = if count > 1 { format!(", as {count} functions") } else { String::new() };
            let cause = causes.get(&body).map_or(String::new(), |&cause| format!(", for {}", label(program, cause)));
            let _ = writeln!(out, "{bytes:9}    {}{copies}{cause}", label(program, body));
        }
    }
    let mut objects = Vec::from_iter(&built.census.objects);
    objects.sort_by_key(|&(&class, &(_, bytes))| (std::cmp::Reverse(bytes), class));
    let total: usize = objects.iter().map(|(_, (_, bytes))| *bytes as usize).sum();
    let _ = writeln!(out, "{LABEL}{total:9}  the objects that it starts with{LABEL:#}");
    for (&class, (count, bytes)) in objects.into_iter().take(LARGEST_CLASSES) {
        let _ = writeln!(out, "{bytes:9}    {count} of {}", program.world.space.class(class).name);
    }
    let (rest, packed) = if built.census.packed { (rest, "those objects packed, ") } else { (rest - total, "") };
    let _ = writeln!(out, "{LABEL}{rest:9}  {packed}Message Types, symbols, line tables and padding{LABEL:#}");
    let choice = match &built.census.precision {
        Precision::Flow => "only what the program's values can reach".to_owned(),
        Precision::Names(None) => "every method whose name is mentioned".to_owned(),
        Precision::Names(Some((id, reason))) => {
            format!("every method whose name is mentioned, since {} {reason}", label(program, method(*id)))
        }
        Precision::Classes(computed) => {
            let file = &program.sol.file(program.sol.body(computed.body).file).path;
            format!("every method, since `{}` at {file}:{} may take a computed name", computed.taker, computed.line)
        }
    };
    out + &format!("{NOTE}Of the library it has {choice}.{NOTE:#}\n")
}
