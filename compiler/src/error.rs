//! Why a build failed.

use std::io;
use std::path::Path;

use solder_sol::{BodyId, Diagnostic, FileId, Sol};

/// A fault in Ruby source that shows only after it has become Sol.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    file: FileId,
    line: u32,
    message: String,
}

impl Error {
    pub fn at(sol: &Sol, body: BodyId, line: u32, message: impl Into<String>) -> Error {
        Error { file: sol.body(body).file, line, message: message.into() }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(self.file, self.line, &self.message)
    }
}

/// The text that tells the user, ready for the terminal.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    pub fn plain(message: impl std::fmt::Display) -> Failure {
        Failure(format!("error: {message}\n"))
    }

    pub fn of_file(verb: &str, path: &Path, error: io::Error) -> Failure {
        Failure::plain(format!("cannot {verb} {}: {error}", path.display()))
    }

    pub fn of_all(texts: impl IntoIterator<Item = String>) -> Failure {
        Failure(texts.into_iter().collect::<Vec<_>>().join("\n"))
    }
}
