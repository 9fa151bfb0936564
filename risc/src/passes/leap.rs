//! Skips the middle trips of a counted loop that only adds fixed amounts to its variables.
//!
//! At the end of a trip, the code works out where each variable will stand at the start of the last
//! one, and goes there. Each is a linear function of the trip, so a test or an overflow check that
//! passes on both trips passes on all between. The last trip runs in full, and so makes the stores
//! and whatever else the code after the loop can see. A loop of which nothing can be seen is dropped.
//!
//! Where the trips and the amounts are constants, the code goes to the last trip at once, and the loop is left as a slow
//! path. The loop around it may then be such a loop in turn.

use rustc_hash::FxHashMap;
use solder_parfait::Layout;
use solder_parfait::layout::small_integer;

use super::analysis::{Arrival, Cfg, HotLoops};
use super::edit::{add_jump, build, count_uses, may_clash, number_of, split_edge};
use super::ssa::Copier;
use super::{simplify, thread, tidy, version};
use crate::*;

const MOST_BLOCKS: usize = 80;
const MOST_LEVELS: usize = 8;

/// How a value changes from trip to trip.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    Fixed,
    /// A variable as the trip found it, plus a fixed amount, which may be known.
    Linear(Value, Option<i64>),
    Other,
}

/// A parameter of the header, or a load of a word that the loop also stores.
#[derive(Clone, Copy)]
struct Variable {
    start: Value,
    end: Value,
}

/// A loop whose every trip runs the same blocks.
struct Straight<'a> {
    function: &'a Function,
    blocks: &'a [BlockId],
    back: Arrival,
    courses: FxHashMap<Value, Course>,
    stores: Vec<&'a Instruction>,
}

struct Leap {
    back: Arrival,
    /// The trips that are left are at least their difference, less one.
    bounds: (Value, Value),
    /// The loop ends when they are equal, and the second is fixed.
    is_strict: bool,
    variables: Vec<Variable>,
    /// The stores of those that live in memory.
    stores: Vec<Instruction>,
    /// Each value that must stay small, and its variable.
    watched: Vec<(Value, Value)>,
    /// The operands of each `Less`, and its outcome.
    comparisons: Vec<(Value, Value, bool)>,
}

/// A loop that can go to its last trip at once.
struct Shortcut {
    blocks: Vec<BlockId>,
    entry: Arrival,
    back: Arrival,
    /// For each parameter that changes: its place, how far the last trip finds it from its start, and the least and
    /// the most that any trip adds to that start.
    moves: Vec<(usize, [i64; 3])>,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let mut levels = 0;
    while levels < MOST_LEVELS && !function.compact && take_shortcuts(function, runtime) {
        for pass in [simplify::run, version::run, simplify::run, thread::run] {
            pass(function, runtime);
        }
        levels += 1;
    }
    take_leaps(function) || levels > 0
}

fn take_shortcuts(function: &mut Function, runtime: &Runtime) -> bool {
    let Some(HotLoops { cfg, hot, loops }) = HotLoops::of(function) else { return false };
    // Only a loop inside another gains more than it does by a leap.
    let nested = loops.all.iter().filter(|found| found.is_innermost && loops.around(found.header).count() > 1);
    let straight = nested.filter_map(|found| Straight::of(function, &cfg, &found.blocks));
    let mut shortcuts: Vec<_> = straight.filter_map(|it| it.shortcut(&cfg, &hot, runtime.layout)).collect();
    if shortcuts.is_empty() {
        return false;
    }
    for shortcut in &mut shortcuts {
        shortcut.entry = Arrival { from: split_edge(function, shortcut.entry), edge: 0 };
    }
    let mut copier = Copier::default();
    shortcuts.iter().for_each(|shortcut| shortcut.add_to(function, &mut copier));
    copier.repair(function);
    tidy::run(function);
    true
}

