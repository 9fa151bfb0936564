//! Works out which code can run, and which methods and constants can be asked for.
//!
//! Each value of each function, and each slot of each sort of object, is a *cell* with a set of
//! atoms. Steps run only once control can reach them, and *watch* the cells that they read.
//!
//! Invariant: a set only grows. One that is too large costs bytes; one that is too small leaves out
//! code that will run. So whatever cannot be followed makes the analysis give up, and then the linker
//! goes by names.

mod atoms;
mod calls;
mod heap;
mod lookups;
mod pools;
mod sets;

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use solder_parfait::Address;
use solder_risc::{BlockId, FunctionId, Runtime};

use self::atoms::{Atom, Atoms};
use self::calls::Call;
use self::sets::{Set, Sets};
use super::objects::Objects;
use super::outline::{Check, Node, Outline, Place, Step};
use super::roles::Role;
use super::uses::is_idle;

/// After this many changes, the sets are too mixed to be worth the time.
const MOST_CHANGES: usize = 400_000;

/// What is known of a function besides its code.
#[derive(Clone, Copy)]
pub struct Traits {
    pub role: Role,
    /// What its first argument is sure to pass.
    pub receiver: Option<Check>,
    /// It is of the runtime's core, which sends nothing on the way to a method.
    pub plumbing: bool,
}

pub trait Functions: Sync {
    fn outline(&self, id: FunctionId) -> Outline;
    fn traits(&self, id: FunctionId) -> Traits;
}

/// A function that can run.
#[derive(Default)]
pub struct Reached {
    /// The function that first led to it.
    pub cause: Option<FunctionId>,
    /// Whether it was not analysed, so that any of its edges may be taken.
    pub whole: bool,
    pub edges: FxHashSet<(BlockId, u8)>,
}

#[derive(Default)]
pub struct Findings {
    pub functions: IndexMap<FunctionId, Reached, FxBuildHasher>,
    /// The objects that are needed whatever refers to them.
    pub roots: FxHashSet<Address>,
    /// The MethodEntries and ConstantEntries that are needed if their module is.
    pub entries: FxHashSet<Address>,
    /// Where and why the analysis gave up. The rest is then incomplete.
    pub obstacle: Option<(FunctionId, &'static str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cell(u32);

const NO_WATCHER: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Contents {
    set: Set,
    first_watcher: u32,
    queued: bool,
    constant: bool,
    /// Its atoms are never pooled.
    exact: bool,
}

type Reaction<'a> = Rc<dyn Fn(&mut Flow<'a>, Set) + 'a>;
type Task<'a> = Box<dyn FnOnce(&mut Flow<'a>) + 'a>;

#[derive(Clone)]
enum Action<'a> {
    Copy(Cell),
    Narrow(Cell, atoms::Filter),
    /// Is given what is new.
    Grown(Reaction<'a>),
    Once(Rc<std::cell::Cell<Option<Task<'a>>>>),
}

struct Watcher<'a> {
    action: Action<'a>,
    seen: Set,
    next: u32,
}

/// One analysis of a function.
struct Instance {
    function: FunctionId,
    outline: Rc<Outline>,
    role: Role,
    first_cell: u32,
    result: Cell,
    /// How many separate analyses it is nested in.
    depth: u32,
    started: Vec<std::cell::Cell<bool>>,
}

struct Flow<'a> {
    objects: &'a Objects<'a>,
    functions: &'a dyn Functions,
    findings: Findings,
    sets: Sets,
    atoms: Atoms,
    cells: Vec<Contents>,
    watchers: Vec<Watcher<'a>>,
    grown: VecDeque<Cell>,
    runnable: Vec<(Rc<Instance>, u32)>,
    changes: usize,
    outlines: FxHashMap<FunctionId, Rc<Outline>>,
    /// What waits for an outline.
    waiting: IndexMap<FunctionId, Vec<Task<'a>>, FxBuildHasher>,
    calls: calls::Calls,
    heap: heap::Heap,
    pools: pools::Pools,
    tables: lookups::Tables,
}

pub fn analyse(objects: &Objects, functions: &dyn Functions, runtime: &Runtime) -> Findings {
    let mut flow = Flow {
        objects,
        functions,
        findings: Findings::default(),
        sets: Sets::new(),
        atoms: Atoms::default(),
        cells: Vec::new(),
        watchers: Vec::new(),
        grown: VecDeque::new(),
        runnable: Vec::new(),
        changes: 0,
        outlines: FxHashMap::default(),
        waiting: IndexMap::default(),
        calls: calls::Calls::default(),
        heap: heap::Heap::of(objects),
        pools: pools::Pools::default(),
        tables: lookups::Tables::of(objects),
    };
    for root in [runtime.start, runtime.refill, runtime.stack_overflow] {
        flow.expose(root, None);
    }
    while flow.settle() {
        let waiting = std::mem::take(&mut flow.waiting);
        let ids: Vec<FunctionId> = waiting.keys().copied().collect();
        let outlines: Vec<Outline> = ids.par_iter().map(|&id| functions.outline(id)).collect();
        flow.outlines.extend(ids.into_iter().zip(outlines.into_iter().map(Rc::new)));
        waiting.into_values().flatten().for_each(|task| task(&mut flow));
    }
    let findings = std::mem::take(&mut flow.findings);
    // Freeing the graph would take a fifth of the time that making it did.
    std::mem::forget(flow);
    findings
}

