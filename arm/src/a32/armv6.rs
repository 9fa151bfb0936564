//! Replaces the instructions that ARMv6 and VFPv2 lack.
//!
//! With no `movw` and `movt`, a wide number is loaded from a pool of literals that follows within
//! 4 KB. `sdiv` and `udiv` stay, since they run only where the kernel says that they exist.

use super::A32;
use super::instruction::*;
use crate::backend::{Assembler, load_double};

/// A load reaches 4095 bytes. The rest is room for the instructions that one replacement makes.
const FARTHEST: u32 = 4000;
/// From this distance on, a pool takes the first place that control does not run into.
const FAR: u32 = 2000;

#[derive(Default)]
struct Pool {
    literals: Vec<(Wide, Label)>,
    first_load: u32,
}

pub fn rewrite(code: &mut Assembler<A32>) {
    let mut pool = Pool::default();
    code.rewrite(|code, instruction| {
        pool.put(code, instruction);
        let distance = pool.distance(code);
        if distance > FAR && matches!(instruction, Instruction { cond: Cond::Always, op: Op::Jump(_) }) {
            pool.write(code);
        } else if distance > FARTHEST {
            let after = code.label();
            code.jump(after);
            pool.write(code);
            code.bind(after);
        }
    });
    pool.write(code);
}

impl Pool {
    fn put(&mut self, code: &mut Assembler<A32>, Instruction { cond, op }: Instruction) {
        match op {
            Op::MoveLow(to, wide) => {
                let label = self.label(code, wide);
                code.put(Op::LoadLiteral(to, label).when(cond));
            }
            Op::MoveHigh(..) => {}
            Op::ExtractBits(to, from, lowest, width) => {
                code.put(Op::Move(to, Flexible::Shifted(from, Shift::Lsl, 32 - lowest - width)).when(cond));
                code.put(Op::Move(to, Flexible::Shifted(to, Shift::Lsr, 32 - width)).when(cond));
            }
            Op::FloatImmediate(to, bits) => {
                for instruction in load_double::<A32>(&mut code.doubles, to, bits) {
                    self.put(code, instruction.op.when(cond));
                }
            }
            _ => code.put(op.when(cond)),
        }
    }

    fn label(&mut self, code: &mut Assembler<A32>, wide: Wide) -> Label {
        if self.literals.is_empty() {
            self.first_load = code.offset();
        }
        let known = self.literals.iter().find(|&&(known, _)| known == wide).map(|&(_, label)| label);
        known.unwrap_or_else(|| {
            let label = code.label();
            self.literals.push((wide, label));
            label
        })
    }

    /// From the first load to the end of the pool, if that were written now.
    fn distance(&self, code: &Assembler<A32>) -> u32 {
        if self.literals.is_empty() { 0 } else { code.offset() + self.literals.len() as u32 * 4 - self.first_load }
    }

    fn write(&mut self, code: &mut Assembler<A32>) {
        for (wide, label) in self.literals.drain(..) {
            code.bind(label);
            code.put(Op::Literal(wide));
        }
    }
}
