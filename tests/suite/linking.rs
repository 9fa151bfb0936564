//! What the linker leaves out. `programs/linking` shows that the rest still behaves.

use std::fs;

use crate::in_tests;
use crate::project::{Project, SOLDER, assert_in_order};

trials![
    a_small_program_is_small,
    opening_declarations_need_no_code,
    a_program_without_concurrency_holds_none_of_it,
    each_program_is_linked_as_closely_as_is_safe,
    each_way_to_compute_a_name_keeps_every_method,
    a_small_program_reports_a_failed_write,
    the_cache_does_not_change_the_executable,
];

const BY_FLOW: &str = "only what the program's values can reach";
const BY_NAMES: &str = "every method whose name is mentioned";
const EVERY_METHOD: &str = "may take a computed name";

fn explain(source: &str) -> String {
    Project::of(source).solder(&["explain", "app.rb"]).output()
}

fn build(source: &str) -> Vec<u8> {
    let project = Project::of(source);
    project.solder(&["build", "app.rb"]).output();
    fs::read(project.path("app")).unwrap()
}

/// The size of a 32-bit executable without its symbols and line tables, which follow all that is loaded.
fn stripped_size(executable: &[u8]) -> usize {
    const SECTION_HEADERS: usize = 1024;
    let word = |at: usize| u32::from_le_bytes(executable[at..at + 4].try_into().unwrap()) as usize;
    let segments = (0..word(44) & 0xffff).map(|index| word(28) + 32 * index);
    segments.map(|header| word(header + 4) + word(header + 16)).max().unwrap() + SECTION_HEADERS
}

/// If this fails, `solder explain` on the same program says what has crept in.
fn a_small_program_is_small() {
    let class = "class Pair\n  attr_reader :left\n  def initialize(left) = @left = left\nend\nputs Pair.new(1).left";
    let budgets = [
        ("puts 'hi'", 100_000),
        ("puts 1 + 2", 100_000),
        ("sum = 0\n1.upto(10) { |number| sum += number * number }\nputs \"sum: #{sum}\"", 350_000),
        (class, 400_000),
    ];
    for (source, budget) in budgets {
        let size = stripped_size(&build(source));
        assert!(size <= budget, "{size} bytes for {source}");
    }
}

fn opening_declarations_need_no_code() {
    let defines = |source: &str| build(source).windows(14).any(|bytes| bytes == b"Methods.define");
    let class = "class Pair\n  def left = 1\nend\n";
    assert!(!defines(&format!("{class}puts Pair.new.left")));
    assert!(defines(&format!("puts 0\n{class}puts Pair.new.left")));
}

fn a_program_without_concurrency_holds_none_of_it() {
    let owners = "Fiber Thread Thread::Mutex Thread::Queue Ractor Ractor::Port Parfait::Fibers Parfait::Threads \
                  Parfait::Scheduler Parfait::Segments Parfait::Polls Parfait::Sharing";
    let concurrent = |workload: &str| {
        let executable = build(&fs::read_to_string(in_tests(format!("workloads/{workload}.rb"))).unwrap());
        let names = executable.split(|&byte| byte == 0).filter_map(|name| str::from_utf8(name).ok());
        let is_concurrent = |name: &&str| {
            let owner = name.trim_start_matches("block in ").split_once(['#', '.']);
            owner.is_some_and(|(owner, _)| owners.split(' ').any(|listed| listed == owner))
        };
        names.filter(is_concurrent).map(String::from).collect::<Vec<_>>()
    };
    for workload in ["access_log_audit", "ray_tracer", "route_planner"] {
        assert_eq!(concurrent(workload), [""; 0], "in {workload}");
    }
    assert!(!concurrent("clinic_simulation").is_empty(), "it has Fibers");
}

fn each_program_is_linked_as_closely_as_is_safe() {
    let expected = [
        ("small_and_busy", BY_FLOW),
        ("small_and_failing", BY_FLOW),
        ("literal_names", BY_NAMES),
        ("classes_of_instances", BY_NAMES),
        ("written_names", BY_NAMES),
        ("computed_names", EVERY_METHOD),
    ];
    for (name, precision) in expected {
        let source = fs::read_to_string(in_tests(format!("programs/linking/{name}.rb"))).unwrap();
        assert_in_order(&explain(&source), &["Of the library it has", precision]);
    }
}

fn each_way_to_compute_a_name_keeps_every_method() {
    // These make the program too large for its values to be followed.
    let methods: String = (0..30).map(|number| format!("def method{number} = {number}\n")).collect();
    let uses = [
        "1.send(name)",
        "1.send(:send, name)",
        "1.send('method', name)",
        "1.send(*ARGV)",
        "[1].inject(name)",
        "[1].each(&name.to_sym)",
        "[1].each_with_object(name).each(&:send)",
        "def pass(name, &block) = (block = name.to_sym; [1].each(&block))",
        "alias ask respond_to?",
        "alias other :\"#{name}\"",
        "def respond_to?(name) = super(name.succ)",
        "Object.define_method(name) { super() }",
        "Marshal.load(name)",
        "Numeric.subclasses",
        "1.send(\"s#{name}\")",
        "Object.const_get(\"A#{name}\")",
        "LIST = [:abs]; LIST << name; LIST.each { |item| 1.send(item) }",
        "[:abs].each { |item| item = name; 1.send(item) }",
        "class Array; def each = yield(ARGV[0]); end; [:abs].each { |item| 1.send(item) }",
        "[].class.prepend(Module.new); [:abs].each { |item| 1.send(item) }",
        "def proc = ARGV[0].to_sym; [1].each(&proc)",
    ];
    for line in uses {
        assert_in_order(&explain(&format!("{methods}name = ARGV[0]\n{line}\n")), &["app.rb:32", EVERY_METHOD]);
    }
}

fn a_small_program_reports_a_failed_write() {
    let project = Project::of("20_000.times { puts 'hi' }");
    project.solder(&["build", "app.rb"]).output();
    let complaint = project.tool("sh", &["-c", "qemu-arm app > /dev/full"]).complaint();
    assert_in_order(&complaint, &["No space left on device", "(Errno::ENOSPC)", "in '<main>'"]);
}

fn the_cache_does_not_change_the_executable() {
    let project = Project::of("puts 'hi'");
    let build = |cache: Option<&str>| {
        let mut command = project.command(SOLDER, &["build", "app.rb"]);
        command.envs(cache.map(|folder| ("SOLDER_CACHE", project.path(folder))));
        assert!(command.status().unwrap().success());
        fs::read(project.path("app")).unwrap()
    };
    let [usual, fresh, filled] = [None, Some("cache"), Some("cache")].map(build);
    assert!(usual == fresh && usual == filled);
    let folder = project.path("");
    for path in [folder.to_str().unwrap().trim_end_matches('/'), env!("CARGO_MANIFEST_DIR")] {
        assert!(!usual.windows(path.len()).any(|bytes| bytes == path.as_bytes()), "it holds {path}");
    }
}
