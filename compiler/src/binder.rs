//! Matches listed arguments to parameters at compile time. `Parfait::Arguments` does it at run time.

use solder_sol::{Name, Parameters};

/// What one parameter receives.
#[derive(Clone, Debug)]
pub enum Bound<T> {
    Given(T),
    /// Its default applies.
    Absent,
    /// A block's parameter with no argument.
    Nil,
    Array(Vec<Bound<T>>),
    Hash(Vec<(Name, T)>),
}

/// The variables of all parameters but the block, in the order in which they are bound.
pub fn formals(parameters: &Parameters) -> Vec<u32> {
    let positional =
        parameters.required.iter().chain(&parameters.optional).chain(&parameters.rest).chain(&parameters.post);
    let keywords = parameters.keywords.iter().map(|keyword| keyword.index);
    let rest = parameters.keyword_rest.iter().map(|rest| rest.index);
    positional.map(|parameter| parameter.index).chain(keywords).chain(rest).collect()
}

pub fn takes_keywords(parameters: &Parameters) -> bool {
    !parameters.keywords.is_empty() || parameters.keyword_rest.is_some()
}

/// Whether keywords would end up in a Hash that only the runtime knows whether to mark.
pub fn may_mark<T>(parameters: &Parameters, keywords: &[T]) -> bool {
    parameters.may_mark_keywords && !keywords.is_empty() && !takes_keywords(parameters)
}

/// Whether it has required and optional parameters only.
pub fn is_plain(parameters: &Parameters) -> bool {
    parameters.rest.is_none()
        && parameters.post.is_empty()
        && !takes_keywords(parameters)
        && !parameters.refuses_keywords
}

/// Gives an entry for each of `formals`, or `None` if the call would raise. Unless `strict`, a wrong
/// number of arguments is put up with. A block's spreading of a lone Array is the caller's job.
pub fn bind<T: Clone>(
    parameters: &Parameters,
    positional: &[T],
    keywords: &[(Name, T)],
    strict: bool,
) -> Option<Vec<Bound<T>>> {
    if parameters.refuses_keywords && !keywords.is_empty() {
        return None;
    }
    let mut given: Vec<Bound<T>> = positional.iter().cloned().map(Bound::Given).collect();
    if !keywords.is_empty() && !takes_keywords(parameters) {
        given.push(Bound::Hash(keywords.to_vec()));
    }
    let least = parameters.required.len() + parameters.post.len();
    let too_many = parameters.rest.is_none() && given.len() > least + parameters.optional.len();
    if strict && (given.len() < least || too_many) {
        return None;
    }
    given.resize(given.len().max(least), Bound::Nil);
    let optional = (given.len() - least).min(parameters.optional.len());
    let rest = given.len() - least - optional;

    let mut given = given.into_iter();
    let mut bound: Vec<Bound<T>> = given.by_ref().take(parameters.required.len() + optional).collect();
    bound.resize(parameters.required.len() + parameters.optional.len(), Bound::Absent);
    if parameters.rest.is_some() {
        bound.push(Bound::Array(given.by_ref().take(rest).collect()));
    }
    bound.extend(given.take(parameters.post.len()));

    if takes_keywords(parameters) {
        let mut others = keywords.to_vec();
        for keyword in &parameters.keywords {
            bound.push(match others.iter().position(|(name, _)| *name == keyword.name) {
                Some(position) => Bound::Given(others.remove(position).1),
                None if keyword.required => return None,
                None => Bound::Absent,
            });
        }
        match parameters.keyword_rest {
            Some(_) => bound.push(Bound::Hash(others)),
            None if !others.is_empty() => return None,
            None => {}
        }
    }
    Some(bound)
}
