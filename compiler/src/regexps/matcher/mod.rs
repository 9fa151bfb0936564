//! Turns the instructions of a `Parfait::Pattern::Program` into a risc function.
//!
//! The function takes the arguments of `Matcher.run` and does what that would, with the same stack,
//! registers and helpers. `parfait/lib/text/regexp/op.rb` describes the instructions. The first word
//! of a choice on the stack is an offset in the instructions, where `Matcher.run` has an address.

mod blocks;
mod stack;

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use solder_parfait::layout::object;
use solder_parfait::{Address, Layout};
use solder_risc::{Binary, BlockId, Builder, End, Function, FunctionId, Op, Repr, Test, Value, Width};
use solder_sol::Sol;

use super::PROGRAM;
use super::sandbox::helper;
use crate::world::{ConstantValue, World};

/// A longer pattern stays with `Matcher.run`, since allocating its registers would take too long.
const MOST_INSTRUCTIONS: usize = 3000;
const HELPERS: [&str; 7] = ["wide_member_width", "seek_text", "retreat", "cut", "repeat_group", "enter", "leave"];
/// The operations, each with how many operands it has.
#[rustfmt::skip]
const OPERATIONS: [(&str, i64); 31] = [
    ("BYTE", 1), ("SET", 1), ("RUN", 5), ("KEEP", 1), ("SPLIT", 2), ("BRANCH", 2), ("JUMP", 1), ("TEXT", 2),
    ("MATCH", 0), ("ADVANCE", 1), ("SEEK", 3), ("SEEK_TEXT", 3), ("GIVE_UP", 0), ("WIDE_SET", 2), ("WIDE_RUN", 5),
    ("BOUNDARY", 3), ("ANCHOR", 1), ("SAVE", 1), ("MARK", 1), ("CUT", 1), ("REWIND", 1), ("FAIL", 0), ("RETREAT", 2),
    ("JUMP_IF_HERE", 2), ("JUMP_UNLESS_BELOW", 3), ("ASSIGN", 3), ("REPEAT_GROUP", 2), ("CALL", 3), ("RETURN", 2),
    ("LOWER", 1), ("FAIL_UNLESS_BEFORE", 1),
];

/// What changes as the machine runs. Every block that is a `label` takes these as its parameters.
#[derive(Clone, Copy)]
struct State {
    at: Value,
    top: Value,
    fuel: Value,
}

/// A condition on two words, and whether it is to hold.
#[derive(Clone, Copy)]
struct Condition(Test, Value, Value, bool);

impl Condition {
    fn negated(self) -> Condition {
        Condition(self.0, self.1, self.2, !self.3)
    }
}

struct Translator<'a> {
    builder: Builder,
    layout: Layout,
    instructions: Vec<u8>,
    /// The constants of `Pattern::Op` and `Pattern::Matcher`.
    ops: FxHashMap<&'a str, i64>,
    machine: FxHashMap<&'a str, i64>,
    helpers: FxHashMap<&'static str, FunctionId>,
    program: Value,
    code: Value,
    stop: Value,
    registers: Value,
    state: State,
    /// The block of each instruction that can be reached, and those that are still to be written.
    blocks: FxHashMap<i64, BlockId>,
    pending: VecDeque<i64>,
    /// Where to go on, by the first word of the entry that has been taken off the stack.
    choices: BTreeMap<i64, BlockId>,
    /// Where to go on after each CALL, by the offset of the next instruction.
    returns: BTreeMap<i64, BlockId>,
    fail: BlockId,
    pop: BlockId,
    come_back: BlockId,
}

fn integer_constants<'a>(sol: &'a Sol, world: &World, module: &str) -> FxHashMap<&'a str, i64> {
    let constants = &world.module(world.space.library_class(module)).stock.constants;
    let integer = |(&name, &value)| match value {
        ConstantValue::Integer(number) => Some((sol.names.text(name), number as i64)),
        _ => None,
    };
    constants.iter().filter_map(integer).collect()
}

