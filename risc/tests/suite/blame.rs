use std::panic::{AssertUnwindSafe, catch_unwind};

use solder_risc::passes::{Options, optimise, simplify_tests};
use solder_risc::text::parse;
use solder_risc::{BlockId, Function, FunctionId, InternalError, Runtime, blaming};

/// What is reported when the work is given a function that jumps to a block that it does not have.
fn report(work: impl FnOnce(&mut Function, &Runtime)) -> String {
    let mut program = parse("fn f {\nb0(v: value):\njump b1\nb1:\nreturn v\n}").unwrap();
    let (first, float_type) = (FunctionId(0), program.object_or_type("Float"));
    let layout = program.image.layout;
    let runtime = Runtime {
        layout,
        float_type,
        message_type_type: float_type,
        start: first,
        refill: first,
        stack_overflow: first,
    };
    let function = &mut program.functions[0];
    function.name = "Vec3#dot".into();
    function.blocks[0].terminator.edges[0].target = BlockId(9);
    let panic = catch_unwind(AssertUnwindSafe(|| work(function, &runtime))).unwrap_err();
    panic.downcast::<InternalError>().unwrap().0
}

#[test]
fn a_pass_that_panics_is_named_with_its_method() {
    let options = Options { verify: false, ..Options::default() };
    let passes = |function: &mut Function, runtime: &Runtime| _ = optimise(function, runtime, &options);
    assert_eq!(report(passes), "internal error in pass `tidy` on Vec3#dot");
    assert_eq!(report(simplify_tests), "internal error in pass `simplify-tests` on Vec3#dot");
    let nested = report(|function, runtime| blaming("lower", function, |_| "main".into(), |it| passes(it, runtime)));
    assert_eq!(nested, "internal error in pass `tidy` on Vec3#dot");
}
