//! Sends, yields, and the choice of a contour for each callee.

use solder_parfait::{ClassKind, TypeId};
use solder_sol::{Arguments, BlockArgument, BodyId, Expr, Kind, Name, Send};

use super::atoms::{Atom, Field, Set};
use super::{Callee, Expectation, Inference, MOST_CONTOURS};
use crate::binder::{Bound, bind, formals, is_plain};
use crate::lower::{extreme_of_literal, sole_splat};
use crate::plan::patterns::takes_apart;
use crate::world::binding::{Binding, Site, forwarded_site, home_body, is_operator, raises};
use crate::world::{ContourId, Implementation, Method, Style, View, in_library};

/// How long a chain of library calls is followed.
const LONGEST_CHAIN: usize = 14;

#[derive(Clone, Default, PartialEq)]
pub struct Given {
    pub positional: Vec<Set>,
    pub keywords: Vec<(Name, Set)>,
    /// The elements of a splat, in place of the others.
    pub spread: Option<Set>,
}

impl Given {
    pub fn listed(positional: Vec<Set>) -> Given {
        Given { positional, ..Given::default() }
    }
}

impl<'a> Inference<'a> {
    pub(super) fn arguments(&mut self, arguments: &'a Arguments, skipped: usize) -> Option<Given> {
        Some(match arguments {
            Arguments::Listed { positional, keywords } => {
                let library = self.reading.library;
                let argument =
                    |argument| if library { self.possibly_unset(argument) } else { self.expression(argument) };
                Given {
                    positional: positional[skipped..].iter().map(argument).collect::<Option<_>>()?,
                    keywords: keywords
                        .iter()
                        .map(|(name, value)| Some((*name, self.expression(value)?)))
                        .collect::<Option<_>>()?,
                    spread: None,
                }
            }
            Arguments::Spread { positional, keywords } => {
                let array = self.expression(positional)?;
                keywords.iter().try_for_each(|keywords| self.expression(keywords).map(drop))?;
                Given { spread: Some(self.load(&array, Field::Elements(None))), ..Given::default() }
            }
            Arguments::Forward { .. } => {
                self.contour(self.home(self.reading.contour)).forwarded.clone().unwrap_or_default()
            }
        })
    }

    pub(super) fn block(&mut self, body: BodyId) -> Atom {
        let known = self.findings().blocks.get(&body).copied();
        let id = known.unwrap_or_else(|| self.add_contour(body, Some(self.reading.contour), None));
        self.findings().blocks.insert(body, id);
        Atom::Block(id)
    }

    pub(super) fn block_argument(&mut self, arguments: &Arguments, block: Option<&'a BlockArgument>) -> Option<Set> {
        Some(match block {
            None if matches!(arguments, Arguments::Forward { .. }) => self.given_block(),
            None => self.world.core.nil.into(),
            Some(BlockArgument::Literal(body)) => self.block(*body).into(),
            Some(BlockArgument::Symbol(name, _)) => Atom::SymbolBlock(*name).into(),
            Some(BlockArgument::Pass(value)) => self.expression(value)?,
        })
    }

    /// Adds what a literal block breaks with to the result of its call.
    fn with_breaks(&mut self, result: Set, block: Option<&BlockArgument>) -> Set {
        let Some(BlockArgument::Literal(body)) = block else { return result };
        let id = self.findings().blocks[body];
        self.read(self.self_cell(id)).with(&result)
    }

