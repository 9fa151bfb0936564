use std::path::Path;

use solder_parfait::Layout;
use solder_risc::file_test::{self, FileTest};
use solder_risc::interpreter::{Fault, Interpreter};
use solder_risc::text::parse;
use solder_risc::{FunctionId, Runtime};

/// Runs the first function as the program's start.
fn run(text: &str, arguments: &[&str]) -> Result<i32, Fault> {
    let mut program = parse(text).unwrap();
    let (first, float_type) = (FunctionId(0), program.object_or_type("Float"));
    let runtime = Runtime {
        layout: program.image.layout,
        float_type,
        message_type_type: float_type,
        start: first,
        refill: first,
        stack_overflow: first,
    };
    let source = Box::new(|id: FunctionId| program.functions[id.index()].clone());
    let arguments: Vec<_> = arguments.iter().map(Into::into).collect();
    Interpreter::new(&program.image, &runtime, program.functions.len(), source).run(&arguments, &["A=b".into()])
}

fn run_body(body: &str, arguments: &[&str]) -> Result<i32, Fault> {
    let inner = format!("fn inner -> word {{\nb0(stack: word):\n{}\nreturn v\n}}", body.replace('|', "\n"));
    let outer = "fn outer {\nb0(s: word):\nv: word = call inner(s) at 7\nw = syscall exit_group(v)\nunreachable\n}";
    run(&format!("{outer}\n{inner}"), arguments)
}

#[test]
fn a_program_starts_on_the_stack_that_linux_would_give_it() {
    let byte_behind = |offset| format!("text = load word raw [stack + {offset}]|v = load u8 raw [text]");
    assert_eq!(run_body("v = load word raw [stack]", &["app", "x"]).unwrap(), 2);
    assert_eq!(run_body(&byte_behind(8), &["app", "x"]).unwrap(), b'x'.into());
    assert_eq!(run_body(&byte_behind(16), &["app", "x"]).unwrap(), b'A'.into());
}

#[test]
fn system_calls_reach_the_host_and_give_negative_errors() {
    let through_a_pipe = "a = syscall pipe2(state, 0)|out = load word raw [state + 4]|in = load word raw [state]|\
        text = load word raw [stack + 4]|b = syscall write(out, text, 1)|c = syscall read(in, stack, 1)|\
        v = load u8 raw [stack]";
    assert_eq!(run_body(through_a_pipe, &["q"]).unwrap(), b'q'.into());
    assert_eq!(run_body("e = syscall write(1, 16, 1)|v = sub 0, e", &[]).unwrap(), libc::EFAULT);
    assert_eq!(run_body("e = syscall close(-1)|v = sub 0, e", &[]).unwrap(), libc::EBADF);
}

#[test]
fn a_fault_names_its_cause_and_the_chain_of_calls() {
    let unmapped = "a = syscall mmap(0, 1, 3, 0x22, -1, 0)|b = syscall munmap(a, 1)|v = load u8 raw [a] at 2";
    let cases = [
        ("v = load word slot [nil + 2] at 2", "an access at 0x8, where nothing is mapped"),
        ("w = load value slot [state + 1] at 2|v = bits w", "an access at 0x3000081, which is not aligned"),
        (unmapped, "an access at 0xb6fff000, where nothing is mapped"),
        ("v: word = call *64() at 2", "a call to 0x40, which is no function"),
        ("v = div 1, 0 at 2", "a word was divided by zero"),
        ("resume stack, 3, nil at 2|b1(v: word):", "a jump to 0x3, which is no return address or handler"),
        ("unreachable at 2|b1(v: word):", "`unreachable` was reached"),
    ];
    for (body, message) in cases {
        let described = run_body(body, &[]).unwrap_err().describe(&|_| "a.rb".into());
        assert_eq!(described, format!("{message}\n  in inner at a.rb:2\n  in outer at a.rb:7"));
    }
}

#[test]
fn endless_recursion_without_a_limit_is_a_fault() {
    let fault = run("fn f {\nb0:\nv = call f()\nreturn v\n}", &[]).unwrap_err();
    assert!(fault.message.ends_with("where there is no stack"), "{fault}");
}

#[test]
fn the_start_function_of_a_file_test_checks_its_runs() {
    for path in file_test::files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/machine")) {
        for layout in Layout::ALL {
            let test = FileTest::load(&path, layout).unwrap();
            test.check_status(test.whole.interpreter().run(&[], &[]).unwrap()).unwrap();
        }
    }
}