fn take_leaps(function: &mut Function) -> bool {
    let Some(HotLoops { cfg, loops, .. }) = HotLoops::of(function) else { return false };
    let (mut leaps, mut idle) = (Vec::new(), Vec::new());
    for found in loops.all.iter().filter(|found| found.is_innermost) {
        let Some(straight) = Straight::of(function, &cfg, &found.blocks) else { continue };
        let Some(leap) = straight.plan(&cfg) else { continue };
        // A word that goes up by one while it is below a bound does not wrap.
        let ends = leap.variables.iter().any(|variable| variable.start == leap.bounds.0) && leap.is_strict;
        match straight.needless_exit(&cfg).filter(|_| ends) {
            Some(exit) => idle.push((found.header, exit)),
            None if leap.watched.iter().all(|&(value, _)| function.repr(value) == Repr::Value) => leaps.push(leap),
            None => {}
        }
    }
    let changed = !leaps.is_empty() || !idle.is_empty();
    leaps.into_iter().for_each(|leap| leap.add_to(function));
    for (header, exit) in idle {
        let block = function.block_mut(header);
        block.terminator = Terminator::jump(exit, block.terminator.position);
    }
    if changed {
        tidy::run(function);
    }
    changed
}

impl<'a> Straight<'a> {
    fn of(function: &'a Function, cfg: &Cfg, blocks: &'a [BlockId]) -> Option<Straight<'a>> {
        let (&last, header) = (blocks.last().filter(|_| blocks.len() <= MOST_BLOCKS)?, blocks[0]);
        let is_sole = |&block: &BlockId| cfg.arrivals(block).len() == 1 && function.block(block).parameters.is_empty();
        let mut backs = cfg.arrivals(header).iter().filter(|arrival| blocks.contains(&arrival.from));
        let back = *backs.next().filter(|back| back.from == last && backs.next().is_none())?;
        let instructions = || blocks.iter().flat_map(|&block| &function.block(block).instructions);
        let is_plain =
            |op: Op| !op.has_effect() || matches!(op, Op::Store { access, .. } if access.region != Region::Raw);
        if !blocks[1..].iter().all(is_sole) || !instructions().all(|instruction| is_plain(instruction.op)) {
            return None;
        }
        let stores = instructions().filter(|instruction| instruction.op.has_effect()).collect();
        let mut straight = Straight { function, blocks, back, courses: FxHashMap::default(), stores };
        straight.follow_values();
        Some(straight)
    }

    fn course(&self, value: Value) -> Course {
        self.courses.get(&value).copied().unwrap_or(Course::Fixed)
    }

    fn follow_values(&mut self) {
        let parameters = &self.function.block(self.blocks[0]).parameters;
        self.courses.extend(parameters.iter().map(|&parameter| (parameter, Course::Linear(parameter, Some(0)))));
        for block in self.blocks.iter().map(|&block| self.function.block(block)) {
            for Instruction { op, operands, result, .. } in &block.instructions {
                let Some(result) = *result else { continue };
                let is_fixed = operands.iter().all(|&operand| self.course(operand) == Course::Fixed);
                let course = match *op {
                    Op::Load(access) if is_fixed => self.loaded(access, operands, result),
                    op if is_fixed && op.is_pure() => Course::Fixed,
                    Op::Unary(Unary::Tag | Unary::Untag) => self.course(operands[0]),
                    Op::Binary(op) => self.computed(op, operands),
                    _ => Course::Other,
                };
                self.courses.insert(result, course);
            }
            if let (End::Checked(op), Some(result)) = (block.terminator.end, block.terminator.result) {
                self.courses.insert(result, self.computed(op.binary(), &block.terminator.operands));
            }
        }
    }

    fn computed(&self, op: Binary, operands: &[Value]) -> Course {
        let number = |value| number_of(self.function, value);
        let moved = |start, offset: Option<i64>, by: Value, sign: i64| {
            Course::Linear(
                start,
                offset.zip(number(by)).and_then(|(offset, by)| offset.checked_add(by.checked_mul(sign)?)),
            )
        };
        match (op, self.course(operands[0]), self.course(operands[1])) {
            (_, Course::Fixed, Course::Fixed) => Course::Fixed,
            (Binary::Add, Course::Linear(start, offset), Course::Fixed) => moved(start, offset, operands[1], 1),
            (Binary::Add, Course::Fixed, Course::Linear(start, offset)) => moved(start, offset, operands[0], 1),
            (Binary::Sub, Course::Linear(start, offset), Course::Fixed) => moved(start, offset, operands[1], -1),
            _ => Course::Other,
        }
    }

    fn loaded(&self, access: Access, address: &[Value], result: Value) -> Course {
        let mut clashing = self
            .stores
            .iter()
            .filter(|store| matches!(store.op, Op::Store { access: stored, .. } if may_clash(stored, access)));
        match (clashing.next(), clashing.next()) {
            (None, _) => Course::Fixed,
            (Some(store), None) if self.store_of(result).is_some_and(|own| own == *store) && address.len() == 1 => {
                Course::Linear(result, Some(0))
            }
            _ => Course::Other,
        }
    }

    /// The later store to just where a value was loaded from.
    fn store_of(&self, loaded: Value) -> Option<&'a Instruction> {
        let instructions = self.blocks.iter().flat_map(|&block| &self.function.block(block).instructions);
        let mut rest = instructions.skip_while(|instruction| instruction.result != Some(loaded));
        let load = rest.next()?;
        rest.find(|store| {
            matches!((store.op, load.op), (Op::Store { access, .. }, Op::Load(same)) if access == same)
                && store.operands[0] == load.operands[0]
        })
    }

    fn uses(&self) -> Vec<Value> {
        let mut uses = self.back.of(self.function).arguments.to_vec();
        for block in self.blocks.iter().map(|&block| self.function.block(block)) {
            uses.extend(block.instructions.iter().flat_map(|instruction| &instruction.operands));
            uses.extend(&block.terminator.operands);
        }
        uses
    }

    /// The variables that a trip reads. `None` unless each ends the trip a fixed amount further.
    fn variables(&self) -> Option<(Vec<Variable>, Vec<Instruction>)> {
        let (parameters, uses) = (&self.function.block(self.blocks[0]).parameters, self.uses());
        let carried = parameters.iter().zip(&self.back.of(self.function).arguments);
        let mut variables: Vec<_> = carried.map(|(&start, &end)| Variable { start, end }).collect();
        variables.retain(|variable| uses.contains(&variable.start) && variable.start != variable.end);
        let mut stores = Vec::new();
        for instruction in self.blocks.iter().flat_map(|&block| &self.function.block(block).instructions) {
            match (instruction.op, instruction.result.map(|result| (result, self.course(result)))) {
                (Op::Load(_), Some((start, Course::Linear(..)))) => {
                    let store = self.store_of(start)?;
                    variables.push(Variable { start, end: store.operands[1] });
                    stores.push(store.clone());
                }
                (Op::Load(_), Some((_, Course::Other))) => return None,
                _ => {}
            }
        }
        let advances = |variable: &Variable| {
            variable.start != variable.end
                && matches!(self.course(variable.end), Course::Linear(start, _) if start == variable.start)
        };
        let is_placed = |store: &&Instruction| {
            store.operands.iter().rev().skip(1).all(|&operand| self.course(operand) == Course::Fixed)
        };
        (variables.iter().all(advances) && self.stores.iter().all(is_placed)).then_some((variables, stores))
    }

    fn plan(&self, cfg: &Cfg) -> Option<Leap> {
        let (variables, stores) = self.variables()?;
        let variable_of = |value| match self.course(value) {
            Course::Linear(start, _) => variables.iter().find(|variable| variable.start == start),
            _ => None,
        };
        let step = |value| match variable_of(value).map(|variable| self.course(variable.end)) {
            Some(Course::Linear(_, step)) => step,
            _ => (self.course(value) == Course::Fixed).then_some(0),
        };
        let (mut watched, mut comparisons, mut bounds) = (Vec::new(), Vec::new(), None);
        for &block in self.blocks {
            let Terminator { end, operands, result, edges, .. } = &self.function.block(block).terminator;
            let holds = self.blocks.contains(&edges[0].target);
            let varying = operands.iter().filter(|&&operand| self.course(operand) != Course::Fixed);
            let varying: Vec<_> =
                varying.map(|&value| Some((value, variable_of(value)?.start))).collect::<Option<_>>()?;
            match end {
                End::Jump | End::Branch(_) | End::Checked(_) if varying.is_empty() => {}
                End::Branch(Test::Small) if holds => watched.extend(varying),
                End::Checked(_) if holds => watched.push(((*result)?, variable_of((*result)?)?.start)),
                End::Branch(Test::Less) => {
                    let (low, high) = if holds { (operands[0], operands[1]) } else { (operands[1], operands[0]) };
                    let leaves = !cfg.is_cold(edges[usize::from(holds)].target);
                    if leaves && step(low).zip(step(high)).is_some_and(|(low, high)| low.checked_sub(high) == Some(1)) {
                        bounds = Some(((low, high), holds && self.course(high) == Course::Fixed));
                    }
                    comparisons.push((operands[0], operands[1], holds));
                    watched.extend(varying);
                }
                _ => return None,
            }
        }
        watched.extend(
            variables.iter().flat_map(|variable| [variable.start, variable.end].map(|it| (it, variable.start))),
        );
        watched.sort_unstable();
        watched.dedup();
        let (bounds, is_strict) = bounds?;
        Some(Leap { back: self.back, bounds, is_strict, variables, stores, watched, comparisons })
    }

    fn shortcut(&self, cfg: &Cfg, hot: &Cfg, layout: Layout) -> Option<Shortcut> {
        let (leap, header) = (self.plan(cfg)?, self.function.block(self.blocks[0]));
        let &[entry, _] = hot.arrivals(self.blocks[0]) else { return None };
        let place = |start| header.parameters.iter().position(|&parameter| parameter == start);
        let offset = |value| if let Course::Linear(_, offset) = self.course(value) { offset } else { None };
        let is_foreseen = |&block: &BlockId| {
            let Terminator { end, operands, .. } = &self.function.block(block).terminator;
            let varies = operands.iter().any(|&operand| self.course(operand) != Course::Fixed);
            *end == End::Jump || varies && matches!(end, End::Checked(_) | End::Branch(Test::Small))
        };
        let is_tagged = leap.variables.iter().all(|variable| self.function.repr(variable.start) == Repr::Value);
        let counts = header.terminator.end == End::Branch(Test::Less) && leap.comparisons.len() == 1;
        if !(self.stores.is_empty() && is_tagged && counts && self.blocks[1..].iter().all(is_foreseen)) {
            return None;
        }
        let Course::Linear(counter, Some(ahead)) = self.course(leap.bounds.0) else { return None };
        let first = number_of(self.function, entry.of(self.function).arguments[place(counter)?])?.checked_add(ahead)?;
        let skipped =
            number_of(self.function, leap.bounds.1)?.checked_sub(first)?.checked_sub(leap.is_strict.into())?;
        let moves = leap.variables.iter().map(|&Variable { start, end }| {
            let distance = offset(end)?.checked_mul(skipped)?;
            let own = leap.watched.iter().filter(|watched| watched.1 == start);
            let offsets: Vec<i64> = own.map(|watched| offset(watched.0)).collect::<Option<_>>()?;
            let (least, most) = (offsets.iter().min()?, offsets.iter().max()?);
            let numbers = [distance, least.checked_add(distance.min(0))?, most.checked_add(distance.max(0))?];
            numbers.iter().all(|&number| layout.is_small(number)).then_some((place(start)?, numbers))
        });
        let moves = moves.collect::<Option<_>>().filter(|_| skipped >= 0)?;
        Some(Shortcut { blocks: self.blocks.to_vec(), entry, back: self.back, moves })
    }

    /// The one way out of a loop that stores nothing, and whose values are not used after it.
    fn needless_exit(&self, cfg: &Cfg) -> Option<Edge> {
        let edges = self.blocks.iter().flat_map(|&block| &self.function.block(block).terminator.edges);
        let mut exits = edges.filter(|edge| !self.blocks.contains(&edge.target));
        let exit = exits.next().filter(|_| exits.next().is_none() && self.stores.is_empty())?;
        let (all, inside) = (count_uses(self.function, &cfg.order), self.uses());
        let is_private =
            |value: &Value| inside.iter().filter(|&used| used == value).count() == all[value.index()] as usize;
        self.courses.keys().all(is_private).then(|| exit.clone())
    }
}

