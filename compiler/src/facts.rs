//! What the text of a body says about its variables, blocks and jumps.
//!
//! A closure copies each variable that it uses, unless the variable can still be assigned once the
//! closure exists. Only such a variable lives in its body's Frame on the heap, which the closure
//! then refers to. So while a block runs, no other activation's unframed variables change.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use solder_sol::{BlockArgument, BodyId, BodyKind, Expr, Kind, Label, Sol, Variable};

use crate::world::binding::{home_body, is_risc, module_body};
use crate::world::in_library;

/// Something that a Proc carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    Variable(Variable),
    Frame(BodyId),
    /// The block that the enclosing method was given.
    Block,
    ReturnTarget,
    BreakTarget,
}

#[derive(Debug, Default)]
pub struct Facts {
    /// For each variable, its place in the Frame, if it has one.
    pub framed: Vec<Option<u32>>,
    pub frame_size: u32,
    pub captures: Vec<Capture>,
    /// A `&block` parameter that is only passed on, called or tested, and so needs no Proc.
    pub block_alias: Option<u32>,
    pub uses_block: bool,
    pub needs_scope: bool,
    /// It asks which name it was called by.
    pub names_callee: bool,
    pub breaks: bool,
    /// It has a `Risc.out_of_line`.
    pub has_fast_path: bool,
    /// A block inside it has a `return`.
    pub nested_returns: bool,
    /// For each label that is repeated, the variables that may be assigned on the way round.
    pub loops: FxHashMap<Label, Vec<u32>>,
    /// How many expressions it has, its blocks included.
    pub size: u32,
}

#[derive(Default)]
pub struct FactTable(FxHashMap<BodyId, Rc<Facts>>);

impl FactTable {
    pub fn of(&mut self, sol: &Sol, body: BodyId) -> Rc<Facts> {
        if !self.0.contains_key(&body) {
            let home = home_body(sol, body);
            let dynamic_constants = !in_library(sol, home) && !has_fixed_nesting(sol, home);
            let mut walk = Walk { sol, open: Vec::new(), finished: Vec::new(), dynamic_constants };
            walk.body(home, false);
            self.0.extend(walk.conclude());
        }
        Rc::clone(&self.0[&body])
    }
}

/// Whether the modules that a body is written in are the same whenever it runs.
pub fn has_fixed_nesting(sol: &Sol, body: BodyId) -> bool {
    module_body(sol, body).is_none_or(|body| runs_once(sol, body))
}

/// Whether only class bodies and a file lie around a body, so that it has one Scope at a time.
pub fn runs_once(sol: &Sol, body: BodyId) -> bool {
    let mut outward = std::iter::successors(sol.body(body).parent, |&body| sol.body(body).parent);
    outward.all(|body| !matches!(sol.body(body).kind, BodyKind::Method | BodyKind::Block))
}

/// What is known of a body while it is being read.
struct Reading {
    id: BodyId,
    facts: Facts,
    /// The block of a primitive, which never becomes a Proc.
    transparent: bool,
    captured: Vec<bool>,
    framed: Vec<bool>,
    used: Vec<Capture>,
    block_escapes: bool,
    labels: Vec<OpenLabel>,
}

struct OpenLabel {
    label: Label,
    repeats: bool,
    assigned: Vec<u32>,
    captured: Vec<u32>,
}

