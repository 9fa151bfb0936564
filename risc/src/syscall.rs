//! The Linux system calls that the library may make. Their numbers belong to the back ends.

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
    Read "read",
    Write "write",
    ExitGroup "exit_group",
    Mmap "mmap",
    Munmap "munmap",
    Madvise "madvise",
}

impl Syscall {
    pub fn named(name: &str) -> Option<Syscall> {
        Syscall::ALL.iter().copied().find(|call| call.name() == name)
    }
}
