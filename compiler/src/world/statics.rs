//! The image objects that generated code refers to: Definitions, Selectors, Locations and sites.

use solder_parfait::layout::{IMMEDIATE_MASK, NIL, TRUE, UNSET, small_integer};
use solder_parfait::{Address, ClassId, boolean};
use solder_risc::Constant;
use solder_sol::{BodyId, BodyKind, Name, Parameter, Parameters, Sol};

use super::*;

/// How a site looks its name up. See `Parfait::Selector`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Public,
    Function,
    Bare,
    Library,
    Super(ClassId),
}

const DEFINITION: &str = "Parfait::Definition";
const SELECTOR: &str = "Parfait::Selector";

impl World {
    pub fn symbol(&mut self, sol: &Sol, name: Name, from_library: bool) -> Address {
        let text = sol.names.text(name);
        self.space.symbol(text, from_library && is_hidden(text))
    }

    fn word_symbol(&mut self, text: &str) -> i64 {
        self.space.symbol(text, false).bits()
    }

    /// Whether programs can never see this class or its instances' methods by name.
    pub fn is_internal(&self, id: ClassId) -> bool {
        let class = self.space.class(id);
        class.library && class.name.trim_start_matches("#<Class:").starts_with("Parfait")
    }

    /// Whether any send can reach a library method through the method table.
    pub(super) fn needs_entry(&self, sol: &Sol, id: ClassId, name: Name, method: Method) -> bool {
        let raw = matches!(method.implementation, Implementation::Body(body) if self.signatures.contains_key(&body));
        let called_directly = is_hidden(sol.names.text(name)) && self.sole_hidden(name).is_some();
        // Without this, a helper module's methods would make all that they call part of every program.
        let helper =
            self.is_internal(id) && self.is_module_singleton(id) && !binding::is_protocol(sol.names.text(name));
        !raw && !called_directly && (!helper || self.passed_around(sol, id))
    }

    pub fn is_module_singleton(&self, id: ClassId) -> bool {
        matches!(self.space.class(id).kind, ClassKind::Singleton(of) if self.space.class(of).kind == ClassKind::Module)
    }

    /// The runtime's own modules are only ever named in calls. Others may be held in variables.
    fn passed_around(&self, sol: &Sol, id: ClassId) -> bool {
        self.module(id).stock.methods.values().any(|method| match method.implementation {
            Implementation::Body(body) => {
                let path = &sol.file(sol.body(body).file).path;
                !["runtime/", "heap/", "support/", "language/"].iter().any(|folder| path.contains(folder))
            }
            _ => false,
        })
    }

    pub(super) fn method_entry(&mut self, sol: &Sol, owner: ClassId, name: Name, method: Method) -> Address {
        let (definition, payload) = self.identity(sol, method.implementation);
        let visibility = match method.visibility {
            _ if is_hidden(sol.names.text(name)) => "public",
            Visibility::Public => "public",
            Visibility::Protected => "protected",
            Visibility::Private => "private",
        };
        let slots = [
            ("definition", definition),
            ("payload", payload),
            ("entry_name", self.symbol(sol, name, true).bits()),
            // CRuby defines each of its core aliases by itself.
            ("original_name", self.symbol(sol, name, true).bits()),
            ("entry_owner", self.space.class(owner).object.bits()),
            ("home", self.space.class(method.home).object.bits()),
            ("visibility", self.word_symbol(visibility)),
        ];
        self.space.make("Parfait::MethodEntry", &slots)
    }

