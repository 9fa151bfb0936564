//! Cleans up after the lowering and after other passes: drops block parameters that always get one
//! value, code whose result is unused, empty blocks, and blocks that cannot be reached.
//!
//! Afterwards blocks and values are numbered densely, in reverse postorder.

use super::edit::{Substitution, count_uses, locate_results};
use crate::*;

pub fn pass(function: &mut Function, _: &Runtime) -> bool {
    run(function);
    true
}

pub fn run(function: &mut Function) {
    let mut order = function.reverse_postorder();
    loop {
        remove_unused(function, &order);
        let lost_branch = skip_empty_blocks(function, &order);
        order = function.reverse_postorder();
        if !lost_branch {
            break;
        }
    }
    merge_blocks(function, &mut order);
    renumber(function, &order);
}

/// The part that leaves the graph as it is.
pub fn remove_unused(function: &mut Function, order: &[BlockId]) {
    remove_trivial_parameters(function, order);
    remove_dead_code(function, order);
}

fn count_arrivals(function: &Function, order: &[BlockId]) -> Vec<u32> {
    let mut counts = vec![0; function.blocks.len()];
    for target in order.iter().flat_map(|&block| function.block(block).successors()) {
        counts[target.index()] += 1;
    }
    counts
}

/// The edges that have arguments, as their target, source and index, sorted by target.
fn passing_edges(function: &Function, order: &[BlockId]) -> Vec<(BlockId, BlockId, usize)> {
    let mut edges = Vec::new();
    for &block in order {
        let numbered = function.block(block).terminator.edges.iter().enumerate();
        edges
            .extend(numbered.filter(|(_, edge)| !edge.arguments.is_empty()).map(|(at, edge)| (edge.target, block, at)));
    }
    edges.sort_unstable();
    edges
}

fn edges_into(edges: &[(BlockId, BlockId, usize)], block: BlockId) -> &[(BlockId, BlockId, usize)] {
    let rest = &edges[edges.partition_point(|edge| edge.0 < block)..];
    &rest[..rest.iter().take_while(|edge| edge.0 == block).count()]
}

/// Leaves them unused, for `remove_dead_code`.
fn remove_trivial_parameters(function: &mut Function, order: &[BlockId]) {
    let edges = passing_edges(function, order);
    let merges = order[1..].iter().filter(|&&block| !function.block(block).parameters.is_empty());
    let merges: Vec<_> = merges.map(|&block| (block, edges_into(&edges, block))).collect();
    let mut substitution = Substitution::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(block, edges) in &merges {
            for (index, &parameter) in function.block(block).parameters.iter().enumerate() {
                if substitution.get(parameter) != parameter {
                    continue;
                }
                let passed =
                    edges.iter().map(|&(_, from, at)| function.block(from).terminator.edges[at].arguments[index]);
                let mut others = passed.map(|value| substitution.get(value)).filter(|&value| value != parameter);
                if let Some(only) = others.next().filter(|&first| others.all(|value| value == first)) {
                    substitution.set(parameter, only);
                    changed = true;
                }
            }
        }
    }
    substitution.apply(function);
}

fn remove_dead_code(function: &mut Function, order: &[BlockId]) {
    let edges = passing_edges(function, order);
    let results = locate_results(function, order);
    let mut parameters = vec![None; function.values.len()];
    let mut pending = function.parameters().to_vec();
    for &id in order {
        let block = function.block(id);
        for (parameter, index) in block.parameters.iter().zip(0u32..) {
            parameters[parameter.index()] = Some((id, index));
        }
        for instruction in block.instructions.iter().filter(|instruction| instruction.op.has_effect()) {
            pending.extend_from_slice(&instruction.operands);
        }
        pending.extend_from_slice(&block.terminator.operands);
    }
    let mut live = vec![false; function.values.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        if let Some((block, index)) = results[value.index()] {
            pending.extend_from_slice(&function.block(block).instructions[index as usize].operands);
        } else if let Some((block, index)) = parameters[value.index()] {
            let edges =
                edges_into(&edges, block).iter().map(|&(_, from, at)| &function.block(from).terminator.edges[at]);
            pending.extend(edges.map(|edge| edge.arguments[index as usize]));
        }
    }
    for &(target, from, at) in &edges {
        let mut arguments = std::mem::take(&mut function.block_mut(from).terminator.edges[at].arguments);
        let mut parameters = function.block(target).parameters.iter();
        arguments.retain(|_| parameters.next().is_some_and(|parameter| live[parameter.index()]));
        function.block_mut(from).terminator.edges[at].arguments = arguments;
    }
    for &id in order {
        let block = function.block_mut(id);
        block.parameters.retain(|parameter| live[parameter.index()]);
        block.instructions.retain(|it| it.op.has_effect() || it.result.is_some_and(|result| live[result.index()]));
    }
}

