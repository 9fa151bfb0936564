//! Answers the system calls of a rehearsal, without making any.
//!
//! Input is empty, output goes nowhere, the clock follows the count of steps, and random bytes are fixed. A call that
//! is not listed here fails, so no process is started, no signal is sent and no socket is made.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use libc::{EAGAIN, EBADF, EEXIST, EFAULT, EINVAL, EISDIR, EMFILE, ENOENT, ENOSPC, ENOTDIR, ENOTTY, EPERM, ESPIPE};
use solder_parfait::Layout;
use solder_risc::Syscall;
use solder_risc::interpreter::Confined;
use solder_sol::{Places, normalize};

use super::files::{Contents, Files, Node};

/// ARM's number for it.
const O_DIRECTORY: i32 = 0o40000;
const MOST_OPEN: i64 = 256;
/// How many bytes may be written in all.
const DISK_BYTES: usize = 64 << 20;
/// The start of 2026.
const EPOCH: u64 = 1_767_225_600;
const SECOND: u64 = 1_000_000_000;
const ID: i64 = 1000;

/// A result, or an error number.
type Answer<T = i64> = Result<T, i32>;

#[derive(Clone)]
struct Open {
    /// Its kind, as in `st_mode`.
    mode: u32,
    /// A folder's are its entries.
    contents: Contents,
    position: usize,
    flags: i32,
}

pub struct Kernel {
    pub files: Files,
    layout: Layout,
    open: BTreeMap<i64, Open>,
    folder: PathBuf,
    written: usize,
    /// The nanoseconds that the program has slept, and the bytes that have been copied for its latest call.
    slept: u64,
    moved: usize,
    random: u64,
}

fn opened(mode: u32, contents: Contents, flags: i32) -> Open {
    Open { mode, contents, position: 0, flags }
}

fn put(machine: &mut Confined, address: u64, bytes: &[u8]) -> Answer {
    machine.write(address, bytes).map(|()| bytes.len() as i64).ok_or(EFAULT)
}

fn get<const N: usize>(machine: &Confined, address: u64) -> Answer<[u8; N]> {
    machine.read(address, N as u64).and_then(|bytes| bytes.try_into().ok()).ok_or(EFAULT)
}

fn timespec(nanoseconds: u64) -> Vec<u8> {
    [nanoseconds / SECOND, nanoseconds % SECOND].map(u64::to_le_bytes).concat()
}

