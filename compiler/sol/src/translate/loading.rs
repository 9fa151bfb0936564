//! `require` and its kin, `__FILE__`, and the start of the main file.
//!
//! A file is found when the program is compiled, and runs when the call is reached. A call whose
//! file is not found stays a send, which raises LoadError.

use std::path::{Path, PathBuf};

use solder_syntax::ast::{Call, Node, NodeKind, Span, StringPart};

use super::calls::is_constant;
use super::{Role, Translator};
use crate::load::{Found, normalize};
use crate::{BodyId, Encoding, Expr, Kind};

/// What Ruby has loaded before a program starts.
const BUILT_IN: &[&str] = &[
    "complex",
    "enumerator",
    "fiber",
    "pp",
    "rational",
    "rbconfig",
    "rbconfig/sizeof",
    "ruby2_keywords",
    "set",
    "thread",
];

impl Translator<'_, '_> {
    pub(super) fn file_name(&self) -> Expr {
        let path = self.state.sol.borrow().file(self.unit.file).path.clone();
        self.frozen_string(&path)
    }

    /// `__FILE__`
    pub(super) fn source_file(&self) -> Expr {
        if self.unit.role == Role::Evaluated {
            return self.send(self.file_name(), "dup", []);
        }
        self.runtime("source_file", [self.file_name()])
    }

    /// `__dir__`
    pub(super) fn source_directory(&self) -> Expr {
        if self.unit.role == Role::Evaluated {
            return self.runtime("evaluated_directory", [self.file_name()]);
        }
        self.runtime("source_directory", [self.file_name()])
    }

    pub(super) fn program_start(&self) -> Vec<Expr> {
        let folder =
            self.state.loader.borrow().run_folder().map_or_else(|| self.nil(), |path| self.frozen_string(&path));
        let built_in = self.frozen_string(&format!(" {} ", BUILT_IN.join(" ")));
        let mut steps = vec![self.runtime("start_program", [self.file_name(), folder, built_in])];
        if self.source_mentions("TOPLEVEL_BINDING") {
            steps.push(self.runtime("adopt_top_binding", [self.binding()]));
        }
        if let Some(offset) = self.unit.program.data_offset.filter(|_| self.source_mentions("DATA")) {
            let bytes = self.unit.source.bytes[offset as usize..].to_vec();
            let data = self.make(Kind::String { bytes, encoding: Encoding::Utf8, frozen: true });
            steps.push(self.runtime("define_data", [data]));
        }
        steps
    }

    /// Translates a call if it loads a file that can be found now.
    pub(super) fn loading_call(&self, call: &Call, on_kernel: bool, span: Span) -> Option<Expr> {
        match (call.name.as_str(), call.arguments.as_slice()) {
            ("require" | "require_relative", [feature]) if on_kernel => {
                if matches!(&feature.kind, NodeKind::String(_))
                    && call.name == "require"
                    && BUILT_IN.contains(&self.known_text(feature)?.trim_end_matches(".rb"))
                {
                    return Some(self.boolean(false));
                }
                let found = self.find_file(call, feature, span)?;
                Some(self.require(&found))
            }
            // Many classes have a `load` of their own.
            ("load", [name]) if on_kernel && self.known_text(name)?.ends_with(".rb") => {
                let found = self.find_file(call, name, span)?;
                Some(self.unless_overridden(call, self.passing(self.make(Kind::RunFile(found.body)))))
            }
            ("autoload", [_, feature]) => {
                let found = self.find_file(call, feature, span)?;
                let loader = self.make(Kind::Lambda(self.hidden_block(0, |_| self.require(&found))));
                let offer =
                    self.runtime("offer_feature", [self.value(feature), self.frozen_string(&found.name), loader]);
                Some(self.after(vec![offer], self.call_on(self.receiver(call), call)))
            }
            ("unshift" | "prepend" | "push" | "append" | "<<", folders) => {
                self.extend_load_path(call, folders);
                None
            }
            _ => None,
        }
    }

