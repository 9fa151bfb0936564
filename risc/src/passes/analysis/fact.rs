//! What can be known of one value, and how tests and arithmetic change that.
//!
//! A fact is a set that holds every value that may turn up. Too wide costs speed; too narrow
//! miscompiles.

use solder_parfait::{Address, Layout, layout};

use crate::{Binary, Checked, Constant, Repr, Test, ValueInfo};

/// A set of sorts of value. A word or a double counts as `SMALL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const SMALL: Kinds = Kinds(1);
    pub const FLOAT: Kinds = Kinds(2);
    /// Any object but a Float.
    pub const OBJECT: Kinds = Kinds(4);
    const NIL: Kinds = Kinds(8);
    const FALSE: Kinds = Kinds(16);
    const TRUE: Kinds = Kinds(32);
    const UNSET: Kinds = Kinds(64);
    /// With room for bit patterns that are none of the above.
    const ANY: Kinds = Kinds(255);
    const FALSY: Kinds = Kinds(Kinds::NIL.0 | Kinds::FALSE.0);
    pub const HEAP: Kinds = Kinds(Kinds::FLOAT.0 | Kinds::OBJECT.0);
    const SINGLETONS: [(Kinds, i64); 4] = [
        (Kinds::NIL, layout::NIL),
        (Kinds::FALSE, layout::FALSE),
        (Kinds::TRUE, layout::TRUE),
        (Kinds::UNSET, layout::UNSET),
    ];

    pub fn is_within(self, other: Kinds) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn overlaps(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }
}

/// The fields that describe a kind which is ruled out are zero, so equal sets are equal facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub kinds: Kinds,
    /// If it is a number, its bounds.
    pub low: i64,
    pub high: i64,
    /// If it is an object, the base of its Type, or null.
    pub base: Address,
    /// If it is an object, which one, or null.
    pub identity: Address,
}

impl Fact {
    pub const fn of_kinds(kinds: Kinds) -> Fact {
        Fact { kinds, low: 0, high: 0, base: Address::NULL, identity: Address::NULL }
    }

    pub const fn between(low: i64, high: i64) -> Fact {
        Fact { low, high, ..Fact::of_kinds(Kinds::SMALL) }
    }

    pub const fn instance(base: Address) -> Fact {
        Fact { base, ..Fact::of_kinds(Kinds::OBJECT) }
    }

    pub fn small(layout: Layout) -> Fact {
        Fact::between(-layout.small_max() - 1, layout.small_max())
    }

    pub fn word(layout: Layout) -> Fact {
        let high = layout.small_max() * 2 + 1;
        Fact::between(-high - 1, high)
    }

    pub fn unknown(repr: Repr, layout: Layout) -> Fact {
        if repr == Repr::Value { Fact { kinds: Kinds::ANY, ..Fact::small(layout) } } else { Fact::word(layout) }
    }

    /// What is known without looking at any instruction.
    pub fn of_value(info: ValueInfo, layout: Layout) -> Fact {
        match (info.repr, info.constant) {
            (Repr::Word, Some(Constant::Bits(bits))) => Fact::between(layout.wrap(bits), layout.wrap(bits)),
            (Repr::Value, Some(Constant::Bits(bits))) if bits & 1 == 1 => {
                Fact::between(layout.wrap(bits) >> 1, layout.wrap(bits) >> 1)
            }
            (Repr::Value, Some(Constant::Bits(bits))) => match Kinds::SINGLETONS.iter().find(|it| it.1 == bits) {
                Some(&(kinds, _)) => Fact::of_kinds(kinds),
                None => Fact::unknown(Repr::Value, layout),
            },
            (Repr::Value, Some(Constant::Data(identity))) => Fact { identity, ..Fact::of_kinds(Kinds::OBJECT) },
            (_, Some(Constant::BoxedFloat(..))) => Fact::of_kinds(Kinds::FLOAT),
            _ => Fact::unknown(info.repr, layout),
        }
    }

    /// The one value that the fact allows.
    pub fn constant(self, repr: Repr) -> Option<Constant> {
        match self.kinds {
            _ if repr == Repr::Double => None,
            Kinds::SMALL if self.low != self.high => None,
            Kinds::SMALL if repr == Repr::Word => Some(Constant::Bits(self.low)),
            Kinds::SMALL => Some(Constant::Bits(layout::small_integer(self.low))),
            Kinds::OBJECT => (self.identity != Address::NULL).then_some(Constant::Data(self.identity)),
            kinds => Kinds::SINGLETONS.iter().find(|it| it.0 == kinds).map(|&(_, bits)| Constant::Bits(bits)),
        }
    }

    pub fn is_natural(self) -> bool {
        self.kinds == Kinds::SMALL && self.low >= 0
    }

