//! How memory is laid out where Ruby meets C. `docs/c.md` describes the whole.

use crate::layout::{IMAGE_BASE, Layout, STATE_BASE};

/// More raw words at the state register. They stay zero in a static executable.
pub mod state {
    /// The stack pointer that a C function starts with.
    pub const C_STACK: u32 = 512;
    /// The Message that last called C, below which a callback goes on.
    pub const RUBY_STACK: u32 = 513;
    /// The thread pointer of the one C thread that may run Ruby.
    pub const OWNER: u32 = 514;
    /// The address of `dlsym`.
    pub const LOOK_UP: u32 = 515;
    /// What the dynamic loader wants called at exit.
    pub const FINISHER: u32 = 516;
    /// `(frame, function)`: calls C with the frame's registers, and leaves the result in them.
    pub const CALLER: u32 = 517;
    /// The first of the entry points for callbacks.
    pub const THUNKS: u32 = 518;
    /// `(frame)`: the Ruby function that C's calls go to.
    pub const ARRIVAL: u32 = 519;
    /// Returns to C from the frame at the stack pointer.
    pub const DEPARTURE: u32 = 520;
    /// The first of the words that the Ruby runtime lays out for itself.
    pub const FIRST_FREE: u32 = 521;
}

/// The registers and stacked arguments of one call, in either direction. Offsets are in bytes.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The core registers come first, and these eight after them.
    pub doubles: i32,
    /// The address just after the entry point that C called.
    pub anchor: i32,
    /// The caller's thread pointer.
    pub thread: i32,
    /// The registers that C expects to get back.
    pub saved: i32,
    pub stacked: i32,
}

impl Frame {
    pub const fn of(layout: Layout) -> Frame {
        let doubles = layout.offset(10);
        let anchor = doubles + 8 * 8;
        let saved = anchor + layout.offset(2);
        Frame { doubles, anchor, thread: anchor + layout.offset(1), saved, stacked: saved + 8 * 8 + layout.offset(12) }
    }
}

pub const THUNK_COUNT: u32 = 8192;
pub const THUNK_BYTES: u32 = 8;

/// The words of a library's writable data. `Parfait::Loader` reads them.
pub mod library {
    /// The first words hold the addresses of these.
    pub const IMPORTS: [&str; 4] = ["dlsym", "pthread_mutex_trylock", "getauxval", "environ"];
    /// The address of the read-only data, which starts with a table of `SEGMENT_COUNT` segments.
    pub const CONTENTS: u32 = 4;
    pub const NAME: u32 = 5;
    /// Where the program starts and where C's calls arrive, before the shift.
    pub const START: u32 = 6;
    pub const ARRIVAL: u32 = 7;
    /// Two errors as C sees them, of three words each.
    pub const WRONG_THREAD: u32 = 8;
    pub const NO_ROOM: u32 = 11;
    /// The rest start as zero. The lock is a `pthread_mutex_t`.
    pub const OWNER: u32 = 14;
    pub const SHIFT: u32 = 15;
    pub const LOCK: u32 = 16;
    pub const WORDS: u32 = 32;

    /// The program is moved up by a multiple of this, which lets one addition correct any instruction.
    pub const STEP: u64 = 0x1000_0000;
    pub const SEGMENT_COUNT: u32 = 3;
    /// A segment has six 32-bit fields: its address and size, the offsets of its contents and of its marks, an
    /// increment, and its access. There is a mark for each four bytes, which then grow by the increment for each step.
    pub const SEGMENT_BYTES: u32 = 24;
}

/// The numbers that the Ruby library reads as `Risc::NAME`.
pub fn constants(layout: Layout) -> Vec<(&'static str, i64)> {
    let (frame, bytes) = (Frame::of(layout), |word: u32| i64::from(layout.offset(word)));
    vec![
        ("STATE_BASE", STATE_BASE.bits()),
        ("IMAGE_OFFSET", IMAGE_BASE.bits() - STATE_BASE.bits()),
        ("SCRATCH_OFFSET", bytes(crate::layout::state::SCRATCH)),
        ("C_STACK_OFFSET", bytes(state::C_STACK)),
        ("RUBY_STACK_OFFSET", bytes(state::RUBY_STACK)),
        ("OWNER_OFFSET", bytes(state::OWNER)),
        ("LOOK_UP_OFFSET", bytes(state::LOOK_UP)),
        ("FINISHER_OFFSET", bytes(state::FINISHER)),
        ("CALLER_OFFSET", bytes(state::CALLER)),
        ("THUNKS_OFFSET", bytes(state::THUNKS)),
        ("ARRIVAL_OFFSET", bytes(state::ARRIVAL)),
        ("DEPARTURE_OFFSET", bytes(state::DEPARTURE)),
        ("FREE_FOREIGN_OFFSET", bytes(state::FIRST_FREE)),
        ("THUNK_COUNT", THUNK_COUNT.into()),
        ("THUNK_BYTES", THUNK_BYTES.into()),
        ("FRAME_DOUBLES", frame.doubles.into()),
        ("FRAME_ANCHOR", frame.anchor.into()),
        ("FRAME_THREAD", frame.thread.into()),
        ("FRAME_STACKED", frame.stacked.into()),
        ("LIBRARY_DLSYM", bytes(0)),
        ("LIBRARY_TRY_LOCK", bytes(1)),
        ("LIBRARY_GETAUXVAL", bytes(2)),
        ("LIBRARY_ENVIRON", bytes(3)),
        ("LIBRARY_CONTENTS", bytes(library::CONTENTS)),
        ("LIBRARY_NAME", bytes(library::NAME)),
        ("LIBRARY_START", bytes(library::START)),
        ("LIBRARY_ARRIVAL", bytes(library::ARRIVAL)),
        ("LIBRARY_WRONG_THREAD", bytes(library::WRONG_THREAD)),
        ("LIBRARY_NO_ROOM", bytes(library::NO_ROOM)),
        ("LIBRARY_OWNER", bytes(library::OWNER)),
        ("LIBRARY_SHIFT", bytes(library::SHIFT)),
        ("LIBRARY_LOCK", bytes(library::LOCK)),
        ("LIBRARY_STEP", library::STEP as i64),
        ("SEGMENT_COUNT", library::SEGMENT_COUNT.into()),
        ("SEGMENT_ADDRESS", 0),
        ("SEGMENT_BYTES", 4),
        ("SEGMENT_SOURCE", 8),
        ("SEGMENT_MARKS", 12),
        ("SEGMENT_INCREMENT", 16),
        ("SEGMENT_ACCESS", 20),
        ("SEGMENT_ENTRY_BYTES", library::SEGMENT_BYTES.into()),
    ]
}
