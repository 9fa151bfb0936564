//! `send`, `public_send` and `respond_to?`, once it is sure that they are the library's.

use solder_parfait::Address;
use solder_risc::Constant;
use solder_sol::{BodyId, Name};

use super::calls::{Arguments, Call};
use super::values::Val;
use super::{Mode, Unit};
use crate::world::binding::{Binding, Site, forwarded_site};
use crate::world::{Style, View, Visibility, is_hidden};

impl Unit<'_, '_> {
    /// The name that a value is known to be, if any code mentions it.
    pub(super) fn known_name(&self, value: Val) -> Option<Name> {
        let Constant::Data(symbol) = self.constant(value)? else { return None };
        let space = &self.world().space;
        (self.known_type(value)? == self.world().core.symbol).then_some(())?;
        self.sol.names.find(&space.text_of(Address(space.get("Symbol", symbol, "string") as u64)))
    }

    /// Sends the first argument without gathering the others. `sender` is the method that a backtrace shows.
    pub(super) fn send_first_argument(&mut self, call: &Call, sender: BodyId, style: Style) -> Option<Option<Val>> {
        let Arguments::Listed { positional, keywords } = &call.arguments else { return None };
        let (&name, rest) = positional.split_first().filter(|_| self.mode == Mode::Optimised && !self.cold)?;
        let arguments = Arguments::Listed { positional: rest.to_vec(), keywords: keywords.clone() };
        let call = Call { site: forwarded_site(call.site), arguments, ..call.clone() };
        let known = self.known_name(name).filter(|&name| {
            !(is_hidden(self.text(name)) || style == Style::Public && self.shared.plan.may_be_protected(name))
        });
        let caller = self.current;
        let before = self.activations[caller].calls_through.replace(sender);
        let result = match known {
            Some(name) => self.dispatch(
                call,
                Site { binding: Binding { name, style, from_library: false }, fixed: None, skipped: 0 },
            ),
            None => {
                let finder = if style == Style::Public { "public_selector" } else { "function_selector" };
                self.helper("Sends", finder, &[name]).and_then(|selector| self.send_through(call, selector))
            }
        };
        self.activations[caller].calls_through = before;
        Some(result)
    }

    /// Answers `respond_to?` as the plan does, while that still holds.
    pub(super) fn responds(&mut self, call: &Call, body: BodyId, name: Val) -> Option<Option<Val>> {
        let base = self.known_type(call.receiver).filter(|_| self.mode == Mode::Optimised && !self.cold)?;
        let (class, name) =
            (self.world().class_of(base), self.known_name(name).filter(|&it| !is_hidden(self.text(it)))?);
        let binding = |name, style| Binding { name, style, from_library: false };
        let hook = self.sol.names.find("respond_to_missing?")?;
        let [stock_hook, planned_hook] =
            [View::Stock, View::Planned].map(|view| self.world().lookup(class, hook, view, None));
        let method = self.world().lookup(class, name, View::Planned, None);
        let is_plain = method.map_or(stock_hook == planned_hook, |method| method.visibility == Visibility::Public);
        let hook_method = planned_hook.filter(|_| is_plain)?;
        let (unsure, done) = (self.join(), self.join());
        let holds = match method {
            Some(method) => self.rely_on(base, binding(name, Style::Public), method, unsure),
            None => (self.rely_on_absence(base, binding(name, Style::Function), unsure))
                .and_then(|()| self.rely_on(base, binding(hook, Style::Function), hook_method, unsure)),
        };
        let answer = holds.map(|()| self.boolean(method.is_some()));
        self.pass(done, answer);
        if self.place(unsure).is_some() {
            self.chill();
            let answer = self.call_body(call.clone(), body, Some(base), None);
            self.pass(done, answer);
        }
        Some(self.place(done))
    }
}
