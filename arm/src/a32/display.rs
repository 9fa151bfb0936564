//! Instructions as text, in ARM's unified syntax.

use super::instruction::*;
use crate::backend::{Names, lower};

pub fn text(instruction: Instruction, names: &Names) -> String {
    let half = |wide: Wide, shift: u32, name: &str| match wide {
        Wide::Number(number) => (number as u32 >> shift & 0xffff).text(),
        Wide::Address(address) => format!("#:{name}16:{}", names.target(address)),
    };
    let single = |double: Reg, half: u8| format!("s{}", double.number() * 2 + u32::from(half));
    let signed = |sign: Sign, name: &str| format!("{}{name}", if sign == Sign::Signed { 's' } else { 'u' });
    let transfer = |name: &str, size: Size| match size {
        Size::Byte => format!("{name}b"),
        Size::Half => format!("{name}h"),
        Size::Word => name.into(),
        Size::Double => format!("v{name}"),
    };
    let many = |set: RegSet, core: &str, double: &str| if set >> D0.0 == 0 { core } else { double }.to_string();

    let (name, operands): (String, String) = match instruction.op {
        Op::Alu(alu, d, n, last) => (lower(alu), join(&[&d, &n, &last])),
        Op::AluSettingFlags(alu, d, n, last) => (lower(alu) + "s", join(&[&d, &n, &last])),
        Op::Compare(comparison, n, last) => (lower(comparison), join(&[&n, &last])),
        Op::Move(d, Flexible::Shifted(m, shift, count @ 1..)) => (lower(shift), join(&[&d, &m, &count])),
        Op::Move(d, Flexible::ShiftedBy(m, shift, count)) => (lower(shift), join(&[&d, &m, &count])),
        Op::Move(d, last) => ("mov".into(), join(&[&d, &last])),
        Op::MoveNot(d, last) => ("mvn".into(), join(&[&d, &last])),
        Op::MoveLow(d, wide) => ("movw".into(), join(&[&d, &half(wide, 0, "lower")])),
        Op::MoveHigh(d, wide) => ("movt".into(), join(&[&d, &half(wide, 16, "upper")])),
        Op::LoadLiteral(t, label) => {
            let distance = (names.offset_of)(label) as i32 - names.here as i32 - 8;
            ("ldr".into(), format!("{}, [pc, #{distance}]", t.text()))
        }
        Op::Literal(Wide::Number(number)) => return format!(".word {:#x}", number as u32),
        Op::Literal(Wide::Address(address)) => return format!(".word {}", names.target(address)),
        Op::Multiply(d, n, m) => ("mul".into(), join(&[&d, &n, &m])),
        Op::MultiplyAddTwo(low, high, n, m) => ("umaal".into(), join(&[&low, &high, &n, &m])),
        Op::MultiplyLong(sign, low, high, n, m) => (signed(sign, "mull"), join(&[&low, &high, &n, &m])),
        Op::Divide(sign, d, n, m) => (signed(sign, "div"), join(&[&d, &n, &m])),
        Op::LeadingZeros(d, m) => ("clz".into(), join(&[&d, &m])),
        Op::ExtractBits(d, m, lowest, width) => ("ubfx".into(), join(&[&d, &m, &lowest, &width])),
        Op::Load(size, t, address) => (transfer("ldr", size), join(&[&t, &address])),
        Op::Store(size, t, address) => (transfer("str", size), join(&[&t, &address])),
        Op::LoadMany(base, set) => (many(set, "ldm", "vldmia"), join(&[&base, &list(set)])),
        Op::StoreMany(base, set) => (many(set, "stm", "vstmia"), join(&[&base, &list(set)])),
        Op::Push(set) => (many(set, "push", "vpush"), list(set)),
        Op::Pop(set) => (many(set, "pop", "vpop"), list(set)),
        Op::Jump(Destination::Register(m)) => ("bx".into(), m.text()),
        Op::Call(Destination::Register(m)) => ("blx".into(), m.text()),
        Op::Jump(to) => ("b".into(), names.destination(to)),
        Op::Call(to) => ("bl".into(), names.destination(to)),
        Op::SystemCall => ("svc".into(), "#0".into()),
        Op::ThreadPointer(t) => ("mrc".into(), format!("p15, #0, {}, c13, c0, #3", t.text())),
        Op::Undefined => ("udf".into(), "#0".into()),
        Op::FloatBinary(op, d, n, m) => (format!("v{}.f64", lower(op)), join(&[&d, &n, &m])),
        Op::FloatUnary(FloatUnary::Move, d, m) => ("vmov.f64".into(), join(&[&d, &m])),
        Op::FloatUnary(FloatUnary::Negate, d, m) => ("vneg.f64".into(), join(&[&d, &m])),
        Op::FloatUnary(op, d, m) => (format!("v{}.f64", lower(op)), join(&[&d, &m])),
        Op::FloatImmediate(d, bits) => ("vmov.f64".into(), join(&[&d, &format!("#{:?}", f64::from_bits(bits))])),
        Op::FloatCompare(d, m) => ("vcmp.f64".into(), join(&[&d, &m])),
        Op::FloatCompareZero(d) => ("vcmp.f64".into(), join(&[&d, &0u32])),
        Op::FloatStatus(t) => ("vmrs".into(), t.text() + ", fpscr"),
        Op::JoinDouble(d, low, high) => ("vmov".into(), join(&[&d, &low, &high])),
        Op::FromHalf(t, d, half) => ("vmov".into(), join(&[&t, &single(d, half)])),
        Op::IntegerToDouble(d, m) => ("vcvt.f64.s32".into(), join(&[&d, &single(m, 0)])),
        Op::DoubleToInteger(d, m) => ("vcvt.s32.f64".into(), join(&[&single(d, 0), &m])),
    };
    let cond = if instruction.cond == Cond::Always { String::new() } else { lower(instruction.cond) };
    let (stem, types) = name.split_at(name.find('.').unwrap_or(name.len()));
    format!("{stem}{cond}{types} {operands}")
}

