//! Gives every function an address, builds the Message Types, and fills in the relocations.

use std::collections::HashMap;
use std::ops::Range;

use solder_parfait::layout::{IMAGE_BASE, STATE_BASE, message_type};
use solder_parfait::{Address, Image, Layout};
use solder_risc::{FunctionId, Runtime};

use crate::code::{CallRecord, Code, Patch, Routine, Target};
use crate::debug::Debug;
use crate::{Architecture, elf};

pub struct Executable<'a> {
    pub architecture: Architecture,
    /// By `FunctionId`. A function that is `None` is left out, and a reference to it goes to a trap.
    pub functions: &'a [Option<&'a Code>],
    pub image: &'a Image,
    pub runtime: &'a Runtime,
    /// The source files that line rows refer to.
    pub files: &'a [String],
    /// What `-g` adds.
    pub debug: Option<&'a Debug>,
    /// It calls C, and so needs the system's loader.
    pub dynamic: bool,
}

/// Code in an executable. Only a routine has no id.
pub struct Mapped {
    pub id: Option<FunctionId>,
    pub address: u64,
    pub code: Code,
}

/// What linking needs to know of an instruction set.
pub struct Machine {
    pub routine: fn(Routine, &Runtime) -> Code,
    /// Makes the instruction at the first address refer to the second.
    pub patch: fn(instruction: u32, Patch, at: u64, target: u64) -> u32,
    /// The instruction that fills gaps between functions.
    pub trap: u32,
    pub elf: elf::Flavour,
    pub platform: crate::foreign::Platform,
}

/// The room for the ELF headers, which are loaded before the code.
pub const HEADER_BYTES: u64 = 0x200;
/// Segments are aligned for kernels with pages of up to this size.
pub const SEGMENT_ALIGNMENT: u64 = 0x1_0000;
/// The most code that a program may have, which leaves the routines room within the reach of a branch.
pub const MOST_CODE_BYTES: u64 = 31 << 20;
/// A branch from one such page to another is far slower under emulation than one within a page.
const CODE_PAGE: u64 = 0x1000;

pub struct Placed<'a> {
    pub id: Option<FunctionId>,
    pub code: &'a Code,
    pub address: u64,
}

/// The contents of an executable's segments.
pub struct Linked<'a> {
    pub functions: Vec<Placed<'a>>,
    pub entry: u64,
    pub text_address: u64,
    pub text: Vec<u8>,
    pub rodata_address: u64,
    pub rodata: Vec<u8>,
    /// The addresses of each Message Type, in no order.
    pub message_types: Vec<Range<u64>>,
    /// Empty if it is packed.
    pub image: Vec<u8>,
}

impl Executable<'_> {
    pub fn code_bytes(&self) -> u64 {
        self.functions.iter().flatten().fold(0, |end, code| address_for(code, end) + code.bytes.len() as u64)
    }

    /// Close below the state, since QEMU takes time over every page between the first segment and the last.
    fn text_address(&self) -> u64 {
        const SPARE_BYTES: u64 = 1 << 20;
        let constants = |code: &&Code| (code.calls.len() + 2) * 3 * size_of::<u64>() + size_of_val(&code.doubles[..]);
        let constants: usize = self.functions.iter().flatten().map(constants).sum();
        // Padding depends on the address, and a packed image is smaller than the spare room.
        let most = self.code_bytes() * 5 / 4 + constants as u64 + SPARE_BYTES;
        (STATE_BASE.0.saturating_sub(most) & !(SEGMENT_ALIGNMENT - 1)).max(SEGMENT_ALIGNMENT) + HEADER_BYTES
    }
}

