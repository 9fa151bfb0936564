//! Pushes choices and the old values of registers, and goes back to them.

use solder_risc::{Binary, BlockId, End, Test, Value, Width};

use super::{Condition, Translator};

impl Translator<'_> {
    pub(super) fn push_choice(&mut self, pc: i64) {
        let target = self.target(pc);
        self.push(pc, target);
    }

    pub(super) fn push(&mut self, key: i64, target: BlockId) {
        self.choices.insert(key, target);
        let key = self.builder.word(key);
        self.push_words(key, self.state.at);
    }

    pub(super) fn push_words(&mut self, first: Value, second: Value) {
        self.store(self.state.top, 0, first);
        self.store(self.state.top, self.machine["FIRST"], second);
        self.state.top = self.plus(self.state.top, self.machine["ENTRY"]);
    }

    /// Changes a register until the machine backtracks.
    pub(super) fn assign(&mut self, register: i64, value: Value) {
        let (note, old) = (self.plus(self.registers, register + self.machine["RESTORE"]), self.register(register));
        self.push_words(note, old);
        self.store(self.registers, register, value);
    }

    pub(super) fn check_limits(&mut self) {
        let limit = self.register(self.machine["STACK_LIMIT"]);
        self.finish_if(Condition(Test::Below, limit, self.state.top, true), "OUT_OF_STACK");
        self.burn_fuel();
    }

    pub(super) fn burn_fuel(&mut self) {
        self.state.fuel = self.plus(self.state.fuel, -1);
        let zero = self.builder.word(0);
        self.finish_if(Condition(Test::Less, self.state.fuel, zero, true), "TOO_SLOW");
    }

    /// Writes `fail`, `pop` and `come_back`, once all the places that they lead to are known.
    pub(super) fn backtracking(&mut self) {
        self.enter(self.fail);
        self.burn_fuel();
        self.go_into(self.pop);
        self.state.top = self.plus(self.state.top, -self.machine["ENTRY"]);
        let (key, choice) = (self.load(Width::Word, self.state.top, 0), self.label());
        self.state.at = self.load(Width::Word, self.state.top, self.machine["FIRST"]);
        // Only RESTORE and NOTE are odd.
        let (one, two) = (self.builder.word(1), self.builder.word(2));
        self.leave_if(Condition(Test::NoBits, key, one, true), choice);
        self.leave_if(Condition(Test::NoBits, key, two, false), self.pop);
        self.store(key, -self.machine["RESTORE"], self.state.at);
        self.jump(self.pop);
        self.enter(choice);
        self.switch(key, &Vec::from_iter(self.choices.clone()));

        self.enter(self.come_back);
        let address = self.load(Width::Word, self.state.top, 0);
        let offset = self.builder.binary(Binary::Sub, address, self.code);
        self.switch(offset, &Vec::from_iter(self.returns.clone()));
    }

    pub(super) fn switch(&mut self, key: Value, cases: &[(i64, BlockId)]) {
        match cases {
            [] => self.builder.end(End::Unreachable, &[], []),
            [(_, target)] => self.jump(*target),
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let (middle, below) = (self.builder.word(upper[0].0), self.aside(|this| this.switch(key, lower)));
                self.leave_if(Condition(Test::Below, key, middle, true), below);
                self.switch(key, upper);
            }
        }
    }
}