    fn require(&self, found: &Found) -> Expr {
        let name = || self.frozen_string(&found.name);
        let error = self.temporary();
        let undo = self.branch(self.local(error), self.runtime("forget_feature", [name()]), self.nil());
        let run = self.ensure(self.make(Kind::RunFile(found.body)), error, undo);
        self.branch(self.runtime("first_require?", [name()]), self.passing(run), self.boolean(false))
    }

    fn find_file(&self, call: &Call, argument: &Node, span: Span) -> Option<Found> {
        let Some(name) = self.known_text(argument) else {
            let message = format!("the file for this `{}` is only known at run time", call.name);
            self.warn(span, &message, "files are compiled in ahead of time; name it with a literal string");
            return None;
        };
        let path = match call.name.as_str() {
            "require_relative" => self.unit.real_path.with_file_name("").join(&name),
            _ => PathBuf::from(&name),
        };
        let Some(real_path) = self.state.loader.borrow().search(&path, call.name != "load") else {
            if self.state.rescue_depth.get() == 0 && call.name != "autoload" {
                let message = format!("this will raise LoadError: there is no file for `{name}`");
                self.warn(span, &message, "name the folder that holds it with `-I`");
            }
            return None;
        };
        let mut loader = self.state.loader.borrow_mut();
        if let Some(found) = loader.found.iter().find(|found| found.real_path == real_path) {
            return Some(found.clone());
        }
        let name = loader.name_of(&real_path);
        let found = Found { real_path, body: self.reserve_file(&name), name };
        loader.found.push(found.clone());
        Some(found)
    }

    fn reserve_file(&self, name: &str) -> BodyId {
        let mut sol = self.state.sol.borrow_mut();
        let file = sol.add_file(name.to_owned(), false);
        sol.reserve_body(file)
    }

    /// `$LOAD_PATH.unshift(folder)` also tells the compiler where to look.
    fn extend_load_path(&self, call: &Call, folders: &[Node]) {
        let Some(Node { kind: NodeKind::GlobalRead(global), .. }) = &call.receiver else { return };
        if global == "$LOAD_PATH" || global == "$:" {
            let folders: Vec<String> = folders.iter().filter_map(|folder| self.known_text(folder)).collect();
            let mut loader = self.state.loader.borrow_mut();
            let index = if matches!(call.name.as_str(), "unshift" | "prepend") { 0 } else { loader.load_path.len() };
            let folders: Vec<PathBuf> = folders.iter().map(|folder| loader.resolve(folder)).collect();
            loader.load_path.splice(index..index, folders);
        }
    }

    /// The value of a path that is made of literals, `__FILE__`, `__dir__` and File's methods.
    fn known_text(&self, node: &Node) -> Option<String> {
        let text = |path: &Path| path.to_str().map(str::to_owned);
        match &node.kind {
            NodeKind::String(literal) => String::from_utf8(literal.bytes.clone()).ok(),
            NodeKind::InterpolatedString(parts) => (parts.iter())
                .map(|part| match part {
                    StringPart::Text(literal) => String::from_utf8(literal.bytes.clone()).ok(),
                    StringPart::Code(code) => self.known_text(code),
                })
                .collect(),
            NodeKind::Sequence(statements) if statements.len() == 1 => self.known_text(&statements[0]),
            NodeKind::SourceFile => text(self.unit.real_path),
            NodeKind::Call(call) => {
                let arguments: Vec<String> =
                    call.arguments.iter().map(|a| self.known_text(a)).collect::<Option<_>>()?;
                let on_file = is_constant(call.receiver.as_ref(), "File");
                match (call.name.as_str(), arguments.as_slice()) {
                    ("__dir__", []) if call.receiver.is_none() => text(self.unit.real_path.parent()?),
                    ("+", [more]) => Some(self.known_text(call.receiver.as_ref()?)? + more),
                    ("join", parts) if on_file => Some(parts.join("/")),
                    ("dirname", [path]) if on_file => text(Path::new(path).parent()?),
                    ("expand_path" | "realpath", [path, base @ ..]) if on_file && base.len() < 2 => {
                        let base = self.state.loader.borrow().resolve(base.first().map_or(".", String::as_str));
                        text(&normalize(&base.join(path)))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
