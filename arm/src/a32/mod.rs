//! The back end for 32-bit ARM: the A32 instructions of ARMv7-A, with VFPv3-D16.

mod assembler;
mod display;
mod emit;
mod encode;
mod frame;
mod instruction;
mod routines;
mod select;
mod step;
mod syscall;
#[cfg(test)]
mod tests;

use object::write::elf::AttributesWriter;
use object::{Endianness, elf};
use solder_risc::{Function, FunctionId, Runtime};

use self::assembler::Assembler;
use crate::code::Code;
use crate::elf::Flavour;
use crate::link::Machine;

pub const MACHINE: Machine = Machine {
    routine: routines::code,
    patch: encode::patch,
    trap: encode::UNDEFINED,
    elf: Flavour {
        machine: elf::EM_ARM,
        flags: elf::FileFlags(elf::EF_ARM_EABI_VER5.0 | elf::EF_ARM_ABI_FLOAT_HARD),
        mapping_symbol: "$a",
        attributes,
    },
};

pub fn compile(function: &Function, runtime: &Runtime) -> Code {
    assemble(function, runtime).finish(&function.name)
}

/// The function as assembly, with the offset and the bytes of each instruction.
pub fn listing(function: &Function, runtime: &Runtime, names: &dyn Fn(FunctionId) -> String) -> String {
    display::listing(&function.name, &assemble(function, runtime), names)
}

/// Proves that registers are allocated to this function correctly. It is slow, and meant for tests.
pub fn check_allocation(function: &Function, runtime: &Runtime) -> Result<(), String> {
    select::select(function, runtime).body.allocate(&step::REGISTERS).check(&step::REGISTERS)
}

fn assemble(function: &Function, runtime: &Runtime) -> Assembler {
    emit::emit(function, runtime, select::select(function, runtime))
}

fn attributes() -> (&'static str, elf::SectionType, Vec<u8>) {
    const TAGS: [(u64, u64); 6] = [
        (6, 10),          // CPU_arch: v7
        (7, b'A' as u64), // CPU_arch_profile
        (8, 1),           // ARM_ISA_use
        (10, 4),          // FP_arch: VFPv3-D16
        (28, 1),          // ABI_VFP_args: in VFP registers
        (34, 1),          // CPU_unaligned_access
    ];
    let mut writer = AttributesWriter::new(Endianness::Little);
    writer.start_subsection(b"aeabi");
    writer.start_subsubsection(elf::Tag_File);
    for (tag, value) in TAGS {
        writer.write_attribute_tag(tag);
        writer.write_attribute_integer(value);
    }
    writer.end_subsubsection();
    writer.end_subsection();
    (".ARM.attributes", elf::SHT_ARM_ATTRIBUTES, writer.data())
}
