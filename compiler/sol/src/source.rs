//! Ruby source text, and finding lines in it.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Source {
    /// Where the compiler read it. Diagnostics show this; Sol never holds it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The offset at which each line starts.
pub(crate) struct Lines {
    /// A string of code may start before line zero, which such lines are then shown as.
    first: i64,
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Lines {
        Lines::starting_at(1, bytes)
    }

    pub fn starting_at(first: i64, bytes: &[u8]) -> Lines {
        let after_newlines = (1..).zip(bytes).filter(|(_, byte)| **byte == b'\n').map(|(next, _)| next);
        Lines { first, starts: std::iter::once(0).chain(after_newlines).collect() }
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        (self.first + self.starts.partition_point(|start| *start <= offset) as i64 - 1).clamp(0, 1 << 29) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(usize::try_from(i64::from(line) - self.first).ok()?).copied()
    }
}
