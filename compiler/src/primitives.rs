//! The table of primitives: the calls on `Risc` by which the library reaches the machine.
//! `parfait/README.md` describes them. Their types and effects are those of the risc that they name.

use std::ops::RangeInclusive;

use solder_risc::{Binary, Checked, Repr, Test, Unary, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Slot,
    Element,
    Data,
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Unary(Unary),
    Binary(Binary),
    /// With how its operands are held.
    Test(Test, Repr),
    Checked(Checked),
    Literal(Repr),
    Load(Memory, Width),
    Store(Memory, Width),
    Special(Special),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Address,
    CallBlock,
    CallC,
    CallCode,
    CallEntry,
    Capacity,
    Choose,
    Code,
    Cold,
    Counting,
    CurrentMessage,
    Instantiate,
    InstantiateFrozen,
    IsBig,
    IsFrozen,
    IsLiteral,
    IsObject,
    IsUnset,
    JoinHalves,
    MultiplyAddHigh,
    Native,
    Once,
    OutOfLine,
    Pack,
    Part,
    Resume,
    State,
    Syscall,
    Table,
    TailCall,
    TwoWords,
    TypeOf,
    Unreachable,
    Unset,
}

impl Primitive {
    pub fn named(name: &str) -> Option<Primitive> {
        use Primitive as P;
        Some(match name {
            "tag" => P::Unary(Unary::Tag),
            "untag" => P::Unary(Unary::Untag),
            "box" => P::Unary(Unary::BoxFloat),
            "unbox" => P::Unary(Unary::UnboxFloat),
            "bits" => P::Unary(Unary::Bits),
            "from_bits" => P::Unary(Unary::FromBits),
            "to_double" => P::Unary(Unary::WordToDouble),
            "truncate" => P::Unary(Unary::DoubleToWord),
            "high_half" => P::Unary(Unary::DoubleHigh),
            "low_half" => P::Unary(Unary::DoubleLow),
            "leading_zeros" => P::Unary(Unary::LeadingZeros),
            "sqrt" => P::Unary(Unary::FloatSqrt),
            "abs" => P::Unary(Unary::FloatAbs),
            "shift_right" => P::Binary(Binary::ShiftRightUnsigned),
            "divide_unsigned" => P::Binary(Binary::DivUnsigned),
            "multiply_high" => P::Binary(Binary::MulHighUnsigned),
            "small?" => P::Test(Test::Small, Repr::Value),
            "float?" => P::Test(Test::Float, Repr::Value),
            "same?" => P::Test(Test::Equal, Repr::Value),
            "small_less?" => P::Test(Test::Less, Repr::Value),
            "small_below?" => P::Test(Test::Below, Repr::Value),
            "below?" => P::Test(Test::Below, Repr::Word),
            "small_add" => P::Checked(Checked::Add),
            "small_sub" => P::Checked(Checked::Sub),
            "small_mul" => P::Checked(Checked::Mul),
            "word" => P::Literal(Repr::Word),
            "double" => P::Literal(Repr::Double),
            "address" => P::Special(Special::Address),
            "call_block" => P::Special(Special::CallBlock),
            "call_c" => P::Special(Special::CallC),
            "call_code" => P::Special(Special::CallCode),
            "call_entry" => P::Special(Special::CallEntry),
            "capacity" => P::Special(Special::Capacity),
            "code" => P::Special(Special::Code),
            "counting" => P::Special(Special::Counting),
            "cold" => P::Special(Special::Cold),
            "current_message" => P::Special(Special::CurrentMessage),
            "instantiate" => P::Special(Special::Instantiate),
            "instantiate_frozen" => P::Special(Special::InstantiateFrozen),
            "frozen?" => P::Special(Special::IsFrozen),
            "literal?" => P::Special(Special::IsLiteral),
            "big?" => P::Special(Special::IsBig),
            "choose" => P::Special(Special::Choose),
            "pack" => P::Special(Special::Pack),
            "part" => P::Special(Special::Part),
            "two_words" => P::Special(Special::TwoWords),
            "object?" => P::Special(Special::IsObject),
            "unset?" => P::Special(Special::IsUnset),
            "join_halves" => P::Special(Special::JoinHalves),
            "multiply_add_high" => P::Special(Special::MultiplyAddHigh),
            "native" => P::Special(Special::Native),
            "once" => P::Special(Special::Once),
            "out_of_line" => P::Special(Special::OutOfLine),
            "resume" => P::Special(Special::Resume),
            "state" => P::Special(Special::State),
            "syscall" => P::Special(Special::Syscall),
            "table" => P::Special(Special::Table),
            "tail_call" => P::Special(Special::TailCall),
            "type_of" => P::Special(Special::TypeOf),
            "unreachable" => P::Special(Special::Unreachable),
            "unset" => P::Special(Special::Unset),
            _ => return Primitive::access(name),
        })
    }

    /// `load_u8`, `store_slot`, `peek_word` and their like.
    fn access(name: &str) -> Option<Primitive> {
        let (verb, what) = name.split_once('_')?;
        let raw = matches!(verb, "peek" | "poke");
        let width = match what {
            "u8" => Width::U8,
            "u16" => Width::U16,
            "u32" => Width::U32,
            "word" => Width::Word,
            "double" => Width::Double,
            "value" if raw => Width::Value,
            "slot" | "element" if !raw => Width::Value,
            _ => return None,
        };
        let memory = match what {
            _ if raw => Memory::Raw,
            "slot" => Memory::Slot,
            "element" => Memory::Element,
            _ => Memory::Data,
        };
        match verb {
            "load" | "peek" => Some(Primitive::Load(memory, width)),
            "store" | "poke" => Some(Primitive::Store(memory, width)),
            _ => None,
        }
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        use Special::*;
        match self {
            Primitive::Unary(_) | Primitive::Literal(_) => 1..=1,
            Primitive::Binary(_) | Primitive::Checked(_) => 2..=2,
            Primitive::Test(test, _) => test.arity()..=test.arity(),
            Primitive::Load(Memory::Raw, _) => 1..=2,
            Primitive::Load(memory, _) => 2..=2 + usize::from(memory == Memory::Element),
            Primitive::Store(memory, _) => 3..=3 + usize::from(memory == Memory::Element),
            Primitive::Special(Cold | Counting | CurrentMessage | Once | OutOfLine | State | Unreachable | Unset) => {
                0..=0
            }
            Primitive::Special(
                Address | Capacity | Instantiate | InstantiateFrozen | IsBig | IsFrozen | IsLiteral | IsObject
                | IsUnset | Table | TypeOf,
            ) => 1..=1,
            Primitive::Special(Code | JoinHalves | TwoWords) => 2..=2,
            Primitive::Special(MultiplyAddHigh) => 4..=4,
            Primitive::Special(Choose | Native | Pack | Part | Resume) => 3..=3,
            Primitive::Special(CallC) => 1..=5,
            Primitive::Special(Syscall) => 1..=7,
            Primitive::Special(CallBlock | CallCode | TailCall) => 1..=9,
            Primitive::Special(CallEntry) => 2..=9,
        }
    }
}
