//! `dump`, `explain`, the trace, and programs that are written in risc.

use std::io::Read;
use std::process::Stdio;

use serde_json::Value;
use solder_arm::Architecture;

use crate::project::{Project, SOLDER, assert_in_order};

trials![
    a_wrong_method_lists_near_ones,
    colour_is_for_terminals_and_a_closed_pipe_is_quiet,
    the_verifier_points_at_the_line;
    on each target:
    dumps_show_source_lines_and_slot_names,
    risc_is_shown_after_any_pass,
    json_holds_rows_and_blocks,
    graphviz_draws_the_flow_graph,
    handwritten_risc_builds_and_runs,
    a_trace_shows_values_and_messages,
    explain_gives_types_sends_allocations_and_size,
];

pub const VECTORS: &str = "\
class Vec
  attr_reader :x

  def initialize(x) = @x = x
  def dot(other) = @x * other.x

  # The sum of the squares.
  def self.total(vectors)
    sum = 0.0
    vectors.each do |vector|
      sum += vector.dot(vector)
    end
    sum
  end
end
puts Vec.total([Vec.new(1.5), Vec.new(2.0)])
";

fn dump(project: &Project, target: Architecture, arguments: &[&str]) -> String {
    project.solder(&[&["dump", "--target", target.name(), "app.rb"], arguments].concat()).output()
}

fn dumps_show_source_lines_and_slot_names(target: Architecture) {
    let project = Project::of(VECTORS);
    let quoted = "; app.rb:5  def dot(other) = @x * other.x\n";
    let slot = format!("[message.receiver + {}]", target.layout().offset(2));
    let stages: [(&str, &[&str]); 4] = [
        ("ast", &[quoted, "(def dot"]),
        ("sol", &[quoted, "@x.*(other.x())"]),
        ("risc", &["message.receiver: value, message.other: value", quoted, &slot, "; Vec.@x", "float_mul"]),
        ("arm", &["Vec#dot for Vec:", quoted, "ldr", "mul"]),
    ];
    for (stage, parts) in stages {
        let text = dump(&project, target, &["--stage", stage, "--method", "Vec#dot"]);
        assert_in_order(&text, parts);
        assert!(!text.contains("vectors"), "{text}");
    }
    assert!(!dump(&project, target, &[]).contains("fn \"Array#"));
    assert_in_order(&dump(&project, target, &["--method", "Array#each"]), &["fn \"Array#each\"", "; parfait/lib/"]);
}

fn risc_is_shown_after_any_pass(target: Architecture) {
    let project = Project::of(VECTORS);
    let after = |pass| dump(&project, target, &["--method", "Vec.total for #<Class:Vec>", "--after", pass]);
    let (all, before, simplified) = (after("all"), after("none"), after("simplify"));
    assert_in_order(&all, &[&before, "; after tidy\n", &simplified]);
    assert!(simplified.lines().count() < before.lines().count());
    let refused = project.solder(&["dump", "app.rb", "--after", "polish"]);
    assert_in_order(&refused.stderr, &["polish", "none, tidy, simplify"]);
}

fn json_holds_rows_and_blocks(target: Architecture) {
    let project = Project::of(VECTORS);
    let json = |arguments: &[&str]| -> Value {
        serde_json::from_str(&dump(&project, target, &[&["--format", "json"], arguments].concat())).unwrap()
    };
    for stage in ["ast", "sol", "risc", "arm"] {
        let sections = json(&["--stage", stage, "--method", "Vec.total"]);
        let rows = sections[0]["rows"].as_array().unwrap();
        assert!(
            rows.iter().any(|row| row["source"][0]["file"] == "app.rb" && row["source"][0]["line"] == 10),
            "{stage}"
        );
    }
    let total = &json(&["--method", "Vec.total"])[0];
    assert!(total["blocks"].as_array().unwrap().iter().any(|block| block["in_loop"] == true));
    let is_inlined_dot = |row: &Value| row["source"][0]["line"] == 5 && row["source"][1]["line"] == 11;
    assert!(total["rows"].as_array().unwrap().iter().any(is_inlined_dot));
    let classes = json(&["--stage", "types", "--method", "Vec#dot"]);
    assert_eq!(
        classes[0]["types"][0]["slots"][2],
        serde_json::json!({"name": "@x", "offset": target.layout().offset(2)})
    );
}

fn graphviz_draws_the_flow_graph(target: Architecture) {
    let project = Project::of("def quote(flag) = flag ? '\"\\\\<&amp;' : nil\np quote(1)");
    let graph = dump(&project, target, &["--format", "dot", "--method", "quote", "-O0"]);
    let drawing = project.with("graph.dot", &graph).tool("dot", &["-Tsvg", "graph.dot"]).output();
    assert_in_order(&drawing, &["Object#quote", "branch truthy"]);
    assert_in_order(&drawing, &["&lt;&amp;amp;"]);
    assert_in_order(&drawing, &["class=\"edge\""]);
}

fn a_wrong_method_lists_near_ones() {
    let project = Project::of(VECTORS);
    for (wrong, near) in
        [("Vec#dto", "`Vec#dot`"), ("Vec.dot", "`Vec#dot`"), ("dot", "`Vec#dot`"), ("Array#eahc", "`Array#each`")]
    {
        let complaint = project.solder(&["dump", "--method", wrong, "app.rb"]).complaint();
        assert_in_order(&complaint, &[&format!("there is no method `{wrong}`; the nearest are {near}")]);
    }
}

