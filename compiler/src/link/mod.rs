//! Chooses the code and the objects that go into an executable. `docs/linking.md` says how.

mod flow;
mod objects;
pub mod outline;
mod reach;
mod reflection;
mod roles;
mod shake;
mod shapes;
mod survey;
mod uses;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use solder_arm::Code;
use solder_parfait::layout::small_integer;
use solder_parfait::{ClassId, ClassKind, Image};
use solder_risc::rename::Renaming;
use solder_risc::{BlockId, FunctionId, Runtime};
use solder_sol::BodyKind;

use self::flow::{Findings, Functions, Traits};
pub use self::objects::Objects;
use self::outline::{Check, Outline};
use self::reach::Reach;
use self::reflection::{Computed, Literals};
pub use self::roles::Role;
use self::shake::{Entries, Trace};
pub use self::uses::Uses;
use crate::Program;
use crate::world::binding::is_plumbing;
use crate::world::{FunctionKey, in_library};

/// The flow analysis is tried only on a program with no more functions of its own than this.
const MOST_FOLLOWED: usize = 24;
/// Dead branches are cut from the library's functions only if no more than this many are linked,
/// since each version of a function must be compiled once.
const MOST_PRUNED: usize = 1000;
/// An image of more bytes than this takes longer to unpack than to page in the little of it that most runs read.
const MOST_PACKED: usize = 112 << 10;

/// What goes into an executable.
pub struct Selection {
    /// By `FunctionId`. The addresses in them are those of `image`.
    pub functions: Vec<Option<Code>>,
    pub image: Image,
    pub runtime: Runtime,
    pub census: Census,
}

/// What makes up an executable's size, besides the code of each function.
pub struct Census {
    /// For each function, the one that first led to it. The runtime's entry points have none.
    pub causes: FxHashMap<FunctionId, FunctionId>,
    pub precision: Precision,
    /// How many objects of each class the image has, and their bytes.
    pub objects: FxHashMap<ClassId, (u32, u32)>,
    /// Whether the file holds the image in less room than that.
    pub packed: bool,
}