/// Says whether a branch turned out to lead the same way twice.
fn skip_empty_blocks(function: &mut Function, order: &[BlockId]) -> bool {
    let mut uses = count_uses(function, order);
    // From here on, a parameter's count leaves out the times that its own block passes it on.
    for block in order.iter().map(|&id| function.block(id)).filter(|block| block.instructions.is_empty()) {
        let passed = block.terminator.edges.iter().flat_map(|edge| &edge.arguments);
        passed.filter(|value| block.parameters.contains(value)).for_each(|value| uses[value.index()] -= 1);
    }
    let arrivals = count_arrivals(function, order);
    let mut skippable = vec![false; function.blocks.len()];
    let mut lost_branch = false;
    for &id in order.iter().rev() {
        // The edge that carries a result must keep a block of its own.
        let first = usize::from(function.block(id).terminator.result.is_some());
        for at in first..function.block(id).terminator.edges.len() {
            let edge = &function.block(id).terminator.edges[at];
            if skippable[edge.target.index()] {
                let empty = function.block(edge.target);
                let mut onward = empty.terminator.edges[0].clone();
                for value in &mut onward.arguments {
                    if let Some(index) = empty.parameters.iter().position(|parameter| parameter == value) {
                        *value = edge.arguments[index];
                    }
                }
                function.block_mut(id).terminator.edges[at] = onward;
            }
        }
        let terminator = &mut function.block_mut(id).terminator;
        if matches!(terminator.end, End::Branch(_)) && terminator.edges[0] == terminator.edges[1] {
            *terminator = Terminator::jump(terminator.edges[0].clone(), terminator.position);
            lost_branch = true;
        }
        let block = function.block(id);
        if let (End::Jump, [], [edge]) = (block.terminator.end, &block.instructions[..], &block.terminator.edges[..]) {
            let is_passed_only = |parameter: &Value| uses[parameter.index()] == 0;
            // A cold block that several guards share lets them share the moves that its arguments need.
            let is_shared = arrivals[id.index()] > 1 && !edge.arguments.is_empty();
            let is_worth_keeping = block.cold && (is_shared || !function.block(edge.target).cold);
            skippable[id.index()] =
                edge.target != id && !is_worth_keeping && block.parameters.iter().all(is_passed_only);
        }
    }
    lost_branch
}

/// Appends each block to its only predecessor, if that leads nowhere else.
fn merge_blocks(function: &mut Function, order: &mut Vec<BlockId>) {
    let arrivals = count_arrivals(function, order);
    let mut merged = vec![false; function.blocks.len()];
    let mut substitution = Substitution::default();
    for &id in order.iter() {
        while let (End::Jump, [edge]) = (function.block(id).terminator.end, &function.block(id).terminator.edges[..])
            && arrivals[edge.target.index()] == 1
        {
            let edge = edge.clone();
            merged[edge.target.index()] = true;
            let mut next = std::mem::replace(function.block_mut(edge.target), Block::empty());
            next.parameters
                .iter()
                .zip(edge.arguments)
                .for_each(|(&parameter, value)| substitution.set(parameter, value));
            let block = function.block_mut(id);
            block.instructions.append(&mut next.instructions);
            block.terminator = next.terminator;
            block.cold |= next.cold;
        }
    }
    order.retain(|block| !merged[block.index()]);
    substitution.apply(function);
}

fn renumber(function: &mut Function, order: &[BlockId]) {
    let mut numbers = vec![Function::ENTRY; function.blocks.len()];
    for (block, number) in order.iter().zip(0..) {
        numbers[block.index()] = BlockId(number);
    }
    let mut blocks: Vec<Block> =
        order.iter().map(|&block| std::mem::replace(function.block_mut(block), Block::empty())).collect();
    let old = function.take_values();
    function.values.reserve(old.len());
    let mut renamed = vec![None; old.len()];
    let mut rename = |value: Value| {
        *renamed[value.index()].get_or_insert_with(|| match old[value.index()] {
            ValueInfo { repr, constant: Some(constant) } => function.constant(repr, constant),
            ValueInfo { repr, constant: None } => function.add_value(repr),
        })
    };
    for block in &mut blocks {
        block.change_definitions(&mut rename);
        block.change_uses(&mut rename);
        block.terminator.edges.iter_mut().for_each(|edge| edge.target = numbers[edge.target.index()]);
    }
    function.blocks = blocks;
}
