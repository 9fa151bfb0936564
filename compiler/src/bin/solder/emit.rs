//! `solder build --emit`: writes a library for C, and its header.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use solder::{Failure, HEADER_START, Packaging, Program};

use crate::output;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// An executable
    Exe,
    /// A relocatable object, FILE.o
    Obj,
    /// A shared library, libFILE.so
    Shared,
}

pub fn library(program: &Program, file: &Path, output: Option<PathBuf>, emit: Emit) -> Result<(), Failure> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let (packaging, usual, mode) = match emit {
        Emit::Shared => (Packaging::Shared, format!("lib{stem}.so"), output::EXECUTABLE),
        _ => (Packaging::Object, format!("{stem}.o"), output::DOCUMENT),
    };
    let output = output.unwrap_or_else(|| file.with_file_name(usual));
    let header = output.with_file_name(format!("{stem}.h"));
    output::refuse_source(&output, &program.source_paths())?;
    if header == output || std::fs::read(&header).is_ok_and(|text| !text.starts_with(HEADER_START.as_bytes())) {
        let header = header.display();
        return Err(Failure::plain(format!("the header would replace {header}; name another folder with -o")));
    }
    let library = program.library_for_c(&stem.replace(['-', '.', ' '], "_"), packaging)?;
    output::write(&output, &library.bytes, mode)?;
    output::write(&header, library.header.as_bytes(), output::DOCUMENT)
}
