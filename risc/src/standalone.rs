//! A whole program that is written in risc, and so has no Ruby runtime behind it.

use solder_parfait::Layout;
use solder_parfait::layout::state;

use crate::interpreter::Interpreter;
use crate::text::{self, ParseError, Program};
use crate::{Function, FunctionId, Repr, Runtime};

/// How much of the stack that Linux gives may be used.
const STACK_BYTES: u32 = 7 << 20;

pub struct Standalone {
    /// The hooks that were not written follow the functions that were.
    pub program: Program,
    pub runtime: Runtime,
    pub own_functions: usize,
}

impl Standalone {
    /// Verifies a text, and marks each instruction with its line. The program starts at `main`.
    pub fn parse(layout: Layout, text: &str) -> Result<Standalone, ParseError> {
        let mut own = text::parse_for(layout, text)?;
        own.verify()?;
        let mut whole = Standalone::complete(&own, &format!("{text}\n{}", start(&own)?), 1024)?;
        own.mark_lines();
        for (function, marked) in whole.program.functions.iter_mut().zip(own.functions) {
            *function = marked;
        }
        Ok(whole)
    }

    /// The functions keep their order, which gives their ids.
    pub fn of(layout: Layout, functions: &[Function]) -> Result<Standalone, ParseError> {
        Standalone::parse(layout, &functions.iter().map(Function::to_string).collect::<String>())
    }

    /// Adds the hooks that `own` lacks to a text that begins with it, and has a `start`.
    pub(crate) fn complete(own: &Program, text: &str, cells_per_run: u32) -> Result<Standalone, ParseError> {
        let layout = own.image.layout;
        let hooks = hooks(layout, cells_per_run).into_iter().filter(|(name, _)| own.function_named(name).is_none());
        let mut program = text::parse_for(layout, &hooks.fold(text.to_owned(), |text, (_, hook)| text + &hook))?;
        let function = |name| program.function_named(name).expect("each hook is there by now");
        let (start, refill, stack_overflow) = (function("start"), function("refill"), function("stack_overflow"));
        let (float_type, message_type_type) = (program.object_or_type("Float"), program.object_or_type("MessageType"));
        let runtime = Runtime { layout, float_type, message_type_type, start, refill, stack_overflow };
        Ok(Standalone { program, runtime, own_functions: own.functions.len() })
    }

    pub fn can_start(&self) -> bool {
        self.program.function_named("main").is_some() || self.runtime.start.index() < self.own_functions
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        let functions = &self.program.functions;
        let source = Box::new(|id: FunctionId| functions[id.index()].clone());
        Interpreter::new(&self.program.image, &self.runtime, functions.len(), source)
    }
}

/// Calls `main`, and exits with its result.
fn start(own: &Program) -> Result<String, ParseError> {
    let call = match own.function_named("main") {
        _ if own.function_named("start").is_some() => return Ok(String::new()),
        None => "unreachable",
        Some(id) => {
            let main = &own.functions[id.index()];
            let parameters: Vec<Repr> = main.parameters().iter().map(|&value| main.repr(value)).collect();
            if main.result != Repr::Word || !matches!(parameters[..], [] | [Repr::Word]) {
                let message = "`main` gives the exit status as a word, and takes nothing or the stack pointer".into();
                return Err(ParseError { line: own.line_of(id), message });
            }
            "status: word = call main(stack)\nexited = syscall exit_group(status)\nunreachable"
        }
    };
    let limit = own.image.layout.offset(state::STACK_LIMIT);
    Ok(format!(
        "fn start unchecked {{
        b(stack: word):
            limit = sub stack, {STACK_BYTES}
            store word raw [state + {limit}], limit
            {call}
        }}\n"
    ))
}

/// Memory is never freed, and a stack overflow exits with 255.
fn hooks(layout: Layout, cells_per_run: u32) -> [(&'static str, String); 2] {
    let (cursor, limit) = (layout.offset(state::RUNS), layout.offset(state::RUNS + 1));
    // It asks for low addresses, since only those have cards.
    let free = layout.offset(state::FIRST_FREE);
    let refill = format!(
        "fn refill -> word unchecked {{
        b(bytes: word):
            room = mul bytes, {cells_per_run}
            used = load word raw [state + {free}]
            pages = or room, 0xffff
            last = add used, pages
            more = add last, 1
            store word raw [state + {free}], more
            low = add used, 0x10000000
            cell = syscall mmap(low, room, 3, 0x22, -1, 0)
            run = add state, bytes
            cursor = add cell, bytes
            store word raw [run + {cursor}], cursor
            limit = add cell, room
            store word raw [run + {limit}], limit
            return cell
        }}\n"
    );
    let overflow = "fn stack_overflow unchecked {\nb:\nv = syscall exit_group(255)\nunreachable\n}\n".to_owned();
    [("refill", refill), ("stack_overflow", overflow)]
}
