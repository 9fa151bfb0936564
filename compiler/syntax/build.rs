//! Generates the parser from `src/ruby.pest` and links its placeholder rules to Rust.
//!
//! A placeholder is a rule whose body is a string like `"hook:spacing::inline"`. The code that
//! would match that string becomes a call of the function of that name in `src/hooks/`, so a
//! misspelt one does not compile.

use std::{env, fs, path::Path};

const GRAMMAR: &str = "src/ruby.pest";

fn main() {
    println!("cargo::rerun-if-changed={GRAMMAR}");
    let declaration = format!("#[grammar = {GRAMMAR:?}] struct Grammar;");
    let generated = pest_generator::derive_parser(declaration.parse().expect("a declaration"), false).to_string();

    let mut pieces = generated.split("state . match_string (\"hook:");
    let mut linked = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (function, rest) = piece.split_once("\")").expect("a placeholder ends with its string");
        linked += &format!("crate::hooks::run(state, crate::hooks::{function}){rest}\n");
    }
    assert!(!linked.contains("\"hook:"), "a placeholder rule was left unlinked");

    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("grammar.rs"), linked).expect("OUT_DIR is writable");
}
