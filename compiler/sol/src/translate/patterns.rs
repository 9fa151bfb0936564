//! Pattern matching. A pattern becomes a condition that binds its variables as it goes.

use solder_syntax::ast::{HashPatternRest, InClause, Node, ParameterName, Pattern, PatternKind, Text};

use super::Translator;
use super::build::Held;
use crate::{Expr, Variable};

/// What a pattern is matched against.
#[derive(Clone)]
struct Subject {
    value: Held,
    /// Keeps the result of `deconstruct` from one clause to the next.
    elements: Option<Variable>,
    /// Gets the reason for a mismatch, when a lone pattern must match.
    reason: Option<Variable>,
}

impl Translator<'_, '_> {
    /// `case subject in pattern if guard then body else otherwise end`
    pub(super) fn case_in(&self, subject: &Node, clauses: &[InClause], otherwise: Option<&Node>, used: bool) -> Expr {
        let mut steps = Vec::new();
        let mut subject = self.subject(subject, clauses.len() == 1 && otherwise.is_none(), &mut steps);
        if clauses.len() > 1 {
            let elements = self.temporary();
            steps.push(self.set_local(elements, self.nil()));
            subject.elements = Some(elements);
        }
        let clauses = clauses.iter().map(|clause| {
            let mut tests = vec![self.pattern(&clause.pattern, &subject)];
            if let Some(guard) = &clause.guard {
                let holds = self.condition(&guard.condition);
                let holds = if guard.negated { self.not(holds) } else { holds };
                tests.push(self.explained(holds, &subject, "guard", Vec::new));
            }
            (self.all(tests), self.translate(&clause.body, used))
        });
        let clauses = clauses.collect();
        let otherwise = otherwise.map_or_else(|| self.mismatch(&subject), |node| self.translate(node, used));
        self.after(steps, self.first_of(clauses, otherwise))
    }

    /// `value in pattern`
    pub(super) fn match_predicate(&self, value: &Node, pattern: &Pattern) -> Expr {
        let mut steps = Vec::new();
        let subject = self.subject(value, false, &mut steps);
        self.after(steps, self.truth(self.pattern(pattern, &subject)))
    }

    /// `value => pattern`
    pub(super) fn match_required(&self, value: &Node, pattern: &Pattern) -> Expr {
        let mut steps = Vec::new();
        let subject = self.subject(value, true, &mut steps);
        self.after(steps, self.branch(self.pattern(pattern, &subject), self.nil(), self.mismatch(&subject)))
    }

    fn subject(&self, node: &Node, explain: bool, steps: &mut Vec<Expr>) -> Subject {
        Subject { value: self.hold(self.value(node), steps), elements: None, reason: explain.then(|| self.temporary()) }
    }

    fn mismatch(&self, subject: &Subject) -> Expr {
        let reason = subject.reason.map_or_else(|| self.nil(), |reason| self.local(reason));
        self.runtime("no_matching_pattern", [self.read(&subject.value), reason])
    }

    /// A test that records why it failed, as an Array of a Symbol and the details.
    fn explained(&self, test: Expr, subject: &Subject, why: &str, details: impl FnOnce() -> Vec<Expr>) -> Expr {
        let Some(reason) = subject.reason else { return test };
        let record = self.set_local(reason, self.array_of(std::iter::once(self.symbol(why)).chain(details())));
        self.branch(test, self.boolean(true), self.after(vec![record], self.boolean(false)))
    }

    fn pattern(&self, pattern: &Pattern, subject: &Subject) -> Expr {
        self.at(pattern.span.start, || match &pattern.kind {
            PatternKind::Value(node) => self.value_pattern(node, subject),
            PatternKind::Bind(name) => self.bind(name, self.read(&subject.value)),
            PatternKind::Capture { pattern, name } => {
                self.all(vec![self.pattern(pattern, subject), self.bind(name, self.read(&subject.value))])
            }
            PatternKind::Alternative(first, second) => {
                self.any(vec![self.pattern(first, subject), self.pattern(second, subject)])
            }
            PatternKind::Array { constant, before, rest, after } => {
                self.of_class(constant.as_ref(), subject, self.array_pattern(before, rest.as_ref(), after, subject))
            }
            PatternKind::Find { constant, before, middle, after } => {
                self.of_class(constant.as_ref(), subject, self.find_pattern(before, middle, after, subject))
            }
            PatternKind::Hash { constant, pairs, rest } => {
                self.of_class(constant.as_ref(), subject, self.hash_pattern(pairs, rest.as_ref(), subject))
            }
        })
    }

