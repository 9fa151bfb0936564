//! The machine code that every executable has.

use solder_parfait::layout::{STATE_BASE, link, message, state};
use solder_risc::Runtime;

use super::instruction::*;
use super::{A32, LAYOUT, state_word};
use crate::backend::{self, Emission, InstructionSet};
use crate::code::{Code, Routine, Target};

type Assembler = backend::Assembler<A32>;

const WORDS: RegSet = A32::ALLOCATED & CORE;
const DOUBLES: RegSet = A32::ALLOCATED & !CORE;
const RETURN: Op = Op::Jump(Destination::Register(LR));

pub fn code(version: A32, routine: Routine, runtime: &Runtime) -> Code {
    let mut code = Assembler::default();
    match routine {
        Routine::Start => start(&mut code, runtime),
        Routine::Trap => code.put(Op::Undefined),
        Routine::Refill => refill(&mut code, runtime),
        Routine::Grow => grow(&mut code, runtime),
        Routine::Divide => divide(&mut code),
        Routine::DivideUnsigned => divide_unsigned(&mut code),
    }
    version.fit(&mut code);
    code.finish(routine.name())
}

/// The kernel leaves `argc` on the stack, then three lists that end in zero: the arguments, the
/// environment, and pairs of a key and a fact about the machine.
fn start(code: &mut Assembler, runtime: &Runtime) {
    const AT_HWCAP: u32 = 16;
    const HWCAP_IDIVA: u32 = 1 << 17;
    code.put_all(Op::set(STATE, Wide::Address(Target::Data(STATE_BASE))));
    code.put_all(Op::set(R1, Wide::Address(Target::PackedImage)));
    code.put(Op::Store(Size::Word, R1, state_word(state::PACKED_IMAGE)));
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
    code.put_all([
        Op::copy(R0, SP),
        Op::Move(LR, 0.into()),
        Op::Jump(Destination::Target(Target::Function(runtime.start))),
    ]);
}

/// Takes the size of a cell in `ip`, and gives the cell there. Every other register waits on the
/// stack, where the collector sees it.
fn refill(code: &mut Assembler, runtime: &Runtime) {
    code.put_all([
        Op::Push(WORDS),
        Op::Push(DOUBLES),
        Op::copy(R0, IP),
        Op::Call(Destination::Target(Target::Function(runtime.refill))),
        Op::copy(IP, R0),
        Op::Pop(DOUBLES),
        Op::Pop(WORDS),
        RETURN,
    ]);
}

/// Called by a function that has no room for its Message, with its own return address in `ip`. Calls
/// the rest of that function on a new segment, with every register as it was.
fn grow(code: &mut Assembler, runtime: &Runtime) {
    const FIRST: RegSet = R0.bit() | IP.bit();
    let saved_bytes = 4 * (FIRST.count_ones() + WORDS.count_ones()) + 8 * DOUBLES.count_ones();
    let word = |index| Memory::Offset(SP, LAYOUT.offset(index));
    let overflow = code.label();
    code.put_all([
        Op::Push(FIRST),
        Op::Push(WORDS),
        Op::Push(DOUBLES),
        Op::Alu(Alu::Add, R0, SP, saved_bytes.into()),
        Op::copy(R1, IP),
        Op::Load(Size::Word, IP, state_word(state::GROW)),
        Op::Compare(Comparison::Teq, IP, 0.into()),
    ]);
    code.branch(Cond::Eq, overflow);
    code.put_all([Op::Call(Destination::Register(IP)), Op::AluSettingFlags(Alu::Add, IP, R0, 0.into())]);
    code.branch(Cond::Eq, overflow);
    code.put_all([
        Op::Pop(DOUBLES),
        Op::Pop(WORDS),
        Op::copy(SP, IP),
        Op::Call(Destination::Register(LR)),
        Op::Load(Size::Word, IP, word(link::OUTER_LIMIT)),
        Op::Store(Size::Word, IP, state_word(state::STACK_LIMIT)),
        Op::Load(Size::Word, LR, word(message::RETURN_ADDRESS)),
        Op::Load(Size::Word, IP, word(link::DISTANCE)),
        Op::Alu(Alu::Add, SP, SP, IP.into()),
        RETURN,
    ]);
    code.bind(overflow);
    code.put_all([
        Op::Load(Size::Word, LR, Memory::Offset(SP, saved_bytes as i32 - 4)),
        Op::Alu(Alu::Add, SP, SP, saved_bytes.into()),
        Op::Jump(Destination::Target(Target::Function(runtime.stack_overflow))),
    ]);
}

/// Divides `r0` by `ip` into `ip`, and changes no other register but `r0`.
fn divide(code: &mut Assembler) {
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

/// As `divide`. It finds one bit of the quotient at a time, from the highest that can be set.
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
