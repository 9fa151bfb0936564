//! The processors that solder compiles for, which `--target` names.

use serde::{Deserialize, Serialize};
use solder_parfait::Layout;
use solder_risc::{Function, FunctionId, Runtime};

use crate::a32;
use crate::code::Code;
use crate::link::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Architecture {
    /// 32-bit ARMv7-A with VFPv3
    Arm,
}

impl Architecture {
    pub const ALL: [Architecture; 1] = [Architecture::Arm];

    pub fn name(self) -> &'static str {
        match self {
            Architecture::Arm => "arm",
        }
    }

    pub fn layout(self) -> Layout {
        match self {
            Architecture::Arm => Layout::BITS_32,
        }
    }

    /// The QEMU that runs its executables, and the options to give it.
    pub fn emulator(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Architecture::Arm => ("qemu-arm", &[]),
        }
    }

    pub fn compile(self, function: &Function, runtime: &Runtime) -> Code {
        a32::compile(function, runtime)
    }

    /// The function as assembly, with the offset and the bytes of each instruction.
    pub fn listing(self, function: &Function, runtime: &Runtime, names: &dyn Fn(FunctionId) -> String) -> String {
        a32::listing(function, runtime, names)
    }

    /// Proves that registers are allocated to this function correctly. It is slow, and meant for tests.
    pub fn check_allocation(self, function: &Function, runtime: &Runtime) -> Result<(), String> {
        a32::check_allocation(function, runtime)
    }

    pub(crate) fn machine(self) -> &'static Machine {
        &a32::MACHINE
    }
}
