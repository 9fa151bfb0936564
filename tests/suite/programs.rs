//! Runs Ruby programs in every way that solder can, and compares each run with CRuby's.
//!
//! Only the optimised build runs on every target by default. `tests/matrix` runs the rest too.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use libtest_mimic::{Failed, Trial};
use similar::TextDiff;
use solder_arm::Architecture;

use crate::{in_tests, limited, solder};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Optimised,
    Generic,
    Interpreted,
    /// Optimised, with a collection at every allocation.
    Stressed,
    /// Stressed, in a build that checks its primitives and verifies its heap.
    Checked,
    /// Optimised, as the first process of a real kernel.
    Booted,
}

impl Way {
    fn name(self) -> &'static str {
        match self {
            Way::Optimised => "optimised",
            Way::Generic => "generic",
            Way::Interpreted => "interpreted",
            Way::Stressed => "stressed",
            Way::Checked => "checked",
            Way::Booted => "booted",
        }
    }

    fn runs_by_default(self, target: Architecture, program: &Path) -> bool {
        if self == Way::Checked && !program.starts_with(in_tests("programs/heap")) {
            return false;
        }
        self == Way::Optimised || self != Way::Booted && target == Architecture::Arm
    }
}

#[derive(Clone)]
struct Case {
    program: PathBuf,
    /// With another extension, this is each of the files that describe the run.
    record: PathBuf,
}

pub fn trials() -> Vec<Trial> {
    let ways = [Way::Optimised, Way::Generic, Way::Interpreted, Way::Stressed];
    let programs = ruby_files(&in_tests("programs")).into_iter();
    let programs = programs.map(|program| {
        // The interpreter keeps a dead value until its place in the Message is used again.
        let mut ways = ways[..if program.starts_with(in_tests("programs/liveness")) { 2 } else { 3 }].to_vec();
        let is_stressed = ["programs/heap", "programs/liveness", "programs/concurrency"]
            .iter()
            .any(|it| program.starts_with(in_tests(it)));
        ways.extend(is_stressed.then_some(Way::Stressed));
        ways.extend(program.starts_with(in_tests("programs/kernel")).then_some(Way::Booted));
        (Case { record: program.clone(), program }, ways)
    });
    let workloads = ruby_files(&in_tests("workloads")).into_iter().map(|program| {
        let record = in_tests("workloads/small").join(program.file_name().unwrap());
        (Case { program, record }, ways.to_vec())
    });
    let mut trials = Vec::new();
    for (case, mut ways) in programs.chain(workloads) {
        ways.push(Way::Checked);
        let name = case.program.strip_prefix(in_tests("")).unwrap().with_extension("");
        for (&way, target) in ways.iter().flat_map(|way| Architecture::ALL.map(|target| (way, target))) {
            // The interpreter knows of a target only its size of word.
            if (way, target) != (Way::Interpreted, Architecture::Armv6) {
                let (case, name) = (case.clone(), format!("{}::{}::{}", name.display(), way.name(), target.name()));
                let is_ignored = !way.runs_by_default(target, &case.program);
                trials.push(Trial::test(name, move || case.check(way, target)).with_ignored_flag(is_ignored));
            }
        }
    }
    trials
}

/// Leaves out the folders named `support`, which hold what programs require.
pub fn ruby_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("support"));
    let mut found: Vec<_> = paths.flat_map(|path| if path.is_dir() { ruby_files(&path) } else { vec![path] }).collect();
    found.retain(|path| path.extension().is_some_and(|extension| extension == "rb"));
    found.sort();
    found
}

impl Case {
    fn check(&self, way: Way, target: Architecture) -> Result<(), Failed> {
        let expected = self.recorded("out").ok_or("there is no .out file: make it with tests/record")?;
        let expected_status = self.recorded("status").map_or(Ok(0), |text| lossy(&text).trim().parse())?;
        let output = self.run(way, target)?;
        // As a shell gives it.
        let status = output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap());

        let mut complaints = difference("standard output", &expected, &output.stdout);
        if status != expected_status {
            complaints += &format!("the exit status is {status}, not {expected_status}\n");
        }
        match self.recorded("err") {
            Some(expected) => complaints += &difference("standard error", &expected, &output.stderr),
            None if !complaints.is_empty() => complaints += &lossy(&output.stderr),
            None => {}
        }
        if complaints.is_empty() { Ok(()) } else { Err(complaints.into()) }
    }

    fn run(&self, way: Way, target: Architecture) -> Result<Output, Failed> {
        let (built, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let (folder, name) = (self.program.parent().unwrap(), self.program.file_name().unwrap());
        let mut command = solder();
        if let Way::Interpreted = way {
            command.args(["run", "--interpret", "--target", target.name()]).arg(name).arg("--");
        } else {
            let executable = built.path().join(name).with_extension("");
            command.args(["build", "--target", target.name()]).arg(name).arg("-o").arg(&executable).current_dir(folder);
            command.envs((way == Way::Checked).then_some(("SOLDER_CHECKED", "1")));
            let build = command.args(matches!(way, Way::Generic).then_some("-O0")).output()?;
            if !build.status.success() {
                return Err(format!("the build failed ({}):\n{}", build.status, lossy(&build.stderr)).into());
            }
            command = if way == Way::Booted { limited(in_tests("../qemu-scripts/boot")) } else { emulator(target) };
            command.arg(&executable);
        }
        command.args(lossy(&self.recorded("args").unwrap_or_default()).lines()).current_dir(folder);
        command.stdin(File::open(self.record.with_extension("in")).map_or(Stdio::null(), Stdio::from));
        command.env("TMPDIR", scratch.path()).env("TZ", "UTC").env("LC_ALL", "C.UTF-8").env_remove("SOLDER_GC");
        Ok(command.envs(matches!(way, Way::Stressed | Way::Checked).then_some(("SOLDER_GC", "stress"))).output()?)
    }

    fn recorded(&self, extension: &str) -> Option<Vec<u8>> {
        fs::read(self.record.with_extension(extension)).ok()
    }
}

fn emulator(target: Architecture) -> Command {
    let (qemu, options) = target.emulator();
    let mut command = limited(qemu);
    command.args(options);
    command
}

/// Empty if there is none.
fn difference(stream: &str, expected: &[u8], actual: &[u8]) -> String {
    if expected == actual {
        return String::new();
    }
    let (expected, actual) = (lossy(expected), lossy(actual));
    let diff = TextDiff::from_lines(&expected, &actual).unified_diff().header("CRuby", "solder").to_string();
    format!("{stream} differs:\n{}", diff.split_inclusive('\n').take(60).collect::<String>())
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
