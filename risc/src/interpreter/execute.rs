//! The loop that runs steps. It is compiled for each number of `BYTES` in a word, and holds a word of
//! either size in a `u64`, extended with zeros.

use std::fmt;

use solder_parfait::Layout;
use solder_parfait::layout::{self, CARD_SHIFT, STATE_BASE, message, object, state};

use super::code::{Code, Entry, Fork, List, Place, Step, Target, step_address};
use super::memory::{Memory, Plain, View};
use super::{growth, state_word, system};
use crate::{Binary, FunctionId, MAX_ARGUMENTS, Runtime, Syscall, Unary, Width};

const LOW_HALF: u64 = u32::MAX as u64;

pub struct Registers {
    pub message: u32,
    /// The step that runs next, or that trapped. There is none before the first function is entered.
    pub step: Option<Target>,
    /// A call that has left its caller and not yet entered its callee.
    pub transfer: Option<Transfer>,
    /// A call that waits for a new stack segment.
    pub waiting: Option<Transfer>,
    /// Where the first function's caller would be.
    bottom: u32,
    /// How many more steps a confined program may take.
    pub fuel: u64,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub function: FunctionId,
    pub return_address: u64,
    pub words: [u64; MAX_ARGUMENTS],
    pub doubles: [u64; MAX_ARGUMENTS],
}

impl Transfer {
    pub fn new(function: FunctionId, return_address: u64, arguments: &[u64]) -> Transfer {
        let mut words = [0; MAX_ARGUMENTS];
        words[..arguments.len()].copy_from_slice(arguments);
        Transfer { function, return_address, words, doubles: [0; MAX_ARGUMENTS] }
    }
}

impl Registers {
    pub fn starting(stack: u32, function: FunctionId, arguments: &[u64]) -> Registers {
        Registers {
            message: stack,
            step: None,
            transfer: Some(Transfer::new(function, 0, arguments)),
            waiting: None,
            bottom: stack,
            fuel: 0,
        }
    }
}

pub enum Pause {
    /// This function must be decoded first.
    Needs(FunctionId),
    Watch(u32),
    Returned(u64),
    Exited(i32),
    Trap(Trap),
    /// Only a confined program pauses for these two. The place is for the call's result.
    Syscall(Syscall, [u64; 6], Place),
    Spent,
}

#[derive(Clone, Copy)]
pub enum Trap {
    Unmapped(u64),
    Unaligned(u64),
    NoStack(u64),
    BadCall(u64),
    BadReturn(u64),
    DivisionByZero,
    Unreachable,
}

impl fmt::Display for Trap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Trap::Unmapped(address) => write!(out, "an access at {address:#x}, where nothing is mapped"),
            Trap::Unaligned(address) => write!(out, "an access at {address:#x}, which is not aligned"),
            Trap::NoStack(address) => write!(out, "a Message at {address:#x}, where there is no stack"),
            Trap::BadCall(address) => write!(out, "a call to {address:#x}, which is no function"),
            Trap::BadReturn(address) => write!(out, "a jump to {address:#x}, which is no return address or handler"),
            Trap::DivisionByZero => write!(out, "a word was divided by zero"),
            Trap::Unreachable => write!(out, "`unreachable` was reached"),
        }
    }
}

/// Why the steps stopped.
enum Break {
    /// `Registers::transfer` is set.
    Transfer,
    Syscall(Syscall, Place, List),
    Pause(Pause),
}

impl From<Trap> for Break {
    fn from(trap: Trap) -> Break {
        Break::Pause(Pause::Trap(trap))
    }
}

