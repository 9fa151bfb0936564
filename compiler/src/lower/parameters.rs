//! Gives an activation's parameters their arguments.

use solder_parfait::layout::object;
use solder_risc::{Op, Region, Repr, Test};
use solder_sol::Parameters;

use super::calls::{Arguments, IN_REGISTERS};
use super::flow::JoinId;
use super::values::Val;
use super::{ActivationId, Mode, Unit};
use crate::binder::{Bound, bind, formals, is_plain, may_mark};

/// Whether a block's spreading comes down to taking the first few elements.
fn spreads_simply(parameters: &Parameters) -> bool {
    is_plain(parameters) && parameters.optional.is_empty()
}

impl Unit<'_, '_> {
    /// Makes the values that the binder has described.
    pub(super) fn realise(&mut self, bound: Vec<Bound<Val>>) -> Option<Vec<Val>> {
        let realise = |bound| match bound {
            Bound::Given(value) => Some(value),
            Bound::Absent => Some(self.unset()),
            Bound::Nil => Some(self.nil()),
            Bound::Array(items) => self.realise(items).and_then(|items| self.array(&items)),
            Bound::Hash(pairs) => self.keyword_hash(&pairs),
        };
        bound.into_iter().map(realise).collect()
    }

    pub(super) fn set_parameters(&mut self, id: ActivationId, values: Vec<Val>) {
        for (index, value) in formals(&self.sol.body(self.activations[id].body).parameters).into_iter().zip(values) {
            self.set_parameter(id, index, value);
        }
    }

    pub(super) fn bind_block_parameters(&mut self, id: ActivationId, arguments: Arguments) -> Option<()> {
        let parameters = &self.sol.body(self.activations[id].body).parameters;
        let Arguments::Listed { positional, keywords } = &arguments else {
            unreachable!("only listed arguments are inlined")
        };
        let spreads = parameters.spreads && positional.len() == 1 && keywords.is_empty();
        let values = match bind(parameters, positional, keywords, false) {
            _ if spreads && spreads_simply(parameters) => self.spread(positional[0], parameters.required.len())?,
            Some(bound) if !spreads && !may_mark(parameters, keywords) => self.realise(bound)?,
            _ => {
                let (shape, registers) = self.registers(arguments)?;
                let lenient = self.boolean(false);
                self.bind_at_run_time(id, lenient, shape, &registers)?
            }
        };
        self.set_parameters(id, values);
        Some(())
    }

    /// The first elements of a block's lone argument.
    fn spread(&mut self, argument: Val, count: usize) -> Option<Vec<Val>> {
        let (other, done) = (self.join(), self.join());
        let array = self.world().core.array;
        let (test, operands) = self.type_test(argument, array);
        if self.guard(test, &operands, other).is_some() {
            self.goto(done, argument);
        }
        let converted = self.place(other).and_then(|_| {
            self.chill();
            self.helper("Arguments", "spread", &[argument])
        });
        self.pass(done, converted);
        let elements = self.place(done)?;
        let element = |index: usize| {
            let index = self.integer(index as i64);
            self.library_call(self.world().class_of(array), elements, "_element", &[index])
        };
        (0..count).map(element).collect()
    }

    fn bind_at_run_time(&mut self, id: ActivationId, strict: Val, shape: Val, registers: &[Val]) -> Option<Vec<Val>> {
        let body = self.activations[id].body;
        let definition = self.shared.world.description(self.sol, body, None);
        let mut operands = vec![self.object(definition), strict, shape];
        operands.extend(registers);
        operands.resize(3 + IN_REGISTERS, self.nil());
        let bound = self.helper("Arguments", "bind", &operands)?;
        let words = (object::FIRST_ELEMENT..).take(formals(&self.sol.body(body).parameters).len());
        Some(
            words
                .map(|word| self.builder.load(self.slot_access(word, Region::Element), &[bound.value]).into())
                .collect(),
        )
    }

