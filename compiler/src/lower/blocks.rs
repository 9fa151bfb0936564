//! Blocks. One stays a mere note of where it was written for as long as it can, so that yielding
//! to it is inlining it. A Proc is made only on the paths that need one.

use solder_risc::{Callee, Repr, Test, Unary};
use solder_sol::{BlockArgument, BodyId, Expr, Kind, Name};

use super::calls::{Arguments, Call};
use super::flow::JoinId;
use super::regions::Exit;
use super::values::{Known, Val};
use super::{ActivationId, Mode, Outer, Unit};
use crate::facts::Capture;
use crate::world::binding::{Binding, Site};
use crate::world::{ContourId, Style};

#[derive(Clone, Copy)]
pub enum Block {
    None,
    /// A Proc or `nil`.
    Value(Val),
    Literal(usize),
    Symbol {
        name: Name,
        from_library: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Literal {
    pub body: BodyId,
    creator: ActivationId,
    contour: Option<ContourId>,
    /// Where its `break` goes, as an index into the targets and as an edge.
    breaks_to: Option<(usize, Exit)>,
    /// The block of a primitive, which is inlined whatever it costs.
    pub forced: bool,
}

impl<'a> Unit<'a, '_> {
    /// Lowers a call's block argument, and then the call.
    pub(super) fn with_block(
        &mut self,
        argument: Option<&'a BlockArgument>,
        call: impl FnOnce(&mut Self, Block) -> Option<Val>,
    ) -> Option<Val> {
        let block = match argument {
            None => Block::None,
            Some(&BlockArgument::Symbol(name, _)) => Block::Symbol { name, from_library: self.activation().library },
            Some(BlockArgument::Pass(value)) if self.names_given_block(value) => self.given_block(),
            Some(BlockArgument::Pass(value)) => {
                let mut value = self.operand(value)?;
                let core = self.world().core;
                if ![Known::Type(core.proc), Known::Type(core.nil)].contains(&value.known) {
                    value = self.helper("Procs", "block_from", &[value])?;
                }
                self.block_from(value)
            }
            Some(&BlockArgument::Literal(body)) if self.shared.facts.of(self.sol, body).breaks => {
                return self.with_target(|unit, target, exit| {
                    let block = unit.literal(body, Some((target, exit)));
                    call(unit, block)
                });
            }
            Some(&BlockArgument::Literal(body)) => self.literal(body, None),
        };
        call(self, block)
    }

    pub(super) fn block_from(&mut self, value: Val) -> Block {
        if value.value == self.nil().value { Block::None } else { Block::Value(value) }
    }

    fn literal(&mut self, body: BodyId, breaks_to: Option<(usize, Exit)>) -> Block {
        let contour = self.hints().and_then(|(hints, outer)| hints.block(outer, body));
        self.literals.push(Literal { body, creator: self.current, contour, breaks_to, forced: false });
        Block::Literal(self.literals.len() - 1)
    }

    pub(super) fn names_given_block(&mut self, expression: &Expr) -> bool {
        match expression.kind {
            Kind::GivenBlock => true,
            Kind::Local(variable) => self.is_block_alias(variable),
            _ => false,
        }
    }

    /// Whether an expression is the method's block, and is known to be there or not.
    pub(super) fn block_presence(&mut self, expression: &Expr) -> Option<bool> {
        match self.names_given_block(expression).then(|| self.given_block())? {
            Block::None => Some(false),
            Block::Value(_) => None,
            _ => Some(true),
        }
    }

    pub(super) fn lambda(&mut self, body: BodyId) -> Option<Val> {
        let Block::Literal(index) = self.literal(body, None) else { unreachable!() };
        self.make_proc(self.literals[index], true)
    }

    /// The Proc of a block, or `nil`.
    pub(super) fn materialise(&mut self, block: Block) -> Option<Val> {
        match block {
            Block::None => Some(self.nil()),
            Block::Value(value) => Some(value),
            Block::Literal(index) => self.make_proc(self.literals[index], false),
            Block::Symbol { name, from_library } => {
                let symbol = self.symbol(name, from_library);
                self.helper("Procs", "from_symbol", &[symbol])
            }
        }
    }

    fn make_proc(&mut self, literal: Literal, strict: bool) -> Option<Val> {
        let facts = self.shared.facts.of(self.sol, literal.body);
        // A cold path shares the copy of the block that assumes least.
        let contour = literal.contour.filter(|_| !self.cold);
        let definition = self.shared.world.definition(self.sol, literal.body, contour);
        self.list_outer_variables(literal.body, definition);
        let scope = if facts.needs_scope { self.scope(literal.creator) } else { self.nil() };
        let slots = [
            ("definition", self.object(definition)),
            ("scope", scope),
            ("block_self", self.receiver_of(literal.creator)),
            ("strict", self.boolean(strict)),
        ];
        let mut words: Vec<(u32, Val)> =
            slots.map(|(slot, value)| (self.world().space.slot("Proc", slot), value)).into();
        let base = self.world().core.proc;
        let first = self.world().first_capture();
        for (word, &capture) in (first..).zip(&facts.captures) {
            let value = match (capture, literal.breaks_to) {
                (Capture::BreakTarget, Some((target, _))) => {
                    self.targets[target].used = true;
                    self.targets[target].jump.into()
                }
                (Capture::BreakTarget, None) => self.nil(),
                _ => self.capture(literal.creator, capture)?,
            };
            words.push((word, self.convert(value, Repr::Value)));
        }
        let sized = self.shared.world.space.sized_type(base, first + facts.captures.len() as u32);
        self.instantiate(sized, &words)
    }

    /// `site` is the expression under which inference knows this yield.
    pub(super) fn yield_to(&mut self, site: u32, block: Block, arguments: Arguments) -> Option<Val> {
        match (block, arguments) {
            (Block::None, _) => {
                self.chill();
                self.helper("Procs", "no_block", &[])?;
                self.unreachable()
            }
            (Block::Literal(index), arguments @ Arguments::Listed { .. })
                if self.inlines_block(site, self.literals[index]) =>
            {
                self.inline_block(self.literals[index], arguments)
            }
            (Block::Symbol { name, from_library }, Arguments::Listed { mut positional, keywords })
                if !positional.is_empty() =>
            {
                let binding = Binding {
                    name,
                    style: Style::Public,
                    from_library: from_library && crate::world::is_hidden(self.text(name)),
                };
                let receiver = positional.remove(0);
                let call =
                    Call { site, receiver, arguments: Arguments::Listed { positional, keywords }, block: Block::None };
                self.dispatch(call, Site { binding, fixed: None, skipped: 0 })
            }
            (block, arguments) => {
                let proc = self.materialise(block)?;
                let missing = self.join();
                let done = self.join();
                let result = self.guard(Test::Truthy, &[proc], missing).and_then(|()| match block {
                    Block::Value(_) => self.call_expected_proc(site, proc, arguments, Block::None),
                    _ => self.call_proc(proc, arguments, Block::None),
                });
                self.pass(done, result);
                if self.place(missing).is_some() {
                    self.yield_to(site, Block::None, Arguments::none());
                }
                self.place(done)
            }
        }
    }

    fn runs_once(&self, literal: Literal) -> bool {
        self.shared.hints.zip(literal.contour).is_some_and(|(hints, contour)| hints.runs_once(contour))
    }

    /// Whether a block that is written on a call may run often.
    pub(super) fn may_repeat(&self, block: Block) -> bool {
        matches!(block, Block::Literal(index) if !self.runs_once(self.literals[index]))
    }

    fn inlines_block(&mut self, site: u32, literal: Literal) -> bool {
        let size = self.shared.facts.of(self.sol, literal.body).size;
        let worthwhile = !self.cold && !self.unreached(site) && !self.is_crowded(2);
        literal.forced || worthwhile || size <= super::cost::TINY * 2 || (self.mode == Mode::Library && size < 100)
    }

    fn inline_block(&mut self, literal: Literal, arguments: Arguments) -> Option<Val> {
        let done = self.join();
        let body = self.sol.body(literal.body);
        let finish = Exit { join: Some(done), depth: self.regions.len() };
        let id = self.add_activation(literal.body, self.receiver_of(literal.creator), finish);
        let activation = &mut self.activations[id];
        activation.outer = Outer::Inlined(literal.creator);
        activation.contour = literal.contour;
        activation.break_to = literal.breaks_to.map(|(_, exit)| exit);
        self.bind_block_parameters(id, arguments)?;
        let once = self.runs_once(literal);
        let repeated = self.repeated;
        self.repeated |= !once;
        self.run(id, &body.code);
        self.repeated = repeated;
        self.place(done)
    }

    pub(super) fn call_proc(&mut self, proc: Val, arguments: Arguments, block: Block) -> Option<Val> {
        let receiver = self.load_slot("Proc", proc.value, "block_self");
        self.call_callable(proc, receiver, arguments, block)
    }

    /// Calls a Proc or a MethodEntry.
    pub(super) fn call_callable(
        &mut self,
        callable: Val,
        receiver: Val,
        arguments: Arguments,
        block: Block,
    ) -> Option<Val> {
        let block = self.materialise(block)?;
        if let Arguments::Spread { positional, keywords } = arguments {
            return self.helper("Dispatch", "call_spread", &[callable, receiver, block, positional, keywords]);
        }
        let mut operands = self.generic_operands(receiver, callable, arguments, block)?;
        let definition = self.load_slot("Proc", callable.value, "definition");
        let code = self.load_slot("Parfait::Definition", definition.value, "code");
        operands.push(self.builder.unary(Unary::Bits, code.value));
        Some(self.emit_call(Callee::Indirect, &operands, Repr::Value).into())
    }

    pub(super) fn return_from_block(&mut self, value: Val) -> Option<Val> {
        let id = self.outermost(self.current);
        self.jump_out(id, value, Capture::ReturnTarget, "return")
    }

    pub(super) fn break_from_block(&mut self, value: Val) -> Option<Val> {
        match self.activation().break_to {
            Some(exit) => self.leave(exit, value),
            None => self.jump_out(self.current, value, Capture::BreakTarget, "break"),
        }
    }

    /// Ends an activation. If that is a Proc and no lambda, the jump goes further, by unwinding.
    fn jump_out(&mut self, id: ActivationId, value: Val, target: Capture, reason: &str) -> Option<Val> {
        let Outer::Proc(proc) = self.activations[id].outer else { return self.finish(id, value) };
        let unwinds: JoinId = self.join();
        let strict = self.load_slot("Proc", proc, "strict");
        self.guard(Test::Truthy, &[strict], unwinds).and_then(|()| self.finish(id, value));
        self.place(unwinds)?;
        let reason = self.shared.world.space.symbol(reason, false);
        let operands = [self.load_capture(id, proc, target), self.convert(value, Repr::Value), self.object(reason)];
        self.helper("Unwind", "jump", &operands)?;
        self.unreachable()
    }
}
