//! `solder profile`: samples an ordinary executable from outside.
//!
//! A signal stops the program in QEMU's stub, which shows its registers and its Messages. The program
//! then goes on without the signal, and never learns of it.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::process::{Pid, Signal, kill_process};
use solder::inspect::profile::{Profile, Stopped};
use solder::{Failure, Program};
use solder_arm::unwind;

use crate::output;
use crate::remote::{self, Stub, Waiting};

const INTERVAL: Duration = Duration::from_millis(1);
/// SIGPROF, as gdb's protocol writes it.
const SAMPLE_SIGNAL: &str = "1b";
/// The stack is read in aligned pieces of this size.
const PIECE_BYTES: u64 = 512;

/// Gives the program's exit status.
pub fn profile(
    program: &Program,
    libraries: &[OsString],
    arguments: &[OsString],
    flame_graph: &Path,
) -> Result<u8, Failure> {
    let mut profile = Profile::of(program)?;
    let mut waiting = Waiting::start(program.target, &profile.built.bytes, libraries, arguments)?;
    remote::outlast_interrupts();
    let mut stub =
        Stub::connect(&mut waiting).map_err(|error| Failure::plain(format!("cannot reach QEMU: {error}")))?;
    // The connection breaks if the program is killed or becomes another, and the samples so far still hold.
    let _ = follow(&mut stub, Pid::from_child(&waiting.qemu), program, &mut profile);
    drop(stub);
    let status = waiting.qemu.wait().map_err(Failure::plain)?;

    anstream::eprint!("\n{}", profile.tables(time_of_children()));
    output::write(flame_graph, profile.flame_graph(&arguments[0].to_string_lossy()).as_bytes(), output::DOCUMENT)?;
    eprintln!("\nThe flame graph is in {}", flame_graph.display());
    Ok(remote::as_a_shell_gives(status))
}

fn follow(stub: &mut Stub, qemu: Pid, program: &Program, profile: &mut Profile) -> io::Result<()> {
    stub.send("c")?;
    loop {
        // A program that waits for input, sleeps, or has had no turn on a busy machine is left alone.
        let due = processor_time(qemu) + INTERVAL;
        while !stub.is_ready()? {
            std::thread::sleep(INTERVAL);
            if processor_time(qemu) >= due && is_running(qemu) && !stub.is_ready()? {
                kill_process(qemu, Signal::PROF)?;
                break;
            }
        }
        let stop = stub.receive()?;
        match stop.strip_prefix(['T', 'S']).and_then(|rest| rest.get(..2)) {
            Some(SAMPLE_SIGNAL) => sample(stub, program, profile).and_then(|()| stub.send("c"))?,
            Some(signal) => stub.send(&format!("C{signal}"))?,
            None => return Ok(()),
        }
    }
}

fn sample(stub: &mut Stub, program: &Program, profile: &mut Profile) -> io::Result<()> {
    let (word_bytes, numbers) = (program.runtime.layout.word_bytes as usize, unwind::registers(program.runtime.layout));
    let registers = stub.ask_words("g", word_bytes)?;
    let register = |number: u16| registers.get(usize::from(number)).copied().ok_or(io::ErrorKind::InvalidData);
    let (stack, link) = (register(numbers.stack)?, register(numbers.link)?);
    let mut pieces = FxHashMap::default();
    profile.sample(Stopped { address: register(numbers.stack.max(numbers.link) + 1)?, stack, link }, |address| {
        let start = address - address % PIECE_BYTES;
        let read = || stub.ask_words(&format!("m{start:x},{PIECE_BYTES:x}"), word_bytes).unwrap_or_default();
        pieces.entry(start).or_insert_with(read).get((address - start) as usize / word_bytes).copied()
    });
    Ok(())
}

fn is_running(process: Pid) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/stat", process.as_raw_nonzero())).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('R'))
}

/// Zero once the process has gone.
fn processor_time(process: Pid) -> Duration {
    // SAFETY: all zeros are a valid `timespec`, and the calls write only to the two locals.
    let time = unsafe {
        let (mut clock, mut time): (_, libc::timespec) = (0, std::mem::zeroed());
        if libc::clock_getcpuclockid(process.as_raw_nonzero().get(), &raw mut clock) == 0 {
            libc::clock_gettime(clock, &raw mut time);
        }
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn time_of_children() -> Duration {
    // SAFETY: all zeros are a valid `rusage`, and the call writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .into_iter()
        .sum()
}
