//! The processors that solder compiles for, which `--target` names.

use serde::{Deserialize, Serialize};
use solder_parfait::Layout;
use solder_risc::{Function, Runtime};

use crate::a32::{self, A32};
use crate::a64::{self, A64};
use crate::backend::Backend;
use crate::code::{Code, Target};
use crate::link::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Architecture {
    /// 32-bit ARMv7-A with VFPv3
    Arm,
    /// ARM1176 with VFPv2: Raspberry Pi Zero and Pi 1
    Armv6,
    /// 64-bit ARMv8-A
    Aarch64,
}

impl Architecture {
    pub const ALL: [Architecture; 3] = [Architecture::Arm, Architecture::Armv6, Architecture::Aarch64];

    pub fn name(self) -> &'static str {
        match self {
            Architecture::Arm => "arm",
            Architecture::Armv6 => "armv6",
            Architecture::Aarch64 => "aarch64",
        }
    }

    pub fn layout(self) -> Layout {
        match self {
            Architecture::Arm | Architecture::Armv6 => Layout::BITS_32,
            Architecture::Aarch64 => Layout::BITS_64,
        }
    }

    /// The QEMU that runs its executables, and the options to give it.
    pub fn emulator(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Architecture::Arm => ("qemu-arm", &[]),
            Architecture::Armv6 => ("qemu-arm", &["-cpu", "arm1176"]),
            Architecture::Aarch64 => ("qemu-aarch64", &[]),
        }
    }

    /// The dynamic loader that an executable names if it calls C.
    pub fn interpreter(self) -> &'static str {
        self.machine().platform.interpreter
    }

    /// What Debian calls the platform, in the names of compilers and folders.
    pub fn triple(self) -> &'static str {
        match self {
            Architecture::Arm | Architecture::Armv6 => "arm-linux-gnueabihf",
            Architecture::Aarch64 => "aarch64-linux-gnu",
        }
    }

    pub fn compile(self, function: &Function, runtime: &Runtime) -> Code {
        solder_risc::blaming("arm", &mut (), |()| function.name.clone(), |()| self.backend().compile(function, runtime))
    }

    /// Each of the function's instructions as assembly. What has no name is shown as a number.
    pub fn listing(
        self,
        function: &Function,
        runtime: &Runtime,
        names: &dyn Fn(Target) -> Option<String>,
    ) -> Vec<String> {
        self.backend().listing(function, runtime, names)
    }

    /// Proves that registers are allocated to this function correctly. It is slow, and meant for tests.
    pub fn check_allocation(self, function: &Function, runtime: &Runtime) -> Result<(), String> {
        self.backend().check_allocation(function, runtime)
    }

    pub(crate) fn machine(self) -> &'static Machine {
        match self {
            Architecture::Arm => &a32::V7_MACHINE,
            Architecture::Armv6 => &a32::V6_MACHINE,
            Architecture::Aarch64 => &a64::MACHINE,
        }
    }

    fn backend(self) -> &'static dyn Backend {
        match self {
            Architecture::Arm => &A32::V7,
            Architecture::Armv6 => &A32::V6,
            Architecture::Aarch64 => &A64,
        }
    }
}
