//! Takes a program from its source to risc, and from there to an executable or the interpreter.

use std::ffi::OsString;
use std::path::PathBuf;

use rayon::prelude::*;
use solder_arm::{Architecture, Code};
use solder_parfait::layout::small_integer;
use solder_risc::interpreter::Interpreter;
use solder_risc::passes::{self, Level};
use solder_risc::{Function, FunctionId, Runtime};
use solder_sol::{BodyId, Sol, Source};

use crate::cache::Cache;
use crate::infer::Hints;
use crate::library::{Library, Sources};
use crate::lower::{Lowered, Lowering};
use crate::plan::Plan;
use crate::world::World;
use crate::world::declarations::intern_attribute_names;
use crate::{Failure, file_names};

pub struct Options {
    pub target: Architecture,
    pub optimise: bool,
    /// It is run at once, so `__dir__` is the source's folder and not the executable's.
    pub in_place: bool,
    pub include_dirs: Vec<PathBuf>,
}

/// A function as the cache keeps it, to be decoded only if it is wanted.
type Packed = Vec<u8>;

pub struct Program {
    pub target: Architecture,
    pub sol: Sol,
    pub world: World,
    pub runtime: Runtime,
    /// The program's own bodies are those from here on.
    pub first_body: usize,
    /// The functions after the library's.
    pub functions: Vec<Lowered>,
    /// The files that it was compiled from.
    pub source_paths: Vec<PathBuf>,
    pub warnings: String,
    sources: Sources,
    cache: Cache,
    /// The library's functions, if they have just been built.
    fresh: Option<Vec<Packed>>,
}

fn pack(functions: &[Lowered]) -> Vec<Packed> {
    functions.par_iter().map(|function| postcard::to_stdvec(function).expect("risc can be encoded")).collect()
}

fn unpack(packed: &Packed) -> Lowered {
    postcard::from_bytes(packed).expect("the cache holds what this compiler wrote")
}

impl Lowered {
    pub fn optimised(self, runtime: &Runtime) -> Function {
        let level = if self.optimise { Level::Full } else { Level::Generic };
        let mut function = self.function;
        passes::optimise(&mut function, runtime, &passes::Options { level, ..passes::Options::default() });
        function
    }
}

impl Program {
    pub fn compile(sources: Sources, source: &Source, options: &Options) -> Result<Program, Failure> {
        let target = options.target;
        let cache = Cache::of(&sources, target);
        let cached = cache.read("library").ok_or(()).or_else(|()| {
            let lock = cache.lock();
            cache.read("library").ok_or(lock)
        });
        let (Library { mut sol, mut world, runtime }, fresh) = match cached {
            Ok(library) => (library, None),
            Err(_lock) => {
                let (library, functions) = Library::build(&sources, target.layout())?;
                let packed = pack(&functions);
                cache.write("risc", &packed);
                cache.write("library", &library);
                (library, Some(packed))
            }
        };
        let (first_body, first_function) = (sol.bodies.len(), world.functions.len());
        let load = if options.in_place { solder_sol::load_script } else { solder_sol::load_program };
        let loaded = load(&mut sol, source, &options.include_dirs)
            .map_err(|diagnostics| Failure::of_all(diagnostics.iter().map(|diagnostic| diagnostic.render(&sol))))?;
        intern_attribute_names(&mut sol, first_body);

        let plan = Plan::of_program(&sol, &mut world, loaded.main, first_body);
        let hints = options.optimise.then(|| Hints::infer(&sol, &world, &plan, loaded.main));
        set_main(&sol, &mut world, loaded.main);
        let mut lowering = Lowering::new(&sol, &mut world, &plan, hints.as_ref());
        let functions = lowering.lower_from(first_function);
        if !lowering.errors.is_empty() {
            return Err(Failure::of_all(lowering.errors.iter().map(|error| loaded.render(&sol, &error.diagnostic()))));
        }
        // The Cell is made first, so that it is part of what it measures.
        world.space.set_variable("Parfait::Start", "@image_bytes", 0);
        world.space.set_variable("Parfait::Start", "@image_bytes", small_integer(world.space.image.bytes.len() as i64));

        let warnings = loaded.warnings.iter().map(|warning| loaded.render(&sol, warning) + "\n").collect();
        let source_paths = loaded.paths().map(PathBuf::from).collect();
        Ok(Program {
            target,
            sol,
            world,
            runtime,
            first_body,
            functions,
            source_paths,
            warnings,
            sources,
            cache,
            fresh,
        })
    }

    pub fn library_function_count(&self) -> usize {
        self.world.functions.len() - self.functions.len()
    }

    /// Gives any function, as it is before the optimiser.
    pub fn function_source(&self) -> Result<impl Fn(FunctionId) -> Lowered + Sync + '_, Failure> {
        let library: Vec<Packed> = match self.fresh.clone().or_else(|| self.cache.read("risc")) {
            Some(packed) => packed,
            None => pack(&Library::build(&self.sources, self.target.layout())?.1),
        };
        Ok(move |id: FunctionId| {
            library.get(id.index()).map_or_else(|| self.functions[id.index() - library.len()].clone(), unpack)
        })
    }

    fn library_code(&self) -> Result<Vec<Code>, Failure> {
        if let Some(code) = self.cache.read("arm") {
            return Ok(code);
        }
        let _lock = self.cache.lock();
        if let Some(code) = self.cache.read("arm") {
            return Ok(code);
        }
        let source = self.function_source()?;
        let compile = |id: u32| self.target.compile(&source(FunctionId(id)).optimised(&self.runtime), &self.runtime);
        let code: Vec<Code> = (0..self.library_function_count() as u32).into_par_iter().map(compile).collect();
        self.cache.write("arm", &code);
        Ok(code)
    }

    /// The bytes of the ELF file.
    pub fn executable(&self) -> Result<Vec<u8>, Failure> {
        let compile = |lowered: &Lowered| self.target.compile(&lowered.clone().optimised(&self.runtime), &self.runtime);
        let library = self.library_code()?;
        let own: Vec<Code> = self.functions.par_iter().with_max_len(1).map(compile).collect();
        let functions: Vec<Option<&Code>> = library.iter().chain(&own).map(Some).collect();
        let (image, files) = (&self.world.space.image, &file_names(&self.sol));
        Ok(solder_arm::link(&solder_arm::Executable {
            architecture: self.target,
            functions: &functions,
            image,
            runtime: &self.runtime,
            files,
        }))
    }

    /// Runs it in the risc interpreter, and gives its exit status.
    pub fn interpret(&self, arguments: &[OsString], environment: &[OsString]) -> Result<i32, Failure> {
        let source = self.function_source()?;
        let optimised = |id: FunctionId| source(id).optimised(&self.runtime);
        let mut interpreter =
            Interpreter::new(&self.world.space.image, &self.runtime, self.world.functions.len(), Box::new(optimised));
        interpreter
            .run(arguments, environment)
            .map_err(|fault| Failure::plain(crate::describe_fault(&self.sol, &fault)))
    }
}

fn set_main(sol: &Sol, world: &mut World, main: BodyId) {
    let definition = world.definition(sol, main, None);
    let label = world.space.symbol("<main>", false);
    world.space.set("Parfait::Definition", definition, "body_name", label.bits());
    world.space.set_variable("Parfait::Start", "@program", definition.bits());
}
