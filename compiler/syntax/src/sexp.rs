//! Prints a syntax tree as S-expressions. With `{:#}`, each node shows the offset where it starts,
//! and each call the offset of its message as well: `(call@4:6 …)`.
//!
//! `_` stands for a part that is absent. tools/prism_tree.rb prints Prism's trees in the same form.

use std::fmt::{self, Display, Formatter};

use crate::ast::*;

const LINE_WIDTH: usize = 100;

/// Deeper lines are indented no further, which keeps the output linear in the size of the tree.
const MAX_INDENT: usize = 60;

#[derive(Default)]
struct Sexp {
    head: String,
    offsets: Vec<u32>,
    /// `None` for an atom.
    items: Option<Vec<Sexp>>,
}

fn atom(text: impl Display) -> Sexp {
    Sexp { head: text.to_string(), ..Sexp::default() }
}

fn list(head: &str, items: impl IntoIterator<Item = Sexp>) -> Sexp {
    Sexp { items: Some(items.into_iter().collect()), ..atom(head) }
}

impl Sexp {
    fn with(mut self, more: impl IntoIterator<Item = Sexp>) -> Sexp {
        self.items.get_or_insert_default().extend(more);
        self
    }

    fn at(mut self, offset: u32) -> Sexp {
        self.offsets.insert(0, offset);
        self
    }

    /// What is left of `room` columns after printing this on one line.
    fn fit(&self, room: usize) -> Option<usize> {
        self.items.iter().flatten().try_fold(room.checked_sub(self.head.len() + 2)?, |room, item| item.fit(room))
    }

    fn write(&self, f: &mut Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{}{}", if self.items.is_some() { "(" } else { "" }, self.head)?;
        for (index, offset) in self.offsets.iter().enumerate().filter(|_| f.alternate()).collect::<Vec<_>>() {
            write!(f, "{}{offset}", if index == 0 { '@' } else { ':' })?;
        }
        let Some(items) = &self.items else { return Ok(()) };
        let on_first_line = match self.fit(LINE_WIDTH - indent) {
            Some(_) => items.len(),
            None => items.iter().take_while(|item| item.items.is_none()).take(3).count(),
        };
        let indent = MAX_INDENT.min(indent + 2);
        for (index, item) in items.iter().enumerate() {
            if index < on_first_line { write!(f, " ") } else { write!(f, "\n{:indent$}", "") }?;
            item.write(f, indent)?;
        }
        write!(f, ")")
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        list("program", self.frozen_string_literal.map(|frozen| list("frozen_string_literal", [atom(frozen)])))
            .with(self.encoding.iter().map(|name| list("encoding", [atom(name)])))
            .with(self.data_offset.map(|offset| list("data", [atom(offset)])))
            .with(scope(&self.scope))
            .write(f, 0)
    }
}

impl Program {
    /// Each `def` of one name, to be printed.
    pub fn definitions(&self, name: &str) -> Vec<impl Display + use<>> {
        let (mut pending, mut found) = (vec![node(&self.scope.body)], Vec::new());
        while let Some(sexp) = pending.pop() {
            match &sexp.items {
                Some(items) if sexp.head == "def" && items[0].head == name => found.push(sexp),
                _ => pending.extend(sexp.items.into_iter().flatten().rev()),
            }
        }
        found
    }
}

impl Display for Sexp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        node(self).write(f, 0)
    }
}

impl Display for Integer {
    /// Decimal, or hexadecimal beyond 64 bits.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Integer::Small(value) => write!(f, "{value}"),
            Integer::Big { negative, magnitude } => {
                let digits: String = magnitude.iter().rev().map(|limb| format!("{limb:08x}")).collect();
                write!(f, "{}0x{}", if *negative { "-" } else { "" }, digits.trim_start_matches('0'))
            }
        }
    }
}

fn nodes(nodes: &[Node]) -> impl Iterator<Item = Sexp> {
    nodes.iter().map(node)
}

fn maybe(part: Option<&Node>) -> Sexp {
    part.map_or_else(|| atom("_"), node)
}

