//! Which method a send reaches. Inference and lowering both ask here, so they cannot disagree.
//!
//! `parfait/README.md` gives the rules for the library's sends.

use solder_parfait::{ClassId, TypeId};
use solder_sol::{Arguments, BodyId, BodyKind, Expr, Kind, Name, Send, Sol};

use super::*;

pub fn is_protocol(name: &str) -> bool {
    matches!(
        name,
        "each"
            | "each_entry"
            | "call"
            | "new"
            | "initialize"
            | "initialize_copy"
            | "initialize_dup"
            | "initialize_clone"
            | "=="
            | "!="
            | "==="
            | "<=>"
            | "eql?"
            | "hash"
            | "to_s"
            | "inspect"
            | "coerce"
            | "succ"
            | "respond_to?"
            | "respond_to_missing?"
            | "method_missing"
            | "exception"
            | "message"
            | "backtrace"
            | "write"
            | "to_str"
            | "to_ary"
            | "to_int"
            | "to_hash"
            | "to_proc"
            | "to_io"
            | "to_path"
            | "inherited"
            | "included"
            | "extended"
            | "prepended"
            | "append_features"
            | "prepend_features"
            | "extend_object"
            | "method_added"
            | "method_removed"
            | "method_undefined"
            | "singleton_method_added"
            | "singleton_method_removed"
            | "singleton_method_undefined"
            | "const_added"
            | "const_missing"
    )
}

/// Whether it is worth trying small Integers first when nothing is known of the receiver.
pub fn is_operator(name: &str) -> bool {
    matches!(
        name,
        "+" | "-"
            | "*"
            | "/"
            | "%"
            | "<"
            | "<="
            | ">"
            | ">="
            | "=="
            | "!="
            | "&"
            | "|"
            | "^"
            | "<<"
            | ">>"
            | "-@"
            | "~"
    )
}

pub fn is_risc(sol: &Sol, expression: &Expr) -> bool {
    matches!(expression.kind, Kind::Constant { scope: None, name } if sol.names.text(name) == "Risc")
}

pub fn raises(sol: &Sol, send: &Send) -> bool {
    matches!(send.receiver.kind, Kind::SelfValue) && matches!(sol.names.text(send.name), "raise" | "fail")
}

/// Whether a body is of the runtime's core, which sends nothing on the way to a method.
pub fn is_plumbing(sol: &Sol, body: BodyId) -> bool {
    let file = sol.file(sol.body(body).file);
    file.library && (file.path.starts_with("runtime/") || file.path == "language/refinements.rb")
}

/// The method, class body or file that a body's code belongs to.
pub fn home_body(sol: &Sol, mut body: BodyId) -> BodyId {
    while let (BodyKind::Block, Some(parent)) = (sol.body(body).kind, sol.body(body).parent) {
        body = parent;
    }
    body
}

/// The nearest class body or file: the body itself, or one around it.
pub fn module_body(sol: &Sol, body: BodyId) -> Option<BodyId> {
    let mut outward = std::iter::successors(Some(body), |&body| sol.body(body).parent);
    outward.find(|&body| !matches!(sol.body(body).kind, BodyKind::Method | BodyKind::Block))
}

/// The site under which inference knows the send that a `send` makes.
pub fn forwarded_site(site: u32) -> u32 {
    site | 1 << 31
}

/// How one site sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub name: Name,
    pub style: Style,
    pub from_library: bool,
}

/// What is settled about a send before anything is known of its receiver.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub binding: Binding,
    /// The method, if the receiver does not matter.
    pub fixed: Option<Method>,
    /// How many leading arguments only name the method.
    pub skipped: usize,
}

impl Site {
    /// The library's `__send__` of this name.
    pub fn by_name(name: Name) -> Site {
        Site { binding: Binding { name, style: Style::Function, from_library: true }, fixed: None, skipped: 1 }
    }
}

/// The method that a send reaches on one Type.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub method: Method,
    /// No program can change it.
    pub sealed: bool,
}

impl World {
    /// The method of a hidden name, if it is the same for every class that has one.
    pub fn sole_hidden(&self, name: Name) -> Option<Method> {
        let mut methods =
            self.hidden_definers.get(&name)?.iter().filter_map(|&id| self.own_method(id, name, View::Stock));
        let first = methods.next()?;
        methods.all(|other| other.implementation == first.implementation).then_some(first)
    }

