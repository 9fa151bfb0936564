//! Damaged Ruby and risc, made from the repository's own, for the compiler's two parsers.

use std::path::Path;

use fastrand::Rng;
use solder_parfait::Layout;
use solder_risc::Standalone;
use solder_sol::{Search, Sol, Source};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Ruby,
    Risc,
}

const ODD: &[&[u8]] = &[
    b"\0",
    b"\r\n",
    b"\\\n",
    b"\xff",
    b"\xc3",
    "é".as_bytes(),
    b"\xef\xbb\xbf",
    b"\n__END__\n",
    b"\n=begin\n",
    b"#{",
    b"<<~A",
    b"\nA\n",
    b"99999999999999999999999",
    b"4294967295",
    b"-1",
    b"1e999",
    b"\\u{110000}",
    b"\\M-\\C-",
    b"?",
    b"%",
    b"...",
    b"# encoding: binary\n",
];

pub struct Corpus {
    language: Language,
    /// Whole files, or single cases of the syntax tests.
    pieces: Vec<Vec<u8>>,
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|left, right| in_word(left) && in_word(right)).collect()
}

impl Corpus {
    pub fn of(language: Language) -> Corpus {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let read = |folder: &str, extension: &'static str| {
            let entries = walkdir::WalkDir::new(root.join(folder)).sort_by_file_name().into_iter().flatten();
            let files = entries.filter(move |entry| entry.path().extension().is_some_and(|it| it == extension));
            files.map(|entry| std::fs::read(entry.path()).expect("the repository can be read"))
        };
        let split = |file: Vec<u8>, at: &str| -> Vec<Vec<u8>> {
            String::from_utf8_lossy(&file)
                .split(at)
                .map(|piece| piece.split("#=> (").take(1).collect::<String>().into_bytes())
                .collect()
        };
        let pieces = match language {
            Language::Ruby => (read("compiler/syntax/tests/cases", "txt"))
                .chain(read("tests/programs/language", "rb"))
                .chain(read("tests/programs/dynamic", "rb"))
                .flat_map(|file| split(file, "\n\n"))
                .collect(),
            Language::Risc => {
                let is_code = |line: &&str| !line.starts_with("run ") && !line.starts_with("passes ");
                let code = |file: Vec<u8>| {
                    let text = String::from_utf8_lossy(&split(file, "--- expect")[0]).into_owned();
                    text.split_inclusive('\n').filter(is_code).collect::<String>().into_bytes()
                };
                read("risc/tests/files", "risc").chain(read("examples", "risc")).map(code).collect()
            }
        };
        Corpus { language, pieces }
    }

    pub fn input(&self, seed: u64) -> Vec<u8> {
        let mut random = Rng::with_seed(seed);
        let mut piece = || tokens(&self.pieces[random.usize(..self.pieces.len())]);
        let (mut text, other) = (piece(), piece());
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=text.len());
            let end = (start + random.choice([0, 1, 1, 1, 2, 5]).unwrap_or(0)).min(text.len());
            let donor = if random.bool() { &other } else { &text };
            let from = random.usize(..=donor.len());
            let added = match random.u8(..8) {
                0 => vec![],
                1 => vec![ODD[random.usize(..ODD.len())]],
                2 => other.clone(),
                3 => donor[from..].iter().take(random.usize(1..9)).copied().collect(),
                // A word for a word, which most often still parses.
                _ => {
                    let like = |token: &&[u8]| text.get(start).is_some_and(|old| (old.len() > 1) == (token.len() > 1));
                    donor[from..].iter().copied().find(like).into_iter().collect()
                }
            };
            text.splice(start..end, added);
        }
        text.concat()
    }

    /// Says whether the input is accepted. The point is that it neither panics nor hangs.
    pub fn parse(&self, input: &[u8]) -> bool {
        if self.language == Language::Risc {
            return Standalone::parse(Layout::BITS_32, &String::from_utf8_lossy(input)).is_ok();
        }
        let (mut sol, source) = (Sol::default(), Source { path: "damaged.rb".into(), bytes: input.to_vec() });
        let loaded = solder_sol::load_program(&mut sol, &source, &Search::default());
        loaded.map_err(|diagnostics| diagnostics.iter().map(|it| it.render(&sol)).collect::<String>()).is_ok()
    }
}
