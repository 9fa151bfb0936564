//! Reads the text form. It checks names and syntax, and leaves every other rule to the verifier.

use rustc_hash::FxHashMap;
use solder_parfait::layout::{self, object};
use solder_parfait::{Address, Image, Layout};

use super::checks::Lines;
use super::lexer::{self, Line, Token};
use super::spelling::Spelled;
use super::{ParseError, Program};
use crate::*;

type Result<T> = std::result::Result<T, ParseError>;

/// Parses a text for a 32-bit target.
pub fn parse(text: &str) -> Result<Program> {
    parse_for(Layout::BITS_32, text)
}

pub fn parse_for(layout: Layout, text: &str) -> Result<Program> {
    let lines = lexer::lines(text)?;
    let program = Program {
        functions: Vec::new(),
        undefined: Vec::new(),
        image: Image::new(layout),
        objects: Vec::new(),
        lines: Vec::new(),
        parameter_names: Vec::new(),
    };
    let mut parser = Parser { program, function_names: Vec::new(), floats: FxHashMap::default() };
    for line in &lines {
        parser.declare(line.clone())?;
    }
    let mut lines = lines.into_iter();
    while let Some(mut line) = lines.next() {
        if line.accept("object") {
            parser.object(&mut line)?;
        } else {
            let function = FunctionParser::parse(&mut parser, line, &mut lines)?;
            parser.program.functions.push(function);
        }
    }
    parser.program.undefined = parser.function_names.split_off(parser.program.functions.len());
    Ok(parser.program)
}

struct Parser {
    program: Program,
    function_names: Vec<String>,
    floats: FxHashMap<u64, Address>,
}

impl Parser {
    /// Gives functions their ids and objects their addresses, so that a use may come first.
    fn declare(&mut self, mut line: Line) -> Result<()> {
        if line.ends_with("{") && line.accept("fn") {
            let name = line.name()?;
            if self.function_names.contains(&name) {
                return Err(line.error(format!("the function `{name}` is defined twice")));
            }
            self.function_names.push(name);
        } else if line.accept("object") && line.accept("@") {
            let name = line.name()?;
            if self.program.object_named(&name).is_some() {
                return Err(line.error(format!("the object `{name}` is defined twice")));
            }
            let commas = (0..).map_while(|ahead| line.peek_at(ahead)).filter(|&token| token == Token::Sign(","));
            let words = match line.peek_at(1) {
                Some(Token::Quoted(text)) => text.len() as u32 / self.program.image.layout.word_bytes,
                _ => commas.count() as u32,
            };
            let address = self.program.image.allocate(words + 1);
            self.program.objects.push((name, address));
        }
        Ok(())
    }

    /// `object @name = constant, …` or `object @name = "bytes"`
    fn object(&mut self, line: &mut Line) -> Result<()> {
        line.expect("@")?;
        let address = self.program.object_or_type(&line.name()?);
        line.expect("=")?;
        if let Some(Token::Quoted(_)) = line.peek() {
            self.program.image.write_bytes(address, line.name()?.as_bytes());
            return line.finish();
        }
        for index in 0.. {
            let image_word = self.constant(line)?.ok_or_else(|| line.expected("a constant"))?.1;
            let image = &mut self.program.image;
            match image_word {
                Constant::Bits(bits) => image.set_word(address, index, bits),
                Constant::Data(at) | Constant::BoxedFloat(at, _) => image.set_word(address, index, at.bits()),
                Constant::Code(function) => image.set_code(address, index, function.0),
                Constant::State => image.set_word(address, index, layout::STATE_BASE.bits()),
                Constant::Double(_) => return Err(line.error("an object holds words, not doubles".into())),
            }
            if !line.accept(",") {
                break;
            }
        }
        line.finish()
    }

    /// `name`, `"any name"` or an id.
    fn function(&mut self, line: &mut Line) -> Result<FunctionId> {
        if let Ok(id) = line.integer("a function") {
            return Ok(FunctionId(id));
        }
        let name = line.name()?;
        let index = self.function_names.iter().position(|other| *other == name).unwrap_or_else(|| {
            self.function_names.push(name);
            self.function_names.len() - 1
        });
        Ok(FunctionId(index as u32))
    }

    /// `@name`, `@"any name"` or `@0x4000000`.
    fn address(&mut self, line: &mut Line) -> Result<Address> {
        line.expect("@")?;
        match line.integer("an address") {
            Ok(number) => Ok(Address(number)),
            Err(_) => Ok(self.program.object_or_type(&line.name()?)),
        }
    }

