//! What the commands compile, and how.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use solder::{Failure, Handwritten, Options, Program, Sources};
use solder_arm::Architecture;
use solder_sol::{Search, Source};

/// A program to run, and its arguments.
#[derive(Args)]
pub struct Invocation {
    /// Runs this code in place of a file; several make one line each
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<OsString>,
    /// Where QEMU finds the target's libraries, for a program that calls C [default: the cross compiler's]
    #[arg(long, value_name = "DIR")]
    pub sysroot: Option<PathBuf>,
    /// The program, unless -e gives it, and then its arguments
    #[arg(value_name = "FILE [-- ARGS]", required_unless_present = "code")]
    operands: Vec<OsString>,
}

impl Invocation {
    /// The first argument is the program's name, which is that of its source.
    pub fn read(&self) -> Result<(Source, Vec<OsString>), Failure> {
        let mut operands = self.operands.clone();
        if self.code.is_empty() {
            return Ok((read(Path::new(&operands[0]))?, operands));
        }
        operands.insert(0, "-e".into());
        Ok((Source { path: "-e".into(), bytes: self.code.join("\n".as_ref()).into_encoded_bytes() }, operands))
    }
}

pub enum Compiled {
    Ruby(Box<Program>),
    Risc(Box<Handwritten>),
}

impl Compiled {
    pub fn target(&self) -> Architecture {
        match self {
            Compiled::Ruby(program) => program.target,
            Compiled::Risc(risc) => risc.target,
        }
    }

    pub fn source_paths(&self) -> Vec<&Path> {
        match self {
            Compiled::Ruby(program) => program.source_paths(),
            Compiled::Risc(risc) => vec![&risc.source.path],
        }
    }

    pub fn executable(&self) -> Result<Vec<u8>, Failure> {
        match self {
            Compiled::Ruby(program) => program.executable(),
            Compiled::Risc(risc) => risc.check_start().map(|()| risc.executable()),
        }
    }
}

pub fn is_risc(source: &Source) -> bool {
    source.path.extension().is_some_and(|extension| extension == "risc")
}

#[derive(Args)]
pub struct Settings {
    /// The processor to compile for [default: arm; for `run` on an AArch64 machine, aarch64]
    #[arg(long)]
    pub target: Option<Architecture>,
    /// -O0 compiles each method on its own, assuming nothing
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    level: u8,
    /// Looks here for required files
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Compiles in this Ruby file, or all under this folder, for a `require` or `load` whose name is computed
    #[arg(long = "with", value_name = "PATH")]
    extra_paths: Vec<PathBuf>,
    #[arg(skip)]
    pub in_place: bool,
    #[arg(skip)]
    pub debug: bool,
    #[arg(skip)]
    pub explain: bool,
    #[arg(skip)]
    pub guest: bool,
}

/// A file of the built-in libraries, which lie beside the core library.
fn built_in(path: &Path) -> Option<Vec<u8>> {
    match std::env::var_os("SOLDER_LIB") {
        Some(folder) => std::fs::read(Path::new(&folder).join("../stdlib").join(path)).ok(),
        None => solder_stdlib::file(path),
    }
}

impl Settings {
    fn target(&self) -> Architecture {
        self.target.unwrap_or(Architecture::Arm)
    }

    /// A file whose name ends in `.risc` is risc, and any other is Ruby.
    pub fn compile_either(&self, source: Source) -> Result<Compiled, Failure> {
        Ok(match is_risc(&source) {
            true => Compiled::Risc(Box::new(Handwritten::compile(source, self.target(), self.level > 0)?)),
            false => Compiled::Ruby(Box::new(self.compile(&source)?)),
        })
    }

    fn search(&self) -> Result<Search, Failure> {
        let mut extra_files = Vec::new();
        for entry in self.extra_paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
            let entry = entry.map_err(|error| Failure::plain(format!("cannot read what `--with` names: {error}")))?;
            let wanted = entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "rb");
            extra_files.extend((wanted && entry.path().is_file()).then(|| entry.into_path()));
        }
        Ok(Search {
            include_dirs: self.include_dirs.clone(),
            extra_files,
            built_in: Some(built_in),
            in_place: self.in_place,
        })
    }

    pub fn compile(&self, source: &Source) -> Result<Program, Failure> {
        if is_risc(source) {
            return Err(Failure::plain("this command is for Ruby; a risc file can be built, run, checked and dumped"));
        }
        let library = match std::env::var_os("SOLDER_LIB") {
            Some(folder) => Sources::read(Path::new(&folder))?,
            None => Sources::new(solder_library::files()),
        };
        let program = Program::compile(
            library,
            source,
            &Options {
                target: self.target(),
                optimise: self.level > 0,
                search: self.search()?,
                debug: self.debug,
                explain: self.explain,
                guest: self.guest,
            },
        )?;
        eprint!("{}", program.warnings);
        Ok(program)
    }
}

pub fn read(path: &Path) -> Result<Source, Failure> {
    let bytes =
        std::fs::read(path).map_err(|error| Failure::plain(format!("cannot read {}: {error}", path.display())))?;
    Ok(Source { path: path.into(), bytes })
}
