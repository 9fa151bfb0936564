//! What a rehearsal finds, and what it must never do.

use std::fs;

use crate::project::{Project, Ran, SOLDER, assert_in_order};

trials![
    it_finds_methods_and_files_that_are_made_while_loading,
    a_file_that_is_found_late_may_use_the_whole_language,
    code_sees_the_place_of_its_call,
    code_shares_the_last_match_and_line_of_its_caller,
    code_may_name_the_folder_that_the_executable_is_moved_to,
    it_goes_on_past_usage_errors_and_long_loops,
    it_has_no_effect,
    it_ends_whatever_the_program_does,
    it_keeps_nothing_of_the_build_machine,
];

/// Code that only a rehearsal can find.
const MACRO: &str = "def make(name, value) = Object.class_eval(\"def #{name} = #{value.inspect}\")\n";

fn it_finds_methods_and_files_that_are_made_while_loading() {
    let source = format!(
        "{MACRO}Dir[File.join(__dir__, 'parts/*.rb')].each {{ |file| require file }}\np one, two\nmake(:maker, 'warn ' + Class.new.to_s)\nmake(ARGV[0] || :three, 3)"
    );
    let project = Project::of(&source).with("parts/a.rb", "make(:one, 1)").with("parts/b.rb", "make(:two, [2])");
    project.solder(&["build", "app.rb"]).output();
    fs::remove_dir_all(project.path("parts")).unwrap();
    assert_eq!(project.tool("qemu-arm", &["app"]).output(), "1\n[2]\n");
    let unforeseen = project.tool("qemu-arm", &["app", "four"]).complaint();
    assert_in_order(&unforeseen, &["app.rb:1", "was not known when the program was compiled"]);
}

fn a_file_that_is_found_late_may_use_the_whole_language() {
    let source = format!(
        "{MACRO}using Module.new {{ refine(String) {{ def loud = upcase }} }}
         require_relative 'etal'.reverse
         make(:found, [Child.enrol, Child.new.same?(Child.new), 'name'.loud, Child::TOTAL]) and p found"
    );
    let late = "using Module.new { refine(Array) { alias total sum } }
                class Parent
                  class << self
                    def enrol = Parent.register
                    protected def register = :registered
                  end
                  def same?(other) = other.secret == secret
                  protected def secret = Pathname('a')
                end
                class Child < Parent
                  TOTAL = [1, 2].total
                end";
    let project = Project::of(&source).with("late.rb", late);
    assert_eq!(project.solder(&["run", "-O0", "app.rb"]).output(), "[:registered, true, \"NAME\", 3]\n");
}

fn code_sees_the_place_of_its_call() {
    let project = Project::of(
        "module Outer
           LIMIT = 7
           def self.run(code, total = 10) = [eval(code.reverse), total]
           def self.inside(code, extra = 1) = String.send(:class_eval, code.reverse)
           def self.given(code, binding) = eval(code.reverse, binding, 'page', 40)
         end
         ['total -1', '[1, 2].each { total += _1 }.size', 'yield LIMIT'].each { |code| p Outer.run(code.reverse) { -_1 } }
         p Outer.inside('[self, LIMIT + extra]'.reverse)
         half = 8
         p Outer.given('[half /2, __FILE__, __LINE__]'.reverse, binding)",
    );
    let expected = "[9, 10]\n[2, 13]\n[-7, 10]\n[String, 8]\n[4, \"page\", 40]\n";
    assert_eq!(project.tool("ruby", &["app.rb"]).output(), expected);
    assert_eq!(project.solder(&["run", "-O0", "app.rb"]).output(), expected);
}

fn code_shares_the_last_match_and_line_of_its_caller() {
    let project = Project::of(
        "def reads(code) = ('ab' =~ /a(.)/ and $_ = 'line' and eval(code.reverse))
         def sets(code) = (eval(code.reverse); [$1, $_])
         def place = ('xy' =~ /(x)/ and binding)
         p reads('[$1, $_, Thread.new { $1 }.value]'.reverse), $~
         p sets('$_ = \"read\"; \"cd\"[/c(.)/]'.reverse), $~
         p place.eval('1$'.reverse), eval('def own = $~; own'.reverse.reverse, place), $~",
    );
    let expected = project.tool("ruby", &["app.rb"]).output();
    assert_in_order(&expected, &["[\"b\", \"line\", nil]", "[\"d\", \"read\"]", "\"x\""]);
    assert_eq!(project.solder(&["run", "-O0", "app.rb"]).output(), expected);
    assert_eq!(project.solder(&["run", "app.rb"]).output(), expected);
}

