//! The trees and error lines in `cases/` are Prism's, recorded by tools/record_cases.rb.

use std::fs;
use std::path::Path;

use solder_syntax::ast::{NodeKind, Program};
use solder_syntax::{MAX_DEPTH, Options, SyntaxError, parse};

fn parse_file(source: impl AsRef<[u8]>) -> Result<Program, SyntaxError> {
    parse(source.as_ref(), &Options::default())
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
}

/// The tree without offsets, or the error's message.
fn outcome(source: impl AsRef<[u8]>) -> String {
    parse_file(source).map_or_else(|error| error.message, |program| one_line(&program.scope.body.to_string()))
}

/// Each source with what is expected of it.
fn cases() -> Vec<(String, String)> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let mut rest = &text[..];
        while let Some((source, after)) = rest.split_once("\n#=> ") {
            let (expected, after) = after.split_once('\n').unwrap();
            cases.push((format!("{source}\n"), expected.to_owned()));
            rest = after.trim_start_matches('\n');
        }
        assert_eq!(rest, "", "a case has no expectation");
    }
    assert!(!cases.is_empty());
    cases
}

#[test]
fn cases_agree_with_prism() {
    let mut failures = Vec::new();
    for (source, expected) in cases() {
        let actual = match parse_file(&source) {
            Ok(program) => one_line(&format!("{program:#}")),
            Err(error) => format!("error {}", 1 + source[..error.span.start as usize].matches('\n').count()),
        };
        if actual != expected {
            failures.push(format!("{source}expected {expected}\n   found {actual}\n"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for (source, _) in cases() {
        assert_eq!(outcome(format!("\u{feff}{}", source.replace('\n', "\r\n"))), outcome(&source), "{source}");
    }
}

#[test]
fn a_source_cut_short_is_a_tree_or_an_error_inside_it() {
    for (source, _) in cases() {
        for length in 0..source.len() {
            if let Err(error) = parse_file(&source.as_bytes()[..length]) {
                assert!(
                    error.span.start <= error.span.end && error.span.end as usize <= length,
                    "{source} at {length}"
                );
            }
        }
    }
}

#[test]
fn magic_comments() {
    let read =
        |source: &str| parse_file(source).map(|program| (program.frozen_string_literal, program.encoding)).unwrap();
    assert_eq!(
        read("#!/usr/bin/ruby\n# encoding: binary\n\n# frozen_string_literal: true\n"),
        (Some(true), Some("binary".into()))
    );
    assert_eq!(
        read("# -*- coding: EUC-JP; Frozen-String-Literal: FALSE -*-\r\n"),
        (Some(false), Some("EUC-JP".into()))
    );
    assert_eq!(read("# vim: set fileencoding=utf-8 :\n"), (None, Some("utf-8".into())));
    assert_eq!(read("\n# encoding: binary\n1\n# frozen_string_literal: true\n"), (None, None));
    assert_eq!(read("# not frozen_string_literal: true\n"), (None, None));
}

#[test]
fn sources_that_are_not_utf8() {
    assert_eq!(outcome(b"# encoding: iso-8859-1\n'\xe9'"), r#""\xe9""#);
    // The second byte of this character is a backslash in ASCII.
    assert_eq!(outcome(b"# encoding: Shift_JIS\n\"\x95\x5c\""), r#""\x95\\""#);
    assert_eq!(outcome(b"1 # \xff"), "1");
    assert_eq!(outcome(b"'\xff'"), "this byte is not valid in the file's encoding");
}

#[test]
fn only_a_unicode_escape_beyond_ascii_forces_utf8() {
    for (literal, expected) in [(r#""\u00e9""#, true), (r#""\u0041""#, false), (r#""\xe9""#, false)] {
        let NodeKind::String(text) = parse_file(format!("# encoding: binary\n{literal}")).unwrap().scope.body.kind
        else {
            panic!("{literal} is a string");
        };
        assert_eq!(text.forced_utf8, expected, "{literal}");
    }
}

#[test]
fn eval_sees_outer_locals_and_declares_only_its_own() {
    let program =
        parse(b"x -1; x = y = 2; def m = x", &Options { locals: vec!["x".into()], ..Options::default() }).unwrap();
    assert_eq!(program.to_string(), "(program (locals y) (seq (call - (local x) 1) (= x (= y 2)) (def m (vcall x))))");
}

#[test]
fn errors_say_what_is_wrong() {
    for (source, message) in [
        ("def m\n  if a\n  end\n", "the `def` on line 1 has no matching `end`"),
        ("a(1, 2]", "`]` was not expected here"),
        ("a\n'b", "the string that starts on line 2 is never closed"),
        ("=begin\na\n", "this `=begin` has no matching `=end`"),
        ("break", "`break` can only be used inside a loop or a block"),
        ("[a 1]", "this call needs parentheses around its arguments here"),
        ("# coding: latin-9000\n", "`latin-9000` is not an encoding that Ruby source can be in"),
        ("/(?<a\\\nb>)/ =~ c", "solder cannot read a group's name that is split across lines"),
    ] {
        assert_eq!(outcome(source), message);
    }
}

/// What goes before and after `1` to nest it one level deeper.
const NESTINGS: [(&str, &str); 14] = [
    ("(", ")"),
    ("[", "]"),
    ("a(k: ", ")"),
    ("a { ", " }"),
    ("if a then ", " end"),
    ("def m; ", " end"),
    ("\"#{", "}\""),
    ("a ", ""),
    ("!", ""),
    ("a.b = ", ""),
    ("a ? b : ", ""),
    ("", " + 1"),
    ("", ".a"),
    ("", " if a"),
];

#[test]
fn nesting_is_limited_without_overflowing_the_stack() {
    for (before, after) in NESTINGS {
        let nest = |depth| format!("{}1{}", before.repeat(depth), after.repeat(depth));
        assert!(parse_file(nest(MAX_DEPTH / 4)).is_ok(), "{before}1{after}");
        assert_eq!(outcome(nest(MAX_DEPTH * 25)), "this code is nested too deeply", "{before}1{after}");
    }
}

/// With any backtracking over the nested part, this would never finish.
#[test]
fn a_fault_deep_inside_is_found() {
    for (before, after) in NESTINGS {
        assert_eq!(outcome(format!("{}1 1{}", before.repeat(200), after.repeat(200))), "`1` was not expected here");
    }
}
