//! Writes the allocated steps as instructions: hot nodes, then cold ones, then the rare paths of
//! single steps.

mod call;
mod message;

use solder_parfait::layout::state;
use solder_risc::allocation::{Allocated, Allocation, Item};
use solder_risc::{Function, Position, Runtime};

use super::assembler::Assembler;
use super::frame::Frame;
use super::instruction::*;
use super::step::{Action, LAYOUT, REGISTERS, Selected, Then, register, state_word};
use crate::code::{Routine, Target};

/// Code that a step needs only now and then.
enum Aside {
    Refill {
        cell: Reg,
        bytes: u32,
    },
    Divide {
        sign: Sign,
        to: Reg,
        dividend: Reg,
        divisor: Reg,
    },
    /// What a preserving call does before its handler.
    Restore(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(Reg),
    /// An offset into the Message.
    Slot(i32),
}

struct Emitter<'a> {
    function: &'a Function,
    runtime: &'a Runtime,
    allocated: &'a Allocated<Action>,
    selected: &'a [Instruction],
    frame: Frame,
    destinations: Vec<usize>,
    code: Assembler,
    /// Where each starts, where it goes on, and what it does.
    asides: Vec<(Label, Label, Aside, Position)>,
    overflow: Option<Label>,
    /// The node being written, and the one to be written next.
    node: usize,
    next: Option<usize>,
    position: Position,
    places: &'a [Allocation],
}

pub fn emit(function: &Function, runtime: &Runtime, selected: Selected) -> Assembler {
    let allocated = selected.body.allocate(&REGISTERS);
    let frame = Frame::plan(&allocated);
    let nodes = allocated.nodes();
    let destinations = allocated.destinations(|node| {
        let only_jumps =
            |item: Item<Action>| matches!(item, Item::Step { step, .. } if matches!(step.action.then, Then::Jump));
        let mut neighbours = nodes[node].predecessors.iter().chain(&nodes[node].successors);
        allocated.items(node).all(only_jumps) && neighbours.all(|it| frame.framed[it.index()] == frame.framed[node])
    });
    let order = allocated.code_order(&destinations);

    let mut code = Assembler::default();
    code.doubles = selected.doubles;
    // Node `n` starts at label `n`.
    nodes.iter().for_each(|_| _ = code.label());
    let mut emitter = Emitter {
        function,
        runtime,
        allocated: &allocated,
        selected: &selected.instructions,
        frame,
        destinations,
        code,
        asides: Vec::new(),
        overflow: None,
        node: 0,
        next: None,
        position: function.positions[0],
        places: &[],
    };
    emitter.code.locate(&emitter.position);
    for (index, &node) in order.iter().enumerate() {
        (emitter.node, emitter.next) = (node, order.get(index + 1).copied());
        emitter.node();
    }
    emitter.asides();
    emitter.overflow_path();
    emitter.code
}

