//! Shortcuts: the methods that call a C function directly, for an `attach_function` whose types are literals.
//!
//! The call itself still runs, and defines methods that can pass anything. A shortcut takes their place only if
//! `Parfait::Shortcuts` then finds that the types mean what was guessed here. It passes the usual arguments itself,
//! and leaves the others, and every error, to the function that was attached.

use solder_syntax::ast::{Call, Node, NodeKind};

use super::Translator;
use crate::{BodyKind, CType, Expr, Kind, Parameter};

/// No target passes more in registers.
const MOST_ARGUMENTS: usize = 8;

/// Two Cells of the image, by the numbers that they are made for.
#[derive(Clone, Copy)]
struct Cells {
    address: u32,
    function: u32,
}

impl Translator<'_, '_> {
    /// `attach_function :name, [:int], :int`, with perhaps C's name second and options last.
    pub(super) fn attaching_call(&self, call: &Call) -> Option<Expr> {
        let in_module = self.frame(|frame| matches!(frame.kind, BodyKind::Module | BodyKind::Class) && !frame.refined);
        if call.name != "attach_function" || call.receiver.is_some() || !in_module {
            return None;
        }
        let list = call.arguments.iter().position(|argument| matches!(argument.kind, NodeKind::Array(_)))?;
        let (NodeKind::Symbol(name) | NodeKind::String(name), NodeKind::Array(types)) =
            (&call.arguments[0].kind, &call.arguments[list].kind)
        else {
            return None;
        };
        let name = self.symbol_name(name)?;
        let passages: Vec<&str> = types.iter().map(|node| self.passage(node)).collect::<Option<_>>()?;
        let result = self.passage(call.arguments.get(list + 1)?)?;
        if passages.len() > MOST_ARGUMENTS || passages.contains(&"void") {
            return None;
        }

        let cells = Cells { address: self.nil().id, function: self.nil().id };
        let mut steps = Vec::new();
        let attached = self.hold(self.call_on(self.self_value(), call), &mut steps);
        let guess = self.frozen_string(&[&[result], &passages[..]].concat().join(" "));
        let operands =
            [self.self_value(), self.symbol(name), guess, self.cell(cells.address), self.cell(cells.function)];
        let definitions = [Some(Box::new(self.self_value())), None].map(|singleton| {
            let body = self.body(BodyKind::Method, name, &[], || self.shortcut(cells, &passages, result));
            self.make(Kind::Def { singleton, body })
        });
        let public = self.runtime("finish_shortcut", [self.self_value(), self.symbol(name)]);
        let shortcuts = self.after(definitions.into(), public);
        steps.push(self.branch(self.runtime("shortcut?", operands), shortcuts, self.nil()));
        Some(self.after(steps, self.read(&attached)))
    }

    fn passage(&self, node: &Node) -> Option<&'static str> {
        let NodeKind::Symbol(name) = &node.kind else { return None };
        CType::named(self.symbol_name(name)?)?.passage
    }

    fn cell(&self, number: u32) -> Expr {
        self.runtime("c_cell", [self.integer(number)])
    }

    fn ffi_pointer(&self) -> Expr {
        self.constant(Some(self.constant(Some(self.make(Kind::Object)), "FFI")), "Pointer")
    }

    fn shortcut(&self, cells: Cells, passages: &[&str], result: &str) -> Expr {
        let all = self.temporary();
        self.frame(|frame| frame.parameters.rest = Some(Parameter { name: None, index: all.index }));
        let argument = |index| self.runtime("c_argument", [self.local(all), self.count(index)]);
        let mut tests = vec![self.runtime("c_count?", [self.local(all), self.count(passages.len())])];
        let mut operands = vec![self.runtime("c_address", [self.cell(cells.address)])];
        let mut kept = Vec::new();
        for (index, &passage) in passages.iter().enumerate() {
            let (given, mut passed) = (self.temporary(), None);
            let test = match passage {
                "pointer" => {
                    let address = self.send(self.ffi_pointer(), "__address_of", [self.local(given)]);
                    self.set_local(*passed.insert(self.temporary()), address)
                }
                _ => self.runtime(&format!("c_{passage}?"), [self.local(given)]),
            };
            tests.push(self.after(vec![self.set_local(given, argument(index))], test));
            let conversion =
                if matches!(passage, "bool" | "double" | "pointer" | "string") { passage } else { "integer" };
            operands.push(self.runtime(&format!("c_pass_{conversion}"), [self.local(passed.unwrap_or(given))]));
            kept.extend(matches!(passage, "pointer" | "string").then(|| self.runtime("c_keep", [self.local(given)])));
        }

        let call = self.runtime(if result == "double" { "c_call_for_double" } else { "c_call" }, operands);
        let mut steps = Vec::new();
        let value = match result {
            "pointer" => {
                let address = self.hold(self.runtime("c_take_uword", [call]), &mut steps);
                self.send(self.ffi_pointer(), "__at", [self.read(&address)])
            }
            _ => {
                let value = self.hold(self.runtime(&format!("c_take_{result}"), [call]), &mut steps);
                self.read(&value)
            }
        };
        steps.extend(kept);
        let general = self.runtime("c_detour", [self.cell(cells.function), self.local(all)]);
        self.branch(self.all(tests), self.after(steps, value), general)
    }
}
