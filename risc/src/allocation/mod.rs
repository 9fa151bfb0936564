//! Register allocation, for any back end.
//!
//! A back end turns each node of the graph into *steps*: runs of machine instructions that name
//! their registers by operand. This module drops the steps that nothing needs, has regalloc2 give
//! every operand a place, and then answers what the back end asks in order to write the code.

mod allocated;
mod graph;
mod moves;

use std::cell::RefCell;
use std::ops::Range;

pub use allocated::{Allocated, Item};
pub use graph::{Node, Origin, nodes};
pub use regalloc2::{Allocation, Block, MachineEnv, Operand, OperandKind, PReg, PRegSet, RegClass, VReg};
use regalloc2::{Ctx, Inst, InstRange, RegallocOptions};
use solder_parfait::Layout;

use crate::{Function, PositionId, Repr, Value};

/// What a back end does in one step.
pub trait Action {
    /// The registers that it overwrites, those of its results aside.
    fn clobbers(&self) -> PRegSet;
    /// Whether it may be dropped when nothing uses its result.
    fn is_pure(&self) -> bool;
}

pub struct Step<A> {
    pub action: A,
    pub position: PositionId,
    operands: Range<u32>,
    node: u32,
}

/// What belongs to one node, as ranges of the lists in `Body`.
#[derive(Clone, Default)]
struct Extent {
    steps: Range<u32>,
    parameters: Range<u32>,
    arguments: Range<u32>,
}

/// A function as steps over virtual registers. It is written node by node, in order.
pub struct Body<A> {
    nodes: Vec<Node>,
    extents: Vec<Extent>,
    steps: Vec<Step<A>>,
    operands: Vec<Operand>,
    passed: Vec<VReg>,
    register_count: usize,
    layout: Layout,
}

pub fn class_of(repr: Repr) -> RegClass {
    if repr == Repr::Double { RegClass::Float } else { RegClass::Int }
}

/// The virtual register that holds a value.
pub fn register_of(function: &Function, value: Value) -> VReg {
    VReg::new(value.index(), class_of(function.repr(value)))
}

fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}

fn slice<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl<A: Action> Body<A> {
    pub fn new(function: &Function, layout: Layout) -> Body<A> {
        let nodes = nodes(function);
        let register_count = function.values.len();
        Body {
            extents: Vec::with_capacity(nodes.len()),
            steps: Vec::with_capacity(register_count * 2),
            operands: Vec::with_capacity(register_count * 4),
            passed: Vec::new(),
            nodes,
            register_count,
            layout,
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn temporary(&mut self, class: RegClass) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, class)
    }

    pub fn push(&mut self, action: A, operands: &[Operand], position: PositionId) {
        let operands = append(&mut self.operands, operands.iter().copied());
        self.steps.push(Step { action, position, operands, node: self.extents.len() as u32 });
    }

    /// Ends a node, whose last step is the one that leaves it.
    pub fn end_node(&mut self, parameters: impl IntoIterator<Item = VReg>, arguments: &[VReg]) {
        let parameters = append(&mut self.passed, parameters);
        let arguments = append(&mut self.passed, arguments.iter().copied());
        self.extents.push(Extent { steps: 0..0, parameters, arguments });
    }

    pub fn allocate(mut self, machine: &MachineEnv) -> Allocated<A> {
        thread_local! {
            /// Only its memory outlives a function.
            static CONTEXT: RefCell<Ctx> = RefCell::default();
        }
        self.drop_unused_steps();
        let output = CONTEXT.with_borrow_mut(|context| {
            let result = regalloc2::run_with_ctx(&self, machine, &RegallocOptions::default(), context);
            result.expect("the steps are in SSA form and their constraints can be met").clone()
        });
        let mut allocated = Allocated::new(self, output);
        allocated.drop_needless_moves(machine);
        allocated
    }

    /// Selection leaves behind what it folded into other instructions.
    fn drop_unused_steps(&mut self) {
        let mut uses = vec![0u32; self.register_count];
        let is_use = |operand: &&Operand| operand.kind() == OperandKind::Use;
        let arguments = self.extents.iter().flat_map(|extent| slice(&self.passed, &extent.arguments)).copied();
        for register in self.operands.iter().filter(is_use).map(|operand| operand.vreg()).chain(arguments) {
            uses[register.vreg()] += 1;
        }
        let mut needed = vec![true; self.steps.len()];
        for (step, needed) in self.steps.iter().zip(&mut needed).rev() {
            let operands = slice(&self.operands, &step.operands);
            if step.action.is_pure() && operands.iter().all(|it| is_use(&it) || uses[it.vreg().vreg()] == 0) {
                *needed = false;
                operands.iter().filter(is_use).for_each(|operand| uses[operand.vreg().vreg()] -= 1);
            }
        }
        let mut needed = needed.into_iter();
        self.steps.retain(|_| needed.next() == Some(true));

        let mut start = 0;
        for (extent, steps) in self.extents.iter_mut().zip(self.steps.chunk_by(|a, b| a.node == b.node)) {
            extent.steps = start..start + steps.len() as u32;
            start = extent.steps.end;
        }
    }

    /// The node that this step is the last of.
    fn node_left_by(&self, step: Inst) -> Option<&Node> {
        let node = self.steps[step.index()].node as usize;
        (self.extents[node].steps.end as usize == step.index() + 1).then(|| &self.nodes[node])
    }
}

impl<A: Action> regalloc2::Function for Body<A> {
    fn num_insts(&self) -> usize {
        self.steps.len()
    }

    fn num_blocks(&self) -> usize {
        self.nodes.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let steps = &self.extents[block.index()].steps;
        InstRange::new(Inst::new(steps.start as usize), Inst::new(steps.end as usize))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        slice(&self.passed, &self.extents[block.index()].parameters)
    }

    fn is_ret(&self, step: Inst) -> bool {
        self.node_left_by(step).is_some_and(|node| node.successors.is_empty())
    }

    fn is_branch(&self, step: Inst) -> bool {
        self.node_left_by(step).is_some_and(|node| !node.successors.is_empty())
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        slice(&self.passed, &self.extents[block.index()].arguments)
    }

    fn inst_operands(&self, step: Inst) -> &[Operand] {
        slice(&self.operands, &self.steps[step.index()].operands)
    }

    fn inst_clobbers(&self, step: Inst) -> PRegSet {
        self.steps[step.index()].action.clobbers()
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Int { 1 } else { (8 / self.layout.word_bytes) as usize }
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.nodes[block.index()].cold
    }
}
