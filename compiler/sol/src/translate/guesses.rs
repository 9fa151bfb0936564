//! The strings that an expression may give, as far as literals tell: for `eval` and `require`.
//!
//! A variable is taken to hold what was last assigned to its name in the text, or each element of
//! the literal list that its block walks. That is a guess, and the runtime uses the code for a guess
//! only if it is asked for that very string. So a wrong guess costs space, never a wrong answer.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use solder_syntax::ast::{self, Call, HashElement, Integer, Node, NodeKind, StringPart, Target, TargetKind, Text};

use super::Translator;
use super::calls::is_constant;
use crate::places::normalize;

/// The most ways round nested blocks that are followed.
const MOST_WORLDS: usize = 256;
const WALKING: &[&str] = &["each", "each_pair", "each_with_index", "map", "collect", "flat_map", "reverse_each"];

#[derive(Clone)]
pub(super) enum Guess {
    Text(Text),
    /// Text that holds a path of the build machine, which must stay out of the executable.
    Path(Text),
    Symbol(Text),
    Integer(i64),
    List(Rc<[Option<Guess>]>),
}

/// What the variables and constants hold in one turn of the blocks around.
pub(super) type World = FxHashMap<String, Guess>;

fn text_of(bytes: impl Into<Vec<u8>>) -> Text {
    Text { bytes: bytes.into(), forced_utf8: false }
}

impl Guess {
    fn path(path: &Path) -> Option<Guess> {
        Some(Guess::Path(text_of(path.to_str()?)))
    }

    /// What `to_s` gives.
    fn shown(&self) -> Option<Text> {
        match self {
            Guess::Text(text) | Guess::Path(text) | Guess::Symbol(text) => Some(text.clone()),
            Guess::Integer(number) => Some(text_of(number.to_string())),
            Guess::List(_) => None,
        }
    }

    pub fn string(&self) -> Option<String> {
        String::from_utf8(self.shown()?.bytes).ok()
    }

    fn joined(parts: &[Guess], separator: &[u8]) -> Option<Guess> {
        let texts: Vec<Text> = parts.iter().map(Guess::shown).collect::<Option<_>>()?;
        let forced_utf8 = texts.iter().any(|text| text.forced_utf8);
        let bytes = texts.into_iter().map(|text| text.bytes).collect::<Vec<_>>().join(separator);
        let private = parts.iter().any(|part| matches!(part, Guess::Path(_)));
        Some(if private { Guess::Path } else { Guess::Text }(Text { bytes, forced_utf8 }))
    }

    /// The result of a method that only changes text.
    fn changed(self, name: &str) -> Option<Guess> {
        let (Guess::Text(text) | Guess::Symbol(text)) = &self else { return None };
        let bytes = match name {
            "upcase" => text.bytes.to_ascii_uppercase(),
            "downcase" => text.bytes.to_ascii_lowercase(),
            "capitalize" => {
                let (first, rest) = text.bytes.split_at_checked(1)?;
                [first.to_ascii_uppercase(), rest.to_ascii_lowercase()].concat()
            }
            "strip" => text.bytes.trim_ascii().into(),
            "chomp" => text.bytes.strip_suffix(b"\n").unwrap_or(&text.bytes).into(),
            "inspect" if matches!(self, Guess::Symbol(_)) => [b":", &text.bytes[..]].concat(),
            "inspect" | "dump" => [b"\"", &text.bytes[..], b"\""].concat(),
            _ => return None,
        };
        Some(Guess::Text(Text { bytes, ..*text }))
    }
}

fn bind(world: &mut World, target: &Target, value: Option<Guess>) {
    match (&target.kind, value) {
        (TargetKind::Local(name) | TargetKind::InstanceVariable(name), Some(value)) => {
            world.insert(name.clone(), value);
        }
        (TargetKind::Constant(path), Some(value)) => drop(world.insert(path.name.clone(), value)),
        (TargetKind::Multiple(targets), Some(Guess::List(values))) => bind_each(world, targets, &values),
        _ => {}
    }
}

fn bind_each(world: &mut World, targets: &[Target], values: &[Option<Guess>]) {
    targets.iter().zip(values).for_each(|(target, value)| bind(world, target, value.clone()));
}

impl Translator<'_, '_> {
    /// The value of a string that is made of literals, `__FILE__`, `__dir__` and File's methods alone.
    pub(super) fn known_text(&self, node: &Node) -> Option<String> {
        let known = self.guess(node, &World::default())?;
        matches!(known, Guess::Text(_) | Guess::Path(_)).then(|| known.string())?
    }

