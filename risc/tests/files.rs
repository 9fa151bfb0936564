//! One test for each file under `files/`.

use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use solder_parfait::Layout;
use solder_risc::file_test::{self, FileTest};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let bless = std::env::var_os("SOLDER_BLESS").is_some();
    let trials = file_test::files(&folder).into_iter().map(|path| {
        let name = path.strip_prefix(&folder).unwrap().with_extension("").display().to_string();
        Trial::test(name, move || {
            let check = |layout: Layout| FileTest::load(&path, layout)?.check(bless);
            let blame = |layout: Layout| move |error| format!("with words of {} bits: {error}", layout.word_bits());
            Ok(Layout::ALL.into_iter().try_for_each(|layout| check(layout).map_err(blame(layout)))?)
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
