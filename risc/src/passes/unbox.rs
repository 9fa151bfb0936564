//! Passes Floats through merges and round loops as doubles.
//!
//! A parameter that is always a Float, and is sometimes one that was boxed only to be passed, becomes
//! a double. The box is made again after the merge, where `simplify` and `sink` usually remove it.

use super::analysis::{Cfg, Dominators, Kinds, Knowledge};
use super::edit::{any_instruction, split_critical_edges};
use super::tidy;
use crate::*;

const BOX: Op = Op::Unary(Unary::BoxFloat);

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    if !any_instruction(function, |op| op == BOX) {
        return false;
    }
    let chosen = choose(function, runtime);
    if !chosen.contains(&true) {
        return false;
    }
    split_critical_edges(function);
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        for index in 0..function.block(block).parameters.len() {
            let parameter = function.block(block).parameters[index];
            if !chosen[parameter.index()] {
                continue;
            }
            for arrival in cfg.arrivals(block) {
                let double = function.add_value(Repr::Double);
                let boxed = std::mem::replace(&mut arrival.of_mut(function).arguments[index], double);
                let source = function.block_mut(arrival.from);
                let position = source.terminator.position;
                source.instructions.push(Instruction::new(Op::Unary(Unary::UnboxFloat), &[boxed], double, position));
            }
            let double = function.add_value(Repr::Double);
            let block = function.block_mut(block);
            block.parameters[index] = double;
            block.instructions.insert(0, Instruction::new(BOX, &[double], parameter, block.terminator.position));
        }
    }
    tidy::run(function);
    true
}

fn choose(function: &Function, runtime: &Runtime) -> Vec<bool> {
    let cfg = Cfg::new(function);
    let (knowledge, _) = Knowledge::solve(function, &cfg, &Dominators::new(function, &cfg), runtime.layout);
    let mut is_box = vec![false; function.values.len()];
    let mut floats = Vec::new();
    for &id in &cfg.order {
        let (block, Some(scope)) = (function.block(id), knowledge.scope_of(id)) else { continue };
        let boxes = block.instructions.iter().filter(|instruction| instruction.op == BOX);
        boxes.filter_map(|instruction| instruction.result).for_each(|result| is_box[result.index()] = true);
        let parameters = block.parameters.iter().enumerate();
        floats.extend(
            parameters.filter(|it| knowledge.fact(*it.1, scope).kinds == Kinds::FLOAT).map(|it| (id, it.0, *it.1)),
        );
    }
    let mut chosen = vec![false; function.values.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(block, index, parameter) in &floats {
            let mut arrivals = cfg.arrivals(block).iter().filter(|it| cfg.is_cold(block) || !cfg.is_cold(it.from));
            if !chosen[parameter.index()] && arrivals.any(|it| is_box[it.of(function).arguments[index].index()]) {
                (chosen[parameter.index()], is_box[parameter.index()], changed) = (true, true, true);
            }
        }
    }
    chosen
}
