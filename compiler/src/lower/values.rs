//! Values with what is known of them, literals, and tests.

use solder_parfait::layout::{self, FALSE, NIL, TRUE, UNSET, object, small_integer};
use solder_parfait::{Address, ClassId, TypeId};
use solder_risc::{Access, Constant, Op, Region, Repr, Test, Unary, Value, Values, Width};
use solder_sol::Name;

use super::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Nothing,
    /// It is not `UNSET`.
    Set,
    Small,
    /// Its Type had this base. Its class and the start of its layout can never change, but it may
    /// since have got a singleton class. An Integer may be small.
    Type(TypeId),
    /// A variable that may not have been assigned, and so may yet become raw.
    Vacant,
    /// It is raw on some paths and not on others, so it must not be used.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Val {
    pub value: Value,
    pub known: Known,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub test: Test,
    pub operands: Values,
    pub negated: bool,
}

impl From<Value> for Val {
    fn from(value: Value) -> Val {
        Val { value, known: Known::Nothing }
    }
}

impl Val {
    pub fn of_type(value: Value, base: TypeId) -> Val {
        Val { value, known: Known::Type(base) }
    }

    pub fn small(value: Value) -> Val {
        Val { value, known: Known::Small }
    }
}

impl Unit<'_, '_> {
    pub(super) fn repr(&self, value: Val) -> Repr {
        self.builder.function.repr(value.value)
    }

    pub(super) fn constant(&self, value: Val) -> Option<Constant> {
        self.builder.function.constant_of(value.value)
    }

    pub(super) fn nil(&mut self) -> Val {
        Val::of_type(self.builder.immediate(NIL), self.world().core.nil)
    }

    pub(super) fn unset(&mut self) -> Val {
        self.builder.immediate(UNSET).into()
    }

    pub(super) fn boolean(&mut self, truth: bool) -> Val {
        let core = self.world().core;
        Val::of_type(
            self.builder.immediate(if truth { TRUE } else { FALSE }),
            if truth { core.truth } else { core.falsity },
        )
    }

    pub(super) fn integer(&mut self, number: i64) -> Val {
        self.any_integer(number.into())
    }

    pub(super) fn any_integer(&mut self, number: i128) -> Val {
        if let Some(small) = self.world().small(number) {
            return Val::small(self.builder.immediate(small_integer(small)));
        }
        let space = &mut self.shared.world.space;
        let make = || space.big_integer(number < 0, &number.unsigned_abs().to_le_bytes());
        let object = *self.shared.large_literals.entry(number).or_insert_with(make);
        self.shared.large_values.insert(object, number);
        self.typed_object(object, self.world().core.integer)
    }

    pub(super) fn float(&mut self, number: f64) -> Val {
        let constant = Constant::BoxedFloat(self.shared.world.space.float(number), number.to_bits());
        Val::of_type(self.builder.function.constant(Repr::Value, constant), self.world().core.float)
    }

    pub(super) fn symbol(&mut self, name: Name, from_library: bool) -> Val {
        let object = self.shared.world.symbol(self.sol, name, from_library);
        self.typed_object(object, self.world().core.symbol)
    }

    pub(super) fn object(&mut self, object: Address) -> Val {
        Val { value: self.builder.object(object), known: Known::Set }
    }

    pub(super) fn typed_object(&mut self, object: Address, base: TypeId) -> Val {
        Val::of_type(self.builder.object(object), base)
    }

    pub(super) fn class(&mut self, class: ClassId) -> Val {
        let object = self.world().space.class(class).object;
        match self.world().type_of_class(class) {
            Some(base) => self.typed_object(object, base),
            None => self.object(object),
        }
    }

    /// A value that has just been found to have this base. Some Types have only one instance.
    pub(super) fn narrowed(&mut self, value: Val, base: TypeId) -> Val {
        let core = self.world().core;
        match self.world().class_with_type(base) {
            Some(class) => self.class(class),
            None if base == core.nil => self.nil(),
            None if base == core.truth || base == core.falsity => self.boolean(base == core.truth),
            None => Val::of_type(value.value, base),
        }
    }

    pub(super) fn known_type(&self, value: Val) -> Option<TypeId> {
        match value.known {
            Known::Small => Some(self.world().core.integer),
            Known::Type(base) => Some(base),
            _ => None,
        }
    }

    pub(super) fn known_class(&self, value: Val) -> Option<ClassId> {
        let Constant::Data(object) = self.constant(value)? else { return None };
        self.world().space.class_at(object)
    }

    /// The number that a constant Integer or word is.
    pub(super) fn known_number(&self, value: Val) -> Option<i64> {
        self.known_integer(value)?.try_into().ok()
    }

