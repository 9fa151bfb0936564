//! Lowers the calls on `Risc` that `crate::primitives` lists.

use solder_parfait::layout::{IMMEDIATE_MASK, object};
use solder_risc::{
    Access, Binary, Callee, Checked, Constant, End, Op, Region, Repr, Syscall, Test, Unary, Value, Width,
};
use solder_sol::{Expr, Kind, Send};

use super::Unit;
use super::blocks::Block;
use super::calls::Arguments;
use super::values::{Known, Val};
use crate::primitives::{Memory, Primitive, Special};

impl<'a> Unit<'a, '_> {
    pub(super) fn primitive(&mut self, expression: &'a Expr, send: &'a Send) -> Option<Val> {
        self.mark(expression.line);
        let name = self.text(send.name);
        let (listed, forwards) = match &send.arguments {
            solder_sol::Arguments::Listed { positional, .. } => (&positional[..], false),
            solder_sol::Arguments::Forward { leading } => (&leading[..], true),
            solder_sol::Arguments::Spread { .. } => return Some(self.fault("a primitive takes no splat")),
        };
        let Some(primitive) = Primitive::named(name).filter(|primitive| primitive.arity().contains(&listed.len()))
        else {
            return Some(self.fault(format!("there is no primitive `{name}` with {} arguments", listed.len())));
        };
        if let Primitive::Special(special @ (Special::Code | Special::Native | Special::Table)) = primitive {
            return Some(
                self.named_object(special, listed)
                    .unwrap_or_else(|| self.fault("this names nothing that the library has")),
            );
        }
        let skipped = usize::from(primitive == Primitive::Special(Special::Syscall));
        let operands: Vec<Val> =
            listed[skipped..].iter().map(|operand| self.expression(operand)).collect::<Option<_>>()?;
        self.mark(expression.line);
        match primitive {
            Primitive::Unary(op) => Some(self.unary(op, operands[0])),
            Primitive::Binary(op) => {
                let (left, right) = (self.convert(operands[0], Repr::Word), self.convert(operands[1], Repr::Word));
                Some(self.binary(op, left, right))
            }
            Primitive::Test(test, repr) => {
                let operands: Vec<Val> = operands.into_iter().map(|operand| self.convert(operand, repr)).collect();
                let spurious = self.decide(test, &operands).is_none() && !self.worth_testing(expression.id, test);
                Some(if spurious { self.boolean(false) } else { self.test_value(test, &operands, false) })
            }
            Primitive::Literal(repr) => Some(self.convert(operands[0], repr)),
            Primitive::Load(memory, width) => {
                let (access, address) = self.address(memory, width, &operands);
                Some(self.builder.load(access, &address).into())
            }
            Primitive::Store(memory, width) => {
                let (access, mut address) = self.address(memory, width, &operands);
                address.push(self.convert(operands[2], width.repr()).value);
                let store = Op::Store { access, barrier: width == Width::Value && memory != Memory::Raw };
                self.builder.effect(store, &address);
                Some(self.nil())
            }
            Primitive::Checked(op) => {
                self.with_block(send.block.as_ref(), |unit, block| unit.checked(expression.id, op, &operands, block))
            }
            Primitive::Special(Special::Syscall) => Some(self.syscall(&listed[0], &operands)),
            Primitive::Special(special @ (Special::CallBlock | Special::CallEntry | Special::Once)) => {
                let forwarded = if forwards { Some(self.arguments(&send.arguments, 0)?) } else { None };
                self.with_forwarded_block(&send.arguments, send.block.as_ref(), |unit, block| match special {
                    Special::Once => unit.once(expression.id, |unit| unit.force(expression.id, block, &[])),
                    Special::CallBlock => {
                        let arguments = forwarded.unwrap_or(Arguments::positional(&operands[1..]));
                        unit.call_expected_proc(expression.id, operands[0], arguments, block)
                    }
                    _ => unit.call_callable(
                        operands[0],
                        operands[1],
                        forwarded.unwrap_or(Arguments::positional(&operands[2..])),
                        block,
                    ),
                })
            }
            Primitive::Special(special) => self.special(special, &operands),
        }
    }

    /// Whether a fast path's test for a sort of number can succeed often enough to be worth its code.
    fn worth_testing(&mut self, site: u32, test: Test) -> bool {
        let core = self.world().core;
        let wanted = match test {
            Test::Small => core.integer,
            Test::Float => core.float,
            _ => return true,
        };
        let in_fast_path = self.activation().give_up.is_some() && self.activation().facts.has_fast_path;
        let usual = wanted == core.integer || self.self_value().known == Known::Type(core.float);
        !in_fast_path
            || self
                .expected(site)
                .map_or(usual, |expected| expected.types.contains(&wanted) || (expected.unknown && usual))
    }

    fn unary(&mut self, op: Unary, operand: Val) -> Val {
        let operand = self.convert(operand, op.signature().0);
        match (op, self.known_number(operand)) {
            (Unary::Untag, _) => {
                self.check_primitive("small", &[operand]);
                return self.untag(operand);
            }
            (Unary::UnboxFloat, _) => self.check_primitive("float", &[operand]),
            (Unary::Tag, Some(number)) if self.world().space.layout().is_small(number) => return self.integer(number),
            _ => {}
        }
        let value = self.builder.unary(op, operand.value);
        match op {
            Unary::Tag => Val::small(value),
            Unary::BoxFloat => Val::of_type(value, self.world().core.float),
            _ => value.into(),
        }
    }

    fn address(&mut self, memory: Memory, width: Width, operands: &[Val]) -> (Access, Vec<Value>) {
        let layout = self.world().space.layout();
        let size = match width {
            Width::U8 => 1,
            Width::U16 => 2,
            Width::U32 => 4,
            Width::Double => 8,
            Width::Word | Width::Value => layout.word_bytes,
        };
        let (region, first, size, base) = match memory {
            Memory::Slot => (Region::Slot, 0, size, Repr::Value),
            Memory::Element => (Region::Element, layout.offset(object::FIRST_ELEMENT), size, Repr::Value),
            Memory::Data => (Region::Data, layout.offset(object::FIRST_ELEMENT), size, Repr::Value),
            Memory::Raw => (Region::Raw, 0, 1, Repr::Word),
        };
        let base = self.convert(operands[0], base).value;
        let index = operands.get(1).map_or(self.builder.word(0), |&index| self.index(index));
        if self.shared.checked && matches!(memory, Memory::Element | Memory::Data) {
            let operands = [base.into(), index.into(), self.word(size.into())];
            self.check_primitive(if memory == Memory::Element { "element" } else { "data" }, &operands);
        }
        match self.known_number(index.into()) {
            Some(index) => (
                Access { width, region, offset: first.wrapping_add((index * i64::from(size)) as i32), shift: None },
                vec![base],
            ),
            None => (Access { width, region, offset: first, shift: Some(size.ilog2() as u8) }, vec![base, index]),
        }
    }

    /// Runs a primitive's block in place.
    fn force(&mut self, site: u32, block: Block, arguments: &[Val]) -> Option<Val> {
        let Block::Literal(index) = block else { return Some(self.fault("this primitive needs a literal block")) };
        self.literals[index].forced = true;
        self.yield_to(site, block, Arguments::positional(arguments))
    }

    fn checked(&mut self, site: u32, op: Checked, operands: &[Val], block: Block) -> Option<Val> {
        let (left, right) = (self.convert(operands[0], Repr::Value), self.convert(operands[1], Repr::Value));
        let folded = self.known_number(left).zip(self.known_number(right)).and_then(|(left, right)| match op {
            Checked::Add => left.checked_add(right),
            Checked::Sub => left.checked_sub(right),
            Checked::Mul => left.checked_mul(right),
        });
        if let Some(number) = folded.filter(|&number| self.world().space.layout().is_small(number)) {
            let result = self.integer(number);
            return self.force(site, block, &[result]);
        }
        let (done, overflow) = (self.join(), self.builder.function.add_block());
        let result =
            self.builder.end_with_result(End::Checked(op), &[left.value, right.value], Repr::Value, overflow.into());
        let (fits, cold) =
            (std::mem::replace(&mut self.builder.block, overflow), std::mem::replace(&mut self.cold, true));
        self.builder.function.block_mut(overflow).cold = true;
        self.jump(done);
        (self.builder.block, self.cold) = (fits, cold);
        let result = self.force(site, block, &[Val::small(result)]);
        self.pass(done, result);
        self.place(done)
    }

    fn syscall(&mut self, name: &Expr, operands: &[Val]) -> Val {
        let call = if let Kind::Symbol(name) = name.kind { Syscall::named(self.text(name)) } else { None };
        let Some(call) = call else { return self.fault("this is not a system call that risc knows") };
        let words: Vec<Value> = operands.iter().map(|&operand| self.convert(operand, Repr::Word).value).collect();
        self.builder.emit(Op::Syscall(call), &words, Repr::Word).into()
    }

    /// What a primitive with literal arguments names.
    fn named_object(&mut self, special: Special, arguments: &[Expr]) -> Option<Val> {
        let text = |index: usize| {
            if let Kind::Symbol(name) = arguments.get(index)?.kind { Some(self.sol.names.text(name)) } else { None }
        };
        let world = &mut *self.shared.world;
        let object = match special {
            Special::Code => {
                let code = Constant::Code(world.helper_function(self.sol, text(0)?, text(1)?)?);
                return Some(self.builder.function.constant(Repr::Word, code).into());
            }
            Special::Native => {
                let Kind::Integer(arity) = arguments[2].kind else { return None };
                world.native(self.sol, text(0)?, text(1)?, arity)?
            }
            _ => match world.tables.get(text(0)?) {
                Some(&table) => table,
                None => {
                    let table = world.space.bytes(&solder_parfait::tables::table(text(0)?)?);
                    *world.tables.entry(text(0)?.to_owned()).or_insert(table)
                }
            },
        };
        Some(self.object(object))
    }

    fn special(&mut self, special: Special, operands: &[Val]) -> Option<Val> {
        if matches!(special, Special::Capacity | Special::Address) {
            self.check_primitive("sized", operands);
        }
        let mut values = |reprs: &[Repr]| -> Vec<Value> {
            let reprs = reprs.iter().copied().chain(std::iter::repeat(Repr::Value));
            operands.iter().zip(reprs).map(|(&operand, repr)| self.convert(operand, repr).value).collect()
        };
        match special {
            Special::JoinHalves => {
                let halves = values(&[Repr::Word, Repr::Word]);
                Some(self.builder.emit(Op::JoinDouble, &halves, Repr::Double).into())
            }
            Special::MultiplyAddHigh => {
                let words = values(&[Repr::Word; 4]);
                Some(self.builder.emit(Op::MultiplyAddHigh, &words, Repr::Word).into())
            }
            Special::Pack => {
                let words = values(&[Repr::Word; 3]);
                Some(self.pack_words(&words))
            }
            Special::Part => {
                let operands = values(&[Repr::Value, Repr::Word, Repr::Word]);
                Some(self.builder.emit(Op::Part, &operands, Repr::Word).into())
            }
            Special::TwoWords => {
                let words = values(&[Repr::Word; 2]);
                let (space, bytes) = (&self.world().space, self.library_type("Parfait::Bytes"));
                let (own_type, capacity) = (space.type_of(bytes).object, space.layout().offset(2));
                let operands = [self.object(own_type).value, self.integer(capacity.into()).value, words[0], words[1]];
                Some(Val::of_type(self.builder.emit(Op::New { base: Some(own_type) }, &operands, Repr::Value), bytes))
            }
            Special::IsBig => {
                let integer = self.world().space.type_of(self.world().core.integer).object;
                Some(self.test_value(Test::Is(integer), operands, false))
            }
            Special::Choose => Some(self.choose(operands[0], operands[1], operands[2])),
            Special::Resume => {
                let operands = values(&[Repr::Word, Repr::Word]);
                self.builder.end(End::Resume, &operands, []);
                None
            }
            Special::TailCall | Special::CallCode => {
                let mut operands = values(&[Repr::Word]);
                operands.rotate_left(1);
                let callee = match operands.last().and_then(|&code| self.builder.function.constant_of(code)) {
                    Some(Constant::Code(function)) => {
                        operands.pop().map_or(Callee::Indirect, |_| Callee::Direct(function))
                    }
                    _ => Callee::Indirect,
                };
                if special == Special::TailCall && self.current == 0 {
                    self.builder.end(End::TailCall(callee), &operands, []);
                    return None;
                }
                let result = self.emit_call(callee, &operands, Repr::Value).into();
                if special == Special::TailCall { self.finish(self.current, result) } else { Some(result) }
            }
            Special::CallC => Some(self.call_c(operands, Repr::Word)),
            Special::IsLiteral => Some(self.boolean(self.constant(operands[0]).is_some())),
            Special::Unset => Some(self.unset()),
            Special::IsUnset => {
                let operands = [self.convert(operands[0], Repr::Value), self.unset()];
                Some(self.test_value(Test::Equal, &operands, false))
            }
            Special::IsObject => {
                let operands = [self.unary(Unary::Bits, operands[0]), self.word(IMMEDIATE_MASK)];
                Some(self.test_value(Test::NoBits, &operands, false))
            }
            Special::TypeOf => self.type_object(operands[0]),
            Special::IsFrozen => {
                let own_type = self.type_object(operands[0])?;
                Some(self.load_slot("Parfait::Type", own_type.value, "frozen_type"))
            }
            Special::Instantiate => {
                match self.known_class(operands[0]).map(|class| &self.world().space.class(class).types[..]) {
                    Some(&[only]) if self.world().space.type_of(only).words > 0 => self.instantiate(only, &[]),
                    _ => {
                        let current = self.load_slot("Module", operands[0].value, "instance_type");
                        self.helper("Objects", "allocate", &[current])
                    }
                }
            }
            Special::InstantiateFrozen => match self.known_class(operands[0]) {
                Some(class) => {
                    let space = &mut self.shared.world.space;
                    let frozen = space.frozen_type(space.class(class).types[0]);
                    self.instantiate(frozen, &[])
                }
                None => Some(self.fault("this needs a class that is named by its constant")),
            },
            Special::Capacity => Some(Val::small(self.load_word(operands[0].value, object::CAPACITY).value)),
            Special::Address => {
                let (bits, offset) =
                    (self.unary(Unary::Bits, operands[0]), self.world().space.layout().offset(object::FIRST_ELEMENT));
                let offset = self.word(offset.into());
                Some(self.binary(Binary::Add, bits, offset))
            }
            Special::State => Some(self.builder.function.constant(Repr::Word, Constant::State).into()),
            Special::CurrentMessage => Some(self.builder.emit(Op::CurrentMessage, &[], Repr::Word).into()),
            Special::Counting => Some(self.nil()),
            Special::Cold => {
                self.chill();
                Some(self.nil())
            }
            Special::OutOfLine => match self.activation().give_up {
                Some(give_up) => self
                    .leave(super::regions::Exit { join: Some(give_up), ..self.activation().finish }, self.self_value()),
                None => Some(self.nil()),
            },
            Special::Unreachable => self.unreachable(),
            _ => unreachable!("`primitive` handles those that take a name or a block"),
        }
    }
}
