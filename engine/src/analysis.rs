//! What the engine says about a passage, free of any protocol.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use shakkil_text::{Edit, Line, symbol};

use crate::usage::Usage;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// Every Arabic word, in order.
    pub words: Vec<Word>,
    /// The insertions that diacritize the passage.
    pub edits: Vec<Edit>,
    /// In order. `inconsistent` needs the whole document, so it comes from [`crate::Book`].
    pub findings: Vec<Finding>,
    pub(crate) usages: Vec<Usage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub span: Range<usize>,
    /// The word with all its marks, as read here.
    pub reading: String,
    /// How often a reading this likely is right.
    pub confidence: f32,
    /// Whether the writer has marked it fully.
    pub settled: bool,
}

/// The ways to read one word.
#[derive(Clone, Debug, PartialEq)]
pub struct Readings {
    pub span: Range<usize>,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// What replaces the word.
    pub text: String,
    pub probability: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub span: Range<usize>,
    pub code: Code,
    /// Plain English, with no Arabic in it: mixed directions scramble in editors.
    pub message: String,
    /// What could replace the span, best first.
    pub suggestions: Vec<String>,
    /// Whether the first suggestion is certain enough to apply unread.
    pub safe_fix: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    LowConfidence,
    SuspectMark,
    MalformedMarks,
    MissingMarks,
    Inconsistent,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::LowConfidence => "low-confidence",
            Self::SuspectMark => "suspect-mark",
            Self::MalformedMarks => "malformed-marks",
            Self::MissingMarks => "missing-marks",
            Self::Inconsistent => "inconsistent",
        }
    }
}

/// What to report.
#[derive(Clone, Debug, PartialEq)]
pub struct Checks {
    /// A word is `low-confidence` below this. Zero reports none.
    pub confidence_threshold: f32,
    pub ignores: std::collections::HashSet<Ignore>,
}

impl Default for Checks {
    fn default() -> Self {
        Self { confidence_threshold: 0.4, ignores: Default::default() }
    }
}

impl Checks {
    /// Drops the fixes that would change nothing, as inside a ligature, and the findings that the user has dismissed.
    pub(crate) fn filter(&self, passage: &str, findings: &mut Vec<Finding>) {
        for Finding { span, suggestions, .. } in findings.iter_mut() {
            suggestions.retain(|fix| *fix != passage[span.clone()]);
        }
        if !self.ignores.is_empty() {
            findings.retain(|finding| !self.ignores.contains(&Ignore::of(passage, finding)));
        }
    }
}

/// A finding that the user has dismissed. It is known by its neighbours' letters, so it outlives edits elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub code: Code,
    pub word: String,
    #[serde(default)]
    pub before: String,
    #[serde(default)]
    pub after: String,
}

impl Ignore {
    pub fn of(passage: &str, finding: &Finding) -> Self {
        /// How far from a finding its neighbours are looked for.
        const REACH: usize = 200;
        let Range { start, end } = finding.span;
        let before = Line::read(&passage[passage.floor_char_boundary(start.saturating_sub(REACH))..start]);
        let after = Line::read(&passage[end..passage.floor_char_boundary(end + REACH)]);
        let bare = |word: Option<shakkil_text::line::Unit<'_>>| -> String {
            word.iter().flat_map(|word| word.letters()).filter_map(|&letter| symbol::to_char(letter)).collect()
        };
        let (before, after) = (bare(before.words().next_back()), bare(after.words().next()));
        Self { code: finding.code, word: passage[start..end].into(), before, after }
    }
}
