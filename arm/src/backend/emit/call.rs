//! Calls of every kind.

use smallvec::SmallVec;
use solder_parfait::foreign::state;
use solder_risc::Width;

use super::{Emission, Emitter, Place};
use crate::backend::SavedRegisters;
use crate::backend::operands::*;
use crate::backend::step::{Call, CallKind, Source};

type Moves = SmallVec<[(Reg, Place); 8]>;

impl<I: Emission> Emitter<'_, I> {
    pub(super) fn call(&mut self, step: usize, call: &Call) {
        let preserving = call.kind == CallKind::Preserving;
        let has_own_message = preserving && !self.is_framed();
        let saved = if preserving { self.frame.saved[step] } else { SavedRegisters::default() };
        if has_own_message {
            self.make_message();
        }
        self.wipe(step);
        I::access_saved(&mut self.code, Direction::Store, saved);
        let callee = self.pass_arguments(call);
        match (call.kind, callee) {
            (CallKind::System(None), _) => {
                let (number, _) = call.arguments.last().expect("the number");
                self.code.put_all([I::copy(I::SYSTEM_CALL_NUMBER, *number), I::system_call()]);
            }
            (CallKind::System(Some(number)), _) => {
                self.code.put_all(I::set(I::SYSTEM_CALL_NUMBER, Wide::Number(number.into())).chain([I::system_call()]));
            }
            (CallKind::Tail, Some(callee)) => {
                if self.is_framed() {
                    self.drop_message();
                }
                self.code.put(I::jump(callee));
            }
            (_, Some(callee)) if call.foreign => {
                self.transfer_stack(Direction::Store, state::RUBY_STACK);
                self.transfer_stack(Direction::Load, state::C_STACK);
                self.code.put(I::call(callee));
                self.transfer_stack(Direction::Load, state::RUBY_STACK);
            }
            (_, Some(callee)) => {
                self.code.put(I::call(callee));
                let handler = call.has_handler.then(|| self.handler(saved));
                self.code.record_call(handler);
            }
            (_, None) => unreachable!("only a system call has no callee"),
        }
        if let Some((returned, result)) = call.result {
            self.code.copy(self.operands.register(result), returned);
        }
        I::access_saved(&mut self.code, Direction::Load, saved);
        if has_own_message {
            self.drop_message();
        }
        if call.has_handler {
            self.jump(self.successor(0));
        }
    }

    /// Moves the stack pointer to or from a word of the state.
    fn transfer_stack(&mut self, direction: Direction, word: u32) {
        let (through, offset) = (if I::TRANSFERS_STACK { I::STACK } else { I::SCRATCH }, I::LAYOUT.offset(word));
        if direction == Direction::Store {
            self.code.copy(through, I::STACK);
            self.code.put(I::store(Width::Word, through, I::STATE, offset));
        } else {
            self.code.put(I::load(Width::Word, through, I::STATE, offset));
            self.code.copy(I::STACK, through);
        }
    }

    fn handler(&mut self, saved: SavedRegisters) -> Label {
        let handler = Label(self.successor(1) as u32);
        if saved.0 == 0 {
            return handler;
        }
        self.code.aside(handler, move |code| I::access_saved(code, Direction::Load, saved))
    }

    /// Gives where the callee is afterwards.
    fn pass_arguments(&mut self, call: &Call) -> Option<Destination> {
        let mut moves = Moves::new();
        for &(to, source) in &call.arguments {
            if let Source::Operand(operand) = source {
                moves.push((to, self.operands.place(operand)));
            }
        }
        let mut callee = call.callee;
        if let Some(Destination::Register(address)) = &mut callee {
            let from = self.operands.register(*address);
            let is_tail = call.kind == CallKind::Tail;
            let overwritten = call.arguments.iter().any(|&(to, _)| to == from) || is_tail && from == I::LINK;
            // A tail call's arguments are in place, so no cycle of moves can want the scratch register.
            *address = match (overwritten, is_tail) {
                (false, _) => from,
                (true, true) => I::SCRATCH,
                (true, false) => I::LINK,
            };
            moves.push((*address, Place::Register(from)));
        }
        self.move_at_once(moves);
        for &(to, source) in &call.arguments {
            if let Source::Constant(wide) = source {
                self.code.put_all(I::set(to, wide));
            }
        }
        callee
    }

    /// Fills each register with what its source held before any of the moves.
    fn move_at_once(&mut self, mut moves: Moves) {
        moves.retain(|&mut (to, from)| from != Place::Register(to));
        while let Some(&(first, _)) = moves.first() {
            let is_unread = |to: Reg| moves.iter().all(|&(_, from)| from != Place::Register(to));
            if let Some(ready) = moves.iter().position(|&(to, _)| is_unread(to)) {
                let (to, from) = moves.swap_remove(ready);
                self.transfer(Place::Register(to), from);
                continue;
            }
            let scratch = if first.is_double() { I::DOUBLE_SCRATCH } else { I::SCRATCH };
            self.code.copy(scratch, first);
            for (_, from) in moves.iter_mut().filter(|(_, from)| *from == Place::Register(first)) {
                *from = Place::Register(scratch);
            }
        }
    }
}
