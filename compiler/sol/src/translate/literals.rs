//! Numbers, strings, regexps, arrays, hashes and ranges.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_syntax::ast::{HashElement, Integer, Node, NodeKind, RegexpFlags, Span, StringPart, Text};

use super::Translator;
use crate::{Encoding, Expr, Kind, MOST_SIZED_PAIRS, TABLE_LENGTH};

/// The room that a new String leaves for each `#{}` in it.
const BYTES_PER_INTERPOLATION: usize = 12;

/// The keys that are plain literals, as `inspect` shows the simple ones, with those of any `**{ }`.
fn literal_keys(elements: &[HashElement], keys: &mut Vec<(String, Span)>) {
    for element in elements {
        match element {
            HashElement::Pair { key: Node { kind, span }, .. } => keys.extend(match kind {
                NodeKind::Symbol(text) => Some((format!(":{}", text.bytes.escape_ascii()), *span)),
                NodeKind::String(text) => Some((format!("\"{}\"", text.bytes.escape_ascii()), *span)),
                NodeKind::Integer(Integer::Small(number)) => Some((number.to_string(), *span)),
                NodeKind::Float(number) => Some((format!("{number:?}"), *span)),
                _ => None,
            }),
            HashElement::Splat(Some(Node { kind: NodeKind::Hash(inner), .. })) => literal_keys(inner, keys),
            HashElement::Splat(_) => {}
        }
    }
}

impl Translator<'_, '_> {
    pub(super) fn integer_literal(&self, integer: &Integer) -> Expr {
        match integer {
            Integer::Small(number) => self.integer(*number),
            Integer::Big { negative, magnitude } => {
                let mut magnitude: Vec<u8> = magnitude.iter().flat_map(|digit| digit.to_le_bytes()).collect();
                while magnitude.pop_if(|byte| *byte == 0).is_some() {}
                self.make(Kind::BigInteger { negative: *negative, magnitude })
            }
        }
    }

    /// The source's encoding, or its name if Sol has no word for it.
    fn encoding(&self) -> Result<Encoding, &str> {
        let Some(name) = &self.unit.program.encoding else { return Ok(Encoding::Utf8) };
        match name.to_ascii_lowercase().as_str() {
            "utf-8" => Ok(Encoding::Utf8),
            "binary" | "ascii-8bit" => Ok(Encoding::Binary),
            "us-ascii" | "ascii" => Ok(Encoding::UsAscii),
            _ => Err(name),
        }
    }

    /// `__ENCODING__`
    pub(super) fn source_encoding(&self) -> Expr {
        self.runtime("encoding_of", [self.string_literal(&Text::default(), true)])
    }

    pub(super) fn string_literal(&self, text: &Text, frozen: bool) -> Expr {
        let string =
            |encoding, frozen| self.make(Kind::String { bytes: text.bytes.clone(), encoding, frozen, chilled: false });
        match self.encoding() {
            _ if self.names_stage(text) => self.runtime("relocated", [string(Encoding::Utf8, false)]),
            _ if text.forced_utf8 => string(Encoding::Utf8, frozen),
            Ok(Encoding::UsAscii) if !text.bytes.is_ascii() => string(Encoding::Binary, frozen),
            Ok(encoding) => string(encoding, frozen),
            Err(name) => {
                let operands = [string(Encoding::Binary, false), self.frozen_string(name), self.boolean(frozen)];
                let encoded = self.runtime("encoded_literal", operands);
                if frozen { self.once(encoded) } else { encoded }
            }
        }
    }

    /// `"text"`
    pub(super) fn written_string(&self, text: &Text) -> Expr {
        let comment = self.unit.program.frozen_string_literal;
        let mut string = self.string_literal(text, comment == Some(true));
        if let Kind::String { chilled, .. } = &mut string.kind {
            *chilled = comment.is_none();
        }
        string
    }

