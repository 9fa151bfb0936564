//! Machine code that knows the whole position of each instruction, with the calls that it was inlined at.

use solder_arm::{Architecture, Code};
use solder_risc::{Function, Position, PositionId, Runtime};
use solder_sol::{BodyId, BodyKind};

use super::is_own;
use crate::Program;
use crate::world::is_hidden;

/// Methods that only call another, and that backtraces leave out.
const PASSING_ON: [&str; 4] = ["new", "call", "send", "__send__"];

pub struct Located {
    pub positions: Vec<Position>,
    /// Each holds from its offset to the next one's.
    pub rows: Vec<(u32, PositionId)>,
}

impl Located {
    /// The back end keeps only a file and a line, so each position's number is passed through it as its line.
    pub fn compile(target: Architecture, runtime: &Runtime, mut function: Function) -> (Code, Located) {
        let positions = function.positions.clone();
        for (position, number) in function.positions.iter_mut().zip(1..).filter(|(position, _)| position.line != 0) {
            position.line = number;
        }
        let mut code = target.compile(&function, runtime);
        let rows: Vec<_> = code.lines.iter().map(|row| (row.offset, PositionId(row.line - 1))).collect();
        code.lines.iter_mut().for_each(|row| row.line = positions[row.line as usize - 1].line);
        (code, Located { positions, rows })
    }

    pub fn position_at(&self, offset: u32) -> PositionId {
        self.rows[..self.rows.partition_point(|row| row.0 <= offset)].last().map_or(PositionId(0), |row| row.1)
    }
}

/// What a Ruby programmer would call the frames at a position, the innermost first. The library's code
/// counts as part of the line that calls it, except for a method that has yielded to the program.
pub fn frames(program: &Program, positions: &[Position], innermost: PositionId) -> Vec<Position> {
    let chain: Vec<Position> = Position::chain(positions, innermost).copied().collect();
    let first_own = chain.iter().position(|position| is_own(program, position)).unwrap_or(chain.len() - 1);
    let is_shown = |position: &Position| position.inlined_at.is_none() || is_visible(program, BodyId(position.body));
    let mut frames: Vec<Position> = chain[first_own..].iter().copied().filter(is_shown).collect();
    // As in a backtrace, a method of the library is at the line that called it.
    for index in (1..frames.len()).rev() {
        if !is_own(program, &frames[index - 1]) {
            (frames[index - 1].file, frames[index - 1].line) = (frames[index].file, frames[index].line);
        }
    }
    frames
}

/// Whether a body is the program's own, or a method of the library that programs can call.
pub fn is_visible(program: &Program, id: BodyId) -> bool {
    let body = program.sol.body(id);
    let name = program.sol.names.text(body.name);
    let is_public = |&owner| !program.world.is_internal(owner) && !is_hidden(name) && !PASSING_ON.contains(&name);
    id.0 as usize >= program.first_body
        || (body.kind == BodyKind::Method && program.world.owners.get(&id).is_some_and(is_public))
}
