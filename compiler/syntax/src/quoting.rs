//! What the opener of a string-like literal says about the text that follows it.

use crate::source::FOREIGN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    String,
    Symbol,
    Command,
    Regexp,
    Words,
    Symbols,
}

#[derive(Clone, Copy, Debug)]
pub struct Quoting {
    pub kind: LiteralKind,
    /// Escapes and `#{}` are live.
    pub interpolates: bool,
    /// The opening and closing bytes, which differ for brackets. A heredoc has none.
    pub delimiters: Option<(u8, u8)>,
}

impl Quoting {
    /// Reads an opener such as `"`, `:'` or `%w[` from the start of `text`, and gives its length.
    pub fn read(text: &[u8]) -> Option<(Quoting, usize)> {
        let (kind, interpolates, length) = match text {
            [b'"', ..] => (LiteralKind::String, true, 1),
            [b'\'', ..] => (LiteralKind::String, false, 1),
            [b'`', ..] => (LiteralKind::Command, true, 1),
            [b'/', ..] => (LiteralKind::Regexp, true, 1),
            [b':', quote @ (b'"' | b'\''), ..] => (LiteralKind::Symbol, *quote == b'"', 2),
            [b'%', letter @ (b'q' | b'Q'), ..] => (LiteralKind::String, *letter == b'Q', 3),
            [b'%', letter @ (b'w' | b'W'), ..] => (LiteralKind::Words, *letter == b'W', 3),
            [b'%', letter @ (b'i' | b'I'), ..] => (LiteralKind::Symbols, *letter == b'I', 3),
            [b'%', b's', ..] => (LiteralKind::Symbol, false, 3),
            [b'%', b'x', ..] => (LiteralKind::Command, true, 3),
            [b'%', b'r', ..] => (LiteralKind::Regexp, true, 3),
            [b'%', ..] => (LiteralKind::String, true, 2),
            _ => return None,
        };
        let length = length + usize::from(text.get(length - 1..)?.starts_with(b"\r\n"));
        let open = *text.get(length - 1)?;
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            b'<' => b'>',
            _ if open.is_ascii_alphanumeric() || open == FOREIGN => return None,
            _ if is_space(open) && matches!(kind, LiteralKind::Words | LiteralKind::Symbols) => return None,
            _ => open,
        };
        Some((Quoting { kind, interpolates, delimiters: Some((open, close)) }, length))
    }

    pub fn is_list(self) -> bool {
        matches!(self.kind, LiteralKind::Words | LiteralKind::Symbols)
    }

    pub fn is_delimiter(self, byte: u8) -> bool {
        self.delimiters.is_some_and(|(open, close)| byte == open || byte == close)
    }
}

/// `<<A`, `<<-"A"`, `<<~'A'`
#[derive(Clone, Copy, Debug)]
pub struct HeredocOpener {
    pub quoting: Quoting,
    /// The terminator may be indented.
    pub indented: bool,
    /// `<<~`: the lines lose the indentation that they share.
    pub squiggly: bool,
    /// The offsets of the terminator's name.
    pub name: (usize, usize),
    pub end: usize,
}

impl HeredocOpener {
    pub fn read(text: &[u8], at: usize) -> Option<HeredocOpener> {
        let marker = *text[at..].strip_prefix(b"<<")?.first()?;
        let indented = matches!(marker, b'-' | b'~');
        let start = at + 2 + usize::from(indented);
        let quote = *text.get(start)?;
        let (name, end) = if matches!(quote, b'"' | b'\'' | b'`') {
            let close = start + 1 + text[start + 1..].iter().position(|&byte| byte == quote || byte == b'\n')?;
            (text[close] == quote).then_some(((start + 1, close), close + 1))?
        } else {
            let end = start + text[start..].iter().take_while(|&&byte| is_name_byte(byte)).count();
            (end > start).then_some(((start, end), end))?
        };
        let kind = if quote == b'`' { LiteralKind::Command } else { LiteralKind::String };
        let quoting = Quoting { kind, interpolates: quote != b'\'', delimiters: None };
        Some(HeredocOpener { quoting, indented, squiggly: marker == b'~', name, end })
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= FOREIGN
}

pub fn is_name_start(byte: u8) -> bool {
    is_name_byte(byte) && !byte.is_ascii_digit()
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
