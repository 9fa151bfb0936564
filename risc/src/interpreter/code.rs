//! Decoded code: steps that name their operands by place and their successors by index.

use crate::{Binary, FunctionId, Position, PositionId, Syscall, Unary, Width};

/// The distance between the addresses that stand for code.
const INSTRUCTION_BYTES: u32 = 4;
const FUNCTION_BASE: u32 = 0x0001_0000;
const STEP_BASE: u32 = 0x0040_0000;
/// Constants and Message Types lie between here and the state.
pub const DATA_BASE: u32 = 0x0200_0000;
/// The first constant, which is never written.
pub const ZERO: u32 = DATA_BASE;
pub const MAX_STEPS: usize = ((DATA_BASE - STEP_BASE) / INSTRUCTION_BYTES) as usize;

/// A word or double in the current Message, if the top bit is set, or else the address of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u32);

impl Place {
    const IN_MESSAGE: u32 = 1 << 31;

    pub fn slot(offset: u32) -> Place {
        Place(offset | Place::IN_MESSAGE)
    }

    pub fn constant(address: u32) -> Place {
        Place(address)
    }

    /// Takes no branch, which spares every step a form for each kind of operand.
    #[inline(always)]
    pub fn address(self, message: u32) -> u32 {
        self.0.wrapping_add((message ^ Place::IN_MESSAGE) & (self.0 as i32 >> 31) as u32)
    }

    #[inline(always)]
    pub fn slot_address(self, message: u32) -> u32 {
        self.0.wrapping_add(message ^ Place::IN_MESSAGE)
    }
}

/// An index into `Code::steps`.
pub type Target = u32;

/// A run of `Code::operands`: words and values, then doubles.
#[derive(Clone, Copy, Debug)]
pub struct List {
    pub start: u32,
    pub words: u8,
    pub doubles: u8,
}

/// The two successors of a test: it holds; it does not.
pub type Fork = [Target; 2];

/// A result comes first. The commonest operations have steps of their own.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Move(Place, Place),
    MoveDouble(Place, Place),
    Tag(Place, Place),
    Untag(Place, Place),
    Unary(Unary, Place, Place),
    Add(Place, Place, Place),
    Sub(Place, Place, Place),
    And(Place, Place, Place),
    Binary(Binary, Place, Place, Place),
    FloatAdd(Place, Place, Place),
    FloatSub(Place, Place, Place),
    FloatMul(Place, Place, Place),
    FloatDiv(Place, Place, Place),
    JoinDouble(Place, Place, Place),
    MultiplyAddHigh(Place, [Place; 4]),
    CurrentMessage(Place),

    LoadValue {
        to: Place,
        base: Place,
        offset: i32,
    },
    LoadWord {
        to: Place,
        base: Place,
        offset: i32,
    },
    Load {
        width: Width,
        shift: u8,
        to: Place,
        base: Place,
        index: Place,
        offset: i32,
    },
    /// Dirties the card of the base.
    StoreSlot {
        from: Place,
        base: Place,
        offset: i32,
    },
    /// With `barrier`, dirties the card of the word.
    Store {
        width: Width,
        shift: u8,
        barrier: bool,
        from: Place,
        base: Place,
        index: Place,
        offset: i32,
    },
    /// Gives a cell, by a call if its run is used up.
    Allocate {
        to: Place,
        words: u32,
    },
    Initialise {
        to: Place,
        cell: Place,
        fields: List,
    },
    InitialiseFloat {
        to: Place,
        cell: Place,
        from: Place,
    },

    /// A return address is that of the step that called, which says where the result goes.
    Call {
        to: Place,
        function: FunctionId,
        arguments: List,
    },
    CallIndirect {
        to: Place,
        address: Place,
        arguments: List,
    },
    TailCall {
        function: FunctionId,
        arguments: List,
    },
    TailCallIndirect {
        address: Place,
        arguments: List,
    },
    Return(Place),
    ReturnDouble(Place),
    Resume {
        message: Place,
        address: Place,
        value: Place,
    },
    /// What a call record names as its handler.
    Handler(Target),
    Syscall {
        call: Syscall,
        to: Place,
        arguments: List,
    },

    Jump(Target),
    MoveAndJump(Place, Place, Target),
    Equal(Place, Place, Fork),
    Less(Place, Place, Fork),
    Below(Place, Place, Fork),
    NoBits(Place, Place, Fork),
    FloatEqual(Place, Place, Fork),
    FloatLess(Place, Place, Fork),
    FloatLessOrEqual(Place, Place, Fork),
    Truthy(Place, Fork),
    Small(Place, Fork),
    Float(Place, Fork),
    Is(Place, u32, Fork),
    /// These go to their target on overflow.
    CheckedAdd(Place, Place, Place, Target),
    CheckedSub(Place, Place, Place, Target),
    CheckedMul(Place, Place, Place, Target),
    /// Passes a point of the trace.
    Watch(u32),
    Unreachable,
}

