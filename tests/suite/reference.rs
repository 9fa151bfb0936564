//! Makes `docs/risc-reference.md` from the instruction set's definition and its comments.

use std::fmt::Write;

use solder_risc::text::parse;

/// Each enum that is listed: its heading, what the text form puts before a name, and a use of a name in that
/// form, with `|` between lines and `~` between alternatives.
const TABLES: [(&str, &str, &str, &str); 10] = [
    ("Repr", "Representations", "", "r: {} = call f()|unreachable"),
    ("Unary", "Conversions, and other operations on one operand", "", "r = {} v|unreachable"),
    ("Binary", "Operations on two words", "", "r = {} v, v|unreachable"),
    ("FloatBinary", "Operations on two doubles", "float_", "r = {} v, v|unreachable"),
    ("Op", "Other instructions", "", ""),
    ("End", "The ends of blocks", "", ""),
    ("Checked", "Checked arithmetic", "checked_", "r = {} v, v -> b, b"),
    ("Test", "Tests", "", "branch {}(@T) v -> b, b~branch {} v -> b, b"),
    ("Width", "Widths of loads and stores", "", "r = load {} raw [v]|unreachable"),
    ("Region", "Regions of loads and stores", "", "r = load word {} [v]|unreachable"),
];

pub fn page() -> String {
    let source = include_str!("../../risc/src/instruction.rs");
    let mut page = String::from(
        "# risc reference\n\n`tests/refresh` makes this page from `risc/src/instruction.rs`. [risc/README.md](../risc/README.md) has\n\
         the text form and its constants, and [inspecting.md](inspecting.md) shows how to dump, run and trace risc.\n",
    );
    for (name, heading, prefix, usage) in TABLES {
        let (before, rest) = source.split_once(&format!("pub enum {name} {{\n")).unwrap();
        let about = comment(before.rsplit("\n\n").next().unwrap().lines());
        let _ = write!(page, "\n## {heading}\n\n{about}\n\n| Name | Meaning |\n| --- | --- |\n");
        let mut pending = Vec::new();
        for line in rest.lines().take_while(|&line| line != "}") {
            let variant: String =
                line.strip_prefix("    ").unwrap_or_default().chars().take_while(char::is_ascii_alphanumeric).collect();
            if variant.is_empty() {
                pending.push(line);
                continue;
            }
            let (word, meaning) = (format!("{prefix}{}", snake_case(&variant)), comment(pending.drain(..)));
            let parses = |usage: &str| {
                parse(&format!("fn f {{\nb(v: word):\n{}\n}}", usage.replace('|', "\n").replace("{}", &word))).is_ok()
            };
            assert!(usage.is_empty() || usage.split('~').any(parses), "the text form has no `{word}`");
            if name != "Op" || TABLES.iter().all(|table| table.0 != variant) {
                let word = if word == "checked" { "checked_…" } else { &word };
                let _ = writeln!(page, "| `{word}` | {} |", meaning.replace('|', "\\|"));
            }
        }
    }
    page.replace("\n\n\n\n", "\n\n")
}

fn comment<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.filter_map(|line| line.trim().strip_prefix("/// ")).collect::<Vec<_>>().join(" ")
}

fn snake_case(name: &str) -> String {
    let parts = name.chars().map(|letter| if letter.is_uppercase() { format!("_{letter}") } else { letter.into() });
    parts.collect::<String>()[1..].to_lowercase()
}
