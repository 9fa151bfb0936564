//! Chooses the instructions for each risc operation, before registers are known.
//!
//! Constants have no register of their own: each use folds one into an instruction or makes it
//! anew. A step reads all its operands before it writes its result, since they may share a
//! register.

mod control;
mod objects;
mod patterns;

use smallvec::SmallVec;
use solder_risc::allocation::{Body, Operand, Origin, RegClass, VReg, class_of, register_of};
use solder_risc::{
    Access, Checked, Constant, Function, Instruction, Op, PositionId, Region, Runtime, Test, Unary, Value, Width,
};

pub use self::patterns::shift_of;
use super::InstructionSet;
use super::operands::{Reg, Wide};
use super::step::{Action, Selected, Then};
use crate::code::Target;

/// The choices that differ between instruction sets.
pub trait Selection: InstructionSet {
    /// How many words of a new object one instruction stores.
    const WORDS_PER_STORE: usize;

    fn untag(to: Reg, from: Reg) -> Self::Instruction;
    fn store_words(words: &[Reg], base: Reg, offset: i32) -> Self::Instruction;
    /// Writes the steps of an operation that only computes.
    fn operation(selector: &mut Selector<Self>, op: Op, operands: &[Value], result: Value);
    /// These two start a step. A `place` is a base, and an index if the access has one.
    fn read_memory(selector: &mut Selector<Self>, access: Access, place: &[Value], result: Value);
    fn write_memory(selector: &mut Selector<Self>, access: Access, barrier: bool, place: &[Value], stored: Value);
    /// Starts a step, and gives the condition under which the test holds.
    fn test(selector: &mut Selector<Self>, test: Test, operands: &[Value]) -> Self::Condition;
    /// Starts a step, and gives the condition under which the result is small. It works on the tagged values, so
    /// that the word overflows just when the Integer does.
    fn checked(selector: &mut Selector<Self>, op: Checked, left: Value, right: Value, result: Value)
    -> Self::Condition;
    /// The instructions for a double that need not be loaded.
    fn make_double(to: Reg, bits: u64) -> Option<Vec<Self::Instruction>>;
}

pub struct Selector<'a, I: InstructionSet> {
    pub function: &'a Function,
    pub runtime: &'a Runtime,
    selected: Selected<I>,
    definitions: Vec<Option<&'a Instruction>>,
    position: PositionId,
    cold: bool,
    untagged_here: Vec<(Value, VReg)>,
    /// The step being written.
    operands: SmallVec<[Operand; 8]>,
    pending: SmallVec<[I::Instruction; 8]>,
}

pub fn select<I: Selection>(function: &Function, runtime: &Runtime) -> Selected<I> {
    let body = Body::new(function, runtime.layout);
    let mut definitions = vec![None; function.values.len()];
    for node in body.nodes() {
        let Origin::Block(block) = node.origin else { continue };
        for instruction in &function.block(block).instructions {
            if let Some(result) = instruction.result {
                definitions[result.index()] = Some(instruction);
            }
        }
    }
    let node_count = body.nodes().len();
    let instructions = Vec::with_capacity(function.values.len() * 3);
    let mut selector = Selector {
        function,
        runtime,
        selected: Selected { body, instructions, doubles: Vec::new() },
        definitions,
        position: PositionId(0),
        cold: false,
        untagged_here: Vec::new(),
        operands: SmallVec::new(),
        pending: SmallVec::new(),
    };
    (0..node_count).for_each(|node| selector.node(node));
    selector.selected
}

