//! The `run` lines of risc's file tests, before and after their passes.

use std::path::Path;

use solder_arm::Architecture;
use solder_risc::file_test::{FileTest, files};
use solder_risc::passes::PASSES;

use crate::harness::{execute, link};

fn run(target: Architecture, test: &FileTest) -> Result<(), String> {
    // The back ends rely on this one pass.
    let expand = PASSES.iter().find(|pass| pass.name == "expand").unwrap().run;
    let mut program = test.whole.program.clone();
    for function in &mut program.functions {
        expand(function, &test.whole.runtime);
    }
    let output = execute(target, &link(target, &program, &test.whole.runtime));
    test.check_status(output.status.code().ok_or_else(|| format!("{output:?}"))?)
}

#[test]
fn every_run_line_holds_on_every_target() {
    let mut ran = 0;
    for path in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../risc/tests/files")) {
        for target in Architecture::ALL {
            let mut test = FileTest::load(&path, target.layout()).unwrap();
            if test.has_runs() {
                let result = run(target, &test).and_then(|()| test.run_passes()).and_then(|()| run(target, &test));
                assert_eq!(result, Ok(()), "{} on {target:?}", path.display());
                ran += 1;
            }
        }
    }
    assert!(ran > 0);
}
