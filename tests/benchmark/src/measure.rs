//! Runs one command and measures it.

use std::io::{Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub struct Run {
    pub output: Vec<u8>,
    pub errors: String,
    pub wall_seconds: f64,
    /// User and system time together.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// Fails unless the command succeeds.
pub fn run(command: &mut Command) -> Result<Run> {
    run_to(command, 0)
}

/// Fails unless the command exits with this status.
pub fn run_to(command: &mut Command, expected: i32) -> Result<Run> {
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let start = Instant::now();
    let (status, usage) = wait(command.spawn().with_context(|| format!("cannot run {command:?}"))?)?;
    let wall_seconds = start.elapsed().as_secs_f64();
    let errors = String::from_utf8_lossy(&contents(errors)?).into_owned();
    ensure!(status.code() == Some(expected), "{command:?} ended with {status}\n{errors}");
    let cpu_seconds =
        [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    Ok(Run { output: contents(output)?, errors, wall_seconds, cpu_seconds, peak_bytes: usage.ru_maxrss as u64 * 1024 })
}

/// The run with the least CPU time. Every run must print what is expected.
pub fn best_of(runs: u32, command: &mut Command, expected: &[u8], status: i32) -> Result<Run> {
    let mut checked = || {
        let run = run_to(command, status)?;
        ensure!(run.output == expected, "{command:?} did not print what its .out file holds");
        Ok(run)
    };
    let runs = (0..runs).map(|_| checked()).collect::<Result<Vec<Run>>>()?;
    runs.into_iter().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds)).context("there must be at least one run")
}

fn wait(child: Child) -> Result<(ExitStatus, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let (result, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    ensure!(result >= 0, std::io::Error::last_os_error());
    Ok((ExitStatus::from_raw(status), usage))
}

fn contents(mut file: std::fs::File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
