//! Instructions as text, under the aliases that a disassembler would choose.

use super::instruction::*;
use crate::backend::{Names, lower};

pub fn text(op: Op, names: &Names) -> String {
    let signed = |sign: Sign, name: &str| format!("{}{name}", if sign == Sign::Signed { 's' } else { 'u' });
    let verb = |direction: Direction| if direction == Direction::Load { "ld" } else { "st" };
    match op {
        Op::Alu(Alu::Orr, d, ZERO, Last::Shifted(m, _, 0)) => line("mov", &[d, m], ""),
        Op::Alu(Alu::Add, d, n, Last::Immediate(0)) if d == SP || n == SP => line("mov", &[d, n], ""),
        Op::Alu(Alu::Orr, d, ZERO, last @ Last::Immediate(_)) => line("mov", &[d], &operand(last)),
        Op::Alu(alu, d, n, last) => {
            let last = match last {
                Last::Immediate(number @ 0x1000..) if !alu.is_logical() => immediate(number >> 12) + ", lsl #12",
                _ => operand(last),
            };
            match (alu, d, n) {
                (Alu::Subs, ZERO, _) => line("cmp", &[n], &last),
                (Alu::Adds, ZERO, _) => line("cmn", &[n], &last),
                (Alu::Ands, ZERO, _) => line("tst", &[n], &last),
                (Alu::Sub, _, ZERO) => line("neg", &[d], &last),
                _ => line(&lower(alu), &[d, n], &last),
            }
        }
        Op::MoveNot(d, m) => line("mvn", &[d, m], ""),
        Op::MoveQuarter(rest, d, bits, quarter) => match (rest, i64::from(bits) << (quarter * 16)) {
            (Rest::Zeroed, number) => line("mov", &[d], &immediate(number)),
            (Rest::Inverted, number) => line("mov", &[d], &immediate(!number)),
            (Rest::Kept, _) => line("movk", &[d], &format!("{}, lsl #{}", immediate(bits.into()), quarter * 16)),
        },
        Op::MoveLow(d, target) => line("movz", &[d], &format!("#:abs_g0_nc:{}", names.target(target))),
        Op::MoveHigh(d, target) => line("movk", &[d], &format!("#:abs_g1:{}", names.target(target))),
        Op::Shift(shift, d, n, count) => line(&lower(shift), &[d, n], &format!("#{count}")),
        Op::ShiftBy(shift, d, n, m) => line(&lower(shift), &[d, n, m], ""),
        Op::ExtractBits(d, n, lowest, width) => line("ubfx", &[d, n], &format!("#{lowest}, #{width}")),
        Op::Multiply(d, n, m) => line("mul", &[d, n, m], ""),
        Op::MultiplyHigh(sign, d, n, m) => line(&signed(sign, "mulh"), &[d, n, m], ""),
        Op::Divide(sign, d, n, m) => line(&signed(sign, "div"), &[d, n, m], ""),
        Op::LeadingZeros(d, n) => line("clz", &[d, n], ""),
        Op::Select(d, n, m, cond) => line(if d.is_double() { "fcsel" } else { "csel" }, &[d, n, m], &lower(cond)),
        Op::Transfer(direction, size, t, address) => {
            let unscaled = if matches!(address, Memory::Offset(_, offset) if !size.counts(offset)) { "u" } else { "" };
            let suffix = ["b", "h", "", ""][usize::from(size.scale())];
            let t = if size.scale() < 3 { narrow(t) } else { name(t) };
            format!("{}{unscaled}r{suffix} {t}, {}", verb(direction), memory(address))
        }
        Op::TransferPair(direction, first, second, base, offset) => {
            line(&format!("{}p", verb(direction)), &[first, second], &memory(Memory::Offset(base, offset)))
        }
        Op::Jump(Destination::Register(LR)) => "ret".into(),
        Op::Jump(Destination::Register(n)) => line("br", &[n], ""),
        Op::Call(Destination::Register(n)) => line("blr", &[n], ""),
        Op::Jump(to) => format!("b {}", names.destination(to)),
        Op::Call(to) => format!("bl {}", names.destination(to)),
        Op::Branch(condition, label) => branch(condition, (names.offset_of)(label)),
        Op::Skip(condition, count) => branch(condition, names.here + (u32::from(count) + 1) * 4),
        Op::SystemCall => "svc #0".into(),
        Op::ThreadPointer(t) => line("mrs", &[t], "tpidr_el0"),
        Op::Undefined => "udf #0".into(),
        Op::FloatBinary(op, d, n, m) => line(&format!("f{}", lower(op)), &[d, n, m], ""),
        Op::FloatUnary(op, d, n) => line(["fmov", "fabs", "fneg", "fsqrt"][op as usize], &[d, n], ""),
        Op::FloatImmediate(d, bits) => line("fmov", &[d], &format!("#{:?}", f64::from_bits(bits))),
        Op::FloatCompare(n, ZERO) => line("fcmp", &[n], "#0.0"),
        Op::FloatCompare(n, m) => line("fcmp", &[n, m], ""),
        Op::BitsToDouble(d, n) | Op::DoubleToBits(d, n) => line("fmov", &[d, n], ""),
        Op::IntegerToDouble(d, n) => line("scvtf", &[d, n], ""),
        Op::DoubleToInteger(d, n) => line("fcvtzs", &[d, n], ""),
    }
}

fn line(mnemonic: &str, registers: &[Reg], rest: &str) -> String {
    let rest = Some(rest.to_owned()).filter(|rest| !rest.is_empty());
    format!("{mnemonic} {}", registers.iter().copied().map(name).chain(rest).collect::<Vec<_>>().join(", "))
}

fn name(register: Reg) -> String {
    match register {
        SP => "sp".into(),
        ZERO => "xzr".into(),
        _ => format!("{}{}", if register.is_double() { 'd' } else { 'x' }, register.number()),
    }
}

/// The name of its low 32 bits.
fn narrow(register: Reg) -> String {
    name(register).replace('x', "w")
}

fn immediate(number: i64) -> String {
    if number.unsigned_abs() < 1024 { format!("#{number}") } else { format!("#{number:#x}") }
}

fn operand(last: Last) -> String {
    match last {
        Last::Immediate(number) => immediate(number),
        Last::Shifted(m, _, 0) => name(m),
        Last::Shifted(m, shift, count) => format!("{}, {} #{count}", name(m), lower(shift)),
    }
}

fn memory(address: Memory) -> String {
    match address {
        Memory::Offset(base, 0) => format!("[{}]", name(base)),
        Memory::Offset(base, offset) => format!("[{}, #{offset}]", name(base)),
        Memory::Indexed(base, index, count) => {
            format!("[{}, {}]", name(base), operand(Last::Shifted(index, Shift::Lsl, count)))
        }
    }
}

fn branch(condition: Condition, to: u32) -> String {
    let tested = |t: Reg, bit: u8| format!("{}, #{bit}", if bit < 32 { narrow(t) } else { name(t) });
    match condition {
        Condition::Flags(cond) => format!("b.{} {to:#x}", lower(cond)),
        Condition::Zero(t) => format!("cbz {}, {to:#x}", name(t)),
        Condition::NotZero(t) => format!("cbnz {}, {to:#x}", name(t)),
        Condition::BitClear(t, bit) => format!("tbz {}, {to:#x}", tested(t, bit)),
        Condition::BitSet(t, bit) => format!("tbnz {}, {to:#x}", tested(t, bit)),
    }
}
