//! Conditions, loops, `case`, jumps, `rescue` and `ensure`.

use solder_syntax::ast::{Begin, Node, NodeKind, Rescue, Span, Target, TargetKind, When};

use super::Translator;
use super::build::{Held, listed};
use crate::{BlockArgument, BodyKind, Expr, Kind, Label, Parameter, Send, Variable};

/// Where the jumps in a `while` go.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    whole: Label,
    body: Label,
}

/// The Integers that are small on every target.
const ALWAYS_SMALL: std::ops::Range<i64> = -(1 << 30)..1 << 30;

impl Translator<'_, '_> {
    /// Translates a node of which only the truth matters.
    pub(super) fn condition(&self, node: &Node) -> Expr {
        self.at(node.span.start, || match &node.kind {
            NodeKind::And(left, right) => self.branch(self.condition(left), self.condition(right), self.boolean(false)),
            NodeKind::Or(left, right) => self.branch(self.condition(left), self.boolean(true), self.condition(right)),
            NodeKind::Sequence(statements) => self.statements(statements, |last| self.condition(last)),
            _ => self.value(node),
        })
    }

    /// `left && right` or `left || right`
    pub(super) fn and_or(&self, left: &Node, right: &Node, and: bool, used: bool) -> Expr {
        let left = if used { self.value(left) } else { self.condition(left) };
        self.short_circuit(left, self.translate(right, used), and, used)
    }

    pub(super) fn short_circuit(&self, mut left: Expr, right: Expr, and: bool, used: bool) -> Expr {
        let mut steps = Vec::new();
        let decided = match left.kind {
            _ if !used => self.nil(),
            Kind::Local(variable) => self.local(variable),
            _ => self.read(&self.hoist(&mut left, &mut steps)),
        };
        self.after(steps, if and { self.branch(left, right, decided) } else { self.branch(left, decided, right) })
    }

    /// `if start..end`. Its state belongs to the method, so it lasts from one call of a block to the next.
    pub(super) fn flip_flop(&self, start: &Node, end: &Node, exclusive: bool) -> Expr {
        let on = self.home(|home| home.add_variable(None));
        let test = |node: &Node| match node.kind {
            NodeKind::Integer(_) => self.send(self.value(node), "==", [self.global("$.")]),
            _ => self.condition(node),
        };
        let switch = |state| self.set_local(on, self.boolean(state));
        let done = self.label();
        let begun = if exclusive { self.leave(done, switch(true)) } else { switch(true) };
        let opening = self.branch(test(start), begun, self.leave(done, self.boolean(false)));
        let steps =
            vec![self.branch(self.local(on), self.nil(), opening), self.branch(test(end), switch(false), self.nil())];
        self.labeled(done, self.after(steps, self.boolean(true)))
    }

    pub(super) fn label(&self) -> Label {
        self.frame(|frame| {
            frame.label_count += 1;
            Label(frame.label_count - 1)
        })
    }

    /// Puts a label on an expression, if anything in it jumps there.
    pub(super) fn labeled(&self, label: Label, body: Expr) -> Expr {
        let used = self.frame(|frame| frame.used_labels.contains(&label));
        if used { self.make(Kind::Labeled(label, Box::new(body))) } else { body }
    }

    pub(super) fn leave(&self, label: Label, value: Expr) -> Expr {
        self.frame(|frame| frame.used_labels.insert(label));
        self.make(Kind::Leave(label, Box::new(value)))
    }

    pub(super) fn repeat(&self, label: Label) -> Expr {
        self.frame(|frame| frame.used_labels.insert(label));
        self.make(Kind::Repeat(label))
    }

    /// `while condition do body end`
    pub(super) fn while_loop(&self, condition: &Node, body: &Node, until: bool, body_first: bool) -> Expr {
        let labels = Loop { whole: self.label(), body: self.label() };
        self.frame(|frame| frame.loops.push(labels));
        let body = self.labeled(labels.body, self.effect(body));
        // A `next` in the condition starts the condition again.
        let in_condition = Loop { body: self.label(), ..labels };
        self.frame(|frame| *frame.loops.last_mut().expect("pushed above") = in_condition);
        let mut test = self.condition(condition);
        if self.frame(|frame| frame.used_labels.contains(&in_condition.body)) {
            let tested = self.label();
            let attempt = self.labeled(in_condition.body, self.leave(tested, test));
            test = self.labeled(tested, self.after(vec![attempt], self.repeat(tested)));
        }
        self.frame(|frame| frame.loops.pop());

        let (before, inside) = if body_first { (vec![body], Vec::new()) } else { (Vec::new(), vec![body]) };
        let turns = self.turn_counter();
        let counted = turns.map(|turns| self.count_turn(turns, self.leave(labels.whole, self.nil())));
        let again = self.after(inside.into_iter().chain(counted).collect(), self.repeat(labels.whole));
        let turn = if until { self.branch(test, self.nil(), again) } else { self.branch(test, again, self.nil()) };
        let steps = turns.map(|turns| self.set_local(turns, self.nil())).into_iter().collect();
        self.after(steps, self.labeled(labels.whole, self.after(before, turn)))
    }

