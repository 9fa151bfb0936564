//! Calls of known functions, and the roles that stand in for some of them.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use solder_parfait::Address;
use solder_parfait::layout::{TRUE, UNSET, object};
use solder_risc::{FunctionId, MAX_ARGUMENTS, Repr};

use super::atoms::{Atom, NOTHING};
use super::heap::Field;
use super::pools::{Kind, Use};
use super::{Cell, Flow, Instance, Reached, Set};
use crate::link::outline::{Check, Node, Outline, Place, Step};
use crate::link::roles::Role;

/// How deeply separate analyses nest.
const DEEPEST: u32 = 5;
/// From this shape on, the first register holds an Array of all the arguments.
const SHAPE_OF_MANY: i64 = 10;

#[derive(Clone)]
pub struct Call {
    pub caller: FunctionId,
    pub depth: u32,
    pub(super) arguments: SmallVec<[Cell; MAX_ARGUMENTS]>,
    /// No other call has it.
    pub(super) result: Cell,
}

#[derive(Default)]
pub struct Calls {
    /// By function, and by call if it is analysed separately.
    instances: FxHashMap<(FunctionId, Option<Cell>), Rc<Instance>>,
    resumed: Option<Cell>,
}

impl Call {
    /// The same call with other leading arguments.
    pub(super) fn with(&self, leading: &[Cell]) -> Call {
        let mut call = self.clone();
        call.arguments[..leading.len()].copy_from_slice(leading);
        call
    }
}

