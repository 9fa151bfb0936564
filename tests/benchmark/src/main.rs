//! Measures solder's executables beside other ways of running the same programs.

mod chart;
mod measure;
mod methods;
mod table;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use solder_arm::Architecture;

use table::{Row, Table};

/// Times Ruby programs compiled by solder, and on ARM CRuby, under the same QEMU.
#[derive(Parser)]
struct Options {
    /// Programs, or directories of them. Beside each `x.rb`, `x.out` holds what it must print
    /// [default: tests/workloads]
    programs: Vec<PathBuf>,
    /// The processor to compile for. The baseline has its size of word
    #[arg(long, default_value = "arm")]
    target: Architecture,
    /// Time single methods: the programs are files of cases [default: tests/benchmark/methods]
    #[arg(long, conflicts_with_all = ["peers", "no_baseline", "runs", "peer_runs", "unoptimised"])]
    methods: bool,
    /// Time programs on gems and on the library of Debian's Ruby [default: tests/libraries]
    #[arg(long, conflicts_with = "methods")]
    libraries: bool,
    /// Time only the methods whose names contain this
    #[arg(long, value_name = "TEXT", requires = "methods")]
    only: Option<String>,
    /// Also time this shell command, which is given each program's path. One with `{}` for the program's name
    /// is run without a shell, as suits programs that a peer has compiled
    #[arg(long = "peer", value_name = "NAME=COMMAND", value_parser = parse_peer)]
    peers: Vec<Peer>,
    /// Leave out ARM CRuby, which is slow
    #[arg(long)]
    no_baseline: bool,
    /// Report the best of this many runs of each executable
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Report the best of this many runs of the baseline and of each peer
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    peer_runs: u32,
    /// Measure this compiler, in place of a release build of this checkout
    #[arg(long, value_name = "PATH")]
    solder: Option<PathBuf>,
    /// Draw the speed-ups over the baseline, or else the first peer, in this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "methods")]
    chart: Option<PathBuf>,
    /// Compile with -O0
    #[arg(long)]
    unoptimised: bool,
}

/// Prints the load path for the baseline, which runs without RubyGems.
const GEM_FOLDERS: &str =
    "gems = %w[kramdown liquid chunky_png minitest rexml].map { Gem::Specification.find_by_name(_1) }
    puts [*gems.flat_map(&:full_require_paths), RbConfig::CONFIG['vendordir']].join(':')";

#[derive(Clone)]
struct Peer {
    name: String,
    /// A program and its arguments. The path of a Ruby program follows them, unless `{}` stands for its name.
    command: Vec<String>,
}

