//! Backslash escapes, and the value of a literal's text.

use crate::SyntaxError;
use crate::ast::{Span, Text};
use crate::quoting::{LiteralKind, Quoting, is_space};
use crate::source::{Encoding, FOREIGN, Source};

pub enum Escape {
    Byte(u8),
    Unicode(Vec<char>),
    /// A backslash that means nothing: the character after it stands for itself.
    Redundant,
}

/// Reads the escape whose backslash is at `at`, and gives the offset after it.
pub fn read(text: &[u8], at: usize) -> Result<(Escape, usize), &'static str> {
    match text.get(at + 1) {
        Some(b'u') => unicode(text, at + 2).map(|(characters, end)| (Escape::Unicode(characters), end)),
        Some(&FOREIGN | 1) => Ok((Escape::Redundant, at + 1)),
        _ => byte_escape(text, at + 1, false, false).map(|(byte, end)| (Escape::Byte(byte), end)),
    }
}

fn digits(text: &[u8], at: usize, radix: u32, most: usize) -> (u32, usize) {
    let found = text[at..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    found.fold((0, at), |(value, end), digit| (value * radix + digit, end + 1))
}

fn byte_escape(text: &[u8], at: usize, in_control: bool, in_meta: bool) -> Result<(u8, usize), &'static str> {
    const INVALID: &str = "this escape sequence is not valid";
    let operand = |at: usize, in_control, in_meta| match text.get(at) {
        Some(b'\\') if text.get(at + 1) != Some(&b'u') => byte_escape(text, at + 1, in_control, in_meta),
        None | Some(b'\\' | &FOREIGN) => Err(INVALID),
        Some(&byte) => Ok((byte, at + 1)),
    };
    let control = |at: usize| match text.get(at) {
        _ if in_control => Err(INVALID),
        Some(b'?') => Ok((0x7f, at + 1)),
        _ => operand(at, true, in_meta).map(|(byte, end)| (byte & 0x9f, end)),
    };
    let byte = match text[at..] {
        [] | [FOREIGN, ..] => return Err(INVALID),
        [b'0'..=b'7', ..] => {
            let (value, end) = digits(text, at, 8, 3);
            return Ok((value as u8, end));
        }
        [b'x', ..] => {
            let (value, end) = digits(text, at + 1, 16, 2);
            return if end > at + 1 { Ok((value as u8, end)) } else { Err("`\\x` needs a hexadecimal digit after it") };
        }
        [b'c', ..] => return control(at + 1),
        [b'C', b'-', ..] => return control(at + 2),
        [b'M', b'-', ..] if !in_meta => return operand(at + 2, in_control, true).map(|(byte, end)| (byte | 0x80, end)),
        [b'C' | b'M', ..] => return Err(INVALID),
        [b'\r', b'\n', ..] => return Ok((b'\n', at + 2)),
        [b'a', ..] => 7,
        [b'b', ..] => 8,
        [b't', ..] => b'\t',
        [b'n', ..] => b'\n',
        [b'v', ..] => 11,
        [b'f', ..] => 12,
        [b'r', ..] => b'\r',
        [b'e', ..] => 27,
        [b's', ..] => b' ',
        [other, ..] => other,
    };
    Ok((byte, at + 1))
}

/// What follows `\u`: four digits, or a list in braces.
fn unicode(text: &[u8], mut at: usize) -> Result<(Vec<char>, usize), &'static str> {
    const INVALID: &str = "this Unicode escape is not valid";
    let character = |value| char::from_u32(value).ok_or("this is not a Unicode code point");
    if text.get(at) != Some(&b'{') {
        let (value, end) = digits(text, at, 16, 4);
        return if end == at + 4 { Ok((vec![character(value)?], end)) } else { Err(INVALID) };
    }
    at += 1;
    let mut characters = Vec::new();
    loop {
        at += text[at..].iter().take_while(|&&byte| is_space(byte) && byte != b'\n').count();
        if text.get(at) == Some(&b'}') {
            return Ok((characters, at + 1));
        }
        let (value, end) = digits(text, at, 16, 7);
        if !(1..=6).contains(&(end - at)) {
            return Err(INVALID);
        }
        characters.push(character(value)?);
        at = end;
    }
}

/// The value of the stretch of literal text at `span`.
pub fn resolve(source: &Source, span: Span, quoting: Quoting) -> Result<Text, SyntaxError> {
    let raw = &source.bytes[span.range()];
    let invalid = match source.encoding {
        Encoding::Utf8 => str::from_utf8(raw).err().map(|error| error.valid_up_to()),
        Encoding::Ascii => raw.iter().position(|byte| !byte.is_ascii()),
        _ => None,
    };
    if let Some(at) = invalid.map(|offset| span.start as usize + offset) {
        return Err(SyntaxError::new(Span::new(at, at + 1), "this byte is not valid in the file's encoding"));
    }

    let text = &source.text.as_bytes()[..span.end as usize];
    let mut value = Text { bytes: Vec::with_capacity(raw.len()), forced_utf8: false };
    let mut has_high_byte = !raw.is_ascii();
    let mut at = span.start as usize;
    while at < text.len() {
        let escape = |at| read(text, at).map_err(|message| SyntaxError::new(Span::new(at, at + 2), message));
        match text[at..] {
            [b'\r', b'\n', ..] => at += 1,
            [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] if quoting.interpolates || quoting.is_list() => {
                at += if text[at + 1] == b'\r' { 3 } else { 2 };
                if quoting.is_list() {
                    value.bytes.push(b'\n');
                }
            }
            [b'\\', next, ..] if quoting.kind == LiteralKind::Regexp => {
                if matches!(next, b'c' | b'C' | b'M')
                    && let (Escape::Byte(byte), end) = escape(at)?
                {
                    value.bytes.extend(format!("\\x{byte:02X}").bytes());
                    at = end;
                    continue;
                }
                if matches!(next, b'x' | b'u') {
                    escape(at)?;
                }
                // An escaped terminator loses its backslash, unless the regexp engine needs it. So does
                // a character beyond ASCII.
                let is_terminator = quoting.delimiters.is_some_and(|(_, close)| close == next);
                let skipped = usize::from(next == FOREIGN || is_terminator && !b"$)*+.>?]^|}".contains(&next));
                value.bytes.extend(&source.bytes[at + skipped..at + 2]);
                at += 2;
            }
            [b'\\', _, ..] if quoting.interpolates => {
                let (escape, end) = escape(at)?;
                match escape {
                    Escape::Byte(byte) => {
                        has_high_byte |= !byte.is_ascii();
                        value.bytes.push(byte);
                    }
                    Escape::Unicode(characters) => {
                        value.forced_utf8 |= !characters.iter().all(char::is_ascii);
                        value.bytes.extend(String::from_iter(characters).bytes());
                    }
                    Escape::Redundant => {}
                }
                at = end;
            }
            [b'\\', next, ..]
                if quoting.delimiters.is_some()
                    && (next == b'\\' || quoting.is_delimiter(next) || quoting.is_list() && is_space(next)) =>
            {
                value.bytes.push(next);
                at += 2;
            }
            _ => {
                value.bytes.push(source.bytes[at]);
                at += 1;
            }
        }
    }
    if value.forced_utf8 && has_high_byte && source.encoding != Encoding::Utf8 {
        return Err(SyntaxError::new(span, "this literal mixes a Unicode escape with text in the file's encoding"));
    }
    Ok(value)
}
