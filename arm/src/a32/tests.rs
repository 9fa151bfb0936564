//! Checks the encoding and the text of every form of instruction against capstone.

use capstone::prelude::*;
use solder_risc::FloatBinary;

use super::A32;
use super::instruction::*;
use crate::backend::tests::{AT, agrees_with_capstone};

fn samples() -> Vec<Op> {
    let mut ops = vec![Op::ThreadPointer(R1), Op::SystemCall];
    for [a, b, c, d] in [[0, 1, 2, 3], [14, 8, 7, 12], [5, 14, 11, 10]] {
        let [x, y, z] = [a, b, c].map(|number| Reg(D0.0 + number));
        let [a, b, c, d] = [a, b, c, d].map(Reg);
        let mut lasts = [0, 255, 0x3fc, 0x0004_0000, 0xf000_000f, 0xff00_0000].map(Flexible::Immediate).to_vec();
        lasts.push(c.into());
        for shift in [Shift::Lsl, Shift::Lsr, Shift::Asr] {
            lasts.extend([
                Flexible::Shifted(c, shift, 1),
                Flexible::Shifted(c, shift, 31),
                Flexible::ShiftedBy(c, shift, d),
            ]);
            for size in [Size::Byte, Size::Word] {
                ops.extend([Op::Load, Op::Store].map(|op| op(size, a, Memory::Indexed(b, c, shift, 9))));
            }
        }
        for last in lasts {
            for alu in [Alu::And, Alu::Eor, Alu::Sub, Alu::Rsb, Alu::Add, Alu::Adc, Alu::Orr, Alu::Bic] {
                ops.extend([Op::Alu, Op::AluSettingFlags].map(|op| op(alu, a, b, last)));
            }
            ops.extend(
                [Comparison::Tst, Comparison::Teq, Comparison::Cmp, Comparison::Cmn].map(|it| Op::Compare(it, a, last)),
            );
            ops.extend([Op::Move(a, last), Op::MoveNot(a, last)]);
        }
        for (size, t) in [(Size::Byte, a), (Size::Half, a), (Size::Word, a), (Size::Double, x)] {
            let far = size.offset_mask() as i32;
            for offset in [0, 4, -20, far, -far] {
                ops.extend([Op::Load, Op::Store].map(|op| op(size, t, Memory::Offset(b, offset))));
            }
        }
        ops.extend([
            Op::Load(Size::Word, a, Memory::Advancing(b, 8)),
            Op::Store(Size::Word, a, Memory::Advancing(b, -8)),
        ]);
        ops.extend([Op::MoveLow, Op::MoveHigh].map(|op| op(a, Wide::Number(0x9abc_def1))));
        ops.extend([AT + 4, AT + 12, AT + 4100].map(|to| Op::LoadLiteral(a, Label(to))));
        for sign in [Sign::Signed, Sign::Unsigned] {
            ops.extend([Op::MultiplyLong(sign, a, b, c, d), Op::Divide(sign, a, b, c), Op::MultiplyAddTwo(a, b, c, d)]);
        }
        ops.extend([
            Op::Multiply(a, b, c),
            Op::LeadingZeros(a, b),
            Op::ExtractBits(a, b, 3, 29),
            Op::ExtractBits(a, b, 31, 1),
        ]);
        for set in [a.bit() | c.bit() | d.bit(), 0x7fff << D0.0, 0b111000 << D0.0] {
            ops.extend([Op::LoadMany(b, set), Op::StoreMany(b, set), Op::Push(set), Op::Pop(set)]);
        }
        for to in [Destination::Register(a), Destination::Label(Label(0x40)), Destination::Label(Label(0x2_0000))] {
            ops.extend([Op::Jump(to), Op::Call(to)]);
        }
        ops.extend(
            [FloatBinary::Add, FloatBinary::Sub, FloatBinary::Mul, FloatBinary::Div]
                .map(|op| Op::FloatBinary(op, x, y, z)),
        );
        ops.extend(
            [FloatUnary::Move, FloatUnary::Abs, FloatUnary::Negate, FloatUnary::Sqrt]
                .map(|op| Op::FloatUnary(op, x, y)),
        );
        ops.extend([1.0f64, -2.0, 0.125, 31.0, 0.5, 10.0].map(|number| Op::FloatImmediate(x, number.to_bits())));
        ops.extend([Op::FloatCompare(x, y), Op::FloatCompareZero(x), Op::FloatStatus(a), Op::JoinDouble(x, a, b)]);
        ops.extend([
            Op::FromHalf(a, y, 0),
            Op::FromHalf(a, y, 1),
            Op::IntegerToDouble(x, y),
            Op::DoubleToInteger(x, y),
        ]);
    }
    ops
}

#[test]
fn capstone_reads_what_the_listing_shows() {
    let capstone = Capstone::new().arm().mode(arch::arm::ArchMode::Arm).build().unwrap();
    let conditional = samples().into_iter().zip(Cond::TESTS.into_iter().cycle()).map(|(op, cond)| op.when(cond));
    agrees_with_capstone::<A32>(
        &capstone,
        samples().into_iter().chain([Op::Undefined]).map(Instruction::from).chain(conditional),
    );
}

#[test]
fn only_some_doubles_have_a_short_form() {
    for number in [0.0, 0.1, 32.0, 0.0625, 1.03125, f64::INFINITY, f64::NAN] {
        assert_eq!(short_double(number.to_bits()), None, "{number}");
    }
}
