//! Writes linked segments as a static ELF executable.

use object::Endianness;
use object::elf::{self, ProgramFlags, SectionFlags, SectionType, SymbolInfo};
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, Sym, Writer};
use solder_parfait::layout::{IMAGE_BASE, STATE_BASE, STATE_BYTES};

use crate::dwarf;
use crate::link::{Executable, FILE_BASE, Linked, SEGMENT_ALIGNMENT, TEXT_BASE};

/// How ELF describes an instruction set.
pub struct Flavour {
    pub machine: elf::Machine,
    pub flags: elf::FileFlags,
    /// The symbol that tells a disassembler what the text holds.
    pub mapping_symbol: &'static str,
    /// The name, type and contents of the section that says what processor is needed.
    pub attributes: fn() -> (&'static str, SectionType, Vec<u8>),
}

struct Section<'a> {
    name: &'static str,
    kind: SectionType,
    flags: SectionFlags,
    /// Zero if it is not loaded.
    address: u64,
    size: u64,
    contents: &'a [u8],
    offset: u64,
}

impl<'a> Section<'a> {
    fn new(name: &'static str, flags: SectionFlags, address: u64, contents: &'a [u8]) -> Section<'a> {
        Section { name, kind: elf::SHT_PROGBITS, flags, address, size: contents.len() as u64, contents, offset: 0 }
    }

    fn segment(&self) -> ProgramHeader {
        let access = [(elf::SHF_WRITE, elf::PF_W), (elf::SHF_EXECINSTR, elf::PF_X)];
        let granted = access.into_iter().filter(|&(flag, _)| self.flags & flag == flag);
        // The first segment takes in the headers, which the kernel shows to the program.
        let before = if self.address == TEXT_BASE { TEXT_BASE - FILE_BASE } else { 0 };
        ProgramHeader {
            p_type: elf::PT_LOAD,
            p_flags: granted.fold(elf::PF_R, |flags: ProgramFlags, (_, flag)| flags | flag),
            p_offset: self.offset - before,
            p_vaddr: self.address - before,
            p_paddr: self.address - before,
            p_filesz: self.contents.len() as u64 + before,
            p_memsz: self.size + before,
            p_align: SEGMENT_ALIGNMENT,
        }
    }
}

pub fn write(linked: &Linked, executable: &Executable, flavour: &Flavour) -> Vec<u8> {
    let (attributes_name, attributes_kind, attributes) = (flavour.attributes)();
    let debug = dwarf::sections(linked, executable);
    let (unloaded, writable) = (SectionFlags(0), elf::SHF_ALLOC | elf::SHF_WRITE);
    let state_address = STATE_BASE.0 & !(SEGMENT_ALIGNMENT - 1);
    let state_size = STATE_BASE.0 + STATE_BYTES - state_address;
    let mut sections = vec![
        Section::new(".text", elf::SHF_ALLOC | elf::SHF_EXECINSTR, TEXT_BASE, &linked.text),
        Section::new(".rodata", elf::SHF_ALLOC, linked.rodata_address, &linked.rodata),
        Section { kind: elf::SHT_NOBITS, size: state_size, ..Section::new(".bss", writable, state_address, &[]) },
        Section {
            kind: if linked.image.is_empty() { elf::SHT_NOBITS } else { elf::SHT_PROGBITS },
            size: executable.image.bytes.len() as u64,
            ..Section::new(".data", writable, IMAGE_BASE.0, &linked.image)
        },
        Section { kind: attributes_kind, ..Section::new(attributes_name, unloaded, 0, &attributes) },
    ];
    sections.extend(debug.iter().map(|(name, contents)| Section::new(name, unloaded, 0, contents)));
    sections.retain(|section| section.size != 0);

    let mut symbols = vec![(flavour.mapping_symbol, elf::STT_NOTYPE, TEXT_BASE, 0)];
    let functions = linked.functions.iter().filter(|placed| !placed.code.name.contains('\0'));
    symbols.extend(functions.map(|it| (it.code.name.as_str(), elf::STT_FUNC, it.address, it.code.bytes.len() as u64)));

    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, executable.runtime.layout.word_bytes == 8, &mut bytes);
    writer.reserve_file_header();
    writer.reserve_program_headers(sections.iter().filter(|section| section.address != 0).count() as u32 + 1);
    writer.reserve_null_section_index();
    let mut indices = Vec::new();
    let mut names = Vec::new();
    for section in &mut sections {
        indices.push(writer.reserve_section_index());
        names.push(writer.add_section_name(section.name.as_bytes()));
        if section.contents.is_empty() {
            continue;
        }
        if section.address != 0 {
            let gap = section.address.wrapping_sub(writer.reserved_len()) % SEGMENT_ALIGNMENT;
            writer.reserve_until(writer.reserved_len() + gap);
        }
        section.offset = writer.reserve(section.size, 1);
    }
    let text_index = indices[0];
    writer.reserve_null_symbol_index();
    let symbol_names: Vec<_> = (symbols.iter())
        .map(|&(name, ..)| {
            writer.reserve_symbol_index(Some(text_index));
            (!name.is_empty()).then(|| writer.add_string(name.as_bytes()))
        })
        .collect();
    writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab().expect("the names fit a string table");
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab().expect("the names fit a string table");
    writer.reserve_section_headers();

    let header = FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_EXEC,
        e_machine: flavour.machine,
        e_entry: linked.entry,
        e_flags: flavour.flags,
    };
    writer.write_file_header(&header).expect("the executable fits in memory");
    writer.write_align_program_headers();
    for section in sections.iter().filter(|section| section.address != 0) {
        writer.write_program_header(&section.segment());
    }
    writer.write_program_header(&STACK);
    for section in sections.iter().filter(|section| !section.contents.is_empty()) {
        writer.pad_until(section.offset);
        writer.write(section.contents);
    }
    writer.write_null_symbol();
    for (&(_, kind, address, size), name) in symbols.iter().zip(symbol_names) {
        writer.write_symbol(&Sym {
            section: Some(text_index.0),
            st_name: writer.string_offset(name),
            st_info: SymbolInfo::new(elf::STB_LOCAL, kind),
            st_other: Default::default(),
            st_shndx: elf::SHN_UNDEF,
            st_value: address,
            st_size: size,
        });
    }
    writer.write_strtab();
    writer.write_shstrtab();
    writer.write_null_section_header();
    for (section, name) in sections.iter().zip(names) {
        writer.write_section_header(&SectionHeader {
            sh_name: writer.section_name_offset(Some(name)),
            sh_type: section.kind,
            sh_flags: section.flags,
            sh_addr: section.address,
            sh_offset: section.offset,
            sh_size: section.size,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: if section.address == 0 { 1 } else { 8 },
            sh_entsize: 0,
        });
    }
    writer.write_symtab_section_header(writer.symbol_count());
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    bytes
}

/// Asks for a stack that is not executable.
const STACK: ProgramHeader = ProgramHeader {
    p_type: elf::PT_GNU_STACK,
    p_flags: ProgramFlags(elf::PF_R.0 | elf::PF_W.0),
    p_offset: 0,
    p_vaddr: 0,
    p_paddr: 0,
    p_filesz: 0,
    p_memsz: 0,
    p_align: 16,
};
