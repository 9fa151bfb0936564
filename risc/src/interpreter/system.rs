//! Presents the system calls of ARM Linux, 32-bit or 64-bit, on a 64-bit Linux host.
//!
//! Most calls have the same structures on both, and only their arguments need widening. The rest are
//! translated here, and those about memory never reach the host.

use std::ffi::c_long;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{EFAULT, EINVAL, ENODEV, ENOMEM};
use solder_parfait::Layout;
use solder_parfait::layout::IMAGE_BASE;

use super::memory::{Memory, PAGE_BYTES, Page};
use super::{signals, sockets};
use crate::Syscall;

static FORKED: AtomicBool = AtomicBool::new(false);

/// A result, or an error number.
pub(super) type Answer<T = c_long> = Result<T, i32>;

/// How a word becomes the host's argument.
#[derive(Clone, Copy)]
enum Kind {
    Int,
    /// An address, or null.
    Ptr,
    /// The number of bytes at the address before it.
    Len,
}

use Kind::{Int, Len, Ptr};

/// The flags of `openat` that differ between architectures: ARM's, and the host's.
const OPEN_FLAGS: [(i32, i32); 4] =
    [(0o40000, libc::O_DIRECTORY), (0o100000, libc::O_NOFOLLOW), (0o200000, libc::O_DIRECT), (0o400000, 0)];

/// Gives what the kernel would: an error is a small negative number.
pub fn call(memory: &mut Memory, call: Syscall, words: [u64; 6]) -> i64 {
    let answer = match call {
        Syscall::Preadv => positioned(memory, libc::SYS_pread64, words),
        Syscall::Pwritev => positioned(memory, libc::SYS_pwrite64, words),
        _ if memory.layout == Layout::BITS_64 => dispatch_wide(memory, call, words),
        _ => dispatch(memory, call, words.map(|word| word as u32)),
    };
    answer.unwrap_or_else(|number| (-number).into())
}

/// The calls in which 64-bit ARM passes a number of that size in one word.
fn dispatch_wide(memory: &mut Memory, call: Syscall, words: [u64; 6]) -> Answer {
    match call {
        Syscall::Llseek => host(libc::SYS_lseek, &words.map(|word| word as c_long)),
        Syscall::Ftruncate => host(libc::SYS_ftruncate, &words.map(|word| word as c_long)),
        Syscall::Mmap if (words[0] | words[1]) >> 32 != 0 => Err(ENOMEM),
        _ => dispatch(memory, call, words.map(|word| word as u32)),
    }
}

