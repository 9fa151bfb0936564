//! Repeats a hot loop's test at its foot, which saves a jump on every trip.

use super::analysis::HotLoops;
use super::ssa::Copier;
use super::tidy;
use crate::*;

const MAX_HEADER_SIZE: usize = 4;

pub fn run(function: &mut Function, _: &Runtime) -> bool {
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
