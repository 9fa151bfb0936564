//! The compiler and its executables fail cleanly, and an executable is sound.

use std::fs;

use solder_arm::Architecture;

use crate::in_tests;
use crate::project::{Project, Ran, SOLDER, assert_in_order};

trials![
    bad_input_gets_one_message,
    deep_nesting_is_refused,
    an_interrupted_build_leaves_the_old_output,
    an_executable_holds_no_path_of_this_machine,
    endless_recursion_raises,
    filling_the_memory_with_small_objects_raises,
    the_manual_and_completions_know_the_commands;
    on each target:
    no_segment_is_writable_and_executable,
    memory_stays_flat_and_goes_back,
];

fn bad_input_gets_one_message() {
    let project = Project::of("").with("folder/file.rb", "");
    fs::write(project.path("binary"), b"\x7fELF\x01\x01\x01\0\0\0\xff\xfe").unwrap();
    fs::write(project.path("wide"), b"\xff\xfep\0 \x001\0").unwrap();
    fs::File::create(project.path("huge.rb")).unwrap().set_len(300 << 20).unwrap();
    let project = project
        .with("needs_huge.rb", "require_relative 'huge'")
        .with("long.rb", &format!("'\x1b[2J{0}' ) '{0}'", "é".repeat(9000)));
    let cases: [(&[&str], &str); 11] = [
        (&["huge.rb"], "at most 256 MB"),
        (&["needs_huge.rb"], "at most 256 MB"),
        (&["/dev/zero", "-o", "out"], "at most 256 MB"),
        (&["wide", "-o", "out"], "UTF-16"),
        (&["long.rb"], "long.rb:1:9008"),
        (&["app.rb", "-o", "no/out"], "cannot write no/out: No such file or directory"),
        (&["missing.rb"], "cannot read missing.rb"),
        (&["folder"], "cannot read folder"),
        (&["binary", "-o", "out"], "a binary file"),
        (&["app.rb", "-o", "folder"], "cannot write folder"),
        (&["app.rb", "-o", "app.rb/out"], "cannot write app.rb/out"),
    ];
    for (arguments, message) in cases {
        let complaint = project.solder(&[&["build"], arguments].concat()).complaint();
        assert_in_order(&complaint, &["error: ", message]);
        assert_eq!(complaint.matches("error: ").count(), 1, "{complaint}");
        assert!(complaint.len() < 1000 && complaint.chars().all(|it| it == '\n' || !it.is_control()), "{complaint:?}");
    }
    assert_eq!(project.file_names(), ["app.rb", "binary", "folder", "huge.rb", "long.rb", "needs_huge.rb", "wide"]);
    assert_in_order(
        &project.tool("prlimit", &["--as=900000000", SOLDER, "check", "app.rb"]).complaint(),
        &["cannot reserve"],
    );
}

fn deep_nesting_is_refused() {
    for (opener, closer) in [("[", "]"), ("if a\n", "\nend"), ("a {", "}"), ("\"#{", "}\""), ("1 + ", ""), ("!", "")] {
        let project = Project::of(&format!("{}1{}", opener.repeat(50_000), closer.repeat(50_000)));
        assert_in_order(&project.solder(&["build", "app.rb"]).complaint(), &["nested too deeply"]);
    }
}

/// The limit on a file's size kills the compiler in the middle of writing.
fn an_interrupted_build_leaves_the_old_output() {
    let project = Project::of("puts 1");
    project.solder(&["build", "app.rb"]).output();
    let old = fs::read(project.path("app")).unwrap();
    let project = project.with("app.rb", "puts 2");
    assert!(!project.tool("prlimit", &["--fsize=999", "--core=0", SOLDER, "build", "app.rb"]).status.success());
    assert!(fs::read(project.path("app")).unwrap() == old);
}

fn an_executable_holds_no_path_of_this_machine() {
    let source = "require 'json'; require 'gem'; require_relative 'part'; puts __FILE__, __dir__, $LOAD_PATH, caller";
    let project = Project::of(source).with("part.rb", "p __FILE__").with("gems/gem.rb", "p __dir__");
    let [app, gems] = ["app.rb", "gems"].map(|name| project.path(name).display().to_string());
    project.solder(&["build", "-I", &gems, &app]).output();
    let executable = String::from_utf8_lossy(&fs::read(project.path("app")).unwrap()).into_owned();
    for folder in [project.path("app"), in_tests("").components().collect()] {
        assert!(!executable.contains(folder.parent().unwrap().to_str().unwrap()), "{}", folder.display());
    }
}

fn the_manual_and_completions_know_the_commands() {
    let project = Project::of("");
    project.solder(&["manual", "man"]).output();
    assert_in_order(&project.read("man/solder.1"), &[".TH solder 1", "build", "Examples"]);
    assert_in_order(&project.read("man/solder-build.1"), &["target"]);
    assert_in_order(&project.solder(&["completions", "bash"]).output(), &["--interpret", "complete -F"]);
    assert_eq!(project.solder(&["--version"]).output(), format!("solder {}\n", env!("CARGO_PKG_VERSION")));
}

fn no_segment_is_writable_and_executable(target: Architecture) {
    let project = Project::of("puts 1");
    project.solder(&["build", "--target", target.name(), "app.rb"]).output();
    let headers = project.tool("readelf", &["--wide", "--segments", "app"]).output();
    assert_in_order(&headers, &["LOAD", " R E ", "GNU_STACK", " RW "]);
    assert!(!headers.contains("WE "), "{headers}");
}

fn run_to_its_limit(target: Architecture, name: &str, arguments: &[&str]) -> Ran {
    let (project, source) = (Project::of(""), in_tests("limits").join(name));
    project.solder(&["build", "--target", target.name(), source.to_str().unwrap(), "-o", "app"]).output();
    project.tool(target.emulator().0, &[&["app"], arguments].concat())
}

fn memory_stays_flat_and_goes_back(target: Architecture) {
    let output = run_to_its_limit(target, "churn.rb", &[]).output();
    let megabytes: Vec<u32> = output.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    let [early, late, peak, after] = megabytes[..] else { panic!("{output}") };
    assert!(late < early + 15 && peak > late + 150 && after < late + 15, "{output}");
}

/// QEMU is quicker to refuse memory to a 64-bit program.
fn filling_the_memory_with_small_objects_raises() {
    let ran = run_to_its_limit(Architecture::Aarch64, "small_objects.rb", &[]);
    assert_eq!(ran.stdout, "failed to allocate memory\n".repeat(3) + "cleaned up\nat exit: NoMemoryError\n");
    assert_in_order(&ran.complaint(), &["small_objects.rb", "failed to allocate memory (NoMemoryError)"]);
}

/// A Fiber's stack is the quicker to fill. The program can also use the main one, or a Thread's.
fn endless_recursion_raises() {
    let output = run_to_its_limit(Architecture::Arm, "recursion.rb", &["fiber"]).output();
    assert_eq!(output, fs::read_to_string(in_tests("limits/recursion.out")).unwrap());
}
