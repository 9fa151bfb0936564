//! Runs risc on the host, for the boot, for the rehearsal, for tests, and for `solder run` without QEMU.
//!
//! Memory is one flat range with the target's layouts, and every value lives in a Message in it, so
//! the collector and the unwinder are the same Ruby as on ARM. The addresses below the state stand
//! for code: first one for each function, then one for each decoded step. After them lie the
//! constants and the Message Types. A word has 32 or 64 bits, and an address that is mapped has 32.

mod code;
mod confined;
mod decode;
mod execute;
mod fault;
mod growth;
mod memory;
mod signals;
mod slots;
mod sockets;
mod system;
mod trace;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use solder_parfait::layout::{self, IMAGE_BASE, STATE_BASE, STATE_BYTES};
use solder_parfait::{Address, Image, Layout};

use self::code::{Code, Place};
pub use self::confined::{Confined, Halt};
use self::execute::{Pause, Registers};
pub use self::fault::{Activation, Fault};
use self::memory::Memory;
pub use self::trace::Trace;
use crate::{Function, FunctionId, Runtime, Syscall};

const STACK_TOP: u32 = 0xbf00_0000;
/// As on Linux.
const STACK_BYTES: u32 = 8 << 20;
/// Room below the limit that `call` sets, for whatever handles the overflow.
const STACK_RESERVE: u32 = 256 << 10;
/// How far past the image `call` lets the heap grow.
const BOOT_HEAP_BYTES: u32 = 512 << 20;

pub struct Interpreter<'a> {
    memory: Memory,
    code: Code,
    runtime: Runtime,
    image_end: u32,
    source: Box<dyn FnMut(FunctionId) -> Function + 'a>,
    pub trace: Option<Trace<'a>>,
}

enum Outcome {
    Returned(u64),
    Exited(i32),
    Syscall(Syscall, [u64; 6], Place),
    Spent,
}

impl<'a> Interpreter<'a> {
    /// `source` is asked for each function once, when it is first called.
    pub fn new(
        image: &Image,
        runtime: &Runtime,
        function_count: usize,
        source: Box<dyn FnMut(FunctionId) -> Function + 'a>,
    ) -> Self {
        let mut memory = Memory::new(runtime.layout);
        memory.map(code::DATA_BASE, (STATE_BASE.0 + STATE_BYTES) as u32 - code::DATA_BASE);
        memory.map(IMAGE_BASE.0 as u32, image.bytes.len() as u32);
        memory.write_bytes(IMAGE_BASE.0 as u32, &image.bytes);
        for reference in &image.code_references {
            memory.write_word(reference.at.0 as u32, code::function_address(FunctionId(reference.function)).into());
        }
        memory.map(STACK_TOP - STACK_BYTES, STACK_BYTES);
        let (code, image_end) = (Code::new(function_count), image.end().0 as u32);
        Interpreter { memory, code, runtime: *runtime, image_end, source, trace: None }
    }

    /// Starts the program as Linux would, and gives its exit status. The first argument is its name,
    /// and each variable is `NAME=value`.
    pub fn run(&mut self, arguments: &[OsString], environment: &[OsString]) -> Result<i32, Fault> {
        let stack = self.initial_stack(arguments, environment, system::random_bytes());
        let outcome = self.proceed::<false>(&mut Registers::starting(stack, self.runtime.start, &[stack.into()]));
        self.trace.as_mut().map(Trace::flush);
        match outcome? {
            Outcome::Exited(status) => Ok(status),
            _ => Err(Fault::new("the start function returned")),
        }
    }

    /// Calls a function with words and values, and gives its result with the sign extended, or the
    /// bits of a double. The memory that follows the image is usable meanwhile, and afterwards.
    pub fn call(&mut self, function: FunctionId, arguments: &[i64]) -> Result<i64, Fault> {
        let mut registers = self.prepare_call(function, arguments);
        match self.proceed::<false>(&mut registers)? {
            Outcome::Returned(bits) => Ok(bits as i64),
            Outcome::Exited(status) => Err(Fault::new(format!("the program exited with status {status}"))),
            Outcome::Syscall(..) | Outcome::Spent => unreachable!("the program is not confined"),
        }
    }

