//! Checks that a function is well formed. Every pass and back end may rely on these rules, which
//! hold for the blocks that can be reached:
//!
//! - Every value, block and position that is mentioned exists.
//! - No edge leads to the entry, which takes at most `MAX_ARGUMENTS` doubles and as many others.
//! - A value is a constant that suits its `Repr`, or is defined once, where that dominates its uses.
//! - Each operation has the number of operands and edges, the `Repr`s and the result that
//!   `instruction.rs` gives it. Only the store of a value has a barrier.
//! - An edge's arguments match the parameters of its target.
//! - The first edge of a `Checked` or an `Invoke` has no arguments and is the only edge to its
//!   target, at whose start the result is defined.
//!
//! A call is not compared with its callee, since a function is verified alone.

use std::fmt;

use solder_parfait::layout::MAX_INLINE_WORDS;

use crate::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    pub function: String,
    /// The block's number in the text form, and the place of the instruction in it, from one.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((block, 0)) => write!(out, "{}, b{block}: {}", self.function, self.message),
            Some((block, place)) => write!(out, "{}, b{block}, instruction {place}: {}", self.function, self.message),
            None => write!(out, "{}: {}", self.function, self.message),
        }
    }
}

impl std::error::Error for VerifyError {}

type Check = Result<(), String>;

/// A block by its place in reverse postorder, and a place in it. Its parameters are at zero.
type Place = (usize, usize);

pub fn verify(function: &Function) -> Result<(), VerifyError> {
    let error = |place, message| VerifyError { function: function.name.clone(), place, message };
    check_targets(function).map_err(|message| error(None, message))?;
    let mut verifier = Verifier::new(function);
    let result = verifier.find_definitions().and_then(|()| verifier.check_blocks());
    result.map_err(|message| error(Some(verifier.place), message))
}

fn check_targets(function: &Function) -> Check {
    require(!function.blocks.is_empty(), "there is no entry block")?;
    let mut seen = vec![false; function.blocks.len()];
    let mut pending = vec![Function::ENTRY];
    while let Some(block) = pending.pop() {
        for edge in &function.block(block).terminator.edges {
            require(edge.target != Function::ENTRY, "an edge leads to the entry")?;
            let seen = seen.get_mut(edge.target.index()).ok_or("an edge leads to a block that does not exist")?;
            if !std::mem::replace(seen, true) {
                pending.push(edge.target);
            }
        }
    }
    Ok(())
}

struct Verifier<'a> {
    function: &'a Function,
    order: Vec<BlockId>,
    /// Each block's place in `order`, by which the next two are indexed.
    numbers: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
    dominators: Vec<usize>,
    definitions: Vec<Option<Place>>,
    place: Place,
}

impl<'a> Verifier<'a> {
    fn new(function: &'a Function) -> Self {
        let order = function.reverse_postorder();
        let mut numbers = vec![0; function.blocks.len()];
        for (number, block) in order.iter().enumerate() {
            numbers[block.index()] = number;
        }
        let mut predecessors = vec![Vec::new(); order.len()];
        for (number, &block) in order.iter().enumerate() {
            for edge in &function.block(block).terminator.edges {
                predecessors[numbers[edge.target.index()]].push(number);
            }
        }
        let (dominators, definitions) = (immediate_dominators(&predecessors), vec![None; function.values.len()]);
        Verifier { function, order, numbers, predecessors, dominators, definitions, place: (0, 0) }
    }

    fn find_definitions(&mut self) -> Check {
        for number in 0..self.order.len() {
            let block = self.function.block(self.order[number]);
            self.place = (number, 0);
            block.parameters.iter().try_for_each(|&value| self.define(value, self.place))?;
            for instruction in &block.instructions {
                self.place.1 += 1;
                instruction.result.map_or(Ok(()), |value| self.define(value, self.place))?;
            }
            self.place.1 += 1;
            if let (Some(value), Some(edge)) = (block.terminator.result, block.terminator.edges.first()) {
                self.define(value, (self.numbers[edge.target.index()], 0))?;
            }
        }
        Ok(())
    }

    fn define(&mut self, value: Value, place: Place) -> Check {
        let definition = self.definitions.get_mut(value.index()).ok_or("it defines a value that does not exist")?;
        require(self.function.constant_of(value).is_none(), "it defines a constant")?;
        require(definition.replace(place).is_none(), "it defines a value a second time")
    }

