//! The Linux system calls that the library may make. Their numbers belong to the back ends.
//!
//! Where a 32-bit kernel has several forms of a call, the name means the one with 64-bit times, sizes
//! and offsets, 32-bit user ids and real-time signal sets. On a 64-bit kernel, `llseek` is `lseek`.

use serde::{Deserialize, Serialize};

macro_rules! syscalls {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Syscall { $($variant,)* }

        impl Syscall {
            pub const ALL: &[Syscall] = &[$(Syscall::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Syscall::$variant => $name,)* }
            }
        }
    };
}

syscalls! {
    // The call whose number, on the target, is its last operand.
    Numbered "numbered",
    Read "read",
    Write "write",
    ExitGroup "exit_group",
    Mmap "mmap",
    Munmap "munmap",
    Madvise "madvise",
    Mprotect "mprotect",
    Openat "openat",
    Close "close",
    Llseek "llseek",
    Preadv "preadv",
    Pwritev "pwritev",
    Ftruncate "ftruncate",
    MemfdCreate "memfd_create",
    Fsync "fsync",
    Fdatasync "fdatasync",
    Flock "flock",
    Fcntl "fcntl",
    Ioctl "ioctl",
    Dup3 "dup3",
    Pipe2 "pipe2",
    Ppoll "ppoll",
    Statx "statx",
    Getdents "getdents",
    Getcwd "getcwd",
    Chdir "chdir",
    Fchdir "fchdir",
    Chroot "chroot",
    Mkdirat "mkdirat",
    Mknodat "mknodat",
    Unlinkat "unlinkat",
    Renameat "renameat",
    Linkat "linkat",
    Symlinkat "symlinkat",
    Readlinkat "readlinkat",
    Faccessat "faccessat",
    Fchmod "fchmod",
    Fchmodat "fchmodat",
    Fchownat "fchownat",
    Utimensat "utimensat",
    Umask "umask",
    ClockGettime "clock_gettime",
    ClockGetres "clock_getres",
    Getrandom "getrandom",
    Uname "uname",
    Getpid "getpid",
    Getppid "getppid",
    Getuid "getuid",
    Geteuid "geteuid",
    Getgid "getgid",
    Getegid "getegid",
    Getgroups "getgroups",
    Setgroups "setgroups",
    Setresuid "setresuid",
    Setresgid "setresgid",
    Getpgid "getpgid",
    Setpgid "setpgid",
    Getsid "getsid",
    Setsid "setsid",
    Getpriority "getpriority",
    Setpriority "setpriority",
    Prlimit "prlimit",
    Getrusage "getrusage",
    Clone "clone",
    Execve "execve",
    Wait4 "wait4",
    Kill "kill",
    Sigaction "sigaction",
    Sigprocmask "sigprocmask",
    Sigaltstack "sigaltstack",
    Socket "socket",
    Socketpair "socketpair",
    Bind "bind",
    Listen "listen",
    Accept4 "accept4",
    Connect "connect",
    Getsockname "getsockname",
    Getpeername "getpeername",
    Sendto "sendto",
    Recvfrom "recvfrom",
    Sendmsg "sendmsg",
    Recvmsg "recvmsg",
    Setsockopt "setsockopt",
    Getsockopt "getsockopt",
    Shutdown "shutdown",
    EpollCreate1 "epoll_create1",
    EpollCtl "epoll_ctl",
    EpollPwait "epoll_pwait",
}

impl Syscall {
    pub fn named(name: &str) -> Option<Syscall> {
        Syscall::ALL.iter().copied().find(|call| call.name() == name)
    }
}
