//! Finds the arithmetic of a program whose Integers outgrow the small ones, as in hashes and random
//! generators. Large literals start it off.

use solder_sol::{Expr, Kind, Send};

use super::Inference;
use super::atoms::{Atom, Set};
use super::calls::Given;
use crate::lower::wide_method;
use crate::world::ConstantValue;
use crate::world::folding::{evaluate, sole_argument};

/// A product that is cut down to within this many bits of the small Integers probably outgrew them.
const MARGIN: u32 = 10;

/// Which operands of a send may not be small.
#[derive(Clone, Copy, Debug)]
pub struct Widths {
    pub receiver: bool,
    pub argument: bool,
}

impl Inference<'_> {
    /// The value of a program's arithmetic on Integer literals and constants.
    pub(super) fn constant_integer(&self, expression: &Expr) -> Option<i128> {
        if self.reading.library {
            return None;
        }
        let body = self.contour(self.reading.contour).body;
        let mut constant = |mention: &Expr| Some(self.plan.constant(self.sol, self.world, body, mention)?.value);
        match evaluate(self.sol, expression, &mut constant, &mut Vec::new())? {
            ConstantValue::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn integer(&self, number: i128) -> Set {
        let bits = self.world.space.layout().word_bits();
        let wide =
            self.world.small(number).is_none() && matches!(number >> bits >> bits, -1..=1) && !self.reading.library;
        [Atom::Object(self.world.core.integer, 0)].into_iter().chain(wide.then_some(Atom::Wide)).collect()
    }

    /// Looks into the receiver of `x % MODULUS` and `x & MASK`.
    pub(super) fn note_reduction(&mut self, send: &Send) {
        let limit = sole_argument(send).filter(|_| matches!(self.sol.names.text(send.name), "%" | "&"));
        if limit
            .and_then(|limit| self.constant_integer(limit))
            .is_some_and(|limit| limit > i128::from(self.world.space.layout().small_max() >> MARGIN) + 1)
        {
            self.mark_outgrowing(&send.receiver);
        }
    }

    /// How many bits the result can have, if masks and literals say.
    fn most_bits(&self, send: &Send) -> Option<u32> {
        let bits_of = |operand: &Expr| match (self.constant_integer(operand), &operand.kind) {
            (Some(number), _) => Some(i128::BITS - number.unsigned_abs().leading_zeros()),
            (None, Kind::Send(inner)) => self.most_bits(inner),
            _ => None,
        };
        let argument = sole_argument(send)?;
        match self.sol.names.text(send.name) {
            "&" | "%" => bits_of(argument),
            "*" => Some(bits_of(&send.receiver)? + bits_of(argument)?),
            "<<" => Some(bits_of(&send.receiver)? + u32::from(u8::try_from(self.constant_integer(argument)?).ok()?)),
            _ => None,
        }
    }

    fn mark_outgrowing(&mut self, expression: &Expr) {
        let Kind::Send(send) = &expression.kind else { return };
        match self.sol.names.text(send.name) {
            "*" | "<<" => _ = self.outgrowing.insert(expression.id),
            "+" | "-" | "|" | "^" => expression.each_operand(|operand| self.mark_outgrowing(operand)),
            _ => {}
        }
    }

    /// Notes whether a program's send is one for two-word Integers, and marks its result.
    pub(super) fn widened(&mut self, id: u32, send: &Send, receiver: &Set, given: &Given, mut result: Set) -> Set {
        let (core, name) = (self.world.core, self.sol.names.text(send.name));
        let integer = Atom::Object(core.integer, 0);
        let argument = given.positional.first();
        let widths = Widths {
            receiver: receiver.has(Atom::Wide),
            argument: argument.is_some_and(|argument| argument.has(Atom::Wide)),
        };
        let too_long = matches!(name, "*" | "<<")
            && self.most_bits(send).is_some_and(|bits| bits > self.world.space.layout().word_bits() - 2);
        let any = widths.receiver || widths.argument || too_long || self.outgrowing.contains(&id);
        if self.reading.library || !any || !receiver.has(integer) {
            return result;
        }
        let only_integers = |atoms: &Set| {
            atoms.atoms().all(|atom| self.type_of(atom).is_none_or(|base| base == core.integer || base == core.nil))
        };
        let arity = usize::from(!name.ends_with(['?', '~']));
        let fits = given.positional.len() == arity && given.keywords.is_empty() && send.block.is_none();
        if fits
            && wide_method(name).is_some()
            && !(name == "/" && widths.argument)
            && (matches!(name, "&" | "|" | "^" | ">>")
                || (only_integers(receiver) && argument.is_none_or(only_integers)))
        {
            self.findings().expected.entry(id).or_default().widths = Some(widths);
        }
        let stays_wide = match name {
            "+" | "-" | "*" | "|" | "^" | "<<" | "~" => true,
            "&" | "%" => widths.argument,
            ">>" | "/" | "abs" | "-@" => widths.receiver,
            _ => false,
        };
        if stays_wide && result.has(integer) {
            result.add(Atom::Wide);
        }
        result
    }
}
