//! The syntax tree of a Ruby program: plain, owned data.
//!
//! Whatever depends on how the source is spelt has been settled: escapes, heredoc indentation,
//! local-or-call, `_1` and `it`, shorthand like `{x:}`. Grouping parentheses survive only as
//! [`NodeKind::Sequence`], and `a.()`, `a[i]` and operators are all calls.
//!
//! A local variable belongs to the innermost enclosing [`Scope`] that lists it; blocks and lambdas
//! see the scopes around them, and the other scopes do not.

/// Byte offsets into the source as it was given, byte order mark included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Sources of more than `MAX_BYTES` are refused, so every offset fits.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// `BEGIN { }` blocks have been moved to the front of the body.
    pub scope: Scope,
    /// The `frozen_string_literal` magic comment, if there is one.
    pub frozen_string_literal: Option<bool>,
    /// The name in the `encoding` magic comment as it was written, if there is one.
    pub encoding: Option<String>,
    /// Where `DATA` starts: just past the `__END__` line.
    pub data_offset: Option<u32>,
}

/// A body with variables of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    /// The variables declared here, parameters first, in order of appearance. Anonymous
    /// parameters (`*`, `**`, `&`, `...`) and the locals given in the options are not listed.
    pub locals: Vec<String>,
    pub body: Box<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

/// A body of statements is always one node: `Nil` if it is empty, the statement if there is one,
/// and otherwise a `Sequence`. Variable names keep their sigils (`@a`, `@@a`, `$a`).
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    Nil,
    True,
    False,
    SelfValue,
    /// `__FILE__`
    SourceFile,
    /// `__LINE__`: the line on which the span starts.
    SourceLine,
    /// `__ENCODING__`
    SourceEncoding,
    /// A sign written against the digits is part of a number: `-1`, but not `-1 ** 2`.
    Integer(Integer),
    Float(f64),
    /// `3r` and `1.5r`, not reduced: the second is 15 over 10.
    Rational {
        numerator: Integer,
        denominator: Integer,
    },
    /// `2i`, holding an `Integer`, `Float` or `Rational`.
    Imaginary(Box<Node>),
    /// Any string without interpolation; adjacent literals have been joined.
    String(Text),
    InterpolatedString(Vec<StringPart>),
    Symbol(Text),
    InterpolatedSymbol(Vec<StringPart>),
    /// `` `ls` ``
    Command(Vec<StringPart>),
    /// The text is what `Regexp#source` gives: its escapes are left for the regexp engine.
    Regexp {
        parts: Vec<StringPart>,
        flags: RegexpFlags,
    },
    /// Elements may be `Splat`. Also `%w[]`, `%i[]`, the right side of `a = 1, 2` and of `a = *b`,
    /// and the operands of `return 1, 2`.
    Array(Vec<Node>),
    Hash(Vec<HashElement>),
    Range {
        start: Option<Box<Node>>,
        end: Option<Box<Node>>,
        exclusive: bool,
    },

    LocalRead(String),
    InstanceVariableRead(String),
    ClassVariableRead(String),
    GlobalRead(String),
    /// `$1`; a number too large to name any group is 0, and reads as nil.
    NumberedReference(u32),
    /// `$&`, `` $` ``, `$'` and `$+`, by their second character.
    BackReference(char),
    ConstantRead(ConstantPath),

    /// `a = 1`, `a.b = 1`, `a[0] = 1`, and with a `Multiple` target `a, b = c`.
    Assign {
        target: Target,
        value: Box<Node>,
    },
    /// `a += 1`, `a ||= 1`, `a &&= 1`
    OperatorAssign {
        target: Target,
        operator: AssignOperator,
        value: Box<Node>,
    },

    Call(Box<Call>),
    /// `super(a)`; without `arguments` it is the bare `super` that passes on the method's own.
    Super {
        arguments: Option<Vec<Node>>,
        block: Option<BlockArgument>,
    },
    Yield(Vec<Node>),
    /// `->(a) { }`
    Lambda(Box<Block>),
    /// `*a`, only among arguments, array elements, `when` values and `rescue` classes. A bare `*`
    /// passes on the method's anonymous rest parameter.
    Splat(Option<Box<Node>>),
    /// `a: 1, **b` without braces, only as the last argument. In an array it is a `Hash`, except
    /// that one made only of `**` stays as this, since it adds no element when it is empty.
    Keywords(Vec<HashElement>),
    /// `...`, only as the last argument.
    ForwardedArguments,
    /// `/(?<a>.)/ =~ s`: after the `=~` call, each of `names` is a local that is set from `$~`.
    MatchAssign {
        call: Box<Node>,
        names: Vec<String>,
    },

    /// `&&` and `and`
    And(Box<Node>, Box<Node>),
    /// `||` and `or`
    Or(Box<Node>, Box<Node>),
    Defined(Box<Node>),
    /// Statements in order. Parentheses always make one, even around one statement or none.
    Sequence(Vec<Node>),
    /// `if`, `unless` (with its branches swapped), their modifier forms, and `?:`.
    If {
        condition: Box<Node>,
        then: Option<Box<Node>>,
        otherwise: Option<Box<Node>>,
    },
    /// A range used as a condition. An Integer literal as an operand is compared with `$.`.
    FlipFlop {
        start: Box<Node>,
        end: Box<Node>,
        exclusive: bool,
    },
    /// A regexp literal used as a condition, which matches against `$_`.
    MatchLastLine(Box<Node>),
    /// `while` and `until`; `body_first` is `begin … end while x`.
    While {
        condition: Box<Node>,
        body: Box<Node>,
        until: bool,
        body_first: bool,
    },
    /// The target and the body's variables belong to the enclosing scope.
    For {
        target: Target,
        collection: Box<Node>,
        body: Box<Node>,
    },
    Case {
        subject: Option<Box<Node>>,
        whens: Vec<When>,
        otherwise: Option<Box<Node>>,
    },
    CaseIn {
        subject: Box<Node>,
        clauses: Vec<InClause>,
        otherwise: Option<Box<Node>>,
    },
    /// `value in pattern`
    MatchPredicate {
        value: Box<Node>,
        pattern: Box<Pattern>,
    },
    /// `value => pattern`
    MatchRequired {
        value: Box<Node>,
        pattern: Box<Pattern>,
    },
    /// `begin … end`, a body that has `rescue` or `ensure`, and the modifier `a rescue b`.
    Begin(Box<Begin>),
    Return(Option<Box<Node>>),
    Break(Option<Box<Node>>),
    Next(Option<Box<Node>>),
    Redo,
    Retry,

    Def(Box<Def>),
    Class {
        path: ConstantPath,
        superclass: Option<Box<Node>>,
        scope: Scope,
    },
    /// `class << object`
    SingletonClass {
        object: Box<Node>,
        scope: Scope,
    },
    Module {
        path: ConstantPath,
        scope: Scope,
    },
    /// Both names are `Symbol` or `InterpolatedSymbol`.
    Alias {
        new: Box<Node>,
        old: Box<Node>,
    },
    AliasGlobal {
        new: String,
        old: String,
    },
    /// The names are `Symbol` or `InterpolatedSymbol`.
    Undef(Vec<Node>),
    /// `END { }`, whose variables belong to the enclosing scope.
    AtExit(Box<Node>),
}

