//! Sends to Integers that may not be small, which `Parfait::Wide` carries out in registers.

use solder_risc::{Op, Repr, Test};
use solder_sol::{Expr, Kind, Send};

use super::blocks::Block;
use super::calls::{Arguments, Call, NO_SITE};
use super::flow::JoinId;
use super::values::Val;
use super::{Mode, Unit};
use crate::infer::Widths;
use crate::world::binding::Binding;
use crate::world::folding::{evaluate, sole_argument};
use crate::world::{ConstantValue, Style, View};

/// The method of `Wide` for a name. It may have forms for a small argument, and for use under a mask.
pub fn wide_method(name: &str) -> Option<&'static str> {
    Some(match name {
        "+" => "add",
        "-" => "subtract",
        "*" => "multiply",
        "/" => "divide",
        "%" => "modulo",
        "&" => "both",
        "|" => "either",
        "^" => "differ",
        "~" => "invert",
        "<<" => "shift_left",
        ">>" => "shift_right",
        "==" => "same?",
        "!=" => "other?",
        "<" => "less?",
        ">" => "greater?",
        "<=" => "at_most?",
        ">=" => "at_least?",
        "odd?" => "odd?",
        "even?" => "even?",
        "zero?" => "zero?",
        _ => return None,
    })
}

impl Unit<'_, '_> {
    fn is_stock_operator(&mut self, name: solder_sol::Name) -> bool {
        self.is_certainly_stock(self.world().core.integer, Binding { name, style: Style::Public, from_library: false })
    }

    /// The value of a program's arithmetic on Integer literals and settled constants.
    pub(super) fn constant_integer(&mut self, expression: &Expr) -> Option<i128> {
        let (sol, mut operators) = (self.sol, Vec::new());
        let mut constant = |mention: &Expr| {
            let settled = (self.mode == Mode::Optimised).then(|| self.settled_constant(mention))??;
            self.known_integer(settled).map(ConstantValue::Integer)
        };
        let ConstantValue::Integer(number) = evaluate(sol, expression, &mut constant, &mut operators)? else {
            return None;
        };
        operators.into_iter().all(|name| self.is_stock_operator(name)).then_some(number)
    }

    /// Before `x & MASK`, notes the sends in `x` whose upper bits nothing can see.
    pub(super) fn note_mask(&mut self, send: &Send) {
        let bits = 2 * self.world().space.layout().word_bits();
        if self.text(send.name) != "&"
            || !self
                .has_constant_argument(send, |mask| mask >= 0 && mask.checked_shr(bits).is_none_or(|rest| rest == 0))
        {
            return;
        }
        let mut masked = &send.receiver;
        while let Kind::Send(inner) = &masked.kind {
            self.masked.push(masked.id);
            if !matches!(self.text(inner.name), "+" | "-" | "^" | "|") || !self.has_constant_argument(inner, |_| true) {
                break;
            }
            masked = &inner.receiver;
        }
    }

    fn has_constant_argument(&mut self, send: &Send, wanted: impl Fn(i128) -> bool) -> bool {
        sole_argument(send).and_then(|argument| self.constant_integer(argument)).is_some_and(wanted)
            && self.is_stock_operator(send.name)
    }

    /// Tries the send on two-word Integers, and goes to `generic` with any others.
    pub(super) fn try_wide(&mut self, call: &Call, binding: Binding, widths: Widths, generic: JoinId) -> Option<Val> {
        let (core, space) = (self.world().core, &self.world().space);
        let class = self.world().class_of(core.integer);
        let stock = self.world().lookup(class, binding.name, View::Stock, None);
        let name = wide_method(self.text(binding.name)).unwrap_or_default();
        let small = !widths.argument && (name != "multiply" || !widths.receiver);
        let forms = [
            (self.masked.contains(&call.site), format!("wrapping_{name}")),
            (self.masked.contains(&call.site) && small, format!("wrapping_{name}_small")),
            (small, format!("{name}_small")),
            (true, name.to_owned()),
        ];
        let helper =
            forms.iter().filter(|(fits, _)| *fits).find_map(|(_, name)| self.world().helper(self.sol, "Wide", name));
        let module = space.library_class("Parfait::Wide");
        let (Some(stock), Some(helper), Some(arguments)) = (stock, helper, call.arguments.plain()) else {
            return self.jump(generic);
        };
        self.rely_on(core.integer, binding, stock, generic)?;
        let mut operands = Vec::new();
        for (&operand, wide) in std::iter::once(&call.receiver).chain(arguments).zip([widths.receiver, widths.argument])
        {
            operands.push(self.wide_operand(operand, wide, generic)?);
        }
        let (receiver, arguments) = (self.class(module), Arguments::positional(&operands));
        self.invoke(Call { site: NO_SITE, receiver, arguments, block: Block::None }, helper, None, Some(generic))
    }

    fn wide_operand(&mut self, operand: Val, wide: bool, generic: JoinId) -> Option<Val> {
        if !wide {
            self.guard(Test::Small, &[operand], generic)?;
            return Some(Val::small(operand.value));
        }
        let bits = self.world().space.layout().word_bits();
        let top = |number: i128| number >> bits >> bits;
        if let Some(number) = self.known_integer(operand).filter(|&number| matches!(top(number), 0 | -1)) {
            return Some(self.pack(&[number, number >> bits, top(number)].map(|part| part as i64)));
        }
        let (fits, yes) = (self.helper("Wide", "fits?", &[operand])?, self.join());
        self.branch_on(fits, yes, generic);
        self.place(yes).map(|_| operand)
    }

    fn pack(&mut self, parts: &[i64]) -> Val {
        let words: Vec<_> = parts.iter().map(|&part| self.word(part).value).collect();
        self.pack_words(&words)
    }

    pub(super) fn pack_words(&mut self, words: &[solder_risc::Value]) -> Val {
        let function = self.shared.world.helper_function(self.sol, "Wide", "make").expect("the library has it");
        Val::of_type(self.builder.emit(Op::Pack(function), words, Repr::Value), self.world().core.integer)
    }
}
