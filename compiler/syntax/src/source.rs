//! A source file as bytes: its byte order mark, magic comments and encoding.
//!
//! pest reads only UTF-8, and a Ruby file need not be that. So the grammar sees a copy in which
//! every byte of a non-ASCII character is `FOREIGN`. Offsets are the same in both.

use std::rc::Rc;

use crate::SyntaxError;
use crate::ast::Span;

pub const FOREIGN: u8 = 0x7f;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Default)]
pub struct Source {
    pub bytes: Rc<[u8]>,
    /// The ASCII copy.
    pub text: Rc<str>,
    /// Just past the byte order mark.
    pub start: usize,
    pub encoding: Encoding,
    pub encoding_name: Option<String>,
    pub frozen_string_literal: Option<bool>,
}

/// Encodings by how they divide bytes into characters, which is all that parsing needs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Ascii,
    SingleByte,
    /// Every byte of a longer character is beyond ASCII.
    Euc,
    ShiftJis,
    /// The second byte of a character may look like ASCII.
    DoubleByte,
}

impl Encoding {
    fn named(name: &str) -> Option<Encoding> {
        let name = name.to_ascii_lowercase();
        let name = ["-unix", "-dos", "-mac"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
        let numbered = |prefix: &str, numbers: &[u16]| {
            name.strip_prefix(prefix).and_then(|number| number.parse().ok()).is_some_and(|n| numbers.contains(&n))
        };
        let iso_parts = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16];
        let windows_pages = [874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258];
        let ibm_pages = [437, 720, 737, 775, 850, 852, 855, 857, 860, 861, 862, 863, 864, 865, 866, 869];
        Some(match name {
            "utf-8" | "utf8" | "cp65001" | "utf-8-hfs" | "utf8-docomo" | "utf8-kddi" | "utf8-softbank" | "cesu-8"
            | "locale" | "external" | "filesystem" => Encoding::Utf8,
            "us-ascii" | "ascii" | "ansi_x3.4-1968" | "646" => Encoding::Ascii,
            "binary" | "ascii-8bit" | "koi8-r" | "koi8-u" | "cp878" | "tis-620" | "gb1988" | "maccenteuro"
            | "maccroatian" | "maccyrillic" | "macgreek" | "maciceland" | "macroman" | "macromania" | "macthai"
            | "macturkish" | "macukraine" => Encoding::SingleByte,
            "euc-jp"
            | "eucjp"
            | "eucjp-ms"
            | "euc-jp-ms"
            | "euc-jis-2004"
            | "euc-jisx0213"
            | "cp51932"
            | "euc-kr"
            | "euckr"
            | "euc-cn"
            | "euccn"
            | "euc-tw"
            | "euctw"
            | "gb2312"
            | "gb12345"
            | "emacs-mule"
            | "stateless-iso-2022-jp"
            | "stateless-iso-2022-jp-kddi" => Encoding::Euc,
            "shift_jis" | "sjis" | "windows-31j" | "cp932" | "cswindows31j" | "pck" | "macjapanese" | "macjapan"
            | "sjis-docomo" | "sjis-kddi" | "sjis-softbank" => Encoding::ShiftJis,
            "big5" | "big5-hkscs" | "big5-hkscs:2008" | "big5-uao" | "cp950" | "cp951" | "gbk" | "cp936"
            | "gb18030" | "cp949" => Encoding::DoubleByte,
            _ if numbered("iso-8859-", &iso_parts)
                || numbered("iso8859-", &iso_parts)
                || numbered("windows-", &windows_pages)
                || numbered("cp", &windows_pages)
                || numbered("ibm", &ibm_pages)
                || numbered("cp", &ibm_pages) =>
            {
                Encoding::SingleByte
            }
            _ => return None,
        })
    }

    /// The length of the character whose first byte is `lead`.
    pub fn width(self, lead: u8) -> usize {
        match (self, lead) {
            (Encoding::Utf8, 0xc0..) => lead.leading_ones().min(4) as usize,
            (Encoding::Euc, 0x8f) => 3,
            (Encoding::Euc | Encoding::DoubleByte, 0x81..) | (Encoding::ShiftJis, 0x81..=0x9f | 0xe0..) => 2,
            _ => 1,
        }
    }
}

