//! The machine code between Ruby and C, for every instruction set.

use solder_parfait::foreign::{Frame, THUNK_BYTES, THUNK_COUNT, state};
use solder_risc::{FunctionId, Width};

use crate::backend::operands::*;
use crate::backend::{Assembler, Emission, set_state};
use crate::code::{Code, Routine, Target};

/// What the procedure call standard says of an instruction set's registers, besides `KEPT_BY_C`.
pub trait CallsC: Emission {
    /// The core registers that can hold an argument, or the address for a result.
    const C_ARGUMENTS: RegSet;

    fn read_thread_pointer(to: Reg) -> Self::Instruction;
}

const DOUBLE_ARGUMENTS: RegSet = 0xff << D0.0;
const RESULTS: RegSet = R0.bit() | R1.bit() | 0xf << D0.0;

/// The routines that only a program that meets C has.
#[derive(Clone, Copy)]
pub enum Gate {
    Start,
    Caller,
    Thunks,
    Arrival,
    Departure,
}

impl Gate {
    const ALL: [(Gate, &str); 5] = [
        (Gate::Start, "_start_with_c"),
        (Gate::Caller, "_call_c"),
        (Gate::Thunks, "_callbacks"),
        (Gate::Arrival, "_arrive_from_c"),
        (Gate::Departure, "_return_to_c"),
    ];
}

pub fn gates<I: CallsC>(set: &I, first: FunctionId) -> Vec<Code> {
    let target = |gate: Gate| Target::Function(FunctionId(first.0 + gate as u32));
    let write = |(gate, name)| {
        let mut code = Assembler::default();
        match gate {
            Gate::Start => start(&mut code, target),
            Gate::Caller => caller(&mut code),
            Gate::Thunks => thunks(&mut code, target(Gate::Arrival)),
            Gate::Arrival => {
                set_state(&mut code);
                code.put(I::load(Width::Word, I::SCRATCH, I::STATE, I::LAYOUT.offset(state::ARRIVAL)));
                code.put(I::jump(Destination::Register(I::SCRATCH)));
            }
            Gate::Departure => departure(&mut code),
        }
        set.fit(&mut code);
        code.finish(name)
    };
    Gate::ALL.map(write).into()
}

/// Tells Ruby what only machine code knows, and starts as a static executable does.
fn start<I: CallsC>(code: &mut Assembler<I>, target: impl Fn(Gate) -> Target) {
    let note = |word| I::store(Width::Word, R0, I::STATE, I::LAYOUT.offset(word));
    set_state(code);
    code.put_all([note(state::FINISHER), I::read_thread_pointer(R0), note(state::OWNER)]);
    for (word, gate) in
        [(state::CALLER, Gate::Caller), (state::THUNKS, Gate::Thunks), (state::DEPARTURE, Gate::Departure)]
    {
        code.put_all(I::set(R0, Wide::Address(target(gate))).chain([note(word)]));
    }
    code.put(I::jump(Destination::Target(Target::Routine(Routine::Start))));
}

fn transfer<I: CallsC>(code: &mut Assembler<I>, direction: Direction, register: Reg, base: Reg, offset: i32) {
    let width = if register.is_double() { Width::Double } else { Width::Word };
    code.put(if direction == Direction::Load { I::load } else { I::store }(width, register, base, offset));
}

/// Moves argument registers to or from their places in a frame.
fn arguments<I: CallsC>(code: &mut Assembler<I>, direction: Direction, registers: RegSet, frame: Reg) {
    for register in Reg::all_in(registers) {
        let offset = match register.is_double() {
            true => Frame::of(I::LAYOUT).doubles + 8 * register.number() as i32,
            false => I::LAYOUT.offset(register.number()),
        };
        transfer(code, direction, register, frame, offset);
    }
}

