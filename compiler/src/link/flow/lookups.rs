//! Which methods and constants a name reaches.
//!
//! The image's are looked up by class. Those that a program adds, and those of the modules that it
//! mixes in, are taken to apply to any receiver, unless a class is known to own them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use solder_parfait::layout::{TRUE, object};
use solder_parfait::{Address, ClassKind};
use solder_risc::FunctionId;

use super::atoms::{Atom, NOTHING};
use super::calls::Call;
use super::heap::Field;
use super::pools::{Kind, Use};
use super::sets::Set;
use super::{Cell, Flow};
use crate::link::objects::Objects;
use crate::link::outline::Check;
use crate::link::roles::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selector {
    /// `None` if it is computed.
    pub name: Option<Address>,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Style {
    Public,
    Function,
    Library,
    /// `super`, or a style that is not known. Without a module, it may reach any ancestor's.
    After(Option<Address>),
}

/// What a lookup does for some receivers. Several may apply.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Entry(Address),
    Missing,
    /// What the program adds comes first.
    Open,
    /// The receiver is a module that is made at run time, and so has the class methods of others.
    NewModule,
    /// They are of several classes.
    Pooled(Kind),
    Unknown,
}

/// The cells of what a program adds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Installed,
    /// Those installed under this name, or under a computed one.
    InstalledAs(Option<Address>),
    Mixed,
    /// The modules whose methods have been copied to a new one.
    Copied,
    /// The entries that this name may reach besides those of the receiver's class.
    Added(Option<Address>),
    /// The modules whose class methods one that is made at run time may have.
    Models,
    /// What they have for this Selector, and `nil` if any has nothing.
    ClassMethods(Selector),
    MissingHandler,
}

/// The receivers with each outcome.
type Partition = Rc<[(Outcome, Set)]>;
type Found<'a> = Rc<dyn Fn(&mut Flow<'a>, Cell, Atom) + 'a>;

pub struct Tables {
    /// The entry that each module has for each name.
    methods: FxHashMap<(Address, Address), Address>,
    outcomes: FxHashMap<(Address, Selector), SmallVec<[Outcome; 3]>>,
    partitions: FxHashMap<(Set, Selector), Partition>,
    /// The receivers with each outcome, for each lookup, which is known by its cell of missed receivers.
    receivers: FxHashMap<(Cell, Outcome), Cell>,
    cells: FxHashMap<Table, Cell>,
    /// The cells whose entries are put at the head of a module's list.
    installing: FxHashSet<Cell>,
    reviewed: bool,
}

impl Tables {
    pub fn of(objects: &Objects) -> Tables {
        let mut methods = FxHashMap::default();
        for module in objects.modules() {
            for entry in objects.methods(module) {
                let name = objects.object(entry, objects.slots.entry_name).expect("an entry has a name");
                methods.entry((module, name)).or_insert(entry);
            }
        }
        let (outcomes, partitions, receivers, cells, installing) = Default::default();
        Tables { methods, outcomes, partitions, receivers, cells, installing, reviewed: false }
    }
}

impl<'a> Flow<'a> {
    fn table(&mut self, table: Table) -> Cell {
        if let Some(&cell) = self.tables.cells.get(&table) {
            return cell;
        }
        let cell = self.exact_cell();
        self.tables.cells.insert(table, cell);
        if let Table::Added(name) = table {
            let mixed = self.table(Table::Mixed);
            self.each(mixed, move |flow, module| flow.add_own_entries(module, name, cell));
            self.add_installed(name, cell);
        } else if let Table::ClassMethods(selector) = table {
            let models = self.table(Table::Models);
            self.each(models, move |flow, model| {
                let is_module =
                    matches!(model, Atom::Object(object) if flow.objects.is_module(flow.objects.base(object)));
                for outcome in if is_module { flow.outcomes_for(model, selector) } else { SmallVec::new() } {
                    match outcome {
                        Outcome::Entry(entry) => flow.add(cell, Atom::Object(entry)),
                        Outcome::Missing => flow.add(cell, NOTHING),
                        _ => {}
                    }
                }
            });
        }
        cell
    }

