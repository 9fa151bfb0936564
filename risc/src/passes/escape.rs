//! Partial escape analysis. A `New` object that nothing else can see yet is only its words: loads and
//! stores of them become plain values, and the object is made on each path where it is first needed.
//!
//! Objects have identity, so one is made at most once: from the first place where any path may have
//! needed it, it is real on all paths. An object inside another is real as long as the outer one is,
//! so each round frees one more level of nesting.

use smallvec::SmallVec;
use solder_parfait::Layout;

use super::analysis::{Cfg, LiveRange, Place, Site, UseLists};
use super::edit::{Substitution, any_instruction, constant_offset, count_uses, locate_results, split_critical_edges};
use super::ssa::Reaching;
use super::tidy;
use crate::*;

const MAX_ROUNDS: usize = 8;

/// The most words, over all its copies, that one `New` may grow to.
const MAX_COPIED_WORDS: usize = 160;

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    if !any_instruction(function, is_new) {
        return false;
    }
    split_critical_edges(function);
    let cfg = Cfg::new(function);
    let mut rounds = 0;
    while rounds < MAX_ROUNDS && (Round::run(function, &cfg, runtime.layout) | merge_at_parameters(function, &cfg)) {
        tidy::remove_unused(function, &cfg.order);
        rounds += 1;
    }
    tidy::run(function);
    rounds > 0
}

fn is_new(op: Op) -> bool {
    matches!(op, Op::New { .. })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Read(usize),
    Write(usize, Value),
    Escape,
}

#[derive(Clone, Copy)]
struct Use {
    site: Site,
    index: usize,
    role: Role,
}

/// One allocation, and what is to become of it.
struct Object {
    value: Value,
    home: BlockId,
    index: usize,
    new: Instruction,
    /// In the order of the graph.
    uses: Vec<Use>,
    /// It is made before the instruction with this index, in these blocks.
    makings: Vec<(BlockId, usize)>,
}

struct Round<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    layout: Layout,
    range: LiveRange,
    reaching: Reaching,
    /// For the object in hand, the index in each block from which it is real.
    real_from: Vec<Option<usize>>,
    /// For the object in hand, the blocks that it is real at the start of.
    starts_real: Vec<bool>,
    /// The objects that this round has changed, or must not change.
    changed: Vec<bool>,
    pinned: Vec<bool>,
    substitution: Substitution,
    removed: Vec<(BlockId, usize)>,
    added: Vec<(BlockId, usize, Instruction)>,
}

