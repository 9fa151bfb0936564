//! Finds the files of a program, and has each translated once.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::discoveries::{Code, Discoveries, Site};
use crate::places::{Places, absolute};
use crate::translate::{Job, Role, translate_file};
use crate::{BodyId, Diagnostic, Expr, File, FileId, Kind, Severity, Sol, Source};

type Reader = fn(&Path) -> Option<Vec<u8>>;

/// Where a program's files come from.
#[derive(Clone, Default)]
pub struct Search {
    pub include_dirs: Vec<PathBuf>,
    /// Files for a `require` or `load` whose name is computed, by their absolute paths.
    pub extra_files: Vec<PathBuf>,
    /// The same, by what `require` would be given.
    pub extra_features: Vec<PathBuf>,
    /// Data files and their folders, by their absolute paths.
    pub embedded: Vec<PathBuf>,
    /// Gives the source of a built-in library's file, such as `json.rb`.
    pub built_in: Option<Reader>,
    /// What is found nowhere else is looked for where the `ruby` on the PATH would.
    pub asks_ruby: bool,
    /// The executable is run at once and thrown away, so `__FILE__` and `__dir__` lead to the source.
    pub in_place: bool,
}

pub struct Program {
    pub main: BodyId,
    pub warnings: Vec<Diagnostic>,
    /// The files that it was read from.
    pub sources: Vec<(FileId, Source)>,
    /// The data files that it holds.
    pub embedded: Vec<PathBuf>,
    pub(crate) loader: Loader,
}

/// A file that the program loads.
#[derive(Clone)]
pub(crate) struct Found {
    pub real_path: PathBuf,
    /// The name that the program knows it by.
    pub name: String,
    pub body: BodyId,
    /// The program names it in so many words.
    pub certain: bool,
    /// The first call that was seen to load it.
    pub loaded_at: Option<Site>,
    /// Only a library's methods and autoloads lead to it.
    pub optional: bool,
    translated: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Loader {
    pub places: Places,
    pub found: Vec<Found>,
    /// The files that libraries may load and that are left to the rehearsal, since each would bring much with it.
    pub declined: std::collections::BTreeSet<PathBuf>,
    pub findings: Findings,
    /// This translation is for a rehearsal, if the program needs one.
    pub is_first: bool,
    /// The calls that need a rehearsal.
    pub open: Vec<crate::discoveries::Open>,
    /// The roots of the gems that use `__FILE__` or `__dir__`.
    pub asking_gems: std::collections::BTreeSet<PathBuf>,
    /// The file and line of each `require` that is reached whenever its file runs to its end.
    pub sure_lines: FxHashSet<(FileId, u32)>,
    /// The names that the latest string of code would mean otherwise, were they variables of its Binding.
    pub doubtful: Vec<String>,
}

/// What one place in a program says about how every file must be translated.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Findings {
    /// The other names of `$~` and its kin.
    pub special_aliases: FxHashMap<String, String>,
    /// Which of the names that the compiler answers for are also names of the program's methods.
    pub redefined: FxHashSet<&'static str>,
    /// `binding` is sent to something that may be a Proc.
    pub asks_for_bindings: bool,
    /// The methods that `refine` blocks define, and whether any of them does more than that.
    pub refined_names: std::collections::BTreeSet<String>,
    pub refines_any_name: bool,
    /// The program names the classes of `pp`, which the core library's `pp` does without.
    pub names_pp: bool,
    /// Some call needs a rehearsal.
    pub is_open: bool,
    /// Some file names TOPLEVEL_BINDING, through which it sees the main file's variables.
    pub shares_top_binding: bool,
    /// The built-in libraries that CRuby has loaded at its start. Each is compiled only for a program that names it.
    pub preloaded: std::collections::BTreeSet<&'static str>,
    /// The instance variables that are evaluated, each with the name of its file.
    pub evaluated_variables: FxHashSet<(String, String)>,
}

impl Loader {
    pub fn rehearses(&self) -> bool {
        self.is_first && self.findings.is_open
    }

    pub fn compiled(&mut self, sol: &mut Sol, real_path: PathBuf, certain: bool, loaded_at: Option<Site>) -> Found {
        let optional = loaded_at.is_some_and(|site| site.optional);
        if let Some(found) = self.found.iter_mut().find(|found| found.real_path == real_path) {
            found.optional &= optional;
            return found.clone();
        }
        let name = self.places.name_of(&real_path);
        let file = sol.add_file(name.clone(), false);
        let found =
            Found { real_path, body: sol.reserve_body(file), name, certain, loaded_at, optional, translated: false };
        self.found.push(found.clone());
        found
    }

    /// The optional files come last, so that it is known by then whether they are.
    fn take_untranslated(&mut self) -> Option<Found> {
        let found = self.found.iter_mut().filter(|found| !found.translated).min_by_key(|found| found.optional)?;
        found.translated = true;
        Some(found.clone())
    }
}

impl Sol {
    pub fn add_library_file(&mut self, path: &str, source: &[u8]) -> Result<BodyId, Diagnostic> {
        let source = Source { path: path.into(), bytes: source.to_vec() };
        let file = self.add_file(path.to_owned(), true);
        let body = self.reserve_body(file);
        let job = Job::File(Role::Library);
        let diagnostics = translate_file(self, &mut Loader::default(), &source, &source.path, job, body);
        diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error).map_or(Ok(body), Err)
    }

    pub(crate) fn add_file(&mut self, path: String, library: bool) -> FileId {
        self.files.push(File { path, library });
        FileId(self.files.len() as u32 - 1)
    }
}

