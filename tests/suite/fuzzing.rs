//! A few seeds of each fuzzer. `docs/trust.md` has the commands that run many more.

use solder_generator::damage::{Corpus, Language};

use crate::project::{Ran, SOLDER};
use crate::{in_tests, limited};

trials![the_compilers_parsers_survive, the_library_survives];

fn the_compilers_parsers_survive() {
    for corpus in [Language::Ruby, Language::Risc].map(Corpus::of) {
        let accepted = (0..2000).filter(|&seed| corpus.parse(&corpus.input(seed))).count();
        assert!((50..1500).contains(&accepted), "{accepted} of the inputs parse");
    }
}

fn the_library_survives() {
    let mut command = limited(in_tests("fuzz/run"));
    let output = Ran::from(command.env("SOLDER", SOLDER).args(["0", "30"])).output();
    assert_eq!(output.matches("30 seeds, 0 faults").count(), 6, "{output}");
}
