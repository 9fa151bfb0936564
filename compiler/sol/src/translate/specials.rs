//! Globals, among them those that belong to one call of a method: `$~` with its parts, and `$_`.
//!
//! A method that reads `$~`, itself or in its blocks, keeps it in a hidden local. A library method
//! that matches says `Matches.record(match)` (or `nil`), before each yield and before it returns.
//! Around each send that has the name of such a method, the reader clears that register and then
//! copies what it finds there; a block written on the send starts with the same copy. Methods that
//! never read `$~` pay nothing, and cannot disturb those that do. A match that is made under any
//! other name is left for its method, which claims it when it next reads `$~`: see `matches.rb`.
//!
//! `$_` is an ordinary global to the library, and is copied to a hidden local after `gets`.
//!
//! A string that is evaluated with a Binding reaches both through that.

use solder_syntax::ast::{Call, Node};

use super::Translator;
use super::bindings::BINDING;
use super::bodies::Frame;
use super::build::{is_fixed, listed};
use super::calls::is_constant;
use crate::{Arguments, BlockArgument, BodyKind, Expr, Kind, Send, Style, Variable};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Special {
    Match,
    Line,
}

impl Special {
    pub const ALL: [Special; 2] = [Special::Match, Special::Line];

    /// What a Binding's reader and writer know it by.
    pub fn index(self) -> i64 {
        -1 - self as i64
    }
}

/// What a literal block does about the special variables before its own code.
#[derive(Clone, Copy)]
pub(super) enum BlockStart {
    Plain,
    AfterMatch,
    AfterLine,
    OwnSpecials,
}

/// The methods of String, Symbol and Regexp that set `$~`, and those that can lead to them.
#[rustfmt::skip]
const MATCHING: &[&str] = &[
    "=~", "!~", "===", "~", "match", "[]", "[]=", "slice", "slice!", "scan", "sub", "sub!", "gsub", "gsub!", "index",
    "rindex", "byteindex", "byterindex", "partition", "rpartition", "start_with?", "send", "__send__", "public_send",
];
/// The methods of Enumerable that set `$~` if their argument is a Regexp.
const MATCHING_ELEMENTS: &[&str] = &["grep", "grep_v", "all?", "any?", "none?", "one?"];
const READING_LINES: &[&str] = &["gets", "readline"];

pub(super) fn is_special_global(name: &str) -> bool {
    ["$~", "$&", "$`", "$'", "$+", "$_", "$!", "$@"].contains(&name)
}

/// Whether a call's block runs as a thread or a fiber, which has special variables of its own.
pub(super) fn starts_stack(call: &Call) -> bool {
    matches!(call.name.as_str(), "new" | "start" | "fork")
        && ["Thread", "Fiber", "Ractor"].iter().any(|class| is_constant(call.receiver.as_ref(), class))
}

impl Translator<'_, '_> {
    /// The body that holds the special variables.
    fn keeper<T>(&self, look: impl FnOnce(&mut Frame) -> T) -> T {
        let mut frames = self.state.frames.borrow_mut();
        let keeps = |frame: &&mut Frame| frame.kind != BodyKind::Block || frame.own_specials;
        look(frames.iter_mut().rfind(keeps).expect("all code is in a file"))
    }

    pub(super) fn special(&self, special: Special) -> Variable {
        let name = if special == Special::Match { "$~" } else { "$_" };
        self.keeper(|keeper| {
            self.state.specials.borrow_mut().insert((keeper.id, special));
            keeper.find(name).unwrap_or_else(|| keeper.add_variable(Some(name)))
        })
    }

    fn reads(&self, special: Special) -> bool {
        self.is_kept_by_binding() || self.keeper(|keeper| self.state.specials.borrow().contains(&(keeper.id, special)))
    }

    fn is_kept_by_binding(&self) -> bool {
        self.keeper(|keeper| keeper.find(BINDING).is_some())
    }

    fn read_special(&self, special: Special) -> Expr {
        if self.is_kept_by_binding() {
            return self.runtime("bound_special", [self.own_binding(), self.integer(special.index())]);
        }
        self.local(self.special(special))
    }

