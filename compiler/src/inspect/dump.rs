//! `solder dump`.

use rayon::prelude::*;
use solder_risc::passes::{self, PASSES};
use solder_risc::{Function, FunctionId, Standalone};
use solder_sol::{BodyId, BodyKind, FileId, Sol, Source};
use solder_syntax::ast;

use super::listing::{self, BEFORE_PASSES, Lister, Section, each_pass, pass_name};
use super::names::ProgramNames;
use super::{Selection, Texts, is_own, render, slots, types};
use crate::{Failure, Handwritten, Program};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    Ast,
    Sol,
    Types,
    Risc,
    Arm,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// The control-flow graph of risc, for Graphviz
    Dot,
}

#[derive(clap::Args)]
pub struct Request {
    #[arg(long, default_value = "risc")]
    pub stage: Stage,
    /// Shows risc after this pass, in place of the last; `none` is before the first, and `all` after each
    #[arg(long, value_name = "PASS", value_parser = known_pass)]
    pub after: Option<String>,
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub selection: Selection,
}

fn known_pass(name: &str) -> Result<String, String> {
    let passes = (0..PASSES.len()).map(pass_name);
    let known: Vec<String> = [BEFORE_PASSES.to_owned()].into_iter().chain(passes).chain(["all".to_owned()]).collect();
    known.iter().find(|known| *known == name).cloned().ok_or_else(|| format!("choose from {}", known.join(", ")))
}

pub fn parse(source: &Source) -> Result<ast::Program, Failure> {
    source.parse(FileId(0)).map_err(|error| Failure(error.render(&Sol::default())))
}

/// The text has colours, for a stream that drops them unless it is a terminal.
impl Request {
    pub fn check(&self) -> Result<(), Failure> {
        if self.stage != Stage::Risc && (self.after.is_some() || self.format == Format::Dot) {
            return Err(Failure::plain("`--after` and `--format dot` show risc, so they go with `--stage risc`"));
        }
        Ok(())
    }

    /// The whole of a file's tree needs no more than parsing.
    pub fn of_source(&self, source: &Source) -> Option<Result<String, Failure>> {
        (self.stage == Stage::Ast && self.selection.method.is_none() && !self.selection.library).then(|| {
            let name = source.path.display().to_string();
            let section = listing::ast(&parse(source)?, name.clone(), 0, &source.bytes);
            Ok(self.render(&[section], &Texts::of_file(name, &source.bytes)))
        })
    }

    pub fn of_program(&self, program: &Program) -> Result<String, Failure> {
        let (names, sol) = (ProgramNames::of(program), &program.sol);
        let selected = self.selection.of(&names)?;
        let is_outermost = |body: &BodyId| self.selection.method.is_some() || sol.body(*body).parent.is_none();
        let outermost = selected.bodies.iter().copied().filter(is_outermost);
        let name_of = |body| program.world.body_name(sol, body);
        let sections: Vec<Section> = match self.stage {
            Stage::Ast => outermost
                .map(|body| trees(program, body))
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .collect(),
            Stage::Sol => outermost.map(|body| listing::sol(sol, body, name_of(body))).collect(),
            Stage::Types => {
                let classes = types::classes(program, &self.selection, &selected.bodies);
                return Ok(match self.format {
                    Format::Json => format!("{:#}\n", serde_json::json!(classes)),
                    _ => classes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
                });
            }
            Stage::Risc | Stage::Arm => {
                let is_own = |position: &_| is_own(program, position);
                let lister =
                    Lister { target: program.target, runtime: &program.runtime, names: &names, is_own: &is_own };
                let list = |&id: &FunctionId| {
                    let lowered = names.lowered(id);
                    let (options, receiver) = (lowered.pass_options(), lowered.receiver);
                    let risc = |function: &Function| lister.risc(function, slots::notes(&names, function, receiver));
                    self.code(&lister, lowered.function, &options, risc)
                };
                selected.functions.par_iter().with_max_len(1).flat_map_iter(list).collect()
            }
        };
        let shows_library = selected.bodies.iter().any(|body| (body.0 as usize) < program.first_body);
        Ok(self.render(&sections, &Texts::of(program, shows_library)))
    }

    pub fn of_risc(&self, risc: &Handwritten) -> Result<String, Failure> {
        if !matches!(self.stage, Stage::Risc | Stage::Arm) {
            return Err(Failure::plain("a program that is written in risc has only the stages `risc` and `arm`"));
        }
        let Standalone { program, runtime, .. } = &risc.whole;
        let lister = Lister { target: risc.target, runtime, names: program, is_own: &|_| true };
        let list = |id: FunctionId| {
            let plain = |function: &Function| lister.risc(function, Default::default());
            self.code(&lister, program.functions[id.index()].clone(), &risc.options, plain)
        };
        let sections: Vec<Section> = self.selection.of_risc(risc)?.into_iter().flat_map(list).collect();
        Ok(self.render(&sections, &Texts::of_file(risc.source.path.display().to_string(), &risc.source.bytes)))
    }

    fn code(
        &self,
        lister: &Lister,
        function: Function,
        options: &passes::Options,
        risc: impl Fn(&Function) -> Section,
    ) -> Vec<Section> {
        if self.after.as_deref() == Some(BEFORE_PASSES) {
            return vec![Section { pass: self.after.clone(), ..risc(&function) }];
        }
        let name = |row: Option<usize>| row.map_or(BEFORE_PASSES.to_owned(), pass_name);
        let wanted = (0..PASSES.len()).find(|&row| Some(pass_name(row)) == self.after);
        let (mut sections, mut latest) = (Vec::new(), None);
        let finished = each_pass(function, lister.runtime, options, |row, function| match self.after.as_deref() {
            Some("all") => sections.push(Section { pass: Some(name(row)), ..risc(function) }),
            // A pass that is not due leaves the function as the one before it did.
            Some(_) if row <= wanted => latest = Some(function.clone()),
            _ => {}
        });
        match (self.stage, latest) {
            (Stage::Arm, _) => vec![lister.arm(finished)],
            (_, Some(function)) => vec![Section { pass: self.after.clone(), ..risc(&function) }],
            _ if sections.is_empty() => vec![risc(&finished)],
            _ => sections,
        }
    }

    fn render(&self, sections: &[Section], texts: &Texts) -> String {
        match self.format {
            Format::Text => sections.iter().map(|section| render::text(section, texts)).collect::<Vec<_>>().join("\n"),
            Format::Json => {
                format!("{}\n", serde_json::Value::from_iter(sections.iter().map(|it| render::json(it, texts))))
            }
            Format::Dot => render::dot(sections),
        }
    }
}

/// The tree of a method, or else of the whole file that a body is in.
fn trees(program: &Program, id: BodyId) -> Result<Vec<Section>, Failure> {
    let (body, name) = (program.sol.body(id), program.world.body_name(&program.sol, id));
    let path = &program.sol.file(body.file).path;
    let own = program.sources.iter().find(|(file, _)| *file == body.file).map(|(_, source)| &source.bytes[..]);
    let Some(bytes) = own.or_else(|| program.library.file(path)) else { return Ok(Vec::new()) };
    let tree = parse(&Source { path: path.into(), bytes: bytes.to_vec() })?;
    let list = |tree: &dyn std::fmt::Display| listing::ast(tree, name.clone(), body.file.0, bytes);
    if body.kind != BodyKind::Method {
        return Ok(vec![list(&tree)]);
    }
    let namesakes = tree.definitions(program.sol.names.text(body.name)).into_iter().map(|tree| list(&tree));
    Ok(namesakes.filter(|section| section.rows[0].places.iter().any(|place| place.line == body.line)).collect())
}
