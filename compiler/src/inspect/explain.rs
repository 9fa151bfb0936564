//! `solder explain`: by source line, what inference found and what the optimiser could not remove.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use solder_risc::{Callee, FunctionId, Op, Position, PositionId};
use solder_sol::{BodyId, BodyKind, Expr, Kind};

use super::events::{Event, line_of, usual_events};
use super::located::is_visible;
use super::names::{ProgramNames, label, variable_name};
use super::sizes::sizes;
use super::{HEADING, LABEL, NOTE, Place, RUBY, Selection, Texts, is_own};
use crate::binder::formals;
use crate::infer::Expectation;
use crate::lower::inspection::{DynamicSend, Reason};
use crate::world::binding::home_body;
use crate::{Failure, Program};

const MOST_TYPES_NAMED: usize = 6;

#[derive(Default)]
struct Findings {
    types: Vec<String>,
    /// The names that are sent, by why.
    dynamic: BTreeMap<String, BTreeSet<String>>,
    allocations: BTreeSet<String>,
}

struct Explainer<'a> {
    program: &'a Program,
    names: ProgramNames<'a>,
    bodies: Vec<BodyId>,
    lines: BTreeMap<Place, Findings>,
    allocating: FxHashMap<FunctionId, bool>,
}

/// The program must have been compiled with `Options::explain`. The text has colours.
pub fn explain(program: &Program, method: Option<String>) -> Result<String, Failure> {
    let names = ProgramNames::of(program);
    let selection = Selection { method, library: false };
    let bodies = selection.of(&names)?.bodies;
    let mut explainer = Explainer { program, names, bodies, lines: BTreeMap::new(), allocating: FxHashMap::default() };

    let events = std::sync::Mutex::new(BTreeMap::new());
    let built = program.build_with(|id, function| {
        // Beside an optimised copy, the one that assumes nothing seldom runs.
        if program.own_function(id).optimise || program.summaries.is_empty() {
            events
                .lock()
                .expect("no thread panics")
                .insert(id, (usual_events(program, function), function.positions.clone()));
        }
        program.target.compile(function, &program.runtime)
    })?;
    let events = events.into_inner().expect("no thread panics");
    explainer.types();
    explainer.sends(&events);
    explainer.allocations(&events);

    let (texts, mut out) = (Texts::of(program, false), String::new());
    for (&place, Findings { types, dynamic, allocations }) in &explainer.lines {
        let _ = writeln!(out, "{HEADING}{}{HEADING:#}  {RUBY}{}{RUBY:#}", texts.name(place), texts.line(place));
        types.iter().for_each(|text| _ = writeln!(out, "    {LABEL}types{LABEL:#}    {text}"));
        for (reason, names) in dynamic {
            let _ = writeln!(
                out,
                "    {NOTE}dynamic{NOTE:#}  {}: {reason}",
                Vec::from_iter(names.iter().cloned()).join(", ")
            );
        }
        let is_repeated = |text: &String| {
            let inside = text.strip_prefix("allocates in ").map(|method| format!(" in {method}"));
            inside.is_some_and(|inside| allocations.iter().any(|other| other != text && other.ends_with(&inside)))
        };
        allocations
            .iter()
            .filter(|text| !is_repeated(text))
            .for_each(|text| _ = writeln!(out, "    {NOTE}in loop{NOTE:#}  {text}"));
    }
    if selection.method.is_none() {
        out += &sizes(program, &built);
    }
    Ok(out)
}

type Events = BTreeMap<FunctionId, (Vec<Event>, Vec<Position>)>;

