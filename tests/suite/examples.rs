//! Each program in `examples/` prints what CRuby recorded in `tests/examples/`.

use std::fs;
use std::path::PathBuf;

use libtest_mimic::{Failed, Trial};

use crate::project::{Ran, SOLDER};
use crate::{in_tests, solder};

const SERVER: &str = "http_server.rb";

pub fn trials() -> Vec<Trial> {
    let paths = fs::read_dir(in_tests("../examples")).unwrap().map(|entry| entry.unwrap().path());
    let trial = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        Trial::test(format!("examples::{name}"), move || {
            let expected = fs::read_to_string(in_tests(format!("examples/{name}.out")))?;
            assert_eq!(Ran::from(solder().arg("run").arg(path)).output(), expected);
            Ok(())
        })
    };
    let ends = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "rb") && !path.ends_with(SERVER);
    paths.filter(ends).map(trial).chain([Trial::test("examples::http_server", server_answers_a_load)]).collect()
}

/// The load starts and stops the server, and checks each answer.
fn server_answers_a_load() -> Result<(), Failed> {
    let (mut load, server) = (solder(), in_tests("../examples").join(SERVER));
    load.arg("run").arg(in_tests("benchmark/http_load.rb")).args(["--", "50", "10000", SOLDER, "run"]);
    let report = Ran::from(load.arg(server).arg("--")).output();
    assert_eq!(report.lines().last(), Some("50 connections, 10000 requests, flat memory"));
    Ok(())
}
