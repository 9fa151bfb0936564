//! A copy of the library's heap in the interpreter, where `Parfait::Pattern::Foresight` runs.

use rustc_hash::FxHashMap;
use solder_parfait::layout::{IMMEDIATE_MASK, NIL, object, small_integer};
use solder_parfait::{Address, DATA_WORDS, STORAGE_WORDS, Space};
use solder_risc::interpreter::Interpreter;
use solder_risc::{Function, FunctionId, Runtime};
use solder_sol::Sol;

use crate::world::World;

pub struct Sandbox<'a> {
    sol: &'a Sol,
    interpreter: Interpreter<'static>,
    /// The objects below this address are the same in the program's image.
    shared_end: Address,
}

impl<'a> Sandbox<'a> {
    pub fn new(
        sol: &'a Sol,
        world: &mut World,
        runtime: &Runtime,
        source: Box<dyn FnMut(FunctionId) -> Function>,
    ) -> Option<Sandbox<'a>> {
        let shared_end = world.space.image.end();
        let mut interpreter = Interpreter::new(&world.space.image, runtime, world.functions.len(), source);
        interpreter.call(world.helper_function(sol, "Heap", "start_boot")?, &[shared_end.bits()]).ok()?;
        Some(Sandbox { sol, interpreter, shared_end })
    }

    /// `None` if the method answers `nil`.
    pub fn call(&mut self, world: &mut World, name: &str, arguments: &[i64]) -> Option<i64> {
        let function = world.helper_function(self.sol, "Pattern::Foresight", name)?;
        let result = self.interpreter.call(function, arguments);
        let result = result.unwrap_or_else(|fault| panic!("{}", crate::describe_fault(self.sol, &fault)));
        (result != NIL).then_some(result)
    }

    pub fn string(&mut self, world: &mut World, contents: &[u8], encoding: u8) -> Option<i64> {
        let string =
            self.call(world, "text", &[small_integer(contents.len() as i64), small_integer(encoding.into())])?;
        let space = &world.space;
        let bytes = self.word(space, string, space.slot("String", "bytes"));
        self.interpreter.write_bytes(Self::field(space, bytes, object::FIRST_ELEMENT), contents);
        Some(string)
    }

    fn field(space: &Space, object: i64, index: u32) -> Address {
        Address(object as u64).plus(space.layout().offset(index))
    }

    fn word(&self, space: &Space, object: i64, index: u32) -> i64 {
        let size = space.layout().word_bytes as usize;
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(self.interpreter.bytes(Self::field(space, object, index), size));
        space.layout().wrap(i64::from_le_bytes(bytes))
    }

    /// Copies a value into the image, with all that it leads to. `None` if the image lacks one of their Types.
    pub fn export(&self, space: &mut Space, value: i64, copies: &mut FxHashMap<i64, i64>) -> Option<i64> {
        if value & IMMEDIATE_MASK != 0 || value < self.shared_end.bits() {
            return Some(value);
        }
        if let Some(&copy) = copies.get(&value) {
            return Some(copy);
        }
        let own_type = Some(self.word(space, value, object::TYPE)).filter(|&bits| bits < self.shared_end.bits())?;
        let capacity = (self.word(space, value, object::CAPACITY) >> 1) as u32;
        let words = match (space.get("Parfait::Type", Address(own_type as u64), "words") >> 1) as i32 {
            DATA_WORDS => {
                let contents =
                    self.interpreter.bytes(Self::field(space, value, object::FIRST_ELEMENT), capacity as usize);
                return Some(*copies.entry(value).or_insert(space.bytes(contents).bits()));
            }
            STORAGE_WORDS => object::FIRST_ELEMENT + capacity,
            words => words as u32,
        };
        let copy = space.image.allocate(words);
        copies.insert(value, copy.bits());
        for index in 0..words {
            let word = self.export(space, self.word(space, value, index), copies)?;
            space.image.set_word(copy, index, word);
        }
        Some(copy.bits())
    }
}
