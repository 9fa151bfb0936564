//! Turns risc into ARM machine code, and that into an ELF executable.
//!
//! `a32` holds all that is particular to 32-bit ARM. The rest asks it through `Machine`.

mod a32;
mod architecture;
mod code;
mod dwarf;
mod elf;
mod link;

pub use architecture::Architecture;
pub use code::{CallRecord, Code, LineRow, Patch, Relocation, Routine, Target};
pub use link::Executable;

/// The bytes of a static executable.
pub fn link(executable: &Executable) -> Vec<u8> {
    link::link(executable, executable.architecture.machine())
}
