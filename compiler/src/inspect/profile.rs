//! Turns samples of a running executable's stack into time by method and by line.

use std::fmt::Write;
use std::sync::Mutex;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use solder_arm::unwind::{self, Unwinding};
use solder_parfait::layout::{STATE_BASE, message, message_type};
use solder_risc::{FunctionId, Position};
use solder_sol::BodyId;

use super::located::{Located, frames, is_visible};
use super::names::label;
use super::{HEADING, Place, RUBY, Texts, flame};
use crate::Failure;
use crate::world::{ConstantValue, FunctionKey, View};
use crate::{Built, Program};

/// A deeper stack keeps only its innermost calls.
const MOST_CALLS: usize = 400;
const TABLE_ROWS: usize = 20;

pub struct Profile<'a> {
    program: &'a Program,
    pub built: Built,
    located: FxHashMap<FunctionId, Located>,
    /// By the index of the function, once a sample has met it.
    unwindings: FxHashMap<usize, Vec<Unwinding>>,
    /// How often each stack was seen: an address in each function, the innermost first.
    samples: FxHashMap<Vec<u64>, u64>,
}

/// The registers that lead to a stopped program's callers.
pub struct Stopped {
    pub address: u64,
    pub stack: u64,
    pub link: u64,
}

struct Frame {
    name: String,
    /// Only the program's own code has one.
    place: Option<Place>,
}

