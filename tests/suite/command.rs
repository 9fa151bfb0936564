//! `build`, `run` and `check`, as a user meets them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{Project, Ran, SOLDER, assert_in_order};

trials![
    build_names_the_executable_after_the_source,
    a_failed_build_leaves_the_old_output,
    build_never_replaces_a_source,
    build_finds_files_on_the_load_path,
    a_computed_name_loads_only_what_was_compiled_in,
    what_cannot_run_is_reported_and_raises,
    calls_that_cruby_cannot_judge_work_or_say_why_not,
    the_same_source_gives_the_same_bytes_anywhere,
    an_executable_runs_on_a_core_without_a_divider,
    run_passes_on_arguments_input_and_status,
    run_passes_on_signals,
    run_finds_data_beside_the_source,
    run_falls_back_on_the_interpreter,
    run_takes_code,
    an_uncaught_exception_is_reported_as_by_cruby,
    check_reports_every_file,
    regexp_literals_become_machine_code,
];

const WAYS_TO_RUN: [&[&str]; 3] = [&["run"], &["run", "-O0"], &["run", "--interpret"]];

fn build_names_the_executable_after_the_source() {
    let project = Project::of("puts 6 * 7");
    project.solder(&["build", "app.rb"]).output();
    assert_eq!(project.file_names(), ["app", "app.rb"]);
    assert_eq!(project.tool("qemu-arm", &["app"]).output(), "42\n");
}

fn a_failed_build_leaves_the_old_output() {
    let project = Project::of("puts(").with("good.rb", "").with("app", "the old one");
    project.solder(&["build", "app.rb"]).complaint();
    assert_in_order(&project.solder(&["build", "good.rb", "-o", "no/app"]).complaint(), &["cannot write no/app"]);
    assert_in_order(&project.solder(&["build", "missing.rb"]).complaint(), &["cannot read missing.rb"]);
    assert_eq!(project.read("app"), "the old one");
    assert_eq!(project.file_names(), ["app", "app.rb", "good.rb"]);
}

fn build_never_replaces_a_source() {
    let files = [("app", "#!/usr/bin/env ruby\n"), ("bare", "1"), ("unrelated.rb", "3")];
    let project = files.iter().fold(Project::of(""), |project, (name, text)| project.with(name, text));
    symlink("app.rb", project.path("link")).unwrap();
    let outputs = ["app.rb", "./app.rb", "link", "unrelated.rb"].map(|name| vec!["app.rb", "-o", name]);
    for arguments in outputs.into_iter().chain([vec!["app.rb"], vec!["bare"]]) {
        let complaint = project.solder(&[&["build", "-O0"], &arguments[..]].concat()).complaint();
        assert_in_order(&complaint, &["is a source file"]);
    }
    files.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

fn build_finds_files_on_the_load_path() {
    let project = Project::of("require 'gadget'\nputs GADGET").with("lib/gadget.rb", "GADGET = 5");
    project.solder(&["build", "-I", "lib", "app.rb", "-o", "built"]).output();
    fs::remove_dir_all(project.path("lib")).unwrap();
    assert_eq!(project.tool("qemu-arm", &["built"]).output(), "5\n");
}

fn a_computed_name_loads_only_what_was_compiled_in() {
    let project =
        Project::of("require_relative ARGV[0]").with("plugins/a.rb", "puts :a").with("other.rb", "puts :other");
    let build = project.solder(&["build", "-O0", "--with", "plugins", "app.rb"]);
    assert_in_order(&build.stderr, &["only known at run time", "app.rb:1", "--with"]);
    fs::remove_dir_all(project.path("plugins")).unwrap();
    let load = |name| project.tool("qemu-arm", &["app", name]);
    assert_eq!(load("plugins/a").stdout, "a\n");
    assert_in_order(&load("other").stderr, &["app.rb:1", "other.rb was not compiled", "NotImplementedError"]);
    assert_in_order(&load("absent").stderr, &["app.rb:1", "cannot load such file", "LoadError"]);
}

fn what_cannot_run_is_reported_and_raises() {
    for (code, warning, error) in [
        ("eval(ARGV.join)", "only known at run time", "was not known when the program was compiled"),
        ("set_trace_func(nil)", "does not have `Kernel#set_trace_func`", "does not have Kernel#set_trace_func"),
    ] {
        let ran = Project::of(&format!("puts 1\n{code}")).solder(&["run", "-O0", "app.rb", "2"]);
        assert_eq!((ran.stdout.as_str(), ran.status.code()), ("1\n", Some(1)));
        assert_in_order(&ran.stderr, &[warning, "--> app.rb:2", "app.rb:2:in", error, "NotImplementedError"]);
    }
}

fn calls_that_cruby_cannot_judge_work_or_say_why_not() {
    let run = |code: &str| Project::of(code).solder(&["run", "-O0", "app.rb"]);
    assert_eq!(run("syscall(4, 1, +'written', 5)").stdout, "writt");
    assert_in_order(&run("TracePoint").stderr, &["app.rb:1", "TracePoint: solder does not have it", "NameError"]);
    let ambiguous = run("def place(x) = binding\np eval('x -1', place(2))");
    assert_eq!(ambiguous.output(), "1\n");
}

fn the_same_source_gives_the_same_bytes_anywhere() {
    let [first, second] = [(); 2].map(|()| {
        let project = Project::of("def twice(x) = x * 2\nputs twice(4), __dir__");
        project.solder(&["build", project.path("app.rb").to_str().unwrap()]).output();
        fs::read(project.path("app")).unwrap()
    });
    assert!(first == second);
}

fn an_executable_runs_on_a_core_without_a_divider() {
    let project = Project::of("a, b = ARGV.map(&:to_i)\n2.times { p a / b, a % b, a**5 / b, a.fdiv(b) }");
    project.solder(&["build", "app.rb"]).output();
    let output = project.tool("qemu-arm", &["-cpu", "cortex-a9", "app", "-1000", "7"]).output();
    assert_eq!(output, "-143\n1\n-142857142857143\n-142.85714285714286\n".repeat(2));
}

fn run_passes_on_arguments_input_and_status() {
    let project = Project::of("p ARGV, $0, $stdin.read\nwarn 'aside'\nexit 7").with("input", "typed\n");
    for way in WAYS_TO_RUN {
        let mut command = project.command(SOLDER, &[way, &["app.rb", "--", "-O0", "two words"]].concat());
        let ran = Ran::from(command.stdin(File::open(project.path("input")).unwrap()));
        assert_eq!(ran.stdout, "[\"-O0\", \"two words\"]\n\"app.rb\"\n\"typed\\n\"\n");
        assert_eq!((ran.stderr.as_str(), ran.status.code()), ("aside\n", Some(7)));
    }
    assert_eq!(project.file_names(), ["app.rb", "input"]);
}

fn run_passes_on_signals() {
    let project = Project::of("trap('USR1') { puts 'caught'; exit 3 }\nputs 'ready'\n$stdout.flush\nsleep 100");
    let cases = [(Signal::USR1, "caught\n", Some(3), None), (Signal::TERM, "", None, Some(Signal::TERM.as_raw()))];
    for (way, (signal, output, code, ended_by)) in WAYS_TO_RUN.into_iter().flat_map(|way| cases.map(|it| (way, it))) {
        let mut command = Command::new(SOLDER);
        let mut child = command.args(way).arg(project.path("app.rb")).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut text).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        stdout.read_to_string(&mut text).unwrap();
        let status = child.wait().unwrap();
        assert_eq!((text, status.code(), status.signal()), (format!("ready\n{output}"), code, ended_by), "{way:?}");
    }
}

