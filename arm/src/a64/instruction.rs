//! The A64 instructions that solder uses. Fields come in the order in which assembly writes them.

use smallvec::{SmallVec, smallvec};
use solder_risc::{FloatBinary, Width};

pub use crate::backend::operands::*;
use crate::code::Target;

pub const IP: Reg = Reg(16);
/// A second register that is never allocated. Moves between other registers leave it free.
pub const IP2: Reg = Reg(17);
pub const STATE: Reg = Reg(28);
pub const LR: Reg = Reg(30);
pub const SP: Reg = Reg(31);
/// Reads as zero. It has the number of `SP`, and each field of an instruction takes only one of the two.
pub const ZERO: Reg = Reg(95);
pub const D31: Reg = Reg(D0.0 + 31);

/// What a branch tests. Those on a register spare an emulator from working out the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Flags(Cond),
    Zero(Reg),
    NotZero(Reg),
    BitClear(Reg, u8),
    BitSet(Reg, u8),
}

pub const SIGN_BIT: u8 = 63;

impl Condition {
    pub fn opposite(self) -> Condition {
        match self {
            Condition::Flags(cond) => Condition::Flags(cond.opposite()),
            Condition::Zero(register) => Condition::NotZero(register),
            Condition::NotZero(register) => Condition::Zero(register),
            Condition::BitClear(register, bit) => Condition::BitSet(register, bit),
            Condition::BitSet(register, bit) => Condition::BitClear(register, bit),
        }
    }

    /// The width of the signed field that holds the distance to go, in instructions.
    pub fn distance_bits(self) -> u32 {
        if matches!(self, Condition::BitClear(..) | Condition::BitSet(..)) { 14 } else { 19 }
    }
}

/// The last operand of an arithmetic instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Last {
    /// One that `Alu::takes`.
    Immediate(i64),
    Shifted(Reg, Shift, u8),
}

impl From<Reg> for Last {
    fn from(register: Reg) -> Last {
        Last::Shifted(register, Shift::Lsl, 0)
    }
}

impl From<i64> for Last {
    fn from(number: i64) -> Last {
        Last::Immediate(number)
    }
}

/// In order of encoding, within each four. Those that end in `s` set the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    And,
    Orr,
    Eor,
    Ands,
    Add,
    Adds,
    Sub,
    Subs,
}

impl Alu {
    pub fn is_logical(self) -> bool {
        (self as u8) < Alu::Add as u8
    }

    pub fn takes(self, number: i64) -> bool {
        if self.is_logical() { bit_pattern(number).is_some() } else { number & !0xfff == 0 || number & !0xff_f000 == 0 }
    }

    /// One instruction that does this with a constant, perhaps the opposite with its negation.
    pub fn with(self, number: i64) -> Option<(Alu, Last)> {
        let opposite = match self {
            _ if self.takes(number) => return Some((self, number.into())),
            Alu::Add => Alu::Sub,
            Alu::Adds => Alu::Subs,
            Alu::Sub => Alu::Add,
            Alu::Subs => Alu::Adds,
            _ => return None,
        };
        self.takes(number.wrapping_neg()).then(|| (opposite, number.wrapping_neg().into()))
    }
}

/// The thirteen bits by which a logical instruction holds a number: a rotated run of ones, which
/// repeats every 2, 4, 8, 16, 32 or 64 bits.
pub fn bit_pattern(number: i64) -> Option<u32> {
    let bits = number as u64;
    if bits == 0 || bits == u64::MAX {
        return None;
    }
    let start = (bits & !bits.rotate_left(1)).trailing_zeros();
    let run = bits.rotate_right(start);
    let ones = run.trailing_ones();
    let period = [2, 4, 8, 16, 32, 64].into_iter().find(|&period| bits.rotate_right(period) == bits)?;
    let is_one_run = ones * (64 / period) == bits.count_ones();
    let rotation = (64 - start) % period;
    is_one_run.then(|| (period / 64) << 12 | rotation << 6 | (!(period * 2 - 1) & 63) | (ones - 1))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Half,
    Single,
    Word,
    Double,
}

impl From<Width> for Size {
    fn from(width: Width) -> Size {
        match width {
            Width::U8 => Size::Byte,
            Width::U16 => Size::Half,
            Width::U32 => Size::Single,
            Width::Word | Width::Value => Size::Word,
            Width::Double => Size::Double,
        }
    }
}

impl Size {
    /// The logarithm of its bytes.
    pub fn scale(self) -> u8 {
        (self as u8).min(3)
    }

    /// Whether the offset can be given as a count of such things.
    pub fn counts(self, offset: i32) -> bool {
        offset & !(0xfff << self.scale()) == 0
    }