    pub(super) fn send(&mut self, id: u32, send: &'a Send) -> Option<Set> {
        let body = self.contour(self.reading.contour).body;
        if raises(self.sol, send) {
            return None;
        }
        if let Some((helper, items)) = extreme_of_literal(self.sol, send) {
            let items = self.operands(items)?.into_iter().fold(Set::default(), |all, item| all.with(&item));
            let class = self.world.class_of(self.world.core.array);
            let method = self.world.lookup(
                self.world.space.singleton(class),
                self.sol.names.find(helper)?,
                View::Stock,
                None,
            )?;
            self.expect(id, &self.world.core.array.into());
            let given = Given::listed(vec![items.clone(), items.clone()]);
            self.invoke(id, method, None, &self.class_object(class), &given, &self.world.core.nil.into());
            return Some(items);
        }
        let site = *self.sites.entry(id).or_insert_with(|| self.world.site_of(self.sol, body, send));
        self.note_reduction(send);
        let receiver = self.expression(&send.receiver)?;
        let splat = sole_splat(self.sol, send).filter(|_| !self.reading.library);
        let mut given = match splat {
            Some((copy, operand)) => self.splat(copy.id, operand)?,
            None => self.arguments(&send.arguments, site.skipped)?,
        };
        let length = given.spread.is_none().then_some(given.positional.len());
        let block = self.block_argument(&send.arguments, send.block.as_ref())?;
        if let Some(record) = self.plan.openings.get(&id) {
            self.expect(id, &Set::default());
            return Some(self.class_object(record.class));
        }
        if let Some(result) = self.rebinding(id, send, &receiver, &given, &block) {
            return Some(self.with_breaks(result, send.block.as_ref()));
        }
        let text = self.sol.names.text(send.name);
        let first = if let Arguments::Listed { positional, .. } = &send.arguments {
            positional.first().map(|first| &first.kind)
        } else {
            None
        };
        let result = match (self.reading.library, first) {
            (true, Some(Kind::Symbol(name))) if text.starts_with("_sized") || text.starts_with("_enumerate") => {
                given.positional[0] = Atom::Name(*name).into();
                self.dispatch(id, site, &receiver, &given, &block)
            }
            (false, Some(&Kind::Symbol(name))) if matches!(text, "send" | "__send__" | "public_send") => {
                self.expect(id, &receiver);
                let rest = Given { positional: given.positional[1..].to_vec(), ..given.clone() };
                let binding = Binding { name, style: Style::Function, from_library: false };
                self.dispatch(forwarded_site(id), Site { binding, fixed: None, skipped: 0 }, &receiver, &rest, &block)
            }
            (true, Some(_)) if text == "__send__" && site.skipped == 0 => {
                self.send_by_name(id, &receiver, given.clone(), &block)
            }
            (false, Some(&Kind::Integer(index @ 0..8))) if text == "[]" && given.positional.len() == 1 => {
                self.send_for_item(id, site, &receiver, &given, index as u32)
            }
            (false, None) if text == "first" && given.spread.is_none() => {
                self.send_for_item(id, site, &receiver, &given, 0)
            }
            _ => self.dispatch(id, site, &receiver, &given, &block),
        };
        if splat.is_some() {
            let length = length.or_else(|| self.sole_arity(id)).and_then(|length| u8::try_from(length).ok());
            self.findings().expected.entry(id).or_default().splat_length = length;
        }
        let result = self.widened(id, send, &receiver, &given, result);
        Some(self.with_breaks(result, send.block.as_ref()))
    }

    /// The arguments that a splat gives.
    fn splat(&mut self, copy: u32, operand: &'a Expr) -> Option<Given> {
        let values = self.expression(operand)?;
        self.expect(copy, &Set::default());
        Some(match self.items_of(&values) {
            Some(items) => Given::listed(items),
            None => Given { spread: Some(self.load(&values, Field::Elements(None))), ..Given::default() },
        })
    }

    /// What is at each index, if all the Arrays are literals of one length.
    fn items_of(&mut self, arrays: &Set) -> Option<Vec<Set>> {
        let mut lengths = arrays.atoms().map(|atom| (0..).take_while(|&index| self.has_item(atom, index)).count());
        let length = lengths.next().filter(|&first| first > 0 && lengths.all(|other| other == first))?;
        drop(lengths);
        Some((0..length as u32).map(|index| self.item(arrays, index)).collect())
    }

