//! The Unicode and character-set tables that the library reads with `Risc.table(:name)`.
//!
//! Each is separate, so that an executable holds only those that it can reach. Numbers are
//! little-endian. `lib/text/unicode.rb` is the reader of every format here.

use std::ops::Range;

use icu_casemap::options::{LeadingAdjustment, TitlecaseOptions};
use icu_casemap::{CaseMapper, TitlecaseMapper};
use icu_locale_core::LanguageIdentifier;
use icu_normalizer::properties::{
    CanonicalCombiningClassMap, CanonicalComposition, CanonicalDecomposition, Decomposed,
};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::props::{
    GeneralCategory, GeneralCategoryGroup, GraphemeClusterBreak, IndicConjunctBreak, NamedEnumeratedProperty, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

const CODE_LIMIT: u32 = 0x11_0000;

pub fn table(name: &str) -> Option<Vec<u8>> {
    let mapper = CaseMapper::new();
    let root = LanguageIdentifier::UNKNOWN;
    Some(match name {
        "printable" => words(print().edges),
        "alphabetic" => words(binary("Alphabetic").edges),
        "digit" => words(category("Nd").edges),
        "properties" => properties(),
        "upper_case" => case_runs(|text| mapper.uppercase_to_string(text, &root).into_owned()),
        "lower_case" => case_runs(|text| mapper.lowercase_to_string(text, &root).into_owned()),
        "title_case" => case_runs(title_case),
        "swapped_title_case" => case_runs(swapped_title_case),
        "folded_case" => case_runs(|text| mapper.fold_string(text).into_owned()),
        "simply_folded_case" => case_runs(|text| text.chars().map(|letter| mapper.simple_fold(letter)).collect()),
        "decompositions" => decompositions(),
        "compositions" => compositions(),
        "combining_classes" => combining_classes(),
        "charsets" => charsets(),
        "japanese" => japanese(),
        _ => return None,
    })
}

fn words(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn all_characters() -> impl Iterator<Item = char> {
    '\0'..=char::MAX
}

/// A set of codes, as the sorted codes at which membership changes.
struct Set {
    edges: Vec<u32>,
}

impl Set {
    fn new(ranges: impl Iterator<Item = Range<u32>>) -> Set {
        let mut ranges: Vec<_> = ranges.filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        let mut edges: Vec<u32> = Vec::new();
        for range in ranges {
            match edges.last_mut() {
                Some(end) if range.start <= *end => *end = range.end.max(*end),
                _ => edges.extend([range.start, range.end]),
            }
        }
        Set { edges }
    }

    fn inclusive(ranges: impl Iterator<Item = std::ops::RangeInclusive<u32>>) -> Set {
        Set::new(ranges.map(|range| *range.start()..range.end() + 1))
    }

    fn union<const N: usize>(sets: [Set; N]) -> Set {
        Set::new(sets.iter().flat_map(|set| set.edges.chunks(2).map(|pair| pair[0]..pair[1])))
    }

    fn complement(self) -> Set {
        let edges: Vec<u32> = [0].into_iter().chain(self.edges).chain([CODE_LIMIT]).collect();
        Set::new(edges.chunks(2).map(|pair| pair[0]..pair[1]))
    }
}

fn binary(name: &str) -> Set {
    let set = CodePointSetData::new_for_ecma262(name.as_bytes()).expect("a binary property");
    Set::inclusive(set.iter_ranges())
}

fn category(name: &str) -> Set {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).expect("a general category");
    Set::inclusive(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group))
}

fn ascii(members: impl Fn(&u8) -> bool) -> Set {
    Set::new((0..0x80).filter(members).map(|byte| u32::from(byte)..u32::from(byte) + 1))
}

fn graph() -> Set {
    Set::union([binary("White_Space"), category("Cc"), category("Cs"), category("Cn")]).complement()
}

fn print() -> Set {
    Set::union([graph(), category("Zs")])
}

fn word() -> Set {
    Set::union([binary("Alphabetic"), category("M"), category("Nd"), category("Pc"), binary("Join_Control")])
}

const CATEGORY_GROUPS: &str =
    "L/Letter LC/Cased_Letter M/Mark/Combining_Mark N/Number P/Punctuation/Punct S/Symbol Z/Separator C/Other";

