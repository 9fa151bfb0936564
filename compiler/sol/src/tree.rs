//! The Sol tree: a small expression language that all of Ruby is written down to.
//!
//! Operands are evaluated once, in the order of their fields. Whatever needs no help from the
//! compiler is a `Runtime` call of Ruby code in `Parfait::Runtime`.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// An interned name: of a method, a variable, a constant or a Symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BodyId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A local variable, which starts as `nil`. A block may use those of the bodies around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Variable {
    pub body: BodyId,
    pub index: u32,
}

/// Names a `Labeled` expression of the same body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label(pub u32);

/// The Sol of the library and of the program that is being compiled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sol {
    pub names: Names,
    pub files: Vec<File>,
    pub bodies: Vec<Body>,
    /// How many `Expr::id`s have been given out.
    pub expression_count: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Names {
    texts: Vec<String>,
    ids: FxHashMap<String, Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// As backtraces show it.
    pub path: String,
    pub library: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    File,
    Class,
    Module,
    SingletonClass,
    Method,
    Block,
}

/// Code with variables of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub kind: BodyKind,
    /// Of the method, class or module. Other bodies have the empty name.
    pub name: Name,
    /// The body that this one is written in. Only a file has none.
    pub parent: Option<BodyId>,
    pub file: FileId,
    pub line: u32,
    pub parameters: Parameters,
    /// The name of each variable. A temporary has none.
    pub variables: Vec<Option<Name>>,
    pub code: crate::Deferred,
}

