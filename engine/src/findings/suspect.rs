//! `suspect-mark`: a typed mark that the context makes very unlikely.
//!
//! One pass with every mark hidden finds the suspects. Each is then judged again in a short window, with its
//! neighbours' marks shown.

use shakkil_text::convention::{in_context, joined};
use shakkil_text::line::{State, Unit};
use shakkil_text::render::{Marks, is_before_stop, meant};
use shakkil_text::spelling::{ending, is_left_alone};
use shakkil_text::style::{Convention, merge};
use shakkil_text::{Mark, Style};

use super::{corrected, malformed};
use crate::batch::Piece;
use crate::draft::Draft;
use crate::reader::{REACH, Reader};
use crate::search::{Candidate, search};
use crate::weigh::Scales;
use crate::{Code, Finding, Result, Scores, counting};

/// The units before and after a suspect that its second reading sees.
const WINDOW: [usize; 2] = [12, 6];

// The rest are logs of odds, fitted to swapped vowels in development text.
/// What the first pass must find against a word for it to be read again.
const SUSPECT: f32 = 1.5;
/// The cost of each changed mark after the first: a slip changes one.
const FURTHER_CHANGE: f32 = 3.0;
/// What both passes must find against an ending, and against a stem whose fix is a rare word.
const ENDING_BAR: f32 = 6.8;
const STEM_BAR: f32 = 12.5;
/// How far each level of the fix lowers a stem's bar.
const PER_LEVEL: f32 = 0.39;
/// How far the bar falls if the word as typed is not in the lexicon.
const UNKNOWN: f32 = 1.4;
/// How far it rises for a name, and for a final sukun: writers differ on both.
const NAME: f32 = 2.5;
const FINAL_SUKUN: f32 = 5.0;
/// How far below the best fix another is still offered.
const PLAUSIBLE: f32 = 5.0;
/// The first pass's share in the verdict.
const BLIND_SHARE: f32 = 0.15;

/// A word's typed marks, set against the other ways to read it.
struct Doubt {
    unit: usize,
    /// The log of the odds against the typed marks.
    odds: f32,
    /// Readings that contradict them, best first.
    rivals: Vec<Candidate>,
}

enum Verdict {
    Found(Finding),
    Suspect(Doubt),
}

pub fn find(reader: &Reader, drafts: &[Draft<'_>], style: &Style) -> Result<Vec<Vec<Finding>>> {
    let has_marks = |word: Unit<'_>| {
        !is_left_alone(word) && (word.is_marked() || word.places().iter().any(|place| place.state == State::Malformed))
    };
    let blind: Vec<_> = drafts.iter().map(|draft| draft.pieces(&[], has_marks)).collect();
    let verdicts = reader.network.run(&blind, Convention::Standard, |owner, _, word, scores| {
        has_marks(word).then(|| first_look(reader, drafts[owner].text, word, scores, style))?
    })?;

    let (mut findings, mut suspects) = (Vec::new(), Vec::new());
    for verdicts in verdicts {
        let (mut found, mut doubts) = (Vec::new(), Vec::new());
        for verdict in verdicts {
            match verdict {
                Verdict::Found(finding) => found.push(finding),
                Verdict::Suspect(doubt) => doubts.push(doubt),
            }
        }
        findings.push(found);
        suspects.push(doubts);
    }
    let windows = drafts
        .iter()
        .zip(&suspects)
        .map(|(draft, doubts)| doubts.iter().map(|doubt| window(draft, doubt.unit)).collect());
    let confirmed =
        reader.network.run(&windows.collect::<Vec<_>>(), Convention::Standard, |owner, piece, word, scores| {
            let at = suspects[owner]
                .binary_search_by_key(&piece.hidden.filter(|&unit| unit == word.index())?, |doubt| doubt.unit);
            judge(reader, drafts[owner].text, word, &suspects[owner][at.ok()?], scores, style)
        })?;
    findings.iter_mut().zip(confirmed).for_each(|(found, more)| found.extend(more));
    Ok(findings)
}

fn window<'a>(draft: &'a Draft<'_>, unit: usize) -> Piece<'a> {
    let count = draft.line.units().len();
    let units = unit.saturating_sub(WINDOW[0])..count.min(unit + 1 + WINDOW[1]);
    Piece { hidden: Some(unit), unfinished: units.end < count, ..Piece::new(&draft.line, &draft.hints, units) }
}

/// What the typed marks claim, leaving out every variant that is no fault: a sukun on a long vowel, a shadda of
/// assimilation, a sukun that joining would replace, and a pausal ending.
fn claimed(word: Unit<'_>) -> Marks {
    let mut claim = meant(word, word.typed());
    for (mark, standard) in claim.iter_mut().zip(in_context(word)) {
        *mark = standard.filter(|_| *mark != Mark::NONE).unwrap_or(*mark);
    }
    if let Some(last) = claim.last_mut().filter(|last| **last == Mark::SUKUN && is_before_stop(word)) {
        *last = Mark::NONE;
    }
    claim
}

