//! Compares Integer and Float with independent crates, on seeded cases around each boundary of their representations
//! and algorithms. `tests/arithmetic/driver.rb` answers the cases.

use std::cmp::Ordering;
use std::fs::{self, File};

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use crate::in_tests;
use crate::project::{Project, Ran};

trials![optimised, generic, on_64_bits];

fn optimised() {
    check(&[], "qemu-arm");
}

fn generic() {
    check(&["-O0"], "qemu-arm");
}

fn on_64_bits() {
    check(&["--target", "aarch64"], "qemu-aarch64");
}

const SEED: u64 = 20_240_229;
/// Bits around half a limb, small Integers, exact doubles, CRuby's Fixnums, and one to four limbs of either size.
const SHORT_WIDTHS: [u64; 22] =
    [0, 1, 5, 15, 16, 17, 29, 30, 31, 32, 33, 52, 53, 54, 62, 63, 64, 65, 96, 128, 129, 256];
/// Limbs at which a long algorithm takes over: Karatsuba's, splitting digits, recursive division and GCD, transforms.
const LONG_LENGTHS: [u64; 7] = [28, 40, 60, 120, 600, 900, 1024];

fn check(options: &[&str], emulator: &str) {
    let mut cases = Cases { random: Rng::with_seed(SEED), questions: Vec::new(), answers: Vec::new() };
    cases.short_integers();
    cases.long_integers();
    cases.floats();

    let project = Project::of(&fs::read_to_string(in_tests("arithmetic/driver.rb")).unwrap());
    let project = project.with("questions", &cases.questions.join("\n"));
    project.solder(&[&["build", "app.rb", "-o", "app"], options].concat()).output();
    let questions = File::open(project.path("questions")).unwrap();
    let ran = Ran::from(project.command(emulator, &["app"]).stdin(questions));
    let mut given = ran.stdout.lines();
    for (question, answer) in cases.questions.iter().zip(&cases.answers) {
        let given = given.next().unwrap_or(&ran.stderr);
        assert!(given == answer, "asked: {question:.300}\nright: {answer:.300}\ngiven: {given:.300}");
    }
    ran.output();
}

fn integer(number: impl Into<BigInt>) -> String {
    format!("i{:x}", number.into())
}

fn float(number: f64) -> String {
    if number.is_nan() { "nan".into() } else { format!("f{:016x}", number.to_bits()) }
}

fn text(value: impl ToString) -> String {
    format!("s{}", value.to_string())
}

fn order(ordering: Ordering) -> [String; 4] {
    [integer(ordering as i8), text(ordering.is_eq()), text(ordering.is_lt()), text(ordering.is_ge())]
}

fn exactly(number: f64) -> BigRational {
    BigRational::from_f64(number).unwrap()
}

/// Ryu's digits, laid out as `Float#to_s` lays them out.
fn shortest(number: f64) -> String {
    let mut buffer = ryu::Buffer::new();
    let printed = buffer.format_finite(number.abs());
    let (mantissa, exponent) = printed.split_once('e').unwrap_or((printed, "0"));
    let all = mantissa.replace('.', "");
    let digits = all.trim_matches('0');
    let leading_zeros = all.len() - all.trim_start_matches('0').len();
    let point =
        mantissa.find('.').unwrap_or(all.len()) as i32 - leading_zeros as i32 + exponent.parse::<i32>().unwrap();
    let with_point = |point: usize| {
        let padded = format!("{digits:0<0$}", point + 1);
        format!("{}.{}", &padded[..point], &padded[point..])
    };
    let magnitude = match point {
        _ if digits.is_empty() => "0.0".into(),
        -3..=0 => format!("0.{}{digits}", "0".repeat(-point as usize)),
        1..=16 if point < 16 || digits.len() > 16 => with_point(point as usize),
        _ => format!("{}e{:+03}", with_point(1), point - 1),
    };
    if number.is_sign_negative() { format!("-{magnitude}") } else { magnitude }
}

