//! Finds the names that a program hands to reflection, if all of them are written in its source.
//!
//! The library itself computes no name that it looks up, except in the methods that are listed here.

use solder_sol::{Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Send, Sol};

use crate::world::binding::home_body;

/// Which arguments of a method name a method or a constant.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    First,
    All,
    /// The last, unless it is the only one and there is a block.
    Operator,
    /// It lists names, or finds them elsewhere.
    Unknown,
}

fn names_taken_by(method: &str) -> Option<Names> {
    Some(match method {
        "send" | "__send__" | "public_send" | "respond_to?" | "to_enum" | "enum_for" => Names::First,
        "method" | "public_method" | "singleton_method" | "instance_method" | "public_instance_method" => Names::First,
        "method_defined?" | "public_method_defined?" | "protected_method_defined?" | "private_method_defined?" => {
            Names::First
        }
        "const_get" | "const_set" | "const_defined?" | "const_source_location" | "remove_const" => Names::First,
        "autoload" | "autoload?" => Names::First,
        "alias_method" | "remove_method" | "undef_method" | "ruby2_keywords" => Names::All,
        "public" | "protected" | "private" | "module_function" => Names::All,
        "public_class_method" | "private_class_method" => Names::All,
        "public_constant" | "private_constant" | "deprecate_constant" => Names::All,
        "inject" | "reduce" => Names::Operator,
        "methods" | "public_methods" | "protected_methods" | "private_methods" | "singleton_methods" => Names::Unknown,
        "instance_methods" | "public_instance_methods" | "protected_instance_methods" => Names::Unknown,
        "private_instance_methods" | "undefined_instance_methods" | "import_methods" => Names::Unknown,
        "constants" | "all_symbols" | "to_proc" => Names::Unknown,
        _ => return None,
    })
}

/// A place where a name may be computed.
#[derive(Clone, Debug)]
pub struct Computed {
    pub body: BodyId,
    pub line: u32,
    /// The method, constant or syntax that takes the name.
    pub taker: String,
}

struct Scan<'a> {
    sol: &'a Sol,
    body: BodyId,
    /// The texts of String literals that serve as names. Symbols are found in the code.
    strings: Vec<String>,
    /// A `define_method` with a computed name, and whether a block that may be its body has `super`.
    computed_definition: Option<Computed>,
    has_loose_super: bool,
}

/// Gives the names that are written as Strings.
pub fn literal_names(sol: &Sol, first_body: usize) -> Result<Vec<String>, Computed> {
    let mut scan =
        Scan { sol, body: BodyId(0), strings: Vec::new(), computed_definition: None, has_loose_super: false };
    for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
        scan.body = BodyId(index as u32);
        scan.expression(&body.code)?;
    }
    scan.computed_definition.filter(|_| scan.has_loose_super).map_or(Ok(scan.strings), Err)
}

impl<'a> Scan<'a> {
    fn computed(&self, at: &Expr, taker: &str) -> Computed {
        Computed { body: self.body, line: at.line, taker: taker.into() }
    }