    fn add_installed(&mut self, name: Option<Address>, to: Cell) {
        let Some(symbol) = name else {
            let installed = self.table(Table::Installed);
            return self.copy(installed, to);
        };
        let (named, computed) = (self.table(Table::InstalledAs(name)), self.table(Table::InstalledAs(None)));
        self.copy(named, to);
        if self.objects.image.word(symbol, self.objects.slots.hidden_name) == TRUE {
            return;
        }
        // The name of a writer is computed, but is always that of an attribute and `=`.
        let text = self.objects.symbol_text(symbol);
        let assigns =
            text.ends_with('=') && !text.starts_with(|first: char| first.is_ascii_punctuation() && first != '_');
        self.each(computed, move |flow, entry| {
            let definition = flow.field(entry, Field::Word(flow.objects.slots.definition));
            flow.each(definition, move |flow, definition| {
                let code = if let Atom::Object(object) = definition {
                    flow.objects.code(object, flow.objects.slots.code)
                } else {
                    None
                };
                let role = code.map(|function| flow.functions.traits(function).role);
                if assigns || !matches!(role, Some(Role::WritesSlot | Role::WritesVariable)) {
                    flow.add(to, entry);
                }
            });
        });
    }

    fn add_own_entries(&mut self, module: Atom, name: Option<Address>, to: Cell) {
        let Atom::Object(module) = module else { return };
        let entries: Vec<Address> = match name {
            Some(name) => self.tables.methods.get(&(module, name)).copied().into_iter().collect(),
            None if self.objects.is_module(self.objects.base(module)) => self.objects.methods(module).collect(),
            None => return,
        };
        self.findings.entries.extend(&entries);
        let entries = self.set_of(entries.into_iter().map(Atom::Object));
        self.add_all(to, entries);
    }

