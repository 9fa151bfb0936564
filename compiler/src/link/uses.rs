//! What a compiled function refers to, and which of that matters only if some class is kept.
//!
//! A test for a class that nothing else leads to can never pass. So such a test does not keep the
//! class, and the code behind it keeps nothing.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use solder_arm::Code;
use solder_parfait::Address;
use solder_risc::rename::Renaming;
use solder_risc::{BlockId, Callee, Constant, End, Function, FunctionId, Op, PositionId, Test, Value};

use super::flow::Functions;
use super::objects::Objects;
use super::roles::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Use {
    Function(FunctionId),
    Object(Address),
    /// It is only compared with, by the code or else by the function that gets it as the second of two arguments.
    Compared(Question),
    /// This part runs if the answer is yes.
    Part(Question, u32),
}

pub type Question = (Address, Option<FunctionId>);

pub fn rename_question((object, asked): &mut Question, renaming: &mut impl Renaming) {
    (*object, *asked) = (renaming.address(*object), asked.map(|asked| renaming.function(asked)));
}

/// Whether the object need not be kept for the question's sake. A Symbol, say, can turn up without a reference to it.
pub fn is_idle((object, asked): Question, objects: &Objects, functions: &dyn Functions) -> bool {
    objects.is_kind(object) && asked.is_none_or(|asked| functions.traits(asked).role == Role::Descends)
}

/// For each part of a function, what it uses. The first part is all that no question guards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Uses(pub Vec<Vec<Use>>);

struct Reader<'a> {
    function: &'a Function,
    /// What the result of each call answers.
    answers: Vec<Option<Question>>,
    /// The first block of each part.
    starts: Vec<BlockId>,
}

impl Uses {
    pub fn of(function: &Function, code: &Code) -> Uses {
        let mut reader = Reader { function, answers: vec![None; function.values.len()], starts: vec![Function::ENTRY] };
        // The last part that took each block. What the first took, no other needs.
        let mut taken = vec![usize::MAX; function.blocks.len()];
        let mut parts: Vec<Vec<Use>> = Vec::new();
        while let Some(&start) = reader.starts.get(parts.len()) {
            let (mut uses, mut pending) = (Vec::new(), vec![start]);
            while let Some(block) = pending.pop() {
                if ![0, parts.len()].contains(&taken[block.index()]) {
                    taken[block.index()] = parts.len();
                    reader.read(block, &mut uses, &mut pending);
                }
            }
            parts.push(uses);
        }

        // The machine code has the last word on what is referred to.
        let referred = code.referenced_data().map(Use::Object).chain(code.referenced_functions().map(Use::Function));
        let referred: FxHashSet<Use> = referred.collect();
        let plain = |&used: &Use| if let Use::Compared((object, _)) = used { Use::Object(object) } else { used };
        let seen: FxHashSet<Use> = parts.iter().flatten().map(plain).collect();
        parts[0].extend(referred.difference(&seen));
        for uses in &mut parts {
            uses.retain(|used| matches!(used, Use::Part(..)) || referred.contains(&plain(used)));
            uses.sort_unstable();
            uses.dedup();
        }
        Uses(parts)
    }

    pub fn rename(&mut self, renaming: &mut impl Renaming) {
        for used in self.0.iter_mut().flatten() {
            match used {
                Use::Function(function) => *function = renaming.function(*function),
                Use::Object(object) => *object = renaming.address(*object),
                Use::Compared(question) | Use::Part(question, _) => rename_question(question, renaming),
            }
        }
    }
}

impl Reader<'_> {
    fn object(&self, value: Value) -> Option<Address> {
        if let Constant::Data(object) = self.function.constant_of(value)? { Some(object) } else { None }
    }

    fn take(&self, values: &[Value], uses: &mut Vec<Use>) {
        uses.extend(values.iter().filter_map(|&value| match self.function.constant_of(value)? {
            Constant::Data(object) | Constant::BoxedFloat(object, _) => Some(Use::Object(object)),
            Constant::Code(function) => Some(Use::Function(function)),
            Constant::Bits(_) | Constant::Double(_) | Constant::State => None,
        }));
    }

    fn test(&self, test: Test, operands: &[Value], uses: &mut Vec<Use>) -> Option<Question> {
        let (question, rest) = match (test, operands) {
            (Test::Is(base), _) => (Some((base, None)), operands),
            (Test::Equal, &[_, last]) if let Some(object) = self.object(last) => (Some((object, None)), &operands[..1]),
            (Test::Truthy, &[answer]) => (self.answers[answer.index()], operands),
            _ => (None, operands),
        };
        self.take(rest, uses);
        uses.extend(question.map(Use::Compared));
        question
    }

    fn call(&mut self, callee: Callee, operands: &[Value], result: Option<Value>, at: PositionId, uses: &mut Vec<Use>) {
        uses.push(Use::Object(self.function.positions[at.index()].location));
        let Callee::Direct(callee) = callee else { return self.take(operands, uses) };
        uses.push(Use::Function(callee));
        match (operands, result) {
            (&[first, second], Some(result)) if let Some(object) = self.object(second) => {
                self.take(&[first], uses);
                uses.push(Use::Compared(*self.answers[result.index()].insert((object, Some(callee)))));
            }
            _ => self.take(operands, uses),
        }
    }

    fn read(&mut self, id: BlockId, uses: &mut Vec<Use>, pending: &mut Vec<BlockId>) {
        let block = self.function.block(id);
        for instruction in &block.instructions {
            let operands = &instruction.operands[..];
            match instruction.op {
                Op::Call(callee) => self.call(callee, operands, instruction.result, instruction.position, uses),
                Op::Select(test) => {
                    self.test(test, &operands[..test.arity()], uses);
                    self.take(&operands[test.arity()..], uses);
                }
                _ => self.take(operands, uses),
            }
        }
        let (end, mut question) = (&block.terminator, None);
        match end.end {
            End::Branch(test) => question = self.test(test, &end.operands, uses),
            End::Invoke(callee) | End::TailCall(callee) => {
                self.call(callee, &end.operands, end.result, end.position, uses)
            }
            _ => self.take(&end.operands, uses),
        }
        for edge in &end.edges {
            self.take(&edge.arguments, uses);
            let Some(question) = question.take() else {
                pending.push(edge.target);
                continue;
            };
            let known = self.starts.iter().position(|&start| start == edge.target);
            uses.push(Use::Part(question, known.unwrap_or(self.starts.len()) as u32));
            self.starts.extend(known.is_none().then_some(edge.target));
        }
    }
}