fn run_finds_data_beside_the_source() {
    let project = Project::of("").with("tool/main.rb", "puts __FILE__, __dir__");
    let folder = project.path("tool").canonicalize().unwrap();
    for way in WAYS_TO_RUN {
        assert_eq!(
            project.solder(&[way, &["tool/main.rb"]].concat()).output(),
            format!("tool/main.rb\n{}\n", folder.display())
        );
    }
}

fn run_falls_back_on_the_interpreter() {
    let ran = Project::of("puts 6 * 7\nexit 2").tool("env", &["PATH=", SOLDER, "run", "app.rb"]);
    assert_eq!((ran.stdout.as_str(), ran.status.code()), ("42\n", Some(2)));
    assert_eq!(ran.stderr.lines().count(), 1);
    assert_in_order(&ran.stderr, &["interpreter", "qemu-user"]);
}

fn run_takes_code() {
    let ran = Project::of("").solder(&["run", "-e", "x = -1", "-e", "p x, __LINE__, __FILE__, ARGV", "one"]);
    assert_eq!(ran.output(), "-1\n2\n\"-e\"\n[\"one\"]\n");
}

fn an_uncaught_exception_is_reported_as_by_cruby() {
    let project = Project::of(
        "class Tank
          def fill(litres) = raise(ArgumentError, 'too much')
        end
        puts 'before'
        [1].each { |litres| Tank.new.fill(litres) }",
    );
    for way in WAYS_TO_RUN {
        let ran = project.solder(&[way, &["app.rb"]].concat());
        assert_eq!(ran.stdout, "before\n");
        assert_eq!(
            ran.complaint(),
            "app.rb:2:in 'Tank#fill': too much (ArgumentError)\n\tfrom app.rb:5:in 'block in <main>'\n\
             \tfrom app.rb:5:in 'Array#each'\n\tfrom app.rb:5:in '<main>'\n"
        );
    }
}

fn check_reports_every_file() {
    let project = Project::of("puts 1").with("one.rb", "def (").with("two.rb", "require_relative 'one'");
    assert_eq!(project.solder(&["check", "app.rb"]).output(), "");
    assert_eq!(project.solder(&["check", "--syntax", "app.rb", "two.rb"]).output(), "");
    assert_in_order(&project.solder(&["check", "--syntax", "one.rb"]).complaint(), &["one.rb:1:"]);
    let complaint = project.solder(&["check", "two.rb", "app.rb", "missing.rb"]).complaint();
    assert_in_order(&complaint, &["one.rb:1:", "cannot read missing.rb"]);
    assert_eq!(project.file_names(), ["app.rb", "one.rb", "two.rb"]);
}

fn regexp_literals_become_machine_code() {
    let project = Project::of("DIGITS = /\\d+/\np ARGV.grep(/x#{DIGITS}\\b/)");
    let risc = project.solder(&["dump", "--stage", "risc", "app.rb"]).output();
    for name in ["regexp at app.rb:1", "regexp at app.rb:2", "regexp at app.rb:2 for UTF-8"] {
        assert_in_order(&risc, &[&format!("fn \"{name}\"")]);
    }
    assert_eq!(project.solder(&["run", "app.rb", "--", "x12", "x1y"]).output(), "[\"x12\"]\n");
}
