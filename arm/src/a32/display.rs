//! Instructions as text, in ARM's unified syntax.

use std::fmt::{self, Display, Formatter, Write};

use solder_risc::FunctionId;

use super::assembler::Assembler;
use super::instruction::*;
use crate::code::Target;

pub fn listing(name: &str, assembler: &Assembler, names: &dyn Fn(FunctionId) -> String) -> String {
    let code = assembler.finish(name);
    let mut listing = format!("{name}:\n");
    let mut rows = code.lines.iter().peekable();
    for (index, (&instruction, word)) in assembler.instructions().iter().zip(code.bytes.as_chunks().0).enumerate() {
        let offset = index as u32 * 4;
        let mut line = text(instruction, &|label| assembler.offset_of(label), names);
        let mut note = |note: String| line = format!("{line:36} ; {note}");
        if let Some(row) = rows.next_if(|row| row.offset == offset) {
            note(format!("line {}", row.line));
        }
        if let Ok(call) = code.calls.binary_search_by_key(&(offset + 4), |call| call.return_offset)
            && let Some(handler) = code.calls[call].handler_offset
        {
            note(format!("unwinds to {handler:#x}"));
        }
        let _ = writeln!(listing, "{offset:6x}:  {:08x}  {line}", u32::from_le_bytes(*word));
    }
    listing
}

pub fn text(
    instruction: Instruction,
    offset_of: &dyn Fn(Label) -> u32,
    names: &dyn Fn(FunctionId) -> String,
) -> String {
    let target = |target: Target| match target {
        Target::Function(function) => names(function),
        Target::Routine(routine) => routine.name().into(),
        Target::Data(address) => format!("{:#x}", address.0),
        Target::MessageType => "message_type".into(),
        Target::Doubles => "doubles".into(),
    };
    let half = |wide: Wide, shift: u32, name: &str| match wide {
        Wide::Number(number) => Number(number >> shift & 0xffff).to_string(),
        Wide::Address(address) => format!("#:{name}16:{}", target(address)),
    };
    let destination = |destination: Destination| match destination {
        Destination::Label(label) => format!("{:#x}", offset_of(label)),
        Destination::Target(address) => target(address),
        Destination::Register(register) => register.to_string(),
    };
    let single = |double: Reg, half: u8| format!("s{}", double.number() * 2 + u32::from(half));
    let signed = |sign: Sign, name: &str| format!("{}{name}", if sign == Sign::Signed { 's' } else { 'u' });
    let transfer = |name: &str, size: Size| match size {
        Size::Byte => format!("{name}b"),
        Size::Half => format!("{name}h"),
        Size::Word => name.into(),
        Size::Double => format!("v{name}"),
    };
    let many = |set: u32, core: &str, double: &str| if set >> D0.0 == 0 { core } else { double }.to_string();

    let (name, operands): (String, String) = match instruction.op {
        Op::Alu(alu, d, n, last) => (lower(alu), format!("{d}, {n}, {last}")),
        Op::AluSettingFlags(alu, d, n, last) => (lower(alu) + "s", format!("{d}, {n}, {last}")),
        Op::Compare(comparison, n, last) => (lower(comparison), format!("{n}, {last}")),
        Op::Move(d, Flexible::Shifted(m, shift, count @ 1..)) => (lower(shift), format!("{d}, {m}, #{count}")),
        Op::Move(d, Flexible::ShiftedBy(m, shift, count)) => (lower(shift), format!("{d}, {m}, {count}")),
        Op::Move(d, last) => ("mov".into(), format!("{d}, {last}")),
        Op::MoveNot(d, last) => ("mvn".into(), format!("{d}, {last}")),
        Op::MoveLow(d, wide) => ("movw".into(), format!("{d}, {}", half(wide, 0, "lower"))),
        Op::MoveHigh(d, wide) => ("movt".into(), format!("{d}, {}", half(wide, 16, "upper"))),
        Op::Multiply(d, n, m) => ("mul".into(), format!("{d}, {n}, {m}")),
        Op::MultiplyLong(sign, low, high, n, m) => (signed(sign, "mull"), format!("{low}, {high}, {n}, {m}")),
        Op::Divide(sign, d, n, m) => (signed(sign, "div"), format!("{d}, {n}, {m}")),
        Op::LeadingZeros(d, m) => ("clz".into(), format!("{d}, {m}")),
        Op::ExtractBits(d, m, lowest, width) => ("ubfx".into(), format!("{d}, {m}, #{lowest}, #{width}")),
        Op::Load(size, t, address) => (transfer("ldr", size), format!("{t}, {address}")),
        Op::Store(size, t, address) => (transfer("str", size), format!("{t}, {address}")),
        Op::LoadMany(base, set) => (many(set, "ldm", "vldmia"), format!("{base}, {}", list(set))),
        Op::StoreMany(base, set) => (many(set, "stm", "vstmia"), format!("{base}, {}", list(set))),
        Op::Push(set) => (many(set, "push", "vpush"), list(set)),
        Op::Pop(set) => (many(set, "pop", "vpop"), list(set)),
        Op::Jump(to @ Destination::Register(_)) => ("bx".into(), destination(to)),
        Op::Call(to @ Destination::Register(_)) => ("blx".into(), destination(to)),
        Op::Jump(to) => ("b".into(), destination(to)),
        Op::Call(to) => ("bl".into(), destination(to)),
        Op::SystemCall => ("svc".into(), "#0".into()),
        Op::Undefined => ("udf".into(), "#0".into()),
        Op::FloatBinary(op, d, n, m) => (format!("v{}.f64", lower(op)), format!("{d}, {n}, {m}")),
        Op::FloatUnary(FloatUnary::Move, d, m) => ("vmov.f64".into(), format!("{d}, {m}")),
        Op::FloatUnary(FloatUnary::Negate, d, m) => ("vneg.f64".into(), format!("{d}, {m}")),
        Op::FloatUnary(op, d, m) => (format!("v{}.f64", lower(op)), format!("{d}, {m}")),
        Op::FloatImmediate(d, bits) => ("vmov.f64".into(), format!("{d}, #{:?}", f64::from_bits(bits))),
        Op::FloatCompare(d, m) => ("vcmp.f64".into(), format!("{d}, {m}")),
        Op::FloatCompareZero(d) => ("vcmp.f64".into(), format!("{d}, #0")),
        Op::FloatStatus(t) => ("vmrs".into(), format!("{t}, fpscr")),
        Op::JoinDouble(d, low, high) => ("vmov".into(), format!("{d}, {low}, {high}")),
        Op::FromHalf(t, d, half) => ("vmov".into(), format!("{t}, {}", single(d, half))),
        Op::IntegerToDouble(d, m) => ("vcvt.f64.s32".into(), format!("{d}, {}", single(m, 0))),
        Op::DoubleToInteger(d, m) => ("vcvt.s32.f64".into(), format!("{}, {m}", single(d, 0))),
    };
    let cond = if instruction.cond == Cond::Always { String::new() } else { lower(instruction.cond) };
    let (stem, types) = name.split_at(name.find('.').unwrap_or(name.len()));
    format!("{stem}{cond}{types} {operands}")
}

