//! Ruby calls C and C calls Ruby, with the programs in `tests/c` and Debian's cross gcc.

mod signatures;

use std::fs;
use std::process::Command;

use solder_arm::Architecture;

use crate::project::{Project, Ran, SOLDER, assert_in_order};
use crate::{in_tests, limited};

trials! {
    works_on_armv6, works_unoptimised, the_examples_work, the_interpreter_refuses, exports_must_be_literal,
    keeps_a_header_that_someone_wrote, other_programs_stay_static;
    on each target: uses_sqlite, uses_libc, uses_memory, keeps_to_its_limits, passes_arguments_as_gcc_does,
    links_as_an_object, loads_as_a_shared_library,
}

/// A project with copies of files from `tests/c`, and the tools of one target.
struct Bench {
    project: Project,
    target: Architecture,
    sysroot: String,
}

impl Bench {
    fn new(target: Architecture, files: &[&str]) -> Bench {
        let installed = Ran::from(limited(in_tests("c/install")).arg(target.name()));
        assert!(installed.status.success(), "{}", installed.stderr);
        let copy = |project: Project, path: &&str| project.with(path.rsplit('/').next().unwrap(), &fixture(path));
        Bench { project: files.iter().fold(Project::of(""), copy), target, sysroot: installed.stdout.trim().into() }
    }

    fn build(&self, arguments: &[&str]) {
        self.project.solder(&[&["build", "--target", self.target.name()], arguments].concat()).output();
    }

    fn gcc(&self, arguments: &[&str]) {
        let strict = ["-O1", "-Wall", "-Wextra", "-Werror", "-Wl,--fatal-warnings"];
        self.project.tool(format!("{}-gcc", self.target.triple()), &[&strict, arguments].concat()).output();
    }

    fn emulate(&self, arguments: &[&str]) -> Command {
        let (root, triple) = (&self.sysroot, self.target.triple());
        let path = format!("LD_LIBRARY_PATH=.:{root}/lib/{triple}:{root}/usr/lib/{triple}");
        self.project.command(self.target.emulator().0, &[&["-L", root, "-E", &path], arguments].concat())
    }

    /// Runs it as it is and under stress.
    fn expect(&self, arguments: &[&str], status: i32, printed: &str) {
        for stress in [None, Some(("SOLDER_GC", "stress"))] {
            let ran = Ran::from(self.emulate(arguments).envs(stress));
            assert_eq!((ran.stderr.as_str(), ran.status.code()), ("", Some(status)), "{stress:?}\n{}", ran.stdout);
            let difference = similar::TextDiff::from_lines(printed, &ran.stdout);
            assert!(ran.stdout == printed, "{stress:?}\n{}", difference.unified_diff());
        }
    }

    /// Also checks that nothing in the file is both writable and executable.
    fn segments(&self, file: &str) -> String {
        let headers = self.project.tool("readelf", &["--wide", "--segments", "--dynamic", file]).output();
        assert!(headers.contains("GNU_STACK") && !headers.contains("WE ") && !headers.contains("TEXTREL"), "{headers}");
        headers
    }
}

fn fixture(path: &str) -> String {
    fs::read_to_string(in_tests("c").join(path)).unwrap()
}

fn matches_cruby(target: Architecture, name: &str, status: i32, options: &[&str]) {
    let source = format!("{name}.rb");
    let bench = Bench::new(target, &[&source]);
    bench.build(&[options, &[&source]].concat());
    assert!(bench.segments(name).contains(target.interpreter()));
    bench.expect(&[name], status, &fixture(&format!("{name}.out")));
}

fn uses_sqlite(target: Architecture) {
    matches_cruby(target, "sqlite", 0, &[]);
}

fn uses_libc(target: Architecture) {
    matches_cruby(target, "libc", 3, &[]);
}

fn uses_memory(target: Architecture) {
    matches_cruby(target, "memory", 0, &[]);
}

fn works_unoptimised() {
    matches_cruby(Architecture::Arm, "libc", 3, &["-O0"]);
}

/// This library calls C too.
fn works_on_armv6() {
    links_as_an_object(Architecture::Armv6);
}

fn keeps_to_its_limits(target: Architecture) {
    let bench = Bench::new(target, &["limits.rb"]);
    bench.build(&["limits.rb"]);
    let refusals = [
        &"no other fiber or thread can run during a callback from C\n".repeat(3),
        "solder cannot run other threads during a call of C; leave out `blocking: true` if they may wait until it returns\n",
        &"stack level too deep\n".repeat(2),
        "no more than 8192 callbacks can exist at once\n",
    ];
    assert_eq!(Ran::from(&mut bench.emulate(&["limits"])).output(), refusals.concat());
    let complaint = Ran::from(&mut bench.emulate(&["limits", "thread"])).complaint();
    assert_eq!(complaint, "[FATAL] C called a Ruby callback from another thread\n");
}

