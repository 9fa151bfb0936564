//! Code that must hear when control leaves it: `rescue`, `ensure`, and the targets of jumps out of
//! Procs. A jump that stays in the function is an edge, with the cleanup copied onto it; the rest
//! arrive at a handler by unwinding.

use std::rc::Rc;

use solder_parfait::layout::NIL;
use solder_risc::{BlockId, Callee, End, Instruction, Op, Repr, Terminator, Test, Value};
use solder_sol::{Expr, Variable};

use super::flow::{Arrival, JoinId};
use super::values::Val;
use super::{ActivationId, Unit};

const JUMP: &str = "Parfait::Jump";

/// Where a jump goes, and how many regions are open there. Without a join, it returns.
#[derive(Clone, Copy)]
pub struct Exit {
    pub join: Option<JoinId>,
    pub depth: usize,
}

/// A `Parfait::Jump`, and whether any Proc has been given it.
pub struct Target {
    pub jump: Value,
    pub used: bool,
}

#[derive(Clone, Copy)]
enum Purpose<'a> {
    Rescue,
    Ensure(Variable, &'a Expr),
    Target(usize),
}

pub struct Region<'a> {
    activation: ActivationId,
    purpose: Purpose<'a>,
    /// The blocks that end in a call which would unwind to here.
    calls: Vec<(BlockId, Rc<Vec<Val>>)>,
}

