//! Blocks that run with another `self`: those of `define_method`, and of `instance_eval`.

use solder_parfait::{ClassId, TypeId};
use solder_sol::{Arguments, Kind, Name, Send};

use super::atoms::{Atom, Set};
use super::calls::Given;
use super::{Inference, Place};
use crate::world::{ContourId, View};

/// A send is compared with at most this many blocks whose method's name is computed.
const MOST_CANDIDATES: usize = 3;

/// Where a `define_method` puts its block, as far as that is known.
#[derive(Clone, Copy)]
pub struct Made {
    class: Option<ClassId>,
    name: Option<Name>,
}

impl Inference<'_> {
    /// Gives the result of a program's send, if it is one that rebinds its block.
    pub(super) fn rebinding(
        &mut self,
        id: u32,
        send: &Send,
        receiver: &Set,
        given: &Given,
        block: &Set,
    ) -> Option<Set> {
        let blocks: Vec<ContourId> =
            block.atoms().filter_map(|atom| if let Atom::Block(block) = atom { Some(block) } else { None }).collect();
        let own_type = receiver.atoms().find_map(|atom| self.type_of(atom));
        let class = match self.sol.names.text(send.name) {
            _ if self.reading.library || blocks.is_empty() => return None,
            "instance_eval" | "instance_exec" => {
                blocks.iter().for_each(|&block| self.rebind(block, receiver));
                self.expect(id, &Set::default());
                let alone = Given::listed(vec![receiver.clone()]);
                return Some(self.yield_to(!id, block, if given.positional.is_empty() { &alone } else { given }));
            }
            "define_method" if own_type == Some(self.world.main_type()) => Some(self.world.core.object),
            "define_method" => own_type.and_then(|base| self.world.class_with_type(base)),
            "define_singleton_method" => own_type.map(|base| self.world.class_of(base)),
            _ => return None,
        };
        let Arguments::Listed { positional, .. } = &send.arguments else { return None };
        let name = if let Kind::Symbol(name) = positional.first()?.kind { Some(name) } else { None };
        let instances = class.map_or(&[][..], |class| &self.world.space.class(class).types);
        let instances: Set = instances.iter().map(|&base| Atom::Object(base, 0)).collect();
        for block in blocks {
            self.made.insert(block, Made { class, name });
            self.rebind(block, &instances);
        }
        let cell = self.place(Place::MadeMethods);
        self.write(cell, block);
        self.expect(id, &Set::default());
        Some(self.world.core.symbol.into())
    }

    fn rebind(&mut self, block: ContourId, receiver: &Set) {
        if !std::mem::replace(&mut self.contour_mut(block).rebound, true) && self.contour(block).entered {
            self.invalidate(block);
        }
        let cell = self.place(Place::Receiver(block));
        self.write(cell, receiver);
    }

    /// A send that reaches no planned method may reach one that `define_method` makes.
    pub(super) fn call_made(&mut self, id: u32, name: Name, base: TypeId, given: &Given, block: &Set) -> Set {
        let cell = self.place(Place::MadeMethods);
        let is_above = |class| self.world.ancestors(self.world.class_of(base), View::Planned).any(|id| id == class);
        let mut found = Vec::new();
        let blocks = self.cells[cell].atoms.clone();
        for atom in blocks.atoms() {
            let Some((contour, made)) = (if let Atom::Block(it) = atom { self.made.get_key_value(&it) } else { None })
            else {
                continue;
            };
            if made.class.is_none_or(is_above) && made.name.is_none_or(|made| made == name) {
                found.push((*contour, made.name.is_some()));
            }
        }
        self.read(cell);
        if found.iter().any(|&(_, is_named)| is_named) {
            found.retain(|&(_, is_named)| is_named);
        }
        found.retain(|&(contour, _)| self.pass_arguments(id, contour, given, block, true));
        let mut result = Set::default();
        for &(contour, _) in &found {
            self.rebind(contour, &base.into());
            result.absorb(&self.enter(contour));
        }
        let candidates = found.iter().map(|&(contour, _)| contour).filter(|_| found.len() <= MOST_CANDIDATES);
        self.findings().made.insert((id, base), candidates.collect());
        if found.is_empty() { Set::unknown() } else { result }
    }
}
