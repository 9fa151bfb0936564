//! What a rehearsal finds, and how it becomes part of the program: at once for the rehearsal, and for the executable
//! in a *prelude* that runs before the main file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::places::{Sort, normalize};
use crate::translate::{Job, Prelude};
use crate::{BodyId, Diagnostic, FileId, Program, Sol};

/// The name of a file, and a line.
pub type Line = (String, u32);

#[derive(Default)]
pub struct Discoveries {
    /// The real path of each file that was loaded by a computed name, by the name that it was asked for.
    pub files: BTreeMap<String, PathBuf>,
    pub code: Vec<Code>,
    /// The real path of each name that was looked at, and whether its contents were read.
    pub seen: BTreeMap<String, (PathBuf, bool)>,
    /// What `-v` tells of the run: each exception that it went on from, and how it ended.
    pub report: Vec<String>,
    /// Each exception that it went on from, with the calls in progress from the innermost.
    pub raised: Vec<(String, Vec<Line>)>,
    /// The calls that were given code or a file.
    pub served: BTreeSet<Line>,
    /// The `require` whose LoadError ended the program: its feature, and the calls in progress from the innermost.
    pub fatal: Option<(String, Vec<Line>)>,
}

/// A string that was evaluated.
#[derive(Clone, PartialEq)]
pub struct Code {
    pub text: Vec<u8>,
    /// The name of its file, and its first line.
    pub(crate) file: String,
    pub(crate) line: i64,
    /// Present if that file is one of the program's.
    pub(crate) real_path: Option<PathBuf>,
    /// The variables of the Binding that decide how it is parsed.
    pub(crate) locals: Vec<String>,
}

/// A call that loads a file.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub file: FileId,
    pub line: u32,
    /// It lies in a `begin` that has a `rescue`.
    pub rescued: bool,
    pub in_method: bool,
    /// It is a library's, and loading the library does not reach it.
    pub optional: bool,
}

/// A call whose code or file the text of the program does not tell.
#[derive(Clone)]
pub(crate) struct Open {
    pub site: Site,
    pub want: Want,
    /// What to say if the rehearsal does not serve it.
    pub warning: Option<Diagnostic>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Want {
    /// A string of which nothing is known.
    Code,
    /// This feature, which was not found.
    Missing(PathBuf),
    Other,
}

impl Program {
    pub fn needs_rehearsal(&self) -> bool {
        self.loader.rehearses()
    }

    /// Whether it has code that may be made long after it has loaded, as that of a template is.
    pub fn evaluates_late(&self) -> bool {
        self.loader.open.iter().any(|open| open.want == Want::Code)
    }

    /// The name and real path of the file that `require` or `load` means.
    pub fn find(&mut self, feature: &Path, add_extension: bool) -> Option<(String, PathBuf)> {
        let places = &mut self.loader.places;
        if feature.is_absolute() {
            let real_path = places
                .file(&places.behind(feature))
                .filter(|path| path.starts_with(feature) || places.is_visible(path))?;
            return Some((places.staged_name(feature), real_path));
        }
        let real_path = places.find(feature, add_extension)?;
        Some((places.name_of(&real_path), real_path))
    }

    /// A body that offers the runtime a file under a name.
    pub fn add_file(&mut self, sol: &mut Sol, name: &str, real_path: &Path) -> BodyId {
        let files = vec![(name.to_owned(), self.loader.compiled(sol, real_path.into(), false, None))];
        self.translate_found(sol);
        self.synthesise(sol, real_path, Job::Prelude(&Prelude { files, preloads: true, ..Prelude::default() }))
    }

    /// A body that gives the runtime the block for a string. `file` is as the rehearsal saw it, and `locals` are the
    /// variables of its Binding.
    pub fn add_code(&mut self, sol: &mut Sol, text: &[u8], file: &str, line: i64, locals: &[&str]) -> (Code, BodyId) {
        let main = &self.sources[0];
        let real_path = match main.1.path == Path::new(file) && self.places().search.in_place {
            true => Some(self.places().resolve(&sol.file(main.0).path)),
            false => file.starts_with('/').then(|| self.places().behind(&normalize(file.as_ref()))),
        };
        let is_compiled = |path: &PathBuf| {
            let name = self.places().name_of(path);
            self.sources.iter().any(|(file, _)| sol.file(*file).path == name)
        };
        let real_path = real_path.filter(is_compiled);
        let file = real_path.as_ref().map_or(file.to_owned(), |path| self.places().name_of(path));
        let mut code = Code { text: text.into(), file, line, real_path, locals: Vec::new() };
        loop {
            let body = self.keeper(sol, &code);
            let deciding = self.loader.doubtful.iter().filter(|name| locals.contains(&name.as_str()));
            let known = code.locals.len();
            code.locals.extend(deciding.cloned());
            if code.locals.len() == known {
                return (code, body);
            }
        }
    }

    pub(crate) fn add_prelude(&mut self, sol: &mut Sol, discoveries: &Discoveries) {
        let search = self.places().search.clone();
        let mut extra: Vec<PathBuf> = search.extra_files.iter().map(|path| crate::places::absolute(path)).collect();
        for feature in &search.extra_features {
            let found = self.loader.places.find(feature, true);
            let message = format!("`--with` names {}, which is neither a path nor a library", feature.display());
            self.warnings.extend(found.is_none().then(|| Diagnostic::error(self.sources[0].0, 1, message)));
            extra.extend(found);
        }
        let named = extra.into_iter().map(|path| (self.places().name_of(&path), path));
        let wanted: Vec<_> = named.chain(discoveries.files.clone()).collect();
        let mut files: Vec<_> =
            wanted.into_iter().map(|(name, path)| (name, self.loader.compiled(sol, path, false, None))).collect();
        self.translate_found(sol);
        let keepers = discoveries.code.iter().map(|code| self.keeper(sol, code)).collect();
        let wanted_too = self.loader.found.iter().filter(|found| self.loader.declined.contains(&found.real_path));
        files.extend(wanted_too.map(|found| (found.name.clone(), found.clone())));

        let mut prelude = Prelude { files, keepers, ..Prelude::default() };
        self.embed(&mut prelude, discoveries);
        if !self.loader.is_first && !search.in_place {
            self.list(&mut prelude, discoveries);
        }
        let is_installed = |mount: &crate::places::Mount| matches!(mount.sort, Sort::Gem | Sort::Ruby);
        if prelude.is_needed() || self.places().mounts.iter().any(is_installed) {
            let root = self.places().root.clone();
            let mut at_start = self.places().clone();
            at_start.reset_load_path();
            prelude.load_path = at_start.named_load_path();
            let body = self.synthesise(sol, &root, Job::Prelude(&prelude));
            self.run_first(sol, body);
        }
    }
}
