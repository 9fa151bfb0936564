//! Turns a function into steps, and writes its constants and its Message Type into memory.

use solder_parfait::layout::STATE_BASE;

use super::code::{self, Code, Entry, Fork, List, Origin, Place, Step, Target};
use super::memory::Memory;
use super::slots::{self, Slots};
use super::trace::{Point, Trace, Watches};
use crate::*;

pub fn decode(
    id: FunctionId,
    function: &Function,
    runtime: &Runtime,
    code: &mut Code,
    memory: &mut Memory,
    mut trace: Option<&mut Trace>,
) -> Result<(), String> {
    if cfg!(debug_assertions) {
        verify(function).map_err(|error| error.to_string())?;
    }
    let order = function.reverse_postorder();
    let start = code.steps.len() as Target;
    let mut decoder = Decoder {
        function,
        slots: slots::assign(function, &order, runtime.layout),
        constants: vec![None; function.values.len()],
        labels: vec![0; function.blocks.len()],
        calls: Vec::new(),
        is_leaf: true,
        detours: Vec::new(),
        position: PositionId(0),
        watches: trace.as_mut().map(|trace| trace.plan(id, function)).unwrap_or_default(),
        points: trace.map(Trace::points).unwrap_or_default(),
        code,
        memory,
    };
    for (number, &block) in order.iter().enumerate() {
        decoder.block(block, order.get(number + 1).copied());
    }
    decoder.finish_detours();
    decoder.link(start);

    let doubles = function.parameters().iter().filter(|&&value| function.repr(value) == Repr::Double).count();
    let entry = Entry {
        start,
        message_bytes: decoder.slots.message_bytes,
        message_type: decoder.message_type(runtime),
        words: (function.parameters().len() - doubles) as u8,
        doubles: doubles as u8,
        checks_stack: function.checks_stack,
        is_leaf: decoder.is_leaf,
    };
    code.entries[id.index()] = entry;
    code.origins.push(Origin { function: id, name: function.name.clone(), positions: function.positions.clone() });
    if code.steps.len() > code::MAX_STEPS || u64::from(code.data_end) > STATE_BASE.0 {
        return Err("the program has more code than the interpreter has room for".into());
    }
    Ok(())
}

/// An index into `Decoder::labels`, where the blocks come first. Targets are labels until `link`.
type Label = u32;

struct Decoder<'a> {
    function: &'a Function,
    slots: Slots,
    constants: Vec<Option<Place>>,
    labels: Vec<Target>,
    /// The step, handler and Location of each call that has either.
    calls: Vec<(Target, Option<Label>, u32)>,
    is_leaf: bool,
    /// Edges whose steps lie after the last block, and whether each leads to a handler.
    detours: Vec<(Label, &'a Edge, bool)>,
    position: PositionId,
    watches: Watches,
    points: &'a mut [Point],
    code: &'a mut Code,
    memory: &'a mut Memory,
}

impl<'a> Decoder<'a> {
    fn block(&mut self, id: BlockId, next: Option<BlockId>) {
        self.bind(id.0);
        let block = self.function.block(id);
        for (place, instruction) in block.instructions.iter().enumerate() {
            self.position = instruction.position;
            self.watch(id, place);
            self.instruction(instruction);
        }
        self.position = block.terminator.position;
        self.watch(id, block.instructions.len());
        self.terminator(&block.terminator, next);
    }

