//! Finds the names that a program hands to reflection, if all of them are written in its source.
//!
//! The library itself computes no name that it looks up, except in the methods that are listed here.

use rustc_hash::FxHashSet;
use solder_parfait::Space;
use solder_sol::{Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Send, Sol};

use super::objects::Objects;
use super::shapes::Shapes;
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
        "autoload" | "autoload?" | "trace_var" | "untrace_var" => Names::First,
        "alias_method" | "remove_method" | "undef_method" | "ruby2_keywords" => Names::All,
        "public" | "protected" | "private" | "module_function" => Names::All,
        "public_class_method" | "private_class_method" => Names::All,
        "public_constant" | "private_constant" | "deprecate_constant" => Names::All,
        "inject" | "reduce" => Names::Operator,
        "methods" | "public_methods" | "protected_methods" | "private_methods" | "singleton_methods" => Names::Unknown,
        "instance_methods" | "public_instance_methods" | "protected_instance_methods" => Names::Unknown,
        "private_instance_methods" | "undefined_instance_methods" | "import_methods" => Names::Unknown,
        "constants" | "global_variables" | "all_symbols" | "to_proc" => Names::Unknown,
        "read_array_of_type" | "write_array_of_type" => Names::Unknown,
        "each_object" | "subclasses" => Names::Unknown,
        _ => return None,
    })
}

/// What the library, and a program that hides classes, may send to the class of any object, besides protocol names.
pub const SENT_TO_ANY_CLASS: [&str; 2] = ["name", "allocate"];

/// Whether a method can give a class that is not held as a value.
fn gives_class(method: &str) -> bool {
    matches!(method, "class" | "singleton_class" | "superclass" | "ancestors" | "owner")
        || matches!(method, "attached_object" | "target" | "binding")
}

pub struct Literals {
    /// The names that are not written as Symbols.
    pub strings: Vec<String>,
    /// Whether all that the program does with a class that it gets from an object is to show it or make another.
    pub hides_classes: bool,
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
    space: &'a Space,
    body: BodyId,
    literals: Literals,
    /// The sends of `class` whose result goes no further.
    glances: FxHashSet<u32>,
    shapes: Shapes<'a>,
    /// A `define_method` with a computed name, and whether a block that may be its body has `super`.
    computed_definition: Option<Computed>,
    has_loose_super: bool,
    /// A name that is literal only if the program cannot get at Array by way of an instance.
    trust: Option<Computed>,
}

pub fn literal_names(sol: &Sol, first_body: usize, objects: &Objects) -> Result<Literals, Computed> {
    let mut scan = Scan {
        sol,
        space: objects.space,
        body: BodyId(0),
        literals: Literals { strings: Vec::new(), hides_classes: true },
        glances: FxHashSet::default(),
        shapes: Shapes::of(sol, first_body, objects),
        computed_definition: None,
        has_loose_super: false,
        trust: None,
    };
    for (index, body) in sol.bodies.iter().enumerate().skip(first_body) {
        scan.body = BodyId(index as u32);
        scan.expression(&body.code)?;
    }
    if let Some(computed) = scan.trust.filter(|_| !scan.literals.hides_classes) {
        return Err(computed);
    }
    scan.computed_definition.filter(|_| scan.has_loose_super).map_or(Ok(scan.literals), Err)
}

impl<'a> Scan<'a> {
    fn computed(&self, at: &Expr, taker: &str) -> Computed {
        Computed { body: self.body, line: at.line, taker: taker.into() }
    }

    fn expression(&mut self, expression: &'a Expr) -> Result<(), Computed> {
        let sol = self.sol;
        self.note_classes(expression);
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

    fn note_classes(&mut self, expression: &Expr) {
        let text = |name| self.sol.names.text(name);
        let given = match &expression.kind {
            Kind::Send(send) => {
                let stays = matches!(text(send.name), "new" | "to_s" | "inspect" | "==" | "!=");
                self.glances
                    .extend((stays || SENT_TO_ANY_CLASS.contains(&text(send.name))).then_some(send.receiver.id));
                let by_block = matches!(send.block, Some(BlockArgument::Symbol(name, _)) if gives_class(text(name)));
                by_block || (gives_class(text(send.name)) && !self.glances.contains(&expression.id))
            }
            Kind::Runtime(name, operands) if text(*name) == "to_text" => {
                self.glances.insert(operands[0].id);
                false
            }
            Kind::Constant { scope: Some(scope), .. } => {
                self.glances.insert(scope.id);
                false
            }
            Kind::Symbol(name) => gives_class(text(*name)),
            Kind::Super { .. } => gives_class(text(self.sol.body(home_body(self.sol, self.body)).name)),
            Kind::OpenSingleton { object, .. } => !matches!(object.kind, Kind::SelfValue if self.is_in_module()),
            _ => false,
        };
        self.literals.hides_classes &= !given;
    }

    fn is_in_module(&self) -> bool {
        matches!(self.sol.body(self.body).kind, BodyKind::Class | BodyKind::Module)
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
        // A constant's name may go on with `::` and any other.
        let of_constant = method.contains("const") || method.starts_with("autoload");
        names.iter().all(|name| self.is_literal(name) || (!of_constant && self.is_partly_literal(name)))
    }

    /// Takes all the names that fit an interpolation such as `"visit_#{kind}"`.
    fn is_partly_literal(&mut self, name: &Expr) -> bool {
        let calls = |name, wanted: &str| self.sol.names.text(name) == wanted;
        let steps = match &name.kind {
            Kind::Runtime(called, text) if calls(*called, "text_to_symbol") => return self.is_partly_literal(&text[0]),
            Kind::Sequence(steps) => steps,
            _ => return false,
        };
        let Some(&Kind::Local(text)) = steps.last().map(|last| &last.kind) else { return false };
        let pieces = steps.iter().filter_map(|step| match &step.kind {
            Kind::Runtime(called, operands) if calls(*called, "append_text") => {
                match (&operands[0].kind, &operands[1].kind) {
                    (Kind::Local(target), _) if *target != text => None,
                    (_, Kind::String { bytes, .. }) => Some(&bytes[..]),
                    _ => Some(&[][..]),
                }
            }
            _ => None,
        });
        let pieces: Vec<&[u8]> = pieces.collect();
        let Some((start, end)) = pieces.first().zip(pieces.last()) else { return false };
        let fits = |known: &&str| known.as_bytes().starts_with(start) && known.as_bytes().ends_with(end);
        self.space.symbol_names().filter(fits).all(|known| self.take_name(name, known))
    }

    fn take_name(&mut self, written: &Expr, name: &str) -> bool {
        self.literals.strings.push(name.into());
        self.literals.hides_classes &= !gives_class(name);
        !Scan::is_dangerous(written, name)
    }

    fn is_literal(&mut self, name: &Expr) -> bool {
        match &name.kind {
            Kind::Symbol(_) | Kind::Def { .. } => true,
            Kind::String { bytes, .. } => {
                String::from_utf8_lossy(bytes).split("::").all(|part| self.take_name(name, part))
            }
            Kind::Local(variable) if self.shapes.holds_literal(*variable) => {
                self.trust = Some(self.computed(name, "each"));
                true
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
            Kind::Send(send) => self.shapes.makes_callable(send),
            Kind::Local(variable) => {
                let is_block =
                    self.sol.body(variable.body).parameters.block.is_some_and(|block| block.index == variable.index);
                is_block && !self.shapes.is_assigned(*variable)
            }
            _ => false,
        }
    }
}

fn defines(method: &str) -> bool {
    matches!(method, "define_method" | "define_singleton_method")
}
