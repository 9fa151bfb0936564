//! Compares single methods with the baseline's. The cases time themselves: see `methods/support/timing.rb`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use solder_arm::Architecture;

use crate::{build_command, emulated, measure};

/// Time that grows as a higher power of the size than this above the baseline's is more than noise and caches.
const GROWTH_MARGIN: f64 = 0.3;

struct Sample {
    size: u64,
    nanoseconds: f64,
}

struct Case {
    name: String,
    /// Big-number arithmetic is held only to the baseline's growth.
    judges_speed: bool,
    /// In order of size.
    samples: Vec<Sample>,
}

impl Case {
    /// The power of the size that the time follows between the two largest sizes.
    fn growth(&self) -> Option<f64> {
        let [.., smaller, larger] = &self.samples[..] else { return None };
        Some((larger.nanoseconds / smaller.nanoseconds).ln() / (larger.size as f64 / smaller.size as f64).ln())
    }
}

/// Prints a Markdown table, and fails if any case is slower than the baseline's or grows faster.
pub fn compare(files: &[PathBuf], solder: &Path, target: Architecture, baseline: &str, only: &str) -> Result<()> {
    println!("| method | sizes | solder (ns) | speed-up | growth | ARM CRuby's growth | fault |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | --- |");
    let (mut count, mut faulty) = (0, 0);
    for file in files {
        let folder = tempfile::tempdir()?;
        let executable = folder.path().join("cases");
        measure::run(&mut build_command(solder, target, file, &executable))?;
        let ours = run_cases(emulated(target, &executable).arg(only))?;
        let theirs = run_cases(Command::new(baseline).arg(file).arg(only))?;
        let same_names = ours.iter().map(|case| &case.name).eq(theirs.iter().map(|case| &case.name));
        ensure!(same_names, "{} ran other cases on the baseline", file.display());
        count += ours.len();
        faulty += ours.iter().zip(&theirs).filter(|(ours, theirs)| !print_row(ours, theirs)).count();
    }
    ensure!(count > 0, "no case's name contains {only:?}");
    ensure!(faulty == 0, "{faulty} of {count} cases are slower than ARM CRuby's or grow faster");
    Ok(())
}

fn run_cases(command: &mut Command) -> Result<Vec<Case>> {
    let mut cases: Vec<Case> = Vec::new();
    for line in String::from_utf8(measure::run(command)?.output)?.lines() {
        let [name, size, nanoseconds, judged] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("{command:?} printed a line that is no timing: {line}");
        };
        let sample = Sample { size: size.parse().context("bad size")?, nanoseconds: nanoseconds.parse()? };
        match cases.iter_mut().find(|case| case.name == name) {
            Some(case) => case.samples.push(sample),
            None => cases.push(Case { name: name.into(), judges_speed: judged == "speed", samples: vec![sample] }),
        }
    }
    Ok(cases)
}

/// Tells whether the case is without fault.
fn print_row(ours: &Case, theirs: &Case) -> bool {
    let speed_ups: Vec<f64> =
        ours.samples.iter().zip(&theirs.samples).map(|(ours, theirs)| theirs.nanoseconds / ours.nanoseconds).collect();
    let slower = ours.judges_speed && speed_ups.iter().any(|&speed_up| speed_up < 1.0);
    let steeper = ours.growth().zip(theirs.growth()).is_some_and(|(ours, theirs)| ours > theirs + GROWTH_MARGIN);
    let faults = [(slower, "slower"), (steeper, "grows faster")];
    let growth = |case: &Case| case.growth().map_or(String::new(), |power| format!("{power:.2}"));
    let cells = [
        format!("`{}`", ours.name.replace('|', "\\|")),
        list(ours.samples.iter().map(|sample| sample.size.to_string())),
        list(ours.samples.iter().map(|sample| sample.nanoseconds.to_string())),
        list(speed_ups.iter().map(|speed_up| format!("{speed_up:.2}×"))),
        growth(ours),
        growth(theirs),
        list(faults.iter().filter(|(found, _)| *found).map(|(_, fault)| fault.to_string())),
    ];
    println!("| {} |", cells.join(" | "));
    !slower && !steeper
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
