//! Where files really lie, and the names that a program knows them by.
//!
//! Invariant: no path of the build machine is part of a name, except with `Search::in_place`. A file of the application is
//! named relative to the main file's folder, and any other lies under a *mount*, in the virtual root `/solder`.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use crate::Search;
use crate::embedding::files_under;
use crate::installation::{Installation, Library};

const VIRTUAL_ROOT: &str = "/solder";
/// Where the built-in libraries seem to lie.
pub const BUILT_IN_ROOT: &str = "/solder/stdlib";
/// A library of so many source files is small enough to be compiled on the chance that it is loaded.
const FEW_FILES: usize = 16;

#[derive(Clone)]
pub(crate) struct Mount {
    pub name: PathBuf,
    pub real: PathBuf,
    pub sort: Sort,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    /// A folder of `-I` that lies outside the application's.
    Included,
    /// The folder around such a `lib`, where a gem keeps its data. No source is named by it.
    Surroundings,
    Gem,
    Ruby,
}

#[derive(Clone, Default)]
pub struct Places {
    /// The main file's folder.
    pub(crate) root: PathBuf,
    pub(crate) search: Search,
    pub(crate) mounts: Vec<Mount>,
    /// The program's own load path.
    pub(crate) folders: Vec<PathBuf>,
    installation: Rc<OnceCell<Installation>>,
    /// The indices of the installation's libraries that files have come from.
    used: BTreeSet<usize>,
}

/// Takes out `.` and `..` without looking at the disk, as `File.expand_path` does.
pub fn normalize(path: &Path) -> PathBuf {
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

pub(crate) fn absolute(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned())
}

pub(crate) fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

pub(crate) fn rebased(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
}

/// Its `json.rb` and the like are only the Ruby halves of C extensions, so the built-in libraries come before it.
fn is_rubys_own(folder: &Path) -> bool {
    folder.join("rbconfig.rb").exists() || ["English.rb", "fileutils.rb"].iter().all(|file| folder.join(file).exists())
}

impl Places {
    pub(crate) fn new(root: &Path, search: &Search) -> Places {
        let mut places = Places { root: root.into(), search: search.clone(), ..Places::default() };
        places.reset_load_path();
        places
    }

    pub(crate) fn reset_load_path(&mut self) {
        self.folders = self.search.include_dirs.iter().map(|folder| absolute(folder)).collect();
        self.folders.clone().iter().for_each(|folder| self.mount_included(folder));
    }

    pub(crate) fn mount_included(&mut self, folder: &Path) {
        let is_named = folder.starts_with(&self.root) || self.mount_of(folder).is_some();
        if self.search.in_place || is_named || !folder.is_dir() {
            return;
        }
        let around = match self.mounts.iter().filter(|mount| mount.sort == Sort::Included).count() {
            0 => PathBuf::from(VIRTUAL_ROOT),
            earlier => Path::new(VIRTUAL_ROOT).join((earlier + 1).to_string()),
        };
        self.mounts.push(Mount { name: around.join("lib"), real: folder.into(), sort: Sort::Included });
        if let Some(parent) = folder.parent().filter(|parent| folder.ends_with("lib") && parent.parent().is_some()) {
            self.mounts.push(Mount { name: around, real: parent.into(), sort: Sort::Surroundings });
        }
    }

    pub(crate) fn installation(&self) -> &Installation {
        self.installation.get_or_init(|| match self.search.asks_ruby {
            true => Installation::ask(&self.root),
            false => Installation::default(),
        })
    }

    /// The file that `require` or `load` means by a name. An absolute name stands for itself.
    pub(crate) fn find(&mut self, name: &Path, add_extension: bool) -> Option<PathBuf> {
        let name = match name.extension() {
            Some(extension) if add_extension && extension == "so" => {
                return self.file(&Path::new(BUILT_IN_ROOT).join(name.with_extension("rb")));
            }
            Some(extension) if extension == "rb" => name.to_owned(),
            _ if add_extension => name.with_added_extension("rb"),
            _ => name.to_owned(),
        };
        let beside_main = self.root.join(&name);
        if name.is_absolute() || name.starts_with(".") || name.starts_with("..") {
            return self.file(&beside_main);
        }
        let own = self.folders.iter().find_map(|folder| Some((self.file(&folder.join(&name))?, folder)));
        let built_in = self.file(&Path::new(BUILT_IN_ROOT).join(&name));
        let own = own.filter(|(_, folder)| built_in.is_none() || !is_rubys_own(folder)).map(|(file, _)| file);
        let found = own.or(built_in).or_else(|| self.file(&beside_main).filter(|_| !add_extension));
        found.or_else(|| self.find_installed(&name))
    }

