//! Gives damaged source to the compiler, and reports the seeds on which it panics or hangs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use clap::Parser;
use solder_generator::damage::{Corpus, Language};

const PATIENCE: Duration = Duration::from_secs(120);

/// Fuzzes the parser of Ruby or of risc.
#[derive(Parser)]
struct Options {
    language: Language,
    /// The first seed
    first: u64,
    /// How many inputs to try. Without it, the first is printed
    count: Option<u64>,
    /// Also builds each input that parses, with this compiler
    #[arg(long)]
    solder: Option<PathBuf>,
}

/// Whether the compiler makes an executable or refuses in an orderly way.
fn builds_or_refuses(solder: &Path, language: Language, input: &[u8]) -> io::Result<bool> {
    let mut file =
        tempfile::Builder::new().suffix(if language == Language::Ruby { ".rb" } else { ".risc" }).tempfile()?;
    file.write_all(input)?;
    let mut command = Command::new("timeout");
    let output = command.arg("100").arg(solder).arg("build").arg(file.path()).args(["-o", "/dev/null"]).output()?;
    Ok(matches!(output.status.code(), Some(0 | 1))
        && !String::from_utf8_lossy(&output.stderr).contains("internal error"))
}

fn main() -> io::Result<ExitCode> {
    let Options { language, first, count, solder } = Options::parse();
    let corpus = Corpus::of(language);
    let Some(count) = count else {
        return io::stdout().write_all(&corpus.input(first)).map(|()| ExitCode::SUCCESS);
    };
    let (progress, watched) = channel();
    std::thread::spawn(move || {
        let mut seed = first;
        loop {
            match watched.recv_timeout(PATIENCE) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        println!("seed {seed} hangs");
        std::process::exit(1);
    });
    let (mut accepted, mut faults) = (0, 0);
    for seed in first..first + count {
        progress.send(seed).map_err(io::Error::other)?;
        let input = corpus.input(seed);
        let parsed = std::panic::catch_unwind(|| corpus.parse(&input));
        accepted += u64::from(matches!(parsed, Ok(true)));
        let is_sound = match (parsed, &solder) {
            (Ok(true), Some(solder)) => builds_or_refuses(solder, language, &input)?,
            (parsed, _) => parsed.is_ok(),
        };
        if !is_sound {
            println!("seed {seed} panics");
            faults += 1;
        }
    }
    println!("{count} seeds, of which {accepted} parse; {faults} faults");
    Ok(ExitCode::from(u8::from(faults > 0)))
}
