//! Replaces `Pack` and `Part`, which exist for the other passes alone, and on 64 bits `MultiplyAddHigh`,
//! for which there is no instruction.

use super::edit::{Substitution, any_instruction, build, split_block};
use super::tidy;
use crate::*;

pub fn run(function: &mut Function, runtime: &Runtime) -> bool {
    let is_lacking = |op| op == Op::MultiplyAddHigh && runtime.layout.word_bits() == 64;
    if !any_instruction(function, |op| matches!(op, Op::Pack(_) | Op::Part) || is_lacking(op)) {
        return false;
    }
    let mut substitution = Substitution::default();
    for id in function.reverse_postorder() {
        for index in (0..function.block(id).instructions.len()).rev() {
            match &function.block(id).instructions[index] {
                Instruction { op: Op::Part, operands, result: Some(result), .. } => {
                    substitution.set(*result, operands[2])
                }
                Instruction { op: Op::Pack(_), .. } => expand_pack(function, id, index, runtime),
                &Instruction { op, result: Some(result), .. } if is_lacking(op) => {
                    substitution.set(result, expand_product(function, id, index));
                }
                _ => {}
            }
        }
    }
    substitution.apply(function);
    tidy::run(function);
    false
}

/// Tags a number that is small, and calls the function for any other.
fn expand_pack(function: &mut Function, block: BlockId, index: usize, runtime: &Runtime) {
    let rest = split_block(function, block, index + 1);
    let Some(Instruction { op: Op::Pack(make), operands, result: Some(result), position }) =
        function.block_mut(block).instructions.pop()
    else {
        unreachable!("the block was split after a pack")
    };
    function.block_mut(rest).parameters.push(result);
    let (small, large) = (function.add_block(), function.add_block());
    build(function, block, |builder| {
        builder.position = position;
        let (low, high, sign) = (operands[0], operands[1], operands[2]);
        let (count, zero) = (builder.word(i64::from(runtime.layout.word_bits()) - 2), builder.word(0));
        let leading = builder.binary(Binary::ShiftRight, low, count);
        let [first, second] = [leading, high].map(|word| builder.binary(Binary::Xor, word, sign));
        let excess = builder.binary(Binary::Or, first, second);
        builder.end(End::Branch(Test::Equal), &[excess, zero], [small.into(), large.into()]);
        for (arm, op, operands) in
            [(small, Op::Unary(Unary::Tag), &operands[..1]), (large, Op::Call(Callee::Direct(make)), &operands[..])]
        {
            builder.block = arm;
            let value = builder.emit(op, operands, Repr::Value);
            builder.end(End::Jump, &[], [Edge { target: rest, arguments: Values::from_slice(&[value]) }]);
        }
    });
}

/// Quarters of the three parts of the lower word add up without wrapping, and miss a quarter of their
/// sum by less than three.
fn expand_product(function: &mut Function, block: BlockId, index: usize) -> Value {
    let rest = split_block(function, block, index + 1);
    let Instruction { operands, position, .. } = function.block_mut(block).instructions.remove(index);
    build(function, block, |builder| {
        builder.position = position;
        let (two, three, top) = (builder.word(2), builder.word(3), builder.word(62));
        let low = builder.binary(Binary::Mul, operands[0], operands[1]);
        let (mut sum, mut quarters) = (low, builder.binary(Binary::ShiftRightUnsigned, low, two));
        let zero = builder.word(0);
        for &addend in operands[2..].iter().filter(|&&addend| addend != zero) {
            let quarter = builder.binary(Binary::ShiftRightUnsigned, addend, two);
            (sum, quarters) =
                (builder.binary(Binary::Add, sum, addend), builder.binary(Binary::Add, quarters, quarter));
        }
        let kept = builder.binary(Binary::ShiftRightUnsigned, sum, two);
        let lost = builder.binary(Binary::Sub, quarters, kept);
        let lost = builder.binary(Binary::Add, lost, three);
        let carries = builder.binary(Binary::ShiftRightUnsigned, lost, top);
        let high = builder.binary(Binary::MulHighUnsigned, operands[0], operands[1]);
        let result = builder.binary(Binary::Add, high, carries);
        builder.end(End::Jump, &[], [rest.into()]);
        result
    })
}
