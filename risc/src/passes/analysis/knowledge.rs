//! What is known of each value at each place, gathered in one walk over the blocks in order.
//!
//! A value has a fact from its definition, and narrower ones in the scopes behind the tests that it
//! has passed. The walk cannot see along back edges, so at a loop header it takes what it is told:
//! `solve` finds assumptions that hold.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use solder_parfait::{Address, Layout};

use super::scopes::Scopes;
use super::{Arrival, Cfg, Dominators, Fact, Kinds, Scope};
use crate::*;

/// How many notes on one value, and how many scopes above a merge, are looked at. Giving up only
/// loses a fact, and keeps the walk linear.
const SEARCH_LIMIT: usize = 48;

/// A narrower fact, which holds in one scope.
#[derive(Clone, Copy)]
struct Note {
    value: Value,
    scope: Scope,
    fact: Fact,
    older: Option<u32>,
}

#[derive(Clone, Copy)]
enum Origin {
    Other,
    /// `Tag` or `Untag`. The same number has one set of notes, kept on the operand.
    Twin(Value),
    /// All ones if this is negative, and else zero.
    Sign(Value),
    /// This, with its bits flipped if it is negative.
    Flipped(Value),
    /// The same, divided by a positive number.
    FlippedQuotient(Value, Value),
    Quotient(Value, Value, Rounding),
    /// A quotient times its divisor.
    Rounded(Value, Value, Rounding),
}

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    TowardZero,
    /// The divisor is positive.
    Down,
}

#[derive(Clone, Copy)]
struct Entry {
    fact: Fact,
    origin: Origin,
    newest: Option<u32>,
}

type Outcomes = SmallVec<[(Scope, bool); 2]>;

pub type Facts = SmallVec<[(Value, Fact); 4]>;

pub struct Knowledge {
    layout: Layout,
    scopes: Scopes,
    entries: Vec<Entry>,
    /// The notes of one scope lie together.
    notes: Vec<Note>,
    first_notes: Vec<u32>,
    /// The outcomes of tests that facts cannot express.
    relations: FxHashMap<(Test, Value, Value), Outcomes>,
    blocks: Vec<Option<Scope>>,
    edges: Vec<[Option<Scope>; 2]>,
}

impl Knowledge {
    pub fn new(function: &Function, layout: Layout) -> Knowledge {
        let mut knowledge = Knowledge {
            layout,
            scopes: Scopes::new(),
            entries: Vec::with_capacity(function.values.len() + 16),
            notes: Vec::new(),
            first_notes: vec![0],
            relations: FxHashMap::default(),
            blocks: vec![None; function.blocks.len()],
            edges: vec![[None; 2]; function.blocks.len()],
        };
        knowledge.add_values(function);
        knowledge
    }

    /// Catches up with values that have been added to the function.
    pub fn add_values(&mut self, function: &Function) {
        let entry = |&info| Entry { fact: Fact::of_value(info, self.layout), origin: Origin::Other, newest: None };
        let added = function.values[self.entries.len()..].iter().map(entry);
        self.entries.extend(added);
    }

    /// `None` if the block is never reached.
    pub fn scope_of(&self, block: BlockId) -> Option<Scope> {
        self.blocks[block.index()]
    }

    /// `None` if the edge is never taken, or the walk has not come to it.
    pub fn scope_on(&self, arrival: Arrival) -> Option<Scope> {
        self.edges[arrival.from.index()][arrival.edge as usize]
    }

    pub fn encloses(&self, outer: Scope, inner: Scope) -> bool {
        self.scopes.encloses(outer, inner)
    }

    pub fn fact(&self, value: Value, scope: Scope) -> Fact {
        let entry = &self.entries[value.index()];
        if let Origin::Twin(twin) = entry.origin {
            return self.fact(twin, scope).as_small(self.layout);
        }
        let note = |index: Option<u32>| index.map(|index| &self.notes[index as usize]);
        let mut notes = std::iter::successors(note(entry.newest), |newer| note(newer.older)).take(SEARCH_LIMIT);
        notes.find(|note| self.scopes.encloses(note.scope, scope)).map_or(entry.fact, |note| note.fact)
    }

