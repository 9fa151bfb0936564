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
mod foreign;
mod link;
mod syscall;
pub mod unwind;

pub use architecture::Architecture;
pub use code::{CallRecord, Code, LineRow, Patch, Relocation, Routine, Target};
pub use foreign::{Export, Library, object_file, shared_library};
pub use link::{Executable, MOST_CODE_BYTES, Mapped};

/// The bytes of an executable.
pub fn link(executable: &Executable) -> Vec<u8> {
    link_and_note(executable, |_| {})
}

/// Also says where each piece of code is.
pub fn link_and_map(executable: &Executable) -> (Vec<u8>, Vec<Mapped>) {
    let mut map = Vec::new();
    let mapped = |placed: &link::Placed| Mapped {
        id: placed.id.filter(|id| id.index() < executable.functions.len()),
        address: placed.address,
        code: placed.code.clone(),
    };
    (link_and_note(executable, |linked| map.extend(linked.functions.iter().map(mapped))), map)
}

fn link_and_note(executable: &Executable, note: impl FnOnce(&link::Linked)) -> Vec<u8> {
    if executable.dynamic {
        return foreign::dynamic_executable(executable, note);
    }
    link::link(executable, executable.architecture.machine(), |linked| {
        note(linked);
        elf::File::of(linked, executable).write()
    })
}
