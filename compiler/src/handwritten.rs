//! A program that is written in risc.

use solder_arm::{Architecture, Code, Executable};
use solder_risc::interpreter::Interpreter;
use solder_risc::passes::{self, Level};
use solder_risc::{Function, FunctionId, Standalone};
use solder_sol::{Diagnostic, FileId, Sol, Source};

use crate::Failure;

pub struct Handwritten {
    pub target: Architecture,
    pub source: Source,
    pub whole: Standalone,
    pub options: passes::Options,
}

impl Handwritten {
    pub fn compile(source: Source, target: Architecture, optimise: bool) -> Result<Handwritten, Failure> {
        let whole = Standalone::parse(target.layout(), &String::from_utf8_lossy(&source.bytes)).map_err(|error| {
            let mut sol = Sol::default();
            sol.files.push(solder_sol::File { path: source.path.display().to_string(), library: false });
            Failure(Diagnostic::error(FileId(0), error.line as u32, error.message).quoting(&source).render(&sol))
        })?;
        let options =
            passes::Options { level: if optimise { Level::Full } else { Level::Generic }, ..Default::default() };
        Ok(Handwritten { target, source, whole, options })
    }

    pub fn check_start(&self) -> Result<(), Failure> {
        let missing = || Failure::plain(format!("{} has no function `main` to start at", self.source.path.display()));
        self.whole.can_start().then_some(()).ok_or_else(missing)
    }

    fn optimised(&self, id: FunctionId) -> Function {
        let mut function = self.whole.program.functions[id.index()].clone();
        passes::optimise(&mut function, &self.whole.runtime, &self.options);
        function
    }

    pub fn executable(&self) -> Vec<u8> {
        let Standalone { program, runtime, .. } = &self.whole;
        let compile = |id: u32| self.target.compile(&self.optimised(FunctionId(id)), runtime);
        let code: Vec<Code> = (0..program.functions.len() as u32).map(compile).collect();
        let name = self.source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        solder_arm::link(&Executable {
            architecture: self.target,
            functions: &code.iter().map(Some).collect::<Vec<_>>(),
            image: &program.image,
            runtime,
            files: &[name],
            debug: None,
            dynamic: false,
        })
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        let Standalone { program, runtime, .. } = &self.whole;
        Interpreter::new(&program.image, runtime, program.functions.len(), Box::new(|id| self.optimised(id)))
    }
}