    pub fn define(&mut self, value: Value, fact: Fact) {
        self.entries[value.index()].fact = fact;
    }

    /// The outcome of a test, if it is certain.
    pub fn decide(&self, test: Test, operands: &[Value], scope: Scope) -> Option<bool> {
        let (left, right) = (operands[0], operands[test.arity() - 1]);
        let (first, second) = (self.fact(left, scope), self.fact(right, scope));
        if let Some(outcome) = [true, false].into_iter().find(|&it| Fact::assume(test, !it, first, second).is_none()) {
            return Some(outcome);
        }
        let (left, right) = (self.root(left), self.root(right));
        let recall = |test, left, right| {
            let outcomes = self.relations.get(&relation(test, left, right))?.iter().rev().take(SEARCH_LIMIT);
            outcomes.copied().find(|&(seen, _)| self.scopes.encloses(seen, scope)).map(|(_, outcome)| outcome)
        };
        let refuted_by = |test, left, right| (recall(test, left, right) == Some(true)).then_some(false);
        let are_natural = first.low >= 0 && second.low >= 0;
        match test {
            Test::Small | Test::Float | Test::Truthy => None,
            Test::Equal | Test::Less | Test::Below if left == right => Some(test == Test::Equal),
            Test::Equal => recall(test, left, right)
                .or_else(|| refuted_by(Test::Less, left, right))
                .or_else(|| refuted_by(Test::Less, right, left)),
            Test::Less => recall(test, left, right)
                .or_else(|| refuted_by(Test::Less, right, left))
                .or_else(|| recall(Test::Below, left, right).filter(|_| are_natural)),
            Test::Below => {
                recall(test, left, right).or_else(|| recall(Test::Less, left, right).filter(|_| are_natural))
            }
            _ => recall(test, left, right),
        }
    }

    /// The scope that encloses the edges into a block, and what they agree on beyond that: a fact for
    /// each parameter, then some for other values. `None` if no edge so far is taken.
    pub fn gather(&self, function: &Function, cfg: &Cfg, block: BlockId) -> Option<(Scope, Facts)> {
        if block == Function::ENTRY {
            return Some((Scope::ROOT, Facts::new()));
        }
        let taken = cfg.arrivals(block).iter().filter_map(|&arrival| Some((arrival, self.scope_on(arrival)?)));
        let taken: SmallVec<[(Arrival, Scope); 4]> = taken.collect();
        let common = taken.iter().map(|&(_, scope)| scope).reduce(|left, right| self.scopes.common(left, right))?;
        let joined = |fact: &dyn Fn(Arrival, Scope) -> Fact| {
            taken.iter().map(|&(arrival, scope)| fact(arrival, scope)).reduce(Fact::join).expect("an edge is taken")
        };
        let mut facts = Facts::new();
        for (index, &parameter) in function.block(block).parameters.iter().enumerate() {
            facts.push((parameter, joined(&|arrival, scope| self.fact(arrival.of(function).arguments[index], scope))));
        }
        // A value that is narrower on every edge has a note on the way to any one of them.
        let nearest = taken.iter().map(|&(_, scope)| scope).min_by_key(|scope| scope.index())?;
        self.add_agreed(&mut facts, nearest, common, |value| joined(&|_, scope| self.fact(value, scope)));
        Some((common, facts))
    }

    /// Adds the values that have a note between two scopes, if `fact` says more than `outer` knows.
    fn add_agreed(&self, facts: &mut Facts, inner: Scope, outer: Scope, fact: impl Fn(Value) -> Fact) {
        let known = facts.len();
        let scopes = std::iter::successors(Some(inner), |&scope| Some(self.scopes.parent(scope)));
        for scope in scopes.take_while(|&scope| scope != outer).take(SEARCH_LIMIT) {
            let notes = self.notes[self.first_notes[scope.index()] as usize..].iter();
            for value in notes.take_while(|note| note.scope == scope).map(|note| note.value) {
                if facts[known..].iter().all(|&(other, _)| other != value) {
                    let fact = fact(value);
                    if !self.fact(value, outer).is_within(fact) {
                        facts.push((value, fact));
                    }
                }
            }
        }
    }

