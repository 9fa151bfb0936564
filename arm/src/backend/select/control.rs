//! Calls, and the ends of blocks.

use smallvec::SmallVec;
use solder_risc::allocation::{Operand, VReg, register_of};
use solder_risc::{Callee, Checked, Edge, End, MAX_ARGUMENTS, PositionId, Repr, Syscall, Terminator, Value};

use super::{Selection, Selector, wide};
use crate::backend::operands::*;
use crate::backend::step::{Call, CallKind, Source, Then, physical};
use crate::code::Target;

type Passed = SmallVec<[VReg; 8]>;

fn result_register(repr: Repr) -> Reg {
    if repr == Repr::Double { D0 } else { R0 }
}

impl<I: Selection> Selector<'_, I> {
    /// Words and values go in the first core registers, and doubles in the first of theirs.
    fn argument_registers(&self, values: &[Value]) -> SmallVec<[Reg; 16]> {
        let mut counts = [0, 0];
        let assign = |&value: &Value| {
            let first = result_register(self.function.repr(value));
            let count = &mut counts[usize::from(first.is_double())];
            *count += 1;
            assert!(usize::from(*count) <= MAX_ARGUMENTS, "too many arguments in {}", self.function.name);
            Reg(first.0 + *count - 1)
        };
        values.iter().map(assign).collect()
    }

    pub(super) fn receive_arguments(&mut self) {
        self.position = PositionId(0);
        let parameters = self.function.parameters();
        for (&value, register) in parameters.iter().zip(self.argument_registers(parameters)) {
            self.operand(Operand::reg_fixed_def(register_of(self.function, value), physical(register)));
        }
        self.end_step(Then::Effect);
    }

    /// Gives the arguments of the edge.
    pub(super) fn jump(&mut self, edge: &Edge) -> Passed {
        let arguments = edge.arguments.iter().map(|&value| self.hold(value)).collect();
        self.end_step(Then::Jump);
        arguments
    }

    /// Gives the arguments of the edge, if there is just one.
    pub(super) fn terminator(&mut self, terminator: &Terminator) -> Passed {
        self.position = terminator.position;
        let operands = &terminator.operands[..];
        match terminator.end {
            End::Jump => return self.jump(&terminator.edges[0]),
            End::Branch(test) => {
                let cond = I::test(self, test, operands);
                self.end_step(Then::Branch(cond));
            }
            End::Checked(op) => {
                let result = terminator.result.expect("checked arithmetic has a result");
                let (left, right) = (operands[0], operands[1]);
                let (left, right) = if op == Checked::Sub { (left, right) } else { self.constant_last(left, right) };
                let cond = I::checked(self, op, left, right, result);
                self.end_step(Then::Branch(cond));
            }
            End::Invoke(callee) => self.call(callee, operands, terminator.result, true),
            End::TailCall(callee) => self.any_call(CallKind::Tail, Some(callee), operands, None, false),
            End::Return => {
                self.read_in(result_register(self.function.result), operands[0]);
                self.end_step(Then::Return);
            }
            End::Resume => {
                [R1, R2, R0].into_iter().zip(operands).for_each(|(register, &value)| self.read_in(register, value));
                self.put(I::copy(I::STACK, R1));
                self.put_all(I::set(I::LINK, Wide::Number(0)));
                self.put(I::jump(Destination::Register(R2)));
                self.end_step(Then::Leave);
            }
            End::Unreachable => {
                self.put(I::trap());
                self.end_step(Then::Leave);
            }
        }
        Passed::new()
    }

    fn read_in(&mut self, register: Reg, value: Value) {
        let held = self.hold(value);
        self.operand(Operand::reg_fixed_use(held, physical(register)));
    }

    pub(super) fn call(&mut self, callee: Callee, operands: &[Value], result: Option<Value>, has_handler: bool) {
        let kind = if self.cold && !self.function.compact { CallKind::Preserving } else { CallKind::Plain };
        self.any_call(kind, Some(callee), operands, result, has_handler);
    }

    pub(super) fn system_call(&mut self, call: Syscall, operands: &[Value], result: Option<Value>) {
        let number = (call != Syscall::Numbered).then(|| I::system_call_number(call));
        self.any_call(CallKind::System(number), None, operands, result, false);
    }

    fn any_call(
        &mut self,
        kind: CallKind,
        callee: Option<Callee>,
        values: &[Value],
        result: Option<Value>,
        has_handler: bool,
    ) {
        let foreign = callee == Some(Callee::Foreign);
        let (values, address) =
            values.split_at(values.len() - usize::from(foreign || callee == Some(Callee::Indirect)));
        let preserving = kind == CallKind::Preserving;
        let mut arguments = Vec::with_capacity(values.len());
        for (&value, register) in values.iter().zip(self.argument_registers(values)) {
            let source = self.constant(value).and_then(wide).map(Source::Constant).unwrap_or_else(|| {
                let held = self.hold(value);
                let operand =
                    if preserving { Operand::any_use(held) } else { Operand::reg_fixed_use(held, physical(register)) };
                Source::Operand(self.operand(operand))
            });
            arguments.push((register, source));
        }
        let callee = callee.map(|callee| match callee {
            Callee::Direct(function) => Destination::Target(Target::Function(function)),
            Callee::Indirect | Callee::Foreign => Destination::Register(self.read(address[0])),
        });
        let result = result.map(|value| {
            let (held, returned) = (register_of(self.function, value), result_register(self.function.repr(value)));
            let operand =
                if preserving { Operand::reg_def(held) } else { Operand::reg_fixed_def(held, physical(returned)) };
            (returned, self.operand(operand))
        });
        self.end_step(Then::Call(Box::new(Call { kind, arguments, callee, result, has_handler, foreign })));
    }
}
