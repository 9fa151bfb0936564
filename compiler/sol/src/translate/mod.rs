//! Writes Ruby's syntax tree down to Sol.
//!
//! Invariants: every operand is evaluated once and in Ruby's order; a temporary belongs to the body
//! that uses it and serves one purpose, so it is never captured and holds one sort of value.
//!
//! Trees are built inside out, in nested calls, so the methods take `&self` and what they share
//! sits in the cells of `State`.

mod arguments;
mod assign;
mod attaching;
mod bindings;
mod bodies;
mod build;
mod calls;
mod control;
mod defined;
mod evaluation;
mod findings;
mod guesses;
mod haste;
mod literals;
mod loading;
mod patterns;
mod prelude;
mod refinements;
mod specials;

use std::cell::{Cell, RefCell};
use std::path::Path;

use rustc_hash::FxHashSet;
use solder_syntax::ast::{self, ConstantBase, Node, NodeKind, Span};

use self::bodies::Frame;
use self::evaluation::Setting;
pub(crate) use self::prelude::Prelude;
use self::specials::Special;
use crate::discoveries::{Code, Open, Site, Want};
use crate::load::Loader;
use crate::source::Lines;
use crate::{BodyId, BodyKind, Diagnostic, Expr, FileId, Kind, Sol, Source};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Library,
    Main,
    Loaded,
    /// A file that the program may never load, so that its faults are raised when it does.
    Guessed,
    /// A string for `eval` that is not said to come from one of the program's files.
    Evaluated,
}

/// What a body of the kind `File` is made from.
#[derive(Clone, Copy)]
pub(crate) enum Job<'a> {
    File(Role),
    Prelude(&'a Prelude),
    Code(&'a Code),
}

struct State<'a> {
    sol: RefCell<&'a mut Sol>,
    loader: RefCell<&'a mut Loader>,
    /// The bodies that are being written, outermost first.
    frames: RefCell<Vec<Frame>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
    /// The bodies that are known to read a special variable.
    specials: RefCell<FxHashSet<(BodyId, Special)>>,
    /// The line that new expressions get.
    line: Cell<u32>,
    /// How many `begin` bodies with a `rescue` lie around the current node.
    rescue_depth: Cell<u32>,
    /// What the variables are guessed to hold.
    worlds: RefCell<Vec<guesses::World>>,
}

/// One parsed source text.
struct Unit<'a> {
    source: &'a Source,
    real_path: &'a Path,
    file: FileId,
    lines: Lines,
    role: Role,
    program: &'a ast::Program,
    /// Only a string for `eval` has one.
    setting: Option<Setting>,
}

struct Translator<'a, 's> {
    state: &'a State<'s>,
    unit: &'a Unit<'a>,
}

/// Fills in the reserved body of a file.
pub(crate) fn translate_file(
    sol: &mut Sol,
    loader: &mut Loader,
    source: &Source,
    real_path: &Path,
    job: Job,
    body: BodyId,
) -> Vec<Diagnostic> {
    let role = if let Job::File(role) = job { role } else { Role::Loaded };
    let file = sol.body(body).file;
    let parse = |bytes| solder_syntax::parse(bytes, &solder_syntax::Options::default());
    let (program, fault) = match parse(&source.bytes) {
        Ok(program) => (program, None),
        Err(error) if role == Role::Guessed => (parse(b"").expect("nothing is valid Ruby"), Some(error)),
        Err(error) => return vec![source.refusal(file, &error)],
    };
    let unit =
        Unit { source, real_path, file, lines: Lines::new(&source.bytes), role, program: &program, setting: None };
    let (body_count, file_count, loader_before) = (sol.bodies.len(), sol.files.len(), loader.clone());
    let mut specials = FxHashSet::default();
    // A read of `$~` changes the sends before it too, so a file that has one is written twice.
    loop {
        let known = specials.len();
        let state = State {
            sol: RefCell::new(sol),
            loader: RefCell::new(loader),
            frames: RefCell::default(),
            diagnostics: RefCell::default(),
            specials: RefCell::new(specials),
            line: Cell::new(1),
            rescue_depth: Cell::new(0),
            worlds: RefCell::new(vec![guesses::World::default()]),
        };
        Translator { state: &state, unit: &unit }.file(body, job, fault.as_ref());
        let diagnostics = state.diagnostics.into_inner();
        specials = state.specials.into_inner();
        if specials.len() == known {
            return diagnostics;
        }
        sol.bodies.truncate(body_count);
        sol.files.truncate(file_count);
        loader.clone_from(&loader_before);
    }
}

impl Translator<'_, '_> {
    fn file(&self, id: BodyId, job: Job, fault: Option<&solder_syntax::SyntaxError>) {
        let scope = &self.unit.program.scope;
        self.fill_body(id, BodyKind::File, "", &scope.locals, || {
            let mut steps = match job {
                Job::File(Role::Main) => self.program_start(),
                Job::File(_) => Vec::new(),
                Job::Prelude(prelude) => self.prelude(prelude),
                Job::Code(code) => vec![self.keep_code(code)],
            };
            self.note_sure_lines(&scope.body);
            steps.extend(fault.map(|fault| self.at(fault.span.start, || self.error(fault.span, &fault.message))));
            let is_main = self.unit.role == Role::Main;
            steps.push(if is_main { self.main_statements(&scope.body) } else { self.effect(&scope.body) });
            self.sequence(steps)
        });
    }