fn passes_arguments_as_gcc_does(target: Architecture) {
    let mut bench = Bench::new(target, &[]);
    let (c, ruby) = signatures::programs();
    bench.project = bench.project.with("mixed.c", &c).with("app.rb", &ruby);
    // The library has the C program's `main` too.
    bench.gcc(&["-O0", "-Wno-psabi", "-shared", "-fPIC", "mixed.c", "-o", "libmixed.so"]);
    bench.gcc(&["-L.", "-lmixed", "-o", "reference"]);
    bench.build(&["app.rb"]);
    let expected = Ran::from(&mut bench.emulate(&["reference"])).output();
    assert!(expected.lines().count() > 500);
    bench.expect(&["app"], 0, &expected);
}

fn links_as_an_object(target: Architecture) {
    let bench = Bench::new(target, &["ledger.rb", "host.c"]);
    bench.build(&["--emit", "obj", "ledger.rb"]);
    bench.gcc(&["-pie", "-fPIE", "host.c", "ledger.o", "-o", "host"]);
    bench.segments("host");
    bench.expect(&["host"], 0, "from Ruby\nfrom C\nat_exit ran\n");
}

fn loads_as_a_shared_library(target: Architecture) {
    let bench = Bench::new(target, &["ledger.rb", "plugin_host.c", "host.c"]);
    bench.build(&["--emit", "shared", "ledger.rb"]);
    bench.segments("libledger.so");
    fs::copy(bench.project.path("libledger.so"), bench.project.path("second.so")).unwrap();
    bench.gcc(&["plugin_host.c", "-o", "plugin_host"]);
    let printed = "Ann has 0; Account::Overdrawn: Ann lacks 1\nBo has 0; Account::Overdrawn: Bo lacks 2\n";
    bench.expect(&["plugin_host", "./libledger.so", "./second.so"], 0, &[printed, &"at_exit ran\n".repeat(2)].concat());

    bench.gcc(&["-no-pie", "host.c", "-L.", "-lledger", "-o", "host"]);
    assert_eq!(Ran::from(&mut bench.emulate(&["host"])).output(), "from Ruby\nfrom C\nat_exit ran\n");
}

fn the_examples_work() {
    let files = ["../../examples/c/sorting.rb", "../../examples/c/words.rb", "../../examples/c/count_words.c"];
    let bench = Bench::new(Architecture::Arm, &files);
    assert_eq!(
        bench.project.solder(&["run", "--sysroot", &bench.sysroot, "sorting.rb"]).output(),
        fixture("sorting.out")
    );
    bench.build(&["--emit", "obj", "words.rb"]);
    bench.gcc(&["count_words.c", "words.o", "-o", "count_words"]);
    let printed = Ran::from(&mut bench.emulate(&["count_words"])).output();
    assert_eq!(printed, "\"the\" comes 3 times\nArgumentError: there are no words in \"...\"\n");
}

fn the_interpreter_refuses() {
    let project = Project::of("require 'ffi'\nmodule C\n  extend FFI::Library\n  ffi_lib 'c'\nend\n");
    let complaint = project.solder(&["run", "--interpret", "app.rb"]).complaint();
    assert_in_order(&complaint, &["the risc interpreter cannot call C", "app.rb:4"]);
    let complaint = project.solder(&["run", "--sysroot", ".", "app.rb"]).complaint();
    assert!(complaint.contains("it has no /lib/ld-linux-armhf.so.3"), "{complaint}");
}

fn exports_must_be_literal() {
    let project = Project::of(
        "require 'ffi/export'\nmodule M\n  extend FFI::Export\n  export_function :one, ARGV, :int\n  \
         export_function :two, [:absent], :int\n  export_function :empty?, [], :bool\n  \
         export_function :app_send, [], :void\nend\n",
    );
    let complaint = project.solder(&["build", "--emit", "obj", "app.rb"]).complaint();
    let parts = ["needs literals", "app.rb:4", "`:absent` is not a type", "app.rb:5", "`empty?` cannot be", "app.rb:6"];
    assert_in_order(&complaint, &[&parts[..], &["already has a function `app_send`", "app.rb:7"]].concat());
    let complaint = Project::of("").solder(&["build", "--emit", "shared", "app.rb"]).complaint();
    assert!(complaint.contains("exports nothing"), "{complaint}");
    assert_eq!(project.file_names(), ["app.rb"]);
}

fn keeps_a_header_that_someone_wrote() {
    let project = Project::of("").with("app.h", "int mine;");
    assert!(project.solder(&["build", "--emit", "obj", "app.rb"]).complaint().contains("would replace app.h"));
    assert_eq!(project.read("app.h"), "int mine;");
}

/// Its `attach_function` has nothing to do with the gem's.
fn other_programs_stay_static() {
    let project = Project::of(
        "module M\n  def self.attach_function(*) = 7\n  p attach_function(:abs, [:int], :int), respond_to?(:abs)\nend\n",
    );
    project.tool(SOLDER, &["build", "app.rb"]).output();
    assert!(!project.tool("readelf", &["--segments", "app"]).output().contains("INTERP"));
    assert_eq!(project.tool("qemu-arm", &["app"]).output(), "7\nfalse\n");
}
