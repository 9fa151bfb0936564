//! What gets a rehearsal to the end of an application: it goes on past a statement of the main file that raises, as
//! one that misses its arguments would, and it cuts the application's loops short once they show it nothing new.
//!
//! None of this is in the translation that an executable is made from.

use solder_syntax::ast::{self, Call, Node, NodeKind};

use super::Translator;
use crate::{BlockArgument, Expr, Kind, Variable};

#[rustfmt::skip]
const REPEATING: &[&str] = &[
    "times", "upto", "downto", "step", "loop", "each", "each_with_index", "each_slice", "each_line", "each_char",
    "map", "flat_map", "filter_map", "sum",
];

impl Translator<'_, '_> {
    fn hurries(&self) -> bool {
        self.state.loader.borrow().rehearses() && !self.is_foreign() && !self.in_library()
    }

    pub(super) fn main_statements(&self, body: &Node) -> Expr {
        if !self.hurries() {
            return self.effect(body);
        }
        let attempt = |statement: &Node| {
            let error = self.temporary();
            self.try_catch(self.effect(statement), error, self.runtime("pass_over", [self.local(error)]))
        };
        match &body.kind {
            NodeKind::Sequence(statements) => self.sequence(statements.iter().map(attempt).collect()),
            _ => attempt(body),
        }
    }

    /// The variable that counts the turns of a loop, if it may be cut short. It is `nil` before the first.
    pub(super) fn turn_counter(&self) -> Option<Variable> {
        self.hurries().then(|| self.frame(|frame| frame.add_variable(Some("<turns>"))))
    }

    /// Counts a turn, and takes the way out after the last that the rehearsal has time for.
    pub(super) fn count_turn(&self, turns: Variable, way_out: Expr) -> Expr {
        let counted = self.set_local(turns, self.runtime("next_turn", [self.local(turns)]));
        self.branch(counted, self.nil(), way_out)
    }

    /// The block of a call, if that repeats it. `turns` is for the caller to clear.
    pub(super) fn hurried_block(&self, call: &Call) -> Option<(BlockArgument, Variable)> {
        let Some(ast::BlockArgument::Literal(block)) = &call.block else { return None };
        let turns = REPEATING.contains(&call.name.as_str()).then(|| self.turn_counter())??;
        let body = self.block(block, false, || {
            let result = if call.name == "sum" { self.integer(0) } else { self.array_of([]) };
            vec![self.count_turn(turns, self.make(Kind::Break(Box::new(result))))]
        });
        Some((BlockArgument::Literal(body), turns))
    }
}
