//! `eval` and its kin.
//!
//! A string that can be guessed is compiled as a block, which is *offered* to the runtime just before the call. One
//! that a rehearsal finds is compiled as a block that takes a Binding, and is *kept* for every call. The library's
//! `eval` runs a block only if it is given that very text. So a wrong guess at the text gives an error, never other
//! code, and a program's own method called `eval` is left alone.

use solder_syntax::Options;
use solder_syntax::ast::{Call, Node, NodeKind, Span, Text};

use super::bindings::BINDING;
use super::build::listed;
use super::guesses::Guess;
use super::specials::BlockStart;
use super::{Role, Translator, Unit};
use crate::discoveries::{Code, Want};
use crate::source::Lines;
use crate::stage::STAGE;
use crate::{BlockArgument, BodyId, BodyKind, Expr, Kind, Parameter, Send, Source};

/// How evaluated code relates to the code around the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// It shares the variables and the lexical modules.
    Here,
    /// It shares the variables, and runs in another module.
    Module,
    /// It finds everything through the Binding that is the block's parameter.
    Binding,
}

/// See `Parfait::Features.path_of`.
const AS_GIVEN: char = '=';

/// Where a string is said to come from.
struct Origin {
    name: String,
    role: Role,
    line: i64,
}

fn is_plain_binding(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Nil)
        || matches!(&node.kind, NodeKind::Call(call) if call.name == "binding" && call.vcall)
}

impl Origin {
    /// A name that the program chose is no file's, and is marked so that it is shown as it is.
    fn marked(&self) -> String {
        let is_chosen = self.role == Role::Evaluated && !self.name.starts_with(['(', '/', AS_GIVEN]);
        if is_chosen { format!("{AS_GIVEN}{}", self.name) } else { self.name.clone() }
    }
}

impl Translator<'_, '_> {
    /// `eval(code, binding, file, line)`, `binding.eval(code, file, line)`, `class_eval` and `instance_eval`.
    pub(super) fn evaluating_call(&self, call: &Call, on_kernel: bool, span: Span) -> Option<Expr> {
        let (code, rest) = call.arguments.split_first()?;
        let (setting, place) = match (call.name.as_str(), rest) {
            _ if call.safe_navigation => return None,
            ("eval", _) if self.has_own_eval() && self.guesses(code).is_empty() => return None,
            ("eval", []) if on_kernel => (Setting::Here, rest),
            ("eval", [binding, place @ ..]) if on_kernel => {
                (if is_plain_binding(binding) { Setting::Here } else { Setting::Binding }, place)
            }
            ("eval", _) if call.receiver.as_ref().is_some_and(is_plain_binding) => (Setting::Here, rest),
            ("eval", _) => (Setting::Binding, rest),
            ("class_eval" | "module_eval" | "instance_eval", _) => (Setting::Module, rest),
            _ => return None,
        };
        let mut texts = Vec::new();
        for guess in self.guesses(code) {
            if let Guess::Text(text) = guess
                && !texts.contains(&text)
            {
                texts.push(text);
            }
        }
        // Code that asks where it is cannot be compiled without knowing.
        if place.iter().any(|part| part.kind != NodeKind::Nil && self.guesses(part).is_empty()) {
            texts.retain(|text| {
                !["__FILE__", "__LINE__", "__dir__"]
                    .iter()
                    .any(|word| String::from_utf8_lossy(&text.bytes).contains(word))
            });
        }
        let is_literal =
            !texts.is_empty() && self.known_text(code).is_some() || matches!(code.kind, NodeKind::String(_));
        if texts.is_empty() {
            let warning = (!self.is_foreign() && (on_kernel || call.name != "eval")).then(|| {
                let message = format!("this `{}` will raise: its string is only known at run time", call.name);
                self.warning(span, &message)
                    .with_help("the executable holds no compiler; use a block or `define_method`")
            });
            self.leave_open(Want::Code, warning);
            if let NodeKind::InstanceVariableRead(name) = &code.kind {
                let variable = self.variable_here(name);
                self.state.loader.borrow_mut().findings.evaluated_variables.insert(variable);
            }
        } else if !is_literal {
            self.leave_open(Want::Other, None);
        }
        let mut steps = Vec::new();
        let mut receiver = self.receiver(call);
        let receiver = self.hoist(&mut receiver, &mut steps);
        let mut arguments = self.arguments(&call.arguments);
        self.hoist_arguments(&mut arguments, &mut steps);
        steps.push(self.runtime("withdraw_code", []));
        if (texts.is_empty() || !is_literal) && (on_kernel || setting != Setting::Binding) {
            steps.push(self.runtime("offer_binding", [self.binding()]));
        }
        for text in &texts {
            let block = self.evaluated(text, setting, &self.origin(place), &[]);
            let doubtful = (setting == Setting::Binding).then(|| self.doubtful_names());
            if setting == Setting::Binding && !self.state.loader.borrow().doubtful.is_empty() {
                self.leave_open(Want::Other, None);
            }
            let operands = [self.string_literal(text, true), doubtful.unwrap_or_else(|| self.nil())];
            steps.push(self.keep(self.runtime("offer_code", operands), block));
        }
        let block = self.block_argument(call.block.as_ref(), &call.arguments, BlockStart::Plain);
        let send = Send { block, ..self.plain_send(self.read(&receiver), &call.name, arguments) };
        Some(self.after(steps, self.send_of(send)))
    }

