//! What selection hands to emission, and how the allocator sees registers.

use std::ops::Range;

use solder_risc::allocation::{self, Body, MachineEnv, PReg, PRegSet, RegClass};

use super::InstructionSet;
use super::operands::*;

/// Using the link register costs a Message to keep the return address in, so it is the last choice.
pub const fn machine_environment<I: InstructionSet>() -> MachineEnv {
    let (general, link, none) = (I::ALLOCATED & !I::LINK.bit(), I::ALLOCATED & I::LINK.bit(), PRegSet::empty());
    MachineEnv {
        preferred_regs_by_class: [register_set(general & CORE), register_set(general & !CORE), none],
        non_preferred_regs_by_class: [register_set(link), none, none],
        scratch_by_class: [Some(physical(I::SCRATCH)), Some(physical(I::DOUBLE_SCRATCH)), None],
        fixed_stack_slots: Vec::new(),
    }
}

pub const fn physical(register: Reg) -> PReg {
    PReg::new(register.number() as usize, if register.is_double() { RegClass::Float } else { RegClass::Int })
}

pub fn register(physical: PReg) -> Reg {
    Reg(physical.hw_enc() as u8 + if physical.class() == RegClass::Int { 0 } else { D0.0 })
}

const fn register_set(mut bits: RegSet) -> PRegSet {
    let mut set = PRegSet::empty();
    while bits != 0 {
        set.add(physical(Reg(bits.trailing_zeros() as u8)));
        bits &= bits - 1;
    }
    set
}

pub struct Selected<I: InstructionSet> {
    pub body: Body<Action<I>>,
    pub instructions: Vec<I::Instruction>,
    pub doubles: Vec<u64>,
}

/// Some of the selected instructions, and then whatever must wait until registers are known.
pub struct Action<I: InstructionSet> {
    pub instructions: Range<u32>,
    pub then: Then<I>,
}

pub enum Then<I: InstructionSet> {
    /// Nothing more, and the instructions only compute their result.
    Pure,
    /// Nothing more.
    Effect,
    /// It only computes its result.
    Late(I::Late),
    /// Takes a cell of this many words.
    Allocate(Reg, u32),
    CurrentMessage(Reg),
    Call(Box<Call>),
    Jump,
    /// Takes the first edge if the condition holds.
    Branch(I::Condition),
    Return,
    /// The instructions do not come back.
    Leave,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    /// Overwrites every register.
    Plain,
    /// Saves and restores what is live, so that the allocator need not know of it. Cold calls are
    /// of this kind, and so cost the hot path nothing.
    Preserving,
    Tail,
    /// Without a number, that is the last argument.
    System(Option<u32>),
}

#[derive(Clone, Copy)]
pub enum Source {
    Operand(Reg),
    Constant(Wide),
}

pub struct Call {
    pub kind: CallKind,
    /// The register that the callee expects each in.
    pub arguments: Vec<(Reg, Source)>,
    /// A system call has none.
    pub callee: Option<Destination>,
    /// Where the callee leaves it, and the operand that it goes to.
    pub result: Option<(Reg, Reg)>,
    /// Whether the call ends its node, whose second edge is the handler.
    pub has_handler: bool,
    /// The callee is C, and has a stack of its own.
    pub foreign: bool,
}

impl<I: InstructionSet> allocation::Action for Action<I> {
    fn clobbers(&self) -> PRegSet {
        let Then::Call(call) = &self.then else { return PRegSet::empty() };
        let mut clobbers = match call.kind {
            CallKind::Plain if call.foreign => const { register_set(I::ALLOCATED & !I::KEPT_BY_C) },
            CallKind::Plain => const { register_set(I::ALLOCATED) },
            CallKind::Preserving | CallKind::Tail => return PRegSet::empty(),
            CallKind::System(_) => {
                register_set(call.arguments.iter().fold(I::SYSTEM_CALL_NUMBER.bit(), |set, (to, _)| set | to.bit()))
            }
        };
        if let Some((returned, _)) = call.result {
            clobbers.remove(physical(returned));
        }
        clobbers
    }

    fn is_pure(&self) -> bool {
        matches!(self.then, Then::Pure | Then::Late(_) | Then::CurrentMessage(_))
    }
}
