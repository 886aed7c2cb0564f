//! Every finding that one passage can show by itself.

mod hamza;
mod malformed;
mod open;
mod suspect;

use shakkil_text::line::{State, Unit};
use shakkil_text::render::{Marks, meant, written};
use shakkil_text::spelling::is_complete;
use shakkil_text::style::Marking;
use shakkil_text::{Mark, Style};

use crate::draft::Draft;
use crate::reader::{Choices, Reader};
use crate::{Checks, Code, Finding, Result};

/// The most fixes that one finding offers.
pub const FIXES: usize = 4;

/// What is wrong with the marks that the writer has typed.
pub fn in_typed_marks(reader: &Reader, drafts: &[Draft<'_>], style: &Style) -> Result<Vec<Vec<Finding>>> {
    suspect::find(reader, drafts, style)
}

/// The rest of a passage's findings. A word gets one finding at most: the first of `typed`, a missing hamza, missing
/// marks and low confidence.
pub fn complete(
    reader: &Reader,
    draft: &Draft<'_>,
    mut typed: Vec<Finding>,
    choices: &Choices,
    style: &Style,
    checks: &Checks,
) -> Vec<Finding> {
    typed.extend(malformed::strays(draft));
    typed.extend(draft.line.words().filter_map(|word| hamza::find(&reader.lexicon, draft, word)));
    typed.extend(
        choices.iter().filter_map(|(unit, choices)| open::find(draft, draft.line.unit(*unit)?, choices, style, checks)),
    );
    typed.sort_by_key(|finding| finding.span.start);
    typed.dedup_by_key(|finding| finding.span.start);
    checks.filter(draft.text, &mut typed);
    typed
}

impl Finding {
    pub(crate) fn on(word: Unit<'_>, code: Code, message: String, mut suggestions: Vec<String>) -> Self {
        let mut seen = std::collections::HashSet::new();
        suggestions.retain(|suggestion| seen.insert(suggestion.clone()));
        suggestions.truncate(FIXES);
        Self { span: word.span(), code, message, suggestions, safe_fix: false }
    }
}

/// The word corrected to `reading`, and marked as fully or as lightly as the writer marked it.
pub fn corrected(passage: &str, word: Unit<'_>, reading: &[Mark], style: &Style) -> String {
    let (typed, given) = (word.typed(), meant(word, word.typed()));
    let was_marked =
        |at: usize| typed[at] != Mark::NONE || given[at] != Mark::NONE || word.places()[at].state == State::Malformed;
    // A mark on an alif may stand for the letter before it.
    let holds = |at: usize| {
        given[at].grows_into(reading[at])
            && (typed[at] == given[at] || at == 0 || given[at - 1].grows_into(reading[at - 1]))
    };
    let kept: Marks = (0..typed.len()).map(|at| if holds(at) { typed[at] } else { Mark::NONE }).collect();
    let in_full = Style { marking: Marking::All, fathatan: style.fathatan, ..Style::default() };
    let mut marks = written(word, &kept, reading, &in_full);
    if !is_complete(word, &given, shakkil_text::style::Convention::Corpus) {
        for at in 0..marks.len() {
            let moved = marks[at] != reading[at] && reading[at] == Mark::NONE && at > 0 && was_marked(at - 1);
            marks[at] =
                if was_marked(at) && (!holds(at) || kept[at] == Mark::NONE) || moved { marks[at] } else { kept[at] };
        }
    }
    word.spell(passage, &marks, style.order)
}
