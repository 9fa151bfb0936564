//! The `solder` command.

mod output;
mod run;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use solder::dump::{self, Stage};
use solder::{Failure, Options, Program, Sources};
use solder_arm::Architecture;
use solder_sol::{Search, Source};

/// Deeply nested Ruby is compiled by deep recursion.
const STACK_BYTES: usize = 1 << 30;

/// Compiles Ruby programs into static ARM Linux executables.
#[derive(Parser)]
#[command(
    name = "solder",
    version,
    after_help = "Examples:\n  solder run examples/hello.rb\n  solder build app.rb -o app\n  solder dump --stage risc --method 'Vec3#dot' app.rb"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Writes an executable
    Build {
        file: PathBuf,
        /// Where to write it [default: FILE without its extension]
        #[arg(short, long)]
        output: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Builds a program and runs it: natively, under QEMU, or in the risc interpreter
    Run {
        /// Runs this code in place of a file; several make one line each
        #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
        code: Vec<OsString>,
        /// Uses the risc interpreter even if the executable could run
        #[arg(long)]
        interpret: bool,
        #[command(flatten)]
        settings: Settings,
        /// The program, unless -e gives it, and then its arguments
        #[arg(value_name = "FILE [-- ARGS]", required_unless_present = "code")]
        operands: Vec<OsString>,
    },
    /// Reports what building each program would
    Check {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Only parses
        #[arg(long)]
        syntax: bool,
        #[command(flatten)]
        settings: Settings,
    },
    /// Shows what a program has become at one stage
    Dump {
        file: PathBuf,
        #[arg(long)]
        stage: Stage,
        /// Shows only this method, such as 'Vec3#dot' or 'Vec3.zero'; it may be the library's
        #[arg(long)]
        method: Option<String>,
        /// Shows the library too
        #[arg(long)]
        library: bool,
        #[command(flatten)]
        settings: Settings,
    },
}

#[derive(Args)]
struct Settings {
    /// The processor to compile for [default: arm; for `run` on an AArch64 machine, aarch64]
    #[arg(long)]
    target: Option<Architecture>,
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
    in_place: bool,
}

/// A file of the built-in libraries, which lie beside the core library.
fn built_in(path: &Path) -> Option<Vec<u8>> {
    match std::env::var_os("SOLDER_LIB") {
        Some(folder) => std::fs::read(Path::new(&folder).join("../stdlib").join(path)).ok(),
        None => solder_library::built_in(path),
    }
}

impl Settings {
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

    fn compile(&self, source: &Source) -> Result<Program, Failure> {
        let library = match std::env::var_os("SOLDER_LIB") {
            Some(folder) => Sources::read(Path::new(&folder))?,
            None => Sources::new(solder_library::files()),
        };
        let program = Program::compile(
            library,
            source,
            &Options {
                target: self.target.unwrap_or(Architecture::Arm),
                optimise: self.level > 0,
                search: self.search()?,
            },
        )?;
        eprint!("{}", program.warnings);
        Ok(program)
    }
}

fn read(path: &Path) -> Result<Source, Failure> {
    let bytes =
        std::fs::read(path).map_err(|error| Failure::plain(format!("cannot read {}: {error}", path.display())))?;
    Ok(Source { path: path.into(), bytes })
}

fn execute(command: Command) -> Result<u8, Failure> {
    match command {
        Command::Build { file, output, settings } => {
            let program = settings.compile(&read(&file)?)?;
            let output = output.unwrap_or_else(|| file.with_extension(""));
            output::refuse_source(&output, &program.source_paths)?;
            output::write_executable(&output, &program.executable()?)?;
        }
        Command::Run { code, interpret, mut settings, mut operands } => {
            settings.target = settings.target.or(run::NATIVE);
            let source = match code.is_empty() {
                true => read(Path::new(&operands.remove(0)))?,
                false => Source { path: "-e".into(), bytes: code.join("\n".as_ref()).into_encoded_bytes() },
            };
            let settings = Settings { in_place: true, ..settings };
            return run::run(&settings.compile(&source)?, &source.path, operands, interpret);
        }
        Command::Check { files, syntax, settings } => {
            let check = |source: Source| {
                if syntax { dump::parse(&source).map(drop) } else { settings.compile(&source).map(drop) }
            };
            let failures: Vec<String> =
                files.iter().filter_map(|file| read(file).and_then(check).err()).map(|failure| failure.0).collect();
            if !failures.is_empty() {
                return Err(Failure::of_all(failures));
            }
        }
        Command::Dump { file, stage, method, library, settings } => {
            let source = read(&file)?;
            let selection = dump::Selection { method, library };
            let text = match stage {
                Stage::Ast => dump::ast(&source, &selection)?,
                _ => dump::dump(&settings.compile(&source)?, stage, &selection)?,
            };
            match std::io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => return Err(Failure::plain(error)),
                _ => {}
            }
        }
    }
    Ok(0)
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let compiler = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| execute(command));
    match compiler.expect("the compiler's thread can start").join() {
        Ok(Ok(status)) => ExitCode::from(status),
        Ok(Err(Failure(text))) => {
            eprint!("{text}");
            ExitCode::FAILURE
        }
        Err(panic) => std::panic::resume_unwind(panic),
    }
}