const BINARY_PROPERTIES: &str = "Alphabetic/Alpha Uppercase/Upper Lowercase/Lower White_Space/Space/WSpace Cased \
    Case_Ignorable/CI Changes_When_Lowercased/CWL Changes_When_Uppercased/CWU Changes_When_Titlecased/CWT \
    Changes_When_Casefolded/CWCF Changes_When_Casemapped/CWCM ID_Start/IDS ID_Continue/IDC XID_Start/XIDS \
    XID_Continue/XIDC Default_Ignorable_Code_Point/DI Grapheme_Extend/Gr_Ext Grapheme_Base/Gr_Base Math Dash \
    Bidi_Control/Bidi_C Join_Control/Join_C Quotation_Mark/QMark Terminal_Punctuation/Term Hex_Digit/Hex \
    ASCII_Hex_Digit/AHex/XDigit Ideographic/Ideo Diacritic/Dia Extender/Ext Noncharacter_Code_Point/NChar Radical \
    IDS_Binary_Operator/IDSB IDS_Trinary_Operator/IDST Unified_Ideograph/UIdeo Deprecated/Dep Soft_Dotted/SD \
    Logical_Order_Exception/LOE Sentence_Terminal/STerm Variation_Selector/VS Pattern_White_Space/Pat_WS \
    Pattern_Syntax/Pat_Syn Regional_Indicator/RI Emoji Emoji_Presentation/EPres Emoji_Modifier/EMod \
    Emoji_Modifier_Base/EBase Emoji_Component/EComp Extended_Pictographic/ExtPict";

/// Everything that `\p{…}` can name, with its names separated by slashes.
fn named_sets() -> Vec<(String, Set)> {
    let mut sets: Vec<(String, Set)> = [
        ("Word", word()),
        ("Alnum", Set::union([binary("Alphabetic"), category("Nd")])),
        ("Digit", category("Nd")),
        ("Blank", Set::union([category("Zs"), ascii(|&byte| byte == b'\t')])),
        ("Cntrl", category("Cc")),
        ("Graph", graph()),
        ("Print", print()),
        ("XPosixPunct", Set::union([category("P"), ascii(u8::is_ascii_punctuation)])),
        ("ASCII", ascii(|_| true)),
        ("Any", ascii(|_| false).complement()),
        ("Assigned", category("Cn").complement()),
    ]
    .map(|(names, set)| (names.to_string(), set))
    .into();
    let first = |names: &'static str| names.split('/').next().unwrap_or(names);
    sets.extend(BINARY_PROPERTIES.split_whitespace().map(|names| (names.into(), binary(first(names)))));
    sets.extend(CATEGORY_GROUPS.split_whitespace().map(|names| (names.into(), category(first(names)))));
    add_values::<GeneralCategory>(&mut sets, "");
    add_values::<Script>(&mut sets, "");
    add_values::<GraphemeClusterBreak>(&mut sets, "Grapheme_Cluster_Break=");
    let conjuncts = CodePointMapData::<IndicConjunctBreak>::new();
    for (name, value) in [
        ("InCB=Consonant", IndicConjunctBreak::Consonant),
        ("InCB=Extend", IndicConjunctBreak::Extend),
        ("InCB=Linker", IndicConjunctBreak::Linker),
    ] {
        sets.push((name.into(), Set::inclusive(conjuncts.iter_ranges_for_value(value))));
    }
    sets
}

fn add_values<P>(sets: &mut Vec<(String, Set)>, prefix: &str)
where
    P: NamedEnumeratedProperty + icu_properties::props::EnumeratedProperty,
{
    let map = CodePointMapData::<P>::new();
    let mut seen: Vec<P> = Vec::new();
    for value in map.iter_ranges().map(|range| range.value) {
        if !seen.contains(&value) {
            seen.push(value);
            let names = format!("{prefix}{}/{prefix}{}", value.long_name(), value.short_name());
            sets.push((names, Set::inclusive(map.iter_ranges_for_value(value))));
        }
    }
}