    fn check_blocks(&mut self) -> Check {
        self.place = (0, 0);
        let parameters = self.function.parameters().iter().map(|&value| self.function.repr(value));
        check_arguments(&parameters.collect::<Vec<_>>())?;
        for number in 0..self.order.len() {
            let block = self.function.block(self.order[number]);
            self.place = (number, 0);
            for instruction in &block.instructions {
                self.place.1 += 1;
                self.check_position(instruction.position)?;
                let result = instruction.result.map(|value| self.function.repr(value));
                check_op(instruction.op, &self.uses(&instruction.operands)?, result)?;
            }
            self.place.1 += 1;
            self.check_terminator(&block.terminator)?;
        }
        Ok(())
    }

    fn check_position(&self, id: PositionId) -> Check {
        let mut next = Some(id);
        for _ in 0..=self.function.positions.len() {
            let Some(id) = next else { return Ok(()) };
            next = self.function.positions.get(id.index()).ok_or("its position does not exist")?.inlined_at;
        }
        Err("its position is inlined at itself".into())
    }

    fn check_terminator(&self, terminator: &Terminator) -> Check {
        self.check_position(terminator.position)?;
        let operands = self.uses(&terminator.operands)?;
        let (edges, has_result) = match terminator.end {
            End::Jump => expect("operands", &operands, &[]).map(|()| (1, false)),
            End::Branch(test) => check_test(test, &operands).map(|()| (2, false)),
            End::Checked(_) => expect("operands", &operands, &[Repr::Value; 2]).map(|()| (2, true)),
            End::Invoke(callee) => check_call(callee, &operands).map(|()| (2, true)),
            End::Return => expect("operands", &operands, &[self.function.result]).map(|()| (0, false)),
            End::TailCall(callee) => check_call(callee, &operands).map(|()| (0, false)),
            End::Resume => {
                let fits = matches!(operands[..], [Repr::Word, Repr::Word, Repr::Value | Repr::Word]);
                require(fits, "it takes two words, then a value or a word").map(|()| (0, false))
            }
            End::Unreachable => expect("operands", &operands, &[]).map(|()| (0, false)),
        }?;
        if terminator.edges.len() != edges {
            return Err(format!("it has {} edges, not {edges}", terminator.edges.len()));
        }
        check_has_result(terminator.result.is_some(), has_result)?;
        if let Some(result) = terminator.result {
            let first = &terminator.edges[0];
            require(first.arguments.is_empty(), "its first edge has arguments")?;
            let is_alone = self.predecessors[self.numbers[first.target.index()]].len() == 1;
            require(is_alone, "another edge leads to the target of its first")?;
            if matches!(terminator.end, End::Checked(_)) {
                expect("results", &[self.function.repr(result)], &[Repr::Value])?;
            }
        }
        for edge in &terminator.edges {
            let parameters = self.function.block(edge.target).parameters.iter();
            let parameters: Vec<_> = parameters.map(|&value| self.function.repr(value)).collect();
            expect("edge's arguments", &self.uses(&edge.arguments)?, &parameters)?;
        }
        Ok(())
    }

    /// Checks that values may be used here, and gives their `Repr`s.
    fn uses(&self, values: &[Value]) -> Result<Vec<Repr>, String> {
        let check = |value: Value| {
            let info = self.function.values.get(value.index()).ok_or("does not exist")?;
            match (info.constant, self.definitions[value.index()]) {
                (Some(constant), _) if suits(constant, info.repr) => Ok(info.repr),
                (Some(_), _) => Err("is a constant of the wrong Repr"),
                (None, Some(definition)) if self.comes_first(definition) => Ok(info.repr),
                (None, Some(_)) => Err("is not defined on every path to here"),
                (None, None) => Err("is never defined"),
            }
        };
        let numbered = values.iter().zip(1..);
        numbered.map(|(&value, number)| check(value).map_err(|why| format!("operand {number} {why}"))).collect()
    }

    fn comes_first(&self, (block, place): Place) -> bool {
        let mut dominator = self.place.0;
        while dominator > block {
            dominator = self.dominators[dominator];
        }
        dominator == block && (block != self.place.0 || place < self.place.1)
    }
}

/// Cooper, Harvey and Kennedy's iteration. It shares nothing with the passes, which it judges.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut dominators = vec![UNKNOWN; predecessors.len()];
    dominators[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..predecessors.len() {
            let known = predecessors[block].iter().copied().filter(|&other| dominators[other] != UNKNOWN);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    (left, right) = (dominators[left.max(right)], left.min(right));
                }
                left
            });
            let common = common.expect("in reverse postorder, a predecessor comes first");
            changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
    }
    dominators
}

