//! The bits of each instruction, after the ARMv7-A Architecture Reference Manual.

use solder_risc::FloatBinary;

use super::instruction::*;
use crate::code::Patch;

pub const UNDEFINED: u32 = 0xe7f0_00f0;

const SETS_FLAGS: u32 = 1 << 20;
const LOADS: u32 = 1 << 20;
const ADDS_OFFSET: u32 = 1 << 23;

/// Addresses and labels are left as zero, for `patch` to fill.
pub fn encode(instruction: Instruction) -> u32 {
    // Most instructions keep their registers in these three places.
    let fields = |d: Reg, n: Reg, m: Reg| d.number() << 12 | n.number() << 16 | m.number();
    let data = |opcode: u32, d: Reg, n: Reg, last: Flexible| opcode << 21 | fields(d, n, R0) | flexible(last);
    let product = |d: Reg, n: Reg, m: Reg| d.number() << 16 | m.number() << 8 | n.number();
    let bits = match instruction.op {
        Op::Alu(alu, d, n, last) => data(alu as u32, d, n, last),
        Op::AluSettingFlags(alu, d, n, last) => data(alu as u32, d, n, last) | SETS_FLAGS,
        Op::Compare(comparison, n, last) => data(comparison as u32, R0, n, last) | SETS_FLAGS,
        Op::Move(d, last) => data(13, d, R0, last),
        Op::MoveNot(d, last) => data(15, d, R0, last),
        Op::MoveLow(d, wide) => 0x0300_0000 | d.number() << 12 | half(known(wide)),
        Op::MoveHigh(d, wide) => 0x0340_0000 | d.number() << 12 | half(known(wide) >> 16),
        Op::LoadLiteral(t, _) => 0x051f_0000 | t.number() << 12,
        Op::Literal(wide) => return known(wide),
        Op::Multiply(d, n, m) => 0x90 | product(d, n, m),
        Op::MultiplyLong(Sign::Signed, low, high, n, m) => 0x00c0_0090 | low.number() << 12 | product(high, n, m),
        Op::MultiplyAddTwo(low, high, n, m) => 0x0040_0090 | low.number() << 12 | product(high, n, m),
        Op::MultiplyLong(Sign::Unsigned, low, high, n, m) => 0x0080_0090 | low.number() << 12 | product(high, n, m),
        Op::Divide(Sign::Signed, d, n, m) => 0x0710_f010 | product(d, n, m),
        Op::Divide(Sign::Unsigned, d, n, m) => 0x0730_f010 | product(d, n, m),
        Op::LeadingZeros(d, m) => 0x016f_0f10 | fields(d, R0, m),
        Op::ExtractBits(d, m, lowest, width) => {
            0x07e0_0050 | u32::from(width - 1) << 16 | u32::from(lowest) << 7 | fields(d, R0, m)
        }
        Op::Load(size, t, address) => transfer(size, t, address) | LOADS,
        Op::Store(size, t, address) => transfer(size, t, address),
        Op::LoadMany(base, set) => many(base, set) | ADDS_OFFSET | LOADS,
        Op::StoreMany(base, set) => many(base, set) | ADDS_OFFSET,
        Op::Push(set) => many(SP, set) | 0x0120_0000,
        Op::Pop(set) => many(SP, set) | 0x0020_0000 | ADDS_OFFSET | LOADS,
        Op::Jump(Destination::Register(m)) => 0x012f_ff10 | m.number(),
        Op::Call(Destination::Register(m)) => 0x012f_ff30 | m.number(),
        Op::Jump(_) => 0x0a00_0000,
        Op::Call(_) => 0x0b00_0000,
        Op::SystemCall => 0x0f00_0000,
        Op::ThreadPointer(t) => 0x0e1d_0f70 | t.number() << 12,
        Op::Undefined => UNDEFINED,
        Op::FloatBinary(FloatBinary::Add, d, n, m) => 0x0e30_0b00 | fields(d, n, m),
        Op::FloatBinary(FloatBinary::Sub, d, n, m) => 0x0e30_0b40 | fields(d, n, m),
        Op::FloatBinary(FloatBinary::Mul, d, n, m) => 0x0e20_0b00 | fields(d, n, m),
        Op::FloatBinary(FloatBinary::Div, d, n, m) => 0x0e80_0b00 | fields(d, n, m),
        Op::FloatUnary(FloatUnary::Move, d, m) => 0x0eb0_0b40 | fields(d, R0, m),
        Op::FloatUnary(FloatUnary::Abs, d, m) => 0x0eb0_0bc0 | fields(d, R0, m),
        Op::FloatUnary(FloatUnary::Negate, d, m) => 0x0eb1_0b40 | fields(d, R0, m),
        Op::FloatUnary(FloatUnary::Sqrt, d, m) => 0x0eb1_0bc0 | fields(d, R0, m),
        Op::FloatImmediate(d, bits) => {
            let short = u32::from(short_double(bits).expect("the double has a short form"));
            0x0eb0_0b00 | d.number() << 12 | short >> 4 << 16 | short & 15
        }
        Op::FloatCompare(d, m) => 0x0eb4_0b40 | fields(d, R0, m),
        Op::FloatCompareZero(d) => 0x0eb5_0b40 | d.number() << 12,
        Op::FloatStatus(t) => 0x0ef1_0a10 | t.number() << 12,
        Op::JoinDouble(d, low, high) => 0x0c40_0b10 | fields(low, high, d),
        Op::FromHalf(t, d, half) => 0x0e10_0a10 | fields(t, d, R0) | u32::from(half) << 7,
        Op::IntegerToDouble(d, m) => 0x0eb8_0bc0 | fields(d, R0, m),
        Op::DoubleToInteger(d, m) => 0x0ebd_0bc0 | fields(d, R0, m),
    };
    (instruction.cond as u32) << 28 | bits
}

