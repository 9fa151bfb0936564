//! Saves jumps: repeats a hot loop's test at its foot, and a bare `return` wherever hot code goes to it.

use super::analysis::{Cfg, HotLoops};
use super::ssa::Copier;
use super::tidy;
use crate::*;

const MAX_HEADER_SIZE: usize = 4;
const MOST_RETURNS: usize = 8;

pub fn run(function: &mut Function, _: &Runtime) -> bool {
    if !function.compact {
        return_early(function);
    }
    let Some(HotLoops { hot, loops, .. }) = HotLoops::of(function) else { return false };
    let mut feet = Vec::new();
    for header in loops.all.iter().filter(|found| found.is_innermost).map(|found| found.header) {
        let block = function.block(header);
        let leaves = block.successors().any(|next| hot.contains(next) && !loops.contains(header, next));
        if leaves && matches!(block.terminator.end, End::Branch(_)) && block.size() <= MAX_HEADER_SIZE {
            let jumps = hot.back_edges(header).filter(|back| function.block(back.from).terminator.end == End::Jump);
            feet.extend(jumps.map(|back| (header, back)));
        }
    }
    if feet.is_empty() {
        return false;
    }
    let mut copier = Copier::default();
    for (header, back) in feet {
        back.of_mut(function).target = copier.copy(function, &[header])[&header];
    }
    copier.repair(function);
    tidy::run(function);
    false
}

/// A path that makes no call then needs no Message, whatever the others do.
fn return_early(function: &mut Function) {
    let hot = Cfg::new(function).hot_part(function);
    for &id in &hot.order {
        if !function.block(id).instructions.is_empty() || function.block(id).terminator.end != End::Return {
            continue;
        }
        let shared = function.block(id).clone();
        for &arrival in hot.arrivals(id).iter().skip(1).take(MOST_RETURNS) {
            let (arguments, mut own) = (arrival.of(function).arguments.clone(), shared.terminator.clone());
            own.change_uses(|used| {
                shared.parameters.iter().position(|&it| it == used).map_or(used, |at| arguments[at])
            });
            let block = function.add_block();
            function.block_mut(block).terminator = own;
            *arrival.of_mut(function) = block.into();
        }
    }
    tidy::run(function);
}