    fn find_installed(&mut self, name: &Path) -> Option<PathBuf> {
        let installation = Rc::clone(&self.installation);
        self.absent_gem(name).is_none().then_some(())?;
        let libraries = &installation.get()?.libraries;
        let pinned: BTreeSet<String> = (self.used.iter().map(|&index| &libraries[index]))
            .flat_map(|used| used.needs.iter().cloned().chain([used.full_name()]))
            .collect();
        let is_pinned = |library: &Library| pinned.contains(&library.full_name());
        let is_eligible = |library: &Library| {
            is_pinned(library) || !libraries.iter().any(|other| other.name == library.name && is_pinned(other))
        };
        let (index, path) = libraries.iter().enumerate().find_map(|(index, library)| {
            let path =
                library.folders.iter().map(|folder| normalize(&folder.join(name))).find(|path| path.is_file())?;
            is_eligible(library).then_some((index, path))
        })?;
        let library = &libraries[index];
        // A Gemfile.lock may list the application itself.
        if self.used.insert(index) && !self.root.starts_with(&library.root) {
            let (sort, folder) = if library.version.is_some() { (Sort::Gem, "gems") } else { (Sort::Ruby, "ruby") };
            let name = Path::new(VIRTUAL_ROOT).join(folder).join(library.full_name());
            let name = if self.search.in_place { library.root.clone() } else { name };
            self.mounts.push(Mount { name, real: library.root.clone(), sort });
        }
        self.file(&path)
    }

    /// The name and version of the locked gem that a feature would come from, if that is not installed.
    pub(crate) fn absent_gem(&self, feature: &Path) -> Option<&(String, String)> {
        let feature = feature.with_extension("");
        let provides = |name: &str| feature.starts_with(name) || feature.starts_with(name.replace('-', "/"));
        self.installation().absent.iter().find(|(name, _)| provides(name))
    }

    /// The shared object that CRuby would load for a feature, with the gem that it is part of.
    pub(crate) fn extension(&self, feature: &Path) -> Option<(PathBuf, Option<String>)> {
        let is_bare = feature.extension().is_none_or(|extension| extension != "so");
        let name = if is_bare { feature.with_added_extension("so") } else { feature.to_owned() };
        let libraries = &self.installation().libraries;
        let folders = self.folders.iter().chain(libraries.iter().flat_map(|library| &library.folders));
        let path =
            folders.map(|folder| folder.join(&name)).chain([self.root.join(&name)]).find(|path| path.is_file())?;
        let has = |library: &&Library| library.folders.iter().any(|folder| path.starts_with(folder));
        let gem = libraries.iter().filter(|library| library.version.is_some()).find(has).map(Library::full_name);
        Some((path, gem))
    }

    /// The one path that a source file is known by, if there is such a file.
    pub(crate) fn file(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(path);
        if self.built_in(&path).is_some() {
            return Some(path);
        }
        let real = path.canonicalize().ok().filter(|path| path.is_file())?;
        // Packages link files into a library from elsewhere.
        Some(if self.mount_of(&real).is_none() && self.mount_of(&path).is_some() { path } else { real })
    }

    pub fn built_in(&self, path: &Path) -> Option<Vec<u8>> {
        self.search.built_in?(path.strip_prefix(BUILT_IN_ROOT).ok()?)
    }

    pub(crate) fn mount_of(&self, real: &Path) -> Option<&Mount> {
        let holding = self.mounts.iter().filter(|mount| mount.sort != Sort::Surroundings);
        let mount = holding.filter(|mount| real.starts_with(&mount.real)).max_by_key(|mount| &mount.real)?;
        (!real.starts_with(&self.root) || mount.real.starts_with(&self.root)).then_some(mount)
    }

    /// Whether a file is none of the user's own, so that they are not warned of what is in it.
    pub(crate) fn is_foreign(&self, real: &Path) -> bool {
        real.starts_with(BUILT_IN_ROOT) || self.mount_of(real).is_some_and(|mount| mount.sort != Sort::Included)
    }