fn labelled(head: &str, part: Option<&Node>) -> Option<Sexp> {
    part.map(|part| list(head, [node(part)]))
}

fn flag(name: &str, is_set: bool) -> Option<Sexp> {
    is_set.then(|| atom(name))
}

fn text(prefix: &str, text: &Text) -> Sexp {
    atom(format_args!("{prefix}\"{}\"", text.bytes.escape_ascii().to_string().replace("\\'", "'")))
}

fn parts(head: &str, parts: &[StringPart]) -> Sexp {
    let part = |part: &StringPart| match part {
        StringPart::Text(contents) => text("", contents),
        StringPart::Code(code) => list("code", [node(code)]),
    };
    list(head, parts.iter().map(part))
}

fn scope(scope: &Scope) -> impl Iterator<Item = Sexp> {
    let locals = (!scope.locals.is_empty()).then(|| list("locals", scope.locals.iter().map(atom)));
    locals.into_iter().chain([node(&scope.body)])
}

fn dots(exclusive: bool) -> Sexp {
    atom(if exclusive { "..." } else { ".." })
}

fn node(this: &Node) -> Sexp {
    use NodeKind::*;
    let sexp = match &this.kind {
        // These have no offset, since they often stand for something that is not written.
        Nil => return atom("nil"),
        Sequence(statements) => return list("seq", nodes(statements)),
        Array(elements) => return list("array", nodes(elements)),
        Begin(begin) => {
            return list("begin", [node(&begin.body)])
                .with(begin.rescues.iter().map(rescue))
                .with(labelled("else", begin.otherwise.as_ref()))
                .with(labelled("ensure", begin.ensure.as_ref()));
        }

        True => atom("true"),
        False => atom("false"),
        SelfValue => atom("self"),
        SourceFile => atom("__FILE__"),
        SourceLine => atom("__LINE__"),
        SourceEncoding => atom("__ENCODING__"),
        Integer(value) => atom(value),
        Float(value) => atom(format_args!("{value:?}")),
        Rational { numerator, denominator } => list("rational", [atom(numerator), atom(denominator)]),
        Imaginary(value) => list("imaginary", [node(value)]),
        String(contents) => text("", contents),
        InterpolatedString(contents) => parts("string", contents),
        Symbol(name) => text(":", name),
        InterpolatedSymbol(contents) => parts("symbol", contents),
        Command(contents) => parts("command", contents),
        Regexp { parts: contents, flags } => parts("regexp", contents)
            .with(
                [("i", flags.ignore_case), ("m", flags.multiline), ("x", flags.extended), ("o", flags.once)]
                    .into_iter()
                    .filter_map(|(name, is_set)| flag(name, is_set)),
            )
            .with(flags.encoding.map(atom)),
        Hash(elements) => list("hash", elements.iter().map(hash_element)),
        Keywords(elements) => list("keywords", elements.iter().map(hash_element)),
        Range { start, end, exclusive } => {
            list("range", [maybe(start.as_deref()), dots(*exclusive), maybe(end.as_deref())])
        }

        LocalRead(name) => list("local", [atom(name)]),
        InstanceVariableRead(name) | ClassVariableRead(name) | GlobalRead(name) => atom(name),
        NumberedReference(number) => list("group", [atom(number)]),
        BackReference(sign) => list("group", [atom(sign)]),
        ConstantRead(path) => constant(path),
        Assign { target: left, value } => list("=", [target(left), node(value)]),
        OperatorAssign { target: left, operator, value } => {
            let sign = match operator {
                AssignOperator::And => "&&",
                AssignOperator::Or => "||",
                AssignOperator::Binary(name) => name,
            };
            list(&format!("{sign}="), [target(left), node(value)])
        }

        Call(details) => call(details),
        Super { arguments: None, block } => list("zsuper", block.iter().map(block_argument)),
        Super { arguments: Some(arguments), block } => {
            list("super", nodes(arguments)).with(block.iter().map(block_argument))
        }
        Yield(arguments) => list("yield", nodes(arguments)),
        Lambda(details) => block("lambda", details),
        Splat(operand) => list("*", operand.as_deref().map(node)),
        ForwardedArguments => atom("..."),
        MatchAssign { call, names } => list("match-assign", names.iter().map(atom)).with([node(call)]),

        And(left, right) => list("and", [node(left), node(right)]),
        Or(left, right) => list("or", [node(left), node(right)]),
        Defined(operand) => list("defined?", [node(operand)]),
        If { condition, then, otherwise } => {
            list("if", [node(condition), maybe(then.as_deref()), maybe(otherwise.as_deref())])
        }
        FlipFlop { start, end, exclusive } => list("flip-flop", [node(start), dots(*exclusive), node(end)]),
        MatchLastLine(regexp) => list("match-last-line", [node(regexp)]),
        While { condition, body, until, body_first } => {
            list(if *until { "until" } else { "while" }, flag("body-first", *body_first))
                .with([node(condition), node(body)])
        }
        For { target: variable, collection, body } => list("for", [target(variable), node(collection), node(body)]),
        Case { subject, whens, otherwise } => list("case", [maybe(subject.as_deref())])
            .with(whens.iter().map(|when| list("when", nodes(&when.values)).with([node(&when.body)])))
            .with(labelled("else", otherwise.as_deref())),
        CaseIn { subject, clauses, otherwise } => list("case", [node(subject)])
            .with(clauses.iter().map(in_clause))
            .with(labelled("else", otherwise.as_deref())),
        MatchPredicate { value, pattern: shape } => list("matches?", [node(value), pattern(shape)]),
        MatchRequired { value, pattern: shape } => list("matches!", [node(value), pattern(shape)]),
        Return(value) => list("return", value.as_deref().map(node)),
        Break(value) => list("break", value.as_deref().map(node)),
        Next(value) => list("next", value.as_deref().map(node)),
        Redo => list("redo", []),
        Retry => list("retry", []),

        Def(def) => list("def", [atom(&def.name)])
            .with(labelled("on", def.singleton.as_ref()))
            .with(parameters(&def.parameters))
            .with(scope(&def.scope)),
        Class { path, superclass, scope: inside } => {
            list("class", [constant(path)]).with(labelled("<", superclass.as_deref())).with(scope(inside))
        }
        SingletonClass { object, scope: inside } => list("singleton-class", [node(object)]).with(scope(inside)),
        Module { path, scope: inside } => list("module", [constant(path)]).with(scope(inside)),
        Alias { new, old } => list("alias", [node(new), node(old)]),
        AliasGlobal { new, old } => list("alias", [atom(new), atom(old)]),
        Undef(names) => list("undef", nodes(names)),
        AtExit(body) => list("END", [node(body)]),
    };
    sexp.at(this.span.start)
}