    /// Binds the current activation's parameters from the generic convention. `proc` is the Proc, if
    /// it is a block.
    pub(super) fn bind_generic(&mut self, proc: Option<Val>, shape: Val, registers: &[Val]) -> Option<()> {
        let parameters = &self.sol.body(self.activation().body).parameters;
        let (required, all) = (parameters.required.len(), parameters.required.len() + parameters.optional.len());
        let (quick, slow, bound) = (self.join(), self.join(), self.join());
        let fits = is_plain(parameters) && all <= IN_REGISTERS;
        let named = self.join();
        match proc {
            _ if !fits => self.sort_elaborate_call(proc.is_some(), shape, [quick, named, slow]),
            None => self.count_within(shape, required, all, quick, slow),
            Some(proc) => self.sort_block_call(proc, shape, registers[0], [quick, slow, bound]),
        }
        if self.place(quick).is_some() {
            let mut values = self.positional_values(proc.is_some(), shape, registers)?;
            values.extend(vec![self.unset(); parameters.keywords.len()]);
            if parameters.keyword_rest.is_some() {
                values.push(self.keyword_hash(&[])?);
            }
            self.set_parameters(self.current, values);
            self.jump(bound);
        }
        if let Some(values) = self.place(named).and_then(|_| self.values_with_keywords(shape, registers, slow)) {
            self.set_parameters(self.current, values);
            self.jump(bound);
        }
        if self.place(slow).is_some() {
            if fits {
                self.chill();
            }
            if fits && proc.is_none() {
                let definition = self.shared.world.description(self.sol, self.activation().body, None);
                let operands = [self.object(definition), shape];
                self.helper("Arguments", "wrong_count", &operands).and_then(|_| self.unreachable());
            } else {
                let strict = proc.map_or(self.boolean(true), |proc| self.load_slot("Proc", proc.value, "strict"));
                let values = self.bind_at_run_time(self.current, strict, shape, registers)?;
                self.set_parameters(self.current, values);
                self.jump(bound);
            }
        }
        self.place(bound).map(drop)
    }

    /// For the parameters before the keywords, from arguments that are all in registers.
    fn positional_values(&mut self, may_lack: bool, shape: Val, registers: &[Val]) -> Option<Vec<Val>> {
        let parameters = &self.sol.body(self.activation().body).parameters;
        let (required, all) = (parameters.required.len(), parameters.required.len() + parameters.optional.len());
        let mut values = Vec::new();
        for (index, &register) in registers[..all].iter().enumerate() {
            let absent = if index < required { self.nil() } else { self.unset() };
            let operands = [shape.value, self.integer(2 * index as i64 + 2).value, absent.value, register.value];
            values.push(match index < required && !may_lack {
                true => register,
                false => self.builder.emit(Op::Select(Test::Less), &operands, Repr::Value).into(),
            });
        }
        if parameters.rest.is_some() {
            values.push(self.rest_of(shape, all, registers)?);
        }
        Some(values)
    }

    /// For all the parameters, from a call with keywords. Goes to `slow` unless they are just those that are wanted.
    fn values_with_keywords(&mut self, shape: Val, registers: &[Val], slow: JoinId) -> Option<Vec<Val>> {
        let parameters = &self.sol.body(self.activation().body).parameters;
        let (required, all) = (parameters.required.len(), parameters.required.len() + parameters.optional.len());
        let most = if parameters.rest.is_some() { IN_REGISTERS } else { IN_REGISTERS.min(all + 1) };
        let fits = self.join();
        self.count_within(shape, required + 1, most, fits, slow);
        self.place(fits)?;
        let keywords = self.helper("Arguments", "last", &[&[shape], registers].concat())?;
        let (test, operands) = self.type_test(keywords, self.library_type("Hash"));
        self.guard(test, &operands, slow)?;
        let (mut found, mut count) = (Vec::new(), self.integer(0));
        for keyword in &parameters.keywords {
            let (name, present) = (self.symbol(keyword.name, false), self.join());
            let value = self.helper("Arguments", "keyword", &[keywords, name])?;
            let operands = [value, self.unset()];
            self.branch(Test::Equal, &operands, if keyword.required { slow } else { present }, present);
            self.place(present)?;
            count = self.helper("Arguments", "count_given", &[count, value])?;
            found.push(value);
        }
        if parameters.keyword_rest.is_some() {
            found.push(keywords);
        } else {
            let operands = [self.load_slot("Hash", keywords.value, "size"), count];
            self.guard(Test::Equal, &operands, slow)?;
        }
        let shape = self.helper("Arguments", "without_keywords", &[shape])?;
        Some([self.positional_values(false, shape, registers)?, found].concat())
    }

