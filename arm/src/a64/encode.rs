//! The bits of each instruction, after the Arm Architecture Reference Manual for A-profile.

use solder_risc::FloatBinary;

use super::instruction::*;
use crate::code::Patch;

pub const UNDEFINED: u32 = 0;

const LOADS: u32 = 1 << 22;
const OF_DOUBLES: u32 = 1 << 26;

/// Addresses and labels are left as zero, for `patch` to fill.
pub fn encode(op: Op) -> u32 {
    let bit_field = |opcode: u32, d: Reg, n: Reg, rotation: u8, top: u8| {
        opcode | u32::from(rotation) << 16 | u32::from(top) << 10 | two(d, n)
    };
    let loads = |direction: Direction| if direction == Direction::Load { LOADS } else { 0 };
    match op {
        Op::Alu(alu, d, n, last) => arithmetic(alu, d, n, last),
        Op::MoveNot(d, m) => 0xaa20_0000 | three(d, ZERO, m),
        Op::MoveQuarter(rest, d, bits, quarter) => {
            0x9280_0000 | (rest as u32) << 29 | u32::from(quarter) << 21 | u32::from(bits) << 5 | d.number()
        }
        Op::MoveLow(d, _) => encode(Op::MoveQuarter(Rest::Zeroed, d, 0, 0)),
        Op::MoveHigh(d, _) => encode(Op::MoveQuarter(Rest::Kept, d, 0, 1)),
        Op::Shift(Shift::Lsl, d, n, count) => bit_field(0xd340_0000, d, n, 64 - count, 63 - count),
        Op::Shift(Shift::Lsr, d, n, count) => bit_field(0xd340_0000, d, n, count, 63),
        Op::Shift(Shift::Asr, d, n, count) => bit_field(0x9340_0000, d, n, count, 63),
        Op::ExtractBits(d, n, lowest, width) => bit_field(0xd340_0000, d, n, lowest, lowest + width - 1),
        Op::ShiftBy(shift, d, n, m) => 0x9ac0_2000 | (shift as u32) << 10 | three(d, n, m),
        Op::Multiply(d, n, m) => 0x9b00_7c00 | three(d, n, m),
        Op::MultiplyHigh(Sign::Signed, d, n, m) => 0x9b40_7c00 | three(d, n, m),
        Op::MultiplyHigh(Sign::Unsigned, d, n, m) => 0x9bc0_7c00 | three(d, n, m),
        Op::Divide(Sign::Signed, d, n, m) => 0x9ac0_0c00 | three(d, n, m),
        Op::Divide(Sign::Unsigned, d, n, m) => 0x9ac0_0800 | three(d, n, m),
        Op::LeadingZeros(d, n) => 0xdac0_1000 | two(d, n),
        Op::Select(d, n, m, cond) if d.is_double() => 0x1e60_0c00 | (cond as u32) << 12 | three(d, n, m),
        Op::Select(d, n, m, cond) => 0x9a80_0000 | (cond as u32) << 12 | three(d, n, m),
        Op::Transfer(direction, size, t, address) => transfer(size, t, address) | loads(direction),
        Op::TransferPair(direction, first, second, base, offset) => {
            assert!(offset & !0x1f8 == 0, "the offset fits an instruction");
            let opcode = if first.is_double() { 0x6d00_0000 } else { 0xa900_0000 };
            opcode | loads(direction) | (offset as u32 / 8) << 15 | second.number() << 10 | two(first, base)
        }
        Op::Jump(Destination::Register(LR)) => 0xd65f_0000 | two(R0, LR),
        Op::Jump(Destination::Register(n)) => 0xd61f_0000 | two(R0, n),
        Op::Call(Destination::Register(n)) => 0xd63f_0000 | two(R0, n),
        Op::Jump(_) => 0x1400_0000,
        Op::Call(_) => 0x9400_0000,
        Op::Branch(condition, _) => branch(condition),
        Op::Skip(condition, count) => branch(condition) | (u32::from(count) + 1) << 5,
        Op::SystemCall => 0xd400_0001,
        Op::ThreadPointer(t) => 0xd53b_d040 | t.number(),
        Op::Undefined => UNDEFINED,
        Op::FloatBinary(FloatBinary::Add, d, n, m) => 0x1e60_2800 | three(d, n, m),
        Op::FloatBinary(FloatBinary::Sub, d, n, m) => 0x1e60_3800 | three(d, n, m),
        Op::FloatBinary(FloatBinary::Mul, d, n, m) => 0x1e60_0800 | three(d, n, m),
        Op::FloatBinary(FloatBinary::Div, d, n, m) => 0x1e60_1800 | three(d, n, m),
        Op::FloatUnary(op, d, n) => 0x1e60_4000 | (op as u32) << 15 | two(d, n),
        Op::FloatImmediate(d, bits) => {
            0x1e60_1000 | u32::from(short_double(bits).expect("the double has a short form")) << 13 | d.number()
        }
        Op::FloatCompare(n, ZERO) => 0x1e60_2008 | two(R0, n),
        Op::FloatCompare(n, m) => 0x1e60_2000 | three(R0, n, m),
        Op::BitsToDouble(d, n) => 0x9e67_0000 | two(d, n),
        Op::DoubleToBits(d, n) => 0x9e66_0000 | two(d, n),
        Op::IntegerToDouble(d, n) => 0x9e62_0000 | two(d, n),
        Op::DoubleToInteger(d, n) => 0x9e78_0000 | two(d, n),
    }
}