impl<'a> Flow<'a> {
    fn with_outline(
        &mut self,
        function: FunctionId,
        cause: Option<FunctionId>,
        task: impl FnOnce(&mut Flow<'a>, Rc<Outline>) + 'a,
    ) {
        self.findings.functions.entry(function).or_insert_with(|| Reached { cause, ..Reached::default() });
        match self.outlines.get(&function) {
            Some(outline) => task(self, Rc::clone(outline)),
            None => {
                let later = move |flow: &mut Flow<'a>| task(flow, Rc::clone(&flow.outlines[&function]));
                self.waiting.entry(function).or_default().push(Box::new(later));
            }
        }
    }

    fn instance(&mut self, function: FunctionId, outline: Rc<Outline>, call: Option<&Call>) -> Rc<Instance> {
        let role = self.functions.traits(function).role;
        let separate = call.filter(|call| matches!(role, Role::Separate | Role::Allocates) && call.depth < DEEPEST);
        let key = (function, separate.map(|call| call.result));
        if let Some(instance) = self.calls.instances.get(&key) {
            return Rc::clone(instance);
        }
        let (result, depth) = (self.cell(), separate.map_or(0, |call| call.depth + 1));
        (0..outline.locals).for_each(|_| _ = self.cell());
        let started = vec![false.into(); outline.steps.len()];
        let instance = Rc::new(Instance { function, outline, role, first_cell: result.0 + 1, result, depth, started });
        self.calls.instances.insert(key, Rc::clone(&instance));
        self.fork(&instance, 0);
        instance
    }

    /// Analyses the function's code with these arguments.
    pub(super) fn enter(&mut self, function: FunctionId, call: Call) {
        self.with_outline(function, Some(call.caller), move |flow, outline| {
            let instance = flow.instance(function, outline, Some(&call));
            for (index, &argument) in (0..instance.outline.parameters.len() as u32).zip(&call.arguments) {
                let parameter = Cell(instance.first_cell + index);
                match (index == 0).then(|| flow.functions.traits(function).receiver).flatten() {
                    Some(check) => flow.narrow(argument, parameter, check, true),
                    None => flow.copy(argument, parameter),
                }
            }
            flow.copy(instance.result, call.result);
        });
    }

    /// What `Resume` hands over.
    pub(super) fn resumed(&mut self) -> Cell {
        self.calls.resumed.unwrap_or_else(|| {
            let cell = self.cell();
            *self.calls.resumed.insert(cell)
        })
    }

    /// A word that is handed over as if it were a value is only ever used as a word again.
    pub(super) fn resume(&mut self, value: Cell) {
        let resumed = self.resumed();
        self.each(value, move |flow, atom| {
            flow.add(resumed, if atom == Atom::Wild { Atom::OtherInteger } else { atom })
        });
    }

    /// The function may be entered by the machine, the kernel or `Resume`.
    pub(super) fn expose(&mut self, function: FunctionId, cause: Option<FunctionId>) {
        self.with_outline(function, cause, move |flow, outline| {
            let instance = flow.instance(function, outline, None);
            for (cell, &repr) in (instance.first_cell..).zip(&instance.outline.parameters) {
                let given = if repr == Repr::Value { flow.resumed() } else { flow.only(Atom::Wild) };
                flow.copy(given, Cell(cell));
            }
        });
    }

    /// Links a function whose effect a role describes, with the rest of the runtime that it calls.
    fn link_whole(&mut self, function: FunctionId, cause: FunctionId) {
        self.with_outline(function, Some(cause), move |flow, outline| {
            if std::mem::replace(&mut flow.findings.functions[&function].whole, true) {
                return;
            }
            for step in &outline.steps {
                let callee = match *step {
                    Step::Call { callee: Node::Code(callee), .. } | Step::Expose(callee) => Some(callee),
                    Step::Mention(object) | Step::Compare((object, _)) => {
                        flow.findings.roots.insert(object);
                        let is_definition = flow.objects.base(object) == flow.objects.bases.definition;
                        flow.objects.code(object, flow.objects.slots.code).filter(|_| is_definition)
                    }
                    _ => None,
                };
                let Some((callee, traits)) = callee.map(|callee| (callee, flow.functions.traits(callee))) else {
                    continue;
                };
                if traits.role == Role::Misses {
                    flow.note_missing_handler(callee);
                } else if traits.plumbing && traits.role != Role::Allocates {
                    flow.link_whole(callee, function);
                } else {
                    // Its arithmetic is on counts and indices.
                    let integer = flow.objects.object(flow.objects.bases.integer, flow.objects.slots.lookup_class);
                    let is_arithmetic = traits.receiver == integer.map(Check::Descends);
                    let argument = if is_arithmetic { flow.integers() } else { flow.only(Atom::Wild) };
                    let mut arguments = SmallVec::from_elem(argument, MAX_ARGUMENTS);
                    if let Step::Call { arguments: nodes, .. } = step {
                        arguments = nodes.iter().map(|&node| flow.constant_node(node).unwrap_or(argument)).collect();
                    }
                    let call = Call { caller: function, depth: 0, arguments, result: flow.cell() };
                    flow.call(callee, call);
                }
            }
        });
    }

    pub(super) fn call_code(&mut self, code: Cell, call: Call) {
        let is_direct = self.cells[code.0 as usize].constant;
        self.each_or_many(code, move |flow, code| match code {
            Atom::Many(Kind::Code) => flow.share_call((Kind::Code, Use::Call), &call, 0, Flow::call_code),
            Atom::Code(function) if is_direct || call.arguments.len() < 2 => flow.call(function, call.clone()),
            Atom::Code(function) => {
                let callable = flow.narrowed(call.arguments[1], Check::Runs(function), true);
                flow.call(function, call.with(&[call.arguments[0], callable]));
            }
            Atom::AnyCode | Atom::Wild => flow.give_up(call.caller, "may call any method"),
            _ => {}
        });
    }

    pub(super) fn call(&mut self, function: FunctionId, mut call: Call) {
        let role = self.functions.traits(function).role;
        if !role.must_be_called() {
            return self.enter(function, call);
        }
        let absent = self.constant(Set::EMPTY);
        call.arguments.resize(MAX_ARGUMENTS, absent);
        let (caller, first, second, result) = (call.caller, call.arguments[0], call.arguments[1], call.result);
        match role {
            Role::Sends => self.send(call),
            Role::FindsSelector => self.find_selector(&call),
            Role::FindsEntry => self.find_entry(&call),
            Role::FindsOwnEntry => self.find_own_entry(&call),
            Role::FindsConstant => self.find_constant(&call),
            Role::Reviews => self.review(&call),
            Role::Locates => self.add(result, Atom::Any(self.objects.bases.location)),
            Role::Copies => {
                self.copy(first, result);
                self.each_known(first, caller, |flow, atom| flow.note_copy(atom));
            }
            Role::Binds => return self.bind(function, call),
            _ => {
                match role {
                    Role::Mixes => self.mix(second, caller),
                    Role::CopiesMethods => self.copy_methods(first, caller),
                    Role::Resolves => self.give_up(caller, "reads the dispatcher's caches"),
                    Role::Removes => self.give_up(caller, "removes a method"),
                    Role::ReadsSlot | Role::WritesSlot => self.access_slot(&call, role),
                    _ => {}
                }
                return self.enter(function, call);
            }
        }
        self.link_whole(function, caller);
    }

    pub(super) fn note_copy(&mut self, atom: Atom) {
        let copied = self.field(atom, Field::Copied);
        self.add(copied, atom);
    }

    /// The library's attributes are hidden slots, which a computed index is otherwise taken not to reach.
    fn access_slot(&mut self, call: &Call, role: Role) {
        let (caller, receiver, value, result) = (call.caller, call.arguments[0], call.arguments[4], call.result);
        self.each_known(call.arguments[1], caller, move |flow, entry| {
            let Atom::Object(entry) = entry else { return };
            if flow.objects.base(entry) == flow.objects.bases.method_entry {
                let place = Place::Word(
                    (flow.objects.image.word(entry, flow.objects.slots.payload) >> 1) as u32,
                    Address::NULL,
                );
                if role == Role::ReadsSlot {
                    flow.load(receiver, place, result, false)
                } else {
                    flow.store(receiver, place, value, caller)
                }
            }
        });
    }

    /// Keeps positional arguments apart, which `Arguments.bind` would pass through one Array. Its own
    /// analysis settles the keywords, and whether it returns.
    fn bind(&mut self, function: FunctionId, call: Call) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let is_set = |definition: Address, word: u32| objects.image.word(definition, word) == TRUE;
        let count = |definition: Address, word: u32| (objects.image.word(definition, word) >> 1) as usize;
        let simple =
            |&definition: &Address| count(definition, slots.post_count) == 0 && !is_set(definition, slots.spreads);
        let Some(definition) = self.constant_object(call.arguments[0]).filter(simple) else {
            return self.enter(function, call);
        };
        let (strict, shape, registers) = (call.arguments[1], call.arguments[2], &call.arguments[3..7]);
        let class = |base: Address| Check::Descends(objects.object(base, slots.lookup_class).expect("it has a class"));
        let (many, arrays) = (self.narrowed(shape, Check::Less(SHAPE_OF_MANY), false), self.cell());
        let first = registers[0];
        self.once(many, move |flow| flow.narrow(first, arrays, class(objects.bases.array), true));
        let storage = self.loaded(arrays, Place::Word(slots.storage, Address::NULL));
        let spread = self.loaded(storage, Place::Computed);

        let mut inner = Call { result: self.cell(), ..call.clone() };
        for (index, &register) in registers.iter().enumerate() {
            inner.arguments[3 + index] = self.narrowed(register, class(objects.bases.hash), true);
            self.add(inner.arguments[3 + index], NOTHING);
        }
        self.copy(arrays, inner.arguments[3]);
        let (bound, result) = (Atom::Bound(call.result), call.result);
        self.once(inner.result, move |flow| flow.add(result, bound));
        let others = self.loaded(inner.result, Place::Computed);
        self.enter(function, inner);

        let required = count(definition, slots.required_count);
        let leading = required + count(definition, slots.optional_count);
        let parameter =
            |flow: &mut Self, index: usize| flow.field(bound, Field::Word(object::FIRST_ELEMENT + index as u32));
        for index in 0..leading {
            let to = parameter(self, index);
            registers.get(index).into_iter().chain([&spread]).for_each(|&from| self.copy(from, to));
            if index < required {
                let lenient = self.narrowed(strict, Check::Truthy, false);
                self.once(lenient, move |flow| flow.add(to, NOTHING));
            } else {
                self.add(to, Atom::Immediate(UNSET));
            }
        }
        let takes_rest = is_set(definition, slots.takes_rest);
        if takes_rest {
            let (rest, storage) =
                (Atom::Made(objects.bases.array, Some(result)), Atom::Made(objects.bases.storage, Some(result)));
            for &from in registers.iter().skip(leading).chain([&spread]) {
                self.store_in(storage, Place::Computed, from);
            }
            let words = [(object::EXTENSION, self.only(NOTHING)), (slots.storage, self.only(storage))];
            for (word, from) in words.into_iter().chain([slots.size, slots.start].map(|word| (word, self.integers()))) {
                self.store_in(rest, Place::Word(word, Address::NULL), from);
            }
            let to = parameter(self, leading);
            self.add(to, rest);
        }
        let keywords =
            objects.object(definition, slots.keyword_names).map_or(0, |names| count(names, object::CAPACITY));
        for index in (leading + usize::from(takes_rest)..).take(keywords + 1) {
            let to = parameter(self, index);
            self.copy(others, to);
        }
    }
}
