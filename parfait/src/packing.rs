//! The form in which an executable holds its image, which `Parfait::Unpacking` reads.
//!
//! Like objects lie together, so most words are the same as the word one *stride* before, in the last object. The form
//! is a list of steps. Each starts with a byte that has a `Step` in its two low bits and a count above them.
//!
//! A number is written seven bits at a time, the highest first, with the top bit set in all bytes but the last.

use crate::Image;
use crate::layout::IMAGE_BASE;

#[derive(Clone, Copy)]
enum Step {
    /// That many words are the same, and the next differs by as much as the last two objects did.
    Steady,
    /// That many are the same. A number follows: twice the difference of the next, with its bits flipped if negative.
    Near,
    /// That many words follow as they are.
    Plain,
    /// That many are the same. A number follows: the stride from here on in bytes, or zero at the end.
    Stride,
}

const MOST_COUNTED: u32 = 63;
/// A greater difference takes as many bytes as the word.
const NEAREST_FAR: u64 = 1 << 21;

#[derive(Default)]
struct Packer {
    bytes: Vec<u8>,
    /// How many words were the same since the last step.
    same: u32,
    /// Where the last step is, if it is `Plain`.
    plain: Option<usize>,
}

impl Packer {
    fn step(&mut self, step: Step, number: Option<u64>) {
        self.plain = None;
        self.bytes.push((std::mem::take(&mut self.same) << 2) as u8 | step as u8);
        if let Some(number) = number {
            let higher = (1..=(number | 1).ilog2() / 7).rev().map(|place| (number >> (7 * place)) as u8 | 0x80);
            self.bytes.extend(higher.chain([number as u8 & 0x7f]));
        }
    }

    fn same(&mut self) {
        match self.same {
            MOST_COUNTED => self.step(Step::Near, Some(0)),
            _ => self.same += 1,
        }
    }

    fn plain(&mut self, word: &[u8]) {
        if let Some(before) = self.same.checked_sub(1) {
            self.same = before;
            self.step(Step::Near, Some(0));
        }
        let step = self.plain.filter(|&step| u32::from(self.bytes[step] >> 2) < MOST_COUNTED).unwrap_or_else(|| {
            self.step(Step::Plain, None);
            self.bytes.len() - 1
        });
        self.plain = Some(step);
        self.bytes[step] += 1 << 2;
        self.bytes.extend(word);
    }
}

impl Image {
    /// `bytes` has the code addresses filled in.
    pub fn packed(&self, bytes: Vec<u8>) -> Vec<u8> {
        let (layout, filled) = (self.layout, Image { bytes, ..Image::new(self.layout) });
        let (mut packer, mut start) = (Packer::default(), 0);
        for &(length, stride) in &self.runs {
            packer.step(Step::Stride, Some(layout.offset(stride) as u64));
            for index in start..start + length {
                let word = |back: u32| Some(filled.word(IMAGE_BASE, index.checked_sub(back * stride)?));
                let change = |back: u32| Some(layout.wrap(word(back)?.wrapping_sub(word(back + 1)?)));
                match change(0).map(|change| ((change << 1) ^ (change >> 63)) as u64) {
                    Some(0) => packer.same(),
                    Some(_) if change(0) == change(1) => packer.step(Step::Steady, None),
                    Some(folded @ ..NEAREST_FAR) => packer.step(Step::Near, Some(folded)),
                    _ => packer.plain(filled.slice(IMAGE_BASE.plus(layout.offset(index)), layout.word_bytes as usize)),
                }
            }
            start += length;
        }
        packer.step(Step::Stride, Some(0));
        packer.bytes
    }
}
