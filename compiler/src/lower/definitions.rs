//! Constants, and the statements that define methods and classes.

use solder_parfait::layout::{UNSET, object, small_integer};
use solder_parfait::{Address, ClassId};
use solder_risc::{Callee, Repr};
use solder_sol::{BodyId, BodyKind, Expr, Name, Sol};

use super::values::Val;
use super::{Mode, Unit};
use crate::facts::has_fixed_nesting;
use crate::world::binding::module_body;
use crate::world::{ConstantValue, FunctionKey, World};

const SITE: &str = "Parfait::ConstantSite";

impl<'a> Unit<'a, '_> {
    /// A constant that needs no computing.
    pub(super) fn literal_constant(&mut self, value: ConstantValue, from_library: bool) -> Option<Val> {
        Some(match value {
            ConstantValue::Class(class) => self.class(class),
            ConstantValue::Integer(number) => self.any_integer(number),
            ConstantValue::Float(number) => self.float(number),
            ConstantValue::Symbol(name) => self.symbol(name, from_library),
            ConstantValue::Computed(..) => return None,
        })
    }

    /// A library constant, which is computed when first needed. The boot needs them all.
    fn computed_constant(&mut self, body: BodyId, assignment: u32) -> Option<Val> {
        let entry = self.world().constant_entries[&assignment];
        let word = self.world().space.slot("Parfait::ConstantEntry", "constant_value");
        let bits = self.world().space.image.word(entry, word);
        if self.world().booted && bits != UNSET {
            return Some(self.image_value(bits));
        }
        let entry = self.builder.object(entry);
        self.cached(entry, word, |unit| {
            let function = unit.shared.world.function(FunctionKey::Initializer(body, assignment));
            Some(unit.emit_call(Callee::Direct(function), &[], Repr::Value).into())
        })
    }

    fn image_value(&mut self, bits: i64) -> Val {
        let space = &self.world().space;
        if bits & 1 == 1 {
            return self.integer(bits >> 1);
        }
        if bits & solder_parfait::layout::IMMEDIATE_MASK != 0 {
            return self.builder.immediate(bits).into();
        }
        let address = Address(bits as u64);
        if space.image.word(address, object::TYPE) != space.type_of(self.world().core.float).object.bits() {
            return self.object(address);
        }
        let bytes = space.image.slice(address.plus(space.layout().float_offset()), 8);
        self.float(f64::from_le_bytes(bytes.try_into().expect("a double has eight bytes")))
    }

    pub(super) fn read_constant(&mut self, expression: &'a Expr, scope: Option<&'a Expr>, name: Name) -> Option<Val> {
        let body = self.activation().body;
        self.mark(expression.line);
        if self.activation().library {
            let nesting = self.world().library_nesting(self.sol, body);
            match self.world().library_constant(self.sol, &nesting, expression) {
                Some(ConstantValue::Computed(body, assignment)) => return self.computed_constant(body, assignment),
                Some(value) => return self.literal_constant(value, true),
                None => {}
            }
        } else if self.mode == Mode::Optimised
            && let Some(value) = self.settled_constant(expression)
        {
            return Some(value);
        }
        let owner = match scope {
            Some(scope) => Some(self.operand(scope)?),
            // A constant that the library lacks may be the program's, or an error when it is reached.
            None if self.activation().library => Some(self.class(self.world().core.object)),
            None => None,
        };
        self.mark(expression.line);
        let symbol = self.symbol(name, false);
        if owner.is_none() && !has_fixed_nesting(self.sol, body) {
            let scope = self.scope(self.current);
            return self.helper("Constants", "lexical", &[scope, symbol]);
        }
        // Each copy of a method may ask another class, as in `self.class::NAME`.
        let site = match owner.is_some() && self.mode == Mode::Optimised && self.repeated && !self.cold {
            true => constant_site(self.sol, self.shared.world, name, None),
            false => self
                .shared
                .world
                .site(expression.id, |world| constant_site(self.sol, world, name, owner.is_none().then_some(body))),
        };
        let site = self.typed_object(site, self.library_type(SITE));
        match owner {
            Some(owner) => self.helper("Constants", "scoped", &[site, owner]),
            None => self.cached(site.value, self.world().space.slot(SITE, "site_value"), |unit| {
                unit.helper("Constants", "resolve", &[site])
            }),
        }
    }

    /// The value of a constant whose one assignment is sure to have run.
    pub(super) fn settled_constant(&mut self, expression: &Expr) -> Option<Val> {
        let plan = self.shared.plan;
        let foreseen = plan.constant(self.sol, self.world(), self.activation().body, expression)?;
        foreseen.settled.filter(|&epoch| epoch <= self.activation().epoch)?;
        let value = match foreseen.value {
            ConstantValue::Computed(body, assignment) if crate::world::in_library(self.sol, body) => {
                self.computed_constant(body, assignment)?
            }
            value => self.literal_constant(value, false)?,
        };
        for name in foreseen.names {
            let symbol = self.shared.world.symbol(self.sol, name, false);
            self.shared.world.space.set(
                "Symbol",
                symbol,
                "foreseen_assignments",
                small_integer(plan.assignments_of(name).into()),
            );
        }
        Some(value)
    }

    /// A value, or `UNSET` for an expression that is not there.
    fn optional_operand(&mut self, expression: Option<&'a Expr>) -> Option<Val> {
        expression.map_or(Some(self.unset()), |expression| self.operand(expression))
    }

    pub(super) fn assign_constant(
        &mut self,
        expression: &Expr,
        scope: Option<&'a Expr>,
        name: Name,
        value: &'a Expr,
    ) -> Option<Val> {
        if self.activation().library {
            if !self.world().constant_entries.contains_key(&expression.id) {
                return Some(self.fault("the library assigns constants only directly in a class body"));
            }
            return self.computed_constant(self.activation().body, expression.id);
        }
        let (owner, value) = (self.optional_operand(scope)?, self.operand(value)?);
        self.mark(expression.line);
        self.isolate_assignment("set_constant", value)?;
        if let Some(&foreseen) = self.shared.plan.folded.get(&expression.id).filter(|_| self.shared.hints.is_some()) {
            let operands = [value, self.literal_constant(foreseen, false)?, self.symbol(name, false)];
            self.helper("Assumptions", "confirm_number", &operands)?;
        }
        let operands = [self.scope(self.current), owner, self.symbol(name, false), value];
        self.helper("Constants", "assign", &operands)?;
        Some(value)
    }

    /// The Definition of a body, to be run by the runtime.
    pub(super) fn definition(&mut self, body: BodyId) -> Val {
        let definition = self.shared.world.definition(self.sol, body, None);
        self.object(definition)
    }

    pub(super) fn define_method(
        &mut self,
        expression: &Expr,
        singleton: Option<&'a Expr>,
        body: BodyId,
    ) -> Option<Val> {
        if self.activation().library {
            return Some(self.fault("the library defines methods only directly in a class body"));
        }
        let object = self.optional_operand(singleton)?;
        self.mark(expression.line);
        let operands = [self.scope(self.current), self.definition(body), object];
        match singleton {
            Some(_) => self.helper("Methods", "define_singleton", &operands),
            None => self.helper("Methods", "define", &operands[..2]),
        }
    }

    pub(super) fn open_class(
        &mut self,
        expression: &Expr,
        scope: Option<&'a Expr>,
        superclass: Option<&'a Expr>,
        body: BodyId,
    ) -> Option<Val> {
        if self.activation().library {
            return self.run_library_body(body);
        }
        let (owner, superclass) = (self.optional_operand(scope)?, self.optional_operand(superclass)?);
        self.mark(expression.line);
        let opening = self.shared.plan.openings.get(&expression.id);
        let planned = opening.map_or(self.nil(), |opening| self.class(opening.class));
        let (scope, name) = (self.scope(self.current), self.symbol(self.sol.body(body).name, false));
        let mut opened = match self.sol.body(body).kind {
            BodyKind::Module => self.helper("Classes", "open_module", &[scope, owner, name, planned])?,
            _ => self.helper("Classes", "open_class", &[scope, owner, name, superclass, planned])?,
        };
        if let Some(opening) = opening {
            opened = self.confirm_class(opened, opening.class)?;
            if let Some(grown) = opening.new_type {
                let grown = self.object(self.world().space.type_of(grown).object);
                self.helper("Classes", "adopt_type", &[grown])?;
            }
        }
        self.run_class_body(opened, body)
    }

    pub(super) fn open_singleton(&mut self, expression: &Expr, object: &'a Expr, body: BodyId) -> Option<Val> {
        if self.activation().library {
            return self.run_library_body(body);
        }
        let object = self.operand(object)?;
        self.mark(expression.line);
        let singleton = self.helper("Classes", "shown_singleton", &[object])?;
        self.run_class_body(singleton, body)
    }

    fn run_class_body(&mut self, opened: Val, body: BodyId) -> Option<Val> {
        let definition = self.shared.world.description(self.sol, body, None);
        let operands = [opened, self.scope(self.current), self.object(definition)];
        let scope = self.helper("Classes", "enter", &operands)?;
        let function = self.shared.world.function(FunctionKey::Entry(body, None));
        Some(self.emit_call(Callee::Direct(function), &[opened.value, scope.value], Repr::Value).into())
    }

    fn run_library_body(&mut self, body: BodyId) -> Option<Val> {
        let operands = [self.class(self.world().owners[&body]).value, self.nil().value];
        let function = self.shared.world.function(FunctionKey::Entry(body, None));
        Some(self.emit_call(Callee::Direct(function), &operands, Repr::Value).into())
    }

    /// Tells the runtime which class the `Struct.new` or `Data.define` that follows is to give.
    pub(super) fn expect_record(&mut self, expression: &Expr) -> Option<ClassId> {
        let planned = self.shared.plan.openings.get(&expression.id)?.class;
        let class = self.class(planned);
        self.helper("Classes", "expect_record", &[class]);
        Some(planned)
    }
}

fn constant_site(sol: &Sol, world: &mut World, name: Name, body: Option<BodyId>) -> Address {
    let mut slots = vec![("site_name", world.symbol(sol, name, false).bits()), ("site_value", UNSET)];
    let around = body.and_then(|body| module_body(sol, body));
    slots.extend(around.map(|around| ("site_body", world.description(sol, around, None).bits())));
    world.space.make(SITE, &slots)
}
