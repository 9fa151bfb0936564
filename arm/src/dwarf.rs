//! The DWARF that maps addresses to Ruby source lines, and with `-g` all that `debug.rs` adds.

use gimli::write::{Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Sections};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};

use crate::debug::{self, Debug, Entries};
use crate::link::{Executable, Linked, Placed};

/// The name and the contents of each section.
pub fn sections(linked: &Linked, executable: &Executable) -> Vec<(&'static str, Vec<u8>)> {
    let address_size = executable.runtime.layout.word_bytes as u8;
    let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size };
    let mut dwarf = DwarfUnit::new(encoding);
    let name = executable.debug.and_then(|debug| file_name(executable, debug.main_file)).unwrap_or("program");
    let (lines, file_ids) = line_program(linked, executable, name, encoding);
    dwarf.unit.line_program = lines;

    let root = dwarf.unit.root();
    let root = dwarf.unit.get_mut(root);
    root.set(gimli::DW_AT_producer, AttributeValue::String(b"solder".to_vec()));
    root.set(gimli::DW_AT_name, AttributeValue::String(name.into()));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(linked.text_address)));
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(linked.text.len() as u64));

    let mut sections = Sections::new(EndianVec::new(LittleEndian));
    let mut written = Vec::new();
    if let Some(debug) = executable.debug {
        // No language is named: gdb does not know Ruby, and would respell `block in <main>` as C.
        let file_id = |file: u32| file_ids[file as usize];
        let mut entries = Entries::new(&mut dwarf.unit, &file_id, linked.text_address);
        for placed in &linked.functions {
            debug.of(placed).inspect(|described| entries.function(placed, described));
        }
        let frames = debug::call_frames(&linked.functions, executable.runtime.layout, encoding);
        frames.write_debug_frame(&mut sections.debug_frame).expect("every address is a constant");
        written.push((".debug_gdb_scripts", script_section(debug, &linked.functions)));
    }
    let collect = |id: gimli::SectionId, contents: &mut EndianVec<LittleEndian>| {
        if !contents.slice().is_empty() {
            written.push((id.name(), contents.take()));
        }
        Ok(())
    };
    dwarf.write(&mut sections).and_then(|()| sections.for_each_mut(collect)).expect("every address is a constant");
    written
}

/// The script is told where the variables of each function with lines are ready, and where its handlers are.
fn script_section(debug: &Debug, functions: &[Placed]) -> Vec<u8> {
    const PYTHON_TEXT: char = '\u{4}';
    let (mut entries, mut handlers) = (Vec::new(), Vec::new());
    for placed in functions {
        let Some(prologue_end) = debug.of(placed).and_then(|described| described.prologue_end) else { continue };
        let address = |offset: u32| placed.address + u64::from(offset);
        entries.push(address(prologue_end));
        handlers.extend(placed.code.calls.iter().filter_map(|call| call.handler_offset).map(address));
    }
    format!("{PYTHON_TEXT}solder\nENTRIES = {entries:?}\nHANDLERS = set({handlers:?})\n{}\0", debug.script).into_bytes()
}

/// DWARF cannot hold every name that `eval` can give.
fn file_name<'a>(executable: &Executable<'a>, file: u32) -> Option<&'a str> {
    executable.files.get(file as usize).map(String::as_str).filter(|name| !name.is_empty() && !name.contains('\0'))
}

/// Also gives the id of each file that has code.
fn line_program(
    linked: &Linked,
    executable: &Executable,
    name: &str,
    encoding: Encoding,
) -> (LineProgram, Vec<Option<FileId>>) {
    let text = |name: &str| LineString::String(name.into());
    let line_encoding = LineEncoding { minimum_instruction_length: 4, ..LineEncoding::default() };
    let mut program = LineProgram::new(encoding, line_encoding, text("."), None, text(name), None);
    let directory = program.default_directory();
    let mut file_ids = vec![None; executable.files.len()];
    for placed in linked.functions.iter().filter(|placed| !placed.code.lines.is_empty()) {
        let prologue_end = executable.debug.and_then(|debug| debug.of(placed)?.prologue_end);
        if executable.debug.is_some() && prologue_end.is_none() {
            continue;
        }
        program.begin_sequence(Some(Address::Constant(placed.address)));
        for row in &placed.code.lines {
            let Some(name) = file_name(executable, row.file) else { continue };
            let file =
                *file_ids[row.file as usize].get_or_insert_with(|| program.add_file(text(name), directory, None));
            program.row().file = file;
            program.row().line = row.line.into();
            program.row().address_offset = row.offset.into();
            program.row().prologue_end = prologue_end == Some(row.offset);
            program.generate_row();
        }
        program.end_sequence(placed.code.bytes.len() as u64);
    }
    (program, file_ids)
}