    fn expression(&mut self, expression: &'a Expr) -> Result<(), Computed> {
        let sol = self.sol;
        // A method that takes names must be called by its own, or this cannot see what it is given.
        let (mentioned, block) = match &expression.kind {
            Kind::Symbol(name) | Kind::Constant { name, .. } => (Some(*name), None),
            Kind::Send(send) => {
                if !self.send(expression, send) {
                    return Err(self.computed(expression, sol.names.text(send.name)));
                }
                (None, send.block.as_ref())
            }
            Kind::Runtime(name, operands) if matches!(sol.names.text(*name), "alias_method" | "undef_method") => {
                if !operands[1..].iter().all(|name| self.is_literal(name)) {
                    return Err(self.computed(expression, sol.names.text(*name)));
                }
                (None, None)
            }
            Kind::Super { block, .. } => {
                self.has_loose_super |= sol.body(self.body).kind == BodyKind::Block;
                (Some(sol.body(home_body(sol, self.body)).name), block.as_ref())
            }
            _ => (None, None),
        };
        let mentioned = mentioned.into_iter().chain(block.and_then(|block| match block {
            BlockArgument::Symbol(name, _) => Some(*name),
            _ => None,
        }));
        if let Some(text) =
            mentioned.map(|name| sol.names.text(name)).find(|&text| Scan::is_dangerous(expression, text))
        {
            return Err(self.computed(expression, text));
        }
        if matches!(block, Some(BlockArgument::Pass(value)) if !self.is_no_symbol(value)) {
            return Err(self.computed(expression, "&"));
        }
        let mut operands = Vec::new();
        expression.each_operand(|operand| operands.push(operand));
        // Asking whether a method is the library's own does not call it.
        let asks = matches!(expression.kind, Kind::Runtime(name, _) if sol.names.text(name).ends_with('?'));
        operands.retain(|operand| !(asks && matches!(operand.kind, Kind::Symbol(_))));
        operands.into_iter().try_for_each(|operand| self.expression(operand))
    }

    fn is_dangerous(mention: &Expr, text: &str) -> bool {
        text == "Marshal"
            || (!matches!(mention.kind, Kind::Constant { .. }) && (names_taken_by(text).is_some() || defines(text)))
    }

    /// Gives whether all names that it hands over are literals.
    fn send(&mut self, expression: &Expr, send: &'a Send) -> bool {
        let method = self.sol.names.text(send.name);
        let positional =
            if let Arguments::Listed { positional, .. } = &send.arguments { Some(&positional[..]) } else { None };
        if defines(method) && !positional.is_some_and(|given| given.iter().take(1).all(|name| self.is_literal(name))) {
            self.computed_definition = Some(self.computed(expression, method));
        }
        let names = match (names_taken_by(method), positional) {
            (None, _) => return true,
            (Some(Names::Unknown), _) | (_, None) => return false,
            (Some(Names::First), Some(given)) => &given[..given.len().min(1)],
            (Some(Names::Operator), Some([_]))
                if matches!(send.block, Some(BlockArgument::Literal(_) | BlockArgument::Symbol(..))) =>
            {
                &[]
            }
            (Some(Names::Operator), Some(given)) => &given[given.len().saturating_sub(1)..],
            (Some(Names::All), Some(given)) => given,
        };
        names.iter().all(|name| self.is_literal(name))
    }

    fn is_literal(&mut self, name: &Expr) -> bool {
        match &name.kind {
            Kind::Symbol(_) | Kind::Def { .. } => true,
            Kind::String { bytes, .. } => {
                let text = String::from_utf8_lossy(bytes);
                self.strings.extend(text.split("::").map(String::from));
                text.split("::").all(|part| !Scan::is_dangerous(name, part))
            }
            // `__method__` names one of the program's own.
            Kind::Runtime(name, _) => self.sol.names.text(*name) == "method_name",
            Kind::Array(items) => items.iter().all(|item| self.is_literal(item)),
            _ => false,
        }
    }

    /// Whether what `&` is applied to is sure not to be a computed Symbol.
    fn is_no_symbol(&self, value: &Expr) -> bool {
        match &value.kind {
            Kind::Nil | Kind::GivenBlock | Kind::Lambda(_) | Kind::Symbol(_) => true,
            Kind::Local(variable) => {
                let is_block =
                    self.sol.body(variable.body).parameters.block.is_some_and(|block| block.index == variable.index);
                is_block
                    && !self.sol.bodies[variable.body.0 as usize..].iter().any(|body| assigns(&body.code, *variable))
            }
            _ => false,
        }
    }
}

fn defines(method: &str) -> bool {
    matches!(method, "define_method" | "define_singleton_method")
}

fn assigns(code: &Expr, variable: solder_sol::Variable) -> bool {
    let mut found = matches!(code.kind, Kind::SetLocal(assigned, _) if assigned == variable);
    code.each_operand(|operand| found = found || assigns(operand, variable));
    found
}