    /// `for target in collection do body end` is `each` with a block that has no variables.
    pub(super) fn for_loop(&self, target: &Target, collection: &Node, body: &Node) -> Expr {
        let collection = self.value(collection);
        let (targets, spreads) = match &target.kind {
            TargetKind::Multiple(targets) => (targets.as_slice(), true),
            _ => (std::slice::from_ref(target), false),
        };
        let answer = self.binding_answer();
        let block = self.hidden_block(targets.len(), |variables| {
            self.frame(|frame| {
                let parameters = &mut frame.parameters;
                parameters.spreads = spreads;
                if let Some(splat) = targets.iter().position(|target| matches!(target.kind, TargetKind::Splat(_))) {
                    parameters.post = parameters.required.split_off(splat + 1);
                    parameters.required.truncate(splat);
                    parameters.rest = Some(Parameter { name: None, index: variables[splat].index });
                }
            });
            let steps =
                targets.iter().zip(variables).map(|(target, from)| self.assign_value(target, self.local(*from)));
            self.after(answer().into_iter().chain(steps).collect(), self.restartable(body))
        });
        let each = self.plain_send(collection, "each", listed(Vec::new()));
        self.send_of(Send { block: Some(BlockArgument::Literal(block)), ..each })
    }

    /// The code of a block, which `redo` starts again.
    pub(super) fn restartable(&self, body: &Node) -> Expr {
        let start = self.label();
        self.frame(|frame| frame.restart = Some(start));
        self.labeled(start, self.value(body))
    }

    /// `case subject when a, *b then body else otherwise end`
    pub(super) fn case(&self, subject: Option<&Node>, whens: &[When], otherwise: Option<&Node>, used: bool) -> Expr {
        let mut steps = Vec::new();
        let subject = subject.map(|subject| self.hold(self.value(subject), &mut steps));
        let clauses = whens.iter().map(|when| {
            let tests =
                when.values.iter().map(|value| self.at(value.span.start, || self.when(value, subject.as_ref())));
            (self.any(tests.collect()), self.translate(&when.body, used))
        });
        self.after(steps, self.first_of(clauses.collect(), self.optional(otherwise, used)))
    }

    /// Runs the body of the first clause whose test holds.
    pub(super) fn first_of(&self, clauses: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
        clauses.into_iter().rfold(otherwise, |rest, (test, body)| self.branch(test, body, rest))
    }

    fn when(&self, value: &Node, subject: Option<&Held>) -> Expr {
        match (&value.kind, subject) {
            (NodeKind::Splat(_), Some(subject)) => self.any_case(self.value(value), self.read(subject)),
            (NodeKind::Splat(_), None) => self.runtime("any_true?", [self.value(value)]),
            (_, Some(subject)) => self.case_equal(self.shared_value(value), subject),
            (_, None) => self.condition(value),
        }
    }

    /// `pattern === subject`
    pub(super) fn case_equal(&self, pattern: Expr, subject: &Held) -> Expr {
        let one_word = match pattern.kind {
            Kind::Nil | Kind::True | Kind::False | Kind::Symbol(_) => true,
            Kind::Integer(number) => ALWAYS_SMALL.contains(&number),
            _ => false,
        };
        if one_word && self.in_library() {
            return self.same(self.read(subject), pattern);
        }
        self.matching_send(pattern, "===", self.read(subject))
    }

    pub(super) fn return_jump(&self, value: Expr) -> Expr {
        let (in_block, lambda) = self.frame(|frame| (frame.kind == BodyKind::Block, frame.lambda));
        if in_block && !lambda {
            self.make(Kind::Return(Box::new(value)))
        } else if self.frame(|frame| frame.kind == BodyKind::SingletonClass) {
            // The body ends with a marked value, and the code around it returns.
            self.frame(|frame| frame.returns = true);
            self.make(Kind::Finish(Box::new(self.runtime("returning", [value]))))
        } else {
            self.make(Kind::Finish(Box::new(value)))
        }
    }

