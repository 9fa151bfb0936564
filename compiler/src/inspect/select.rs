//! Finds the methods that `--method` and `--library` ask for.

use solder_risc::{FunctionId, Standalone};
use solder_sol::{BodyId, BodyKind};

use super::names::{ProgramNames, label};
use crate::world::binding::home_body;
use crate::{Failure, Handwritten};

const MOST_SUGGESTIONS: usize = 6;

#[derive(Default, clap::Args)]
pub struct Selection {
    /// Shows only this method, such as 'Vec3#dot', 'Vec3.zero' or 'Vec3#dot for Vec3'; it may be the library's
    #[arg(long)]
    pub method: Option<String>,
    /// Shows the library too
    #[arg(long)]
    pub library: bool,
}

pub struct Selected {
    /// Methods, class bodies and files, in order.
    pub bodies: Vec<BodyId>,
    /// In the order of their source.
    pub functions: Vec<FunctionId>,
}

impl Selection {
    pub(super) fn of_risc(&self, risc: &Handwritten) -> Result<Vec<FunctionId>, Failure> {
        let Standalone { program, own_functions, .. } = &risc.whole;
        let shown = if self.library { program.functions.len() } else { *own_functions };
        match &self.method {
            None => Ok((0..shown as u32).map(FunctionId).collect()),
            Some(name) => program.function_named(name).map(|id| vec![id]).ok_or_else(|| {
                no_method(name, program.functions[..shown].iter().map(|function| (function.name.clone(), true)))
            }),
        }
    }

    pub(super) fn of(&self, names: &ProgramNames) -> Result<Selected, Failure> {
        let (program, sol) = (names.program, &names.program.sol);
        let is_own = |body: &BodyId| body.0 as usize >= program.first_body;
        let home = |id: FunctionId| home_body(sol, program.world.functions[id.index()].body());
        let all = (0..sol.bodies.len() as u32).map(BodyId).filter(|&body| sol.body(body).kind != BodyKind::Block);
        let ids = (0..names.functions.len() as u32).map(FunctionId);
        let bodies: Vec<BodyId> = match &self.method {
            None => all.filter(|body| self.library || is_own(body)).collect(),
            Some(wanted) => {
                let is_wanted = |&body: &BodyId| {
                    let at_top = wanted.strip_prefix("Object#").unwrap_or(wanted);
                    let name = program.world.body_name(sol, body);
                    [&name, &label(program, body)].contains(&wanted) || name.strip_prefix("Object#") == Some(at_top)
                };
                let found: Vec<BodyId> = all.clone().filter(is_wanted).collect();
                if found.is_empty() {
                    let copy = ids.clone().find(|id| names.functions[id.index()] == *wanted);
                    let copy = copy.map(|id| Selected { bodies: vec![home(id)], functions: vec![id] });
                    return copy
                        .ok_or_else(|| no_method(wanted, all.map(|body| (label(program, body), is_own(&body)))));
                }
                found
            }
        };
        let mut functions: Vec<FunctionId> = ids.filter(|&id| bodies.binary_search(&home(id)).is_ok()).collect();
        functions.sort_by_key(|&id| {
            let (source, name) = (sol.body(home(id)), &names.functions[id.index()]);
            // The copies that do the work come before the adapters and the fallback.
            let rank = (program.world.functions[id.index()].body(), name.contains(" (entry)"), !name.contains(" for "));
            (!is_own(&home(id)), source.file.0, source.line, rank)
        });
        Ok(Selected { bodies, functions })
    }
}

/// Each candidate comes with whether it is the program's own.
fn no_method(wanted: &str, candidates: impl Iterator<Item = (String, bool)>) -> Failure {
    let bare = |name: &str| name.rsplit(['#', '.']).next().unwrap_or_default().to_owned();
    let mut scored: Vec<(f64, String)> = (candidates.map(|(name, is_own)| {
        let likeness = |left: &str, right: &str| strsim::normalized_damerau_levenshtein(left, right);
        let score = likeness(wanted, &name).max(0.9 * likeness(&bare(wanted), &bare(&name)));
        (if is_own { score + 0.3 } else { score }, name)
    }))
    .collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.dedup();
    let best = scored.first().map_or(0.0, |best| best.0);
    let near = scored.into_iter().take(MOST_SUGGESTIONS).filter(|(score, _)| *score > best - 0.3);
    let near: Vec<String> = near.map(|(_, name)| format!("`{name}`")).collect();
    Failure::plain(format!("there is no method `{wanted}`; the nearest are {}", near.join(", ")))
}
