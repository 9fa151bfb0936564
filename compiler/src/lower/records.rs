//! Fills a Struct or a Data whose members the plan knows, and takes one apart, matching any names at compile time.

use solder_parfait::ClassId;
use solder_parfait::layout::object;
use solder_sol::{BodyId, Expr};

use super::blocks::Block;
use super::calls::{Arguments, Call};
use super::intrinsics::MOST_TESTED;
use super::values::Val;
use super::{Mode, Unit};
use crate::plan::Record;
use crate::world::binding::Binding;
use crate::world::{Style, View};

impl<'a> Unit<'a, '_> {
    /// `Struct#initialize`
    pub(super) fn initialize_struct(&mut self, call: &Call) -> Option<Option<Val>> {
        let record = self.record(self.world().class_of(self.known_type(call.receiver)?))?;
        let values = self.member_values(record, &call.arguments)?;
        Some(self.check_frozen(call.receiver).map(|()| {
            for (word, value) in (object::FIRST_SLOT..).zip(values) {
                let value = value.unwrap_or(self.nil());
                self.store_word(call.receiver.value, word, value);
            }
            self.nil()
        }))
    }

    /// `Data.new`, while `initialize` is the library's.
    pub(super) fn make_data(&mut self, call: &Call, body: BodyId) -> Option<Option<Val>> {
        let class = self.known_class(call.receiver).filter(|_| self.mode == Mode::Optimised && !self.cold)?;
        let values = self.member_values(self.record(class)?, &call.arguments)?;
        let (name, space) = (self.sol.names.find("initialize")?, &self.world().space);
        let &[base] = &space.class(class).types[..] else { return None };
        let stock = self.world().lookup(space.library_class("Data"), name, View::Stock, None)?;
        let is_plain = self.world().lookup(class, name, View::Planned, None) == Some(stock);
        if !is_plain || values.iter().any(Option::is_none) || !matches!(call.block, Block::None) {
            return None;
        }
        let (other, done) = (self.join(), self.join());
        let binding = Binding { name, style: Style::Function, from_library: false };
        let frozen = self.shared.world.space.frozen_type(base);
        let words: Vec<(u32, Val)> = (object::FIRST_SLOT..).zip(values.into_iter().flatten()).collect();
        let made = self.rely_on(base, binding, stock, other).and_then(|()| self.instantiate(frozen, &words));
        self.pass(done, made);
        if self.place(other).is_some() {
            self.chill();
            let made = self.call_body(call.clone(), body, None, None);
            self.pass(done, made);
        }
        Some(self.place(done))
    }

    /// `Runtime.deconstruct` or `Runtime.member_values`, with a short way for each record that is expected.
    pub(super) fn take_apart(&mut self, call: &Expr, name: &str, keys: Option<&Expr>, operands: &[Val]) -> Option<Val> {
        let expected = self.tested(call.id).filter(|_| !self.cold);
        let parts = |&base| Some((base, self.shared.plan.parts(self.sol, self.world(), base, keys)?));
        let records: Vec<_> = expected.iter().flat_map(|it| &it.types).filter_map(parts).take(MOST_TESTED).collect();
        let is_complete = expected.is_some_and(|it| !it.unknown && it.types.len() == records.len());
        let (subject, generic, done) = (operands[0], self.join(), self.join());
        let reaches_end = records.into_iter().try_for_each(|(base, parts)| {
            let (other, (test, operands)) = (self.join(), self.type_test(subject, base));
            let found = self.guard(test, &operands, other).and_then(|()| {
                for (base, name, method) in parts.bypassed {
                    self.rely_on(base, Binding { name, style: Style::Public, from_library: false }, method, generic)?;
                }
                let Some(words) = parts.words else { return Some(self.boolean(false)) };
                let values: Vec<_> = words.into_iter().map(|word| self.load_word(subject.value, word)).collect();
                self.array(&values)
            });
            self.pass(done, found);
            self.place(other).map(drop)
        });
        reaches_end.and_then(|()| self.jump(generic));
        if self.place(generic).is_some() {
            if is_complete {
                self.chill();
            }
            let found = self.helper_at(call.id, "Runtime", name, operands);
            self.pass(done, found);
        }
        self.place(done)
    }

    fn record(&self, class: ClassId) -> Option<&'a Record> {
        self.shared.plan.record(self.world(), class)
    }

    /// What each member is given. `None` if the call is an error, or an unusual one.
    fn member_values(&self, record: &Record, arguments: &Arguments) -> Option<Vec<Option<Val>>> {
        let Arguments::Listed { positional, keywords } = arguments else { return None };
        if keywords.is_empty() {
            let fits = record.keyword_init != Some(true) && positional.len() <= record.members.len();
            return fits.then(|| (0..record.members.len()).map(|index| positional.get(index).copied()).collect());
        }
        let given = |member| keywords.iter().find(|(name, _)| name == member).map(|&(_, value)| value);
        let are_members = keywords.iter().all(|(name, _)| record.members.contains(name));
        (are_members && positional.is_empty() && record.keyword_init != Some(false))
            .then(|| record.members.iter().map(given).collect())
    }
}
