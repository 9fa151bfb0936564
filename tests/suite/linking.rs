//! What the linker leaves out. `programs/linking` shows that the rest still behaves.

use std::fs;

use crate::in_tests;
use crate::project::{Project, SOLDER, assert_in_order};

trials![
    a_small_program_is_small,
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

/// If this fails, `solder explain` on the same program says what has crept in.
fn a_small_program_is_small() {
    let project = Project::of("puts 'hi'");
    project.solder(&["build", "app.rb"]).output();
    assert_eq!(project.tool("qemu-arm", &["app"]).output(), "hi\n");
    let bytes = project.path("app").metadata().unwrap().len();
    assert!(bytes < 800_000, "{bytes} bytes, with symbols and line tables");
}

fn each_program_is_linked_as_closely_as_is_safe() {
    let expected = [
        ("small_and_busy", BY_FLOW),
        ("small_and_failing", BY_FLOW),
        ("literal_names", BY_NAMES),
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
