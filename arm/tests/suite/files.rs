//! The `run` lines of risc's file tests, before and after their passes.

use std::path::Path;

use solder_risc::file_test::{FileTest, files};

use crate::harness::{PROCESSORS, execute, link};

fn run(test: &FileTest) -> Result<(), String> {
    let executable = link(&test.program, &test.runtime);
    PROCESSORS.into_iter().try_for_each(|cpu| {
        let output = execute(&executable, cpu);
        test.check_status(output.status.code().ok_or_else(|| format!("{output:?}"))?)
    })
}

#[test]
fn every_run_line_holds_on_arm() {
    let mut ran = 0;
    for path in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../risc/tests/files")) {
        let mut test = FileTest::load(&path).unwrap();
        if test.has_runs() {
            let result = run(&test).and_then(|()| test.run_passes()).and_then(|()| run(&test));
            assert_eq!(result, Ok(()), "{}", path.display());
            ran += 1;
        }
    }
    assert!(ran > 0);
}
