//! What the linker writes.

use std::os::unix::process::ExitStatusExt;

use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{Endianness, File, Object, ObjectSection, ObjectSegment, ObjectSymbol, elf};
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

fn executables() -> [(Architecture, Vec<u8>); 3] {
    Architecture::ALL.map(|target| {
        let (program, runtime) = program(target, TEXT);
        (target, link(target, &program, &runtime))
    })
}

#[test]
fn nothing_is_both_writable_and_executable() {
    fn segments<Header: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Vec<(elf::ProgramType, elf::ProgramFlags)> {
        let file = ElfFile::<Header>::parse(bytes).unwrap();
        file.elf_program_headers().iter().map(|it| (it.p_type(file.endian()), it.p_flags(file.endian()))).collect()
    }
    let (load, read_write) = (elf::PT_LOAD, elf::PF_R | elf::PF_W);
    let expected = [
        (load, elf::PF_R | elf::PF_X),
        (load, elf::PF_R),
        (load, read_write),
        (load, read_write),
        (elf::PT_GNU_STACK, read_write),
    ];
    for (target, bytes) in executables() {
        let file = File::parse(&*bytes).unwrap();
        if target == Architecture::Aarch64 {
            assert_eq!(segments::<elf::FileHeader64<_>>(&bytes), expected);
            assert!(file.symbol_by_name("$x").is_some());
        } else {
            assert_eq!(segments::<elf::FileHeader32<_>>(&bytes), expected);
            assert!(file.section_by_name(".ARM.attributes").is_some() && file.symbol_by_name("$a").is_some());
        }
    }
}

#[test]
fn segments_load_with_pages_of_up_to_64_kib() {
    const PAGE: u64 = 0x1_0000;
    for (target, bytes) in executables() {
        let mut free = 0;
        for segment in File::parse(&*bytes).unwrap().segments() {
            assert_eq!(segment.address() % PAGE, segment.file_range().0 % PAGE, "{target:?}");
            assert!(segment.address() >= free, "two segments share a page on {target:?}");
            free = (segment.address() + segment.size()).next_multiple_of(PAGE);
        }
        assert_ne!(free, 0);
    }
}

#[test]
fn the_line_table_covers_a_function() {
    for (target, bytes) in executables() {
        let file = File::parse(&*bytes).unwrap();
        let main = file.symbol_by_name("main").unwrap();
        let section = file.section_by_name(".debug_line").unwrap();
        let table = gimli::read::DebugLine::new(section.data().unwrap(), gimli::LittleEndian);
        let mut rows =
            table.program(gimli::DebugLineOffset(0), target.layout().word_bytes as u8, None, None).unwrap().rows();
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
}

#[test]
fn a_function_that_was_left_out_traps() {
    const SIGILL: i32 = 4;
    for architecture in Architecture::ALL {
        let (program, runtime) = program(architecture, TEXT);
        let codes: Vec<Code> =
            program.functions.iter().map(|function| architecture.compile(function, &runtime)).collect();
        assert!(codes[0].referenced_functions().any(|function| Some(function) == program.function_named("helper")));
        let functions: Vec<_> = codes.iter().map(|code| (code.name != "helper").then_some(code)).collect();
        let bytes = solder_arm::link(&Executable {
            debug: None,
            dynamic: false,
            architecture,
            functions: &functions,
            image: &program.image,
            runtime: &runtime,
            files: &[],
        });
        assert_eq!(execute(architecture, &bytes).status.signal(), Some(SIGILL));
    }
}