    /// The one number of arguments that all the methods at a site take.
    fn sole_arity(&self, id: u32) -> Option<usize> {
        let arity = |callee: &Callee| {
            let parameters = &self.sol.body(callee.body).parameters;
            (is_plain(parameters) && parameters.optional.is_empty() && !parameters.forwards)
                .then_some(parameters.required.len())
        };
        let mut arities = self.contour(self.reading.contour).findings.callees.get(&id)?.iter().map(arity);
        arities.next()?.filter(|&first| arities.all(|other| other == Some(first)))
    }

    /// `pair[0]`, where the elements of a literal are told apart.
    fn send_for_item(&mut self, id: u32, site: Site, receiver: &Set, given: &Given, index: u32) -> Set {
        let result = self.dispatch(id, site, receiver, given, &self.world.core.nil.into());
        if receiver.atoms().all(|atom| self.has_item(atom, index)) { self.item(receiver, index) } else { result }
    }

    /// The library's `__send__` of a name that it has kept, as an Enumerator does.
    fn send_by_name(&mut self, id: u32, receiver: &Set, mut given: Given, block: &Set) -> Set {
        let names = given.positional.remove(0);
        let mut result = Set::default();
        for atom in names.atoms().filter(|_| !given.positional.iter().any(Set::is_empty)) {
            let Atom::Name(name) = atom else {
                result.add(Atom::Unknown);
                continue;
            };
            result.absorb(&self.dispatch(id, Site::by_name(name), receiver, &given, block));
            let (sol, findings) = (self.sol, self.findings());
            let fits = findings
                .callees
                .get(&id)
                .is_some_and(|callees| callees.iter().any(|callee| sol.body(callee.body).name == name));
            if fits && !findings.names.entry(id).or_default().contains(&name) {
                findings.names.entry(id).or_default().push(name);
            }
        }
        result
    }

    pub(super) fn send_super(
        &mut self,
        id: u32,
        arguments: &'a Arguments,
        block: Option<&'a BlockArgument>,
    ) -> Option<Set> {
        let (given, blocks) = (self.arguments(arguments, 0)?, self.block_argument(arguments, block)?);
        let home = home_body(self.sol, self.contour(self.reading.contour).body);
        let Some(&owner) = self.world.owners.get(&home) else { return Some(Set::unknown()) };
        let binding =
            Binding { name: self.sol.body(home).name, style: Style::Super(owner), from_library: self.reading.library };
        let receiver = self.receiver();
        let result = self.dispatch(id, self.world.super_site(binding, owner), &receiver, &given, &blocks);
        Some(self.with_breaks(result, block))
    }

    pub(super) fn runtime_call(&mut self, id: u32, name: Name, operands: &'a [Expr]) -> Option<Set> {
        let mut given = Given::listed(self.operands(operands)?);
        self.expect(id, &Set::default());
        let mut parts = Set::default();
        if takes_apart(self.sol, name) {
            (parts, given.positional[0]) = self.take_apart(id, &given.positional[0], operands.get(1));
            if given.positional[0].is_empty() && !parts.is_empty() {
                return Some(parts);
            }
        }
        let (module, method) = crate::world::helper_path(self.sol.names.text(name));
        let Some(method) = self.world.helper(self.sol, module, method) else { return Some(Set::unknown()) };
        let runtime = self.world.space.library_class(&format!("Parfait::{module}"));
        let result = self.invoke(id, method, None, &self.class_object(runtime), &given, &self.world.core.nil.into());
        Some(match (self.sol.names.text(name), operands) {
            ("element", [_, Expr { kind: Kind::Integer(index @ 0..), .. }]) => {
                self.item(&given.positional[0], *index as u32)
            }
            ("to_elements", _) => given.positional[0].clone(),
            _ => result.with(&parts),
        })
    }

