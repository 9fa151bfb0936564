//! Prints the reachable blocks in reverse postorder, and numbers blocks and values as they appear,
//! so that the text depends only on what the function does.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use solder_parfait::{Address, layout};

use super::Names;
use super::lexer::quote;
use super::spelling::Spelled;
use crate::*;

/// A function's text in parts, for those who put something between them.
pub struct Listing {
    pub head: String,
    pub blocks: Vec<ListedBlock>,
    /// Constants have none.
    pub value_names: FxHashMap<Value, String>,
}

pub struct ListedBlock {
    pub id: BlockId,
    pub name: String,
    /// The name, with the parameters and the colon.
    pub label: String,
    /// One for each instruction, and then one for the end.
    pub statements: Vec<String>,
}

/// Also prints a function that does not verify, as far as it can.
pub fn print(function: &Function, names: &dyn Names) -> String {
    let listing = list(function, names);
    let mut text = listing.head + "\n";
    for block in listing.blocks {
        text.extend([&block.label, "\n"]);
        text.extend(block.statements.iter().flat_map(|statement| ["    ", statement, "\n"]));
    }
    text + "}\n"
}

pub fn list(function: &Function, names: &dyn Names) -> Listing {
    let order = function.reverse_postorder();
    let named = function.parameters().iter().copied().zip(names.parameters(function));
    let mut values: FxHashMap<Value, String> = named.filter(|(_, name)| !name.is_empty()).collect();
    let named = values.len();
    for block in order.iter().map(|&id| function.block(id)) {
        let results = block.instructions.iter().filter_map(|instruction| instruction.result);
        for value in block.parameters.iter().copied().chain(results).chain(block.terminator.result) {
            let number = values.len() - named;
            values.entry(value).or_insert_with(|| format!("v{number}"));
        }
    }
    let blocks = order.iter().enumerate().map(|(number, &id)| (id, number)).collect();
    let (functions, addresses) = (Distinct::default(), Distinct::default());
    let mut printer = Printer { function, names, values, blocks, functions, addresses };

    let unchecked = if function.checks_stack { "" } else { " unchecked" };
    let wipes = if function.wipes { " wipes" } else { "" };
    let keeps = if function.kept_words == 0 { String::new() } else { format!(" keeps {}", function.kept_words) };
    let head = format!("fn {} -> {}{unchecked}{wipes}{keeps} {{", quote(&function.name), function.result.spelling());
    Listing { head, blocks: order.into_iter().map(|id| printer.block(id)).collect(), value_names: printer.values }
}

/// A value that is no object.
pub fn immediate(bits: i64) -> String {
    match bits {
        layout::UNSET => "unset".to_owned(),
        layout::FALSE => "false".to_owned(),
        layout::NIL => "nil".to_owned(),
        layout::TRUE => "true".to_owned(),
        _ if bits & 1 == 1 => format!("#{}", bits >> 1),
        _ => format!("immediate({bits})"),
    }
}

struct Printer<'a> {
    function: &'a Function,
    names: &'a dyn Names,
    values: FxHashMap<Value, String>,
    blocks: FxHashMap<BlockId, usize>,
    functions: Distinct<FunctionId>,
    addresses: Distinct<Address>,
}

/// Tells apart things of one name: the second is `name~2`.
#[derive(Default)]
struct Distinct<T>(FxHashMap<String, Vec<T>>);

impl<T: Copy + Eq + Hash> Distinct<T> {
    fn name(&mut self, thing: T, name: String) -> String {
        let namesakes = self.0.entry(name.clone()).or_default();
        let place = namesakes.iter().position(|&other| other == thing).unwrap_or_else(|| {
            namesakes.push(thing);
            namesakes.len() - 1
        });
        quote(&if place == 0 { name } else { format!("{name}~{}", place + 1) })
    }
}