fn list(set: RegSet) -> String {
    format!("{{{}}}", Reg::all_in(set).map(|register| register.text()).collect::<Vec<_>>().join(", "))
}

fn join(operands: &[&dyn Text]) -> String {
    operands.iter().map(|operand| operand.text()).collect::<Vec<_>>().join(", ")
}

trait Text {
    fn text(&self) -> String;
}

impl Text for String {
    fn text(&self) -> String {
        self.clone()
    }
}

impl Text for u8 {
    fn text(&self) -> String {
        u32::from(*self).text()
    }
}

impl Text for u32 {
    fn text(&self) -> String {
        if *self < 1024 { format!("#{self}") } else { format!("#{self:#x}") }
    }
}

impl Text for Reg {
    fn text(&self) -> String {
        match *self {
            IP => "ip".into(),
            SP => "sp".into(),
            LR => "lr".into(),
            _ => format!("{}{}", if self.is_double() { 'd' } else { 'r' }, self.number()),
        }
    }
}

impl Text for Flexible {
    fn text(&self) -> String {
        match *self {
            Flexible::Immediate(number) => number.text(),
            Flexible::Shifted(m, _, 0) => m.text(),
            Flexible::Shifted(m, shift, count) => format!("{}, {} #{count}", m.text(), lower(shift)),
            Flexible::ShiftedBy(m, shift, count) => format!("{}, {} {}", m.text(), lower(shift), count.text()),
        }
    }
}

impl Text for Memory {
    fn text(&self) -> String {
        match *self {
            Memory::Offset(base, 0) => format!("[{}]", base.text()),
            Memory::Offset(base, offset) => format!("[{}, #{offset}]", base.text()),
            Memory::Advancing(base, offset) => format!("[{}, #{offset}]!", base.text()),
            Memory::Indexed(base, index, shift, count) => {
                format!("[{}]", join(&[&base, &Flexible::Shifted(index, shift, count)]))
            }
        }
    }
}