    pub fn site_of(&self, sol: &Sol, body: BodyId, send: &Send) -> Site {
        if !in_library(sol, body) {
            let style = match send.style {
                solder_sol::Style::Public => Style::Public,
                solder_sol::Style::Function => Style::Function,
                solder_sol::Style::Bare => Style::Bare,
            };
            return Site { binding: Binding { name: send.name, style, from_library: false }, fixed: None, skipped: 0 };
        }
        let text = sol.names.text(send.name);
        if let ("__send__", Arguments::Listed { positional, .. }) = (text, &send.arguments)
            && let Some(Kind::Symbol(name)) = positional.first().map(|first| &first.kind)
        {
            return Site::by_name(*name);
        }
        let style = if is_protocol(text) || is_hidden(text) { Style::Function } else { Style::Library };
        let fixed = self.sole_hidden(send.name).or_else(|| match &send.receiver.kind {
            Kind::SelfValue => self.fixed_on_self(sol, home_body(sol, body), send.name),
            Kind::Constant { .. } | Kind::Object => {
                match self.library_constant(sol, &self.library_nesting(sol, body), &send.receiver)? {
                    ConstantValue::Class(class) => {
                        self.lookup(self.space.singleton(class), send.name, View::Stock, None)
                    }
                    _ => None,
                }
            }
            _ => None,
        });
        Site { binding: Binding { name: send.name, style, from_library: true }, fixed, skipped: 0 }
    }

    pub fn super_site(&self, binding: Binding, owner: ClassId) -> Site {
        let settled = binding.from_library && self.space.class(owner).kind != ClassKind::Module;
        Site {
            binding,
            fixed: self.lookup(owner, binding.name, View::Stock, Some(owner)).filter(|_| settled),
            skipped: 0,
        }
    }

    fn fixed_on_self(&self, sol: &Sol, home: BodyId, name: Name) -> Option<Method> {
        let mut owner = self.owners[&home];
        if sol.body(home).kind != BodyKind::Method && sol.body(home).kind != BodyKind::File {
            owner = self.space.class(owner).singleton?;
        }
        let text = sol.names.text(name);
        if is_protocol(text) && !self.is_internal(owner) {
            return None;
        }
        let is_module = self.space.class(owner).kind == ClassKind::Module;
        let overridden = if is_hidden(text) {
            let below = |&id: &ClassId| id != owner && (is_module || self.space.inherits(id, owner));
            self.hidden_definers.get(&name).is_some_and(|definers| definers.iter().any(below))
        } else {
            let below = |id: ClassId| {
                id != owner && self.module(id).stock.methods.contains_key(&name) && self.space.inherits(id, owner)
            };
            !is_module && self.space.class_ids().any(below)
        };
        let found = self.lookup(owner, name, View::Stock, None);
        // Kernel's functions, such as `raise`, are meant even where some subclass has its own.
        let function = found.is_some_and(|method| method.visibility == Visibility::Private && method.home != owner);
        if overridden && !function {
            return None;
        }
        found.or_else(|| self.lookup(self.core.object, name, View::Stock, None).filter(|_| is_module))
    }

    pub fn target(&self, sol: &Sol, binding: Binding, receiver: TypeId) -> Option<Target> {
        let Binding { name, style, from_library } = binding;
        let class = self.class_of(receiver);
        let after = if let Style::Super(after) = style { Some(after) } else { None };
        if from_library {
            let text = sol.names.text(name);
            let numeric = (receiver == self.core.integer || receiver == self.core.float)
                && matches!(text, "==" | "!=" | "<=>" | "===");
            let sealed = if is_hidden(text) || numeric || self.is_internal(class) {
                // A program's class has the hidden methods of the library's modules that it includes.
                let mixed_in =
                    || self.ancestors(class, View::Planned).find_map(|id| self.own_method(id, name, View::Stock));
                self.lookup(class, name, View::Stock, after)
                    .or_else(|| (is_hidden(text) && after.is_none()).then(mixed_in)?)
            } else if style == Style::Library {
                let mut core = self.space.lineage(class).take_while(|&id| id != self.core.object);
                core.find_map(|id| self.own_method(id, name, View::Stock))
            } else {
                None
            };
            if let Some(method) = sealed.filter(|method| method.implementation != Implementation::Undefined) {
                return Some(Target { method, sealed: true });
            }
        }
        self.lookup(class, name, View::Planned, after).map(|method| Target { method, sealed: false })
    }

    /// The Types that a hidden name is most likely sent to.
    pub fn hidden_receivers(&self, name: Name) -> Vec<TypeId> {
        let definers = self.hidden_definers.get(&name).into_iter().flatten();
        definers.filter_map(|&id| self.space.class(id).types.first().copied()).collect()
    }
}
