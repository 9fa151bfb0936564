//! Questions to the runtime that what is known at a call site can answer. Each falls back on the
//! library's own method, so none changes what a program does.

use solder_parfait::{ClassId, ClassKind};
use solder_risc::{Constant, Test};
use solder_sol::{Arguments, BodyId, Expr, Kind, Send};

use super::blocks::Block;
use super::calls::{Call, NO_SITE};
use super::values::Val;
use super::{Mode, Unit};
use crate::world::binding::Binding;
use crate::world::{Implementation, Style, View, Visibility, in_library};

/// A test of a class, or a pattern, asks for no more Types than this.
pub const MOST_TESTED: usize = 8;

impl<'a> Unit<'a, '_> {
    /// `None` if the call is to be made as usual.
    pub(super) fn intrinsic(&mut self, call: &Call, body: BodyId) -> Option<Option<Val>> {
        let name = self.text(self.sol.body(body).name);
        let candidate = matches!(name, "kind?" | "===" | "is_a?" | "kind_of?" | "class_of" | "stock?" | "initialize")
            || matches!(name, "send" | "__send__" | "public_send" | "respond_to?" | "new");
        if !candidate || !in_library(self.sol, body) || self.mode == Mode::Generic {
            return None;
        }
        let owner = self.world().space.class(self.world().owners[&body]).name.as_str();
        match (owner, name) {
            ("Kernel", "send") | ("BasicObject", "__send__") if !self.activation().library => {
                return self.send_first_argument(call, body, Style::Function);
            }
            ("Struct", "initialize") => return self.initialize_struct(call),
            ("#<Class:Data>", "new") => return self.make_data(call, body),
            ("Kernel", "public_send") => return self.send_first_argument(call, body, Style::Public),
            _ => {}
        }
        match (owner, name, call.arguments.plain()?) {
            ("Kernel", "respond_to?", &[name]) => self.responds(call, body, name),
            ("Module", "===", &[value]) => Some(self.kind_test(call.site, value, self.known_class(call.receiver)?)),
            ("Kernel", "is_a?" | "kind_of?", &[class]) => {
                Some(self.kind_test(NO_SITE, call.receiver, self.known_class(class)?))
            }
            ("#<Class:Parfait::Objects>", "class_of", &[value]) => {
                let class = self.world().class_of(self.known_type(value)?);
                (self.world().space.class(class).kind == ClassKind::Class && class != self.world().core.main)
                    .then(|| Some(self.class(class)))
            }
            ("#<Class:Parfait::Objects>", "stock?", &[value, name]) => self.stock_test(call.site, value, name),

            _ => None,
        }
    }

    /// Whether a value is an instance of a class or of a subclass.
    fn kind_test(&mut self, site: u32, value: Val, class: ClassId) -> Option<Val> {
        let wanted = self.class(class);
        let space = &self.world().space;
        if space.class(class).kind != ClassKind::Class {
            return self.helper("Objects", "kind?", &[value, wanted]);
        }
        let first = space.class(class).types[0];
        let exact = self.is_final(class);
        let leaf = space.class(class).library
            && !space.class_ids().any(|id| {
                space.class(id).library
                    && space.class(id).singleton.is_some()
                    && space.class(id).superclass == Some(class)
            });
        let expected = self.tested(site);
        let mut candidates = expected
            .filter(|expected| expected.types.len() <= MOST_TESTED && !exact)
            .map_or(Vec::new(), |expected| expected.types.clone());
        if (candidates.is_empty() || exact) && (exact || leaf || !space.class(class).library) {
            candidates.push(first);
        }
        if let Some(base) = self.known_type(value) {
            return Some(self.boolean(self.world().space.inherits(self.world().class_of(base), class)));
        }
        let core = self.world().core;
        if exact && first != core.integer {
            let (test, operands) = self.type_test(value, first);
            return Some(self.test_value(test, &operands, false));
        }
        let done = self.join();
        let guessed = expected.is_some() && !candidates.is_empty();
        for base in candidates {
            let other = self.join();
            let (test, operands) = self.type_test(value, base);
            if self.guard(test, &operands, other).is_some() {
                let answer = self.boolean(self.world().space.inherits(self.world().class_of(base), class));
                self.goto(done, answer);
            }
            if self.place(other).is_none() {
                return self.place(done);
            }
        }
        let answer = if exact {
            Some(self.test_value(Test::Is(self.world().space.type_of(core.integer).object), &[value], false))
        } else if leaf {
            self.type_object(value).map(|own_type| {
                let core_class = self.load_slot("Parfait::Type", own_type.value, "core_class");
                self.test_value(Test::Equal, &[core_class, wanted], false)
            })
        } else {
            if guessed {
                self.chill();
            }
            self.helper("Objects", "descends?", &[value, wanted])
        };
        self.pass(done, answer);
        self.place(done)
    }

    /// Whether a name still reaches the library's method on an object.
    fn stock_test(&mut self, site: u32, value: Val, name: Val) -> Option<Option<Val>> {
        let Constant::Data(symbol) = self.constant(name)? else { return None };
        let name = self.known_name(name)?;
        let expected = self.tested(site).map(|expected| expected.types.clone()).filter(|types| types.len() <= 3);
        let candidates = self
            .known_type(value)
            .map(|base| vec![base])
            .or(expected)
            .filter(|_| self.mode == Mode::Optimised && !self.cold);
        let (unsure, done) = (self.join(), self.join());
        let mut open = true;
        for base in candidates.unwrap_or_default() {
            let Some(method) =
                self.world().lookup(self.world().class_of(base), name, View::Planned, None).filter(|_| open)
            else {
                continue;
            };
            // An alias has the library's code too, but that of another method.
            let world = self.world();
            let own = world
                .ancestors(world.class_of(base), View::Planned)
                .find_map(|id| world.own_method(id, name, View::Stock));
            let stock = own == Some(method) && matches!(method.implementation, Implementation::Body(_));
            let is_public = method.visibility == Visibility::Public;
            let binding =
                Binding { name, style: if is_public { Style::Public } else { Style::Function }, from_library: true };
            let (other, (test, operands)) = (self.join(), self.type_test(value, base));
            if self.guard(test, &operands, other).and_then(|()| self.rely_on(base, binding, method, unsure)).is_some() {
                let answer = self.boolean(stock);
                self.goto(done, answer);
            }
            open = self.place(other).is_some();
        }
        if open {
            self.jump(unsure);
        }
        if self.place(unsure).is_some() {
            if !self.arrivals(done).is_empty() {
                self.chill();
            }
            let selector = self.shared.world.selector(symbol, Style::Function);
            let operands = [value, self.object(selector)];
            let answer = self.helper("Objects", "reaches_stock?", &operands);
            self.pass(done, answer);
        }
        Some(self.place(done))
    }

    /// `[a, b].max` and `[a, b].min` without the Array.
    pub(super) fn literal_extreme(&mut self, expression: &'a Expr, send: &'a Send) -> Option<Option<Val>> {
        let (helper, items) = extreme_of_literal(self.sol, send)?;
        let array = self.world().core.array;
        let binding = Binding { name: send.name, style: Style::Public, from_library: false };
        if !self.activation().library && !self.is_certainly_stock(array, binding) {
            return Some(self.extreme_if_stock(expression, send));
        }
        Some(self.operands(items).and_then(|items| {
            self.mark(expression.line);
            let class = self.world().class_of(array);
            let (receiver, singleton) = (self.class(class), self.world().space.singleton(class));
            items[1..].iter().try_fold(items[0], |best, &item| {
                self.library_call_at(expression.id, singleton, receiver, helper, &[best, item])
            })
        }))
    }

    /// The same with the Array, where the program may have replaced the method.
    fn extreme_if_stock(&mut self, expression: &'a Expr, send: &'a Send) -> Option<Val> {
        let receiver = self.expression(&send.receiver)?;
        self.mark(expression.line);
        let name = self.text(send.name).to_owned();
        let symbol = self.shared.world.symbol(self.sol, send.name, false);
        let selector = self.shared.world.selector(symbol, Style::Function);
        let operands = [receiver, self.object(selector)];
        let stock = self.helper("Objects", "reaches_stock?", &operands)?;
        let (replaced, done) = (self.join(), self.join());
        if self.guard(Test::Truthy, &[stock], replaced).is_some() {
            let class = self.world().class_of(self.world().core.array);
            let extreme = self.library_call(class, receiver, &format!("_literal_{name}"), &[]);
            self.pass(done, extreme);
        }
        if self.place(replaced).is_some() {
            let site = self.shared.site(self.activation().body, expression.id, send);
            let arguments = super::calls::Arguments::positional(&[]);
            let answer = self.dispatch(Call { site: expression.id, receiver, arguments, block: Block::None }, site);
            self.pass(done, answer);
        }
        self.place(done)
    }
}

fn is_static(item: &Expr) -> bool {
    use Kind::{BigInteger, False, Float, Integer, Nil, Symbol, True};
    matches!(item.kind, Nil | True | False | Integer(_) | BigInteger { .. } | Float(_) | Symbol(_))
        || matches!(item.kind, Kind::String { frozen: true, .. })
}

/// The method of Array's that picks between two of the elements, and the elements.
pub fn extreme_of_literal<'a>(sol: &solder_sol::Sol, send: &'a Send) -> Option<(&'static str, &'a [Expr])> {
    let Kind::Array(items) = &send.receiver.kind else { return None };
    let bare = matches!(&send.arguments, Arguments::Listed { positional, keywords } if positional.is_empty() && keywords.is_empty());
    match sol.names.text(send.name) {
        // CRuby builds an Array of constants ahead, and calls the ordinary method on it.
        _ if !bare || send.block.is_some() || items.len() < 2 || items.iter().all(is_static) => None,
        "max" => Some(("_larger", items)),
        "min" => Some(("_smaller", items)),
        _ => None,
    }
}