    /// The folder of the library that a file is part of: its gem's, or else the one that its name starts with.
    pub(crate) fn library_folder(&self, real: &Path) -> Option<PathBuf> {
        let mount = self.mount_of(real)?;
        let top = relative(real, &mount.real).iter().take(1).collect::<PathBuf>().with_extension("");
        Some(if mount.sort == Sort::Gem { mount.real.clone() } else { mount.real.join(top) })
    }

    /// Whether a file costs too much to be compiled on the chance that another loads it: it is part of a large library
    /// that nothing asks for by name, or it makes the executable need the C library.
    pub(crate) fn is_burden(&self, loading: &Path, loaded: &Path) -> bool {
        let (own, other) = (self.library_folder(loading), self.library_folder(loaded));
        let libraries = || self.installation().libraries.iter();
        let gem_at = |folder: &Option<PathBuf>| libraries().find(|gem| Some(&gem.root) == folder.as_ref());
        if loaded == Path::new(BUILT_IN_ROOT).join("ffi.rb") {
            return true;
        } else if own == other || !self.is_foreign(loaded) {
            return false;
        }
        let folders = match gem_at(&other) {
            Some(_) if self.installation().lock.is_some() => return false,
            Some(gem) if gem_at(&own).is_some_and(|own| own.needs.contains(&gem.full_name())) => return false,
            Some(gem) => gem.folders.clone(),
            None => Vec::from_iter(other),
        };
        files_under(folders).iter().filter(|file| file.extension().is_some_and(|it| it == "rb")).count() > FEW_FILES
    }

    /// What `$LOAD_PATH` starts as.
    pub(crate) fn named_load_path(&self) -> Vec<String> {
        let libraries = self.used.iter().flat_map(|&index| &self.installation().libraries[index].folders);
        let (rubys, own): (Vec<_>, Vec<_>) = self.folders.iter().partition(|folder| is_rubys_own(folder));
        let built_in = PathBuf::from(BUILT_IN_ROOT);
        let all = own.into_iter().chain([&built_in]).chain(rubys).chain(libraries).filter(|folder| {
            let is_named = folder.starts_with(&self.root) || self.mount_of(folder).is_some();
            is_named || **folder == built_in || folder.is_dir()
        });
        all.map(|folder| self.name_of(folder)).collect()
    }

    /// The folder that `__FILE__` starts from, unless that is the executable's.
    pub(crate) fn run_folder(&self) -> Option<String> {
        self.search.in_place.then(|| self.root.to_string_lossy().into_owned())
    }

    /// A relative path is taken from the main file's folder.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        normalize(&self.root.join(path))
    }

    pub(crate) fn name_of(&self, real: &Path) -> String {
        let name = match self.mount_of(real) {
            _ if real.starts_with(BUILT_IN_ROOT) => real.to_owned(),
            Some(mount) => rebased(real, &mount.real, &mount.name).expect("the mount holds it"),
            None => relative(real, &self.root),
        };
        name.to_string_lossy().into_owned()
    }

    /// Every name by which the program may compute its way to a file.
    pub(crate) fn names_of(&self, real: &Path) -> Vec<String> {
        let mounted = self.mounts.iter().filter_map(|mount| rebased(real, &mount.real, &mount.name));
        let mut names: Vec<String> = mounted.map(|name| name.to_string_lossy().into_owned()).collect();
        if names.is_empty() || self.project().is_some_and(|project| real.starts_with(project)) {
            names.push(relative(real, &self.root).to_string_lossy().into_owned());
        }
        names
    }

    /// The top folder of the application, which may lie above its main file.
    pub(crate) fn project(&self) -> Option<PathBuf> {
        let is_nested = ["bin", "exe", "test", "spec"].iter().any(|name| self.root.ends_with(name));
        let marked = self.root.ancestors().find(|folder| ["Gemfile", ".git"].iter().any(|it| folder.join(it).exists()));
        let started_in = std::env::current_dir().ok();
        let candidates = [Some(&*self.root), self.root.parent().filter(|_| is_nested), marked, started_in.as_deref()];
        let holding = candidates.into_iter().flatten().filter(|folder| self.root.starts_with(folder));
        holding.filter(|folder| folder.parent().is_some()).min().map(PathBuf::from)
    }
}
