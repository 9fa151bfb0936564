use solder_parfait::Address;
use solder_risc::text::{Names, parse, print};
use solder_risc::verify;

const EVERYTHING: &str = r#"fn "Vec3#dot" -> value unchecked {
b0(v0: value, v1: word, v2: double):
    v3: word = untag v0
    v4: word = shift_right_unsigned v3, -3
    v5: double = float_mul v2, 1e-7
    v6: double = join_double v3, v4
    v7: double = select float_less v5, -0.0, v6, double(0x7ff0000000000000)
    v8: value = load value element [v0 + v1 << 2 + 8]
    v9: word = load u8 raw [state - 1]
    store value slot [@Space], #-7 barrier
    store word raw [address(@"a \"b\"") + 4], code(other)
    v10: value = new(@Point) @Point, nil, true, false, unset, immediate(14), float(1.5, @half)
    v11: word = syscall write(1, v1, 3)
    v12: word = current_message
    v13: double = call *v1(v7, v0)
    v14: value = call *code(other)()
    v15: value = checked_add v0, #1 -> b1, b5(v0)
b1:
    v16: word = invoke other(v15) -> b2, b5(v15)
b2:
    branch is(@Point) v10 -> b3, b4
b3:
    resume v12, v16, nil
b4:
    tail_call "Vec3#dot"()
b5(v17: value) cold:
    jump b6
b6:
    return v17
}
"#;

#[test]
fn every_form_parses_and_prints_back() {
    let program = parse(EVERYTHING).unwrap();
    verify(&program.functions[0]).unwrap();
    assert_eq!(program.to_string(), EVERYTHING);
    let unnamed = program.functions[0].to_string();
    assert_eq!(parse(&unnamed).unwrap().functions[0].to_string(), unnamed);
}

#[test]
fn printing_renumbers_and_leaves_out_dead_blocks() {
    let text = "fn f {\nstart(n: value):\n jump last\ndead:\n unreachable\nlast:\n w = untag n ; why\n return n\n}";
    let printed = "fn f -> value {\nb0(v0: value):\n    jump b1\nb1:\n    v1: word = untag v0\n    return v0\n}\n";
    assert_eq!(parse(text).unwrap().to_string(), printed);
}

#[test]
fn namesakes_are_told_apart_and_positions_shown_on_request() {
    struct Same;
    impl Names for Same {
        fn address(&self, _: Address) -> Option<String> {
            Some("x".into())
        }

        fn shows_positions(&self) -> bool {
            true
        }
    }
    let program = parse("fn f {\nb:\n tail_call f(@a, @b, @a) at 3 location @c\n}").unwrap();
    assert!(print(&program.functions[0], &Same).contains(r#"tail_call 0(@x, @"x~2", @x) at 3 location @"x~3""#));
}

#[test]
fn errors_name_their_line() {
    let error = |body: &str| parse(&format!("fn f {{\nb0:\n{body}\n}}")).unwrap_err().to_string();
    assert_eq!(error("return v9"), "line 3: `v9` is not defined");
    assert_eq!(error("v = frob 1"), "line 3: `frob` is no operation");
    assert_eq!(error("v = tag 1"), "line 4: the block before this line has no end");
    assert_eq!(error("v = tag 1\nv = tag 2"), "line 4: `v` is defined twice");
    assert_eq!(error("return #1073741824"), "line 3: expected a small Integer, found `1073741824`");
    assert_eq!(error("return nil é"), "line 3: expected the end of the line, found `é`");
}
