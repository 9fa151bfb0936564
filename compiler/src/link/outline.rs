//! A function reduced to what decides where values go and which code can run.

use serde::{Deserialize, Serialize};
use solder_parfait::Address;
use solder_risc::rename::Renaming;
use solder_risc::{BlockId, FunctionId, Repr};

use super::uses::{Question, rename_question};

/// Stands for all the values that one risc value can have. A word has those that it is the address
/// of, or points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Node {
    /// The function's parameters come first.
    Local(u32),
    Immediate(i64),
    Object(Address),
    Code(FunctionId),
    /// Also a word that is only a number.
    Integers,
    Floats,
    /// A word that may be the address of anything.
    Wild,
}

/// A test of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Check {
    /// It is not from raw memory.
    Known,
    Truthy,
    Small,
    Float,
    Object,
    Is(Address),
    SameImmediate(i64),
    SameObject(Address),
    /// A small Integer is less than this number.
    Less(i64),
    NoBits(i64),
    /// This word of its Type holds this object.
    TypeHas(u32, Address),
    /// The function says yes to this word of its Type, or with word 0 to itself, and this object.
    Answer(FunctionId, u32, Address),
    /// Its class is this one or descends from it, as far as the image shows.
    Descends(Address),
    /// It may be a Proc or a MethodEntry that runs this function.
    Runs(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// With the Symbol that names the hidden slot, or null.
    Word(u32, Address),
    /// An element, an instance variable or a member.
    Computed,
    /// Somewhere in the object that an address came from, if it came from one.
    Raw,
    /// A word at the state register, which is not an object.
    State(i32),
}

/// Steps run in order, from the first and from each that a `Fork` names, up to the next `End`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Copy {
        from: Node,
        to: Node,
    },
    /// Copies the values for which the check has this outcome.
    Narrow {
        from: Node,
        to: Node,
        check: Check,
        holds: bool,
    },
    /// Copies once the gate has a value.
    Choose {
        gate: Node,
        from: Node,
        to: Node,
    },
    Load {
        base: Node,
        place: Place,
        to: Node,
    },
    Store {
        base: Node,
        place: Place,
        from: Node,
    },
    /// Makes an object of a Type. Without words it is full of `nil`.
    Make {
        own_type: Node,
        words: Vec<Node>,
        to: Node,
    },
    /// Reads a raw word or double, which may be the bits of elements if the base is a Storage.
    Leak {
        base: Node,
        to: Node,
    },
    /// Writes one.
    Fill {
        base: Node,
        from: Node,
    },
    Call {
        callee: Node,
        arguments: Vec<Node>,
        to: Node,
    },
    Return(Node),
    /// Hands a value to another Message.
    Resume(Node),
    /// The function may return what some other one hands over.
    Suspend,
    /// Takes a function's address as a word, for the kernel or for `Resume`.
    Expose(FunctionId),
    /// The machine code needs this object.
    Mention(Address),
    /// It only compares with this one, or has the function do so.
    Compare(Question),
    /// Goes on only once this has a value.
    Need(Node),
    /// Control takes this edge of a risc branch.
    Take(BlockId, u8),
    Fork(u32),
    End,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub parameters: Vec<Repr>,
    pub locals: u32,
    pub steps: Vec<Step>,
}

impl Node {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        match self {
            Node::Object(address) => *address = renaming.address(*address),
            Node::Code(function) => *function = renaming.function(*function),
            _ => {}
        }
    }
}

impl Check {
    fn rename(&mut self, renaming: &mut impl Renaming) {
        if let Check::Answer(function, ..) = self {
            *function = renaming.function(*function);
        }
        if let Check::Is(object) | Check::SameObject(object) | Check::TypeHas(_, object) | Check::Answer(.., object) =
            self
        {
            *object = renaming.address(*object);
        }
    }
}

impl Outline {
    pub fn rename(&mut self, renaming: &mut impl Renaming) {
        for step in &mut self.steps {
            match step {
                Step::Copy { from, .. } | Step::Leak { base: from, .. } | Step::Need(from) => from.rename(renaming),
                Step::Return(from) | Step::Resume(from) | Step::Load { base: from, .. } => from.rename(renaming),
                Step::Narrow { from, check, .. } => {
                    from.rename(renaming);
                    check.rename(renaming);
                }
                Step::Choose { gate: first, from, .. }
                | Step::Store { base: first, from, .. }
                | Step::Fill { base: first, from } => {
                    [first, from].into_iter().for_each(|node| node.rename(renaming));
                }
                Step::Make { own_type: first, words: rest, .. } | Step::Call { callee: first, arguments: rest, .. } => {
                    rest.iter_mut().chain([first]).for_each(|node| node.rename(renaming));
                }
                Step::Expose(function) => *function = renaming.function(*function),
                Step::Mention(address) => *address = renaming.address(*address),
                Step::Compare(question) => rename_question(question, renaming),
                Step::Suspend | Step::Take(..) | Step::Fork(_) | Step::End => {}
            }
            if let Step::Load { place: Place::Word(_, name), .. } | Step::Store { place: Place::Word(_, name), .. } =
                step
                && *name != Address::NULL
            {
                *name = renaming.address(*name);
            }
        }
    }
}
