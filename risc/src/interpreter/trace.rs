//! Prints each instruction as it runs, with its Message and its values.
//!
//! A traced function is decoded with a `Step::Watch` before each statement and after each result, so
//! the others run at full speed.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use solder_parfait::Address;
use solder_parfait::layout::{self, IMMEDIATE_MASK};

use super::code::Place;
use super::memory::Memory;
use crate::text::{self, Names};
use crate::{BlockId, Function, FunctionId, Repr, Runtime, Value};

/// Values are lined up after this many characters.
const STATEMENT_WIDTH: usize = 56;

pub struct Trace<'a> {
    wanted: Box<dyn Fn(FunctionId) -> bool + 'a>,
    names: &'a dyn Names,
    out: Box<dyn Write + 'a>,
    points: Vec<Point>,
    /// A line that waits for its result, and the point that it is from.
    pending: Option<(usize, String)>,
    /// The Message and the function of the last line.
    current: Option<(u32, FunctionId)>,
}

/// A moment in a function at which something is printed.
pub struct Point {
    function: FunctionId,
    text: String,
    /// For a result, the point of its statement.
    result_of: Option<usize>,
    values: Vec<(String, Value, Repr)>,
    pub places: Vec<Place>,
}

/// The points that come before the statement at a place in a block, where the end has the last place.
pub type Watches = FxHashMap<(BlockId, usize), Vec<usize>>;

impl Point {
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.values.iter().map(|&(_, value, _)| value)
    }
}

impl<'a> Trace<'a> {
    pub fn new(wanted: impl Fn(FunctionId) -> bool + 'a, names: &'a dyn Names, out: impl Write + 'a) -> Trace<'a> {
        Trace { wanted: Box::new(wanted), names, out: Box::new(out), points: Vec::new(), pending: None, current: None }
    }

    pub(super) fn points(&mut self) -> &mut [Point] {
        &mut self.points
    }

    pub(super) fn plan(&mut self, id: FunctionId, function: &Function) -> Watches {
        let mut watches = Watches::default();
        if !(self.wanted)(id) {
            return watches;
        }
        let listing = text::list(function, self.names);
        let mut add = |at: (BlockId, usize), text: &str, values: &[Value], result_of: Option<usize>| {
            let mut named: Vec<_> = (values.iter())
                .filter_map(|&value| Some((listing.value_names.get(&value)?.clone(), value, function.repr(value))))
                .collect();
            named.dedup();
            watches.entry(at).or_default().push(self.points.len());
            self.points.push(Point {
                function: id,
                text: text.to_owned(),
                result_of,
                values: named,
                places: Vec::new(),
            });
            self.points.len() - 1
        };
        for listed in &listing.blocks {
            let (id, block) = (listed.id, function.block(listed.id));
            if !block.parameters.is_empty() {
                add((id, 0), &format!("{}:", listed.name), &block.parameters, None);
            }
            for (place, instruction) in block.instructions.iter().enumerate() {
                let point = add((id, place), &listed.statements[place], &instruction.operands, None);
                instruction.result.map(|result| add((id, place + 1), "", &[result], Some(point)));
            }
            let (end, place) = (&block.terminator, block.instructions.len());
            let point = add((id, place), &listed.statements[place], &end.operands, None);
            end.result.map(|result| add((end.edges[0].target, 0), "", &[result], Some(point)));
        }
        watches
    }

    pub(super) fn pass(&mut self, index: usize, message: u32, memory: &Memory, runtime: &Runtime) -> io::Result<()> {
        let point = &self.points[index];
        let shown = point.values.iter().zip(&point.places).map(|((name, _, repr), place)| {
            format!("{name}={}", self.show(*repr, place.address(message), memory, runtime))
        });
        let values = shown.collect::<Vec<_>>().join(" ");
        let (function, result_of) = (point.function, point.result_of);
        if let Some((_, line)) = self.pending.as_mut().filter(|(pending, _)| result_of == Some(*pending)) {
            *line += &format!("{}=> {values}", if line.ends_with(' ') { "" } else { " " });
            return self.flush();
        }
        let arrow = if result_of.is_some() { "=> " } else { "" };
        let line = format!("{message:#x}    {:STATEMENT_WIDTH$} ; {arrow}{values}", point.text);
        self.flush()?;
        if self.current.replace((message, function)) != Some((message, function)) {
            let name = self.names.function(function).unwrap_or_default();
            self.out.write_all(format!("{message:#x}  Message of {name}\n").as_bytes())?;
        }
        self.pending = Some((index, line));
        Ok(())
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        let Some((_, line)) = self.pending.take() else { return Ok(()) };
        self.out.write_all(format!("{}\n", line.trim_end_matches([' ', ';'])).as_bytes())
    }

    /// An argument that was left out holds anything at all, so no address is trusted.
    fn show(&self, repr: Repr, at: u32, memory: &Memory, runtime: &Runtime) -> String {
        let bits = runtime.layout.wrap(memory.read_word(at) as i64);
        let address = memory.read_word(at);
        match repr {
            Repr::Double => format!("{:?}", memory.read::<f64>(at)),
            Repr::Word if bits.unsigned_abs() < 0x1_0000 => bits.to_string(),
            Repr::Word => format!("{address:#x}"),
            Repr::Value if bits & IMMEDIATE_MASK != 0 || bits == layout::UNSET => text::immediate(bits),
            Repr::Value if !u32::try_from(address).is_ok_and(|object| memory.is_usable(object, 16)) => {
                format!("{address:#x}")
            }
            Repr::Value => match Address(memory.read_word(address as u32)) {
                own_type if own_type == runtime.float_type => {
                    format!("float({:?})", memory.read::<f64>(address as u32 + runtime.layout.float_offset() as u32))
                }
                own_type => match (self.names.address(Address(address)), self.names.address(own_type)) {
                    (Some(name), _) => format!("@{}", text::quote(&name)),
                    (_, Some(name)) => format!("#<{} at {address:#x}>", name.trim_start_matches("type ")),
                    _ => format!("#<{address:#x}>"),
                },
            },
        }
    }
}
