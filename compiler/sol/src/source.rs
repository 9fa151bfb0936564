//! Ruby source text, and finding lines in it.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Source {
    /// Where the compiler read it. Diagnostics show this; Sol never holds it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The offset at which each line starts.
pub(crate) struct Lines(Vec<u32>);

impl Lines {
    pub fn new(bytes: &[u8]) -> Lines {
        let after_newlines = (1..).zip(bytes).filter(|(_, byte)| **byte == b'\n').map(|(next, _)| next);
        Lines(std::iter::once(0).chain(after_newlines).collect())
    }

    /// Lines count from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.0.partition_point(|start| *start <= offset) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.0.get(line.checked_sub(1)? as usize).copied()
    }
}
