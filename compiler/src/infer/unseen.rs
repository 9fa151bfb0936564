//! Reaches the program's code that no call was seen to lead to, and finds what runs only once.

use rustc_hash::FxHashSet;
use solder_parfait::{ClassId, ClassKind, TypeId};
use solder_sol::{Arguments, BUILT_IN_ROOT, BlockArgument, Body, BodyId, Expr, Kind, Name, Sol};

use super::atoms::Set;
use super::calls::Given;
use super::{Findings, Inference};
use crate::world::binding::is_protocol;
use crate::world::{ContourId, Implementation, View, in_library};

/// Past this many, methods that only reflection may call are left to the generic path.
const MOST_BLIND_METHODS: usize = 600;

/// The names that a program may send without a call that says so, going by the code that has been reached.
#[derive(Default)]
pub struct Indirect {
    symbols: FxHashSet<Name>,
    /// The Types that may be sent any name, and whether every Type may.
    receivers: FxHashSet<TypeId>,
    any_receiver: bool,
}

fn is_built_in(sol: &Sol, body: &Body) -> bool {
    sol.file(body.file).path.starts_with(BUILT_IN_ROOT)
}

impl Indirect {
    /// All of a program's own code counts as reached, since inference may have lost the way to it.
    pub fn of(sol: &Sol) -> Indirect {
        let (mut found, nothing) = (Indirect::default(), Findings::default());
        for body in sol.bodies.iter().filter(|body| !sol.file(body.file).library && !is_built_in(sol, body)) {
            found.collect(sol, &nothing, &body.code);
        }
        found
    }

    fn collect(&mut self, sol: &Sol, findings: &Findings, code: &Expr) {
        match &code.kind {
            Kind::Symbol(name) => _ = self.symbols.insert(*name),
            Kind::Send(send) => {
                let name = sol.names.text(send.name);
                if matches!(name, "private" | "protected" | "public" | "module_function" | "private_class_method") {
                    return;
                }
                let literal = matches!(&send.arguments, Arguments::Listed { positional, .. }
                    if positional.first().is_none_or(|first| matches!(first.kind, Kind::Symbol(_))));
                if !literal && matches!(name, "send" | "__send__" | "public_send" | "method" | "instance_method") {
                    match findings.expected.get(&code.id).filter(|it| !it.unknown && name != "instance_method") {
                        Some(expected) => self.receivers.extend(&expected.types),
                        None => self.any_receiver = true,
                    }
                }
                if let Some(BlockArgument::Symbol(name, _)) = send.block {
                    self.symbols.insert(name);
                }
            }
            _ => {}
        }
        code.each_operand(|operand| self.collect(sol, findings, operand));
    }

    fn sends(&self, sol: &Sol, name: Name, base: TypeId) -> bool {
        self.any_receiver || self.receivers.contains(&base) || self.names(sol, name)
    }

    /// Whether the library, or a Symbol in the program, names it.
    fn names(&self, sol: &Sol, name: Name) -> bool {
        let text = sol.names.text(name);
        let operator = !text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        self.symbols.contains(&name) || operator || (is_protocol(text) && text != "initialize")
    }
}

