//! The Message of a function: how it is laid out, and which of the function's nodes need it.
//!
//! From `sp` upward it holds the Type, the return address, the registers saved around a preserving
//! call, and the spill slots. It is made as late as can be and then kept until the function ends,
//! so a fast path that neither calls nor spills runs without one.

use solder_parfait::layout::message;
use solder_risc::allocation::{Allocated, Allocation, Item};

use super::instruction::{D0, LR};
use super::step::{Action, CallKind, LAYOUT, Then, physical, register};

/// Cold calls that rejoin a path without a Message each make and drop their own. Past this many,
/// that is not worth its size.
const MOST_PASSING_MESSAGES: usize = 8;

pub const SAVE_OFFSET: i32 = LAYOUT.offset(message::FIRST_LOCAL);

pub struct Frame {
    pub bytes: i32,
    spill_offset: i32,
    /// For each node, whether the Message exists while it runs.
    pub framed: Vec<bool>,
    /// For each preserving call, by the index of its step: the registers to save.
    pub saved: Vec<u32>,
}

impl Frame {
    pub fn plan(allocated: &Allocated<Action>) -> Frame {
        let nodes = allocated.nodes();
        let mut framed = vec![false; nodes.len()];
        let mut preserving = Vec::new();
        let needs_message = |place: &Allocation| place.is_stack() || place.as_reg() == Some(physical(LR));
        for node in 0..nodes.len() {
            for item in allocated.items(node) {
                let (index, then, places) = match item {
                    Item::Move { from, to } => {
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
        if preserving.iter().filter(|&&(node, _)| !framed[node]).count() > MOST_PASSING_MESSAGES {
            framed.fill(true);
        }

        let mut saved = Vec::new();
        if !preserving.is_empty() {
            let live = allocated.live_across();
            saved.resize(live.len(), 0);
            for &(_, step) in &preserving {
                saved[step] = live[step].into_iter().fold(0, |set, live| set | register(live).bit());
            }
        }
        let spill_offset = SAVE_OFFSET + saved.iter().map(|&set| save_bytes(set)).max().unwrap_or(0);
        let bytes = spill_offset + LAYOUT.offset(LAYOUT.cell_words(allocated.spill_words()));
        Frame { bytes, spill_offset, framed, saved }
    }

    pub fn slot_offset(&self, slot: usize) -> i32 {
        self.spill_offset + LAYOUT.offset(slot as u32)
    }
}

/// The room that a set of saved registers takes: the core ones first, padded to align the doubles.
pub fn save_bytes(set: u32) -> i32 {
    LAYOUT.offset(LAYOUT.cell_words((set & 0xffff).count_ones())) + (set >> D0.0).count_ones() as i32 * 8
}
