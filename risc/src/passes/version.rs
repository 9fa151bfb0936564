//! Keeps slow paths from spoiling the fast one.
//!
//! When a cold block rejoins hot code, the merge forgets all that the guards proved, and every Float
//! and object must be real there. So slow paths carry on in a second, cold copy of the hot code, and
//! the first copy is left a straight run of guards. The second copy comes back in two places: at a
//! loop header, once it has passed tests for what the fast copy knows there, and at a call, if
//! nothing would be lost by that.
//!
//! A failed guard does not enter the second copy at its own slow path, but at a *checkpoint*: the
//! first guard since the last effect. Doing the work in between again is harmless, and one exit, with
//! one set of moves and boxes, serves all those guards.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Arrival, Cfg, Dominators, Fact, Kinds, Knowledge, LiveRange, Loops, Site, UseLists};
use super::edit::{add_jump, split_block};
use super::ssa::Copier;
use super::tidy;
use crate::*;

/// In a larger function, slow paths come back at every call outside a loop.
const LARGE_FUNCTION: usize = 4000;

/// Up to here, even sparing a test for a small Integer is worth a longer slow copy.
const SMALL_FUNCTION_BLOCKS: usize = 1000;

/// A larger function is left alone.
const HUGE_FUNCTION: usize = 60_000;

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let size: usize = function.blocks.iter().map(Block::size).sum();
    let cfg = Cfg::new(function);
    let guards = find_guards(function, &cfg);
    if guards.is_empty() || size > HUGE_FUNCTION {
        return false;
    }
    isolate_guards_and_calls(function, &cfg, &guards);

    let cfg = Cfg::new(function);
    let hot = cfg.hot_part(function);
    let exits = find_exits(function, &hot, &find_guards(function, &cfg));
    let returns = Returns::find(function, (&cfg, &hot), runtime, size > LARGE_FUNCTION);
    let slow = find_slow_blocks(function, &cfg, &exits, &returns);
    let mut copier = Copier::default();
    let copies = copier.copy(function, &slow);

    let mut entrances = copies.clone();
    for (&header, tests) in slow.iter().filter_map(|header| Some((header, returns.tests.get(header)?))) {
        entrances.insert(header, add_tests(function, &mut copier, (header, copies[&header]), tests));
    }
    let redirected: FxHashMap<_, _> = slow.iter().map(|block| (copies[block], entrances[block])).collect();
    let cold = cfg.order.iter().copied().filter(|&block| cfg.is_cold(block));
    for block in cold.chain(slow.iter().map(|block| copies[block])) {
        for edge in &mut function.block_mut(block).terminator.edges {
            edge.target = *entrances.get(&edge.target).or(redirected.get(&edge.target)).unwrap_or(&edge.target);
        }
    }
    for (checkpoint, guards) in exits {
        let position = function.block(checkpoint).terminator.position;
        let exit = add_jump(function, copies[&checkpoint].into(), position);
        function.block_mut(exit).cold = true;
        guards.iter().for_each(|guard| *guard.of_mut(function) = exit.into());
    }
    copier.repair(function);
    tidy::run(function);
    true
}

/// The edges from hot blocks to cold ones that lead back to hot ones.
fn find_guards(function: &Function, cfg: &Cfg) -> Vec<Arrival> {
    let mut seen = vec![false; function.blocks.len()];
    let mut pending: Vec<BlockId> = cfg.order.iter().copied().filter(|&block| !cfg.is_cold(block)).collect();
    let mut guards = Vec::new();
    while let Some(block) = pending.pop() {
        for &arrival in cfg.arrivals(block) {
            if !cfg.is_cold(arrival.from) {
                guards.extend(cfg.is_cold(block).then_some(arrival));
            } else if !std::mem::replace(&mut seen[arrival.from.index()], true) {
                pending.push(arrival.from);
            }
        }
    }
    guards.sort_unstable_by_key(|guard| (guard.from, guard.edge));
    guards
}

