//! Calls of every kind.

use smallvec::SmallVec;

use super::{Aside, Emitter, Place};
use crate::a32::instruction::*;
use crate::a32::step::{Call, CallKind, Source};

type Moves = SmallVec<[(Reg, Place); 8]>;

impl Emitter<'_> {
    pub(super) fn call(&mut self, step: usize, call: &Call) {
        let preserving = call.kind == CallKind::Preserving;
        let has_own_message = preserving && !self.is_framed();
        let saved = if preserving { self.frame.saved[step] } else { 0 };
        if has_own_message {
            self.make_message();
        }
        self.save(saved);
        let callee = self.pass_arguments(call);
        match (call.kind, callee) {
            (CallKind::System(number), _) => {
                self.code.put_all(Op::set(R7, Wide::Number(number)).chain([Op::SystemCall]));
            }
            (CallKind::Tail, Some(callee)) => {
                if self.is_framed() {
                    self.drop_message();
                }
                self.code.put(Op::Jump(callee));
            }
            (_, Some(callee)) => {
                self.code.put(Op::Call(callee));
                let handler = call.has_handler.then(|| self.handler(saved));
                self.code.record_call(handler, self.position.location);
            }
            (_, None) => unreachable!("only a system call has no callee"),
        }
        if let Some((returned, result)) = call.result {
            self.code.copy(self.register(result), returned);
        }
        self.restore(saved);
        if has_own_message {
            self.drop_message();
        }
        if call.has_handler {
            self.go_to(Cond::Always, self.successor(0));
        }
    }

    fn handler(&mut self, saved: u32) -> Label {
        let handler = Label(self.successor(1) as u32);
        if saved == 0 {
            return handler;
        }
        let start = self.code.label();
        self.asides.push((start, handler, Aside::Restore(saved), self.position));
        start
    }

    /// Gives where the callee is afterwards.
    fn pass_arguments(&mut self, call: &Call) -> Option<Destination> {
        let mut moves = Moves::new();
        for &(to, source) in &call.arguments {
            if let Source::Operand(operand) = source {
                moves.push((to, self.place(operand)));
            }
        }
        let mut callee = call.callee;
        if let Some(Destination::Register(address)) = &mut callee {
            let from = self.register(*address);
            let is_tail = call.kind == CallKind::Tail;
            let overwritten = call.arguments.iter().any(|&(to, _)| to == from) || is_tail && from == LR;
            // A tail call's arguments are in place, so no cycle of moves can want `ip`.
            *address = match (overwritten, is_tail) {
                (false, _) => from,
                (true, true) => IP,
                (true, false) => LR,
            };
            moves.push((*address, Place::Register(from)));
        }
        self.move_at_once(moves);
        for &(to, source) in &call.arguments {
            if let Source::Constant(wide) = source {
                self.code.put_all(Op::set(to, wide));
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
            let scratch = if first.is_double() { D15 } else { IP };
            self.code.copy(scratch, first);
            for (_, from) in moves.iter_mut().filter(|(_, from)| *from == Place::Register(first)) {
                *from = Place::Register(scratch);
            }
        }
    }
}
