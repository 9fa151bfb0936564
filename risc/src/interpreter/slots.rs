//! Gives each value a slot of the Message. Values share one if their spans do not meet.
//!
//! A span runs through the reverse postorder, from the definition to the last use. A definition
//! dominates wherever its value is live, so that is only ever later in the order. It is past the last
//! use only if a back edge leads from there into the span, so spans are stretched over such edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use solder_parfait::Layout;
use solder_parfait::layout::message::FIRST_LOCAL;

use crate::{BlockId, Function, Repr, Value};

pub struct Slots {
    /// In bytes, for each value that is defined.
    pub offsets: Vec<u32>,
    /// A double's room that belongs to no value.
    pub scratch: u32,
    pub message_bytes: u32,
}

struct Spans {
    /// Values in order of definition, with the moment of each.
    starts: Vec<(Value, u32)>,
    ends: Vec<u32>,
    /// A value whose slot this one would do well to share, since an edge moves one to the other.
    partners: Vec<Option<Value>>,
}

pub fn assign(function: &Function, order: &[BlockId], layout: Layout) -> Slots {
    let spans = spans(function, order);
    let is_double = |value| function.repr(value) == Repr::Double;
    let mut offsets = vec![0; function.values.len()];
    let mut end = FIRST_LOCAL * layout.word_bytes;
    let mut new_slot = |is_double| {
        let offset = end;
        end += if is_double { 8 } else { layout.word_bytes };
        offset
    };
    for doubles in [false, true] {
        for parameter in function.parameters().iter().filter(|&&value| is_double(value) == doubles) {
            offsets[parameter.index()] = new_slot(doubles);
        }
    }

    let mut free: [Vec<u32>; 2] = Default::default();
    let mut taken = BinaryHeap::new();
    for &(value, start) in &spans.starts {
        while let Some(&Reverse((_, ended))) = taken.peek().filter(|&&Reverse((end, _))| end < start) {
            taken.pop();
            free[usize::from(is_double(ended))].push(offsets[Value::index(ended)]);
        }
        if offsets[value.index()] == 0 {
            let free = &mut free[usize::from(is_double(value))];
            let wanted = spans.partners[value.index()].map(|partner| offsets[partner.index()]);
            let place = free.iter().rposition(|&offset| Some(offset) == wanted).or(free.len().checked_sub(1));
            offsets[value.index()] = place.map_or_else(|| new_slot(is_double(value)), |place| free.remove(place));
        }
        taken.push(Reverse((spans.ends[value.index()], value)));
    }
    let scratch = new_slot(true);
    end += function.kept_words * layout.word_bytes;
    Slots { offsets, scratch, message_bytes: end.next_multiple_of(layout.cell_alignment()) }
}

/// An instruction has two moments: it reads its operands, then writes its result.
fn spans(function: &Function, order: &[BlockId]) -> Spans {
    let count = function.values.len();
    let mut spans = Spans { starts: Vec::new(), ends: vec![0; count], partners: vec![None; count] };
    let mut block_starts = vec![None; function.blocks.len()];
    let mut back_edges = Vec::new();
    let mut now = 0;
    for &id in order {
        let block = function.block(id);
        now += 1;
        block_starts[id.index()] = Some(now);
        spans.starts.extend(block.parameters.iter().map(|&value| (value, now)));
        for instruction in &block.instructions {
            now += 2;
            instruction.operands.iter().for_each(|value| spans.ends[value.index()] = now - 1);
            spans.starts.extend(instruction.result.map(|value| (value, now)));
        }
        now += 2;
        block.terminator.operands.iter().for_each(|value| spans.ends[value.index()] = now - 1);
        spans.starts.extend(block.terminator.result.map(|value| (value, now)));
        for edge in &block.terminator.edges {
            let back_to = block_starts[edge.target.index()];
            back_edges.extend(back_to.map(|target| (target, now)));
            for (&argument, &parameter) in edge.arguments.iter().zip(&function.block(edge.target).parameters) {
                spans.ends[argument.index()] = now - 1;
                let (later, earlier) = if back_to.is_some() { (argument, parameter) } else { (parameter, argument) };
                spans.partners[later.index()].get_or_insert(earlier);
            }
        }
    }

    back_edges.sort_unstable();
    for &(value, start) in &spans.starts {
        let end = &mut spans.ends[value.index()];
        *end = start.max(*end);
        for &(target, source) in &back_edges[back_edges.partition_point(|&(target, _)| target <= start)..] {
            if target > *end {
                break;
            }
            *end = source.max(*end);
        }
    }
    spans
}
