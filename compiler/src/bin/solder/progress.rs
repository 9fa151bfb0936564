//! Shows on a terminal what a long build is doing.

use std::io::IsTerminal;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A build that is quicker than this says nothing.
const QUIET: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Its line is cleared when it is dropped.
pub struct Progress(Option<(Sender<&'static str>, JoinHandle<()>)>);

impl Progress {
    pub fn begin(mut stage: &'static str) -> Progress {
        let start = *START;
        Progress(std::io::stderr().is_terminal().then(|| {
            let (stages, next) = channel();
            let painter = std::thread::spawn(move || {
                let mut is_shown = false;
                loop {
                    match next.recv_timeout(TICK) {
                        Ok(new) => stage = new,
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                    if start.elapsed() > QUIET {
                        eprint!("{CLEAR_LINE}solder: {stage} ({} s)", start.elapsed().as_secs());
                        is_shown = true;
                    }
                }
                eprint!("{}", if is_shown { CLEAR_LINE } else { "" });
            });
            (stages, painter)
        }))
    }

    pub fn reporter(&self) -> impl Fn(&'static str) + use<> {
        let stages = self.0.as_ref().map(|(stages, _)| stages.clone());
        move |stage| _ = stages.as_ref().map(|stages| stages.send(stage))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stages, painter)) = self.0.take() {
            drop(stages);
            _ = painter.join();
        }
    }
}