    fn write_special(&self, special: Special, value: Expr) -> Expr {
        if self.is_kept_by_binding() {
            return self.runtime("set_bound_special", [self.own_binding(), self.integer(special.index()), value]);
        }
        self.set_local(self.special(special), value)
    }

    fn current_match(&self) -> Expr {
        self.write_special(Special::Match, self.runtime("claim_match", [self.read_special(Special::Match)]))
    }

    /// The steps at the start of a method. A match that an earlier call did not claim is not this one's.
    pub(super) fn start_method(&self) -> Vec<Expr> {
        self.reads(Special::Match).then(|| self.runtime("claim_match", [self.nil()])).into_iter().collect()
    }

    pub(super) fn start_block(&self, start: BlockStart) -> Vec<Expr> {
        match start {
            BlockStart::Plain => Vec::new(),
            BlockStart::AfterMatch => vec![self.take_match()],
            BlockStart::AfterLine => vec![self.take_line()],
            BlockStart::OwnSpecials => {
                self.frame(|frame| frame.own_specials = true);
                Vec::new()
            }
        }
    }

    /// `super` may reach a matching method.
    pub(super) fn before_super(&self) -> Vec<Expr> {
        self.reads(Special::Match).then(|| self.runtime("trace_matches", [self.self_value()])).into_iter().collect()
    }

    /// `$name`
    pub(super) fn global(&self, name: &str) -> Expr {
        match self.original_global(name).as_str() {
            sign @ ("$&" | "$`" | "$'" | "$+") => self.back_reference(sign.as_bytes()[1].into()),
            "$!" => self.runtime("current_error", []),
            "$@" => self.runtime("current_backtrace", []),
            "$~" => self.current_match(),
            "$_" if !self.in_library() => self.read_special(Special::Line),
            _ => self.make(Kind::Global(self.name(name))),
        }
    }

    /// `$name = value`
    pub(super) fn set_global(&self, name: &str, value: Expr) -> Expr {
        let plain = |value| self.make(Kind::SetGlobal(self.name(name), Box::new(value)));
        match self.original_global(name).as_str() {
            "$!" | "$&" | "$`" | "$'" | "$+" => {
                self.after(vec![value], self.runtime("refuse_assignment", [self.symbol(name)]))
            }
            "$@" => self.runtime("replace_current_backtrace", [value]),
            "$~" => self.write_special(Special::Match, self.runtime("checked_match", [value])),
            "$_" if !self.in_library() => plain(self.write_special(Special::Line, value)),
            _ => plain(value),
        }
    }

    /// `alias $new $old`
    pub(super) fn alias_global(&self, new: &str, old: &str) -> Expr {
        let old = self.original_global(old);
        if is_special_global(&old) {
            self.state.loader.borrow_mut().findings.special_aliases.insert(new.to_owned(), old.clone());
        }
        self.runtime("alias_global", [self.symbol(new), self.symbol(&old)])
    }

    /// An alias of a special variable holds in the whole program.
    pub(super) fn original_global(&self, name: &str) -> String {
        self.state.loader.borrow().findings.special_aliases.get(name).map_or(name, String::as_str).to_owned()
    }

    /// `$1`
    pub(super) fn numbered_reference(&self, number: u32) -> Expr {
        if number == 0 { self.nil() } else { self.runtime("match_group", [self.current_match(), self.integer(number)]) }
    }

    /// `$&`, `` $` ``, `$'` and `$+`
    pub(super) fn back_reference(&self, sign: char) -> Expr {
        match sign {
            '&' => self.runtime("match_group", [self.current_match(), self.integer(0)]),
            '`' => self.runtime("before_match", [self.current_match()]),
            '\'' => self.runtime("after_match", [self.current_match()]),
            _ => self.runtime("last_match_group", [self.current_match()]),
        }
    }

    /// `Regexp.last_match` and `Regexp.last_match(group)`
    pub(super) fn last_match(&self, group: Option<&Node>) -> Expr {
        let Some(group) = group else { return self.current_match() };
        let mut steps = Vec::new();
        let group = self.hold(self.value(group), &mut steps);
        self.after(steps, self.runtime("match_group", [self.current_match(), self.read(&group)]))
    }