    fn innermost_loop(&self) -> Option<Loop> {
        self.frame(|frame| frame.loops.last().copied())
    }

    fn in_block(&self) -> bool {
        self.frame(|frame| frame.kind == BodyKind::Block)
    }

    pub(super) fn break_jump(&self, value: Expr, span: Span) -> Expr {
        match self.innermost_loop() {
            Some(labels) => self.leave(labels.whole, value),
            None if self.frame(|frame| frame.lambda) => self.make(Kind::Finish(Box::new(value))),
            None if self.in_block() => self.make(Kind::Break(Box::new(value))),
            None => self.error(span, "`break` is outside any loop or block"),
        }
    }

    pub(super) fn next_jump(&self, value: Expr, span: Span) -> Expr {
        match self.innermost_loop() {
            Some(labels) => self.leave(labels.body, value),
            None if self.in_block() => self.make(Kind::Finish(Box::new(value))),
            None => self.error(span, "`next` is outside any loop or block"),
        }
    }

    pub(super) fn redo_jump(&self, span: Span) -> Expr {
        match self.innermost_loop().map(|labels| labels.body).or_else(|| self.frame(|frame| frame.restart)) {
            Some(label) => self.repeat(label),
            None => self.error(span, "`redo` is outside any loop or block"),
        }
    }

    pub(super) fn retry_jump(&self, span: Span) -> Expr {
        match self.frame(|frame| frame.retries.last().copied()) {
            Some(label) => self.repeat(label),
            None => self.error(span, "`retry` is outside any `rescue` clause"),
        }
    }

    /// `begin body rescue … else … ensure … end`
    pub(super) fn begin(&self, begin: &Begin, used: bool) -> Expr {
        let body = if begin.rescues.is_empty() { self.translate(&begin.body, used) } else { self.rescued(begin, used) };
        let Some(cleanup) = &begin.ensure else { return body };
        let exception = self.temporary();
        let cleanup = self.effect(cleanup);
        let cleanup = if self.in_library() { cleanup } else { self.handling(exception, cleanup, false) };
        self.ensure(body, exception, cleanup)
    }

    /// Runs code with `$!` set to what a variable holds. Unless that is `certain`, it may be `nil`.
    fn handling(&self, exception: Variable, code: Expr, certain: bool) -> Expr {
        let outer = self.temporary();
        let if_any = |step| if certain { step } else { self.branch(self.local(exception), step, self.nil()) };
        let enter = self.set_local(outer, if_any(self.runtime("swap_error", [self.local(exception)])));
        let restore = if_any(self.runtime("swap_error", [self.local(outer)]));
        self.after(vec![enter], self.ensure(code, self.temporary(), restore))
    }

    fn rescued(&self, begin: &Begin, used: bool) -> Expr {
        let depth = &self.state.rescue_depth;
        depth.set(depth.get() + 1);
        let body = self.translate(&begin.body, used && begin.otherwise.is_none());
        depth.set(depth.get() - 1);

        let (whole, exception) = (self.label(), self.temporary());
        self.frame(|frame| frame.retries.push(whole));
        let clauses = begin.rescues.iter().map(|clause| self.rescue_clause(clause, exception, used)).collect();
        self.frame(|frame| frame.retries.pop());
        let unhandled = self.runtime("raise_again", [self.local(exception)]);
        let handler = self.handling(exception, self.first_of(clauses, unhandled), true);

        let all = match &begin.otherwise {
            None => self.try_catch(body, exception, handler),
            Some(otherwise) => {
                let attempt = self.try_catch(body, exception, self.leave(whole, handler));
                self.after(vec![attempt], self.translate(otherwise, used))
            }
        };
        self.labeled(whole, all)
    }

    /// `rescue A, *b => target then body`, as a test and a body.
    fn rescue_clause(&self, clause: &Rescue, exception: Variable, used: bool) -> (Expr, Expr) {
        self.at(clause.span.start, || {
            let mut tests: Vec<Expr> = (clause.classes.iter())
                .map(|class| {
                    let test = if matches!(class.kind, NodeKind::Splat(_)) { "any_rescues?" } else { "rescues?" };
                    self.runtime(test, [self.value(class), self.local(exception)])
                })
                .collect();
            if tests.is_empty() {
                tests.push(self.runtime("standard_error?", [self.local(exception)]));
            }
            let steps = clause.target.iter().map(|target| self.assign_value(target, self.local(exception))).collect();
            (self.any(tests), self.after(steps, self.translate(&clause.body, used)))
        })
    }
}
