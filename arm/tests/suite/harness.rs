//! Links risc text with a small runtime, and runs it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use solder_arm::{Architecture, Code, Executable};
use solder_risc::file_test::for_layout;
use solder_risc::text::{Program, parse_for};
use solder_risc::{Runtime, verify};

/// The oldest that each target is for, and for `arm` one that divides besides.
pub fn processors(target: Architecture) -> &'static [&'static str] {
    match target {
        Architecture::Arm => &["cortex-a9", "cortex-a15"],
        Architecture::Armv6 => &["arm1176"],
        Architecture::Aarch64 => &["cortex-a53"],
    }
}

/// `print` writes one word. `refill` hands out one cell at a time, and spoils every register.
const RUNTIME: &str = "
fn start unchecked {
b0(stack: word):
    limit = sub stack, {400000|800000}
    store word raw [state], limit
    done: value = call main()
    never = syscall exit_group(0)
    unreachable
}
fn print {
b0(number: word):
    buffer = add state, 1024
    store word raw [buffer], number
    written = syscall write(1, buffer, {4|8})
    return nil
}
fn spoil -> word unchecked {
b0:
    spoilt: word = call ignore(-1, -1, -1, -1, -1, -1, -1, -1, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3)
    return spoilt
}
fn ignore -> word unchecked {
b0:
    return -1
}
fn refill -> word unchecked {
b0(bytes: word):
    spoilt: word = call spoil()
    used = load word raw [state + 1032]
    next = add used, bytes
    store word raw [state + 1032], next
    cells = add state, 0x500000
    cell = add cells, used
    return cell
}
fn stack_overflow unchecked {
b0:
    never = syscall exit_group(99)
    unreachable
}
fn types {
b0:
    tail_call ignore(@Float, @MessageType)
}
";

pub fn program(target: Architecture, text: &str) -> (Program, Runtime) {
    let layout = target.layout();
    let program = parse_for(layout, &for_layout(&format!("{text}{RUNTIME}"), layout)).unwrap();
    assert_eq!(program.undefined, [""; 0]);
    let runtime = Runtime {
        layout,
        float_type: program.object_named("Float").unwrap(),
        message_type_type: program.object_named("MessageType").unwrap(),
        start: program.function_named("start").unwrap(),
        refill: program.function_named("refill").unwrap(),
        stack_overflow: program.function_named("stack_overflow").unwrap(),
    };
    (program, runtime)
}

pub fn link(architecture: Architecture, program: &Program, runtime: &Runtime) -> Vec<u8> {
    let compile = |function| {
        verify(function).unwrap();
        architecture.check_allocation(function, runtime).unwrap();
        architecture.compile(function, runtime)
    };
    let codes: Vec<Code> = program.functions.iter().map(compile).collect();
    let functions: Vec<Option<&Code>> = codes.iter().map(Some).collect();
    solder_arm::link(&Executable {
        debug: None,
        dynamic: false,
        architecture,
        functions: &functions,
        image: &program.image,
        runtime,
        files: &["main.rb".into()],
    })
}

/// What it does, which must be the same on each of the target's processors.
pub fn execute(target: Architecture, executable: &[u8]) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(executable).unwrap();
    file.as_file().set_permissions(PermissionsExt::from_mode(0o700)).unwrap();
    let path = file.into_temp_path();
    let run = |cpu: &&str| {
        let mut qemu = Command::new(target.emulator().0);
        let output = qemu.args(["-cpu", cpu]).arg(&path).current_dir(path.parent().unwrap()).output();
        output.expect("QEMU is needed: qemu-scripts/set-up installs it")
    };
    processors(target)
        .iter()
        .map(run)
        .reduce(|first, other| {
            assert_eq!(first, other);
            first
        })
        .unwrap()
}

/// What `main` prints on one target.
pub fn printed(target: Architecture, text: &str) -> Vec<i64> {
    let (program, runtime) = program(target, text);
    let output = execute(target, &link(target, &program, &runtime));
    assert!(output.status.success(), "{target:?}: {output:?}");
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
    output.stdout.chunks(runtime.layout.word_bytes as usize).map(|bytes| runtime.layout.wrap(word(bytes))).collect()
}

pub fn assert_prints(text: &str, expected: &[i64]) {
    for target in Architecture::ALL {
        assert_eq!(printed(target, text), expected, "{target:?}");
    }
}