impl<'a> Profile<'a> {
    /// The executable has the same code as that of a plain build.
    pub fn of(program: &'a Program) -> Result<Profile<'a>, Failure> {
        let located = Mutex::new(FxHashMap::default());
        let mut built = program.build_with(|id, function| {
            let (code, found) = Located::compile(program.target, &program.runtime, function.clone());
            located.lock().expect("no thread panics").insert(id, found);
            code
        })?;
        built.functions.sort_by_key(|function| function.address);
        let located = located.into_inner().expect("no thread panics");
        Ok(Profile { program, built, located, unwindings: FxHashMap::default(), samples: FxHashMap::default() })
    }

    /// A function's index, and the offset in it.
    fn function_at(&self, address: u64) -> Option<(usize, u32)> {
        let index = self.built.functions.partition_point(|function| function.address <= address).checked_sub(1)?;
        let offset = address - self.built.functions[index].address;
        (offset < self.built.functions[index].code.bytes.len() as u64).then_some((index, offset as u32))
    }

    pub fn sample(&mut self, stopped: Stopped, mut read_word: impl FnMut(u64) -> Option<u64>) {
        let (Stopped { mut address, mut stack, link }, mut calls) = (stopped, Vec::new());
        while let Some((index, offset)) = self.function_at(address).filter(|_| calls.len() < MOST_CALLS) {
            let find = || unwind::unwindings(&self.built.functions[index].code, self.program.runtime.layout);
            let Unwinding { depth, return_depth } =
                self.unwindings.entry(index).or_insert_with(find)[offset as usize / 4];
            stack = stack.wrapping_add_signed(depth.into());
            let return_address = match return_depth {
                Some(depth) => read_word(stack.wrapping_sub(depth as u64)),
                None => calls.is_empty().then_some(link),
            };
            calls.push(address);
            let return_address = match return_address {
                Some(0) if self.is_on_system_stack(index) => self.waiting_caller(&mut read_word).map(|caller| {
                    stack = caller.stack;
                    caller.address
                }),
                found => found,
            };
            // The call is the instruction before the one that it returns to.
            address = return_address.unwrap_or(0).wrapping_sub(4);
        }
        *self.samples.entry(calls).or_default() += 1;
    }

    /// A function that has no caller and checks no stack limit is the collector's first.
    fn is_on_system_stack(&self, index: usize) -> bool {
        let (world, id) = (&self.program.world, self.built.functions[index].id);
        let signature = id.and_then(|id| world.signatures.get(&world.functions[id.index()].body()));
        signature.is_some_and(|signature| !signature.checks_stack)
    }

    /// Where the program goes on when the collector is done.
    fn waiting_caller(&self, read_word: &mut impl FnMut(u64) -> Option<u64>) -> Option<Stopped> {
        let (world, layout) = (&self.program.world, self.program.runtime.layout);
        let (state, name) =
            (world.space.library_class("Parfait::State"), self.program.sol.names.find("SYSTEM_CALLER")?);
        let ConstantValue::Integer(offset) = world.own_constant(state, name, View::Stock)? else { return None };
        let waiting = read_word(STATE_BASE.0 + offset as u64)?;
        let mut word = |object: u64, index: u32| read_word(object + layout.offset(index) as u64);
        let own_type = word(waiting, message::TYPE)?;
        let stack = waiting + word(own_type, message_type::BYTES)?;
        Some(Stopped { address: word(waiting, message::RETURN_ADDRESS)?, stack, link: 0 })
    }

    /// The innermost first. Of the runtime's own frames only one is kept, if the time is spent there.
    fn frames(&self, calls: &[u64]) -> Vec<Frame> {
        let program = self.program;
        let mut found: Vec<Frame> = Vec::new();
        let mut internal = None;
        for (index, offset) in calls.iter().filter_map(|&address| self.function_at(address)) {
            let function = &self.built.functions[index];
            let body = function.id.map(|id| program.world.functions[id.index()].body());
            let is_matcher =
                function.id.is_some_and(|id| matches!(program.world.functions[id.index()], FunctionKey::Matcher(..)));
            // Where a method has copies for Types, time in the one that assumes nothing is worth knowing of.
            let is_generic = |id| {
                !program.summaries.is_empty()
                    && !program.own_function(id).optimise
                    && !function.code.name.contains(" for ")
            };
            let mark = |position: &Position| {
                let marked = position.inlined_at.is_none() && function.id.is_some_and(is_generic);
                if marked { " (generic copy)" } else { "" }
            };
            let frame = |position: &Position| Frame {
                name: label(program, BodyId(position.body)) + mark(position),
                place: (position.body as usize >= program.first_body).then(|| position.into()),
            };
            match (function.id.and_then(|id| self.located.get(&id)), body) {
                (Some(located), _) if is_matcher => {
                    found.push(Frame { name: function.code.name.clone(), place: Some((&located.positions[0]).into()) })
                }
                (Some(located), _) => {
                    found.extend(frames(program, &located.positions, located.position_at(offset)).iter().map(frame))
                }
                (_, Some(body)) if is_visible(program, body) => {
                    found.push(Frame { name: label(program, body), place: None })
                }
                _ if function.code.name.starts_with("Parfait::Heap.") => {
                    (found, internal) = (Vec::new(), Some("(allocating and collecting garbage)".to_owned()));
                }
                _ if found.is_empty() => _ = internal.get_or_insert_with(|| function.code.name.clone()),
                _ => {}
            }
        }
        internal.map(|name| Frame { name, place: None }).into_iter().chain(found).collect()
    }

    fn total(&self) -> u64 {
        self.samples.values().sum()
    }

    /// The text has colours.
    pub fn tables(&self, processor_time: Duration) -> String {
        let (mut methods, mut lines): (Tally<String>, Tally<Place>) = Default::default();
        for (calls, &count) in &self.samples {
            let frames = self.frames(calls);
            add(&mut methods, frames.iter().map(|frame| frame.name.clone()), count);
            add(&mut lines, frames.iter().filter_map(|frame| frame.place), count);
        }
        let (texts, total) = (Texts::of(self.program, false), self.total());
        let mut out = format!("{total} samples in {:.2} s of processor time\n", processor_time.as_secs_f64());
        let mut table = |title: &str, rows: Vec<(String, (u64, u64))>| {
            let _ = writeln!(out, "\n{HEADING}   self   total  {title}{HEADING:#}");
            for (name, (own, within)) in rows {
                let [own, within] = [own, within].map(|count| count as f64 * 100.0 / total as f64);
                let _ = writeln!(out, "{own:6.1}% {within:6.1}%  {name}");
            }
        };
        table("method", costliest(methods, total));
        let quote = |(place, counts)| (format!("{}  {RUBY}{}{RUBY:#}", texts.name(place), texts.line(place)), counts);
        table("line", costliest(lines, total).into_iter().map(quote).collect());
        out
    }

    pub fn flame_graph(&self, title: &str) -> String {
        let stacks = self
            .samples
            .iter()
            .map(|(calls, &count)| (self.frames(calls).into_iter().rev().map(|frame| frame.name).collect(), count));
        flame::svg(title, stacks)
    }
}

/// The samples in which each is the innermost, and those in which it is anywhere.
type Tally<T> = FxHashMap<T, (u64, u64)>;

fn add<T: Clone + Eq + std::hash::Hash>(tally: &mut Tally<T>, stack: impl Iterator<Item = T>, count: u64) {
    let mut seen = FxHashSet::default();
    for (index, key) in stack.enumerate().filter(|(_, key)| seen.insert(key.clone())) {
        let (own, within) = tally.entry(key).or_default();
        *own += if index == 0 { count } else { 0 };
        *within += count;
    }
}

fn costliest<T: Ord>(tally: Tally<T>, total: u64) -> Vec<(T, (u64, u64))> {
    let mut rows = Vec::from_iter(tally);
    rows.sort_by(|left, right| right.1.cmp(&left.1).then(left.0.cmp(&right.0)));
    // Those that call the costly ones belong in the table too.
    let mut rest = rows.split_off(rows.len().min(TABLE_ROWS));
    rest.sort_by_key(|(_, (_, within))| std::cmp::Reverse(*within));
    rows.extend(rest.into_iter().take(TABLE_ROWS / 2).filter(|(_, (_, within))| within * 10 > total));
    rows
}
