//! Moves a call that has reached the stack limit to a new segment, as a back end's `_grow` routine does.

use solder_parfait::Layout;
use solder_parfait::layout::{link, message, state};

use super::code::Code;
use super::execute::{Registers, Transfer, caller_of};
use super::memory::View;
use super::state_word;
use crate::{FunctionId, MAX_ARGUMENTS, Runtime};

/// Where the function that finds a segment returns to. No code has this address or the next.
pub const GROWN: u64 = 4;
/// Where the first Message of a segment returns to.
pub const SHRINKING: u64 = 8;

pub fn hook(code: &Code, layout: Layout, memory: View) -> Option<FunctionId> {
    code.function_at(memory.read_word(layout, state_word(layout, state::GROW)))
}

/// Puts the call aside, with its arguments where the collector sees them, and calls the hook.
pub fn begin(hook: FunctionId, layout: Layout, memory: View, registers: &mut Registers) {
    let waiting = registers.transfer.expect("a call reached the limit");
    let caller = registers.message;
    for word in waiting.words {
        registers.message -= layout.word_bytes;
        memory.write_word(layout, registers.message, word);
    }
    registers.waiting = Some(waiting);
    registers.transfer = Some(Transfer::new(hook, GROWN, &[caller.into(), waiting.return_address]));
}

/// Takes the call up again below the link that the hook gave. Gives the Message to call from.
pub fn finish(runtime: &Runtime, registers: &mut Registers, saved_at: u32, link: u32) -> u32 {
    let waiting = registers.waiting.take().expect("only `begin` hands out this address");
    if link == 0 {
        registers.transfer = Some(Transfer { function: runtime.stack_overflow, ..waiting });
        return saved_at + MAX_ARGUMENTS as u32 * runtime.layout.word_bytes;
    }
    registers.transfer = Some(Transfer { return_address: SHRINKING, ..waiting });
    link
}

/// Leaves a segment. Gives the Message and the address that the return goes on to.
pub fn shrink(layout: Layout, memory: View, link: u32) -> (u32, u64) {
    let word = |index| memory.read_word(layout, link.wrapping_add_signed(layout.offset(index)));
    memory.write_word(layout, state_word(layout, state::STACK_LIMIT), word(link::OUTER_LIMIT));
    (caller_of(layout, memory, link), word(message::RETURN_ADDRESS))
}