    pub fn reaches(self, offset: i32) -> bool {
        self.counts(offset) || (-256..256).contains(&offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Offset(Reg, i32),
    /// The index is shifted left by zero, or by the size's scale.
    Indexed(Reg, Reg, u8),
}

/// What becomes of the rest of a register when sixteen bits are moved in. The numbers are encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// As `Zeroed`, and then every bit is inverted.
    Inverted = 0,
    Zeroed = 2,
    Kept = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Only additions and subtractions take `SP`, and with an immediate they do not read `ZERO`.
    Alu(Alu, Reg, Reg, Last),
    MoveNot(Reg, Reg),
    /// Sixteen bits, and which quarter of the register they go to.
    MoveQuarter(Rest, Reg, u16, u8),
    MoveLow(Reg, Target),
    MoveHigh(Reg, Target),
    /// The count is not zero.
    Shift(Shift, Reg, Reg, u8),
    ShiftBy(Shift, Reg, Reg, Reg),
    /// The lowest bit of the field, and its width.
    ExtractBits(Reg, Reg, u8, u8),
    Multiply(Reg, Reg, Reg),
    MultiplyHigh(Sign, Reg, Reg, Reg),
    Divide(Sign, Reg, Reg, Reg),
    LeadingZeros(Reg, Reg),
    /// Of core registers or of doubles.
    Select(Reg, Reg, Reg, Cond),
    Transfer(Direction, Size, Reg, Memory),
    /// Two registers of one sort, a base, and an offset that is below 512.
    TransferPair(Direction, Reg, Reg, Reg, i32),
    Jump(Destination),
    Call(Destination),
    Branch(Condition, Label),
    /// Passes over this many instructions if the condition holds.
    Skip(Condition, u8),
    SystemCall,
    ThreadPointer(Reg),
    Undefined,
    FloatBinary(FloatBinary, Reg, Reg, Reg),
    FloatUnary(FloatUnary, Reg, Reg),
    /// The bits of a double that `short_double` accepts.
    FloatImmediate(Reg, u64),
    /// The second may be `ZERO`.
    FloatCompare(Reg, Reg),
    BitsToDouble(Reg, Reg),
    DoubleToBits(Reg, Reg),
    IntegerToDouble(Reg, Reg),
    DoubleToInteger(Reg, Reg),
}

pub type Ops = SmallVec<[Op; 4]>;

impl Op {
    pub fn copy(to: Reg, from: Reg) -> Op {
        match (to, from) {
            _ if to.is_double() => Op::FloatUnary(FloatUnary::Move, to, from),
            (SP, _) | (_, SP) => Op::Alu(Alu::Add, to, from, 0.into()),
            _ => Op::Alu(Alu::Orr, to, ZERO, from.into()),
        }
    }

    pub fn load(size: Size, to: Reg, memory: Memory) -> Op {
        Op::Transfer(Direction::Load, size, to, memory)
    }

    pub fn store(size: Size, from: Reg, memory: Memory) -> Op {
        Op::Transfer(Direction::Store, size, from, memory)
    }

    /// The shortest way to put a number or an address in a register.
    pub fn set(to: Reg, wide: Wide) -> Ops {
        let number = match wide {
            Wide::Number(number) => number,
            Wide::Address(target) => return smallvec![Op::MoveLow(to, target), Op::MoveHigh(to, target)],
        };
        let quarter = |index: u8| (number >> (index * 16)) as u16;
        let differing = |filler: u16| (0..4).filter(move |&index| quarter(index) != filler);
        let (rest, filler) =
            if differing(0xffff).count() < differing(0).count() { (Rest::Inverted, 0xffff) } else { (Rest::Zeroed, 0) };
        if differing(filler).count() > 1 && Alu::Orr.takes(number) {
            return smallvec![Op::Alu(Alu::Orr, to, ZERO, number.into())];
        }
        let first = differing(filler).next().unwrap_or(0);
        let others = differing(filler).skip(1).map(|index| Op::MoveQuarter(Rest::Kept, to, quarter(index), index));
        std::iter::once(Op::MoveQuarter(rest, to, quarter(first) ^ filler, first)).chain(others).collect()
    }

    /// Adds any number, through `IP2` if it has more than 24 bits. Adding zero is no instruction.
    pub fn add(to: Reg, mut from: Reg, number: i32) -> Ops {
        let (alu, size) = (if number < 0 { Alu::Sub } else { Alu::Add }, i64::from(number).abs());
        if size >> 24 != 0 {
            let mut ops = Op::set(IP2, Wide::Number(size));
            ops.push(Op::Alu(alu, to, from, IP2.into()));
            return ops;
        }
        let parts = [size & !0xfff, size & 0xfff].into_iter().filter(|&part| part != 0);
        parts.map(|part| Op::Alu(alu, to, std::mem::replace(&mut from, to), part.into())).collect()
    }

    pub fn for_each_register(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Jump(Destination::Register(a))
            | Op::Call(Destination::Register(a))
            | Op::MoveQuarter(_, a, ..)
            | Op::MoveLow(a, _)
            | Op::MoveHigh(a, _)
            | Op::ThreadPointer(a)
            | Op::FloatImmediate(a, _) => visit(a),
            Op::Jump(_) | Op::Call(_) | Op::SystemCall | Op::Undefined => {}
            Op::Branch(condition, _) | Op::Skip(condition, _) => match condition {
                Condition::Flags(_) => {}
                Condition::Zero(a) | Condition::NotZero(a) | Condition::BitClear(a, _) | Condition::BitSet(a, _) => {
                    visit(a)
                }
            },
            Op::Alu(_, a, b, Last::Immediate(_))
            | Op::MoveNot(a, b)
            | Op::Shift(_, a, b, _)
            | Op::ExtractBits(a, b, ..)
            | Op::LeadingZeros(a, b)
            | Op::Transfer(_, _, a, Memory::Offset(b, _))
            | Op::FloatUnary(_, a, b)
            | Op::FloatCompare(a, b)
            | Op::BitsToDouble(a, b)
            | Op::DoubleToBits(a, b)
            | Op::IntegerToDouble(a, b)
            | Op::DoubleToInteger(a, b) => [a, b].into_iter().for_each(visit),
            Op::Alu(_, a, b, Last::Shifted(c, ..))
            | Op::ShiftBy(_, a, b, c)
            | Op::Multiply(a, b, c)
            | Op::MultiplyHigh(_, a, b, c)
            | Op::Divide(_, a, b, c)
            | Op::Select(a, b, c, _)
            | Op::TransferPair(_, a, b, c, _)
            | Op::Transfer(_, _, a, Memory::Indexed(b, c, _))
            | Op::FloatBinary(_, a, b, c) => [a, b, c].into_iter().for_each(visit),
        }
    }
}