    fn constant(&mut self, line: &mut Line) -> Result<Option<(Repr, Constant)>> {
        let layout = self.program.image.layout;
        let immediate = |bits| (Repr::Value, Constant::Bits(bits));
        let is_applied = line.peek_at(1) == Some(Token::Sign("("));
        Ok(Some(match line.peek() {
            Some(Token::Integer(_)) => (Repr::Word, Constant::Bits(layout.wrap(line.integer("a word")?))),
            Some(Token::Double(_)) => (Repr::Double, Constant::Double(double(line)?)),
            Some(Token::Word("double")) if is_applied => (Repr::Double, Constant::Double(double(line)?)),
            Some(Token::Sign("@")) => (Repr::Value, Constant::Data(self.address(line)?)),
            _ if line.accept("#") => immediate(line.take("a small Integer", |token| match token {
                Token::Integer(number) if layout.is_small(number) => Some(layout::small_integer(number)),
                _ => None,
            })?),
            _ if line.accept("unset") => immediate(layout::UNSET),
            _ if line.accept("false") => immediate(layout::FALSE),
            _ if line.accept("nil") => immediate(layout::NIL),
            _ if line.accept("true") => immediate(layout::TRUE),
            _ if line.accept("state") => (Repr::Word, Constant::State),
            _ if !is_applied => return Ok(None),
            _ if line.accept("immediate") => immediate(enclosed(line, |line| line.integer("bits"))?),
            _ if line.accept("address") => (Repr::Word, Constant::Data(enclosed(line, |line| self.address(line))?)),
            _ if line.accept("code") => (Repr::Word, Constant::Code(enclosed(line, |line| self.function(line))?)),
            _ if line.accept("float") => (Repr::Value, enclosed(line, |line| self.float(line))?),
            _ => return Ok(None),
        }))
    }

    /// `1.5` or `1.5, @address`. Without an address, it makes the Float.
    fn float(&mut self, line: &mut Line) -> Result<Constant> {
        let bits = double(line)?;
        let address = if !line.accept(",") {
            self.new_float(bits, format!("{:?}", f64::from_bits(bits)))
        } else if matches!(line.peek_at(1), Some(Token::Integer(_))) {
            self.address(line)?
        } else {
            line.expect("@")?;
            let name = line.name()?;
            self.program.object_named(&name).unwrap_or_else(|| self.new_float(bits, name))
        };
        Ok(Constant::BoxedFloat(address, bits))
    }

    fn new_float(&mut self, bits: u64, name: String) -> Address {
        let program = &mut self.program;
        *self.floats.entry(bits).or_insert_with(|| {
            let (float_type, layout) = (program.object_or_type("Float"), program.image.layout);
            let address = program.image.allocate(layout.float_words());
            program.image.set_word(address, object::TYPE, float_type.bits());
            program.image.write_bytes(address.plus(layout.float_offset()), &bits.to_le_bytes());
            program.objects.push((name, address));
            address
        })
    }
}

impl Program {
    /// A name that no `object` line defines stands for a Type that is its own Type and its own base.
    pub fn object_or_type(&mut self, name: &str) -> Address {
        self.object_named(name).unwrap_or_else(|| {
            let address = self.image.allocate(object::TYPE_BASE + 1);
            self.image.set_word(address, object::TYPE, address.bits());
            self.image.set_word(address, object::EXTENSION, layout::NIL);
            self.image.set_word(address, object::TYPE_BASE, address.bits());
            self.objects.push((name.to_owned(), address));
            address
        })
    }
}

/// A value or a block, which may be used before the line that defines it.
struct Label<T> {
    id: T,
    first_line: usize,
    is_defined: bool,
}

struct FunctionParser<'a, 'p> {
    parser: &'p mut Parser,
    function: Function,
    values: FxHashMap<&'a str, Label<Value>>,
    blocks: FxHashMap<&'a str, Label<BlockId>>,
    /// The block that has a label and as yet no end.
    open: Option<BlockId>,
    lines: Lines,
    parameter_names: Vec<String>,
}

