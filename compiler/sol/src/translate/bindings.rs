//! `binding`, and the variables and the block that evaluated code reaches through one.

use solder_syntax::ast::Node;

use super::Translator;
use super::specials::Special;
use crate::{Expr, Kind, Variable};

/// The hidden variable that holds the Binding, in `Setting::Binding`.
pub(super) const BINDING: &str = "<binding>";

impl Translator<'_, '_> {
    /// `yield`, to the block of the Binding's method.
    pub(super) fn bound_yield(&self, arguments: &[Node]) -> Expr {
        let block = self.runtime("demand_block", [self.given_block()]);
        self.send_of(self.plain_send(block, "yield", self.arguments(arguments)))
    }

    pub(super) fn own_binding(&self) -> Expr {
        self.local(self.variable(BINDING))
    }

    /// Whether a name, if it is a variable at all, is one of the Binding's.
    pub(super) fn belongs_to_binding(&self, name: &str) -> bool {
        self.with_visible_frames(|frames| {
            let mut deciding = frames
                .filter_map(|frame| frame.find(name).map(|_| false).or_else(|| frame.find(BINDING).map(|_| true)));
            deciding.next().unwrap_or(false)
        })
    }

    pub(super) fn read_local(&self, name: &str) -> Expr {
        if self.belongs_to_binding(name) {
            return self.runtime("bound_local", [self.own_binding(), self.symbol(name)]);
        }
        self.local(self.variable(name))
    }

    pub(super) fn write_local(&self, name: &str, value: Expr) -> Expr {
        if self.belongs_to_binding(name) {
            return self.runtime("set_bound_local", [self.own_binding(), self.symbol(name), value]);
        }
        self.set_local(self.variable(name), value)
    }

    /// Tests whether a bare name is one of the Binding's variables.
    pub(super) fn is_bound(&self, name: &str) -> Expr {
        self.runtime("bound_local?", [self.own_binding(), self.symbol(name)])
    }

    /// `binding`
    pub(super) fn binding(&self) -> Expr {
        self.binding_maker()()
    }

    /// Gives what writes the Binding of this place, here or in a block inside it: the variables in sight,
    /// with a lambda that reads one by its index and one that writes.
    fn binding_maker(&self) -> impl FnOnce() -> Expr {
        let bound = self.belongs_to_binding("");
        let (names, implicit) = (self.visible_locals(), self.implicit_parameters());
        let named = (0..).zip(names.iter().chain(&implicit)).map(|(index, name)| (index, self.variable(name)));
        let specials = Special::ALL.into_iter().filter(|_| !bound).map(|it| (it.index(), self.special(it)));
        let variables: Vec<(i64, Variable)> = named.chain(specials).collect();
        move || {
            if bound {
                return self.runtime("copy_binding", [self.own_binding()]);
            }
            let accessor = |count, access: &dyn Fn(Variable, &[Variable]) -> Expr| {
                let body = self.hidden_block(count, |parameters| {
                    let clauses = variables.iter().map(|&(index, variable)| {
                        (self.same(self.local(parameters[0]), self.integer(index)), access(variable, parameters))
                    });
                    self.first_of(clauses.collect(), self.nil())
                });
                self.make(Kind::Lambda(body))
            };
            let reader = accessor(1, &|variable, _| self.local(variable));
            let writer = accessor(2, &|variable, parameters| self.set_local(variable, self.local(parameters[1])));
            let line = self.integer(self.state.line.get());
            let block = self.given_block();
            let place = self.array_of([self.file_name(), line, self.symbols(&implicit), block]);
            self.runtime("make_binding", [self.self_value(), self.scope(), self.symbols(&names), reader, writer, place])
        }
    }

    /// Whether each block must be able to give the Binding around it.
    pub(super) fn keeps_bindings(&self) -> bool {
        !self.in_library() && self.state.loader.borrow().findings.asks_for_bindings && !self.is_redefined("binding")
    }

    /// Gives what writes the first steps of a block, which answer `Proc#binding` in place of running it.
    pub(super) fn binding_answer(&self) -> impl FnOnce() -> Vec<Expr> {
        let maker = self.keeps_bindings().then(|| self.binding_maker());
        move || {
            let answer = maker.map(|maker| self.make(Kind::Finish(Box::new(maker()))));
            answer
                .map(|answer| self.branch(self.runtime("binding_wanted?", []), answer, self.nil()))
                .into_iter()
                .collect()
        }
    }
}