    /// What a node may give, in each world where that can be told.
    pub(super) fn guesses(&self, node: &Node) -> Vec<Guess> {
        match &node.kind {
            NodeKind::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().flatten().flat_map(|branch| self.guesses(branch)).collect()
            }
            _ => self.state.worlds.borrow().iter().filter_map(|world| self.guess(node, world)).collect(),
        }
    }

    pub(super) fn note_assignment(&self, target: &Target, value: &Node) {
        for world in self.state.worlds.borrow_mut().iter_mut() {
            let value = self.guess(value, world);
            bind(world, target, value);
        }
    }

    /// Writes a call's block, in a world for each element if the call walks a known list.
    pub(super) fn walking<T>(&self, call: &Call, write: impl FnOnce() -> T) -> T {
        let (Some(receiver), Some(ast::BlockArgument::Literal(block))) = (&call.receiver, &call.block) else {
            return write();
        };
        if !WALKING.contains(&call.name.as_str()) || self.guesses(receiver).is_empty() {
            return write();
        }
        let source = String::from_utf8_lossy(&self.unit.source.bytes[block.span.range()]);
        if !["eval", "require", "load"].iter().any(|word| source.contains(word)) {
            return write();
        }
        let outer = self.state.worlds.take();
        let mut inner = Vec::new();
        for world in &outer {
            let Some(Guess::List(elements)) = self.guess(receiver, world) else { continue };
            for (index, element) in (0..).zip(elements.iter()).take(MOST_WORLDS - inner.len()) {
                let yielded = match element {
                    _ if call.name == "each_with_index" => [element.clone(), Some(Guess::Integer(index))].into(),
                    Some(Guess::List(parts)) if block.parameters.required.len() > 1 => Rc::clone(parts),
                    _ => [element.clone()].into(),
                };
                let mut world = world.clone();
                bind_each(&mut world, &block.parameters.required, &yielded);
                inner.push(world);
            }
        }
        self.state.worlds.replace(if inner.is_empty() { outer.clone() } else { inner });
        let written = write();
        self.state.worlds.replace(outer);
        written
    }

    fn guess(&self, node: &Node, world: &World) -> Option<Guess> {
        match &node.kind {
            NodeKind::String(text) => Some(Guess::Text(text.clone())),
            NodeKind::Symbol(text) => Some(Guess::Symbol(text.clone())),
            NodeKind::Integer(Integer::Small(number)) => Some(Guess::Integer(*number)),
            NodeKind::SourceLine => Some(Guess::Integer(self.unit.lines.line_of(node.span.start).into())),
            NodeKind::SourceFile => Guess::path(self.unit.real_path),
            NodeKind::InterpolatedString(parts) | NodeKind::InterpolatedSymbol(parts) => {
                let part = |part: &StringPart| match part {
                    StringPart::Text(text) => Some(Guess::Text(text.clone())),
                    StringPart::Code(code) => self.guess(code, world),
                };
                Guess::joined(&parts.iter().map(part).collect::<Option<Vec<_>>>()?, b"")
            }
            NodeKind::Array(elements) => Some(Guess::List(elements.iter().map(|e| self.guess(e, world)).collect())),
            NodeKind::Hash(elements) => {
                let pair = |element: &HashElement| match element {
                    HashElement::Pair { key, value } => {
                        Some(Guess::List([self.guess(key, world), self.guess(value, world)].into()))
                    }
                    HashElement::Splat(_) => None,
                };
                Some(Guess::List(elements.iter().map(pair).collect()))
            }
            NodeKind::LocalRead(name) | NodeKind::InstanceVariableRead(name) => world.get(name).cloned(),
            NodeKind::ConstantRead(path) => world.get(&path.name).cloned(),
            NodeKind::Sequence(statements) if statements.len() == 1 => self.guess(&statements[0], world),
            NodeKind::Call(call) if call.block.is_none() => self.guess_call(call, world),
            _ => None,
        }
    }

    fn guess_call(&self, call: &Call, world: &World) -> Option<Guess> {
        let arguments: Vec<Guess> = call.arguments.iter().map(|a| self.guess(a, world)).collect::<Option<_>>()?;
        let Some(receiver) = &call.receiver else {
            return (call.name == "__dir__").then(|| Guess::path(self.unit.real_path.parent()?))?;
        };
        if is_constant(Some(receiver), "File") {
            return match (call.name.as_str(), arguments.as_slice()) {
                ("join", parts) => Guess::joined(parts, b"/"),
                ("dirname", [path]) => Guess::path(Path::new(&path.string()?).parent()?),
                ("expand_path" | "realpath", [path, base @ ..]) if base.len() < 2 => {
                    let base = base.first().map_or(Some(".".into()), Guess::string)?;
                    Guess::path(&normalize(&self.state.loader.borrow().places.resolve(&base).join(path.string()?)))
                }
                _ => None,
            };
        }
        match (self.guess(receiver, world)?, call.name.as_str(), arguments.as_slice()) {
            (Guess::Integer(left), "+", [Guess::Integer(right)]) => left.checked_add(*right).map(Guess::Integer),
            (Guess::Integer(left), "-", [Guess::Integer(right)]) => left.checked_sub(*right).map(Guess::Integer),
            (left @ (Guess::Text(_) | Guess::Path(_)), "+", [right]) => Guess::joined(&[left, right.clone()], b""),
            (Guess::List(parts), "join", [] | [_]) => Guess::joined(
                &parts.iter().cloned().collect::<Option<Vec<_>>>()?,
                &arguments.first().map_or(Some(Text::default()), Guess::shown)?.bytes,
            ),
            (Guess::Text(text), "to_sym", []) => Some(Guess::Symbol(text)),
            (value, "to_s", []) => Guess::joined(&[value], b""),
            (value, "dup" | "freeze" | "+@" | "-@", []) => Some(value),
            (value, name, []) => value.changed(name),
            _ => None,
        }
    }
}
