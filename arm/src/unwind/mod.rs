//! Finds, for every instruction, where the caller's Message and the return address are.
//!
//! It follows the finished code from its entry, so it costs nothing until a debugger or the profiler
//! needs it, and it holds between the instructions that make a Message too.

mod a32;
mod a64;

use solder_parfait::Layout;

use crate::code::Code;

/// The state of the stack just before an instruction runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unwinding {
    /// How far the stack pointer is below the caller's.
    pub depth: i32,
    /// How far below the caller's stack pointer the return address is, unless it is in its register.
    pub return_depth: Option<i32>,
}

/// The numbers that DWARF and gdb give two registers.
#[derive(Clone, Copy)]
pub struct Registers {
    pub stack: u16,
    pub link: u16,
}

/// What one instruction does that matters here.
#[derive(Default)]
struct Effect {
    /// By how many bytes it lowers the stack pointer.
    grows: i32,
    /// It stores the link register this far above the new stack pointer.
    saves_link: Option<i32>,
    /// It may go on this many bytes from itself.
    branch: Option<i32>,
    never_falls_through: bool,
}

pub fn registers(layout: Layout) -> Registers {
    if layout == Layout::BITS_32 { a32::REGISTERS } else { a64::REGISTERS }
}

/// One for each instruction.
pub fn unwindings(code: &Code, layout: Layout) -> Vec<Unwinding> {
    let effect_of = if layout == Layout::BITS_32 { a32::effect } else { a64::effect };
    let words = code.bytes.as_chunks().0;
    let mut states = vec![None; words.len()];
    let mut pending = vec![(0, Unwinding::default())];
    while let Some((offset, before)) = pending.pop() {
        let index = offset as usize / 4;
        let Some(unseen @ None) = states.get_mut(index) else { continue };
        *unseen = Some(before);
        let effect = effect_of(u32::from_le_bytes(words[index]));
        let depth = before.depth + effect.grows;
        // Once the return address is saved, the link register is one more place for values.
        let return_depth = before.return_depth.or(effect.saves_link.map(|above| depth - above));
        let after = Unwinding { depth, return_depth: return_depth.filter(|&saved| 0 < saved && saved <= depth) };
        let leaves = || code.relocations.binary_search_by_key(&offset, |relocation| relocation.offset).is_ok();
        let branch = effect.branch.filter(|_| !leaves()).map(|distance| offset.wrapping_add_signed(distance));
        let next = (!effect.never_falls_through).then_some(offset + 4);
        pending.extend([code.handler_of(offset), branch, next].into_iter().flatten().map(|offset| (offset, after)));
    }
    states.into_iter().map(Option::unwrap_or_default).collect()
}

/// These bits of an instruction, with the sign extended.
fn signed(word: u32, lowest: u32, width: u32) -> i32 {
    ((word << (32 - lowest - width)) as i32) >> (32 - width)
}
