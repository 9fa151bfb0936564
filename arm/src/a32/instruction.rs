//! The A32 instructions that solder uses. Fields come in the order in which assembly writes them.

use solder_risc::{FloatBinary, Width};

pub use crate::backend::operands::*;

pub const STATE: Reg = Reg(9);
pub const IP: Reg = Reg(12);
pub const SP: Reg = Reg(13);
pub const LR: Reg = Reg(14);
pub const D15: Reg = Reg(D0.0 + 15);

/// The last operand of an arithmetic instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flexible {
    /// Eight bits, rotated by an even count.
    Immediate(u32),
    /// Only `Lsl` may shift by zero.
    Shifted(Reg, Shift, u8),
    ShiftedBy(Reg, Shift, Reg),
}

impl Flexible {
    pub fn immediate(number: u32) -> Option<Flexible> {
        rotation(number).map(|_| Flexible::Immediate(number))
    }
}

/// Half the count by which eight bits are rotated right to give this number.
pub fn rotation(number: u32) -> Option<u32> {
    (0..16).find(|half| number.rotate_left(half * 2) < 256)
}

impl From<Reg> for Flexible {
    fn from(register: Reg) -> Flexible {
        Flexible::Shifted(register, Shift::Lsl, 0)
    }
}

impl From<u32> for Flexible {
    fn from(number: u32) -> Flexible {
        Flexible::Immediate(number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    And = 0,
    Eor = 1,
    Sub = 2,
    Rsb = 3,
    Add = 4,
    Adc = 5,
    Orr = 12,
    Bic = 14,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Tst = 8,
    Teq = 9,
    Cmp = 10,
    Cmn = 11,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Half,
    Word,
    Double,
}

impl From<Width> for Size {
    fn from(width: Width) -> Size {
        match width {
            Width::U8 => Size::Byte,
            Width::U16 => Size::Half,
            Width::U32 | Width::Word | Width::Value => Size::Word,
            Width::Double => Size::Double,
        }
    }
}

impl Size {
    /// The bits that an instruction's offset may have, its sign aside.
    pub fn offset_mask(self) -> u32 {
        match self {
            Size::Byte | Size::Word => 0xfff,
            Size::Half => 0xff,
            Size::Double => 0x3fc,
        }
    }

    pub fn reaches(self, offset: i32) -> bool {
        offset.unsigned_abs() & !self.offset_mask() == 0
    }
}

/// All but `Offset` are for bytes and words only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Offset(Reg, i32),
    Indexed(Reg, Reg, Shift, u8),
    /// Leaves the address in the register.
    Advancing(Reg, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Alu(Alu, Reg, Reg, Flexible),
    AluSettingFlags(Alu, Reg, Reg, Flexible),
    Compare(Comparison, Reg, Flexible),
    Move(Reg, Flexible),
    MoveNot(Reg, Flexible),
    /// These two come only from `set`, which lets ARMv6 load the whole in place of the first.
    MoveLow(Reg, Wide),
    MoveHigh(Reg, Wide),
    LoadLiteral(Reg, Label),
    /// Not an instruction, but a word for `LoadLiteral`.
    Literal(Wide),
    Multiply(Reg, Reg, Reg),
    /// The low and the high result, then the factors.
    MultiplyLong(Sign, Reg, Reg, Reg, Reg),
    /// The same for unsigned words, adding what both halves held before.
    MultiplyAddTwo(Reg, Reg, Reg, Reg),
    Divide(Sign, Reg, Reg, Reg),
    LeadingZeros(Reg, Reg),
    /// The lowest bit of the field, and its width.
    ExtractBits(Reg, Reg, u8, u8),
    Load(Size, Reg, Memory),
    Store(Size, Reg, Memory),
    /// A set holds core registers, or else doubles with no gap between them.
    LoadMany(Reg, RegSet),
    StoreMany(Reg, RegSet),
    Push(RegSet),
    Pop(RegSet),
    Jump(Destination),
    Call(Destination),
    SystemCall,
    ThreadPointer(Reg),
    Undefined,
    FloatBinary(FloatBinary, Reg, Reg, Reg),
    FloatUnary(FloatUnary, Reg, Reg),
    /// The bits of a double that `short_double` accepts.
    FloatImmediate(Reg, u64),
    FloatCompare(Reg, Reg),
    FloatCompareZero(Reg),
    /// Copies the floating-point status to a core register.
    FloatStatus(Reg),
    /// A double from its low and its high half.
    JoinDouble(Reg, Reg, Reg),
    /// A core register from half 0 or 1 of a double.
    FromHalf(Reg, Reg, u8),
    /// Converts the integer in the low half of the second register.
    IntegerToDouble(Reg, Reg),
    /// Leaves the integer in the low half of the first register.
    DoubleToInteger(Reg, Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub cond: Cond,
    pub op: Op,
}

impl From<Op> for Instruction {
    fn from(op: Op) -> Instruction {
        op.when(Cond::Always)
    }
}

impl Op {
    pub fn when(self, cond: Cond) -> Instruction {
        Instruction { cond, op: self }
    }

    pub fn copy(to: Reg, from: Reg) -> Op {
        if to.is_double() { Op::FloatUnary(FloatUnary::Move, to, from) } else { Op::Move(to, from.into()) }
    }

    /// The shortest way to put a number or an address in a register.
    pub fn set(to: Reg, wide: Wide) -> impl Iterator<Item = Op> {
        let (first, second) = match wide {
            Wide::Number(number) if rotation(number as u32).is_some() => (Op::Move(to, (number as u32).into()), None),
            Wide::Number(number) if rotation(!number as u32).is_some() => {
                (Op::MoveNot(to, (!number as u32).into()), None)
            }
            Wide::Number(0..=0xffff) => (Op::MoveLow(to, wide), None),
            _ => (Op::MoveLow(to, wide), Some(Op::MoveHigh(to, wide))),
        };
        std::iter::once(first).chain(second)
    }

    /// Adds any number, eight bits at a time and with no other register. Adding zero is no instruction.
    pub fn add(to: Reg, mut from: Reg, number: i32) -> impl Iterator<Item = Op> {
        let alu = if number < 0 { Alu::Sub } else { Alu::Add };
        let mut rest = number.unsigned_abs();
        std::iter::from_fn(move || {
            let part = rest & 0xffu32.checked_shl(rest.trailing_zeros() & !1)?;
            rest -= part;
            Some(Op::Alu(alu, to, std::mem::replace(&mut from, to), part.into()))
        })
    }

    /// Calls `visit` on every register that is named singly.
    pub fn for_each_register(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Alu(.., last)
            | Op::AluSettingFlags(.., last)
            | Op::Compare(.., last)
            | Op::Move(_, last)
            | Op::MoveNot(_, last) => match last {
                Flexible::Immediate(_) => {}
                Flexible::Shifted(a, ..) => visit(a),
                Flexible::ShiftedBy(a, _, b) => [a, b].into_iter().for_each(&mut visit),
            },
            Op::Load(.., memory) | Op::Store(.., memory) => match memory {
                Memory::Offset(a, _) | Memory::Advancing(a, _) => visit(a),
                Memory::Indexed(a, b, ..) => [a, b].into_iter().for_each(&mut visit),
            },
            _ => {}
        }
        match self {
            Op::Push(_) | Op::Pop(_) | Op::SystemCall | Op::Undefined | Op::Literal(_) => {}
            Op::Jump(destination) | Op::Call(destination) => {
                if let Destination::Register(a) = destination {
                    visit(a);
                }
            }
            Op::Compare(_, a, _)
            | Op::Move(a, _)
            | Op::MoveNot(a, _)
            | Op::MoveLow(a, _)
            | Op::MoveHigh(a, _)
            | Op::LoadLiteral(a, _)
            | Op::Load(_, a, _)
            | Op::Store(_, a, _)
            | Op::LoadMany(a, _)
            | Op::StoreMany(a, _)
            | Op::FloatImmediate(a, _)
            | Op::FloatCompareZero(a)
            | Op::ThreadPointer(a)
            | Op::FloatStatus(a) => visit(a),
            Op::Alu(_, a, b, _)
            | Op::AluSettingFlags(_, a, b, _)
            | Op::LeadingZeros(a, b)
            | Op::ExtractBits(a, b, ..)
            | Op::FloatUnary(_, a, b)
            | Op::FloatCompare(a, b)
            | Op::FromHalf(a, b, _)
            | Op::IntegerToDouble(a, b)
            | Op::DoubleToInteger(a, b) => [a, b].into_iter().for_each(visit),
            Op::Multiply(a, b, c) | Op::Divide(_, a, b, c) | Op::FloatBinary(_, a, b, c) | Op::JoinDouble(a, b, c) => {
                [a, b, c].into_iter().for_each(visit);
            }
            Op::MultiplyLong(_, a, b, c, d) | Op::MultiplyAddTwo(a, b, c, d) => {
                [a, b, c, d].into_iter().for_each(visit)
            }
        }
    }
}
