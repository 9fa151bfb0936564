//! `require` and its kin, and `__FILE__`.
//!
//! A file is found when the program is compiled, and runs when the call is reached. A `require` of a
//! known name runs the file itself. Any other call stays a send, after *offering* the library the files
//! that it is guessed to mean, and is left open for the rehearsal. So is a library's call that would bring in a large
//! library that it can do without.

use std::path::{Path, PathBuf};

use solder_syntax::ast::{Call, Node, NodeKind, Span};

use super::guesses::Guess;
use super::prelude::BUILT_IN;
use super::{Role, Translator};
use crate::discoveries::{Site, Want};
use crate::load::Found;
use crate::places::Sort;
use crate::{Expr, Kind};

impl Translator<'_, '_> {
    pub(super) fn file_name(&self) -> Expr {
        let path = self.state.sol.borrow().file(self.unit.file).path.clone();
        self.frozen_string(&path)
    }

    /// `__FILE__`
    pub(super) fn source_file(&self) -> Expr {
        self.note_own_path();
        self.runtime("source_file", [self.file_name()])
    }

    /// `__dir__`
    pub(super) fn source_directory(&self) -> Expr {
        self.note_own_path();
        if self.unit.role == Role::Evaluated {
            return self.runtime("evaluated_directory", [self.file_name()]);
        }
        self.runtime("source_directory", [self.file_name()])
    }

    /// A gem that asks where it is may be after its data, which the rehearsal will see it read.
    fn note_own_path(&self) {
        let mount = self.state.loader.borrow().places.mount_of(self.unit.real_path).cloned();
        let Some(mount) = mount.filter(|mount| mount.sort != Sort::Ruby) else { return };
        self.leave_open(Want::Other, None);
        self.state.loader.borrow_mut().asking_gems.extend((mount.sort == Sort::Gem).then_some(mount.real));
    }

    /// Notes the `require`s that no condition, method or `rescue` lies around.
    pub(super) fn note_sure_lines(&self, node: &Node) {
        match &node.kind {
            NodeKind::Sequence(statements) => statements.iter().for_each(|statement| self.note_sure_lines(statement)),
            NodeKind::Class { scope, .. } | NodeKind::Module { scope, .. } => self.note_sure_lines(&scope.body),
            NodeKind::Call(call) if matches!(call.name.as_str(), "require" | "require_relative" | "load") => {
                let line = self.unit.lines.line_of(call.message_offset);
                self.state.loader.borrow_mut().sure_lines.insert((self.unit.file, line));
            }
            _ => {}
        }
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
        let is_provided = |name: &str| {
            call.name == "require"
                && !(name == "pp" && self.state.loader.borrow().findings.names_pp)
                && BUILT_IN.contains(&name.trim_end_matches(".rb").trim_end_matches(".so"))
        };
        if !self.is_redefined("require") && known.as_deref().is_some_and(is_provided) {
            return Some(self.boolean(false));
        }
        let mut names: Vec<String> = self.guesses(argument).iter().filter_map(Guess::string).collect();
        // Many classes have a `load` of their own.
        names.retain(|name| call.name != "load" || name.ends_with(".rb"));
        // The installation's own `rbconfig.rb` would put the build machine's paths into the executable.
        names.retain(|name| name == "pp" || !is_provided(name));
        let site = self.loading_site(call);
        let paths: Vec<PathBuf> = names.iter().filter_map(|name| self.find_file(call, name)).collect();
        if site.optional
            && paths.iter().any(|path| self.state.loader.borrow().places.is_burden(self.unit.real_path, path))
        {
            self.state.loader.borrow_mut().declined.extend(paths);
            self.leave_open(Want::Other, None);
            return None;
        }
        let files: Vec<Found> = paths.into_iter().map(|path| self.compiled(path, known.is_some(), site)).collect();
        match (&files[..], known) {
            ([found], Some(_)) if requires && !self.is_redefined(&call.name) => return Some(self.require(found)),
            ([_], Some(_)) => {}
            // Many classes have a `load` of their own.
            ([], _) if call.name == "load" && (call.receiver.is_some() || self.is_foreign()) => {}
            ([], None) if call.name != "load" && !self.is_foreign() => {
                let warning =
                    self.warning(span, &format!("the file for this `{}` is only known at run time", call.name));
                let help = "files are compiled in ahead of time; name those that it may need with `--with`";
                self.leave_open(Want::Other, Some(warning.with_help(help)));
            }
            ([], Some(name)) if !names.is_empty() && call.name != "autoload" => {
                // A library's search for what is optional is no reason to rehearse.
                if self.state.rescue_depth.get() == 0 || !self.is_foreign() {
                    self.leave_open(Want::Missing(self.feature_path(call, &name)), Some(self.warning(span, "")));
                }
            }
            _ => self.leave_open(Want::Other, None),
        }
        let offers: Vec<Expr> = files.iter().map(|found| self.offer(found)).collect();
        (!offers.is_empty()).then(|| self.after(offers, self.call_on(self.receiver(call), call)))
    }

