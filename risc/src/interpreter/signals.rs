//! Catches signals for an interpreted program.
//!
//! A handler cannot be interpreted in the middle of a step. But all that the library's handler does is to set two bytes
//! of a table, whose address it gives as the action's restorer. So the host's handler sets them in its place.

use std::ffi::{c_int, c_long};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicPtr};

/// A byte for each signal, and at zero one that says that some other is set.
pub const TABLE_BYTES: u32 = 65;

static TABLE: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());
/// The thread that interprets, whose system call a signal must break off.
static THREAD: AtomicI64 = AtomicI64::new(0);

/// The host's handler for signals that are to be noted in `table`.
pub fn noting_in(table: *mut u8) -> libc::sighandler_t {
    TABLE.store(table, Relaxed);
    adopt_thread();
    note as extern "C" fn(c_int) as libc::sighandler_t
}

/// A forked child must call this, since its thread is a new one.
pub fn adopt_thread() {
    THREAD.store(this_thread(), Relaxed);
}

pub fn this_thread() -> c_long {
    // SAFETY: the call has no arguments and no effect.
    unsafe { libc::syscall(libc::SYS_gettid) }
}

extern "C" fn note(signal: c_int) {
    let (table, thread) = (TABLE.load(Relaxed), THREAD.load(Relaxed));
    // SAFETY: the table is checked to be program memory, which stays mapped, and both calls may be made in a handler.
    unsafe {
        if thread == this_thread() {
            table.add(signal as usize).write_volatile(1);
            table.write_volatile(1);
        } else {
            libc::syscall(libc::SYS_tgkill, c_long::from(libc::getpid()), thread, c_long::from(signal));
        }
    }
}
