//! Cuts the text into lines of tokens. A statement never spans lines.

use super::ParseError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What lies between double quotes, with its escapes.
    Quoted(&'a str),
    Integer(i64),
    Double(f64),
    Sign(&'a str),
}

/// The tokens of one line, and how many have been taken.
#[derive(Clone)]
pub struct Line<'a> {
    pub number: usize,
    tokens: Vec<(Token<'a>, &'a str)>,
    taken: usize,
}

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The lines that hold something besides a comment.
pub fn lines(text: &str) -> Result<Vec<Line<'_>>, ParseError> {
    let mut lines = Vec::new();
    for (index, source) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let mut line = Line { number: index + 1, tokens: Vec::new(), taken: 0 };
        let mut rest = source.trim_start();
        while !rest.is_empty() && !rest.starts_with(';') {
            let (token, length) = token(rest).map_err(|message| line.error(message))?;
            line.tokens.push((token, &rest[..length]));
            rest = rest[length..].trim_start();
        }
        if !line.tokens.is_empty() {
            lines.push(line);
        }
    }
    Ok(lines)
}

fn token(text: &str) -> Result<(Token<'_>, usize), String> {
    let bytes = text.as_bytes();
    if text.strip_prefix('-').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit()) {
        let is_hex = text.trim_start_matches('-').starts_with("0x");
        let continues = |at: usize| {
            is_word_character(bytes[at].into()) || bytes[at] == b'.' || (!is_hex && bytes[at - 1..=at] == *b"e-")
        };
        let length = (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len());
        let token = number(&text[..length]).ok_or_else(|| format!("`{}` is not a number", &text[..length]))?;
        Ok((token, length))
    } else if text.starts_with(is_word_character) {
        let length = text.find(|character| !is_word_character(character) && character != '.').unwrap_or(text.len());
        Ok((Token::Word(&text[..length]), length))
    } else if bytes[0] == b'"' {
        let mut at = 1;
        while *bytes.get(at).ok_or("this name has no closing quote")? != b'"' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        Ok((Token::Quoted(&text[1..at]), at + 1))
    } else {
        let is_pair = text.starts_with("->") || text.starts_with("<<");
        let length = if is_pair { 2 } else { text.ceil_char_boundary(1) };
        Ok((Token::Sign(&text[..length]), length))
    }
}

fn number(text: &str) -> Option<Token<'static>> {
    let text = text.replace('_', "");
    match text.split_once("0x") {
        Some(("", digits)) => Some(Token::Integer(u64::from_str_radix(digits, 16).ok()? as i64)),
        Some(("-", digits)) => Some(Token::Integer((u64::from_str_radix(digits, 16).ok()? as i64).wrapping_neg())),
        _ if text.contains(['.', 'e']) => text.parse().ok().map(Token::Double),
        _ => text.parse().ok().map(Token::Integer),
    }
}

impl<'a> Line<'a> {
    pub fn peek(&self) -> Option<Token<'a>> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.taken + ahead).map(|&(token, _)| token)
    }

    pub fn ends_with(&self, sign: &str) -> bool {
        self.tokens.last().is_some_and(|&(_, source)| source == sign)
    }

    /// Takes the next token if it is this word or sign.
    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.tokens.get(self.taken).is_some_and(|&(_, source)| source == text);
        self.taken += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), ParseError> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes the next token if `read` makes something of it.
    pub fn take<T>(&mut self, what: &str, read: impl FnOnce(Token<'a>) -> Option<T>) -> Result<T, ParseError> {
        let found = self.peek().and_then(read).ok_or_else(|| self.expected(what))?;
        self.taken += 1;
        Ok(found)
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str, ParseError> {
        self.take(what, |token| if let Token::Word(word) = token { Some(word) } else { None })
    }

    pub fn integer<T: TryFrom<i64>>(&mut self, what: &str) -> Result<T, ParseError> {
        self.take(what, |token| if let Token::Integer(number) = token { number.try_into().ok() } else { None })
    }

    /// A word, or anything in quotes.
    pub fn name(&mut self) -> Result<String, ParseError> {
        self.take("a name", |token| match token {
            Token::Word(word) => Some(word.to_owned()),
            Token::Quoted(text) => Some(unescape(text)),
            _ => None,
        })
    }

    pub fn finish(&self) -> Result<(), ParseError> {
        if self.peek().is_none() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        self.error(match self.tokens.get(self.taken) {
            Some((_, source)) => format!("expected {what}, found `{source}`"),
            None => format!("expected {what} at the end of the line"),
        })
    }

    pub fn error(&self, message: String) -> ParseError {
        ParseError { line: self.number, message }
    }
}

/// Writes a name so that `Line::name` reads it back.
pub fn quote(name: &str) -> String {
    if name.chars().all(is_word_character) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    let mut name = String::new();
    while let Some(character) = characters.next() {
        name.extend(match character {
            '\\' => characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
            _ => Some(character),
        });
    }
    name
}
