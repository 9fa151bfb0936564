//! The DWARF that maps addresses to Ruby source lines.

use gimli::write::{Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString, Sections};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};

use crate::link::{Executable, Linked, TEXT_BASE};

/// The name and the contents of each section.
pub fn sections(linked: &Linked, executable: &Executable) -> Vec<(&'static str, Vec<u8>)> {
    let address_size = executable.runtime.layout.word_bytes as u8;
    let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size };
    let mut dwarf = DwarfUnit::new(encoding);
    dwarf.unit.line_program = line_program(linked, executable.files, encoding);

    let root = dwarf.unit.root();
    let root = dwarf.unit.get_mut(root);
    root.set(gimli::DW_AT_producer, AttributeValue::String(b"solder".to_vec()));
    root.set(gimli::DW_AT_name, AttributeValue::String(b"program".to_vec()));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(TEXT_BASE)));
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(linked.text.len() as u64));

    let mut sections = Sections::new(EndianVec::new(LittleEndian));
    let mut written = Vec::new();
    let collect = |id: gimli::SectionId, contents: &mut EndianVec<LittleEndian>| {
        if !contents.slice().is_empty() {
            written.push((id.name(), contents.take()));
        }
        Ok(())
    };
    dwarf.write(&mut sections).and_then(|()| sections.for_each_mut(collect)).expect("every address is a constant");
    written
}

fn line_program(linked: &Linked, files: &[String], encoding: Encoding) -> LineProgram {
    let text = |name: &str| LineString::String(name.into());
    let line_encoding = LineEncoding { minimum_instruction_length: 4, ..LineEncoding::default() };
    let mut program = LineProgram::new(encoding, line_encoding, text("."), None, text("program"), None);
    let directory = program.default_directory();
    let mut file_ids = vec![None; files.len()];
    for placed in linked.functions.iter().filter(|placed| !placed.code.lines.is_empty()) {
        program.begin_sequence(Some(Address::Constant(placed.address)));
        for row in &placed.code.lines {
            // DWARF cannot hold every name that `eval` can give.
            let Some(name) = files.get(row.file as usize).filter(|it| !it.is_empty() && !it.contains('\0')) else {
                continue;
            };
            let file =
                *file_ids[row.file as usize].get_or_insert_with(|| program.add_file(text(name), directory, None));
            program.row().file = file;
            program.row().line = row.line.into();
            program.row().address_offset = row.offset.into();
            program.generate_row();
        }
        program.end_sequence(placed.code.bytes.len() as u64);
    }
    program
}