fn first_look(reader: &Reader, passage: &str, word: Unit<'_>, scores: &[Scores], style: &Style) -> Option<Verdict> {
    let mut claim = claimed(word);
    if malformed::faults(word).next().is_some() {
        malformed::faults(word).for_each(|at| claim[at] = Mark::NONE);
        let readings = readings(&reader.scales(word, Convention::Standard), word, &claim, scores);
        return Some(Verdict::Found(malformed::finding(passage, word, &readings, style)));
    }
    if let Some(listed) = style.words.reading(word.letters()) {
        return merge(&claim, &joined(word, &listed)).is_none().then(|| {
            let marks: Marks = claim
                .iter()
                .zip(listed.iter())
                .map(|(&typed, &listed)| if listed.grows_into(typed) { typed } else { listed })
                .collect();
            let message = "The word list gives this word another reading.".into();
            let fix = vec![corrected(passage, word, &marks, style)];
            Verdict::Found(Finding::on(word, Code::Inconsistent, message, fix))
        });
    }
    // Nearly every word has the network's first choice on each letter.
    let is_best = |(mark, scores): (&Mark, &Scores)| {
        *mark == Mark::NONE || scores.iter().all(|&score| score <= scores[mark.class()])
    };
    if claim.iter().zip(scores).all(is_best) {
        return None;
    }
    doubt(reader, word, scores).filter(|doubt| doubt.odds > SUSPECT).map(Verdict::Suspect)
}

fn readings(scales: &Scales<'_>, word: Unit<'_>, given: &[Mark], scores: &[Scores]) -> Vec<Candidate> {
    let mut readings = search(word, given, scores, Convention::Standard, REACH);
    // Readings found under different marks are compared, so all are weighed against the same best letters.
    scales.weigh(&mut readings, &vec![Mark::NONE; given.len()], scores);
    readings
}

fn doubt(reader: &Reader, word: Unit<'_>, scores: &[Scores]) -> Option<Doubt> {
    let counted = counting::agree(&reader.lexicon, word, scores);
    let scores = counted.as_deref().unwrap_or(scores);
    let (scales, claim) = (reader.scales(word, Convention::Standard), claimed(word));
    let own = readings(&scales, word, &claim, scores)[0].score;
    let mut rivals = readings(&scales, word, &vec![Mark::NONE; claim.len()], scores);
    // The readings one mark away must be among them, however far they are from the best.
    for at in (0..claim.len()).filter(|&at| claim[at] != Mark::NONE) {
        let mut given = claim;
        given[at] = Mark::NONE;
        rivals.extend(readings(&scales, word, &given, scores).into_iter().take(3));
    }
    rivals.retain_mut(|rival| {
        let changes = contradictions(&claim, &rival.marks).count();
        rival.score -= FURTHER_CHANGE * (changes as f32 - 1.0);
        changes > 0
    });
    rivals.sort_by(|a, b| b.score.total_cmp(&a.score));
    Some(Doubt { unit: word.index(), odds: rivals.first()?.score - own, rivals })
}

fn contradictions(claim: &[Mark], reading: &[Mark]) -> impl Iterator<Item = usize> {
    (0..claim.len()).filter(|&at| !claim[at].grows_into(reading[at]))
}

fn judge(
    reader: &Reader,
    passage: &str,
    word: Unit<'_>,
    blind: &Doubt,
    scores: &[Scores],
    style: &Style,
) -> Option<Finding> {
    let shown = doubt(reader, word, scores)?;
    let (claim, best) = (claimed(word), shown.rivals[0].marks);
    let at = contradictions(&claim, &best).next()?;
    let in_ending = at >= ending(word.letters(), &best).min(ending(word.letters(), &claim));
    let scales = reader.scales(word, Convention::Standard);
    let known = |marks: &[Mark]| scales.with_stem(marks).map(|known| (known.level(), known.entry.name)).max();
    let (typed, fix) = (known(&readings(&scales, word, &claim, scores)[0].marks), known(&best));
    let allowances = [
        (typed.is_none(), -UNKNOWN),
        ([typed, fix].iter().flatten().any(|&(_, name)| name), NAME),
        (in_ending && [claim[at], best[at]].contains(&Mark::SUKUN), FINAL_SUKUN),
    ];
    let bar = if in_ending { ENDING_BAR } else { STEM_BAR - PER_LEVEL * fix.map_or(0.0, |(level, _)| level.into()) };
    let bar = allowances.iter().filter(|(applies, _)| *applies).fold(bar, |bar, (_, step)| bar + step);
    if BLIND_SHARE * blind.odds + (1.0 - BLIND_SHARE) * shown.odds < bar {
        return None;
    }
    let part = if in_ending { "The ending" } else { "The stem" };
    let place = if in_ending { String::new() } else { format!(" on letter {}", at + 1) };
    let message = format!(
        "{part} is in doubt: {} is typed{place}, where the context calls for {}.",
        claim[at].name(),
        best[at].name()
    );
    let plausible = shown.rivals.iter().filter(|rival| rival.score > shown.rivals[0].score - PLAUSIBLE);
    let fixes = plausible.map(|rival| corrected(passage, word, &rival.marks, style));
    Some(Finding::on(word, Code::SuspectMark, message, fixes.collect()))
}