    fn dispatch(&mut self, id: u32, site: Site, receiver: &Set, given: &Given, block: &Set) -> Set {
        let text = self.sol.names.text(site.binding.name);
        // A program's code is there to run, so what nothing is seen to reach holds something unseen.
        let unseen = receiver.has(Atom::Unknown) || (receiver.is_empty() && !self.reading.library);
        let guessed = self.expectation(receiver).guessed;
        let receiver = &if unseen && self.may_guess() {
            self.guess(site.binding, given, guessed).with(receiver).with(&Set::unknown())
        } else {
            receiver.clone()
        };
        let expectation = Expectation { guessed, ..self.expectation(receiver) };
        self.findings().expected.insert(id, expectation);
        if receiver.has(Atom::Raw) {
            return if matches!(text, "<" | "<=" | ">" | ">=" | "==" | "!=") {
                self.truths(true, true)
            } else {
                Atom::Raw.into()
            };
        }
        if let Some(method) = site.fixed {
            return self.invoke(id, method, None, receiver, given, block);
        }
        let mut result = receiver.filtered(|atom| atom == Atom::Unknown);
        // nil has these too, but is seldom meant.
        let numeric = matches!(text, "&" | "|" | "^");
        for base in self.expectation(receiver).types.into_iter().filter(|&base| !numeric || base != self.world.core.nil)
        {
            let receivers = receiver.filtered(|atom| self.type_of(atom) == Some(base));
            match self.world.target(self.sol, site.binding, base) {
                Some(target) => {
                    _ = result.absorb(&self.invoke(id, target.method, Some(base), &receivers, given, block))
                }
                None if base == self.world.core.nil || site.binding.from_library => {}
                None => _ = result.absorb(&self.call_made(id, site.binding.name, base, given, block)),
            }
        }
        result
    }

    /// Says whether the time has come, and otherwise has the current contour read again then.
    fn may_guess(&mut self) -> bool {
        if !self.guessing && self.undecided.last() != Some(&self.reading.contour) {
            self.undecided.push(self.reading.contour);
        }
        self.guessing
    }

    /// What an unknown receiver probably is, by the name that it is sent. A core class is suggested
    /// only if there is no other clue.
    fn guess(&mut self, binding: Binding, given: &Given, clueless: bool) -> Set {
        let (core, space) = (self.world.core, &self.world.space);
        let text = self.sol.names.text(binding.name);
        let has_float = given.positional.iter().any(|operand| operand.has(Atom::Object(core.float, 0)));
        let mut types: Vec<TypeId> = Vec::new();
        if is_operator(text) && clueless {
            types.push(if has_float { core.float } else { core.integer });
        }
        if !binding.from_library {
            let own = |&id: &_| !space.class(id).library && space.class(id).kind == ClassKind::Class;
            let defines = |id| {
                self.world
                    .lookup(id, binding.name, View::Planned, None)
                    .is_some_and(|method| !space.class(method.home).library)
            };
            types.extend(&*self.definers.entry(binding.name).or_insert_with(|| {
                let classes = space.class_ids().filter(own).filter(|&id| defines(id));
                classes.flat_map(|id| space.class(id).types.clone()).collect()
            }));
            if clueless && (types.is_empty() || matches!(text, "[]" | "[]=" | "size" | "length" | "each" | "<<")) {
                let is_own =
                    |base| self.world.own_method(self.world.class_of(base), binding.name, View::Stock).is_some();
                let enumerates = self.world.lookup(self.world.class_of(core.array), binding.name, View::Stock, None);
                let enumerates = enumerates.is_some_and(|method| space.class(method.home).name == "Enumerable");
                types.extend(
                    [core.array, core.integer, core.float, core.string]
                        .into_iter()
                        .find(|&base| is_own(base) || enumerates),
                );
            }
        }
        types.into_iter().map(|base| Atom::Object(base, 0)).collect()
    }