    /// Does something for each Symbol in a cell, and with `None` for computed ones.
    fn each_name(&mut self, names: Cell, caller: FunctionId, action: impl Fn(&mut Flow<'a>, Option<Address>) + 'a) {
        self.each_known(names, caller, move |flow, name| match name {
            _ if flow.object_base(name) != Some(flow.objects.bases.symbol) => {}
            Atom::Object(symbol) => action(flow, Some(symbol)),
            _ => action(flow, None),
        });
    }

    fn style_named(&self, symbol: Option<Address>, after: Option<Address>) -> Style {
        match symbol.map(|symbol| self.objects.symbol_text(symbol)).as_deref() {
            Some("public") => Style::Public,
            Some("function" | "bare") => Style::Function,
            Some("library") => Style::Library,
            _ => Style::After(after),
        }
    }

    pub(super) fn selector_at(&self, selector: Address) -> Selector {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let style = self
            .style_named(objects.object(selector, slots.selector_style), objects.object(selector, slots.after_module));
        Selector { name: objects.object(selector, slots.selector_name), style }
    }

    pub(super) fn find_selector(&mut self, call: &Call) {
        let (caller, styles, result) = (call.caller, call.arguments[2], call.result);
        self.each_name(call.arguments[1], caller, move |flow, name| {
            flow.each_name(styles, caller, move |flow, style| {
                flow.add(result, Atom::Selector(Selector { name, style: flow.style_named(style, None) }));
            });
        });
    }

    /// What the image says of a lookup from a class. The entries are kept.
    fn outcomes(&mut self, class: Address, selector: Selector) -> SmallVec<[Outcome; 3]> {
        if let Some(outcomes) = self.tables.outcomes.get(&(class, selector)) {
            return outcomes.clone();
        }
        let (objects, slots) = (self.objects, &self.objects.slots);
        let ancestors = || objects.lineage(Some(class)).flat_map(|class| objects.segment(class));
        let own = |module: Address| self.tables.methods.get(&(module, selector.name?)).copied();
        let is_core =
            |&class: &Address| objects.space.class_at(class).is_none_or(|id| objects.space.class(id).name != "Object");
        let stock = |class: Address| {
            let mut entries = objects.list(class, slots.stock_methods, slots.next_entry);
            own(class).and_then(|_| entries.find(|&entry| objects.object(entry, slots.entry_name) == selector.name))
        };
        let defined = |entry: &Address| objects.object(*entry, slots.definition).is_some();
        let sealed = (selector.style == Style::Library)
            .then(|| objects.lineage(Some(class)).take_while(is_core).find_map(stock))
            .flatten();
        let mut entries: Vec<Address> = match selector.style {
            _ if selector.name.is_none() => ancestors().flat_map(|module| objects.methods(module)).collect(),
            _ if sealed.as_ref().is_some_and(defined) => sealed.into_iter().collect(),
            Style::After(Some(after)) if ancestors().any(|module| module == after) => {
                ancestors().skip_while(|&module| module != after).skip(1).find_map(own).into_iter().collect()
            }
            Style::After(_) => ancestors().filter_map(own).collect(),
            _ => sealed.into_iter().chain(ancestors().find_map(own)).collect(),
        };
        self.findings.entries.extend(&entries);
        let is_public = |entry: &Address| {
            objects.object(*entry, slots.visibility).is_some_and(|symbol| objects.symbol_text(symbol) == "public")
        };
        let missing = match selector.style {
            _ if selector.name.is_none() || entries.is_empty() || !entries.iter().all(defined) => true,
            Style::Public => !entries.iter().all(is_public),
            style => style == Style::After(None),
        };
        entries.retain(|entry| defined(entry) && selector.name.is_some());
        let mut outcomes: SmallVec<[Outcome; 3]> = entries.into_iter().map(Outcome::Entry).collect();
        outcomes.extend(missing.then_some(Outcome::Missing));
        outcomes.extend((!sealed.as_ref().is_some_and(defined)).then_some(Outcome::Open));
        self.tables.outcomes.entry((class, selector)).or_insert(outcomes).clone()
    }

    fn outcomes_for(&mut self, receiver: Atom, selector: Selector) -> SmallVec<[Outcome; 3]> {
        let objects = self.objects;
        let Some(base) = self.base(receiver) else {
            return SmallVec::from_iter(match receiver {
                Atom::Many(kind) => Some(Outcome::Pooled(kind)),
                _ => (receiver == Atom::Wild).then_some(Outcome::Unknown),
            });
        };
        let class = objects.object(base, objects.slots.lookup_class).expect("a Type has a class");
        let mut outcomes = self.outcomes(class, selector);
        if matches!(receiver, Atom::Made(..)) && objects.is_module(base) {
            outcomes.push(Outcome::NewModule);
        }
        outcomes
    }

    fn partition(&mut self, receivers: Set, selector: Selector) -> Partition {
        if let Some(partition) = self.tables.partitions.get(&(receivers, selector)) {
            return Rc::clone(partition);
        }
        let mut groups: Vec<(Outcome, Vec<u32>)> = Vec::new();
        for member in self.sets.members(receivers) {
            for outcome in self.outcomes_for(self.atoms.get(member), selector) {
                match groups.iter_mut().find(|group| group.0 == outcome) {
                    Some(group) => group.1.push(member),
                    None => groups.push((outcome, vec![member])),
                }
            }
        }
        let partition = groups.into_iter().map(|(outcome, members)| (outcome, self.sets.of(members))).collect();
        Rc::clone(self.tables.partitions.entry((receivers, selector)).or_insert(partition))
    }

    /// Hands each entry that may be reached to `found`, with its receivers, and each `Many` that it
    /// leaves to the caller. Gives those that may reach none.
    fn look_up(&mut self, (receivers, caller): (Cell, FunctionId), selector: Selector, found: Found<'a>) -> Cell {
        let missed = self.cell();
        self.on_growth(receivers, move |flow, new| {
            for &(outcome, receivers) in flow.partition(new, selector).iter() {
                let cell = flow.receivers_with(outcome, (selector, missed, caller), &found);
                flow.add_all(cell, receivers);
            }
        });
        missed
    }

    fn receivers_with(&mut self, outcome: Outcome, lookup: (Selector, Cell, FunctionId), found: &Found<'a>) -> Cell {
        let (selector, missed, caller) = lookup;
        if outcome == Outcome::Missing {
            return missed;
        }
        if let Some(&receivers) = self.tables.receivers.get(&(missed, outcome)) {
            return receivers;
        }
        let (receivers, found) = (self.cell(), Rc::clone(found));
        self.tables.receivers.insert((missed, outcome), receivers);
        match outcome {
            Outcome::Entry(entry) => found(self, receivers, Atom::Object(entry)),
            Outcome::Pooled(kind) => found(self, receivers, Atom::Many(kind)),
            Outcome::Open => {
                let added = self.table(Table::Added(selector.name));
                self.each(added, move |flow, entry| {
                    let (reaching, found) = (flow.reaching(entry, receivers), Rc::clone(&found));
                    flow.once(reaching, move |flow| found(flow, reaching, entry));
                    let refusal = flow.refusal(entry, selector);
                    flow.once(refusal, move |flow| flow.copy(reaching, missed));
                });
            }
            Outcome::NewModule => {
                let inherited = self.table(Table::ClassMethods(selector));
                self.each(inherited, move |flow, entry| match entry {
                    NOTHING => flow.copy(receivers, missed),
                    _ => found(flow, receivers, entry),
                });
            }
            _ => self.give_up(caller, "sends to a value from raw memory"),
        }
        receivers
    }

    /// The receivers that may have an entry which the program adds or mixes in.
    fn reaching(&mut self, entry: Atom, receivers: Cell) -> Cell {
        let (owners, reaching) = (self.field(entry, Field::Word(self.objects.slots.entry_owner)), self.cell());
        self.each(owners, move |flow, owner| {
            let space = flow.objects.space;
            let is_class = |object| space.class_at(object).is_some_and(|id| space.class(id).kind == ClassKind::Class);
            match owner {
                Atom::Immediate(_) => {}
                Atom::Object(class) if is_class(class) => {
                    flow.narrow(receivers, reaching, Check::Descends(class), true)
                }
                _ => flow.copy(receivers, reaching),
            }
        });
        reaching
    }

    /// Not empty if such an entry may mark its name as undefined, or be too private.
    fn refusal(&mut self, entry: Atom, selector: Selector) -> Cell {
        let (slots, refusal) = (&self.objects.slots, self.cell());
        let definitions = self.field(entry, Field::Word(slots.definition));
        self.narrow(definitions, refusal, Check::Truthy, false);
        if matches!(selector.style, Style::Public | Style::After(_)) {
            let public = self.objects.space.find_symbol("public").expect("the library has public methods");
            let visibilities = self.field(entry, Field::Word(slots.visibility));
            self.narrow(visibilities, refusal, Check::SameObject(public), false);
        }
        refusal
    }

    pub(super) fn note_superclasses(&mut self, classes: Cell) {
        let models = self.table(Table::Models);
        self.copy(classes, models);
    }

    pub(super) fn note_missing_handler(&mut self, function: FunctionId) {
        let handler = self.table(Table::MissingHandler);
        self.add(handler, Atom::Code(function));
    }

    pub(super) fn send(&mut self, call: Call) {
        let call = Rc::new(call);
        self.each_known(call.arguments[1], call.caller, move |flow, selector| {
            let selector = match selector {
                Atom::Selector(selector) if selector.name.is_some() => selector,
                _ if flow.object_base(selector) != Some(flow.objects.bases.selector) => return,
                _ => return flow.give_up(call.caller, "sends a computed name"),
            };
            flow.send_selector(&call, selector);
        });
    }

    fn send_selector(&mut self, call: &Rc<Call>, selector: Selector) {
        let (site, missed_site) = (Rc::clone(call), Rc::clone(call));
        let found = move |flow: &mut Self, receivers: Cell, entry: Atom| match entry {
            Atom::Many(kind) => flow.share_call((kind, Use::Send(selector)), &site, 2, |flow, pool, shared| {
                flow.send_selector(&Rc::new(shared.with(&[pool])), selector);
            }),
            _ => flow.call_entry(&site, receivers, entry),
        };
        let missed = self.look_up((call.arguments[0], call.caller), selector, Rc::new(found));
        self.once(missed, move |flow| flow.call_missing(&missed_site, missed, selector));
    }

    fn call_entry(&mut self, site: &Call, receivers: Cell, entry: Atom) {
        let call = site.with(&[receivers, self.only(entry)]);
        let definitions = self.field(entry, Field::Word(self.objects.slots.definition));
        self.each_known(definitions, call.caller, move |flow, definition| {
            let objects = flow.objects;
            match definition {
                _ if flow.object_base(definition) != Some(objects.bases.definition) => {}
                Atom::Object(definition) => {
                    let variants = objects.object(definition, objects.slots.variants).into_iter().flat_map(|list| {
                        (object::FIRST_ELEMENT..objects.value_words(list))
                            .filter_map(move |word| objects.code(list, word))
                    });
                    for function in variants.chain(objects.code(definition, objects.slots.code)) {
                        flow.call(function, call.clone());
                    }
                }
                _ => flow.give_up(call.caller, "may call any method"),
            }
        });
    }

    fn call_missing(&mut self, site: &Call, receivers: Cell, selector: Selector) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let name = selector.name.map_or(Atom::Any(objects.bases.symbol), Atom::Object);
        let stand_in = Atom::Made(objects.bases.method_entry, None);
        let words = [(slots.entry_name, name), (slots.payload, Atom::Any(objects.bases.symbol))];
        for (word, value) in words.into_iter().chain([(slots.payload, stand_in)]) {
            let field = self.field(stand_in, Field::Word(word));
            self.add(field, value);
        }
        let (call, handler) = (site.with(&[receivers, self.only(stand_in)]), self.table(Table::MissingHandler));
        self.each(handler, move |flow, handler| {
            if let Atom::Code(function) = handler {
                flow.enter(function, call.clone());
            }
        });
    }

