//! Writes C functions with random signatures, and a C and a Ruby program that use them alike.
//!
//! Each function prints its arguments and returns a constant. Both programs call it, call a variadic twin, and have C
//! call back a function of their own with the same signature.

use std::fmt::Write;

use fastrand::Rng;

const FUNCTIONS: usize = 120;
const RECORDS: usize = 40;

/// Ruby's name, C's, and the range of the values that are tried.
#[derive(Clone, Copy)]
struct Scalar(&'static str, &'static str, i128, i128);

const FLOAT: Scalar = Scalar("float", "float", -4000, 4000);
const DOUBLE: Scalar = Scalar("double", "double", -1 << 40, 1 << 40);
const SCALARS: [Scalar; 13] = [
    Scalar("int8", "int8_t", -128, 127),
    Scalar("uint8", "uint8_t", 0, 255),
    Scalar("int16", "int16_t", -32768, 32767),
    Scalar("uint16", "uint16_t", 0, 65535),
    Scalar("int", "int", -1 << 31, (1 << 31) - 1),
    Scalar("uint", "unsigned", 0, (1 << 32) - 1),
    Scalar("long", "long", -1 << 31, (1 << 31) - 1),
    Scalar("int64", "int64_t", i64::MIN as i128 + 1, i64::MAX as i128),
    Scalar("uint64", "uint64_t", 0, u64::MAX as i128),
    FLOAT,
    FLOAT,
    DOUBLE,
    DOUBLE,
];

#[derive(Clone, Copy)]
enum Type {
    Scalar(Scalar),
    Record(usize),
}

struct Record {
    is_union: bool,
    /// With the length of each that is an array.
    members: Vec<(Type, Option<usize>)>,
}

struct Writer {
    random: Rng,
    records: Vec<Record>,
    c: String,
    main: String,
    ruby: String,
}

const RUBY_START: &str = r#"require "ffi"
$stdout.sync = true

def show(value)
  case value
  when FFI::Union then show(value[:m0])
  when FFI::Struct then value.values.each { |member| show(member) }
  when Enumerable then value.each { |element| show(element) }
  else puts(Float === value ? format("%.2f", value) : value)
  end
end

def fill(place, values)
  values.each_with_index do |value, index|
    key = FFI::Struct === place ? place.members[index] : index
    Array === value ? fill(place[key], value) : place[key] = value
  end
  place
end

module Mixed
  extend FFI::Library
  ffi_lib "mixed"
"#;

impl Type {
    fn in_c(self) -> String {
        match self {
            Type::Scalar(scalar) => scalar.1.into(),
            Type::Record(index) => format!("R{index}"),
        }
    }

    fn in_ruby(self) -> String {
        match self {
            Type::Scalar(scalar) => format!(":{}", scalar.0),
            Type::Record(index) => format!("R{index}.by_value"),
        }
    }

    /// What a variadic function gets.
    fn promoted(self) -> String {
        match self {
            Type::Scalar(Scalar("float", ..)) => "double".into(),
            Type::Scalar(Scalar("int8" | "uint8" | "int16" | "uint16", ..)) => "int".into(),
            _ => self.in_c(),
        }
    }
}

impl Record {
    /// Those that are given values and printed.
    fn used(&self) -> &[(Type, Option<usize>)] {
        if self.is_union { &self.members[..1] } else { &self.members }
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(", ")
}

impl Writer {
    fn any_type(&mut self, records_in_ten: u8) -> Type {
        match self.random.u8(..10) < records_in_ten && !self.records.is_empty() {
            true => Type::Record(self.random.usize(..self.records.len())),
            false => Type::Scalar(self.random.choice(SCALARS).unwrap()),
        }
    }

    /// Half of them have only one sort of floating-point number, since those have rules of their own.
    fn record(&mut self, index: usize) {
        let only = self.random.choice([None, None, Some(FLOAT), Some(DOUBLE)]).unwrap().map(Type::Scalar);
        let count = self.random.usize(1..=4);
        let member = |_| {
            (only.unwrap_or_else(|| self.any_type(1)), (self.random.u8(..5) == 0).then(|| self.random.usize(1..=3)))
        };
        let record = Record { members: (0..count).map(member).collect(), is_union: self.random.u8(..8) == 0 };
        let (keyword, class) = if record.is_union { ("union", "Union") } else { ("struct", "Struct") };
        let in_c = record.members.iter().enumerate().map(|(number, &(member, length))| {
            format!("{} m{number}{}; ", member.in_c(), length.map_or(String::new(), |length| format!("[{length}]")))
        });
        writeln!(self.c, "typedef {keyword} {{ {}}} R{index};", in_c.collect::<String>()).unwrap();
        let layout = list(record.members.iter().enumerate(), |(number, &(member, length))| match length {
            Some(length) => format!(":m{number}, [{}, {length}]", member.in_ruby()),
            None => format!(":m{number}, {}", member.in_ruby()),
        });
        writeln!(self.ruby, "  class R{index} < FFI::{class}; layout {layout}; end").unwrap();
        self.records.push(record);
    }

