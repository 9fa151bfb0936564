//! The calls and allocations on a function's usual paths.
//!
//! The library's code holds many paths for odd arguments that are not marked as cold. So each of its
//! tests is taken to go either way, and what lies behind several of them is left out.

use solder_risc::passes::{self, Heat};
use solder_risc::{End, Function, Op, Position, PositionId, Unary};

use super::is_own;
use crate::Program;

/// Behind one test of the library's is likely enough.
const LIKELY: f32 = 0.4;

pub struct Event {
    pub op: Op,
    pub position: PositionId,
    pub in_loop: bool,
}

pub fn usual_events(program: &Program, function: &Function) -> Vec<Event> {
    let (heat, order) = (passes::heat(function), function.reverse_postorder());
    let own_line = |id| Position::chain(&function.positions, id).find(|at| is_own(program, at)).map(line_of);
    let mut ranks = vec![0; function.blocks.len()];
    order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
    let mut is_header = vec![false; function.blocks.len()];
    for &id in order.iter().filter(|id| heat[id.index()] != Heat::Cold) {
        let targets = function.block(id).terminator.edges.iter().map(|edge| edge.target.index());
        targets.for_each(|target| is_header[target] |= ranks[target] <= ranks[id.index()]);
    }

    let mut events = Vec::new();
    // How likely each block is once the line that it is part of has begun, and which line that is.
    let mut arrivals = vec![(0.0f32, None); function.blocks.len()];
    arrivals[0].0 = 1.0;
    for &id in order.iter().filter(|id| heat[id.index()] != Heat::Cold) {
        let (block, (mut chance, mut line)) = (function.block(id), arrivals[id.index()]);
        let last = match block.terminator.end {
            End::Invoke(callee) | End::TailCall(callee) => Some(Op::Call(callee)),
            _ => None,
        };
        let all = block.instructions.iter().map(|instruction| (Some(instruction.op), instruction.position));
        for (op, position) in all.chain([(last, block.terminator.position)]) {
            if std::mem::replace(&mut line, own_line(position)) != line
                || is_own(program, &function.positions[position.index()])
            {
                chance = 1.0;
            }
            let op = op.filter(|op| {
                chance > LIKELY && matches!(op, Op::Call(_) | Op::New { .. } | Op::Unary(Unary::BoxFloat))
            });
            events.extend(op.map(|op| Event { op, position, in_loop: heat[id.index()] == Heat::Looping }));
        }
        let targets = block.terminator.edges.iter().map(|edge| edge.target.index());
        let targets: Vec<usize> = targets.filter(|&target| heat[target] != Heat::Cold).collect();
        // A loop is both entered and left.
        let turns = is_header[id.index()] || targets.iter().any(|&target| is_header[target]);
        let share = if turns { chance } else { chance / targets.len() as f32 };
        for target in targets {
            arrivals[target] = ((arrivals[target].0 + share).min(1.0), line);
        }
    }
    events
}

/// The same for a call as for the code before it.
pub fn line_of(position: &Position) -> (u32, u32, Option<PositionId>) {
    (position.body, position.line, position.inlined_at)
}