impl Source {
    pub fn new(bytes: &[u8]) -> Result<Source, SyntaxError> {
        if bytes.len() > crate::MAX_BYTES {
            return Err(SyntaxError::new(Span::default(), "this file is too large"));
        }
        let start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut source = Source { bytes: bytes.into(), start, ..Source::default() };
        source.read_magic_comments(bytes)?;
        source.text = mask(bytes, start, source.encoding).into();
        Ok(source)
    }

    /// Magic comments count only before the first token, and `encoding` only on the first line
    /// that is not a shebang.
    fn read_magic_comments(&mut self, bytes: &[u8]) -> Result<(), SyntaxError> {
        let encoding_line = usize::from(bytes[self.start..].starts_with(b"#!"));
        let (mut offset, mut in_document) = (self.start, false);
        for (number, line) in bytes[self.start..].split_inclusive(|&byte| byte == b'\n').enumerate() {
            let span = Span::new(offset, offset + line.trim_ascii_end().len());
            offset += line.len();
            if in_document || line.starts_with(b"=begin") {
                in_document = !line.starts_with(b"=end");
                continue;
            }
            let comment = match line.trim_ascii() {
                [] => continue,
                [b'#', comment @ ..] => String::from_utf8_lossy(comment),
                _ => break,
            };
            if number == encoding_line
                && let Some(name) = encoding_name(&comment)
            {
                let unknown =
                    || SyntaxError::new(span, format!("`{name}` is not an encoding that Ruby source can be in"));
                self.encoding = Encoding::named(name).ok_or_else(unknown)?;
                self.encoding_name = Some(name.to_owned());
            }
            self.frozen_string_literal = frozen_string_literal(&comment).or(self.frozen_string_literal);
        }
        Ok(())
    }

    /// Whether the name at `at` starts with a capital letter.
    pub fn is_capital(&self, at: usize) -> bool {
        match self.bytes.get(at) {
            Some(0x80..) if self.encoding == Encoding::Utf8 => {
                let window = &self.bytes[at..self.bytes.len().min(at + 4)];
                let first = window.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
                // The second test takes in title-case letters such as `ǅ`.
                first.is_some_and(|letter| letter.is_uppercase() || letter.to_lowercase().ne([letter]))
            }
            byte => byte.is_some_and(u8::is_ascii_uppercase),
        }
    }
}

fn mask(bytes: &[u8], start: usize, encoding: Encoding) -> String {
    let mut masked: Vec<u8> = bytes.iter().map(|&byte| if byte == FOREIGN { 1 } else { byte.min(FOREIGN) }).collect();
    if matches!(encoding, Encoding::ShiftJis | Encoding::DoubleByte) {
        let mut at = start;
        while at + 1 < bytes.len() {
            if encoding.width(bytes[at]) == 2 && bytes[at + 1] >= b'0' {
                at += 1;
                masked[at] = FOREIGN;
            }
            at += 1;
        }
    }
    String::from_utf8(masked).expect("every byte was made ASCII")
}

/// Finds `coding: name` or `coding=name` anywhere in a comment.
fn encoding_name(comment: &str) -> Option<&str> {
    comment.to_ascii_lowercase().match_indices("coding").find_map(|(at, key)| {
        let rest = comment[at + key.len()..].trim_start().strip_prefix([':', '='])?.trim_start();
        let name = rest.split(|c: char| !(c.is_ascii_alphanumeric() || "-_.".contains(c))).next()?;
        (!name.is_empty()).then_some(name)
    })
}

/// The setting is the whole comment, or one of the `;`-separated ones between `-*-` markers.
fn frozen_string_literal(comment: &str) -> Option<bool> {
    let setting = |text: &str| {
        let (key, value) = text.split_once(':')?;
        let is_ours = key.trim().replace('-', "_").eq_ignore_ascii_case("frozen_string_literal");
        value.trim().trim_matches('"').to_ascii_lowercase().parse().ok().filter(|_| is_ours)
    };
    match comment.split("-*-").collect::<Vec<_>>()[..] {
        [_, settings, _, ..] => settings.rsplit(';').find_map(setting),
        _ => setting(comment),
    }
}