/// Translates a program and all that it is seen to load. `Diagnostic::render` shows the errors.
pub fn load_program(sol: &mut Sol, main: &Source, search: &Search) -> Result<Program, Vec<Diagnostic>> {
    let real_path = absolute(&main.path);
    let places = Places::new(real_path.parent().unwrap_or(&real_path), search);
    translate_all(sol, main, Loader { places, is_first: true, ..Loader::default() }, &Discoveries::default())
}

fn translate_all(
    sol: &mut Sol,
    main: &Source,
    mut start: Loader,
    discoveries: &Discoveries,
) -> Result<Program, Vec<Diagnostic>> {
    let (real_path, body_count, file_count) = (absolute(&main.path), sol.bodies.len(), sol.files.len());
    loop {
        let mut loader = start.clone();
        let file = sol.add_file(loader.places.name_of(&real_path), false);
        let body = sol.reserve_body(file);
        let warnings = translate_file(sol, &mut loader, main, &real_path, Job::File(Role::Main), body);
        let sources = vec![(file, main.clone())];
        let mut program = Program { main: body, warnings, sources, embedded: Vec::new(), loader };
        program.translate_found(sol);
        program.add_prelude(sol, discoveries);
        if program.warnings.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(program.warnings);
        }
        if program.loader.findings == start.findings {
            return Ok(program);
        }
        // Files that were translated before a finding was made may depend on it.
        sol.bodies.truncate(body_count);
        sol.files.truncate(file_count);
        start.findings = program.loader.findings;
    }
}

impl Program {
    /// Renders a diagnostic, quoting its line if that is in one of the program's files.
    pub fn render(&self, sol: &Sol, diagnostic: &Diagnostic) -> String {
        match self.source(diagnostic.file) {
            Some(source) => diagnostic.clone().quoting(source).render(sol),
            None => diagnostic.render(sol),
        }
    }

    pub(crate) fn source(&self, file: FileId) -> Option<&Source> {
        self.sources.iter().find(|(other, _)| *other == file).map(|(_, source)| source)
    }

    pub fn places(&self) -> &Places {
        &self.loader.places
    }

    /// Translates the program again, into a Sol that lacks it, with what its rehearsal found.
    pub fn with(self, sol: &mut Sol, discoveries: &Discoveries) -> Result<Program, Vec<Diagnostic>> {
        let Loader { mut places, findings, .. } = self.loader;
        places.reset_load_path();
        let mut program =
            translate_all(sol, &self.sources[0].1, Loader { places, findings, ..Loader::default() }, discoveries)?;
        program.complain(sol, discoveries);
        let failed = program.warnings.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if failed { Err(program.warnings) } else { Ok(program) }
    }

    pub(crate) fn translate_found(&mut self, sol: &mut Sol) {
        while let Some(Found { real_path, name, body, certain, .. }) = self.loader.take_untranslated() {
            let main = &self.sources[0].1.path;
            let shown = if name.starts_with('/') { real_path.clone() } else { main.with_file_name(&name) };
            let file = sol.body(body).file;
            match self
                .places()
                .built_in(&real_path)
                .map_or_else(|| Ok(Source::read(&real_path)?.bytes), std::io::Result::Ok)
            {
                Ok(bytes) => {
                    let source = Source { path: shown, bytes };
                    let job = Job::File(if certain { Role::Loaded } else { Role::Guessed });
                    self.warnings.extend(translate_file(sol, &mut self.loader, &source, &real_path, job, body));
                    self.sources.push((file, source));
                }
                Err(error) => {
                    self.warnings.push(Diagnostic::error(file, 1, format!("this file cannot be read: {error}")));
                }
            }
        }
    }

    /// A body that no file holds, and all that it loads.
    pub(crate) fn synthesise(&mut self, sol: &mut Sol, real_path: &Path, job: Job) -> BodyId {
        let body = sol.reserve_body(self.sources[0].0);
        let source = Source { path: PathBuf::new(), bytes: Vec::new() };
        self.warnings.extend(translate_file(sol, &mut self.loader, &source, real_path, job, body));
        self.translate_found(sol);
        body
    }

    /// A body that gives the runtime the block for a string.
    pub(crate) fn keeper(&mut self, sol: &mut Sol, code: &Code) -> BodyId {
        let real_path = code.real_path.clone().unwrap_or_else(|| absolute(&self.sources[0].1.path));
        self.synthesise(sol, &real_path, Job::Code(code))
    }

    /// Runs a body right after the first step of the main file, which starts the program.
    pub(crate) fn run_first(&self, sol: &mut Sol, body: BodyId) {
        let mut code = Expr::clone(&sol.body(self.main).code);
        if let Kind::Sequence(steps) = &mut code.kind {
            steps.insert(1, Expr { id: sol.expression_count, line: 1, kind: Kind::RunFile(body) });
            sol.expression_count += 1;
        }
        sol.bodies[self.main.0 as usize].code = code.into();
    }
}
