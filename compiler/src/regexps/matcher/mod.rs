//! Turns the instructions of a `Parfait::Pattern::Program` into a risc function.
//!
//! The function takes the arguments of `Matcher.run` and does what that would, with the same stack,
//! registers and helpers. `parfait/lib/text/regexp/op.rb` describes the instructions. The first word
//! of a choice on the stack is an offset in the instructions, where `Matcher.run` has an address.

mod blocks;
mod characters;
mod positions;
mod stack;

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use solder_parfait::layout::object;
use solder_parfait::{Address, Layout};
use solder_risc::{BlockId, Builder, Function, FunctionId, Repr, Test, Value, Width};
use solder_sol::Sol;

use super::PROGRAM;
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
    let helpers = HELPERS.map(|name| Some((name, world.helper_function(sol, "Pattern::Matcher", name)?)));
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
}
