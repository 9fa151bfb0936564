//! Inlines the blocks of Procs: of those that are called, and of those that `define_method` was given.

use solder_parfait::TypeId;
use solder_risc::Test;
use solder_sol::BodyId;

use super::blocks::Block;
use super::calls::{Arguments, Call};
use super::flow::JoinId;
use super::regions::Exit;
use super::values::Val;
use super::{Outer, Unit};
use crate::binder::{bind, is_plain};
use crate::world::ContourId;
use crate::world::binding::Binding;

const MOST_RIVALS: usize = 3;

/// Which Procs of a block take some arguments as an inlined block would.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    All,
    NoLambda,
}

impl Unit<'_, '_> {
    /// Calls a Proc, trying first the blocks that inference expects at the site.
    pub(super) fn call_expected_proc(
        &mut self,
        site: u32,
        proc: Val,
        arguments: Arguments,
        block: Block,
    ) -> Option<Val> {
        let hints = self.hints().filter(|_| self.repeated && !self.cold);
        let expected = hints.map_or(&[][..], |(hints, contour)| hints.procs(contour, site));
        let (generic, done) = (self.join(), self.join());
        let (mut open, mut is_complete) = (true, !expected.is_empty() && expected.len() <= MOST_RIVALS);
        for &contour in expected.iter().filter(|_| expected.len() <= MOST_RIVALS) {
            let Some((body, fit)) = self.fit(contour, &arguments, expected.len()).filter(|_| open) else {
                is_complete = false;
                continue;
            };
            let other = self.join();
            let definition = self.shared.world.description(self.sol, body, Some(contour));
            let operands = [self.load_slot("Proc", proc.value, "definition"), self.object(definition)];
            let result = self.guard(Test::Equal, &operands, other).and_then(|()| {
                if fit == Fit::NoLambda {
                    let (strict, lenient) = (self.load_slot("Proc", proc.value, "strict"), self.join());
                    self.branch(Test::Truthy, &[strict], generic, lenient);
                    self.place(lenient)?;
                }
                let receiver = self.load_slot("Proc", proc.value, "block_self");
                self.inline_proc(proc, (body, contour), Call { site, receiver, arguments: arguments.clone(), block })
            });
            self.pass(done, result);
            open = self.place(other).is_some();
        }
        if open {
            self.jump(generic);
        }
        if self.place(generic).is_some() {
            if is_complete && self.expected(site).is_some_and(|expected| !expected.unknown) {
                self.chill();
            }
            let result = self.call_proc(proc, arguments, block);
            self.pass(done, result);
        }
        self.place(done)
    }

    /// The blocks that a send is expected to reach as methods, if all can be inlined.
    pub(super) fn made_methods(&mut self, call: &Call, base: TypeId) -> Vec<(BodyId, ContourId)> {
        // With Ractors, the runtime checks who calls such a method.
        let hints = self.hints().filter(|_| !self.cold && self.retreat.is_none() && !self.shared.wariness.isolates);
        let expected = hints.map_or(&[][..], |(hints, contour)| hints.made(contour, call.site, base));
        let usable = |&contour: &ContourId| match self.fit(contour, &call.arguments, expected.len())? {
            (body, Fit::All) => Some((body, contour)),
            _ => None,
        };
        expected.iter().map(usable).collect::<Option<_>>().unwrap_or_default()
    }

    /// Goes to `generic` unless the send reaches a method that was made from one of these blocks.
    pub(super) fn try_made_methods(
        &mut self,
        call: &Call,
        (binding, base): (Binding, TypeId),
        blocks: &[(BodyId, ContourId)],
        generic: JoinId,
    ) -> Option<Val> {
        let done = self.join();
        for &block in blocks {
            let other = self.join();
            let proc = self.rely_on_block(base, binding, block.0, other);
            let result = proc.and_then(|proc| self.inline_proc(proc, block, call.clone()));
            self.pass(done, result);
            self.place(other)?;
        }
        self.jump(generic);
        self.place(done)
    }

    /// `None` unless the block is worth inlining with these arguments.
    fn fit(&mut self, contour: ContourId, arguments: &Arguments, rivals: usize) -> Option<(BodyId, Fit)> {
        let body = self.shared.hints?.body(contour);
        let (parameters, given) = (&self.sol.body(body).parameters, arguments.plain()?);
        let is_exact = bind(parameters, given, &[], true).is_some() && !(parameters.spreads && given.len() == 1);
        (is_plain(parameters) && self.should_inline_proc(body, contour, rivals))
            .then_some((body, if is_exact { Fit::All } else { Fit::NoLambda }))
    }

    fn inline_proc(&mut self, proc: Val, (body, contour): (BodyId, ContourId), call: Call) -> Option<Val> {
        let done = self.join();
        let id = self.add_activation(body, call.receiver, Exit { join: Some(done), depth: self.regions.len() });
        let activation = &mut self.activations[id];
        activation.outer = Outer::Proc(proc.value);
        activation.context = Some(proc.value);
        activation.contour = Some(contour);
        activation.block = call.block;
        self.bind_block_parameters(id, call.arguments)?;
        self.run(id, &self.sol.body(body).code);
        self.place(done)
    }
}
