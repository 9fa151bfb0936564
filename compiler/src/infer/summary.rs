//! What inference found for the program's own variables and results, for `solder explain`.

use solder_sol::BodyId;

use super::{Expectation, Inference};
use crate::world::in_library;

/// One way in which a body is used. What is never given a value has `None`.
pub struct Summary {
    pub body: BodyId,
    pub variables: Vec<Option<Expectation>>,
    pub receiver: Option<Expectation>,
    pub result: Option<Expectation>,
}

impl Inference<'_> {
    pub(super) fn summaries(&self) -> Vec<Summary> {
        let found = |cell: usize| {
            let atoms = &self.cells[cell].atoms;
            (!atoms.is_empty()).then(|| self.expectation(atoms))
        };
        let ids = (0..self.contours.len() as u32).map(crate::world::ContourId);
        ids.filter(|&id| self.contour(id).entered && !in_library(self.sol, self.contour(id).body))
            .map(|id| Summary {
                body: self.contour(id).body,
                variables: (self.contour(id).first_cell..self.self_cell(id)).map(found).collect(),
                receiver: found(self.self_cell(id)),
                result: found(self.result_cell(id)),
            })
            .collect()
    }
}
