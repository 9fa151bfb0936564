//! Changes which objects and functions a function refers to.
//!
//! The matches name every variant, so that a new one that holds a reference cannot be forgotten.

use solder_parfait::Address;

use crate::{Callee, Constant, End, Function, FunctionId, Op, Position, Runtime, Test};

/// Each method gives different results for different arguments.
pub trait Renaming {
    fn address(&mut self, address: Address) -> Address;
    fn function(&mut self, function: FunctionId) -> FunctionId;
    /// A file and a line, which is not zero.
    fn line(&mut self, line: (u32, u32)) -> (u32, u32);
    fn body(&mut self, body: u32) -> u32;
}

impl Function {
    /// Every value keeps its number.
    pub fn rename(&mut self, renaming: &mut impl Renaming) {
        for info in self.take_values() {
            match info.constant {
                Some(constant) => self.constant(info.repr, constant.renamed(renaming)),
                None => self.add_value(info.repr),
            };
        }
        for block in &mut self.blocks {
            block.instructions.iter_mut().for_each(|instruction| instruction.op.rename(renaming));
            block.terminator.end.rename(renaming);
        }
        for Position { file, line, body, location, inlined_at: _ } in &mut self.positions {
            *body = renaming.body(*body);
            if *line != 0 {
                (*file, *line) = renaming.line((*file, *line));
            }
            if *location != Address::NULL {
                *location = renaming.address(*location);
            }
        }
    }
}

impl Runtime {
    pub fn renamed(&self, renaming: &mut impl Renaming) -> Runtime {
        Runtime {
            layout: self.layout,
            float_type: renaming.address(self.float_type),
            message_type_type: renaming.address(self.message_type_type),
            start: renaming.function(self.start),
            refill: renaming.function(self.refill),
            stack_overflow: renaming.function(self.stack_overflow),
        }
    }
}

impl Constant {
    fn renamed(self, renaming: &mut impl Renaming) -> Constant {
        match self {
            Constant::Data(address) => Constant::Data(renaming.address(address)),
            Constant::BoxedFloat(address, bits) => Constant::BoxedFloat(renaming.address(address), bits),
            Constant::Code(function) => Constant::Code(renaming.function(function)),
            Constant::Bits(_) | Constant::Double(_) | Constant::State => self,
        }
    }
}

impl Op {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        match self {
            Op::Select(test) => test.rename(renaming),
            Op::New { base } => *base = base.map(|base| renaming.address(base)),
            Op::Call(callee) => callee.rename(renaming),
            Op::Pack(function) => *function = renaming.function(*function),
            Op::Unary(_) | Op::Binary(_) | Op::FloatBinary(_) | Op::JoinDouble | Op::MultiplyAddHigh | Op::Part => {}
            Op::Load(_) | Op::Store { .. } | Op::Syscall(_) | Op::CurrentMessage => {}
        }
    }
}

impl End {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        match self {
            End::Branch(test) => test.rename(renaming),
            End::Invoke(callee) | End::TailCall(callee) => callee.rename(renaming),
            End::Jump | End::Checked(_) | End::Return | End::Resume | End::Unreachable => {}
        }
    }
}

impl Test {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        match self {
            Test::Is(base) => *base = renaming.address(*base),
            Test::Equal | Test::Less | Test::Below | Test::NoBits | Test::Truthy | Test::Small | Test::Float => {}
            Test::FloatEqual | Test::FloatLess | Test::FloatLessOrEqual => {}
        }
    }
}

impl Callee {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        if let Callee::Direct(function) = self {
            *function = renaming.function(*function);
        }
    }
}