struct Cases {
    random: Rng,
    questions: Vec<String>,
    answers: Vec<String>,
}

impl Cases {
    fn add(&mut self, operation: &str, operands: &[&String], answers: impl AsRef<[String]>) {
        self.questions.push(operands.iter().fold(operation.into(), |line, operand| line + " " + operand));
        self.answers.push(answers.as_ref().join(" "));
    }

    /// Carries and corrections come from long runs of equal bits, which uniform numbers hardly ever have.
    fn number(&mut self, bits: u64) -> BigInt {
        let top = BigInt::one() << bits;
        let magnitude = match self.random.u8(..3) {
            0 => top + self.random.i8(-2..=2),
            style => {
                let mut limb = || match self.random.u8(..if style == 1 { 4 } else { 1 }) {
                    0 => self.random.u32(..),
                    pick => [0, u32::MAX, 1 << 31][usize::from(pick - 1)],
                };
                let limbs = BigUint::new((0..=bits / 32).map(|_| limb()).collect());
                (BigInt::from(limbs) % &top) | (top >> 1)
            }
        };
        if self.random.bool() { -magnitude } else { magnitude }
    }

    fn short_integers(&mut self) {
        for (left_bits, right_bits) in SHORT_WIDTHS.iter().flat_map(|&left| SHORT_WIDTHS.map(|right| (left, right))) {
            for _ in 0..6 {
                let (left, right) = (self.number(left_bits), self.number(right_bits));
                self.any_pair(&left, &right);
                self.short_pair(&left, &right);
            }
        }
    }

    fn long_integers(&mut self) {
        for bits in LONG_LENGTHS.iter().flat_map(|limbs| [32, 64].map(|limb_bits| limbs * limb_bits)) {
            for other_bits in [14, 32, 64, bits - 64, bits, bits + 1] {
                let (left, right) = (self.number(bits), self.number(other_bits));
                self.any_pair(&left, &right);
                let nearly_multiple = &left * &right + self.number(other_bits / 2);
                self.division(&nearly_multiple, &right);
            }
            let (common, left, right) = (self.number(bits / 3), self.number(bits), self.number(bits - 3));
            let operands = [&integer(&left * &common), &integer(&right * &common)];
            self.add("gcd", &operands, [integer(left.gcd(&right) * common.abs())]);
            self.add("square", &[&integer(left.clone())], [integer(&left * &left)]);
        }
    }

    fn any_pair(&mut self, left: &BigInt, right: &BigInt) {
        let (x, y) = (&integer(left.clone()), &integer(right.clone()));
        self.add("ring", &[x, y], [left + right, left - right, left * right, -left, left.abs()].map(integer));
        let bit_length = if left.is_negative() { !left } else { left.clone() }.bits();
        self.add("bits", &[x, y], [left & right, left | right, left ^ right, !left, bit_length.into()].map(integer));
        self.add("order", &[x, y], order(left.cmp(right)));
        self.add("key", &[x, y], [text(true)]);
        self.add("root", &[&integer(left.abs())], [integer(left.abs().sqrt())]);
        self.add("to_f", &[x], [float(left.to_f64().unwrap())]);
        self.division(left, right);

        let count = self.random.choice(SHORT_WIDTHS).unwrap();
        let shifted = [left << count, left >> count, u8::from(left.bit(count)).into()];
        self.add("shift", &[x, &integer(count)], shifted.map(integer));
        let base = self.random.choice([10, 10, 10, 2, 7, 8, 36]).unwrap();
        let digits = text(left.to_str_radix(base));
        self.add("print", &[x, &integer(base)], [digits.clone()]);
        self.add("integer", &[&digits, &integer(base)], [x.clone(), x.clone()]);
    }

    fn division(&mut self, left: &BigInt, right: &BigInt) {
        if !right.is_zero() {
            let (whole, rest) = left.div_mod_floor(right);
            let answers = [whole.clone(), rest.clone(), whole, rest, left % right].map(integer);
            self.add("divide", &[&integer(left.clone()), &integer(right.clone())], answers);
        }
    }