/// Gives each guard a block of its own, and starts a block at the first call in each.
fn isolate_guards_and_calls(function: &mut Function, cfg: &Cfg, guards: &[Arrival]) {
    for &id in cfg.order.iter().filter(|&&block| !cfg.is_cold(block)) {
        let block = function.block(id);
        let call = block.instructions.iter().position(|instruction| matches!(instruction.op, Op::Call(_)));
        let is_guard = guards.binary_search_by_key(&id, |guard| guard.from).is_ok();
        if is_guard || matches!(block.terminator.end, End::Invoke(_)) {
            split_block(function, id, block.instructions.len());
        }
        if let Some(index) = call {
            split_block(function, id, index);
        }
    }
}

/// The operands of the call that a block starts with.
fn leading_call(block: &Block) -> Option<&[Value]> {
    match block.instructions.first() {
        Some(first) => matches!(first.op, Op::Call(_)).then_some(&first.operands),
        None => matches!(block.terminator.end, End::Invoke(_)).then_some(&block.terminator.operands),
    }
}

/// The checkpoints that several guards share. A guard on its own keeps its edge.
fn find_exits(function: &Function, hot: &Cfg, guards: &[Arrival]) -> Vec<(BlockId, Vec<Arrival>)> {
    let mut exits: Vec<(BlockId, Vec<Arrival>)> = Vec::new();
    let mut latest: Vec<Option<usize>> = vec![None; function.blocks.len()];
    for &id in &hot.order {
        let block = function.block(id);
        if hot.is_header(id)
            || matches!(block.terminator.end, End::Invoke(_))
            || block.instructions.iter().any(|instruction| instruction.op.has_effect())
        {
            continue;
        }
        let mut incoming = hot.arrivals(id).iter().map(|arrival| latest[arrival.from.index()]);
        let mut exit = incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)));
        if let Ok(found) = guards.binary_search_by_key(&id, |guard| guard.from)
            && (guards[found].edge == 1 || block.terminator.result.is_none())
        {
            let index = *exit.get_or_insert_with(|| {
                exits.push((id, Vec::new()));
                exits.len() - 1
            });
            exits[index].1.push(guards[found]);
        }
        latest[id.index()] = exit;
    }
    exits.retain(|(_, guards)| guards.len() > 1);
    exits
}

/// Where slow code comes back to the fast copy.
#[derive(Default)]
struct Returns {
    /// At once.
    shared: FxHashSet<BlockId>,
    /// At a loop header, if these values fit these facts.
    tests: FxHashMap<BlockId, Vec<(Value, Fact)>>,
}

impl Returns {
    fn find(function: &Function, (cfg, hot): (&Cfg, &Cfg), runtime: &Runtime, is_large: bool) -> Returns {
        let hot_dominators = Dominators::new(function, hot);
        let loops = Loops::new(function, hot, &hot_dominators);
        let is_return = |&block: &BlockId| {
            hot.is_header(block)
                || leading_call(function.block(block)).is_some() && loops.around(block).next().is_none()
        };
        let mut returns =
            Returns { shared: hot.order.iter().copied().filter(is_return).collect(), ..Returns::default() };
        if returns.shared.is_empty() {
            return returns;
        }
        let candidates = returns.shared.clone();
        let (fast, _) = Knowledge::solve(function, hot, &hot_dominators, runtime.layout);
        let (any, _) = Knowledge::solve(function, cfg, &Dominators::new(function, cfg), runtime.layout);
        let info = |value: Value| function.values[value.index()];
        let uses =
            UseLists::new(function, hot, |value| info(value).repr == Repr::Value && info(value).constant.is_none());
        let mut range = LiveRange::new(function);
        for &home in &hot.order {
            let block = function.block(home);
            for value in block.definitions().filter(|&value| uses.of(value).next().is_some()) {
                range.find_value(hot, home, uses.of(value));
                let own = block.parameters.contains(&value).then_some(home);
                let is_new = block.instructions.iter().any(|it| it.result == Some(value) && is_allocation(it.op));
                for at in range.blocks.iter().copied().chain(own).filter(|at| candidates.contains(at)) {
                    let Some((hot_scope, scope)) = fast.scope_of(at).zip(any.scope_of(at)) else { continue };
                    let (fact, weaker) = (fast.fact(value, hot_scope), any.fact(value, scope));
                    let is_lost = fact.guard().is_some() && fact.guard() != weaker.guard();
                    if hot.is_header(at) {
                        let is_carried = own == Some(at);
                        let is_used = is_carried || uses.of(value).any(|site| loops.contains(at, site.block));
                        let keeps_sign = is_carried && fact.is_natural() && !weaker.is_natural();
                        if is_lost && (is_used || fact.kinds == Kinds::FLOAT) || keeps_sign {
                            let tested = if keeps_sign { fact } else { Fact { low: -1, ..fact } };
                            returns.tests.entry(at).or_default().push((value, tested));
                            returns.shared.remove(&at);
                        }
                    } else if !is_large && (is_new || is_lost) && is_wanted_after(function, at, value, uses.of(value)) {
                        returns.shared.remove(&at);
                    }
                }
            }
        }
        returns
    }
}

