//! A function as assembly.

use std::fmt::Debug;

use super::operands::{Destination, Label};
use super::{Assembler, InstructionSet};
use crate::code::Target;

/// What the text of an instruction needs to know of the program round it.
pub struct Names<'a> {
    /// The offset of the instruction itself.
    pub here: u32,
    pub offset_of: &'a dyn Fn(Label) -> u32,
    pub name_of: &'a dyn Fn(Target) -> Option<String>,
}

impl Names<'_> {
    pub fn target(&self, target: Target) -> String {
        (self.name_of)(target).unwrap_or_else(|| match target {
            Target::Function(function) => function.0.to_string(),
            Target::Routine(routine) => routine.name().into(),
            Target::Data(address) => format!("{:#x}", address.0),
            Target::MessageType => "message_type".into(),
            Target::Doubles => "doubles".into(),
            Target::PackedImage => "packed_image".into(),
        })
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

pub fn listing<I: InstructionSet>(assembler: &Assembler<I>, name_of: &dyn Fn(Target) -> Option<String>) -> Vec<String> {
    let text = |(here, &instruction)| {
        I::text(instruction, &Names { here, offset_of: &|label| assembler.offset_of(label), name_of })
    };
    (0..).step_by(4).zip(assembler.instructions()).map(text).collect()
}
