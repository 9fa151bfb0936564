//! The `solder` command.

mod debug;
mod emit;
mod input;
mod output;
mod profile;
mod progress;
mod remote;
mod run;
mod sysroot;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use solder::Failure;
use solder::inspect::{Selection, dump, explain, explore};

use self::emit::Emit;
use self::input::{Compiled, Invocation, Settings, is_risc, read};

/// Deeply nested Ruby is compiled by deep recursion.
const STACK_BYTES: usize = 1 << 30;

const EXAMPLES: &str = "\
Examples:
  solder run app.rb -- ARGS
  solder run -e 'puts 2**100'
  solder build app.rb -o app
  solder build --target aarch64 -I lib app.rb
  solder explain app.rb
  solder dump --stage risc --method 'Vec3#dot' app.rb";

/// Compiles Ruby programs into static ARM Linux executables.
#[derive(Parser)]
#[command(name = "solder", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Writes an executable, from Ruby or from a .risc file
    Build {
        file: PathBuf,
        /// Where to write it [default: FILE without its extension]
        #[arg(short, long)]
        output: Option<PathBuf>,
        /// Keeps every variable in memory, and describes the program for gdb
        #[arg(short = 'g')]
        for_gdb: bool,
        /// What to write. A library for C comes with a header, FILE.h
        #[arg(long, default_value = "exe", conflicts_with = "for_gdb")]
        emit: Emit,
        #[command(flatten)]
        settings: Settings,
    },
    /// Builds a program and runs it: natively, under QEMU, or in the risc interpreter
    Run {
        /// Uses the risc interpreter even if the executable could run
        #[arg(long)]
        interpret: bool,
        /// Interprets, and prints each instruction with its values and its Message on standard error
        #[arg(long)]
        trace: bool,
        /// Traces only this method, such as 'Vec3#dot'
        #[arg(long, requires = "trace")]
        method: Option<String>,
        /// Traces the library too
        #[arg(long, requires = "trace")]
        library: bool,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        invocation: Invocation,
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
        #[command(flatten)]
        request: dump::Request,
        #[command(flatten)]
        settings: Settings,
    },
    /// Says, line by line, which Types were inferred, which sends stayed dynamic, and what loops allocate
    Explain {
        file: PathBuf,
        /// Explains only this method, such as 'Vec3#dot'
        #[arg(long)]
        method: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Writes a web page with the Ruby, Sol, risc and ARM side by side
    Explore {
        file: PathBuf,
        /// Where to write it [default: FILE with the extension .html]
        #[arg(short, long)]
        output: Option<PathBuf>,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        settings: Settings,
    },
    /// Runs a program under QEMU and gdb, stopped at its first line
    Debug {
        /// Gives gdb this argument, as in --gdb=-tui
        #[arg(long = "gdb", value_name = "ARGUMENT", allow_hyphen_values = true)]
        gdb_arguments: Vec<OsString>,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        invocation: Invocation,
    },
    /// Runs a program under QEMU, and shows its time by method and by line on standard error
    Profile {
        /// Where to write the flame graph [default: FILE's name with the extension .svg]
        #[arg(short, long)]
        output: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        invocation: Invocation,
    },
    /// Prints the script that completes solder's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Writes the man pages into a folder, such as ~/.local/share/man/man1
    Manual { folder: PathBuf },
}