impl<'a, 'p> FunctionParser<'a, 'p> {
    /// `fn name -> repr unchecked keeps 2 {`, then the lines up to `}`.
    fn parse(parser: &'p mut Parser, mut head: Line, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Function> {
        head.expect("fn")?;
        let name = head.name()?;
        let result = if head.accept("->") { spelled(&mut head, "a Repr")? } else { Repr::Value };
        let mut function = Function::new(name, &[], result);
        function.checks_stack = !head.accept("unchecked");
        function.wipes = head.accept("wipes");
        if head.accept("keeps") {
            function.kept_words = head.integer::<u16>("a number of words")?.into();
        }
        head.expect("{")?;
        head.finish()?;

        let (values, blocks) = (FxHashMap::default(), FxHashMap::default());
        let written = Lines { head: head.number, blocks: Vec::new() };
        let mut this = FunctionParser {
            parser,
            function,
            values,
            blocks,
            open: None,
            lines: written,
            parameter_names: Vec::new(),
        };
        loop {
            let mut line = lines.next().ok_or_else(|| head.error("this function has no closing `}`".into()))?;
            match (this.open, line.ends_with(":") || line.ends_with("}")) {
                (Some(_), true) => return Err(line.error("the block before this line has no end".into())),
                (Some(block), false) => {
                    this.lines.blocks[block.index()].push(line.number);
                    this.statement(block, &mut line)?;
                }
                (None, false) => return Err(line.expected("a block's label")),
                (None, true) if line.accept("}") => break,
                (None, true) => this.label(&mut line)?,
            }
            line.finish()?;
        }
        if this.blocks.is_empty() {
            return Err(head.error("this function has no block".into()));
        }
        this.parser.program.lines.push(this.lines);
        this.parser.program.parameter_names.push(this.parameter_names);
        match first_undefined(&this.values).into_iter().chain(first_undefined(&this.blocks)).min() {
            Some((line, name)) => Err(ParseError { line, message: format!("`{name}` is not defined") }),
            None => Ok(this.function),
        }
    }

    /// `b1(v1: word, v2: value) cold:`
    fn label(&mut self, line: &mut Line<'a>) -> Result<()> {
        let name = line.word("a block's label")?;
        let label = self.block(name, line.number);
        if std::mem::replace(&mut label.is_defined, true) {
            return Err(line.error(format!("`{name}` is defined twice")));
        }
        let block = label.id;
        self.lines.blocks.resize(self.function.blocks.len(), Vec::new());
        self.lines.blocks[block.index()].push(line.number);
        if line.peek() == Some(Token::Sign("(")) {
            let parameters = enclosed(line, |line| {
                list(line, |line| {
                    let name = line.word("a parameter")?;
                    if block == Function::ENTRY {
                        self.parameter_names.push(if name.contains('.') { name.to_owned() } else { String::new() });
                    }
                    line.expect(":")?;
                    let repr = spelled(line, "a Repr")?;
                    self.define(name, repr, line)
                })
            })?;
            self.function.block_mut(block).parameters = parameters;
        }
        self.function.block_mut(block).cold = line.accept("cold");
        self.open = Some(block);
        line.expect(":")
    }

    /// `v1: word = operation at 12 location @name`. The Repr may be left out if it is the usual one.
    fn statement(&mut self, block: BlockId, line: &mut Line<'a>) -> Result<()> {
        let (mut name, mut repr) = (None, None);
        if matches!(line.peek_at(1), Some(Token::Sign(":" | "="))) {
            name = Some(line.word("a value's name")?);
            repr = line.accept(":").then(|| spelled(line, "a Repr")).transpose()?;
            line.expect("=")?;
        }
        let verb = line.word("an operation")?;
        if let Some((op, operands, usual)) = self.instruction(verb, line)? {
            let result = name.map(|name| self.define(name, repr.unwrap_or(usual), line)).transpose()?;
            let instruction = Instruction { op, operands, result, position: self.position(line)? };
            self.function.block_mut(block).instructions.push(instruction);
            return Ok(());
        }
        let (end, operands) = self.end(verb, line)?;
        let edges = if end == End::Jump || line.accept("->") { list(line, |line| self.edge(line))? } else { vec![] };
        let mut terminator = Terminator::new(end, &operands, edges, self.position(line)?);
        terminator.result = name.map(|name| self.define(name, repr.unwrap_or(Repr::Value), line)).transpose()?;
        self.function.block_mut(block).terminator = terminator;
        self.open = None;
        Ok(())
    }

