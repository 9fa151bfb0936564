//! Tests that are written in risc: the files of `risc/tests/files/`. `risc/README.md` has the format.
//!
//! Each `run` line becomes two functions, one that makes the call and one that gives the expected
//! result. A `start` function compares them all, so that a back end need only build the program,
//! run it, and pass its exit status to `FileTest::check_status`.

use std::fs;
use std::path::{Path, PathBuf};

use solder_parfait::Layout;

use crate::passes::{self, PASSES};
use crate::text::{self, Program};
use crate::{Standalone, verify};

const EXPECT_LINE: &str = "--- expect\n";

pub struct FileTest {
    pub path: PathBuf,
    pub whole: Standalone,
    source: String,
    passes: Vec<String>,
    runs: Vec<String>,
    expected: Option<String>,
}

/// The `.risc` files of a folder and of those in it, in order.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.map(|entry| entry.expect("the folder can be listed").path());
    let mut found: Vec<_> = paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    found.retain(|path| path.extension().is_some_and(|extension| extension == "risc"));
    found.sort();
    found
}

/// Makes each `{first|second}` its first part where a word has 32 bits, and its second where it has 64.
pub fn for_layout(text: &str, layout: Layout) -> String {
    let choose = |part: &str| {
        let (before, choices) = part.strip_suffix('}')?.rsplit_once('{')?;
        let (first, second) = choices.split_once('|').filter(|_| !choices.contains('\n'))?;
        Some([before, if layout == Layout::BITS_32 { first } else { second }].concat())
    };
    text.split_inclusive('}').map(|part| choose(part).unwrap_or_else(|| part.into())).collect()
}

impl FileTest {
    pub fn load(path: &Path, layout: Layout) -> Result<FileTest, String> {
        let whole = fs::read_to_string(path).map_err(|error| error.to_string())?;
        let (source, expected) = whole.split_once(EXPECT_LINE).map_or((&*whole, None), |(a, b)| (a, Some(b)));
        let (mut passes, mut runs, mut text) = (Vec::new(), Vec::new(), String::new());
        for line in for_layout(source, layout).lines() {
            if let Some(names) = line.strip_prefix("passes ") {
                passes.extend(names.split(',').map(|name| name.trim().to_owned()));
            } else if let Some(run) = line.strip_prefix("run ") {
                runs.push(run.to_owned());
            } else {
                text += line;
            }
            text += "\n";
        }
        if runs.is_empty() && expected.is_none() {
            return Err("the file has no `run` line and no `--- expect`".into());
        }

        let own = text::parse_for(layout, &text).map_err(|error| error.to_string())?;
        text += &harness(&own, &runs)?;
        // Short runs make the tests refill often.
        let whole =
            Standalone::complete(&own, &text, 8).map_err(|error| format!("in a `run` line: {}", error.message))?;
        let (path, source, expected) =
            (path.to_owned(), source.to_owned(), expected.filter(|_| layout == Layout::BITS_32).map(str::to_owned));
        let test = FileTest { path, whole, source, passes, runs, expected };
        test.verify("as written")?;
        Ok(test)
    }

    pub fn has_runs(&self) -> bool {
        !self.runs.is_empty()
    }

    /// Everything that needs no back end. With `bless`, it rewrites the expected text instead of
    /// comparing it.
    pub fn check(mut self, bless: bool) -> Result<(), String> {
        self.interpret().map_err(|error| format!("before the passes, {error}"))?;
        self.run_passes()?;
        let printed = self.printed();
        self.interpret().map_err(|error| format!("after the passes, {error}\n{printed}"))?;
        match &self.expected {
            Some(expected) if *expected != printed && bless => {
                fs::write(&self.path, [&self.source, EXPECT_LINE, &printed].concat()).map_err(|error| error.to_string())
            }
            Some(expected) if *expected != printed => Err(format!("expected:\n{expected}\nbut got:\n{printed}")),
            _ => Ok(()),
        }
    }