pub fn build(sol: &Sol, world: &mut World, program: Address, name: String) -> Option<Function> {
    let helpers = HELPERS.map(|name| Some((name, helper(sol, world, "Pattern::Matcher", name)?)));
    let (space, layout) = (&world.space, world.space.layout());
    let bytes = Address(space.get(PROGRAM, program, "instructions") as u64);
    let length = space.image.word(bytes, object::CAPACITY) >> 1;
    let reprs = [Repr::Value, Repr::Word, Repr::Word, Repr::Word, Repr::Word, Repr::Word, Repr::Word];
    let builder = Builder::new(name, &reprs, Repr::Word);
    let &[own, code, entry, at, stop, registers, fuel] = builder.function.parameters() else { return None };
    let mut translator = Translator {
        builder,
        layout,
        instructions: space.image.slice(bytes.plus(layout.offset(object::FIRST_ELEMENT)), length as usize).to_vec(),
        ops: integer_constants(sol, world, "Parfait::Pattern::Op"),
        machine: integer_constants(sol, world, "Parfait::Pattern::Matcher"),
        helpers: helpers.into_iter().collect::<Option<_>>()?,
        program: own,
        code,
        stop,
        registers,
        state: State { at, top: at, fuel },
        blocks: FxHashMap::default(),
        pending: VecDeque::new(),
        choices: BTreeMap::new(),
        returns: BTreeMap::new(),
        fail: Function::ENTRY,
        pop: Function::ENTRY,
        come_back: Function::ENTRY,
    };
    let [search, anchored] = ["search_offset", "match_offset"].map(|slot| space.get(PROGRAM, program, slot) >> 1);
    translator.start(entry, search, anchored);
    while let Some(pc) = translator.pending.pop_front() {
        (translator.blocks.len() <= MOST_INSTRUCTIONS).then_some(())?;
        translator.instruction(pc)?;
    }
    translator.backtracking();
    Some(translator.builder.function)
}