fn lower(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn list(set: u32) -> String {
    format!("{{{}}}", Reg::all_in(set).map(|register| register.to_string()).collect::<Vec<_>>().join(", "))
}

struct Number(u32);

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.0 < 1024 { write!(f, "#{}", self.0) } else { write!(f, "#{:#x}", self.0) }
    }
}

impl Display for Reg {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            IP => f.write_str("ip"),
            SP => f.write_str("sp"),
            LR => f.write_str("lr"),
            _ => write!(f, "{}{}", if self.is_double() { 'd' } else { 'r' }, self.number()),
        }
    }
}

impl Display for Flexible {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Flexible::Immediate(number) => Number(number).fmt(f),
            Flexible::Shifted(m, _, 0) => m.fmt(f),
            Flexible::Shifted(m, shift, count) => write!(f, "{m}, {} #{count}", lower(shift)),
            Flexible::ShiftedBy(m, shift, count) => write!(f, "{m}, {} {count}", lower(shift)),
        }
    }
}

impl Display for Memory {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Memory::Offset(base, 0) => write!(f, "[{base}]"),
            Memory::Offset(base, offset) => write!(f, "[{base}, #{offset}]"),
            Memory::Advancing(base, offset) => write!(f, "[{base}, #{offset}]!"),
            Memory::Indexed(base, index, shift, count) => {
                write!(f, "[{base}, {}]", Flexible::Shifted(index, shift, count))
            }
        }
    }
}
