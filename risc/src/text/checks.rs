//! Verifies a parsed text as a whole, and points at the line of a mistake.

use super::{ParseError, Program};
use crate::*;

/// Where one function was written.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub head: usize,
    /// For each block: the line of its label, and then that of each statement.
    pub blocks: Vec<Vec<usize>>,
}

impl Program {
    pub fn line_of(&self, function: FunctionId) -> usize {
        self.lines[function.index()].head
    }

    /// Besides the verifier's rules: each function that is named exists, and each call fits its callee.
    pub fn verify(&self) -> Result<(), ParseError> {
        for (function, lines) in self.functions.iter().zip(&self.lines) {
            let order = function.reverse_postorder();
            let at = |block: BlockId, place: usize, message| ParseError {
                line: lines.blocks[block.index()][place],
                message,
            };
            for &id in &order {
                let Block { instructions, terminator, .. } = function.block(id);
                let result_repr = |result: Option<Value>| result.map(|value| function.repr(value));
                for (instruction, place) in instructions.iter().zip(1..) {
                    let callee = if let Op::Call(callee) = instruction.op { Some(callee) } else { None };
                    self.check_use(function, callee, &instruction.operands, result_repr(instruction.result))
                        .map_err(|message| at(id, place, message))?;
                }
                let (callee, result) = match terminator.end {
                    End::Invoke(callee) => (Some(callee), result_repr(terminator.result)),
                    End::TailCall(callee) => (Some(callee), Some(function.result)),
                    _ => (None, None),
                };
                let check_edge = |edge: &Edge| match edge.target {
                    Function::ENTRY => Err("an edge may not lead to the first block".to_owned()),
                    _ => self.check_use(function, None, &edge.arguments, None),
                };
                self.check_use(function, callee, &terminator.operands, result)
                    .and_then(|()| terminator.edges.iter().try_for_each(check_edge))
                    .map_err(|message| at(id, instructions.len() + 1, message))?;
            }
            verify(function).map_err(|error| match error.place {
                Some((block, place)) => at(order[block], place, error.message),
                None => ParseError { line: lines.head, message: error.message },
            })?;
        }
        Ok(())
    }

    fn defined(&self, id: FunctionId) -> Result<&Function, String> {
        let name = || super::Names::function(self, id).unwrap_or_else(|| id.0.to_string());
        self.functions.get(id.index()).ok_or_else(|| format!("there is no function `{}`", name()))
    }

    fn check_use(
        &self,
        function: &Function,
        callee: Option<Callee>,
        operands: &[Value],
        result: Option<Repr>,
    ) -> Result<(), String> {
        for &operand in operands {
            if let Some(Constant::Code(id)) = function.constant_of(operand) {
                self.defined(id)?;
            }
        }
        let Some(Callee::Direct(id)) = callee else { return Ok(()) };
        let callee = self.defined(id)?;
        let given: Vec<Repr> = operands.iter().map(|&value| function.repr(value)).collect();
        let taken: Vec<Repr> = callee.parameters().iter().map(|&value| callee.repr(value)).collect();
        let is_used = |parameter: &Value| {
            callee.blocks.iter().any(|Block { instructions, terminator, .. }| {
                let lists = instructions.iter().map(|instruction| &instruction.operands).chain([&terminator.operands]);
                lists.chain(terminator.edges.iter().map(|edge| &edge.arguments)).any(|list| list.contains(parameter))
            })
        };
        if !taken.starts_with(&given) || callee.parameters()[given.len()..].iter().any(is_used) {
            return Err(format!("`{}` takes {taken:?}, not {given:?}", callee.name));
        }
        match result.filter(|&result| result != callee.result) {
            Some(result) => Err(format!("`{}` gives a {:?}, not a {result:?}", callee.name, callee.result)),
            None => Ok(()),
        }
    }

    /// Makes the line that each statement is written on its position.
    pub fn mark_lines(&mut self) {
        for (function, lines) in self.functions.iter_mut().zip(&self.lines) {
            function.positions[0].line = lines.head as u32;
            for (block, lines) in function.blocks.iter_mut().zip(&lines.blocks) {
                let marks = block.instructions.iter_mut().map(|instruction| &mut instruction.position);
                for (mark, &line) in marks.chain([&mut block.terminator.position]).zip(&lines[1..]) {
                    function.positions.push(Position { line: line as u32, ..function.positions[mark.index()] });
                    *mark = PositionId(function.positions.len() as u32 - 1);
                }
            }
        }
    }
}
