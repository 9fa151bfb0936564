//! What went wrong, and the chain of calls that led there.

use std::fmt;

use solder_parfait::layout::message::RETURN_ADDRESS;

use super::code::{Code, Target};
use super::execute::{Registers, caller_of};
use super::memory::Memory;
use crate::{FunctionId, Position};

/// Enough to see what a runaway recursion is made of.
const LONGEST_CHAIN: usize = 60;

/// Something that would crash, or be undefined, on the target. It is never the Ruby program's fault.
#[derive(Clone, Debug)]
pub struct Fault {
    pub message: String,
    /// Innermost first.
    pub chain: Vec<Activation>,
}

#[derive(Clone, Debug)]
pub struct Activation {
    pub function: FunctionId,
    pub name: String,
    /// Where it was, then each call that this was inlined at.
    pub positions: Vec<Position>,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Fault {
        Fault { message: message.into(), chain: Vec::new() }
    }

    /// The message and the chain, with each `Position::file` as `file_name` gives it.
    pub fn describe(&self, file_name: &dyn Fn(u32) -> String) -> String {
        let mut text = self.message.clone();
        for activation in &self.chain {
            let known = activation.positions.iter().filter(|position| position.line != 0);
            let places: Vec<_> =
                known.map(|position| format!("{}:{}", file_name(position.file), position.line)).collect();
            text += &format!("\n  in {}", activation.name);
            if !places.is_empty() {
                text += &format!(" at {}", places.join(", inlined at "));
            }
        }
        text
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.describe(&|file| format!("file {file}")))
    }
}

impl std::error::Error for Fault {}

/// Walks the Messages by their Types, for as long as they make sense.
pub fn chain(code: &Code, memory: &Memory, registers: &Registers) -> Vec<Activation> {
    let first = registers.transfer.map_or(registers.step, |transfer| code.step_at(transfer.return_address));
    let calls = std::iter::successors(first.map(|step| (step, registers.message)), |&(_, message)| {
        let step = code.step_at(memory.read_word(message.wrapping_add_signed(memory.layout.offset(RETURN_ADDRESS))))?;
        Some((step, caller_of(memory.layout, memory.view(), message)))
    });
    calls.take(LONGEST_CHAIN).map(|(step, _)| activation(code, step)).collect()
}

fn activation(code: &Code, step: Target) -> Activation {
    let later = code.origins.partition_point(|origin| code.entries[origin.function.index()].start <= step);
    let origin = &code.origins[later - 1];
    let positions = Position::chain(&origin.positions, code.positions[step as usize]).copied();
    Activation { function: origin.function, name: origin.name.clone(), positions: positions.collect() }
}
