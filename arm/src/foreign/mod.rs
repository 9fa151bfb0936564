//! What a program that meets C needs: routines, a dynamic executable, and libraries.
//!
//! Which argument goes where is not decided here, but by `FFI::Convention` in Ruby. The routines only move
//! every argument register between the processor and a frame.

mod dynamic;
mod library;
mod packaging;
mod routines;

use object::elf::RelocationType;
use solder_parfait::foreign::state;
use solder_parfait::layout::{STATE_BASE, STATE_BYTES};
use solder_risc::FunctionId;

use self::dynamic::{Dynamic, Fixup};
pub use self::library::{Export, Library};
pub use self::packaging::{object_file, shared_library};
use self::routines::Gate;
pub use self::routines::{CallsC, doorway, gates};
use crate::code::Code;
use crate::elf;
use crate::link::{self, Executable, Linked, SEGMENT_ALIGNMENT};

/// What linking with C needs to know of an instruction set.
pub struct Platform {
    pub interpreter: &'static str,
    /// The code of each `Gate`, in order, given the id of the first.
    pub gates: fn(FunctionId) -> Vec<Code>,
    pub doorway: fn() -> routines::Doorway,
    /// The loader gives a word the address of a symbol, or of a place in its own file.
    pub imported: RelocationType,
    pub relative: RelocationType,
    /// The linker does either.
    pub absolute: RelocationType,
    /// Four bytes get the distance to a place.
    pub distance: RelocationType,
}

/// The address of each `Gate`.
struct Gates(Vec<u64>);

impl Gates {
    fn address(&self, gate: Gate) -> u64 {
        self.0[gate as usize]
    }
}

fn link_with_gates<T>(executable: &Executable, finish: impl FnOnce(&Linked, Gates) -> T) -> T {
    let machine = executable.architecture.machine();
    let gates = (machine.platform.gates)(FunctionId(executable.functions.len() as u32));
    let functions: Vec<Option<&Code>> = executable.functions.iter().copied().chain(gates.iter().map(Some)).collect();
    link::link(&Executable { functions: &functions, ..*executable }, machine, |linked| {
        let placed = &linked.functions[linked.functions.len() - gates.len()..];
        finish(linked, Gates(placed.iter().map(|gate| gate.address).collect()))
    })
}

/// An executable at the usual addresses, which the system's loader gives the C library and the address of `dlsym`.
pub fn dynamic_executable(executable: &Executable, note: impl FnOnce(&Linked)) -> Vec<u8> {
    link_with_gates(executable, |linked, gates| {
        note(linked);
        let look_up = STATE_BASE.plus(executable.runtime.layout.offset(state::LOOK_UP));
        let dynamic = Dynamic {
            architecture: executable.architecture,
            is_program: true,
            exports: Vec::new(),
            fixups: vec![(look_up.0, Fixup::Import("dlsym"))],
            finalizer: None,
        };
        let tables = dynamic.tables((STATE_BASE.0 + STATE_BYTES).next_multiple_of(SEGMENT_ALIGNMENT));
        let mut file = elf::File::of(linked, executable);
        file.entry = gates.address(Gate::Start);
        file.add(tables);
        file.write()
    })
}
