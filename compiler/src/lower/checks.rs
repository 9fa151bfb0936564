//! In a checked build, tests what the library's primitives take on trust. `parfait/lib/checked/` has the tests.

use solder_parfait::ClassId;
use solder_risc::Value;

use super::Unit;
use super::values::Val;

impl Unit<'_, '_> {
    /// Calls `Parfait::Checks.name`, except from the collector and others that have no stack for it.
    pub(super) fn check_primitive(&mut self, name: &str, operands: &[Val]) {
        let speculates = || self.world().signatures.get(&self.activation().body).is_some_and(|it| it.speculates);
        if self.shared.checked && self.builder.function.checks_stack && self.activation().library && !speculates() {
            self.shared.checking = true;
            self.helper("Checks", name, operands);
            self.shared.checking = false;
        }
    }

    pub(super) fn check_slot(&mut self, object: Value, class: ClassId, word: u32) {
        let space = &self.world().space;
        // The member of a program's Struct is reached behind a test of its Type.
        let is_checked = self.shared.checked && space.class(class).library;
        let Some(name) = is_checked.then(|| space.slot_name(class, word)).flatten() else { return };
        // Classes that have the same slot in the same place share its accessor.
        let declares = |&id: &ClassId| space.class(id).slots.iter().any(|slot| slot == name);
        let mut declarers = space.class_ids().filter(declares).filter(|&id| space.find_slot(id, name) == Some(word));
        let first = declarers.next().unwrap_or(class);
        let declarer = if declarers.next().is_some() { space.library_class("BasicObject") } else { first };
        let declarer = self.class(declarer);
        self.check_primitive("slot", &[object.into(), declarer]);
    }
}