    /// Runs the passes that the file names on its own functions.
    pub fn run_passes(&mut self) -> Result<(), String> {
        for name in &self.passes {
            for function in &mut self.whole.program.functions[..self.whole.own_functions] {
                match PASSES.iter().find(|pass| pass.name == name) {
                    Some(pass) => _ = (pass.run)(function, &self.whole.runtime),
                    None if name == "all" => {
                        _ = passes::optimise(function, &self.whole.runtime, &passes::Options::default())
                    }
                    None => return Err(format!("there is no pass `{name}`")),
                }
            }
            self.verify(&format!("after {name}"))?;
        }
        Ok(())
    }

    /// Judges the exit status of the whole program.
    pub fn check_status(&self, status: i32) -> Result<(), String> {
        match usize::try_from(status - 1).ok().and_then(|index| self.runs.get(index)) {
            Some(run) => Err(format!("`run {run}` gave another result")),
            None if status == 0 => Ok(()),
            None => Err(format!("the program exited with status {status}")),
        }
    }

    fn interpret(&self) -> Result<(), String> {
        let mut interpreter = self.whole.interpreter();
        for (run, number) in self.runs.iter().zip(1..) {
            let mut call = |role: &str| {
                let function =
                    self.whole.program.function_named(&format!("{role} {number}")).expect("the harness has it");
                interpreter.call(function, &[]).map_err(|fault| format!("`run {run}` failed: {fault}"))
            };
            let (actual, expected) = (call("actual")?, call("expected")?);
            if actual != expected {
                return Err(format!("`run {run}` gave the bits {actual} ({actual:#x}), not {expected}"));
            }
        }
        Ok(())
    }

    fn verify(&self, when: &str) -> Result<(), String> {
        self.whole.program.functions.iter().try_for_each(|function| {
            verify(function).map_err(|error| format!("{when}: {error}\n{}", text::print(function, &self.whole.program)))
        })
    }

    fn printed(&self) -> String {
        let functions = self.whole.program.functions[..self.whole.own_functions].iter();
        functions.map(|function| text::print(function, &self.whole.program)).collect()
    }
}

/// The text of the functions that make the calls, and of `start` unless the file has its own.
fn harness(own: &Program, runs: &[String]) -> Result<String, String> {
    let mut text = String::new();
    let mut start = String::from("fn start unchecked {\nentry(stack: word):\njump b1\n");
    for (run, n) in runs.iter().zip(1..) {
        let (call, expected) = run.split_once("=>").ok_or_else(|| format!("`run {run}` has no `=>`"))?;
        let name = call.split('(').next().unwrap_or_default().trim().trim_matches('"');
        let callee = own.function_named(name).ok_or_else(|| format!("`run {run}` names no function of this file"))?;
        let repr = format!("{:?}", own.functions[callee.index()].result).to_lowercase();
        text += &format!("fn \"actual {n}\" -> {repr} {{\nb:\nv: {repr} = call {call}\nreturn v\n}}\n");
        text += &format!("fn \"expected {n}\" -> {repr} {{\nb:\nreturn {expected}\n}}\n");

        start += &format!("b{n}:\na{n}: {repr} = call \"actual {n}\"()\ne{n}: {repr} = call \"expected {n}\"()\n");
        let mut compared = format!("a{n}, e{n}");
        if repr == "double" {
            start += &format!("ah{n} = double_high a{n}\neh{n} = double_high e{n}\nh{n} = xor ah{n}, eh{n}\n");
            start += &format!("al{n} = double_low a{n}\nel{n} = double_low e{n}\nl{n} = xor al{n}, el{n}\n");
            start += &format!("d{n} = or h{n}, l{n}\n");
            compared = format!("d{n}, 0");
        }
        start += &format!("branch equal {compared} -> b{}, exit({n})\n", n + 1);
    }
    start += &format!("b{}:\njump exit(0)\n", runs.len() + 1);
    start += "exit(status: word):\nv = syscall exit_group(status)\nunreachable\n}\n";
    Ok(if own.function_named("start").is_none() { text + &start } else { text })
}