    fn short_pair(&mut self, left: &BigInt, right: &BigInt) {
        let (x, y) = (&integer(left.clone()), &integer(right.clone()));
        self.add("gcd", &[x, y], [integer(left.gcd(right))]);
        let exponent = self.random.u32(..9);
        self.add("power", &[x, &integer(exponent)], [integer(left.pow(exponent))]);
        let near = left.to_f64().unwrap();
        self.add("order", &[x, &float(near)], order(BigRational::from(left.clone()).cmp(&exactly(near))));
        if !right.is_zero() {
            let bits = self.random.u64(..70);
            let exponent = self.number(bits).abs();
            self.add("modular_power", &[x, &integer(exponent.clone()), y], [integer(left.modpow(&exponent, right))]);
            let (top, bottom) = BigRational::new(left.clone(), right.clone()).into_raw();
            self.add("ratio", &[x, y], [top, bottom].map(integer));
        }
    }

    /// Any bits at all, or the neighbour of a power of two or of a short decimal.
    fn double(&mut self) -> f64 {
        let random = &mut self.random;
        let centre = match random.u8(..6) {
            0 => f64::from_bits(random.u64(..)),
            1 => f64::from_bits(random.u64(..2047) << 52),
            2 => 2f64.powi(random.choice(SHORT_WIDTHS).unwrap() as i32) - f64::from(random.u8(..3)) / 2.0,
            3 => format!("{}e{}", random.u32(1..1000), random.i32(-325..306)).parse().unwrap(),
            4 => format!("{}e{}", random.u64(..) >> random.u32(..64), random.i32(-25..25)).parse().unwrap(),
            _ => random.f64() * 1000.0,
        };
        let near = random.choice([centre, centre, centre.next_up(), centre.next_down()]).unwrap();
        if !near.is_finite() {
            return f64::MAX;
        }
        if random.bool() { -near } else { near }
    }

    fn floats(&mut self) {
        for _ in 0..6000 {
            let (left, right) = (self.double(), self.double());
            let (x, y) = (&float(left), &float(right));
            self.add("float_ring", &[x, y], [left + right, left - right, left * right, left / right].map(float));
            self.add("order", &[x, y], order(left.partial_cmp(&right).unwrap()));
            let rest = left % right;
            if right != 0.0 {
                self.add("float_modulo", &[x, y], [float(if rest * right < 0.0 { rest + right } else { rest })]);
            }
            let exact = exactly(left);
            let [whole, floor, ceil, round] =
                [exact.trunc(), exact.floor(), exact.ceil(), exact.round()].map(|whole| whole.to_integer());
            let (top, bottom) = exact.into_raw();
            self.add("whole", &[x], [whole, floor, ceil, round, top, bottom].map(integer));
            self.float_texts(left);
        }
    }

    fn float_texts(&mut self, number: f64) {
        self.add("print", &[&float(number)], [text(shortest(number))]);
        // With fewer digits, CRuby rounds what is nearly a half as if it were one.
        let places = self.random.usize(15..25);
        let long = format!("{number:.places$e}");
        let (mantissa, exponent) = long.split_once('e').unwrap();
        let printed = format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap());
        self.add("digits", &[&float(number), &integer(places)], [text(printed)]);

        // The point half way to the next Float, cut off after some digits, is the hardest to read.
        let middle = (exactly(number) + exactly(number.next_down().max(f64::MIN))) / BigInt::from(2);
        let scale = self.random.i32(15..22) - exponent.parse::<i32>().unwrap();
        let digits = (middle * BigRational::from(BigInt::from(10)).pow(scale)).to_integer() + self.random.i8(-1..=1);
        let plain = format!("{:.*}", self.random.usize(1..9), number % 1e12);
        for written in [shortest(number), long, plain, format!("{digits}e{}", -scale)] {
            let read = float(written.parse().unwrap());
            self.add("float", &[&text(written)], [read.clone(), read]);
        }
    }
}
