//! The methods of the runtime that the flow analysis does not simply follow.

use solder_parfait::ClassKind;
use solder_sol::{BodyId, BodyKind, Sol};

use crate::world::{World, in_library};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Analysed anew for each call, so that its callers' values do not mix. This only adds precision.
    Separate,
    /// As `Separate`, and it may raise, so even the dispatcher's calls of it are analysed.
    Allocates,
    /// Walks a list of methods or constants only to keep it in order, so needs none of them.
    Tends,

    /// `(receiver, selector, shape, block, arguments…)`
    Sends,
    /// Is called when a send reaches no method.
    Misses,
    /// `(Selector, name, style, after)`
    FindsSelector,
    /// `(receiver, selector)`
    FindsEntry,
    /// Fills a cache line. Only the other roles are expected to get here.
    Resolves,
    /// `(module, name)`
    FindsOwnEntry,
    /// `(module, name)`
    FindsConstant,
    /// Looks up what an Assumption is about.
    Reviews,
    /// `(module, added)`
    Mixes,
    /// `(from)`
    CopiesMethods,
    /// Uncovers methods that were overridden.
    Removes,
    /// `(definition, strict, shape, arguments…)`
    Binds,
    /// Gives an object like its argument.
    Copies,
    /// Gives a Location from a Message's Type.
    Locates,
    /// `(module, ancestor)`
    Includes,
    /// `(object, class)`, where the class is only compared with.
    Descends,
    /// `(receiver, entry)`, where the entry's payload is the word.
    ReadsSlot,
    /// `(receiver, entry, shape, block, value)`
    WritesSlot,
    WritesVariable,
}

impl Role {
    pub fn of(sol: &Sol, world: &World, body: BodyId) -> Role {
        let source = sol.body(body);
        let Some(&owner) = world.owners.get(&body).filter(|_| source.kind == BodyKind::Method && in_library(sol, body))
        else {
            return Role::Plain;
        };
        let class = match world.space.class(owner).kind {
            ClassKind::Singleton(of) => of,
            _ => owner,
        };
        let class = world.space.class(class).name.trim_start_matches("Parfait::");
        let name = sol.names.text(source.name);
        match (class, name) {
            ("Dispatch", "dispatch") => Role::Sends,
            ("Dispatch", "call_method_missing") => Role::Misses,
            ("Dispatch", "selected") => Role::FindsEntry,
            ("Dispatch", "resolve") => Role::Resolves,
            ("Selector", "find") => Role::FindsSelector,
            ("Methods", "own") => Role::FindsOwnEntry,
            ("Constants", "own") => Role::FindsConstant,
            ("Methods", "select") => Role::Reviews,
            ("Ancestry", "mix") => Role::Mixes,
            ("Copies", "copy_methods") => Role::CopiesMethods,
            ("Methods", "remove") => Role::Removes,
            ("Arguments", "bind") => Role::Binds,
            ("Objects", "copy_cell") => Role::Copies,
            ("Unwind", "location_of") => Role::Locates,
            ("Ancestry", "includes?") => Role::Includes,
            ("Objects", "descends?") => Role::Descends,
            ("Methods", "read_slot") => Role::ReadsSlot,
            ("Methods", "write_slot" | "write_hidden_slot") => Role::WritesSlot,
            ("Methods", "write_attribute") => Role::WritesVariable,
            ("Storage", "make") => Role::Allocates,
            ("Convert", "claims?" | "mismatch" | "describe" | "attempt_missing" | "float_to_long" | "overrides?") => {
                Role::Plain
            }
            ("Methods", "install" | "unlink") | ("Ancestry", "announce") => Role::Tends,
            ("Constants", "set" | "add_entry" | "christen" | "remove") => Role::Tends,
            ("Convert" | "Storage" | "ValueRuns" | "Objects" | "Procs" | "Scope" | "Sends", _)
            | ("Classes", "enter")
            | ("Class", "new" | "allocate")
            | (_, "_allocate")
            | ("Kernel", "class" | "freeze" | "dup" | "send" | "public_send" | "respond_to?")
            | ("BasicObject", "__send__")
            | ("Array", "each" | "map" | "reverse_each")
            | ("Dispatch", "send_spread" | "call_spread" | "enter" | "entry_for")
            | ("Arguments", "rest")
            | ("Methods", "define" | "define_singleton" | "from_source" | "make" | "lookup" | "duplicate" | "copy") => {
                Role::Separate
            }
            _ => Role::Plain,
        }
    }

    /// Whether the analysis would go wrong if it did not see each call.
    pub fn must_be_called(self) -> bool {
        !matches!(self, Role::Plain | Role::Separate | Role::Allocates | Role::Tends | Role::Includes | Role::Descends)
    }
}
