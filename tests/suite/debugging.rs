//! `-g`, `debug` and `profile`, with the real gdb, readelf and QEMU.

use solder_arm::Architecture;

use crate::project::{Project, assert_in_order};

trials![
    ;
    on each target:
    readelf_finds_full_dwarf_and_no_fault,
    gdb_breaks_steps_and_shows_frames_and_variables,
    gdb_follows_a_proc_through_the_library,
    gdb_breaks_at_a_method_and_follows_its_exception,
    gdb_prints_objects_as_ruby_does,
    gdb_unwinds_from_every_instruction,
    the_profile_finds_the_slow_method_and_line,
    a_profiled_program_keeps_its_signals_and_its_sleep,
];

const SCALING: &str = "\
class Point
  def initialize(x, y)
    @x = x
    @y = y
  end

  def scaled(factor)
    list = [1, 'a']
    total = 0
    3.times do |i|
      step = i * factor
      total += step
    end
    Point.new(@x * total, @y)
  end
end

point = Point.new(1, 2)
bigger = point.scaled(10)
puts bigger.instance_variable_get(:@x)
";

const LEVELS: [&str; 2] = ["-O0", "-O1"];

/// What gdb and the program print, when gdb is given these commands.
fn session(source: &str, target: Architecture, level: &str, commands: &str) -> String {
    let project = Project::of(source).with("commands", &commands.replace("; ", "\n"));
    let gdb = ["--gdb=-nx", "--gdb=-batch", "--gdb=--command=commands"];
    let ran = project.solder(&[&["debug", level, "--target", target.name(), "app.rb"], &gdb[..]].concat());
    assert!(
        ran.status.success() && ran.stderr.lines().all(|line| line.starts_with("qemu")),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
    ran.stdout
}

fn readelf_finds_full_dwarf_and_no_fault(target: Architecture) {
    let project = Project::of(SCALING);
    for options in [&["-g"][..], &[]] {
        project.solder(&[&["build", "--target", target.name(), "app.rb"], options].concat()).output();
        let listing = project
            .tool("readelf", &["--all", "--debug-dump=info,abbrev,rawline,decodedline,frames,Ranges", "--wide", "app"])
            .output();
        let described =
            ["DW_TAG_inlined_subroutine", "DW_TAG_formal_parameter", "DW_TAG_variable", "DW_CFA_def_cfa_offset"];
        assert!(described.iter().all(|part| listing.contains(part) != options.is_empty()));
        assert_eq!(project.tool(target.emulator().0, &["app"]).output(), "30\n");
    }
}

fn gdb_breaks_steps_and_shows_frames_and_variables(target: Architecture) {
    let commands = "break app.rb:8; continue; next; next; break app.rb:11 if $ruby(i) == 2; continue; next; bt; \
                    info locals; delete; break app.rb:14; continue; step; next; bt; print self; continue";
    let (self_and_factor, block) = ("(self=#<Point @x=1, @y=2>, factor=10)", "block in Point#scaled (i=2) at app.rb:");
    for level in LEVELS {
        let text = session(SCALING, target, level, commands);
        let stepping =
            ["<main> () at app.rb:1", self_and_factor, "\n9\t    total = 0\n10\t    3.times", block, "\n12\t"];
        let frames = ["#0", block, "Integer#times", self_and_factor, "at app.rb:10", "<main> () at app.rb:19\nself = "];
        let variables = ["step = 20", "factor = 10", "total = 10"];
        let entering =
            ["Point#initialize (self=#<Point>, x=30, y=2) at app.rb:3", "\n4\t", "at app.rb:14", "= #<Point @x=30>"];
        assert_in_order(&text, &[&stepping[..], &frames, &variables, &entering, &["30\n", "exited normally"]].concat());
        assert!(!text.contains("(runtime)"), "{text}");
    }
}

fn gdb_follows_a_proc_through_the_library(target: Architecture) {
    let source = "count = 0\nadd = proc do |n|\n  count += n\nend\n[5, 7].each(&add)\nputs count\n";
    let text = session(source, target, "-O0", "break app.rb:5; continue; step; next; print count; next; print count");
    let stops = ["block in <main> (n=5) at app.rb:3", "(n=7) at app.rb:3", "$1 = 5", "<main> () at app.rb:", "$2 = 12"];
    assert_in_order(&text, &stops);
}

fn gdb_breaks_at_a_method_and_follows_its_exception(target: Architecture) {
    let source = "def refuse(amount, *notes, fee:, **rest)
          Integer('x') rescue nil
          raise 'too much'
        end
        def quiet = (refuse(1, fee: 2) rescue nil)
        begin
          refuse(6, :a, fee: 1, memo: 'x')
        rescue => error
          message = error.message
        end
        quiet
        puts message";
    let commands = "break Object#refuse; continue; delete; tbreak app.rb:3; continue; next; print error; \
                    tbreak app.rb:11; continue; echo over\\n; next; print message";
    for level in LEVELS {
        let entered = "Object#refuse (self=main, amount=6, notes=[:a], fee=1, rest={memo: \"x\"}) at app.rb:2";
        let stops = [entered, "app.rb:3", "<main> () at app.rb:", "$1 = nil", "over\n12\t", "$2 = \"too much\""];
        assert_in_order(&session(source, target, level, commands), &stops);
    }
}

/// The program prints each with `inspect`, and gdb must agree.
fn gdb_prints_objects_as_ruby_does(target: Architecture) {
    let source = r##"Pair = Struct.new(:left, :right)
        Size = Data.define(:width)
        class Node; end
        grown = Node.new
        %i[@a @b @c].each_with_index { |name, index| grown.instance_variable_set(name, index) }
        loop = [1]
        loop << loop
        table = {gone: 0, a: 1, "b c": 2, "d" => [nil]}
        table.delete(:gone)
        values = [-7, 2**40, -2**70, 1.5, 1e20, -1 / 0.0, true, false, "é\n\"\xFF#{"#"}{", :ok?, :+, :"a b", 1...3, (1..), 3r / 4,
                  Complex(1, -2), /a+/, Set[1], Pair.new(1, "x"), Size.new(2), Node, KeyError.new("lost"), loop, table, [1, 2, 3].drop(1)]
        puts "<#{values.inspect}>"
        grown"##;
    let text = session(
        source,
        target,
        "-O1",
        "break app.rb:12; continue; output values; echo >\\n; print grown; print $ivar(grown, \"@c\"); continue",
    );
    let inspected = text.lines().find_map(|line| line.strip_prefix("<[")).unwrap_or_else(|| panic!("{text}"));
    assert_in_order(&text, &[&format!("\n[{inspected}\n"), "= #<Node @a=0, @b=1, @c=2>\n", "= 2\n"]);
}

/// Through prologues, the library and the allocator, as far as the collector, which has a stack of its own.
fn gdb_unwinds_from_every_instruction(target: Architecture) {
    let source = "def work(n)\n  Array.new(n) { |i| [i / 3, i.to_s] }\nend\nwork(100_000)\n";
    let walk = "python\nfor _ in range(300):\n  if 'on_system' in gdb.newest_frame().name(): break\n  \
                gdb.execute('stepi', to_string=True)\n  \
                assert 'at app.rb:4' in gdb.execute('bt', to_string=True), gdb.execute('x/i $pc')\nend";
    let commands =
        format!("break app.rb:2; continue; delete; {walk}; break _refill; continue; delete; {walk}; echo walked");
    assert_in_order(&session(source, target, "-O1", &commands), &["walked"]);
}

fn the_profile_finds_the_slow_method_and_line(target: Architecture) {
    let project = Project::of(
        "def light(n) = n + 1
        def heavy(n)
          (1..n).sum { |i| i.to_s.reverse.to_i }
        end
        rounds = 0
        light(heavy(2000)) until (rounds += 1) > 2500
        puts ARGV
        exit 3",
    );
    let ran = project.solder(&["profile", "--target", target.name(), "app.rb", "--", "passed"]);
    assert_eq!((ran.stdout.as_str(), ran.status.code()), ("passed\n", Some(3)), "{}", ran.stderr);
    let share = |column: usize, name: &str| {
        let row = ran
            .stderr
            .lines()
            .find(|row| row.contains(&format!("%  {name}")))
            .unwrap_or_else(|| panic!("{}", ran.stderr));
        row.split('%').nth(column).unwrap().trim().parse::<f64>().unwrap()
    };
    assert!(share(0, "app.rb:3 ") > 70.0 && share(1, "app.rb:6 ") > 70.0, "{}", ran.stderr);
    assert!(share(1, "<main>") > 90.0 && share(0, "(allocating and collecting garbage)") > 0.0, "{}", ran.stderr);
    assert!(share(1, "Object#heavy") > 70.0, "{}", ran.stderr);
    assert_in_order(
        &project.read("app.svg"),
        &["<svg", "<title>&lt;main&gt;", "<title>Object#heavy", "<title>String#", "</svg>"],
    );
}

fn a_profiled_program_keeps_its_signals_and_its_sleep(target: Architecture) {
    let source = "trap('USR1') { puts 'caught' }\nProcess.kill('USR1', $$)\np sleep(1) >= 1\n$stdout.flush\nProcess.kill('TERM', $$)\nsleep";
    let project = Project::of(source);
    let ran = project.solder(&["profile", "--target", target.name(), "-o", "flames.svg", "app.rb"]);
    assert_eq!((ran.stdout.as_str(), ran.status.code()), ("caught\ntrue\n", Some(143)), "{}", ran.stderr);
    assert_eq!(project.file_names(), ["app.rb", "flames.svg"]);
}