/// A `struct statx`.
fn status(mode: u32, size: u64, identity: &Path) -> [u8; 256] {
    let inode = xxhash_rust::xxh3::xxh3_64(identity.as_os_str().as_bytes()) >> 40;
    let permissions = if mode == libc::S_IFDIR { 0o755 } else { 0o644 };
    let mut bytes = [0; 256];
    let fields = [(0, 0x7ff), (4, 4096), (16, 1), (20, ID as u32), (24, ID as u32), (28, mode | permissions)];
    for (offset, value) in fields.into_iter().chain([(32, inode as u32), (40, size as u32)]) {
        bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}

impl Kernel {
    pub fn new(places: &Places, layout: Layout) -> Kernel {
        let device = |flags| opened(libc::S_IFCHR, Rc::default(), flags);
        Kernel {
            files: Files::new(),
            layout,
            open: (0..).zip([libc::O_RDONLY, libc::O_WRONLY, libc::O_WRONLY].map(device)).collect(),
            folder: places.staged_folder(),
            written: 0,
            slept: 0,
            moved: 0,
            random: 0,
        }
    }

    /// Adds its work to `steps`. `None` if the program would wait for ever.
    pub fn answer(
        &mut self,
        machine: &mut Confined,
        places: &Places,
        call: Syscall,
        words: [u64; 6],
        steps: &mut u64,
    ) -> Option<i64> {
        let answer = match call {
            Syscall::Ppoll => self.poll(machine, words).transpose()?,
            Syscall::ClockGettime => {
                let start = if words[0] == libc::CLOCK_REALTIME as u64 { EPOCH * SECOND } else { 0 };
                put(machine, words[1], &timespec(start.saturating_add(*steps).saturating_add(self.slept))).and(Ok(0))
            }
            _ => self.dispatch(machine, places, call, words),
        };
        *steps += std::mem::take(&mut self.moved) as u64;
        Some(answer.unwrap_or_else(|number| (-number).into()))
    }

    fn dispatch(&mut self, machine: &mut Confined, places: &Places, call: Syscall, words: [u64; 6]) -> Answer {
        let [first, second, third, fourth, fifth, _] = words;
        let file = i64::from(first as i32);
        match call {
            Syscall::Read | Syscall::Getdents => self.read(machine, call, file, second, third),
            Syscall::Write => self.write(file, machine.read(second, third).ok_or(EFAULT)?),
            Syscall::Openat => self.open_path(places, &self.path(machine, second)?, third as i32),
            Syscall::MemfdCreate => self.add(opened(libc::S_IFREG, Rc::default(), libc::O_RDWR)),
            Syscall::Close => self.open.remove(&file).map(|_| 0).ok_or(EBADF),
            Syscall::Llseek if self.layout == Layout::BITS_64 => self.seek(file, second as i64, third),
            Syscall::Llseek => {
                let position = self.seek(file, (second << 32 | third) as i64, fifth)?;
                put(machine, fourth, &position.to_le_bytes()).and(Ok(0))
            }
            Syscall::Fcntl => match (second as i32, self.descriptor(file)?.clone()) {
                (libc::F_DUPFD | libc::F_DUPFD_CLOEXEC, copy) => self.add(copy),
                (libc::F_GETFL, open) => Ok(open.flags.into()),
                _ => Ok(0),
            },
            Syscall::Dup3 => {
                let copy = self.descriptor(file)?.clone();
                self.open.insert(second as i64 % MOST_OPEN, copy);
                Ok(second as i64)
            }
            Syscall::Pipe2 => {
                let contents = Contents::default();
                let ends = [libc::O_RDONLY, libc::O_WRONLY].map(|flags| opened(libc::S_IFIFO, contents.clone(), flags));
                let [reader, writer] = ends.map(|end| self.add(end));
                put(machine, first, &(reader? | writer? << 32).to_le_bytes()).and(Ok(0))
            }
            Syscall::Statx => {
                let path = self.path(machine, second)?;
                let (mode, size) = match third as i32 & libc::AT_EMPTY_PATH {
                    0 => match self.files.look(places, &path).ok_or(ENOENT)? {
                        Node::Folder => (libc::S_IFDIR, 0),
                        Node::Stored(_, size) => (libc::S_IFREG, size),
                        Node::Written(contents) => (libc::S_IFREG, contents.borrow().len() as u64),
                        Node::Device => (libc::S_IFCHR, 0),
                    },
                    _ => self.descriptor(file).map(|open| (open.mode, open.contents.borrow().len() as u64))?,
                };
                put(machine, fifth, &status(mode, size, &path)).and(Ok(0))
            }
            Syscall::Readlinkat if self.path(machine, second)? == Path::new("/proc/self/exe") => {
                put(machine, third, normalize(&places.stage().join("program")).as_os_str().as_bytes())
            }
            Syscall::Readlinkat => self.look(machine, places, second).and(Err(EINVAL)),
            Syscall::Faccessat | Syscall::Fchmodat | Syscall::Fchownat | Syscall::Utimensat => {
                self.look(machine, places, second).and(Ok(0))
            }
            Syscall::Mkdirat => match self.look(machine, places, second) {
                Ok(_) => Err(EEXIST),
                Err(_) => self.change(machine, second, Some(Node::Folder)),
            },
            Syscall::Unlinkat => self.look(machine, places, second).and_then(|_| self.change(machine, second, None)),
            Syscall::Renameat => {
                let node = self.look(machine, places, second)?;
                self.change(machine, second, None).and(self.change(machine, fourth, Some(node)))
            }
            Syscall::Getcwd => put(machine, first, &[self.folder.as_os_str().as_bytes(), &[0]].concat()),
            Syscall::Chdir => {
                self.look(machine, places, first)?;
                self.folder = self.path(machine, first)?;
                Ok(0)
            }
            Syscall::Getrandom => {
                let next = |_| {
                    self.random += 1;
                    xxhash_rust::xxh3::xxh3_64(&self.random.to_le_bytes()) as u8
                };
                self.moved = second.min(256) as usize;
                put(machine, first, &(0..second.min(256)).map(next).collect::<Vec<u8>>())
            }
            Syscall::ClockGetres => put(machine, second, &timespec(1)).and(Ok(0)),
            Syscall::Getpid | Syscall::Getppid | Syscall::Getpgid | Syscall::Getsid => Ok(ID),
            Syscall::Getuid | Syscall::Geteuid | Syscall::Getgid | Syscall::Getegid => Ok(ID),
            Syscall::Umask => Ok(0o022),
            // What these would fill in is left as zeros.
            Syscall::Sigaction | Syscall::Sigprocmask | Syscall::Sigaltstack | Syscall::Uname => Ok(0),
            Syscall::Getrusage | Syscall::Prlimit | Syscall::Getgroups | Syscall::Getpriority => Ok(0),
            Syscall::Fsync | Syscall::Fdatasync | Syscall::Flock | Syscall::Fchmod | Syscall::Ftruncate => Ok(0),
            Syscall::Ioctl => Err(ENOTTY),
            _ => Err(EPERM),
        }
    }

    fn path(&self, machine: &Confined, address: u64) -> Answer<PathBuf> {
        let bytes = (address..).map_while(|at| machine.read(at, 1)).map(|byte| byte[0]);
        let name: Vec<u8> = bytes.take_while(|&byte| byte != 0).take(libc::PATH_MAX as usize).collect();
        Ok(normalize(&self.folder.join(OsStr::from_bytes(&name))))
    }

    fn look(&mut self, machine: &Confined, places: &Places, address: u64) -> Answer<Node> {
        self.files.look(places, &self.path(machine, address)?).ok_or(ENOENT)
    }

    fn change(&mut self, machine: &Confined, address: u64, node: Option<Node>) -> Answer {
        self.files.changes.insert(self.path(machine, address)?, node);
        Ok(0)
    }

    fn descriptor(&mut self, file: i64) -> Answer<&mut Open> {
        self.open.get_mut(&file).ok_or(EBADF)
    }

    fn add(&mut self, open: Open) -> Answer {
        let file = (0..MOST_OPEN).find(|file| !self.open.contains_key(file)).ok_or(EMFILE)?;
        self.open.insert(file, open);
        Ok(file)
    }

    fn open_path(&mut self, places: &Places, path: &Path, flags: i32) -> Answer {
        let has = |flag: i32| flags & flag != 0;
        let writes = flags & libc::O_ACCMODE != libc::O_RDONLY;
        let contents = match self.files.look(places, path) {
            Some(_) if has(libc::O_CREAT) && has(libc::O_EXCL) => return Err(EEXIST),
            Some(Node::Folder) if writes => return Err(EISDIR),
            Some(Node::Folder) => {
                let entries = self.entries(places, path);
                return self.add(opened(libc::S_IFDIR, Rc::new(entries.into()), flags));
            }
            Some(_) if has(O_DIRECTORY) => return Err(ENOTDIR),
            Some(Node::Device) => return self.add(opened(libc::S_IFCHR, Rc::default(), flags)),
            Some(Node::Written(contents)) if !has(libc::O_TRUNC) => contents,
            Some(Node::Stored(real, size)) if !has(libc::O_TRUNC) => {
                self.moved = size as usize;
                self.files.read(places, path, &real).ok_or(EPERM)?
            }
            None if !has(libc::O_CREAT) => return Err(ENOENT),
            _ => Rc::default(),
        };
        if writes {
            self.files.changes.insert(path.into(), Some(Node::Written(contents.clone())));
        }
        self.add(opened(libc::S_IFREG, contents, flags))
    }

    /// Each is a `struct linux_dirent64` of no kind.
    fn entries(&mut self, places: &Places, folder: &Path) -> Vec<u8> {
        let mut bytes = Vec::new();
        for name in [".", ".."].map(Into::into).into_iter().chain(self.files.list(places, folder)) {
            let length = (20 + name.len()).next_multiple_of(8);
            let end = bytes.len() + length;
            bytes.extend([1, end as u64].into_iter().flat_map(u64::to_le_bytes));
            bytes.extend((length as u16).to_le_bytes().iter().chain(&[0]).chain(name.as_bytes()));
            bytes.resize(end, 0);
        }
        self.moved = bytes.len() * 32;
        bytes
    }

    fn read(&mut self, machine: &mut Confined, call: Syscall, file: i64, address: u64, length: u64) -> Answer {
        let open = self.descriptor(file)?;
        if (open.mode == libc::S_IFDIR) != (call == Syscall::Getdents) {
            return Err(if call == Syscall::Read { EISDIR } else { ENOTDIR });
        }
        let contents = open.contents.borrow();
        let rest = contents.get(open.position..).unwrap_or_default();
        let mut count = rest.len().min(length as usize);
        if call == Syscall::Getdents {
            let next = |&at: &usize| Some(at + usize::from(u16::from_le_bytes(*rest.get(at + 16..)?.first_chunk()?)));
            count = std::iter::successors(Some(0), next)
                .take(count + 1)
                .take_while(|&end| end <= count)
                .last()
                .unwrap_or(0);
        }
        if count == 0 && open.mode == libc::S_IFIFO && Rc::strong_count(&open.contents) > 1 {
            return Err(EAGAIN);
        }
        open.position += count;
        put(machine, address, &rest[..count])
    }

    fn write(&mut self, file: i64, bytes: &[u8]) -> Answer {
        let open = self.open.get_mut(&file).ok_or(EBADF)?;
        if open.mode != libc::S_IFCHR {
            let mut contents = open.contents.borrow_mut();
            let appends = open.mode == libc::S_IFIFO || open.flags & libc::O_APPEND != 0;
            let start = if appends { contents.len() } else { open.position };
            let end = start.saturating_add(bytes.len());
            self.written = self.written.saturating_add(end.saturating_sub(contents.len()));
            if self.written > DISK_BYTES {
                return Err(ENOSPC);
            }
            let size = contents.len().max(end);
            contents.resize(size, 0);
            contents[start..end].copy_from_slice(bytes);
            (open.position, self.moved) = (end, bytes.len() / 8);
        }
        Ok(bytes.len() as i64)
    }

    fn seek(&mut self, file: i64, offset: i64, whence: u64) -> Answer {
        let open = self.descriptor(file)?;
        let base = match whence as i32 {
            _ if open.mode == libc::S_IFIFO => return Err(ESPIPE),
            libc::SEEK_SET => 0,
            libc::SEEK_CUR => open.position,
            _ => open.contents.borrow().len(),
        };
        open.position = base.checked_add_signed(offset as isize).ok_or(EINVAL)?;
        Ok(open.position as i64)
    }

    /// Nothing changes while the program waits, so its time is up at once.
    fn poll(&mut self, machine: &mut Confined, [entries, count, timeout, ..]: [u64; 6]) -> Answer<Option<i64>> {
        let mut ready = 0;
        for entry in (0..count).map(|index| entries + 8 * index) {
            let file = i32::from_le_bytes(get(machine, entry)?).into();
            let wanted = i16::from_le_bytes(get(machine, entry + 4)?);
            let is_dry = self.open.get(&file).is_some_and(|open| {
                let is_read = open.position >= open.contents.borrow().len();
                open.mode == libc::S_IFIFO && is_read && Rc::strong_count(&open.contents) > 1
            });
            let events = wanted & if is_dry { libc::POLLOUT } else { libc::POLLIN | libc::POLLOUT };
            put(machine, entry + 6, &events.to_le_bytes())?;
            ready += i64::from(events != 0);
        }
        if ready == 0 && timeout != 0 {
            let [seconds, part] = [timeout, timeout + 8].map(|at| get(machine, at).map(u64::from_le_bytes));
            self.slept = self.slept.saturating_add(seconds?.saturating_mul(SECOND).saturating_add(part?));
            put(machine, timeout, &timespec(0))?;
        }
        Ok((ready > 0 || timeout != 0).then_some(ready))
    }
}
