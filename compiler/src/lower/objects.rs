//! Making objects, and their instance variables.

use solder_parfait::layout::{MAX_INLINE_WORDS, object};
use solder_parfait::{Address, ClassId, ClassKind, TypeId, WRITABLE_BITS};
use solder_risc::{Op, Region, Repr, Test, Unary, Value};
use solder_sol::{BodyKind, Encoding, Expr, Name};

use super::values::{Known, Val};
use super::{Mode, Unit};
use crate::world::binding::home_body;

const VARIABLE_SITE: &str = "Parfait::VariableSite";

/// Where library code keeps what it writes as an instance variable.
struct Place {
    object: Value,
    slot: (ClassId, u32),
}

impl<'a> Unit<'a, '_> {
    /// A new object with these words, and `nil` in the others.
    pub(super) fn instantiate(&mut self, id: TypeId, words: &[(u32, Val)]) -> Option<Val> {
        let space = &self.world().space;
        let (size, base, address) = (space.type_of(id).words as u32, space.type_of(id).base, space.type_of(id).object);
        let base_address = space.type_of(base).object;
        let own_type = self.object(address);
        if size > MAX_INLINE_WORDS {
            let made = self.helper("Objects", "allocate", &[own_type])?.value;
            for &(word, value) in words {
                // A Proc's captures are read as fixed words, which only a raw store may not pass.
                self.builder.store(self.slot_access(word, Region::Raw), &[made, value.value]);
            }
            return Some(Val::of_type(made, base));
        }
        let mut operands = vec![self.nil().value; size as usize];
        operands[0] = own_type.value;
        words.iter().for_each(|&(word, value)| operands[word as usize] = value.value);
        Some(Val::of_type(self.builder.emit(Op::New { base: Some(base_address) }, &operands, Repr::Value), base))
    }

    pub(super) fn array(&mut self, items: &[Val]) -> Option<Val> {
        let count = self.integer(items.len() as i64);
        let storage = if items.is_empty() {
            let empty = self.shared.world.space.list(&[]);
            self.object(empty)
        } else if object::FIRST_ELEMENT + items.len() as u32 <= MAX_INLINE_WORDS {
            let storage_type = self.world().space.type_of(self.library_type("Parfait::Storage")).object;
            let operands: Vec<Value> =
                [self.object(storage_type), count].iter().chain(items).map(|item| item.value).collect();
            self.builder.emit(Op::New { base: Some(storage_type) }, &operands, Repr::Value).into()
        } else {
            return self.long_array(items.len(), |_, index| Some(items[index]));
        };
        self.array_over(storage, count)
    }

    /// Stores each element before it asks for the next, so that they are not all alive at once.
    pub(super) fn long_array(
        &mut self,
        length: usize,
        mut item: impl FnMut(&mut Self, usize) -> Option<Val>,
    ) -> Option<Val> {
        let count = self.integer(length as i64);
        let storage = self.helper("Storage", "make", &[count])?;
        for (word, index) in (object::FIRST_ELEMENT..).zip(0..length) {
            let item = item(self, index)?;
            self.builder.store(self.slot_access(word, Region::Element), &[storage.value, item.value]);
        }
        self.array_over(storage, count)
    }

    fn array_over(&mut self, storage: Val, count: Val) -> Option<Val> {
        let slots = [("size", count), ("start", self.integer(0)), ("storage", storage)];
        let words = slots.map(|(slot, value)| (self.world().space.slot("Array", slot), value));
        self.instantiate(self.world().core.array, &words)
    }

    /// `copier` is the method that makes a new String of the literal, unless that stays frozen.
    pub(super) fn string(
        &mut self,
        expression: &Expr,
        bytes: &[u8],
        encoding: Encoding,
        copier: Option<&str>,
    ) -> Option<Val> {
        let base = self.world().core.string;
        let literal = self.shared.world.space.string(bytes, encoding as u8);
        let literal = self.typed_object(literal, base);
        let Some(copier) = copier else { return Some(literal) };
        self.mark(expression.line);
        let copy = self.library_call(self.world().class_of(base), literal, copier, &[])?;
        Some(Val::of_type(copy.value, base))
    }

    fn library_place(&mut self, name: Name) -> Place {
        let (owner, text) = (self.library_owner(), self.text(name));
        let in_method = self.sol.body(home_body(self.sol, self.activation().body)).kind == BodyKind::Method;
        let module = match self.world().space.class(owner).kind {
            ClassKind::Singleton(module) => module,
            _ if !in_method => owner,
            _ => {
                let word = self.world().space.find_slot(owner, &text[1..]);
                if word.is_none() {
                    self.fault(format!(
                        "`{text}` is not among the `slots` of {}",
                        self.world().space.class(owner).name
                    ));
                }
                return Place { object: self.self_value().value, slot: (owner, word.unwrap_or(object::EXTENSION)) };
            }
        };
        let cell = self.shared.world.space.variable(module, text);
        Place { object: self.builder.object(cell), slot: (module, 1) }
    }

    pub(super) fn read_ivar(&mut self, expression: &Expr, name: Name) -> Option<Val> {
        self.mark(expression.line);
        if !self.activation().library {
            return self.load_ivar(expression.id, self.self_value(), name);
        }
        let Place { object, slot } = self.library_place(name);
        Some(self.access_slot(object, slot, None))
    }

    pub(super) fn write_ivar(&mut self, expression: &Expr, name: Name, value: Val) -> Option<Val> {
        self.mark(expression.line);
        if !self.activation().library {
            return self.store_ivar(expression.id, self.self_value(), name, value);
        }
        let Place { object, slot } = self.library_place(name);
        Some(self.access_slot(object, slot, Some(value)))
    }

    /// Runs `inline` for each Type of the object that is expected and has a slot for the variable,
    /// with its index in the layout, and a helper of `Variables` for all else.
    fn access_ivar(
        &mut self,
        site: u32,
        (object, name): (Val, Name),
        (helper, stored, cache): (&str, Option<Val>, Option<Address>),
        mut inline: impl FnMut(&mut Self, TypeId, usize, super::flow::JoinId) -> Option<Val>,
    ) -> Option<Val> {
        let (generic, done) = (self.join(), self.join());
        let expected =
            self.expected(site).filter(|expected| expected.types.len() <= 4).map(|expected| expected.types.clone());
        let candidates =
            self.known_type(object).map(|base| vec![base]).or(expected).filter(|_| self.mode == Mode::Optimised);
        let mut open = true;
        for base in candidates.unwrap_or_default() {
            let index = self.world().space.type_of(base).layout.iter().position(|variable| variable == self.text(name));
            if let Some(index) = index.filter(|_| open) {
                let other = self.join();
                let (test, operands) = self.type_test(object, base);
                let result = self.guard(test, &operands, other).and_then(|()| inline(self, base, index, generic));
                self.pass(done, result);
                open = self.place(other).is_some();
            }
        }
        if open {
            self.jump(generic);
        }
        if self.place(generic).is_some() {
            if !self.arrivals(done).is_empty() {
                self.chill();
            }
            let cache = cache.unwrap_or_else(|| self.variable_site(name));
            let operands: Vec<Val> = [object, self.object(cache)].into_iter().chain(stored).collect();
            let result = self.helper("Variables", helper, &operands);
            self.pass(done, result.map(|result| stored.unwrap_or(result)));
        }
        self.place(done)
    }

    fn variable_site(&mut self, name: Name) -> Address {
        let symbol = self.shared.world.symbol(self.sol, name, false).bits();
        self.shared.world.space.make(VARIABLE_SITE, &[("variable_name", symbol)])
    }

    pub(super) fn load_ivar(&mut self, site: u32, object: Val, name: Name) -> Option<Val> {
        let loaded = self.access_ivar(site, (object, name), ("read", None, None), |unit, base, index, _| {
            Some(unit.load_word(object.value, unit.world().space.type_of(base).first_variable + index as u32))
        })?;
        Some(Val { known: Known::Set, ..loaded })
    }

    pub(super) fn store_ivar(&mut self, site: u32, object: Val, name: Name, value: Val) -> Option<Val> {
        let cache = self.variable_site(name);
        self.access_ivar(site, (object, name), ("write", Some(value), Some(cache)), |unit, base, index, generic| {
            let own_type = unit.load_word(object.value, object::TYPE);
            let (again, allowed) = (unit.join(), unit.join());
            if let Some(&(before, after)) = unit.shared.plan.first_assignments.get(&(base, site)) {
                let [before, after] = [before, after].map(|id| unit.object(unit.world().space.type_of(id).object));
                unit.guard(Test::Equal, &[own_type, before], again)?;
                unit.store_word(object.value, object::TYPE, after);
                unit.jump(allowed);
                unit.place(again)?;
                unit.chill();
            }
            let in_initialize = unit.cold && unit.text(unit.sol.body(unit.activation().body).name) == "initialize";
            if index < WRITABLE_BITS && !in_initialize {
                let writable = unit.load_slot("Parfait::Type", own_type.value, "writable");
                let operands = [unit.builder.unary(Unary::Bits, writable.value).into(), unit.word(2 << index)];
                unit.branch(Test::NoBits, &operands, generic, allowed);
            } else if !unit.cold {
                let settled = unit.builder.object(cache);
                let settled = unit.load_slot(VARIABLE_SITE, settled, "settled_type");
                unit.branch(Test::Equal, &[own_type, settled], allowed, generic);
            } else {
                unit.jump(generic);
            }
            unit.place(allowed)?;
            unit.store_word(object.value, unit.world().space.type_of(base).first_variable + index as u32, value);
            Some(value)
        })
    }

    pub(super) fn global(&mut self, expression: &Expr, name: Name, assigned: Option<&'a Expr>) -> Option<Val> {
        let cell = self.shared.world.global(self.sol, name);
        let mut operands = vec![self.typed_object(cell, self.library_type("Parfait::Global"))];
        if let Some(value) = assigned {
            operands.push(self.operand(value)?);
        }
        self.mark(expression.line);
        self.isolate_global(name)?;
        let result = self.helper("Runtime", if assigned.is_some() { "set_global" } else { "global" }, &operands)?;
        Some(operands.get(1).copied().unwrap_or(result))
    }
}
