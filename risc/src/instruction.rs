//! The instruction set: what each operation takes, gives and does.
//!
//! Nothing here checks anything. An operation on a value of the wrong sort is undefined, so a load
//! or an unboxing may not move above the test that makes it safe.

use serde::{Deserialize, Serialize};
use solder_parfait::Address;

use crate::{FunctionId, Syscall};

/// How a risc value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Repr {
    /// A tagged Ruby value, or `UNSET`.
    Value,
    /// A raw machine word.
    Word,
    /// An IEEE 754 double.
    Double,
}

/// A constant needs no instruction, and is available everywhere in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    /// A word with its sign extended. As a `Repr::Value` it is an immediate or `UNSET`.
    Bits(i64),
    /// The bits of a double.
    Double(u64),
    /// An address in the image. As a `Repr::Value` it is an object, and never a Float: a Float
    /// literal is `BoxedFloat`.
    Data(Address),
    /// A Float object in the image, and the bits of its double.
    BoxedFloat(Address, u64),
    /// The address of a function, as a word.
    Code(FunctionId),
    /// The state register, as a word.
    State,
}

/// Word arithmetic. It wraps around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Binary {
    /// The sum.
    Add,
    /// The first less the second.
    Sub,
    /// The lower word of the product.
    Mul,
    /// The upper word of the signed product.
    MulHigh,
    /// The upper word of the unsigned product.
    MulHighUnsigned,
    /// Rounds toward zero. The divisor is not zero.
    Div,
    /// The same, for unsigned words.
    DivUnsigned,
    /// The bits that both have.
    And,
    /// The bits that either has.
    Or,
    /// The bits that just one has.
    Xor,
    /// A shift's count is less than the bits in a word.
    ShiftLeft,
    /// Copies the sign bit in.
    ShiftRight,
    /// Shifts zeros in.
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unary {
    /// Word to small Integer. The number fits.
    Tag,
    /// Small Integer to word.
    Untag,
    /// The bits of a value, as a word. An object whose bits are taken has escaped.
    Bits,
    /// The value that has these bits.
    FromBits,
    /// How many zeros lie above the highest set bit of a word.
    LeadingZeros,
    /// Double to a new Float. Floats have no identity, so equal boxes may be shared.
    BoxFloat,
    /// Float to double.
    UnboxFloat,
    /// A double with the other sign.
    FloatNegate,
    /// A double without its sign.
    FloatAbs,
    /// The square root of a double.
    FloatSqrt,
    /// Signed word to double.
    WordToDouble,
    /// Double to signed word, toward zero. It saturates, and NaN gives zero.
    DoubleToWord,
    /// The upper 32 bits of a double, zero-extended to a word.
    DoubleHigh,
    /// The lower 32 bits, likewise.
    DoubleLow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatBinary {
    /// The sum.
    Add,
    /// The first less the second.
    Sub,
    /// The product.
    Mul,
    /// The first divided by the second.
    Div,
}

/// A condition. There are no boolean values: a test is part of a branch or a select.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Test {
    /// Two words, or two values by their bits.
    Equal,
    /// Two signed words, or two small Integers.
    Less,
    /// Two unsigned words, or two small Integers by their bits.
    Below,
    /// Two words that have no set bit in common.
    NoBits,
    /// Two doubles that are equal. No test of doubles holds for NaN.
    FloatEqual,
    /// Two doubles, of which the first is less.
    FloatLess,
    /// Two doubles, of which the first is less or equal.
    FloatLessOrEqual,
    /// One value that is neither `nil` nor `false`.
    Truthy,
    /// One value that is a small Integer.
    Small,
    /// One value that is a Float.
    Float,
    /// One value that is an object whose Type has this base, which is not Float's. The optimiser may
    /// take the answer as fixed for the object's life, and as excluding every other base.
    Is(Address),
}