pub fn link<T>(executable: &Executable, machine: &Machine, finish: impl FnOnce(&Linked) -> T) -> T {
    let routines = Routine::ALL.map(|routine| (machine.routine)(routine, executable.runtime));
    let text_address = executable.text_address();
    let mut end = text_address;
    let place = |(id, code)| {
        let address = address_for(code, end);
        end = address + code.bytes.len() as u64;
        Placed { id, code, address }
    };
    let present = (0..).zip(executable.functions).filter_map(|(id, &code)| Some((Some(FunctionId(id)), code?)));
    let functions: Vec<Placed> = routines.iter().map(|code| (None, code)).chain(present).map(place).collect();

    let routine_address = |routine: Routine| functions[routine as usize].address;
    let mut present = functions[routines.len()..].iter();
    let addresses: Vec<u64> = (executable.functions.iter())
        .map(|code| code.and_then(|_| present.next()).map_or(routine_address(Routine::Trap), |placed| placed.address))
        .collect();
    let function_address = |id: u32| addresses.get(id as usize).copied().unwrap_or(routine_address(Routine::Trap));

    // The constants follow the code in the file, and lie one segment further on in memory.
    let rodata_address = end.next_multiple_of(8) + SEGMENT_ALIGNMENT;
    let mut image = executable.image.bytes.clone();
    let word_bytes = executable.image.layout.word_bytes as usize;
    for reference in &executable.image.code_references {
        image[(reference.at.0 - IMAGE_BASE.0) as usize..][..word_bytes]
            .copy_from_slice(&function_address(reference.function).to_le_bytes()[..word_bytes]);
    }
    let is_packed = !executable.image.runs.is_empty();
    let mut rodata = if is_packed { executable.image.packed(std::mem::take(&mut image)) } else { Vec::new() };
    let mut message_types = HashMap::new();
    let mut text = machine.trap.to_le_bytes().repeat((end - text_address) as usize / 4);
    for placed in &functions {
        let (code, address) = (placed.code, placed.address);
        let mut add = |alignment: usize, bytes: &[u8]| {
            rodata.resize(rodata.len().next_multiple_of(alignment), 0);
            rodata.extend(bytes);
            rodata_address + (rodata.len() - bytes.len()) as u64
        };
        let doubles = (!code.doubles.is_empty())
            .then(|| add(8, &Vec::from_iter(code.doubles.iter().flat_map(|bits| bits.to_le_bytes()))));
        let message_type = (code.message_bytes != 0).then(|| {
            let bytes = message_type_of(placed, executable.runtime);
            *message_types.entry(bytes).or_insert_with_key(|bytes| add(word_bytes, bytes))
        });

        let bytes = &mut text[(address - text_address) as usize..][..code.bytes.len()];
        bytes.copy_from_slice(&code.bytes);
        for relocation in &code.relocations {
            let target = match relocation.target {
                Target::Function(function) => function_address(function.0),
                Target::Routine(routine) => routine_address(routine),
                Target::Data(address) => address.0,
                Target::MessageType => message_type.expect("the function makes a Message"),
                Target::Doubles => doubles.expect("the function has doubles"),
                Target::PackedImage => rodata_address * u64::from(is_packed),
            };
            let word = &mut bytes.as_chunks_mut().0[relocation.offset as usize / 4];
            let at = address + u64::from(relocation.offset);
            *word = (machine.patch)(u32::from_le_bytes(*word), relocation.patch, at, target).to_le_bytes();
        }
    }
    assert!(rodata_address + rodata.len() as u64 <= STATE_BASE.0 & !(SEGMENT_ALIGNMENT - 1), "the code is too large");

    let entry = routine_address(Routine::Start);
    let message_types = message_types.into_iter().map(|(bytes, at)| at..at + bytes.len() as u64).collect();
    finish(&Linked { functions, entry, text_address, text, rodata_address, rodata, message_types, image })
}

/// Moves a function on a little from the first free address, if fewer of its loops then cross a page.
fn address_for(code: &Code, free: u64) -> u64 {
    const MOST_PADDING: u64 = 1024;
    let crossings = |address: u64| {
        let page = |offset: u32| (address + u64::from(offset)) / CODE_PAGE;
        // A short loop crosses more often in the same time.
        let cost =
            |span: &Range<u32>| (page(span.end - 1) - page(span.start)) * (1 << 24) / u64::from(span.end - span.start);
        code.loops.iter().map(cost).sum::<u64>()
    };
    let starts_a_page = |offset: u32| (free + u64::from(offset)).next_multiple_of(CODE_PAGE) - u64::from(offset);
    let shifted = code.loops.iter().map(|span| starts_a_page(span.start)).filter(|it| it - free <= MOST_PADDING);
    shifted.chain([free]).min_by_key(|&address| (crossings(address), address)).unwrap_or(free)
}

fn message_type_of(placed: &Placed, runtime: &Runtime) -> Vec<u8> {
    // A call has no record of its own if the one before, or the lack of one, says the same.
    let mut said = (None, Address::NULL);
    let is_news = |call: &&CallRecord| {
        std::mem::replace(&mut said, (call.handler_offset, call.location)) != (call.handler_offset, call.location)
    };
    let calls: Vec<_> = placed.code.calls.iter().filter(is_news).collect();
    let mut bytes = Vec::new();
    let Layout { word_bytes } = runtime.layout;
    let mut write = |words: &[u64]| {
        words.iter().for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()[..word_bytes as usize]));
    };
    let mut header = [0; message_type::FIRST_CALL as usize];
    header[message_type::TYPE as usize] = runtime.message_type_type.0;
    header[message_type::BYTES as usize] = placed.code.message_bytes.into();
    header[message_type::CALL_COUNT as usize] = calls.len() as u64;
    write(&header);
    for call in calls {
        let address = |offset: u32| placed.address + u64::from(offset);
        let mut record = [0; message_type::CALL_WORDS as usize];
        record[message_type::CALL_RETURN_ADDRESS as usize] = address(call.return_offset);
        record[message_type::CALL_HANDLER as usize] = call.handler_offset.map_or(0, address);
        record[message_type::CALL_LOCATION as usize] = call.location.0;
        write(&record);
    }
    bytes
}
