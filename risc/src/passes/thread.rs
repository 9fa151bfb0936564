//! Jump threading. Where a small merge ends in a test whose outcome some edges already know, those
//! edges get a copy of the merge that goes straight on. This is what turns `true` and `false` that
//! are merged and then tested back into plain branches.

use super::analysis::{Arrival, Cfg, Dominators, Knowledge};
use super::edit::locate_results;
use super::ssa::Copier;
use super::tidy;
use crate::*;

/// The most instructions that are copied to save a test.
const MAX_INSTRUCTIONS: usize = 4;

/// Threading through one merge can show the way through the next.
const MAX_ROUNDS: usize = 3;

/// Edges into `block` that share a copy of it. The copy takes the edge `outcome`, if that is known.
struct Shortcut {
    block: BlockId,
    arrivals: Vec<Arrival>,
    outcome: Option<bool>,
}

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let mut changed = false;
    for _ in 0..MAX_ROUNDS {
        let shortcuts = find_shortcuts(function, runtime);
        if shortcuts.is_empty() {
            break;
        }
        take_shortcuts(function, &shortcuts);
        tidy::run(function);
        changed = true;
    }
    changed
}

fn find_shortcuts(function: &Function, runtime: &Runtime) -> Vec<Shortcut> {
    let cfg = Cfg::new(function);
    let is_candidate = |&id: &BlockId| {
        let block = function.block(id);
        matches!(block.terminator.end, End::Branch(_))
            && block.terminator.operands.iter().any(|operand| block.parameters.contains(operand))
            && block.instructions.len() <= MAX_INSTRUCTIONS
            && block.instructions.iter().all(|instruction| !matches!(instruction.op, Op::Call(_) | Op::New { .. }))
            && id != Function::ENTRY
            && !cfg.is_header(id)
    };
    let candidates: Vec<BlockId> = cfg.order.iter().copied().filter(is_candidate).collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let (knowledge, _) = Knowledge::solve(function, &cfg, &Dominators::new(function, &cfg), runtime.layout);
    let results = locate_results(function, &cfg.order);
    let is_choice_of_constants = |value: &Value| {
        let Some((block, index)) = results[value.index()] else { return false };
        let Instruction { op: Op::Select(test), operands, .. } = &function.block(block).instructions[index as usize]
        else {
            return false;
        };
        operands[test.arity()..].iter().all(|&choice| function.constant_of(choice).is_some())
    };

    let mut shortcuts = Vec::new();
    for id in candidates {
        let block = function.block(id);
        let End::Branch(test) = block.terminator.end else { continue };
        if block
            .instructions
            .iter()
            .any(|it| it.result.is_some_and(|result| block.terminator.operands.contains(&result)))
        {
            continue;
        }
        let mut known = [true, false].map(|holds| Shortcut { block: id, arrivals: Vec::new(), outcome: Some(holds) });
        for &arrival in cfg.arrivals(id) {
            let Some(scope) = knowledge.scope_on(arrival) else { continue };
            let passed = |&value: &Value| match block.parameters.iter().position(|&parameter| parameter == value) {
                Some(index) => arrival.of(function).arguments[index],
                None => value,
            };
            let operands: Values = block.terminator.operands.iter().map(passed).collect();
            match knowledge.decide(test, &operands, scope) {
                // A guard is left to `version`, which keeps apart more than one test's worth of code.
                Some(_) if is_guard_after_cold_code(function, &cfg, id) => {}
                Some(holds) => known[usize::from(!holds)].arrivals.push(arrival),
                None if !cfg.is_cold(arrival.from) && operands.iter().any(is_choice_of_constants) => {
                    shortcuts.push(Shortcut { block: id, arrivals: vec![arrival], outcome: None });
                }
                None => {}
            }
        }
        shortcuts.extend(known.into_iter().filter(|shortcut| !shortcut.arrivals.is_empty()));
    }
    shortcuts
}

fn is_guard_after_cold_code(function: &Function, cfg: &Cfg, id: BlockId) -> bool {
    let block = function.block(id);
    matches!(block.terminator.end, End::Branch(Test::Small | Test::Float | Test::Is(_)))
        && block.successors().any(|next| cfg.is_cold(next))
        && cfg.arrivals(id).iter().any(|arrival| cfg.is_cold(arrival.from))
}

fn take_shortcuts(function: &mut Function, shortcuts: &[Shortcut]) {
    let mut copier = Copier::default();
    // From last to first, so that a copy inherits the shortcuts that lead out of its original.
    for shortcut in shortcuts.iter().rev() {
        let copy = copier.copy(function, &[shortcut.block])[&shortcut.block];
        if let Some(holds) = shortcut.outcome {
            let terminator = &mut function.block_mut(copy).terminator;
            *terminator = Terminator::jump(terminator.edges[usize::from(!holds)].clone(), terminator.position);
        }
        shortcut.arrivals.iter().for_each(|arrival| arrival.of_mut(function).target = copy);
    }
    copier.repair(function);
}