    fn watch(&mut self, block: BlockId, place: usize) {
        if self.watches.is_empty() {
            return;
        }
        for point in self.watches.remove(&(block, place)).unwrap_or_default() {
            let values: Vec<Value> = self.points[point].values().collect();
            self.points[point].places = values.into_iter().map(|value| self.place(value)).collect();
            self.push(Step::Watch(point as u32));
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let operands = &instruction.operands[..];
        let places: smallvec::SmallVec<[Place; 4]> = operands.iter().map(|&value| self.place(value)).collect();
        let scratch = Place::slot(self.slots.scratch);
        let to = instruction.result.map_or(scratch, |value| self.place(value));
        let step = match instruction.op {
            Op::Unary(Unary::Bits | Unary::FromBits) if to == places[0] => return,
            Op::Unary(Unary::Bits | Unary::FromBits) => Step::Move(to, places[0]),
            Op::Unary(Unary::Tag) => Step::Tag(to, places[0]),
            Op::Unary(Unary::Untag) => Step::Untag(to, places[0]),
            Op::Unary(Unary::BoxFloat) => {
                self.push_call(Step::Allocate { to: scratch, words: self.memory.layout.float_words() }, None);
                Step::InitialiseFloat { to, cell: scratch, from: places[0] }
            }
            Op::Unary(op) => Step::Unary(op, to, places[0]),
            Op::Binary(Binary::Add) => Step::Add(to, places[0], places[1]),
            Op::Binary(Binary::Sub) => Step::Sub(to, places[0], places[1]),
            Op::Binary(Binary::And) => Step::And(to, places[0], places[1]),
            Op::Binary(op) => Step::Binary(op, to, places[0], places[1]),
            Op::FloatBinary(FloatBinary::Add) => Step::FloatAdd(to, places[0], places[1]),
            Op::FloatBinary(FloatBinary::Sub) => Step::FloatSub(to, places[0], places[1]),
            Op::FloatBinary(FloatBinary::Mul) => Step::FloatMul(to, places[0], places[1]),
            Op::FloatBinary(FloatBinary::Div) => Step::FloatDiv(to, places[0], places[1]),
            Op::MultiplyAddHigh => Step::MultiplyAddHigh(to, [places[0], places[1], places[2], places[3]]),
            Op::JoinDouble => Step::JoinDouble(to, places[0], places[1]),
            Op::Select(test) => return self.select(test, to, operands),
            Op::Load(Access { width, offset, shift, .. }) => match (width, shift, places[0]) {
                (Width::Value, None, base) => Step::LoadValue { to, base, offset },
                (Width::Word, None, base) => Step::LoadWord { to, base, offset },
                (.., base) => {
                    let (index, shift) = self.index(shift, &places);
                    Step::Load { width, shift, to, base, index, offset }
                }
            },
            Op::Store { access: access @ Access { width, offset, shift, .. }, barrier } => {
                let (base, from) = (places[0], places[places.len() - 1]);
                if barrier && access.dirties_base() {
                    Step::StoreSlot { from, base, offset }
                } else {
                    let (index, shift) = self.index(shift, &places);
                    Step::Store { width, shift, barrier, from, base, index, offset }
                }
            }
            Op::New { .. } => {
                let words = self.memory.layout.cell_words(operands.len() as u32);
                self.push_call(Step::Allocate { to: scratch, words }, None);
                Step::Initialise { to, cell: scratch, fields: self.list(operands) }
            }
            Op::Call(callee) => return self.call(callee, to, operands, None),
            Op::Syscall(call) => Step::Syscall { call, to, arguments: self.list(operands) },
            Op::Pack(_) | Op::Part => unreachable!("the pass `expand` always runs"),
            Op::CurrentMessage => Step::CurrentMessage(to),
        };
        self.push(step);
    }

    fn index(&mut self, shift: Option<u8>, places: &[Place]) -> (Place, u8) {
        shift.map_or_else(|| (Place::constant(code::ZERO), 0), |shift| (places[1], shift))
    }

    fn select(&mut self, test: Test, to: Place, operands: &[Value]) {
        let (tested, choices) = operands.split_at(test.arity());
        let (fork, done) = ([self.label(), self.label()], self.label());
        self.test(test, tested, fork);
        for (label, &choice) in fork.into_iter().zip(choices) {
            self.bind(label);
            let step = self.move_step(to, choice);
            self.jump_after(vec![step], done);
        }
        self.bind(done);
    }

    fn terminator(&mut self, terminator: &'a Terminator, next: Option<BlockId>) {
        let (operands, edges) = (&terminator.operands[..], &terminator.edges[..]);
        let to = terminator.result.map_or(Place::slot(self.slots.scratch), |value| self.place(value));
        match terminator.end {
            End::Jump => {}
            End::Branch(test) => {
                let fork = [self.target(&edges[0]), self.target(&edges[1])];
                return self.test(test, operands, fork);
            }
            End::Checked(op) => {
                let step = match op {
                    Checked::Add => Step::CheckedAdd,
                    Checked::Sub => Step::CheckedSub,
                    Checked::Mul => Step::CheckedMul,
                };
                let step = step(to, self.place(operands[0]), self.place(operands[1]), self.target(&edges[1]));
                self.push(step);
            }
            End::Invoke(callee) => {
                let handler = self.label();
                self.detours.push((handler, &edges[1], true));
                self.call(callee, to, operands, Some(handler));
            }
            End::Return | End::TailCall(_) | End::Resume | End::Unreachable => {
                let step = self.exit(terminator.end, operands);
                return self.push(step);
            }
        }
        let moves = self.moves(&edges[0]);
        if Some(edges[0].target) == next {
            moves.into_iter().for_each(|step| self.push(step));
        } else {
            self.jump_after(moves, edges[0].target.0);
        }
    }

    fn exit(&mut self, end: End, operands: &[Value]) -> Step {
        match (end, operands) {
            (End::Return, &[value]) if self.function.result == Repr::Double => Step::ReturnDouble(self.place(value)),
            (End::Return, &[value]) => Step::Return(self.place(value)),
            (End::TailCall(Callee::Direct(function)), _) => Step::TailCall { function, arguments: self.list(operands) },
            (End::TailCall(Callee::Indirect), [arguments @ .., address]) => {
                Step::TailCallIndirect { address: self.place(*address), arguments: self.list(arguments) }
            }
            (End::Resume, &[message, address, value]) => {
                Step::Resume { message: self.place(message), address: self.place(address), value: self.place(value) }
            }
            _ => Step::Unreachable,
        }
    }

    fn test(&mut self, test: Test, operands: &[Value], fork: Fork) {
        let (left, right) = (self.place(operands[0]), self.place(operands[operands.len() - 1]));
        self.push(match test {
            Test::Equal => Step::Equal(left, right, fork),
            Test::Less => Step::Less(left, right, fork),
            Test::Below => Step::Below(left, right, fork),
            Test::NoBits => Step::NoBits(left, right, fork),
            Test::FloatEqual => Step::FloatEqual(left, right, fork),
            Test::FloatLess => Step::FloatLess(left, right, fork),
            Test::FloatLessOrEqual => Step::FloatLessOrEqual(left, right, fork),
            Test::Truthy => Step::Truthy(left, fork),
            Test::Small => Step::Small(left, fork),
            Test::Float => Step::Float(left, fork),
            Test::Is(base) => Step::Is(left, base.0 as u32, fork),
        });
    }

    fn call(&mut self, callee: Callee, to: Place, operands: &[Value], handler: Option<Label>) {
        let step = match (callee, operands) {
            (Callee::Direct(function), _) => Step::Call { to, function, arguments: self.list(operands) },
            (Callee::Indirect, [arguments @ .., address]) => {
                Step::CallIndirect { to, address: self.place(*address), arguments: self.list(arguments) }
            }
            (Callee::Indirect, []) | (Callee::Foreign, _) => Step::Unreachable,
        };
        self.push_call(step, handler);
    }

    fn push_call(&mut self, step: Step, handler: Option<Label>) {
        self.is_leaf = false;
        let location = self.function.positions[self.position.index()].location.0 as u32;
        self.calls.push((self.code.steps.len() as Target, handler, location));
        self.push(step);
    }

    /// Where to go to take an edge.
    fn target(&mut self, edge: &'a Edge) -> Label {
        if edge.arguments.is_empty() {
            return edge.target.0;
        }
        let label = self.label();
        self.detours.push((label, edge, false));
        label
    }

    fn finish_detours(&mut self) {
        for (label, edge, is_handler) in std::mem::take(&mut self.detours) {
            self.bind(label);
            if is_handler {
                let next = self.label();
                self.push(Step::Handler(next));
                self.bind(next);
            }
            let moves = self.moves(edge);
            self.jump_after(moves, edge.target.0);
        }
    }

    /// Gives each parameter its argument as if all at once. The scratch slot breaks cycles.
    fn moves(&mut self, edge: &Edge) -> Vec<Step> {
        let mut pending = Vec::new();
        for (&to, &from) in self.function.block(edge.target).parameters.iter().zip(&edge.arguments) {
            pending.push((self.place(to), self.place(from), self.mover(from)));
        }
        pending.retain(|(to, from, _)| to != from);
        let mut steps = Vec::new();
        while !pending.is_empty() {
            if let Some(ready) = pending.iter().position(|(to, ..)| pending.iter().all(|(_, from, _)| from != to)) {
                let (to, from, mover) = pending.swap_remove(ready);
                steps.push(mover(to, from));
            } else {
                let (scratch, (_, from, mover)) = (Place::slot(self.slots.scratch), &mut pending[0]);
                steps.push(mover(scratch, std::mem::replace(from, scratch)));
            }
        }
        steps
    }

    fn mover(&self, value: Value) -> fn(Place, Place) -> Step {
        if self.function.repr(value) == Repr::Double { Step::MoveDouble } else { Step::Move }
    }

    fn move_step(&mut self, to: Place, value: Value) -> Step {
        self.mover(value)(to, self.place(value))
    }

    fn jump_after(&mut self, mut moves: Vec<Step>, label: Label) {
        match moves.last_mut() {
            Some(last @ &mut Step::Move(to, from)) => *last = Step::MoveAndJump(to, from, label),
            _ => moves.push(Step::Jump(label)),
        }
        moves.into_iter().for_each(|step| self.push(step));
    }

    /// Turns labels into steps, and takes a target that only jumps to where it leads.
    fn link(&mut self, start: Target) {
        let steps = &mut self.code.steps;
        for target in steps[start as usize..].iter_mut().flat_map(Step::targets) {
            *target = self.labels[*target as usize];
        }
        for index in start as usize..steps.len() {
            let mut step = steps[index];
            for target in step.targets() {
                if let Step::Jump(further) = steps[*target as usize] {
                    *target = further;
                }
            }
            steps[index] = step;
        }
    }

    fn message_type(&mut self, runtime: &Runtime) -> u32 {
        let mut words = vec![runtime.message_type_type.0, self.slots.message_bytes.into(), self.calls.len() as u64];
        for &(step, handler, location) in &self.calls {
            let handler = handler.map_or(0, |label| code::step_address(self.labels[label as usize]));
            words.extend([code::step_address(step), handler, location].map(u64::from));
        }
        self.data(&words)
    }

    fn list(&mut self, values: &[Value]) -> List {
        let start = self.code.operands.len() as u32;
        let [words, doubles] = [false, true].map(|doubles| {
            let before = self.code.operands.len();
            for &value in values {
                if (self.function.repr(value) == Repr::Double) == doubles {
                    let place = self.place(value);
                    self.code.operands.push(place);
                }
            }
            (self.code.operands.len() - before) as u8
        });
        List { start, words, doubles }
    }

    fn place(&mut self, value: Value) -> Place {
        let Some(constant) = self.function.constant_of(value) else {
            return Place::slot(self.slots.offsets[value.index()]);
        };
        let place = self.constants[value.index()].unwrap_or_else(|| {
            Place::constant(match constant {
                Constant::Bits(bits) => self.data(&[bits as u64]),
                Constant::Double(bits) => {
                    let start = self.code.data_end;
                    self.memory.write(start, bits);
                    self.code.data_end += 8;
                    start
                }
                Constant::Data(address) | Constant::BoxedFloat(address, _) => self.data(&[address.0]),
                Constant::Code(function) => self.data(&[code::function_address(function).into()]),
                Constant::State => self.data(&[STATE_BASE.0]),
            })
        });
        *self.constants[value.index()].insert(place)
    }

    fn data(&mut self, words: &[u64]) -> u32 {
        let start = self.code.data_end;
        self.code.data_end = self.memory.write_words(start, words.iter().copied());
        start
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.code.steps.len() as Target;
    }

    fn push(&mut self, step: Step) {
        self.code.steps.push(step);
        self.code.positions.push(self.position);
    }
}