    /// The `definition` and `payload` of the MethodEntries that have this implementation.
    pub fn identity(&mut self, sol: &Sol, implementation: Implementation) -> (i64, i64) {
        let mut native =
            |name: &str, arity: i64| self.native(sol, "Methods", name, arity).expect("the runtime has it").bits();
        match implementation {
            Implementation::Body(body) => (self.definition(sol, body, None).bits(), NIL),
            Implementation::Reader(name) => (native("read_attribute", 0), self.symbol(sol, name, false).bits()),
            Implementation::Writer(name) => (native("write_attribute", 1), self.symbol(sol, name, false).bits()),
            Implementation::SlotReader(word) => (native("read_slot", 0), small_integer(word.into())),
            Implementation::SlotWriter { word, checks_frozen } => {
                (native(if checks_frozen { "write_slot" } else { "write_hidden_slot" }, 1), small_integer(word.into()))
            }
            Implementation::Undefined => (NIL, self.word_symbol("undefined")),
        }
    }

    /// The Definition of a body, with its code. A block has one for each contour that it is compiled for.
    pub fn definition(&mut self, sol: &Sol, body: BodyId, contour: Option<ContourId>) -> Address {
        let definition = self.description(sol, body, contour);
        let key = FunctionKey::Entry(body, contour);
        if self.space.get(DEFINITION, definition, "code") == NIL {
            let function = self.function(key);
            self.space.set(DEFINITION, definition, "code", UNSET);
            self.space.image.set_code(definition, self.space.slot(DEFINITION, "code"), function.0);
        }
        definition
    }

    /// The Definition of a body, for those who will not call it.
    pub fn description(&mut self, sol: &Sol, id: BodyId, contour: Option<ContourId>) -> Address {
        if let Some(&definition) = self.definitions.get(&(id, contour)) {
            return definition;
        }
        let body = sol.body(id);
        let library = in_library(sol, id);
        let kind = match body.kind {
            BodyKind::File => "file",
            BodyKind::Class => "class",
            BodyKind::Module => "module",
            BodyKind::SingletonClass => "singleton_class",
            BodyKind::Method => "method",
            BodyKind::Block => "block",
        };
        let name = match body.kind {
            BodyKind::File => self.word_symbol("<top (required)>"),
            _ => self.symbol(sol, body.name, library).bits(),
        };
        let enclosing = body.parent.filter(|_| body.kind == BodyKind::Block && !library);
        let prefix = self.owners.get(&id).filter(|_| library).map(|&home| match self.space.class(home).kind {
            ClassKind::Singleton(of) => format!("{}.", self.space.class(of).name),
            _ => format!("{}#", self.space.class(home).name),
        });
        let slots = [
            ("body_kind", self.word_symbol(kind)),
            ("body_name", name),
            ("enclosing", enclosing.map_or(NIL, |parent| self.description(sol, parent, None).bits())),
            (
                "source_path",
                if library { NIL } else { self.space.string(sol.file(body.file).path.as_bytes(), 1).bits() },
            ),
            ("generic_definition", contour.map_or(NIL, |_| self.description(sol, id, None).bits())),
            ("source_line", small_integer(body.line.into())),
            ("in_library", boolean(library)),
            ("library_prefix", prefix.map_or(NIL, |prefix| self.space.name_string(&prefix).bits())),
        ];
        let definition = self.space.make(DEFINITION, &slots);
        self.describe_parameters(sol, definition, &body.parameters, library);
        self.definitions.insert((id, contour), definition);
        definition
    }

