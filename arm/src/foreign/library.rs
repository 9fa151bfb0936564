//! The three sections of a library, whatever file they go in.
//!
//! A C program loads a library at any address, but Ruby's code and objects must lie below 4 GiB. So the linked
//! program is only data here, with a mark on each word that holds an address. The text is a few entry points and
//! `Parfait::Loader`, which copies the program to low memory at the first call.

use std::ops::Range;

use solder_parfait::foreign::library::{self, STEP};
use solder_parfait::layout::{IMAGE_BASE, message_type};
use solder_parfait::{Image, Layout};

use super::routines::{Doorway, Gate};
use crate::code::{Code, Patch, Target};
use crate::link::{Executable, Linked, Machine};

pub struct Export {
    pub symbol: String,
    /// What the running program knows it by.
    pub key: String,
}

pub struct Library {
    pub name: String,
    pub exports: Vec<Export>,
    /// The code of `Parfait::Loader.enter`.
    pub loader: Code,
}

/// What a word of the writable data holds the address of.
#[derive(Clone, Copy)]
pub enum Referent {
    Import(&'static str),
    Constant(u64),
}

#[derive(Default)]
pub struct Parts<'a> {
    pub text: Vec<u8>,
    pub constants: Vec<u8>,
    pub data: Vec<u8>,
    pub exports: Vec<(&'a str, Range<u64>)>,
    /// The function to call at exit, in the text.
    pub finalizer: u64,
    /// The places in the text that hold their own distance to the data.
    pub distances: Vec<u64>,
    /// By offset in the data.
    pub references: Vec<(u64, Referent)>,
}

const READ: u32 = 1;
const WRITE: u32 = 2;
const EXECUTE: u32 = 4;

struct Segment<'a> {
    address: u64,
    bytes: &'a [u8],
    /// The addresses of the words that change with the shift.
    moving: Vec<u64>,
    increment: u32,
    access: u32,
}

