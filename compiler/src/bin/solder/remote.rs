//! Starts an executable under QEMU's debugging stub, and speaks as much of gdb's protocol as sampling needs.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use solder::Failure;
use solder_arm::Architecture;
use tempfile::TempDir;

use crate::{output, run};

/// A program that waits at its first instruction, on a socket that only this user can reach.
pub struct Waiting {
    pub qemu: Child,
    folder: TempDir,
}

impl Waiting {
    pub fn start(
        target: Architecture,
        executable: &[u8],
        libraries: &[OsString],
        arguments: &[OsString],
    ) -> Result<Waiting, Failure> {
        let mut command =
            run::emulator(target, arguments).map_err(|advice| Failure::plain(format!("{advice} first")))?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().permissions(private).tempdir().map_err(Failure::plain)?;
        let (socket, path) = (folder.path().join("socket"), folder.path().join("program"));
        output::write(&path, executable, output::EXECUTABLE)?;
        let qemu = command
            .args(libraries)
            .arg("-g")
            .arg(&socket)
            .arg(path)
            .args(&arguments[1..])
            .spawn()
            .map_err(Failure::plain)?;
        let mut waiting = Waiting { qemu, folder };
        while !socket.exists() {
            if let Some(status) = waiting.qemu.try_wait().map_err(Failure::plain)? {
                return Err(Failure::plain(format!("QEMU did not start ({status})")));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(waiting)
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("socket")
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.path().join("program")
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _ = self.qemu.kill().and_then(|()| self.qemu.wait());
    }
}

/// Ctrl-C reaches the processes that this one has started, and it has work to do when they end.
pub fn outlast_interrupts() {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
}

pub fn as_a_shell_gives(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

pub struct Stub(BufReader<UnixStream>);

impl Stub {
    pub fn connect(waiting: &mut Waiting) -> io::Result<Stub> {
        loop {
            match UnixStream::connect(waiting.socket()) {
                // The socket is there a moment before QEMU listens on it.
                Err(error)
                    if error.kind() == io::ErrorKind::ConnectionRefused && waiting.qemu.try_wait()?.is_none() => {}
                stream => return Ok(Stub(BufReader::new(stream?))),
            }
        }
    }

    pub fn send(&mut self, packet: &str) -> io::Result<()> {
        let sum = packet.bytes().fold(0, u8::wrapping_add);
        self.0.get_mut().write_all(format!("${packet}#{sum:02x}").as_bytes())?;
        self.0.read_exact(&mut [0])
    }

    /// Whether `receive` would not have to wait.
    pub fn is_ready(&mut self) -> io::Result<bool> {
        self.0.get_ref().set_nonblocking(true)?;
        let waits = self.0.fill_buf().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        self.0.get_ref().set_nonblocking(false).map(|()| !waits)
    }

    pub fn receive(&mut self) -> io::Result<String> {
        let mut packet = Vec::new();
        self.0.skip_until(b'$')?;
        self.0.read_until(b'#', &mut packet)?;
        self.0.read_exact(&mut [0; 2])?;
        packet.pop();
        self.0.get_mut().write_all(b"+").map(|()| String::from_utf8_lossy(&packet).into_owned())
    }

    /// For a question whose answer is words in hexadecimal. An error's answer is too short to hold one.
    pub fn ask_words(&mut self, question: &str, word_bytes: usize) -> io::Result<Vec<u64>> {
        self.send(question)?;
        let word = |digits: &[u8]| {
            let number = u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
            Some(number.swap_bytes() >> (64 - 8 * word_bytes))
        };
        Ok(self.receive()?.as_bytes().chunks_exact(word_bytes * 2).map_while(word).collect())
    }
}
