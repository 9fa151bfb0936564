//! Writes linked segments as an ELF file.

use std::borrow::Cow;

use object::Endianness;
use object::elf::{self, ProgramFlags, SectionFlags, SectionType, SymbolInfo};
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, Sym, Writer};
use solder_parfait::layout::{IMAGE_BASE, STATE_BASE, STATE_BYTES};

use crate::link::{Executable, HEADER_BYTES, Linked, SEGMENT_ALIGNMENT};
use crate::{Architecture, dwarf};

/// How ELF describes an instruction set.
pub struct Flavour {
    pub machine: elf::Machine,
    pub flags: elf::FileFlags,
    /// The symbol that tells a disassembler what the text holds.
    pub mapping_symbol: &'static str,
    /// The name, type and contents of the section that says what processor is needed.
    pub attributes: fn() -> (&'static str, SectionType, Vec<u8>),
}

pub struct Section<'a> {
    pub name: &'static str,
    pub kind: SectionType,
    pub flags: SectionFlags,
    /// Zero if it is not loaded.
    pub address: u64,
    pub size: u64,
    pub contents: Cow<'a, [u8]>,
    /// For a table: the section that its entries refer to, and their size.
    pub link: Option<&'static str>,
    pub entry_size: u64,
    /// It is part of the same segment as the one before.
    pub joins: bool,
    pub offset: u64,
}

impl<'a> Section<'a> {
    pub fn new(
        name: &'static str,
        flags: SectionFlags,
        address: u64,
        contents: impl Into<Cow<'a, [u8]>>,
    ) -> Section<'a> {
        let (kind, contents) = (elf::SHT_PROGBITS, contents.into());
        let size = contents.len() as u64;
        Section { name, kind, flags, address, size, contents, link: None, entry_size: 0, joins: false, offset: 0 }
    }

    /// The segment that starts so many bytes before this section, and ends with the other.
    fn segment(&self, p_type: elf::ProgramType, before: u64, last: &Section) -> ProgramHeader {
        let access = [(elf::SHF_WRITE, elf::PF_W), (elf::SHF_EXECINSTR, elf::PF_X)];
        let granted = access.into_iter().filter(|&(flag, _)| self.flags & flag == flag);
        let start = self.address - before;
        ProgramHeader {
            p_type,
            p_flags: granted.fold(elf::PF_R, |flags: ProgramFlags, (_, flag)| flags | flag),
            p_offset: self.offset.saturating_sub(before),
            p_vaddr: start,
            p_paddr: start,
            p_filesz: last.address - start + last.contents.len() as u64,
            p_memsz: last.address - start + last.size,
            p_align: if p_type == elf::PT_LOAD { SEGMENT_ALIGNMENT } else { 8 },
        }
    }
}

fn segments(sections: &[Section]) -> Vec<ProgramHeader> {
    let part = |name: &str, kind| sections.iter().find(|it| it.name == name).map(|it| it.segment(kind, 0, it));
    let runs = sections.chunk_by(|_, next| next.joins).filter(|run| run[0].address != 0).enumerate();
    // The first segment takes in the headers, which the kernel shows to the program.
    let loaded = runs.map(|(index, run)| {
        run[0].segment(elf::PT_LOAD, if index == 0 { HEADER_BYTES } else { 0 }, &run[run.len() - 1])
    });
    let (interpreter, dynamic) = (part(".interp", elf::PT_INTERP), part(".dynamic", elf::PT_DYNAMIC));
    interpreter.into_iter().chain(loaded).chain(dynamic).chain([STACK]).collect()
}

pub struct File<'a> {
    architecture: Architecture,
    kind: elf::FileType,
    pub entry: u64,
    /// The text is the first, and the others that are loaded follow in order of address.
    sections: Vec<Section<'a>>,
    /// The name, type, address and size of each thing in the text.
    symbols: Vec<(&'a str, elf::SymbolType, u64, u64)>,
}

impl<'a> File<'a> {
    pub fn new(architecture: Architecture, kind: elf::FileType, mut sections: Vec<Section<'a>>) -> File<'a> {
        let flavour = &architecture.machine().elf;
        let (name, attributes_kind, attributes) = (flavour.attributes)();
        sections.push(Section { kind: attributes_kind, ..Section::new(name, SectionFlags(0), 0, attributes) });
        let symbols = vec![(flavour.mapping_symbol, elf::STT_NOTYPE, sections[0].address, 0)];
        File { architecture, kind, entry: 0, sections, symbols }
    }

    /// A static executable.
    pub fn of(linked: &'a Linked, executable: &Executable) -> File<'a> {
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let state_address = STATE_BASE.0 & !(SEGMENT_ALIGNMENT - 1);
        let state_size = STATE_BASE.0 + STATE_BYTES - state_address;
        let sections = vec![
            Section::new(".text", elf::SHF_ALLOC | elf::SHF_EXECINSTR, linked.text_address, &linked.text),
            Section::new(".rodata", elf::SHF_ALLOC, linked.rodata_address, &linked.rodata),
            Section { kind: elf::SHT_NOBITS, size: state_size, ..Section::new(".bss", writable, state_address, &[]) },
            Section {
                kind: if linked.image.is_empty() { elf::SHT_NOBITS } else { elf::SHT_PROGBITS },
                size: executable.image.bytes.len() as u64,
                ..Section::new(".data", writable, IMAGE_BASE.0, &linked.image)
            },
        ];
        let mut file = File { entry: linked.entry, ..File::new(executable.architecture, elf::ET_EXEC, sections) };
        let debug = dwarf::sections(linked, executable).into_iter();
        file.add(debug.map(|(name, contents)| Section::new(name, SectionFlags(0), 0, contents)));
        let functions = linked.functions.iter().filter(|placed| !placed.code.name.contains('\0'));
        file.symbols
            .extend(functions.map(|it| (it.code.name.as_str(), elf::STT_FUNC, it.address, it.code.bytes.len() as u64)));
        file
    }

    pub fn add(&mut self, sections: impl IntoIterator<Item = Section<'a>>) {
        self.sections.extend(sections);
        self.sections.sort_by_key(|section| (section.address == 0, section.address));
    }

    pub fn write(self) -> Vec<u8> {
        write(self)
    }
}

fn write(File { architecture, kind, entry, mut sections, symbols }: File) -> Vec<u8> {
    let flavour = &architecture.machine().elf;
    sections.retain(|section| section.size != 0);
    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, architecture.layout().word_bytes == 8, &mut bytes);
    writer.reserve_file_header();
    writer.reserve_program_headers(segments(&sections).len() as u32);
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
        e_type: kind,
        e_machine: flavour.machine,
        e_entry: entry,
        e_flags: flavour.flags,
    };
    writer.write_file_header(&header).expect("the executable fits in memory");
    writer.write_align_program_headers();
    segments(&sections).iter().for_each(|segment| writer.write_program_header(segment));
    for section in sections.iter().filter(|section| !section.contents.is_empty()) {
        writer.pad_until(section.offset);
        writer.write(&section.contents);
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
            sh_link: sections.iter().position(|other| Some(other.name) == section.link).map_or(0, |at| indices[at].0),
            sh_info: (section.kind == elf::SHT_DYNSYM).into(),
            sh_addralign: if section.address == 0 { 1 } else { 8 },
            sh_entsize: section.entry_size,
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
