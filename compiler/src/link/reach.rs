//! Takes all the code that the image and other code can use, with all that it can use in turn.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use solder_arm::Code;
use solder_parfait::Address;
use solder_risc::{FunctionId, Runtime};

use super::flow::Functions;
use super::objects::Objects;
use super::shake::Trace;
use super::uses::{Use, Uses, is_idle};

/// A function, and one of the parts of its `Uses`.
type Part = (FunctionId, u32);

#[derive(Default)]
pub struct Reach {
    pub functions: Vec<(FunctionId, Code)>,
    pub causes: FxHashMap<FunctionId, FunctionId>,
    uses: FxHashMap<FunctionId, Uses>,
    followed: FxHashSet<Part>,
    pending: Vec<Part>,
    /// The parts that wait for each class or Type to be kept.
    waiting: FxHashMap<Address, Vec<Part>>,
}

impl Reach {
    pub fn of(
        objects: &Objects,
        trace: &mut Trace,
        (program, runtime): (&dyn Functions, &Runtime),
        compile: impl Fn(FunctionId) -> (Code, Uses) + Sync,
    ) -> Reach {
        trace.mark(objects.with_base(objects.bases.assumption).iter().copied());
        trace.functions.extend([runtime.start, runtime.refill, runtime.stack_overflow]);
        let mut reach = Reach::default();
        let mut wanted = Vec::new();
        reach.take_news(trace, None, &mut wanted);
        while !wanted.is_empty() {
            let compiled: Vec<_> = wanted.par_iter().with_max_len(1).map(|&id| compile(id)).collect();
            for (id, (code, uses)) in wanted.drain(..).zip(compiled) {
                reach.functions.push((id, code));
                reach.uses.insert(id, uses);
                reach.pending.push((id, 0));
            }
            while let Some(part) = reach.pending.pop() {
                reach.follow(part, objects, trace, program);
                reach.take_news(trace, Some(part.0), &mut wanted);
            }
        }
        reach
    }

    fn take_news(&mut self, trace: &mut Trace, cause: Option<FunctionId>, wanted: &mut Vec<FunctionId>) {
        for id in trace.functions.drain(..).filter(|&id| self.followed.insert((id, 0))) {
            self.causes.extend(cause.map(|cause| (id, cause)));
            wanted.push(id);
        }
        let opened = trace.kinds.drain(..).filter_map(|kind| self.waiting.remove(&kind)).flatten();
        self.pending.extend(opened.filter(|&part| self.followed.insert(part)));
    }

    fn follow(&mut self, (id, part): Part, objects: &Objects, trace: &mut Trace, program: &dyn Functions) {
        let can_wait = |question| is_idle(question, objects, program);
        for &used in &self.uses[&id].0[part as usize] {
            match used {
                Use::Function(function) => trace.functions.push(function),
                Use::Compared(question) if can_wait(question) => {}
                Use::Compared((object, None)) if objects.base(object) == objects.bases.symbol => trace.keep(object),
                Use::Object(object) | Use::Compared((object, _)) => trace.mark([object]),
                Use::Part(question, part) if can_wait(question) && !trace.is_marked(question.0) => {
                    self.waiting.entry(question.0).or_default().push((id, part));
                }
                Use::Part(_, part) => self.pending.extend(self.followed.insert((id, part)).then_some((id, part))),
            }
        }
    }
}
