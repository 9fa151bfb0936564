//! Errors and warnings about a Ruby program, and the one place that renders them.

use std::fmt::Write;

use solder_syntax::ast::Span;

use crate::source::{Lines, printable};
use crate::{FileId, Sol, Source};

/// The most characters of a line that are shown before, in and after the part that is marked.
const MOST_SHOWN: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: FileId,
    pub line: u32,
    /// One plain sentence, in lower case and without a full stop.
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    excerpt: Option<Box<Excerpt>>,
}

/// The source line, cut around the part that the carets go under.
#[derive(Clone, Debug)]
struct Excerpt {
    path: String,
    column: usize,
    before: String,
    marked: String,
    after: String,
}

impl Diagnostic {
    /// An error about a whole line. `quoting` adds the line's text.
    pub fn error(file: FileId, line: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            file,
            line,
            message: message.into(),
            notes: Vec::new(),
            help: None,
            excerpt: None,
        }
    }

    pub fn warning(file: FileId, line: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(file, line, message) }
    }

    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// Marks the whole line in the source of its file, unless a part of it is marked already.
    pub fn quoting(self, source: &Source) -> Diagnostic {
        match Lines::new(&source.bytes).start_of(self.line) {
            Some(start) if self.excerpt.is_none() => {
                let indent = source.bytes[start as usize..].iter().take_while(|byte| b" \t".contains(byte)).count();
                self.marking(source, Span { start: start + indent as u32, end: u32::MAX })
            }
            _ => self,
        }
    }

    /// Marks as much of a span as lies on its first line.
    pub fn marking(self, source: &Source, span: Span) -> Diagnostic {
        let bytes = &source.bytes;
        // What is missing at the end of a file is shown at the end of its last line.
        let start = (span.start as usize).min(bytes.trim_ascii_end().len());
        let line_start = bytes[..start].iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
        let line_end = start + bytes[start..].iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        let end = (span.end as usize).clamp(start, line_end);
        let [before, marked, after] =
            [line_start..start, start..end, end..line_end].map(|part| printable(&bytes[part]));
        let column = before.chars().count() + 1;
        let cut = |text: String| match text.char_indices().nth(MOST_SHOWN) {
            Some((at, _)) => format!("{}…", &text[..at]),
            None => text,
        };
        let before = match before.char_indices().nth_back(MOST_SHOWN) {
            Some((at, character)) => format!("…{}", &before[at + character.len_utf8()..]),
            None => before,
        };
        let excerpt =
            Excerpt { path: source.path.display().to_string(), column, before, marked: cut(marked), after: cut(after) };
        Diagnostic { line: Lines::new(bytes).line_of(start as u32), excerpt: Some(Box::new(excerpt)), ..self }
    }

    /// The text for the terminal, ending in a newline.
    pub fn render(&self, sol: &Sol) -> String {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let line = self.line;
        let margin = " ".repeat(line.to_string().len());
        let mut text = format!("{severity}: {}\n", self.message);
        if let Some(Excerpt { path, column, before, marked, after }) = self.excerpt.as_deref() {
            let indent: String = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
            let carets = "^".repeat(marked.chars().count().max(1));
            let _ = writeln!(text, "{margin}--> {path}:{line}:{column}\n{margin} |");
            let _ = writeln!(text, "{line} | {before}{marked}{after}\n{margin} | {indent}{carets}");
        } else {
            let _ = writeln!(text, "{margin}--> {}:{line}", sol.file(self.file).path);
        }
        for note in &self.notes {
            let _ = writeln!(text, "{margin} = note: {note}");
        }
        if let Some(help) = &self.help {
            let _ = writeln!(text, "{margin} = help: {help}");
        }
        text
    }
}
