//! A function whose operands all have places: what is live where, which nodes need the Message,
//! and in what order to write them.

use regalloc2::checker::Checker;
use regalloc2::{Edit, Function, InstOrEdit, OperandKind, Output, ProgPoint};

use super::{Action, Allocation, Block, Body, MachineEnv, Node, Operand, Origin, PRegSet, Step};

pub struct Allocated<A> {
    body: Body<A>,
    pub(super) output: Output,
}

pub enum Item<'a, A> {
    Step { index: usize, step: &'a Step<A>, operands: &'a [Operand], places: &'a [Allocation] },
    Move { index: usize, from: Allocation, to: Allocation },
}

impl<A: Action> Allocated<A> {
    pub(super) fn new(body: Body<A>, output: Output) -> Allocated<A> {
        Allocated { body, output }
    }

    /// Runs regalloc2's symbolic checker, which is too slow for anything but tests.
    pub fn check(&self, machine: &MachineEnv) -> Result<(), String> {
        let mut checker = Checker::new(&self.body, machine);
        checker.prepare(&self.output);
        checker.run().map_err(|errors| format!("{errors:?}"))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.body.nodes
    }

    pub fn spill_words(&self) -> u32 {
        self.output.num_spillslots as u32
    }

    pub fn items(&self, node: usize) -> impl Iterator<Item = Item<'_, A>> {
        let first = ProgPoint::before(self.body.block_insns(Block::new(node)).first());
        let mut next_move = self.output.edits.partition_point(|&(point, _)| point < first);
        self.output.block_insts_and_edits(&self.body, Block::new(node)).map(move |item| match item {
            InstOrEdit::Edit(&Edit::Move { from, to }) => {
                next_move += 1;
                Item::Move { index: next_move - 1, from, to }
            }
            InstOrEdit::Inst(step) => Item::Step {
                index: step.index(),
                step: &self.body.steps[step.index()],
                operands: self.body.inst_operands(step),
                places: self.output.inst_allocs(step),
            },
        })
    }

    /// For each step, the registers that hold something from before it that is needed after it.
    pub fn live_across(&self) -> Vec<PRegSet> {
        let mut across = vec![PRegSet::empty(); self.body.steps.len()];
        self.walk_backward(|item, live| {
            if let Item::Step { index, operands, places, .. } = item {
                across[index] = live & registers(operands, places, OperandKind::Def).invert();
            }
        });
        across
    }

    /// Shows `visit` each item, with the registers that are needed after it. A move needs its source only if its
    /// target is needed.
    pub(super) fn walk_backward(&self, mut visit: impl FnMut(Item<'_, A>, PRegSet)) {
        // What each item reads and writes, and whether it is a move to a register.
        let mut effects = Vec::with_capacity(self.body.steps.len() + self.output.edits.len());
        let mut starts = Vec::with_capacity(self.nodes().len() + 1);
        for node in 0..self.nodes().len() {
            starts.push(effects.len());
            effects.extend(self.items(node).map(|item| match item {
                Item::Move { from, to, .. } => {
                    (from.as_reg().into_iter().collect(), to.as_reg().into_iter().collect(), to.is_reg())
                }
                Item::Step { operands, places, .. } => (
                    registers(operands, places, OperandKind::Use),
                    registers(operands, places, OperandKind::Def),
                    false,
                ),
            }));
        }
        starts.push(effects.len());

        let mut after = vec![PRegSet::empty(); effects.len()];
        let mut on_entry = vec![PRegSet::empty(); self.nodes().len()];
        let mut stale = vec![true; self.nodes().len()];
        while stale.contains(&true) {
            for (index, node) in self.nodes().iter().enumerate().rev() {
                if !std::mem::take(&mut stale[index]) {
                    continue;
                }
                let mut live = node.successors.iter().fold(PRegSet::empty(), |all, next| all | on_entry[next.index()]);
                for item in (starts[index]..starts[index + 1]).rev() {
                    let (read, written, is_copy): (PRegSet, PRegSet, _) = effects[item];
                    after[item] = live;
                    if !is_copy || live & written != PRegSet::empty() {
                        live = live & written.invert() | read;
                    }
                }
                if std::mem::replace(&mut on_entry[index], live) != live {
                    node.predecessors.iter().for_each(|before| stale[before.index()] = true);
                }
            }
        }
        (0..self.nodes().len()).flat_map(|node| self.items(node)).zip(after).for_each(|(item, live)| visit(item, live));
    }

    /// Marks, besides the nodes already marked, all that they lead to.
    pub fn spread_forward(&self, marked: &mut [bool]) {
        let mut work: Vec<usize> = (0..marked.len()).filter(|&node| marked[node]).collect();
        while let Some(node) = work.pop() {
            let successors = self.nodes()[node].successors.iter().map(|next| next.index());
            work.extend(successors.filter(|&next| !std::mem::replace(&mut marked[next], true)));
        }
    }

    /// For each node, where control really goes on: past the nodes that hold nothing but a jump.
    pub fn destinations(&self, is_empty: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut destinations: Vec<usize> = (0..self.nodes().len()).collect();
        let follow = |destinations: &[usize], mut node: usize| {
            while destinations[node] != node {
                node = destinations[node];
            }
            node
        };
        for (index, node) in self.nodes().iter().enumerate().skip(1).rev() {
            if node.successors.len() == 1 && is_empty(index) {
                destinations[index] = follow(&destinations, node.successors[0].index());
            }
        }
        (0..destinations.len()).map(|node| follow(&destinations, node)).collect()
    }

    /// The nodes to write: hot before cold, and a loop's test after its body, so that one branch
    /// both tests and goes round. Moves on the way round go before the body, for the same reason.
    pub fn code_order(&self, destinations: &[usize]) -> Vec<usize> {
        let nodes = self.nodes();
        let written = |cold: bool| (0..nodes.len()).filter(move |&it| destinations[it] == it && nodes[it].cold == cold);
        let mut order: Vec<usize> = written(false).collect();
        for end in 0..order.len() {
            let latch = order[end];
            let [header] = nodes[latch].successors[..] else { continue };
            let header = destinations[header.index()];
            let leaves_loop = |next: &Block| {
                let next = destinations[next.index()];
                !nodes[next].cold && !(header..=latch).contains(&next)
            };
            let is_last_latch =
                nodes[header].predecessors.iter().all(|it| it.index() <= latch || nodes[it.index()].cold);
            if header < latch
                && is_last_latch
                && nodes[header].successors.iter().any(leaves_loop)
                && let Some(start) = order[..end].iter().rposition(|&node| node == header)
            {
                order[start..=end].rotate_left(1);
            } else if header < latch
                && is_last_latch
                && matches!(nodes[latch].origin, Origin::Edge(..))
                && let Some(start) = order[..end].iter().rposition(|&node| node == header)
            {
                order[start..=end].rotate_right(1);
            }
        }
        order.extend(written(true));
        order
    }
}

fn registers(operands: &[Operand], places: &[Allocation], kind: OperandKind) -> PRegSet {
    let matching = operands.iter().zip(places).filter(|(operand, _)| operand.kind() == kind);
    matching.filter_map(|(_, place)| place.as_reg()).collect()
}