    pub(super) fn find_entry(&mut self, call: &Call) {
        let (caller, receivers, result) = (call.caller, call.arguments[0], call.result);
        self.each_known(call.arguments[1], caller, move |flow, selector| match selector {
            Atom::Selector(selector) => flow.find_entry_by((receivers, caller), selector, result),
            _ if flow.object_base(selector) == Some(flow.objects.bases.selector) => {
                flow.give_up(caller, "looks up any name")
            }
            _ => {}
        });
    }

    fn find_entry_by(&mut self, (receivers, caller): (Cell, FunctionId), selector: Selector, result: Cell) {
        let found = move |flow: &mut Self, _, entry: Atom| match entry {
            Atom::Many(kind) => {
                let connect = |flow: &mut Self, pool, entries| flow.find_entry_by((pool, caller), selector, entries);
                let entries = flow.shared(kind, Use::FindEntry(selector), connect);
                flow.copy(entries, result);
            }
            _ => flow.add(result, entry),
        };
        let missed = self.look_up((receivers, caller), selector, Rc::new(found));
        self.once(missed, move |flow| flow.add(result, NOTHING));
        if selector.name.is_none() {
            self.add(result, Atom::Any(self.objects.bases.method_entry));
        }
    }

    pub(super) fn find_own_entry(&mut self, call: &Call) {
        let (caller, modules, result) = (call.caller, call.arguments[0], call.result);
        self.add(result, NOTHING);
        self.each_name(call.arguments[1], caller, move |flow, name| {
            flow.add_installed(name, result);
            flow.each_known(modules, caller, move |flow, module| match module {
                Atom::Made(..) => {
                    let copied = flow.table(Table::Copied);
                    flow.each(copied, move |flow, original| flow.add_own_entries(original, name, result));
                }
                _ => flow.add_own_entries(module, name, result),
            });
        });
    }

