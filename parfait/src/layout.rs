//! The one definition of how things lie in memory. Ruby reads it as constants under `Risc`.
//!
//! A value is one word. Its low bits say what it is:
//!
//! | Bits   | Meaning                                              |
//! | ------ | ---------------------------------------------------- |
//! | `..1`  | a small Integer, shifted left by one                 |
//! | `..10` | `false`, `nil` or `true`                             |
//! | `..00` | the address of an object, whose first word is a Type |
//!
//! Positions inside objects are given in words, so that they hold for every word size.

use serde::{Deserialize, Serialize};

use crate::Address;

/// Marks an absent argument or an empty cache. Ruby programs never see it.
pub const UNSET: i64 = 0;
pub const FALSE: i64 = 2;
/// Differs from `FALSE` in one bit, so one mask tests for both.
pub const NIL: i64 = 6;
pub const TRUE: i64 = 10;
/// An object's address has none of these bits.
pub const IMMEDIATE_MASK: i64 = 3;

pub const fn small_integer(number: i64) -> i64 {
    number << 1 | 1
}

/// Where the image is loaded. Code lies below the state, and the state below the image.
pub const IMAGE_BASE: Address = Address(0x0400_0000);
/// The value of the state register. Its low byte is not zero, so storing that byte dirties a card.
pub const STATE_BASE: Address = Address(0x0300_0080);
/// The card of an address is the byte at `STATE_BASE + (address >> CARD_SHIFT)`.
pub const CARD_SHIFT: u32 = 9;
/// The zeroed memory at `STATE_BASE`: the state words, then a card for every 32-bit address. Objects
/// lie below 4 GiB on every target.
pub const STATE_BYTES: u64 = 1 << (32 - CARD_SHIFT);

/// Words that every object has, or every object of one sort.
pub mod object {
    pub const TYPE: u32 = 0;
    /// The Storage of the instance variables that have no slot, or `nil`. DataObjects have none.
    pub const EXTENSION: u32 = 1;
    pub const FIRST_SLOT: u32 = 2;
    /// In a Type: the first Type of its family, which all share one class and one layout.
    pub const TYPE_BASE: u32 = 2;
    /// In a Storage or a Bytes: how many elements or bytes follow, as a small Integer.
    pub const CAPACITY: u32 = 1;
    pub const FIRST_ELEMENT: u32 = 2;
}

/// A Message is the memory of one call. The stack pointer is its address, and the Message of its
/// caller follows it directly. The words after these two are its Frame.
pub mod message {
    pub const TYPE: u32 = 0;
    /// An address in the caller's code, or zero in the first Message of a fiber.
    pub const RETURN_ADDRESS: u32 = 1;
    pub const FIRST_LOCAL: u32 = 2;
}

/// The Type of a Message. Every function that calls has one. All its words but the first are raw.
pub mod message_type {
    pub const TYPE: u32 = 0;
    pub const BYTES: u32 = 1;
    pub const CALL_COUNT: u32 = 2;
    /// In order of return address. Each record serves the calls from its own up to the next record's.
    pub const FIRST_CALL: u32 = 3;

    pub const CALL_RETURN_ADDRESS: u32 = 0;
    /// Where to resume when an exception passes this call, or zero.
    pub const CALL_HANDLER: u32 = 1;
    /// The Location object that backtraces show, or zero.
    pub const CALL_LOCATION: u32 = 2;
    pub const CALL_WORDS: u32 = 3;
}

/// A link is the Message at the top of each stack segment but a fiber's first. Its Type follows it,
/// has no calls, and gives the distance to the caller's Message in the outer segment as its size.
pub mod link {
    pub const OWN_TYPE: u32 = super::message::FIRST_LOCAL;
    /// The stack limit of the outer segment, in the one word of the Type that nothing else reads.
    pub const OUTER_LIMIT: u32 = OWN_TYPE + super::message_type::TYPE;
    pub const DISTANCE: u32 = OWN_TYPE + super::message_type::BYTES;
}

