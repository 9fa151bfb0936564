//! What each stage looks like, and each diagnostic. `tests/README.md` says how to refresh them.
//!
//! The methods are tiny and use little of the library, so that a snapshot outlasts changes to it.

use insta::assert_snapshot;

use crate::object_model::{REOPENED, TWO_LAYOUTS};
use crate::project::Project;

trials![ast, sol, types, risc, arm, diagnostics, risc_reference];

const SUGAR: &str = "\
def describe(items, unit: 'kg')
  total = 0
  for weight in items
    total += weight unless weight.nil?
  end
  [total, unit]
end
";

fn dump(source: &str, arguments: &[&str]) -> String {
    Project::of(source).solder(&[&["dump", "app.rb", "--stage"], arguments].concat()).output()
}

fn ast() {
    assert_snapshot!("ast", dump(SUGAR, &["ast"]), SUGAR);
}

fn sol() {
    assert_snapshot!("sol", dump(SUGAR, &["sol", "--method", "Object#describe"]), SUGAR);
}

fn types() {
    assert_snapshot!("types", dump(TWO_LAYOUTS, &["types"]), TWO_LAYOUTS);
    assert_snapshot!("regenerated_type", dump(REOPENED, &["types"]), REOPENED);
}

fn risc() {
    assert_snapshot!("risc", dump(TWO_LAYOUTS, &["risc", "--method", "Point#x for Tagged"]), TWO_LAYOUTS);
}

fn arm() {
    assert_snapshot!("arm", dump(TWO_LAYOUTS, &["arm", "--method", "Point#x for Tagged"]), TWO_LAYOUTS);
}

fn diagnostics() {
    let sources = [
        ("unclosed_def", "def area(radius)\n  radius * radius\n"),
        ("stray_token", "sizes = [1, 2]\nputs \"größe\", sizes.sum)\n"),
        ("misplaced_break", "def stop\n\tbreak\nend\n"),
        ("error_in_required_file", "require_relative 'broken'\n"),
    ];
    for (name, source) in sources {
        let project = Project::of(source).with("broken.rb", "# A part.\nx = 1 +* 2\n");
        assert_snapshot!(name, project.solder(&["build", "app.rb"]).complaint(), source);
    }
}

fn risc_reference() {
    let (path, page) = (crate::in_tests("../docs/risc-reference.md"), crate::reference::page());
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/risc-reference.md is stale: run tests/refresh");
}
