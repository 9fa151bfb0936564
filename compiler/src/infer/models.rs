//! What primitives give, and the few runtime methods that are described here instead of being read.

use solder_parfait::layout::object;
use solder_risc::{Repr, Test, Unary, Width};
use solder_sol::{Arguments, BodyId, Expr, Kind, Send};

use super::Inference;
use super::atoms::{Atom, Field, Set};
use super::calls::Given;
use crate::plan::patterns::Parts;
use crate::primitives::{Memory, Primitive, Special};
use crate::world::in_library;

impl<'a> Inference<'a> {
    pub(super) fn primitive(&mut self, id: u32, send: &'a Send) -> Option<Set> {
        let core = self.world.core;
        let listed: &[Expr] = match &send.arguments {
            Arguments::Listed { positional, .. } => positional,
            Arguments::Forward { leading } => leading,
            Arguments::Spread { .. } => &[],
        };
        let primitive = Primitive::named(self.sol.names.text(send.name))?;
        if primitive == Primitive::Special(Special::IsUnset) {
            return self.is_unset(listed.first()?);
        }
        let operands = self.operands(listed)?;
        let elements = |position: usize| {
            Field::Elements(
                listed.get(position).and_then(|tag| if let Kind::Symbol(tag) = tag.kind { Some(tag) } else { None }),
            )
        };
        Some(match primitive {
            Primitive::Unary(Unary::Tag) | Primitive::Special(Special::Capacity) => core.integer.into(),
            Primitive::Unary(Unary::BoxFloat) => core.float.into(),
            Primitive::Test(test @ (Test::Small | Test::Float), _) => self.number_test(id, test, &operands[0]),
            Primitive::Test(..) | Primitive::Special(Special::IsObject | Special::IsFrozen | Special::IsLiteral) => {
                self.truths(true, true)
            }
            Primitive::Load(Memory::Element, _) => {
                let container = self.receiver();
                self.load(&container, elements(2))
            }
            Primitive::Store(memory, _) => {
                let container = if memory == Memory::Element { self.receiver() } else { Set::default() };
                self.store(&container, elements(3), &operands[2]);
                if listed.len() == 3 {
                    self.store(&container, Field::Stored, &operands[2]);
                }
                core.nil.into()
            }
            Primitive::Checked(_) | Primitive::Special(Special::Once) => {
                let block = self.block_argument(&send.arguments, send.block.as_ref())?;
                self.reading.finished = true;
                self.yield_to(id, &block, &Given::listed(vec![core.integer.into()]))
            }
            Primitive::Special(Special::CallBlock) => {
                let given = match send.arguments {
                    Arguments::Forward { .. } => self.arguments(&send.arguments, 0)?,
                    _ => Given::listed(operands[1..].to_vec()),
                };
                self.yield_to(id, &operands[0], &given)
            }
            Primitive::Special(Special::Instantiate | Special::InstantiateFrozen) => {
                let classes = operands[0].atoms().filter_map(|atom| self.world.class_with_type(self.type_of(atom)?));
                let types: Vec<_> = classes.flat_map(|class| self.world.space.class(class).types.clone()).collect();
                types
                    .into_iter()
                    .map(|base| self.allocate(base, id))
                    .collect::<Set>()
                    .with(&operands[0].filtered(|atom| atom == Atom::Unknown))
            }
            Primitive::Special(Special::Unset) => Atom::Unset.into(),
            Primitive::Special(Special::OutOfLine)
                if self.reading.met_other || !(self.reading.finished || self.reading.met_nil) =>
            {
                core.nil.into()
            }
            Primitive::Special(
                Special::OutOfLine | Special::Cold | Special::Unreachable | Special::Resume | Special::TailCall,
            ) => return None,
            Primitive::Special(Special::Counting) => core.nil.into(),
            Primitive::Unary(op) if op.signature().1 != Repr::Value => Atom::Raw.into(),
            Primitive::Load(_, width) if width != Width::Value => Atom::Raw.into(),
            Primitive::Binary(_) | Primitive::Literal(_) => Atom::Raw.into(),
            Primitive::Special(
                Special::Address
                | Special::CallC
                | Special::Code
                | Special::CurrentMessage
                | Special::JoinHalves
                | Special::MultiplyAddHigh
                | Special::State
                | Special::Syscall,
            ) => Atom::Raw.into(),
            _ => Set::unknown(),
        })
    }

