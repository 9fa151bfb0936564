//! A function as assembly.

use std::fmt::{Debug, Write};

use solder_risc::FunctionId;

use super::operands::{Destination, Label};
use super::{Assembler, InstructionSet};
use crate::code::Target;

/// What the text of an instruction needs to know of the program round it.
pub struct Names<'a> {
    /// The offset of the instruction itself.
    pub here: u32,
    pub offset_of: &'a dyn Fn(Label) -> u32,
    pub function: &'a dyn Fn(FunctionId) -> String,
}

impl Names<'_> {
    pub fn target(&self, target: Target) -> String {
        match target {
            Target::Function(function) => (self.function)(function),
            Target::Routine(routine) => routine.name().into(),
            Target::Data(address) => format!("{:#x}", address.0),
            Target::MessageType => "message_type".into(),
            Target::Doubles => "doubles".into(),
        }
    }

    pub fn destination(&self, destination: Destination) -> String {
        match destination {
            Destination::Label(label) => format!("{:#x}", (self.offset_of)(label)),
            Destination::Target(target) => self.target(target),
            Destination::Register(_) => unreachable!("each instruction set names its own registers"),
        }
    }
}

/// The name of a variant, as a mnemonic.
pub fn lower(name: impl Debug) -> String {
    format!("{name:?}").to_lowercase()
}

pub fn listing<I: InstructionSet>(
    name: &str,
    assembler: &Assembler<I>,
    function: &dyn Fn(FunctionId) -> String,
) -> String {
    let code = assembler.finish(name);
    let mut listing = format!("{name}:\n");
    let mut rows = code.lines.iter().peekable();
    for (index, (&instruction, word)) in assembler.instructions().iter().zip(code.bytes.as_chunks().0).enumerate() {
        let offset = index as u32 * 4;
        let names = Names { here: offset, offset_of: &|label| assembler.offset_of(label), function };
        let mut line = I::text(instruction, &names);
        let mut note = |note: String| line = format!("{line:36} ; {note}");
        if let Some(row) = rows.next_if(|row| row.offset == offset) {
            note(format!("line {}", row.line));
        }
        if let Ok(call) = code.calls.binary_search_by_key(&(offset + 4), |call| call.return_offset)
            && let Some(handler) = code.calls[call].handler_offset
        {
            note(format!("unwinds to {handler:#x}"));
        }
        let _ = writeln!(listing, "{offset:6x}:  {:08x}  {line}", u32::from_le_bytes(*word));
    }
    listing
}
