//! Takes a program from its source to risc, and from there to an executable or the interpreter.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use solder_arm::debug::Debug;
use solder_arm::{Architecture, Code, Mapped};
use solder_parfait::Address;
use solder_parfait::layout::{NIL, small_integer};
use solder_risc::interpreter::{Fault, Interpreter};
use solder_risc::passes::{self, Level};
use solder_risc::{BlockId, End, Function, FunctionId, Runtime};
use solder_sol::{BodyId, FileId, Sol, Source};

use crate::archive::Archive;
use crate::infer::Hints;
use crate::infer::summary::Summary;
use crate::library::{Library, Sources};
use crate::link::{Census, Edges, Uses};
use crate::lower::inspection::Inspection;
use crate::lower::{Lowered, Lowering, moves_objects, polls};
use crate::plan::Plan;
use crate::regexps::Regexps;
use crate::world::declarations::intern_attribute_names;
use crate::world::{FunctionKey, World};
use crate::{Failure, file_names};

pub struct Options {
    pub target: Architecture,
    pub optimise: bool,
    pub search: solder_sol::Search,
    /// `-g`
    pub debug: bool,
    /// Records what `solder explain` shows.
    pub explain: bool,
    /// It is to be a library for C.
    pub guest: bool,
    /// Is told what the compiler turns to.
    pub progress: Box<dyn Fn(&'static str)>,
}

pub struct Built {
    pub bytes: Vec<u8>,
    pub functions: Vec<Mapped>,
    pub(crate) census: Census,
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
    pub sources: Vec<(FileId, Source)>,
    /// What happened in its rehearsal, if it had one.
    pub rehearsal: Vec<String>,
    /// The data files that it holds.
    pub embedded: Vec<PathBuf>,
    pub(crate) library: Sources,
    pub(crate) inspection: Inspection,
    pub(crate) summaries: Vec<Summary>,
    pub warnings: String,
    pub(crate) archive: Arc<Archive>,
    /// Where the objects that its preamble made begin, if that has run.
    pub(crate) preamble_start: Option<Address>,
}

impl Lowered {
    pub fn pass_options(&self) -> passes::Options {
        let level = if self.optimise { Level::Full } else { Level::Generic };
        passes::Options { level, ..passes::Options::default() }
    }

    pub fn optimised(mut self, runtime: &Runtime) -> Function {
        let options = self.pass_options();
        passes::optimise(&mut self.function, runtime, &options);
        self.function
    }

    /// The form that the linker analyses.
    pub fn simplified(mut self, runtime: &Runtime) -> Function {
        passes::simplify_tests(&mut self.function, runtime);
        self.function
    }

    /// The simplified form, in which every other edge of a branch stops the program. The tests stay, so
    /// that a fault in the linker cannot give a wrong answer.
    pub fn pruned(self, edges: &Edges, runtime: &Runtime) -> Lowered {
        let mut function = self.clone().simplified(runtime);
        let trap = function.add_block();
        for (id, block) in (0..).map(BlockId).zip(&mut function.blocks) {
            let is_branch = matches!(block.terminator.end, End::Branch(_));
            for (index, edge) in (0..).zip(&mut block.terminator.edges) {
                if is_branch && edges.binary_search(&(id, index)).is_err() {
                    *edge = trap.into();
                }
            }
        }
        Lowered { function, ..self }
    }
}

impl Program {
    pub fn compile(sources: Sources, source: &Source, options: &Options) -> Result<Program, Failure> {
        let target = options.target;
        let (mut library, archive) = Library::load(&sources, target)?;
        let (first_body, first_function) = (library.sol.bodies.len(), library.world.functions.len());
        let mut rehearsal = Vec::new();
        let loaded = match solder_sol::load_program(&mut library.sol, source, &options.search) {
            Ok(mut first) if first.needs_rehearsal() => {
                (options.progress)("rehearsing");
                let discoveries = crate::rehearsal::rehearse(library, &archive, first_body, &mut first);
                library = Library::load(&sources, target)?.0;
                rehearsal.clone_from(&discoveries.report);
                first.with(&mut library.sol, &discoveries)
            }
            other => other,
        };
        let Library { mut sol, mut world, runtime } = library;
        let loaded = loaded
            .map_err(|diagnostics| Failure::of_all(diagnostics.iter().map(|diagnostic| diagnostic.render(&sol))))?;
        (options.progress)("analysing");
        intern_attribute_names(&mut sol, first_body);

        let archive = Arc::new(archive);
        let regexps = options.optimise.then(|| Regexps::of_program(&sol, first_body, &mut world, &runtime, &archive));
        let mut plan = Plan::of_program(&sol, &mut world, loaded.main, first_body);
        let hints = (options.optimise && !moves_objects(&sol)).then(|| Hints::infer(&sol, &world, &plan, loaded.main));
        set_main(&sol, &mut world, loaded.main);
        if options.guest {
            crate::exports::start_as_guest(&sol, &mut world);
        } else if hints.is_some() && !options.debug && !polls(&sol) {
            plan.set_preamble_apart(&sol, loaded.main);
            let (preamble, list) = (world.function(FunctionKey::Preamble(loaded.main)), world.space.cell(NIL));
            world.space.image.set_code(list, 1, preamble.0);
            world.space.set_variable("Parfait::Start", "@preamble", list.bits());
        }
        let mut lowering = Lowering::new(&sol, &mut world, &plan, hints.as_ref());
        lowering.regexps = regexps.flatten();
        (lowering.inspection.explains, lowering.inspection.keeps_variables) = (options.explain, options.debug);
        let functions = lowering.lower_from(first_function);
        if !lowering.errors.is_empty() {
            return Err(Failure::of_all(lowering.errors.iter().map(|error| loaded.render(&sol, &error.diagnostic()))));
        }
        let inspection = lowering.inspection;

        let missing = crate::missing::warnings(&sol, &world, &plan, first_body);
        let warnings =
            loaded.warnings.iter().chain(&missing).map(|warning| loaded.render(&sol, warning) + "\n").collect();
        let (library, sources) = (sources, loaded.sources);
        let summaries = hints.map(|hints| hints.summaries).unwrap_or_default();
        let mut program = Program {
            target,
            sol,
            world,
            runtime,
            first_body,
            functions,
            sources,
            rehearsal,
            embedded: loaded.embedded,
            library,
            inspection,
            summaries,
            warnings,
            archive,
            preamble_start: None,
        };
        if plan.preamble.is_some() {
            program.run_preamble();
        }
        set_image_size(&mut program.world);
        Ok(program)
    }

