//! In a program that mentions Ractor, has `Parfait::Isolation` check each use of shared state.

use solder_parfait::layout::NIL;
use solder_sol::{BUILT_IN_ROOT, Expr, Kind, Name};

use super::Unit;
use super::values::{Known, Val};
use crate::world::{ConstantValue, View, in_library};

impl Unit<'_, '_> {
    /// The built-in libraries stand for C extensions, whose own state is no concern of a program's.
    fn is_isolated(&self) -> bool {
        let file = self.sol.file(self.sol.body(self.activation().body).file);
        self.shared.wariness.isolates && !file.library && !file.path.starts_with(BUILT_IN_ROOT)
    }

    fn check(&mut self, name: &str, operands: &[Val]) -> Option<()> {
        self.helper("Isolation", name, operands).map(drop)
    }

    fn fresh_cell(&mut self) -> Val {
        let cell = self.shared.world.space.cell(NIL);
        self.object(cell)
    }

    pub(super) fn isolate_global(&mut self, name: Name) -> Option<()> {
        if !self.is_isolated() {
            return Some(());
        }
        let name = self.symbol(name, false);
        self.check("global", &[name])
    }

    pub(super) fn isolate_runtime_call(&mut self, name: Name, operands: &[Val]) -> Option<()> {
        let shared = matches!(self.text(name), "class_variable" | "set_class_variable");
        if shared && self.is_isolated() { self.check("class_variable", &operands[..2]) } else { Some(()) }
    }

    /// `name` is `set_variable` with the object, or `set_constant` with the value.
    pub(super) fn isolate_assignment(&mut self, name: &str, subject: Val) -> Option<()> {
        if self.is_isolated() { self.check(name, &[subject]) } else { Some(()) }
    }

    pub(super) fn isolate_variable(&mut self, name: Name, value: Val) -> Option<Val> {
        if self.is_isolated() { self.isolate_attribute(self.self_value(), name, value) } else { Some(value) }
    }

    /// An attribute is checked whoever sends it, as its generic code is.
    pub(super) fn isolate_attribute(&mut self, object: Val, name: Name, value: Val) -> Option<Val> {
        if self.may_be_shared(object) {
            let operands = [value, self.fresh_cell(), object, self.symbol(name, false)];
            self.check("variable", &operands)?;
        }
        Some(value)
    }

    pub(super) fn isolate_attribute_assignment(&mut self, object: Val) -> Option<()> {
        if self.may_be_shared(object) { self.check("set_variable", &[object]) } else { Some(()) }
    }

    /// Only modules and Ractors are both shared and changeable.
    fn may_be_shared(&self, object: Val) -> bool {
        let world = self.world();
        let is_shared = |base| {
            let inherits = |name| world.space.inherits(world.class_of(base), world.space.library_class(name));
            inherits("Module") || inherits("Ractor")
        };
        self.shared.wariness.isolates && !matches!(object.known, Known::Type(base) if !is_shared(base))
    }

    pub(super) fn isolate_constant(&mut self, mention: &Expr, value: Val) -> Option<Val> {
        let Kind::Constant { scope, name } = &mention.kind else { return Some(value) };
        if !self.is_isolated() {
            return Some(value);
        }
        let (plan, world, body) = (self.shared.plan, self.world(), self.activation().body);
        let nesting = plan.nesting(self.sol, body).unwrap_or_default();
        let found =
            match scope.as_ref().map(|scope| plan.constant(self.sol, world, body, scope).map(|outer| outer.value)) {
                None => world.lexical_constant(nesting, *name, View::Planned),
                Some(Some(ConstantValue::Class(outer))) => world.inherited_constant(outer, *name, View::Planned),
                Some(_) => None,
            };
        // Of the values that are known here, only some of the library's can change, such as `ARGV`.
        let from_library = matches!(found, Some((_, ConstantValue::Computed(body, _))) if in_library(self.sol, body));
        if self.constant(value).is_some() && !from_library {
            return Some(value);
        }
        let owner = found.map_or(world.core.object, |(owner, _)| owner);
        let lexical = self.boolean(scope.is_none() && nesting.contains(&owner));
        let operands = [value, self.fresh_cell(), self.class(owner), self.symbol(*name, false), lexical];
        self.check("constant", &operands)?;
        Some(value)
    }
}