    fn instruction(&mut self, verb: &str, line: &mut Line<'a>) -> Result<Option<(Op, Values, Repr)>> {
        let (op, repr) = match verb {
            "load" => {
                let (access, operands) = self.access(line)?;
                return Ok(Some((Op::Load(access), operands, access.width.repr())));
            }
            "store" => {
                let (access, mut operands) = self.access(line)?;
                line.expect(",")?;
                operands.push(self.operand(line)?);
                return Ok(Some((Op::Store { access, barrier: line.accept("barrier") }, operands, Repr::Value)));
            }
            "call" => return self.call(line).map(|(callee, values)| Some((Op::Call(callee), values, Repr::Value))),
            "syscall" => {
                let call = line.take("a system call", |token| match token {
                    Token::Word(name) => Syscall::named(name),
                    _ => None,
                })?;
                return Ok(Some((Op::Syscall(call), enclosed(line, |line| self.operands(line))?, Repr::Word)));
            }
            "current_message" => return Ok(Some((Op::CurrentMessage, Values::new(), Repr::Word))),
            "part" => (Op::Part, Repr::Word),
            "pack" => {
                return match self.call(line)? {
                    (Callee::Direct(function), values) => Ok(Some((Op::Pack(function), values, Repr::Value))),
                    _ => Ok(None),
                };
            }
            "join_double" => (Op::JoinDouble, Repr::Double),
            "multiply_add_high" => (Op::MultiplyAddHigh, Repr::Word),
            "select" => (Op::Select(self.test(line)?), Repr::Value),
            "new" => {
                let has_base = line.peek() == Some(Token::Sign("("));
                let base = has_base.then(|| enclosed(line, |line| self.parser.address(line))).transpose()?;
                (Op::New { base }, Repr::Value)
            }
            _ => match (Unary::spelled(verb), Binary::spelled(verb), FloatBinary::spelled(verb)) {
                (Some(op), ..) => (Op::Unary(op), op.signature().1),
                (_, Some(op), _) => (Op::Binary(op), Repr::Word),
                (.., Some(op)) => (Op::FloatBinary(op), Repr::Double),
                _ => return Ok(None),
            },
        };
        Ok(Some((op, self.operands(line)?, repr)))
    }

    fn end(&mut self, verb: &str, line: &mut Line<'a>) -> Result<(End, Values)> {
        let end = match verb {
            "jump" => return Ok((End::Jump, Values::new())),
            "unreachable" => return Ok((End::Unreachable, Values::new())),
            "invoke" => return self.call(line).map(|(callee, operands)| (End::Invoke(callee), operands)),
            "tail_call" => return self.call(line).map(|(callee, operands)| (End::TailCall(callee), operands)),
            "branch" => End::Branch(self.test(line)?),
            "return" => End::Return,
            "resume" => End::Resume,
            _ => End::Checked(Checked::spelled(verb).ok_or_else(|| line.error(format!("`{verb}` is no operation")))?),
        };
        Ok((end, self.operands(line)?))
    }

    /// `less` or `is(@Type)`
    fn test(&mut self, line: &mut Line<'a>) -> Result<Test> {
        if line.accept("is") {
            return enclosed(line, |line| self.parser.address(line)).map(Test::Is);
        }
        spelled(line, "a test")
    }

    /// `value element [base + index << 2 + 8]`
    fn access(&mut self, line: &mut Line<'a>) -> Result<(Access, Values)> {
        let (width, region) = (spelled(line, "a width")?, spelled(line, "a region")?);
        let mut access = Access { width, region, offset: 0, shift: None };
        line.expect("[")?;
        let mut operands = Values::from_slice(&[self.operand(line)?]);
        if line.peek_at(2) == Some(Token::Sign("<<")) {
            line.expect("+")?;
            operands.push(self.operand(line)?);
            line.expect("<<")?;
            access.shift = Some(line.take("a shift below 32", |token| match token {
                Token::Integer(count @ 0..32) => Some(count as u8),
                _ => None,
            })?);
        }
        if line.accept("+") {
            access.offset = line.integer("an offset")?;
        } else if line.accept("-") {
            access.offset = (line.integer::<u32>("an offset")? as i32).wrapping_neg();
        }
        line.expect("]")?;
        Ok((access, operands))
    }