fn dispatch(memory: &mut Memory, call: Syscall, mut words: [u32; 6]) -> Answer {
    let (number, kinds): (c_long, &[Kind]) = match call {
        Syscall::Read => (libc::SYS_read, &[Int, Ptr, Len]),
        Syscall::Write => (libc::SYS_write, &[Int, Ptr, Len]),
        Syscall::Openat => {
            words[2] = open_flags(words[2] as i32, OPEN_FLAGS) as u32;
            (libc::SYS_openat, &[Int, Ptr, Int, Int])
        }
        Syscall::Close => (libc::SYS_close, &[Int]),
        Syscall::MemfdCreate => (libc::SYS_memfd_create, &[Ptr, Int]),
        Syscall::Fsync => (libc::SYS_fsync, &[Int]),
        Syscall::Fdatasync => (libc::SYS_fdatasync, &[Int]),
        Syscall::Flock => (libc::SYS_flock, &[Int, Int]),
        Syscall::Numbered => return Err(libc::ENOSYS),
        Syscall::Dup3 => (libc::SYS_dup3, &[Int, Int, Int]),
        Syscall::Pipe2 => (libc::SYS_pipe2, &[Ptr, Int]),
        Syscall::Ppoll => (libc::SYS_ppoll, &[Ptr, Int, Ptr, Ptr, Int]),
        Syscall::Statx => (libc::SYS_statx, &[Int, Ptr, Int, Int, Ptr]),
        Syscall::Getdents => (libc::SYS_getdents64, &[Int, Ptr, Len]),
        Syscall::Getcwd => (libc::SYS_getcwd, &[Ptr, Len]),
        Syscall::Chdir => (libc::SYS_chdir, &[Ptr]),
        Syscall::Fchdir => (libc::SYS_fchdir, &[Int]),
        Syscall::Chroot => (libc::SYS_chroot, &[Ptr]),
        Syscall::Mkdirat => (libc::SYS_mkdirat, &[Int, Ptr, Int]),
        Syscall::Mknodat => (libc::SYS_mknodat, &[Int, Ptr, Int, Int]),
        Syscall::Unlinkat => (libc::SYS_unlinkat, &[Int, Ptr, Int]),
        Syscall::Renameat => (libc::SYS_renameat2, &[Int, Ptr, Int, Ptr]),
        Syscall::Linkat => (libc::SYS_linkat, &[Int, Ptr, Int, Ptr, Int]),
        Syscall::Symlinkat => (libc::SYS_symlinkat, &[Ptr, Int, Ptr]),
        Syscall::Readlinkat => (libc::SYS_readlinkat, &[Int, Ptr, Ptr, Len]),
        Syscall::Faccessat => (libc::SYS_faccessat, &[Int, Ptr, Int]),
        Syscall::Fchmod => (libc::SYS_fchmod, &[Int, Int]),
        Syscall::Fchmodat => (libc::SYS_fchmodat, &[Int, Ptr, Int]),
        Syscall::Fchownat => (libc::SYS_fchownat, &[Int, Ptr, Int, Int, Int]),
        Syscall::Utimensat => (libc::SYS_utimensat, &[Int, Ptr, Ptr, Int]),
        Syscall::Umask => (libc::SYS_umask, &[Int]),
        Syscall::ClockGettime => (libc::SYS_clock_gettime, &[Int, Ptr]),
        Syscall::ClockGetres => (libc::SYS_clock_getres, &[Int, Ptr]),
        Syscall::Getrandom => (libc::SYS_getrandom, &[Ptr, Len, Int]),
        Syscall::Uname => (libc::SYS_uname, &[Ptr]),
        Syscall::Getpid => (libc::SYS_getpid, &[]),
        Syscall::Getppid => (libc::SYS_getppid, &[]),
        Syscall::Getuid => (libc::SYS_getuid, &[]),
        Syscall::Geteuid => (libc::SYS_geteuid, &[]),
        Syscall::Getgid => (libc::SYS_getgid, &[]),
        Syscall::Getegid => (libc::SYS_getegid, &[]),
        Syscall::Getgroups => (libc::SYS_getgroups, &[Int, Ptr]),
        Syscall::Setgroups => (libc::SYS_setgroups, &[Int, Ptr]),
        Syscall::Setresuid => (libc::SYS_setresuid, &[Int, Int, Int]),
        Syscall::Setresgid => (libc::SYS_setresgid, &[Int, Int, Int]),
        Syscall::Getpgid => (libc::SYS_getpgid, &[Int]),
        Syscall::Setpgid => (libc::SYS_setpgid, &[Int, Int]),
        Syscall::Getsid => (libc::SYS_getsid, &[Int]),
        Syscall::Setsid => (libc::SYS_setsid, &[]),
        Syscall::Getpriority => (libc::SYS_getpriority, &[Int, Int]),
        Syscall::Setpriority => (libc::SYS_setpriority, &[Int, Int, Int]),
        Syscall::Prlimit => (libc::SYS_prlimit64, &[Int, Int, Ptr, Ptr]),
        Syscall::Wait4 => (libc::SYS_wait4, &[Int, Ptr, Int]),
        // A signal to oneself must have come by the time that the call returns.
        Syscall::Kill if words[0] == std::process::id() => {
            return host(libc::SYS_tgkill, &[words[0].into(), signals::this_thread(), words[1].into()]);
        }
        Syscall::Kill => (libc::SYS_kill, &[Int, Int]),
        Syscall::Sigprocmask => (libc::SYS_rt_sigprocmask, &[Int, Ptr, Ptr, Int]),
        Syscall::Socket => (libc::SYS_socket, &[Int, Int, Int]),
        Syscall::Socketpair => (libc::SYS_socketpair, &[Int, Int, Int, Ptr]),
        Syscall::Bind => (libc::SYS_bind, &[Int, Ptr, Len]),
        Syscall::Listen => (libc::SYS_listen, &[Int, Int]),
        Syscall::Accept4 => (libc::SYS_accept4, &[Int, Ptr, Ptr, Int]),
        Syscall::Connect => (libc::SYS_connect, &[Int, Ptr, Len]),
        Syscall::Getsockname => (libc::SYS_getsockname, &[Int, Ptr, Ptr]),
        Syscall::Getpeername => (libc::SYS_getpeername, &[Int, Ptr, Ptr]),
        Syscall::Sendto => (libc::SYS_sendto, &[Int, Ptr, Len, Int, Ptr, Len]),
        Syscall::Recvfrom => (libc::SYS_recvfrom, &[Int, Ptr, Len, Int, Ptr, Ptr]),
        Syscall::Setsockopt => (libc::SYS_setsockopt, &[Int, Int, Int, Ptr, Len]),
        Syscall::Getsockopt => (libc::SYS_getsockopt, &[Int, Int, Int, Ptr, Ptr]),
        Syscall::Shutdown => (libc::SYS_shutdown, &[Int, Int]),
        Syscall::EpollCreate1 => (libc::SYS_epoll_create1, &[Int]),
        Syscall::Sendmsg => return sockets::send_message(memory, words),
        Syscall::Recvmsg => return sockets::receive_message(memory, words),
        Syscall::EpollCtl => return sockets::watch(memory, words),
        Syscall::EpollPwait => return sockets::await_events(memory, words),
        Syscall::Ioctl if memory.is_usable(words[2], 1) => (libc::SYS_ioctl, &[Int, Int, Ptr]),
        Syscall::Ioctl => (libc::SYS_ioctl, &[Int, Int, Int]),
        Syscall::Fcntl => return fcntl(memory, words),
        Syscall::Llseek => return seek(memory, words),
        Syscall::Ftruncate => return host(libc::SYS_ftruncate, &[words[0].into(), join(words[3], words[2])]),
        Syscall::Getrusage => return usage(memory, words),
        Syscall::Clone => return fork(words),
        Syscall::Execve => return execute(memory, words),
        Syscall::Sigaction => return signal_action(memory, words),
        Syscall::Sigaltstack => return Ok(0),
        Syscall::Mmap => return map(memory, words),
        Syscall::Munmap | Syscall::Madvise | Syscall::Mprotect => return remap(memory, call, words),
        Syscall::Preadv | Syscall::Pwritev => unreachable!("these keep their whole words"),
        Syscall::ExitGroup => unreachable!("the interpreter stops instead"),
    };
    let mut arguments = [0; 6];
    for (index, (kind, &word)) in kinds.iter().zip(&words).enumerate() {
        arguments[index] = match kind {
            Int => (word as i32).into(),
            Ptr if word == 0 => 0,
            Ptr if matches!(kinds.get(index + 1), Some(Len)) => pointer(memory, word, words[index + 1])?,
            Ptr => pointer(memory, word, 1)?,
            Len => word.into(),
        };
    }
    host(number, &arguments)
}

