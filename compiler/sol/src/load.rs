//! Finds the files of a program, and has each translated once.
//!
//! Invariant: no path of the build machine reaches Sol, except with `Search::in_place`. A file of the application is named relative
//! to the main file's folder, and one found on the load path elsewhere lies under `VIRTUAL_ROOT`.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::translate::{Role, translate_file};
use crate::{BodyId, Diagnostic, File, FileId, Severity, Sol, Source};

const VIRTUAL_ROOT: &str = "/solder/lib";
/// Where the built-in libraries seem to lie. It is the last folder of the load path.
pub const BUILT_IN_ROOT: &str = "/solder/stdlib";

type Reader = fn(&Path) -> Option<Vec<u8>>;

/// Where a program's files come from.
#[derive(Clone, Default)]
pub struct Search {
    pub include_dirs: Vec<PathBuf>,
    /// Files for a `require` or `load` whose name is computed.
    pub extra_files: Vec<PathBuf>,
    /// Gives the source of a built-in library's file, such as `json.rb`.
    pub built_in: Option<Reader>,
    /// The executable is run at once and thrown away, so `__FILE__` and `__dir__` lead to the source.
    pub in_place: bool,
}

pub struct Program {
    pub main: BodyId,
    pub warnings: Vec<Diagnostic>,
    /// The files that it was read from.
    pub sources: Vec<(FileId, Source)>,
}

impl Program {
    /// Renders a diagnostic, quoting its line if that is in one of the program's files.
    pub fn render(&self, sol: &Sol, diagnostic: &Diagnostic) -> String {
        match self.sources.iter().find(|(file, _)| *file == diagnostic.file) {
            Some((_, source)) => diagnostic.clone().quoting(source).render(sol),
            None => diagnostic.render(sol),
        }
    }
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
}

#[derive(Clone, Default)]
pub(crate) struct Loader {
    root: PathBuf,
    pub search: Search,
    pub load_path: Vec<PathBuf>,
    pub found: Vec<Found>,
    pub findings: Findings,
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
    /// Pathname is a core class, but is compiled from a built-in library, and only for a program that names it.
    pub names_pathname: bool,
    /// The methods that `refine` blocks define, and whether any of them does more than that.
    pub refined_names: std::collections::BTreeSet<String>,
    pub refines_any_name: bool,
}

impl Loader {
    /// The file that `require` or `load` means by a name. An absolute name stands for itself.
    pub fn find(&self, name: &Path, add_extension: bool) -> Option<PathBuf> {
        let mut name = name.as_os_str().to_owned();
        if add_extension && Path::new(&name).extension().is_none_or(|extension| extension != "rb") {
            name.push(".rb");
        }
        let name = Path::new(&name);
        let direct = name.is_absolute() || name.starts_with(".") || name.starts_with("..");
        let folders = self.load_path.iter().map(PathBuf::as_path).chain([Path::new(BUILT_IN_ROOT)]);
        let on_load_path = folders.filter(|_| !direct).map(|folder| folder.join(name));
        let beside_main = (direct || !add_extension).then(|| self.root.join(name));
        on_load_path.chain(beside_main).map(|path| normalize(&path)).find_map(|path| match self.built_in(&path) {
            Some(_) => Some(path),
            None => path.canonicalize().ok().filter(|path| path.is_file()),
        })
    }

    fn built_in(&self, path: &Path) -> Option<Vec<u8>> {
        self.search.built_in?(path.strip_prefix(BUILT_IN_ROOT).ok()?)
    }

    /// The folder that `__FILE__` starts from, unless that is the executable's.
    pub fn run_folder(&self) -> Option<String> {
        self.search.in_place.then(|| self.root.to_string_lossy().into_owned())
    }

    /// What `$LOAD_PATH` starts as.
    pub fn named_load_path(&self) -> Vec<String> {
        let own = self.load_path.iter().filter(|folder| self.search.in_place || folder.starts_with(&self.root));
        own.map(|folder| self.name_of(folder)).chain([VIRTUAL_ROOT, BUILT_IN_ROOT].map(String::from)).collect()
    }

