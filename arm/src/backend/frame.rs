//! The Message of a function: how it is laid out, and which of the function's nodes need it.
//!
//! From `sp` upward it holds the Type, the return address, the registers saved around a preserving
//! call, and the spill slots. It is made as late as can be and then kept until the function ends,
//! so a fast path that neither calls nor spills runs without one.

use solder_parfait::Layout;
use solder_parfait::layout::message;
use solder_risc::Function;
use solder_risc::allocation::{Allocated, Allocation, Item};

use super::InstructionSet;
use super::operands::{CORE, Reg, RegSet};
use super::step::{Action, CallKind, Then, physical, register};

/// Cold calls that rejoin a path without a Message each make and drop their own. Past this many,
/// that is not worth its size.
const MOST_PASSING_MESSAGES: usize = 8;

pub struct Frame {
    pub bytes: i32,
    spill_offset: i32,
    /// For each node, whether the Message exists while it runs.
    pub framed: Vec<bool>,
    /// For each preserving call, by the index of its step: the registers to save.
    pub saved: Vec<SavedRegisters>,
}

impl Frame {
    pub fn plan<I: InstructionSet>(allocated: &Allocated<Action<I>>, function: &Function) -> Frame {
        let nodes = allocated.nodes();
        let mut framed = vec![false; nodes.len()];
        let mut preserving = Vec::new();
        let needs_message = |place: &Allocation| place.is_stack() || place.as_reg() == Some(physical(I::LINK));
        for node in 0..nodes.len() {
            for item in allocated.items(node) {
                let (index, then, places) = match item {
                    Item::Move { from, to, .. } => {
                        framed[node] |= needs_message(&from) || needs_message(&to);
                        continue;
                    }
                    Item::Step { index, step, places, .. } => (index, &step.action.then, places),
                };
                framed[node] |= places.iter().any(needs_message) || matches!(then, Then::CurrentMessage(_));
                if let Then::Call(call) = then {
                    framed[node] |= call.kind == CallKind::Plain;
                    // An overflow half-way through would pass this function's own handlers by.
                    framed[0] |= call.has_handler;
                    if call.kind == CallKind::Preserving {
                        preserving.push((node, index));
                    }
                }
            }
        }
        allocated.spread_forward(&mut framed);
        preserving
            .iter()
            .filter(|&&(node, _)| nodes[node].successors.is_empty())
            .for_each(|&(node, _)| framed[node] = true);
        let passing = preserving.iter().filter(|&&(node, _)| !framed[node]).count();
        let unframed = (0..nodes.len()).filter(|&node| !framed[node]).flat_map(|node| &nodes[node].successors);
        let makings = passing + unframed.filter(|next| framed[next.index()]).count();
        if passing > MOST_PASSING_MESSAGES || (function.compact && makings > 1) {
            framed.fill(true);
        }

        let mut saved = Vec::new();
        if !preserving.is_empty() {
            let live = allocated.live_across();
            saved.resize(live.len(), SavedRegisters::default());
            for &(_, step) in &preserving {
                saved[step] = SavedRegisters(live[step].into_iter().fold(0, |set, live| set | register(live).bit()));
            }
        }
        let spill_offset =
            saved.iter().map(|saved| saved.end(I::LAYOUT)).fold(I::LAYOUT.offset(message::FIRST_LOCAL), i32::max);
        let bytes = (spill_offset + I::LAYOUT.offset(allocated.spill_words() + function.kept_words)) as u32;
        let bytes = bytes.next_multiple_of(I::LAYOUT.cell_alignment()) as i32;
        Frame { bytes, spill_offset, framed, saved }
    }

    pub fn slot_offset(&self, layout: Layout, slot: usize) -> i32 {
        self.spill_offset + layout.offset(slot as u32)
    }
}

/// The registers that wait in the Message during a call, in order: the core ones, padding to align
/// the doubles, and those.
#[derive(Clone, Copy, Default)]
pub struct SavedRegisters(pub RegSet);

impl SavedRegisters {
    pub fn offset(self, layout: Layout, register: Reg) -> i32 {
        let before = SavedRegisters(self.0 & (register.bit() - 1));
        if register.is_double() {
            before.end(layout)
        } else {
            layout.offset(message::FIRST_LOCAL + before.0.count_ones())
        }
    }

    pub fn end(self, layout: Layout) -> i32 {
        let words = message::FIRST_LOCAL + (self.0 & CORE).count_ones();
        layout.offset(layout.cell_words(words)) + (self.0 & !CORE).count_ones() as i32 * 8
    }
}
