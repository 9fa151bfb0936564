//! Hands a result from one trip of a loop to the next, where that would compute it again.
//!
//! A loop that tests `x * x` at its foot and needs `x * x` at its head then multiplies once. Only Float arithmetic is
//! worth the register, and it cannot fail, so it may be done on the way in.

use super::analysis::{Dominators, HotLoops};
use super::edit::{Substitution, any_instruction, split_edge};
use super::tidy;
use crate::*;

const MOST_BLOCKS: usize = 40;

pub fn run(function: &mut Function, _: &Runtime) -> bool {
    let is_arithmetic = |op: Op| matches!(op, Op::FloatBinary(_));
    let graphs = any_instruction(function, is_arithmetic).then(|| HotLoops::of(function)).flatten();
    let Some(HotLoops { cfg, hot, loops }) = graphs else { return false };
    let dominators = Dominators::new(function, &cfg);
    let (mut carried, mut substitution) = (Vec::new(), Substitution::default());
    for found in loops.all.iter().filter(|found| found.is_innermost && found.blocks.len() <= MOST_BLOCKS) {
        let &[back] = &hot.back_edges(found.header).collect::<Vec<_>>()[..] else { continue };
        let on_every_trip = found.blocks.iter().filter(|&&block| dominators.dominates(block, back.from));
        let instructions = on_every_trip.flat_map(|&block| &function.block(block).instructions);
        let arithmetic: Vec<_> = instructions.filter(|instruction| is_arithmetic(instruction.op)).collect();
        for &first in &arithmetic {
            let Some(operands) = operands_on(function, back.of(function), first) else { continue };
            let again = arithmetic.iter().find(|again| again.op == first.op && again.operands == operands);
            let again = again.filter(|again| again.result != first.result).and_then(|again| again.result);
            carried.extend(again.map(|again| (found.header, back, first.clone(), again)));
        }
    }
    for headed in carried.chunk_by(|left, right| left.0 == right.0) {
        let (header, back, ..) = headed[0];
        for &arrival in cfg.arrivals(header) {
            let block = split_edge(function, arrival);
            for (_, _, first, again) in headed {
                let mut result = *again;
                if arrival != back {
                    let operands = operands_on(function, &function.block(block).terminator.edges[0], first);
                    result = function.add_value(Repr::Double);
                    let early = Instruction::new(first.op, &operands.expect("it had them"), result, first.position);
                    function.block_mut(block).instructions.push(early);
                }
                function.block_mut(block).terminator.edges[0].arguments.push(result);
            }
        }
        for result in headed.iter().filter_map(|(_, _, first, _)| first.result) {
            substitution.set(result, function.add_parameter(header, Repr::Double));
        }
    }
    if carried.is_empty() {
        return false;
    }
    substitution.apply(function);
    tidy::run(function);
    true
}

/// What an instruction's operands are when its loop is entered by this edge, if they are parameters or constants.
fn operands_on(function: &Function, edge: &Edge, instruction: &Instruction) -> Option<Values> {
    let parameters = &function.block(edge.target).parameters;
    let passed = |operand: &Value| match parameters.iter().position(|parameter| parameter == operand) {
        Some(index) => Some(edge.arguments[index]),
        None => function.constant_of(*operand).map(|_| *operand),
    };
    instruction.operands.iter().map(passed).collect()
}
