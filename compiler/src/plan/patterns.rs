//! What a pattern finds in a Struct or a Data whose members are known, without asking it for an Array or a Hash.

use solder_parfait::layout::object;
use solder_parfait::{ClassId, TypeId};
use solder_sol::{Expr, Kind, Name, Sol};

use super::{Plan, Record};
use crate::world::{Implementation, Method, View, World, in_library};

pub struct Parts {
    /// Where the values are. `None` if the pattern fails at its first key.
    pub words: Option<Vec<u32>>,
    /// The library's methods that CRuby would call on the way, each with the Type of its receiver.
    pub bypassed: Vec<(TypeId, Name, Method)>,
}

/// Whether a call of the runtime takes its first operand apart.
pub fn takes_apart(sol: &Sol, name: Name) -> bool {
    matches!(sol.names.text(name), "deconstruct" | "member_values")
}

impl Plan {
    pub fn record(&self, world: &World, class: ClassId) -> Option<&Record> {
        world.space.lineage(class).find_map(|class| self.records.get(&class))
    }

    /// `keys` is the literal of a Hash pattern. `None` if the library must work it out.
    pub fn parts(&self, sol: &Sol, world: &World, base: TypeId, keys: Option<&Expr>) -> Option<Parts> {
        let members = &self.record(world, world.class_of(base))?.members;
        let hash = world.space.library_type("Hash");
        let calls = match keys {
            Some(_) => &[(base, "respond_to?"), (base, "deconstruct_keys"), (hash, "key?"), (hash, "[]")][..],
            None => &[(base, "respond_to?"), (base, "deconstruct")],
        };
        let stock = |&(base, name): &(TypeId, &str)| {
            let (class, name) = (world.class_of(base), sol.names.find(name)?);
            let method = world.lookup(class, name, View::Planned, None)?;
            let Implementation::Body(body) = method.implementation else { return None };
            let is_own = world.lookup(class, name, View::Stock, None) == Some(method);
            (is_own && in_library(sol, body)).then_some((base, name, method))
        };
        let bypassed = calls.iter().map(stock).collect::<Option<_>>()?;
        let word = |key: &Name| (object::FIRST_SLOT..).zip(members).find_map(|(at, it)| (it == key).then_some(at));
        let keys = keys.map_or_else(|| Some(members.clone()), symbols_in)?;
        let is_hopeless = keys.len() > members.len() || keys.first().is_some_and(|first| word(first).is_none());
        let words = if is_hopeless { None } else { Some(keys.iter().map(word).collect::<Option<_>>()?) };
        Some(Parts { words, bypassed })
    }
}

fn symbols_in(literal: &Expr) -> Option<Vec<Name>> {
    match &literal.kind {
        Kind::Once(array) => symbols_in(array),
        Kind::Array(keys) => {
            keys.iter().map(|key| if let Kind::Symbol(name) = key.kind { Some(name) } else { None }).collect()
        }
        _ => None,
    }
}
