//! Random programs must do the same optimised as at `-O0`. `tests/generator` runs many more.

use solder_arm::Architecture;

use crate::solder;

trials!(; on each target: optimised_and_generic_agree);

fn optimised_and_generic_agree(target: Architecture) {
    for seed in 0..4 {
        let program = solder_generator::Program::new(seed).text();
        let [generic, optimised] = ["-O0", "-O1"].map(|level| {
            let output = solder().args(["run", level, "--target", target.name(), "-e", &program]).output().unwrap();
            assert!(output.status.success(), "seed {seed}: {}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap()
        });
        assert!(!generic.is_empty());
        assert_eq!(generic, optimised, "seed {seed}");
    }
}