    /// With a splat or keywords among the parameters, a call is quick if it has no keywords, needs
    /// none, and has its arguments in registers. One with keywords is `named`, where that is worth its code.
    fn sort_elaborate_call(&mut self, is_block: bool, shape: Val, [quick, named, slow]: [JoinId; 3]) {
        let parameters = &self.sol.body(self.activation().body).parameters;
        let (required, all) = (parameters.required.len(), parameters.required.len() + parameters.optional.len());
        if all > IN_REGISTERS || !parameters.post.is_empty() {
            self.jump(slow);
            return;
        }
        let takes_one_sort = parameters.keywords.is_empty() == parameters.keyword_rest.is_some();
        let named = if takes_one_sort && self.mode == Mode::Optimised { named } else { slow };
        let operands = [self.untag(shape), self.word(1)];
        if self.guard(Test::NoBits, &operands, named).is_none() {
            return;
        }
        if parameters.keywords.iter().any(|keyword| keyword.required) {
            self.jump(slow);
        } else {
            let least = if is_block && parameters.spreads { required.max(2) } else { required };
            self.count_within(shape, least, if parameters.rest.is_some() { IN_REGISTERS } else { all }, quick, slow);
        }
    }

    /// A new Array of the arguments in registers but the first few.
    fn rest_of(&mut self, shape: Val, skipped: usize, registers: &[Val]) -> Option<Val> {
        let (some, done) = (self.join(), self.join());
        let beyond = self.integer(2 * skipped as i64 + 2);
        let none = self.guard(Test::Less, &[shape, beyond], some).and_then(|()| self.array(&[]));
        self.pass(done, none);
        if self.place(some).is_some() {
            let count = self.integer(skipped as i64);
            let mut operands = vec![shape, count];
            operands.extend(&registers[skipped..]);
            operands.resize(2 + IN_REGISTERS, self.nil());
            let rest = self.helper("Arguments", "rest", &operands);
            self.pass(done, rest);
        }
        self.place(done)
    }

    fn count_within(&mut self, shape: Val, least: usize, most: usize, yes: JoinId, no: JoinId) {
        let (below, above) = (self.integer(2 * least as i64 - 1), self.integer(2 * most as i64 + 2));
        if least == 0 || self.guard(Test::Less, &[below, shape], no).is_some() {
            self.branch(Test::Less, &[shape, above], yes, no);
        }
    }

    /// Sends each kind of call of a block with few, plain parameters where it belongs.
    fn sort_block_call(&mut self, proc: Val, shape: Val, first: Val, [quick, slow, bound]: [JoinId; 3]) {
        let parameters = &self.sol.body(self.activation().body).parameters;
        let (required, all) = (parameters.required.len(), parameters.required.len() + parameters.optional.len());
        let (lenient, several) = (self.join(), self.join());
        let strict = self.load_slot("Proc", proc.value, "strict");
        if self.guard(Test::Truthy, &[strict], lenient).is_some() {
            self.count_within(shape, required, all, quick, slow);
        }
        self.place(lenient);
        let one = self.integer(2);
        if !parameters.spreads {
            self.jump(several);
        } else if self.guard(Test::Equal, &[shape, one], several).is_some() {
            if !spreads_simply(parameters) {
                self.jump(slow);
            } else if let Some(values) = self.spread(first, required) {
                self.set_parameters(self.current, values);
                self.jump(bound);
            }
        }
        self.place(several);
        self.count_within(shape, 0, IN_REGISTERS, quick, slow);
    }
}