    /// Like `gather`, for a block that has back edges. If they can be reached without passing through
    /// the block, nothing between it and its dominator can be relied on, unless they too agree on it.
    pub fn gather_at_header(
        &self,
        function: &Function,
        (cfg, dominators): (&Cfg, &Dominators),
        block: BlockId,
    ) -> Option<(Scope, Facts)> {
        let gathered = self.gather(function, cfg, block);
        if cfg.back_edges(block).all(|back| dominators.dominates(block, back.from)) {
            return gathered;
        }
        let above = self.scope_of(dominators.parent(block))?;
        let Some((common, mut facts)) = gathered else { return Some((above, Facts::new())) };
        let mut shared = Facts::new();
        self.add_agreed(&mut shared, common, above, |value| self.fact(value, common));
        shared.retain(|&mut (value, _)| facts.iter().all(|&(other, _)| other != value));
        facts.extend(shared);
        Some((above, facts))
    }

    /// Starts a block inside `outer`, with these facts.
    pub fn enter(&mut self, function: &Function, block: BlockId, outer: Scope, facts: &[(Value, Fact)]) -> Scope {
        let scope = self.add_scope(outer);
        let parameters = &function.block(block).parameters;
        for (index, &(value, fact)) in facts.iter().enumerate() {
            match parameters.get(index) == Some(&value) {
                true => self.define(value, fact),
                false => self.narrow(value, fact, scope),
            }
        }
        self.blocks[block.index()] = Some(scope);
        scope
    }

    fn step_of_remainder(&self, op: Binary, [left, right]: [Value; 2], scope: Scope) -> Origin {
        use Origin::*;
        let origin = |value: Value| self.entries[value.index()].origin;
        let in_order = |left: Value, right: Value| match (op, origin(left), origin(right)) {
            (Binary::Xor, _, Sign(signed)) if signed == left => Some(Flipped(left)),
            (Binary::Xor, FlippedQuotient(dividend, by), Sign(signed)) if signed == dividend => {
                Some(Quotient(dividend, by, Rounding::Down))
            }
            (Binary::Mul, Quotient(dividend, by, rounding), _) if by == right => Some(Rounded(dividend, by, rounding)),
            _ => None,
        };
        match op {
            Binary::Div => Quotient(left, right, Rounding::TowardZero),
            Binary::DivUnsigned if self.fact(right, scope).low > 0 => match origin(left) {
                Flipped(dividend) => FlippedQuotient(dividend, right),
                _ => Quotient(left, right, Rounding::Down),
            },
            Binary::ShiftRight if self.fact(right, scope).low == i64::from(self.layout.word_bits()) - 1 => Sign(left),
            _ => in_order(left, right).or_else(|| in_order(right, left)).unwrap_or(Other),
        }
    }

    /// Works out the fact of an instruction's result.
    pub fn evaluate(&mut self, op: Op, operands: &[Value], result: Value, scope: Scope) {
        let fact_of = |index: usize| self.fact(operands[index], scope);
        let mut origin = Origin::Other;
        let fact = match op {
            Op::Unary(Unary::Tag | Unary::Untag) => {
                origin = Origin::Twin(self.root(operands[0]));
                Fact::small(self.layout)
            }
            Op::Unary(Unary::BoxFloat) => Fact::of_kinds(Kinds::FLOAT),
            Op::Unary(Unary::LeadingZeros) => Fact::between(0, self.layout.word_bits().into()),
            Op::Binary(op) => {
                origin = self.step_of_remainder(op, [operands[0], operands[1]], scope);
                match (op, self.entries[operands[1].index()].origin) {
                    (Binary::Sub, Origin::Rounded(dividend, by, rounding)) if dividend == operands[0] => {
                        let dividend = if rounding == Rounding::Down { Fact::between(0, i64::MAX) } else { fact_of(0) };
                        Fact::remainder(dividend, self.fact(by, scope))
                    }
                    _ => Fact::binary(op, fact_of(0), fact_of(1), self.layout),
                }
            }
            Op::Select(test) => self.selected(test, operands, scope),
            Op::Load(Access { width: Width::U8, .. }) => Fact::between(0, u8::MAX.into()),
            Op::Load(Access { width: Width::U16, .. }) => Fact::between(0, u16::MAX.into()),
            Op::New { base } => Fact::instance(base.unwrap_or(Address::NULL)),
            _ => return,
        };
        let entry = &mut self.entries[result.index()];
        (entry.fact, entry.origin) = (fact, origin);
    }

