//! Turns risc into ARM machine code, and that into an ELF executable.
//!
//! `a32` and `a64` hold all that is particular to an instruction set. `backend` asks them through its
//! traits, and the linker through `Machine`.

mod a32;
mod a64;
mod architecture;
mod backend;
mod code;
mod dwarf;
mod elf;
mod link;
mod syscall;

pub use architecture::Architecture;
pub use code::{CallRecord, Code, LineRow, Patch, Relocation, Routine, Target};
pub use link::Executable;

/// The bytes of a static executable.
pub fn link(executable: &Executable) -> Vec<u8> {
    link::link(executable, executable.architecture.machine())
}