    pub(super) fn find_constant(&mut self, call: &Call) {
        let (caller, names, result) = (call.caller, call.arguments[1], call.result);
        self.add(result, NOTHING);
        self.each_known(call.arguments[0], caller, move |flow, module| {
            let objects = flow.objects;
            if !flow.object_base(module).is_some_and(|base| objects.is_module(base)) {
                return;
            }
            let added = flow.field(module, Field::Word(objects.slots.first_constant));
            let Atom::Object(module) = module else { return flow.copy(added, result) };
            flow.each(added, move |flow, entry| {
                if !matches!(entry, Atom::Any(_)) {
                    flow.add(result, entry);
                }
            });
            flow.each_name(names, caller, move |flow, name| {
                for entry in objects.constants(module) {
                    if name.is_none() || objects.object(entry, objects.slots.constant_name) == name {
                        flow.findings.entries.insert(entry);
                        flow.add(result, Atom::Object(entry));
                    }
                }
            });
        });
    }

    /// An Assumption must hear of every change, and find what it did when it was made.
    pub(super) fn review(&mut self, call: &Call) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let any = self.set_of([NOTHING, Atom::Any(objects.bases.method_entry)]);
        self.add_all(call.result, any);
        self.add_installed(None, call.result);
        if std::mem::replace(&mut self.tables.reviewed, true) {
            return;
        }
        for &assumption in objects.with_base(objects.bases.assumption) {
            self.findings.roots.insert(assumption);
            let (class, selector) =
                (objects.object(assumption, slots.assumed_class), objects.object(assumption, slots.assumed_selector));
            if let Some((class, selector)) = class.zip(selector.map(|selector| self.selector_at(selector))) {
                self.outcomes(class, selector);
                self.table(Table::Added(selector.name));
            }
        }
    }

    pub(super) fn install(&mut self, entries: Cell, caller: FunctionId) {
        if !self.tables.installing.insert(entries) {
            return;
        }
        self.each_known(entries, caller, move |flow, entry| {
            // One that comes from walking a module's list is a copy with the same name, which `copy_methods` covers.
            if matches!(entry, Atom::Any(_)) || flow.object_base(entry) != Some(flow.objects.bases.method_entry) {
                return;
            }
            let (installed, names) =
                (flow.table(Table::Installed), flow.field(entry, Field::Word(flow.objects.slots.entry_name)));
            flow.add(installed, entry);
            flow.each_name(names, caller, move |flow, name| {
                let named = flow.table(Table::InstalledAs(name));
                flow.add(named, entry);
            });
        });
    }

    pub(super) fn mix(&mut self, modules: Cell, caller: FunctionId) {
        self.each_known(modules, caller, |flow, module| {
            let (objects, mixed) = (flow.objects, flow.table(Table::Mixed));
            match module {
                _ if !flow.object_base(module).is_some_and(|base| objects.is_module(base)) => {}
                Atom::Object(module) => objects.segment(module).for_each(|part| flow.add(mixed, Atom::Object(part))),
                _ => {
                    let copied = flow.table(Table::Copied);
                    flow.each(copied, move |flow, original| match original {
                        Atom::Object(original) if objects.object(original, objects.slots.parent_class).is_none() => {
                            objects.segment(original).for_each(|part| flow.add(mixed, Atom::Object(part)));
                        }
                        _ => {}
                    });
                }
            }
        });
    }

    pub(super) fn copy_methods(&mut self, modules: Cell, caller: FunctionId) {
        self.each_known(modules, caller, |flow, module| {
            if flow.object_base(module).is_some_and(|base| flow.objects.is_module(base)) {
                let copied = flow.table(Table::Copied);
                flow.add(copied, module);
                flow.note_copy(module);
                let models = flow.table(Table::Models);
                flow.add(models, module);
            }
        });
    }
}