    fn selected(&self, test: Test, operands: &[Value], scope: Scope) -> Fact {
        let (left, right) = (operands[0], operands[test.arity() - 1]);
        let choice = |holds: bool| {
            let (first, second) = Fact::assume(test, holds, self.fact(left, scope), self.fact(right, scope))?;
            Some(match operands[test.arity() + usize::from(!holds)] {
                chosen if chosen == left => first,
                chosen if chosen == right => second,
                chosen => self.fact(chosen, scope),
            })
        };
        choice(true)
            .into_iter()
            .chain(choice(false))
            .reduce(Fact::join)
            .unwrap_or(self.fact(operands[test.arity()], scope))
    }

    /// Ends a block: finds which edges can be taken, and what each shows. With `flipped`, the first
    /// edge of a branch is the one where its test fails.
    pub fn leave(&mut self, block: BlockId, terminator: &Terminator, flipped: bool, scope: Scope) {
        let operands = &terminator.operands;
        self.edges[block.index()] = match terminator.end {
            End::Jump => [Some(scope), None],
            End::Invoke(_) => [Some(scope), Some(scope)],
            End::Branch(test) => {
                let decided = self.decide(test, operands, scope);
                [!flipped, flipped].map(|holds| match decided {
                    Some(outcome) => (outcome == holds).then_some(scope),
                    None => Some(self.assume(test, holds, operands, scope)),
                })
            }
            End::Checked(op) => {
                let (left, right) = (self.fact(operands[0], scope), self.fact(operands[1], scope));
                let (small, may_overflow) = Fact::checked(op, left, right, self.layout);
                if let (Some(fact), Some(result)) = (small, terminator.result) {
                    self.define(result, fact);
                }
                [small.map(|_| scope), may_overflow.then_some(scope)]
            }
            End::Return | End::TailCall(_) | End::Resume | End::Unreachable => [None, None],
        };
    }

    fn assume(&mut self, test: Test, holds: bool, operands: &[Value], outer: Scope) -> Scope {
        let scope = self.add_scope(outer);
        let (left, right) = (operands[0], operands[test.arity() - 1]);
        if let Some((first, second)) = Fact::assume(test, holds, self.fact(left, outer), self.fact(right, outer)) {
            self.narrow(left, first, scope);
            if right != left {
                self.narrow(right, second, scope);
            }
        }
        if !matches!((test, holds), (Test::Small | Test::Float | Test::Truthy, _) | (Test::Is(_), true)) {
            self.relations.entry(relation(test, self.root(left), self.root(right))).or_default().push((scope, holds));
        }
        scope
    }

    /// The scope is the newest.
    fn narrow(&mut self, value: Value, fact: Fact, scope: Scope) {
        let value = self.root(value);
        let known = self.fact(value, scope);
        if let Some(fact) = known.meet(fact).filter(|&fact| fact != known) {
            let older = self.entries[value.index()].newest.replace(self.notes.len() as u32);
            self.notes.push(Note { value, scope, fact, older });
        }
    }

    fn add_scope(&mut self, parent: Scope) -> Scope {
        self.first_notes.push(self.notes.len() as u32);
        self.scopes.add(parent)
    }

    fn root(&self, value: Value) -> Value {
        match self.entries[value.index()].origin {
            Origin::Twin(twin) => twin,
            _ => value,
        }
    }
}

fn relation(test: Test, left: Value, right: Value) -> (Test, Value, Value) {
    match test {
        Test::Equal | Test::NoBits | Test::FloatEqual => (test, left.min(right), left.max(right)),
        _ => (test, left, right),
    }
}