impl<'a> Flow<'a> {
    /// Does all that needs no more outlines, and gives whether some are needed.
    fn settle(&mut self) -> bool {
        while self.findings.obstacle.is_none() {
            if self.changes > MOST_CHANGES {
                let latest = self.findings.functions.last().expect("the roots are there").0;
                self.give_up(*latest, "leads to too much code");
            } else if let Some((instance, step)) = self.runnable.pop() {
                self.run(&instance, step);
            } else if let Some(cell) = self.grown.pop_front() {
                self.cells[cell.0 as usize].queued = false;
                let mut watcher = self.cells[cell.0 as usize].first_watcher;
                while watcher != NO_WATCHER {
                    let set = self.set(cell);
                    let Watcher { action, seen, next } = &mut self.watchers[watcher as usize];
                    let (before, following) = (std::mem::replace(seen, set), *next);
                    if before != set {
                        let action = action.clone();
                        self.act(&action, before, set);
                    }
                    watcher = following;
                }
            } else {
                return !self.waiting.is_empty();
            }
        }
        false
    }

    fn give_up(&mut self, function: FunctionId, reason: &'static str) {
        self.findings.obstacle.get_or_insert((function, reason));
    }

    fn cell(&mut self) -> Cell {
        self.cells.push(Contents {
            set: Set::EMPTY,
            first_watcher: NO_WATCHER,
            queued: false,
            constant: false,
            exact: false,
        });
        Cell(self.cells.len() as u32 - 1)
    }

    fn exact_cell(&mut self) -> Cell {
        let cell = self.cell();
        self.cells[cell.0 as usize].exact = true;
        cell
    }

    fn constant(&mut self, set: Set) -> Cell {
        self.cells.push(Contents { set, first_watcher: NO_WATCHER, queued: false, constant: true, exact: true });
        Cell(self.cells.len() as u32 - 1)
    }

    fn set(&self, cell: Cell) -> Set {
        self.cells[cell.0 as usize].set
    }

    fn add_all(&mut self, cell: Cell, added: Set) {
        let Contents { set: before, exact, .. } = self.cells[cell.0 as usize];
        let union = self.sets.union(before, added);
        let set = if exact || union == before { union } else { self.pooled(union) };
        let contents = &mut self.cells[cell.0 as usize];
        let is_news = std::mem::replace(&mut contents.set, set) != set && contents.first_watcher != NO_WATCHER;
        if is_news && !std::mem::replace(&mut contents.queued, true) {
            self.grown.push_back(cell);
        }
    }

    fn add(&mut self, cell: Cell, atom: Atom) {
        let only = self.only(atom);
        self.add_all(cell, self.set(only));
    }

    fn act(&mut self, action: &Action<'a>, before: Set, set: Set) {
        self.changes += 1;
        match action {
            Action::Copy(to) => self.add_all(*to, set),
            Action::Narrow(to, filter) => self.pass(before, set, *filter, *to),
            Action::Grown(action) => {
                let new = self.sets.difference(set, before);
                action(self, new);
            }
            Action::Once(task) => task.take().into_iter().for_each(|task| task(self)),
        }
    }

    fn watch(&mut self, cell: Cell, action: Action<'a>) {
        let Contents { set, first_watcher, constant, .. } = self.cells[cell.0 as usize];
        if !constant {
            self.cells[cell.0 as usize].first_watcher = self.watchers.len() as u32;
            self.watchers.push(Watcher { action: action.clone(), seen: set, next: first_watcher });
        }
        if set != Set::EMPTY {
            self.act(&action, Set::EMPTY, set);
        }
    }

    fn copy(&mut self, from: Cell, to: Cell) {
        self.watch(from, Action::Copy(to));
    }

