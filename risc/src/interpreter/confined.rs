//! Runs a program that must have no effect.
//!
//! Invariant: no system call reaches the host. Those about memory act on the program's own address space, and every
//! other one is handed to the caller to answer.

use solder_parfait::Image;
use solder_parfait::layout::IMAGE_BASE;

use super::code::{self, Place};
use super::execute::Registers;
use super::memory::{PAGE_BYTES, Page};
use super::{BOOT_HEAP_BYTES, Fault, Interpreter, Outcome, system};
use crate::{FunctionId, Syscall};

/// How much memory a program may ask for in all, beyond its heap.
const MAPPED_BYTES: u64 = 256 << 20;

pub struct Confined<'a> {
    interpreter: Interpreter<'a>,
    registers: Registers,
    /// Where the result of the latest system call goes.
    waiting: Option<Place>,
    mapped: u64,
}

pub enum Halt {
    /// `Confined::answer` must follow.
    Syscall(Syscall, [u64; 6]),
    Exited,
    /// It has taken all the steps that it was given.
    Spent,
}

impl<'a> Confined<'a> {
    /// The program starts with no arguments or environment, and may use `heap_bytes` after its image.
    pub fn new(mut interpreter: Interpreter<'a>, heap_bytes: u32) -> Confined<'a> {
        let heap_end = (interpreter.image_end + heap_bytes).next_multiple_of(PAGE_BYTES);
        interpreter.memory.map(interpreter.image_end, heap_bytes);
        interpreter.memory.mark(heap_end, BOOT_HEAP_BYTES, Page::Reserved);
        let stack = interpreter.initial_stack(&["program".into()], &[], [0x5a; 16]);
        let registers = Registers::starting(stack, interpreter.runtime.start, &[stack.into()]);
        Confined { interpreter, registers, waiting: None, mapped: 0 }
    }

    /// Takes each step out of `fuel`.
    pub fn resume(&mut self, fuel: &mut u64) -> Result<Halt, Fault> {
        loop {
            self.registers.fuel = *fuel;
            let outcome = self.interpreter.proceed::<true>(&mut self.registers);
            *fuel = self.registers.fuel;
            let (call, words) = match outcome? {
                Outcome::Syscall(call, words, to) => {
                    self.waiting = Some(to);
                    (call, words)
                }
                Outcome::Spent => return Ok(Halt::Spent),
                Outcome::Exited(_) | Outcome::Returned(_) => return Err(Fault::new("the start function returned")),
            };
            let result = match call {
                Syscall::ExitGroup => return Ok(Halt::Exited),
                Syscall::Mmap if self.mapped.saturating_add(words[1]) > MAPPED_BYTES => (-libc::ENOMEM).into(),
                Syscall::Mmap | Syscall::Munmap | Syscall::Madvise | Syscall::Mprotect => {
                    self.mapped += if call == Syscall::Mmap { words[1] } else { 0 };
                    system::call(&mut self.interpreter.memory, call, words)
                }
                _ => return Ok(Halt::Syscall(call, words)),
            };
            self.answer(result);
        }
    }

    pub fn answer(&mut self, result: i64) {
        let to = self.waiting.take().expect("a system call is waiting");
        self.interpreter.memory.write_word(to.address(self.registers.message), result as u64);
        self.registers.step = self.registers.step.map(|step| step + 1);
    }

    /// `None` unless all of the bytes are mapped.
    pub fn read(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.interpreter.memory.bytes(address.try_into().ok()?, length.try_into().ok()?)
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        self.read(address, bytes.len() as u64)?;
        self.interpreter.memory.write_bytes(address as u32, bytes);
        Some(())
    }

    /// Takes an image that was read from this program's memory and has grown, with its code references from
    /// `first_reference` on, and makes room for more functions. `None` if it does not fit.
    pub fn extend(&mut self, image: &Image, first_reference: usize, function_count: usize) -> Option<()> {
        self.write(IMAGE_BASE.0, &image.bytes)?;
        for reference in &image.code_references[first_reference..] {
            let address = code::function_address(FunctionId(reference.function));
            self.interpreter.memory.write_word(reference.at.0 as u32, address.into());
        }
        self.interpreter.code.entries.resize(function_count, code::Entry::default());
        Some(())
    }
}
