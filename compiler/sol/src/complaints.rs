//! Tells the user of the code and the files that neither the program's text nor its rehearsal has supplied.

use std::path::Path;

use crate::discoveries::{Discoveries, Line, Site, Want};
use crate::{Diagnostic, FileId, Program, Severity, Sol};

impl Program {
    pub(crate) fn complain(&mut self, sol: &Sol, discoveries: &Discoveries) {
        let fatal = discoveries.fatal.as_ref().and_then(|(feature, calls)| self.fatal(sol, feature, calls));
        let mut warnings = Vec::new();
        for open in &self.loader.open {
            let Site { file, line, .. } = open.site;
            let is_told = fatal.as_ref().is_some_and(|fatal| (fatal.file, fatal.line) == (file, line));
            if is_told || discoveries.served.contains(&(sol.file(file).path.clone(), line)) {
                continue;
            }
            match (&open.want, &open.warning) {
                (Want::Missing(feature), Some(marked)) => {
                    let chain: Vec<Site> =
                        std::iter::successors(Some(open.site), |site| self.loaded_at(sol, site.file)).collect();
                    if self.may_fail(sol, feature, &chain) {
                        let chain: Vec<_> = chain.iter().map(|site| (site.file, site.line)).collect();
                        warnings.push(self.explained(marked.clone(), feature, &chain));
                    }
                }
                (_, warning) => warnings.extend(warning.clone()),
            }
        }
        if discoveries.fatal.is_none() {
            warnings.extend(discoveries.raised.iter().find_map(|(error, calls)| self.unloaded(sol, error, calls)));
        }
        self.warnings.extend(warnings.into_iter().chain(fatal));
    }

    /// The files and lines of those calls that lie in the program's files.
    fn chain_of(&self, sol: &Sol, calls: &[Line]) -> Vec<(FileId, u32)> {
        let file_named =
            |name: &String| self.sources.iter().map(|(file, _)| *file).find(|&it| sol.file(it).path == *name);
        calls.iter().filter_map(|(name, line)| Some((file_named(name)?, *line))).collect()
    }

    /// A library that raised as it loaded has not shown all the code and files that it needs.
    fn unloaded(&self, sol: &Sol, error: &str, calls: &[Line]) -> Option<Diagnostic> {
        let mut chain = self.chain_of(sol, calls);
        let outermost = chain.pop()?;
        // What runs a file that was found late counts as the main file's first line.
        chain.retain(|&call| call != (self.sources[0].0, 1));
        chain.push(outermost);
        let own = chain.iter().position(|call| !self.is_foreign(sol, call.0))?;
        let (file, line) = chain[own];
        (own > 0 && self.loader.sure_lines.contains(&(file, line))).then_some(())?;
        let mut warning = Diagnostic::warning(file, line, "this library raised when the compiler rehearsed loading it")
            .quoting(self.source(file)?);
        warning.notes.push(error.into());
        Some(warning.with_help("it may fail in the executable too; if it lacks a data file, name that with `--embed`"))
    }

    fn loaded_at(&self, sol: &Sol, file: FileId) -> Option<Site> {
        self.loader.found.iter().find(|found| sol.body(found.body).file == file)?.loaded_at
    }

    fn is_foreign(&self, sol: &Sol, file: FileId) -> bool {
        let found = self.loader.found.iter().find(|found| sol.body(found.body).file == file);
        found.is_some_and(|found| self.places().is_foreign(&found.real_path))
    }

    /// Libraries are full of `require`s for other platforms and optional parts, so only one sort counts in them: that
    /// of a C extension, as they load, when the rehearsal may not have loaded them.
    fn may_fail(&self, sol: &Sol, feature: &Path, chain: &[Site]) -> bool {
        let foreign = chain.iter().take_while(|site| self.is_foreign(sol, site.file)).count();
        let (inner, outer) = chain.split_at(foreign);
        let was_loaded = outer.iter().all(|site| self.loader.sure_lines.contains(&(site.file, site.line)));
        let counts = || !was_loaded && !inner.iter().any(|site| site.in_method);
        !chain.iter().any(|site| site.rescued)
            && (inner.is_empty() || (counts() && self.places().extension(feature).is_some()))
    }

    /// It is an error if the application comes to it whatever its arguments and input are.
    fn fatal(&self, sol: &Sol, feature: &str, calls: &[Line]) -> Option<Diagnostic> {
        let mut chain = self.chain_of(sol, calls);
        let is_sure = chain.iter().all(|call| self.loader.sure_lines.contains(call) || self.is_foreign(sol, call.0));
        chain.dedup_by_key(|(file, _)| *file);
        let &(file, line) = chain.first()?;
        let source = self.source(file)?;
        let mut diagnostic = Diagnostic::warning(file, line, "").quoting(source);
        diagnostic.severity = if is_sure { Severity::Error } else { Severity::Warning };
        let feature = if feature.starts_with('/') { self.places().behind(feature.as_ref()) } else { feature.into() };
        Some(self.explained(diagnostic, &feature, &chain))
    }

    fn explained(&self, mut diagnostic: Diagnostic, feature: &Path, chain: &[(FileId, u32)]) -> Diagnostic {
        let (places, name) = (self.places(), feature.display());
        let installation = places.installation();
        let (fault, help) = match (places.extension(feature), places.absent_gem(feature)) {
            (Some((_, gem)), _) => (
                format!("`{name}` is a C extension{}", gem.map_or(String::new(), |gem| format!(" of the gem {gem}"))),
                "solder compiles only Ruby; use a pure-Ruby library in its place, or rescue LoadError and do without",
            ),
            _ if feature.is_absolute() => (format!("there is no file for `{name}`"), "check the path"),
            (_, Some((gem, version))) => {
                (format!("`{name}` is in {gem} {version}, which is locked but not installed"), "run `bundle install`")
            }
            _ => (
                format!("there is no file for `{name}`"),
                match installation.lock {
                    Some(_) => "add its gem to the Gemfile and run `bundle install`, or name its folder with `-I`",
                    None => "install its gem, or name the folder that holds it with `-I`",
                },
            ),
        };
        diagnostic.message = format!("this will raise LoadError: {fault}");
        for (file, line) in &chain[1..] {
            let source = self.source(*file);
            diagnostic.notes.extend(source.map(|source| format!("required from {}:{line}", source.path.display())));
        }
        if fault.starts_with("there") && !feature.is_absolute() {
            let gems =
                installation.lock.as_ref().map_or("its gems".into(), |it| format!("the gems of {}", it.display()));
            let searched =
                |version| format!("solder looked in `-I`, RUBYLIB, the library of Ruby {version} and {gems}");
            diagnostic.notes.extend(installation.trouble.clone().or(installation.version.as_ref().map(searched)));
        }
        diagnostic.with_help(help)
    }
}