impl Emitter<'_> {
    fn node(&mut self) {
        self.code.bind(Label(self.node as u32));
        let allocated = self.allocated;
        let arrives_without_message = match allocated.nodes()[self.node].predecessors[..] {
            [] => true,
            [only] => allocated.nodes()[only.index()].successors.len() > 1 && !self.frame.framed[only.index()],
            _ => false,
        };
        if arrives_without_message && self.is_framed() {
            self.make_message();
        }
        for item in allocated.items(self.node) {
            match item {
                Item::Move { from, to } => self.transfer(self.place_of(to), self.place_of(from)),
                Item::Step { index, step, places, .. } => {
                    self.places = places;
                    self.position = self.function.positions[step.position.index()];
                    self.code.locate(&self.position);
                    self.step(index, &step.action);
                }
            }
        }
    }

    fn step(&mut self, index: usize, action: &Action) {
        for &(mut instruction) in &self.selected[action.instructions.start as usize..action.instructions.end as usize] {
            instruction.op.for_each_register(|register| *register = self.register(*register));
            self.code.put(instruction);
        }
        match action.then {
            Then::Pure | Then::Effect | Then::Leave => {}
            Then::Select(cond, to, if_true, if_false) => self.select(cond, self.register(to), if_true, if_false),
            Then::Divide(sign, to, dividend, divisor) => {
                let [to, dividend, divisor] = [to, dividend, divisor].map(|operand| self.register(operand));
                self.code.put(Op::Load(Size::Word, IP, state_word(state::HAS_DIVIDE)));
                self.code.put(Op::Compare(Comparison::Teq, IP, 0.into()));
                self.unless(
                    Cond::Eq,
                    Aside::Divide { sign, to, dividend, divisor },
                    [Op::Divide(sign, to, dividend, divisor)],
                );
            }
            Then::Allocate(cell, words) => {
                let (cell, bytes) = (self.register(cell), LAYOUT.offset(words) as u32);
                let (cursor, limit) = (state_word(state::RUNS + words), state_word(state::RUNS + words + 1));
                // A run holds a whole number of cells, so any room at all is room enough.
                self.code.put_all([
                    Op::Load(Size::Word, cell, cursor),
                    Op::Load(Size::Word, IP, limit),
                    Op::Compare(Comparison::Teq, cell, IP.into()),
                ]);
                let bump = [Op::Alu(Alu::Add, IP, cell, bytes.into()), Op::Store(Size::Word, IP, cursor)];
                self.unless(Cond::Eq, Aside::Refill { cell, bytes }, bump);
            }
            Then::CurrentMessage(to) => self.code.copy(self.register(to), SP),
            Then::Call(ref call) => self.call(index, call),
            Then::Jump => {
                let successor = self.allocated.nodes()[self.node].successors[0].index();
                if self.frame.framed[successor] && !self.is_framed() {
                    self.make_message();
                }
                self.go_to(Cond::Always, self.successor(0));
            }
            Then::Branch(cond) => {
                let (yes, no) = (self.successor(0), self.successor(1));
                let is_cold = |node: usize| self.allocated.nodes()[node].cold;
                let turned = self.next == Some(yes) || self.next != Some(no) && is_cold(no) && !is_cold(yes);
                let (cond, yes, no) = if turned { (cond.opposite(), no, yes) } else { (cond, yes, no) };
                self.go_to(cond, yes);
                self.go_to(Cond::Always, no);
            }
            Then::Return => {
                if self.is_framed() {
                    self.drop_message();
                }
                self.code.put(Op::Jump(Destination::Register(LR)));
            }
        }
    }

    fn is_framed(&self) -> bool {
        self.frame.framed[self.node]
    }

    fn successor(&self, edge: usize) -> usize {
        self.destinations[self.allocated.nodes()[self.node].successors[edge].index()]
    }

    fn go_to(&mut self, cond: Cond, node: usize) {
        if self.next == Some(node) && cond == Cond::Always {
            return;
        }
        let label = Label(node as u32);
        self.code.branch(cond, label);
        if let Some(start) = self.code.bound_offset(label) {
            self.repeats_from(start);
        }
    }

    /// Notes that the last instruction goes back to this offset.
    fn repeats_from(&mut self, start: u32) {
        if !self.allocated.nodes()[self.node].cold {
            self.code.loops.retain(|known| known.start != start);
            self.code.loops.push(start..self.code.offset());
        }
    }

    fn place_of(&self, allocation: Allocation) -> Place {
        match allocation.as_reg() {
            Some(physical) => Place::Register(register(physical)),
            None => Place::Slot(self.frame.slot_offset(allocation.index())),
        }
    }

    /// Where an operand of the current step is.
    fn place(&self, operand: Reg) -> Place {
        match operand.0.checked_sub(Reg::FIRST_OPERAND) {
            Some(index) => self.place_of(self.places[usize::from(index)]),
            None => Place::Register(operand),
        }
    }

    fn register(&self, operand: Reg) -> Reg {
        match self.place(operand) {
            Place::Register(register) => register,
            Place::Slot(_) => unreachable!("the operand asked for a register"),
        }
    }

    fn select(&mut self, cond: Cond, to: Reg, if_true: Flexible, if_false: Flexible) {
        let [if_true, if_false] = [if_true, if_false].map(|choice| match choice {
            Flexible::Shifted(from, ..) => Op::copy(to, self.register(from)),
            _ => Op::Move(to, choice),
        });
        let already_there = Op::copy(to, to);
        if if_true == already_there {
            return self.code.put(if_false.when(cond.opposite()));
        }
        if if_false != already_there {
            self.code.put(if_false);
        }
        self.code.put(if_true.when(cond));
    }

    /// Runs the usual instructions, or the aside in their place if the condition holds.
    fn unless(&mut self, cond: Cond, aside: Aside, usual: impl IntoIterator<Item = Op>) {
        let start = self.code.label();
        self.code.branch(cond, start);
        self.code.put_all(usual);
        let after = self.code.here();
        self.asides.push((start, after, aside, self.position));
    }

    fn asides(&mut self) {
        // `lr` may be in use, and `r0` both passes a dividend and keeps the stack aligned.
        const KEPT: u32 = R0.bit() | LR.bit();
        let call = |routine| Op::Call(Destination::Target(Target::Routine(routine)));
        for (start, after, aside, position) in std::mem::take(&mut self.asides) {
            self.code.bind(start);
            self.code.locate(&position);
            match aside {
                Aside::Refill { cell, bytes } => self.code.put_all([
                    Op::Move(IP, bytes.into()),
                    Op::Push(KEPT),
                    call(Routine::Refill),
                    Op::Pop(KEPT),
                    Op::copy(cell, IP),
                ]),
                Aside::Divide { sign, to, dividend, divisor } => {
                    let routine = if sign == Sign::Signed { Routine::Divide } else { Routine::DivideUnsigned };
                    self.code.put_all([Op::copy(IP, divisor), Op::Push(KEPT)]);
                    self.code.copy(R0, dividend);
                    self.code.put_all([call(routine), Op::Pop(KEPT), Op::copy(to, IP)]);
                }
                Aside::Restore(set) => self.restore(set),
            }
            self.code.branch(Cond::Always, after);
        }
    }
}