    fn in_library(&self) -> bool {
        self.unit.role == Role::Library
    }

    /// Gives what `write` makes the line of a source offset.
    fn at<T>(&self, offset: u32, write: impl FnOnce() -> T) -> T {
        let outer = self.state.line.replace(self.unit.lines.line_of(offset));
        let result = write();
        self.state.line.set(outer);
        result
    }

    /// Reports what cannot be translated, and gives an expression to stand in its place.
    fn error(&self, span: Span, message: &str) -> Expr {
        let line = self.state.line.get();
        if self.unit.setting.is_some() || self.unit.role == Role::Guessed {
            return self.runtime("refuse_syntax", [self.file_name(), self.integer(line), self.frozen_string(message)]);
        }
        let error = Diagnostic::error(self.unit.file, line, message);
        self.state.diagnostics.borrow_mut().push(error.marking(self.unit.source, span));
        self.nil()
    }

    fn site(&self) -> Site {
        let (rescued, in_method) = (self.state.rescue_depth.get() > 0, self.in_method());
        Site { file: self.unit.file, line: self.state.line.get(), rescued, in_method, optional: false }
    }

    fn is_foreign(&self) -> bool {
        self.state.loader.borrow().places.is_foreign(self.unit.real_path)
    }

    fn warning(&self, span: Span, message: &str) -> Diagnostic {
        Diagnostic::warning(self.unit.file, self.state.line.get(), message).marking(self.unit.source, span)
    }

    /// Leaves a call to the rehearsal. The warning is for when that does not get to it.
    fn leave_open(&self, want: Want, warning: Option<Diagnostic>) {
        let open = Open { site: self.site(), want, warning };
        let mut loader = self.state.loader.borrow_mut();
        loader.open.push(open);
        loader.findings.is_open = true;
    }

    /// What CRuby warns of as it reads the source. For a string, that is a step to take when it runs.
    fn remark(&self, span: Span, message: &str) -> Option<Expr> {
        if self.unit.setting.is_some() {
            return Some(self.runtime("remark", [self.frozen_string(message)]));
        }
        self.state.diagnostics.borrow_mut().extend((!self.is_foreign()).then(|| self.warning(span, message)));
        None
    }

    fn value(&self, node: &Node) -> Expr {
        self.translate(node, true)
    }

    /// Translates a node whose value nothing uses.
    fn effect(&self, node: &Node) -> Expr {
        self.translate(node, false)
    }

    fn optional(&self, node: Option<&Node>, used: bool) -> Expr {
        node.map_or_else(|| self.nil(), |node| self.translate(node, used))
    }

    fn translate(&self, node: &Node, used: bool) -> Expr {
        self.at(node.span.start, || self.translate_here(node, used))
    }