    /// As `call`, but `None` if the function would make a system call, fail or take more steps than this.
    pub fn call_confined(&mut self, function: FunctionId, arguments: &[i64], steps: u64) -> Option<i64> {
        let mut registers = self.prepare_call(function, arguments);
        registers.fuel = steps;
        if let Ok(Outcome::Returned(bits)) = self.proceed::<true>(&mut registers) { Some(bits as i64) } else { None }
    }

    fn prepare_call(&mut self, function: FunctionId, arguments: &[i64]) -> Registers {
        self.memory.map(self.image_end, BOOT_HEAP_BYTES);
        let limit = state_word(self.runtime.layout, layout::state::STACK_LIMIT);
        self.memory.write_word(limit, (STACK_TOP - STACK_BYTES + STACK_RESERVE).into());
        let arguments: Vec<u64> = arguments.iter().map(|&word| word as u64).collect();
        Registers::starting(STACK_TOP, function, &arguments)
    }

    pub fn bytes(&self, address: Address, length: usize) -> &[u8] {
        self.memory.bytes(address.0 as u32, length as u32).expect("the bytes lie in mapped memory")
    }

    pub fn write_bytes(&mut self, address: Address, bytes: &[u8]) {
        self.memory.write_bytes(address.0 as u32, bytes);
    }

    /// The function whose address this word is, if any.
    pub fn function_at(&self, address: i64) -> Option<FunctionId> {
        self.code.function_at(address as u64)
    }

    fn proceed<const CONFINED: bool>(&mut self, registers: &mut Registers) -> Result<Outcome, Fault> {
        let narrow = self.runtime.layout == Layout::BITS_32;
        let run = if narrow { execute::run::<4, CONFINED> } else { execute::run::<8, CONFINED> };
        loop {
            let trouble = match run(&self.code, &mut self.memory, &self.runtime, registers) {
                Pause::Needs(id) if id.index() < self.code.entries.len() => {
                    let function = (self.source)(id);
                    decode::decode(id, &function, &self.runtime, &mut self.code, &mut self.memory, self.trace.as_mut())
                        .err()
                }
                Pause::Watch(point) => {
                    let trace = self.trace.as_mut().expect("only a trace makes such steps");
                    if trace.pass(point as usize, registers.message, &self.memory, &self.runtime).is_err() {
                        return Ok(Outcome::Exited(128 + libc::SIGPIPE));
                    }
                    registers.step = registers.step.map(|step| step + 1);
                    None
                }
                Pause::Needs(id) => Some(format!("there is no function {}", id.0)),
                Pause::Returned(bits) => return Ok(Outcome::Returned(bits)),
                Pause::Exited(status) => return Ok(Outcome::Exited(status)),
                Pause::Syscall(call, words, to) => return Ok(Outcome::Syscall(call, words, to)),
                Pause::Spent => return Ok(Outcome::Spent),
                Pause::Trap(trap) => Some(trap.to_string()),
            };
            if let Some(message) = trouble {
                return Err(Fault { message, chain: fault::chain(&self.code, &self.memory, registers) });
            }
        }
    }

    /// Lays out `argc`, `argv`, the environment and the auxiliary vector, below their strings.
    fn initial_stack(&mut self, arguments: &[OsString], environment: &[OsString], random: [u8; 16]) -> u32 {
        let mut top = STACK_TOP;
        let mut push = |bytes: &[u8]| {
            top -= bytes.len() as u32 + 1;
            self.memory.write_bytes(top, &[bytes, &[0]].concat());
            top
        };
        let mut words = vec![arguments.len() as u32];
        for list in [arguments, environment] {
            words.extend(list.iter().map(|text| push(text.as_bytes())));
            words.push(0);
        }
        let name = if arguments.is_empty() { 0 } else { words[1] };
        let auxiliary = [
            (libc::AT_PAGESZ, memory::PAGE_BYTES),
            (libc::AT_RANDOM, push(&random)),
            (libc::AT_EXECFN, name),
            (libc::AT_NULL, 0),
        ];
        words.extend(auxiliary.into_iter().flat_map(|(key, value)| [key as u32, value]));
        let stack = (top - words.len() as u32 * self.runtime.layout.word_bytes) & !15;
        self.memory.write_words(stack, words.into_iter().map(u64::from));
        stack
    }
}

const fn state_word(layout: Layout, index: u32) -> u32 {
    STATE_BASE.0 as u32 + index * layout.word_bytes
}
