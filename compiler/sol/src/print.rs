//! Shows Sol as text that reads much like Ruby. Temporaries are `%1`, and labels `'1`.

use crate::{
    Arguments, BlockArgument, BodyId, BodyKind, Expr, Kind, Name, Parameter, Parameters, Sol, Style, Variable,
};

/// While printing, a statement that starts a line has its source line in front, between two of these.
const MARK: char = '\u{1}';

/// A body, with all that is written inside it.
pub fn print_body(sol: &Sol, id: BodyId) -> String {
    print_lines(sol, id).into_iter().map(|(_, text)| text + "\n").collect()
}

/// The same, with the source line of each line that starts a statement.
pub fn print_lines(sol: &Sol, id: BodyId) -> Vec<(Option<u32>, String)> {
    let printer = Printer { sol, body: id };
    let header = match sol.body(id).kind {
        BodyKind::File => format!("file {:?}", sol.file(sol.body(id).file).path),
        BodyKind::Class | BodyKind::Module | BodyKind::SingletonClass => format!("class {}", printer.body_name(id)),
        BodyKind::Method => format!("def {}", printer.body_name(id)),
        BodyKind::Block => "block".to_owned(),
    };
    let unmark = |text: &str| match text.splitn(3, MARK).collect::<Vec<_>>()[..] {
        [indent, line, statement] => (line.parse().ok(), format!("{indent}{statement}")),
        _ => (None, text.to_owned()),
    };
    format!("{MARK}{}{MARK}{header}{}", sol.body(id).line, printer.body(id)).lines().map(unmark).collect()
}

struct Printer<'a> {
    sol: &'a Sol,
    body: BodyId,
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