    /// A value that nothing can change before it is copied or dropped, so a String need not be new.
    pub(super) fn shared_value(&self, node: &Node) -> Expr {
        match &node.kind {
            NodeKind::String(text) => self.string_literal(text, true),
            _ => self.value(node),
        }
    }

    /// The name of a Symbol, if it is one that Sol can spell.
    pub(super) fn symbol_name<'t>(&self, text: &'t Text) -> Option<&'t str> {
        let unicode = text.bytes.is_ascii() || text.forced_utf8 || self.encoding() == Ok(Encoding::Utf8);
        str::from_utf8(&text.bytes).ok().filter(|_| unicode)
    }

    pub(super) fn symbol_literal(&self, text: &Text) -> Expr {
        match self.symbol_name(text) {
            Some(name) => self.symbol(name),
            None => self.once(self.runtime("text_to_symbol", [self.string_literal(text, true)])),
        }
    }

    /// `"a#{b}c"`. Every part is a String before the first is copied.
    pub(super) fn interpolation(&self, parts: &[StringPart]) -> Expr {
        let mut steps = Vec::new();
        let mut capacity = 0;
        let mut pieces = Vec::new();
        for part in parts {
            pieces.push(match part {
                StringPart::Text(text) => {
                    capacity += text.bytes.len();
                    self.string_literal(text, true)
                }
                StringPart::Code(code) => {
                    capacity += BYTES_PER_INTERPOLATION;
                    let value = self.refined(self.value(code), self.name("to_s"));
                    self.read(&self.hold(self.runtime("to_text", [value]), &mut steps))
                }
            });
        }
        let empty = match self.encoding() {
            Ok(Encoding::Utf8) => self.runtime("new_text", [self.count(capacity)]),
            _ => self.string_literal(&Text::default(), false),
        };
        let string = self.hold(empty, &mut steps);
        steps.extend(pieces.into_iter().map(|piece| self.runtime("append_text", [self.read(&string), piece])));
        self.after(steps, self.read(&string))
    }

    /// `/source/flags`. The options are those of `Regexp#options`, and above them the letter that
    /// fixes the encoding.
    pub(super) fn regexp(&self, parts: &[StringPart], flags: RegexpFlags) -> Expr {
        let encoding = match flags.encoding {
            None => 0,
            Some('n') => 32,
            Some(letter) => 16 | (letter as i64) << 8,
        };
        let options = i64::from(flags.ignore_case) | i64::from(flags.extended) << 1 | i64::from(flags.multiline) << 2;
        let fixed = matches!(parts, [] | [StringPart::Text(_)]);
        let maker = if fixed && self.unit.setting.is_some() { "evaluated_regexp" } else { "regexp" };
        let regexp = self.runtime(maker, [self.fixed_or_interpolated(parts), self.integer(options | encoding)]);
        if fixed || flags.once { self.once(regexp) } else { regexp }
    }

    /// The text of a regexp or a command, which is frozen unless it has interpolation.
    pub(super) fn fixed_or_interpolated(&self, parts: &[StringPart]) -> Expr {
        match parts {
            [] => self.string_literal(&Text::default(), true),
            [StringPart::Text(text)] => self.string_literal(text, true),
            _ => self.interpolation(parts),
        }
    }

    /// `a..b`
    pub(super) fn range(&self, start: Option<&Node>, end: Option<&Node>, exclusive: bool) -> Expr {
        let [start, end] = [start, end].map(|bound| self.optional(bound, true));
        let literal = |bound: &Expr| {
            matches!(bound.kind, Kind::Nil | Kind::Integer(_) | Kind::Float(_) | Kind::String { frozen: true, .. })
        };
        let constant = literal(&start) && literal(&end);
        let range = self.runtime("range", [start, end, self.boolean(exclusive)]);
        if constant { self.once(range) } else { range }
    }

    /// `[a, *b, c]`, always a new Array.
    pub(super) fn array(&self, elements: &[Node]) -> Expr {
        let spreading = |node: &Node| {
            matches!(node.kind, NodeKind::Splat(_) | NodeKind::Keywords(_) | NodeKind::ForwardedArguments)
        };
        let (plain, rest) = elements.split_at(elements.iter().position(spreading).unwrap_or(elements.len()));
        let mut array = self.array_of(plain.iter().map(|element| self.value(element)));
        for element in rest {
            array = match &element.kind {
                NodeKind::Splat(Some(value)) => self.append_splat(array, self.value(value)),
                NodeKind::Splat(None) | NodeKind::ForwardedArguments => {
                    self.append_splat(array, self.local(self.variable("*")))
                }
                NodeKind::Keywords(pairs) => self.runtime("append_keywords", [array, self.hash(pairs)]),
                _ => self.runtime("append", [array, self.value(element)]),
            };
        }
        array
    }

    pub(super) fn append_splat(&self, array: Expr, value: Expr) -> Expr {
        match &array.kind {
            Kind::Array(elements) if elements.is_empty() => self.runtime("splat", [value]),
            _ => self.runtime("append_splat", [array, value]),
        }
    }

    /// `{ a => b, **c }`
    pub(super) fn hash(&self, elements: &[HashElement]) -> Expr {
        let remarks = self.duplicate_keys(elements);
        let hash = self.hash_of(elements.iter().map(|element| match element {
            HashElement::Pair { key, value } => (Some(self.shared_value(key)), self.value(value)),
            HashElement::Splat(Some(value)) => (None, self.value(value)),
            HashElement::Splat(None) => (None, self.local(self.variable("**"))),
        }));
        self.after(remarks, hash)
    }

    fn duplicate_keys(&self, elements: &[HashElement]) -> Vec<Expr> {
        let mut keys = Vec::new();
        literal_keys(elements, &mut keys);
        let mut latest = FxHashMap::default();
        let remark = |(key, span): (String, Span)| {
            let line = self.unit.lines.line_of(span.start);
            let message = format!("key {key} is duplicated and overwritten on line {line}");
            self.remark(latest.insert(key, span)?, &message)
        };
        keys.into_iter().filter_map(remark).collect()
    }

    /// A new Hash of pairs. A value without a key is a Hash to merge in.
    pub(super) fn hash_of(&self, entries: impl IntoIterator<Item = (Option<Expr>, Expr)>) -> Expr {
        let entries: Vec<_> = entries.into_iter().collect();
        if entries.is_empty() {
            return self.runtime("new_hash", []);
        }
        let is_plain = |(key, value): &(Option<Expr>, Expr)| {
            key.as_ref().is_some_and(Expr::is_plain_data) && value.is_plain_data()
        };
        if entries.len() >= TABLE_LENGTH && entries.iter().all(is_plain) {
            let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
            return self.runtime("hash_of_columns", [self.array_of(keys.into_iter().flatten()), self.array_of(values)]);
        }
        let mut steps = Vec::new();
        let symbol = |(key, _): &(Option<Expr>, Expr)| {
            if let Kind::Symbol(name) = key.as_ref()?.kind { Some(name) } else { None }
        };
        let names: FxHashSet<_> = entries.iter().filter_map(symbol).collect();
        let is_sized = names.len() == entries.len() && names.len() <= MOST_SIZED_PAIRS;
        let count = || self.make(Kind::Integer(names.len() as i64));
        let made = if is_sized { self.runtime("sized_hash", [count()]) } else { self.runtime("new_hash", []) };
        let hash = self.hold(made, &mut steps);
        steps.extend((0..).zip(entries).map(|(index, (key, value))| match key {
            Some(key) if is_sized => {
                self.runtime("put_pair", [self.read(&hash), self.make(Kind::Integer(index)), key, value])
            }
            Some(key) => self.runtime("add_pair", [self.read(&hash), key, value]),
            None => self.runtime("add_pairs", [self.read(&hash), value]),
        }));
        self.after(steps, self.read(&hash))
    }
}