fn constant(path: &ConstantPath) -> Sexp {
    match &path.base {
        ConstantBase::Lexical => atom(&path.name),
        ConstantBase::Top => atom(format_args!("::{}", path.name)),
        ConstantBase::Parent(parent) => list("::", [node(parent), atom(&path.name)]),
    }
}

fn hash_element(element: &HashElement) -> Sexp {
    match element {
        HashElement::Pair { key, value } => list("=>", [node(key), node(value)]),
        HashElement::Splat(operand) => list("**", operand.iter().map(node)),
    }
}

/// `call()` is a call that was written with parentheses.
fn call(call: &Call) -> Sexp {
    let kind = if call.safe_navigation { "safe-call" } else { "call" };
    let sexp = match call.vcall {
        true => list("vcall", [atom(&call.name)]),
        false => list(
            &format!("{kind}{}", if call.parenthesized { "()" } else { "" }),
            [atom(&call.name), maybe(call.receiver.as_ref())],
        ),
    };
    sexp.with(nodes(&call.arguments)).with(call.block.iter().map(block_argument)).at(call.message_offset)
}

fn block_argument(argument: &BlockArgument) -> Sexp {
    match argument {
        BlockArgument::Literal(details) => block("block", details).at(details.span.start),
        BlockArgument::Pass(operand) => list("&", operand.as_deref().map(node)),
    }
}

