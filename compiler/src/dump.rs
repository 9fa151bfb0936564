//! Shows a program at each stage.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use solder_parfait::{Address, ClassId, ClassKind, TypeId};
use solder_risc::FunctionId;
use solder_risc::text::Names;
use solder_sol::{BodyId, BodyKind, Diagnostic, FileId, Sol, Source};
use solder_syntax::ast;

use crate::world::binding::home_body;
use crate::world::{FunctionKey, Implementation, View};
use crate::{Failure, Program};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    Ast,
    Sol,
    Types,
    Risc,
    Arm,
}

pub struct Selection {
    pub method: Option<String>,
    pub library: bool,
}

pub fn parse(source: &Source) -> Result<ast::Program, Failure> {
    solder_syntax::parse(&source.bytes, &solder_syntax::Options::default()).map_err(|error| {
        Failure(Diagnostic::error(FileId(0), 1, error.message).marking(source, error.span).render(&Sol::default()))
    })
}

pub fn ast(source: &Source, selection: &Selection) -> Result<String, Failure> {
    if selection.method.is_some() || selection.library {
        return Err(Failure::plain(
            "the syntax tree is shown for the whole file; choose methods from `--stage sol` on",
        ));
    }
    Ok(format!("{}\n", parse(source)?))
}

pub fn dump(program: &Program, stage: Stage, selection: &Selection) -> Result<String, Failure> {
    let bodies = select(program, selection)?;
    let names = ProgramNames::of(program);
    let copy = selection.method.as_ref().filter(|name| name.contains(" for "));
    let functions = (0..program.world.functions.len() as u32).map(FunctionId).filter(|id| {
        let body = program.world.functions[id.index()].body();
        bodies.contains(&home_body(&program.sol, body)) && copy.is_none_or(|name| *name == names.of_function(*id))
    });
    let source = program.function_source()?;
    let optimised = |id| source(id).optimised(&program.runtime);
    let parts: Vec<String> = match stage {
        Stage::Ast | Stage::Sol => {
            let outermost = |&&body: &&BodyId| selection.method.is_some() || program.sol.body(body).parent.is_none();
            bodies.iter().filter(outermost).map(|&body| solder_sol::print_body(&program.sol, body)).collect()
        }
        Stage::Types => types(program, selection, &bodies),
        Stage::Risc => functions.map(|id| solder_risc::text::print(&optimised(id), &names)).collect(),
        Stage::Arm => functions
            .map(|id| program.target.listing(&optimised(id), &program.runtime, &|id| names.of_function(id)))
            .collect(),
    };
    Ok(parts.join("\n"))
}

/// The methods, class bodies and files that are asked for.
fn select(program: &Program, selection: &Selection) -> Result<Vec<BodyId>, Failure> {
    let sol = &program.sol;
    let all = (0..sol.bodies.len() as u32).map(BodyId).filter(|&body| sol.body(body).kind != BodyKind::Block);
    let Some(wanted) = &selection.method else {
        return Ok(all.filter(|body| selection.library || body.0 as usize >= program.first_body).collect());
    };
    let wanted = wanted.split(" for ").next().unwrap_or_default();
    let name = |body| program.world.body_name(sol, body);
    let found: Vec<BodyId> = all.clone().filter(|&body| name(body) == *wanted).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let bare = wanted.rsplit(['#', '.']).next().unwrap_or_default();
    let own = |body: &BodyId| body.0 as usize >= program.first_body;
    let mut near: Vec<BodyId> = all.clone().filter(|&body| sol.names.text(sol.body(body).name) == bare).collect();
    if near.is_empty() {
        near = all.filter(own).collect();
    }
    near.sort_by_key(|body| !own(body));
    let near: Vec<String> = near.into_iter().take(12).map(name).collect();
    Err(Failure::plain(format!("there is no method `{wanted}`; try one of {}", near.join(", "))))
}

