//! The tables that the system's dynamic loader reads.

use std::ops::Range;

use object::Endianness;
use object::elf::{self, SymbolInfo};
use object::write::elf::{Encoder, Rel, Sym};

use crate::Architecture;
use crate::elf::Section;

/// `dlsym` and the locks were not in the first before glibc 2.34.
const NEEDED: [&str; 3] = ["libc.so.6", "libdl.so.2", "libpthread.so.0"];

/// What a word is set to.
#[derive(Clone, Copy)]
pub enum Fixup {
    Import(&'static str),
    /// An address in this file, which the word must hold already.
    Own(u64),
}

pub struct Dynamic<'a> {
    pub architecture: Architecture,
    pub is_program: bool,
    /// Functions of the first section.
    pub exports: Vec<(&'a str, Range<u64>)>,
    /// By the address of the word.
    pub fixups: Vec<(u64, Fixup)>,
    /// A word that holds a function to call at exit.
    pub finalizer: Option<u64>,
}

#[derive(Default)]
struct Strings(Vec<u8>);

impl Strings {
    fn add(&mut self, text: &str) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend(text.bytes().chain([0]));
        offset
    }
}

impl Dynamic<'_> {
    /// The sections of one writable segment, since the loader writes to the last of them.
    pub fn tables(&self, address: u64) -> Vec<Section<'static>> {
        let (machine, word_bytes) = (self.architecture.machine(), u64::from(self.architecture.layout().word_bytes));
        let has_addends = word_bytes == 8;
        let encoder = Encoder::new(Endianness::Little, word_bytes == 8, machine.elf.machine);
        let mut strings = Strings::default();
        strings.add("");
        let needed = NEEDED.map(|name| (elf::DT_NEEDED, u64::from(strings.add(name))));

        let (mut symbols, mut hashes, mut relocations) = (Vec::new(), vec![None], Vec::new());
        encoder.null_symbol(&mut symbols);
        let mut add_symbol = |name: &str, place: Option<&Range<u64>>| {
            let symbol = Sym {
                section: place.map(|_| 1),
                st_name: strings.add(name),
                st_info: SymbolInfo::new(elf::STB_GLOBAL, place.map_or(elf::STT_NOTYPE, |_| elf::STT_FUNC)),
                st_other: Default::default(),
                st_shndx: elf::SHN_UNDEF,
                st_value: place.map_or(0, |place| place.start),
                st_size: place.map_or(0, |place| place.end - place.start),
            };
            encoder.symbol(&mut symbols, &symbol);
            hashes.push(Some(elf::hash(name.as_bytes())));
            hashes.len() as u32 - 1
        };
        self.exports.iter().for_each(|(name, place)| _ = add_symbol(name, Some(place)));
        for &(r_offset, fixup) in &self.fixups {
            let (r_type, r_sym, r_addend) = match fixup {
                Fixup::Import(name) => (machine.platform.imported, add_symbol(name, None), 0),
                Fixup::Own(address) => (machine.platform.relative, 0, address as i64),
            };
            encoder.relocation(&mut relocations, has_addends, &Rel { r_offset, r_sym, r_type, r_addend });
        }
        let (mut hash_table, count) = (Vec::new(), hashes.len() as u32);
        encoder.hash_table(&mut hash_table, count, count, |index| hashes[index as usize]);

        let mut sections: Vec<Section> = Vec::new();
        let mut add = |name, kind, link, entry_size, contents: Vec<u8>| {
            let start = sections.last().map_or(address, |last| (last.address + last.size).next_multiple_of(8));
            let section = Section::new(name, elf::SHF_ALLOC | elf::SHF_WRITE, start, contents);
            sections.push(Section { kind, link, entry_size, joins: !sections.is_empty(), ..section });
            start
        };
        if self.is_program {
            add(".interp", elf::SHT_PROGBITS, None, 0, [machine.platform.interpreter, "\0"].concat().into());
        }
        let (name, kind, [table, size, entry]) = match has_addends {
            true => (".rela.dyn", elf::SHT_RELA, [elf::DT_RELA, elf::DT_RELASZ, elf::DT_RELAENT]),
            false => (".rel.dyn", elf::SHT_REL, [elf::DT_REL, elf::DT_RELSZ, elf::DT_RELENT]),
        };
        let mut entries = Vec::from(needed);
        entries.extend([
            (elf::DT_STRSZ, strings.0.len() as u64),
            (elf::DT_SYMENT, encoder.sym_size()),
            (size, relocations.len() as u64),
            (entry, encoder.rel_size(has_addends)),
            (elf::DT_HASH, add(".hash", elf::SHT_HASH, Some(".dynsym"), 4, hash_table)),
            (elf::DT_SYMTAB, add(".dynsym", elf::SHT_DYNSYM, Some(".dynstr"), encoder.sym_size(), symbols)),
            (elf::DT_STRTAB, add(".dynstr", elf::SHT_STRTAB, None, 0, strings.0)),
            (table, add(name, kind, Some(".dynsym"), encoder.rel_size(has_addends), relocations)),
            // A library's heap outlives `dlclose`, so the library must too.
            if self.is_program { (elf::DT_DEBUG, 0) } else { (elf::DT_FLAGS_1, elf::DF_1_NODELETE.0) },
        ]);
        entries.extend(
            self.finalizer.iter().flat_map(|&at| [(elf::DT_FINI_ARRAY, at), (elf::DT_FINI_ARRAYSZ, word_bytes)]),
        );
        let mut dynamic = Vec::new();
        for (tag, value) in entries.into_iter().chain([(elf::DT_NULL, 0)]) {
            encoder.dynamic(&mut dynamic, tag, value).expect("an address has 32 bits");
        }
        add(".dynamic", elf::SHT_DYNAMIC, Some(".dynstr"), encoder.dyn_size(), dynamic);
        sections
    }
}
