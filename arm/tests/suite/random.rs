//! Random functions must give on each target what they give in the interpreter.
//!
//! Each keeps more variables than there are registers, or far fewer, through nested branches,
//! loops and calls, hot and cold. Its result mixes them all.

use std::fmt::{Display, Write};

use fastrand::Rng;
use solder_arm::Architecture;
use solder_risc::FunctionId;
use solder_risc::interpreter::Interpreter;

use crate::harness::*;

const NUMBERS: &str = "0 1 -1 2 3 7 8 9 15 33 255 256 -256 511 1000 4095 4096 -4097 0xffff 0x123456 -0x10000 0x7fffffff \
    -0x80000000 0x0f0f0f0f {0x7ff000|0xffffffff} {-0x123|0x7fffffffffffffff} {0x1000000|0x8000000000000000} \
    {0xff00ff|0x00ff00ff00ff00ff} {0x12345678|0x123456789abcdef} {-0x123456|-0x1234567890}";
const SMALLS: &str = "0 1 -1 2 33 -128 1000 70001 {1073741823|4611686018427387903} -{1073741824|4611686018427387904}";
const DOUBLES: [&str; 8] = ["0.0", "-0.0", "1.0", "-0.5", "0.1", "1e10", "31.0", "100.0"];
const BINARY: [&str; 8] = ["add", "sub", "mul", "and", "or", "xor", "mul_high", "mul_high_unsigned"];

/// Weighs each argument differently, so that a mix-up shows.
const CALLEE: &str = "
fn weigh -> word {
b0(a: word, x: double, b: word, c: word, y: double, d: word):
    spoilt: word = call spoil()
    z = float_sub x, y
    e = double_to_word z
    s1 = mul a, 3
    s2 = add s1, b
    s3 = mul s2, 5
    s4 = sub s3, c
    s5 = mul s4, 7
    s6 = xor s5, d
    s7 = add s6, e
    return s7
}
";

#[derive(Clone)]
struct Variables {
    words: Vec<String>,
    doubles: Vec<String>,
}

struct Generator {
    random: Rng,
    text: String,
    names: usize,
    variables: Variables,
    calls: bool,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn define(&mut self, expression: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {expression}"));
        name
    }

    fn pick<T: ToString>(&mut self, choices: &[T]) -> String {
        self.random.choice(choices).unwrap().to_string()
    }

    fn pick_word(&mut self, choices: &str) -> String {
        self.pick(&choices.split(' ').collect::<Vec<_>>())
    }

    fn variable(&mut self) -> String {
        self.pick(&self.variables.words.clone())
    }

    fn word(&mut self) -> String {
        match self.random.u8(..8) {
            0 | 1 => self.pick_word(NUMBERS),
            2 => {
                let (op, value) = (self.pick(&["shift_left", "shift_right", "shift_right_unsigned"]), self.variable());
                let count = if self.random.bool() {
                    self.pick_word("0 1 2 9 24 31 {30|32} {31|63}")
                } else {
                    self.masked("{31|63}")
                };
                self.define(format!("{op} {value}, {count}"))
            }
            _ => self.variable(),
        }
    }

    fn masked(&mut self, mask: impl Display) -> String {
        let value = self.variable();
        self.define(format!("and {value}, {mask}"))
    }

    fn small(&mut self) -> String {
        if self.random.u8(..3) == 0 {
            return format!("#{}", self.pick_word(SMALLS));
        }
        let (value, count) = (self.variable(), self.pick_word("1 1 {16|32} {24|56}"));
        let fitting = self.define(format!("shift_right {value}, {count}"));
        self.define(format!("tag {fitting}"))
    }

    fn double(&mut self) -> String {
        if self.random.u8(..4) == 0 { self.pick(&DOUBLES) } else { self.pick(&self.variables.doubles.clone()) }
    }

    /// Mixes a word into a variable, so that no mistake is overwritten unseen.
    fn keep(&mut self, word: &str) {
        let index = self.random.usize(..self.variables.words.len());
        let tripled = self.define(format!("mul {}, 3", self.variables.words[index]));
        self.variables.words[index] = self.define(format!("add {tripled}, {word}"));
    }

    fn test(&mut self) -> String {
        if self.random.u8(..4) == 0 {
            let test = self.pick(&["float_equal", "float_less", "float_less_or_equal"]);
            return format!("{test} {}, {}", self.double(), self.double());
        }
        format!("{} {}, {}", self.pick(&["equal", "less", "less", "below", "no_bits"]), self.word(), self.word())
    }