/// A `CONFINED` program has its steps counted, and none of its system calls is made.
pub fn run<const BYTES: u32, const CONFINED: bool>(
    code: &Code,
    memory: &mut Memory,
    runtime: &Runtime,
    registers: &mut Registers,
) -> Pause {
    loop {
        if let Err(pause) = finish_transfer(code, memory.view(), runtime, registers) {
            return pause;
        }
        match run_steps::<BYTES, CONFINED>(code, memory.view(), runtime, registers) {
            Break::Transfer => {}
            Break::Pause(pause) => return pause,
            Break::Syscall(call, to, arguments) => {
                let mut words = [0; 6];
                for (word, place) in words.iter_mut().zip(code.words(arguments)) {
                    *word = memory.read_word(place.address(registers.message));
                }
                if CONFINED {
                    return Pause::Syscall(call, words, to);
                }
                if call == Syscall::ExitGroup {
                    system::end_if_forked(words[0] as i32);
                    return Pause::Exited(words[0] as i32 & 0xff);
                }
                let result = system::call(memory, call, words);
                memory.write_word(to.address(registers.message), result as u64);
                registers.step = registers.step.map(|step| step + 1);
            }
        }
    }
}

/// The general way into a function, which tail calls and all the rare cases take.
fn finish_transfer(code: &Code, memory: View, runtime: &Runtime, registers: &mut Registers) -> Result<(), Pause> {
    let layout = runtime.layout;
    while let Some(transfer) = &mut registers.transfer {
        let entry = code.entries.get(transfer.function.index()).filter(|entry| entry.message_bytes != 0);
        let entry = entry.ok_or(Pause::Needs(transfer.function))?;
        let message = registers.message.wrapping_sub(entry.message_bytes);
        if passes_limit(layout, memory, entry, message) && transfer.function != runtime.stack_overflow {
            if let Some(hook) = growth::hook(code, layout, memory) {
                growth::begin(hook, layout, memory, registers);
                continue;
            }
            if !entry.is_leaf {
                transfer.function = runtime.stack_overflow;
                continue;
            }
        }
        if !memory.is_usable(message) || !message.is_multiple_of(layout.cell_alignment()) {
            return Err(Pause::Trap(Trap::NoStack(message.into())));
        }
        let mut slot = begin_message(layout, memory, entry, message, transfer.return_address);
        for &word in &transfer.words[..entry.words.into()] {
            memory.write_word(layout, slot, word);
            slot += layout.word_bytes;
        }
        for &double in &transfer.doubles[..entry.doubles.into()] {
            memory.write(slot, double);
            slot += 8;
        }
        (registers.message, registers.step, registers.transfer) = (message, Some(entry.start), None);
    }
    Ok(())
}

/// Gives the address of the Frame.
#[inline(always)]
fn begin_message(layout: Layout, memory: View, entry: &Entry, message: u32, return_address: u64) -> u32 {
    memory.write_word(layout, message, entry.message_type.into());
    memory.write_word(layout, message.wrapping_add_signed(layout.offset(message::RETURN_ADDRESS)), return_address);
    message.wrapping_add_signed(layout.offset(message::FIRST_LOCAL))
}

#[inline(always)]
fn passes_limit(layout: Layout, memory: View, entry: &Entry, message: u32) -> bool {
    u64::from(message) < memory.read_word(layout, state_word(layout, state::STACK_LIMIT)) && entry.checks_stack
}

#[inline(never)]
fn run_steps<const BYTES: u32, const CONFINED: bool>(
    code: &Code,
    memory: View,
    runtime: &Runtime,
    registers: &mut Registers,
) -> Break {
    let step = registers.step.expect("a function has been entered");
    let mut fuel = registers.fuel;
    let mut machine =
        Machine::<BYTES> { code, steps: &code.steps, memory, runtime, message: registers.message, step, registers };
    let reason = loop {
        if CONFINED {
            let Some(left) = fuel.checked_sub(1) else { break Break::Pause(Pause::Spent) };
            fuel = left;
        }
        if let Err(reason) = machine.step() {
            break reason;
        }
    };
    (machine.registers.message, machine.registers.step) = (machine.message, Some(machine.step));
    machine.registers.fuel = fuel;
    reason
}

/// Every method is inlined into `run_steps`, so that the fields stay in the host's registers.
struct Machine<'a, const BYTES: u32> {
    code: &'a Code,
    steps: &'a [Step],
    memory: View<'a>,
    runtime: &'a Runtime,
    message: u32,
    step: Target,
    registers: &'a mut Registers,
}

