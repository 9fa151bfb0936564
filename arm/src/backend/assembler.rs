//! Collects instructions and labels, and turns them into `Code`.

use solder_parfait::Address;
use solder_risc::Position;

use super::InstructionSet;
use super::operands::{Destination, Label, Reg};
use crate::code::{CallRecord, Code, LineRow, Relocation};

type Writer<I> = Box<dyn FnOnce(&mut Assembler<I>)>;

/// Code that a step needs only now and then, which is written after all the rest.
struct Aside<I: InstructionSet> {
    start: Label,
    /// Where it goes on.
    after: Label,
    position: Position,
    write: Writer<I>,
}

pub struct Assembler<I: InstructionSet> {
    instructions: Vec<I::Instruction>,
    labels: Vec<Option<u32>>,
    /// The return offset, the handler and the Location of each call.
    calls: Vec<(u32, Option<Label>, Address)>,
    lines: Vec<LineRow>,
    position: Position,
    asides: Vec<Aside<I>>,
    pub message_bytes: u32,
    pub doubles: Vec<u64>,
    pub loops: Vec<std::ops::Range<u32>>,
}

impl<I: InstructionSet> Default for Assembler<I> {
    fn default() -> Self {
        Assembler {
            instructions: Vec::new(),
            labels: Vec::new(),
            calls: Vec::new(),
            lines: Vec::new(),
            position: Position::default(),
            asides: Vec::new(),
            message_bytes: 0,
            doubles: Vec::new(),
            loops: Vec::new(),
        }
    }
}

impl<I: InstructionSet> Assembler<I> {
    pub fn instructions(&self) -> &[I::Instruction] {
        &self.instructions
    }

    pub fn offset(&self) -> u32 {
        self.instructions.len() as u32 * 4
    }

    pub fn put(&mut self, instruction: impl Into<I::Instruction>) {
        self.instructions.push(instruction.into());
    }

    pub fn put_all(&mut self, instructions: impl IntoIterator<Item = impl Into<I::Instruction>>) {
        self.instructions.extend(instructions.into_iter().map(Into::into));
    }

    pub fn copy(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.put(I::copy(to, from));
        }
    }

    pub fn jump(&mut self, label: Label) {
        self.put(I::jump(Destination::Label(label)));
    }

    pub fn branch(&mut self, condition: I::Condition, label: Label) {
        self.put(I::branch(condition, label));
    }

    /// Gives the start of code that is written later, and goes on at `after`.
    pub fn aside(&mut self, after: Label, write: impl FnOnce(&mut Self) + 'static) -> Label {
        let start = self.label();
        self.asides.push(Aside { start, after, position: self.position, write: Box::new(write) });
        start
    }

    /// Runs the usual instructions, or an aside in their place if the condition holds.
    pub fn unless(
        &mut self,
        condition: I::Condition,
        usual: impl IntoIterator<Item = impl Into<I::Instruction>>,
        aside: impl FnOnce(&mut Self) + 'static,
    ) {
        let after = self.label();
        let start = self.aside(after, aside);
        self.branch(condition, start);
        self.put_all(usual);
        self.bind(after);
    }

    pub fn write_asides(&mut self) {
        for Aside { start, after, position, write } in std::mem::take(&mut self.asides) {
            self.bind(start);
            self.locate(&position);
            write(self);
            self.jump(after);
        }
    }

    /// Has `replace` put any instructions for each one, a call first, and moves all that names an
    /// offset to match. Until it ends, the labels that there are give their old offsets.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Self, I::Instruction)) {
        let label_count = self.labels.len();
        let mut offsets = Vec::with_capacity(self.instructions.len() + 1);
        for instruction in std::mem::take(&mut self.instructions) {
            offsets.push(self.offset());
            replace(self, instruction);
        }
        offsets.push(self.offset());
        let moved = |offset: u32| offsets[offset as usize / 4];
        self.labels[..label_count].iter_mut().flatten().for_each(|offset| *offset = moved(*offset));
        self.calls.iter_mut().for_each(|(offset, ..)| *offset = moved(*offset - 4) + 4);
        self.lines.iter_mut().for_each(|row| row.offset = moved(row.offset));
        self.loops.iter_mut().for_each(|span| *span = moved(span.start)..moved(span.end));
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
        self.position = *position;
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
    pub fn record_call(&mut self, handler: Option<Label>) {
        self.calls.push((self.offset(), handler, self.position.location));
    }

    pub fn finish(&self, name: &str) -> Code {
        let mut bytes = Vec::with_capacity(self.instructions.len() * 4);
        let mut relocations = Vec::new();
        for &instruction in &self.instructions {
            let offset = bytes.len() as u32;
            let mut word = I::encode(instruction);
            match I::reference(instruction) {
                Some((patch, Destination::Target(target))) => relocations.push(Relocation { offset, patch, target }),
                Some((patch, Destination::Label(to))) => {
                    word = I::patch(word, patch, offset.into(), self.offset_of(to).into())
                }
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
