//! What the commands compile, and how.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use solder::{Failure, Handwritten, Options, Program, Sources};
use solder_arm::Architecture;
use solder_sol::{Search, Source};
use walkdir::{DirEntry, WalkDir};

use crate::progress::Progress;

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
        let _progress = Progress::begin("writing ARM code");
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
    /// Looks here for required files, before RUBYLIB and the libraries of the `ruby` on the PATH
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Compiles in this Ruby file, all under this folder, or this library, for a `require` or `load` whose name is computed
    #[arg(long = "with", value_name = "PATH")]
    extra_paths: Vec<PathBuf>,
    /// Puts this data file, or all under this folder, into the executable, where the program can read it
    #[arg(long = "embed", value_name = "PATH")]
    embedded_paths: Vec<PathBuf>,
    /// Lists each file that is compiled in or embedded, on standard error
    #[arg(short, long)]
    verbose: bool,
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

/// The absolute paths of what an option names, and of all that lies under it.
fn all_under(paths: &[PathBuf], option: &str, wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        let refuse = |error| Failure::plain(format!("cannot read {}, which `{option}` names: {error}", path.display()));
        // A link to a file is known by its own name.
        let (folder, name) =
            if path.is_file() { (path.with_file_name("."), path.file_name()) } else { (path.clone(), None) };
        let mut start = folder.canonicalize().map_err(refuse)?;
        start.extend(name);
        for entry in WalkDir::new(start).follow_links(true).sort_by_file_name() {
            found.extend(Some(entry.map_err(|error| refuse(error.into()))?).filter(&wanted).map(DirEntry::into_path));
        }
    }
    Ok(found)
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
        let (paths, extra_features): (Vec<_>, Vec<_>) =
            self.extra_paths.iter().cloned().partition(|path| path.exists());
        let is_ruby = |entry: &DirEntry| {
            entry.path().is_file() && (entry.depth() == 0 || entry.path().extension().is_some_and(|it| it == "rb"))
        };
        // A repository's own records are no data of the program's.
        let is_data = |entry: &DirEntry| {
            (entry.path().is_file() || entry.path().is_dir()) && entry.path().iter().all(|name| name != ".git")
        };
        let rubylib = std::env::var_os("RUBYLIB").unwrap_or_default();
        let rubylib = std::env::split_paths(&rubylib).filter(|folder| !folder.as_os_str().is_empty());
        Ok(Search {
            include_dirs: self.include_dirs.iter().cloned().chain(rubylib).collect(),
            extra_files: all_under(&paths, "--with", is_ruby)?,
            extra_features,
            embedded: all_under(&self.embedded_paths, "--embed", is_data)?,
            asks_ruby: true,
            built_in: Some(built_in),
            in_place: self.in_place,
        })
    }

    pub fn compile(&self, source: &Source) -> Result<Program, Failure> {
        if is_risc(source) {
            return Err(Failure::plain("this command is for Ruby; a risc file can be built, run, checked and dumped"));
        }
        let progress = Progress::begin("reading the program");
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
                progress: Box::new(progress.reporter()),
            },
        )?;
        drop(progress);
        if self.verbose {
            program.sources.iter().for_each(|(_, source)| eprintln!("compiled {}", source.path.display()));
            program.embedded.iter().for_each(|path| eprintln!("embedded {}", path.display()));
            program.rehearsal.iter().for_each(|event| eprintln!("the rehearsal {event}"));
        }
        eprint!("{}", program.warnings);
        Ok(program)
    }
}

pub fn read(path: &Path) -> Result<Source, Failure> {
    Source::read(path).map_err(|error| Failure::of_file("read", path, error))
}
