//! Runs random programs on CRuby and in each of solder's ways, and reduces those on which they differ.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use solder_generator::Program;
use solder_generator::ways::{self, WAYS};

/// Compares solder with CRuby on random programs.
#[derive(Parser)]
struct Options {
    /// The first seed
    first: u64,
    /// How many programs to try. Without it, the first is printed
    count: Option<u64>,
    #[arg(long, default_value = "target/release/solder")]
    solder: PathBuf,
    /// CRuby 4.0
    #[arg(long, default_value = "ruby")]
    ruby: PathBuf,
    /// Holds the reduced programs, and `agreed`: the seeds that are done, which a later run leaves out
    #[arg(long, default_value = "target/generated")]
    folder: PathBuf,
    /// Tries only so many of the six ways; the first two are the default build's
    #[arg(long, default_value_t = WAYS.len())]
    ways: usize,
    /// Keeps a differing program as it is
    #[arg(long)]
    no_reduce: bool,
}

enum Verdict {
    Agreed,
    /// CRuby does not run it to its end, which is the generator's fault.
    Invalid,
    Differs(&'static str),
}

impl Options {
    fn judge(&self, text: &str, ways: &[&'static str]) -> io::Result<Verdict> {
        let file = tempfile::Builder::new().suffix(".rb").tempfile()?;
        fs::write(&file, text)?;
        let expected = ways::on_cruby(&self.ruby, file.path())?;
        if expected.status != Some(0) {
            return Ok(Verdict::Invalid);
        }
        for &way in ways {
            if ways::on_solder(&self.solder, way, file.path())? != expected {
                return Ok(Verdict::Differs(way));
            }
        }
        Ok(Verdict::Agreed)
    }

    fn agrees(&self, seed: u64) -> io::Result<bool> {
        let (mut program, kept) = (Program::new(seed), self.folder.join(format!("{seed}.rb")));
        match self.judge(&program.text(), &WAYS[..self.ways.min(WAYS.len())])? {
            Verdict::Agreed => return Ok(true),
            Verdict::Invalid => println!("seed {seed} fails on CRuby: {}", kept.display()),
            Verdict::Differs(way) => {
                println!("seed {seed} differs: solder run {way} {}", kept.display());
                if !self.no_reduce {
                    program.reduce(|text| matches!(self.judge(text, &[way]), Ok(Verdict::Differs(_))));
                }
            }
        }
        fs::write(kept, program.text()).map(|()| false)
    }
}

fn main() -> io::Result<ExitCode> {
    let options = Options::parse();
    let Some(count) = options.count else {
        print!("{}", Program::new(options.first).text());
        return Ok(ExitCode::SUCCESS);
    };
    fs::create_dir_all(&options.folder)?;
    let mut log = OpenOptions::new().create(true).read(true).append(true).open(options.folder.join("agreed"))?;
    let done: Vec<u64> = io::read_to_string(&log)?.lines().flat_map(str::parse).collect();
    let mut differences = 0;
    for seed in (options.first..options.first + count).filter(|seed| !done.contains(seed)) {
        match options.agrees(seed)? {
            true if options.ways >= WAYS.len() => log.write_all(format!("{seed}\n").as_bytes())?,
            true => {}
            false => differences += 1,
        }
    }
    println!("{differences} of {count} differ");
    Ok(ExitCode::from(u8::from(differences > 0)))
}