fn block(head: &str, block: &Block) -> Sexp {
    list(head, parameters(&block.parameters)).with(scope(&block.scope))
}

fn signed(sign: &str, name: &ParameterName) -> Sexp {
    match name {
        ParameterName::Named(name) => list(sign, [atom(name)]),
        ParameterName::Anonymous => list(sign, []),
    }
}

fn parameters(all: &Parameters) -> Option<Sexp> {
    let sexp = list("parameters", all.required.iter().map(target))
        .with(all.optional.iter().map(|optional| list("optional", [atom(&optional.name), node(&optional.default)])))
        .with(all.rest.iter().map(|name| signed("*", name)))
        .with(all.post.iter().map(target))
        .with(
            all.keywords
                .iter()
                .map(|keyword| list("keyword", [atom(&keyword.name)]).with(keyword.default.iter().map(node))),
        )
        .with(all.keyword_rest.iter().map(|name| signed("**", name)))
        .with(flag("**nil", all.no_keywords))
        .with(all.block.iter().map(|name| signed("&", name)))
        .with(flag("...", all.forwarding))
        .with(flag(",", all.trailing_comma));
    (*all != Parameters::default()).then_some(sexp)
}

fn target(this: &Target) -> Sexp {
    use TargetKind::*;
    match &this.kind {
        Local(name) | InstanceVariable(name) | ClassVariable(name) | Global(name) => atom(name),
        Constant(path) => constant(path),
        Attribute { receiver, name, safe_navigation, message_offset } => {
            list(if *safe_navigation { "safe-attribute" } else { "attribute" }, [atom(name), node(receiver)])
                .at(*message_offset)
        }
        Index { receiver, arguments, message_offset } => {
            list("index", [node(receiver)]).with(nodes(arguments)).at(*message_offset)
        }
        Multiple(targets) => list("targets", targets.iter().map(target)),
        Splat(inner) => list("*", inner.as_deref().map(target)),
    }
}

fn rescue(rescue: &Rescue) -> Sexp {
    list("rescue", nodes(&rescue.classes))
        .with(rescue.target.iter().map(|variable| list("=>", [target(variable)])))
        .with([node(&rescue.body)])
}

fn in_clause(clause: &InClause) -> Sexp {
    let guard = |guard: &Guard| list(if guard.negated { "unless" } else { "if" }, [node(&guard.condition)]);
    list("in", [pattern(&clause.pattern)]).with(clause.guard.iter().map(guard)).with([node(&clause.body)])
}

fn pattern(this: &Pattern) -> Sexp {
    match &this.kind {
        PatternKind::Value(value) => node(value),
        PatternKind::Bind(name) => list("bind", [atom(name)]),
        PatternKind::Capture { pattern: inner, name } => list("bind", [atom(name), pattern(inner)]),
        PatternKind::Alternative(left, right) => list("|", [pattern(left), pattern(right)]),
        PatternKind::Array { constant, before, rest, after } => list("array-pattern", [maybe(constant.as_ref())])
            .with(before.iter().map(pattern))
            .with(rest.iter().map(|name| signed("*", name)))
            .with(after.iter().map(pattern)),
        PatternKind::Find { constant, before, middle, after } => {
            list("find-pattern", [maybe(constant.as_ref()), signed("*", before)])
                .with(middle.iter().map(pattern))
                .with([signed("*", after)])
        }
        PatternKind::Hash { constant, pairs, rest } => list("hash-pattern", [maybe(constant.as_ref())])
            .with(pairs.iter().map(|(key, value)| list("=>", [text(":", key), pattern(value)])))
            .with(rest.iter().map(|rest| match rest {
                HashPatternRest::Named(name) => list("**", [atom(name)]),
                HashPatternRest::Anonymous => list("**", []),
                HashPatternRest::Forbidden => atom("**nil"),
            })),
    }
}
