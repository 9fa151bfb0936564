//! Writes the allocated steps as instructions: hot nodes, then cold ones, then the rare paths of
//! single steps.

mod call;
mod message;

use solder_risc::Function;
use solder_risc::allocation::{Allocated, Allocation, Item};

use super::frame::{Frame, SavedRegisters};
use super::operands::*;
use super::step::{Action, Selected, Then, register};
use super::wiping::Wipes;
use super::{Assembler, InstructionSet};

/// The instructions that depend on the Message, or on the registers that were allocated.
pub trait Emission: InstructionSet {
    /// Goes to the label if the Message starts below the limit.
    fn check_stack(code: &mut Assembler<Self>, overflow: Label);
    /// Starts the Message with the scratch register and the link register.
    fn store_type_and_return_address(code: &mut Assembler<Self>);
    /// The offset may be of any size, and the scratch registers in use.
    fn access_slot(code: &mut Assembler<Self>, direction: Direction, register: Reg, offset: i32);
    fn access_saved(code: &mut Assembler<Self>, direction: Direction, saved: SavedRegisters);
    /// Takes a cell from its run. A run holds a whole number of cells, so any room at all is room enough.
    fn allocate(code: &mut Assembler<Self>, cell: Reg, words: u32);
    /// `register` gives the register of an operand.
    fn late(code: &mut Assembler<Self>, late: Self::Late, register: impl Fn(Reg) -> Reg);
    /// Replaces the instructions of a finished function that cannot be encoded for this processor.
    fn fit(&self, code: &mut Assembler<Self>);
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(Reg),
    Slot(usize),
}

impl From<Allocation> for Place {
    fn from(allocation: Allocation) -> Place {
        allocation.as_reg().map_or(Place::Slot(allocation.index()), |physical| Place::Register(register(physical)))
    }
}

struct Emitter<'a, I: InstructionSet> {
    function: &'a Function,
    allocated: &'a Allocated<Action<I>>,
    selected: &'a [I::Instruction],
    frame: Frame,
    wipes: Wipes,
    destinations: Vec<usize>,
    code: Assembler<I>,
    /// For each place that makes the Message: where it goes if there is no room, and where it starts.
    overflows: Vec<(Label, Label)>,
    /// The node being written, and the one to be written next.
    node: usize,
    next: Option<usize>,
    operands: Operands<'a>,
}

pub fn emit<I: Emission>(function: &Function, selected: Selected<I>) -> Assembler<I> {
    let allocated = selected.body.allocate(I::environment());
    let frame = Frame::plan(&allocated, function);
    let nodes = allocated.nodes();
    let destinations = allocated.destinations(|node| {
        let only_jumps =
            |item: Item<Action<I>>| matches!(item, Item::Step { step, .. } if matches!(step.action.then, Then::Jump));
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
        allocated: &allocated,
        selected: &selected.instructions,
        wipes: if function.wipes { Wipes::plan(&allocated, &frame) } else { Wipes::default() },
        frame,
        destinations,
        code,
        overflows: Vec::new(),
        node: 0,
        next: None,
        operands: Operands(&[]),
    };
    emitter.code.locate(&function.positions[0]);
    for (index, &node) in order.iter().enumerate() {
        (emitter.node, emitter.next) = (node, order.get(index + 1).copied());
        emitter.node();
    }
    emitter.code.write_asides();
    emitter.overflow_paths();
    emitter.code
}

impl<I: Emission> Emitter<'_, I> {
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
                Item::Move { from, to, .. } => self.transfer(to.into(), from.into()),
                Item::Step { index, step, places, .. } => {
                    self.operands = Operands(places);
                    self.code.locate(&self.function.positions[step.position.index()]);
                    self.step(index, &step.action);
                }
            }
        }
    }

    fn step(&mut self, index: usize, action: &Action<I>) {
        for &instruction in &self.selected[action.instructions.start as usize..action.instructions.end as usize] {
            self.put_resolved(instruction);
        }
        match action.then {
            Then::Pure | Then::Effect | Then::Leave => {}
            Then::Late(late) => {
                let operands = self.operands;
                I::late(&mut self.code, late, |operand| operands.register(operand));
            }
            Then::Allocate(cell, words) => I::allocate(&mut self.code, self.operands.register(cell), words),
            Then::CurrentMessage(to) => self.code.copy(self.operands.register(to), I::STACK),
            Then::Call(ref call) => self.call(index, call),
            Then::Jump => {
                let successor = self.allocated.nodes()[self.node].successors[0].index();
                if self.frame.framed[successor] && !self.is_framed() {
                    self.make_message();
                }
                self.jump(self.successor(0));
            }
            Then::Branch(cond) => {
                let (yes, no) = (self.successor(0), self.successor(1));
                let is_cold = |node: usize| self.allocated.nodes()[node].cold;
                let turned = self.next == Some(yes) || self.next != Some(no) && is_cold(no) && !is_cold(yes);
                let (cond, yes, no) = if turned { (I::opposite(cond), no, yes) } else { (cond, yes, no) };
                self.go_to(yes, I::branch(cond, Label(yes as u32)));
                self.jump(no);
            }
            Then::Return => {
                if self.is_framed() {
                    self.drop_message();
                }
                self.code.put(I::jump(Destination::Register(I::LINK)));
            }
        }
    }

    fn is_framed(&self) -> bool {
        self.frame.framed[self.node]
    }

    fn successor(&self, edge: usize) -> usize {
        self.destinations[self.allocated.nodes()[self.node].successors[edge].index()]
    }

    fn jump(&mut self, node: usize) {
        if self.next != Some(node) {
            self.go_to(node, I::jump(Destination::Label(Label(node as u32))));
        }
    }

    fn go_to(&mut self, node: usize, instruction: I::Instruction) {
        self.put_resolved(instruction);
        if let Some(start) = self.code.bound_offset(Label(node as u32)) {
            self.repeats_from(start);
        }
    }

    /// Puts an instruction that names operands of the current step.
    fn put_resolved(&mut self, mut instruction: I::Instruction) {
        I::for_each_register(&mut instruction, |register| *register = self.operands.register(*register));
        self.code.put(instruction);
    }

    /// Notes that the last instruction goes back to this offset.
    fn repeats_from(&mut self, start: u32) {
        if !self.allocated.nodes()[self.node].cold {
            self.code.loops.retain(|known| known.start != start);
            self.code.loops.push(start..self.code.offset());
        }
    }
}

/// Where the operands of a step are.
#[derive(Clone, Copy)]
struct Operands<'a>(&'a [Allocation]);

impl Operands<'_> {
    fn place(self, operand: Reg) -> Place {
        match operand.0.checked_sub(Reg::FIRST_OPERAND) {
            Some(index) => self.0[usize::from(index)].into(),
            None => Place::Register(operand),
        }
    }

    fn register(self, operand: Reg) -> Reg {
        match self.place(operand) {
            Place::Register(register) => register,
            Place::Slot(_) => unreachable!("the operand asked for a register"),
        }
    }
}