/// For each set: a byte of length, its names in lower case without underscores and between slashes, two bytes of
/// length, and the gaps between its edges, seven bits to a byte with the high bit set on all but the last.
fn properties() -> Vec<u8> {
    let mut table = Vec::new();
    for (names, set) in named_sets() {
        let names = format!("/{}/", names.to_lowercase().replace('_', ""));
        let mut gaps = Vec::new();
        let mut previous = 0;
        for edge in set.edges {
            let mut gap = edge - previous;
            while gap >= 0x80 {
                gaps.push(gap as u8 | 0x80);
                gap >>= 7;
            }
            gaps.push(gap as u8);
            previous = edge;
        }
        table.push(u8::try_from(names.len()).expect("short names"));
        table.extend(names.bytes());
        table.extend(u16::try_from(gaps.len()).expect("a small set").to_le_bytes());
        table.extend(gaps);
    }
    table
}

fn title_case(text: &str) -> String {
    let mut options = TitlecaseOptions::default();
    options.leading_adjustment = Some(LeadingAdjustment::None);
    TitlecaseMapper::new().titlecase_segment_to_string(text, &LanguageIdentifier::UNKNOWN, options).into_owned()
}

/// A title-case letter such as `ǅ` has an upper and a lower part, and each is swapped.
fn swapped_title_case(text: &str) -> String {
    let categories = CodePointMapData::<GeneralCategory>::new();
    if text.chars().any(|letter| categories.get(letter) != GeneralCategory::TitlecaseLetter) {
        return text.into();
    }
    let mut swapped = String::new();
    for part in DecomposingNormalizer::new_nfkd().normalize(text).chars() {
        if part.is_uppercase() { swapped.extend(part.to_lowercase()) } else { swapped.extend(part.to_uppercase()) }
    }
    ComposingNormalizer::new_nfc().normalize(&swapped).into_owned()
}

/// Four words for each run of letters that map alike: the first code; how many there are, with the stride between
/// them in the high half; what to add to a code; and two halves for the letters that follow the result, or zero.
fn case_runs(map: impl Fn(&str) -> String) -> Vec<u8> {
    struct Run {
        first: u32,
        count: u32,
        stride: u32,
        shift: u32,
        followers: u32,
    }
    let mut runs: Vec<Run> = Vec::new();
    let changing = CodePointSetData::new_for_ecma262(b"Changes_When_Casemapped").expect("a binary property");
    for letter in changing.iter_ranges().flatten().filter_map(char::from_u32) {
        let code = u32::from(letter);
        let mapped: Vec<u32> = map(letter.encode_utf8(&mut [0; 4])).chars().map(u32::from).collect();
        if mapped == [code] {
            continue;
        }
        let shift = mapped[0].wrapping_sub(code);
        let followers = mapped[1..].iter().rev().fold(0, |packed, follower| packed << 16 | follower);
        match runs.last_mut().filter(|run| (run.shift, run.followers) == (shift, followers)) {
            Some(run) if run.count == 1 && code - run.first <= 2 => (run.count, run.stride) = (2, code - run.first),
            Some(run) if code == run.first + run.count * run.stride => run.count += 1,
            _ => runs.push(Run { first: code, count: 1, stride: 1, shift, followers }),
        }
    }
    words(runs.iter().flat_map(|run| [run.first, run.count | run.stride << 16, run.shift, run.followers]))
}

/// A word for the number of records; for each, a code and the word index of its parts; then the parts. Bit 28 of a
/// part marks the last, and bit 29 a compatibility decomposition. Canonical ones go one level down. Hangul is left out.
fn decompositions() -> Vec<u8> {
    let mut records = Vec::new();
    let mut pool: Vec<u32> = Vec::new();
    for letter in all_characters().filter(|letter| !('\u{ac00}'..='\u{d7a3}').contains(letter)) {
        let (parts, flag) = match CanonicalDecomposition::new().decompose(letter) {
            Decomposed::Singleton(only) => (vec![only], 0),
            Decomposed::Expansion(first, second) => (vec![first, second], 0),
            Decomposed::Default => (
                DecomposingNormalizer::new_nfkd().normalize(letter.encode_utf8(&mut [0; 4])).chars().collect(),
                1 << 29,
            ),
        };
        if parts != [letter] {
            records.push((u32::from(letter), pool.len() as u32));
            let last = parts.len() - 1;
            pool.extend(parts.iter().enumerate().map(|(i, &part)| u32::from(part) | flag | u32::from(i == last) << 28));
        }
    }
    let count = records.len() as u32;
    let index = records.into_iter().flat_map(|(code, start)| [code, 1 + 2 * count + start]);
    words([count].into_iter().chain(index).chain(pool))
}

