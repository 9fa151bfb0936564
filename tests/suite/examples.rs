//! Each program in `examples/` prints what CRuby recorded in `tests/examples/`.

use std::fs;

use libtest_mimic::Trial;

use crate::project::Ran;
use crate::{in_tests, solder};

pub fn trials() -> Vec<Trial> {
    let paths = fs::read_dir(in_tests("../examples")).unwrap().map(|entry| entry.unwrap().path());
    let trial = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        Trial::test(format!("examples::{name}"), move || {
            let expected = fs::read_to_string(in_tests(format!("examples/{name}.out")))?;
            assert_eq!(Ran::from(solder().arg("run").arg(path)).output(), expected);
            Ok(())
        })
    };
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rb")).map(trial).collect()
}
