//! The bytes of the heap that a program starts with.
//!
//! Objects in the image are never collected and never move. The image does not know where code
//! will lie, so it lists the words that hold the address of a function, for the loader to fill.

use serde::{Deserialize, Serialize};

use crate::layout::{IMAGE_BASE, Layout};

/// An address in the target's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address(pub u64);

impl Address {
    pub const NULL: Address = Address(0);

    pub fn plus(self, bytes: i32) -> Address {
        Address(self.0.wrapping_add_signed(bytes.into()))
    }

    /// The value that refers to the object at this address.
    pub fn bits(self) -> i64 {
        self.0 as i64
    }
}

/// A word of the image that holds the address of a function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CodeReference {
    pub at: Address,
    pub function: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    pub layout: Layout,
    /// Loaded at `IMAGE_BASE`.
    pub bytes: Vec<u8>,
    pub code_references: Vec<CodeReference>,
    /// The words that hold the address of an object. Only a linked image lists them.
    pub object_references: Vec<Address>,
    /// If it is to be packed: the length of each run of like objects and the size of one, in words.
    pub runs: Vec<(u32, u32)>,
}

impl Image {
    pub fn new(layout: Layout) -> Image {
        Image {
            layout,
            bytes: Vec::new(),
            code_references: Vec::new(),
            object_references: Vec::new(),
            runs: Vec::new(),
        }
    }

    pub fn end(&self) -> Address {
        Address(IMAGE_BASE.0 + self.bytes.len() as u64)
    }

    /// Adds a zeroed cell.
    pub fn allocate(&mut self, words: u32) -> Address {
        let address = self.end();
        let bytes = self.layout.offset(self.layout.cell_words(words));
        self.bytes.resize(self.bytes.len() + bytes as usize, 0);
        address
    }

    pub fn slice(&self, at: Address, length: usize) -> &[u8] {
        &self.bytes[(at.0 - IMAGE_BASE.0) as usize..][..length]
    }

    pub fn write_bytes(&mut self, at: Address, bytes: &[u8]) {
        self.bytes[(at.0 - IMAGE_BASE.0) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Reads word `index` of an object, with its sign extended.
    #[inline]
    pub fn word(&self, object: Address, index: u32) -> i64 {
        let bytes = &self.bytes[(object.plus(self.layout.offset(index)).0 - IMAGE_BASE.0) as usize..];
        let word = match self.layout.word_bytes {
            4 => bytes.first_chunk().map(|&word| i32::from_le_bytes(word).into()),
            _ => bytes.first_chunk().map(|&word| i64::from_le_bytes(word)),
        };
        word.expect("the word is in the image")
    }

    pub fn set_word(&mut self, object: Address, index: u32, bits: i64) {
        let size = self.layout.word_bytes as usize;
        self.write_bytes(object.plus(self.layout.offset(index)), &bits.to_le_bytes()[..size]);
    }

    pub fn set_reference(&mut self, object: Address, index: u32, target: Address) {
        self.set_word(object, index, target.bits());
        self.object_references.push(object.plus(self.layout.offset(index)));
    }

    pub fn set_code(&mut self, object: Address, index: u32, function: u32) {
        self.code_references.push(CodeReference { at: object.plus(self.layout.offset(index)), function });
    }
}