    pub(super) fn require(&self, found: &Found) -> Expr {
        let name = || self.frozen_string(&found.name);
        let error = self.temporary();
        let finish = self.runtime("finish_require", [name(), self.local(error)]);
        let run = self.ensure(self.make(Kind::RunFile(found.body)), error, finish);
        self.branch(self.runtime("first_require?", [name()]), self.passing(run), self.boolean(false))
    }

    /// Lets the library's own `require` and `load` run a file.
    pub(super) fn offer(&self, found: &Found) -> Expr {
        let run = self.make(Kind::Lambda(self.hidden_block(0, |_| self.make(Kind::RunFile(found.body)))));
        self.runtime("offer_file", [self.frozen_string(&found.name), run])
    }

    fn feature_path(&self, call: &Call, name: &str) -> PathBuf {
        match call.name.as_str() {
            "require_relative" => crate::normalize(&self.unit.real_path.with_file_name("").join(name)),
            _ => PathBuf::from(name),
        }
    }

    fn loading_site(&self, call: &Call) -> Site {
        let site = self.site();
        let is_here = |found: &Found| found.optional && found.real_path == self.unit.real_path;
        let is_late = site.in_method || call.name == "autoload" || self.state.loader.borrow().found.iter().any(is_here);
        Site { optional: is_late && self.is_foreign(), ..site }
    }

    fn find_file(&self, call: &Call, name: &str) -> Option<PathBuf> {
        let path = self.feature_path(call, name);
        self.state.loader.borrow_mut().places.find(&path, call.name != "load")
    }

    pub(super) fn compiled(&self, real_path: PathBuf, certain: bool, site: Site) -> Found {
        self.state.loader.borrow_mut().compiled(&mut self.state.sol.borrow_mut(), real_path, certain, Some(site))
    }

    /// `$LOAD_PATH.unshift(folder)` also tells the compiler where to look.
    fn extend_load_path(&self, call: &Call, folders: &[Node]) {
        let Some(Node { kind: NodeKind::GlobalRead(global), .. }) = &call.receiver else { return };
        if global == "$LOAD_PATH" || global == "$:" {
            let guesses: Vec<Guess> = folders.iter().flat_map(|folder| self.guesses(folder)).collect();
            let places = &mut self.state.loader.borrow_mut().places;
            let first = if matches!(call.name.as_str(), "unshift" | "prepend") { 0 } else { places.folders.len() };
            for (index, (guess, name)) in (first..).zip(guesses.iter().filter_map(|it| Some((it, it.string()?)))) {
                let folder = places.resolve(&name);
                // One that is reached from `__dir__` moves with the application.
                if !matches!(guess, Guess::Path(_)) && Path::new(&name).is_absolute() {
                    places.mount_included(&folder);
                }
                places.folders.insert(index, folder);
            }
        }
    }
}
