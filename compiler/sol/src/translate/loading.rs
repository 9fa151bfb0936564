//! `require` and its kin, `__FILE__`, and the start of the main file.
//!
//! A file is found when the program is compiled, and runs when the call is reached. A `require` of a
//! known name runs the file itself. Any other call stays a send, after *offering* the library the files
//! that it is guessed to mean.

use std::path::{Path, PathBuf};

use solder_syntax::ast::{Call, Node, NodeKind, Span};

use super::guesses::Guess;
use super::{Role, Translator};
use crate::load::{BUILT_IN_ROOT, Found};
use crate::{Encoding, Expr, Kind};

/// What Ruby has loaded before a program starts.
const BUILT_IN: &[&str] = &[
    "complex",
    "enumerator",
    "fiber",
    "monitor",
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
        let (folder, given, load_path, extra_files) = {
            let loader = self.state.loader.borrow();
            (
                loader.run_folder(),
                self.unit.source.path.to_string_lossy(),
                loader.named_load_path(),
                loader.search.extra_files.clone(),
            )
        };
        let place = match folder {
            Some(folder) => [self.frozen_string(&folder), self.frozen_string(&given)],
            None => [self.nil(), self.nil()],
        };
        let lists = [format!(" {} ", BUILT_IN.join(" ")), load_path.join("\0")].map(|list| self.frozen_string(&list));
        let mut steps = vec![self.runtime("start_program", [self.file_name()].into_iter().chain(place).chain(lists))];
        steps.extend(extra_files.into_iter().map(|path| self.offer(&self.compiled(path, false))));
        steps.extend(self.keeps_bindings().then(|| self.runtime("keep_bindings", [])));
        if self.source_mentions("TOPLEVEL_BINDING") {
            steps.push(self.runtime("adopt_top_binding", [self.binding()]));
        }
        if let Some(offset) = self.unit.program.data_offset.filter(|_| self.source_mentions("DATA")) {
            let bytes = self.unit.source.bytes[offset as usize..].to_vec();
            let data = self.make(Kind::String { bytes, encoding: Encoding::Utf8, frozen: true, chilled: false });
            steps.push(self.runtime("define_data", [data]));
        }
        let pathname = {
            let loader = self.state.loader.borrow();
            loader
                .findings
                .names_pathname
                .then(|| loader.find(&Path::new(BUILT_IN_ROOT).join("pathname"), true))
                .flatten()
        };
        steps.extend(pathname.map(|path| self.require(&self.compiled(path, true))));
        steps
    }

    /// Translates a call if it loads a file that can be found now.
    pub(super) fn loading_call(&self, call: &Call, on_kernel: bool, span: Span) -> Option<Expr> {
        let argument = match (call.name.as_str(), call.arguments.as_slice()) {
            ("require" | "require_relative", [feature]) if on_kernel => feature,
            ("load", [name] | [name, _]) if on_kernel => name,
            ("autoload", [_, feature]) => feature,
            ("unshift" | "prepend" | "push" | "append" | "<<", folders) => {
                self.extend_load_path(call, folders);
                return None;
            }
            _ => return None,
        };
        let requires = call.name.starts_with("require");
        let known = self.known_text(argument);
        if call.name == "require"
            && !self.is_redefined("require")
            && known.as_ref().is_some_and(|name| BUILT_IN.contains(&name.trim_end_matches(".rb")))
        {
            return Some(self.boolean(false));
        }
        let mut names: Vec<String> = self.guesses(argument).iter().filter_map(Guess::string).collect();
        // Many classes have a `load` of their own.
        names.retain(|name| call.name != "load" || name.ends_with(".rb"));
        let files: Vec<Found> = names.iter().filter_map(|name| self.find_file(call, name, known.is_some())).collect();
        match (&files[..], known) {
            ([found], Some(_)) if requires && !self.is_redefined(&call.name) => return Some(self.require(found)),
            ([], None) if call.name != "load" => {
                let message = format!("the file for this `{}` is only known at run time", call.name);
                self.warn(
                    span,
                    &message,
                    "files are compiled in ahead of time; name those that it may need with `--with`",
                );
            }
            ([], Some(name)) if !names.is_empty() && self.state.rescue_depth.get() == 0 && call.name != "autoload" => {
                let message = format!("this will raise LoadError: there is no file for `{name}`");
                self.warn(span, &message, "name the folder that holds it with `-I`");
            }
            _ => {}
        }
        let offers: Vec<Expr> = files.iter().map(|found| self.offer(found)).collect();
        (!offers.is_empty()).then(|| self.after(offers, self.call_on(self.receiver(call), call)))
    }

    fn require(&self, found: &Found) -> Expr {
        let name = || self.frozen_string(&found.name);
        let error = self.temporary();
        let finish = self.runtime("finish_require", [name(), self.local(error)]);
        let run = self.ensure(self.make(Kind::RunFile(found.body)), error, finish);
        self.branch(self.runtime("first_require?", [name()]), self.passing(run), self.boolean(false))
    }

    /// Lets the library's own `require` and `load` run a file.
    fn offer(&self, found: &Found) -> Expr {
        let run = self.make(Kind::Lambda(self.hidden_block(0, |_| self.make(Kind::RunFile(found.body)))));
        self.runtime("offer_file", [self.frozen_string(&found.name), run])
    }

    fn find_file(&self, call: &Call, name: &str, certain: bool) -> Option<Found> {
        let path = match call.name.as_str() {
            "require_relative" => self.unit.real_path.with_file_name("").join(name),
            _ => PathBuf::from(name),
        };
        let real_path = self.state.loader.borrow().find(&path, call.name != "load")?;
        Some(self.compiled(real_path, certain))
    }

    fn compiled(&self, real_path: PathBuf, certain: bool) -> Found {
        let mut loader = self.state.loader.borrow_mut();
        if let Some(found) = loader.found.iter().find(|found| found.real_path == real_path) {
            return found.clone();
        }
        let name = loader.name_of(&real_path);
        let mut sol = self.state.sol.borrow_mut();
        let file = sol.add_file(name.clone(), false);
        let found = Found { real_path, body: sol.reserve_body(file), name, certain };
        loader.found.push(found.clone());
        found
    }

    /// `$LOAD_PATH.unshift(folder)` also tells the compiler where to look.
    fn extend_load_path(&self, call: &Call, folders: &[Node]) {
        let Some(Node { kind: NodeKind::GlobalRead(global), .. }) = &call.receiver else { return };
        if global == "$LOAD_PATH" || global == "$:" {
            let folders: Vec<String> =
                folders.iter().flat_map(|folder| self.guesses(folder)).filter_map(|folder| folder.string()).collect();
            let mut loader = self.state.loader.borrow_mut();
            let index = if matches!(call.name.as_str(), "unshift" | "prepend") { 0 } else { loader.load_path.len() };
            let folders: Vec<PathBuf> = folders.iter().map(|folder| loader.resolve(folder)).collect();
            loader.load_path.splice(index..index, folders);
        }
    }
}