    pub(super) fn invoke(
        &mut self,
        id: u32,
        method: Method,
        base: Option<TypeId>,
        receiver: &Set,
        given: &Given,
        block: &Set,
    ) -> Set {
        let (field, writes) = match method.implementation {
            Implementation::Body(body) => return self.call(id, body, base, receiver, given, block),
            Implementation::Reader(name) => (Field::Variable(name), false),
            Implementation::Writer(name) => (Field::Variable(name), true),
            Implementation::SlotReader(word) => (Field::Slot(word), false),
            Implementation::SlotWriter { word, .. } => (Field::Slot(word), true),
            Implementation::Undefined => return Set::default(),
        };
        match given.positional.first().filter(|_| writes) {
            Some(value) => {
                self.store(receiver, field, value);
                value.clone()
            }
            None => self.load(receiver, field),
        }
    }

    fn call(&mut self, id: u32, body: BodyId, base: Option<TypeId>, receiver: &Set, given: &Given, block: &Set) -> Set {
        let body =
            self.plan.simplified(self.sol, self.world, body, base.and_then(|base| self.world.class_with_type(base)));
        let mut given = std::borrow::Cow::Borrowed(given);
        if receiver.is_empty() || given.positional.iter().any(Set::is_empty) {
            if self.reading.library || !self.may_guess() {
                return Set::default();
            }
            given
                .to_mut()
                .positional
                .iter_mut()
                .filter(|atoms| atoms.is_empty())
                .for_each(|atoms| *atoms = Set::unknown());
        }
        let given = &*given;
        if let Some(result) = self.modelled(id, body, receiver, given, block) {
            return result;
        }
        let Some(callee) = self.contour_for(id, body, base, receiver, given, block) else { return Set::unknown() };

        self.write(self.self_cell(callee), receiver);
        self.write(self.block_cell(callee), block);
        if self.sol.body(body).parameters.forwards {
            if self.contour_mut(callee).forwarded.replace(given.clone()).as_ref() != Some(given) {
                self.contour_mut(callee).stale = true;
            }
        } else if !self.pass_arguments(id, callee, given, block, true) {
            return Set::default();
        }
        let callees = self.findings().callees.entry(id).or_default();
        callees.retain(|earlier| (earlier.base, earlier.body) != (base, body));
        callees.push(Callee { base, body, contour: callee });
        self.enter(callee)
    }

    fn contour_for(
        &mut self,
        id: u32,
        body: BodyId,
        base: Option<TypeId>,
        receiver: &Set,
        given: &Given,
        block: &Set,
    ) -> Option<ContourId> {
        let here = self.reading.contour;
        let room = self.contours.len() < MOST_CONTOURS;
        let id = if self.world.owners.get(&body) == Some(&self.world.space.singleton(self.world.core.runtime)) {
            self.site_key(id)
        } else {
            id
        };
        if !in_library(self.sol, body) {
            let known = self.named.get(&(body, Some(base?))).copied();
            let contour = known.or_else(|| room.then(|| self.add_contour(body, None, base)))?;
            self.named.insert((body, base), contour);
            return Some(contour);
        }
        let plain =
            |atom| !matches!(atom, Atom::Object(_, 1..) | Atom::Block(_) | Atom::SymbolBlock(_) | Atom::Name(_));
        // A class makes objects, which are told apart by where it is asked to.
        let makes = |atom| {
            self.type_of(atom).and_then(|base| self.world.class_with_type(base)).is_some_and(|class| {
                self.world.space.class(class).kind == ClassKind::Class || class == self.world.core.runtime
            })
        };
        let operands = || [receiver, block].into_iter().chain(&given.positional);
        let simple = given.keywords.is_empty() && given.spread.is_none() && !receiver.atoms().any(makes);
        if simple && operands().all(|atoms| atoms.atoms().all(plain)) {
            let key = (body, operands().cloned().collect());
            let contour =
                self.shared.get(&key).copied().or_else(|| room.then(|| self.add_contour(body, None, None)))?;
            self.shared.insert(key, contour);
            return Some(contour);
        }
        if let Some(&known) = self.by_site.get(&(here, id, body, base)) {
            return Some(known);
        }
        let outward = std::iter::successors(Some(here), |&contour| self.contour(contour).outer);
        let chain: Vec<ContourId> =
            outward.take_while(|&contour| in_library(self.sol, self.contour(contour).body)).collect();
        let recursive = chain.iter().copied().filter(|&contour| self.contour(contour).body == body).nth(1);
        let contour = recursive
            .or_else(|| (room && chain.len() < LONGEST_CHAIN).then(|| self.add_contour(body, Some(here), None)))?;
        self.by_site.insert((here, id, body, base), contour);
        Some(contour)
    }