/// An integer literal of any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Integer {
    Small(i64),
    /// Outside `i64`. The magnitude is in base 2**32, least significant digit first.
    Big {
        negative: bool,
        magnitude: Vec<u32>,
    },
}

/// The contents of a literal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// A `\u` escape beyond ASCII makes the literal UTF-8, whatever the source's encoding.
    pub forced_utf8: bool,
}

/// No `Text` is empty, and no two are adjacent.
#[derive(Clone, Debug, PartialEq)]
pub enum StringPart {
    Text(Text),
    /// `#{code}`, `#@a` or `#$a`
    Code(Node),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegexpFlags {
    pub ignore_case: bool,
    pub multiline: bool,
    pub extended: bool,
    /// `o`: interpolate only the first time.
    pub once: bool,
    /// The last of `n`, `e`, `s` and `u`.
    pub encoding: Option<char>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HashElement {
    Pair {
        key: Node,
        value: Node,
    },
    /// `**a`; a bare `**` passes on the method's anonymous keyword rest parameter.
    Splat(Option<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConstantPath {
    pub base: ConstantBase,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConstantBase {
    /// `A`
    Lexical,
    /// `::A`
    Top,
    /// `parent::A`
    Parent(Box<Node>),
}

/// Something that can be assigned to.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub kind: TargetKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TargetKind {
    Local(String),
    InstanceVariable(String),
    ClassVariable(String),
    Global(String),
    Constant(ConstantPath),
    /// `a.b` or `a&.b`; the name has no `=`.
    Attribute {
        receiver: Box<Node>,
        name: String,
        safe_navigation: bool,
        message_offset: u32,
    },
    /// `a[i]`; the arguments may be `Splat`.
    Index {
        receiver: Box<Node>,
        arguments: Vec<Node>,
        message_offset: u32,
    },
    /// `a, (b, c), *d`; at most one element is a `Splat`. `a, = x` has one element.
    Multiple(Vec<Target>),
    /// `*a` or a bare `*`, only inside `Multiple`.
    Splat(Option<Box<Target>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssignOperator {
    And,
    Or,
    /// The method's name: `+` for `+=`.
    Binary(String),
}

/// Operators are calls too: `-a` is `-@`, `a[i]` is `[]`, `a != b` is `!=`, `not a` is `!`.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub receiver: Option<Node>,
    pub name: String,
    /// May hold `Splat`, and last `Keywords` or `ForwardedArguments`.
    pub arguments: Vec<Node>,
    pub block: Option<BlockArgument>,
    /// `a&.b`
    pub safe_navigation: bool,
    /// A bare name that could have been a variable, so that missing it is a `NameError`.
    pub vcall: bool,
    pub parenthesized: bool,
    /// Where the name or operator is written, which gives the line in a backtrace.
    pub message_offset: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockArgument {
    Literal(Box<Block>),
    /// `&a`; a bare `&` passes on the method's anonymous block parameter.
    Pass(Option<Box<Node>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub parameters: Parameters,
    pub style: ParameterStyle,
    /// Block-local variables (`|a; b|`) are simply among the locals.
    pub scope: Scope,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterStyle {
    /// Written out, or absent.
    Explicit,
    /// The required parameters are `_1` up to the highest that the body uses.
    Numbered,
    /// The one required parameter is the local [`IT`], which no Ruby code can name.
    It,
}

/// The local variable that stands for a block's implicit `it`.
pub const IT: &str = "<it>";

/// A name that starts with `_` may be repeated; the first one gets the value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters {
    /// Each is a `Local`, or a `Multiple` of them that takes its argument apart.
    pub required: Vec<Target>,
    pub optional: Vec<OptionalParameter>,
    pub rest: Option<ParameterName>,
    /// The required parameters after the optional ones and the rest.
    pub post: Vec<Target>,
    pub keywords: Vec<KeywordParameter>,
    pub keyword_rest: Option<ParameterName>,
    /// `**nil`
    pub no_keywords: bool,
    pub block: Option<ParameterName>,
    /// `...`; `rest`, `keyword_rest` and `block` are then `None`.
    pub forwarding: bool,
    /// `|a,|`, which takes an Array apart as `|a, *|` would.
    pub trailing_comma: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterName {
    Named(String),
    Anonymous,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OptionalParameter {
    pub name: String,
    pub default: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeywordParameter {
    pub name: String,
    /// `None` for a required keyword.
    pub default: Option<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Def {
    /// The `self` of `def self.name`.
    pub singleton: Option<Node>,
    pub name: String,
    pub parameters: Parameters,
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Begin {
    pub body: Node,
    pub rescues: Vec<Rescue>,
    pub otherwise: Option<Node>,
    pub ensure: Option<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rescue {
    /// May hold `Splat`; none means `StandardError`.
    pub classes: Vec<Node>,
    pub target: Option<Target>,
    pub body: Node,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct When {
    /// May hold `Splat`.
    pub values: Vec<Node>,
    pub body: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InClause {
    pub pattern: Pattern,
    pub guard: Option<Guard>,
    pub body: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub condition: Node,
    /// `unless` rather than `if`.
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternKind {
    /// Tested with `===`: a literal, range, constant or lambda, or what follows `^`.
    Value(Node),
    /// A local variable, which matches anything.
    Bind(String),
    /// `pattern => name`
    Capture { pattern: Box<Pattern>, name: String },
    /// `a | b`
    Alternative(Box<Pattern>, Box<Pattern>),
    /// `Const[a, *rest, b]`; a trailing comma is an anonymous rest.
    Array { constant: Option<Node>, before: Vec<Pattern>, rest: Option<ParameterName>, after: Vec<Pattern> },
    /// `Const[*before, a, b, *after]`
    Find { constant: Option<Node>, before: ParameterName, middle: Vec<Pattern>, after: ParameterName },
    /// `Const(a: 1, b:, **rest)`; `b:` is paired with `Bind("b")`.
    Hash { constant: Option<Node>, pairs: Vec<(Text, Pattern)>, rest: Option<HashPatternRest> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HashPatternRest {
    /// `**rest`
    Named(String),
    /// `**`
    Anonymous,
    /// `**nil`: there must be no other keys.
    Forbidden,
}
