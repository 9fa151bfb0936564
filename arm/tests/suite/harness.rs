//! Links risc text with a small runtime, and runs it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use solder_arm::{Architecture, Code, Executable};
use solder_parfait::Layout;
use solder_risc::text::{Program, parse};
use solder_risc::{Runtime, verify};

/// One that divides, and one that does not.
pub const PROCESSORS: [&str; 2] = ["cortex-a15", "cortex-a9"];

/// `print` writes one word. `refill` hands out one cell at a time, and spoils every register.
const RUNTIME: &str = "
fn start unchecked {
b0(stack: word):
    limit = sub stack, 400000
    store word raw [state], limit
    done: value = call main()
    never = syscall exit_group(0)
    unreachable
}
fn print {
b0(number: word):
    buffer = add state, 1024
    store word raw [buffer], number
    written = syscall write(1, buffer, 4)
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
    used = load word raw [state + 1028]
    next = add used, bytes
    store word raw [state + 1028], next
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

pub fn program(text: &str) -> (Program, Runtime) {
    let program = parse(&format!("{text}{RUNTIME}")).unwrap();
    assert_eq!(program.undefined, [""; 0]);
    let runtime = Runtime {
        layout: Layout::BITS_32,
        float_type: program.object_named("Float").unwrap(),
        message_type_type: program.object_named("MessageType").unwrap(),
        start: program.function_named("start").unwrap(),
        refill: program.function_named("refill").unwrap(),
        stack_overflow: program.function_named("stack_overflow").unwrap(),
    };
    (program, runtime)
}

pub fn link(program: &Program, runtime: &Runtime) -> Vec<u8> {
    let compile = |function| {
        verify(function).unwrap();
        Architecture::Arm.check_allocation(function, runtime).unwrap();
        Architecture::Arm.compile(function, runtime)
    };
    let codes: Vec<Code> = program.functions.iter().map(compile).collect();
    let functions: Vec<Option<&Code>> = codes.iter().map(Some).collect();
    solder_arm::link(&Executable {
        architecture: Architecture::Arm,
        functions: &functions,
        image: &program.image,
        runtime,
        files: &["main.rb".into()],
    })
}

pub fn execute(executable: &[u8], cpu: &str) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(executable).unwrap();
    file.as_file().set_permissions(PermissionsExt::from_mode(0o700)).unwrap();
    let path = file.into_temp_path();
    let output = Command::new("qemu-arm").args(["-cpu", cpu]).arg(&path).current_dir(path.parent().unwrap()).output();
    output.expect("qemu-arm is needed: qemu-scripts/set-up installs it")
}

pub fn words(bytes: &[u8]) -> Vec<i32> {
    bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
}

/// What `main` prints, which must be the same on every processor.
pub fn printed(text: &str) -> Vec<i32> {
    let (program, runtime) = program(text);
    let executable = link(&program, &runtime);
    let [new, old] = PROCESSORS.map(|cpu| execute(&executable, cpu));
    assert!(new.status.success(), "{new:?}");
    assert_eq!(new, old);
    words(&new.stdout)
}
