//! The way from risc to machine code, for every instruction set.
//!
//! An instruction set joins it through four traits: `InstructionSet` for its registers, encodings
//! and simplest instructions, `Selection` for risc's operations, `Emission` for what must wait
//! until registers are known, and `Routines` for the parts of what every executable has.

mod assembler;
mod emit;
mod frame;
mod listing;
pub mod operands;
mod routines;
mod select;
mod step;
#[cfg(test)]
pub mod tests;
mod wiping;

use solder_parfait::Layout;
use solder_risc::allocation::MachineEnv;
use solder_risc::{Function, Runtime, Syscall, Width};

pub use self::assembler::Assembler;
pub use self::emit::Emission;
pub use self::frame::SavedRegisters;
pub use self::listing::{Names, lower};
use self::operands::{Destination, Label, Reg, RegSet, Wide};
pub use self::routines::{Routines, SetAside, routine, set_state};
pub use self::select::{Selection, Selector, load_double, shift_of};
pub use self::step::{Then, machine_environment};
use crate::code::{Code, Patch, Target};

pub trait InstructionSet: Sized + 'static {
    /// Four bytes of code.
    type Instruction: Copy;
    /// What a branch can test.
    type Condition: Copy;
    /// The operations whose instructions depend on the registers that they are given.
    type Late: Copy;

    const LAYOUT: Layout;
    const STATE: Reg;
    const STACK: Reg;
    const LINK: Reg;
    /// These two are never allocated: any step may use them.
    const SCRATCH: Reg;
    const DOUBLE_SCRATCH: Reg;
    /// The registers that values are kept in. Every one is the caller's to save.
    const ALLOCATED: RegSet;
    const SYSTEM_CALL_NUMBER: Reg;
    /// The registers that a C function leaves as they were.
    const KEPT_BY_C: RegSet;
    /// Whether `STACK` can be loaded and stored as any other register can.
    const TRANSFERS_STACK: bool;

    fn environment() -> &'static MachineEnv;
    fn system_call_number(call: Syscall) -> u32;

    fn copy(to: Reg, from: Reg) -> Self::Instruction;
    /// The shortest way to put a number or an address in a register.
    fn set(to: Reg, wide: Wide) -> impl Iterator<Item = Self::Instruction>;
    /// Adds any number to a register, in place.
    fn advance(register: Reg, bytes: i32) -> impl Iterator<Item = Self::Instruction>;
    /// These two take an aligned offset below 1024.
    fn load(width: Width, to: Reg, base: Reg, offset: i32) -> Self::Instruction;
    fn store(width: Width, from: Reg, base: Reg, offset: i32) -> Self::Instruction;
    fn jump(to: Destination) -> Self::Instruction;
    fn call(to: Destination) -> Self::Instruction;
    fn branch(condition: Self::Condition, to: Label) -> Self::Instruction;
    fn opposite(condition: Self::Condition) -> Self::Condition;
    fn system_call() -> Self::Instruction;
    fn trap() -> Self::Instruction;

    /// Calls `visit` on every register that is named singly.
    fn for_each_register(instruction: &mut Self::Instruction, visit: impl FnMut(&mut Reg));
    /// The address that it holds, if any, which `encode` leaves as zero for `patch` to fill.
    fn reference(instruction: Self::Instruction) -> Option<(Patch, Destination)>;
    fn encode(instruction: Self::Instruction) -> u32;
    fn patch(instruction: u32, patch: Patch, at: u64, target: u64) -> u32;
    fn text(instruction: Self::Instruction, names: &Names) -> String;
}

/// What `Architecture` asks of a back end.
pub trait Backend {
    fn compile(&self, function: &Function, runtime: &Runtime) -> Code;
    fn listing(&self, function: &Function, runtime: &Runtime, names: &dyn Fn(Target) -> Option<String>) -> Vec<String>;
    fn check_allocation(&self, function: &Function, runtime: &Runtime) -> Result<(), String>;
}

impl<I: Selection + Emission> Backend for I {
    fn compile(&self, function: &Function, runtime: &Runtime) -> Code {
        assemble(self, function, runtime).finish(&function.name)
    }

    fn listing(&self, function: &Function, runtime: &Runtime, names: &dyn Fn(Target) -> Option<String>) -> Vec<String> {
        listing::listing(&assemble(self, function, runtime), names)
    }

    fn check_allocation(&self, function: &Function, runtime: &Runtime) -> Result<(), String> {
        select::select::<I>(function, runtime).body.allocate(I::environment()).check(I::environment())
    }
}

fn assemble<I: Selection + Emission>(set: &I, function: &Function, runtime: &Runtime) -> Assembler<I> {
    assert_eq!(runtime.layout, I::LAYOUT, "the function was made for this size of word");
    let mut code = emit::emit(function, select::select(function, runtime));
    set.fit(&mut code);
    code
}
