//! The commands and their options, from which the help, the completions and the man pages are made.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use solder::inspect::{Selection, dump};

use crate::emit::Emit;
use crate::input::{Invocation, Settings};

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
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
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