    pub fn library_function_count(&self) -> usize {
        self.archive.function_count()
    }

    pub fn source_paths(&self) -> Vec<&Path> {
        self.sources
            .iter()
            .map(|(_, source)| source.path.as_path())
            .chain(self.embedded.iter().map(PathBuf::as_path))
            .collect()
    }

    pub fn calls_c(&self) -> bool {
        self.sol.files.iter().any(|file| file.path.strip_prefix(solder_sol::BUILT_IN_ROOT) == Some("/ffi.rb"))
    }

    pub fn own_function(&self, id: FunctionId) -> &Lowered {
        &self.functions[id.index() - self.library_function_count()]
    }

    /// Any function, as it is before the optimiser.
    pub fn lowered(&self, id: FunctionId) -> Lowered {
        if id.index() < self.library_function_count() {
            self.archive.lowered(id)
        } else {
            self.own_function(id).clone()
        }
    }

    /// The bytes of the ELF file.
    pub fn executable(&self) -> Result<Vec<u8>, Failure> {
        if self.inspection.keeps_variables {
            return crate::inspect::debug::executable(self);
        }
        Ok(self.link(|_, function| self.target.compile(function, &self.runtime), || None, solder_arm::link)?.0)
    }

    /// `compile` is given each of the program's own functions that is linked, after the optimiser.
    pub(crate) fn build_with(&self, compile: impl Fn(FunctionId, &Function) -> Code + Sync) -> Result<Built, Failure> {
        let ((bytes, functions), census) = self.link(compile, || None, solder_arm::link_and_map)?;
        Ok(Built { bytes, functions, census })
    }

    /// `debug` is called when all is compiled.
    pub(crate) fn link<T>(
        &self,
        compile: impl Fn(FunctionId, &Function) -> Code + Sync,
        debug: impl FnOnce() -> Option<Debug>,
        link: impl FnOnce(&solder_arm::Executable) -> T,
    ) -> Result<(T, Census), Failure> {
        let selection = self.select(|id, edges| match id.index() < self.library_function_count() {
            true => self.archive.code(id, edges),
            false => {
                let function = self.lowered(id).optimised(&self.runtime);
                let code = compile(id, &function);
                let uses = Uses::of(&function, &code);
                (code, uses)
            }
        });
        let functions: Vec<Option<&Code>> = selection.functions.iter().map(Option::as_ref).collect();
        let (files, debug) = (file_names(&self.sol), debug());
        let executable = solder_arm::Executable {
            architecture: self.target,
            functions: &functions,
            image: &selection.image,
            runtime: &selection.runtime,
            files: &files,
            debug: debug.as_ref(),
            dynamic: self.calls_c(),
        };
        if executable.code_bytes() > solder_arm::MOST_CODE_BYTES {
            let (needed, most) = (executable.code_bytes().div_ceil(1 << 20), solder_arm::MOST_CODE_BYTES >> 20);
            let message = format!("this program has {needed} MB of machine code, and an executable can hold {most} MB");
            return Err(Failure::plain(message));
        }
        Ok((link(&executable), selection.census))
    }

    pub fn interpreter<'a>(&'a self, lowered: impl Fn(FunctionId) -> Lowered + 'a) -> Interpreter<'a> {
        let optimised = move |id: FunctionId| lowered(id).optimised(&self.runtime);
        Interpreter::new(&self.world.space.image, &self.runtime, self.world.functions.len(), Box::new(optimised))
    }

    pub fn failure_of(&self, fault: &Fault) -> Failure {
        Failure::plain(crate::describe_fault(&self.sol, fault))
    }
}

pub(crate) fn set_image_size(world: &mut World) {
    world.space.set_variable("Parfait::Start", "@image_bytes", small_integer(world.space.image.bytes.len() as i64));
}

pub(crate) fn set_main(sol: &Sol, world: &mut World, main: BodyId) {
    let definition = world.definition(sol, main, None);
    let label = world.space.symbol("<main>", false);
    world.space.set("Parfait::Definition", definition, "body_name", label.bits());
    world.space.set_variable("Parfait::Start", "@program", definition.bits());
}
