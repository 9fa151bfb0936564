//! New objects.

use smallvec::SmallVec;
use solder_parfait::layout::object;
use solder_risc::allocation::{Operand, RegClass, VReg, register_of};
use solder_risc::{Constant, Value, Width};

use super::{Selection, Selector};
use crate::backend::Then;
use crate::backend::operands::Reg;

impl<I: Selection> Selector<'_, I> {
    pub(super) fn new_object(&mut self, words: &[Value], result: Value) {
        let cell_words = I::LAYOUT.cell_words(words.len() as u32);
        self.allocate(cell_words, result);
        let mut constants = SmallVec::<[(Constant, VReg); 4]>::new();
        let mut group = SmallVec::<[Reg; 2]>::new();
        for index in 0..cell_words {
            let word = words.get(index as usize);
            let stored = match word.map_or(Some(Constant::Bits(0)), |&word| self.constant(word)) {
                None => self.hold(words[index as usize]),
                Some(constant) => match constants.iter().find(|(known, _)| *known == constant) {
                    Some(&(_, register)) => register,
                    None => {
                        let register = self.hold_constant(constant, RegClass::Int);
                        constants.push((constant, register));
                        register
                    }
                },
            };
            group.push(self.operand(Operand::reg_use(stored)));
            if group.len() == I::WORDS_PER_STORE {
                let object = self.operand(Operand::reg_use(register_of(self.function, result)));
                self.put(I::store_words(&group, object, I::LAYOUT.offset(index + 1 - group.len() as u32)));
                self.end_step(Then::Effect);
                group.clear();
            }
        }
    }

    /// Any word between a Float's Type and its double is never read, and is left as it was.
    pub(super) fn box_float(&mut self, double: Value, result: Value) {
        self.allocate(I::LAYOUT.float_words(), result);
        let float_type = self.hold_constant(Constant::Data(self.runtime.float_type), RegClass::Int);
        self.initialise(result, Width::Word, I::LAYOUT.offset(object::TYPE), float_type);
        let double = self.hold(double);
        self.initialise(result, Width::Double, I::LAYOUT.float_offset(), double);
    }

    fn allocate(&mut self, words: u32, result: Value) {
        let cell = self.write(result);
        self.end_step(Then::Allocate(cell, words));
    }

    fn initialise(&mut self, object: Value, width: Width, offset: i32, stored: VReg) {
        let object = self.operand(Operand::reg_use(register_of(self.function, object)));
        let stored = self.operand(Operand::reg_use(stored));
        self.put(I::store(width, stored, object, offset));
        self.end_step(Then::Effect);
    }
}