    /// As C's initializer, and as Ruby's nested Arrays.
    fn contents(&mut self, of: Type, length: Option<usize>) -> (String, String) {
        let parts = match (of, length) {
            (_, Some(length)) => vec![(of, None); length],
            (Type::Record(index), None) => self.records[index].used().to_vec(),
            (Type::Scalar(Scalar(name, _, low, high)), None) => {
                let choices = [low, high, self.random.i128(low..=high), self.random.i128(low.max(-99)..=99)];
                let number = choices[self.random.usize(..6).min(3)];
                return match name {
                    "float" | "double" => {
                        (format!("{:.2}", number as f64 / 4.0), format!("{:.2}", number as f64 / 4.0))
                    }
                    _ => (format!("{number}{}", if low < 0 { "LL" } else { "ULL" }), number.to_string()),
                };
            }
        };
        let (c, ruby): (Vec<_>, Vec<_>) = parts.into_iter().map(|(part, length)| self.contents(part, length)).unzip();
        (format!("{{{}}}", c.join(", ")), format!("[{}]", ruby.join(", ")))
    }

    fn value(&mut self, of: Type) -> (String, String) {
        let (c, ruby) = self.contents(of, None);
        let ruby = if let Type::Record(index) = of { format!("fill(R{index}.new, {ruby})") } else { ruby };
        (format!("({}){c}", of.in_c()), ruby)
    }

    fn printing(&self, of: Type, length: Option<usize>, place: &str) -> String {
        match (of, length) {
            (_, Some(length)) => {
                (0..length).map(|index| self.printing(of, None, &format!("{place}[{index}]"))).collect()
            }
            (Type::Record(index), None) => (self.records[index].used().iter().enumerate())
                .map(|(number, &(member, length))| self.printing(member, length, &format!("{place}.m{number}")))
                .collect(),
            (Type::Scalar(Scalar("float" | "double", ..)), None) => format!("SHOW(\"%.2f\", {place}); "),
            (Type::Scalar(Scalar(_, _, 0, _)), None) => format!("SHOW(\"%llu\", (unsigned long long){place}); "),
            (Type::Scalar(_), None) => format!("SHOW(\"%lld\", (long long){place}); "),
        }
    }

    /// Some are short and have no records, as those are called directly.
    fn function(&mut self, index: usize) {
        let (most, records) = [(4, 0), (20, 0), (14, 4), (6, 7)][index % 4];
        let parameters: Vec<Type> = (0..self.random.usize(1..=most)).map(|_| self.any_type(records)).collect();
        let result = self.any_type(records);
        let (c_arguments, ruby_arguments): (Vec<_>, Vec<_>) = parameters.iter().map(|&of| self.value(of)).unzip();
        let (c_result, ruby_result) = self.value(result);

        let numbered = || parameters.iter().copied().enumerate();
        let printed: String = numbered().map(|(number, of)| self.printing(of, None, &format!("a{number}"))).collect();
        let declared = list(numbered(), |(number, of)| format!("{} a{number}", of.in_c()));
        let fetched: String = numbered()
            .map(|(number, of)| format!("{} a{number} = va_arg(rest, {}); ", of.in_c(), of.promoted()))
            .collect();
        let (sort, arguments, shown) = (result.in_c(), c_arguments.join(", "), self.printing(result, None, "r"));
        writeln!(
            self.c,
            "{sort} f{index}({declared}) {{ {printed}return {c_result}; }}\n\
             {sort} v{index}(double first, ...) {{ va_list rest; va_start(rest, first); {fetched}va_end(rest); \
             SHOW(\"%.2f\", first); return f{index}({}); }}\n\
             void c{index}({sort} (*given)({declared})) {{ {sort} r = given({arguments}); {shown}}}",
            list(numbered(), |(number, _)| format!("a{number}")),
        )
        .unwrap();
        writeln!(
            self.main,
            "{{ {sort} r = f{index}({arguments}); {shown}r = v{index}(0.5, {arguments}); {shown}c{index}(f{index}); }}"
        )
        .unwrap();

        let (types, sort) = (list(&parameters, |of| of.in_ruby()), result.in_ruby());
        let typed = list(parameters.iter().zip(&ruby_arguments), |(of, value)| format!("{}, {value}", of.in_ruby()));
        writeln!(
            self.ruby,
            "  attach_function :f{index}, [{types}], {sort}\n  \
             attach_function :v{index}, [:double, :varargs], {sort}\n  \
             attach_function :c{index}, [callback([{types}], {sort})], :void\n  \
             show f{index}({})\n  show v{index}(0.5, {typed})\n  c{index} {{ |*given| show(given); {ruby_result} }}",
            ruby_arguments.join(", "),
        )
        .unwrap();
    }
}

/// The C and the Ruby.
pub fn programs() -> (String, String) {
    let c = "#include <stdarg.h>\n#include <stdint.h>\n#include <stdio.h>\n\
             #define SHOW(format, value) (printf(format \"\\n\", value), fflush(stdout))\n";
    let mut writer = Writer {
        random: Rng::with_seed(1),
        records: Vec::new(),
        c: c.into(),
        main: String::new(),
        ruby: RUBY_START.into(),
    };
    (0..RECORDS).for_each(|index| writer.record(index));
    (0..FUNCTIONS).for_each(|index| writer.function(index));
    (format!("{}int main(void) {{\n{}return 0;\n}}\n", writer.c, writer.main), writer.ruby + "end\n")
}