    fn describe_parameters(&mut self, sol: &Sol, definition: Address, parameters: &Parameters, library: bool) {
        let named = |kind: &'static str| move |parameter: &Parameter| (kind, parameter.name.filter(|_| !library));
        let mut list: Vec<(&str, Option<Name>)> = parameters.required.iter().map(named("req")).collect();
        list.extend(parameters.optional.iter().map(named("opt")));
        list.extend(parameters.rest.iter().map(named("rest")));
        list.extend(parameters.forwards.then_some(("rest", None)));
        list.extend(parameters.post.iter().map(named("req")));
        for (required, kind) in [(true, "keyreq"), (false, "key")] {
            let keywords = parameters.keywords.iter().filter(|keyword| keyword.required == required);
            list.extend(keywords.map(|keyword| (kind, Some(keyword.name))));
        }
        list.extend(parameters.keyword_rest.iter().map(named("keyrest")));
        list.extend(parameters.refuses_keywords.then_some(("nokey", None)));
        list.extend(parameters.block.iter().filter(|_| !library).map(named("block")));

        let mut pairs = Vec::new();
        for (kind, name) in list {
            pairs.extend([self.word_symbol(kind), name.map_or(NIL, |name| self.symbol(sol, name, false).bits())]);
        }
        let names: Vec<i64> =
            parameters.keywords.iter().map(|keyword| self.symbol(sol, keyword.name, false).bits()).collect();
        let required: Vec<i64> = parameters.keywords.iter().map(|keyword| boolean(keyword.required)).collect();
        let count = |list: &[Parameter]| small_integer(list.len() as i64);
        let slots = [
            ("parameter_list", self.space.list(&pairs).bits()),
            ("required_count", count(&parameters.required)),
            ("optional_count", count(&parameters.optional)),
            ("takes_rest", boolean(parameters.rest.is_some() || parameters.forwards)),
            ("post_count", count(&parameters.post)),
            ("keyword_names", self.space.list(&names).bits()),
            ("keywords_required", self.space.list(&required).bits()),
            ("takes_keyword_rest", boolean(parameters.keyword_rest.is_some())),
            ("refuses_keywords", boolean(parameters.refuses_keywords)),
            ("spreads", boolean(parameters.spreads)),
        ];
        for (slot, bits) in slots {
            self.space.set(DEFINITION, definition, slot, bits);
        }
    }

    /// A Definition whose code is a `signature` method with the generic convention.
    pub fn native(&mut self, sol: &Sol, module: &str, name: &str, arity: i64) -> Option<Address> {
        let Implementation::Body(body) = self.helper(sol, module, name)?.implementation else { return None };
        if let Some(&definition) = self.natives.get(&body) {
            return Some(definition);
        }
        let slots =
            [("body_kind", self.word_symbol("method")), ("body_name", self.word_symbol(name)), ("in_library", TRUE)];
        let definition = self.space.make(DEFINITION, &slots);
        let any = Parameter { name: None, index: 0 };
        let required = vec![any; if arity < 0 { !arity } else { arity } as usize];
        let parameters = Parameters { required, rest: (arity < 0).then_some(any), ..Parameters::default() };
        self.describe_parameters(sol, definition, &parameters, true);
        let function = self.function(FunctionKey::Direct(body, None));
        self.space.image.set_code(definition, self.space.slot(DEFINITION, "code"), function.0);
        self.natives.insert(body, definition);
        Some(definition)
    }

    pub fn selector(&mut self, symbol: Address, style: Style) -> Address {
        let (text, after) = match style {
            Style::Public => ("public", NIL),
            Style::Function => ("function", NIL),
            Style::Bare => ("bare", NIL),
            Style::Library => ("library", NIL),
            Style::Super(after) => ("super", self.space.class(after).object.bits()),
        };
        let style = self.word_symbol(text);
        let matches = |&selector: &Address| {
            self.space.get(SELECTOR, selector, "selector_style") == style
                && self.space.get(SELECTOR, selector, "after_module") == after
        };
        if let Some(selector) = self.selectors(symbol).into_iter().find(matches) {
            return selector;
        }
        let slots = [("selector_name", symbol.bits()), ("selector_style", style), ("after_module", after)];
        let selector = self.space.make(SELECTOR, &slots);
        self.forget_lines(selector);
        self.space.link(("Symbol", symbol, "selectors"), (SELECTOR, selector, "next_selector"));
        selector
    }

    fn selectors(&self, symbol: Address) -> Vec<Address> {
        let object = |bits: i64| (bits != NIL).then_some(Address(bits as u64));
        let first = object(self.space.get("Symbol", symbol, "selectors"));
        std::iter::successors(first, |&selector| object(self.space.get(SELECTOR, selector, "next_selector"))).collect()
    }