    /// An interpreter's `eval` must not pay for a Binding. A library's calls do not mean that one.
    fn has_own_eval(&self) -> bool {
        self.is_redefined("eval") && (!self.is_foreign() || self.source_mentions("def eval("))
    }

    fn keep(&self, offer: Expr, block: BodyId) -> Expr {
        let block = Some(BlockArgument::Literal(block));
        self.make(Kind::Send(Box::new(Send { block, ..self.plain_send(offer, "keep", listed(Vec::new())) })))
    }

    pub(super) fn symbols(&self, names: &[String]) -> Expr {
        self.array_of(names.iter().map(|name| self.symbol(name.trim_matches(['<', '>']))))
    }

    fn doubtful_names(&self) -> Expr {
        self.symbols(&self.state.loader.borrow().doubtful)
    }

    /// Gives the runtime the block for a string that a rehearsal found.
    pub(super) fn keep_code(&self, code: &Code) -> Expr {
        let text = Text { bytes: code.text.clone(), forced_utf8: false };
        let role = if code.real_path.is_some() { Role::Loaded } else { Role::Evaluated };
        let origin = Origin { name: code.file.clone(), role, line: code.line };
        let block = self.evaluated(&text, Setting::Binding, &origin, &code.locals);
        let place = self.array_of([self.frozen_string(&origin.marked()), self.integer(code.line)]);
        let operands = [self.string_literal(&text, true), self.doubtful_names(), self.symbols(&code.locals), place];
        self.keep(self.runtime("keep_code", operands), block)
    }

    fn variable_here(&self, name: &str) -> (String, String) {
        (self.state.sol.borrow().file(self.unit.file).path.clone(), name.to_owned())
    }

    /// A rehearsal may not get to the `eval` of an instance variable, so it is shown what is put in one.
    pub(super) fn watched_for_code(&self, name: &str, value: Expr) -> Expr {
        let is_watched = {
            let loader = self.state.loader.borrow();
            let variables = &loader.findings.evaluated_variables;
            loader.rehearses() && !variables.is_empty() && variables.contains(&self.variable_here(name))
        };
        if is_watched { self.runtime("foresee_code", [value]) } else { value }
    }

    /// Whether a literal in a string of code holds the application's folder, as the rehearsal saw that.
    pub(super) fn names_stage(&self, text: &Text) -> bool {
        self.unit.setting.is_some() && text.bytes.windows(STAGE.len()).any(|part| part == STAGE.as_bytes())
    }

    /// `name -1` and its kin are no calls if the name is a variable.
    pub(super) fn note_command(&self, call: &Call) {
        if self.unit.setting.is_some() && call.receiver.is_none() && !call.parenthesized && !call.vcall {
            let rest = self.unit.source.bytes.get(call.message_offset as usize + call.name.len()..).unwrap_or_default();
            if rest.trim_ascii_start().first().is_some_and(|sign| b"-+*&[/%<?:".contains(sign)) {
                self.doubt(&call.name, self.belongs_to_binding(&call.name));
            }
        }
    }

    /// A block's own variable, other than a parameter, is the Binding's if that has one of its name.
    pub(super) fn note_block_locals(&self, locals: &[String]) {
        if self.unit.setting.is_some() && self.belongs_to_binding("") {
            let own = self.frame(|frame| frame.parameters.clone());
            let gathering = [own.rest, own.keyword_rest, own.block].into_iter().flatten();
            let plain = [own.required, own.optional, own.post].into_iter().flatten().chain(gathering);
            let indices: Vec<u32> = plain.map(|it| it.index).chain(own.keywords.iter().map(|it| it.index)).collect();
            (0..).zip(locals).for_each(|(index, name)| self.doubt(name, !indices.contains(&index)));
        }
    }