/// An optional parameter or keyword that the caller leaves out arrives as `Unset`; the start of the
/// body tests for that and computes the default. It also takes nested parameters apart.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parameters {
    pub required: Vec<Parameter>,
    pub optional: Vec<Parameter>,
    pub rest: Option<Parameter>,
    pub post: Vec<Parameter>,
    pub keywords: Vec<Keyword>,
    pub keyword_rest: Option<Parameter>,
    /// `**nil`
    pub refuses_keywords: bool,
    pub block: Option<Parameter>,
    /// A block that takes a lone Array argument apart, such as `|a, b|` or `|a, |`.
    pub spreads: bool,
    /// `ruby2_keywords` may make it mark the Hash of keywords that ends its rest parameter.
    pub may_mark_keywords: bool,
    /// `(...)` in the library, where the arguments stay as they came until `Arguments::Forward`.
    pub forwards: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// What `Method#parameters` shows.
    pub name: Option<Name>,
    /// The index of the variable that receives the argument.
    pub index: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Keyword {
    pub name: Name,
    pub index: u32,
    pub required: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    /// Unique in the whole `Sol`. Side tables are keyed by it.
    pub id: u32,
    pub line: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Encoding {
    Binary = 0,
    Utf8 = 1,
    UsAscii = 2,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kind {
    Nil,
    True,
    False,
    /// What an absent argument holds.
    Unset,
    SelfValue,
    Integer(i64),
    /// An Integer beyond 64 bits: its magnitude in bytes, least significant first.
    BigInteger {
        negative: bool,
        magnitude: Vec<u8>,
    },
    Float(f64),
    Symbol(Name),
    /// A frozen literal is one object; any other is a new String each time.
    String {
        bytes: Vec<u8>,
        encoding: Encoding,
        frozen: bool,
        /// No magic comment says whether it is frozen, so `+` copies it until it is changed.
        chilled: bool,
    },
    Array(Vec<Expr>),

    Local(Variable),
    SetLocal(Variable, Box<Expr>),
    /// The name includes its `@`.
    Ivar(Name),
    SetIvar(Name, Box<Expr>),
    /// The name includes its `$`.
    Global(Name),
    SetGlobal(Name, Box<Expr>),
    /// `Name`, or `scope::Name`. `::Name` has the scope `Object`.
    Constant {
        scope: Option<Box<Expr>>,
        name: Name,
    },
    SetConstant {
        scope: Option<Box<Expr>>,
        name: Name,
        value: Box<Expr>,
    },
    /// The class `Object`, whatever that constant now holds.
    Object,
    /// The `Parfait::Scope` that the code runs in: its lexical modules, definee and method.
    Scope,

    /// Has the value of its last expression, or `nil`.
    Sequence(Vec<Expr>),
    If {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `true` if both are the same word. Nothing is sent.
    Same(Box<Expr>, Box<Expr>),
    /// Runs its body once, unless a `Repeat` starts it again. Every loop is one of these.
    Labeled(Label, Box<Expr>),
    /// Ends the `Labeled` expression with a value.
    Leave(Label, Box<Expr>),
    Repeat(Label),
    /// Ends the current body with a value: `next` in a block, `return` anywhere else.
    Finish(Box<Expr>),
    /// `return` in a block: ends the nearest lambda, method or file.
    Return(Box<Expr>),
    /// `break` in a block: ends the call that the block was written on.
    Break(Box<Expr>),
    /// If an exception leaves `body`, puts it in the variable and runs `handler`. Jumps pass by.
    Try {
        body: Box<Expr>,
        exception: Variable,
        handler: Box<Expr>,
    },
    /// Runs `cleanup` however `body` is left. If an exception leaves it, that is in the variable
    /// meanwhile; otherwise `nil` is.
    Ensure {
        body: Box<Expr>,
        exception: Variable,
        cleanup: Box<Expr>,
    },
    /// Evaluates its operand when first reached, and has that value ever after.
    Once(Box<Expr>),

    Send(Box<Send>),
    /// Implicit arguments and the implicit block are written out.
    Super {
        arguments: Arguments,
        block: Option<BlockArgument>,
    },
    Yield(Arguments),
    /// The block that the enclosing method was given, as a Proc or `nil`.
    GivenBlock,
    /// Calls `Parfait::Runtime.name`, which no program can change.
    Runtime(Name, Vec<Expr>),
    /// `->`
    Lambda(BodyId),

    /// `def name`, or `def singleton.name`.
    Def {
        singleton: Option<Box<Expr>>,
        body: BodyId,
    },
    /// Opens the class or module that the body names, and runs the body.
    Open {
        scope: Option<Box<Expr>>,
        superclass: Option<Box<Expr>>,
        body: BodyId,
    },
    /// `class << object`
    OpenSingleton {
        object: Box<Expr>,
        body: BodyId,
    },
    /// Runs the body of a file, with the main object as `self`.
    RunFile(BodyId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Send {
    pub receiver: Expr,
    pub name: Name,
    pub style: Style,
    pub arguments: Arguments,
    pub block: Option<BlockArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Style {
    /// `receiver.name`
    Public,
    /// `name()`, `self.name`, or the `===` of a `when`: private methods may be called.
    Function,
    /// A bare `name`, which raises NameError if there is none.
    Bare,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Arguments {
    /// No splat, and keywords that are distinct literal Symbols.
    Listed { positional: Vec<Expr>, keywords: Vec<(Name, Expr)> },
    /// A new Array, and perhaps a new Hash of keywords that may be empty. The callee may keep both.
    /// Without that Hash, a last element that `ruby2_keywords` marked is the keywords.
    Spread { positional: Box<Expr>, keywords: Option<Box<Expr>> },
    /// `(...)` in the library, after any leading arguments of a `Risc` primitive. The block goes too.
    Forward { leading: Vec<Expr> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockArgument {
    Literal(BodyId),
    /// `&value`. The compiler sends `to_proc` unless the value is a Proc or `nil`.
    Pass(Box<Expr>),
    /// `&:name`, with a block body that sends the name to its one parameter.
    Symbol(Name, BodyId),
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = Name(self.texts.len() as u32);
            self.texts.push(text.to_owned());
            self.ids.insert(text.to_owned(), name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.ids.get(text).copied()
    }

    pub fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }
}

impl Sol {
    pub fn body(&self, id: BodyId) -> &Body {
        &self.bodies[id.0 as usize]
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }
}

impl Arguments {
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Arguments::Listed { positional, keywords } => {
                positional.iter().chain(keywords.iter().map(|(_, value)| value)).for_each(visit);
            }
            Arguments::Spread { positional, keywords } => {
                std::iter::once(positional).chain(keywords).for_each(|operand| visit(operand));
            }
            Arguments::Forward { leading } => leading.iter().for_each(visit),
        }
    }
}

/// A literal with so many elements of plain data is kept as a table.
pub const TABLE_LENGTH: usize = 48;

impl Expr {
    /// Whether it is a literal that runs no code, and has no Hash in it.
    pub fn is_plain_data(&self) -> bool {
        match &self.kind {
            Kind::Nil | Kind::True | Kind::False | Kind::Integer(_) | Kind::Float(_) | Kind::Symbol(_) => true,
            Kind::String { .. } => true,
            Kind::Array(items) => items.iter().all(Expr::is_plain_data),
            _ => false,
        }
    }

    /// Visits the direct operands in the order of their evaluation. It does not enter other bodies.
    pub fn each_operand<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        let mut call = |receiver: Option<&'a Expr>, arguments: &'a Arguments, block: Option<&'a BlockArgument>| {
            receiver.into_iter().for_each(&mut visit);
            arguments.each(&mut visit);
            if let Some(BlockArgument::Pass(value)) = block {
                visit(value);
            }
        };
        let operands: [Option<&'a Expr>; 3] = match &self.kind {
            Kind::Send(send) => return call(Some(&send.receiver), &send.arguments, send.block.as_ref()),
            Kind::Super { arguments, block } => return call(None, arguments, block.as_ref()),
            Kind::Yield(arguments) => return call(None, arguments, None),
            Kind::Array(items) | Kind::Sequence(items) | Kind::Runtime(_, items) => {
                return items.iter().for_each(visit);
            }
            Kind::SetLocal(_, only)
            | Kind::SetIvar(_, only)
            | Kind::SetGlobal(_, only)
            | Kind::Labeled(_, only)
            | Kind::Leave(_, only)
            | Kind::Finish(only)
            | Kind::Return(only)
            | Kind::Break(only)
            | Kind::Once(only)
            | Kind::OpenSingleton { object: only, .. } => [Some(only), None, None],
            Kind::Constant { scope: first, .. } | Kind::Def { singleton: first, .. } => [first.as_deref(), None, None],
            Kind::SetConstant { scope, value, .. } => [scope.as_deref(), Some(value), None],
            Kind::Open { scope, superclass, .. } => [scope.as_deref(), superclass.as_deref(), None],
            Kind::If { test, then, otherwise } => [Some(test), Some(then), Some(otherwise)],
            Kind::Same(first, second)
            | Kind::Try { body: first, handler: second, .. }
            | Kind::Ensure { body: first, cleanup: second, .. } => [Some(first), Some(second), None],
            _ => return,
        };
        operands.into_iter().flatten().for_each(visit);
    }

    /// Visits this expression, and then all that lie in it, as `each_operand` finds them.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.each_operand(|operand| operand.walk(visit));
    }

    /// The body that is written directly in this expression.
    pub fn nested_body(&self) -> Option<BodyId> {
        let block = match &self.kind {
            Kind::Lambda(body)
            | Kind::Def { body, .. }
            | Kind::Open { body, .. }
            | Kind::OpenSingleton { body, .. } => {
                return Some(*body);
            }
            Kind::Send(send) => &send.block,
            Kind::Super { block, .. } => block,
            _ => return None,
        };
        match block {
            Some(BlockArgument::Literal(body) | BlockArgument::Symbol(_, body)) => Some(*body),
            _ => None,
        }
    }
}

/// The most pairs that `Runtime.sized_hash` is asked to make room for.
pub const MOST_SIZED_PAIRS: usize = 8;
