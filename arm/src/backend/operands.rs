//! The parts of instructions that are the same on every ARM.

use crate::code::Target;

/// A core register below 32, then a double below 64. From `FIRST_OPERAND` on, it is an operand of a
/// step that has no registers yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u8);

/// A bit for each register.
pub type RegSet = u64;

pub const R0: Reg = Reg(0);
pub const R1: Reg = Reg(1);
pub const R2: Reg = Reg(2);
pub const D0: Reg = Reg(32);
/// The registers that are not doubles.
pub const CORE: RegSet = D0.bit() - 1;

impl Reg {
    pub const FIRST_OPERAND: u8 = 96;

    pub const fn is_double(self) -> bool {
        self.0 / 32 == 1
    }

    pub const fn number(self) -> u32 {
        self.0 as u32 % 32
    }

    pub const fn bit(self) -> RegSet {
        1 << self.0
    }

    pub fn all_in(mut set: RegSet) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let lowest = Reg(set.trailing_zeros() as u8);
            set &= set.checked_sub(1)?;
            Some(lowest)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

/// In order of encoding, so that neighbours are opposites.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cond {
    Eq,
    Ne,
    Hs,
    Lo,
    Mi,
    Pl,
    Vs,
    Vc,
    Hi,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
    Always,
}

impl Cond {
    pub const TESTS: [Cond; 14] = {
        use Cond::*;
        [Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le]
    };

    pub fn opposite(self) -> Cond {
        Cond::TESTS[self as usize ^ 1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
}

/// The eight bits by which one instruction can give this double.
pub fn short_double(bits: u64) -> Option<u8> {
    let exponent = bits >> 54 & 0x1ff;
    let fits = bits << 16 == 0 && (exponent == 0x100 || exponent == 0xff);
    fits.then_some((bits >> 56 & 0x80 | bits >> 48 & 0x7f) as u8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatUnary {
    Move,
    Abs,
    Negate,
    Sqrt,
}

/// A constant that may take several instructions. An address has 32 bits on every target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wide {
    Number(i64),
    Address(Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Label(Label),
    Target(Target),
    Register(Reg),
}