fn is_allocation(op: Op) -> bool {
    matches!(op, Op::New { .. } | Op::Unary(Unary::BoxFloat) | Op::Pack(_))
}

/// Whether the fast copy gains by knowing a value after a call: it is not passed to the call, which
/// needs it whole anyway, and somewhere it is looked into.
fn is_wanted_after(function: &Function, call: BlockId, value: Value, mut uses: impl Iterator<Item = Site>) -> bool {
    let is_small = function.blocks.len() <= SMALL_FUNCTION_BLOCKS;
    let looks_inside = |site: Site| {
        let block = function.block(site.block);
        match block.instructions.get(site.index(function)) {
            Some(instruction) => {
                matches!(instruction.op, Op::Load(_) | Op::Unary(Unary::UnboxFloat) | Op::New { .. } | Op::Part)
            }
            None => block.terminator.end == End::Jump || (is_small && block.terminator.end == End::Branch(Test::Small)),
        }
    };
    !leading_call(function.block(call)).is_some_and(|operands| operands.contains(&value)) && uses.any(looks_inside)
}

/// The hot blocks that slow paths run through before they come back.
fn find_slow_blocks(
    function: &Function,
    cfg: &Cfg,
    exits: &[(BlockId, Vec<Arrival>)],
    returns: &Returns,
) -> Vec<BlockId> {
    let mut pending: Vec<BlockId> = exits.iter().map(|&(checkpoint, _)| checkpoint).collect();
    let cold = cfg.order.iter().filter(|&&block| cfg.is_cold(block));
    pending.extend(cold.flat_map(|&block| function.block(block).successors()));
    let mut is_slow = vec![false; function.blocks.len()];
    while let Some(block) = pending.pop() {
        if !cfg.is_cold(block)
            && !returns.shared.contains(&block)
            && !std::mem::replace(&mut is_slow[block.index()], true)
        {
            pending.extend(function.block(block).successors());
        }
    }
    cfg.order.iter().copied().filter(|block| is_slow[block.index()]).collect()
}

/// Adds blocks that go to the fast header if the values pass their tests, and else to the slow one.
fn add_tests(
    function: &mut Function,
    copier: &mut Copier,
    (fast, slow): (BlockId, BlockId),
    tests: &[(Value, Fact)],
) -> BlockId {
    let position = function.block(fast).terminator.position;
    let arguments = Values::from_slice(&function.block(fast).parameters);
    let failed = add_jump(function, Edge { target: slow, arguments: arguments.clone() }, position);
    let zero = function.constant(Repr::Value, Constant::Bits(solder_parfait::layout::small_integer(0)));
    let first = copier.copy_parameters(function, fast);
    let mut block = first;
    for &(value, fact) in tests {
        let kind = fact.guard().map(|test| (test, [value].to_vec(), true));
        let sign = fact.is_natural().then(|| (Test::Less, [value, zero].to_vec(), false));
        for (test, operands, holds) in kind.into_iter().chain(sign) {
            let next = function.add_block();
            let edges = if holds { [next, failed] } else { [failed, next] };
            function.block_mut(block).terminator =
                Terminator::new(End::Branch(test), &operands, edges.map(Edge::from), position);
            block = next;
        }
    }
    function.block_mut(block).terminator = Terminator::jump(Edge { target: fast, arguments }, position);
    first
}