pub fn patch(instruction: u32, patch: Patch, at: u64, target: u64) -> u32 {
    match patch {
        Patch::LowHalf => instruction | u32::from(target as u16) << 5,
        Patch::HighHalf => instruction | u32::from(u16::try_from(target >> 16).expect("an address has 32 bits")) << 5,
        Patch::Branch => {
            let (width, lowest) = match instruction >> 25 & 0x3f {
                0b00_1010 => (26, 0),
                0b01_1011 => (14, 5),
                _ => (19, 5),
            };
            assert!(reaches(width, at, target), "a branch reaches its target");
            instruction | ((target.wrapping_sub(at) >> 2) as u32 & ((1 << width) - 1)) << lowest
        }
        Patch::Whole | Patch::Literal => unreachable!("A64 code holds no literals"),
    }
}

/// Whether a signed field of this width holds the distance, in instructions.
pub fn reaches(width: u32, at: u64, target: u64) -> bool {
    matches!((target as i64 - at as i64) >> (width + 1), 0 | -1)
}

fn two(d: Reg, n: Reg) -> u32 {
    n.number() << 5 | d.number()
}

fn three(d: Reg, n: Reg, m: Reg) -> u32 {
    m.number() << 16 | two(d, n)
}

fn arithmetic(alu: Alu, d: Reg, n: Reg, last: Last) -> u32 {
    let shifted = |m: Reg, shift: Shift, count: u8| (shift as u32) << 22 | u32::from(count) << 10 | m.number() << 16;
    let form = match last {
        Last::Immediate(number) if alu.is_logical() => {
            0x9200_0000 | bit_pattern(number).expect("the number fits an instruction") << 10
        }
        Last::Immediate(number) => {
            assert!(alu.takes(number), "the number fits an instruction");
            0x9100_0000 | if number < 0x1000 { number as u32 } else { number as u32 >> 12 | 0x1000 } << 10
        }
        Last::Shifted(m, shift, count) if alu.is_logical() => 0x8a00_0000 | shifted(m, shift, count),
        // Only the form that extends its register can name `sp`.
        Last::Shifted(m, Shift::Lsl, 0) if d == SP || n == SP => 0x8b20_6000 | m.number() << 16,
        Last::Shifted(m, shift, count) => 0x8b00_0000 | shifted(m, shift, count),
    };
    form | (alu as u32 % 4) << 29 | two(d, n)
}

fn transfer(size: Size, t: Reg, address: Memory) -> u32 {
    let form = match address {
        Memory::Offset(base, offset) if size.counts(offset) => {
            1 << 24 | (offset as u32 >> size.scale()) << 10 | two(t, base)
        }
        Memory::Offset(base, offset) => {
            assert!(size.reaches(offset), "the offset fits an instruction");
            (offset as u32 & 0x1ff) << 12 | two(t, base)
        }
        Memory::Indexed(base, index, count) => 0x0020_6800 | u32::from(count != 0) << 12 | three(t, base, index),
    };
    0x3800_0000 | u32::from(size.scale()) << 30 | form | if size == Size::Double { OF_DOUBLES } else { 0 }
}

fn branch(condition: Condition) -> u32 {
    let tested = |t: Reg, bit: u8| u32::from(bit / 32) << 31 | u32::from(bit % 32) << 19 | t.number();
    match condition {
        Condition::Flags(cond) => 0x5400_0000 | cond as u32,
        Condition::Zero(t) => 0xb400_0000 | t.number(),
        Condition::NotZero(t) => 0xb500_0000 | t.number(),
        Condition::BitClear(t, bit) => 0x3600_0000 | tested(t, bit),
        Condition::BitSet(t, bit) => 0x3700_0000 | tested(t, bit),
    }
}
