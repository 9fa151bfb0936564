//! The instructions that take text, a character of a set, or a run of them.

use solder_risc::{Binary, BlockId, End, Op, Repr, Test, Value, Width};

use super::{Condition, Translator};

impl Translator<'_> {
    pub(super) fn text(&mut self, bytes: &[u8]) {
        let at = self.state.at;
        if bytes.len() == 1 {
            self.leave_if(self.at_end(), self.fail);
        } else {
            self.need_room(bytes.len() as i64);
        }
        let mut done = 0;
        while done < bytes.len() {
            let (width, count) = match bytes.len() - done {
                1 => (Width::U8, 1),
                2 | 3 => (Width::U16, 2),
                _ => (Width::U32, 4),
            };
            let wanted = bytes[done..done + count].iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
            let found = self.load(width, at, done as i64);
            let same = self.equals(found, self.layout.wrap(wanted));
            self.leave_if(same.negated(), self.fail);
            done += count;
        }
        self.state.at = self.plus(at, bytes.len() as i64);
    }

    /// Whether a table has the byte at an address. One range of bytes, or all but one, needs no load from it.
    pub(super) fn member(&mut self, table: i64, address: Value, offset: i64) -> Condition {
        let byte = self.load(Width::U8, address, offset);
        let has = |byte: usize| self.instructions[table as usize + byte] != 0;
        let edges: Vec<i64> = (1..256).filter(|&byte| has(byte) != has(byte - 1)).map(|byte| byte as i64).collect();
        let inside = !has(0);
        match edges[..] {
            [low, high] if high == low + 1 => Condition(Test::Equal, byte, self.builder.word(low), inside),
            [low, high] => Condition(Test::Below, self.plus(byte, -low), self.builder.word(high - low), inside),
            _ => {
                let entry = self.entry(table, byte);
                self.equals(entry, 0).negated()
            }
        }
    }

    /// Takes one character of a set, or goes to `otherwise`. `members` decides those that are not ASCII.
    pub(super) fn character(&mut self, table: i64, members: Option<i64>, otherwise: BlockId) {
        let at = self.state.at;
        self.leave_if(self.at_end(), otherwise);
        let Some(members) = members else {
            let member = self.member(table, at, 0);
            self.leave_if(member.negated(), otherwise);
            self.state.at = self.plus(at, 1);
            return;
        };
        let (byte, taken) = (self.load(Width::U8, at, 0), self.label());
        let answer = self.entry(table, byte);
        let (absent, partly) = (self.equals(answer, 0), self.equals(answer, self.ops["PARTLY"]));
        self.leave_if(absent, otherwise);
        self.state.at = self.plus(at, 1);
        self.leave_if(partly.negated(), taken);
        self.chill();
        self.state.at = at;
        let members = self.plus(self.code, members);
        let width = self.call("wide_member_width", &[members, at]);
        let absent = self.equals(width, 0);
        self.leave_if(absent, otherwise);
        self.state.at = self.builder.binary(Binary::Add, at, width);
        self.go_into(taken);
    }

    /// Moves over the bytes that are in a table, or over those that are not, up to a limit.
    pub(super) fn skip(&mut self, table: i64, members: bool, limit: Value) {
        let (again, done) = (self.label(), self.label());
        self.leave_if(Condition(Test::Equal, self.state.at, limit, true), done);
        self.go_into(again);
        let member = self.member(table, self.state.at, 0);
        self.leave_if(if members { member.negated() } else { member }, done);
        self.state.at = self.plus(self.state.at, 1);
        self.leave_if(Condition(Test::Equal, self.state.at, limit, false), again);
        self.go_into(done);
    }

    pub(super) fn run(&mut self, pc: i64, [table, fewest, most, guard, members]: [i64; 5], next: i64) {
        let (table, start) = (pc + table, self.state.at);
        let floor = if members == 0 {
            self.byte_run(table, fewest, most)
        } else {
            self.counted_run(table, pc + members, fewest, self.fail);
            let (floor, done) = (self.state.at, self.label());
            if most != fewest {
                self.counted_run(table, pc + members, if most < 0 { -1 } else { most - fewest }, done);
            }
            self.go_into(done);
            floor
        };
        if !(0..=8).contains(&most) {
            let length = self.builder.binary(Binary::Sub, self.state.at, start);
            self.state.fuel = self.builder.binary(Binary::Sub, self.state.fuel, length);
        }
        if guard != 0 {
            let (done, key) = (self.target(next), pc + self.machine["GIVE_BACK"]);
            self.leave_if(Condition(Test::Equal, self.state.at, floor, true), done);
            self.store(self.state.top, self.machine["SECOND"], floor);
            let give_back = self.aside(|translator| translator.give_back(pc + guard, done));
            self.push(key, give_back);
        }
    }

    fn need_room(&mut self, length: i64) {
        let (room, length) = (self.builder.binary(Binary::Sub, self.stop, self.state.at), self.builder.word(length));
        self.leave_if(Condition(Test::Below, room, length, true), self.fail);
    }

    fn entry(&mut self, table: i64, byte: Value) -> Value {
        let address = self.builder.binary(Binary::Add, self.code, byte);
        self.load(Width::U8, address, table)
    }

    /// Gives the lowest position that the run may give back to.
    fn byte_run(&mut self, table: i64, fewest: i64, most: i64) -> Value {
        let start = self.state.at;
        let floor = self.plus(start, fewest);
        let unrolled = fewest <= 4;
        if unrolled && fewest > 0 {
            self.need_room(fewest);
            for offset in 0..fewest {
                let member = self.member(table, start, offset);
                self.leave_if(member.negated(), self.fail);
            }
            self.state.at = floor;
        }
        if !unrolled || most != fewest {
            let mut limit = self.stop;
            if most >= 0 {
                let (room, farthest) = (self.builder.binary(Binary::Sub, self.stop, start), self.plus(start, most));
                let operands = [self.builder.word(most), room, farthest, self.stop];
                limit = self.builder.emit(Op::Select(Test::Below), &operands, Repr::Word);
            }
            self.skip(table, true, limit);
        }
        if !unrolled {
            self.leave_if(Condition(Test::Below, self.state.at, floor, true), self.fail);
        }
        floor
    }

    /// Takes `count` characters, or any number if it is negative, and goes to `short` if there are no more.
    fn counted_run(&mut self, table: i64, members: i64, count: i64, short: BlockId) {
        if count == 0 {
            return;
        }
        let again = self.label();
        let left = self.builder.function.add_parameter(again, Repr::Word);
        let go_round = |translator: &mut Self, left: Value| {
            let mut edge = translator.edge(again);
            edge.arguments.push(left);
            translator.builder.end(End::Jump, &[], [edge]);
        };
        let (count, done) = (self.builder.word(count), self.label());
        go_round(self, count);
        self.enter(again);
        self.character(table, Some(members), short);
        let fewer = self.plus(left, -1);
        let finished = self.equals(fewer, 0);
        self.leave_if(finished, done);
        go_round(self, fewer);
        self.enter(done);
    }

    /// Shortens a run to the last position at which what follows could start.
    fn give_back(&mut self, guard: i64, done: BlockId) {
        let (floor, again, found) =
            (self.load(Width::Word, self.state.top, self.machine["SECOND"]), self.label(), self.label());
        self.go_into(again);
        self.state.at = self.plus(self.state.at, -1);
        let member = self.member(guard, self.state.at, 0);
        self.leave_if(member, found);
        self.leave_if(Condition(Test::Equal, self.state.at, floor, false), again);
        self.jump(self.pop);
        self.enter(found);
        self.leave_if(Condition(Test::Equal, self.state.at, floor, true), done);
        self.store(self.state.top, self.machine["FIRST"], self.state.at);
        self.state.top = self.plus(self.state.top, self.machine["ENTRY"]);
        self.jump(done);
    }
}
