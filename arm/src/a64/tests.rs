//! Checks the encoding and the text of every form of instruction against capstone.

use capstone::prelude::*;
use solder_risc::FloatBinary;

use super::A64;
use super::instruction::*;
use crate::backend::tests::{AT, agrees_with_capstone};

/// Every number that a logical instruction can hold.
fn bit_patterns() -> impl Iterator<Item = i64> {
    [2, 4, 8, 16, 32, 64].into_iter().flat_map(|period: u32| {
        let repeated = move |ones: u32| (0..64 / period).fold(0u64, |all, n| all | ((1 << ones) - 1) << (n * period));
        (1..period).flat_map(move |ones| (0..period).map(move |turn| repeated(ones).rotate_left(turn) as i64))
    })
}

fn arithmetic([a, b, c]: [Reg; 3]) -> Vec<Op> {
    let mut ops = vec![Op::copy(a, b), Op::copy(SP, b), Op::copy(a, SP), Op::copy(a, ZERO), Op::MoveNot(a, b)];
    ops.extend([Op::Alu(Alu::Subs, ZERO, SP, b.into()), Op::Alu(Alu::Sub, SP, SP, b.into())]);
    ops.extend([Op::Alu(Alu::Sub, a, ZERO, b.into()), Op::Alu(Alu::Add, a, ZERO, b.into())]);
    let mut lasts = vec![c.into()];
    for shift in [Shift::Lsl, Shift::Lsr, Shift::Asr] {
        lasts.extend([1, 63].map(|count| Last::Shifted(c, shift, count)));
        ops.extend([Op::Shift(shift, a, b, 1), Op::Shift(shift, a, b, 63), Op::ShiftBy(shift, a, b, c)]);
    }
    for alu in [Alu::And, Alu::Orr, Alu::Eor, Alu::Ands, Alu::Add, Alu::Adds, Alu::Sub, Alu::Subs] {
        let numbers = [0, 1, 4095, 0x1000, 0xff_f000, -5].into_iter().filter(|&number| alu.takes(number));
        for last in numbers.map(Last::from).chain(lasts.clone()) {
            ops.push(Op::Alu(alu, a, b, last));
            ops.extend(matches!(alu, Alu::Ands | Alu::Adds | Alu::Subs).then_some(Op::Alu(alu, ZERO, b, last)));
        }
    }
    for rest in [Rest::Inverted, Rest::Zeroed, Rest::Kept] {
        ops.extend((1..4).map(|quarter| Op::MoveQuarter(rest, a, 0x9abc, quarter)));
    }
    for sign in [Sign::Signed, Sign::Unsigned] {
        ops.extend([Op::MultiplyHigh, Op::Divide].map(|op| op(sign, a, b, c)));
    }
    ops.extend([
        Op::Multiply(a, b, c),
        Op::LeadingZeros(a, b),
        Op::ExtractBits(a, b, 3, 29),
        Op::ExtractBits(a, b, 62, 1),
    ]);
    ops.extend(Cond::TESTS.map(|cond| Op::Select(a, b, c, cond)));
    ops
}

fn transfers([a, b, c]: [Reg; 3], [x, y, _]: [Reg; 3]) -> Vec<Op> {
    let mut ops = Vec::new();
    for direction in [Direction::Load, Direction::Store] {
        for (size, t) in [
            (Size::Byte, a),
            (Size::Half, a),
            (Size::Single, a),
            (Size::Word, a),
            (Size::Word, ZERO),
            (Size::Double, x),
        ] {
            let offsets = [0, 8, 3, 255, -256, 4095 << size.scale()].map(|offset| Memory::Offset(b, offset));
            let others = [Memory::Offset(SP, 16), Memory::Indexed(SP, c, 0), Memory::Indexed(b, c, size.scale())];
            ops.extend(offsets.into_iter().chain(others).map(|memory| Op::Transfer(direction, size, t, memory)));
        }
        for offset in [0, 8, 504] {
            ops.extend([Op::TransferPair(direction, a, b, c, offset), Op::TransferPair(direction, x, y, SP, offset)]);
        }
    }
    ops
}

fn branches(a: Reg) -> Vec<Op> {
    let mut ops = vec![Op::ThreadPointer(R1), Op::SystemCall, Op::Undefined];
    for to in [Destination::Register(a), Destination::Label(Label(0x40)), Destination::Label(Label(0x700_0000))] {
        ops.extend([Op::Jump(to), Op::Call(to)]);
    }
    let on_registers =
        [Condition::Zero(a), Condition::BitSet(a, 0), Condition::BitSet(a, 31), Condition::BitSet(a, 63)];
    let on_registers = on_registers.into_iter().flat_map(|condition| [condition, condition.opposite()]);
    for condition in Cond::TESTS.map(Condition::Flags).into_iter().chain(on_registers) {
        let farthest = AT + (2 << condition.distance_bits()) - 4;
        ops.extend([
            Op::Branch(condition, Label(0x40)),
            Op::Branch(condition, Label(farthest)),
            Op::Skip(condition, 3),
        ]);
    }
    ops
}

fn doubles(a: Reg, [x, y, z]: [Reg; 3]) -> Vec<Op> {
    let mut ops = vec![Op::FloatCompare(x, y), Op::FloatCompare(x, ZERO), Op::Select(x, y, z, Cond::Mi)];
    ops.extend(
        [FloatBinary::Add, FloatBinary::Sub, FloatBinary::Mul, FloatBinary::Div].map(|op| Op::FloatBinary(op, x, y, z)),
    );
    ops.extend(
        [FloatUnary::Move, FloatUnary::Abs, FloatUnary::Negate, FloatUnary::Sqrt].map(|op| Op::FloatUnary(op, x, y)),
    );
    ops.extend([1.0f64, -2.0, 0.125, 31.0, 0.5, 10.0].map(|number| Op::FloatImmediate(x, number.to_bits())));
    ops.extend([Op::BitsToDouble(x, a), Op::BitsToDouble(x, ZERO), Op::DoubleToBits(a, x)]);
    ops.extend([Op::IntegerToDouble(x, a), Op::DoubleToInteger(a, x)]);
    ops
}

#[test]
fn capstone_reads_what_the_listing_shows() {
    let capstone = Capstone::new().arm64().mode(arch::arm64::ArchMode::Arm).build().unwrap();
    let mut samples: Vec<Op> = bit_patterns().map(|number| Op::Alu(Alu::And, R0, R1, number.into())).collect();
    for numbers in [[0, 1, 2], [30, 8, 17], [21, 29, 15]] {
        let (words, floats) = (numbers.map(Reg), numbers.map(|number| Reg(D0.0 + number)));
        samples.extend(
            [arithmetic(words), transfers(words, floats), branches(words[0]), doubles(words[0], floats)].concat(),
        );
    }
    agrees_with_capstone::<A64>(&capstone, samples);
}

#[test]
fn only_some_numbers_are_bit_patterns() {
    let all: std::collections::HashSet<i64> = bit_patterns().collect();
    for near in all.iter().flat_map(|number| (0..64).map(move |bit| number ^ 1 << bit)) {
        assert_eq!(bit_pattern(near).is_some(), all.contains(&near), "{near:#x}");
    }
}
