//! The calls of sockets and of `epoll` whose structures differ between ARM and the host.

use std::ffi::c_long;

use libc::{EFAULT, EINVAL};

use super::memory::Memory;
use super::system::{Answer, host, pointer};

/// ARM's `struct epoll_event` has its 32 bits of events, padding, and 64 bits of data.
const EVENT_BYTES: u32 = 16;
const EVENT_DATA: u32 = 8;
const HOST_WORD_BYTES: usize = size_of::<usize>();

/// The words of a `struct msghdr`.
#[derive(Clone, Copy)]
enum Field {
    Name,
    NameLength,
    Vector,
    VectorLength,
    Control,
    ControlLength,
    Flags,
}

/// The program's `struct msghdr`.
struct Header(u32);

impl Header {
    fn at(memory: &Memory, address: u32) -> Answer<Header> {
        pointer(memory, address, (Field::Flags as u32 + 1) * memory.layout.word_bytes).map(|_| Header(address))
    }

    fn get(&self, memory: &Memory, field: Field) -> u32 {
        memory.read(self.0 + field as u32 * memory.layout.word_bytes)
    }

    fn set(&self, memory: &mut Memory, field: Field, value: u32) {
        memory.write(self.0 + field as u32 * memory.layout.word_bytes, value);
    }

    /// Makes the call with this name and vector, and with control messages in the host's form.
    fn call(&self, memory: &Memory, call: [c_long; 3], control: &mut [u8]) -> Answer<(c_long, libc::msghdr)> {
        let (word_bytes, vector) = (memory.layout.word_bytes, self.get(memory, Field::Vector));
        let part = |index: u32| {
            let at = vector + index * 2 * word_bytes;
            pointer(memory, at, 2 * word_bytes)?;
            let length = memory.read(at + word_bytes);
            Ok(libc::iovec { iov_base: pointer(memory, memory.read(at), length)? as _, iov_len: length as usize })
        };
        let mut parts = (0..self.get(memory, Field::VectorLength)).map(part).collect::<Answer<Vec<_>>>()?;
        // SAFETY: all zeros are a valid `msghdr`.
        let mut header: libc::msghdr = unsafe { std::mem::zeroed() };
        header.msg_namelen = self.get(memory, Field::NameLength);
        if header.msg_namelen != 0 {
            header.msg_name = pointer(memory, self.get(memory, Field::Name), header.msg_namelen)? as _;
        }
        (header.msg_iov, header.msg_iovlen) = (parts.as_mut_ptr(), parts.len() as _);
        (header.msg_control, header.msg_controllen) = (control.as_mut_ptr().cast(), control.len() as _);
        let [number, socket, flags] = call;
        Ok((host(number, &[socket, &raw mut header as c_long, flags])?, header))
    }
}

/// Lays control messages out for another size of word. Each has a word of length, then its level, type and data.
fn relaid(mut messages: &[u8], from: usize, to: usize) -> Answer<Vec<u8>> {
    let mut result = Vec::new();
    while let Some(length) = messages.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize) {
        let body = messages.get(from..length).ok_or(EINVAL)?;
        result.extend(&(body.len() + to).to_le_bytes()[..to]);
        result.extend(body);
        result.resize(result.len().next_multiple_of(to), 0);
        messages = messages.get(length.next_multiple_of(from)..).unwrap_or_default();
    }
    Ok(result)
}

pub fn send_message(memory: &Memory, [socket, header, flags, ..]: [u32; 6]) -> Answer {
    let header = Header::at(memory, header)?;
    let control = match header.get(memory, Field::ControlLength) {
        0 => &[],
        length => memory.bytes(header.get(memory, Field::Control), length).ok_or(EFAULT)?,
    };
    let mut control = relaid(control, memory.layout.word_bytes as usize, HOST_WORD_BYTES)?;
    Ok(header.call(memory, [libc::SYS_sendmsg, socket.into(), flags.into()], &mut control)?.0)
}

/// The host's control messages are never shorter than the program's, so what fits there fits here.
pub fn receive_message(memory: &mut Memory, [socket, header, flags, ..]: [u32; 6]) -> Answer {
    let header = Header::at(memory, header)?;
    let mut control = vec![0; header.get(memory, Field::ControlLength) as usize];
    let (count, filled) = header.call(memory, [libc::SYS_recvmsg, socket.into(), flags.into()], &mut control)?;
    let room = control.len();
    control.truncate(filled.msg_controllen as _);
    let mut control = relaid(&control, HOST_WORD_BYTES, memory.layout.word_bytes as usize)?;
    control.truncate(room);
    if !control.is_empty() {
        let address = header.get(memory, Field::Control);
        pointer(memory, address, control.len() as u32)?;
        memory.write_bytes(address, &control);
    }
    header.set(memory, Field::NameLength, filled.msg_namelen);
    header.set(memory, Field::ControlLength, control.len() as u32);
    header.set(memory, Field::Flags, filled.msg_flags as u32);
    Ok(count)
}

pub fn watch(memory: &Memory, [watcher, operation, file, event, ..]: [u32; 6]) -> Answer {
    pointer(memory, event, EVENT_BYTES)?;
    let event = libc::epoll_event { events: memory.read(event), u64: memory.read(event + EVENT_DATA) };
    host(libc::SYS_epoll_ctl, &[watcher.into(), operation.into(), file.into(), &raw const event as c_long])
}

pub fn await_events(memory: &mut Memory, [watcher, list, room, milliseconds, ..]: [u32; 6]) -> Answer {
    pointer(memory, list, room.checked_mul(EVENT_BYTES).ok_or(EINVAL)?)?;
    let mut events = vec![libc::epoll_event { events: 0, u64: 0 }; room as usize];
    let arguments = [watcher.into(), events.as_mut_ptr() as c_long, room.into(), (milliseconds as i32).into()];
    let count = host(libc::SYS_epoll_pwait, &arguments)?;
    for (at, event) in (list..).step_by(EVENT_BYTES as usize).zip(&events[..count as usize]) {
        memory.write(at, event.events);
        memory.write(at + EVENT_DATA, event.u64);
    }
    Ok(count)
}