impl Step {
    pub fn targets(&mut self) -> &mut [Target] {
        match self {
            Step::Handler(target)
            | Step::Jump(target)
            | Step::MoveAndJump(.., target)
            | Step::CheckedAdd(.., target)
            | Step::CheckedSub(.., target)
            | Step::CheckedMul(.., target) => std::slice::from_mut(target),
            Step::Equal(.., fork)
            | Step::Less(.., fork)
            | Step::Below(.., fork)
            | Step::NoBits(.., fork)
            | Step::FloatEqual(.., fork)
            | Step::FloatLess(.., fork)
            | Step::FloatLessOrEqual(.., fork)
            | Step::Truthy(.., fork)
            | Step::Small(.., fork)
            | Step::Float(.., fork)
            | Step::Is(.., fork) => fork,
            _ => &mut [],
        }
    }
}

/// What a call needs to know of a function.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub start: Target,
    /// Zero until the function is decoded.
    pub message_bytes: u32,
    pub message_type: u32,
    /// The parameters start the Frame: this many words, then this many doubles.
    pub words: u8,
    pub doubles: u8,
    pub checks_stack: bool,
    /// A leaf has no Message on the target, so it must not be the one to overflow a stack that cannot grow.
    pub is_leaf: bool,
}

/// What a fault needs to know of a function.
pub struct Origin {
    pub function: FunctionId,
    pub name: String,
    pub positions: Vec<Position>,
}

pub struct Code {
    pub entries: Vec<Entry>,
    pub steps: Vec<Step>,
    /// One for each step.
    pub positions: Vec<PositionId>,
    pub operands: Vec<Place>,
    /// In the order of their steps.
    pub origins: Vec<Origin>,
    pub data_end: u32,
}

impl Code {
    pub fn new(function_count: usize) -> Code {
        assert!(function_count <= ((STEP_BASE - FUNCTION_BASE) / INSTRUCTION_BYTES) as usize, "too many functions");
        let entries = vec![Entry::default(); function_count];
        Code { entries, steps: vec![], positions: vec![], operands: vec![], origins: vec![], data_end: ZERO + 8 }
    }

    #[inline(always)]
    pub fn words(&self, list: List) -> &[Place] {
        &self.operands[list.start as usize..][..list.words as usize]
    }

    #[inline(always)]
    pub fn doubles(&self, list: List) -> &[Place] {
        &self.operands[list.start as usize + list.words as usize..][..list.doubles as usize]
    }

    #[inline(always)]
    pub fn function_at(&self, address: u64) -> Option<FunctionId> {
        let index = index_from(FUNCTION_BASE, address);
        if (index as usize) < self.entries.len() { Some(FunctionId(index as u32)) } else { None }
    }

    #[inline(always)]
    pub fn step_at(&self, address: u64) -> Option<Target> {
        let index = index_from(STEP_BASE, address);
        if (index as usize) < self.steps.len() { Some(index as Target) } else { None }
    }
}

/// An unaligned address gives a huge index.
#[inline(always)]
fn index_from(base: u32, address: u64) -> u64 {
    address.wrapping_sub(base.into()).rotate_right(INSTRUCTION_BYTES.ilog2())
}

pub fn function_address(function: FunctionId) -> u32 {
    FUNCTION_BASE + function.0 * INSTRUCTION_BYTES
}

#[inline(always)]
pub fn step_address(step: Target) -> u32 {
    STEP_BASE.wrapping_add(step.wrapping_mul(INSTRUCTION_BYTES))
}
