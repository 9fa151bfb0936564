//! Turns the library's Ruby into a booted heap and risc, which every program shares.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use solder_arm::Architecture;
use solder_parfait::layout::{IMAGE_BASE, NIL};
use solder_parfait::{Address, Layout};
use solder_risc::interpreter::Interpreter;
use solder_risc::{Access, Block, Constant, Function, FunctionId, Instruction, Op, Repr, Runtime};
use solder_sol::{BodyId, Sol};

use crate::archive::{Archive, encode};
use crate::cache::Cache;
use crate::lower::{Lowered, Lowering};
use crate::plan::Plan;
use crate::world::declarations::intern_attribute_names;
use crate::world::{FunctionKey, World};
use crate::{Error, Failure};

/// The library's files, in order of path.
#[derive(Hash)]
pub struct Sources(Vec<(String, Vec<u8>)>);

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub sol: Sol,
    pub world: World,
    pub runtime: Runtime,
}

impl Sources {
    /// `SOLDER_CHECKED` chooses the library that checks its primitives and its heap.
    pub fn new(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Sources {
        let unwanted = if std::env::var_os("SOLDER_CHECKED").is_some() { "heap/unchecked.rb" } else { "checked/" };
        let is_wanted = |path: &str| path.ends_with(".rb") && !path.starts_with(unwanted);
        let mut files: Vec<_> = files.into_iter().filter(|(path, _)| is_wanted(path)).collect();
        files.sort();
        Sources(files)
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.0.iter().find(|(name, _)| name == path).map(|(_, bytes)| &bytes[..])
    }

    pub fn read(folder: &Path) -> Result<Sources, Failure> {
        let read = |entry: walkdir::Result<walkdir::DirEntry>| -> std::io::Result<_> {
            let path = entry?.into_path();
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
            let bytes = if path.is_file() { std::fs::read(&path)? } else { Vec::new() };
            Ok((name, bytes))
        };
        let files: std::io::Result<Vec<_>> = walkdir::WalkDir::new(folder).into_iter().map(read).collect();
        files
            .map(Sources::new)
            .map_err(|error| Failure::plain(format!("cannot read the library in {}: {error}", folder.display())))
    }
}

fn function(world: &mut World, sol: &Sol, module: &str, name: &str) -> Result<FunctionId, Failure> {
    let missing = || Failure::plain(format!("the library has no `Parfait::{module}.{name}`"));
    world.helper_function(sol, module, name).ok_or_else(missing)
}

impl Library {
    /// Takes it from the cache, or builds it and puts it there.
    pub fn load(sources: &Sources, target: Architecture) -> Result<(Library, Archive), Failure> {
        const FILE: &str = "library";
        let cache = Cache::of("library", (sources, target.layout().word_bytes));
        let cached = || {
            let bytes = cache.map(FILE)?;
            let ((library, lengths), records): ((Library, Vec<usize>), _) = postcard::take_from_bytes(&bytes).ok()?;
            (records.len() == lengths.iter().sum::<usize>()).then(|| (library, Archive::new(bytes, &lengths, target)))
        };
        let _lock = match cached() {
            Some(loaded) => return Ok(loaded),
            None => cache.lock(),
        };
        if let Some(loaded) = cached() {
            return Ok(loaded);
        }
        let (library, functions) = Library::build(sources, target.layout())?;
        let records = Archive::pack(functions, &library.runtime);
        let lengths: Vec<usize> = records.iter().map(Vec::len).collect();
        let (head, records) = (encode(&(&library, &lengths)), records.concat());
        cache.write(FILE, &[&head, &records]);
        // Hash tables that were decoded iterate in another order, which the output must not show.
        let library = postcard::from_bytes(&head).expect("it was just encoded");
        Ok((library, Archive::new(records, &lengths, target)))
    }