pub(super) fn host(number: c_long, arguments: &[c_long]) -> Answer {
    let at = |index: usize| arguments.get(index).copied().unwrap_or(0);
    // SAFETY: each address comes from `pointer` or from a live local. The program's memory is plain
    // bytes, and nothing borrows it during the call.
    answer(unsafe { libc::syscall(number, at(0), at(1), at(2), at(3), at(4), at(5)) })
}

fn answer(result: c_long) -> Answer {
    if result == -1 { Err(std::io::Error::last_os_error().raw_os_error().unwrap_or(EINVAL)) } else { Ok(result) }
}

pub(super) fn pointer(memory: &Memory, address: u32, length: u32) -> Answer {
    if memory.is_usable(address, length) { Ok(memory.view().pointer(address) as c_long) } else { Err(EFAULT) }
}

fn join(high: u32, low: u32) -> c_long {
    c_long::from(high) << 32 | c_long::from(low)
}

fn open_flags(flags: i32, pairs: [(i32, i32); 4]) -> i32 {
    let common = pairs.iter().fold(flags, |flags, (from, _)| flags & !from);
    pairs.iter().filter(|(from, _)| flags & from != 0).fold(common, |flags, (_, to)| flags | to)
}

fn fcntl(memory: &Memory, [file, command, argument, ..]: [u32; 6]) -> Answer {
    /// The first of the three commands for locks with 64-bit offsets, which are the host's only ones.
    const F_GETLK64: i32 = 12;
    let fcntl = |command: i32, argument| host(libc::SYS_fcntl, &[file.into(), command.into(), argument]);
    match command as i32 {
        libc::F_GETFL => {
            let flags = fcntl(libc::F_GETFL, 0)? as i32;
            Ok(open_flags(flags & !0o100000, OPEN_FLAGS.map(|(arm, host)| (host, arm))).into())
        }
        libc::F_SETFL => fcntl(libc::F_SETFL, open_flags(argument as i32, OPEN_FLAGS).into()),
        command @ F_GETLK64..=14 if memory.layout == Layout::BITS_32 => {
            fcntl(command - F_GETLK64 + libc::F_GETLK, pointer(memory, argument, 32)?)
        }
        command @ (libc::F_GETLK..=libc::F_SETLKW | libc::F_OFD_GETLK..=libc::F_OFD_SETLKW) => {
            fcntl(command, pointer(memory, argument, 32)?)
        }
        command => fcntl(command, argument.into()),
    }
}

