//! The programs in `tests/libraries`, on unchanged gems and on the libraries of two Rubies.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use libtest_mimic::Trial;

use crate::programs::ruby_files;
use crate::project::Ran;
use crate::{in_tests, limited, solder};

/// The programs on gems, which only Debian's Ruby has.
const ON_GEMS: &[&str] = &["chunky_png_poster", "kramdown_manual", "liquid_shop", "mustache_pages"];

static NEWEST_RUBY: LazyLock<PathBuf> = LazyLock::new(|| {
    let installed = Ran::from(&mut limited(in_tests("install-libraries")));
    assert!(installed.status.success(), "{}", installed.stderr);
    installed.stdout.trim_end().into()
});

/// Each is optimised on one Ruby, and built with `-O0` on the other if that has its library.
pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for program in ruby_files(&in_tests("libraries")) {
        let name = program.file_stem().unwrap().to_str().unwrap().to_owned();
        let second = if ON_GEMS.contains(&name.as_str()) { "debian" } else { "newest" };
        for (ruby, level) in [("debian", "-O0"), (second, "-O1")] {
            let program = program.clone();
            trials.push(crate::trial("libraries", &format!("{name}::{ruby}::{level}"), move || {
                check(&program, ruby, level)
            }));
        }
    }
    trials
}

fn check(program: &Path, ruby: &str, level: &str) {
    let newest = &*NEWEST_RUBY;
    let rubies = if ruby == "newest" { newest } else { Path::new("/usr/bin") };
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([rubies.into()].into_iter().chain(std::env::split_paths(&path))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("built");
    Ran::from(solder().args(["build", level]).arg(program).arg("-o").arg(&executable).env("PATH", path)).output();

    let record = in_tests("libraries/small").join(program.file_name().unwrap());
    let recorded = |extension| fs::read_to_string(record.with_extension(extension));
    let mut command = limited("qemu-arm");
    command.arg(&executable).args(recorded("args").unwrap().lines()).current_dir(&folder).env("LC_ALL", "C.UTF-8");
    let ran = Ran::from(&mut command);
    assert_eq!(ran.stdout, recorded("out").unwrap(), "{}", ran.stderr);
    assert_eq!(ran.status.code(), Some(recorded("status").map_or(0, |status| status.trim().parse().unwrap())));

    // So it would find no Ruby file, even on this machine.
    let bytes = String::from_utf8_lossy(&fs::read(executable).unwrap()).into_owned();
    for real in ["/usr/lib/ruby", "/usr/share/rubygems", newest.parent().unwrap().to_str().unwrap()] {
        assert!(!bytes.contains(real), "the executable names {real}");
    }
}