struct Walk<'a> {
    sol: &'a Sol,
    open: Vec<Reading>,
    finished: Vec<Reading>,
    dynamic_constants: bool,
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Walk<'_> {
    fn current(&mut self) -> &mut Reading {
        self.open.last_mut().expect("a body is open")
    }

    fn body(&mut self, id: BodyId, transparent: bool) {
        let body = self.sol.body(id);
        let none = vec![false; body.variables.len()];
        let (captured, framed) = (none.clone(), none);
        let (facts, used, labels) = (Facts::default(), Vec::new(), Vec::new());
        self.open.push(Reading { id, facts, transparent, captured, framed, used, block_escapes: false, labels });
        self.expression(&body.code);
        let reading = self.open.pop().expect("it was pushed above");
        if let Some(parent) = self.open.last_mut() {
            parent.facts.size += reading.facts.size;
        }
        self.finished.push(reading);
    }

    fn is_block_parameter(&self, expression: &Expr) -> bool {
        let home = self.sol.body(self.open[0].id);
        let parameter = home.parameters.block.map(|block| Variable { body: self.open[0].id, index: block.index });
        matches!(expression.kind, Kind::Local(variable) if Some(variable) == parameter)
    }

    /// Reads an expression whose value is only passed as a block, called or tested.
    fn harmless(&mut self, expression: &Expr) {
        match &expression.kind {
            Kind::Local(variable) if self.is_block_parameter(expression) => self.variable(*variable, false),
            _ => self.expression(expression),
        }
    }

    fn expression(&mut self, expression: &Expr) {
        self.current().facts.size += 1;
        match &expression.kind {
            Kind::Local(variable) => {
                self.open[0].block_escapes |= self.is_block_parameter(expression);
                self.variable(*variable, false);
            }
            Kind::SetLocal(variable, value) => {
                self.expression(value);
                self.variable(*variable, true);
            }
            Kind::If { test, then, otherwise } => {
                self.harmless(test);
                self.expression(then);
                self.expression(otherwise);
            }
            Kind::Labeled(label, body) => self.labeled(*label, body),
            Kind::Repeat(label) => {
                self.current().labels.iter_mut().for_each(|open| open.repeats |= open.label == *label)
            }
            Kind::Try { body, exception, handler: after } | Kind::Ensure { body, exception, cleanup: after } => {
                self.expression(body);
                self.variable(*exception, true);
                self.expression(after);
            }
            Kind::Send(send) => {
                self.current().facts.has_fast_path |= self.sol.names.text(send.name) == "out_of_line";
                let called = self.sol.names.text(send.name) == "call";
                if called {
                    self.harmless(&send.receiver)
                } else {
                    self.expression(&send.receiver)
                }
                send.arguments.each(&mut |argument| self.expression(argument));
                self.block_argument(send.block.as_ref(), is_risc(self.sol, &send.receiver));
            }
            Kind::Super { arguments, block } => {
                arguments.each(&mut |argument| self.expression(argument));
                self.block_argument(block.as_ref(), false);
            }
            Kind::Lambda(body) => self.body(*body, false),
            _ => expression.each_operand(|operand| self.expression(operand)),
        }
        self.note_needs(expression);
    }

    fn note_needs(&mut self, expression: &Expr) {
        let needs_scope = match &expression.kind {
            Kind::Scope | Kind::Def { .. } | Kind::Open { .. } | Kind::OpenSingleton { .. } => true,
            Kind::SetConstant { .. } | Kind::Super { .. } => true,
            Kind::Constant { scope: None, .. } => self.dynamic_constants,
            Kind::Yield(_) | Kind::GivenBlock => {
                self.open[0].facts.uses_block = true;
                self.open[1..].iter_mut().for_each(|block| add(&mut block.used, Capture::Block));
                false
            }
            Kind::Runtime(name, _) => {
                self.open[0].facts.names_callee |= self.sol.names.text(*name) == "callee_name";
                false
            }
            Kind::Break(_) => {
                self.current().facts.breaks = true;
                add(&mut self.current().used, Capture::BreakTarget);
                false
            }
            Kind::Return(_) => {
                let innermost_proc = self.open.iter().rposition(|body| !body.transparent).unwrap_or(0);
                self.open[..innermost_proc].iter_mut().for_each(|body| body.facts.nested_returns = true);
                self.open[1..].iter_mut().for_each(|block| add(&mut block.used, Capture::ReturnTarget));
                false
            }
            _ => false,
        };
        if needs_scope && !in_library(self.sol, self.open[0].id) {
            self.open.iter_mut().for_each(|body| body.facts.needs_scope = true);
        }
    }

    fn block_argument(&mut self, block: Option<&BlockArgument>, transparent: bool) {
        match block {
            Some(BlockArgument::Literal(body)) => self.body(*body, transparent),
            Some(BlockArgument::Pass(value)) => self.harmless(value),
            _ => {}
        }
    }

    fn labeled(&mut self, label: Label, body: &Expr) {
        self.current().labels.push(OpenLabel { label, repeats: false, assigned: Vec::new(), captured: Vec::new() });
        self.expression(body);
        let reading = self.current();
        let open = reading.labels.pop().expect("it was pushed above");
        if open.repeats {
            for &index in open.assigned.iter().filter(|index| open.captured.contains(index)) {
                reading.framed[index as usize] = true;
            }
            reading.facts.loops.insert(label, open.assigned);
        }
    }

    fn variable(&mut self, variable: Variable, assigns: bool) {
        let depth = self.open.iter().rposition(|body| body.id == variable.body).expect("variables are in scope");
        let (owners, blocks) = self.open.split_at_mut(depth + 1);
        let (owner, index) = (&mut owners[depth], variable.index as usize);
        blocks.iter_mut().for_each(|block| add(&mut block.used, Capture::Variable(variable)));
        let captures = blocks.iter().any(|block| !block.transparent);
        owner.framed[index] |= assigns && (owner.captured[index] || !blocks.is_empty());
        owner.captured[index] |= captures;
        owner.block_escapes |=
            assigns && self.sol.body(owner.id).parameters.block.is_some_and(|block| block.index == variable.index);
        for open in &mut owner.labels {
            if assigns {
                add(&mut open.assigned, variable.index);
            }
            if captures {
                add(&mut open.captured, variable.index);
            }
        }
    }

    fn conclude(mut self) -> Vec<(BodyId, Rc<Facts>)> {
        let home = self.finished.last_mut().expect("the home body finishes last");
        let parameters = &self.sol.body(home.id).parameters;
        home.facts.uses_block |= parameters.block.is_some() || parameters.forwards;
        home.facts.block_alias = parameters.block.filter(|_| !home.block_escapes).map(|block| block.index);
        let alias = home.facts.block_alias.map(|index| Variable { body: home.id, index });

        let framed: FxHashMap<BodyId, Vec<bool>> =
            self.finished.iter().map(|body| (body.id, body.framed.clone())).collect();
        let conclude = |Reading { id, mut facts, used, .. }| {
            for &is_framed in &framed[&id] {
                facts.framed.push(is_framed.then_some(facts.frame_size));
                facts.frame_size += u32::from(is_framed);
            }
            for capture in used {
                let capture = match capture {
                    Capture::Variable(variable) if Some(variable) == alias => Capture::Block,
                    Capture::Variable(variable) if framed[&variable.body][variable.index as usize] => {
                        Capture::Frame(variable.body)
                    }
                    other => other,
                };
                add(&mut facts.captures, capture);
            }
            (id, Rc::new(facts))
        };
        self.finished.into_iter().map(conclude).collect()
    }
}