    /// An unknown operand is taken to be of the same sort as the receiver, or else an Integer.
    fn number_test(&mut self, id: u32, test: Test, operand: &Set) -> Set {
        let core = self.world.core;
        self.expect(id, operand);
        let wanted = Atom::Object(if test == Test::Small { core.integer } else { core.float }, 0);
        let usual = test == Test::Small || self.receiver().has(wanted);
        let ordinary = |atom| {
            [core.integer, core.float, core.nil].map(|base| Atom::Object(base, 0)).contains(&atom)
                || matches!(atom, Atom::Unknown | Atom::Wide)
        };
        self.reading.met_nil |= operand.has(Atom::Object(core.nil, 0));
        self.reading.met_other |= !operand.atoms().all(ordinary);
        self.truths(
            operand.has(wanted) || (usual && operand.has(Atom::Unknown)),
            operand.atoms().any(|atom| atom != wanted),
        )
    }

    /// The result of a library method whose code is not read.
    pub(super) fn modelled(
        &mut self,
        id: u32,
        body: BodyId,
        receiver: &Set,
        given: &Given,
        block: &Set,
    ) -> Option<Set> {
        let source = self.sol.body(body);
        let owner = *self.world.owners.get(&body).filter(|_| in_library(self.sol, body))?;
        let (core, first) = (self.world.core, given.positional.first());
        let classes = |atoms: &Set| -> Vec<_> {
            atoms.atoms().filter_map(|atom| self.world.class_with_type(self.type_of(atom)?)).collect()
        };
        Some(match (self.world.space.class(owner).name.as_str(), self.sol.names.text(source.name)) {
            ("Module", "===") => {
                let (value, classes) = (first?, classes(receiver));
                let tested = self.expectation(value);
                self.findings().tested.insert(id, tested);
                let is_kind = |atom| classes.iter().any(|&class| self.is_kind(atom, class));
                self.truths(
                    value.atoms().any(|atom| atom == Atom::Unknown || is_kind(atom)),
                    !value.atoms().all(is_kind),
                )
            }
            ("Array", "_lone?") => {
                let lone = |atom| self.has_item(atom, 0) && !self.has_item(atom, 1);
                self.truths(
                    receiver.atoms().any(|atom| lone(atom) || !self.has_item(atom, 0)),
                    !receiver.atoms().all(lone),
                )
            }
            // These go through much of the library, and reach the program only by protocol names.
            ("Kernel" | "IO", "puts" | "print" | "printf" | "warn" | "write") => core.nil.into(),
            ("Kernel", "p" | "pp") => first.cloned().unwrap_or(core.nil.into()),
            ("Kernel", "format" | "sprintf") | ("String", "%") | ("Array", "join" | "pack") => core.string.into(),
            ("Array" | "Hash" | "Struct" | "Data" | "Set" | "Range" | "Float" | "Integer", "inspect" | "to_s") => {
                core.string.into()
            }
            ("Array" | "Hash" | "Struct" | "Data" | "Set" | "Range", "hash") => core.integer.into(),
            ("Array" | "Hash" | "Struct" | "Data" | "Set" | "Range", "==" | "eql?") => self.truths(true, true),
            ("String", "unpack") if !block.atoms().any(|atom| matches!(atom, Atom::Block(_))) => {
                self.array_of(id, &[Set::unknown()])
            }
            ("#<Class:Parfait::Coercion>", "arithmetic") => {
                let numeric = self.world.space.library_class("Numeric");
                given.positional.get(1)?.filtered(|atom| atom == Atom::Unknown || self.is_kind(atom, numeric))
            }
            ("#<Class:Parfait::Coercion>", "relation") | ("#<Class:Parfait::Convert>", "responds?") => {
                self.truths(true, true)
            }
            ("#<Class:Parfait::Coercion>", "order" | "bitwise") => core.integer.into(),
            ("#<Class:Parfait::Convert>", "attempt") => {
                self.yield_to(id, block, &Given::default()).with(&Atom::Unset.into())
            }
            ("Kernel", "Integer") => core.integer.into(),
            ("Kernel", "Float") => core.float.into(),
            ("Struct" | "Data", "initialize") => self.fill_record(receiver, given),
            ("#<Class:Data>", "new") => {
                let types = classes(receiver).into_iter().flat_map(|class| self.world.space.class(class).types.clone());
                let records: Set = types.map(|base| Atom::Object(base, 0)).collect();
                self.fill_record(&records, given);
                records
            }
            ("#<Class:Parfait::Objects>", "class_of") => {
                let class =
                    |atom| self.type_of(atom).and_then(|base| self.world.type_of_class(self.world.class_of(base)));
                first?.atoms().map(|atom| class(atom).map_or(Atom::Unknown, |base| Atom::Object(base, 0))).collect()
            }
            ("#<Class:Parfait::Objects>", "copy" | "freeze") => first?.clone(),
            ("#<Class:Parfait::Objects>", "stock?") => {
                let tested = self.expectation(first?);
                self.findings().tested.insert(id, tested);
                let own = |atom| {
                    self.type_of(atom).is_some_and(|base| !self.world.space.class(self.world.class_of(base)).library)
                };
                self.truths(true, first?.atoms().any(own))
            }
            ("Module", "module_eval" | "class_eval") => self.yield_to(id, block, given),
            _ if self.world.is_internal(owner)
                && ["runtime/", "heap/", "regexp/"]
                    .iter()
                    .any(|folder| self.sol.file(source.file).path.contains(folder)) =>
            {
                Set::unknown()
            }
            _ => return None,
        })
    }