    fn translate_here(&self, node: &Node, used: bool) -> Expr {
        match &node.kind {
            NodeKind::Nil => self.nil(),
            NodeKind::True => self.boolean(true),
            NodeKind::False => self.boolean(false),
            NodeKind::SelfValue => self.self_value(),
            NodeKind::SourceFile => self.source_file(),
            NodeKind::SourceLine => self.integer(self.state.line.get()),
            NodeKind::SourceEncoding => self.source_encoding(),
            NodeKind::Integer(integer) => self.integer_literal(integer),
            NodeKind::Float(float) => self.make(Kind::Float(*float)),
            NodeKind::Rational { numerator, denominator } => {
                self.once(self.runtime("rational", [numerator, denominator].map(|part| self.integer_literal(part))))
            }
            NodeKind::Imaginary(number) => self.once(self.runtime("imaginary", [self.value(number)])),
            NodeKind::String(text) => self.written_string(text),
            NodeKind::InterpolatedString(parts) => self.interpolation(parts),
            NodeKind::Symbol(text) => self.symbol_literal(text),
            NodeKind::InterpolatedSymbol(parts) => self.runtime("text_to_symbol", [self.interpolation(parts)]),
            NodeKind::Command(parts) => self.send_to_self("`", vec![self.fixed_or_interpolated(parts)], None),
            NodeKind::Regexp { parts, flags } => self.regexp(parts, *flags),
            NodeKind::Array(elements) => self.array(elements),
            NodeKind::Hash(elements) | NodeKind::Keywords(elements) => self.hash(elements),
            NodeKind::Range { start, end, exclusive } => self.range(start.as_deref(), end.as_deref(), *exclusive),

            NodeKind::LocalRead(name) => self.read_local(name),
            NodeKind::InstanceVariableRead(name) => self.make(Kind::Ivar(self.name(name))),
            NodeKind::ClassVariableRead(name) => self.class_variable(name),
            NodeKind::GlobalRead(name) => self.global(name),
            NodeKind::NumberedReference(number) => self.numbered_reference(*number),
            NodeKind::BackReference(sign) => self.back_reference(*sign),
            NodeKind::ConstantRead(path) => self.constant(self.constant_scope(&path.base), &path.name),

            NodeKind::Assign { target, value } => self.assign(target, value, used),
            NodeKind::OperatorAssign { target, operator, value } => self.operator_assign(target, operator, value, used),

            NodeKind::Call(call) => self.call(call, node.span),
            NodeKind::Super { arguments, block } => self.super_call(arguments.as_deref(), block.as_ref()),
            NodeKind::Yield(arguments) if self.belongs_to_binding("") => self.bound_yield(arguments),
            NodeKind::Yield(arguments) => self.make(Kind::Yield(self.arguments(arguments))),
            NodeKind::Lambda(block) => self.lambda(block),
            NodeKind::Splat(_) => self.array(std::slice::from_ref(node)),
            NodeKind::ForwardedArguments => self.error(node.span, "`...` can only be the last argument of a call"),
            NodeKind::MatchAssign { call, names } => self.match_assign(call, names),

            NodeKind::And(left, right) => self.and_or(left, right, true, used),
            NodeKind::Or(left, right) => self.and_or(left, right, false, used),
            NodeKind::Defined(_) if !used => self.nil(),
            NodeKind::Defined(operand) => self.defined(operand),
            NodeKind::Sequence(statements) => self.statements(statements, |last| self.translate(last, used)),
            NodeKind::If { condition, then, otherwise } => self.branch(
                self.condition(condition),
                self.optional(then.as_deref(), used),
                self.optional(otherwise.as_deref(), used),
            ),
            NodeKind::FlipFlop { start, end, exclusive } => self.flip_flop(start, end, *exclusive),
            NodeKind::MatchLastLine(regexp) => self.matching_send(self.value(regexp), "=~", self.global("$_")),
            NodeKind::While { condition, body, until, body_first } => {
                self.while_loop(condition, body, *until, *body_first)
            }
            NodeKind::For { target, collection, body } => self.for_loop(target, collection, body),
            NodeKind::Case { subject, whens, otherwise } => {
                self.case(subject.as_deref(), whens, otherwise.as_deref(), used)
            }
            NodeKind::CaseIn { subject, clauses, otherwise } => {
                self.case_in(subject, clauses, otherwise.as_deref(), used)
            }
            NodeKind::MatchPredicate { value, pattern } => self.match_predicate(value, pattern),
            NodeKind::MatchRequired { value, pattern } => self.match_required(value, pattern),
            NodeKind::Begin(begin) => self.begin(begin, used),
            NodeKind::Return(value) => self.return_jump(self.optional(value.as_deref(), true)),
            NodeKind::Break(value) => self.break_jump(self.optional(value.as_deref(), true), node.span),
            NodeKind::Next(value) => self.next_jump(self.optional(value.as_deref(), true), node.span),
            NodeKind::Redo => self.redo_jump(node.span),
            NodeKind::Retry => self.retry_jump(node.span),

            NodeKind::Def(def) => self.def(def),
            NodeKind::Class { path, superclass, scope } => {
                self.open(BodyKind::Class, path, superclass.as_deref(), scope)
            }
            NodeKind::Module { path, scope } => self.open(BodyKind::Module, path, None, scope),
            NodeKind::SingletonClass { object, scope } => self.open_singleton(object, scope),
            NodeKind::Alias { new, old } => {
                self.note_named_definition(new);
                self.runtime("alias_method", [self.scope(), self.value(new), self.value(old)])
            }
            NodeKind::AliasGlobal { new, old } => self.alias_global(new, old),
            NodeKind::Undef(names) => self.sequence(
                names.iter().map(|name| self.runtime("undef_method", [self.scope(), self.value(name)])).collect(),
            ),
            NodeKind::AtExit(body) => self.at_exit(body),
        }
    }

    /// `a; b; c`, with the last one translated by `last`.
    fn statements(&self, statements: &[Node], last: impl FnOnce(&Node) -> Expr) -> Expr {
        let Some((final_statement, before)) = statements.split_last() else { return self.nil() };
        let mut steps: Vec<Expr> = before.iter().map(|statement| self.effect(statement)).collect();
        steps.push(last(final_statement));
        self.sequence(steps)
    }

    /// What stands before the `::` of a constant.
    fn constant_scope(&self, base: &ConstantBase) -> Option<Expr> {
        match base {
            ConstantBase::Lexical => None,
            ConstantBase::Top => Some(self.make(Kind::Object)),
            ConstantBase::Parent(parent) => Some(self.value(parent)),
        }
    }

    fn constant(&self, scope: Option<Expr>, name: &str) -> Expr {
        self.note_constant(name);
        if scope.is_none() && self.unit.setting.is_some_and(|setting| setting != Setting::Here) {
            return self.runtime("lexical_constant", [self.scope(), self.symbol(name)]);
        }
        self.make(Kind::Constant { scope: scope.map(Box::new), name: self.name(name) })
    }

    /// `@@name`
    fn class_variable(&self, name: &str) -> Expr {
        self.runtime("class_variable", [self.scope(), self.symbol(name)])
    }
}