    fn on_growth(&mut self, cell: Cell, action: impl Fn(&mut Flow<'a>, Set) + 'a) {
        self.watch(cell, Action::Grown(Rc::new(action)));
    }

    /// Does something for every atom that the cell has or gets, and for those of its pools.
    fn each(&mut self, cell: Cell, action: impl Fn(&mut Flow<'a>, Atom) + 'a) {
        let action = Rc::new(action);
        self.each_or_many(cell, move |flow, atom| match atom {
            Atom::Many(kind) => {
                let (pool, action) = (flow.pool(kind), Rc::clone(&action));
                flow.each_or_many(pool, move |flow, atom| action(flow, atom));
            }
            atom => action(flow, atom),
        });
    }

    fn each_or_many(&mut self, cell: Cell, action: impl Fn(&mut Flow<'a>, Atom) + 'a) {
        self.on_growth(cell, move |flow, new| {
            let members = flow.sets.members(new);
            flow.changes += members.len();
            members.into_iter().for_each(|member| action(flow, flow.atoms.get(member)));
        });
    }

    /// As `each`, where there is no telling what an unknown value would do.
    fn each_known(&mut self, cell: Cell, function: FunctionId, action: impl Fn(&mut Flow<'a>, Atom) + 'a) {
        self.each(cell, move |flow, atom| match atom {
            Atom::Wild => flow.give_up(function, "uses a value from raw memory"),
            atom => action(flow, atom),
        });
    }

    /// Does something once the cell has an atom.
    fn once(&mut self, cell: Cell, task: impl FnOnce(&mut Flow<'a>) + 'a) {
        if self.set(cell) == Set::EMPTY {
            self.watch(cell, Action::Once(Rc::new(Some(Box::new(task) as Task<'a>).into())));
        } else {
            task(self);
        }
    }

    fn constant_node(&mut self, node: Node) -> Option<Cell> {
        let atom = match node {
            Node::Local(_) => return None,
            Node::Integers => return Some(self.integers()),
            Node::Immediate(bits) => self.atom_of(bits),
            Node::Object(address) => self.atom_of(address.bits()),
            Node::Code(function) => Atom::Code(function),
            Node::Floats => Atom::Any(self.objects.bases.float),
            Node::Wild => Atom::Wild,
        };
        Some(self.only(atom))
    }

    fn node(&mut self, instance: &Instance, node: Node) -> Cell {
        match node {
            Node::Local(index) => Cell(instance.first_cell + index),
            _ => self.constant_node(node).expect("it is no local"),
        }
    }

    fn fork(&mut self, instance: &Rc<Instance>, step: u32) {
        if !instance.started[step as usize].replace(true) {
            self.runnable.push((Rc::clone(instance), step));
        }
    }

    fn run(&mut self, instance: &Rc<Instance>, first: u32) {
        let function = instance.function;
        for (index, step) in (first..).zip(&instance.outline.steps[first as usize..]) {
            let mut cell = |node: Node| self.node(instance, node);
            match *step {
                Step::Copy { from, to } => {
                    let (from, to) = (cell(from), cell(to));
                    self.copy(from, to);
                }
                Step::Narrow { from, to, check, holds } => {
                    let (from, to) = (cell(from), cell(to));
                    self.narrow(from, to, check, holds);
                }
                Step::Choose { gate, from, to } => {
                    let (gate, from, to) = (cell(gate), cell(from), cell(to));
                    self.once(gate, move |flow| flow.copy(from, to));
                }
                Step::Load { base, place, to } => {
                    let (base, to) = (cell(base), cell(to));
                    self.load(base, place, to, instance.role == Role::Tends);
                }
                Step::Store { base, place, from } => {
                    let (base, from) = (cell(base), cell(from));
                    self.store(base, place, from, function);
                }
                Step::Make { own_type, ref words, to } => {
                    let (own_type, to) = (cell(own_type), cell(to));
                    let words = words.iter().map(|&word| cell(word)).collect();
                    self.make(own_type, words, to, function);
                }
                Step::Leak { base, to } => {
                    let (base, to) = (cell(base), cell(to));
                    let storages = self.narrowed(base, Check::Is(self.objects.bases.storage), true);
                    self.load(storages, Place::Raw, to, false);
                    self.add(to, Atom::Wild);
                }
                Step::Fill { base, from } => {
                    let (base, from) = (cell(base), cell(from));
                    let storages = self.narrowed(base, Check::Is(self.objects.bases.storage), true);
                    let values = self.narrowed(from, Check::Known, true);
                    self.store(storages, Place::Raw, values, function);
                }
                Step::Call { callee, ref arguments, to } => {
                    let (arguments, result) = (arguments.iter().map(|&argument| cell(argument)).collect(), cell(to));
                    let (callee, call) =
                        (cell(callee), Call { caller: function, depth: instance.depth, arguments, result });
                    self.call_code(callee, call);
                }
                Step::Return(value) => {
                    let value = cell(value);
                    self.copy(value, instance.result);
                }
                Step::Resume(value) => {
                    let value = cell(value);
                    self.resume(value);
                }
                Step::Suspend => {
                    let resumed = self.resumed();
                    self.copy(resumed, instance.result);
                }
                Step::Expose(exposed) => self.expose(exposed, Some(function)),
                Step::Mention(object) => _ = self.findings.roots.insert(object),
                Step::Compare(question) => {
                    let is_needed = !is_idle(question, self.objects, self.functions);
                    self.findings.roots.extend(is_needed.then_some(question.0));
                }
                Step::Need(needed) => {
                    let needed = cell(needed);
                    if self.set(needed) == Set::EMPTY {
                        let instance = Rc::clone(instance);
                        return self.once(needed, move |flow| flow.fork(&instance, index + 1));
                    }
                }
                Step::Take(block, edge) => _ = self.findings.functions[&function].edges.insert((block, edge)),
                Step::Fork(step) => self.fork(instance, step),
                Step::End => return,
            }
        }
    }
}
