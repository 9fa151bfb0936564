//! Writes listings as text, as JSON, and as graphs for Graphviz.

use std::fmt::Write;

use serde_json::{Value, json};
use solder_risc::passes::Heat;

use super::listing::{Row, Section};
use super::{HEADING, LABEL, NOTE, RUBY, Texts};

/// Notes are lined up after this many characters.
const CODE_WIDTH: usize = 60;

/// All that is added to the code is a comment, so risc still parses.
pub fn text(section: &Section, texts: &Texts) -> String {
    let mut out = String::new();
    if let Some(pass) = &section.pass {
        let _ = writeln!(out, "{NOTE}; after {pass}{NOTE:#}");
    }
    let mut last = None;
    for (index, row) in section.rows.iter().enumerate() {
        if let Some(&place) = row.places.first().filter(|&&place| last.replace(place) != Some(place)) {
            let indent = &row.text[..row.text.len() - row.text.trim_start().len()];
            let indent = if row.is_label || !section.rows[0].is_label { indent } else { "    " };
            let quoted = format!("; {}  {}", texts.name(place), texts.line(place));
            let _ = writeln!(out, "{indent}{RUBY}{}{RUBY:#}", quoted.trim_end().replace('\n', " "));
        }
        let _ = match row {
            Row { is_label: true, text, .. } => {
                writeln!(out, "{0}{text}{0:#}", if index == 0 { HEADING } else { LABEL })
            }
            Row { note, text, .. } if note.is_empty() => writeln!(out, "{text}"),
            Row { note, text, .. } => writeln!(out, "{text:CODE_WIDTH$} {NOTE}; {note}{NOTE:#}"),
        };
    }
    out
}

pub fn json(section: &Section, texts: &Texts) -> Value {
    let row = |row: &Row| {
        let places =
            row.places.iter().map(|place| json!({ "file": texts.names[place.file as usize], "line": place.line }));
        json!({ "text": row.text, "note": Some(&row.note).filter(|note| !note.is_empty()), "source": Value::from_iter(places) })
    };
    let blocks = section.blocks.iter().map(|block| {
        json!({
            "name": block.name,
            "rows": [block.rows.start, block.rows.end],
            "cold": block.heat == Heat::Cold,
            "in_loop": block.heat == Heat::Looping,
            "successors": Value::from_iter(block.successors.iter().map(|&next| section.blocks[next].name.as_str())),
        })
    });
    json!({
        "name": section.name,
        "after": section.pass,
        "rows": Value::from_iter(section.rows.iter().map(row)),
        "blocks": Value::from_iter(blocks),
    })
}

/// One graph, with a cluster for each function. Cold blocks are dashed, and those in loops are filled.
pub fn dot(sections: &[Section]) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut out = String::from("digraph risc {\n  node [shape=box, fontname=monospace, fontsize=10];\n");
    for (number, section) in sections.iter().enumerate() {
        let after = section.pass.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        let _ = writeln!(out, "  subgraph cluster_{number} {{\n    label=\"{}{after}\";", escaped(&section.name));
        for block in &section.blocks {
            let lines = section.rows[block.rows.clone()].iter().map(|row| match row.note.as_str() {
                "" => escaped(&row.text) + "\\l",
                note => escaped(&format!("{}  ; {note}", row.text)) + "\\l",
            });
            let style = match block.heat {
                Heat::Cold => ", style=dashed, color=gray50, fontcolor=gray50",
                Heat::Usual => "",
                Heat::Looping => ", style=filled, fillcolor=moccasin",
            };
            let _ = writeln!(out, "    f{number}_{} [label=\"{}\"{style}];", block.name, lines.collect::<String>());
            for (index, &next) in block.successors.iter().enumerate() {
                let label = if index == 0 { "" } else { " [label=else]" };
                let _ =
                    writeln!(out, "    f{number}_{} -> f{number}_{}{label};", block.name, section.blocks[next].name);
            }
        }
        out += "  }\n";
    }
    out + "}\n"
}
