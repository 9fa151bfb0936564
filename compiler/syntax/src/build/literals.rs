//! Strings, symbols, regexps, word lists and heredocs.

use super::{Builder, Result, error};
use crate::ast::{Node, NodeKind, RegexpFlags, Span, StringPart, Text};
use crate::escapes;
use crate::quoting::{HeredocOpener, LiteralKind, Quoting, is_space};
use crate::source::Encoding;
use crate::tree::{Rule, Tree};

const TAB_WIDTH: usize = 8;

fn push_text(parts: &mut Vec<StringPart>, text: Text) {
    match parts.last_mut() {
        Some(StringPart::Text(last)) => {
            last.bytes.extend(text.bytes);
            last.forced_utf8 |= text.forced_utf8;
        }
        _ if text.bytes.is_empty() => {}
        _ => parts.push(StringPart::Text(text)),
    }
}

/// The text of a literal that has no interpolation, or else its parts back.
fn fixed_text(mut parts: Vec<StringPart>) -> std::result::Result<Text, Vec<StringPart>> {
    match &mut parts[..] {
        [] => Ok(Text::default()),
        [StringPart::Text(text)] => Ok(std::mem::take(text)),
        _ => Err(parts),
    }
}

fn string(parts: Vec<StringPart>) -> NodeKind {
    fixed_text(parts).map_or_else(NodeKind::InterpolatedString, NodeKind::String)
}

/// The column reached after each byte of a line's indentation.
fn columns(line: &str) -> impl Iterator<Item = usize> {
    line.bytes().take_while(|&byte| is_space(byte) && byte != b'\n').scan(0, |column, byte| {
        *column = if byte == b'\t' { (*column / TAB_WIDTH + 1) * TAB_WIDTH } else { *column + 1 };
        Some(*column)
    })
}

