//! The instructions that test the position, or move it back.

use solder_risc::{Binary, Test, Value, Width};

use super::{Condition, Translator};

impl Translator<'_> {
    pub(super) fn boundary(&mut self, table: i64, members: Option<i64>, wanted: bool) {
        let (at, done) = (self.state.at, self.label());
        let [word_before, other_before] = [self.label(), self.label()];
        let start = self.register(self.machine["TEXT_START"]);
        self.leave_if(Condition(Test::Equal, at, start, true), other_before);
        self.retreat(1, members.is_some().into());
        self.character(table, members, other_before);
        self.jump(word_before);
        for (block, is_word) in [(word_before, true), (other_before, false)] {
            self.enter(block);
            self.state.at = at;
            let (if_word, if_other) = if is_word == wanted { (self.fail, done) } else { (done, self.fail) };
            self.character(table, members, if_other);
            self.jump(if_word);
        }
        self.enter(done);
        self.state.at = at;
    }

    pub(super) fn anchor(&mut self, kind: i64) {
        let (at, done) = (self.state.at, self.label());
        let is = |name| self.ops[name] == kind;
        let (line_start, text_end, last_line_end) = (is("LINE_START"), is("TEXT_END"), is("LAST_LINE_END"));
        let start = [("TEXT_START", is("TEXT_START") || line_start), ("SEARCH_START", is("SEARCH_START"))];
        let edge = start.iter().find(|(_, is)| *is).map(|(name, _)| self.register(self.machine[name]));
        self.leave_if(Condition(Test::Equal, at, edge.unwrap_or(self.stop), true), done);
        if line_start || !(edge.is_some() || text_end) {
            if line_start {
                self.leave_if(self.at_end(), self.fail);
            } else if last_line_end {
                let after = self.plus(at, 1);
                self.leave_if(Condition(Test::Equal, after, self.stop, false), self.fail);
            }
            let byte = self.load(Width::U8, at, if line_start { -1 } else { 0 });
            let newline = self.equals(byte, b'\n'.into());
            self.leave_if(newline, done);
        }
        self.jump(self.fail);
        self.enter(done);
    }

    pub(super) fn retreat(&mut self, count: i64, utf8: i64) {
        let (at, start) = (self.state.at, self.register(self.machine["TEXT_START"]));
        let (room, distance) = (self.builder.binary(Binary::Sub, at, start), self.builder.word(count));
        self.leave_if(Condition(Test::Below, room, distance, true), self.fail);
        self.state.at = self.plus(at, -count);
        if utf8 == 0 || count == 0 {
            return;
        }
        let done = self.label();
        if count <= 16 {
            let mut bits = self.builder.word(0);
            for offset in 1..=count {
                let byte = self.load(Width::U8, at, -offset);
                bits = self.builder.binary(Binary::Or, bits, byte);
            }
            let high = self.builder.word(0x80);
            self.leave_if(Condition(Test::Below, bits, high, true), done);
            self.chill();
        }
        let utf8 = self.builder.word(utf8);
        let found = self.call("retreat", &[at, start, distance, utf8]);
        self.move_unless_zero(found);
        self.go_into(done);
    }

    pub(super) fn move_unless_zero(&mut self, position: Value) {
        let missing = self.equals(position, 0);
        self.leave_if(missing, self.fail);
        self.state.at = position;
    }
}
