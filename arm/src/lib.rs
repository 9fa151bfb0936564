//! Turns risc into ARM machine code, and that into an ELF executable.
//!
//! `a32` and `a64` hold all that is particular to an instruction set. `backend` asks them through its
//! traits, and the linker through `Machine`.

mod a32;
mod a64;
mod architecture;
mod backend;
mod code;
pub mod debug;
mod dwarf;
mod elf;
mod link;
mod syscall;
pub mod unwind;

pub use architecture::Architecture;
pub use code::{CallRecord, Code, LineRow, Patch, Relocation, Routine, Target};
pub use link::{Executable, Mapped};

/// The bytes of a static executable.
pub fn link(executable: &Executable) -> Vec<u8> {
    link::link(executable, executable.architecture.machine(), |_| {})
}

/// Also says where each piece of code is.
pub fn link_and_map(executable: &Executable) -> (Vec<u8>, Vec<Mapped>) {
    let mut map = Vec::new();
    let note =
        |placed: &link::Placed| map.push(Mapped { id: placed.id, address: placed.address, code: placed.code.clone() });
    (link::link(executable, executable.architecture.machine(), note), map)
}
