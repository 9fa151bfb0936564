//! Sends: a guard and a known method for each Type that is expected, and then the generic send.

use solder_parfait::TypeId;
use solder_parfait::layout::{IMMEDIATE_MASK, object, small_integer};
use solder_risc::{Binary, Callee, Repr, Test, Unary};
use solder_sol::{BlockArgument, BodyKind, Expr, Kind, Send};

use super::blocks::Block;
use super::calls::{Arguments, Call};
use super::flow::JoinId;
use super::values::{Known, Val};
use super::{Mode, Outer, Unit};
use crate::world::binding::{Binding, Site, Target, home_body, is_operator, is_plumbing, is_risc, raises};
use crate::world::{Implementation, Style, View, Visibility, is_hidden};

/// The most Types that a send tests for before it goes to the cache.
pub(super) const MOST_GUARDS: usize = 32;
const CROWD: usize = 4;

impl<'a> Unit<'a, '_> {
    pub(super) fn send(&mut self, expression: &'a Expr, send: &'a Send) -> Option<Val> {
        let (body, library) = (self.activation().body, self.activation().library);
        if library && is_risc(self.sol, &send.receiver) {
            return self.primitive(expression, send);
        }
        if library && let Some(value) = self.folded_constant(expression, send) {
            return Some(value);
        }
        if let Some(result) = self.literal_extreme(expression, send).or_else(|| self.call_given_block(expression, send))
        {
            return result;
        }
        let site = self.shared.site(body, expression.id, send);
        if raises(self.sol, send) {
            self.chill();
        }
        let masked = self.masked.len();
        if !library && self.mode == Mode::Optimised {
            if let Some(number) = self.constant_integer(expression) {
                return Some(self.any_integer(number));
            }
            self.note_mask(send);
        }
        let receiver = self.expression(&send.receiver);
        self.masked.truncate(masked);
        let receiver = receiver?;
        if !library && let Some(result) = self.send_splat(expression, send, site, receiver) {
            return result;
        }
        let arguments = self.arguments(&send.arguments, site.skipped)?;
        self.mark(expression.line);
        if raises(self.sol, send) && self.never_returns(site.binding) {
            // These need no Hash for keywords.
            let (helper, values) = match arguments.plain() {
                Some(values @ [_]) => (Some("raise_one"), values),
                Some(values @ &[source, _]) if self.known_class(source).is_some() => (Some("raise_new"), values),
                _ => (None, &[][..]),
            };
            if let Some(helper) = helper {
                return self.helper("Exceptions", helper, values).and_then(|_| self.unreachable());
            }
        }
        if library && let Some(result) = self.raw_operator(self.text(send.name), receiver, &arguments) {
            return Some(result);
        }
        let receiver = self.convert(receiver, Repr::Value);
        if library && let Some(result) = self.counting_operator(self.text(send.name), receiver, &arguments) {
            return result;
        }
        let record = self.expect_record(expression);
        let result = self.with_forwarded_block(&send.arguments, send.block.as_ref(), |unit, block| {
            unit.mark(expression.line);
            unit.dispatch_by_name(Call { site: expression.id, receiver, arguments, block }, site)
        })?;
        record.map_or(Some(result), |planned| self.confirm_class(result, planned))
    }

    pub(super) fn with_forwarded_block(
        &mut self,
        arguments: &solder_sol::Arguments,
        block: Option<&'a BlockArgument>,
        call: impl FnOnce(&mut Self, Block) -> Option<Val>,
    ) -> Option<Val> {
        match arguments {
            solder_sol::Arguments::Forward { .. } if block.is_none() => call(self, self.activation().block),
            _ => self.with_block(block, call),
        }
    }

    /// `block.call(…)`, where the block has not become a Proc.
    fn call_given_block(&mut self, expression: &'a Expr, send: &'a Send) -> Option<Option<Val>> {
        if self.text(send.name) != "call" || send.block.is_some() || self.block_presence(&send.receiver) != Some(true) {
            return None;
        }
        let binding = Binding { name: send.name, style: Style::Public, from_library: false };
        (self.activation().library || self.is_certainly_stock(self.world().core.proc, binding)).then(|| {
            let arguments = self.arguments(&send.arguments, 0)?;
            self.mark(expression.line);
            let block = self.given_block();
            self.yield_to(expression.id, block, arguments)
        })
    }

    pub(super) fn send_super(
        &mut self,
        expression: &'a Expr,
        arguments: &'a solder_sol::Arguments,
        block: Option<&'a BlockArgument>,
    ) -> Option<Val> {
        let values = self.arguments(arguments, 0)?;
        let home = home_body(self.sol, self.activation().body);
        let library = self.activation().library;
        // In a Proc, `super` may belong to a method that the Proc has since been made into.
        let in_method = matches!(self.activations[self.outermost(self.current)].outer, Outer::None)
            && self.sol.body(home).kind == BodyKind::Method;
        let receiver = self.self_value();
        let foreseen = library || (in_method && self.mode == Mode::Optimised && self.known_type(receiver).is_some());
        let owner = self.world().owners.get(&home).copied().filter(|_| foreseen);
        self.with_forwarded_block(arguments, block, |unit, block| {
            unit.mark(expression.line);
            let call = Call { site: expression.id, receiver, arguments: values, block };
            let Some(owner) = owner else {
                let scope = unit.scope(unit.current);
                let selector = unit.helper("Dispatch", "super_selector", &[scope])?;
                return unit.send_through(call, selector);
            };
            let binding = Binding { name: unit.sol.body(home).name, style: Style::Super(owner), from_library: library };
            unit.dispatch(call, unit.world().super_site(binding, owner))
        })
    }

    /// A `__send__` first tries the names that inference expects.
    fn dispatch_by_name(&mut self, call: Call, site: Site) -> Option<Val> {
        let hints = self.hints().filter(|_| !self.cold);
        let names = hints.map_or(&[][..], |(hints, contour)| hints.names(contour, call.site));
        let Some((&sent, rest)) =
            call.arguments.plain().and_then(<[Val]>::split_first).filter(|_| matches!(names.len(), 1 | 2))
        else {
            if self.activation().library
                && self.activation().contour.is_some()
                && self.text(site.binding.name) == "__send__"
            {
                self.chill();
            }
            return self.dispatch(call, site);
        };
        let done = self.join();
        for &name in names {
            let (other, symbol) = (self.join(), self.symbol(name, true));
            let known = Call { arguments: Arguments::positional(rest), ..call.clone() };
            let result = self
                .guard(Test::Equal, &[sent, symbol], other)
                .and_then(|()| self.dispatch(known, Site::by_name(name)));
            self.pass(done, result);
            if self.place(other).is_none() {
                return self.place(done);
            }
        }
        self.chill();
        let result = self.dispatch(call, site);
        self.pass(done, result);
        self.place(done)
    }

    pub(super) fn dispatch(&mut self, call: Call, site: Site) -> Option<Val> {
        if let Some(method) = site.fixed {
            let result = self.invoke(call, method, None, None)?;
            return if self.never_returns(site.binding) { self.unreachable() } else { Some(result) };
        }
        let (generic, done) = (self.join(), self.join());
        let widths =
            self.expected(call.site).and_then(|expected| expected.widths).filter(|_| !self.cold && self.repeated);
        let mut open = widths.is_none();
        if let Some(widths) = widths {
            let result = self.try_wide(&call, site.binding, widths, generic);
            self.pass(done, result);
        }
        let mut candidates = self.candidates(&call, site.binding);
        let crowd = self.crowd_of(&call, site.binding, &mut candidates);
        let copies = self.copies;
        self.copies = copies.saturating_mul((candidates.len() + crowd.len()).max(1));
        for base in candidates {
            if let Some(target) = self.usable_target(&call, site.binding, base).filter(|_| open) {
                let other = self.join();
                let result = self.try_target(&call, site.binding, (base, target), other, generic);
                self.pass(done, result);
                open = self.place(other).is_some();
            } else if open && let made @ [_, ..] = &self.made_methods(&call, base)[..] {
                let other = self.join();
                let result = self.narrow_receiver(&call, base, other);
                let result = result.and_then(|call| self.try_made_methods(&call, (site.binding, base), made, generic));
                self.pass(done, result);
                open = self.place(other).is_some();
            }
        }
        if open && !crowd.is_empty() {
            self.switch_on_type(&call, site.binding, &crowd, generic, done);
        } else if open {
            self.jump(generic);
        }
        self.copies = copies;
        if self.place(generic).is_some() {
            let surprising = self.expected(call.site).is_none_or(|expected| !expected.guessed)
                || is_operator(self.text(site.binding.name));
            let may_be_big = widths.is_none() && self.expected(call.site).is_some_and(|expected| expected.wide);
            if surprising && !may_be_big && self.arrivals(done).iter().any(|arrival| !arrival.cold) {
                self.chill();
            }
            self.note_dynamic_send(&call, site.binding);
            let result = self.generic_send(call, site.binding);
            self.pass(done, result);
        }
        self.place(done)
    }

    /// Takes out the program's own Types, if there are enough for a search to beat a chain of guards.
    fn crowd_of(&mut self, call: &Call, binding: Binding, candidates: &mut Vec<TypeId>) -> Vec<(TypeId, Target)> {
        let is_own = |unit: &Self, base: TypeId| !unit.world().space.class(unit.world().class_of(base)).library;
        if candidates.iter().filter(|&&base| is_own(self, base)).count() < CROWD {
            return Vec::new();
        }
        let mut own: Vec<TypeId> = candidates.extract_if(.., |&mut base| is_own(self, base)).collect();
        own.sort();
        own.into_iter().filter_map(|base| Some((base, self.usable_target(call, binding, base)?))).collect()
    }

    fn switch_on_type(
        &mut self,
        call: &Call,
        binding: Binding,
        crowd: &[(TypeId, Target)],
        generic: JoinId,
        done: JoinId,
    ) {
        let operands = [self.builder.unary(Unary::Bits, call.receiver.value).into(), self.word(IMMEDIATE_MASK)];
        if self.guard(Test::NoBits, &operands, generic).is_some() {
            let own_type = self.load_word(call.receiver.value, object::TYPE);
            let serial = self.load_slot("Parfait::Type", own_type.value, "serial");
            // Counting from the first keeps the numbers within an instruction.
            let (serial, first) =
                (self.builder.unary(Unary::Bits, serial.value).into(), self.word(small_integer(crowd[0].0.0.into())));
            let rank = self.binary(Binary::Sub, serial, first);
            self.search(call, binding, (rank, crowd[0].0), crowd, [generic, done]);
        }
    }

    /// `rank` is twice the distance of the receiver's base from the first Type's.
    fn search(
        &mut self,
        call: &Call,
        binding: Binding,
        (rank, first): (Val, TypeId),
        crowd: &[(TypeId, Target)],
        [generic, done]: [JoinId; 2],
    ) {
        let (lower, upper) = crowd.split_at(crowd.len() / 2);
        let ((base, target), above) = (upper[0], self.join());
        let operands = [rank, self.word(2 * i64::from(base.0 - first.0))];
        if lower.is_empty() {
            let result = self.guard(Test::Equal, &operands, generic).and_then(|()| {
                let receiver = self.narrowed(call.receiver, base);
                self.try_target(&Call { receiver, ..call.clone() }, binding, (base, target), generic, generic)
            });
            return self.pass(done, result);
        }
        if self.guard(Test::Below, &operands, above).is_some() {
            self.search(call, binding, (rank, first), lower, [generic, done]);
        }
        if self.place(above).is_some() {
            self.search(call, binding, (rank, first), upper, [generic, done]);
        }
    }

    fn never_returns(&self, binding: Binding) -> bool {
        binding.from_library && self.text(binding.name) == "raise" && !self.in_fiber_or_thread()
    }

    /// Whether `raise` here may be the method that interrupts another, and does return.
    fn in_fiber_or_thread(&self) -> bool {
        let raise = self
            .sol
            .names
            .find("raise")
            .and_then(|name| self.world().lookup(self.library_owner(), name, View::Stock, None));
        raise.is_some_and(|method| method.visibility == Visibility::Public)
    }

    /// The Types that are worth a guard, the likeliest first.
    fn candidates(&mut self, call: &Call, binding: Binding) -> Vec<TypeId> {
        let core = self.world().core;
        let text = self.text(binding.name);
        let has_literal = self.may_repeat(call.block) && !self.shared.plan.openings.contains_key(&call.site);
        let is_worthwhile = self.repeated || has_literal || self.activation().library || self.is_short_script();
        if self.mode == Mode::Generic || !is_worthwhile {
            return Vec::new();
        }
        if let Some(base) = self.known_type(call.receiver) {
            return vec![base];
        }
        let expected = self.expected(call.site);
        if self.unreached(call.site) && call.site != super::calls::NO_SITE && !self.activation().library {
            return Vec::new();
        }
        let mut types: Vec<TypeId> = expected.into_iter().flat_map(|expected| expected.types.iter().copied()).collect();
        if self.cold && (self.mode == Mode::Optimised || !is_plumbing(self.sol, self.activation().body)) {
            types.clear();
        } else if expected.is_none_or(|expected| expected.guessed) {
            let float_operand = call
                .arguments
                .plain()
                .is_some_and(|values| values.iter().any(|value| value.known == Known::Type(core.float)));
            if is_operator(text) {
                types.push(if float_operand { core.float } else { core.integer });
            } else if binding.from_library && is_hidden(text) {
                types.extend(self.world().hidden_receivers(binding.name));
                // The shared code has one copy of a block, for the likeliest receiver.
                if self.mode == Mode::Library && !matches!(call.block, Block::None) && types.contains(&core.array) {
                    types = vec![core.array];
                }
            }
        }
        let mut seen = Vec::new();
        types.retain(|&base| !seen.contains(&base) && (seen.push(base), true).1);
        if types.len() > MOST_GUARDS { Vec::new() } else { types }
    }

    fn usable_target(&mut self, call: &Call, binding: Binding, base: TypeId) -> Option<Target> {
        let target = self.world().target(self.sol, binding, base)?;
        let allowed = match target.method.visibility {
            _ if binding.style != Style::Public => true,
            Visibility::Public => true,
            Visibility::Private => false,
            Visibility::Protected => self
                .known_type(self.self_value())
                .is_some_and(|sender| self.world().space.inherits(self.world().class_of(sender), target.method.home)),
        };
        // Only a Type that inference has seen gets its own copy of a program's method.
        let has_copy = match target.method.implementation {
            Implementation::Body(body) => crate::world::in_library(self.sol, body) || !self.cold,
            _ => true,
        };
        let is_safe = self.retreat.is_none() || self.activation().library || self.is_harmless(base, target.method);
        (allowed
            && has_copy
            && is_safe
            && (target.sealed || self.mode == Mode::Optimised)
            && self.can_invoke(call, target.method))
        .then_some(target)
    }

    fn try_target(
        &mut self,
        call: &Call,
        binding: Binding,
        (base, target): (TypeId, Target),
        other: JoinId,
        generic: JoinId,
    ) -> Option<Val> {
        let known = self.known_type(call.receiver) == Some(base);
        let call = self.narrow_receiver(call, base, other)?;
        if !target.sealed {
            self.rely_on(base, binding, target.method, generic)?;
        }
        let give_up = (!known).then_some(generic);
        self.invoke(call, target.method, Some(base), give_up)
    }

    /// Goes on if the receiver has this base.
    fn narrow_receiver(&mut self, call: &Call, base: TypeId, otherwise: JoinId) -> Option<Call> {
        let mut receiver = call.receiver;
        if self.known_type(receiver) != Some(base) {
            let (test, operands) = self.type_test(receiver, base);
            self.guard(test, &operands, otherwise)?;
            let is_integer = base == self.world().core.integer;
            receiver = if is_integer { Val::small(receiver.value) } else { self.narrowed(receiver, base) };
        }
        Some(Call { receiver, ..call.clone() })
    }

    fn generic_send(&mut self, call: Call, binding: Binding) -> Option<Val> {
        let symbol = self.shared.world.symbol(self.sol, binding.name, binding.from_library);
        let selector = self.shared.world.selector(symbol, binding.style);
        let selector = self.object(selector);
        if binding.style == Style::Public && !binding.from_library && self.shared.plan.may_be_protected(binding.name) {
            // Making the arguments runs no code of the program's, so nothing overwrites the note.
            self.helper("Dispatch", "note_sender", &[self.self_value()])?;
        }
        self.send_through(call, selector)
    }

    pub(super) fn send_through(&mut self, call: Call, selector: Val) -> Option<Val> {
        if let Some(retreat) = self.retreat {
            return self.jump(retreat);
        }
        let block = self.materialise(call.block)?;
        if let Arguments::Spread { positional, keywords } = call.arguments {
            return self.helper("Dispatch", "send_spread", &[call.receiver, selector, block, positional, keywords]);
        }
        let operands = self.generic_operands(call.receiver, selector, call.arguments, block)?;
        let function = self.shared.world.helper_function(self.sol, "Dispatch", "dispatch").expect("the runtime has it");
        Some(self.emit_call(Callee::Direct(function), &operands, Repr::Value).into())
    }

    /// Arithmetic on the library's constants, which may then serve as a raw literal.
    fn folded_constant(&mut self, expression: &Expr, send: &Send) -> Option<Val> {
        let mut leftmost = &send.receiver;
        while let Kind::Send(inner) = &leftmost.kind {
            leftmost = &inner.receiver;
        }
        let operator = is_operator(self.text(send.name)) || self.text(send.name) == "**";
        if !operator || !matches!(leftmost.kind, Kind::Integer(_) | Kind::Float(_) | Kind::Constant { .. }) {
            return None;
        }
        let nesting = self.world().library_nesting(self.sol, self.activation().body);
        let value = self.world().library_constant(self.sol, &nesting, expression)?;
        self.literal_constant(value, true)
    }
}
