//! Takes a program from its source to risc, and from there to an executable or the interpreter.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use solder_arm::{Architecture, Code};
use solder_parfait::layout::small_integer;
use solder_risc::interpreter::Interpreter;
use solder_risc::passes::{self, Level};
use solder_risc::{Function, FunctionId, Runtime};
use solder_sol::{BodyId, Sol, Source};

use crate::archive::Archive;
use crate::infer::Hints;
use crate::library::{Library, Sources};
use crate::lower::{Lowered, Lowering};
use crate::plan::Plan;
use crate::regexps::Regexps;
use crate::world::World;
use crate::world::declarations::intern_attribute_names;
use crate::{Failure, file_names};

pub struct Options {
    pub target: Architecture,
    pub optimise: bool,
    pub search: solder_sol::Search,
}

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
    archive: Arc<Archive>,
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
        let (Library { mut sol, mut world, runtime }, archive) = Library::load(&sources, target)?;
        let (first_body, first_function) = (sol.bodies.len(), world.functions.len());
        let loaded = solder_sol::load_program(&mut sol, source, &options.search)
            .map_err(|diagnostics| Failure::of_all(diagnostics.iter().map(|diagnostic| diagnostic.render(&sol))))?;
        intern_attribute_names(&mut sol, first_body);

        let archive = Arc::new(archive);
        let regexps = options.optimise.then(|| Regexps::of_program(&sol, first_body, &mut world, &runtime, &archive));
        let plan = Plan::of_program(&sol, &mut world, loaded.main, first_body);
        let hints = options.optimise.then(|| Hints::infer(&sol, &world, &plan, loaded.main));
        set_main(&sol, &mut world, loaded.main);
        let mut lowering = Lowering::new(&sol, &mut world, &plan, hints.as_ref());
        lowering.regexps = regexps.flatten();
        let functions = lowering.lower_from(first_function);
        if !lowering.errors.is_empty() {
            return Err(Failure::of_all(lowering.errors.iter().map(|error| loaded.render(&sol, &error.diagnostic()))));
        }
        // The Cell is made first, so that it is part of what it measures.
        world.space.set_variable("Parfait::Start", "@image_bytes", 0);
        world.space.set_variable("Parfait::Start", "@image_bytes", small_integer(world.space.image.bytes.len() as i64));

        let warnings = loaded.warnings.iter().map(|warning| loaded.render(&sol, warning) + "\n").collect();
        let source_paths = loaded.paths().map(PathBuf::from).collect();
        Ok(Program { target, sol, world, runtime, first_body, functions, source_paths, warnings, archive })
    }

    pub fn library_function_count(&self) -> usize {
        self.archive.function_count()
    }

    /// Gives any function, as it is before the optimiser.
    pub fn function_source(&self) -> Result<impl Fn(FunctionId) -> Lowered + Sync + '_, Failure> {
        Ok(|id: FunctionId| match id.index().checked_sub(self.library_function_count()) {
            Some(own) => self.functions[own].clone(),
            None => self.archive.lowered(id),
        })
    }

    /// The bytes of the ELF file.
    pub fn executable(&self) -> Result<Vec<u8>, Failure> {
        let compile = |lowered: &Lowered| self.target.compile(&lowered.clone().optimised(&self.runtime), &self.runtime);
        let ids = (0..self.library_function_count() as u32).into_par_iter().map(FunctionId);
        let library: Vec<Code> = ids.map(|id| self.archive.code(id)).collect();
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