fn seek(memory: &mut Memory, [file, high, low, result, whence, _]: [u32; 6]) -> Answer {
    pointer(memory, result, 8)?;
    memory.write(result, host(libc::SYS_lseek, &[file.into(), join(high, low), whence.into()])? as u64);
    Ok(0)
}

/// Reads or writes the first part of a vector, which the kernel too is free to stop at.
fn positioned(memory: &Memory, number: c_long, [file, vector, _, low, high, _]: [u64; 6]) -> Answer {
    let (vector, word_bytes) = (vector as u32, memory.layout.word_bytes);
    pointer(memory, vector, 2 * word_bytes)?;
    let (address, length) = (memory.read(vector), memory.read(vector + word_bytes));
    let position = low | high.unbounded_shl(memory.layout.word_bits());
    host(number, &[file as c_long, pointer(memory, address, length)?, length.into(), position as c_long])
}

/// A `struct rusage` is eighteen words on both.
fn usage(memory: &mut Memory, [who, result, ..]: [u32; 6]) -> Answer {
    let mut words = [0 as c_long; 18];
    pointer(memory, result, words.len() as u32 * memory.layout.word_bytes)?;
    host(libc::SYS_getrusage, &[(who as i32).into(), words.as_mut_ptr() as c_long])?;
    memory.write_words(result, words.map(|word| word as u64));
    Ok(0)
}

fn fork([flags, ..]: [u32; 6]) -> Answer {
    if flags != libc::SIGCHLD as u32 {
        return Err(EINVAL);
    }
    // SAFETY: the child goes on interpreting on this thread alone.
    let child = answer(unsafe { libc::fork() }.into());
    signals::adopt_thread();
    FORKED.fetch_or(child == Ok(0), Ordering::Relaxed);
    child
}

/// A forked child has only the interpreter's thread, so nobody is there to turn its result into a status.
pub fn end_if_forked(status: i32) {
    if FORKED.load(Ordering::Relaxed) {
        // SAFETY: the program has flushed its own buffers, and the host's belong to the parent.
        unsafe { libc::_exit(status) }
    }
}