fn parse_peer(text: &str) -> Result<Peer> {
    let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
    let command = match command.contains("{}") {
        true => command.split_whitespace().map(String::from).collect(),
        false => ["sh", "-c", &format!("{command} \"$0\"")].map(String::from).into(),
    };
    Ok(Peer { name: name.into(), command })
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn main() -> ExitCode {
    match benchmark(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn benchmark(mut options: Options) -> Result<()> {
    let programs = if options.libraries { "tests/libraries" } else { "tests/workloads" };
    let default = in_project(if options.methods { "tests/benchmark/methods" } else { programs });
    let programs = find_programs(&options.programs, default)?;
    prepare(&mut Command::new(in_project("qemu-scripts/set-up")))?;
    if options.libraries {
        prepare(&mut Command::new(in_project("tests/install-libraries")))?;
    }
    let solder = options.solder.clone().map_or_else(build_solder, Ok)?;
    if !options.no_baseline {
        let launcher =
            prepare(Command::new(in_project("tests/benchmark/install-baseline")).arg(options.target.name()))?;
        if options.methods {
            return methods::compare(&programs, &solder, options.target, &launcher, &options.only.unwrap_or_default());
        }
        let mut command = vec![launcher];
        if options.libraries {
            command.push(format!("-I{}", prepare(Command::new("/usr/bin/ruby").args(["-e", GEM_FOLDERS]))?));
        }
        options.peers.insert(0, Peer { name: "ARM CRuby".into(), command });
    }
    let longest_name = programs.iter().map(|program| name_of(program).len()).max().unwrap_or(0);
    let peers: Vec<&str> = options.peers.iter().map(|peer| peer.name.as_str()).collect();
    let mut table = Table::begin(longest_name, &peers);
    for program in &programs {
        table.add(measure_program(program, &solder, &options).with_context(|| program.display().to_string())?);
    }
    table.end();
    if let Some(path) = &options.chart {
        let peer = peers.first().context("a chart needs the baseline or a peer")?;
        let title = format!("Speed-up over {peer}, under {}", options.target.emulator().0);
        std::fs::write(path, chart::draw(&title, &table.speed_ups(0)))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn find_programs(paths: &[PathBuf], default: PathBuf) -> Result<Vec<PathBuf>> {
    let default = [default];
    let mut programs = Vec::new();
    for path in if paths.is_empty() { &default } else { paths } {
        if path.is_file() {
            programs.push(path.clone());
            continue;
        }
        let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
        let mut found = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
        found.retain(|path| path.extension().is_some_and(|extension| extension == "rb"));
        ensure!(!found.is_empty(), "{} holds no Ruby program", path.display());
        found.sort();
        programs.extend(found);
    }
    Ok(programs)
}

fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Runs a step of the set-up in sight of the user, and gives the line that it prints.
fn prepare(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?.trim_end().into())
}

fn build_solder() -> Result<PathBuf> {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(in_project("target"), PathBuf::from);
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--package", "solder", "--manifest-path"]).arg(in_project("Cargo.toml"));
    prepare(cargo.arg("--target-dir").arg(&target))?;
    Ok(target.join("release/solder"))
}

fn build_command(solder: &Path, target: Architecture, program: &Path, executable: &Path) -> Command {
    let mut command = Command::new(solder);
    command.args(["build", "--target", target.name()]).arg(program).arg("-o").arg(executable);
    command
}

fn emulated(target: Architecture, executable: &Path) -> Command {
    let (qemu, options) = target.emulator();
    let mut command = Command::new(qemu);
    command.args(options).arg(executable);
    command
}

fn measure_program(program: &Path, solder: &Path, options: &Options) -> Result<Row> {
    let expected = std::fs::read(program.with_extension("out")).context("cannot read its .out file")?;
    let status = std::fs::read_to_string(program.with_extension("status")).map_or(Ok(0), |text| text.trim().parse())?;
    let folder = tempfile::tempdir()?;
    let executable = folder.path().join(name_of(program));
    let mut build = build_command(solder, options.target, program, &executable);
    build.args(options.unoptimised.then_some("-O0"));
    // The first build may have to fill the compiler's cache.
    let compile_seconds = measure::run(&mut build)?.wall_seconds.min(measure::run(&mut build)?.wall_seconds);
    let best = measure::best_of(options.runs, &mut emulated(options.target, &executable), &expected, status)?;
    let time_peer = |peer: &Peer| {
        let words: Vec<String> = peer.command.iter().map(|word| word.replace("{}", &name_of(program))).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args((words == peer.command).then_some(program));
        measure::best_of(options.peer_runs, &mut command, &expected, status)
    };
    Ok(Row {
        program: name_of(program),
        seconds: best.cpu_seconds,
        instructions: count_instructions(&executable, status)
            .inspect_err(|error| eprintln!("not counted: {error:#}"))
            .ok(),
        peak_bytes: best.peak_bytes,
        executable_bytes: executable.metadata()?.len(),
        compile_seconds,
        peers: options.peers.iter().map(time_peer).collect::<Result<_>>()?,
    })
}

/// Not every QEMU takes the counter.
fn count_instructions(executable: &Path, status: i32) -> Result<u64> {
    let errors = measure::run_to(Command::new(in_project("qemu-scripts/count")).arg(executable), status)?.errors;
    let count = errors.lines().rev().find_map(|line| line.strip_prefix("instructions: "));
    Ok(count.context("the counter reported nothing")?.parse()?)
}
