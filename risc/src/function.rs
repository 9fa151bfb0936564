//! Functions: blocks of instructions in SSA form, with block parameters in place of phis.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use solder_parfait::{Address, Layout};

use crate::{Callee, Constant, End, Op, Repr};

macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index!(
    /// A function's place in its program.
    FunctionId
);
index!(Value);
index!(BlockId);
index!(
    /// An entry of `Function::positions`. The first entry is the function's own start.
    PositionId
);

pub type Values = SmallVec<[Value; 4]>;

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Position {
    /// An index into the program's list of source files.
    pub file: u32,
    /// Counted from one. Zero is no line.
    pub line: u32,
    /// The method or block that the line is in, as the compiler numbers them.
    pub body: u32,
    /// The call that this code was inlined at.
    pub inlined_at: Option<PositionId>,
    /// For a call: the Location object that backtraces show. For an access to a hidden slot: the
    /// Symbol of its name, which tells the linker what class the object is of. Or null.
    pub location: Address,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub op: Op,
    pub operands: Values,
    /// Only a store has none.
    pub result: Option<Value>,
    pub position: PositionId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terminator {
    pub end: End,
    pub operands: Values,
    pub result: Option<Value>,
    pub edges: SmallVec<[Edge; 2]>,
    pub position: PositionId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    /// Seldom run. So is every block that only cold blocks lead to, marked or not.
    pub cold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueInfo {
    pub repr: Repr,
    pub constant: Option<Constant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub result: Repr,
    /// The first block is the entry: its parameters are the function's, and no edge leads to it.
    /// Blocks that cannot be reached may hold anything.
    pub blocks: Vec<Block>,
    pub values: Vec<ValueInfo>,
    pub positions: Vec<Position>,
    /// Unset for the few functions that must run when the stack is at its limit.
    pub checks_stack: bool,
    /// It may run for long after it has done with a value, so its Message should not keep that alive.
    pub wipes: bool,
    /// Its size matters more than its speed.
    pub compact: bool,
    /// How many words at the end of its Message are left to the function's own loads and stores.
    pub kept_words: u32,
    constants: FxHashMap<(Repr, Constant), Value>,
}

/// What generated code needs from the Ruby runtime.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Runtime {
    pub layout: Layout,
    pub float_type: Address,
    /// The first word of every Message Type.
    pub message_type_type: Address,
    /// `(initial stack pointer: word)`, with `argc`, `argv`, the environment and the auxiliary vector
    /// there. Its return address is zero, and it does not return.
    pub start: FunctionId,
    /// `(cell bytes: word) -> word`. Called when a run is used up, and gives the cell. Every live
    /// value is on the stack or in a Message meanwhile, and the caller's Message is current.
    pub refill: FunctionId,
    /// `()`. Tail-called in place of a function whose Message would pass the limit.
    pub stack_overflow: FunctionId,
}

impl Position {
    /// One of a function's positions, and then each call that it was inlined at.
    pub fn chain(positions: &[Position], innermost: PositionId) -> impl Iterator<Item = &Position> {
        std::iter::successors(Some(&positions[innermost.index()]), |inner| Some(&positions[inner.inlined_at?.index()]))
    }
}

impl Terminator {
    pub fn new(end: End, operands: &[Value], edges: impl IntoIterator<Item = Edge>, position: PositionId) -> Self {
        Terminator { end, operands: operands.into(), result: None, edges: edges.into_iter().collect(), position }
    }
}

impl From<BlockId> for Edge {
    fn from(target: BlockId) -> Edge {
        Edge { target, arguments: Values::new() }
    }
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new(name: String, parameters: &[Repr], result: Repr) -> Function {
        let mut function = Function {
            name,
            result,
            blocks: Vec::new(),
            values: Vec::new(),
            positions: vec![Position::default()],
            checks_stack: true,
            wipes: false,
            compact: false,
            kept_words: 0,
            constants: FxHashMap::default(),
        };
        let entry = function.add_block();
        for &repr in parameters {
            function.add_parameter(entry, repr);
        }
        function
    }

    pub fn parameters(&self) -> &[Value] {
        &self.blocks[0].parameters
    }

    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    pub fn block_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }

    /// Adds an empty block that ends in `Unreachable`.
    pub fn add_block(&mut self) -> BlockId {
        let terminator = Terminator::new(End::Unreachable, &[], [], PositionId(0));
        self.blocks.push(Block { parameters: Vec::new(), instructions: Vec::new(), terminator, cold: false });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn add_parameter(&mut self, block: BlockId, repr: Repr) -> Value {
        let value = self.add_value(repr);
        self.block_mut(block).parameters.push(value);
        value
    }

    pub fn add_value(&mut self, repr: Repr) -> Value {
        self.values.push(ValueInfo { repr, constant: None });
        Value(self.values.len() as u32 - 1)
    }

    /// Equal constants of one `Repr` are one value.
    pub fn constant(&mut self, repr: Repr, constant: Constant) -> Value {
        *self.constants.entry((repr, constant)).or_insert_with(|| {
            self.values.push(ValueInfo { repr, constant: Some(constant) });
            Value(self.values.len() as u32 - 1)
        })
    }

    /// Empties the table of values, for the caller to number them afresh.
    pub fn take_values(&mut self) -> Vec<ValueInfo> {
        self.constants.clear();
        std::mem::take(&mut self.values)
    }

    pub fn repr(&self, value: Value) -> Repr {
        self.values[value.index()].repr
    }

    pub fn constant_of(&self, value: Value) -> Option<Constant> {
        self.values[value.index()].constant
    }

    /// What the blocks that can be reached call.
    pub fn callees(&self) -> Vec<Callee> {
        let of_block = |id: BlockId| {
            let Block { instructions, terminator, .. } = self.block(id);
            let calls = instructions
                .iter()
                .filter_map(|instruction| if let Op::Call(callee) = instruction.op { Some(callee) } else { None });
            calls.chain(if let End::Invoke(callee) | End::TailCall(callee) = terminator.end {
                Some(callee)
            } else {
                None
            })
        };
        self.reverse_postorder().into_iter().flat_map(of_block).collect()
    }

    /// The blocks that can be reached, each before those that it leads to, back edges aside.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut seen = vec![false; self.blocks.len()];
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut stack = vec![(Function::ENTRY, 0)];
        seen[0] = true;
        while let Some((block, visited)) = stack.pop() {
            match self.block(block).terminator.edges.iter().rev().nth(visited) {
                Some(edge) => {
                    stack.push((block, visited + 1));
                    if !std::mem::replace(&mut seen[edge.target.index()], true) {
                        stack.push((edge.target, 0));
                    }
                }
                None => order.push(block),
            }
        }
        order.reverse();
        order
    }
}
