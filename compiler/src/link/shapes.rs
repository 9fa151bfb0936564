//! Common ways to write a name, or a block, whose meaning is sure unless the program changes a core method.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_sol::{Arguments, BlockArgument, Expr, Kind, Send, Sol, Variable};

use super::objects::Objects;

/// Array's own methods that give their block one element after another.
const WALKS: [&str; 8] = ["each", "map", "collect", "select", "to_h", "sum", "all?", "any?"];

pub struct Shapes<'a> {
    sol: &'a Sol,
    /// The names that the program defines, or writes as a Symbol or a String and so may define.
    touched: FxHashSet<&'a [u8]>,
    /// Whether it defines a method whose name is not a Symbol literal.
    builds_names: bool,
    assigned: FxHashMap<Variable, Vec<&'a Expr>>,
    constants: FxHashMap<&'a str, Vec<&'a Expr>>,
    /// The first parameter of each block of a walk, with the receiver.
    walked: FxHashMap<Variable, &'a Expr>,
}

impl<'a> Shapes<'a> {
    pub fn of(sol: &'a Sol, first_body: usize, objects: &Objects) -> Shapes<'a> {
        let (touched, assigned, constants, walked) = Default::default();
        let mut shapes = Shapes { sol, touched, builds_names: false, assigned, constants, walked };
        for body in &sol.bodies[first_body..] {
            shapes.touched.insert(sol.names.text(body.name).as_bytes());
            shapes.read(&body.code);
        }
        for entry in objects.modules().flat_map(|module| objects.constants(module)) {
            let name = objects.object(entry, objects.slots.constant_name).map(|name| objects.symbol_text(name));
            name.and_then(|name| shapes.constants.remove(name.as_str()));
        }
        shapes
    }

    fn read(&mut self, code: &'a Expr) {
        let (sol, mut skipped) = (self.sol, None);
        match &code.kind {
            Kind::Symbol(name) => _ = self.touched.insert(sol.names.text(*name).as_bytes()),
            Kind::String { bytes, .. } => self.touched.extend(bytes.split(|&byte| byte == b':')),
            Kind::Constant { name, .. } if sol.names.text(*name) == "Array" => _ = self.touched.insert(b"Array"),
            Kind::SetLocal(variable, value) => self.assigned.entry(*variable).or_default().push(value),
            Kind::SetConstant { name, value, .. } => {
                self.constants.entry(sol.names.text(*name)).or_default().push(value)
            }
            Kind::Send(send) => {
                let name = sol.names.text(send.name);
                let is_literal = matches!(&send.arguments, Arguments::Listed { positional, .. }
                    if positional.first().is_some_and(|first| matches!(first.kind, Kind::Symbol(_))));
                self.builds_names |= (name.starts_with("define_") || name == "alias_method") && !is_literal;
                skipped = (name == "new" && matches!(send.receiver.kind, Kind::Constant { scope: None, .. }))
                    .then_some(send.receiver.id);
                if let (true, Some(BlockArgument::Literal(body))) = (WALKS.contains(&name), &send.block) {
                    let first = sol.body(*body).parameters.required.first();
                    self.walked
                        .extend(first.map(|first| (Variable { body: *body, index: first.index }, &send.receiver)));
                }
            }
            _ => {}
        }
        code.each_operand(|operand| {
            if Some(operand.id) != skipped {
                self.read(operand);
            }
        });
    }

    fn leaves_alone(&self, names: &[&str]) -> bool {
        !self.builds_names && names.iter().all(|name| !self.touched.contains(name.as_bytes()))
    }

    pub fn is_assigned(&self, variable: Variable) -> bool {
        self.assigned.contains_key(&variable)
    }

    /// As `method(:name)` and `proc { … }` do.
    pub fn makes_callable(&self, send: &Send) -> bool {
        let name = self.sol.names.text(send.name);
        matches!(name, "method" | "proc" | "lambda") && self.leaves_alone(&[name, "method_missing"])
    }

    /// As `name` does in `%i[a b].each { |name| … }`. The caller must see that Array is not changed by way of an instance.
    pub fn holds_literal(&self, variable: Variable) -> bool {
        let is_walked = |variable| {
            !self.is_assigned(variable) && self.walked.get(&variable).is_some_and(|list| self.is_literal_list(list))
        };
        // Sol copies an argument to a variable of its own, which has no name.
        let is_copy = self.sol.body(variable.body).variables[variable.index as usize].is_none();
        match self.assigned.get(&variable).map(Vec::as_slice) {
            Some([Expr { kind: Kind::Local(source), .. }]) => is_copy && is_walked(*source),
            _ => is_walked(variable),
        }
    }

    fn is_literal_list(&self, list: &Expr) -> bool {
        let is_literal = |list: &Expr| matches!(&list.kind, Kind::Array(items) if items.iter().all(|item| matches!(item.kind, Kind::Symbol(_))));
        let is_frozen = |list: &&Expr| matches!(&list.kind, Kind::Send(send) if self.sol.names.text(send.name) == "freeze" && is_literal(&send.receiver));
        let is_sure = match list.kind {
            Kind::Constant { name, .. } => {
                let name = self.sol.names.text(name);
                self.leaves_alone(&[name, "freeze", "const_missing"])
                    && self.constants.get(name).is_some_and(|values| values.iter().all(is_frozen))
            }
            _ => is_literal(list),
        };
        is_sure && self.leaves_alone(&["Array"])
    }
}
