//! Works out which Types each expression of a program is likely to have.
//!
//! The answers are only suggestions, which lowering guards. So the analysis is free to be hopeful:
//! it takes it that arithmetic does not overflow, that rare paths are not taken, and that nothing
//! happens by reflection. Too wide or too narrow costs speed and nothing else.
//!
//! A body is analysed once for each *contour*: a program's method once for each Type of receiver,
//! a library method once for each place that calls it, and a block once for each contour of the
//! code around it. Sets only grow, and contours are limited, so the worklist empties.

mod atoms;
mod calls;
mod expressions;
mod models;
mod procs;
pub mod summary;
mod unseen;
mod widths;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use solder_parfait::{ClassId, TypeId};
use solder_sol::{BodyId, BodyKind, Expr, Name, Sol, Variable};

use self::atoms::{Atom, Field, Set};
pub use self::widths::Widths;
use crate::plan::Plan;
use crate::world::binding::Site;
use crate::world::{ContourId, World};

/// Past this many contours, further calls give unknown results.
const MOST_CONTOURS: usize = 40_000;

/// What inference expects of a receiver or an operand.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub types: Vec<TypeId>,
    /// It may well be something else.
    pub unknown: bool,
    /// Nothing was seen to get here, so the Types go by the name that is sent.
    pub guessed: bool,
    /// It may be an Integer that is not small.
    pub wide: bool,
    /// Set if the send is worth doing on two-word Integers.
    pub widths: Option<Widths>,
    /// For a send whose only argument is a splat.
    pub splat_length: Option<u8>,
}

/// A method that a site calls, with the Type that it was found for.
#[derive(Clone, Copy)]
pub struct Callee {
    base: Option<TypeId>,
    pub body: BodyId,
    pub contour: ContourId,
}

#[derive(Default)]
struct Findings {
    expected: FxHashMap<u32, Expectation>,
    /// What `===`, `stock?` or a pattern was asked about.
    tested: FxHashMap<u32, Expectation>,
    callees: FxHashMap<u32, SmallVec<[Callee; 1]>>,
    /// The names that a computed send of the library's is expected to send.
    names: FxHashMap<u32, Vec<Name>>,
    /// The blocks that a yield, or the call of a Proc, is expected to run.
    procs: FxHashMap<u32, Vec<ContourId>>,
    /// Those that a send is expected to reach on one Type, through `define_method`.
    made: FxHashMap<(u32, TypeId), Vec<ContourId>>,
    /// The arms of conditionals that are expected to run.
    arms: FxHashSet<u32>,
    /// What it calls or yields to, and whether in a loop.
    runs: FxHashSet<(ContourId, bool)>,
    blocks: FxHashMap<BodyId, ContourId>,
}

struct Contour {
    body: BodyId,
    /// For a block, the contour of the code around it; for a library method, that of its caller.
    outer: Option<ContourId>,
    receiver: Option<TypeId>,
    /// Its cells: one for each variable, then `self`, the block and the result.
    first_cell: usize,
    /// What a method with `...` was given.
    forwarded: Option<calls::Given>,
    entered: bool,
    /// It is a block with a `self` of its own.
    rebound: bool,
    /// It is called from somewhere out of sight.
    blind: bool,
    /// Only a method that is called from out of sight leads to it.
    conjectural: bool,
    runs_once: bool,
    stale: bool,
    running: bool,
    findings: Findings,
}

pub struct Hints {
    contours: Vec<Contour>,
    /// The contours of the program's own methods, class bodies and files.
    named: BTreeMap<(BodyId, Option<TypeId>), ContourId>,
    pub summaries: Vec<summary::Summary>,
}

#[derive(Default)]
struct Cell {
    atoms: Set,
    readers: Vec<ContourId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Field(Atom, Field),
    Constant(u32),
    Global(Name),
    /// The `self` of a rebound block.
    Receiver(ContourId),
    /// The blocks that `define_method` is given.
    MadeMethods,
}

