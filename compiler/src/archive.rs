//! The library's functions, each decoded and compiled only when it is wanted.
//!
//! A function is stored with *local names*: the objects, functions and lines that it mentions are
//! numbered in order of appearance. Its machine code is cached by a hash of that form, so it serves
//! every version of the library in which the function does the same, wherever things have moved.

use std::hash::Hash;
use std::ops::Deref;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use solder_arm::{Architecture, Code};
use solder_parfait::Address;
use solder_parfait::layout::IMAGE_BASE;
use solder_risc::rename::Renaming;
use solder_risc::{FunctionId, Runtime};
use xxhash_rust::xxh3::xxh3_128;

use crate::cache::Cache;
use crate::link::outline::Outline;
use crate::link::{Edges, Uses};
use crate::lower::Lowered;

/// Local addresses are spaced like objects.
const SPACING: u64 = 16;

pub struct Archive {
    /// For each function a `Header`, and then its `Lowered` and `Runtime`.
    records: Box<dyn Deref<Target = [u8]> + Send + Sync>,
    /// Where each record starts, and where the last one ends.
    bounds: Vec<usize>,
    target: Architecture,
    code: Cache,
}

#[derive(Serialize, Deserialize)]
struct Header {
    hash: u128,
    names: Globals,
}

/// Turns a function's names into local ones.
#[derive(Default)]
struct Locals {
    addresses: IndexSet<Address, FxBuildHasher>,
    functions: IndexSet<FunctionId, FxBuildHasher>,
    lines: IndexSet<(u32, u32), FxBuildHasher>,
    bodies: IndexSet<u32, FxBuildHasher>,
}

/// Turns them back.
#[derive(Serialize, Deserialize)]
struct Globals {
    addresses: Vec<Address>,
    functions: Vec<FunctionId>,
    lines: Vec<(u32, u32)>,
    bodies: Vec<u32>,
}

fn number<T: Hash + Eq>(names: &mut IndexSet<T, FxBuildHasher>, name: T) -> u32 {
    names.insert_full(name).0 as u32
}

impl Renaming for Locals {
    fn address(&mut self, address: Address) -> Address {
        Address(IMAGE_BASE.0 + SPACING * u64::from(number(&mut self.addresses, address)))
    }

    fn function(&mut self, function: FunctionId) -> FunctionId {
        FunctionId(number(&mut self.functions, function))
    }

    fn line(&mut self, line: (u32, u32)) -> (u32, u32) {
        (0, number(&mut self.lines, line) + 1)
    }

    fn body(&mut self, body: u32) -> u32 {
        number(&mut self.bodies, body)
    }
}

impl Renaming for Globals {
    fn address(&mut self, address: Address) -> Address {
        self.addresses[((address.0 - IMAGE_BASE.0) / SPACING) as usize]
    }

    fn function(&mut self, function: FunctionId) -> FunctionId {
        self.functions[function.index()]
    }

    fn line(&mut self, (_, line): (u32, u32)) -> (u32, u32) {
        self.lines[line as usize - 1]
    }

    fn body(&mut self, body: u32) -> u32 {
        self.bodies[body as usize]
    }
}

pub fn encode(contents: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(contents).expect("all that is cached can be encoded")
}

impl Archive {
    /// The record of each function.
    pub fn pack(functions: Vec<Lowered>, runtime: &Runtime) -> Vec<Vec<u8>> {
        let pack = |mut lowered: Lowered| {
            let mut locals = Locals::default();
            let runtime = runtime.renamed(&mut locals);
            lowered.function.rename(&mut locals);
            let body = encode(&(lowered, runtime));
            let names = Globals {
                addresses: locals.addresses.into_iter().collect(),
                functions: locals.functions.into_iter().collect(),
                lines: locals.lines.into_iter().collect(),
                bodies: locals.bodies.into_iter().collect(),
            };
            [encode(&Header { hash: xxh3_128(&body), names }), body].concat()
        };
        functions.into_par_iter().map(pack).collect()
    }

    /// `bytes` ends with records of these lengths.
    pub fn new(
        bytes: impl Deref<Target = [u8]> + Send + Sync + 'static,
        lengths: &[usize],
        target: Architecture,
    ) -> Archive {
        let mut bounds = vec![bytes.len() - lengths.iter().sum::<usize>()];
        lengths.iter().for_each(|length| bounds.push(bounds[bounds.len() - 1] + length));
        let passes = solder_risc::passes::Options::default();
        Archive { records: Box::new(bytes), bounds, target, code: Cache::of("code", (target, passes.skip)) }
    }

    pub fn function_count(&self) -> usize {
        self.bounds.len() - 1
    }

    fn record(&self, id: FunctionId) -> (Header, impl FnOnce() -> (Lowered, Runtime)) {
        const WRITTEN: &str = "the archive holds what this compiler wrote";
        let record = &self.records[self.bounds[id.index()]..self.bounds[id.index() + 1]];
        let (header, body) = postcard::take_from_bytes(record).expect(WRITTEN);
        (header, || postcard::from_bytes(body).expect(WRITTEN))
    }

    /// A function as it is before the optimiser.
    pub fn lowered(&self, id: FunctionId) -> Lowered {
        let (Header { mut names, .. }, decode) = self.record(id);
        let (mut lowered, _) = decode();
        lowered.function.rename(&mut names);
        lowered
    }

    /// Makes something of a function, unless the cache has it. `variant` tells apart what is made.
    fn cached<T: Serialize + DeserializeOwned>(
        &self,
        id: FunctionId,
        variant: &impl Serialize,
        make: impl FnOnce(Lowered, &Runtime) -> T,
    ) -> (T, Globals) {
        let (Header { hash, names }, decode) = self.record(id);
        let file = format!("{:032x}", xxh3_128(&encode(&(hash, variant))));
        let made = self.code.read(&file).and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_else(|| {
            let (lowered, runtime) = decode();
            let made = make(lowered, &runtime);
            self.code.write(&file, &[&encode(&made)]);
            made
        });
        (made, names)
    }

    pub fn outline(&self, id: FunctionId) -> Outline {
        let survey = |lowered: Lowered, runtime: &Runtime| Outline::of(&lowered.simplified(runtime), runtime.layout);
        let (mut outline, mut names) = self.cached(id, &"outline", survey);
        outline.rename(&mut names);
        outline
    }

    pub fn code(&self, id: FunctionId, edges: Option<Edges>) -> (Code, Uses) {
        let ((mut code, mut uses), mut names) = self.cached(id, &("code", &edges), |mut lowered, runtime| {
            if let Some(edges) = &edges {
                lowered = lowered.pruned(edges, runtime);
            }
            let function = lowered.optimised(runtime);
            let code = self.target.compile(&function, runtime);
            let uses = Uses::of(&function, &code);
            (code, uses)
        });
        code.rename(&mut names);
        uses.rename(&mut names);
        (code, uses)
    }
}
