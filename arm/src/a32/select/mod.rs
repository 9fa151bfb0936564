//! Chooses the instructions for each risc operation, before registers are known.
//!
//! Constants have no register of their own: each use folds one into an instruction or makes it
//! anew. A step reads all its operands before it writes its result, since they may share a
//! register.

mod arithmetic;
mod condition;
mod control;
mod memory;

use smallvec::SmallVec;
use solder_risc::allocation::{Body, Operand, Origin, RegClass, VReg, class_of, register_of};
use solder_risc::{self as risc, Binary, Constant, Function, PositionId, Runtime, Unary, Value};

use super::instruction::*;
use super::step::{Action, Selected, Then};
use crate::code::Target;

struct Selector<'a> {
    function: &'a Function,
    runtime: &'a Runtime,
    selected: Selected,
    definitions: Vec<Option<&'a risc::Instruction>>,
    position: PositionId,
    cold: bool,
    /// The step being written.
    operands: SmallVec<[Operand; 8]>,
    pending: SmallVec<[Instruction; 8]>,
}

pub fn select(function: &Function, runtime: &Runtime) -> Selected {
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
        operands: SmallVec::new(),
        pending: SmallVec::new(),
    };
    (0..node_count).for_each(|node| selector.node(node));
    selector.selected
}

impl<'a> Selector<'a> {
    fn node(&mut self, index: usize) {
        let function = self.function;
        let node = &self.selected.body.nodes()[index];
        self.cold = node.cold;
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

    fn instruction(&mut self, instruction: &risc::Instruction) {
        self.position = instruction.position;
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.result) {
            (risc::Op::Store { access, barrier }, _) => self.store(access, barrier, operands),
            (risc::Op::Call(callee), result) => self.call(callee, operands, result, false),
            (risc::Op::Syscall(call), result) => self.system_call(call, operands, result),
            (_, None) => {}
            (risc::Op::Unary(op), Some(result)) => self.unary(op, operands[0], result),
            (risc::Op::Binary(op), Some(result)) => self.binary(op, operands[0], operands[1], result),
            (risc::Op::FloatBinary(op), Some(result)) => {
                let (left, right) = (self.read(operands[0]), self.read(operands[1]));
                self.compute(result, |to| Op::FloatBinary(op, to, left, right));
            }
            (risc::Op::JoinDouble, Some(result)) => {
                let (high, low) = (self.read(operands[0]), self.read(operands[1]));
                self.compute(result, |to| Op::JoinDouble(to, low, high));
            }
            (risc::Op::Select(test), Some(result)) => self.select(test, operands, result),
            (risc::Op::Load(access), Some(result)) => self.load(access, operands, result),
            (risc::Op::New { .. }, Some(result)) => self.new_object(operands, result),
            (risc::Op::CurrentMessage, Some(result)) => {
                let to = self.write(result);
                self.end_step(Then::CurrentMessage(to));
            }
        }
    }

    fn put(&mut self, instruction: impl Into<Instruction>) {
        self.pending.push(instruction.into());
    }

    fn put_all(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.pending.extend(ops.into_iter().map(Instruction::from));
    }

    fn end_step(&mut self, then: Then) {
        let start = self.selected.instructions.len() as u32;
        self.selected.instructions.extend_from_slice(&self.pending);
        let action = Action { instructions: start..self.selected.instructions.len() as u32, then };
        self.selected.body.push(action, &self.operands, self.position);
        self.operands.clear();
        self.pending.clear();
    }

    /// Ends a pure step with the instruction that gives its result.
    fn compute(&mut self, result: Value, op: impl FnOnce(Reg) -> Op) {
        let to = self.write(result);
        self.put(op(to));
        self.end_step(Then::Pure);
    }

    fn operand(&mut self, operand: Operand) -> Reg {
        self.operands.push(operand);
        Reg(Reg::FIRST_OPERAND + self.operands.len() as u8 - 1)
    }

    fn write(&mut self, value: Value) -> Reg {
        self.operand(Operand::reg_def(register_of(self.function, value)))
    }

    fn read(&mut self, value: Value) -> Reg {
        if self.constant(value) == Some(Constant::State) {
            return STATE;
        }
        let register = self.hold(value);
        self.operand(Operand::reg_use(register))
    }

    /// The virtual register of a value. A constant gets a new one.
    fn hold(&mut self, value: Value) -> VReg {
        match self.constant(value) {
            Some(constant) => self.hold_constant(constant, class_of(self.function.repr(value))),
            None => register_of(self.function, self.original(value)),
        }
    }