struct Inference<'a> {
    sol: &'a Sol,
    world: &'a World,
    plan: &'a Plan,
    contours: Vec<Contour>,
    cells: Vec<Cell>,
    places: FxHashMap<Place, usize>,
    named: BTreeMap<(BodyId, Option<TypeId>), ContourId>,
    /// The contours of library methods that are given no container and no block.
    shared: FxHashMap<(BodyId, Vec<Set>), ContourId>,
    by_site: FxHashMap<(ContourId, u32, BodyId, Option<TypeId>), ContourId>,
    allocations: FxHashMap<(ContourId, u32), u32>,
    sites: FxHashMap<u32, Site>,
    made: FxHashMap<ContourId, procs::Made>,
    lambdas: FxHashSet<ContourId>,
    worklist: Vec<ContourId>,
    /// All that can be seen has been followed, so it is time to guess at the rest.
    guessing: bool,
    /// The Types of the program's classes that have a method of their own by each name.
    definers: FxHashMap<solder_sol::Name, Vec<TypeId>>,
    /// The contours that have put a call off until then.
    undecided: Vec<ContourId>,
    instantiated: FxHashSet<ClassId>,
    indirect: unseen::Indirect,
    blind_methods: usize,
    /// The products and shifts that the way they are cut down shows to outgrow a small Integer.
    outgrowing: FxHashSet<u32>,
    depth: usize,
    /// The state of the contour that is being read.
    reading: expressions::Reading,
}

impl Hints {
    pub fn infer(sol: &Sol, world: &World, plan: &Plan, main: BodyId) -> Hints {
        let mut inference = Inference {
            sol,
            world,
            plan,
            contours: Vec::new(),
            cells: Vec::new(),
            places: FxHashMap::default(),
            named: BTreeMap::new(),
            shared: FxHashMap::default(),
            by_site: FxHashMap::default(),
            allocations: FxHashMap::default(),
            sites: FxHashMap::default(),
            definers: FxHashMap::default(),
            lambdas: FxHashSet::default(),
            made: FxHashMap::default(),
            worklist: Vec::new(),
            guessing: false,
            undecided: Vec::new(),
            instantiated: FxHashSet::default(),
            indirect: unseen::Indirect::of(sol),
            blind_methods: 0,
            outgrowing: FxHashSet::default(),
            depth: 0,
            reading: expressions::Reading::default(),
        };
        inference.run_body(main, inference.main_object());
        inference.settle();
        while inference.enter_unseen() {
            inference.settle();
        }
        inference.find_single_runs();
        Hints { summaries: inference.summaries(), contours: inference.contours, named: inference.named }
    }

    fn contour(&self, id: ContourId) -> &Contour {
        &self.contours[id.0 as usize]
    }

    /// `None` if the expression is not expected to run.
    pub fn expected(&self, contour: ContourId, expression: u32) -> Option<&Expectation> {
        self.contour(contour).findings.expected.get(&expression)
    }

    pub fn tested(&self, contour: ContourId, expression: u32) -> Option<&Expectation> {
        self.contour(contour).findings.tested.get(&expression)
    }

    pub fn callees(&self, contour: ContourId, site: u32) -> &[Callee] {
        self.contour(contour).findings.callees.get(&site).map_or(&[], |callees| callees)
    }

    pub fn callee(&self, contour: ContourId, site: u32, base: Option<TypeId>, body: BodyId) -> Option<ContourId> {
        self.callees(contour, site)
            .iter()
            .find(|callee| (callee.base, callee.body) == (base, body))
            .map(|callee| callee.contour)
    }

    pub fn names(&self, contour: ContourId, site: u32) -> &[Name] {
        self.contour(contour).findings.names.get(&site).map_or(&[], |names| names)
    }

    pub fn procs(&self, contour: ContourId, site: u32) -> &[ContourId] {
        self.contour(contour).findings.procs.get(&site).map_or(&[], |blocks| blocks)
    }

    pub fn made(&self, contour: ContourId, site: u32, base: TypeId) -> &[ContourId] {
        self.contour(contour).findings.made.get(&(site, base)).map_or(&[], |blocks| blocks)
    }

    pub fn body(&self, contour: ContourId) -> BodyId {
        self.contour(contour).body
    }

    /// Whether one arm of a conditional is not expected to run, while the other is.
    pub fn is_rare(&self, contour: ContourId, arm: &Expr, other: &Expr) -> bool {
        let arms = &self.contour(contour).findings.arms;
        !arms.contains(&arm.id) && arms.contains(&other.id)
    }

    pub fn is_blind(&self, contour: ContourId) -> bool {
        self.contour(contour).blind
    }

    pub fn is_conjectural(&self, contour: ContourId) -> bool {
        self.contour(contour).conjectural
    }

    pub fn runs_once(&self, contour: ContourId) -> bool {
        self.contour(contour).runs_once
    }

