//! Compiles Regexp literals ahead.
//!
//! The library's own parser and compiler run in the interpreter. What they make is copied into the
//! image, and its instructions become a risc function. An interpolated constant is only guessed:
//! the program compares the source that it really has with the foreseen one, and parses it if they differ.

mod matcher;
mod sandbox;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use solder_parfait::Address;
use solder_parfait::layout::{NIL, UNSET, small_integer};
use solder_risc::{Function, Position, Runtime};
use solder_sol::{Arguments, BodyId, Expr, Kind, Name, Sol, Variable};

use self::sandbox::Sandbox;
use crate::archive::Archive;
use crate::world::{FunctionKey, World};

const COMPILED: &str = "Parfait::Pattern::Compiled";
const PROGRAM: &str = "Parfait::Pattern::Program";
/// How deeply constants may refer to one another, which also ends a cycle.
const DEEPEST: u32 = 12;
/// After this many literals, those that may never run are left to be compiled when they do.
const MOST_UNLIKELY: usize = 64;

pub struct Regexps<'a> {
    sol: &'a Sol,
    sandbox: Sandbox<'a>,
    /// What the program assigns to each constant's name, in whichever module; `None` if it does so twice.
    constants: FxHashMap<Name, Option<&'a Expr>>,
    /// The sandbox's Regexp for each literal, by its expression.
    evaluated: FxHashMap<u32, Option<i64>>,
    /// The image's copy of each of the sandbox's compiled patterns.
    copies: FxHashMap<i64, Address>,
    matchers: Vec<Function>,
}

pub fn is_literal(sol: &Sol, expression: &Expr) -> bool {
    matches!(expression.kind, Kind::Runtime(name, _) if sol.names.text(name) == "regexp")
}

impl<'a> Regexps<'a> {
    /// `None` if the program has no literal. The image must be as the library's boot left it.
    pub fn of_program(
        sol: &'a Sol,
        first_body: usize,
        world: &mut World,
        runtime: &Runtime,
        archive: &Arc<Archive>,
    ) -> Option<Regexps<'a>> {
        let (mut constants, mut has_literal) = (FxHashMap::default(), false);
        for body in &sol.bodies[first_body..] {
            body.code.walk(&mut |expression| {
                has_literal |= is_literal(sol, expression);
                if let Kind::SetConstant { name, value, .. } = &expression.kind {
                    constants.entry(*name).and_modify(|known| *known = None).or_insert(Some(&**value));
                }
            });
        }
        let archive = has_literal.then(|| Arc::clone(archive))?;
        let sandbox = Sandbox::new(sol, world, runtime, Box::new(move |id| archive.lowered(id).function))?;
        let (evaluated, copies, matchers) = Default::default();
        Some(Regexps { sol, sandbox, constants, evaluated, copies, matchers })
    }

    /// The compiled pattern that a literal is expected to have. `likely` says whether inference reached it.
    pub fn foresee(&mut self, world: &mut World, body: BodyId, literal: &'a Expr, likely: bool) -> Option<Address> {
        (likely || self.evaluated.len() < MOST_UNLIKELY || self.evaluated.contains_key(&literal.id)).then_some(())?;
        let regexp = self.evaluate(world, literal, &mut FxHashMap::default(), 0)?;
        let compiled = self.sandbox.call(world, "compiled", &[regexp])?;
        if let Some(&copy) = self.copies.get(&compiled) {
            return Some(copy);
        }
        let copy = Address(self.sandbox.export(&mut world.space, compiled, &mut FxHashMap::default())? as u64);
        let file = self.sol.body(body).file;
        for (slot, text) in [("main_program", ""), ("utf8_program", " for UTF-8")] {
            let program = Address(world.space.get(COMPILED, copy, slot) as u64);
            if program.bits() == NIL || world.space.get(PROGRAM, program, "native_code") != NIL {
                continue;
            }
            let name = format!("regexp at {}:{}{text}", self.sol.file(file).path, literal.line);
            let Some(mut function) = matcher::build(self.sol, world, program, name) else { continue };
            function.positions[0] = Position { file: file.0, line: literal.line, body: body.0, ..Position::default() };
            let id = world.function(FunctionKey::Matcher(body, self.matchers.len() as u32));
            self.matchers.push(function);
            world.space.set(PROGRAM, program, "native_code", UNSET);
            world.space.image.set_code(program, world.space.slot(PROGRAM, "native_code"), id.0);
        }
        self.copies.insert(compiled, copy);
        Some(copy)
    }

    /// The function that `FunctionKey::Matcher` names.
    pub fn matcher(&self, index: u32) -> Function {
        self.matchers[index as usize].clone()
    }

    /// The likely value of literals, and of constants and interpolations that are made of them.
    fn evaluate(
        &mut self,
        world: &mut World,
        expression: &'a Expr,
        locals: &mut FxHashMap<Variable, i64>,
        depth: u32,
    ) -> Option<i64> {
        match &expression.kind {
            Kind::Integer(number) => world.space.layout().is_small(*number).then(|| small_integer(*number)),
            Kind::String { bytes, encoding, .. } => self.sandbox.string(world, bytes, *encoding as u8),
            Kind::Once(value) => self.evaluate(world, value, locals, depth),
            Kind::Sequence(steps) => steps.iter().try_fold(NIL, |_, step| self.evaluate(world, step, locals, depth)),
            Kind::Local(variable) => locals.get(variable).copied(),
            Kind::SetLocal(variable, value) => {
                let value = self.evaluate(world, value, locals, depth)?;
                locals.insert(*variable, value);
                Some(value)
            }
            Kind::Constant { name, .. } if depth < DEEPEST => {
                self.evaluate(world, (*self.constants.get(name)?)?, &mut FxHashMap::default(), depth + 1)
            }
            Kind::Send(send) => {
                let bare = matches!(&send.arguments, Arguments::Listed { positional, .. } if positional.is_empty());
                let name = self.sol.names.text(send.name);
                (bare && matches!(name, "freeze" | "source")).then_some(())?;
                let receiver = self.evaluate(world, &send.receiver, locals, depth)?;
                if name == "source" { self.sandbox.call(world, "source", &[receiver]) } else { Some(receiver) }
            }
            Kind::Runtime(name, operands) => match (self.sol.names.text(*name), &operands[..]) {
                ("to_text", [value]) => self.evaluate(world, value, locals, depth),
                ("new_text", _) => self.sandbox.string(world, &[], solder_sol::Encoding::Utf8 as u8),
                ("append_text", [Expr { kind: Kind::Local(text), .. }, part]) => {
                    let part = self.evaluate(world, part, locals, depth)?;
                    let joined = self.sandbox.call(world, "join", &[*locals.get(text)?, part])?;
                    locals.insert(*text, joined)
                }
                ("regexp", [source, options]) => {
                    if let Some(&known) = self.evaluated.get(&expression.id) {
                        return known;
                    }
                    let source = self.evaluate(world, source, locals, depth);
                    let operands = source.zip(self.evaluate(world, options, locals, depth));
                    let regexp = operands.and_then(|pair| self.sandbox.call(world, "regexp", &<[i64; 2]>::from(pair)));
                    *self.evaluated.entry(expression.id).or_insert(regexp)
                }
                _ => None,
            },
            _ => None,
        }
    }
}