fn colour_is_for_terminals_and_a_closed_pipe_is_quiet() {
    let project = Project::of(&format!("{VECTORS}{}", "p Vec.total([])\n".repeat(2000)));
    let in_terminal = format!("env -u NO_COLOR TERM=xterm {SOLDER} dump --method Vec#dot app.rb");
    assert!(project.tool("script", &["-qec", &in_terminal, "/dev/null"]).output().contains("\x1b["));
    assert!(!project.solder(&["dump", "--method", "Vec#dot", "app.rb"]).output().contains('\x1b'));

    let mut command = project.command(SOLDER, &["dump", "-O0", "app.rb"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

fn handwritten_risc_builds_and_runs(target: Architecture) {
    let project = Project::of("").with("answer.risc", include_str!("../../examples/answer.risc"));
    let solder =
        |arguments: &[&str]| project.solder(&[arguments, &["--target", target.name(), "answer.risc"]].concat());
    solder(&["build"]).output();
    for ran in [project.tool(target.emulator().0, &["answer"]), solder(&["run"]), solder(&["run", "--interpret"])] {
        assert_eq!((ran.stdout.as_str(), ran.status.code()), ("Hello from risc\n", Some(42)), "{ran:?}");
    }
    assert_in_order(&solder(&["dump", "--stage", "arm"]).output(), &["; answer.risc:6  sum = add left, right", "add "]);
    assert_in_order(&solder(&["build", "-o", "answer.risc"]).complaint(), &["is a source file"]);
}

fn the_verifier_points_at_the_line() {
    let cases = [
        ("sum = add 1, nil", "its operands are"),
        ("sum = add 1, missing", "`missing` is not defined"),
        ("sum = plus 1, 2", "`plus` is no operation"),
        ("sum: word = call absent()", "there is no function `absent`"),
        ("sum: word = call twice()", "`twice` takes [Word], not []"),
        ("sum: value = call twice(1)", "`twice` gives a Word, not a Value"),
        ("sum = add later, 1", "is not defined on every path"),
    ];
    for (mistake, message) in cases {
        let text = format!(
            "; Doubles.\nfn twice -> word {{\nb(n: word):\n  m = add n, n\n  return m\n}}\n\n\
             fn main -> word {{\nfirst:\n  jump second\nsecond:\n  {mistake}\n  later = add 1, 1\n  return 0\n}}\n"
        );
        let complaint = Project::of("").with("x.risc", &text).solder(&["run", "x.risc"]).complaint();
        assert_in_order(&complaint, &[message, "x.risc:12:3", mistake]);
    }
    let project = Project::of("").with("x.risc", "fn other {\nb:\n  return nil\n}\n");
    assert_in_order(&project.solder(&["build", "x.risc"]).complaint(), &["no function `main`"]);
}

fn a_trace_shows_values_and_messages(target: Architecture) {
    let arguments = ["run", "--interpret", "--trace", "--target", target.name(), "--method", "Vec.total", "app.rb"];
    let ran = Project::of(VECTORS).solder(&arguments);
    assert_eq!((ran.stdout.as_str(), ran.status.code()), ("6.25\n", Some(0)));
    let steps =
        ["Message of Vec.total", "message.vectors=#<Array at 0x", "float_mul", "=1.5 => v", "=2.25", "float(6.25)"];
    assert_in_order(&ran.stderr, &steps);
    assert!(ran.stderr.lines().all(|line| line.starts_with("0x")) && !ran.stderr.contains("Message of Vec#init"));
}

fn explain_gives_types_sends_allocations_and_size(target: Architecture) {
    let source = format!(
        "{VECTORS}\
         def fill(count, name)
           kept = []
           count.times do |index|
             kept << Vec.new(index * 0.5)
             kept[0].dot(*kept.first(1), *kept.drop(9))
             index.send(name).succ
           end
         end
         fill(3, ARGV[0])"
    );
    let project = Project::of(&source);
    let text = project.solder(&["explain", "--target", target.name(), "app.rb"]).output();
    let findings = |line: u32| {
        let after = text.split(&format!("app.rb:{line}  ")).nth(1).unwrap_or_default();
        after.lines().skip(1).take_while(|line| line.starts_with("    ")).collect::<Vec<_>>().join("\n")
    };
    assert_in_order(&findings(5), &["types    self: Vec, other: Vec"]);
    assert_in_order(&findings(9), &["types    sum: Float"]);
    assert_eq!(findings(11), "", "the sum is inlined and unboxed");
    assert_in_order(&findings(20), &["in loop  allocates a Vec", "in loop  boxes a Float"]);
    assert_in_order(&findings(21), &["dynamic  `dot`: the arguments are spread"]);
    assert_in_order(&findings(22), &["`succ`: the receiver may be ", "anything"]);

    project.solder(&["build", "--target", target.name(), "app.rb"]).output();
    let size = format!("The executable has {} bytes", project.path("app").metadata().unwrap().len());
    assert_in_order(&text, &[&size, "your code", "Object#fill", "the library's code"]);
}
