//! The values of numeric literals.

use super::{Result, error};
use crate::ast::{Integer, NodeKind, Span};

pub fn number(text: &str, span: Span) -> Result<NodeKind> {
    if let Some(real) = text.strip_suffix('i') {
        return Ok(NodeKind::Imaginary(Box::new(number(real, span)?.at(span))));
    }
    let negative = text.starts_with('-');
    let text = text.trim_start_matches(['-', '+']).replace('_', "").to_ascii_lowercase();
    if let Some(exact) = text.strip_suffix('r') {
        let (numerator, places) = match exact.split_once('.') {
            Some((whole, fraction)) => (integer(&[whole, fraction].concat(), 10, negative, span)?, fraction.len()),
            None => (prefixed_integer(exact, negative, span)?, 0),
        };
        return Ok(NodeKind::Rational {
            numerator,
            denominator: integer(&format!("1{}", "0".repeat(places)), 10, false, span)?,
        });
    }
    if text.contains(['.', 'e'])
        && let Ok(magnitude) = text.parse::<f64>()
    {
        return Ok(NodeKind::Float(if negative { -magnitude } else { magnitude }));
    }
    prefixed_integer(&text, negative, span).map(NodeKind::Integer)
}

fn prefixed_integer(text: &str, negative: bool, span: Span) -> Result<Integer> {
    let (radix, prefix_length) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, 2),
        [b'0', b'd', ..] => (10, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'b', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    integer(&text[prefix_length..], radix, negative, span)
}

fn integer(digits: &str, radix: u32, negative: bool, span: Span) -> Result<Integer> {
    if let Ok(magnitude) = u64::from_str_radix(digits, radix)
        && let Ok(value) = i64::try_from(if negative { -i128::from(magnitude) } else { magnitude.into() })
    {
        return Ok(Integer::Small(value));
    }
    let mut magnitude = Vec::new();
    for digit in digits.chars() {
        let Some(value) = digit.to_digit(radix) else {
            return error(span, format!("`{digit}` is not a digit in base {radix}"));
        };
        let mut carry = u64::from(value);
        for limb in &mut magnitude {
            carry += u64::from(*limb) * u64::from(radix);
            *limb = carry as u32;
            carry >>= 32;
        }
        magnitude.extend((carry != 0).then_some(carry as u32));
    }
    Ok(Integer::Big { negative, magnitude })
}
