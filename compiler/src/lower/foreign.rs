//! Calls of C, and the raw operands that the shortcuts for `attach_function` give them.

use solder_parfait::layout::UNSET;
use solder_risc::{Callee, Op, Repr, Value};
use solder_sol::{Expr, Kind};

use super::Unit;
use super::values::Val;

impl<'a> Unit<'a, '_> {
    /// The first operand is the address. Nothing is thrown out of C, so the call needs no handler.
    pub(super) fn call_c(&mut self, operands: &[Val], result: Repr) -> Val {
        let raw = |&operand: &Val| {
            if self.repr(operand) == Repr::Double { operand } else { self.convert(operand, Repr::Word) }
        };
        let mut operands: Vec<Value> = operands.iter().map(raw).map(|operand| operand.value).collect();
        operands.rotate_left(1);
        self.builder.emit(Op::Call(Callee::Foreign), &operands, result).into()
    }

    /// A `Runtime` call whose name starts with `c_`.
    pub(super) fn shortcut_step(&mut self, expression: &'a Expr, name: &str, operands: &'a [Expr]) -> Option<Val> {
        if let ("c_cell", [Expr { kind: Kind::Integer(number), .. }]) = (name, operands) {
            let cell = self.shared.world.site(*number as u32, |world| world.space.cell(UNSET));
            return Some(self.object(cell));
        }
        let operands: Vec<Val> = operands.iter().map(|operand| self.expression(operand)).collect::<Option<_>>()?;
        self.mark(expression.line);
        match name {
            "c_call" => Some(self.call_c(&operands, Repr::Word)),
            "c_call_for_double" => Some(self.call_c(&operands, Repr::Double)),
            _ => self.helper_at(expression.id, "Runtime", name, &operands),
        }
    }
}