fn execute(memory: &Memory, [path, arguments, environment, ..]: [u32; 6]) -> Answer {
    let widen = |list: u32| -> Answer<Vec<c_long>> {
        let addresses = (list..).step_by(memory.layout.word_bytes as usize).map(|at| memory.read::<u32>(at));
        addresses
            .take_while(|&address| address != 0)
            .map(|address| pointer(memory, address, 1))
            .chain([Ok(0)])
            .collect()
    };
    let (arguments, environment) = (widen(arguments)?, widen(environment)?);
    host(libc::SYS_execve, &[pointer(memory, path, 1)?, arguments.as_ptr() as c_long, environment.as_ptr() as c_long])
}

/// The first word of a `struct sigaction` is its handler, and the third its restorer.
fn signal_action(memory: &mut Memory, [signal, new, old, ..]: [u32; 6]) -> Answer {
    // SAFETY: all zeros are a valid `sigaction`.
    let [mut wanted, mut previous]: [libc::sigaction; 2] = unsafe { std::mem::zeroed() };
    if new != 0 {
        pointer(memory, new, 3 * memory.layout.word_bytes)?;
        wanted.sa_sigaction = memory.read::<u32>(new) as usize;
        if wanted.sa_sigaction > libc::SIG_IGN {
            let table = pointer(memory, memory.read::<u32>(new + 2 * memory.layout.word_bytes), signals::TABLE_BYTES)?;
            wanted.sa_sigaction = signals::noting_in(table as *mut u8);
        }
    }
    let wanted = if new == 0 { std::ptr::null() } else { &raw const wanted };
    // SAFETY: both addresses are of live locals, or null.
    answer(unsafe { libc::sigaction(signal as i32, wanted, &raw mut previous) }.into())?;
    if old != 0 {
        pointer(memory, old, memory.layout.word_bytes)?;
        memory.write_word(old, previous.sa_sigaction.min(libc::SIG_IGN + 1) as u64);
    }
    Ok(0)
}

fn map(memory: &mut Memory, [hint, length, protection, flags, ..]: [u32; 6]) -> Answer {
    let has = |flag: i32| flags as i32 & flag != 0;
    if !has(libc::MAP_ANONYMOUS) || has(libc::MAP_SHARED) {
        return Err(ENODEV);
    }
    let address = if has(libc::MAP_FIXED) || (is_pages(hint, length) && memory.is_free(hint, length)) {
        hint
    } else if has(libc::MAP_FIXED_NOREPLACE) {
        return Err(libc::EEXIST);
    } else {
        memory.find_free(length).ok_or(ENOMEM)?
    };
    remap(memory, Syscall::Munmap, [address, length, 0, 0, 0, 0])?;
    remap(memory, Syscall::Mprotect, [address, length, protection, 0, 0, 0])?;
    Ok(address.into())
}

fn remap(memory: &mut Memory, call: Syscall, [address, length, how, ..]: [u32; 6]) -> Answer {
    if !is_pages(address, length) {
        return Err(EINVAL);
    }
    match call {
        Syscall::Mprotect => memory.mark(address, length, if how == 0 { Page::Reserved } else { Page::Usable }),
        Syscall::Madvise if how as i32 != libc::MADV_DONTNEED => {}
        Syscall::Madvise => memory.clear(address, length),
        _ => {
            memory.clear(address, length);
            memory.mark(address, length, Page::Free);
        }
    }
    Ok(0)
}

/// Whether a range is one that the program may map.
fn is_pages(address: u32, length: u32) -> bool {
    let is_inside = u64::from(address) >= IMAGE_BASE.0 && address.checked_add(length).is_some();
    is_inside && length != 0 && address.is_multiple_of(PAGE_BYTES)
}

pub fn random_bytes() -> [u8; 16] {
    let mut bytes = [0; 16];
    host(libc::SYS_getrandom, &[bytes.as_mut_ptr() as c_long, 16]).expect("the host gives random bytes");
    bytes
}