    pub(super) fn known_integer(&self, value: Val) -> Option<i128> {
        match (self.repr(value), self.constant(value)?) {
            (Repr::Word, Constant::Bits(number)) => Some(number.into()),
            (Repr::Value, Constant::Bits(bits)) if bits & 1 == 1 => Some((bits >> 1).into()),
            (Repr::Value, Constant::Data(object)) => self.shared.large_values.get(&object).copied(),
            _ => None,
        }
    }

    pub(super) fn word(&mut self, number: i64) -> Val {
        let number = self.world().space.layout().wrap(number);
        self.builder.word(number).into()
    }

    /// A literal as a raw number.
    pub(super) fn raw_literal(&mut self, value: Val, repr: Repr) -> Option<Val> {
        match (repr, self.constant(value)?) {
            _ if self.repr(value) != Repr::Value => None,
            (Repr::Double, Constant::BoxedFloat(_, bits)) => Some(self.builder.double(f64::from_bits(bits)).into()),
            (Repr::Double, _) => Some(self.builder.double(self.known_number(value)? as f64).into()),
            (Repr::Word, _) => Some(self.word(self.known_number(value)?)),
            _ => None,
        }
    }

    pub(super) fn convert(&mut self, value: Val, wanted: Repr) -> Val {
        if self.repr(value) == wanted && value.known != Known::Mixed {
            return value;
        }
        self.raw_literal(value, wanted).unwrap_or_else(|| {
            let name = |repr: Repr| format!("{repr:?}").to_lowercase();
            let found = if value.known == Known::Mixed { "mix of sorts".into() } else { name(self.repr(value)) };
            let nil = self.fault(format!("a {} is needed here, not a {found}", name(wanted)));
            let zero = self.integer(0);
            self.raw_literal(zero, wanted).unwrap_or(nil)
        })
    }

    /// A word from a word or a small Integer.
    pub(super) fn index(&mut self, value: Val) -> Value {
        match self.repr(value) {
            Repr::Value if value.known != Known::Mixed => self.untag(value).value,
            _ => self.convert(value, Repr::Word).value,
        }
    }

    pub(super) fn untag(&mut self, value: Val) -> Val {
        self.raw_literal(value, Repr::Word).unwrap_or_else(|| self.builder.unary(Unary::Untag, value.value).into())
    }

    pub(super) fn slot_access(&self, word: u32, region: Region) -> Access {
        Access { width: Width::Value, region, offset: self.world().space.layout().offset(word), shift: None }
    }

    pub(super) fn load_word(&mut self, object: Value, word: u32) -> Val {
        self.builder.load(self.slot_access(word, Region::Slot), &[object]).into()
    }

    pub(super) fn store_word(&mut self, object: Value, word: u32, value: Val) {
        self.builder.store(self.slot_access(word, Region::Slot), &[object, value.value]);
    }

    /// Loads or stores a word, which may be a hidden slot of this class.
    pub(super) fn access_slot(&mut self, object: Value, (class, word): (ClassId, u32), stored: Option<Val>) -> Val {
        self.check_slot(object, class, word);
        let space = &mut self.shared.world.space;
        let name = space.slot_name(class, word).map(str::to_owned).map(|name| space.symbol(&name, true));
        let position = self.position(name.unwrap_or(Address::NULL));
        let before = std::mem::replace(&mut self.builder.position, position);
        stored.inspect(|&value| self.store_word(object, word, value));
        let value = stored.unwrap_or_else(|| self.load_word(object, word));
        self.builder.position = before;
        value
    }

    /// A slot of a library class, by name.
    pub(super) fn load_slot(&mut self, class: &str, object: Value, slot: &str) -> Val {
        self.load_word(object, self.world().space.slot(class, slot))
    }

    pub(super) fn thrown_access(&mut self) -> (Access, Value) {
        let state = self.builder.function.constant(Repr::Word, Constant::State);
        (self.slot_access(layout::state::THROWN, Region::Raw), state)
    }

    /// The Type object of any value.
    pub(super) fn type_object(&mut self, value: Val) -> Option<Val> {
        let core = self.world().core;
        let type_type = self.library_type("Parfait::Type");
        let fixed = |unit: &mut Self, id: TypeId| unit.typed_object(unit.world().space.type_of(id).object, type_type);
        match self.known_type(value) {
            Some(id) if [core.integer, core.float, core.nil, core.truth, core.falsity].contains(&id) => {
                return Some(fixed(self, id));
            }
            Some(_) => return Some(Val::of_type(self.load_word(value.value, object::TYPE).value, type_type)),
            None => {}
        }
        let (immediate, done) = (self.join(), self.join());
        let bits = self.builder.unary(Unary::Bits, value.value);
        let mask = self.word(layout::IMMEDIATE_MASK);
        if self.guard(Test::NoBits, &[bits.into(), mask], immediate).is_some() {
            let loaded = self.load_word(value.value, object::TYPE);
            self.goto(done, loaded);
        }
        if self.place(immediate).is_some() {
            let mut chosen = fixed(self, core.integer).value;
            for (bits, id) in [(NIL, core.nil), (FALSE, core.falsity), (TRUE, core.truth)] {
                let operands = [value.value, self.builder.immediate(bits), fixed(self, id).value, chosen];
                chosen = self.builder.emit(Op::Select(Test::Equal), &operands, Repr::Value);
            }
            self.goto(done, chosen.into());
        }
        self.place(done).map(|found| Val::of_type(found.value, type_type))
    }