/// How the linker chose the library's methods and constants.
pub enum Precision {
    /// It followed the program's values.
    Flow,
    /// It kept those whose names are mentioned. If it tried to follow values, this is where and why it gave up.
    Names(Option<(FunctionId, &'static str)>),
    /// It kept all those of each class that it kept.
    Classes(Computed),
}

/// The edges of a function's branches that can be taken, in order.
pub type Edges = Vec<(BlockId, u8)>;

impl Functions for Program {
    fn outline(&self, id: FunctionId) -> Outline {
        match id.index().checked_sub(self.library_function_count()) {
            Some(own) => Outline::of(&self.functions[own].clone().simplified(&self.runtime), self.runtime.layout),
            None => self.archive.outline(id),
        }
    }

    fn traits(&self, id: FunctionId) -> Traits {
        let (sol, world, key) = (&self.sol, &self.world, self.world.functions[id.index()]);
        let (body, source) = (key.body(), sol.body(key.body()));
        let is_method =
            source.kind == BodyKind::Method && matches!(key, FunctionKey::Entry(..) | FunctionKey::Direct(..));
        let receiver = match id.index().checked_sub(self.library_function_count()) {
            _ if !is_method => None,
            Some(own) if !in_library(sol, body) => self.functions[own].receiver.map(|base| world.class_of(base)),
            _ => world.owners.get(&body).copied().filter(|&class| world.space.class(class).kind == ClassKind::Class),
        };
        Traits {
            role: if is_method { Role::of(sol, world, body) } else { Role::Plain },
            receiver: receiver.map(|class| Check::Descends(world.space.class(class).object)),
            plumbing: is_plumbing(sol, body),
        }
    }
}

impl Program {
    /// `compile` makes the code of a function, and may leave out all but the given edges.
    pub(crate) fn select(&self, compile: impl Fn(FunctionId, Option<Edges>) -> (Code, Uses) + Sync) -> Selection {
        let objects = Objects::of(&self.world.space);
        let findings = (!self.inspection.keeps_variables && self.functions.len() <= MOST_FOLLOWED)
            .then(|| flow::analyse(&objects, self, &self.runtime));
        let obstacle = findings.as_ref().and_then(|findings| findings.obstacle);
        let findings = findings.filter(|_| obstacle.is_none());
        let (entries, strings, precision) = match &findings {
            Some(findings) => (Entries::Listed(&findings.entries), Vec::new(), Precision::Flow),
            None => match reflection::literal_names(&self.sol, self.first_body, &objects) {
                Ok(Literals { strings, hides_classes }) => {
                    (Entries::Named { hides_classes, own: self.preamble_start }, strings, Precision::Names(obstacle))
                }
                Err(computed) => (Entries::All, Vec::new(), Precision::Classes(computed)),
            },
        };
        let mut trace = Trace::new(&objects, entries);
        trace.mark(strings.iter().filter_map(|text| self.world.space.find_symbol(text)));
        trace.mark([self.runtime.float_type, self.runtime.message_type_type]);
        // A computed name must find the Symbol that watches over a constant.
        let symbols = objects.with_base(objects.bases.symbol).iter().copied();
        trace.mark(symbols.filter(|&symbol| objects.image.word(symbol, objects.slots.foreseen_assignments) & 1 == 1));

        let (compiled, causes) = if let Some(findings) = &findings {
            trace.mark(findings.roots.iter().copied());
            let causes = findings.functions.iter().filter_map(|(&id, found)| Some((id, found.cause?)));
            (self.compile_found(findings, &compile), causes.collect())
        } else {
            let has_global = |&symbol: &_| objects.object(symbol, objects.slots.global_cell).is_some();
            let globals = objects.with_base(objects.bases.symbol).iter().copied().filter(has_global);
            trace.mark(globals.filter(|_| matches!(precision, Precision::Classes(_))));
            let reach = Reach::of(&objects, &mut trace, (self, &self.runtime), |id| compile(id, None));
            (reach.functions, reach.causes)
        };
        let mut functions = vec![None; self.world.functions.len()];
        compiled.into_iter().for_each(|(id, code)| functions[id.index()] = Some(code));

        let (mut image, mut moves) = trace.compact();
        if self.inspection.keeps_variables || image.bytes.len() > MOST_PACKED {
            image.runs.clear();
        }
        functions.iter_mut().flatten().for_each(|code| code.rename(&mut moves));
        let image_bytes =
            self.world.space.find_variable("Parfait::Start", "@image_bytes").expect("the start-up reads it");
        image.set_word(moves.address(image_bytes), 1, small_integer(image.bytes.len() as i64));
        let mut census = FxHashMap::<_, (u32, u32)>::default();
        for object in trace.marked() {
            let base = objects.base(object);
            let class =
                if objects.is_module(base) { self.world.space.library_class("Module") } else { objects.class(base) };
            let (count, bytes) = census.entry(class).or_default();
            (*count, *bytes) = (*count + 1, *bytes + objects.bytes(object));
        }
        let runtime = self.runtime.renamed(&mut moves);
        let census = Census { causes, precision, objects: census, packed: !image.runs.is_empty() };
        Selection { functions, image, runtime, census }
    }

    fn compile_found(
        &self,
        findings: &Findings,
        compile: &(impl Fn(FunctionId, Option<Edges>) -> (Code, Uses) + Sync),
    ) -> Vec<(FunctionId, Code)> {
        let prunes = findings.functions.len() <= MOST_PRUNED;
        let reached: Vec<_> = findings.functions.iter().collect();
        let code = |(&id, found): (&FunctionId, &flow::Reached)| {
            let edges = (prunes && !found.whole).then(|| {
                let mut edges: Edges = found.edges.iter().copied().collect();
                edges.sort();
                edges
            });
            (id, compile(id, edges).0)
        };
        reached.into_par_iter().with_max_len(1).map(code).collect()
    }
}