/// Each class with its successive Types, their slots, and the methods compiled for them.
fn types(program: &Program, selection: &Selection, bodies: &[BodyId]) -> Vec<String> {
    let (world, space) = (&program.world, &program.world.space);
    let defines = |class: ClassId| {
        let methods = world.ancestors(class, View::Planned).flat_map(|ancestor| {
            let module = world.module(ancestor);
            module.planned.methods.values().chain(module.stock.methods.values())
        });
        methods
            .into_iter()
            .any(|method| matches!(method.implementation, Implementation::Body(body) if bodies.contains(&body)))
    };
    let shown = |&class: &ClassId| {
        let has_own = !world.module(class).planned.methods.is_empty();
        let own = has_own || (!space.class(class).library && space.class(class).kind == ClassKind::Class);
        !space.class(class).types.is_empty()
            && (own || selection.library)
            && (selection.method.is_none() || defines(class))
    };
    let describe = |class: ClassId| {
        let ancestors = world.ancestors(class, View::Planned).skip(1).take_while(|&id| id != world.core.object);
        let mut text = format!("class {}", space.class(class).name);
        ancestors.for_each(|ancestor| text += &format!(" < {}", space.class(ancestor).name));
        space.class(class).types.iter().fold(text + "\n", |text, &base| text + &describe_type(program, base))
    };
    space.class_ids().filter(shown).map(describe).collect()
}

fn describe_type(program: &Program, base: TypeId) -> String {
    let space = &program.world.space;
    let described = space.type_of(base);
    let mut text =
        format!("  type {}, {} bytes\n", space.type_name(base), space.layout().offset(described.words.max(0) as u32));
    let lineage: Vec<ClassId> = space.lineage(described.class).collect();
    let hidden = lineage.iter().rev().flat_map(|&class| &space.class(class).slots);
    let slots = ["type", "extension"].into_iter().chain(hidden.chain(&described.layout).map(String::as_str));
    for (word, slot) in (0..).zip(slots).take(described.words.max(1) as usize) {
        let _ = writeln!(text, "    {:>4}  {slot}", format!("+{}", space.layout().offset(word)));
    }
    for later in
        space.type_ids().map(|id| space.type_of(id)).filter(|later| later.base == base && !later.set.is_empty())
    {
        let _ = writeln!(text, "    then with {}", later.set.join(" "));
    }
    let compiled = program.world.functions[program.library_function_count()..].iter().zip(&program.functions);
    for (key, _) in
        compiled.filter(|(key, lowered)| lowered.receiver == Some(base) && matches!(key, FunctionKey::Entry(..)))
    {
        let _ = writeln!(text, "    compiled {}", program.world.body_name(&program.sol, key.body()));
    }
    text
}

struct ProgramNames<'a> {
    program: &'a Program,
    objects: FxHashMap<Address, String>,
}

impl<'a> ProgramNames<'a> {
    fn of(program: &'a Program) -> ProgramNames<'a> {
        let space = &program.world.space;
        let classes = space.class_ids().map(|id| (space.class(id).object, space.class(id).name.clone()));
        let types = space.type_ids().map(|id| {
            let set = space.type_of(id).set.iter().map(|name| format!(" {name}"));
            (space.type_of(id).object, format!("type {}{}", space.type_name(id), set.collect::<String>()))
        });
        ProgramNames { program, objects: classes.chain(types).collect() }
    }

    fn of_function(&self, id: FunctionId) -> String {
        match id.index().checked_sub(self.program.library_function_count()) {
            Some(own) => self.program.functions[own].function.name.clone(),
            None => self.program.world.body_name(&self.program.sol, self.program.world.functions[id.index()].body()),
        }
    }

    /// Says what an object of the runtime's is for.
    fn describe(&self, object: Address) -> Option<String> {
        let (space, sol) = (&self.program.world.space, &self.program.sol);
        let at = |class: &str, object: Address, slot: &str| Address(space.get(class, object, slot) as u64);
        let text = |symbol: Address| space.text_of(at("Symbol", symbol, "string"));
        let own_type = self.objects.get(&Address(space.image.word(object, 0) as u64))?;
        let class = own_type.strip_prefix("type ")?;
        Some(match class {
            "Symbol" => format!(":{}", text(object)),
            "String" => format!("'{}'", space.text_of(object)),
            "Parfait::Selector" => format!("send {}", text(at(class, object, "selector_name"))),
            "Parfait::VariableSite" => text(at(class, object, "variable_name")),
            "Parfait::ConstantSite" => format!("constant {}", text(at(class, object, "site_name"))),
            "Parfait::Assumption" => format!("assume {}", self.describe(at(class, object, "assumed_selector"))?),
            "Parfait::Definition" => {
                format!("definition of {}", self.program.world.body_name(sol, self.program.world.body_of(object)?))
            }
            _ => class.trim_start_matches("Parfait::").to_lowercase(),
        })
    }
}

impl Names for ProgramNames<'_> {
    fn function(&self, function: FunctionId) -> Option<String> {
        Some(self.of_function(function))
    }

    fn address(&self, address: Address) -> Option<String> {
        self.objects.get(&address).cloned().or_else(|| self.describe(address))
    }
}
