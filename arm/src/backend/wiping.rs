//! Finds the words of a Message that hold dead values, to be cleared before a call.
//!
//! The collector scans Messages conservatively, so a word that the main program has done with would
//! keep its object for good. Only calls outside loops clear any, which makes the cost a constant.

use solder_parfait::layout::message::FIRST_LOCAL;
use solder_risc::allocation::{Allocated, Allocation, Item, OperandKind, RegClass};

use super::InstructionSet;
use super::frame::Frame;
use super::step::{Action, CallKind, Then};

/// A bit for each word of the Message. Those past the last bit are left alone.
type Words = u128;

/// For each step, the words to clear before it.
#[derive(Default)]
pub struct Wipes(Vec<Words>);

#[derive(Default)]
struct Effect {
    read: Words,
    written: Words,
    /// The index of a step that calls Ruby.
    call: Option<usize>,
}

fn span(first: u32, count: u32) -> Words {
    (first..first + count).filter_map(|word| (1 as Words).checked_shl(word)).sum()
}

fn effect<I: InstructionSet>(item: Item<Action<I>>, frame: &Frame) -> Effect {
    let word_at = |offset: i32| offset as u32 / I::LAYOUT.word_bytes;
    let words = |place: Allocation, class: RegClass| {
        let count = if class == RegClass::Int { 1 } else { word_at(8) };
        if place.is_stack() { span(word_at(frame.slot_offset(I::LAYOUT, place.index())), count) } else { 0 }
    };
    match item {
        Item::Move { from, to, .. } => {
            let class = from.as_reg().or(to.as_reg()).expect("a move has a register at one end").class();
            Effect { read: words(from, class), written: words(to, class), call: None }
        }
        Item::Step { index, step, operands, places } => {
            let mut effect = Effect::default();
            for (operand, &place) in operands.iter().zip(places) {
                let set = if operand.kind() == OperandKind::Use { &mut effect.read } else { &mut effect.written };
                *set |= words(place, operand.class());
            }
            match &step.action.then {
                Then::Call(call) if call.kind == CallKind::Plain => effect.call = Some(index),
                Then::Call(call) if call.kind == CallKind::Preserving => {
                    effect.call = Some(index);
                    effect.written |= span(FIRST_LOCAL, word_at(frame.saved[index].end(I::LAYOUT)) - FIRST_LOCAL);
                }
                _ => {}
            }
            effect
        }
    }
}

impl Wipes {
    pub fn plan<I: InstructionSet>(allocated: &Allocated<Action<I>>, frame: &Frame) -> Wipes {
        let nodes = allocated.nodes();
        let effects_of = |node| allocated.items(node).map(|item| effect(item, frame)).collect();
        let effects: Vec<Vec<Effect>> = (0..nodes.len()).map(effects_of).collect();
        let steps = effects.iter().flatten().filter_map(|effect| effect.call).max().map_or(0, |last| last + 1);

        let (mut live_at_call, mut live_on_entry) = (vec![0; steps], vec![0; nodes.len()]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, node) in nodes.iter().enumerate().rev() {
                let mut live: Words = node.successors.iter().fold(0, |all, next| all | live_on_entry[next.index()]);
                for effect in effects[index].iter().rev() {
                    live = live & !effect.written | effect.read;
                    effect.call.into_iter().for_each(|step| live_at_call[step] = live);
                }
                changed |= std::mem::replace(&mut live_on_entry[index], live) != live;
            }
        }

        // The nodes are in reverse postorder, so a loop is a range of them.
        let mut in_loop = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let headers = node.successors.iter().map(|next| next.index()).filter(|&next| next <= index);
            headers.for_each(|header| in_loop[header..=index].fill(true));
        }

        let (mut wipes, mut used_on_exit) = (vec![0; steps], vec![0; nodes.len()]);
        changed = true;
        while std::mem::take(&mut changed) {
            for (index, node) in nodes.iter().enumerate() {
                let mut used: Words = node.predecessors.iter().fold(0, |all, last| all | used_on_exit[last.index()]);
                for effect in &effects[index] {
                    if let Some(step) = effect.call.filter(|_| !in_loop[index]) {
                        wipes[step] = used & !live_at_call[step] & !effect.written;
                        used &= live_at_call[step];
                    }
                    used |= effect.written;
                }
                changed |= std::mem::replace(&mut used_on_exit[index], used) != used;
            }
        }
        Wipes(wipes)
    }

    pub fn before(&self, step: usize) -> impl Iterator<Item = u32> + use<> {
        let words = self.0.get(step).copied().unwrap_or(0);
        (0..Words::BITS - words.leading_zeros()).filter(move |word| words >> word & 1 == 1)
    }
}