impl Inference<'_> {
    /// Enters the blocks, or else the methods, that nothing was seen to call. Says whether there were any.
    pub(super) fn enter_unseen(&mut self) -> bool {
        let lost = |id: &ContourId| !self.contour(*id).entered && !in_library(self.sol, self.contour(*id).body);
        let mut unseen: Vec<ContourId> = (0..self.contours.len() as u32).map(ContourId).filter(lost).collect();
        if unseen.is_empty() {
            for contour in self.contours.iter().filter(|contour| is_built_in(self.sol, self.sol.body(contour.body))) {
                self.indirect.collect(self.sol, &contour.findings, &self.sol.body(contour.body).code);
            }
            for (body, base) in self.unseen_methods() {
                let id = self.add_contour(body, None, Some(base));
                self.named.insert((body, Some(base)), id);
                self.reading.contour = id;
                self.write(self.self_cell(id), &base.into());
                self.write(self.block_cell(id), &Set::unknown());
                unseen.push(id);
            }
        }
        for &id in &unseen {
            self.reading.contour = id;
            self.contour_mut(id).blind = true;
            let given = Given { spread: Some(Set::unknown()), ..Given::default() };
            self.pass_arguments(0, id, &given, &Set::unknown(), false);
            self.analyse(id);
        }
        !unseen.is_empty()
    }

    fn unseen_methods(&mut self) -> Vec<(BodyId, TypeId)> {
        let (world, space) = (self.world, &self.world.space);
        let parents: FxHashSet<ClassId> = space.class_ids().filter_map(|id| space.class(id).superclass).collect();
        let has_instances = |&id: &ClassId| match space.class(id).kind {
            ClassKind::Class if id == world.core.object || id == world.core.main => id == world.core.main,
            ClassKind::Class if space.class(id).library => !world.module(id).planned.methods.is_empty(),
            ClassKind::Class => !parents.contains(&id) || self.instantiated.contains(&id),
            ClassKind::Singleton(_) => !space.class(id).library,
            ClassKind::Module => false,
        };
        let mut found = Vec::new();
        for class in space.class_ids().filter(has_instances) {
            let own = world
                .ancestors(class, View::Planned)
                .take_while(|&id| id != world.core.object || class == world.core.main);
            let mut names: Vec<Name> = own.flat_map(|id| world.module(id).planned.methods.keys().copied()).collect();
            names.sort();
            names.dedup();
            for name in names {
                if let Some(Implementation::Body(body)) =
                    world.lookup(class, name, View::Planned, None).map(|method| method.implementation)
                    && !in_library(self.sol, body)
                    && (self.is_made(class) || !is_built_in(self.sol, self.sol.body(body)))
                {
                    let types = space
                        .class(class)
                        .types
                        .iter()
                        .filter(|&&base| class != world.core.main || base == world.main_type())
                        .filter(|&&base| self.indirect.sends(self.sol, name, base))
                        .map(|&base| (body, base));
                    found.extend(types.filter(|&(body, base)| !self.named.contains_key(&(body, Some(base)))));
                }
            }
        }
        found.sort();
        found.dedup();
        // Constructors come first, since the others read what they store.
        let initializes = |&(body, _): &(BodyId, TypeId)| self.sol.names.text(self.sol.body(body).name) == "initialize";
        if found.iter().any(initializes) {
            found.retain(initializes);
        }
        found.truncate(MOST_BLIND_METHODS - self.blind_methods);
        self.blind_methods += found.len();
        found
    }

    /// A program does not make a built-in library's objects by reflection, so the others need no code of their own.
    fn is_made(&self, class: ClassId) -> bool {
        self.world.space.class(class).kind != ClassKind::Class || self.instantiated.contains(&class)
    }

    /// Marks the contours that no loop, recursion or unseen call leads to.
    pub(super) fn find_single_runs(&mut self) {
        let mut waiting: Vec<u32> = (self.contours.iter())
            .map(|contour| {
                let name = self.sol.body(contour.body).name;
                u32::from(
                    contour.blind || contour.receiver.is_some_and(|base| self.indirect.sends(self.sol, name, base)),
                )
            })
            .collect();
        for &(callee, _) in self.contours.iter().flat_map(|contour| &contour.findings.runs) {
            waiting[callee.0 as usize] += 1;
        }
        let mut ready: Vec<usize> = (0..waiting.len()).filter(|&index| waiting[index] == 0).collect();
        while let Some(index) = ready.pop() {
            self.contours[index].runs_once = true;
            for &(callee, _) in self.contours[index].findings.runs.iter().filter(|(_, in_loop)| !in_loop) {
                waiting[callee.0 as usize] -= 1;
                if waiting[callee.0 as usize] == 0 {
                    ready.push(callee.0 as usize);
                }
            }
        }
    }
}
