//! What holds across a document or a book's files: `inconsistent` findings, and the writer's own readings of names.

use shakkil_text::Style;

use crate::analysis::{Analysis, Checks, Finding, Readings};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Usage;

/// A tally of the choices made in a set of passages.
#[derive(Clone, Debug, Default)]
pub struct Book {}

impl Book {
    /// Counts a passage. True if that may change the findings of other passages.
    pub fn add(&mut self, _analysis: &Analysis) -> bool {
        false
    }

    /// Undoes [`Book::add`]. True if that may change the findings of other passages.
    pub fn remove(&mut self, _analysis: &Analysis) -> bool {
        false
    }

    /// Where a counted passage departs from the rest.
    pub fn findings(&self, _passage: &str, _analysis: &Analysis, _style: &Style, _checks: &Checks) -> Vec<Finding> {
        Vec::new()
    }

    /// Puts first the reading that the writer has given this name elsewhere.
    pub fn prefer(&self, _passage: &str, _readings: &mut Readings, _style: &Style) {}
}
