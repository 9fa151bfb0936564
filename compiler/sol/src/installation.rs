//! The libraries of the user's Ruby. That Ruby is asked for them, and only once a name is found nowhere else.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const QUESTION: &str = include_str!("installation.rb");

/// A gem, or a folder of Ruby's own load path.
pub(crate) struct Library {
    pub name: String,
    /// Only a gem has one.
    pub version: Option<String>,
    pub root: PathBuf,
    /// What it adds to the load path.
    pub folders: Vec<PathBuf>,
    /// The `full_name` of each gem that it depends on.
    pub needs: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Installation {
    /// In the order of the search. A gem's newer versions come first.
    pub libraries: Vec<Library>,
    /// The name and version of each gem that is locked and not installed.
    pub absent: Vec<(String, String)>,
    pub lock: Option<PathBuf>,
    /// Why no Ruby could be asked.
    pub trouble: Option<String>,
    pub version: Option<String>,
}

impl Library {
    pub fn full_name(&self) -> String {
        self.version.as_ref().map_or(self.name.clone(), |version| format!("{}-{version}", self.name))
    }
}

/// The nearest one at or above a folder, unless `BUNDLE_GEMFILE` names another.
pub(crate) fn lock_file(folder: &Path) -> Option<PathBuf> {
    let named = std::env::var_os("BUNDLE_GEMFILE").map(|gemfile| Path::new(&gemfile).with_added_extension("lock"));
    let near = folder.ancestors().flat_map(|folder| ["Gemfile.lock", "gems.locked"].map(|name| folder.join(name)));
    named.into_iter().chain(near).find(|path| path.is_file())?.canonicalize().ok()
}

impl Installation {
    /// `folder` is the application's, where a version manager looks for the Ruby to use.
    pub fn ask(folder: &Path) -> Installation {
        let mut installation = Installation { lock: lock_file(folder), ..Installation::default() };
        let mut ruby = Command::new("ruby");
        ruby.args(["-e", QUESTION]).args(&installation.lock).current_dir(folder).stdin(Stdio::null());
        match ruby.env_remove("RUBYLIB").env_remove("RUBYOPT").output() {
            Ok(output) if output.status.success() => {
                String::from_utf8_lossy(&output.stdout).lines().for_each(|line| installation.read(line));
            }
            Ok(output) => {
                let reason = String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
                installation.trouble = Some(format!("the `ruby` on the PATH failed to list its libraries: {reason}"));
            }
            Err(_) => installation.trouble = Some("there is no `ruby` on the PATH to take libraries from".into()),
        }
        installation
    }

    fn read(&mut self, line: &str) {
        let [sort, name, version, root, folders, needs] = line.split('\t').collect::<Vec<_>>()[..] else { return };
        let real = |path: &str| Path::new(path).canonicalize().ok();
        match sort {
            "version" => self.version = Some(version.into()),
            "absent" => self.absent.push((name.into(), version.into())),
            _ => {
                let folders: Vec<PathBuf> = folders.split_terminator('\0').filter_map(real).collect();
                self.libraries.extend(real(root).filter(|_| !folders.is_empty()).map(|root| Library {
                    name: name.into(),
                    version: (sort == "gem").then(|| version.into()),
                    root,
                    folders,
                    needs: needs.split_terminator('\0').map(String::from).collect(),
                }));
            }
        }
    }
}
