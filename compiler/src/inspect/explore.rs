//! `solder explore`: one page that holds a program at every stage. `explorer/` has the page's parts.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use solder_risc::passes::Heat;
use solder_risc::{Function, FunctionId};
use solder_sol::BodyId;

use super::listing::{self, BEFORE_PASSES, Lister, Places, Section, each_pass, pass_name};
use super::names::ProgramNames;
use super::{Selection, Texts, is_own, slots};
use crate::world::binding::home_body;
use crate::{Failure, Program};

#[derive(Serialize)]
struct Page<'a> {
    files: BTreeMap<u32, (&'a str, &'a [String])>,
    sol: BTreeMap<u32, Listings>,
    functions: Vec<Shown>,
}

#[derive(Serialize)]
struct Shown {
    name: String,
    /// The method, class body or file that it is from.
    home: u32,
    /// The file and the line that it starts at.
    start: (u32, u32),
    /// Each pass that ran, and its listing's index. The last listing is the ARM code.
    passes: Vec<(String, usize)>,
    code: Listings,
}

/// Listings that share their table of places.
#[derive(Default, Serialize)]
struct Listings {
    /// Each is a list of a file and a line: a row's own, and those of the calls that it was inlined at.
    #[serde(serialize_with = "as_pairs")]
    places: IndexSet<Places, rustc_hash::FxBuildHasher>,
    listings: Vec<Compact>,
}

#[derive(Serialize)]
struct Compact {
    /// A row a line, with any note after a tab.
    text: String,
    places: Vec<usize>,
    /// The first row, the heat from 0 to 2, and the successors.
    blocks: Vec<(usize, u8, Vec<usize>)>,
}

fn as_pairs<S: serde::Serializer>(
    all: &IndexSet<Places, rustc_hash::FxBuildHasher>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(all.iter().map(|places| Vec::from_iter(places.iter().map(|place| (place.file, place.line)))))
}

impl Listings {
    fn add(&mut self, section: Section) {
        let (mut text, mut places) = (String::new(), Vec::with_capacity(section.rows.len()));
        for row in section.rows {
            text.extend([row.text.as_str(), if row.note.is_empty() { "" } else { "\t" }, &row.note, "\n"]);
            places.push(self.places.insert_full(row.places).0);
        }
        let heat = |heat| u8::from(heat > Heat::Cold) + u8::from(heat > Heat::Usual);
        let blocks = section.blocks.into_iter().map(|block| (block.rows.start, heat(block.heat), block.successors));
        self.listings.push(Compact { text, places, blocks: blocks.collect() });
    }
}

pub fn page(program: &Program, selection: &Selection) -> Result<String, Failure> {
    let (names, sol) = (ProgramNames::of(program), &program.sol);
    let selected = selection.of(&names)?;
    let is_own = |position: &_| is_own(program, position);
    let lister = Lister { target: program.target, runtime: &program.runtime, names: &names, is_own: &is_own };
    let show = |&id: &FunctionId| {
        let (lowered, body) = (names.lowered(id), program.world.functions[id.index()].body());
        let (options, receiver) = (lowered.pass_options(), lowered.receiver);
        let (mut code, mut passes, mut previous) = (Listings::default(), Vec::new(), Vec::new());
        let finished = each_pass(lowered.function, &program.runtime, &options, |row, function: &Function| {
            if function.blocks != previous {
                code.add(lister.risc(function, slots::notes(&names, function, receiver)));
                previous.clone_from(&function.blocks);
            }
            passes.push((row.map_or(BEFORE_PASSES.to_owned(), pass_name), code.listings.len() - 1));
        });
        code.add(lister.arm(finished));
        let start = (sol.body(body).file.0, sol.body(body).line);
        Shown { name: names.functions[id.index()].clone(), home: home_body(sol, body).0, start, passes, code }
    };
    let list_sol = |&body: &BodyId| {
        let mut listings = Listings::default();
        listings.add(listing::sol(sol, body, String::new()));
        (body.0, listings)
    };
    let texts = Texts::of(program, selected.bodies.iter().any(|body| (body.0 as usize) < program.first_body));
    let page = Page {
        files: texts.lines.iter().map(|(&file, lines)| (file, (&texts.names[file as usize][..], &lines[..]))).collect(),
        sol: selected.bodies.iter().map(list_sol).collect(),
        functions: selected.functions.par_iter().with_max_len(1).map(show).collect(),
    };
    // With no `<` in it, nothing in the data can end its element or open a comment.
    let data = serde_json::to_string(&page).expect("every key is a number").replace('<', "\\u003c");
    let (markup, style, script) =
        (include_str!("explorer/page.html"), include_str!("explorer/page.css"), include_str!("explorer/page.js"));
    Ok(format!(
        "{markup}<style>\n{style}</style>\n<script id=\"data\" type=\"application/json\">{data}</script>\n<script>\n{script}</script>\n"
    ))
}