    fn edge(&self, block: &str) -> String {
        format!("{block}({})", [&self.variables.words[..], &self.variables.doubles].concat().join(", "))
    }

    fn begin_join(&mut self, block: &str, more: &str) {
        self.variables.words = (0..self.variables.words.len()).map(|_| self.name()).collect();
        self.variables.doubles = (0..self.variables.doubles.len()).map(|_| self.name()).collect();
        let words = self.variables.words.iter().map(|name| format!("{name}: word"));
        let all: Vec<_> = words.chain(self.variables.doubles.iter().map(|name| format!("{name}: double"))).collect();
        self.line(format!("{block}({}{more}):", all.join(", ")));
    }

    fn call(&mut self) -> String {
        let (a, b, c, d, x, y) = (self.word(), self.word(), self.word(), self.word(), self.double(), self.double());
        let callee =
            if self.random.bool() { "weigh".into() } else { format!("*{}", self.define("add code(weigh), 0".into())) };
        format!("{callee}({a}, {x}, {b}, {c}, {y}, {d})")
    }

    fn place(&mut self, width: &str, shift: u8) -> String {
        let index = match self.random.u8(..4) {
            0 => self.pick(&[0, 3]),
            1 => self.masked(3),
            2 => {
                let index = self.masked(3);
                let tagged = self.define(format!("tag {index}"));
                self.define(format!("untag {tagged}"))
            }
            _ => {
                let (index, op) = (self.masked(3), self.pick(&["add", "sub"]));
                self.define(format!("{op} {index}, 1"))
            }
        };
        let offset = [0, 8, -8, 256, 1024, 5000, -5000][self.random.usize(..7)];
        let base = self.define(format!("add state, {}", 0x40_0000 - offset));
        format!("{width} raw [{base} + {index} << {shift} {} {}]", if offset < 0 { '-' } else { '+' }, i32::abs(offset))
    }

    fn word_expression(&mut self) -> String {
        match self.random.u8(..10) {
            0 => format!("select {}, {}, {}", self.test(), self.word(), self.word()),
            1 => {
                let (op, dividend, divisor) = (self.pick(&["div", "div_unsigned"]), self.word(), self.word());
                let even = self.define(format!("and {divisor}, -4"));
                format!("{op} {dividend}, {}", self.define(format!("or {even}, 2")))
            }
            2 => format!("double_to_word {}", self.double()),
            3 => {
                let (width, shift) =
                    [("u8", 0), ("u16", 1), ("u32", 2), ("word", 3), ("word", 0)][self.random.usize(..5)];
                let (place, stored) = (self.place(width, shift), self.word());
                self.line(format!("store {place}, {stored}"));
                format!("load {}", self.place(width, shift))
            }
            4 => {
                let (first, second) = (self.small(), self.small());
                let object = self.define(format!("new @Float, {first}, {second}"));
                let field = self.define(format!("load value slot [{object} + {{8|16}}]"));
                format!("untag {field}")
            }
            _ => format!("{} {}, {}", self.pick(&BINARY), self.word(), self.word()),
        }
    }

    fn double_expression(&mut self) -> String {
        match self.random.u8(..6) {
            0 => format!("word_to_double {}", self.word()),
            1 => format!("select {}, {}, {}", self.test(), self.double(), self.double()),
            2 => {
                let double = self.double();
                format!("unbox_float {}", self.define(format!("box_float {double}")))
            }
            _ => {
                format!("{} {}, {}", self.pick(&["float_add", "float_sub", "float_mul"]), self.double(), self.double())
            }
        }
    }

    /// Writes the two ways on from a terminator, and the block where they meet.
    fn fork(&mut self, terminator: String, depth: u32, first: impl FnOnce(&mut Self)) {
        let (ways, join, before) = ([self.name(), self.name()], self.name(), self.variables.clone());
        self.line(format!("{terminator} -> {}, {}", ways[0], ways[1]));
        let mut first = Some(first);
        for way in ways {
            self.variables = before.clone();
            let (cold, calls) = (self.random.u8(..3) == 0, self.calls);
            self.line(format!("{way}{}:", if cold { " cold" } else { "" }));
            first.take().into_iter().for_each(|first| first(self));
            self.calls |= cold;
            self.statements(depth);
            self.calls = calls;
            self.line(format!("jump {}", self.edge(&join)));
        }
        self.begin_join(&join, "");
    }

