//! The A32 instructions of 32-bit ARM: ARMv7-A with VFPv3-D16, or ARMv6 with VFPv2.

mod armv6;
mod display;
mod emit;
mod encode;
mod instruction;
mod routines;
mod select;
#[cfg(test)]
mod tests;

use object::write::elf::AttributesWriter;
use object::{Endianness, elf};
use solder_parfait::Layout;
use solder_risc::allocation::MachineEnv;
use solder_risc::{Syscall, Width};

use self::instruction::*;
use crate::backend::{self, InstructionSet, Names, machine_environment};
use crate::code::Patch;
use crate::elf::Flavour;
use crate::foreign::{self, CallsC, Platform};
use crate::link::Machine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum A32 {
    V6,
    V7,
}

const LAYOUT: Layout = Layout::BITS_32;

pub const V7_MACHINE: Machine = Machine {
    routine: |routine, runtime| backend::routine(&A32::V7, routine, runtime),
    patch: encode::patch,
    trap: encode::UNDEFINED,
    elf: Flavour {
        machine: elf::EM_ARM,
        flags: elf::FileFlags(elf::EF_ARM_EABI_VER5.0 | elf::EF_ARM_ABI_FLOAT_HARD),
        mapping_symbol: "$a",
        attributes: || attributes(A32::V7),
    },
    platform: Platform {
        interpreter: "/lib/ld-linux-armhf.so.3",
        gates: |first| foreign::gates(&A32::V7, first),
        doorway: foreign::doorway::<A32>,
        imported: elf::R_ARM_GLOB_DAT,
        relative: elf::R_ARM_RELATIVE,
        absolute: elf::R_ARM_ABS32,
        distance: elf::R_ARM_REL32,
    },
};

pub const V6_MACHINE: Machine = Machine {
    routine: |routine, runtime| backend::routine(&A32::V6, routine, runtime),
    elf: Flavour { attributes: || attributes(A32::V6), ..V7_MACHINE.elf },
    platform: Platform { gates: |first| foreign::gates(&A32::V6, first), ..V7_MACHINE.platform },
    ..V7_MACHINE
};

fn state_word(index: u32) -> Memory {
    Memory::Offset(STATE, LAYOUT.offset(index))
}

impl InstructionSet for A32 {
    type Instruction = Instruction;
    type Condition = Cond;
    type Late = emit::Late;

    const LAYOUT: Layout = LAYOUT;
    const STATE: Reg = STATE;
    const STACK: Reg = SP;
    const LINK: Reg = LR;
    const SCRATCH: Reg = IP;
    const DOUBLE_SCRATCH: Reg = D15;
    const ALLOCATED: RegSet = 0x0fff & !STATE.bit() | LR.bit() | 0x7fff << D0.0;
    const SYSTEM_CALL_NUMBER: Reg = Reg(7);
    const KEPT_BY_C: RegSet = 0x0ff0 | 0xff00 << D0.0;
    const TRANSFERS_STACK: bool = true;

    fn environment() -> &'static MachineEnv {
        static ENVIRONMENT: MachineEnv = machine_environment::<A32>();
        &ENVIRONMENT
    }

    fn system_call_number(call: Syscall) -> u32 {
        crate::syscall::numbers(call).0
    }

    fn copy(to: Reg, from: Reg) -> Instruction {
        Op::copy(to, from).into()
    }

    fn set(to: Reg, wide: Wide) -> impl Iterator<Item = Instruction> {
        Op::set(to, wide).map(Instruction::from)
    }

    fn advance(register: Reg, bytes: i32) -> impl Iterator<Item = Instruction> {
        Op::add(register, register, bytes).map(Instruction::from)
    }

    fn load(width: Width, to: Reg, base: Reg, offset: i32) -> Instruction {
        Op::Load(width.into(), to, Memory::Offset(base, offset)).into()
    }

    fn store(width: Width, from: Reg, base: Reg, offset: i32) -> Instruction {
        Op::Store(width.into(), from, Memory::Offset(base, offset)).into()
    }

    fn jump(to: Destination) -> Instruction {
        Op::Jump(to).into()
    }

    fn call(to: Destination) -> Instruction {
        Op::Call(to).into()
    }

    fn branch(cond: Cond, to: Label) -> Instruction {
        Op::Jump(Destination::Label(to)).when(cond)
    }

    fn opposite(cond: Cond) -> Cond {
        cond.opposite()
    }

    fn system_call() -> Instruction {
        Op::SystemCall.into()
    }

    fn trap() -> Instruction {
        Op::Undefined.into()
    }

    fn for_each_register(instruction: &mut Instruction, visit: impl FnMut(&mut Reg)) {
        instruction.op.for_each_register(visit);
    }

    fn reference(instruction: Instruction) -> Option<(Patch, Destination)> {
        match instruction.op {
            Op::MoveLow(_, Wide::Address(target)) => Some((Patch::LowHalf, Destination::Target(target))),
            Op::MoveHigh(_, Wide::Address(target)) => Some((Patch::HighHalf, Destination::Target(target))),
            Op::Literal(Wide::Address(target)) => Some((Patch::Whole, Destination::Target(target))),
            Op::LoadLiteral(_, label) => Some((Patch::Literal, Destination::Label(label))),
            Op::Jump(to) | Op::Call(to) => Some((Patch::Branch, to)),
            _ => None,
        }
    }

    fn encode(instruction: Instruction) -> u32 {
        encode::encode(instruction)
    }

    fn patch(instruction: u32, patch: Patch, at: u64, target: u64) -> u32 {
        encode::patch(instruction, patch, at, target)
    }

    fn text(instruction: Instruction, names: &Names) -> String {
        display::text(instruction, names)
    }
}

impl CallsC for A32 {
    const C_ARGUMENTS: RegSet = 0xf;

    fn read_thread_pointer(to: Reg) -> Instruction {
        Op::ThreadPointer(to).into()
    }
}

fn attributes(version: A32) -> (&'static str, elf::SectionType, Vec<u8>) {
    let is_v7 = version == A32::V7;
    let tags = [
        (6, if is_v7 { 10 } else { 6 }),          // CPU_arch: v7 or v6
        (7, if is_v7 { b'A'.into() } else { 0 }), // CPU_arch_profile
        (8, 1),                                   // ARM_ISA_use
        (10, if is_v7 { 4 } else { 2 }),          // FP_arch: VFPv3-D16 or VFPv2
        (24, 1),                                  // ABI_align_needed: eight bytes
        (25, 1),                                  // ABI_align_preserved
        (28, 1),                                  // ABI_VFP_args: in VFP registers
        (34, 1),                                  // CPU_unaligned_access
    ];
    let mut writer = AttributesWriter::new(Endianness::Little);
    writer.start_subsection(b"aeabi");
    writer.start_subsubsection(elf::Tag_File);
    for (tag, value) in tags {
        writer.write_attribute_tag(tag);
        writer.write_attribute_integer(value);
    }
    writer.end_subsubsection();
    writer.end_subsection();
    (".ARM.attributes", elf::SHT_ARM_ATTRIBUTES, writer.data())
}