fn suits(constant: Constant, repr: Repr) -> bool {
    match constant {
        Constant::Bits(_) | Constant::Data(_) => repr != Repr::Double,
        Constant::Double(_) => repr == Repr::Double,
        Constant::BoxedFloat(..) => repr == Repr::Value,
        Constant::Code(_) | Constant::State => repr == Repr::Word,
    }
}

fn check_op(op: Op, operands: &[Repr], result: Option<Repr>) -> Check {
    check_has_result(result.is_some(), !matches!(op, Op::Store { .. }))?;
    let result = result.unwrap_or(Repr::Value);
    let signature = |takes: &[Repr], gives| {
        expect("operands", operands, takes).and_then(|()| expect("results", &[result], &[gives]))
    };
    let address = |access: Access| {
        let base = operands.first().copied().filter(|&repr| repr != Repr::Double).unwrap_or(Repr::Value);
        [base].into_iter().chain(access.shift.map(|_| Repr::Word)).collect::<Vec<_>>()
    };
    match op {
        Op::Unary(op) => signature(&[op.signature().0], op.signature().1),
        Op::Binary(_) => signature(&[Repr::Word; 2], Repr::Word),
        Op::FloatBinary(_) => signature(&[Repr::Double; 2], Repr::Double),
        Op::MultiplyAddHigh => signature(&[Repr::Word; 4], Repr::Word),
        Op::JoinDouble => signature(&[Repr::Word; 2], Repr::Double),
        Op::Select(test) => {
            let (tested, choices) = operands.split_at(test.arity().min(operands.len()));
            check_test(test, tested)?;
            expect("choices", choices, &[result; 2])
        }
        Op::Load(access) => signature(&address(access), access.width.repr()),
        Op::Store { access, barrier } => {
            require(!barrier || access.width == Width::Value, "only the store of a value has a barrier")?;
            expect("operands", operands, &[&address(access)[..], &[access.width.repr()]].concat())
        }
        Op::New { .. } => {
            require(operands.first() == Some(&Repr::Value), "its first operand is not a Type")?;
            require(operands.len() <= MAX_INLINE_WORDS as usize, "the object is too large")?;
            require(!operands.contains(&Repr::Double), "an operand is a double")?;
            signature(operands, Repr::Value)
        }
        Op::Call(callee) => check_call(callee, operands),
        Op::Syscall(_) => signature(&[Repr::Word; 6][..operands.len().min(6)], Repr::Word),
        Op::Pack(_) => signature(&[Repr::Word; 3], Repr::Value),
        Op::Part => signature(&[Repr::Value, Repr::Word, Repr::Word], Repr::Word),
        Op::CurrentMessage => signature(&[], Repr::Word),
    }
}

fn check_test(test: Test, operands: &[Repr]) -> Check {
    let repr = match test {
        Test::Equal | Test::Less | Test::Below if operands.first() == Some(&Repr::Value) => Repr::Value,
        Test::Equal | Test::Less | Test::Below | Test::NoBits => Repr::Word,
        Test::FloatEqual | Test::FloatLess | Test::FloatLessOrEqual => Repr::Double,
        Test::Truthy | Test::Small | Test::Float | Test::Is(_) => Repr::Value,
    };
    expect("test's operands", operands, &[repr; 2][..test.arity()])
}

fn check_call(callee: Callee, operands: &[Repr]) -> Check {
    match (callee, operands) {
        (Callee::Direct(_), arguments) | (Callee::Indirect | Callee::Foreign, [arguments @ .., Repr::Word]) => {
            check_arguments(arguments)
        }
        _ => Err("the address that it calls is not a word".into()),
    }
}

fn check_arguments(arguments: &[Repr]) -> Check {
    let doubles = arguments.iter().filter(|&&repr| repr == Repr::Double).count();
    require(doubles.max(arguments.len() - doubles) <= MAX_ARGUMENTS, "there are too many arguments")
}

fn check_has_result(has: bool, should: bool) -> Check {
    require(has == should, if should { "it has no result" } else { "it may not have a result" })
}

fn expect(what: &str, found: &[Repr], wanted: &[Repr]) -> Check {
    if found == wanted { Ok(()) } else { Err(format!("its {what} are {found:?}, not {wanted:?}")) }
}

fn require(holds: bool, message: &str) -> Check {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}