    fn read_constant(&mut self, constant: Constant) -> Reg {
        let register = self.hold_constant(constant, RegClass::Int);
        self.operand(Operand::reg_use(register))
    }

    /// Makes a constant in a step of its own, ahead of the one being written.
    fn hold_constant(&mut self, constant: Constant, class: RegClass) -> VReg {
        let register = self.selected.body.temporary(class);
        let to = Reg(Reg::FIRST_OPERAND);
        let Selected { body, instructions, doubles } = &mut self.selected;
        let start = instructions.len() as u32;
        let mut put = |op: Op| instructions.push(op.into());
        match (constant, wide(constant)) {
            (_, Some(wide)) => Op::set(to, wide).for_each(put),
            (Constant::Double(bits), _) if short_double(bits).is_some() => put(Op::FloatImmediate(to, bits)),
            (Constant::Double(0), _) => [Op::Move(IP, 0.into()), Op::JoinDouble(to, IP, IP)].into_iter().for_each(put),
            (Constant::Double(bits), _) => {
                let index = doubles.iter().position(|&known| known == bits).unwrap_or_else(|| {
                    doubles.push(bits);
                    doubles.len() - 1
                });
                let offset = index as i32 * 8;
                let near = offset & Size::Double.offset_mask() as i32;
                Op::set(IP, Wide::Address(Target::Doubles)).chain(Op::add(IP, IP, offset - near)).for_each(&mut put);
                put(Op::Load(Size::Double, to, Memory::Offset(IP, near)));
            }
            _ => put(Op::copy(to, STATE)),
        }
        let action = Action { instructions: start..instructions.len() as u32, then: Then::Pure };
        body.push(action, &[Operand::reg_def(register)], self.position);
        register
    }

    /// Looks through the conversions that leave the bits as they are.
    fn original(&self, mut value: Value) -> Value {
        while let Some(definition) = self.definitions[value.index()]
            && matches!(definition.op, risc::Op::Unary(Unary::Bits | Unary::FromBits))
        {
            value = definition.operands[0];
        }
        value
    }

    fn definition(&self, value: Value) -> Option<(risc::Op, &'a [Value])> {
        self.definitions[self.original(value).index()].map(|definition| (definition.op, &definition.operands[..]))
    }

    fn constant(&self, value: Value) -> Option<Constant> {
        self.function.constant_of(self.original(value))
    }

    fn number(&self, value: Value) -> Option<u32> {
        match self.constant(value)? {
            Constant::Bits(bits) => Some(bits as u32),
            _ => None,
        }
    }

    /// The value that this one is a shift of, by a constant that is not zero.
    fn shifted(&self, value: Value) -> Option<(Value, Shift, u8)> {
        match self.definition(value)? {
            (risc::Op::Unary(Unary::Untag), &[tagged]) => Some((tagged, Shift::Asr, 1)),
            (risc::Op::Binary(op), &[source, count]) => {
                let count = self.number(count).filter(|count| (1..32).contains(count))?;
                Some((source, shift_of(op)?, count as u8))
            }
            _ => None,
        }
    }

    fn flexible(&mut self, value: Value) -> Flexible {
        if let Some(immediate) = self.number(value).and_then(Flexible::immediate) {
            return immediate;
        }
        match self.shifted(value) {
            Some((source, shift, count)) => Flexible::Shifted(self.read(source), shift, count),
            None => self.read(value).into(),
        }
    }

    /// Whether the left operand would make a better last operand than the right.
    fn prefers_swapped(&self, left: Value, right: Value) -> bool {
        let folds = |value| self.number(value).is_some() || self.shifted(value).is_some();
        folds(left) && !folds(right) || self.number(left).is_some() && self.number(right).is_none()
    }
}

fn shift_of(op: Binary) -> Option<Shift> {
    match op {
        Binary::ShiftLeft => Some(Shift::Lsl),
        Binary::ShiftRight => Some(Shift::Asr),
        Binary::ShiftRightUnsigned => Some(Shift::Lsr),
        _ => None,
    }
}

fn wide(constant: Constant) -> Option<Wide> {
    match constant {
        Constant::Bits(bits) => Some(Wide::Number(bits as u32)),
        Constant::Data(address) | Constant::BoxedFloat(address, _) => Some(Wide::Address(Target::Data(address))),
        Constant::Code(function) => Some(Wide::Address(Target::Function(function))),
        Constant::Double(_) | Constant::State => None,
    }
}