    fn doubt(&self, name: &str, is_doubtful: bool) {
        let doubtful = &mut self.state.loader.borrow_mut().doubtful;
        if is_doubtful && !doubtful.iter().any(|other| other == name) {
            doubtful.push(name.to_owned());
        }
    }

    pub(super) fn source_mentions(&self, word: &str) -> bool {
        self.unit.source.bytes.windows(word.len()).any(|window| window == word.as_bytes())
    }

    /// `place` is the file and line arguments.
    fn origin(&self, place: &[Node]) -> Origin {
        let own_name = self.state.sol.borrow().file(self.unit.file).path.clone();
        let guess = |index: usize| self.guesses(place.get(index)?).pop();
        let (name, role) = match guess(0) {
            Some(Guess::Path(_)) => {
                (own_name, if self.unit.role == Role::Evaluated { Role::Evaluated } else { Role::Loaded })
            }
            Some(Guess::Text(name)) => (String::from_utf8_lossy(&name.bytes).into_owned(), Role::Evaluated),
            _ => (format!("(eval at {own_name}:{})", self.state.line.get()), Role::Evaluated),
        };
        Origin { name, role, line: if let Some(Guess::Integer(line)) = guess(1) { line } else { 1 } }
    }

    /// The block for a string. `bound_locals` are known to be variables of its Binding. What is wrong with the string
    /// is raised when the block runs.
    fn evaluated(&self, text: &Text, setting: Setting, origin: &Origin, bound_locals: &[String]) -> BodyId {
        let Origin { name, role, line: first_line } = origin;
        let (role, first_line) = (*role, (*first_line).clamp(-(1 << 29), 1 << 29));
        if setting == Setting::Binding {
            self.state.loader.borrow_mut().doubtful.clear();
        }
        let source = Source { path: name.clone().into(), bytes: text.bytes.clone() };
        let lines = Lines::starting_at(first_line, &source.bytes);
        let refusal = |line: u32, message: &str| {
            let operands = [self.frozen_string(&origin.marked()), self.integer(line), self.frozen_string(message)];
            self.hidden_block(0, |_| self.runtime("refuse_syntax", operands))
        };

        let locals = if setting == Setting::Binding { bound_locals.to_vec() } else { self.visible_locals() };
        let has = |sign: &&str| setting != Setting::Binding && self.home(|home| home.find(sign).is_some());
        let mut anonymous: Vec<&str> = ["*", "**", "&"].into_iter().filter(has).collect();
        anonymous.extend((anonymous.len() == 3).then_some("..."));
        let yields = setting == Setting::Binding || (setting == Setting::Here && self.in_method());
        let mut program = match solder_syntax::parse(&source.bytes, &Options { locals, anonymous, yields }) {
            Ok(program) => program,
            Err(error) => {
                // `x /2` is the start of a Regexp, unless `x` is a variable.
                let whole = String::from_utf8_lossy(&source.bytes);
                for before in whole.match_indices([' ', '\t']).map(|(at, _)| whole.split_at(at)) {
                    let name = before.0.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or("");
                    let is_new = !name.is_empty() && !bound_locals.iter().any(|local| local == name);
                    let is_sign = before.1[1..].starts_with(['/', '%', '<', '?', ':']);
                    self.doubt(name, setting == Setting::Binding && is_new && is_sign);
                }
                return refusal(lines.line_of(error.span.start), &error.message);
            }
        };
        program.encoding = program.encoding.or_else(|| self.unit.program.encoding.clone());
        let file = self.state.sol.borrow_mut().add_file(origin.marked(), false);
        let bound = setting == Setting::Binding;
        let setting = self.unit.setting.filter(|_| setting == Setting::Here).unwrap_or(setting);
        let unit = Unit { source: &source, file, lines, role, program: &program, setting: Some(setting), ..*self.unit };
        let inner = Translator { state: self.state, unit: &unit };
        inner.at(0, || inner.evaluated_block(bound))
    }

    fn evaluated_block(&self, bound: bool) -> BodyId {
        let scope = &self.unit.program.scope;
        if !bound {
            return self.body(BodyKind::Block, "", &scope.locals, || self.value(&scope.body));
        }
        self.body(BodyKind::Block, "", &[BINDING.to_owned()], || {
            self.frame(|frame| {
                frame.parameters.required = vec![Parameter { name: None, index: 0 }];
                frame.refined = true;
                frame.own_specials = true;
            });
            let declare = |name: &String| self.runtime("declare_local", [self.own_binding(), self.symbol(name)]);
            self.after(scope.locals.iter().map(declare).collect(), self.value(&scope.body))
        })
    }
}