impl Test {
    pub fn arity(self) -> usize {
        match self {
            Test::Truthy | Test::Small | Test::Float | Test::Is(_) => 1,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Width {
    /// Narrow loads give a word, extended with zeros. Only these and `Word` may be unaligned.
    U8,
    /// Two bytes.
    U16,
    /// Four bytes.
    U32,
    /// A whole word.
    Word,
    /// A store of a value dirties a card if its `barrier` is set.
    Value,
    /// A double, of eight bytes.
    Double,
}

impl Width {
    pub fn repr(self) -> Repr {
        match self {
            Width::Value => Repr::Value,
            Width::Double => Repr::Double,
            _ => Repr::Word,
        }
    }
}

/// Which accesses may touch the same memory. Different regions never do, except `Raw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Region {
    /// A word of an object. Two such accesses without an index overlap only at equal offsets.
    Slot,
    /// An element of a Storage.
    Element,
    /// The contents of a Bytes.
    Data,
    /// A word that keeps the value that its object was made with, even across calls.
    Fixed,
    /// Anything at all, `Fixed` aside. These accesses are never merged, moved or removed.
    Raw,
}

/// The memory at `base + (index << shift) + offset`. The base is a value or a word. The index is a
/// word, and is present if `shift` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub width: Width,
    pub region: Region,
    pub offset: i32,
    pub shift: Option<u8>,
}

impl Access {
    /// Whether a barrier may dirty the card of the base, in place of that of the word stored to.
    pub fn dirties_base(self) -> bool {
        self.shift.is_none() && self.offset < 256
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Callee {
    Direct(FunctionId),
    /// The last argument is the address to call.
    Indirect,
    /// The same, for a C function that takes all its arguments in registers. It runs on C's stack, is never
    /// unwound, and cannot be tail-called. The interpreter stops at one.
    Foreign,
}

/// The most words and values that a function takes. It may take as many doubles besides.
pub const MAX_ARGUMENTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Unary(Unary),
    Binary(Binary),
    FloatBinary(FloatBinary),
    /// `high, low`: the double with these two halves.
    JoinDouble,
    /// `a, b, c, d`: the upper word of the unsigned `a * b + c + d`, which always fits in two.
    MultiplyAddHigh,
    /// `test operands…, if true, if false`, of any one `Repr`.
    Select(Test),
    /// `base, index?`
    Load(Access),
    /// `base, index?, stored`. With `barrier`, it dirties the card of the base if there is no index
    /// and the offset is below 256, and else the card of the word stored to.
    Store {
        access: Access,
        barrier: bool,
    },
    /// `type, words…`: a new object of at most `MAX_INLINE_WORDS` values. The base is that of its
    /// Type, if known. It may collect garbage, but changes nothing that a program can see.
    New {
        base: Option<Address>,
    },
    /// `arguments…`. A call may leave out trailing arguments, which the callee then must not use. It
    /// may change any memory, and no register outlives it.
    Call(Callee),
    /// `low, high, sign`: the Integer with these two words and a sign of 0 or -1. The function takes
    /// the same and makes one that is not small. Such Integers have no identity.
    Pack(FunctionId),
    /// `value, index, word`: the word. If the value is seen to be a `Pack`, it is that one's operand
    /// at this constant index instead, and 1 at index 3. Both answers must be right.
    Part,
    /// Up to six words. Gives the kernel's result: an error is a small negative word.
    Syscall(Syscall),
    /// The address of this function's Message, as a word. The function has one even as a leaf.
    CurrentMessage,
}

/// Arithmetic on two small Integers whose result may not be small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Checked {
    /// The sum.
    Add,
    /// The first less the second.
    Sub,
    /// The product.
    Mul,
}

/// How a block ends.
///
/// `Checked` and `Invoke` define a result that exists only along their first edge. That edge has no
/// arguments, and no other edge leads to its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum End {
    /// One edge, which may pass arguments to the parameters of its block.
    Jump,
    /// Edges: the test holds; it does not.
    Branch(Test),
    /// Edges: the result is small; it overflowed.
    Checked(Checked),
    /// A call with a handler. Edges: it returned; it was unwound.
    Invoke(Callee),
    /// One operand, of the function's result `Repr`.
    Return,
    /// Gives up the Message, then calls.
    TailCall(Callee),
    /// `message, address, value`: makes `message` current and goes on at `address`. That is a return
    /// address, which gets `value` as its call's result; or a handler; or a function, which gets
    /// `value` as its first argument and zero as its return address.
    Resume,
    /// Never reached. Reaching it stops the program.
    Unreachable,
}

impl Unary {
    /// What it takes, and what it gives.
    pub fn signature(self) -> (Repr, Repr) {
        match self {
            Unary::Tag | Unary::FromBits => (Repr::Word, Repr::Value),
            Unary::Untag | Unary::Bits => (Repr::Value, Repr::Word),
            Unary::LeadingZeros => (Repr::Word, Repr::Word),
            Unary::BoxFloat => (Repr::Double, Repr::Value),
            Unary::UnboxFloat => (Repr::Value, Repr::Double),
            Unary::FloatNegate | Unary::FloatAbs | Unary::FloatSqrt => (Repr::Double, Repr::Double),
            Unary::WordToDouble => (Repr::Word, Repr::Double),
            Unary::DoubleToWord | Unary::DoubleHigh | Unary::DoubleLow => (Repr::Double, Repr::Word),
        }
    }
}