impl Printer<'_> {
    fn name(&self, name: Name) -> &str {
        self.sol.names.text(name)
    }

    fn body_name(&self, id: BodyId) -> &str {
        self.name(self.sol.body(id).name)
    }

    /// A variable of a body further out has a `^` in front.
    fn variable(&self, variable: Variable) -> String {
        let outer = if variable.body == self.body { "" } else { "^" };
        match self.sol.body(variable.body).variables[variable.index as usize] {
            Some(name) => format!("{outer}{}", self.name(name)),
            None => format!("{outer}%{}", variable.index),
        }
    }

    fn body(&self, id: BodyId) -> String {
        let (inner, body) = (Printer { sol: self.sol, body: id }, self.sol.body(id));
        let parameters = inner.parameters(&body.parameters);
        let list = if parameters.is_empty() { parameters } else { format!("({parameters})") };
        format!("{list} {}", inner.braced(&body.code, body.code.line == body.line))
    }

    fn parameters(&self, parameters: &Parameters) -> String {
        let variable = |index| self.variable(Variable { body: self.body, index });
        let mut parts = Vec::new();
        let mut add = |list: &[Parameter], before: &str, after: &str| {
            parts.extend(list.iter().map(|parameter| format!("{before}{}{after}", variable(parameter.index))));
        };
        add(&parameters.required, "", "");
        add(&parameters.optional, "", " = unset");
        add(parameters.rest.as_slice(), "*", "");
        add(&parameters.post, "", "");
        for keyword in &parameters.keywords {
            add(&[Parameter { name: None, index: keyword.index }], "", if keyword.required { ":" } else { ": unset" });
        }
        add(parameters.keyword_rest.as_slice(), "**", "");
        add(parameters.block.as_slice(), "&", "");
        let flags =
            [(parameters.refuses_keywords, "**nil"), (parameters.forwards, "..."), (parameters.spreads, "spreads")];
        parts.extend(flags.iter().filter(|(set, _)| *set).map(|(_, word)| word.to_string()));
        parts.join(", ")
    }

    fn braces(&self, expr: &Expr) -> String {
        self.braced(expr, true)
    }

    fn braced(&self, expr: &Expr, may_share_line: bool) -> String {
        let steps = if let Kind::Sequence(steps) = &expr.kind { &steps[..] } else { std::slice::from_ref(expr) };
        match &steps.iter().map(|step| self.expr(step)).collect::<Vec<_>>()[..] {
            [] => "{  }".to_owned(),
            [text] if may_share_line && !text.contains('\n') && text.len() <= 40 => format!("{{ {text} }}"),
            texts => {
                let lines = steps.iter().zip(texts).map(|(step, text)| format!("\n{MARK}{}{MARK}{text}", step.line));
                format!("{{{}\n}}", lines.collect::<String>().replace('\n', "\n  "))
            }
        }
    }

    fn list(&self, items: &[Expr]) -> String {
        joined(items.iter().map(|item| self.expr(item)))
    }

    /// An expression that something is written after.
    fn operand(&self, expr: &Expr) -> String {
        match expr.kind {
            Kind::SetLocal(..)
            | Kind::SetIvar(..)
            | Kind::SetGlobal(..)
            | Kind::SetConstant { .. }
            | Kind::If { .. } => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }

    fn prefix(&self, scope: &Option<Box<Expr>>, separator: &str) -> String {
        scope.as_ref().map(|scope| self.operand(scope) + separator).unwrap_or_default()
    }

    fn arguments(&self, arguments: &Arguments, block: Option<&BlockArgument>) -> String {
        let mut parts: Vec<String> = match arguments {
            Arguments::Listed { positional, keywords } => (positional.iter().map(|value| self.expr(value)))
                .chain(keywords.iter().map(|(name, value)| format!("{}: {}", self.name(*name), self.expr(value))))
                .collect(),
            Arguments::Spread { positional, keywords } => std::iter::once(format!("*{}", self.expr(positional)))
                .chain(keywords.iter().map(|keywords| format!("**{}", self.expr(keywords))))
                .collect(),
            Arguments::Forward { leading } => {
                leading.iter().map(|value| self.expr(value)).chain(["...".into()]).collect()
            }
        };
        match block {
            Some(BlockArgument::Literal(body)) => return format!("({}) block{}", parts.join(", "), self.body(*body)),
            Some(BlockArgument::Pass(value)) => parts.push(format!("&{}", self.expr(value))),
            Some(BlockArgument::Symbol(name, _)) => parts.push(format!("&:{}", self.name(*name))),
            None => {}
        }
        format!("({})", parts.join(", "))
    }

    fn expr(&self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Nil => "nil".into(),
            Kind::True => "true".into(),
            Kind::False => "false".into(),
            Kind::Unset => "unset".into(),
            Kind::SelfValue => "self".into(),
            Kind::Integer(number) => number.to_string(),
            Kind::BigInteger { negative, magnitude } => {
                let digits = magnitude.iter().rev().map(|byte| format!("{byte:02x}"));
                std::iter::once(if *negative { "-0x" } else { "0x" }.to_owned()).chain(digits).collect()
            }
            Kind::Float(number) => format!("{number:?}"),
            Kind::Symbol(name) => format!(":{}", self.name(*name)),
            Kind::String { bytes, frozen, .. } => {
                format!("{}\"{}\"", if *frozen { "-" } else { "" }, bytes.escape_ascii())
            }
            Kind::Array(elements) => format!("[{}]", self.list(elements)),

            Kind::Local(variable) => self.variable(*variable),
            Kind::SetLocal(variable, value) => format!("{} = {}", self.variable(*variable), self.expr(value)),
            Kind::Ivar(name) | Kind::Global(name) => self.name(*name).into(),
            Kind::SetIvar(name, value) | Kind::SetGlobal(name, value) => {
                format!("{} = {}", self.name(*name), self.expr(value))
            }
            Kind::Constant { scope, name } => self.prefix(scope, "::") + self.name(*name),
            Kind::SetConstant { scope, name, value } => {
                format!("{}{} = {}", self.prefix(scope, "::"), self.name(*name), self.expr(value))
            }
            Kind::Object => "object".into(),
            Kind::Scope => "scope".into(),

            Kind::Sequence(_) => self.braces(expr),
            Kind::If { test, then, otherwise } => {
                let rest = match otherwise.kind {
                    Kind::Nil => String::new(),
                    Kind::If { .. } => format!(" else {}", self.expr(otherwise)),
                    _ => format!(" else {}", self.braces(otherwise)),
                };
                format!("if {} {}{rest}", self.operand(test), self.braces(then))
            }
            Kind::Same(first, second) => format!("same({}, {})", self.expr(first), self.expr(second)),
            Kind::Labeled(label, body) => format!("'{}: {}", label.0, self.braces(body)),
            Kind::Leave(label, value) => format!("leave '{} {}", label.0, self.expr(value)),
            Kind::Repeat(label) => format!("repeat '{}", label.0),
            Kind::Finish(value) => format!("finish {}", self.expr(value)),
            Kind::Return(value) => format!("return {}", self.expr(value)),
            Kind::Break(value) => format!("break {}", self.expr(value)),
            Kind::Try { body, exception, handler } => {
                format!("try {} catch {} {}", self.braces(body), self.variable(*exception), self.braces(handler))
            }
            Kind::Ensure { body, exception, cleanup } => {
                format!("try {} ensure {} {}", self.braces(body), self.variable(*exception), self.braces(cleanup))
            }
            Kind::Once(value) => format!("once {}", self.braces(value)),

            Kind::Send(send) => {
                let (name, arguments) = (self.name(send.name), self.arguments(&send.arguments, send.block.as_ref()));
                match send.style {
                    Style::Public | Style::Function => format!("{}.{name}{arguments}", self.operand(&send.receiver)),
                    Style::Bare => format!("self.{name}"),
                }
            }
            Kind::Super { arguments, block } => format!("super{}", self.arguments(arguments, block.as_ref())),
            Kind::Yield(arguments) => format!("yield{}", self.arguments(arguments, None)),
            Kind::GivenBlock => "given_block".into(),
            Kind::Runtime(name, arguments) => format!("runtime.{}({})", self.name(*name), self.list(arguments)),
            Kind::Lambda(body) => format!("lambda{}", self.body(*body)),

            Kind::Def { singleton, body } => {
                format!("def {}{}{}", self.prefix(singleton, "."), self.body_name(*body), self.body(*body))
            }
            Kind::Open { scope, superclass, body } => {
                let word = if self.sol.body(*body).kind == BodyKind::Module { "module" } else { "class" };
                let parent = superclass.as_ref().map(|class| format!(" < {}", self.expr(class))).unwrap_or_default();
                format!("{word} {}{}{parent}{}", self.prefix(scope, "::"), self.body_name(*body), self.body(*body))
            }
            Kind::OpenSingleton { object, body } => format!("class << {}{}", self.expr(object), self.body(*body)),
            Kind::RunFile(body) => format!("run {:?}", self.sol.file(self.sol.body(*body).file).path),
        }
    }
}