/// Moves the registers that C expects to get back, and the one with its return address.
fn kept<I: CallsC>(code: &mut Assembler<I>, direction: Direction, return_address: Reg) {
    let mut offset = Frame::of(I::LAYOUT).saved;
    for register in Reg::all_in(I::KEPT_BY_C & !CORE).chain(Reg::all_in(I::KEPT_BY_C & CORE)).chain([return_address]) {
        transfer(code, direction, register, I::STACK, offset);
        offset += if register.is_double() { 8 } else { I::LAYOUT.offset(1) };
    }
    assert!(offset <= Frame::of(I::LAYOUT).stacked, "a frame has room for the registers");
}

/// It is called as a C function, and leaves the stack alone since that has the other arguments.
fn caller<I: CallsC>(code: &mut Assembler<I>) {
    let frame = Reg(I::KEPT_BY_C.trailing_zeros() as u8);
    let Frame { anchor: link_place, thread: frame_place, .. } = Frame::of(I::LAYOUT);
    code.put_all([I::store(Width::Word, I::LINK, R0, link_place), I::store(Width::Word, frame, R0, frame_place)]);
    code.put_all([I::copy(frame, R0), I::copy(I::SCRATCH, R1)]);
    arguments(code, Direction::Load, I::C_ARGUMENTS | DOUBLE_ARGUMENTS, frame);
    code.put(I::call(Destination::Register(I::SCRATCH)));
    arguments(code, Direction::Store, RESULTS, frame);
    code.put_all([I::load(Width::Word, I::LINK, frame, link_place), I::load(Width::Word, frame, frame, frame_place)]);
    code.put(I::jump(Destination::Register(I::LINK)));
}

/// What C calls. The address that it leaves in the link register tells it from the others.
fn thunk<I: CallsC>(code: &mut Assembler<I>, entry: Destination) {
    const _: () = assert!(THUNK_BYTES == 8);
    code.put_all([I::copy(I::SCRATCH, I::LINK), I::call(entry)]);
}

fn thunks<I: CallsC>(code: &mut Assembler<I>, arrival: Target) {
    let shared = code.label();
    (0..THUNK_COUNT).for_each(|_| thunk(code, Destination::Label(shared)));
    code.bind(shared);
    make_frame(code);
    code.put(I::jump(Destination::Target(arrival)));
}

/// Makes a frame just below C's stacked arguments, and passes its address.
fn make_frame<I: CallsC>(code: &mut Assembler<I>) {
    let frame = Frame::of(I::LAYOUT);
    code.put_all(I::advance(I::STACK, -frame.stacked));
    arguments(code, Direction::Store, I::C_ARGUMENTS | DOUBLE_ARGUMENTS, I::STACK);
    kept(code, Direction::Store, I::SCRATCH);
    code.put(I::store(Width::Word, I::LINK, I::STACK, frame.anchor));
    code.put_all([I::read_thread_pointer(R0), I::store(Width::Word, R0, I::STACK, frame.thread)]);
    code.put(I::copy(R0, I::STACK));
}

fn departure<I: CallsC>(code: &mut Assembler<I>) {
    arguments(code, Direction::Load, RESULTS, I::STACK);
    kept(code, Direction::Load, I::LINK);
    code.put_all(I::advance(I::STACK, Frame::of(I::LAYOUT).stacked));
    code.put(I::jump(Destination::Register(I::LINK)));
}

/// The pieces of a library's own text, which works at any address. Each has one call, whose target is left to fill.
pub struct Doorway {
    /// The start of each export. It calls `entry`.
    pub thunk: Code,
    /// It calls `Parfait::Loader`, which comes back only to refuse.
    pub entry: Code,
}

pub fn doorway<I: CallsC>() -> Doorway {
    let unknown = Destination::Target(Target::Routine(Routine::Trap));
    let (mut first, mut second) = (Assembler::<I>::default(), Assembler::<I>::default());
    thunk(&mut first, unknown);
    make_frame(&mut second);
    second.put(I::call(unknown));
    departure(&mut second);
    Doorway { thunk: first.finish(""), entry: second.finish("") }
}