impl Round<'_> {
    fn run(function: &mut Function, cfg: &Cfg, layout: Layout) -> bool {
        let mut is_object = vec![false; function.values.len()];
        let mut objects = Vec::new();
        for &block in &cfg.order {
            for (index, instruction) in function.block(block).instructions.iter().enumerate() {
                if let Some(value) = instruction.result.filter(|_| is_new(instruction.op)) {
                    is_object[value.index()] = true;
                    objects.push((value, block, index));
                }
            }
        }
        let uses = UseLists::new(function, cfg, |value| is_object[value.index()]);
        let mut round = Round {
            cfg,
            layout,
            range: LiveRange::new(function),
            reaching: Reaching::new(function),
            real_from: vec![None; function.blocks.len()],
            starts_real: vec![false; function.blocks.len()],
            changed: vec![false; function.values.len()],
            pinned: vec![false; function.values.len()],
            substitution: Substitution::default(),
            removed: Vec::new(),
            added: Vec::new(),
            function,
        };
        for &(value, home, index) in objects.iter().rev() {
            if !round.pinned[value.index()] {
                let new = round.function.block(home).instructions[index].clone();
                let uses = uses.of(value).map(|site| round.classify(value, &new, site)).collect();
                round.consider(&mut Object { value, home, index, new, uses, makings: Vec::new() }, &is_object);
            }
        }
        round.finish()
    }

    fn classify(&self, object: Value, new: &Instruction, site: Site) -> Use {
        let index = site.index(self.function);
        let role = || {
            let Place::Instruction(_, 0) = site.place else { return None };
            let Instruction { op, operands, .. } = &self.function.block(site.block).instructions[index];
            let (Op::Load(access) | Op::Store { access, .. }) = *op else { return None };
            let offset = usize::try_from(constant_offset(self.function, access, operands)?).ok()?;
            let (word, rest) = (offset / self.layout.word_bytes as usize, offset % self.layout.word_bytes as usize);
            let is_value = self.function.repr(*new.operands.get(word)?) == Repr::Value && access.width == Width::Value;
            let role = if matches!(op, Op::Load(_)) { Role::Read(word) } else { Role::Write(word, *operands.last()?) };
            (is_value && rest == 0 && access.region != Region::Raw && role != Role::Write(word, object)).then_some(role)
        };
        Use { site, index, role: role().unwrap_or(Role::Escape) }
    }

    fn consider(&mut self, object: &mut Object, is_object: &[bool]) {
        self.range.find_value(self.cfg, object.home, object.uses.iter().map(|it| it.site));
        self.find_real_region(object, None);
        if !self.is_worth_moving(object, is_object) {
            let end = self.function.block(object.home).instructions.len();
            self.find_real_region(object, Some(end));
            // It is made just after its last store, which keeps its operands' lives short.
            let last = object.uses.iter().rev().find(|it| self.is_virtual(it)).map(|it| it.index + 1);
            let Some(last) = last else { return };
            self.find_real_region(object, Some(last));
        }
        let written =
            object.uses.iter().filter_map(|it| if let Role::Write(_, value) = it.role { Some(value) } else { None });
        let contents: Vec<usize> = object.new.operands.iter().copied().chain(written).map(Value::index).collect();
        if contents.iter().all(|&value| self.changed.get(value) != Some(&true)) {
            contents.iter().filter(|&&value| value < is_object.len()).for_each(|&value| self.pinned[value] = true);
            self.changed[object.value.index()] = true;
            self.replace(object);
        }
    }

    /// Finds where the object must be real. It is made by index `limit` of its own block, if given.
    fn find_real_region(&mut self, object: &mut Object, limit: Option<usize>) {
        for &block in self.range.blocks.iter().chain([&object.home]) {
            (self.real_from[block.index()], self.starts_real[block.index()]) = (None, false);
        }
        let escapes = object.uses.iter().filter(|it| it.role == Role::Escape).map(|it| (it.site.block, it.index));
        let mut pending = Vec::new();
        for (block, index) in escapes.chain(limit.map(|limit| (object.home, limit))) {
            let from = &mut self.real_from[block.index()];
            pending.extend(from.is_none().then_some(block));
            *from = Some(from.map_or(index, |from| from.min(index)));
        }
        while let Some(block) = pending.pop() {
            for next in self.function.block(block).successors().filter(|&next| self.range.contains(next)) {
                if !std::mem::replace(&mut self.starts_real[next.index()], true) {
                    self.real_from[next.index()] = Some(0);
                    pending.push(next);
                }
            }
        }
        object.makings.clear();
        for &id in self.range.blocks.iter().chain([&object.home]).filter(|block| !self.starts_real[block.index()]) {
            let block = self.function.block(id);
            if block.successors().any(|next| self.range.contains(next) && self.starts_real[next.index()]) {
                self.real_from[id.index()].get_or_insert(block.instructions.len());
            }
            object.makings.extend(self.real_from[id.index()].map(|index| (id, index)));
        }
    }

    fn is_virtual(&self, used: &Use) -> bool {
        self.real_from[used.site.block.index()].is_none_or(|from| used.index < from)
    }

    /// Whether to let the object stay virtual beyond its own block.
    fn is_worth_moving(&self, object: &Object, is_object: &[bool]) -> bool {
        if object.makings.is_empty() {
            return true;
        }
        if object.makings.iter().any(|&(block, _)| block == object.home)
            || object.makings.len() * object.new.operands.len() > MAX_COPIED_WORDS
        {
            return false;
        }
        let is_hot = |block: BlockId| !self.cfg.is_cold(block);
        let is_dropped = |&id: &BlockId| {
            let mut onward = self.function.block(id).successors().peekable();
            let ends_life = onward.peek().is_none() || onward.any(|next| is_hot(next) && !self.range.contains(next));
            is_hot(id) && self.real_from[id.index()].is_none() && ends_life
        };
        let meets_only_objects = |used: &Use| {
            let Place::Argument(_, index) = used.site.place else { return false };
            let target = self.function.block(used.site.block).terminator.edges[0].target;
            let mut passed = self.cfg.arrivals(target).iter().map(|it| it.of(self.function).arguments[index as usize]);
            is_hot(target) && passed.all(|value| is_object.get(value.index()) == Some(&true) || self.was_made(value))
        };
        object.uses.iter().any(|it| it.site.block != object.home && self.is_virtual(it) || meets_only_objects(it))
            || self.range.blocks.iter().chain([&object.home]).any(is_dropped)
    }

    fn was_made(&self, value: Value) -> bool {
        self.added.iter().any(|(_, _, instruction)| instruction.result == Some(value))
    }

    fn replace(&mut self, object: &Object) {
        self.removed.push((object.home, object.index));
        let (virtual_uses, real_uses): (Vec<Use>, Vec<Use>) = object.uses.iter().partition(|it| self.is_virtual(it));
        self.removed.extend(virtual_uses.iter().map(|it| (it.site.block, it.index)));
        let mut contents = vec![object.new.operands.clone(); object.makings.len()];
        for word in 0..object.new.operands.len() {
            let touches = |it: &&Use| matches!(it.role, Role::Read(at) | Role::Write(at, _) if at == word);
            let accesses: SmallVec<[Use; 8]> = virtual_uses.iter().filter(touches).copied().collect();
            if !accesses.is_empty() {
                let values = self.replace_word(object, object.new.operands[word], &accesses);
                contents.iter_mut().zip(values).for_each(|(operands, value)| operands[word] = value);
            }
        }

        let mut made = Vec::new();
        for (&(block, index), operands) in object.makings.iter().zip(contents) {
            let result = self.function.add_value(Repr::Value);
            self.added.push((block, index, Instruction { operands, result: Some(result), ..object.new.clone() }));
            made.push((block, result));
        }
        if !made.is_empty() {
            let readers = real_uses.iter().map(|it| it.site.block).filter(|block| self.starts_real[block.index()]);
            self.reaching.solve(self.function, self.cfg, &made, readers);
        }
        for site in real_uses.iter().map(|it| it.site) {
            let own = made.iter().find(|&&(block, _)| block == site.block).map(|&(_, value)| value);
            site.set(self.function, own.unwrap_or_else(|| self.reaching.at_start(site.block)));
        }
    }

    /// Replaces the loads of one word, and gives what it holds wherever the object is made.
    fn replace_word(&mut self, object: &Object, initial: Value, accesses: &[Use]) -> Vec<Value> {
        let mut definitions = vec![(object.home, initial)];
        for access in accesses {
            if let Role::Write(_, value) = access.role {
                definitions.push((access.site.block, value));
            }
        }
        let is_written = definitions.len() > 1;
        if is_written {
            let readers = accesses.iter().map(|it| it.site.block).chain(object.makings.iter().map(|it| it.0));
            self.reaching.solve(self.function, self.cfg, &definitions, readers.filter(|&block| block != object.home));
        }
        let at_start = |block| if is_written && block != object.home { self.reaching.at_start(block) } else { initial };
        for accesses in accesses.chunk_by(|left, right| left.site.block == right.site.block) {
            let block = accesses[0].site.block;
            let mut current = at_start(block);
            for access in accesses {
                match (access.role, self.function.block(block).instructions[access.index].result) {
                    (Role::Write(_, value), _) => current = value,
                    (_, loaded) => loaded.into_iter().for_each(|loaded| self.substitution.set(loaded, current)),
                }
            }
        }
        let last = |block| definitions.iter().rev().find(|it| it.0 == block).map_or_else(|| at_start(block), |it| it.1);
        object.makings.iter().map(|&(block, _)| last(block)).collect()
    }

    fn finish(mut self) -> bool {
        self.removed.sort_unstable();
        self.added.sort_by_key(|&(block, index, _)| (block, index));
        let mut blocks: Vec<BlockId> =
            self.removed.iter().map(|it| it.0).chain(self.added.iter().map(|it| it.0)).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let (mut removed, mut added) = (self.removed.iter().peekable(), self.added.into_iter().peekable());
        for &id in &blocks {
            let instructions = &mut self.function.block_mut(id).instructions;
            let old = std::mem::take(instructions).into_iter().map(Some).chain([None]);
            for (index, instruction) in old.enumerate() {
                while let Some((.., new)) = added.next_if(|it| (it.0, it.1) == (id, index)) {
                    instructions.push(new);
                }
                instructions.extend(instruction.filter(|_| removed.next_if_eq(&&(id, index)).is_none()));
            }
        }
        self.substitution.apply(self.function);
        !blocks.is_empty()
    }
}

