//! Runs random programs optimised, at `-O0` and on CRuby, and reports the seeds on which they differ.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::Parser;

#[derive(Parser)]
#[command(about)]
struct Options {
    /// The first seed
    first: u64,
    /// How many programs to try. Without it, the first is printed
    count: Option<u64>,
    #[arg(long, default_value = "target/release/solder")]
    solder: PathBuf,
    /// CRuby 4.0, to be the judge in place of -O0
    #[arg(long)]
    ruby: Option<PathBuf>,
    /// Options for `solder run`, such as `--target aarch64`
    #[arg(last = true)]
    settings: Vec<String>,
}

fn output(command: &mut Command, program: &str) -> std::io::Result<(Option<i32>, Vec<u8>)> {
    command.arg("-e").arg(program).output().map(|output| (output.status.code(), output.stdout))
}

fn main() -> std::io::Result<ExitCode> {
    let options = Options::parse();
    let Some(count) = options.count else {
        print!("{}", solder_generator::program(options.first));
        return Ok(ExitCode::SUCCESS);
    };
    let solder = || {
        let mut command = Command::new("timeout");
        command.arg("120").arg(&options.solder).arg("run").args(&options.settings);
        command
    };
    let mut differences = 0;
    for seed in options.first..options.first + count {
        let program = solder_generator::program(seed);
        let expected = match &options.ruby {
            Some(ruby) => output(&mut Command::new(ruby), &program)?,
            None => output(solder().arg("-O0"), &program)?,
        };
        if expected.0 != Some(0) || output(&mut solder(), &program)? != expected {
            println!("seed {seed} {}", if expected.0 == Some(0) { "differs" } else { "fails on the judge" });
            differences += 1;
        }
    }
    println!("{differences} of {count} differ");
    Ok(ExitCode::from(u8::from(differences > 0)))
}