impl<I: Selection> Selector<'_, I> {
    fn node(&mut self, index: usize) {
        let function = self.function;
        let node = &self.selected.body.nodes()[index];
        self.cold = node.cold;
        self.untagged_here.clear();
        let (parameters, arguments) = match node.origin {
            Origin::Edge(block, edge) => {
                let terminator = &function.block(block).terminator;
                self.position = terminator.position;
                (&[][..], self.jump(&terminator.edges[edge]))
            }
            Origin::Block(id) => {
                let block = function.block(id);
                if index == 0 {
                    self.receive_arguments();
                }
                block.instructions.iter().for_each(|instruction| self.instruction(instruction));
                (if index == 0 { &[][..] } else { &block.parameters }, self.terminator(&block.terminator))
            }
        };
        self.selected.body.end_node(parameters.iter().map(|&value| register_of(function, value)), &arguments);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        self.position = instruction.position;
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.result) {
            (Op::Store { access, barrier }, _) => {
                let (&stored, place) = operands.split_last().expect("a store has something to store");
                I::write_memory(self, access, barrier, place, stored);
                self.end_step(Then::Effect);
            }
            (Op::Call(callee), result) => self.call(callee, operands, result, false),
            (Op::Syscall(call), result) => self.system_call(call, operands, result),
            (_, None) | (Op::Unary(Unary::Bits | Unary::FromBits | Unary::Untag), _) => {}
            (Op::Unary(Unary::BoxFloat), Some(result)) => self.box_float(operands[0], result),
            (Op::Unary(Unary::UnboxFloat), Some(result)) => {
                let float = self.read(operands[0]);
                self.compute(result, |to| I::load(Width::Double, to, float, I::LAYOUT.float_offset()));
            }
            (Op::Load(access), Some(result)) => {
                I::read_memory(self, access, operands, result);
                self.end_step(if access.region == Region::Raw { Then::Effect } else { Then::Pure });
            }
            (Op::New { .. }, Some(result)) => self.new_object(operands, result),
            (Op::CurrentMessage, Some(result)) => {
                let to = self.write(result);
                self.end_step(Then::CurrentMessage(to));
            }
            (op, Some(result)) => I::operation(self, op, operands, result),
        }
    }

    pub fn put(&mut self, instruction: impl Into<I::Instruction>) {
        self.pending.push(instruction.into());
    }

    pub fn put_all(&mut self, instructions: impl IntoIterator<Item = impl Into<I::Instruction>>) {
        self.pending.extend(instructions.into_iter().map(Into::into));
    }

    pub fn end_step(&mut self, then: Then<I>) {
        let start = self.selected.instructions.len() as u32;
        self.selected.instructions.extend_from_slice(&self.pending);
        let action = Action { instructions: start..self.selected.instructions.len() as u32, then };
        self.selected.body.push(action, &self.operands, self.position);
        self.operands.clear();
        self.pending.clear();
    }

    /// Ends a pure step with the instruction that gives its result.
    pub fn compute<T: Into<I::Instruction>>(&mut self, result: Value, op: impl FnOnce(Reg) -> T) {
        let to = self.write(result);
        self.put(op(to));
        self.end_step(Then::Pure);
    }

    fn operand(&mut self, operand: Operand) -> Reg {
        self.operands.push(operand);
        Reg(Reg::FIRST_OPERAND + self.operands.len() as u8 - 1)
    }

    pub fn write(&mut self, value: Value) -> Reg {
        self.operand(Operand::reg_def(register_of(self.function, value)))
    }

    pub fn read(&mut self, value: Value) -> Reg {
        if self.constant(value) == Some(Constant::State) {
            return I::STATE;
        }
        let register = self.hold(value);
        self.operand(Operand::reg_use(register))
    }

    /// For an operand that is read after the result is first written.
    pub fn read_late(&mut self, value: Value) -> Reg {
        let register = self.hold(value);
        self.operand(Operand::reg_use_at_end(register))
    }

    /// The virtual register of a value. A constant gets a new one.
    fn hold(&mut self, value: Value) -> VReg {
        match self.constant(value) {
            Some(constant) => self.hold_constant(constant, class_of(self.function.repr(value))),
            None => self.untag_again(value).unwrap_or_else(|| register_of(self.function, self.original(value))),
        }
    }

    /// A word is untagged anew in each node that reads it, which spares it a register beside that of its small Integer.
    fn untag_again(&mut self, value: Value) -> Option<VReg> {
        let (Op::Unary(Unary::Untag), &[tagged]) = self.definition(value)? else { return None };
        let word = self.original(value);
        if let Some(&(_, register)) = self.untagged_here.iter().find(|it| it.0 == word) {
            return Some(register);
        }
        let (from, register) = (self.hold(tagged), self.selected.body.temporary(RegClass::Int));
        let [to, source] = [0, 1].map(|index| Reg(Reg::FIRST_OPERAND + index));
        let Selected { body, instructions, .. } = &mut self.selected;
        instructions.push(I::untag(to, source));
        let action =
            Action { instructions: instructions.len() as u32 - 1..instructions.len() as u32, then: Then::Pure };
        body.push(action, &[Operand::reg_def(register), Operand::reg_use(from)], self.position);
        self.untagged_here.push((word, register));
        Some(register)
    }

    pub fn read_constant(&mut self, constant: Constant) -> Reg {
        let register = self.hold_constant(constant, RegClass::Int);
        self.operand(Operand::reg_use(register))
    }

    /// Makes a constant in a step of its own, ahead of the one being written.
    fn hold_constant(&mut self, constant: Constant, class: RegClass) -> VReg {
        let register = self.selected.body.temporary(class);
        let to = Reg(Reg::FIRST_OPERAND);
        let Selected { body, instructions, doubles } = &mut self.selected;
        let start = instructions.len() as u32;
        match (constant, wide(constant)) {
            (_, Some(wide)) => instructions.extend(I::set(to, wide)),
            (Constant::Double(bits), _) => {
                instructions.extend(I::make_double(to, bits).unwrap_or_else(|| load_double::<I>(doubles, to, bits)));
            }
            _ => instructions.push(I::copy(to, I::STATE)),
        }
        let action = Action { instructions: start..instructions.len() as u32, then: Then::Pure };
        body.push(action, &[Operand::reg_def(register)], self.position);
        register
    }
}

/// Loads a double from the function's table, to which it is added if it is new.
pub fn load_double<I: InstructionSet>(doubles: &mut Vec<u64>, to: Reg, bits: u64) -> Vec<I::Instruction> {
    let index = doubles.iter().position(|&known| known == bits).unwrap_or_else(|| {
        doubles.push(bits);
        doubles.len() - 1
    });
    let offset = index as i32 * 8;
    let near = offset % 1024;
    let address = I::set(I::SCRATCH, Wide::Address(Target::Doubles)).chain(I::advance(I::SCRATCH, offset - near));
    address.chain([I::load(Width::Double, to, I::SCRATCH, near)]).collect()
}

fn wide(constant: Constant) -> Option<Wide> {
    match constant {
        Constant::Bits(bits) => Some(Wide::Number(bits)),
        Constant::Data(address) | Constant::BoxedFloat(address, _) => Some(Wide::Address(Target::Data(address))),
        Constant::Code(function) => Some(Wide::Address(Target::Function(function))),
        Constant::Double(_) | Constant::State => None,
    }
}
