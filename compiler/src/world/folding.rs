//! Arithmetic on literals and constants, at compile time.

use solder_sol::{Arguments, Expr, Kind, Name, Send, Sol};

use super::ConstantValue::{self, Float, Integer};
use super::binding::is_operator;

pub fn sole_argument(send: &Send) -> Option<&Expr> {
    match &send.arguments {
        Arguments::Listed { positional, keywords } if positional.len() == 1 && keywords.is_empty() => {
            positional.first()
        }
        _ => None,
    }
}

/// What an expression is if Integer and Float have their own `operators`, which it lists.
/// `constant` is asked about each constant that is mentioned.
pub fn evaluate(
    sol: &Sol,
    expression: &Expr,
    constant: &mut dyn FnMut(&Expr) -> Option<ConstantValue>,
    operators: &mut Vec<Name>,
) -> Option<ConstantValue> {
    match &expression.kind {
        Kind::Integer(number) => Some(Integer((*number).into())),
        Kind::BigInteger { negative, magnitude } if magnitude.len() < 16 => {
            let number = magnitude.iter().rev().fold(0, |number, &byte| number << 8 | i128::from(byte));
            Some(Integer(if *negative { -number } else { number }))
        }
        Kind::Float(number) => Some(Float(*number)),
        Kind::Symbol(name) => Some(ConstantValue::Symbol(*name)),
        Kind::Constant { .. } | Kind::Object => constant(expression),
        Kind::Send(send) if send.block.is_none() => {
            let operator = sol.names.text(send.name);
            let Arguments::Listed { positional, keywords } = &send.arguments else { return None };
            if !keywords.is_empty() || !(is_operator(operator) || operator == "**") {
                return None;
            }
            operators.push(send.name);
            let operands = std::iter::once(&send.receiver).chain(positional);
            let operands: Option<Vec<_>> =
                operands.map(|operand| evaluate(sol, operand, constant, operators)).collect();
            fold(operator, &operands?)
        }
        _ => None,
    }
}

fn fold(operator: &str, operands: &[ConstantValue]) -> Option<ConstantValue> {
    Some(match (operator, operands) {
        ("-@", &[Integer(a)]) => Integer(a.checked_neg()?),
        ("~", &[Integer(a)]) => Integer(!a),
        ("+", &[Integer(a), Integer(b)]) => Integer(a.checked_add(b)?),
        ("-", &[Integer(a), Integer(b)]) => Integer(a.checked_sub(b)?),
        ("*", &[Integer(a), Integer(b)]) => Integer(a.checked_mul(b)?),
        ("/", &[Integer(a), Integer(b @ 1..)]) => Integer(a.div_euclid(b)),
        ("%", &[Integer(a), Integer(b @ 1..)]) => Integer(a.rem_euclid(b)),
        ("**", &[Integer(a), Integer(b @ 0..127)]) => Integer(a.checked_pow(b as u32)?),
        ("<<", &[Integer(a), Integer(b @ 0..126)]) => Integer(a.checked_mul(1 << b)?),
        (">>", &[Integer(a), Integer(b @ 0..127)]) => Integer(a >> b),
        ("&", &[Integer(a), Integer(b)]) => Integer(a & b),
        ("|", &[Integer(a), Integer(b)]) => Integer(a | b),
        ("^", &[Integer(a), Integer(b)]) => Integer(a ^ b),
        ("-@", &[Float(a)]) => Float(-a),
        ("+", &[Float(a), Float(b)]) => Float(a + b),
        ("-", &[Float(a), Float(b)]) => Float(a - b),
        ("*", &[Float(a), Float(b)]) => Float(a * b),
        ("/", &[Float(a), Float(b)]) => Float(a / b),
        (_, &[Float(a), Integer(b)]) => fold(operator, &[Float(a), Float(b as f64)])?,
        (_, &[Integer(a), Float(b)]) => fold(operator, &[Float(a as f64), Float(b)])?,
        _ => return None,
    })
}