fn code_may_name_the_folder_that_the_executable_is_moved_to() {
    let project = Project::of("").with("bin/app.rb", "require_relative '../lib/where'\nputs here, above");
    let project =
        project.with("lib/where.rb", &format!("{MACRO}make(:here, __FILE__)\nmake(:above, File.dirname(__dir__))"));
    fs::create_dir_all(project.path("the \"café\"/bin")).unwrap();
    project.solder(&["build", "-O0", "bin/app.rb", "-o", "the \"café\"/bin/app"]).output();
    let moved = project.path("the \"café\"").canonicalize().unwrap().display().to_string();
    let ran = Ran::from(project.command("qemu-arm", &["the \"café\"/bin/app"]).env("LC_ALL", "C.UTF-8"));
    assert_eq!(ran.output(), format!("{moved}/lib/where.rb\n{moved}\n"));
}

fn it_goes_on_past_usage_errors_and_long_loops() {
    let project = Project::of(&format!(
        "{MACRO}abort 'usage: app COUNT' if ARGV.empty?\nsum = 0\nInteger(ARGV[0] || 10**12).times {{ sum += 1 }}\n\
         make(:late, :found)\np sum, late"
    ));
    assert_eq!(project.solder(&["run", "-O0", "app.rb", "5"]).output(), "5\n:found\n");
}

fn it_has_no_effect() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut bystander = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let project = Project::of("").with("kept", "as it was").with("doomed", "").with("input", "typed");
    let attempts = [
        "puts 'out'; warn 'error'; STDOUT.syswrite('raw'); STDIN.read",
        "File.write('kept', 'changed'); File.open('kept', 'a') { _1 << 'more' }; File.truncate('kept', 1)",
        "File.write('new', ''); Dir.mkdir('folder'); File.delete('doomed'); File.rename('kept', 'moved')",
        &format!("File.write({:?}, '')", project.path("absolute")),
        "File.symlink('input', 'link')",
        "system('touch', 'spawned'); `touch quoted`",
        "fork { File.write('forked', '') }",
        "exec('touch', 'executed')",
        &format!("Process.kill(:KILL, {})", bystander.id()),
        "Process.kill(:KILL, Process.pid)",
        &format!(
            "require 'socket'; TCPSocket.new('127.0.0.1', {}).write('sent')",
            listener.local_addr().unwrap().port()
        ),
    ];
    let attempts: String = attempts.iter().map(|code| format!("begin; {code}; rescue Exception; end\n")).collect();
    let project = project.with("app.rb", &format!("{MACRO}{attempts}make(:reached, 'the end'.upcase)"));
    let mut build = project.command(SOLDER, &["build", "-O0", "app.rb"]);
    let mut input = fs::File::open(project.path("input")).unwrap();
    let built = Ran::from(build.stdin(input.try_clone().unwrap()));
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and(bystander.wait()).unwrap();

    assert!(built.output().is_empty() && survived);
    assert!(String::from_utf8_lossy(&fs::read(project.path("app")).unwrap()).contains("THE END"));
    assert_eq!(project.file_names(), ["app", "app.rb", "doomed", "input", "kept"]);
    assert_eq!(project.read("kept"), "as it was");
    assert_eq!(std::io::read_to_string(&mut input).unwrap(), "typed");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

fn it_ends_whatever_the_program_does() {
    let endless = [
        "(1..).find { false }",
        "sleep",
        "sleep 86_400",
        "list = []; (1..).find { !(list << 'x' * 100_000) }",
        "(1..).find { |number| !make(:again, number) }",
    ];
    for code in endless {
        let project = Project::of(&format!("{MACRO}make(:early, 1)\np early\nexit if ARGV[0]\n{code}"));
        assert_eq!(project.solder(&["run", "-O0", "app.rb", "stop"]).output(), "1\n", "{code}");
    }
}

fn it_keeps_nothing_of_the_build_machine() {
    let elsewhere = Project::of("").with("secret", "the-secret-file");
    let sources = [
        "ENV.to_h",
        "[ARGV, $0, __dir__, Dir.pwd, (Dir.home rescue 0)]",
        "[Time.now, Process.pid, Process.uid, rand, Random.bytes(8), Object.new.hash, Process.clock_gettime(1)]",
        "%w[/proc/self/environ /etc/passwd /etc/hostname].map { File.read(_1) rescue 0 }",
        &format!("(File.read({:?}) rescue 0)", elsewhere.path("secret")),
    ];
    let source: String = sources.iter().map(|value| format!("make(:seen, {value})\n")).collect();
    let [first, second] = ["first-secret", "second-secret"].map(|secret| {
        let project = Project::of(&format!("{MACRO}{source}make(:reached, 'the end'.upcase)"));
        Ran::from(project.command(SOLDER, &["build", "-O0", "app.rb"]).env("TOKEN", secret).env("TZ", &secret[..3]))
            .output();
        let built = fs::read(project.path("app")).unwrap();
        let text = String::from_utf8_lossy(&built).into_owned();
        assert!(text.contains("THE END"));
        for private in [secret, "the-secret-file", "root:x:", project.path("").to_str().unwrap().trim_end_matches('/')]
        {
            assert!(!text.contains(private), "the executable holds {private}");
        }
        built
    });
    assert!(first == second);
}
