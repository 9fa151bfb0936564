//! Finding libraries in a Ruby installation, saying which cannot be had, and embedding data.

use std::fs;

use crate::project::{Project, Ran, SOLDER, assert_in_order};

trials![
    the_search_goes_from_options_to_rubylib_to_gems,
    a_gem_gets_the_version_that_it_depends_on,
    a_lock_file_chooses_the_gems,
    a_gem_brings_its_data_and_hides_its_path,
    a_large_library_that_a_gem_can_do_without_stays_out,
    a_gem_that_raises_in_the_rehearsal_is_reported,
    the_installations_configuration_stays_out,
    a_c_extension_is_reported_with_its_chain,
    a_missing_library_is_reported_unless_it_is_rescued,
    embedded_files_are_read_where_the_program_expects_them,
    a_long_build_shows_progress_only_on_a_terminal,
];

/// Installs a gem of one file in the project's own `home`.
fn with_gem(project: Project, name: &str, version: &str, more: &str, code: &str) -> Project {
    let fields = format!("s.name = '{name}'; s.version = '{version}'; s.summary = 'A gem'; {more}");
    let specification = format!("Gem::Specification.new {{ |s| {fields} }}");
    let project = project.with(&format!("home/specifications/{name}-{version}.gemspec"), &specification);
    project.with(&format!("home/gems/{name}-{version}/lib/{name}.rb"), code)
}

fn with_gadgets(source: &str) -> Project {
    let add = |project, version| with_gem(project, "gadget", version, "", &format!("puts 'gadget {version}'"));
    ["1.9", "1.10", "2.0"].into_iter().fold(Project::of(source), add)
}

fn solder(project: &Project, arguments: &[&str]) -> Ran {
    let mut command = project.command(SOLDER, arguments);
    Ran::from(command.env("GEM_HOME", project.path("home")).env("RUBYLIB", project.path("rubylib")))
}

fn the_search_goes_from_options_to_rubylib_to_gems() {
    let project = with_gadgets("require 'gadget'");
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "gadget 2.0\n");
    let project = project.with("rubylib/gadget.rb", "puts :rubylib").with("given/gadget.rb", "puts :given");
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "rubylib\n");
    assert_eq!(solder(&project, &["run", "-O0", "-I", "given", "app.rb"]).output(), "given\n");
}

fn a_gem_gets_the_version_that_it_depends_on() {
    let project = with_gadgets("require 'widget'");
    let project = with_gem(project, "widget", "1.0", "s.add_dependency 'gadget', '~> 1.0'", "require 'gadget'");
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "gadget 1.10\n");
}

fn a_lock_file_chooses_the_gems() {
    let lock = |version| {
        format!(
            "PATH\r\n  remote: local\r\n  specs:\r\n    own (0.1)\r\n\r\nGEM\r\n  specs:\r\n    gadget ({version})\r\n"
        )
    };
    let project = with_gadgets("require 'bundler/setup'\nrequire 'gadget'\nrequire 'own'");
    let project = project.with("local/lib/own.rb", "puts :own").with("Gemfile.lock", &lock("1.9"));
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "gadget 1.9\nown\n");
    let complaint = solder(&project.with("Gemfile.lock", &lock("1.5")), &["build", "-O0", "app.rb"]).complaint();
    assert_in_order(&complaint, &["gadget 1.5", "not installed", "app.rb:2", "bundle install"]);
}

fn a_gem_brings_its_data_and_hides_its_path() {
    let code = "puts __FILE__\ndef table = File.read(File.expand_path('../data/table', __dir__))\n\
                def part(name) = begin; require \"gadget/#{name}\"; rescue LoadError; puts :none; end";
    let project =
        with_gem(Project::of("require 'gadget'\nputs table, part(ARGV[0]) if ARGV[0]"), "gadget", "1.0", "", code);
    let project = project.with("home/gems/gadget-1.0/data/table", "rows");
    let project = ["asked", "other"]
        .iter()
        .fold(project, |it, name| it.with(&format!("home/gems/gadget-1.0/lib/gadget/{name}.rb"), ""));
    let listed = solder(&project, &["build", "-v", "-O0", "--with", "gadget/asked", "app.rb"]).stderr;
    assert_in_order(&listed, &["compiled app.rb", "gadget-1.0/lib/gadget.rb", "asked.rb", "embedded", "data/table"]);
    fs::remove_dir_all(project.path("home")).unwrap();
    let run = |part| project.tool("qemu-arm", &["app", part]);
    assert_eq!(run("asked").output(), "/solder/gems/gadget-1.0/lib/gadget.rb\nrows\ntrue\n");
    assert_in_order(&run("unknown").output(), &["none"]);
    assert_in_order(&run("other").complaint(), &["other.rb was not compiled", "--with"]);
}

fn a_large_library_that_a_gem_can_do_without_stays_out() {
    let code = "autoload :Foreign, 'ffi'\nautoload :Bridge, 'gadget/bridge'\ndef little = require('little')\n\
                def needed = require('needed')\ndef rehearsed = require('rehearsed')\ndef shared = require('shared')";
    let source =
        "require 'gadget'\nrehearsed\nARGV.each { send(_1) }\nBridge if ENV['BRIDGE']\ndef own = require('shared')";
    let mut project = with_gem(Project::of(source), "gadget", "1.0", "s.add_dependency 'needed'", code)
        .with("home/gems/gadget-1.0/lib/gadget/bridge.rb", "Bridge = require 'large'");
    for (name, files) in [("little", 1), ("needed", 20), ("rehearsed", 20), ("shared", 20), ("large", 20)] {
        project = with_gem(project, name, "1.0", "", &format!("puts :{name}"));
        project = (0..files).fold(project, |it, n| it.with(&format!("home/gems/{name}-1.0/lib/{name}/{n}.rb"), ""));
    }
    let listed = solder(&project, &["build", "-v", "-O0", "app.rb"]).stderr;
    assert!(listed.contains("bridge.rb") && !listed.contains("large") && !listed.contains("ffi.rb"), "{listed}");
    let ran = project.tool("qemu-arm", &["app", "little", "needed", "shared"]);
    assert_eq!(ran.output(), "rehearsed\nlittle\nneeded\nshared\n");
    let bridged = || project.tool("qemu-arm", &["-E", "BRIDGE=1", "app"]);
    assert_in_order(&bridged().complaint(), &["large.rb was not compiled", "--with"]);
    solder(&project, &["build", "-O0", "--with", "large", "app.rb"]).output();
    assert_eq!(bridged().output(), "rehearsed\nlarge\n");
}