    fn forget_lines(&mut self, selector: Address) {
        let no_lines = self.space.variable(self.space.library_class(SELECTOR), "@no_lines");
        self.space.set(SELECTOR, selector, "cache_lines", self.space.image.word(no_lines, 1));
        self.space.set(SELECTOR, selector, "cache_mask", small_integer(0));
    }

    /// Fits an image that the interpreter has run on for linking. Its caches hold the interpreter's addresses.
    pub fn finish_boot(&mut self) {
        for symbol in self.space.adopt_symbols() {
            self.selectors(symbol).into_iter().for_each(|selector| self.forget_lines(selector));
        }
        // The index would keep every Symbol. It is made again when it is needed.
        ["@index", "@indexed", "@count"]
            .into_iter()
            .for_each(|name| self.space.set_variable("Parfait::Symbols", name, NIL));
        self.booted = true;
    }

    pub fn location(&mut self, sol: &Sol, body: BodyId, line: u32, inlined_at: Address) -> Address {
        if let Some(&location) = self.locations.get(&(body, line, inlined_at)) {
            return location;
        }
        let slots = [
            ("location_body", self.description(sol, body, None).bits()),
            ("location_line", small_integer(line.into())),
            ("inlined_at", if inlined_at == Address::NULL { NIL } else { inlined_at.bits() }),
        ];
        let location = self.space.make("Parfait::Location", &slots);
        self.locations.insert((body, line, inlined_at), location);
        location
    }

    /// The object that belongs to an expression, made on first use.
    pub fn site(&mut self, expression: u32, make: impl FnOnce(&mut World) -> Address) -> Address {
        self.sites.get(&expression).copied().unwrap_or_else(|| {
            let site = make(self);
            self.sites.insert(expression, site);
            site
        })
    }

    /// The base Type of a computed library constant's value, if the compiler made that Type.
    pub fn type_of_constant(&self, assignment: u32) -> Option<TypeId> {
        let bits = self.space.get("Parfait::ConstantEntry", self.constant_entries[&assignment], "constant_value");
        if bits & 1 == 1 {
            return Some(self.core.integer);
        }
        let object = Address(bits as u64);
        let own_type =
            (bits != UNSET && bits & IMMEDIATE_MASK == 0).then(|| Address(self.space.image.word(object, 0) as u64))?;
        let base = self.space.get("Parfait::Type", own_type, "base");
        self.space.type_ids().find(|&id| self.space.type_of(id).object.bits() == base)
    }

    /// The value of each library constant that the boot has computed, by the address of its word.
    pub fn computed_constants(&self) -> FxHashMap<Address, Constant> {
        let (space, word) = (&self.space, self.space.slot("Parfait::ConstantEntry", "constant_value"));
        let constant = |&entry: &Address| {
            let bits = Some(space.image.word(entry, word)).filter(|&bits| bits != UNSET)?;
            let object = Address(bits as u64);
            let constant = if bits & IMMEDIATE_MASK != 0 {
                Constant::Bits(bits)
            } else if space.image.word(object, 0) == space.type_of(self.core.float).object.bits() {
                let double = space.image.slice(object.plus(space.layout().float_offset()), 8);
                Constant::BoxedFloat(object, u64::from_le_bytes(double.try_into().expect("it has eight bytes")))
            } else {
                Constant::Data(object)
            };
            Some((entry.plus(space.layout().offset(word)), constant))
        };
        self.constant_entries.values().filter_map(constant).collect()
    }

    pub fn global(&mut self, sol: &Sol, name: Name) -> Address {
        let symbol = self.symbol(sol, name, false);
        if self.space.get("Symbol", symbol, "global_cell") == NIL {
            let cell = self.space.make("Parfait::Global", &[("global_name", symbol.bits())]);
            self.space.set("Symbol", symbol, "global_cell", cell.bits());
        }
        Address(self.space.get("Symbol", symbol, "global_cell") as u64)
    }
}
