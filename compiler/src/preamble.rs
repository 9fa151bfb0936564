//! Runs the declarations that a program opens with while it is compiled, so that the executable starts with them made.
//!
//! The plan says which statements those are. They run the library's own code, in the interpreter, and the heap that
//! they leave becomes the image. If they reach a system call, as a warning or an error does, or a method of the
//! program, nothing is kept, and they run when the executable starts.

use solder_parfait::layout::IMAGE_BASE;
use solder_risc::interpreter::Interpreter;
use solder_risc::{Builder, FunctionId};
use solder_sol::BodyKind;

use crate::Program;
use crate::link::Objects;
use crate::world::in_library;

/// A class of a hundred methods takes about a thousandth of this.
const MOST_STEPS: u64 = 100_000_000;

impl Program {
    pub(crate) fn run_preamble(&mut self) {
        let Some(heap) = self.heap_after_preamble() else { return };
        let end = self.world.space.image.end();
        let before = std::mem::replace(&mut self.world.space.image.bytes, heap);
        if Objects::of(&self.world.space).has_hash_by_address() {
            self.world.space.image.bytes = before;
        } else {
            self.world.finish_boot();
            self.preamble_start = Some(end);
        }
    }

    fn heap_after_preamble(&mut self) -> Option<Vec<u8>> {
        let mut helper = |module, name| self.world.helper_function(&self.sol, module, name);
        let [start, prepare, finish] =
            [helper("Heap", "start_boot")?, helper("Start", "prepare_ahead")?, helper("Heap", "finish_boot")?];
        let source = |id: FunctionId| {
            let (body, function) = (self.world.functions[id.index()].body(), self.lowered(id).function);
            let is_hook = self.sol.body(body).kind == BodyKind::Method && !in_library(&self.sol, body);
            // An empty function stops the interpreter.
            if is_hook { Builder::new(function.name, &[], function.result).function } else { function }
        };
        let image = &self.world.space.image;
        let mut interpreter = Interpreter::new(image, &self.runtime, self.world.functions.len(), Box::new(source));
        let mut call = |function, arguments: &[i64]| interpreter.call_confined(function, arguments, MOST_STEPS);
        call(start, &[image.end().bits()])?;
        call(prepare, &[])?;
        let end = call(finish, &[])?;
        Some(interpreter.bytes(IMAGE_BASE, (end - IMAGE_BASE.bits()) as usize).to_vec())
    }
}
