use solder_risc::text::parse;
use solder_risc::verify;

#[test]
fn each_broken_rule_is_reported() {
    let cases = [
        ("jump b0(v)", "f: an edge leads to the entry"),
        ("w = add v, 1|return v", "f, b0, instruction 1: its operands are [Value, Word], not [Word, Word]"),
        ("w: word = tag 1|return v", "f, b0, instruction 1: its results are [Word], not [Value]"),
        ("tag 1|return v", "f, b0, instruction 1: it has no result"),
        ("return 1", "f, b0, instruction 1: its operands are [Word], not [Value]"),
        ("w = add w, 1|return v", "f, b0, instruction 1: operand 1 is not defined on every path to here"),
        ("jump b1|b1(w: word):|return v", "f, b0, instruction 1: its edge's arguments are [], not [Word]"),
        ("branch small v -> b1|b1:|return v", "f, b0, instruction 1: it has 1 edges, not 2"),
        ("store word raw [v], 1 barrier|return v", "f, b0, instruction 1: only the store of a value has a barrier"),
        ("tail_call f(v, v, v, v, v, v, v, v, v)", "f, b0, instruction 1: there are too many arguments"),
        ("tail_call *v()", "f, b0, instruction 1: the address that it calls is not a word"),
        (
            "branch small v -> b1, b2|b1:|w = tag 1|jump b2|b2:|return w",
            "f, b2, instruction 1: operand 1 is not defined on every path to here",
        ),
        (
            "w = checked_add v, v -> b1, b2|b1:|return w|b2:|return w",
            "f, b2, instruction 1: operand 1 is not defined on every path to here",
        ),
        (
            "w = invoke f(v) -> b1, b2|b2:|jump b1|b1:|return v",
            "f, b0, instruction 1: another edge leads to the target of its first",
        ),
    ];
    for (body, message) in cases {
        let program = parse(&format!("fn f {{\nb0(v: value):\n{}\n}}", body.replace('|', "\n"))).unwrap();
        assert_eq!(verify(&program.functions[0]).unwrap_err().to_string(), message);
    }
}