impl Explainer<'_> {
    fn findings(&mut self, body: BodyId, line: u32) -> Option<&mut Findings> {
        let sol = &self.program.sol;
        let is_shown =
            body.0 as usize >= self.program.first_body && self.bodies.binary_search(&home_body(sol, body)).is_ok();
        is_shown.then(|| self.lines.entry(Place { file: sol.body(body).file.0, line }).or_default())
    }

    /// The user's line that a position belongs to, and the library method that the line calls to get there.
    fn origin(&self, positions: &[Position], id: PositionId) -> Option<(Position, String)> {
        let own = *Position::chain(positions, id).find(|position| is_own(self.program, position))?;
        let inlined = Position::chain(positions, id).take_while(|position| !is_own(self.program, position));
        let called =
            inlined.map(|position| BodyId(position.body)).filter(|&body| is_visible(self.program, body)).last();
        Some((own, called.map(|body| format!(" in {}", label(self.program, body))).unwrap_or_default()))
    }

    fn describe<'e>(&self, expectations: impl Iterator<Item = &'e Expectation>) -> Option<String> {
        let (mut types, mut unknown) = (BTreeSet::new(), None);
        for expectation in expectations {
            types.extend(expectation.types.iter().map(|&base| self.program.world.space.type_name(base)));
            unknown = unknown.max(Some(expectation.unknown));
        }
        let more = types.len().saturating_sub(MOST_TYPES_NAMED);
        let mut parts: Vec<String> = types.into_iter().take(MOST_TYPES_NAMED).collect();
        parts.extend((more > 0).then(|| format!("{more} more")));
        parts.extend(unknown?.then(|| "anything".to_owned()));
        Some(parts.join(" | "))
    }

    fn types(&mut self) {
        let (program, sol) = (self.program, &self.program.sol);
        let mut by_body: BTreeMap<BodyId, Vec<_>> = BTreeMap::new();
        program.summaries.iter().for_each(|summary| by_body.entry(summary.body).or_default().push(summary));
        for (id, summaries) in by_body {
            let body = sol.body(id);
            let variable = |this: &Self, index: u32| {
                let found = summaries.iter().filter_map(|summary| summary.variables[index as usize].as_ref());
                Some(format!("{}: {}", variable_name(sol, id, index)?, this.describe(found)?))
            };
            let parameters = formals(&body.parameters);
            let mut head: Vec<String> = parameters.iter().filter_map(|&index| variable(self, index)).collect();
            let mut result = None;
            if body.kind == BodyKind::Method {
                let receiver = self.describe(summaries.iter().filter_map(|summary| summary.receiver.as_ref()));
                head.splice(..0, receiver.map(|types| format!("self: {types}")));
                result = self.describe(summaries.iter().filter_map(|summary| summary.result.as_ref()));
            }
            let head = head.join(", ") + &result.map(|types| format!(" -> {types}")).unwrap_or_default();
            let mut texts = Vec::from_iter((!head.is_empty()).then_some((body.line, head)));
            let mut first_lines = BTreeMap::new();
            first_assignments(&body.code, id, &mut first_lines);
            first_lines.retain(|index, _| !parameters.contains(index));
            texts.extend(first_lines.into_iter().filter_map(|(index, line)| Some((line, variable(self, index)?))));
            for (line, text) in texts {
                self.findings(id, line).into_iter().for_each(|findings| findings.types.push(text.clone()));
            }
        }
    }

    fn sends(&mut self, events: &Events) {
        let program = self.program;
        let seen: FxHashSet<BodyId> = program.summaries.iter().map(|summary| summary.body).collect();
        let key = |id: FunctionId, at: &Position| (id, line_of(at));
        let calls = events.iter().flat_map(|(&id, (events, positions))| {
            let calls = events.iter().filter(|event| matches!(event.op, Op::Call(_)));
            calls.map(move |event| key(id, &positions[event.position.index()]))
        });
        let calls: FxHashSet<_> = calls.collect();
        for send in &program.inspection.sends {
            let Some((_, positions)) = events.get(&send.function) else { continue };
            let survives = calls.contains(&key(send.function, &positions[send.position.index()]));
            let Some((own, inside)) = self.origin(positions, send.position).filter(|_| survives) else { continue };
            // Of the library's sends, only those that inference saw run are worth a word.
            if !is_own(program, &positions[send.position.index()]) && !send.was_foreseen {
                continue;
            }
            let reason = match seen.contains(&BodyId(own.body)) || seen.is_empty() {
                true => self.reason(send),
                false => "no call of this method was seen, so nothing is known of its Types".to_owned(),
            };
            let name = format!("`{}`{inside}", program.sol.names.text(send.name));
            self.findings(BodyId(own.body), own.line)
                .map(|findings| findings.dynamic.entry(reason).or_default().insert(name));
        }
    }

    fn reason(&self, send: &DynamicSend) -> String {
        let types = self.describe([&send.receiver].into_iter()).unwrap_or_default();
        match send.reason {
            Reason::GenericCode => "this code is compiled without inference".into(),
            Reason::RunsOnce => "this runs only once, so a cached send is smaller and no slower".into(),
            Reason::NotExpectedToRun => "inference did not expect this to run".into(),
            Reason::UnknownReceiver if send.receiver.types.is_empty() => "the receiver may be anything".into(),
            Reason::UnknownReceiver => format!("the receiver may be {types}"),
            Reason::ManyTypes => format!("the receiver has too many Types to test for: {types}"),
            Reason::NoMethod => format!("no plain `def` is sure to answer it for {types}"),
            Reason::NotPublic => "the method is not public".into(),
            Reason::Splat => "the arguments are spread from an Array or a Hash".into(),
            Reason::NeedsScope => "the method depends on where it is called from or defined".into(),
            Reason::GivesUp => format!("the inlined method of {types} does not cover such arguments"),
        }
    }

    fn allocations(&mut self, events: &Events) {
        let program = self.program;
        let callee = |event: &Event| if let Op::Call(Callee::Direct(id)) = event.op { Some(id) } else { None };
        // A block with a function of its own is taken to be a loop's, and so is a method that calls itself.
        let starts = events.iter().flat_map(|(&id, (events, _))| {
            let body = program.sol.body(program.world.functions[id.index()].body());
            let is_block = body.kind == BodyKind::Block && !defines_methods(&body.code);
            let repeated = events.iter().filter(move |event| event.in_loop || callee(event) == Some(id));
            repeated.filter_map(callee).chain(is_block.then_some(id))
        });
        let (mut pending, mut repeated): (Vec<FunctionId>, _) = (starts.collect(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if let Some((events, _)) = events.get(&id).filter(|_| repeated.insert(id)) {
                pending.extend(events.iter().filter_map(callee));
            }
        }
        for (id, (own_events, positions)) in events {
            for event in own_events.iter().filter(|event| event.in_loop || repeated.contains(id)) {
                let Some((own, inside)) = self.origin(positions, event.position) else { continue };
                let mut bodies = Position::chain(positions, event.position).map(|at| BodyId(at.body));
                if bodies.any(|body| is_bookkeeping(program, body)) {
                    continue;
                }
                let text = match (event.op, callee(event)) {
                    (Op::New { base }, _) => self.object_name(base).map(|name| format!("allocates {name}{inside}")),
                    (Op::Unary(_), _) => Some("boxes a Float".to_owned()),
                    (_, Some(callee)) if self.is_allocating_library(callee) => {
                        let called = label(program, program.world.functions[callee.index()].body());
                        Some(if inside.is_empty() {
                            format!("allocates in {called}")
                        } else {
                            format!("allocates{inside}")
                        })
                    }
                    _ => None,
                };
                if let Some((text, findings)) =
                    text.and_then(|text| Some((text, self.findings(BodyId(own.body), own.line)?)))
                {
                    findings.allocations.insert(text);
                }
            }
        }
    }

    /// The runtime's other objects are caches and the like, which are made once.
    fn object_name(&self, base: Option<solder_parfait::Address>) -> Option<String> {
        let name = base.and_then(|base| self.names.types.get(&base)).map(|&id| self.program.world.space.type_name(id));
        Some(match name.as_deref().unwrap_or("object") {
            "Parfait::Frame" => "a Frame for the variables that a block changes".to_owned(),
            "Parfait::Storage" => "room for elements".to_owned(),
            name if name.starts_with("Parfait::") => return None,
            name if name.starts_with(['A', 'E', 'I', 'O', 'U', 'o']) => format!("an {name}"),
            name => format!("a {name}"),
        })
    }

    /// Whether it is a function of the library that allocates on its usual paths.
    fn is_allocating_library(&mut self, id: FunctionId) -> bool {
        let program = self.program;
        if id.index() >= program.library_function_count() {
            return false;
        }
        if let Some(&known) = self.allocating.get(&id) {
            return known;
        }
        self.allocating.insert(id, false);
        let body = program.world.functions[id.index()].body();
        if is_bookkeeping(program, body) {
            return false;
        }
        // Cells of a size that is not fixed are taken by hand.
        let allocates = ["Parfait::Storage.make", "Parfait::Bytes.make"].contains(&label(program, body).as_str())
            || usual_events(program, &program.lowered(id).optimised(&program.runtime)).iter().any(
                |event| match event.op {
                    Op::Call(Callee::Direct(callee)) => self.is_allocating_library(callee),
                    Op::New { base } => self.object_name(base).is_some(),
                    op => op != Op::Call(Callee::Indirect),
                },
            );
        self.allocating.insert(id, allocates);
        allocates
    }
}

/// Whether a body only fills caches or arms assumptions, which it does once.
fn is_bookkeeping(program: &Program, body: BodyId) -> bool {
    let owner =
        program.world.owners.get(&home_body(&program.sol, body)).map(|&owner| &program.world.space.class(owner).name);
    owner.is_some_and(|name| ["#<Class:Parfait::Assumptions>", "#<Class:Parfait::Dispatch>"].contains(&name.as_str()))
}

/// As the block of `Struct.new` does, which runs once.
fn defines_methods(code: &Expr) -> bool {
    crate::world::declarations::statements(code).iter().any(|statement| matches!(statement.kind, Kind::Def { .. }))
}

/// The first line on which each of a body's variables is assigned, by its index.
fn first_assignments(code: &Expr, body: BodyId, lines: &mut BTreeMap<u32, u32>) {
    code.walk(&mut |code| {
        if let Kind::SetLocal(variable, _) = code.kind
            && variable.body == body
        {
            lines.entry(variable.index).or_insert(code.line);
        }
    });
}
