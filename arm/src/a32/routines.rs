//! The A32 parts of the routines that every executable has.

use solder_parfait::layout::state;

use super::instruction::*;
use super::{A32, state_word};
use crate::backend::{self, InstructionSet, Routines, SetAside};
use crate::code::{Routine, Target};

type Assembler = backend::Assembler<A32>;

const WORDS: RegSet = A32::ALLOCATED & CORE;
const DOUBLES: RegSet = A32::ALLOCATED & !CORE;
const RETURN: Op = Op::Jump(Destination::Register(LR));

impl Routines for A32 {
    /// The kernel leaves `argc` on the stack, then three lists that end in zero: the arguments, the
    /// environment, and pairs of a key and a fact about the machine.
    fn examine_processor(code: &mut Assembler) {
        const AT_HWCAP: u32 = 16;
        const HWCAP_IDIVA: u32 = 1 << 17;
        code.put(Op::Load(Size::Word, R1, Memory::Offset(SP, 0)));
        code.put(Op::Alu(Alu::Add, R1, SP, Flexible::Shifted(R1, Shift::Lsl, 2)));
        code.put(Op::Alu(Alu::Add, R1, R1, 4.into()));
        let next_variable = code.here();
        code.put(Op::Load(Size::Word, R2, Memory::Advancing(R1, 4)));
        code.put(Op::Compare(Comparison::Teq, R2, 0.into()));
        code.branch(Cond::Ne, next_variable);
        let next_fact = code.here();
        code.put(Op::Load(Size::Word, R2, Memory::Offset(R1, 4)));
        code.put(Op::Load(Size::Word, R0, Memory::Advancing(R1, 8)));
        code.put(Op::Alu(Alu::And, R0, R0, HWCAP_IDIVA.into()));
        code.put(Op::Compare(Comparison::Teq, R2, AT_HWCAP.into()));
        code.put(Op::Store(Size::Word, R0, state_word(state::HAS_DIVIDE)).when(Cond::Eq));
        code.put(Op::Compare(Comparison::Teq, R2, 0.into()));
        code.branch(Cond::Ne, next_fact);
    }

    fn clear_link() -> Instruction {
        Op::Move(LR, 0.into()).into()
    }

    fn access_all(code: &mut Assembler, direction: Direction) {
        code.put_all(match direction {
            Direction::Store => [Op::Push(WORDS), Op::Push(DOUBLES)],
            Direction::Load => [Op::Pop(DOUBLES), Op::Pop(WORDS)],
        });
    }

    fn set_aside(code: &mut Assembler) -> SetAside {
        // `r0` keeps the stack aligned.
        const FIRST: RegSet = R0.bit() | IP.bit();
        let bytes = 4 * (FIRST.count_ones() + WORDS.count_ones()) + 8 * DOUBLES.count_ones();
        code.put(Op::Push(FIRST));
        A32::access_all(code, Direction::Store);
        code.put_all([Op::Alu(Alu::Add, R0, SP, bytes.into()), Op::copy(R1, IP)]);
        SetAside { bytes: bytes as i32, scratch_offset: bytes as i32 - 4 }
    }

    fn take_back(code: &mut Assembler) {
        A32::access_all(code, Direction::Load);
    }

    fn copy_and_test(code: &mut Assembler, from: Reg) -> Cond {
        code.put(match from {
            IP => Op::Compare(Comparison::Teq, IP, 0.into()),
            _ => Op::AluSettingFlags(Alu::Add, IP, from, 0.into()),
        });
        Cond::Eq
    }

    fn add_scratch_to_stack(code: &mut Assembler) {
        code.put(Op::Alu(Alu::Add, SP, SP, IP.into()));
    }

    fn divide(code: &mut Assembler, sign: Sign) {
        if sign == Sign::Signed { divide_signed(code) } else { divide_unsigned(code) }
    }
}

/// Divides `r0` by `ip` into `ip`, and changes no other register but `r0`.
fn divide_signed(code: &mut Assembler) {
    let negate_if_negative = |code: &mut Assembler, register: Reg, test: Reg| {
        code.put(Op::Compare(Comparison::Cmp, test, 0.into()));
        code.put(Op::Alu(Alu::Rsb, register, register, 0.into()).when(Cond::Lt));
    };
    code.put(Op::Push(R1.bit() | LR.bit()));
    code.put(Op::Alu(Alu::Eor, R1, R0, IP.into()));
    negate_if_negative(code, R0, R0);
    negate_if_negative(code, IP, IP);
    code.put(Op::Call(Destination::Target(Target::Routine(Routine::DivideUnsigned))));
    negate_if_negative(code, IP, R1);
    code.put_all([Op::Pop(R1.bit() | LR.bit()), RETURN]);
}

/// As `divide_signed`. It finds one bit of the quotient at a time, from the highest that can be set.
fn divide_unsigned(code: &mut Assembler) {
    let (remainder, divisor, shift, quotient) = (R0, IP, R1, R2);
    let done = code.label();
    code.put_all([
        Op::Push(R1.bit() | R2.bit()),
        Op::LeadingZeros(shift, divisor),
        Op::LeadingZeros(R2, remainder),
        Op::AluSettingFlags(Alu::Sub, shift, shift, R2.into()),
        Op::Move(quotient, 0.into()),
    ]);
    code.branch(Cond::Mi, done);
    let next_bit = code.here();
    let shifted = Flexible::ShiftedBy(divisor, Shift::Lsl, shift);
    code.put(Op::Compare(Comparison::Cmp, remainder, shifted));
    code.put(Op::Alu(Alu::Sub, remainder, remainder, shifted).when(Cond::Hs));
    code.put(Op::Alu(Alu::Adc, quotient, quotient, quotient.into()));
    code.put(Op::AluSettingFlags(Alu::Sub, shift, shift, 1.into()));
    code.branch(Cond::Pl, next_bit);
    code.bind(done);
    code.put_all([Op::copy(IP, quotient), Op::Pop(R1.bit() | R2.bit()), RETURN]);
}
