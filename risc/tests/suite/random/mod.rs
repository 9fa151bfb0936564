//! Random functions must give the same results, and leave the same memory, after the passes.
//!
//! `SOLDER_SEEDS=1000..9000` tries other seeds.

mod generator;

use std::ops::Range;

use solder_parfait::Layout;
use solder_parfait::layout::{NIL, small_integer};
use solder_risc::file_test::for_layout;
use solder_risc::interpreter::Interpreter;
use solder_risc::passes::{Options, PASSES, optimise};
use solder_risc::{Function, FunctionId, Runtime, text};

use self::generator::{Generator, Random};

const SUPPORT: &str = include_str!("support.risc");

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("SOLDER_SEEDS") else { return 0..400 };
    let (first, end) = seeds.split_once("..").expect("SOLDER_SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn passes_keep_behaviour_on_32_bits() {
    passes_keep_behaviour(Layout::BITS_32);
}

#[test]
fn passes_keep_behaviour_on_64_bits() {
    passes_keep_behaviour(Layout::BITS_64);
}

/// Each seed runs the whole optimiser, and then again without some of its passes.
fn passes_keep_behaviour(layout: Layout) {
    let mut program = text::parse_for(layout, &for_layout(SUPPORT, layout)).unwrap();
    let (float_type, message_type_type) = (program.object_or_type("Float"), program.object_or_type("MessageType"));
    let named = |name| program.function_named(name).unwrap();
    let (start, refill, stack_overflow) = (named("start"), named("refill"), named("start"));
    let runtime = Runtime { layout, float_type, message_type_type, start, refill, stack_overflow };
    let (subject, observe) = (named("subject"), named("observe"));

    for seed in seeds() {
        let original = Generator::function(&program, seed);
        let mut random = Random::new(seed);
        let most = layout.small_max();
        let inputs = [0, 1, 5, -3, most / 2 + 1, -most - 1, most].map(small_integer);
        let inputs = [&inputs[..], &[NIL, program.object_named("shared").unwrap().bits()]].concat();
        let mut calls = vec![[small_integer(3), small_integer(4)]];
        calls.extend((0..4).map(|_| [random.pick(&inputs), random.pick(&inputs)]));
        let results = |function: &Function| {
            let source = |id: FunctionId| if id == subject { function } else { &program.functions[id.index()] }.clone();
            let mut interpreter = Interpreter::new(&program.image, &runtime, program.functions.len(), Box::new(source));
            calls.iter().map(|call| interpreter.call(observe, call).map_err(|it| it.to_string())).collect::<Vec<_>>()
        };
        let expected = results(&original);
        assert!(expected.iter().all(Result::is_ok), "seed {seed} faults: {expected:?}\n{original}");

        for skip in [Vec::new(), (0..2).map(|_| PASSES[random.below(PASSES.len())].name.to_owned()).collect()] {
            let mut options = Options { verify: true, ..Options::default() };
            options.skip.extend(skip);
            let mut function = original.clone();
            optimise(&mut function, &runtime, &options);
            let [before, after] = [&original, &function].map(|function| || text::print(function, &program));
            assert_eq!(
                results(&function),
                expected,
                "seed {seed}, without {:?}\n{}{}",
                options.skip,
                before(),
                after()
            );
        }
    }
}
