//! The Rust functions behind the grammar's placeholder rules: whatever depends on more than the
//! text ahead, such as which names are local variables.
//!
//! A hook takes an offset, and gives the offset after what it matched. Its state is never undone.
//! Instead a hook that changes the state *commits* to the text read so far, and if pest backtracks
//! into that text every hook fails from then on. This also keeps bad input from taking more than
//! linear time.

pub mod captures;
pub mod heredocs;
pub mod literals;
pub mod lookahead;
pub mod names;
pub mod nesting;
pub mod scopes;
pub mod spacing;

use std::cell::Cell;
use std::mem;

use pest::{ParseResult, ParserState};
use rustc_hash::FxHashMap;

use crate::SyntaxError;
use crate::ast::Span;
use crate::source::Source;
use crate::tree::{Failure, Rule, Tree};

/// What the hooks learnt that the tree does not show, each by the offset that it belongs to.
#[derive(Default)]
pub struct Findings {
    /// A scope's variables, by the start of its `scope` or `block_scope` rule.
    pub locals: FxHashMap<usize, Vec<Span>>,
    /// The groups of a regexp that `=~` assigns to variables, by the regexp's end.
    pub captures: FxHashMap<usize, Vec<Span>>,
    /// A heredoc's body, by the start of its opener.
    pub heredocs: FxHashMap<usize, Tree>,
    pub data_offset: Option<u32>,
}

#[derive(Default)]
pub struct Context {
    source: Source,
    /// Where pest's input starts in the source; not zero inside a heredoc.
    base: usize,
    committed: usize,
    /// The end of the longest match so far, which is where a failed parse went wrong.
    furthest: usize,
    failed: bool,
    /// Why the parse failed, if a hook knows better than "unexpected".
    error: Option<SyntaxError>,
    nesting: Vec<nesting::Level>,
    scopes: Vec<scopes::Scope>,
    literals: Vec<literals::Literal>,
    /// The end of the last name that came straight after a variable, as `b` does in `a b -1`.
    /// CRuby reads the sign after such a name as an operator.
    name_after_local: Option<usize>,
    /// The start of the last operand that followed an operator tighter than `=~`.
    taken_operand: Option<usize>,
    /// The offset of the `=~` after the last regexp with named groups, and the end of that regexp.
    regexp_before: Option<(usize, usize)>,
    /// The ends of the regexps whose `=~` is still open.
    open_matches: Vec<usize>,
    /// Where to go on after a line that opened heredocs, by the offset after its newline.
    heredoc_ends: FxHashMap<usize, usize>,
    /// The last answer of `spacing::inline`, which is asked the same thing many times over.
    last_spacing: Option<(usize, usize)>,
    findings: Findings,
}

thread_local! {
    // pest's generated rules have no parameter that could carry this. It is empty while a hook runs.
    static CONTEXT: Cell<Option<Box<Context>>> = const { Cell::new(None) };
}

/// Matches `rule` from the offset `base` on, lending `context` to the hooks meanwhile.
fn match_rule(context: &mut Context, rule: Rule, base: usize) -> Result<Tree, Failure> {
    let text = context.source.text.clone();
    let outer_base = mem::replace(&mut context.base, base);
    CONTEXT.set(Some(Box::new(mem::take(context))));
    let result = Tree::parse(rule, &text, base);
    *context = *CONTEXT.take().expect("every hook hands the context back");
    context.base = outer_base;
    result
}

pub fn parse(source: &Source, outer_locals: &[String]) -> Result<(Tree, Findings), SyntaxError> {
    let scopes = vec![scopes::Scope::outer(outer_locals)];
    let mut context = Context { source: source.clone(), scopes, ..Context::default() };
    match match_rule(&mut context, Rule::program, 0) {
        Ok(tree) => Ok((tree, context.findings)),
        Err(failure) => Err(context.explain(failure)),
    }
}

type State<'i> = Box<ParserState<'i, Rule>>;

/// What the code generated for a placeholder rule calls.
pub fn run(state: State<'_>, hook: fn(&mut Context, usize) -> Option<usize>) -> ParseResult<State<'_>> {
    let mut context = CONTEXT.take().expect("rules are only matched through `match_rule`");
    let at = context.base + state.position().pos();
    context.failed |= at < context.committed;
    let end = if context.failed { None } else { hook(&mut context, at) };
    context.furthest = context.furthest.max(end.unwrap_or(0));
    CONTEXT.set(Some(context));
    match end {
        Some(end) if end == at => Ok(state),
        Some(end) => state.skip(end - at),
        None => Err(state),
    }
}

/// Commits to everything read so far.
pub fn cut(context: &mut Context, at: usize) -> Option<usize> {
    context.committed = at;
    Some(at)
}

impl Context {
    fn text(&self) -> &[u8] {
        self.source.text.as_bytes()
    }

    fn rest(&self, at: usize) -> &[u8] {
        self.text().get(at..).unwrap_or_default()
    }

    /// The byte at `at`, or zero past the end.
    fn byte(&self, at: usize) -> u8 {
        self.text().get(at).copied().unwrap_or(0)
    }

    /// The end of the run of bytes from `at` on that pass `test`.
    fn scan(&self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        at + self.rest(at).iter().take_while(|&&byte| test(byte)).count()
    }

    fn line(&self, at: usize) -> usize {
        1 + self.text()[..at].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// Where to report that the source ends, at `end`, too soon.
    fn last_line_end(&self, end: usize) -> Span {
        let at = self.text()[..end].strip_suffix(b"\n").map_or(end, <[u8]>::len);
        Span::new(at, at)
    }

    /// Ends the parse with this error.
    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.failed = true;
        self.error.get_or_insert_with(|| SyntaxError::new(span, message));
        None
    }

    fn explain(&mut self, failure: Failure) -> SyntaxError {
        if let Some(error) = self.error.take() {
            return error;
        }
        let at = self.furthest;
        if let Failure::TooDeep = failure {
            return SyntaxError::too_deep(Span::new(at, at));
        }
        if spacing::is_end(self, at) {
            let message = nesting::unclosed(self).unwrap_or("the source ends in the middle of an expression".into());
            return SyntaxError::new(self.last_line_end(at), message);
        }
        let end = match self.byte(at) {
            b'\n' | b'#' => return SyntaxError::new(Span::new(at, at), "the line ends too early"),
            b'@' | b'$' | b'0'..=b'9' => self.scan(at + 1, crate::quoting::is_name_byte),
            _ => names::called(self, at).or_else(|| lookahead::assign_sign(self, at)).unwrap_or(at + 1),
        };
        let token = String::from_utf8_lossy(&self.source.bytes[at..end]);
        let token =
            if self.byte(at).is_ascii_control() { token.escape_debug().to_string() } else { token.into_owned() };
        SyntaxError::new(Span::new(at, end), format!("`{token}` was not expected here"))
    }
}