    /// Matches a part of the subject.
    fn part_pattern(&self, pattern: &Pattern, part: Expr, whole: &Subject) -> Expr {
        if let PatternKind::Bind(name) = &pattern.kind {
            return self.bind(name, part);
        }
        let mut steps = Vec::new();
        let subject = Subject { value: self.hold(part, &mut steps), elements: None, reason: whole.reason };
        self.after(steps, self.pattern(pattern, &subject))
    }

    fn bind(&self, name: &str, value: Expr) -> Expr {
        self.passing(self.write_local(name, value))
    }

    fn value_pattern(&self, node: &Node, subject: &Subject) -> Expr {
        if subject.reason.is_none() {
            return self.case_equal(self.shared_value(node), &subject.value);
        }
        let mut steps = Vec::new();
        let pattern = self.hold(self.shared_value(node), &mut steps);
        let test = self.case_equal(self.read(&pattern), &subject.value);
        let details = || vec![self.read(&pattern), self.read(&subject.value)];
        self.after(steps, self.explained(test, subject, "unequal", details))
    }

    /// `Constant(shape)`
    fn of_class(&self, constant: Option<&Node>, subject: &Subject, shape: Expr) -> Expr {
        self.all(constant.map(|constant| self.value_pattern(constant, subject)).into_iter().chain([shape]).collect())
    }

    /// Tests that the subject is an Array of `length` elements, or more if it is `open`.
    fn deconstruct(&self, subject: &Subject, length: usize, open: bool) -> (Held, Vec<Expr>) {
        let array = subject.elements.unwrap_or_else(|| self.temporary());
        let mut found = self.set_local(
            array,
            self.runtime("deconstruct", [self.refined(self.read(&subject.value), self.name("deconstruct"))]),
        );
        if subject.elements.is_some() {
            found = self.branch(self.same(self.local(array), self.nil()), found, self.local(array));
        }
        let fits = self.runtime(if open { "at_least?" } else { "exactly?" }, [self.local(array), self.count(length)]);
        let tests = vec![
            self.explained(found, subject, "no_elements", || vec![self.read(&subject.value)]),
            self.explained(fits, subject, "length", || vec![self.local(array), self.count(length), self.boolean(open)]),
        ];
        (array.into(), tests)
    }

    /// `[before, *rest, after]`
    fn array_pattern(
        &self,
        before: &[Pattern],
        rest: Option<&ParameterName>,
        after: &[Pattern],
        subject: &Subject,
    ) -> Expr {
        let (array, mut tests) = self.deconstruct(subject, before.len() + after.len(), rest.is_some());
        for (index, pattern) in before.iter().enumerate() {
            let element = self.runtime("element", [self.read(&array), self.count(index)]);
            tests.push(self.part_pattern(pattern, element, subject));
        }
        if let Some(ParameterName::Named(name)) = rest {
            tests.push(self.bind(name, self.middle_elements(&array, before.len(), after.len())));
        }
        for (index, pattern) in after.iter().enumerate() {
            let element = self.trailing_element(&array, before.len(), after.len(), index);
            tests.push(self.part_pattern(pattern, element, subject));
        }
        self.all(tests)
    }