    /// What a pattern gets from the Structs and Data among its subjects, and the other subjects.
    pub(super) fn take_apart(&mut self, id: u32, subject: &Set, keys: Option<&Expr>) -> (Set, Set) {
        let tested = self.expectation(subject);
        self.findings().tested.insert(id, tested);
        let (mut found, mut others) = (Set::default(), Set::default());
        for atom in subject.atoms() {
            match self.type_of(atom).and_then(|base| self.plan.parts(self.sol, self.world, base, keys)) {
                Some(Parts { words: Some(words), .. }) => {
                    let items: Vec<_> = words.iter().map(|&word| self.load(&atom.into(), Field::Slot(word))).collect();
                    found.absorb(&self.array_of(id, &items))
                }
                Some(_) => found.absorb(&self.truths(false, true)),
                None => others.add(atom),
            };
        }
        (found, others)
    }

    fn fill_record(&mut self, records: &Set, given: &Given) -> Set {
        for atom in records.atoms() {
            let Some(class) = self.type_of(atom).map(|base| self.world.class_of(base)) else { continue };
            let space = &self.world.space;
            for word in object::FIRST_SLOT..space.slots_end(class) {
                let is_member =
                    |name| space.find_slot(class, &format!("member {}", self.sol.names.text(name))) == Some(word);
                let by_name = given.keywords.iter().find(|&&(name, _)| is_member(name)).map(|(_, value)| value);
                let value =
                    given.positional.get((word - object::FIRST_SLOT) as usize).or(by_name).or(given.spread.as_ref());
                self.store(&atom.into(), Field::Slot(word), value.unwrap_or(&self.world.core.nil.into()));
            }
        }
        self.world.core.nil.into()
    }
}