impl<'a> Parts<'a> {
    pub fn of(executable: &Executable, library: &'a Library) -> Parts<'a> {
        let (machine, layout) = (executable.architecture.machine(), executable.runtime.layout);
        let mut parts = Parts { data: vec![0; layout.offset(library::WORDS) as usize], ..Parts::default() };
        // Addresses could not be corrected in a packed image.
        let image = Image { runs: Vec::new(), ..executable.image.clone() };
        super::link_with_gates(&Executable { image: &image, ..*executable }, |linked, gates| {
            parts.add_program(&segments(linked, executable));
            for (word, gate) in [(library::START, Gate::Start), (library::ARRIVAL, Gate::Arrival)] {
                parts.data[layout.offset(word) as usize..][..4]
                    .copy_from_slice(&(gates.address(gate) as u32).to_le_bytes());
            }
        });
        parts.add_text(library, machine);

        let name = &library.name;
        let texts = [
            (library::NAME, name.clone()),
            (library::WRONG_THREAD, "ThreadError".into()),
            (library::WRONG_THREAD + 1, format!("{name} can only be called from the thread that called it first")),
            (library::NO_ROOM, "NoMemoryError".into()),
            (library::NO_ROOM + 1, format!("{name} cannot start: it found no room to map its code below 2 GiB")),
        ];
        let texts =
            texts.map(|(word, text)| (word, Referent::Constant(parts.add_constant((text + "\0").as_bytes()).into())));
        let imports = (0..).zip(library::IMPORTS.map(Referent::Import));
        let references = imports.chain([(library::CONTENTS, Referent::Constant(0))]).chain(texts);
        parts.references = references.map(|(word, referent)| (layout.offset(word) as u64, referent)).collect();
        parts
    }

    fn add_constant(&mut self, bytes: &[u8]) -> u32 {
        let offset = self.constants.len();
        self.constants.extend(bytes);
        self.constants.resize(self.constants.len().next_multiple_of(8), 0);
        offset as u32
    }

    fn add_program(&mut self, segments: &[Segment; library::SEGMENT_COUNT as usize]) {
        self.add_constant(&[0; (library::SEGMENT_COUNT * library::SEGMENT_BYTES) as usize]);
        let mut table = Vec::new();
        for segment in segments {
            assert!(segment.address + (segment.bytes.len() as u64) < STEP, "the program is too large");
            let mut marks = vec![0; segment.bytes.len().div_ceil(32)];
            for word in segment.moving.iter().map(|address| (address - segment.address) as usize / 4) {
                marks[word / 8] |= 1 << (word % 8);
            }
            let (source, marks) = (self.add_constant(segment.bytes), self.add_constant(&marks));
            let fields =
                [segment.address as u32, segment.bytes.len() as u32, source, marks, segment.increment, segment.access];
            table.extend(fields.into_iter().flat_map(u32::to_le_bytes));
        }
        self.constants[..table.len()].copy_from_slice(&table);
    }

    /// Each export is a thunk, then its distance to the data, its number and its key. Number zero is the finalizer.
    fn add_text(&mut self, library: &'a Library, machine: &Machine) {
        let is_alone = library.loader.relocations.iter().all(|relocation| relocation.target == Target::MessageType);
        assert!(is_alone, "the loader runs before there is anything else to call");
        self.text.extend(&library.loader.bytes);
        let Doorway { thunk, entry } = (machine.platform.doorway)();
        let entry = self.add_calling(&entry, 0, machine);
        let exports = library.exports.iter().map(|export| (Some(export.symbol.as_str()), export.key.as_str()));
        for (number, (symbol, key)) in (0u32..).zip([(None, "_finish")].into_iter().chain(exports)) {
            let start = self.add_calling(&thunk, entry, machine);
            let end = self.text.len() as u64;
            self.distances.push(end);
            self.text.extend([0, number].into_iter().flat_map(u32::to_le_bytes).chain(key.bytes()));
            self.text.resize((self.text.len() + 1).next_multiple_of(4), 0);
            match symbol {
                Some(symbol) => self.exports.push((symbol, start..end)),
                None => self.finalizer = start,
            }
        }
    }

    fn add_calling(&mut self, code: &Code, callee: u64, machine: &Machine) -> u64 {
        let start = self.text.len() as u64;
        self.text.extend(&code.bytes);
        let at = start + u64::from(code.relocations[0].offset);
        let call = &mut self.text.as_chunks_mut().0[at as usize / 4];
        *call = (machine.patch)(u32::from_le_bytes(*call), Patch::Branch, at, callee).to_le_bytes();
        start
    }
}

fn segments<'a>(linked: &'a Linked, executable: &Executable) -> [Segment<'a>; library::SEGMENT_COUNT as usize] {
    let holders = || {
        let relocations = linked.functions.iter().flat_map(|it| it.code.relocations.iter().map(move |at| (it, at)));
        relocations
            .filter(|(_, it)| matches!(it.patch, Patch::HighHalf | Patch::Whole) && it.target != Target::PackedImage)
    };
    let patch = holders().next().expect("the start-up names the state").1.patch;
    assert!(holders().all(|(_, relocation)| relocation.patch == patch), "a processor holds addresses in one way");
    let in_code = holders().map(|(placed, relocation)| placed.address + u64::from(relocation.offset));
    let image = executable.image;
    let in_image =
        image.code_references.iter().map(|reference| reference.at).chain(image.object_references.iter().copied());
    let plain = |address, bytes, moving, access| Segment { address, bytes, moving, increment: STEP as u32, access };
    [
        Segment {
            increment: (executable.architecture.machine().patch)(0, patch, 0, STEP),
            ..plain(linked.text_address, &linked.text, in_code.collect(), READ | EXECUTE)
        },
        plain(linked.rodata_address, &linked.rodata, in_message_types(linked, image.layout), READ),
        plain(IMAGE_BASE.0, &linked.image, in_image.map(|at| at.0).collect(), READ | WRITE),
    ]
}

/// Every word is an address or zero, but for two numbers.
fn in_message_types(linked: &Linked, layout: Layout) -> Vec<u64> {
    let words =
        linked.message_types.iter().flat_map(|span| (0..).zip(span.clone().step_by(layout.word_bytes as usize)));
    let is_address = |&(index, at): &(u32, u64)| {
        !matches!(index, message_type::BYTES | message_type::CALL_COUNT)
            && linked.rodata[(at - linked.rodata_address) as usize..][..4] != [0; 4]
    };
    words.filter(is_address).map(|(_, at)| at).collect()
}
