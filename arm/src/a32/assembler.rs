//! Collects instructions and labels, and turns them into `Code`.

use solder_parfait::Address;
use solder_risc::Position;

use super::encode::{encode, patch};
use super::instruction::*;
use crate::code::{CallRecord, Code, LineRow, Patch, Relocation};

#[derive(Default)]
pub struct Assembler {
    instructions: Vec<Instruction>,
    labels: Vec<Option<u32>>,
    /// The return offset, the handler and the Location of each call that has a record.
    calls: Vec<(u32, Option<Label>, Address)>,
    lines: Vec<LineRow>,
    pub message_bytes: u32,
    pub doubles: Vec<u64>,
    pub loops: Vec<std::ops::Range<u32>>,
}

impl Assembler {
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn offset(&self) -> u32 {
        self.instructions.len() as u32 * 4
    }

    pub fn put(&mut self, instruction: impl Into<Instruction>) {
        self.instructions.push(instruction.into());
    }

    pub fn put_all(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.instructions.extend(ops.into_iter().map(Instruction::from));
    }

    pub fn copy(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.put(Op::copy(to, from));
        }
    }

    pub fn branch(&mut self, cond: Cond, label: Label) {
        self.put(Op::Jump(Destination::Label(label)).when(cond));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = Some(self.offset());
    }

    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn bound_offset(&self, label: Label) -> Option<u32> {
        self.labels[label.0 as usize]
    }

    pub fn offset_of(&self, label: Label) -> u32 {
        self.bound_offset(label).expect("every label in use is bound")
    }

    /// Says where the next instructions come from.
    pub fn locate(&mut self, position: &Position) {
        if position.line == 0 {
            return;
        }
        let row = LineRow { offset: self.offset(), file: position.file, line: position.line };
        self.lines.pop_if(|last| last.offset == row.offset);
        if self.lines.last().is_none_or(|last| (last.file, last.line) != (row.file, row.line)) {
            self.lines.push(row);
        }
    }

    /// Describes the call that was put last.
    pub fn record_call(&mut self, handler: Option<Label>, location: Address) {
        if handler.is_some() || location != Address::NULL {
            self.calls.push((self.offset(), handler, location));
        }
    }

    pub fn finish(&self, name: &str) -> Code {
        let mut bytes = Vec::with_capacity(self.instructions.len() * 4);
        let mut relocations = Vec::new();
        for &instruction in &self.instructions {
            let offset = bytes.len() as u32;
            let mut word = encode(instruction);
            let mut relocate = |patch, target| relocations.push(Relocation { offset, patch, target });
            match instruction.op {
                Op::MoveLow(_, Wide::Address(target)) => relocate(Patch::LowHalf, target),
                Op::MoveHigh(_, Wide::Address(target)) => relocate(Patch::HighHalf, target),
                Op::Jump(to) | Op::Call(to) => match to {
                    Destination::Target(target) => relocate(Patch::Branch, target),
                    Destination::Label(to) => {
                        word = patch(word, Patch::Branch, offset.into(), self.offset_of(to).into())
                    }
                    Destination::Register(_) => {}
                },
                _ => {}
            }
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        let record = |&(return_offset, handler, location): &(u32, Option<Label>, Address)| CallRecord {
            return_offset,
            handler_offset: handler.map(|label| self.offset_of(label)),
            location,
        };
        Code {
            name: name.into(),
            bytes,
            relocations,
            message_bytes: self.message_bytes,
            calls: self.calls.iter().map(record).collect(),
            lines: self.lines.clone(),
            doubles: self.doubles.clone(),
            loops: self.loops.clone(),
        }
    }
}
