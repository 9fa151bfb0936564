//! The steps that run before a program's own.

use std::collections::BTreeSet;
use std::path::Path;

use super::Translator;
use crate::load::Found;
use crate::places::BUILT_IN_ROOT;
use crate::{BodyId, Encoding, Expr, Kind};

/// What Ruby has loaded before a program starts.
pub(super) const BUILT_IN: &[&str] = &[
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

/// What is known only once all files have been found.
#[derive(Default)]
pub(crate) struct Prelude {
    /// A file that a rehearsal finds may be the first to name a library that CRuby starts with.
    pub preloads: bool,
    pub load_path: Vec<String>,
    /// Each file to offer, and the name that it is asked for by.
    pub files: Vec<(String, Found)>,
    /// The bodies that keep the blocks for strings.
    pub keepers: Vec<BodyId>,
    /// The names and the contents of each embedded file.
    pub data: Vec<(Vec<String>, Vec<u8>)>,
    /// The files that are there without their contents. A folder's name ends in a slash.
    pub names: BTreeSet<String>,
}

impl Prelude {
    pub fn is_needed(&self) -> bool {
        !(self.files.is_empty() && self.keepers.is_empty() && self.data.is_empty() && self.names.is_empty())
    }
}

impl Translator<'_, '_> {
    pub(super) fn program_start(&self) -> Vec<Expr> {
        let (folder, load_path) = {
            let loader = self.state.loader.borrow();
            (loader.places.run_folder(), loader.places.named_load_path())
        };
        let place = match folder {
            Some(folder) => [self.frozen_string(&folder), self.frozen_string(&self.unit.source.path.to_string_lossy())],
            None => [self.nil(), self.nil()],
        };
        let lists = [format!(" {} ", BUILT_IN.join(" ")), load_path.join("\0")].map(|list| self.frozen_string(&list));
        let mut steps = vec![self.runtime("start_program", [self.file_name()].into_iter().chain(place).chain(lists))];
        steps.extend(self.keeps_bindings().then(|| self.runtime("keep_bindings", [])));
        if self.source_mentions("TOPLEVEL_BINDING") || self.state.loader.borrow().findings.shares_top_binding {
            steps.push(self.runtime("adopt_top_binding", [self.binding()]));
        }
        if let Some(offset) = self.unit.program.data_offset.filter(|_| self.source_mentions("DATA")) {
            let bytes = self.unit.source.bytes[offset as usize..].to_vec();
            let data = self.make(Kind::String { bytes, encoding: Encoding::Utf8, frozen: true, chilled: false });
            steps.push(self.runtime("define_data", [data]));
        }
        steps.extend(self.preloads());
        steps
    }

    fn preloads(&self) -> Vec<Expr> {
        let names = self.state.loader.borrow().findings.preloaded.clone();
        let find = |name| self.state.loader.borrow_mut().places.find(&Path::new(BUILT_IN_ROOT).join(name), true);
        names.into_iter().filter_map(find).map(|path| self.require(&self.compiled(path, true, self.site()))).collect()
    }

    pub(super) fn prelude(&self, prelude: &Prelude) -> Vec<Expr> {
        let list = |names: &mut dyn Iterator<Item = &String>| {
            self.frozen_string(&names.map(String::as_str).collect::<Vec<_>>().join("\0"))
        };
        let mut steps = if prelude.preloads { self.preloads() } else { Vec::new() };
        if !prelude.load_path.is_empty() {
            steps.push(self.runtime("set_load_path", [list(&mut prelude.load_path.iter())]));
        }
        if !prelude.names.is_empty() {
            steps.push(self.runtime("embed_file", [list(&mut prelude.names.iter()), self.nil()]));
        }
        for (names, bytes) in &prelude.data {
            let contents = self.make(Kind::String {
                bytes: bytes.clone(),
                encoding: Encoding::Binary,
                frozen: true,
                chilled: false,
            });
            steps.push(self.runtime("embed_file", [list(&mut names.iter()), contents]));
        }
        for (name, found) in &prelude.files {
            steps.push(self.offer(found));
            let names = [name, &found.name].map(|name| self.frozen_string(name));
            steps.extend((*name != found.name).then(|| self.runtime("alias_file", names)));
        }
        steps.extend(prelude.keepers.iter().map(|&body| self.make(Kind::RunFile(body))));
        steps
    }
}