impl<'a> Unit<'a, '_> {
    /// Makes a call, with an edge to the innermost handler if there is one.
    pub(super) fn emit_call(&mut self, callee: Callee, operands: &[Value], repr: Repr) -> Value {
        let location = self.location(self.current);
        let position = self.position(location);
        let before = std::mem::replace(&mut self.builder.position, position);
        let result = match self.regions.last_mut() {
            None => self.builder.emit(Op::Call(callee), operands, repr),
            Some(region) => {
                region.calls.push((self.builder.block, Rc::clone(&self.activations[region.activation].variables)));
                // The second edge is set when the region closes.
                self.builder.end_with_result(End::Invoke(callee), operands, repr, self.builder.block.into())
            }
        };
        self.builder.position = before;
        result
    }

    fn open(&mut self, purpose: Purpose<'a>) {
        self.regions.push(Region { activation: self.current, purpose, calls: Vec::new() });
    }

    fn close(&mut self) -> Region<'a> {
        self.regions.pop().expect("a region is open")
    }

    /// Goes on at the handler of a region, with what was thrown.
    fn land(&mut self, region: Region<'a>) -> Option<Val> {
        let landing = self.join();
        for (call, variables) in region.calls {
            let block = self.builder.function.add_block();
            self.builder.function.block_mut(block).cold = true;
            self.builder.function.block_mut(call).terminator.edges[1] = block.into();
            let value = self.nil();
            self.arrivals(landing).push(Arrival { block, variables, value, cold: true });
        }
        self.place(landing)?;
        let (access, state) = self.thrown_access();
        Some(self.builder.load(access, &[state]).into())
    }

    /// Hands the calls of a region that needs no handler to the one around it.
    fn dissolve(&mut self, region: Region<'a>) {
        for (call, mut variables) in region.calls {
            if let Some(outer) = self.regions.last_mut() {
                if outer.activation != region.activation {
                    variables = Rc::clone(&self.activations[outer.activation].variables);
                }
                outer.calls.push((call, variables));
                continue;
            }
            let block = self.builder.function.block_mut(call);
            let jump = Terminator::new(End::Jump, &[], [block.terminator.edges[0].clone()], block.terminator.position);
            if let Terminator { end: End::Invoke(callee), operands, result, position, .. } =
                std::mem::replace(&mut block.terminator, jump)
            {
                block.instructions.push(Instruction { op: Op::Call(callee), operands, result, position });
            }
        }
    }

    fn rethrow(&mut self, thrown: Val) -> Option<Val> {
        self.helper("Unwind", "throw", &[thrown])?;
        self.unreachable()
    }

    fn is_jump(&self) -> Test {
        Test::Is(self.world().space.type_of(self.library_type(JUMP)).object)
    }

    pub(super) fn try_rescue(&mut self, body: &'a Expr, exception: Variable, handler: &'a Expr) -> Option<Val> {
        let (done, raised) = (self.join(), self.join());
        self.open(Purpose::Rescue);
        let result = self.expression(body);
        let region = self.close();
        self.pass(done, result);
        if let Some(thrown) = self.land(region) {
            self.guard(self.is_jump(), &[thrown], raised).and_then(|()| self.rethrow(thrown));
            let result = self.place(raised).and_then(|_| {
                self.assign_variable(exception, thrown);
                self.expression(handler)
            });
            self.pass(done, result);
        }
        self.place(done)
    }

    pub(super) fn ensure(&mut self, body: &'a Expr, exception: Variable, cleanup: &'a Expr) -> Option<Val> {
        let done = self.join();
        self.open(Purpose::Ensure(exception, cleanup));
        let result = self.expression(body);
        let region = self.close();
        let result = result.and_then(|result| self.clean_up(region.purpose).map(|()| result));
        self.pass(done, result);
        if let Some(thrown) = self.land(region) {
            let operands = [thrown.value, self.builder.immediate(NIL), thrown.value];
            let raised = self.builder.emit(Op::Select(self.is_jump()), &operands, Repr::Value);
            self.assign_variable(exception, raised.into());
            self.expression(cleanup).and_then(|_| self.rethrow(thrown));
        }
        self.place(done)
    }

    /// Lowers code that a `break` or `return` may end from inside a Proc.
    pub(super) fn with_target(&mut self, code: impl FnOnce(&mut Self, usize, Exit) -> Option<Val>) -> Option<Val> {
        let (done, other) = (self.join(), self.join());
        let live = self.boolean(true);
        let jump =
            self.instantiate(self.library_type(JUMP), &[(self.world().space.slot(JUMP, "jump_live"), live)])?.value;
        let target = self.targets.len();
        self.targets.push(Target { jump, used: false });
        let exit = Exit { join: Some(done), depth: self.regions.len() };
        self.open(Purpose::Target(target));
        let result = code(self, target, exit);
        let region = self.close();
        let result = result.and_then(|result| self.clean_up(region.purpose).map(|()| result));
        self.pass(done, result);
        if !self.targets[target].used {
            self.dissolve(region);
        } else if let Some(thrown) = self.land(region) {
            self.clean_up(Purpose::Target(target));
            if self.guard(Test::Equal, &[thrown, jump.into()], other).is_some() {
                let value = self.load_slot(JUMP, jump, "jump_value");
                self.goto(done, value);
            }
            self.place(other).and_then(|_| self.rethrow(thrown));
        }
        self.place(done)
    }

    /// What a region does when it is left without an exception.
    fn clean_up(&mut self, purpose: Purpose<'a>) -> Option<()> {
        match purpose {
            Purpose::Rescue => {}
            Purpose::Ensure(exception, cleanup) => {
                let nil = self.nil();
                self.assign_variable(exception, nil);
                self.expression(cleanup)?;
            }
            Purpose::Target(target) => {
                let dead = self.boolean(false);
                self.store_word(self.targets[target].jump, self.world().space.slot(JUMP, "jump_live"), dead);
            }
        }
        Some(())
    }

    /// Cleans up the regions beyond `depth` and then ends the block, leaving everything as it was
    /// for the code that is lowered next.
    pub(super) fn leaving(&mut self, depth: usize, end: impl FnOnce(&mut Self)) -> Option<Val> {
        let (current, position) = (self.current, self.builder.position);
        let mut left = Vec::new();
        let mut alive = true;
        while alive && self.regions.len() > depth {
            let region = self.close();
            self.current = region.activation;
            let before = (Rc::clone(&self.activation().variables), self.activation().line);
            alive = self.clean_up(region.purpose).is_some();
            left.push((region, before));
        }
        self.current = current;
        if alive {
            end(self);
        }
        for (region, (variables, line)) in left.into_iter().rev() {
            let activation = &mut self.activations[region.activation];
            (activation.variables, activation.line) = (variables, line);
            self.regions.push(region);
        }
        self.builder.position = position;
        None
    }

    pub(super) fn leave(&mut self, exit: Exit, value: Val) -> Option<Val> {
        self.leaving(exit.depth, |unit| match exit.join {
            Some(join) => drop(unit.goto(join, value)),
            None => drop(unit.heed_exhaustion(None).map(|()| unit.builder.end(End::Return, &[value.value], []))),
        })
    }
}
