//! Writes a function one instruction at a time.
//!
//! This builds a function that adds 41 and 1, runs it in the interpreter, and emits it as ARM:
//!
//! ```
//! use solder_arm::Architecture::Arm;
//! use solder_risc::{Binary, Builder, End, FunctionId, Repr, Standalone};
//!
//! let mut builder = Builder::new("answer", &[], Repr::Word);
//! let (left, right) = (builder.word(41), builder.word(1));
//! let sum = builder.binary(Binary::Add, left, right);
//! builder.end(End::Return, &[sum], []);
//!
//! let whole = Standalone::of(Arm.layout(), std::slice::from_ref(&builder.function))?;
//! assert_eq!(whole.interpreter().call(FunctionId(0), &[])?, 42);
//! let code = Arm.compile(&builder.function, &whole.runtime);
//! assert!(code.bytes.ends_with(&0xe12f_ff1e_u32.to_le_bytes())); // bx lr
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use solder_parfait::Address;

use crate::*;

pub struct Builder {
    pub function: Function,
    /// Where instructions go.
    pub block: BlockId,
    /// What they are marked with.
    pub position: PositionId,
}

impl Builder {
    /// Starts in the entry block, whose parameters are `function.parameters()`.
    pub fn new(name: impl Into<String>, parameters: &[Repr], result: Repr) -> Builder {
        let function = Function::new(name.into(), parameters, result);
        Builder { function, block: Function::ENTRY, position: PositionId(0) }
    }

    /// Constants emit nothing, and may be used in any block.
    pub fn word(&mut self, number: i64) -> Value {
        self.function.constant(Repr::Word, Constant::Bits(number))
    }

    /// A small Integer, `nil`, `true` or `false`, by its tagged bits.
    pub fn immediate(&mut self, bits: i64) -> Value {
        self.function.constant(Repr::Value, Constant::Bits(bits))
    }

    pub fn object(&mut self, address: Address) -> Value {
        self.function.constant(Repr::Value, Constant::Data(address))
    }

    pub fn double(&mut self, number: f64) -> Value {
        self.function.constant(Repr::Double, Constant::Double(number.to_bits()))
    }

    /// Emits any instruction that has a result.
    pub fn emit(&mut self, op: Op, operands: &[Value], repr: Repr) -> Value {
        let result = self.function.add_value(repr);
        self.push(op, operands, Some(result));
        result
    }

    pub fn unary(&mut self, op: Unary, operand: Value) -> Value {
        self.emit(Op::Unary(op), &[operand], op.signature().1)
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), &[left, right], Repr::Word)
    }

    /// The address is the base, and then the index if the access has a shift.
    pub fn load(&mut self, access: Access, address: &[Value]) -> Value {
        self.emit(Op::Load(access), address, access.width.repr())
    }

    /// Stores the last operand, with a barrier if it is a value.
    pub fn store(&mut self, access: Access, operands: &[Value]) {
        self.push(Op::Store { access, barrier: access.width == Width::Value }, operands, None);
    }

    /// Emits an instruction that has no result.
    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.push(op, operands, None);
    }

    /// Ends the current block.
    pub fn end(&mut self, end: End, operands: &[Value], edges: impl IntoIterator<Item = Edge>) {
        self.function.block_mut(self.block).terminator = Terminator::new(end, operands, edges, self.position);
    }

    /// Ends the current block with a `Checked` or an `Invoke`, and goes on where its result exists.
    pub fn end_with_result(&mut self, end: End, operands: &[Value], repr: Repr, otherwise: Edge) -> Value {
        let (next, result) = (self.function.add_block(), self.function.add_value(repr));
        self.end(end, operands, [next.into(), otherwise]);
        self.function.block_mut(self.block).terminator.result = Some(result);
        self.block = next;
        result
    }

    fn push(&mut self, op: Op, operands: &[Value], result: Option<Value>) {
        let instruction = Instruction { op, operands: operands.into(), result, position: self.position };
        self.function.block_mut(self.block).instructions.push(instruction);
    }
}