    /// A relative path is taken from the main file's folder.
    pub fn resolve(&self, path: &str) -> PathBuf {
        normalize(&self.root.join(path))
    }

    pub fn name_of(&self, real_path: &Path) -> String {
        let library = self.load_path.iter().find_map(|folder| real_path.strip_prefix(folder.canonicalize().ok()?).ok());
        let name = match library {
            _ if real_path.starts_with(BUILT_IN_ROOT) => real_path.to_owned(),
            Some(feature) if !self.search.in_place && !real_path.starts_with(&self.root) => {
                Path::new(VIRTUAL_ROOT).join(feature)
            }
            _ => {
                let shared = self.root.components().zip(real_path.components()).take_while(|(a, b)| a == b).count();
                let up = self.root.components().skip(shared).map(|_| Component::ParentDir);
                up.chain(real_path.components().skip(shared)).collect()
            }
        };
        name.to_string_lossy().into_owned()
    }
}

/// Takes out `.` and `..` without looking at the disk, as `File.expand_path` does.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

impl Sol {
    pub fn add_library_file(&mut self, path: &str, source: &[u8]) -> Result<BodyId, Diagnostic> {
        let source = Source { path: path.into(), bytes: source.to_vec() };
        let file = self.add_file(path.to_owned(), true);
        let body = self.reserve_body(file);
        let diagnostics = translate_file(self, &mut Loader::default(), &source, &source.path, Role::Library, body);
        diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error).map_or(Ok(body), Err)
    }

    pub(crate) fn add_file(&mut self, path: String, library: bool) -> FileId {
        self.files.push(File { path, library });
        FileId(self.files.len() as u32 - 1)
    }
}

/// Translates a program and all that it loads. `Diagnostic::render` shows the errors.
pub fn load_program(sol: &mut Sol, main: &Source, search: &Search) -> Result<Program, Vec<Diagnostic>> {
    let absolute = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned());
    let real_path = absolute(&main.path);
    let mut loader = Loader {
        root: real_path.parent().unwrap_or(&real_path).to_owned(),
        load_path: search.include_dirs.iter().map(|folder| absolute(folder)).collect(),
        search: Search {
            extra_files: search.extra_files.iter().map(|file| absolute(file)).collect(),
            ..search.clone()
        },
        ..Loader::default()
    };
    let (start, body_count, file_count) = (loader.clone(), sol.bodies.len(), sol.files.len());
    let program = translate_all(sol, &mut loader, main, &real_path)?;
    if loader.findings == Findings::default() {
        return Ok(program);
    }
    // Files that were translated before a finding was made may depend on it.
    sol.bodies.truncate(body_count);
    sol.files.truncate(file_count);
    translate_all(sol, &mut Loader { findings: loader.findings, ..start }, main, &real_path)
}

fn translate_all(
    sol: &mut Sol,
    loader: &mut Loader,
    main: &Source,
    real_path: &Path,
) -> Result<Program, Vec<Diagnostic>> {
    let file = sol.add_file(loader.name_of(real_path), false);
    let body = sol.reserve_body(file);
    let mut diagnostics = translate_file(sol, loader, main, real_path, Role::Main, body);
    let mut sources = vec![(file, main.clone())];

    let mut done = 0;
    while let Some(Found { real_path, name, body, certain }) = loader.found.get(done).cloned() {
        done += 1;
        let shown = if name.starts_with('/') { real_path.clone() } else { main.path.with_file_name(&name) };
        let file = sol.body(body).file;
        match loader.built_in(&real_path).map_or_else(|| std::fs::read(&real_path), Ok) {
            Ok(bytes) => {
                let source = Source { path: shown, bytes };
                let role = if certain { Role::Loaded } else { Role::Guessed };
                diagnostics.extend(translate_file(sol, loader, &source, &real_path, role, body));
                sources.push((file, source));
            }
            Err(error) => diagnostics.push(Diagnostic::error(file, 1, format!("this file cannot be read: {error}"))),
        }
    }

    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(diagnostics);
    }
    Ok(Program { main: body, warnings: diagnostics, sources })
}
