//! A folder of source files, in which a test uses solder as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use tempfile::TempDir;

use crate::limited;

pub struct Project(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// Its one file is `app.rb`.
    pub fn of(source: &str) -> Project {
        Project(tempfile::tempdir().unwrap()).with("app.rb", source)
    }

    pub fn with(self, name: &str, contents: &str) -> Project {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = limited(program);
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn tool(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Ran {
        Ran::from(&mut self.command(program, arguments))
    }

    pub fn solder(&self, arguments: &[&str]) -> Ran {
        self.tool(SOLDER, arguments)
    }
}

pub const SOLDER: &str = env!("CARGO_BIN_EXE_solder");

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    /// The standard output of a run that succeeded without a complaint.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.status.success() && self.stderr.is_empty(), "{}\n{}{}", self.status, self.stdout, self.stderr);
        self.stdout
    }

    /// The standard error of a run that ended with status 1.
    #[track_caller]
    pub fn complaint(self) -> String {
        assert_eq!(self.status.code(), Some(1), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// Finds each part after the one before it.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, after)) => after,
        None => panic!("`{part}` is missing, or out of order, in:\n{text}"),
    });
}