/// Where every edge makes an object of one shape just to pass it, passes the words instead and makes
/// the object after the merge, so that the next round can follow it further.
fn merge_at_parameters(function: &mut Function, cfg: &Cfg) -> bool {
    let (results, uses) = (locate_results(function, &cfg.order), count_uses(function, &cfg.order));
    let mut merged = Vec::new();
    for &block in &cfg.order[1..] {
        for index in 0..function.block(block).parameters.len() {
            let made = cfg.arrivals(block).iter().map(|arrival| {
                let passed = arrival.of(function).arguments[index];
                let (home, place) =
                    results[passed.index()].filter(|it| it.0 == arrival.from && uses[passed.index()] == 1)?;
                Some(&function.block(home).instructions[place as usize]).filter(|made| is_new(made.op))
            });
            let Some(made) = made.collect::<Option<Vec<_>>>() else { continue };
            let shape =
                |new: &Instruction| (new.op, new.operands.iter().map(|&it| function.repr(it)).collect::<Vec<_>>());
            if made.iter().any(|new| shape(new) != shape(made[0])) {
                continue;
            }
            let made: Vec<Instruction> = made.into_iter().cloned().collect();
            for (arrival, new) in cfg.arrivals(block).iter().zip(&made) {
                arrival.of_mut(function).arguments.extend_from_slice(&new.operands);
            }
            let operands =
                made[0].operands.iter().map(|&it| function.add_parameter(block, function.repr(it))).collect();
            // The old parameter becomes the object, and an unused one takes its place.
            let unused = function.add_value(Repr::Value);
            let result = Some(std::mem::replace(&mut function.block_mut(block).parameters[index], unused));
            merged.push((block, Instruction { operands, result, ..made[0].clone() }));
        }
    }
    let changed = !merged.is_empty();
    merged.into_iter().for_each(|(block, new)| function.block_mut(block).instructions.insert(0, new));
    changed
}