/// Raw words at the state register. They lie where the cards of code addresses would.
pub mod state {
    /// A function whose Message would start below this address calls the overflow hook.
    pub const STACK_LIMIT: u32 = 0;
    /// Not zero if the processor divides. The start-up code sets it.
    pub const HAS_DIVIDE: u32 = 1;
    /// What is being unwound, for the handler to pick up.
    pub const THROWN: u32 = 2;
    /// Zero, or a function to try before the overflow hook. It takes the caller's Message and the
    /// return address, and gives a link to make the call below, with the limit moved, or zero.
    pub const GROW: u32 = 3;
    /// Written and never read, which keeps a value alive.
    pub const SCRATCH: u32 = 4;
    /// Where the packed image is, or zero if the image is in place already. The start-up code sets it.
    pub const PACKED_IMAGE: u32 = 7;
    /// Cells of `words` words (an even number) have their cursor at `RUNS + words` and their limit
    /// in the word after it.
    pub const RUNS: u32 = 8;
    /// The first of the words, up to 512, that the Ruby runtime lays out for itself.
    pub const FIRST_FREE: u32 = 256;
}

/// The largest object that the `new` instruction makes.
pub const MAX_INLINE_WORDS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub word_bytes: u32,
}

impl Layout {
    pub const BITS_32: Layout = Layout { word_bytes: 4 };
    pub const BITS_64: Layout = Layout { word_bytes: 8 };
    pub const ALL: [Layout; 2] = [Layout::BITS_32, Layout::BITS_64];

    pub const fn word_bits(self) -> u32 {
        self.word_bytes * 8
    }

    /// The byte offset of a word.
    pub const fn offset(self, word: u32) -> i32 {
        (word * self.word_bytes) as i32
    }

    /// Cuts a number down to a word, and extends its sign.
    pub const fn wrap(self, number: i64) -> i64 {
        let spare = 64 - self.word_bits();
        number << spare >> spare
    }

    pub const fn small_max(self) -> i64 {
        (1 << (self.word_bits() - 2)) - 1
    }

    pub const fn is_small(self, number: i64) -> bool {
        -self.small_max() - 1 <= number && number <= self.small_max()
    }

    /// Objects take an even number of words, which keeps doubles aligned.
    pub const fn cell_words(self, words: u32) -> u32 {
        words.next_multiple_of(2)
    }

    /// Of every object and every Message, in bytes.
    pub const fn cell_alignment(self) -> u32 {
        2 * self.word_bytes
    }

    /// The byte offset of the double in a Float.
    pub const fn float_offset(self) -> i32 {
        8
    }

    pub const fn float_words(self) -> u32 {
        16 / self.word_bytes
    }
}

/// The numbers that the Ruby library reads as `Risc::NAME`.
pub fn constants(layout: Layout) -> Vec<(&'static str, i64)> {
    let bytes = |word: u32| i64::from(layout.offset(word));
    let own = [
        ("WORD_BYTES", layout.word_bytes.into()),
        ("WORD_BITS", layout.word_bits().into()),
        ("WORD_SHIFT", layout.word_bytes.ilog2().into()),
        ("SMALL_MAX", layout.small_max()),
        ("SMALL_MIN", -layout.small_max() - 1),
        ("IMMEDIATE_MASK", IMMEDIATE_MASK),
        ("CARD_SHIFT", CARD_SHIFT.into()),
        ("MAX_INLINE_WORDS", MAX_INLINE_WORDS.into()),
        ("FIRST_SLOT", object::FIRST_SLOT.into()),
        ("CAPACITY_OFFSET", bytes(object::CAPACITY)),
        ("DATA_OFFSET", bytes(object::FIRST_ELEMENT)),
        ("MESSAGE_RETURN_OFFSET", bytes(message::RETURN_ADDRESS)),
        ("MESSAGE_BYTES_OFFSET", bytes(message_type::BYTES)),
        ("CALL_COUNT_OFFSET", bytes(message_type::CALL_COUNT)),
        ("FIRST_CALL_OFFSET", bytes(message_type::FIRST_CALL)),
        ("CALL_HANDLER_OFFSET", bytes(message_type::CALL_HANDLER)),
        ("CALL_LOCATION_OFFSET", bytes(message_type::CALL_LOCATION)),
        ("CALL_BYTES", bytes(message_type::CALL_WORDS)),
        ("STACK_LIMIT_OFFSET", bytes(state::STACK_LIMIT)),
        ("THROWN_OFFSET", bytes(state::THROWN)),
        ("PACKED_IMAGE_OFFSET", bytes(state::PACKED_IMAGE)),
        ("GROW_OFFSET", bytes(state::GROW)),
        ("LINK_TYPE_OFFSET", bytes(link::OWN_TYPE)),
        ("LINK_LIMIT_OFFSET", bytes(link::OUTER_LIMIT)),
        ("RUNS_OFFSET", bytes(state::RUNS)),
        ("FREE_STATE_OFFSET", bytes(state::FIRST_FREE)),
    ];
    own.into_iter().chain(crate::foreign::constants(layout)).collect()
}
