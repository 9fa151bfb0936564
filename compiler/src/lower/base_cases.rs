//! Tests for a recursive method's base case before calling it. About half of such calls are base cases.
//!
//! If the test fails, the real call makes it again. So it must have no effect: whatever could have one
//! gives up first.

use solder_parfait::TypeId;
use solder_sol::{Arguments, BodyId, Expr, Kind, Sol};

use super::Unit;
use super::flow::JoinId;
use super::values::Val;
use crate::world::binding::is_operator;
use crate::world::declarations::statements;
use crate::world::{Implementation, Method, in_library};

/// The most nodes in the test, and in what the base case does.
const LARGEST: usize = 12;

#[derive(Clone, Copy)]
pub struct BaseCase<'a> {
    test: &'a Expr,
    /// The outcome of the test that leads to it.
    holds: bool,
    code: &'a Expr,
}

fn size(code: &Expr) -> usize {
    let mut count = if code.nested_body().is_some() { LARGEST } else { 1 };
    code.each_operand(|operand| count += size(operand));
    count
}

fn only_reads(code: &Expr) -> bool {
    let mut reads = match &code.kind {
        Kind::Send(send) => {
            send.block.is_none() && matches!(&send.arguments, Arguments::Listed { keywords, .. } if keywords.is_empty())
        }
        Kind::Nil | Kind::True | Kind::False | Kind::Integer(_) | Kind::Symbol(_) | Kind::SelfValue => true,
        Kind::Local(_) | Kind::If { .. } | Kind::Same(..) => true,
        _ => false,
    };
    code.each_operand(|operand| reads &= only_reads(operand));
    reads
}

/// `return … if test` at the start of a method, or an `if` that is all of it and has one small arm.
pub fn base_case(sol: &Sol, body: BodyId) -> Option<BaseCase<'_>> {
    let all = statements(&sol.body(body).code);
    let Kind::If { test, then, otherwise } = &all.first()?.kind else { return None };
    let ends = |arm: &Expr| size(arm) <= LARGEST && (all.len() == 1 || matches!(arm.kind, Kind::Finish(_)));
    let (holds, code) = [(true, &**then), (false, &**otherwise)].into_iter().find(|(_, arm)| ends(arm))?;
    (size(test) <= LARGEST && only_reads(test)).then_some(BaseCase { test, holds, code })
}

impl<'a> Unit<'a, '_> {
    /// Lowers the base case of the current activation, and goes to `otherwise` for any other.
    pub(super) fn run_base_case(&mut self, case: BaseCase<'a>, otherwise: JoinId) -> Option<Val> {
        self.retreat = Some(otherwise);
        let (tested, reached) = (self.expression(case.test), self.join());
        self.retreat = None;
        let [yes, no] = if case.holds { [reached, otherwise] } else { [otherwise, reached] };
        self.branch_on(tested?, yes, no);
        self.place(reached)?;
        self.expression(case.code)
    }

    /// Whether a method has no effect, up to any call that it makes.
    pub(super) fn is_harmless(&self, base: TypeId, method: Method) -> bool {
        let core = self.world().core;
        match method.implementation {
            Implementation::Body(body) if in_library(self.sol, body) => match self.text(self.sol.body(body).name) {
                "nil?" | "!" => true,
                "empty?" | "size" | "length" => base == core.array,
                name => [core.integer, core.nil].contains(&base) && (is_operator(name) || name == "zero?"),
            },
            Implementation::Reader(_) | Implementation::SlotReader(_) => true,
            _ => false,
        }
    }
}