fn a_gem_that_raises_in_the_rehearsal_is_reported() {
    let code = "puts __dir__\nFile.read('/usr/share/gadget/table')";
    let project = with_gem(Project::of("\nrequire 'gadget'"), "gadget", "1.0", "", code);
    let warnings = solder(&project, &["check", "-O0", "app.rb"]).stderr;
    assert_in_order(&warnings, &["warning: this library raised", "app.rb:2", "/usr/share/gadget/table", "--embed"]);
}

fn the_installations_configuration_stays_out() {
    let project = Project::of("def self.require(name) = super\np require('rbconfig')");
    let listed = solder(&project, &["build", "-v", "-O0", "app.rb"]).stderr;
    assert!(listed.contains("compiled app.rb") && !listed.contains("/rbconfig.rb"), "{listed}");
    assert_eq!(project.tool("qemu-arm", &["app"]).output(), "false\n");
}

fn a_c_extension_is_reported_with_its_chain() {
    let project = Project::of("puts 1\nrequire_relative 'store'").with("store.rb", "require 'quick'");
    let project = with_gem(project, "quick", "3.1", "", "\n\nrequire 'quick/core'");
    let project = project.with("home/gems/quick-3.1/lib/quick/core.so", "");
    let parts =
        ["`quick/core` is a C extension of the gem quick-3.1", "quick.rb:3", "store.rb:1", "app.rb:2", "pure-Ruby"];
    assert_in_order(&solder(&project, &["build", "-O0", "app.rb"]).complaint(), &parts);

    let project = project.with("app.rb", "puts 1\nrequire_relative 'store' if ARGV[0]");
    let built = solder(&project, &["build", "-O0", "app.rb"]);
    assert!(built.status.success() && built.stderr.starts_with("warning"));
    assert_in_order(&built.stderr, &parts);

    let project = project.with("app.rb", "begin\n  require 'quick'\nrescue LoadError => e\n  puts e.path\nend");
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "quick/core\n");
}

fn a_missing_library_is_reported_unless_it_is_rescued() {
    let project = Project::of("require_relative 'store'").with("store.rb", "\nrequire 'nowhere'");
    let complaint = solder(&project, &["build", "-O0", "app.rb"]).complaint();
    assert_in_order(&complaint, &["error", "`nowhere`", "store.rb:2", "required from app.rb:1", "install its gem"]);
    let without_ruby =
        Ran::from(std::process::Command::new(SOLDER).arg("check").arg(project.path("app.rb")).env("PATH", ""));
    assert_in_order(&without_ruby.complaint(), &["`nowhere`", "no `ruby` on the PATH"]);

    let project =
        project.with("app.rb", "begin\n  require_relative 'store'\nrescue LoadError => e\n  puts e.message\nend");
    assert_eq!(solder(&project, &["run", "-O0", "app.rb"]).output(), "cannot load such file -- nowhere\n");
}

fn embedded_files_are_read_where_the_program_expects_them() {
    let project = Project::of(
        "data = File.join(__dir__, 'data')
         p Dir.glob('**/*', base: data), Dir.children(data).sort, File.directory?(data), File.exist?(\"#{data}/none\")
         p File.readlines(\"#{data}/deep/../names.txt\", chomp: true), File.size(\"#{data}/deep/empty\")
         File.open('data/names.txt') { |file| p file.seek(4), file.read(3), file.size }
         p Dir.children(__dir__).include?('note'), IO.read(File.expand_path('note', __dir__))",
    );
    let project = project.with("data/names.txt", "ann\nbob\n").with("data/deep/empty", "").with("note", "é");
    let run =
        |program: &str, arguments| Ran::from(project.command(program, arguments).env("LC_ALL", "C.UTF-8")).output();
    let expected = run("ruby", &["app.rb"]);
    fs::create_dir(project.path("board")).unwrap();
    project.solder(&["build", "--embed", "data", "--embed", "note", "app.rb", "-o", "board/app"]).output();
    fs::remove_dir_all(project.path("data")).unwrap();
    assert_eq!(run("qemu-arm", &["board/app"]), expected);
    assert_in_order(&project.solder(&["build", "--embed", "data", "app.rb"]).complaint(), &["data", "--embed"]);
}

fn a_long_build_shows_progress_only_on_a_terminal() {
    // A `ruby` that is slow to answer makes the build long on any machine.
    let project = Project::of("begin; require 'x'; rescue LoadError; end").with("bin/ruby", "#!/bin/sh\nsleep 3\n");
    project.tool("chmod", &["+x", "bin/ruby"]).output();
    let build = format!("PATH=$PWD/bin:$PATH {SOLDER} build -O0 app.rb");
    assert_in_order(
        &project.tool("script", &["-qec", &build, "/dev/null"]).output(),
        &["solder: reading the program (2 s)"],
    );
    assert_eq!(project.tool("sh", &["-c", &build]).output(), "");
}
