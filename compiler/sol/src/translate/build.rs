//! Short ways to make Sol expressions. Each gets a new id and the current line.

use super::Translator;
use crate::{Arguments, BlockArgument, Encoding, Expr, Kind, Name, Send, Style, Variable};

/// A value that has been computed and can be read any number of times: a temporary or a literal.
#[derive(Clone)]
pub(super) struct Held(Kind);

impl From<Variable> for Held {
    fn from(temporary: Variable) -> Held {
        Held(Kind::Local(temporary))
    }
}

/// Whether an expression always gives the same object, and does nothing else.
pub(super) fn is_fixed(expr: &Expr) -> bool {
    use Kind::*;
    matches!(expr.kind, Nil | True | False | SelfValue | Integer(_) | Float(_) | Symbol(_) | Object)
}

pub(super) fn listed(positional: Vec<Expr>) -> Arguments {
    Arguments::Listed { positional, keywords: Vec::new() }
}

impl Translator<'_, '_> {
    pub(super) fn make(&self, kind: Kind) -> Expr {
        let mut sol = self.state.sol.borrow_mut();
        sol.expression_count += 1;
        Expr { id: sol.expression_count - 1, line: self.state.line.get(), kind }
    }

    pub(super) fn name(&self, text: &str) -> Name {
        self.state.sol.borrow_mut().names.intern(text)
    }

    pub(super) fn nil(&self) -> Expr {
        self.make(Kind::Nil)
    }

    pub(super) fn boolean(&self, truth: bool) -> Expr {
        self.make(if truth { Kind::True } else { Kind::False })
    }

    pub(super) fn self_value(&self) -> Expr {
        self.make(Kind::SelfValue)
    }

    pub(super) fn scope(&self) -> Expr {
        self.make(Kind::Scope)
    }

    pub(super) fn integer(&self, number: impl Into<i64>) -> Expr {
        self.make(Kind::Integer(number.into()))
    }

    pub(super) fn count(&self, count: usize) -> Expr {
        self.integer(count as i64)
    }

    pub(super) fn symbol(&self, text: &str) -> Expr {
        self.make(Kind::Symbol(self.name(text)))
    }

    pub(super) fn frozen_string(&self, text: &str) -> Expr {
        self.make(Kind::String { bytes: text.into(), encoding: Encoding::Utf8, frozen: true, chilled: false })
    }

    pub(super) fn array_of(&self, elements: impl IntoIterator<Item = Expr>) -> Expr {
        self.make(Kind::Array(elements.into_iter().collect()))
    }

    pub(super) fn local(&self, variable: Variable) -> Expr {
        self.make(Kind::Local(variable))
    }

    pub(super) fn set_local(&self, variable: Variable, value: Expr) -> Expr {
        self.make(Kind::SetLocal(variable, Box::new(value)))
    }

    /// Adds a step that computes a value for later.
    pub(super) fn hold(&self, value: Expr, steps: &mut Vec<Expr>) -> Held {
        if is_fixed(&value) {
            return Held(value.kind);
        }
        let temporary = self.temporary();
        steps.push(self.set_local(temporary, value));
        temporary.into()
    }

    pub(super) fn read(&self, held: &Held) -> Expr {
        self.make(held.0.clone())
    }

    /// Moves the computation of an operand into a step, and leaves a read in its place.
    pub(super) fn hoist(&self, operand: &mut Expr, steps: &mut Vec<Expr>) -> Held {
        let held = self.hold(std::mem::replace(operand, self.nil()), steps);
        *operand = self.read(&held);
        held
    }

    pub(super) fn sequence(&self, steps: Vec<Expr>) -> Expr {
        let mut flat = Vec::with_capacity(steps.len());
        for step in steps {
            match step.kind {
                Kind::Sequence(inner) => flat.extend(inner),
                _ => flat.push(step),
            }
        }
        match flat.len() {
            0 => self.nil(),
            1 => flat.remove(0),
            _ => self.make(Kind::Sequence(flat)),
        }
    }

    /// The steps, and then a value.
    pub(super) fn after(&self, mut steps: Vec<Expr>, value: Expr) -> Expr {
        steps.push(value);
        self.sequence(steps)
    }

    pub(super) fn branch(&self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.make(Kind::If { test: Box::new(test), then: Box::new(then), otherwise: Box::new(otherwise) })
    }

    /// A condition that holds if each of these does.
    pub(super) fn all(&self, tests: Vec<Expr>) -> Expr {
        let open = tests.into_iter().filter(|test| !matches!(test.kind, Kind::True));
        let joined = open.rev().reduce(|rest, test| self.branch(test, rest, self.boolean(false)));
        joined.unwrap_or_else(|| self.boolean(true))
    }

    /// A condition that holds if one of these does.
    pub(super) fn any(&self, tests: Vec<Expr>) -> Expr {
        let joined = tests.into_iter().rev().reduce(|rest, test| self.branch(test, self.boolean(true), rest));
        joined.unwrap_or_else(|| self.boolean(false))
    }

    /// A condition that takes a step and holds.
    pub(super) fn passing(&self, step: Expr) -> Expr {
        self.after(vec![step], self.boolean(true))
    }

    pub(super) fn truth(&self, test: Expr) -> Expr {
        self.branch(test, self.boolean(true), self.boolean(false))
    }

    pub(super) fn not(&self, test: Expr) -> Expr {
        self.branch(test, self.boolean(false), self.boolean(true))
    }

    pub(super) fn same(&self, first: Expr, second: Expr) -> Expr {
        self.make(Kind::Same(Box::new(first), Box::new(second)))
    }

    pub(super) fn once(&self, value: Expr) -> Expr {
        self.make(Kind::Once(Box::new(value)))
    }

    pub(super) fn try_catch(&self, body: Expr, exception: Variable, handler: Expr) -> Expr {
        self.make(Kind::Try { body: Box::new(body), exception, handler: Box::new(handler) })
    }

    pub(super) fn ensure(&self, body: Expr, exception: Variable, cleanup: Expr) -> Expr {
        self.make(Kind::Ensure { body: Box::new(body), exception, cleanup: Box::new(cleanup) })
    }

    pub(super) fn runtime(&self, name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        self.make(Kind::Runtime(self.name(name), arguments.into_iter().collect()))
    }

    pub(super) fn send_of(&self, send: Send) -> Expr {
        self.make(Kind::Send(Box::new(Send { receiver: self.refined(send.receiver, send.name), ..send })))
    }

    /// A send with no block. To `self`, it may reach a private method.
    pub(super) fn plain_send(&self, receiver: Expr, name: &str, arguments: Arguments) -> Send {
        let style = if matches!(receiver.kind, Kind::SelfValue) { Style::Function } else { Style::Public };
        Send { receiver, name: self.name(name), style, arguments, block: None }
    }

    pub(super) fn send(&self, receiver: Expr, name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        self.send_of(self.plain_send(receiver, name, listed(arguments.into_iter().collect())))
    }

    pub(super) fn send_to_self(&self, name: &str, arguments: Vec<Expr>, block: Option<BlockArgument>) -> Expr {
        self.send_of(Send { block, ..self.plain_send(self.self_value(), name, listed(arguments)) })
    }
}