    /// `[*before, middle, *after]`
    fn find_pattern(
        &self,
        before: &ParameterName,
        middle: &[Pattern],
        after: &ParameterName,
        subject: &Subject,
    ) -> Expr {
        let (array, mut tests) = self.deconstruct(subject, middle.len(), true);
        let (start, search) = (self.temporary(), self.label());
        let position = |offset| self.runtime("advance", [self.local(start), self.count(offset)]);
        let unexplained = Subject { reason: None, ..subject.clone() };
        let mut here: Vec<Expr> = (middle.iter().enumerate())
            .map(|(offset, pattern)| {
                self.part_pattern(pattern, self.runtime("element", [self.read(&array), position(offset)]), &unexplained)
            })
            .collect();
        if let ParameterName::Named(name) = before {
            here.push(self.bind(name, self.runtime("leading_elements", [self.read(&array), self.local(start)])));
        }
        if let ParameterName::Named(name) = after {
            let operands = [self.read(&array), position(middle.len()), self.count(0)];
            here.push(self.bind(name, self.runtime("middle_elements", operands)));
        }
        let onward = self.after(vec![self.set_local(start, position(1))], self.repeat(search));
        let room = self.runtime("at_least?", [self.read(&array), position(middle.len())]);
        let turn = self.branch(room, self.branch(self.all(here), self.boolean(true), onward), self.boolean(false));
        let found = self.after(vec![self.set_local(start, self.count(0))], self.labeled(search, turn));
        tests.push(self.explained(found, subject, "not_found", || vec![self.read(&array)]));
        self.all(tests)
    }

    /// `{ key: pattern, **rest }`
    fn hash_pattern(&self, pairs: &[(Text, Pattern)], rest: Option<&HashPatternRest>, subject: &Subject) -> Expr {
        // To see what is left over, the keys are deleted from a copy.
        let consumes = matches!(rest, Some(HashPatternRest::Named(_) | HashPatternRest::Forbidden));
        let keys = || self.once(self.array_of(pairs.iter().map(|(key, _)| self.symbol_literal(key))));
        let value = || self.refined(self.read(&subject.value), self.name("deconstruct_keys"));
        // A Struct or a Data that has all the keys gives an Array of their values, and no Hash is made.
        let members = (!consumes && !pairs.is_empty()).then(|| self.temporary());
        let either = |of_members: &dyn Fn(Variable) -> Expr, of_hash: Expr| match members {
            Some(members) => self.branch(self.local(members), of_members(members), of_hash),
            None => of_hash,
        };
        let hash = self.temporary();
        let operands = [value(), members.map_or_else(|| self.nil(), |_| keys()), self.boolean(consumes)];
        let mut of_hash = self.set_local(hash, self.runtime("deconstruct_keys", operands));
        if let (Some(members), None) = (members, subject.reason) {
            of_hash = self.branch(self.same(self.local(members), self.nil()), of_hash, self.boolean(false));
        }
        let found = either(&|_| self.boolean(true), of_hash);
        let look = members.map(|members| self.set_local(members, self.runtime("member_values", [value(), keys()])));
        let found = self.after(look.into_iter().collect(), found);
        let mut tests = vec![self.explained(found, subject, "no_keys", || vec![self.read(&subject.value)])];
        for (index, (key, pattern)) in pairs.iter().enumerate() {
            let present =
                either(&|_| self.boolean(true), self.send(self.local(hash), "key?", [self.symbol_literal(key)]));
            tests.push(self.explained(present, subject, "key", || vec![self.local(hash), self.symbol_literal(key)]));
            let entry = self.send(self.local(hash), if consumes { "delete" } else { "[]" }, [self.symbol_literal(key)]);
            let member = |members| self.runtime("element", [self.local(members), self.count(index)]);
            tests.push(self.part_pattern(pattern, either(&member, entry), subject));
        }
        let empty =
            |why| self.explained(self.send(self.local(hash), "empty?", []), subject, why, || vec![self.local(hash)]);
        match rest {
            Some(HashPatternRest::Named(name)) => tests.push(self.bind(name, self.local(hash))),
            Some(HashPatternRest::Forbidden) => tests.push(empty("left_over")),
            None if pairs.is_empty() => tests.push(empty("not_empty")),
            _ => {}
        }
        self.all(tests)
    }
}