    /// `name(arguments)`, `*address(arguments)` or `foreign *address(arguments)`
    fn call(&mut self, line: &mut Line<'a>) -> Result<(Callee, Values)> {
        if line.peek_at(1) == Some(Token::Sign("*")) && line.accept("foreign") {
            return self.call(line).map(|(_, operands)| (Callee::Foreign, operands));
        }
        let (callee, address) = if !line.accept("*") {
            (Callee::Direct(self.parser.function(line)?), None)
        } else if line.peek_at(3) == Some(Token::Sign(")")) && line.peek_at(4) == Some(Token::Sign("(")) {
            (Callee::Indirect, Some(self.operand(line)?))
        } else if let Ok(name) = line.word("a value") {
            (Callee::Indirect, Some(self.value(name, line.number).id))
        } else {
            (Callee::Indirect, Some(self.operand(line)?))
        };
        let mut operands = enclosed(line, |line| self.operands(line))?;
        operands.extend(address);
        Ok((callee, operands))
    }

    /// `b1` or `b1(arguments)`
    fn edge(&mut self, line: &mut Line<'a>) -> Result<Edge> {
        let mut edge = Edge::from(self.block(line.word("a block")?, line.number).id);
        if line.peek() == Some(Token::Sign("(")) {
            edge.arguments = enclosed(line, |line| self.operands(line))?;
        }
        Ok(edge)
    }

    fn position(&mut self, line: &mut Line<'a>) -> Result<PositionId> {
        let mut position = Position::default();
        if line.accept("at") {
            position.line = line.integer("a line number")?;
        }
        if line.accept("location") {
            position.location = self.parser.address(line)?;
        }
        let positions = &mut self.function.positions;
        let index = positions.iter().position(|&other| other == position).unwrap_or_else(|| {
            positions.push(position);
            positions.len() - 1
        });
        Ok(PositionId(index as u32))
    }

    fn operands(&mut self, line: &mut Line<'a>) -> Result<Values> {
        list(line, |line| self.operand(line)).map(Values::from_vec)
    }

    fn operand(&mut self, line: &mut Line<'a>) -> Result<Value> {
        Ok(match self.parser.constant(line)? {
            Some((repr, constant)) => self.function.constant(repr, constant),
            None => self.value(line.word("an operand")?, line.number).id,
        })
    }

    fn define(&mut self, name: &'a str, repr: Repr, line: &Line) -> Result<Value> {
        if ["unset", "false", "nil", "true", "state"].contains(&name) {
            return Err(line.error(format!("`{name}` is a constant")));
        }
        let label = self.value(name, line.number);
        if std::mem::replace(&mut label.is_defined, true) {
            return Err(line.error(format!("`{name}` is defined twice")));
        }
        let value = label.id;
        self.function.values[value.index()].repr = repr;
        Ok(value)
    }

    fn value(&mut self, name: &'a str, first_line: usize) -> &mut Label<Value> {
        let new = || Label { id: self.function.add_value(Repr::Value), first_line, is_defined: false };
        self.values.entry(name).or_insert_with(new)
    }

    fn block(&mut self, name: &'a str, first_line: usize) -> &mut Label<BlockId> {
        let is_first = self.blocks.is_empty();
        self.blocks.entry(name).or_insert_with(|| {
            let id = if is_first { Function::ENTRY } else { self.function.add_block() };
            Label { id, first_line, is_defined: false }
        })
    }
}

fn first_undefined<'a, T>(labels: &FxHashMap<&'a str, Label<T>>) -> Option<(usize, &'a str)> {
    labels.iter().filter(|(_, label)| !label.is_defined).map(|(&name, label)| (label.first_line, name)).min()
}

/// `1.5` or `double(0x7ff0000000000000)`
fn double(line: &mut Line) -> Result<u64> {
    if line.accept("double") {
        return enclosed(line, |line| line.integer::<i64>("bits")).map(|bits| bits as u64);
    }
    line.take("a double", |token| if let Token::Double(number) = token { Some(number.to_bits()) } else { None })
}

fn spelled<T: Spelled>(line: &mut Line, what: &str) -> Result<T> {
    line.take(what, |token| if let Token::Word(word) = token { T::spelled(word) } else { None })
}

fn enclosed<'a, T>(line: &mut Line<'a>, inside: impl FnOnce(&mut Line<'a>) -> Result<T>) -> Result<T> {
    line.expect("(")?;
    let found = inside(line)?;
    line.expect(")")?;
    Ok(found)
}

/// Items between commas. There are none before a `)`.
fn list<'a, T>(line: &mut Line<'a>, mut item: impl FnMut(&mut Line<'a>) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while if items.is_empty() { line.peek() != Some(Token::Sign(")")) } else { line.accept(",") } {
        items.push(item(line)?);
    }
    Ok(items)
}