impl Translator<'_> {
    fn start(&mut self, entry: Value, search: i64, anchored: i64) {
        [self.fail, self.pop, self.come_back] = [(); 3].map(|()| self.label());
        self.state.top = self.register(self.machine["STACK_START"]);
        self.push_choice(0);
        let (search, anchored, first) = (self.target(search), self.target(anchored), self.plus(self.code, search));
        self.leave_if(Condition(Test::Equal, entry, first, true), search);
        self.jump(anchored);
    }

    fn instruction(&mut self, pc: i64) -> Option<()> {
        let size = i64::from(self.layout.word_bytes);
        let (name, count) = OPERATIONS.into_iter().find(|(name, _)| self.ops[name] == self.read(pc))?;
        let operands: [i64; 5] =
            std::array::from_fn(
                |index| if index < count as usize { self.read(pc + size * (index as i64 + 1)) } else { 0 },
            );
        let ([first, second, third, ..], next) = (operands, pc + size * (count + 1));
        self.enter(self.blocks[&pc]);
        let State { at, top, .. } = self.state;
        match name {
            "BYTE" => self.text(&[first as u8]),
            "TEXT" => {
                let bytes = self.instructions[(pc + first) as usize..][..second as usize].to_vec();
                self.text(&bytes);
            }
            "SET" => self.character(pc + first, None, self.fail),
            "WIDE_SET" => self.character(pc + first, Some(pc + second), self.fail),
            "RUN" | "WIDE_RUN" => self.run(pc, operands, next),
            "KEEP" => self.store(self.registers, first, at),
            "SAVE" => self.assign(first, at),
            "MARK" => {
                let height = self.plus(top, self.machine["ENTRY"]);
                self.assign(first, height);
            }
            "SPLIT" | "BRANCH" => self.split(pc + first, (second != 0).then_some(pc + second), name == "BRANCH", next),
            "JUMP" => {
                if first <= 0 {
                    self.check_limits();
                }
                return self.go_to(pc + first);
            }
            "MATCH" => {
                self.store(self.registers, self.machine["GROUPS"] + size, at);
                return self.finish("MATCHED");
            }
            "GIVE_UP" => return self.finish("FAILED"),
            "FAIL" => return self.end_with(self.fail),
            "ADVANCE" => {
                if first != 0 {
                    self.skip(pc + first, true, self.stop);
                }
                self.finish_if(self.at_end(), "FAILED");
                self.state.at = self.plus(self.state.at, 1);
            }
            "SEEK" => {
                self.skip(pc + first, false, self.stop);
                self.push_choice(pc - 2 * size);
            }
            "SEEK_TEXT" => {
                let address = self.plus(self.code, pc);
                self.state.at = self.call("seek_text", &[address, at, self.stop, self.registers]);
                let missing = self.equals(self.state.at, 0);
                self.finish_if(missing, "FAILED");
                self.push_choice(pc - 2 * size);
            }
            "BOUNDARY" => self.boundary(pc + first, (second != 0).then_some(pc + second), third == 1),
            "ANCHOR" => self.anchor(first),
            "CUT" => {
                let (mark, done) = (self.register(first), self.target(next));
                self.leave_if(Condition(Test::Equal, mark, top, true), done);
                self.state.top = self.call("cut", &[mark, top, self.registers]);
            }
            "REWIND" => self.state.at = self.register(first),
            "RETREAT" => self.retreat(first, second),
            "JUMP_IF_HERE" => {
                let (start, target) = (self.register(second), self.target(pc + first));
                self.leave_if(Condition(Test::Equal, start, at, true), target);
            }
            "JUMP_UNLESS_BELOW" => {
                let (number, limit, target) =
                    (self.register(second), self.builder.word(third), self.target(pc + first));
                self.leave_if(Condition(Test::Below, number, limit, false), target);
            }
            "ASSIGN" => {
                let base = if second == 0 { self.builder.word(0) } else { self.register(second) };
                let value = self.plus(base, third);
                self.assign(first, value);
            }
            "REPEAT_GROUP" => {
                let (group, caseless) = (self.plus(self.registers, first), self.builder.word(second));
                let end = self.call("repeat_group", &[self.program, group, at, self.stop, caseless]);
                self.move_unless_zero(end);
            }
            "CALL" => {
                self.check_limits();
                let (address, after) = (self.plus(self.code, pc), self.target(next));
                self.state.top = self.call("enter", &[address, top, self.registers]);
                self.returns.insert(next, after);
                return self.go_to(pc + first);
            }
            "RETURN" => {
                self.check_limits();
                let (frame, address) = (self.register(self.machine["FRAME"]), self.plus(self.code, pc));
                // The note of where to return lies just above the new top.
                self.state.top = self.call("leave", &[address, top, self.registers]);
                let after = self.load(Width::Word, frame, size);
                self.store(self.state.top, 0, after);
                return self.end_with(self.come_back);
            }
            _ => {
                let (limit, open) = (self.register(first), self.label());
                let unset = self.equals(limit, 0);
                self.leave_if(unset, open);
                self.leave_if(Condition(Test::Below, at, limit, false), self.fail);
                self.go_into(open);
                if name == "LOWER" {
                    self.store(self.registers, first, at);
                }
            }
        }
        self.go_to(next)
    }

    fn text(&mut self, bytes: &[u8]) {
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

    fn need_room(&mut self, length: i64) {
        let (room, length) = (self.builder.binary(Binary::Sub, self.stop, self.state.at), self.builder.word(length));
        self.leave_if(Condition(Test::Below, room, length, true), self.fail);
    }

    /// Whether a table has the byte at an address. One range of bytes, or all but one, needs no load from it.
    fn member(&mut self, table: i64, address: Value, offset: i64) -> Condition {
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

    fn entry(&mut self, table: i64, byte: Value) -> Value {
        let address = self.builder.binary(Binary::Add, self.code, byte);
        self.load(Width::U8, address, table)
    }

    /// Takes one character of a set, or goes to `otherwise`. `members` decides those that are not ASCII.
    fn character(&mut self, table: i64, members: Option<i64>, otherwise: BlockId) {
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
    fn skip(&mut self, table: i64, members: bool, limit: Value) {
        let (again, done) = (self.label(), self.label());
        self.leave_if(Condition(Test::Equal, self.state.at, limit, true), done);
        self.go_into(again);
        let member = self.member(table, self.state.at, 0);
        self.leave_if(if members { member.negated() } else { member }, done);
        self.state.at = self.plus(self.state.at, 1);
        self.leave_if(Condition(Test::Equal, self.state.at, limit, false), again);
        self.go_into(done);
    }

    fn run(&mut self, pc: i64, [table, fewest, most, guard, members]: [i64; 5], next: i64) {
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

    fn split(&mut self, later: i64, guard: Option<i64>, exclusive: bool, next: i64) {
        if let Some(guard) = guard {
            let (undecided, other, own) = (self.label(), self.target(later), self.target(next));
            self.leave_if(self.at_end(), undecided);
            let member = self.member(guard, self.state.at, 0);
            self.leave_if(member.negated(), other);
            self.jump(if exclusive { own } else { undecided });
            self.enter(undecided);
        }
        self.push_choice(later);
    }

    fn boundary(&mut self, table: i64, members: Option<i64>, wanted: bool) {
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

    fn anchor(&mut self, kind: i64) {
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

    fn retreat(&mut self, count: i64, utf8: i64) {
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

    fn move_unless_zero(&mut self, position: Value) {
        let missing = self.equals(position, 0);
        self.leave_if(missing, self.fail);
        self.state.at = position;
    }
}
