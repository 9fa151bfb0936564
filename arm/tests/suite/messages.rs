//! Messages, calls and unwinding.

use std::fmt::Write;

use solder_arm::Architecture;

use crate::harness::*;

#[test]
fn recursion_keeps_its_values() {
    let text = "
fn fib -> word {
b0(n: word):
    branch less n, 2 -> small, large
small:
    return n
large:
    a = sub n, 1
    b = sub n, 2
    x: word = call fib(a)
    y: word = call fib(b)
    sum = add x, y
    return sum
}
fn main {
b0:
    n: word = call fib(20)
    tail_call print(n)
}";
    assert_prints(text, &[6765]);
}

#[test]
fn runaway_recursion_reaches_the_hook_even_through_cold_calls() {
    for cold in ["", "cold"] {
        let text = format!(
            "fn main {{\nb0:\n n = load word raw [state + 16]\n branch equal n, 0 -> again, done
            again {cold}:\n r: value = call main()\n jump done\ndone:\n return nil\n}}"
        );
        for target in Architecture::ALL {
            let (program, runtime) = program(target, &text);
            assert_eq!(execute(target, &link(target, &program, &runtime)).status.code(), Some(99));
        }
    }
}

/// `throw` finds its caller's handler through the Message Type, as the runtime does.
#[test]
fn a_handler_sees_the_values_from_before_the_call() {
    for cold in ["", "cold"] {
        let text = format!(
            "
fn throw -> word {{
b0:
    spoilt: word = call spoil()
    message = current_message
    type = load word raw [message]
    bytes = load word raw [type + {{4|8}}]
    caller = add message, bytes
    caller_type = load word raw [caller]
    recorded = load word raw [caller_type + {{12|24}}]
    return_address = load word raw [message + {{4|8}}]
    difference = sub recorded, return_address
    shown: value = call print(difference)
    handler = load word raw [caller_type + {{16|32}}]
    resume caller, handler, nil
}}
fn try -> word {{
b0(a: word, b: word, c: word, x: double):
    branch equal a, 0 -> skipped, calls
skipped:
    return 0
calls {cold}:
    result: word = invoke throw() -> returned, caught
returned:
    return result
caught:
    d = double_to_word x
    ab = mul a, b
    abc = add ab, c
    all = add abc, d
    return all
}}
fn main {{
b0:
    n: word = call try(3, 100, 20, 1.5)
    tail_call print(n)
}}"
        );
        assert_prints(&text, &[0, 321]);
    }
}

#[test]
fn a_message_may_be_larger_than_any_offset() {
    const COUNT: i64 = 2200;
    let mut text = "fn main {\nb0:\n seed = load word raw [state + 16]\n".to_string();
    for n in 0..COUNT {
        writeln!(text, "w{n} = add seed, {n}\n d{n} = word_to_double w{n}").unwrap();
    }
    text += "spoilt: word = call spoil()\n sum0 = add seed, 0\n";
    for n in 0..COUNT {
        writeln!(text, "t{n} = double_to_word d{n}\n p{n} = mul t{n}, w{n}\n sum{} = add sum{n}, p{n}", n + 1).unwrap();
    }
    writeln!(text, "tail_call print(sum{COUNT})\n}}").unwrap();
    for target in Architecture::ALL {
        assert_eq!(printed(target, &text), [target.layout().wrap((0..COUNT).map(|n| n * n).sum())]);
    }
}

#[test]
fn allocation_and_division_disturb_nothing() {
    let text = "
fn leaf -> word {
b0(a: word, b: word, x: double):
    tagged = tag a
    object = new @Float, tagged, nil
    boxed = box_float x
    quotient = div a, b
    unsigned = div_unsigned a, b
    field = load value slot [object + {4|8}]
    padding = load word raw [object + {12|24}]
    y = unbox_float boxed
    z = float_add x, y
    c = double_to_word z
    d = untag field
    s1 = add quotient, c
    s2 = add s1, d
    s3 = add s2, padding
    s4 = xor s3, unsigned
    return s4
}
fn main {
b0:
    n: word = call leaf(-1000, 7, 2.5)
    tail_call print(n)
}";
    for target in Architecture::ALL {
        let unsigned = -1000i64 as u64 & u64::MAX >> (64 - target.layout().word_bits());
        assert_eq!(printed(target, text), [(-1000 / 7 + 5 - 1000) ^ (unsigned / 7) as i64]);
    }
}

/// ARMv6 needs many pools of literals on the way, and AArch64's `tbz` reaches 32 KB and its `cbz` 1 MB.
#[test]
fn a_branch_may_pass_any_amount_of_code() {
    const COUNT: i64 = 9000;
    let mut text = "fn far -> word {\nb0(x: word):\n branch no_bits x, 1 -> even, odd\nodd:\n".to_string();
    text += "branch equal x, 7 -> seven, long\nlong:\n sum0 = add x, 0\n";
    for n in 0..COUNT {
        writeln!(text, "sum{} = xor sum{n}, {}", n + 1, 0x1234_5678 + n * 0x1001).unwrap();
        text += &"store u8 raw [state + 0x123457], x\n".repeat(10);
    }
    writeln!(text, "return sum{COUNT}\neven cold:\n return 2\nseven cold:\n return 7\n}}\nfn main {{\nb0:").unwrap();
    for x in [4, 7, 1] {
        writeln!(text, "r{x}: word = call far({x})\n p{x}: value = call print(r{x})").unwrap();
    }
    text += "return nil\n}";
    assert_prints(&text, &[2, 7, (0..COUNT).fold(1, |sum, n| sum ^ (0x1234_5678 + n * 0x1001))]);
}
