//! Drops the moves that regalloc2 leaves because it looks at one node at a time: those between a register and a slot
//! that already hold the same, and then those that fill a register which nothing reads.

use regalloc2::{MachineEnv, OperandKind, PReg, PRegSet};
use smallvec::SmallVec;

use super::{Action, Allocated, Allocation, Item};

/// The pairs of a register and a slot that are known to hold the same.
type Mirrors = SmallVec<[(PReg, Allocation); 8]>;

impl<A: Action> Allocated<A> {
    pub(super) fn drop_needless_moves(&mut self, machine: &MachineEnv) {
        if self.spill_words() == 0 {
            return;
        }
        let scratch = machine.scratch_by_class.iter().flatten().copied().collect();
        let repeated = self.repeated_moves(scratch);
        self.retain_moves(|index| !repeated[index]);
        let mut unread = vec![false; self.output.edits.len()];
        self.walk_backward(|item, live| {
            if let Item::Move { index, to, .. } = item {
                unread[index] = to.as_reg().is_some_and(|to| !live.contains(to));
            }
        });
        self.retain_moves(|index| !unread[index]);
    }

    fn retain_moves(&mut self, keeps: impl Fn(usize) -> bool) {
        let mut indices = 0..;
        self.output.edits.retain(|_| indices.next().is_some_and(&keeps));
    }

    fn repeated_moves(&self, scratch: PRegSet) -> Vec<bool> {
        let nodes = self.nodes();
        let mut repeated = vec![false; self.output.edits.len()];
        let mut on_entry: Vec<Option<Mirrors>> = vec![None; nodes.len()];
        let mut stale = vec![false; nodes.len()];
        (on_entry[0], stale[0]) = (Some(Mirrors::new()), true);
        while stale.contains(&true) {
            for (node, successors) in nodes.iter().map(|node| &node.successors).enumerate() {
                if !std::mem::take(&mut stale[node]) {
                    continue;
                }
                let mut mirrors = on_entry[node].clone().expect("something led to it");
                for item in self.items(node) {
                    match item {
                        Item::Move { index, from, to } => repeated[index] = !note_move(&mut mirrors, from, to),
                        Item::Step { step, operands, places, .. } if !mirrors.is_empty() => {
                            let clobbers = step.action.clobbers() | scratch;
                            mirrors.retain(|&mut (register, _)| !clobbers.contains(register));
                            let written = operands.iter().zip(places).filter(|it| it.0.kind() == OperandKind::Def);
                            written.for_each(|(_, &place)| forget(&mut mirrors, place));
                        }
                        Item::Step { .. } => {}
                    }
                }
                for next in successors.iter().map(|next| next.index()) {
                    let before = on_entry[next].as_ref().map(Mirrors::len);
                    let known = on_entry[next].get_or_insert_with(|| mirrors.clone());
                    known.retain(|pair| mirrors.contains(pair));
                    stale[next] |= before != Some(known.len());
                }
            }
        }
        repeated
    }
}

fn forget(mirrors: &mut Mirrors, place: Allocation) {
    mirrors.retain(|&mut (register, slot)| Allocation::reg(register) != place && slot != place);
}

/// Says whether the move changes anything.
fn note_move(mirrors: &mut Mirrors, from: Allocation, to: Allocation) -> bool {
    let made: Mirrors = match (from.as_reg(), to.as_reg()) {
        (Some(from), Some(to)) => mirrors.iter().filter(|it| it.0 == from).map(|it| (to, it.1)).collect(),
        (Some(register), None) | (None, Some(register)) => {
            let pair = (register, if from.is_stack() { from } else { to });
            if mirrors.contains(&pair) {
                return false;
            }
            Mirrors::from_slice(&[pair])
        }
        (None, None) => Mirrors::new(),
    };
    forget(mirrors, to);
    mirrors.extend(made);
    true
}
