//! What holds across a document or a book's files: `inconsistent` findings, and the writer's own readings of names.

use std::collections::HashMap;

use shakkil_text::convention::joined;
use shakkil_text::line::Unit;
use shakkil_text::particles::fronts;
use shakkil_text::render::{Marks, meant, written};
use shakkil_text::spelling::ending;
use shakkil_text::style::Fathatan;
use shakkil_text::{Line, Mark, Style};

use crate::findings::corrected;
use crate::usage::{SHOWN, Topic, Usage};
use crate::{Analysis, Checks, Code, Finding, Reading, Readings};

/// A tally of the choices made in a set of passages.
#[derive(Clone, Debug, Default)]
pub struct Book {
    /// For each topic, its choices with their counts, commonest first.
    tallies: HashMap<Topic, Vec<(Marks, u32)>>,
}

impl Book {
    /// Counts a passage. True if that may change the findings of other passages.
    pub fn add(&mut self, analysis: &Analysis) -> bool {
        analysis.usages.iter().filter(|usage| self.count(usage, 1)).count() > 0
    }

    /// Undoes [`Book::add`]. True if that may change the findings of other passages.
    pub fn remove(&mut self, analysis: &Analysis) -> bool {
        analysis.usages.iter().filter(|usage| self.count(usage, -1)).count() > 0
    }

    fn count(&mut self, usage: &Usage, step: i32) -> bool {
        let leaders =
            |tally: &[(Marks, u32)]| tally.iter().filter(|it| it.1 == tally[0].1).map(|it| it.0).collect::<Vec<_>>();
        let tally = self.tallies.entry(usage.topic.clone()).or_default();
        let before = leaders(tally);
        match tally.iter_mut().find(|(choice, _)| *choice == usage.choice) {
            Some((_, count)) => *count = count.saturating_add_signed(step),
            None => tally.push((usage.choice, step.max(0).unsigned_abs())),
        }
        tally.retain(|&(_, count)| count > 0);
        tally.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        if tally.is_empty() {
            self.tallies.remove(&usage.topic);
            return false;
        }
        !before.is_empty() && before != leaders(tally)
    }

    /// The other choices that the book makes at least as often as this one. In a tie of habits, the style's wins.
    fn rivals(&self, usage: &Usage, style: &Style) -> Vec<Marks> {
        let tally = self.tallies.get(&usage.topic).map_or(&[][..], Vec::as_slice);
        let favoured = match usage.topic {
            Topic::Fathatan => (usage.choice[0] == SHOWN) == (style.fathatan == Fathatan::OnAlif),
            Topic::HelpingVowel => usage.choice[0] == SHOWN,
            Topic::Name(_) => false,
        };
        let own = tally.iter().find(|(choice, _)| *choice == usage.choice).map_or(0, |it| it.1) + u32::from(favoured);
        tally.iter().filter(|&&(choice, count)| choice != usage.choice && count >= own).map(|it| it.0).collect()
    }

    /// Where a counted passage departs from the rest.
    pub fn findings(&self, passage: &str, analysis: &Analysis, style: &Style, checks: &Checks) -> Vec<Finding> {
        let line = std::cell::LazyCell::new(|| Line::read(passage));
        let finding = |usage: &Usage| {
            let rivals = Some(self.rivals(usage, style)).filter(|rivals| !rivals.is_empty())?;
            let word = line.unit(usage.unit as usize)?;
            let is_listed = matches!(usage.topic, Topic::Name(_)) && style.words.reading(word.letters()).is_some();
            let has_another =
                analysis.findings.binary_search_by_key(&word.span().start, |finding| finding.span.start).is_ok();
            (!is_listed && (!has_another || matches!(usage.topic, Topic::Name(_))))
                .then(|| departure(passage, word, &usage.topic, &rivals, style))
        };
        let mut findings = analysis.usages.iter().filter_map(finding).collect();
        checks.filter(passage, &mut findings);
        findings
    }

    /// Puts first the reading that the writer has given this name elsewhere.
    pub fn prefer(&self, passage: &str, readings: &mut Readings, style: &Style) {
        let Some(best) = readings.readings.first().map(|best| Line::read(&best.text)) else { return };
        let text = &passage[readings.span.clone()];
        let line = Line::read(text);
        let Some((word, best)) = line.unit(0).zip(best.unit(0)) else { return };
        let own = fronts(word.letters()).into_iter().find_map(|front| {
            let choice = self.tallies.get(&Topic::Name(word.letters()[front.length()..].into()))?[0].0;
            Some(with_ending(front.join(word.letters(), &choice), best))
        });
        let agrees =
            |own: &Marks| meant(word, word.typed()).iter().zip(own.iter()).all(|(typed, &own)| typed.grows_into(own));
        let Some(own) = own.filter(agrees) else { return };
        let in_full = Style { fathatan: style.fathatan, ..Style::default() };
        let text = word.spell(text, &written(word, word.typed(), &own, &in_full), style.order);
        let offered = readings.readings.iter().position(|reading| reading.text == text);
        let reading = offered.map_or(Reading { text, probability: 0.0 }, |at| readings.readings.remove(at));
        readings.readings.insert(0, reading);
    }
}

/// `stem` with the ending that `word` has.
fn with_ending(mut stem: Marks, word: Unit<'_>) -> Marks {
    let given = meant(word, word.typed());
    let end = ending(word.letters(), &given);
    if end < stem.len() {
        stem[end] = stem[end].with_vowel(given[end].vowel());
    }
    stem
}

fn departure(passage: &str, word: Unit<'_>, topic: &Topic, rivals: &[Marks], style: &Style) -> Finding {
    let (mut marks, last) = (meant(word, word.typed()), word.letters().len() - 1);
    let shown = rivals[0][0] == SHOWN;
    let message = match topic {
        Topic::Name(name) => {
            let start = marks.len() - name.len();
            let front = fronts(word.letters()).into_iter().find(|front| front.length() == start);
            let fixes = front
                .iter()
                .flat_map(|front| rivals.iter().map(|rival| with_ending(front.join(word.letters(), rival), word)));
            let fixes = fixes.map(|marks| corrected(passage, word, &marks, style)).collect();
            return Finding::on(word, Code::Inconsistent, "This name is vowelled another way elsewhere.".into(), fixes);
        }
        Topic::Fathatan if shown => {
            (marks[last - 1], marks[last]) = (marks[last - 1].with_vowel(Mark::NONE), Mark::FATHATAN);
            "Elsewhere fathatan stands on its alif; here it stands before it."
        }
        Topic::Fathatan => "Elsewhere fathatan stands before its alif; here it stands on it.",
        Topic::HelpingVowel => {
            marks[last] = Mark::SUKUN;
            if shown {
                marks = joined(word, &marks);
                "Elsewhere this word takes a helping vowel before the article; here it keeps its sukun."
            } else {
                "Elsewhere this word keeps its sukun before the article; here it takes a helping vowel."
            }
        }
    };
    let fix = vec![word.spell(passage, &marks, style.order)];
    Finding { safe_fix: true, ..Finding::on(word, Code::Inconsistent, message.into(), fix) }
}