pub fn patch(instruction: u32, patch: Patch, at: u64, target: u64) -> u32 {
    match patch {
        Patch::LowHalf => instruction | half(target as u32),
        Patch::HighHalf => instruction | half(target as u32 >> 16),
        Patch::Whole => target as u32,
        Patch::Literal => {
            let distance = target as i32 - at as i32 - 8;
            assert!(Size::Word.reaches(distance), "a literal is near its load");
            instruction | distance.unsigned_abs() | if distance < 0 { 0 } else { ADDS_OFFSET }
        }
        Patch::Branch => {
            let words = (target as i64 - at as i64 - 8) / 4;
            assert!((-1 << 23..1 << 23).contains(&words), "a branch reaches only 32 MB");
            instruction | words as u32 & 0x00ff_ffff
        }
    }
}

fn known(wide: Wide) -> u32 {
    match wide {
        Wide::Number(number) => number as u32,
        Wide::Address(_) => 0,
    }
}

fn half(number: u32) -> u32 {
    (number & 0xf000) << 4 | number & 0xfff
}

fn flexible(operand: Flexible) -> u32 {
    match operand {
        Flexible::Immediate(number) => {
            let half = rotation(number).expect("the number fits an instruction");
            1 << 25 | half << 8 | number.rotate_left(half * 2)
        }
        Flexible::Shifted(m, shift, count) => {
            assert!(count < 32 && (count != 0 || shift == Shift::Lsl), "the shift fits an instruction");
            u32::from(count) << 7 | (shift as u32) << 5 | m.number()
        }
        Flexible::ShiftedBy(m, shift, count) => count.number() << 8 | (shift as u32) << 5 | 1 << 4 | m.number(),
    }
}

fn transfer(size: Size, t: Reg, address: Memory) -> u32 {
    let opcode = match size {
        Size::Word => 0x0500_0000,
        Size::Byte => 0x0540_0000,
        Size::Half => 0x0140_00b0,
        Size::Double => 0x0d00_0b00,
    };
    let with_offset = |base: Reg, offset: i32| {
        assert!(size.reaches(offset), "the offset fits an instruction");
        let distance = offset.unsigned_abs();
        let distance = match size {
            Size::Word | Size::Byte => distance,
            Size::Half => distance >> 4 << 8 | distance & 15,
            Size::Double => distance / 4,
        };
        base.number() << 16 | if offset < 0 { 0 } else { ADDS_OFFSET } | distance
    };
    let address = match address {
        Memory::Offset(base, offset) => with_offset(base, offset),
        Memory::Advancing(base, offset) => with_offset(base, offset) | 1 << 21,
        Memory::Indexed(base, index, shift, count) => {
            1 << 25 | ADDS_OFFSET | base.number() << 16 | flexible(Flexible::Shifted(index, shift, count))
        }
    };
    opcode | t.number() << 12 | address
}

fn many(base: Reg, set: RegSet) -> u32 {
    let registers = match set >> D0.0 {
        0 => 0x0800_0000 | set as u32,
        doubles => 0x0c00_0b00 | doubles.trailing_zeros() << 12 | (doubles.count_ones() * 2),
    };
    base.number() << 16 | registers
}