    /// Gives the library and its functions, which are not optimised yet.
    fn build(sources: &Sources, layout: Layout) -> Result<(Library, Vec<Lowered>), Failure> {
        let mut sol = Sol::default();
        let mut files = Vec::new();
        for (path, bytes) in &sources.0 {
            files.push(sol.add_library_file(path, bytes).map_err(|diagnostic| Failure(diagnostic.render(&sol)))?);
        }
        intern_attribute_names(&mut sol, 0);
        let report = |errors: &[Error]| Failure::of_all(errors.iter().map(|error| error.diagnostic().render(&sol)));
        let mut world = World::of_library(&sol, &files, layout).map_err(|error| report(&[error]))?;
        let runtime = Runtime {
            layout,
            float_type: world.space.type_of(world.core.float).object,
            message_type_type: world.space.type_of(world.space.library_type("Parfait::Type")).object,
            start: function(&mut world, &sol, "Start", "start")?,
            refill: function(&mut world, &sol, "Heap", "refill")?,
            stack_overflow: function(&mut world, &sol, "Unwind", "stack_overflow")?,
        };
        let boot = Boot::prepare(&mut world, &sol, &files)?;

        let plan = Plan::default();
        let mut lowering = Lowering::new(&sol, &mut world, &plan, None);
        lowering.offer_library();
        let mut functions = lowering.lower_from(0);
        if !lowering.errors.is_empty() {
            return Err(report(&lowering.errors));
        }
        world.space.image.bytes = boot.run(&world, &runtime, &functions).map_err(|fault| {
            Failure::plain(format!("the library's class bodies failed\n{}", crate::describe_fault(&sol, &fault)))
        })?;
        world.finish_boot();
        let constants = world.computed_constants();
        functions.par_iter_mut().for_each(|lowered| fold_constants(&mut lowered.function, &constants));
        if crate::link::Objects::of(&world.space).has_hash_by_address() {
            return Err(Failure::plain(
                "a class body of the library fills a Hash whose keys are not Strings or numbers; fill it on first use",
            ));
        }
        Ok((Library { sol, world, runtime }, functions))
    }
}

/// Replaces each load of a constant that the boot has computed, given by the address of its word.
fn fold_constants(function: &mut Function, constants: &FxHashMap<Address, Constant>) {
    let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    let loads = instructions.filter_map(|Instruction { op, operands, result, .. }| {
        match (op, function.constant_of(*operands.first()?)?) {
            (Op::Load(Access { offset, shift: None, .. }), Constant::Data(entry)) => {
                Some(((*result)?, *constants.get(&entry.plus(*offset))?))
            }
            _ => None,
        }
    });
    let loads: Vec<_> = loads.collect();
    let folded: FxHashMap<_, _> =
        loads.into_iter().map(|(load, constant)| (load, function.constant(Repr::Value, constant))).collect();
    for Block { instructions, terminator, .. } in &mut function.blocks {
        let arguments = terminator.edges.iter_mut().flat_map(|edge| &mut edge.arguments);
        let operands = instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        for value in operands.chain(&mut terminator.operands).chain(arguments) {
            *value = *folded.get(value).unwrap_or(value);
        }
    }
}

/// The calls that run what the library's class bodies do beyond declaring.
struct Boot {
    start: FunctionId,
    files: Vec<FunctionId>,
    finish: FunctionId,
}

impl Boot {
    fn prepare(world: &mut World, sol: &Sol, files: &[BodyId]) -> Result<Boot, Failure> {
        Ok(Boot {
            start: function(world, sol, "Heap", "start_boot")?,
            files: files.iter().map(|&file| world.function(FunctionKey::Entry(file, None))).collect(),
            finish: function(world, sol, "Heap", "finish_boot")?,
        })
    }

    /// Gives the bytes of the image afterwards.
    fn run(
        &self,
        world: &World,
        runtime: &Runtime,
        functions: &[Lowered],
    ) -> Result<Vec<u8>, solder_risc::interpreter::Fault> {
        let image = &world.space.image;
        let source = |id: FunctionId| functions[id.index()].function.clone();
        let mut interpreter = Interpreter::new(image, runtime, functions.len(), Box::new(source));
        interpreter.call(self.start, &[image.end().bits()])?;
        for &file in &self.files {
            interpreter.call(file, &[NIL, NIL])?;
        }
        let end = interpreter.call(self.finish, &[])?;
        Ok(interpreter.bytes(IMAGE_BASE, (end - IMAGE_BASE.bits()) as usize).to_vec())
    }
}