    /// The outcome of a test, if what is known settles it.
    pub(super) fn decide(&self, test: Test, operands: &[Val]) -> Option<bool> {
        let core = self.world().core;
        let first = operands[0];
        let base = self.known_type(first);
        match test {
            Test::Truthy if self.constant(first).is_some() => {
                Some(!matches!(self.constant(first), Some(Constant::Bits(NIL | FALSE))))
            }
            Test::Truthy => base.map(|base| base != core.nil && base != core.falsity),
            Test::Small if first.known == Known::Small => Some(true),
            Test::Small if self.constant(first).is_some() => {
                Some(self.known_number(first).is_some() && matches!(self.constant(first), Some(Constant::Bits(_))))
            }
            Test::Small => base.filter(|&base| base != core.integer).map(|_| false),
            Test::Float => base.map(|base| base == core.float),
            Test::Is(_) if matches!(self.constant(first), Some(Constant::Bits(_))) || first.known == Known::Small => {
                Some(false)
            }
            Test::Is(wanted) => match base.map(|base| self.world().space.type_of(base).object == wanted) {
                Some(true) if base == Some(core.integer) => None,
                outcome => outcome,
            },
            Test::Equal => self.decide_equal(first, operands[1]).or_else(|| self.decide_equal(operands[1], first)),
            Test::Less => match (self.constant(first)?, self.constant(operands[1])?) {
                (Constant::Bits(left), Constant::Bits(right)) => Some(left < right),
                _ => None,
            },
            _ => None,
        }
    }

    fn decide_equal(&self, left: Val, right: Val) -> Option<bool> {
        if left.value == right.value {
            return Some(true);
        }
        let set = matches!(left.known, Known::Set | Known::Small | Known::Type(_));
        let classes = self.known_type(left).zip(self.known_type(right));
        let differ =
            (self.constant(left).is_some() && self.constant(right).is_some() && self.repr(left) == Repr::Value)
                || matches!(
                    (self.constant(left), self.constant(right)),
                    (Some(Constant::Bits(_)), Some(Constant::Bits(_)))
                )
                || (set && self.constant(right) == Some(Constant::Bits(UNSET)))
                || classes.is_some_and(|(left, right)| left != right);
        differ.then_some(false)
    }

    /// `true` or `false`, by a test.
    pub(super) fn test_value(&mut self, test: Test, operands: &[Val], negated: bool) -> Val {
        if let Some(outcome) = self.decide(test, operands) {
            return self.boolean(outcome != negated);
        }
        let operands: Values = operands.iter().map(|operand| operand.value).collect();
        let mut all = operands.clone();
        all.extend([self.boolean(!negated).value, self.boolean(negated).value]);
        let value = self.builder.emit(Op::Select(test), &all, Repr::Value);
        self.conditions.insert(value, Condition { test, operands, negated });
        Val { value, known: Known::Set }
    }

    /// One of two values, without a branch. If either is raw, so is the result.
    pub(super) fn choose(&mut self, truth: Val, yes: Val, no: Val) -> Val {
        let repr = if self.repr(yes) == Repr::Value { self.repr(no) } else { self.repr(yes) };
        let (yes, no) = (self.convert(yes, repr), self.convert(no, repr));
        if let Some(outcome) = self.decide(Test::Truthy, &[truth]) {
            return if outcome { yes } else { no };
        }
        let plain = Condition { test: Test::Truthy, operands: Values::from_slice(&[truth.value]), negated: false };
        let Condition { test, mut operands, negated } = self.conditions.get(&truth.value).cloned().unwrap_or(plain);
        operands.extend(if negated { [no.value, yes.value] } else { [yes.value, no.value] });
        self.builder.emit(Op::Select(test), &operands, repr).into()
    }

    /// The test that a value's Type has this base. For Integer, it is the test for a small one.
    pub(super) fn type_test(&mut self, value: Val, base: TypeId) -> (Test, Vec<Val>) {
        let core = self.world().core;
        match self.narrowed(value, base) {
            only if only.value != value.value => (Test::Equal, vec![value, only]),
            _ if base == core.integer => (Test::Small, vec![value]),
            _ if base == core.float => (Test::Float, vec![value]),
            _ => (Test::Is(self.world().space.type_of(base).object), vec![value]),
        }
    }
}
