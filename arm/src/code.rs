//! One compiled function, before it has an address.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use solder_parfait::Address;
use solder_risc::FunctionId;
use solder_risc::rename::Renaming;

/// The few pieces of machine code that every executable has, and that risc cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Routine {
    Start,
    /// Stands in for every function that was left out.
    Trap,
    Refill,
    Grow,
    Divide,
    DivideUnsigned,
}

impl Routine {
    pub const ALL: [Routine; 6] =
        [Routine::Start, Routine::Trap, Routine::Refill, Routine::Grow, Routine::Divide, Routine::DivideUnsigned];

    pub fn name(self) -> &'static str {
        match self {
            Routine::Start => "_start",
            Routine::Trap => "_left_out",
            Routine::Refill => "_refill",
            Routine::Grow => "_grow",
            Routine::Divide => "_divide",
            Routine::DivideUnsigned => "_divide_unsigned",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Function(FunctionId),
    Routine(Routine),
    /// An address in the image.
    Data(Address),
    /// The Type of this function's Message.
    MessageType,
    /// This function's `doubles`.
    Doubles,
    /// Zero if the image is not packed.
    PackedImage,
}

/// How an instruction holds an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Patch {
    Branch,
    LowHalf,
    HighHalf,
    /// It is a literal, and nothing but the address.
    Whole,
    /// It loads a literal of the same function.
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u32,
    pub patch: Patch,
    pub target: Target,
}

/// What the Message Type says of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallRecord {
    pub return_offset: u32,
    pub handler_offset: Option<u32>,
    pub location: Address,
}

/// The source line of the code from this offset to the next row's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineRow {
    pub offset: u32,
    pub file: u32,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    pub name: String,
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// The size of the function's Message, or zero if it never makes one.
    pub message_bytes: u32,
    /// In order of return address.
    pub calls: Vec<CallRecord>,
    pub lines: Vec<LineRow>,
    /// The bits of the constants that fit no instruction.
    pub doubles: Vec<u64>,
    /// The stretches that repeat, which the linker tries to keep within a page.
    pub loops: Vec<Range<u32>>,
}

impl Code {
    pub fn rename(&mut self, renaming: &mut impl Renaming) {
        for relocation in &mut self.relocations {
            relocation.target = match relocation.target {
                Target::Function(function) => Target::Function(renaming.function(function)),
                Target::Data(address) => Target::Data(renaming.address(address)),
                other @ (Target::Routine(_) | Target::MessageType | Target::Doubles | Target::PackedImage) => other,
            };
        }
        for call in self.calls.iter_mut().filter(|call| call.location != Address::NULL) {
            call.location = renaming.address(call.location);
        }
        for row in &mut self.lines {
            (row.file, row.line) = renaming.line((row.file, row.line));
        }
    }

    /// Where an exception goes from the instruction at this offset, if that is a call with a handler.
    pub fn handler_of(&self, offset: u32) -> Option<u32> {
        let call = self.calls.binary_search_by_key(&(offset + 4), |call| call.return_offset).ok()?;
        self.calls[call].handler_offset
    }

    /// The functions that this code calls or names, some more than once. Those of the `Runtime` are
    /// needed besides.
    pub fn referenced_functions(&self) -> impl Iterator<Item = FunctionId> {
        self.relocations.iter().filter_map(|relocation| match relocation.target {
            Target::Function(function) => Some(function),
            _ => None,
        })
    }

    /// The addresses in the image that this code or its Message Type holds, some more than once.
    pub fn referenced_data(&self) -> impl Iterator<Item = Address> {
        let operands = self.relocations.iter().filter_map(|relocation| match relocation.target {
            Target::Data(address) if relocation.patch != Patch::HighHalf => Some(address),
            _ => None,
        });
        operands.chain(self.calls.iter().map(|call| call.location).filter(|&location| location != Address::NULL))
    }
}
