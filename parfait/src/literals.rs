//! The immutable objects that the compiler puts into the image. Equal ones are shared.

use crate::layout::{NIL, object, small_integer};
use crate::{Address, Space, boolean};

const UTF_8: u8 = 1;
const US_ASCII: u8 = 2;

impl Space {
    fn with_capacity(&mut self, class: &str, capacity: usize, words: u32) -> Address {
        let made = self.image.allocate(object::FIRST_ELEMENT + words);
        self.image.set_word(made, object::TYPE, self.type_of(self.library_type(class)).object.bits());
        self.image.set_word(made, object::CAPACITY, small_integer(capacity as i64));
        made
    }

    /// A Storage that nothing will change.
    pub fn list(&mut self, items: &[i64]) -> Address {
        if let Some(&list) = self.lists.get(items) {
            return list;
        }
        let list = self.with_capacity("Parfait::Storage", items.len(), items.len() as u32);
        for (word, &item) in (object::FIRST_ELEMENT..).zip(items) {
            self.image.set_word(list, word, item);
        }
        self.lists.insert(items.to_vec(), list);
        list
    }

    pub fn bytes(&mut self, contents: &[u8]) -> Address {
        let layout = self.layout();
        let words = (contents.len() as u32).div_ceil(layout.word_bytes);
        let bytes = self.with_capacity("Parfait::Bytes", contents.len(), words);
        self.image.write_bytes(bytes.plus(layout.offset(object::FIRST_ELEMENT)), contents);
        bytes
    }

    /// A frozen String.
    pub fn string(&mut self, contents: &[u8], encoding: u8) -> Address {
        let key = (contents.to_vec(), encoding);
        if let Some(&string) = self.strings.get(&key) {
            return string;
        }
        let string = self.instantiate(self.frozen_string_type());
        let slots = [
            ("bytes", self.bytes(contents).bits()),
            ("bytesize", small_integer(contents.len() as i64)),
            ("encoding", small_integer(encoding.into())),
            ("ascii", boolean(contents.is_ascii())),
        ];
        for (slot, bits) in slots {
            self.set("String", string, slot, bits);
        }
        self.strings.insert(key, string);
        string
    }

    pub fn name_string(&mut self, name: &str) -> Address {
        self.string(name.as_bytes(), if name.is_ascii() { US_ASCII } else { UTF_8 })
    }

    /// A hidden Symbol differs from the ordinary one of the same text, and no String interns to it.
    pub fn symbol(&mut self, name: &str, hidden: bool) -> Address {
        let key = (name.to_owned(), hidden);
        if let Some(&symbol) = self.symbols.get(&key) {
            return symbol;
        }
        let string = self.name_string(name).bits();
        let symbol = self.make("Symbol", &[("string", string), ("hidden_name", boolean(hidden))]);
        if !hidden {
            let newest = self.variable(self.library_class("Parfait::Symbols"), "@newest");
            self.set("Symbol", symbol, "next_symbol", self.image.word(newest, 1));
            self.image.set_word(newest, 1, symbol.bits());
        }
        self.symbols.insert(key, symbol);
        symbol
    }

    /// Of all but the hidden Symbols, in no order.
    pub fn symbol_names(&self) -> impl Iterator<Item = &str> {
        self.symbols.keys().filter(|(_, hidden)| !hidden).map(|(name, _)| name.as_str())
    }

    pub fn find_symbol(&self, name: &str) -> Option<Address> {
        self.symbols.get(&(name.to_owned(), false)).copied()
    }

    /// Takes in the Symbols that Ruby code has made in the image, and gives all there are.
    pub fn adopt_symbols(&mut self) -> Vec<Address> {
        let newest = self.variable(self.library_class("Parfait::Symbols"), "@newest");
        let mut next = self.image.word(newest, 1);
        while next != NIL {
            let symbol = Address(next as u64);
            let text = self.text_of(Address(self.get("Symbol", symbol, "string") as u64));
            self.symbols.insert((text, false), symbol);
            next = self.get("Symbol", symbol, "next_symbol");
        }
        self.symbols.values().copied().collect()
    }

    pub fn text_of(&self, string: Address) -> String {
        let bytes =
            Address(self.get("String", string, "bytes") as u64).plus(self.layout().offset(object::FIRST_ELEMENT));
        let length = self.get("String", string, "bytesize") >> 1;
        String::from_utf8_lossy(self.image.slice(bytes, length as usize)).into_owned()
    }

    pub fn float(&mut self, number: f64) -> Address {
        self.floats.get(&number.to_bits()).copied().unwrap_or_else(|| {
            let float = self.image.allocate(self.layout().float_words());
            self.image.set_word(float, object::TYPE, self.type_of(self.library_type("Float")).object.bits());
            self.image.write_bytes(float.plus(self.layout().float_offset()), &number.to_le_bytes());
            self.floats.insert(number.to_bits(), float);
            float
        })
    }

    /// An Integer that is not small, from the bytes of its magnitude, least significant first.
    pub fn big_integer(&mut self, negative: bool, magnitude: &[u8]) -> Address {
        let word_bytes = self.layout().word_bytes as usize;
        let length = magnitude.iter().rposition(|&byte| byte != 0).map_or(0, |last| last / word_bytes + 1);
        let mut limbs = magnitude.to_vec();
        limbs.resize(length * word_bytes, 0);
        let limbs = self.bytes(&limbs).bits();
        self.make(
            "Integer",
            &[("negative", boolean(negative)), ("length", small_integer(length as i64)), ("limbs", limbs)],
        )
    }
}