impl Printer<'_> {
    fn block(&mut self, id: BlockId) -> ListedBlock {
        let block = self.function.block(id);
        let parameters: Vec<_> = block.parameters.iter().map(|&value| self.definition(value)).collect();
        let cold = if block.cold { " cold" } else { "" };
        let name = format!("b{}", self.blocks[&id]);
        let label = format!("{name}{}{cold}:", in_parentheses(&parameters.join(", ")));
        let mut statements = Vec::with_capacity(block.instructions.len() + 1);
        for instruction in &block.instructions {
            let operation = self.instruction(instruction);
            statements.push(self.line(instruction.result, &operation, instruction.position));
        }
        let operation = self.terminator(&block.terminator);
        statements.push(self.line(block.terminator.result, &operation, block.terminator.position));
        ListedBlock { id, name, label, statements }
    }

    fn line(&mut self, result: Option<Value>, operation: &str, position: PositionId) -> String {
        let result = result.map(|value| self.definition(value) + " = ").unwrap_or_default();
        let mut line = result + operation.trim_end();
        if let Some(position) = self.function.positions.get(position.index()).filter(|_| self.names.shows_positions()) {
            if position.line != 0 {
                line += &format!(" at {}", position.line);
            }
            if position.location != Address::NULL {
                line += &format!(" location {}", self.address(position.location));
            }
        }
        line
    }

    fn instruction(&mut self, instruction: &Instruction) -> String {
        let operands = &instruction.operands[..];
        let name = match instruction.op {
            Op::Unary(op) => op.spelling().to_owned(),
            Op::Binary(op) => op.spelling().to_owned(),
            Op::FloatBinary(op) => op.spelling().to_owned(),
            Op::Part => "part".to_owned(),
            Op::Pack(function) => return self.call("pack", Callee::Direct(function), operands),
            Op::JoinDouble => "join_double".to_owned(),
            Op::MultiplyAddHigh => "multiply_add_high".to_owned(),
            Op::CurrentMessage => "current_message".to_owned(),
            Op::Select(test) => format!("select {}", self.test(test)),
            Op::New { base: None } => "new".to_owned(),
            Op::New { base: Some(base) } => format!("new({})", self.address(base)),
            Op::Load(access) => return self.access("load", access, operands),
            Op::Store { access, barrier } => {
                return self.access("store", access, operands) + if barrier { " barrier" } else { "" };
            }
            Op::Call(callee) => return self.call("call", callee, operands),
            Op::Syscall(call) => return format!("syscall {}({})", call.name(), self.operands(operands)),
        };
        format!("{name} {}", self.operands(operands))
    }

    fn terminator(&mut self, terminator: &Terminator) -> String {
        let operands = &terminator.operands[..];
        let operation = match terminator.end {
            End::Jump => "jump".to_owned(),
            End::Branch(test) => format!("branch {} {} ->", self.test(test), self.operands(operands)),
            End::Checked(op) => format!("{} {} ->", op.spelling(), self.operands(operands)),
            End::Invoke(callee) => self.call("invoke", callee, operands) + " ->",
            End::Return => format!("return {}", self.operands(operands)),
            End::TailCall(callee) => self.call("tail_call", callee, operands),
            End::Resume => format!("resume {}", self.operands(operands)),
            End::Unreachable => "unreachable".to_owned(),
        };
        let edges: Vec<_> = terminator.edges.iter().map(|edge| self.edge(edge)).collect();
        format!("{operation} {}", edges.join(", "))
    }

    fn edge(&mut self, edge: &Edge) -> String {
        let arguments = in_parentheses(&self.operands(&edge.arguments));
        format!("b{}{arguments}", self.blocks[&edge.target])
    }

    fn test(&mut self, test: Test) -> String {
        match test {
            Test::Is(base) => format!("is({})", self.address(base)),
            _ => test.spelling().to_owned(),
        }
    }

    fn access(&mut self, verb: &str, access: Access, operands: &[Value]) -> String {
        let mut operands = operands.iter();
        let mut next = || operands.next().map_or_else(|| "?".to_owned(), |&value| self.operand(value));
        let mut place = next();
        if let Some(shift) = access.shift {
            place += &format!(" + {} << {shift}", next());
        }
        if access.offset != 0 {
            place += &format!(" {} {}", if access.offset < 0 { '-' } else { '+' }, access.offset.unsigned_abs());
        }
        let stored: String = operands.map(|&value| format!(", {}", self.operand(value))).collect();
        format!("{verb} {} {} [{place}]{stored}", access.width.spelling(), access.region.spelling())
    }

    fn call(&mut self, verb: &str, callee: Callee, operands: &[Value]) -> String {
        match (callee, operands) {
            (Callee::Direct(id), _) => format!("{verb} {}({})", self.function_name(id), self.operands(operands)),
            (Callee::Indirect, [arguments @ .., address]) => {
                format!("{verb} *{}({})", self.operand(*address), self.operands(arguments))
            }
            (Callee::Foreign, _) => self.call(&format!("{verb} foreign"), Callee::Indirect, operands),
            (Callee::Indirect, []) => format!("{verb} *?()"),
        }
    }

    fn definition(&mut self, value: Value) -> String {
        let repr = self.function.values.get(value.index()).map_or("?", |info| info.repr.spelling());
        format!("{}: {repr}", self.operand(value))
    }

    fn operands(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&mut self, value: Value) -> String {
        match (self.function.values.get(value.index()), self.values.get(&value)) {
            (Some(&ValueInfo { repr, constant: Some(constant) }), _) => self.constant(repr, constant),
            (_, Some(name)) => name.clone(),
            _ => format!("undefined{}", value.0),
        }
    }

    fn constant(&mut self, repr: Repr, constant: Constant) -> String {
        match (repr, constant) {
            (Repr::Value, Constant::Bits(bits)) => immediate(bits),
            (_, Constant::Bits(bits)) => bits.to_string(),
            (_, Constant::Double(bits)) => double(bits),
            (Repr::Value, Constant::Data(address)) => self.address(address),
            (_, Constant::Data(address)) => format!("address({})", self.address(address)),
            (_, Constant::BoxedFloat(address, bits)) if self.names.address(address) == Some(double(bits)) => {
                format!("float({})", double(bits))
            }
            (_, Constant::BoxedFloat(address, bits)) => format!("float({}, {})", double(bits), self.address(address)),
            (_, Constant::Code(id)) => format!("code({})", self.function_name(id)),
            (_, Constant::State) => "state".to_owned(),
        }
    }

    fn function_name(&mut self, id: FunctionId) -> String {
        self.names.function(id).map_or_else(|| id.0.to_string(), |name| self.functions.name(id, name))
    }

    fn address(&mut self, address: Address) -> String {
        match self.names.address(address) {
            Some(name) => format!("@{}", self.addresses.name(address, name)),
            None => format!("@{:#x}", address.0),
        }
    }
}

fn double(bits: u64) -> String {
    let number = f64::from_bits(bits);
    if number.is_finite() { format!("{number:?}") } else { format!("double({bits:#x})") }
}

fn in_parentheses(list: &str) -> String {
    if list.is_empty() { String::new() } else { format!("({list})") }
}