    pub fn is_within(self, other: Fact) -> bool {
        self.join(other) == other
    }

    /// The test that would prove the kind, if there is just one.
    pub fn guard(self) -> Option<Test> {
        match self.kinds {
            Kinds::SMALL => Some(Test::Small),
            Kinds::FLOAT => Some(Test::Float),
            Kinds::OBJECT if self.base != Address::NULL => Some(Test::Is(self.base)),
            _ => None,
        }
    }

    pub fn join(self, other: Fact) -> Fact {
        let (low, high) = match (self.kinds.overlaps(Kinds::SMALL), other.kinds.overlaps(Kinds::SMALL)) {
            (true, true) => (self.low.min(other.low), self.high.max(other.high)),
            (true, false) => (self.low, self.high),
            (false, _) => (other.low, other.high),
        };
        let shared = |left: Address, right: Address| match () {
            () if !self.kinds.overlaps(Kinds::OBJECT) => right,
            () if !other.kinds.overlaps(Kinds::OBJECT) || left == right => left,
            () => Address::NULL,
        };
        let (base, identity) = (shared(self.base, other.base), shared(self.identity, other.identity));
        Fact { kinds: Kinds(self.kinds.0 | other.kinds.0), low, high, base, identity }
    }

    /// `None` if no value fits both.
    pub fn meet(self, other: Fact) -> Option<Fact> {
        let mut kinds = self.kinds.0 & other.kinds.0;
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let clash = |left: Address, right: Address| left != right && left != Address::NULL && right != Address::NULL;
        if low > high {
            kinds &= !Kinds::SMALL.0;
        }
        if clash(self.base, other.base) || clash(self.identity, other.identity) {
            kinds &= !Kinds::OBJECT.0;
        }
        let (base, identity) = (self.base.max(other.base), self.identity.max(other.identity));
        Fact { kinds: Kinds::ANY, low, high, base, identity }.only(Kinds(kinds))
    }

    fn only(self, kinds: Kinds) -> Option<Fact> {
        let mut fact = Fact::of_kinds(Kinds(self.kinds.0 & kinds.0));
        if fact.kinds.overlaps(Kinds::SMALL) {
            (fact.low, fact.high) = (self.low, self.high);
        }
        if fact.kinds.overlaps(Kinds::OBJECT) {
            (fact.base, fact.identity) = (self.base, self.identity);
        }
        (fact.kinds.0 != 0).then_some(fact)
    }

    fn without(self, kinds: Kinds) -> Option<Fact> {
        self.only(Kinds(!kinds.0))
    }

    /// The fact of a value that is used as a small Integer.
    pub fn as_small(self, layout: Layout) -> Fact {
        self.meet(Fact::small(layout)).unwrap_or(Fact::small(layout))
    }

    /// Moves the bounds out to one of a few numbers, so that a loop's facts soon settle.
    pub fn widened(self, layout: Layout) -> Fact {
        if !self.kinds.overlaps(Kinds::SMALL) {
            return self;
        }
        let (small, word) = (Fact::small(layout), Fact::word(layout));
        let low = [0, -1, small.low].into_iter().find(|&low| low <= self.low).unwrap_or(word.low);
        let high = [small.high - 1, small.high].into_iter().find(|&high| high >= self.high).unwrap_or(word.high);
        Fact { low, high, ..self }
    }

    /// What the operands are once a test has had this outcome, or `None` if it cannot have it.
    /// A test of one operand takes it twice.
    pub fn assume(test: Test, holds: bool, left: Fact, right: Fact) -> Option<(Fact, Fact)> {
        let twice = |fact: Option<Fact>| fact.map(|fact| (fact, fact));
        let select = |kinds: Kinds, is: bool| twice(if is { left.only(kinds) } else { left.without(kinds) });
        match test {
            Test::Truthy => select(Kinds::FALSY, !holds),
            Test::Small => select(Kinds::SMALL, holds),
            Test::Float => select(Kinds::FLOAT, holds),
            Test::Is(base) if holds => twice(left.meet(Fact::instance(base))),
            Test::Is(base) if left.base == base => select(Kinds::OBJECT, false),
            Test::Equal if holds => twice(left.meet(right)),
            Test::Equal => Some((left.unlike(right)?, right.unlike(left)?)),
            Test::Less => Fact::ordered(holds, left.only(Kinds::SMALL)?, right.only(Kinds::SMALL)?),
            Test::Below => {
                let (left, right) = (left.only(Kinds::SMALL)?, right.only(Kinds::SMALL)?);
                if right.low >= 0 && (holds || left.low >= 0) {
                    Fact::ordered(holds, left.meet(Fact::between(0, i64::MAX))?, right)
                } else {
                    Some((left, right))
                }
            }
            _ => Some((left, right)),
        }
    }

