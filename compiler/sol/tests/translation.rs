//! Ruby in, Sol or diagnostics out.

use std::path::{Path, PathBuf};

use solder_sol::{Diagnostic, Discoveries, Search, Sol, Source, load_program, print_body};

fn translated(source: &Source, include_dirs: &[PathBuf]) -> (Sol, String) {
    let mut sol = Sol::default();
    let first = load_program(&mut sol, source, &Search { include_dirs: include_dirs.into(), ..Search::default() });
    let text = match first.and_then(|program| {
        sol = Sol::default();
        program.with(&mut sol, &Discoveries::default())
    }) {
        Ok(program) => {
            let warnings = program.warnings.iter().map(|warning| program.render(&sol, warning));
            warnings.chain([print_body(&sol, program.main)]).collect()
        }
        Err(errors) => errors.iter().map(|error| error.render(&sol)).collect(),
    };
    (sol, text)
}

fn app(ruby: &str) -> Source {
    Source { path: "app.rb".into(), bytes: ruby.into() }
}

/// Leaves out the first statement, which lists the built-in libraries and so changes with them.
fn shown(ruby: &str) -> String {
    let text = translated(&app(ruby), &[]).1;
    let lines = text.split_inclusive('\n').filter(|line| !line.contains("runtime.start_program("));
    format!("{ruby}\n---\n{}", lines.collect::<String>())
}

#[test]
fn assignments() {
    insta::assert_snapshot!(shown(
        "a, b = 1, 2\na, (b, *c), d = a\nrow[a] += 1\nself.name ||= b\nLIMIT ||= 3\np a&.size = 2"
    ));
}

#[test]
fn loops_and_jumps() {
    insta::assert_snapshot!(shown("while a && !b\n  next if c\n  break 1\nend\nfor i, j in pairs do redo end"));
}

#[test]
fn rescue_and_ensure() {
    insta::assert_snapshot!(shown("begin\n  work\nrescue A, *list => e\n  retry\nelse\n  1\nensure\n  close\nend"));
}

#[test]
fn parameters_and_super() {
    insta::assert_snapshot!(shown("def m((a, b), c = a, *d, e:, f: 1, **g) = super\ndef n(...) = m(1, ...)"));
}

#[test]
fn patterns() {
    insta::assert_snapshot!(shown("case v\nin [Integer => n, *] if n then n\nin { a:, **nil } then a\nend"));
}

#[test]
fn only_a_method_that_reads_the_match_keeps_it() {
    insta::assert_snapshot!(shown("def reads(s) = s.sub(/(.)/) { $1 }\ndef ignores(s) = s.sub(/(.)/) { 1 }"));
}

#[test]
fn the_library_sends_less() {
    let mut sol = Sol::default();
    let ruby = "def m(x)\n  case x when 1, :a then !x.nil? end\nend\ndef n(...) = m(...)";
    let body = sol.add_library_file("m.rb", ruby.as_bytes()).unwrap();
    insta::assert_snapshot!(print_body(&sol, body));
}

#[test]
fn warnings() {
    let ruby = "require \"absent\"\nbegin\n  require \"optional\"\nrescue LoadError\nend\ntotal = eval(formula)";
    insta::assert_snapshot!(shown(ruby));
}

#[test]
fn syntax_error() {
    insta::assert_snapshot!(shown("x = 1\nputs \"é\", (x +)\n"));
}

#[test]
fn an_error_about_a_line_quotes_it() {
    let mut sol = Sol::default();
    let program = load_program(&mut sol, &app("if true\n  work 1\nend\n"), &Search::default()).unwrap();
    let error = Diagnostic::error(sol.body(program.main).file, 2, "this cannot work").with_help("rest instead");
    insta::assert_snapshot!(program.render(&sol, &error));
}

#[test]
fn files_are_named_without_the_build_machines_paths() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let path = fixtures.join("app/main.rb");
    let source = Source { bytes: std::fs::read(&path).unwrap(), path };
    let (sol, _) = translated(&source, &[fixtures.join("gems")]);
    let names: Vec<&str> = sol.files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(names, ["main.rb", "lib/part.rb", "/solder/lib/gadget.rb"]);
}
