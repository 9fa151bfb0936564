//! The `solder` command.

mod cli;
mod debug;
mod emit;
mod input;
mod output;
mod profile;
mod progress;
mod remote;
mod run;
mod sysroot;

use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::JoinHandle;

use clap::{CommandFactory, Parser};
use solder::Failure;
use solder::inspect::{Selection, dump, explain, explore};

use self::cli::{Cli, Command};
use self::emit::Emit;
use self::input::{Compiled, is_risc, read};

/// Deeply nested Ruby is compiled by deep recursion.
const STACK_BYTES: usize = 1 << 30;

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
            .map_err(|error| Failure::of_file("write", &folder, error))?,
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
    let refuse =
        |error| Ok(Err(Failure::plain(format!("cannot reserve 1 GB of address space for the stack: {error}"))));
    match compiler.map_or_else(refuse, JoinHandle::join) {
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