    fn ordered(less: bool, left: Fact, right: Fact) -> Option<(Fact, Fact)> {
        let (lower, upper, gap) = if less { (left, right, 1) } else { (right, left, 0) };
        let below = lower.meet(Fact::between(i64::MIN, upper.high.checked_sub(gap)?))?;
        let above = upper.meet(Fact::between(lower.low.checked_add(gap)?, i64::MAX))?;
        Some(if less { (below, above) } else { (above, below) })
    }

    fn unlike(self, other: Fact) -> Option<Fact> {
        match other.kinds {
            _ if other.constant(Repr::Word).is_none() || !self.kinds.overlaps(other.kinds) => Some(self),
            Kinds::SMALL if (self.low, self.high) == (other.low, other.low) => self.without(Kinds::SMALL),
            Kinds::SMALL if self.low == other.low => Some(Fact { low: self.low + 1, ..self }),
            Kinds::SMALL if self.high == other.low => Some(Fact { high: self.high - 1, ..self }),
            Kinds::SMALL => Some(self),
            Kinds::OBJECT if self.identity != other.identity => Some(self),
            kinds => self.without(kinds),
        }
    }

    /// The small results of checked arithmetic, if there are any, and whether there are others.
    pub fn checked(op: Checked, left: Fact, right: Fact, layout: Layout) -> (Option<Fact>, bool) {
        let (low, high) = exact_bounds(op.binary(), left.as_small(layout), right.as_small(layout));
        let small = Fact::small(layout);
        let kept = (low.max(small.low.into()), high.min(small.high.into()));
        ((kept.0 <= kept.1).then(|| Fact::between(kept.0 as i64, kept.1 as i64)), kept != (low, high))
    }

    pub fn binary(op: Binary, left: Fact, right: Fact, layout: Layout) -> Fact {
        let word = Fact::word(layout);
        let is_count = right.low >= 0 && right.high < layout.word_bits().into();
        let (low, high) = match op {
            Binary::Add | Binary::Sub | Binary::Mul => exact_bounds(op, left, right),
            Binary::ShiftLeft | Binary::ShiftRight if is_count => exact_bounds(op, left, right),
            Binary::ShiftRight => (left.low.min(0).into(), left.high.max(0).into()),
            Binary::ShiftRightUnsigned if is_count && left.low >= 0 => exact_bounds(Binary::ShiftRight, left, right),
            Binary::ShiftRightUnsigned if is_count => (0, (i128::from(word.high) * 2 + 1) >> right.low),
            Binary::Div if right.low > 0 || right.high < 0 => exact_bounds(op, left, right),
            Binary::DivUnsigned if left.low >= 0 && right.low > 0 => exact_bounds(Binary::Div, left, right),
            Binary::And if left.low >= 0 && right.low >= 0 => (0, left.high.min(right.high).into()),
            Binary::And if left.low >= 0 => (0, left.high.into()),
            Binary::And if right.low >= 0 => (0, right.high.into()),
            Binary::And | Binary::Or | Binary::Xor => {
                let widest = left.high.max(right.high).max(!left.low).max(!right.low).max(0);
                let mask = (1i128 << (64 - widest.leading_zeros())) - 1;
                (if left.low >= 0 && right.low >= 0 { 0 } else { !mask }, mask)
            }
            _ => return word,
        };
        if low < word.low.into() || high > word.high.into() { word } else { Fact::between(low as i64, high as i64) }
    }

    /// What is left of a division that rounds toward zero.
    pub fn remainder(dividend: Fact, divisor: Fact) -> Fact {
        let largest = (divisor.high.max(divisor.low.saturating_neg()) - 1).max(!divisor.low).max(0);
        Fact::between(dividend.low.clamp(-largest, 0), dividend.high.clamp(0, largest))
    }
}

impl Checked {
    pub fn binary(self) -> Binary {
        match self {
            Checked::Add => Binary::Add,
            Checked::Sub => Binary::Sub,
            Checked::Mul => Binary::Mul,
        }
    }
}

/// The bounds, without wrapping, of an operation whose extremes lie at its operands' extremes.
fn exact_bounds(op: Binary, left: Fact, right: Fact) -> (i128, i128) {
    let apply = |left: i64, right: i64| {
        let (left, right) = (i128::from(left), i128::from(right));
        match op {
            Binary::Add => left + right,
            Binary::Sub => left - right,
            Binary::Mul => left * right,
            Binary::Div => left / right,
            Binary::ShiftLeft => left << right,
            Binary::ShiftRight => left >> right,
            _ => unreachable!("{op:?} has extremes elsewhere"),
        }
    };
    let corners = [left.low, left.high].map(|left| (apply(left, right.low), apply(left, right.high)));
    let [(a, b), (c, d)] = corners;
    (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}
