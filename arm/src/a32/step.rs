//! What selection hands to emission, and the register conventions that both follow.

use std::ops::Range;

use solder_parfait::Layout;
use solder_risc::allocation::{self, Body, MachineEnv, PReg, PRegSet, RegClass};

use super::instruction::*;

pub const LAYOUT: Layout = Layout::BITS_32;

const GENERAL: u32 = 0x0fff & !STATE.bit() | 0x7fff << D0.0;
/// Every register is the caller's to save.
pub const CALL_CLOBBERS: u32 = GENERAL | LR.bit();

/// Using `lr` costs a Message to keep the return address in, so it is the last choice.
pub static REGISTERS: MachineEnv = MachineEnv {
    preferred_regs_by_class: [register_set(GENERAL & 0xffff), register_set(GENERAL & !0xffff), PRegSet::empty()],
    non_preferred_regs_by_class: [register_set(LR.bit()), PRegSet::empty(), PRegSet::empty()],
    scratch_by_class: [Some(physical(IP)), Some(physical(D15)), None],
    fixed_stack_slots: Vec::new(),
};

pub const fn physical(register: Reg) -> PReg {
    PReg::new(register.0 as usize & 15, if register.0 < D0.0 { RegClass::Int } else { RegClass::Float })
}

pub fn register(physical: PReg) -> Reg {
    Reg(physical.hw_enc() as u8 + if physical.class() == RegClass::Int { 0 } else { D0.0 })
}

const fn register_set(mut bits: u32) -> PRegSet {
    let mut set = PRegSet::empty();
    while bits != 0 {
        set.add(physical(Reg(bits.trailing_zeros() as u8)));
        bits &= bits - 1;
    }
    set
}

pub fn state_word(index: u32) -> Memory {
    Memory::Offset(STATE, LAYOUT.offset(index))
}

pub struct Selected {
    pub body: Body<Action>,
    pub instructions: Vec<Instruction>,
    pub doubles: Vec<u64>,
}

/// Some of the selected instructions, and then whatever must wait until registers are known.
pub struct Action {
    pub instructions: Range<u32>,
    pub then: Then,
}

pub enum Then {
    /// Nothing more, and the instructions only compute their result.
    Pure,
    /// Nothing more.
    Effect,
    /// The result, what it is if the condition holds, and what it is otherwise.
    Select(Cond, Reg, Flexible, Flexible),
    Divide(Sign, Reg, Reg, Reg),
    /// Takes a cell of this many words.
    Allocate(Reg, u32),
    CurrentMessage(Reg),
    Call(Box<Call>),
    Jump,
    /// Takes the first edge if the condition holds.
    Branch(Cond),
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
    System(u32),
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
}

impl allocation::Action for Action {
    fn clobbers(&self) -> PRegSet {
        let Then::Call(call) = &self.then else { return PRegSet::empty() };
        let mut clobbers = match call.kind {
            CallKind::Plain => const { register_set(CALL_CLOBBERS) },
            CallKind::Preserving | CallKind::Tail => return PRegSet::empty(),
            CallKind::System(_) => register_set(call.arguments.iter().fold(R7.bit(), |set, (to, _)| set | to.bit())),
        };
        if let Some((returned, _)) = call.result {
            clobbers.remove(physical(returned));
        }
        clobbers
    }

    fn is_pure(&self) -> bool {
        matches!(self.then, Then::Pure | Then::Select(..) | Then::Divide(..) | Then::CurrentMessage(_))
    }
}
