//! Checks encodings and their text against a disassembler.

use capstone::Capstone;

use super::operands::Destination;
use super::{InstructionSet, Names};

/// Where each instruction is taken to be. A label stands for the address that is its number.
pub const AT: u32 = 0x1000;

pub fn agrees_with_capstone<I: InstructionSet>(capstone: &Capstone, samples: impl IntoIterator<Item = I::Instruction>) {
    let names = Names { here: AT, offset_of: &|label| label.0, name_of: &|_| None };
    let compare = |instruction| {
        let mut word = I::encode(instruction);
        if let Some((patch, Destination::Label(label))) = I::reference(instruction) {
            word = I::patch(word, patch, AT.into(), label.0.into());
        }
        let decoded = capstone.disasm_all(&word.to_le_bytes(), AT.into()).unwrap();
        let theirs = decoded.first().map(|it| format!("{} {}", it.mnemonic().unwrap(), it.op_str().unwrap()));
        let (ours, theirs) = (I::text(instruction, &names), theirs.unwrap_or_default());
        (words::<I>(&ours) != words::<I>(&theirs)).then(|| format!("{word:08x} is `{theirs}`, not `{ours}`"))
    };
    let differences: Vec<String> = samples.into_iter().filter_map(compare).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The words of an instruction, with numbers and registers each spelt one way.
fn words<I: InstructionSet>(text: &str) -> Vec<String> {
    let canonical = |word: &str| {
        let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
        let integer = digits.strip_prefix("0x").map_or(digits.parse(), |hex| i128::from_str_radix(hex, 16));
        match (word, integer, word.parse::<f64>()) {
            (_, Ok(integer), _) => I::LAYOUT.wrap((sign * integer) as i64).to_string(),
            (_, _, Ok(float)) => format!("{float:?}"),
            ("sb", ..) => "r9".into(),
            ("sl", ..) => "r10".into(),
            ("fp", ..) => "r11".into(),
            _ => word.into(),
        }
    };
    let spaced = text.replace(']', " ]").replace('}', " }").replace('{', "{ ");
    spaced.split([' ', ',', '#']).filter(|word| !word.is_empty()).map(canonical).collect()
}