fn execute(command: Command) -> Result<u8, Failure> {
    match command {
        Command::Build { file, output, emit: emit @ (Emit::Obj | Emit::Shared), mut settings, .. } => {
            settings.guest = true;
            emit::library(&settings.compile(&read(&file)?)?, &file, output, emit)?;
        }
        Command::Build { file, output, for_gdb, mut settings, .. } => {
            settings.debug = for_gdb;
            let compiled = settings.compile_either(read(&file)?)?;
            let output = output.unwrap_or_else(|| file.with_extension(""));
            output::refuse_source(&output, &compiled.source_paths())?;
            output::write(&output, &compiled.executable()?, output::EXECUTABLE)?;
            // Freeing the library's tables would take a tenth of a small build.
            std::mem::forget(compiled);
        }
        Command::Run { interpret, trace, method, library, mut settings, invocation } => {
            let (source, arguments) = invocation.read()?;
            (settings.in_place, settings.target) = (true, settings.target.or(run::NATIVE));
            let compiled = settings.compile_either(source)?;
            return match trace.then_some(Selection { method, library }) {
                None if !interpret => run::run(&compiled, &arguments, invocation.sysroot.as_deref()),
                traced => run::interpret(&compiled, &arguments, traced.as_ref()),
            };
        }
        Command::Check { files, syntax, settings } => {
            let check = |source| match syntax && !is_risc(&source) {
                true => dump::parse(&source).map(drop),
                false => settings.compile_either(source).map(drop),
            };
            let failures: Vec<String> =
                files.iter().filter_map(|file| read(file).and_then(check).err()).map(|failure| failure.0).collect();
            if !failures.is_empty() {
                return Err(Failure::of_all(failures));
            }
        }
        Command::Dump { file, request, settings } => {
            request.check()?;
            let source = read(&file)?;
            let parsed = if is_risc(&source) { None } else { request.of_source(&source) };
            output::print(&parsed.unwrap_or_else(|| match settings.compile_either(source)? {
                Compiled::Ruby(program) => request.of_program(&program),
                Compiled::Risc(risc) => request.of_risc(&risc),
            })?)?;
        }
        Command::Explain { file, method, mut settings } => {
            settings.explain = true;
            output::print(&explain::explain(&settings.compile(&read(&file)?)?, method)?)?;
        }
        Command::Explore { file, output, selection, settings } => {
            let program = settings.compile(&read(&file)?)?;
            let output = output.unwrap_or_else(|| file.with_extension("html"));
            output::refuse_source(&output, &program.source_paths())?;
            output::write(&output, explore::page(&program, &selection)?.as_bytes(), output::DOCUMENT)?;
        }
        Command::Debug { gdb_arguments, mut settings, invocation } => {
            let (source, arguments) = invocation.read()?;
            (settings.in_place, settings.debug) = (true, true);
            let program = settings.compile(&source)?;
            let libraries = sysroot::options(&program, invocation.sysroot.as_deref())?;
            return debug::debug(&program, &libraries, &arguments, &gdb_arguments);
        }
        Command::Profile { output, mut settings, invocation } => {
            let (source, arguments) = invocation.read()?;
            settings.in_place = true;
            let program = settings.compile(&source)?;
            let name = source.path.file_name().filter(|&name| name != "-e").unwrap_or("profile".as_ref());
            let output = output.unwrap_or_else(|| PathBuf::from(name).with_extension("svg"));
            output::refuse_source(&output, &program.source_paths())?;
            let libraries = sysroot::options(&program, invocation.sysroot.as_deref())?;
            return profile::profile(&program, &libraries, &arguments, &output);
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "solder", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
        }
        Command::Manual { folder } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .map_err(|error| Failure::plain(format!("cannot write {}: {}", folder.display(), error.kind())))?,
    }
    Ok(0)
}

fn main() -> ExitCode {
    // Growing the heap a few pages at a time takes a tenth of a small build.
    #[cfg(target_env = "gnu")]
    for setting in [libc::M_TOP_PAD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: no other thread has started.
        unsafe { libc::mallopt(setting, 32 << 20) };
    }
    let command = Cli::parse().command;
    let compiler = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| execute(command));
    match compiler.expect("the compiler's thread can start").join() {
        Ok(Ok(status)) => ExitCode::from(status),
        Ok(Err(Failure(text))) => {
            eprint!("{text}");
            ExitCode::FAILURE
        }
        Err(panic) => {
            let place = panic.downcast_ref::<solder_risc::InternalError>().map_or("internal error", |error| &error.0);
            eprintln!("error: {place}\n  = note: this is a bug in solder, not in the program; -O0 may avoid it");
            ExitCode::from(101)
        }
    }
}
