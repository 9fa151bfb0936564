//! Writes a library as a shared library or as a relocatable object.

use object::write::{Object, Relocation, StandardSection, Symbol, SymbolSection};
use object::{BinaryFormat, Endianness, RelocationFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf};

use super::dynamic::{Dynamic, Fixup};
use super::library::{Library, Parts, Referent};
use crate::elf::{File, Section};
use crate::link::{Executable, HEADER_BYTES, SEGMENT_ALIGNMENT};

fn put(bytes: &mut [u8], offset: u64, number: u64) {
    bytes[offset as usize..][..4].copy_from_slice(&(number as u32).to_le_bytes());
}

pub fn shared_library(executable: &Executable, library: &Library) -> Vec<u8> {
    let Parts { mut text, constants, mut data, exports, finalizer, distances, references } =
        Parts::of(executable, library);
    // Each segment follows the last in the file, and lies one alignment further on in memory.
    let after = |address: u64, bytes: &[u8]| (address + bytes.len() as u64).next_multiple_of(16) + SEGMENT_ALIGNMENT;
    let text_address = HEADER_BYTES;
    let constants_address = after(text_address, &text);
    let data_address = after(constants_address, &constants);

    distances.iter().for_each(|&at| put(&mut text, at, data_address - (text_address + at)));
    let fixup = |(offset, referent)| match referent {
        Referent::Import(name) => (data_address + offset, Fixup::Import(name)),
        Referent::Constant(at) => (data_address + offset, Fixup::Own(constants_address + at)),
    };
    let mut fixups: Vec<_> = references.into_iter().map(fixup).collect();
    let finalizer_word = data_address + data.len() as u64;
    data.extend([0; 8]);
    fixups.push((finalizer_word, Fixup::Own(text_address + finalizer)));
    for &(address, fixup) in &fixups {
        if let Fixup::Own(target) = fixup {
            put(&mut data, address - data_address, target);
        }
    }

    let architecture = executable.architecture;
    let exports =
        exports.into_iter().map(|(name, at)| (name, text_address + at.start..text_address + at.end)).collect();
    let dynamic = Dynamic { architecture, is_program: false, exports, fixups, finalizer: Some(finalizer_word) };
    let tables = dynamic.tables(after(data_address, &data));
    let sections = vec![
        Section::new(".text", elf::SHF_ALLOC | elf::SHF_EXECINSTR, text_address, text),
        Section::new(".rodata", elf::SHF_ALLOC, constants_address, constants),
        Section::new(".data", elf::SHF_ALLOC | elf::SHF_WRITE, data_address, data),
    ];
    let mut file = File::new(architecture, elf::ET_DYN, sections);
    file.add(tables);
    file.write()
}

pub fn object_file(executable: &Executable, library: &Library) -> Vec<u8> {
    let (parts, machine) = (Parts::of(executable, library), executable.architecture.machine());
    let word_bytes = executable.runtime.layout.word_bytes as usize;
    let architecture = if word_bytes == 8 { object::Architecture::Aarch64 } else { object::Architecture::Arm };
    let mut file = Object::new(BinaryFormat::Elf, architecture, Endianness::Little);
    file.flags = object::FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags: machine.elf.flags };

    let mut standard = |name, contents: &[u8]| {
        let section = file.section_id(name);
        file.append_section_data(section, contents, 16);
        section
    };
    let text = standard(StandardSection::Text, &parts.text);
    let constants = standard(StandardSection::ReadOnlyData, &parts.constants);
    let data = standard(StandardSection::Data, &parts.data);
    let mut special = |name: &str, sh_type, sh_flags, contents: &[u8], alignment| {
        let section = file.add_section(Vec::new(), name.into(), SectionKind::Other);
        file.section_mut(section).flags = object::SectionFlags::Elf { sh_type, sh_flags };
        file.append_section_data(section, contents, alignment);
        section
    };
    let (writable, unloaded) = (elf::SHF_ALLOC | elf::SHF_WRITE, elf::SectionFlags(0));
    let finalizers = special(".fini_array", elf::SHT_FINI_ARRAY, writable, &[0; 8][..word_bytes], word_bytes as u64);
    special(".note.GNU-stack", elf::SHT_PROGBITS, unloaded, &[], 1);
    let (name, kind, attributes) = (machine.elf.attributes)();
    if !attributes.is_empty() {
        special(name, kind, unloaded, &attributes, 1);
    }

    let symbol = |name: &str, kind, scope, section, value, size| Symbol {
        name: name.into(),
        value,
        size,
        kind,
        scope,
        weak: false,
        section,
        flags: SymbolFlags::None,
    };
    let in_text = SymbolSection::Section(text);
    file.add_symbol(symbol(machine.elf.mapping_symbol, SymbolKind::Label, SymbolScope::Compilation, in_text, 0, 0));
    for (name, at) in &parts.exports {
        file.add_symbol(symbol(name, SymbolKind::Text, SymbolScope::Dynamic, in_text, at.start, at.end - at.start));
    }

    let platform = &machine.platform;
    let mut relocations = vec![(finalizers, 0, file.section_symbol(text), parts.finalizer, platform.absolute)];
    relocations.extend(parts.distances.iter().map(|&at| (text, at, file.section_symbol(data), 0, platform.distance)));
    for &(at, referent) in &parts.references {
        let (target, addend) = match referent {
            Referent::Import(name) => (
                file.add_symbol(symbol(
                    name,
                    SymbolKind::Unknown,
                    SymbolScope::Dynamic,
                    SymbolSection::Undefined,
                    0,
                    0,
                )),
                0,
            ),
            Referent::Constant(offset) => (file.section_symbol(constants), offset),
        };
        relocations.push((data, at, target, addend, platform.absolute));
    }
    for (section, offset, symbol, addend, r_type) in relocations {
        let relocation = Relocation { offset, symbol, addend: addend as i64, flags: RelocationFlags::Elf { r_type } };
        file.add_relocation(section, relocation).expect("ELF has these relocations");
    }
    file.write().expect("the object fits in memory")
}