    /// The contour of one of the program's methods for one Type of receiver.
    pub fn method(&self, body: BodyId, base: TypeId) -> Option<ContourId> {
        self.named.get(&(body, Some(base))).copied()
    }

    pub fn block(&self, contour: ContourId, body: BodyId) -> Option<ContourId> {
        self.contour(contour).findings.blocks.get(&body).copied().filter(|&block| self.contour(block).entered)
    }

    /// The contour of a class body or a file.
    pub fn of_body(&self, body: BodyId) -> Option<ContourId> {
        self.named.get(&(body, None)).copied()
    }

    pub fn receiver(&self, contour: ContourId) -> Option<TypeId> {
        self.contour(contour).receiver
    }

    /// Each of the program's methods that is called, with the Types that it is called on.
    pub fn specialisations(&self) -> BTreeMap<BodyId, Vec<(TypeId, ContourId)>> {
        let mut methods: BTreeMap<BodyId, Vec<_>> = BTreeMap::new();
        for (&(body, base), &contour) in &self.named {
            if let Some(base) = base {
                methods.entry(body).or_default().push((base, contour));
            }
        }
        methods
    }
}

impl Inference<'_> {
    /// Empties the worklist, guessing only when nothing else is left to do.
    fn settle(&mut self) {
        while !self.worklist.is_empty() || !self.undecided.is_empty() {
            for contour in std::mem::take(&mut self.worklist) {
                let name = |this: &Self| this.world.body_name(this.sol, this.contour(contour).body);
                solder_risc::blaming("infer", self, name, |this| this.analyse(contour));
            }
            if self.worklist.is_empty() {
                self.guessing = true;
                for contour in std::mem::take(&mut self.undecided) {
                    self.invalidate(contour);
                }
            }
        }
    }

    fn contour(&self, id: ContourId) -> &Contour {
        &self.contours[id.0 as usize]
    }

    fn contour_mut(&mut self, id: ContourId) -> &mut Contour {
        &mut self.contours[id.0 as usize]
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.contour_mut(self.reading.contour).findings
    }

    fn add_contour(&mut self, body: BodyId, outer: Option<ContourId>, receiver: Option<TypeId>) -> ContourId {
        let first_cell = self.cells.len();
        self.cells.resize_with(first_cell + self.sol.body(body).variables.len() + 3, Cell::default);
        let findings = Findings::default();
        self.contours.push(Contour {
            body,
            outer,
            receiver,
            first_cell,
            forwarded: None,
            entered: false,
            rebound: false,
            blind: false,
            conjectural: self.blind_methods > 0,
            runs_once: false,
            stale: true,
            running: false,
            findings,
        });
        ContourId(self.contours.len() as u32 - 1)
    }

    /// The contour of the method, class body or file that a block belongs to.
    fn home(&self, mut id: ContourId) -> ContourId {
        while self.sol.body(self.contour(id).body).kind == BodyKind::Block {
            id = self.contour(id).outer.expect("a block has code around it");
        }
        id
    }

    fn variable_cell(&self, mut id: ContourId, variable: Variable) -> usize {
        while self.contour(id).body != variable.body {
            id = self.contour(id).outer.expect("variables are in scope");
        }
        self.contour(id).first_cell + variable.index as usize
    }

    fn self_cell(&self, id: ContourId) -> usize {
        let contour = self.contour(id);
        contour.first_cell + self.sol.body(contour.body).variables.len()
    }

    fn block_cell(&self, id: ContourId) -> usize {
        self.self_cell(id) + 1
    }

    fn result_cell(&self, id: ContourId) -> usize {
        self.self_cell(id) + 2
    }

    fn place(&mut self, place: Place) -> usize {
        *self.places.entry(place).or_insert_with(|| {
            self.cells.push(Cell::default());
            self.cells.len() - 1
        })
    }

    fn read(&mut self, cell: usize) -> Set {
        let (cell, reader) = (&mut self.cells[cell], self.reading.contour);
        if !cell.readers.iter().rev().take(8).any(|&known| known == reader) {
            cell.readers.push(reader);
        }
        cell.atoms.clone()
    }

    fn write(&mut self, cell: usize, atoms: &Set) {
        if self.cells[cell].atoms.absorb(atoms) {
            std::mem::take(&mut self.cells[cell].readers).into_iter().for_each(|reader| self.invalidate(reader));
        }
    }

    fn invalidate(&mut self, id: ContourId) {
        if !std::mem::replace(&mut self.contour_mut(id).stale, true) {
            self.worklist.push(id);
        }
    }
}