    /// Says whether the arguments fit.
    pub(super) fn pass_arguments(
        &mut self,
        id: u32,
        callee: ContourId,
        given: &Given,
        block: &Set,
        strict: bool,
    ) -> bool {
        let parameters = &self.sol.body(self.contour(callee).body).parameters;
        let count = parameters.required.len()
            + parameters.optional.len()
            + parameters.post.len()
            + usize::from(parameters.rest.is_some());
        let positional = match (&given.spread, &given.positional[..]) {
            (Some(elements), _) => vec![elements.clone(); count],
            (None, [only]) if parameters.spreads && !strict => {
                (0..count as u32).map(|index| self.item(only, index)).collect()
            }
            (None, positional) => positional.to_vec(),
        };
        let mut keywords = given.keywords.clone();
        if given.spread.is_some() {
            keywords.extend(parameters.keywords.iter().map(|keyword| (keyword.name, Set::unknown())));
        }
        let Some(bound) = bind(parameters, &positional, &keywords, strict) else { return false };
        let first = self.contour(callee).first_cell;
        for (index, bound) in formals(parameters).into_iter().zip(bound) {
            let mut atoms = self.realise(id, bound);
            let optional = parameters
                .optional
                .iter()
                .map(|optional| optional.index)
                .chain(parameters.keywords.iter().map(|keyword| keyword.index));
            if given.spread.is_some() && optional.into_iter().any(|optional| optional == index) {
                atoms.add(Atom::Unset);
            }
            self.write(first + index as usize, &atoms);
        }
        parameters.block.iter().for_each(|parameter| self.write(first + parameter.index as usize, block));
        true
    }

    fn realise(&mut self, id: u32, bound: Bound<Set>) -> Set {
        match bound {
            Bound::Given(atoms) => atoms,
            Bound::Absent => Atom::Unset.into(),
            Bound::Nil => self.world.core.nil.into(),
            Bound::Array(items) => {
                let items: Vec<Set> = items.into_iter().map(|item| self.realise(id, item)).collect();
                self.array_of(!id, &items)
            }
            Bound::Hash(_) => self.world.space.library_type("Hash").into(),
        }
    }

    pub(super) fn yield_to(&mut self, id: u32, blocks: &Set, given: &Given) -> Set {
        let nil = Set::from(self.world.core.nil);
        let mut result = blocks.filtered(|atom| atom == Atom::Unknown || atom == Atom::Object(self.world.core.proc, 0));
        if !result.is_empty() {
            result = Set::unknown();
        }
        let known = blocks.atoms().filter_map(|atom| if let Atom::Block(block) = atom { Some(block) } else { None });
        let findings = self.findings();
        findings.procs.insert(id, known.collect());
        findings.expected.entry(id).or_default().unknown |=
            !result.is_empty() || blocks.atoms().any(|atom| matches!(atom, Atom::SymbolBlock(_)));
        for atom in blocks.atoms() {
            match (atom, given.positional.split_first()) {
                (Atom::Block(block), _) => {
                    self.pass_arguments(id, block, given, &nil, false);
                    result.absorb(&self.enter(block));
                }
                (Atom::SymbolBlock(name), Some((receiver, rest))) => {
                    let site = Site {
                        binding: Binding { name, style: Style::Public, from_library: false },
                        fixed: None,
                        skipped: 0,
                    };
                    result.absorb(&self.dispatch(id, site, receiver, &Given::listed(rest.to_vec()), &nil));
                }
                _ => {}
            }
        }
        result
    }
}