    /// `/(?<name>.)/ =~ text`
    pub(super) fn match_assign(&self, call: &Node, names: &[String]) -> Expr {
        let mut steps = Vec::new();
        let result = self.hold(self.value(call), &mut steps);
        for name in names {
            let group = self.runtime("match_group", [self.current_match(), self.symbol(name)]);
            steps.push(self.write_local(name, group));
        }
        self.after(steps, self.read(&result))
    }

    /// Whether a send could set a `$~` that is read.
    pub(super) fn may_match(&self, name: &str, arguments: &Arguments) -> bool {
        if !self.reads(Special::Match) {
            return false;
        }
        let first = match arguments {
            Arguments::Listed { positional, .. } => positional.first(),
            _ => return MATCHING.contains(&name),
        };
        match name {
            "[]" | "[]=" | "slice" => first.is_some_and(|first| !is_fixed(first)),
            _ => MATCHING.contains(&name) || first.is_some() && MATCHING_ELEMENTS.contains(&name),
        }
    }

    /// `when *patterns`
    pub(super) fn any_case(&self, patterns: Expr, subject: Expr) -> Expr {
        let test = self.runtime("any_case?", [patterns, subject]);
        if !self.reads(Special::Match) {
            return test;
        }
        let mut steps = vec![self.runtime("forget_match", [])];
        let result = self.hold(test, &mut steps);
        steps.push(self.take_match());
        self.after(steps, self.read(&result))
    }

    /// Copies the register to `$~`, if the library has set it.
    pub(super) fn take_match(&self) -> Expr {
        self.write_special(Special::Match, self.runtime("take_match", [self.read_special(Special::Match)]))
    }

    fn take_line(&self) -> Expr {
        self.write_special(Special::Line, self.make(Kind::Global(self.name("$_"))))
    }

    /// Whether a call sets a `$_` that is read, before each yield.
    pub(super) fn yields_lines(&self, call: &Call) -> bool {
        call.name == "foreach"
            && ["IO", "File"].iter().any(|class| is_constant(call.receiver.as_ref(), class))
            && self.reads(Special::Line)
    }

    /// `IO.foreach` leaves `$_` as nil.
    pub(super) fn after_lines(&self, sent: Expr) -> Expr {
        let mut steps = Vec::new();
        let result = self.hold(sent, &mut steps);
        steps.push(self.take_line());
        self.after(steps, self.read(&result))
    }

    /// A send of an operator such as `===`, which may set `$~` and may be private.
    pub(super) fn matching_send(&self, receiver: Expr, name: &str, argument: Expr) -> Expr {
        if is_fixed(&receiver) {
            return self.send(receiver, name, [argument]);
        }
        let send = self.plain_send(receiver, name, listed(vec![argument]));
        self.watched_send(name, Send { style: Style::Function, ..send })
    }

    /// A send, followed by the copy of any special variable that it may set.
    pub(super) fn watched_send(&self, name: &str, mut send: Send) -> Expr {
        let mut steps = Vec::new();
        let copy = if self.may_match(name, &send.arguments) {
            // The witness tells the library's method from a program's own of the same name.
            let mut witness = self.hoist(&mut send.receiver, &mut steps);
            self.hoist_arguments(&mut send.arguments, &mut steps);
            if let Arguments::Listed { positional, .. } = &mut send.arguments
                && MATCHING_ELEMENTS.contains(&name)
            {
                witness = self.hoist(&mut positional[0], &mut steps);
            }
            if let Some(BlockArgument::Pass(block)) = send.block.as_mut().filter(|_| !name.contains("send")) {
                let copy = self.make(Kind::Lambda(self.hidden_block(0, |_| self.take_match())));
                let given = std::mem::replace(&mut **block, self.nil());
                **block = self.runtime("block_after", [self.read(&witness), copy, given]);
            }
            steps.push(self.runtime("forget_match", []));
            self.branch(self.runtime("matches_itself?", [self.read(&witness)]), self.take_match(), self.nil())
        } else if READING_LINES.contains(&name) && self.reads(Special::Line) {
            self.take_line()
        } else {
            return self.send_of(send);
        };
        let result = self.hold(self.send_of(send), &mut steps);
        steps.push(copy);
        self.after(steps, self.read(&result))
    }
}
