//! Code at any stage as rows, each of which knows the source that it came from.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use solder_arm::{Architecture, Target};
use solder_risc::passes::{self, Heat, PASSES};
use solder_risc::text::{self, Names};
use solder_risc::{BlockId, Function, Position, PositionId, Runtime};
use solder_sol::{BodyId, Sol};

use super::Place;
use super::located::Located;

/// What `--after` calls the code that the optimiser is given.
pub const BEFORE_PASSES: &str = "none";

/// The line that a row is from, and then each call that it was inlined at.
pub type Places = SmallVec<[Place; 2]>;

#[derive(Default)]
pub struct Section {
    pub name: String,
    /// For risc, the pass that ran last.
    pub pass: Option<String>,
    pub rows: Vec<Row>,
    /// Only risc has them.
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Row {
    pub text: String,
    pub is_label: bool,
    pub note: String,
    pub places: Places,
}

pub struct Block {
    pub name: String,
    pub rows: std::ops::Range<usize>,
    pub heat: Heat,
    /// As indices into the section's blocks.
    pub successors: Vec<usize>,
}

/// What listing a function takes.
pub struct Lister<'a> {
    pub target: Architecture,
    pub runtime: &'a Runtime,
    pub names: &'a (dyn Names + Sync),
    /// Whether a position is in the user's own code.
    pub is_own: &'a (dyn Fn(&Position) -> bool + Sync),
}

/// A pass that runs several times is `simplify`, and then `simplify:2`.
pub fn pass_name(row: usize) -> String {
    let name = PASSES[row].name;
    match PASSES[..row].iter().filter(|pass| pass.name == name).count() {
        0 => name.to_owned(),
        before => format!("{name}:{}", before + 1),
    }
}

/// Shows a function before the optimiser and after each pass that runs, and gives what is left.
pub fn each_pass(
    mut function: Function,
    runtime: &Runtime,
    options: &passes::Options,
    mut show: impl FnMut(Option<usize>, &Function),
) -> Function {
    show(None, &function);
    passes::optimise_watching(&mut function, runtime, options, &mut |row, function| show(Some(row), function));
    function
}

fn label(text: String) -> Row {
    Row { text, is_label: true, ..Row::default() }
}

pub fn sol(sol: &Sol, body: BodyId, name: String) -> Section {
    let row = |(line, text): (Option<u32>, String)| {
        let places = line.map(|line| Place { file: sol.body(body).file.0, line });
        Row { text, places: places.into_iter().collect(), ..Row::default() }
    };
    Section { name, rows: solder_sol::print_lines(sol, body).into_iter().map(row).collect(), ..Section::default() }
}

/// The tree's alternate form is the same but for the offset after each node's head.
pub fn ast(tree: &dyn std::fmt::Display, name: String, file: u32, source: &[u8]) -> Section {
    let newlines: Vec<usize> = (0..source.len()).filter(|&at| source[at] == b'\n').collect();
    let row = |(text, marked): (&str, &str)| {
        let shared = text.bytes().zip(marked.bytes()).take_while(|(plain, marked)| plain == marked).count();
        let digits = marked.get(shared + 1..).and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).next());
        let offset = digits.and_then(|digits| digits.parse::<usize>().ok());
        let place = offset.map(|offset| Place { file, line: newlines.partition_point(|&at| at < offset) as u32 + 1 });
        Row { text: text.to_owned(), places: place.into_iter().collect(), ..Row::default() }
    };
    let rows = format!("{tree}").lines().zip(format!("{tree:#}").lines()).map(row).collect();
    Section { name, rows, ..Section::default() }
}

impl Lister<'_> {
    /// The library's code counts as part of the user's line that it is inlined into, if there is one.
    fn places(&self, positions: &[Position], id: PositionId) -> Places {
        let known = || Position::chain(positions, id).filter(|position| position.line != 0);
        let own: Places = known().filter(|position| (self.is_own)(position)).map(Place::from).collect();
        if own.is_empty() { known().map(Place::from).collect() } else { own }
    }

    pub fn risc(&self, function: &Function, mut notes: FxHashMap<(BlockId, usize), String>) -> Section {
        let (listing, heat) = (text::list(function, self.names), passes::heat(function));
        let mut indices = vec![0; function.blocks.len()];
        listing.blocks.iter().enumerate().for_each(|(index, block)| indices[block.id.index()] = index);
        let (mut rows, mut blocks) = (vec![label(listing.head)], Vec::new());
        for listed in listing.blocks {
            let (block, start) = (function.block(listed.id), rows.len());
            rows.push(label(listed.label));
            let positions = block.instructions.iter().map(|it| it.position).chain([block.terminator.position]);
            for (place, (mut text, position)) in listed.statements.into_iter().zip(positions).enumerate() {
                let note = notes.remove(&(listed.id, place)).unwrap_or_default();
                text.insert_str(0, "    ");
                rows.push(Row { text, is_label: false, note, places: self.places(&function.positions, position) });
            }
            let successors = block.terminator.edges.iter().map(|edge| indices[edge.target.index()]).collect();
            blocks.push(Block {
                name: listed.name,
                rows: start..rows.len(),
                heat: heat[listed.id.index()],
                successors,
            });
        }
        rows.push(label("}".to_owned()));
        Section { name: function.name.clone(), pass: None, rows, blocks }
    }

    pub fn arm(&self, function: Function) -> Section {
        let name_of = |target| match target {
            Target::Function(id) => self.names.function(id),
            Target::Data(address) => self.names.address(address).map(|name| format!("@{}", text::quote(&name))),
            _ => None,
        };
        let instructions = self.target.listing(&function, self.runtime, &name_of);
        let (code, located) = Located::compile(self.target, self.runtime, function);
        let mut rows = vec![label(format!("{}:", code.name))];
        for ((offset, word), text) in (0..).step_by(4).zip(code.bytes.as_chunks().0).zip(instructions) {
            rows.push(Row {
                text: format!("{offset:6x}:  {:08x}  {text}", u32::from_le_bytes(*word)),
                is_label: false,
                note: code.handler_of(offset).map(|handler| format!("unwinds to {handler:#x}")).unwrap_or_default(),
                places: self.places(&located.positions, located.position_at(offset)),
            });
        }
        Section { name: code.name, rows, ..Section::default() }
    }
}
