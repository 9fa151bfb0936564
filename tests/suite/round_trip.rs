//! The risc of every test program parses back unchanged.

use std::path::PathBuf;

use libtest_mimic::Trial;
use solder_arm::Architecture;
use solder_risc::{text, verify};

use crate::programs::ruby_files;
use crate::project::Ran;
use crate::{in_tests, solder};

pub fn trials() -> Vec<Trial> {
    let trial = |name: String, path: PathBuf, dumps: &'static [(Architecture, &'static [&'static str])]| {
        Trial::test(format!("round_trip::{name}"), move || {
            for (target, options) in dumps {
                let ran = Ran::from(solder().arg("dump").arg(&path).args(["--target", target.name()]).args(*options));
                assert!(ran.status.success() && ran.stdout.contains("fn "), "{}", ran.stderr);
                // After each pass the same function comes again, and a text may define it only once.
                match options.contains(&"all") {
                    true => ran.stdout.split_inclusive("\n}\n").for_each(|function| check(*target, function)),
                    false => check(*target, &ran.stdout),
                }
            }
            Ok(())
        })
    };
    let programs = ["programs", "workloads"].into_iter().flat_map(|folder| ruby_files(&in_tests(folder))).map(|path| {
        let name = path.strip_prefix(in_tests("")).unwrap().with_extension("").display().to_string();
        trial(name, path, &[(Architecture::Arm, &[]), (Architecture::Aarch64, &["--after", "none"])])
    });
    let example = |name: &str, dumps| trial(name.to_owned(), in_tests("../examples/mandelbrot.rb"), dumps);
    let examples = [
        example(
            "after_every_pass",
            &[(Architecture::Arm, &["--after", "all"]), (Architecture::Aarch64, &["--after", "all"])],
        ),
        example("generic_with_the_library", &[(Architecture::Arm, &["-O0", "--library", "--after", "none"])]),
    ];
    programs.chain(examples).collect()
}

/// What the parsed text prints as is the dump without its comments.
fn check(target: Architecture, dump: &str) {
    let program = text::parse_for(target.layout(), dump).unwrap();
    program.functions.iter().for_each(|function| verify(function).unwrap());
    let is_blank = |rest: &str| rest.trim().is_empty() || rest.trim_start().starts_with(';');
    let (printed, written) = (program.to_string(), Vec::from_iter(dump.lines().filter(|line| !is_blank(line))));
    assert_eq!(printed.lines().count(), written.len());
    for (printed, written) in printed.lines().zip(written) {
        assert!(written.strip_prefix(printed).is_some_and(is_blank), "{written}\ncame back as\n{printed}");
    }
}
