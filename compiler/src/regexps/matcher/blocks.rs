//! Writes blocks that pass the machine's state on, and the few operations on words that they hold.

use solder_risc::{Access, Binary, BlockId, Callee, Edge, End, Op, Region, Repr, Test, Value, Width};

use super::{Condition, State, Translator};

impl Translator<'_> {
    pub(super) fn read(&self, offset: i64) -> i64 {
        let bytes = &self.instructions[offset as usize..][..self.layout.word_bytes as usize];
        self.layout.wrap(bytes.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte)))
    }

    pub(super) fn label(&mut self) -> BlockId {
        let block = self.builder.function.add_block();
        for _ in 0..3 {
            self.builder.function.add_parameter(block, Repr::Word);
        }
        block
    }

    pub(super) fn target(&mut self, pc: i64) -> BlockId {
        if !self.blocks.contains_key(&pc) {
            let block = self.label();
            self.blocks.insert(pc, block);
            self.pending.push_back(pc);
        }
        self.blocks[&pc]
    }

    /// A label with its code, which leaves the current block as it is.
    pub(super) fn aside(&mut self, write: impl FnOnce(&mut Self)) -> BlockId {
        let (block, state, label) = (self.builder.block, self.state, self.label());
        self.enter(label);
        write(self);
        (self.builder.block, self.state) = (block, state);
        label
    }

    pub(super) fn enter(&mut self, label: BlockId) {
        let parameters = &self.builder.function.block(label).parameters;
        self.state = State { at: parameters[0], top: parameters[1], fuel: parameters[2] };
        self.builder.block = label;
    }

    pub(super) fn edge(&self, target: BlockId) -> Edge {
        Edge { target, arguments: [self.state.at, self.state.top, self.state.fuel][..].into() }
    }

    pub(super) fn jump(&mut self, label: BlockId) {
        self.builder.end(End::Jump, &[], [self.edge(label)]);
    }

    pub(super) fn go_into(&mut self, label: BlockId) {
        self.jump(label);
        self.enter(label);
    }

    pub(super) fn go_to(&mut self, pc: i64) -> Option<()> {
        let target = self.target(pc);
        self.end_with(target)
    }

    /// Ends an instruction.
    pub(super) fn end_with(&mut self, label: BlockId) -> Option<()> {
        self.jump(label);
        Some(())
    }

    pub(super) fn leave_if(&mut self, Condition(test, left, right, holds): Condition, label: BlockId) {
        let next = self.builder.function.add_block();
        let edges = if holds { [self.edge(label), next.into()] } else { [next.into(), self.edge(label)] };
        self.builder.end(End::Branch(test), &[left, right], edges);
        self.builder.block = next;
    }

    pub(super) fn finish(&mut self, outcome: &str) -> Option<()> {
        let outcome = self.builder.word(self.machine[outcome]);
        self.builder.end(End::Return, &[outcome], []);
        Some(())
    }

    pub(super) fn finish_if(&mut self, condition: Condition, outcome: &str) {
        let exit = self.aside(|this| {
            this.chill();
            this.finish(outcome);
        });
        self.leave_if(condition, exit);
    }

    pub(super) fn chill(&mut self) {
        self.builder.function.block_mut(self.builder.block).cold = true;
    }

    pub(super) fn at_end(&self) -> Condition {
        Condition(Test::Equal, self.state.at, self.stop, true)
    }

    pub(super) fn equals(&mut self, value: Value, number: i64) -> Condition {
        Condition(Test::Equal, value, self.builder.word(number), true)
    }

    pub(super) fn plus(&mut self, value: Value, number: i64) -> Value {
        let addend = self.builder.word(number);
        if number == 0 { value } else { self.builder.binary(Binary::Add, value, addend) }
    }

    pub(super) fn access(width: Width, offset: i64) -> Access {
        Access { width, region: Region::Raw, offset: offset as i32, shift: None }
    }

    pub(super) fn load(&mut self, width: Width, base: Value, offset: i64) -> Value {
        self.builder.load(Self::access(width, offset), &[base])
    }

    pub(super) fn store(&mut self, base: Value, offset: i64, word: Value) {
        self.builder.store(Self::access(Width::Word, offset), &[base, word]);
    }

    pub(super) fn register(&mut self, offset: i64) -> Value {
        self.load(Width::Word, self.registers, offset)
    }

    pub(super) fn call(&mut self, helper: &str, arguments: &[Value]) -> Value {
        self.builder.emit(Op::Call(Callee::Direct(self.helpers[helper])), arguments, Repr::Word)
    }
}