impl Builder<'_> {
    fn quoting(&self, literal: &Tree) -> Quoting {
        Quoting::read(self.text(literal.span).as_bytes()).expect("the grammar read this opener").0
    }

    fn push_part(&mut self, parts: &mut Vec<StringPart>, tree: &Tree, quoting: Quoting) -> Result<()> {
        match tree.rule {
            Rule::text => push_text(parts, escapes::resolve(self.source, tree.span, quoting)?),
            Rule::interpolation => parts.push(StringPart::Code(self.statements(&tree.children[0])?)),
            _ => parts.push(StringPart::Code(self.primary(tree)?)),
        }
        Ok(())
    }

    fn push_parts(&mut self, parts: &mut Vec<StringPart>, literal: &Tree, quoting: Quoting) -> Result<()> {
        literal.children.iter().try_for_each(|part| self.push_part(parts, part, quoting))
    }

    fn parts(&mut self, literal: &Tree, quoting: Quoting) -> Result<Vec<StringPart>> {
        let mut parts = Vec::new();
        self.push_parts(&mut parts, literal, quoting)?;
        Ok(parts)
    }

    /// Adjacent string literals, of which the first may be a character or a heredoc.
    pub(super) fn strings(&mut self, tree: &Tree) -> Result<NodeKind> {
        let mut parts = Vec::new();
        for literal in &tree.children {
            match literal.rule {
                Rule::character => {
                    let quoting = Quoting { kind: LiteralKind::String, interpolates: true, delimiters: None };
                    let span = Span { start: literal.span.start + 1, ..literal.span };
                    let text = match self.text(span) {
                        "\\\n" | "\\\r\n" => Text { bytes: vec![b'\n'], forced_utf8: false },
                        _ => escapes::resolve(self.source, span, quoting)?,
                    };
                    push_text(&mut parts, text);
                }
                Rule::heredoc => {
                    let opener = HeredocOpener::read(self.source.text.as_bytes(), literal.span.start as usize);
                    let opener = opener.expect("the grammar read this opener");
                    parts = self.heredoc(literal, opener)?;
                    if opener.quoting.kind == LiteralKind::Command {
                        return tree.children.get(1).map_or(Ok(NodeKind::Command(parts)), |next| self.misplaced(next));
                    }
                }
                _ => self.push_parts(&mut parts, literal, self.quoting(literal))?,
            }
        }
        Ok(string(parts))
    }

    fn heredoc(&mut self, tree: &Tree, opener: HeredocOpener) -> Result<Vec<StringPart>> {
        let mut body = self.findings.heredocs.remove(&(tree.span.start as usize)).expect("its opener parsed the body");
        if opener.squiggly {
            self.dedent(&mut body.children);
        }
        self.parts(&body, opener.quoting)
    }

    /// Moves the start of each line past the indentation that all lines with content share.
    fn dedent(&self, parts: &mut [Tree]) {
        let mut lines = Vec::new();
        let mut starts_line = true;
        for part in parts {
            let text = if part.rule == Rule::text { self.text(part.span) } else { "" };
            if starts_line {
                lines.push((text, &mut part.span));
            }
            starts_line = text.ends_with('\n');
        }
        let is_blank = |line: &str| line.ends_with('\n') && line.bytes().all(is_space);
        let widths =
            lines.iter().filter(|(line, _)| !is_blank(line)).map(|(line, _)| columns(line).last().unwrap_or(0));
        let shared = widths.min().unwrap_or(0);
        for (line, span) in lines {
            span.start += columns(line).take_while(|&column| column <= shared).count() as u32;
        }
    }

    /// The symbol whose name is written, without quotes, at `name`.
    pub(super) fn symbol(&self, name: Span) -> Result<NodeKind> {
        let bytes = match self.source.encoding {
            Encoding::Utf8 | Encoding::Ascii => self.method_name(name)?.into_bytes(),
            _ if self.source.bytes[name.range()].is_ascii() => self.method_name(name)?.into_bytes(),
            _ => self.source.bytes[name.range()].to_vec(),
        };
        Ok(NodeKind::Symbol(Text { bytes, forced_utf8: false }))
    }

    fn symbol_of(&self, parts: Vec<StringPart>, span: Span) -> Result<NodeKind> {
        match fixed_text(parts) {
            Ok(text) if self.source.encoding == Encoding::Utf8 && str::from_utf8(&text.bytes).is_err() => {
                error(span, "invalid symbol: it is not valid UTF-8")
            }
            text => Ok(text.map_or_else(NodeKind::InterpolatedSymbol, NodeKind::Symbol)),
        }
    }

    pub(super) fn quoted_symbol(&mut self, literal: &Tree) -> Result<NodeKind> {
        let parts = self.parts(literal, self.quoting(literal))?;
        self.symbol_of(parts, literal.span)
    }

    /// The key of `"key": value`.
    pub(super) fn quoted_label(&mut self, key: &Tree) -> Result<Node> {
        match &key.children[..] {
            [literal] if key.rule == Rule::strings && self.text(key.span).starts_with(['"', '\'']) => {
                Ok(self.quoted_symbol(literal)?.at(key.span))
            }
            _ => error(key.span, "only a name or one quoted string can be a key before `:`"),
        }
    }

    pub(super) fn delimited(&mut self, tree: &Tree) -> Result<NodeKind> {
        let quoting = self.quoting(tree);
        Ok(match quoting.kind {
            LiteralKind::Regexp => {
                NodeKind::Regexp { parts: self.parts(tree, quoting)?, flags: self.regexp_flags(tree)? }
            }
            LiteralKind::Command => NodeKind::Command(self.parts(tree, quoting)?),
            _ => self.quoted_symbol(tree)?,
        })
    }

    fn regexp_flags(&self, tree: &Tree) -> Result<RegexpFlags> {
        let text = self.text(tree.span);
        let mut flags = RegexpFlags::default();
        for letter in text[text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..].chars() {
            match letter {
                'i' => flags.ignore_case = true,
                'm' => flags.multiline = true,
                'x' => flags.extended = true,
                'o' => flags.once = true,
                'n' | 'e' | 's' | 'u' => flags.encoding = Some(letter),
                _ => {
                    return error(
                        Span { start: tree.span.end - 1, ..tree.span },
                        format!("`{letter}` is not a regexp option"),
                    );
                }
            }
        }
        Ok(flags)
    }

    pub(super) fn words(&mut self, tree: &Tree) -> Result<NodeKind> {
        let quoting = self.quoting(tree);
        let word = |builder: &mut Self, word: &Tree| {
            let parts = builder.parts(word, quoting)?;
            let kind =
                if quoting.kind == LiteralKind::Words { string(parts) } else { builder.symbol_of(parts, word.span)? };
            Ok(kind.at(word.span))
        };
        Ok(NodeKind::Array(self.each(&tree.children, word)?))
    }
}