/// Sorted triples of words: a starter, a following code, and what they compose to. Hangul is left out.
fn compositions() -> Vec<u8> {
    let mut triples = Vec::new();
    for letter in all_characters().filter(|letter| !('\u{ac00}'..='\u{d7a3}').contains(letter)) {
        if let Decomposed::Expansion(first, second) = CanonicalDecomposition::new().decompose(letter)
            && CanonicalComposition::new().compose(first, second) == Some(letter)
        {
            triples.push([first, second, letter].map(u32::from));
        }
    }
    triples.sort_unstable();
    words(triples.into_iter().flatten())
}

/// Pairs of words: a code, and the canonical combining class from there on.
fn combining_classes() -> Vec<u8> {
    let classes = CanonicalCombiningClassMap::new();
    let class_of = |code| u32::from(classes.get32_u8(code));
    let changes = (0..CODE_LIMIT).filter(|&code| code == 0 || class_of(code) != class_of(code - 1));
    words(changes.flat_map(|code| [code, class_of(code)]))
}

/// For each single-byte encoding, in the library's order: the codes of its upper 128 bytes as halves, zero for none.
fn charsets() -> Vec<u8> {
    let names = "ISO-8859-1 ISO-8859-2 ISO-8859-5 ISO-8859-7 ISO-8859-9 ISO-8859-15 ISO-8859-16 \
        Windows-1250 Windows-1251 Windows-1252 KOI8-R IBM866 \
        ISO-8859-3 ISO-8859-4 ISO-8859-6 ISO-8859-8 ISO-8859-10 ISO-8859-13 ISO-8859-14 \
        Windows-1253 Windows-1254 Windows-1255 Windows-1256 Windows-1257 Windows-874";
    let mut table = Vec::new();
    for name in names.split_whitespace() {
        let encoding = encoding_rs::Encoding::for_label(name.as_bytes()).expect("an encoding of the web");
        for byte in 0x80..=0xff {
            let decoded = encoding.decode_without_bom_handling(&[byte]).0.chars().next().map_or(0, |code| code as u16);
            // The web fills Windows' holes with controls, and reads some ISO sets as Windows'. Ruby does neither.
            let code = match decoded {
                _ if byte < 0xa0 && name.starts_with("ISO") => u16::from(byte),
                0x80..0xa0 | 0xfffd => 0,
                code => code,
            };
            table.extend(code.to_le_bytes());
        }
    }
    table
}

/// The code, or zero, of each two-byte character of Windows-31J in order, and then of each cell of JIS X 0212.
fn japanese() -> Vec<u8> {
    fn code(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> [u8; 2] {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.and_then(|text| text.encode_utf16().next()).unwrap_or(0).to_le_bytes()
    }
    let windows = (0x81..=0x9f).chain(0xe0..=0xfc).flat_map(|lead| {
        (0x40..=0x7e).chain(0x80..=0xfc).flat_map(move |trail| code(encoding_rs::SHIFT_JIS, &[lead, trail]))
    });
    let supplement =
        (0xa1..=0xfe).flat_map(|row| (0xa1..=0xfe).flat_map(move |cell| code(encoding_rs::EUC_JP, &[0x8f, row, cell])));
    windows.chain(supplement).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str) -> Vec<u32> {
        table(name).unwrap().chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
    }

    #[test]
    fn printable_starts_with_ascii_and_skips_the_controls() {
        assert_eq!(read("printable")[..3], [0x20, 0x7f, 0xa0]);
    }

    #[test]
    fn a_case_run_covers_the_ascii_letters() {
        assert_eq!(read("lower_case")[..4], [0x41, 26 | 1 << 16, 32, 0]);
    }

    #[test]
    fn every_property_is_known_to_icu() {
        assert!(named_sets().iter().all(|(_, set)| !set.edges.is_empty()));
    }
}
