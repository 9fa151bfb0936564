//! What optimised code relies on, and how it makes sure. See `Parfait::Assumption`.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::layout::{NIL, TRUE};
use solder_parfait::{Address, ClassId, TypeId, boolean};
use solder_risc::Test;
use solder_sol::{BodyId, Expr};

use super::flow::JoinId;
use super::values::Val;
use super::{Lowering, Mode, Unit};
use crate::world::binding::Binding;
use crate::world::{Method, Style, View, Visibility};

const ASSUMPTION: &str = "Parfait::Assumption";

/// What a send is taken to reach.
#[derive(Clone, Copy)]
enum Reached {
    Method(Method),
    /// A method that `define_method` has made from this block.
    Block(BodyId),
    Nothing,
}

#[derive(Default)]
pub struct Assumptions {
    objects: FxHashMap<(ClassId, Binding, Option<BodyId>), Address>,
    armed: FxHashSet<Address>,
    /// Those that are armed as each epoch ends, and the Cell that will list them.
    waiting: BTreeMap<u32, Vec<i64>>,
    cells: BTreeMap<u32, Address>,
}

impl Lowering<'_> {
    fn assumption(&mut self, class: ClassId, binding: Binding, reached: Reached) -> Address {
        let method = if let Reached::Method(method) = reached { Some(method) } else { None };
        let key = (class, binding, if let Reached::Block(block) = reached { Some(block) } else { None });
        if let Some(&found) = self.assumptions.objects.get(&key) {
            return found;
        }
        let world = &mut *self.world;
        let symbol = world.symbol(self.sol, binding.name, false);
        let (definition, payload) = match reached {
            Reached::Method(method) => world.identity(self.sol, method.implementation),
            Reached::Block(block) => (world.description(self.sol, block, None).bits(), NIL),
            Reached::Nothing => (NIL, NIL),
        };
        let after = if let Style::Super(after) = binding.style { Some(after) } else { None };
        let holds = key.2.is_none() && world.lookup(class, binding.name, View::Stock, after) == method;
        // The site has already settled that it may call a protected method.
        let style = if binding.style == Style::Public
            && method.is_some_and(|method| method.visibility == Visibility::Protected)
        {
            Style::Function
        } else {
            binding.style
        };
        let slots = [
            ("holds", boolean(holds)),
            ("assumed_class", world.space.class(class).object.bits()),
            ("assumed_selector", world.selector(symbol, style).bits()),
            ("assumed_definition", definition),
            ("assumed_payload", payload),
        ];
        let object = world.space.make(ASSUMPTION, &slots);
        world.space.link(("Symbol", symbol, "assumptions"), (ASSUMPTION, object, "next_assumption"));
        self.assumptions.objects.insert(key, object);
        object
    }

    fn arm(&mut self, assumption: Address, epoch: u32) {
        if !self.assumptions.armed.insert(assumption) {
            return;
        }
        match epoch {
            0 => self.world.space.set(ASSUMPTION, assumption, "armed", TRUE),
            _ => self.assumptions.waiting.entry(epoch).or_default().push(assumption.bits()),
        }
    }

    /// Fills the lists of the checkpoints, once all code is lowered.
    pub(super) fn list_assumptions(&mut self) {
        for (epoch, &cell) in &self.assumptions.cells {
            let list = self.world.space.list(self.assumptions.waiting.get(epoch).map_or(&[], Vec::as_slice));
            self.world.space.image.set_word(cell, 1, list.bits());
        }
    }
}

impl Unit<'_, '_> {
    fn settled_epoch(&self, class: ClassId, binding: Binding) -> Option<u32> {
        let epoch = self.shared.plan.settled(self.world(), class, binding.name)?;
        (epoch <= self.activation().epoch).then_some(epoch)
    }

    /// Goes on if the send still reaches this method, and to `otherwise` if not.
    pub(super) fn rely_on(&mut self, base: TypeId, binding: Binding, method: Method, otherwise: JoinId) -> Option<()> {
        let class = self.world().class_of(base);
        let assumption = self.shared.assumption(class, binding, Reached::Method(method));
        if let Some(epoch) = self.settled_epoch(class, binding) {
            self.shared.arm(assumption, epoch);
            return Some(());
        }
        self.test_assumption(assumption, otherwise)
    }

    /// The same, if it reaches no method.
    pub(super) fn rely_on_absence(&mut self, base: TypeId, binding: Binding, otherwise: JoinId) -> Option<()> {
        let assumption = self.shared.assumption(self.world().class_of(base), binding, Reached::Nothing);
        self.test_assumption(assumption, otherwise)
    }

    /// The same, if it reaches a method that was made from this block. Gives the method's Proc.
    pub(super) fn rely_on_block(
        &mut self,
        base: TypeId,
        binding: Binding,
        block: BodyId,
        otherwise: JoinId,
    ) -> Option<Val> {
        let assumption = self.shared.assumption(self.world().class_of(base), binding, Reached::Block(block));
        self.test_assumption(assumption, otherwise)?;
        let assumption = self.builder.object(assumption);
        Some(self.load_slot(ASSUMPTION, assumption, "assumed_payload"))
    }

    fn test_assumption(&mut self, assumption: Address, otherwise: JoinId) -> Option<()> {
        let assumption = self.builder.object(assumption);
        let (holds, truth) = (self.load_slot(ASSUMPTION, assumption, "holds"), self.boolean(true));
        self.guard(Test::Equal, &[holds, truth], otherwise)
    }

    /// Whether a send is sure to reach the library's method, here and ever after.
    pub(super) fn is_certainly_stock(&mut self, base: TypeId, binding: Binding) -> bool {
        let class = self.world().class_of(base);
        let [stock, planned] =
            [View::Stock, View::Planned].map(|view| self.world().lookup(class, binding.name, view, None));
        match (stock.filter(|_| stock == planned && self.mode == Mode::Optimised), self.settled_epoch(class, binding)) {
            (Some(method), Some(epoch)) => {
                let assumption = self.shared.assumption(class, binding, Reached::Method(method));
                self.shared.arm(assumption, epoch);
                true
            }
            _ => false,
        }
    }

    /// Before the first statement that can run code after some definitions, arms what relies on them.
    pub(super) fn pass_checkpoint(&mut self, statement: &Expr) -> Option<()> {
        let Some(&(epoch, _)) = self.shared.plan.statements.get(&statement.id) else { return Some(()) };
        self.activation_mut().epoch = epoch;
        if self.shared.plan.after_preamble == Some(statement.id) { Some(()) } else { self.arm_before(statement) }
    }

    pub(super) fn arm_before(&mut self, statement: &Expr) -> Option<()> {
        if let Some(&(epoch, true)) = self.shared.plan.statements.get(&statement.id) {
            let space = &mut self.shared.world.space;
            let cell = *self.shared.assumptions.cells.entry(epoch).or_insert_with(|| space.cell(0));
            self.mark(statement.line);
            let cell = self.builder.object(cell);
            let list = self.load_word(cell, 1);
            self.helper("Assumptions", "arm", &[list])?;
        }
        Some(())
    }

    /// Makes sure that a statement gave the class that optimised code takes it to give.
    pub(super) fn confirm_class(&mut self, actual: Val, planned: ClassId) -> Option<Val> {
        if self.shared.hints.is_none() || !self.shared.plan.is_certain(planned) {
            return Some(actual);
        }
        let planned = self.class(planned);
        self.helper("Assumptions", "confirm_class", &[actual, planned])
    }
}
