//! `f(*values)`, where inference expects a length: the elements are passed as if they were written out.

use solder_risc::Test;
use solder_sol::{BlockArgument, Expr, Kind, Send, Sol};

use super::Unit;
use super::calls::{Arguments, Call};
use super::values::Val;
use crate::world::binding::Site;

/// The operand of a send's only argument, if that is a splat and no code runs between it and the call.
pub fn sole_splat<'a>(sol: &Sol, send: &'a Send) -> Option<(&'a Expr, &'a Expr)> {
    let solder_sol::Arguments::Spread { positional, keywords: None } = &send.arguments else { return None };
    let Kind::Runtime(name, operands) = &positional.kind else { return None };
    let runs_code = matches!(&send.block, Some(BlockArgument::Pass(_)));
    (sol.names.text(*name) == "splat" && !runs_code).then(|| (&**positional, &operands[0]))
}

impl<'a> Unit<'a, '_> {
    pub(super) fn send_splat(
        &mut self,
        expression: &'a Expr,
        send: &'a Send,
        site: Site,
        receiver: Val,
    ) -> Option<Option<Val>> {
        let length = self.expected(expression.id)?.splat_length.filter(|_| self.repeated && !self.cold)?;
        let (splat, operand) = sole_splat(self.sol, send)?;
        Some(self.operand(operand).and_then(|values| {
            self.mark(expression.line);
            self.with_block(send.block.as_ref(), |unit, block| {
                let (other, done) = (unit.join(), unit.join());
                let call = |arguments| Call { site: expression.id, receiver, arguments, block };
                let listed = unit.elements(values, length, other).map(|elements| Arguments::positional(&elements));
                let result = listed.and_then(|arguments| unit.dispatch(call(arguments), site));
                unit.pass(done, result);
                if unit.place(other).is_some() {
                    unit.chill();
                    let (positional, keywords) = (unit.helper_at(splat.id, "Runtime", "splat", &[values]), unit.nil());
                    let result = positional
                        .and_then(|positional| unit.dispatch(call(Arguments::Spread { positional, keywords }), site));
                    unit.pass(done, result);
                }
                unit.place(done)
            })
        }))
    }

    /// A Hash at the end may be marked as keywords, so it goes the other way.
    fn elements(&mut self, values: Val, length: u8, otherwise: super::flow::JoinId) -> Option<Vec<Val>> {
        let array = self.world().core.array;
        let (test, operands) = self.type_test(values, array);
        self.guard(test, &operands, otherwise)?;
        let operands = [self.load_slot("Array", values.value, "size"), self.integer(length.into())];
        self.guard(Test::Equal, &operands, otherwise)?;
        let element = |index: u8| {
            let index = self.integer(index.into());
            self.library_call(self.world().class_of(array), values, "_at", &[index])
        };
        let elements: Vec<Val> = (0..length).map(element).collect::<Option<_>>()?;
        if let Some(&last) = elements.last() {
            let (marked, plain) = (self.helper("Arguments", "marked?", &[last])?, self.join());
            self.branch_on(marked, otherwise, plain);
            self.place(plain)?;
        }
        Some(elements)
    }
}