impl Shortcut {
    fn add_to(&self, function: &mut Function, copier: &mut Copier) {
        let (header, usual) = (self.blocks[0], self.entry.of(function).clone());
        let (last_trip, leaving) = (copier.copy(function, &self.blocks), copier.copy(function, &[header]));
        Arrival { from: last_trip[&self.back.from], ..self.back }.of_mut(function).target = leaving[&header];
        let otherwise = add_jump(function, usual.clone(), function.block(header).terminator.position);
        function.block_mut(otherwise).cold = true;
        build(function, self.entry.from, |builder| {
            let mut arguments = usual.arguments.clone();
            for &(place, numbers) in &self.moves {
                let next = builder.function.add_block();
                builder.end(End::Branch(Test::Small), &[arguments[place]], [next, otherwise].map(Edge::from));
                builder.block = next;
                [arguments[place], _, _] = numbers.map(|number| {
                    let operands = [usual.arguments[place], builder.immediate(small_integer(number))];
                    builder.end_with_result(End::Checked(Checked::Add), &operands, Repr::Value, otherwise.into())
                });
            }
            builder.end(End::Jump, &[], [Edge { target: last_trip[&header], arguments }]);
        });
    }
}

impl Leap {
    fn add_to(self, function: &mut Function) {
        let usual = self.back.of(function).clone();
        let (first, parameters) = (split_edge(function, self.back), function.block(usual.target).parameters.clone());
        build(function, first, |builder| {
            let checked = |builder: &mut Builder, op, left, right| {
                builder.end_with_result(End::Checked(op), &[left, right], Repr::Value, usual.clone())
            };
            let demand = |builder: &mut Builder, left, right, holds| {
                let next = builder.function.add_block();
                let edges = if holds { [next.into(), usual.clone()] } else { [usual.clone(), next.into()] };
                builder.end(End::Branch(Test::Less), &[left, right], edges);
                builder.block = next;
            };
            let one = builder.immediate(small_integer(1));
            let gap = checked(builder, Checked::Sub, self.bounds.1, self.bounds.0);
            let trips = checked(builder, Checked::Sub, gap, one);
            demand(builder, one, trips, true);
            let mut distances = FxHashMap::default();
            for &Variable { start, end } in &self.variables {
                let step = checked(builder, Checked::Sub, end, start);
                distances.insert(start, checked(builder, Checked::Mul, step, trips));
            }
            let land = |&(value, start)| (value, checked(builder, Checked::Add, value, distances[&start]));
            let landed: FxHashMap<Value, Value> = self.watched.iter().map(land).collect();
            let later = |value| landed.get(&value).copied().unwrap_or(value);
            self.comparisons.iter().for_each(|&(left, right, holds)| demand(builder, later(left), later(right), holds));

            let start_of =
                |end| self.variables.iter().rfind(|variable| variable.end == end).map_or(end, |it| later(it.start));
            for store in &self.stores {
                builder.effect(store.op, &[store.operands[0], start_of(store.operands[1])]);
            }
            let arguments = parameters.iter().zip(&usual.arguments);
            let arguments = arguments.map(|(parameter, &usual)| landed.get(parameter).copied().unwrap_or(usual));
            builder.end(End::Jump, &[], [Edge { target: usual.target, arguments: arguments.collect() }]);
        });
    }
}