    fn repeat(&mut self, depth: u32) {
        let (header, body, exit, count) = (self.name(), self.name(), self.name(), self.name());
        self.line(format!("jump {}", self.edge(&header).replace(')', ", 0)")));
        self.begin_join(&header, &format!(", {count}: word"));
        let on_exit = self.variables.clone();
        self.line(format!("branch less {count}, 3 -> {body}, {exit}\n{body}:"));
        self.statements(depth);
        self.random.shuffle(&mut self.variables.words);
        let next = self.define(format!("add {count}, 1"));
        self.line(format!("jump {}\n{exit}:", self.edge(&header).replace(')', &format!(", {next})"))));
        self.variables = on_exit;
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(depth..depth * 2 + 3) {
            let result = self.name();
            match self.random.u8(..14) {
                0 | 1 if depth > 0 => {
                    let test = self.test();
                    self.fork(format!("branch {test}"), depth - 1, |_| {});
                }
                2 if depth > 0 => self.repeat(depth - 1),
                3 | 4 if depth > 0 => {
                    let (op, left, right) = (self.pick(&["add", "sub", "mul"]), self.small(), self.small());
                    self.fork(format!("{result} = checked_{op} {left}, {right}"), depth - 1, |this| {
                        let bits = this.define(format!("bits {result}"));
                        this.keep(&bits);
                    });
                }
                5 if depth > 0 && self.calls => {
                    let call = self.call();
                    self.fork(format!("{result}: word = invoke {call}"), depth - 1, |this| this.keep(&result));
                }
                6 | 7 if self.calls => {
                    let call = self.call();
                    self.line(format!("{result}: word = call {call}"));
                    self.keep(&result);
                }
                8 | 9 => {
                    let (index, expression) =
                        (self.random.usize(..self.variables.doubles.len()), self.double_expression());
                    self.line(format!("{result}: double = {expression}"));
                    self.variables.doubles[index] = result;
                }
                _ => {
                    let expression = self.word_expression();
                    self.line(format!("{result}: word = {expression}"));
                    self.keep(&result);
                }
            }
        }
    }
}

fn function(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let (word_count, double_count) = [(2, 1), (5, 3), (9, 8), (16, 18), (30, 34)][random.usize(..5)];
    let words = (0..word_count).map(|_| format!("{{{}|{}}}", random.i32(..), random.i64(..))).collect();
    let doubles = (0..double_count).map(|_| format!("{:?}", random.f64() * 100.0)).collect();
    let (calls, depth, text) = (random.bool(), random.u32(1..4), format!("fn f{seed} -> word {{\nb0:\n"));
    let mut generator = Generator { random, text, names: 0, variables: Variables { words, doubles }, calls };
    generator.line(format!("jump {}", generator.edge("b1")));
    generator.begin_join("b1", "");
    generator.statements(depth);
    for double in generator.variables.doubles.clone() {
        let word = generator.define(format!("double_to_word {double}"));
        generator.keep(&word);
    }
    let all = generator.variables.words.clone().into_iter();
    let result = all.reduce(|sum, word| generator.define(format!("add {sum}, {word}"))).unwrap();
    format!("{}return {result}\n}}\n", generator.text)
}

fn agree_with_the_interpreter(target: Architecture) {
    const COUNT: u64 = 200;
    let calls: String =
        (0..COUNT).map(|n| format!("r{n}: word = call f{n}()\np{n}: value = call print(r{n})\n")).collect();
    let functions: String = (0..COUNT).map(function).collect();
    let text = format!("{functions}{CALLEE}fn main {{\nb0:\n{calls}return nil\n}}");
    let (program, runtime) = program(target, &text);
    let source = Box::new(|id: FunctionId| program.functions[id.index()].clone());
    let mut interpreter = Interpreter::new(&program.image, &runtime, program.functions.len(), source);
    let on_arm = printed(target, &text);
    assert_eq!(on_arm.len() as u64, COUNT);
    for (seed, on_arm) in (0..).zip(on_arm) {
        let interpreted = interpreter.call(FunctionId(seed), &[]).unwrap();
        assert_eq!(on_arm, interpreted, "{}", function(seed.into()));
    }
}

#[test]
fn random_functions_on_arm() {
    agree_with_the_interpreter(Architecture::Arm);
}

#[test]
fn random_functions_on_armv6() {
    agree_with_the_interpreter(Architecture::Armv6);
}

#[test]
fn random_functions_on_aarch64() {
    agree_with_the_interpreter(Architecture::Aarch64);
}
