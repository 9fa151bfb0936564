//! What the linker writes.

use std::os::unix::process::ExitStatusExt;

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, elf};
use solder_arm::{Architecture, Code, Executable};

use crate::harness::*;

const TEXT: &str = "
fn main {
b0:
    first: value = call helper() at 3
    second: value = call helper() at 4
    return nil
}
fn helper {
b0:
    return nil
}";

#[test]
fn nothing_is_both_writable_and_executable() {
    let (program, runtime) = program(TEXT);
    let bytes = link(&program, &runtime);
    let file = ElfFile32::<Endianness>::parse(&*bytes).unwrap();
    let segments = file.elf_program_headers().iter().map(|it| (it.p_type(file.endian()), it.p_flags(file.endian())));
    let (load, read_write) = (elf::PT_LOAD, elf::PF_R | elf::PF_W);
    let expected = [
        (load, elf::PF_R | elf::PF_X),
        (load, elf::PF_R),
        (load, read_write),
        (load, read_write),
        (elf::PT_GNU_STACK, read_write),
    ];
    assert_eq!(segments.collect::<Vec<_>>(), expected);
    assert!(file.section_by_name(".ARM.attributes").is_some() && file.symbol_by_name("$a").is_some());
}

#[test]
fn the_line_table_covers_a_function() {
    let (program, runtime) = program(TEXT);
    let bytes = link(&program, &runtime);
    let file = ElfFile32::<Endianness>::parse(&*bytes).unwrap();
    let main = file.symbol_by_name("main").unwrap();
    let section = file.section_by_name(".debug_line").unwrap();
    let table = gimli::read::DebugLine::new(section.data().unwrap(), gimli::LittleEndian);
    let mut rows = table.program(gimli::DebugLineOffset(0), 4, None, None).unwrap().rows();
    let mut lines = Vec::new();
    while let Some((header, row)) = rows.next_row().unwrap() {
        if (main.address()..main.address() + main.size()).contains(&row.address()) {
            let name = gimli::AttributeValue::String(gimli::EndianSlice::new(b"main.rb", gimli::LittleEndian));
            assert_eq!(row.file(header).unwrap().path_name(), name);
            lines.push(row.line().unwrap().get());
        }
    }
    assert_eq!(lines, [3, 4]);
}

#[test]
fn a_function_that_was_left_out_traps() {
    const SIGILL: i32 = 4;
    let (program, runtime) = program(TEXT);
    let codes: Vec<Code> =
        program.functions.iter().map(|function| Architecture::Arm.compile(function, &runtime)).collect();
    assert!(codes[0].referenced_functions().any(|function| Some(function) == program.function_named("helper")));
    let functions: Vec<_> = codes.iter().map(|code| (code.name != "helper").then_some(code)).collect();
    let bytes = solder_arm::link(&Executable {
        architecture: Architecture::Arm,
        functions: &functions,
        image: &program.image,
        runtime: &runtime,
        files: &[],
    });
    assert_eq!(execute(&bytes, "max").status.signal(), Some(SIGILL));
}