impl<const BYTES: u32> Machine<'_, BYTES> {
    const LAYOUT: Layout = Layout { word_bytes: BYTES };

    #[inline(always)]
    fn step(&mut self) -> Result<(), Break> {
        match self.steps[self.step as usize] {
            Step::Move(to, from) => self.set(to, self.word(from)),
            Step::MoveDouble(to, from) => self.set_double(to, self.get::<u64>(from)),
            Step::Tag(to, from) => self.set(to, self.word(from) << 1 | 1),
            Step::Untag(to, from) => self.set(to, (self.signed(from) >> 1) as u64),
            Step::Unary(op, to, from) => self.unary(op, to, from)?,
            Step::Add(to, left, right) => self.set(to, self.word(left).wrapping_add(self.word(right))),
            Step::Sub(to, left, right) => self.set(to, self.word(left).wrapping_sub(self.word(right))),
            Step::And(to, left, right) => self.set(to, self.word(left) & self.word(right)),
            Step::Binary(op, to, left, right) => {
                self.set(to, binary(Self::LAYOUT, op, self.word(left), self.word(right))?)
            }
            Step::FloatAdd(to, left, right) => self.set_double(to, self.double(left) + self.double(right)),
            Step::FloatSub(to, left, right) => self.set_double(to, self.double(left) - self.double(right)),
            Step::FloatMul(to, left, right) => self.set_double(to, self.double(left) * self.double(right)),
            Step::FloatDiv(to, left, right) => self.set_double(to, self.double(left) / self.double(right)),
            Step::MultiplyAddHigh(to, places) => {
                let [left, right, first, second] = places.map(|place| u128::from(self.word(place)));
                self.set(to, ((left * right + first + second) >> Self::LAYOUT.word_bits()) as u64)
            }
            Step::JoinDouble(to, high, low) => self.set_double(to, self.word(high) << 32 | self.word(low) & LOW_HALF),
            Step::CurrentMessage(to) => self.set(to, self.message.into()),

            Step::LoadValue { to, base, offset } => self.set(to, self.load_value(self.offset(base, offset))?),
            Step::LoadWord { to, base, offset } => self.set(to, self.load_word(self.offset(base, offset))?),
            Step::Load { width, shift, to, base, index, offset } => {
                let address = self.offset(base, offset).wrapping_add(self.word(index).wrapping_shl(shift as u32));
                match width {
                    Width::U8 => self.set(to, self.load::<u8>(address)?.into()),
                    Width::U16 => self.set(to, self.load::<u16>(address)?.into()),
                    Width::U32 => self.set(to, self.load::<u32>(address)?.into()),
                    Width::Word => self.set(to, self.load_word(address)?),
                    Width::Value => self.set(to, self.load_value(address)?),
                    Width::Double => self.set_double(to, self.load::<u64>(Self::aligned(address)?)?),
                }
            }
            Step::StoreSlot { from, base, offset } => {
                self.store_word(Self::aligned(self.offset(base, offset))?, self.word(from))?;
                self.dirty(self.word(base));
            }
            Step::Store { width, shift, barrier, from, base, index, offset } => {
                let address = self.offset(base, offset).wrapping_add(self.word(index).wrapping_shl(shift as u32));
                match width {
                    Width::U8 => self.store(address, self.word(from) as u8)?,
                    Width::U16 => self.store(address, self.word(from) as u16)?,
                    Width::U32 => self.store(address, self.word(from) as u32)?,
                    Width::Word => self.store_word(address, self.word(from))?,
                    Width::Value => self.store_word(Self::aligned(address)?, self.word(from))?,
                    Width::Double => self.store(Self::aligned(address)?, self.get::<u64>(from))?,
                }
                if barrier {
                    self.dirty(address);
                }
            }
            Step::Allocate { to, words } => self.allocate(to, words)?,
            Step::Initialise { to, cell, fields } => {
                let cell = self.usable(Self::aligned(self.word(cell))?)?;
                let mut address = cell;
                for &field in self.code.words(fields) {
                    self.memory.write_word(Self::LAYOUT, address, self.word(field));
                    address = address.wrapping_add(BYTES);
                }
                self.set(to, cell.into());
            }
            Step::InitialiseFloat { to, cell, from } => {
                let cell = self.word(cell);
                self.store_word(Self::aligned(cell)?, self.runtime.float_type.0)?;
                self.memory
                    .write((cell as u32).wrapping_add_signed(Self::LAYOUT.float_offset()), self.get::<u64>(from));
                self.set(to, cell);
            }

            Step::Call { function, arguments, .. } => return self.call(function, arguments),
            Step::CallIndirect { address, arguments, .. } => return self.call(self.function_at(address)?, arguments),
            Step::TailCall { function, arguments } => return Err(self.tail_call(function, arguments)),
            Step::TailCallIndirect { address, arguments } => {
                return Err(self.tail_call(self.function_at(address)?, arguments));
            }
            Step::Return(from) => return self.leave(self.signed(from) as u64, Self::set),
            Step::ReturnDouble(from) => return self.leave(self.get(from), Self::set_double),
            Step::Resume { message, address, value } => {
                return self.resume(self.word(message), self.word(address), self.word(value));
            }
            Step::Syscall { call, to, arguments } => return Err(Break::Syscall(call, to, arguments)),

            Step::Handler(target) | Step::Jump(target) => return self.jump(target),
            Step::MoveAndJump(to, from, target) => {
                self.set(to, self.word(from));
                return self.jump(target);
            }
            Step::Equal(left, right, fork) => return self.fork(self.word(left) == self.word(right), fork),
            Step::Less(left, right, fork) => return self.fork(self.signed(left) < self.signed(right), fork),
            Step::Below(left, right, fork) => return self.fork(self.word(left) < self.word(right), fork),
            Step::NoBits(left, right, fork) => return self.fork(self.word(left) & self.word(right) == 0, fork),
            Step::FloatEqual(left, right, fork) => return self.fork(self.double(left) == self.double(right), fork),
            Step::FloatLess(left, right, fork) => return self.fork(self.double(left) < self.double(right), fork),
            Step::FloatLessOrEqual(left, right, fork) => {
                return self.fork(self.double(left) <= self.double(right), fork);
            }
            Step::Truthy(value, fork) => {
                return self.fork(!matches!(self.word(value) as i64, layout::FALSE | layout::NIL), fork);
            }
            Step::Small(value, fork) => return self.fork(self.word(value) & 1 == 1, fork),
            Step::Float(value, fork) => {
                let value = self.word(value);
                let holds = is_object(value) && self.load_word(value)? == self.runtime.float_type.0;
                return self.fork(holds, fork);
            }
            Step::Is(value, base, fork) => {
                let (value, offset) = (self.word(value), u64::from(object::TYPE_BASE * BYTES));
                let holds =
                    is_object(value) && self.load_value(self.load_word(value)?.wrapping_add(offset))? == base.into();
                return self.fork(holds, fork);
            }
            Step::CheckedAdd(to, left, right, overflow) => {
                return self.checked(to, self.doubled(left).checked_add(self.doubled(right)), overflow);
            }
            Step::CheckedSub(to, left, right, overflow) => {
                return self.checked(to, self.doubled(left).checked_sub(self.doubled(right)), overflow);
            }
            Step::CheckedMul(to, left, right, overflow) => {
                return self.checked(to, self.doubled(left).checked_mul(self.signed(right) >> 1), overflow);
            }
            Step::Watch(point) => return Err(Break::Pause(Pause::Watch(point))),
            Step::Unreachable => return Err(Trap::Unreachable.into()),
        }
        self.jump(self.step.wrapping_add(1))
    }

    #[inline(always)]
    fn unary(&self, op: Unary, to: Place, from: Place) -> Result<(), Trap> {
        match op {
            Unary::LeadingZeros => self.set(to, (self.word(from).leading_zeros() - (64 - BYTES * 8)).into()),
            Unary::UnboxFloat => {
                self.set_double(to, self.load::<u64>(Self::aligned(self.offset(from, Self::LAYOUT.float_offset()))?)?)
            }
            Unary::FloatNegate => self.set_double(to, -self.double(from)),
            Unary::FloatAbs => self.set_double(to, self.double(from).abs()),
            Unary::FloatSqrt => self.set_double(to, self.double(from).sqrt()),
            Unary::WordToDouble => self.set_double(to, self.signed(from) as f64),
            Unary::DoubleToWord if BYTES == 4 => self.set(to, self.double(from) as i32 as u64),
            Unary::DoubleToWord => self.set(to, self.double(from) as i64 as u64),
            Unary::DoubleHigh => self.set(to, self.get::<u64>(from) >> 32),
            Unary::DoubleLow => self.set(to, self.get::<u64>(from) & LOW_HALF),
            Unary::Tag | Unary::Untag | Unary::Bits | Unary::FromBits | Unary::BoxFloat => {
                unreachable!("these decode to other steps")
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn allocate(&mut self, to: Place, words: u32) -> Result<(), Break> {
        let (run, bytes) = (state_word(Self::LAYOUT, state::RUNS + words), u64::from(words * BYTES));
        let cell = self.memory.read_word(Self::LAYOUT, run);
        if cell.wrapping_add(bytes) > self.memory.read_word(Self::LAYOUT, run + BYTES) {
            self.registers.transfer =
                Some(Transfer::new(self.runtime.refill, step_address(self.step).into(), &[bytes]));
            return Err(Break::Transfer);
        }
        self.memory.write_word(Self::LAYOUT, run, cell.wrapping_add(bytes));
        self.set(to, cell);
        Ok(())
    }

    /// The usual call copies its arguments straight into the new Message.
    #[inline(always)]
    fn call(&mut self, function: FunctionId, arguments: List) -> Result<(), Break> {
        if let Some(entry) = self.code.entries.get(function.index()) {
            let message = self.message.wrapping_sub(entry.message_bytes);
            let is_plain = entry.message_bytes != 0 && entry.doubles == 0;
            if is_plain && !passes_limit(Self::LAYOUT, self.memory, entry, message) && self.memory.is_usable(message) {
                let mut slot = begin_message(Self::LAYOUT, self.memory, entry, message, step_address(self.step).into());
                for &argument in self.code.words(List { words: arguments.words.min(entry.words), ..arguments }) {
                    self.memory.write_word(Self::LAYOUT, slot, self.word(argument));
                    slot = slot.wrapping_add(BYTES);
                }
                self.message = message;
                return self.jump(entry.start);
            }
        }
        Err(self.transfer(function, step_address(self.step).into(), arguments))
    }

    #[inline(always)]
    fn tail_call(&mut self, function: FunctionId, arguments: List) -> Break {
        let reason = self.transfer(function, self.return_address(), arguments);
        self.message = self.caller();
        reason
    }

    #[inline(always)]
    fn transfer(&mut self, function: FunctionId, return_address: u64, arguments: List) -> Break {
        let (memory, message) = (self.memory, self.message);
        let transfer = self.registers.transfer.insert(Transfer::new(function, return_address, &[]));
        for (word, place) in transfer.words.iter_mut().zip(self.code.words(arguments)) {
            *word = memory.read_word(Self::LAYOUT, place.address(message));
        }
        for (double, place) in transfer.doubles.iter_mut().zip(self.code.doubles(arguments)) {
            *double = memory.read(place.address(message));
        }
        Break::Transfer
    }

    #[inline(always)]
    fn leave(&mut self, bits: u64, set: impl Fn(&Self, Place, u64)) -> Result<(), Break> {
        let (address, caller) = (self.return_address(), self.caller());
        if address == 0 && caller == self.registers.bottom {
            return Err(Break::Pause(Pause::Returned(bits)));
        }
        self.return_to(caller, address, bits, set)
    }

    #[inline(always)]
    fn resume(&mut self, message: u64, address: u64, value: u64) -> Result<(), Break> {
        let message = u32::try_from(message).map_err(|_| Trap::NoStack(message))?;
        if let Some(function) = self.code.function_at(address) {
            self.message = message;
            self.registers.transfer = Some(Transfer::new(function, 0, &[value]));
            return Err(Break::Transfer);
        }
        if !self.memory.is_usable(message) || !message.is_multiple_of(Self::LAYOUT.cell_alignment()) {
            return Err(Trap::NoStack(message.into()).into());
        }
        if let Some(step) = self.code.step_at(address)
            && let Step::Handler(target) = self.steps[step as usize]
        {
            self.message = message;
            return self.jump(target);
        }
        self.return_to(message, address, value, Self::set)
    }

    #[inline(always)]
    fn return_to(
        &mut self,
        mut message: u32,
        mut address: u64,
        result: u64,
        set: impl Fn(&Self, Place, u64),
    ) -> Result<(), Break> {
        while address == growth::SHRINKING {
            (message, address) = growth::shrink(Self::LAYOUT, self.memory, message);
        }
        if let Some(step) = self.code.step_at(address)
            && let Step::Call { to, .. } | Step::CallIndirect { to, .. } | Step::Allocate { to, .. } =
                self.steps[step as usize]
        {
            self.message = message;
            set(self, to, result);
            return self.jump(step.wrapping_add(1));
        }
        if address == growth::GROWN {
            self.message = growth::finish(self.runtime, self.registers, message, result as u32);
            return Err(Break::Transfer);
        }
        Err(Trap::BadReturn(address).into())
    }

    #[inline(always)]
    fn return_address(&self) -> u64 {
        self.memory.read_word(Self::LAYOUT, self.message.wrapping_add(message::RETURN_ADDRESS * BYTES))
    }

    #[inline(always)]
    fn caller(&self) -> u32 {
        caller_of(Self::LAYOUT, self.memory, self.message)
    }

    #[inline(always)]
    fn function_at(&self, address: Place) -> Result<FunctionId, Trap> {
        self.code.function_at(self.word(address)).ok_or(Trap::BadCall(self.word(address)))
    }

    #[inline(always)]
    fn jump(&mut self, target: Target) -> Result<(), Break> {
        self.step = target;
        Ok(())
    }

    #[inline(always)]
    fn fork(&mut self, holds: bool, [yes, no]: Fork) -> Result<(), Break> {
        if holds {
            return self.jump(yes);
        }
        // Keeps this a branch: after a conditional move, the host could not fetch the next step early.
        std::hint::black_box(());
        self.jump(no)
    }

    #[inline(always)]
    fn checked(&mut self, to: Place, doubled: Option<i64>, overflow: Target) -> Result<(), Break> {
        let Some(doubled) = doubled.filter(|&number| Self::LAYOUT.wrap(number) == number) else {
            return self.jump(overflow);
        };
        self.set(to, doubled as u64 | 1);
        self.jump(self.step.wrapping_add(1))
    }

    #[inline(always)]
    fn get<T: Plain>(&self, place: Place) -> T {
        self.memory.read(place.address(self.message))
    }

    #[inline(always)]
    fn set(&self, place: Place, word: u64) {
        self.memory.write_word(Self::LAYOUT, place.slot_address(self.message), word);
    }

    /// Takes the number or its bits.
    #[inline(always)]
    fn set_double<T: Plain>(&self, place: Place, value: T) {
        self.memory.write(place.slot_address(self.message), value);
    }

    #[inline(always)]
    fn word(&self, place: Place) -> u64 {
        self.memory.read_word(Self::LAYOUT, place.address(self.message))
    }

    #[inline(always)]
    fn signed(&self, place: Place) -> i64 {
        Self::LAYOUT.wrap(self.word(place) as i64)
    }

    /// Twice the number that a small Integer stands for.
    #[inline(always)]
    fn doubled(&self, place: Place) -> i64 {
        self.signed(place) & !1
    }

    #[inline(always)]
    fn double(&self, place: Place) -> f64 {
        self.get(place)
    }

    #[inline(always)]
    fn offset(&self, base: Place, offset: i32) -> u64 {
        self.word(base).wrapping_add(offset as u64)
    }

    /// Here an address wraps round, as the word that it stands for would have.
    #[inline(always)]
    fn usable(&self, address: u64) -> Result<u32, Trap> {
        let address = unsigned(Self::LAYOUT, address);
        u32::try_from(address).ok().filter(|&it| self.memory.is_usable(it)).ok_or(Trap::Unmapped(address))
    }

    #[inline(always)]
    fn aligned(address: u64) -> Result<u64, Trap> {
        if address.is_multiple_of(BYTES.into()) {
            Ok(address)
        } else {
            Err(Trap::Unaligned(unsigned(Self::LAYOUT, address)))
        }
    }

    #[inline(always)]
    fn load<T: Plain>(&self, address: u64) -> Result<T, Trap> {
        Ok(self.memory.read(self.usable(address)?))
    }

    #[inline(always)]
    fn load_word(&self, address: u64) -> Result<u64, Trap> {
        Ok(self.memory.read_word(Self::LAYOUT, self.usable(address)?))
    }

    #[inline(always)]
    fn load_value(&self, address: u64) -> Result<u64, Trap> {
        self.load_word(Self::aligned(address)?)
    }

    #[inline(always)]
    fn store_word(&self, address: u64, word: u64) -> Result<(), Trap> {
        self.memory.write_word(Self::LAYOUT, self.usable(address)?, word);
        Ok(())
    }

    #[inline(always)]
    fn store<T: Plain>(&self, address: u64, value: T) -> Result<(), Trap> {
        self.memory.write(self.usable(address)?, value);
        Ok(())
    }

    #[inline(always)]
    fn dirty(&self, address: u64) {
        self.memory.write(STATE_BASE.0 as u32 + (address as u32 >> CARD_SHIFT), STATE_BASE.0 as u8);
    }
}

#[inline(always)]
pub fn caller_of(layout: Layout, memory: View, message: u32) -> u32 {
    let size_at = memory.read::<u32>(message).wrapping_add_signed(layout.offset(layout::message_type::BYTES));
    message.wrapping_add(memory.read(size_at))
}

#[inline(always)]
fn is_object(value: u64) -> bool {
    value & layout::IMMEDIATE_MASK as u64 == 0
}

#[inline(always)]
fn unsigned(layout: Layout, word: u64) -> u64 {
    word & u64::MAX >> (64 - layout.word_bits())
}

/// A shift by a word's width or more is undefined. Here it does what that size of ARM does.
#[inline(always)]
fn binary(layout: Layout, op: Binary, left: u64, right: u64) -> Result<u64, Trap> {
    let signed = |word: u64| layout.wrap(word as i64);
    let count = right as u32 & if layout.word_bytes == 4 { 0xff } else { 63 };
    Ok(match op {
        Binary::Add => left.wrapping_add(right),
        Binary::Sub => left.wrapping_sub(right),
        Binary::Mul => left.wrapping_mul(right),
        Binary::MulHigh => ((signed(left) as i128 * signed(right) as i128) >> layout.word_bits()) as u64,
        Binary::MulHighUnsigned => ((left as u128 * right as u128) >> layout.word_bits()) as u64,
        Binary::Div | Binary::DivUnsigned if right == 0 => return Err(Trap::DivisionByZero),
        Binary::Div => signed(left).wrapping_div(signed(right)) as u64,
        Binary::DivUnsigned => left / right,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left.unbounded_shl(count),
        Binary::ShiftRight => signed(left).unbounded_shr(count) as u64,
        Binary::ShiftRightUnsigned => left.unbounded_shr(count),
    })
}
