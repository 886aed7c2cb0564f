//! Beam search for one sentence. It sees only log-probabilities, and knows English subwords by their column in them.

use std::collections::{BTreeMap, HashMap};

use super::literals;
use super::vocabulary::{STOP, Source, UNKNOWN, Vocabulary};

/// A phrase of this many subwords may not be repeated more often than the source repeats itself.
const PHRASE: usize = 4;
/// What it costs, in log-probability, to repeat a subword of at least [`LONG_SUBWORD`] bytes more often than that.
const REPETITION: f32 = 1.0;
const LONG_SUBWORD: usize = 5;
/// Under constraint, less likely subwords than this are tried only if they copy a literal.
const PLAUSIBLE: f32 = -6.0;

/// The subwords that the decoder scores.
pub struct English {
    pub ids: Vec<i32>,
    texts: Vec<String>,
    columns: HashMap<String, usize>,
}

impl English {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let ids = vocabulary.english();
        let texts: Vec<String> = ids.iter().map(|&id| vocabulary.text(id)).collect();
        Self { columns: texts.iter().cloned().zip(0..).collect(), ids, texts }
    }

    /// The subwords that `text` begins with.
    fn openings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        text.char_indices().filter_map(|(at, c)| self.columns.get(&text[..at + c.len_utf8()]).copied())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hypothesis {
    pub text: String,
    /// Ends with [`STOP`] once it is complete.
    pub columns: Vec<usize>,
    pub log_probability: f32,
}

impl Hypothesis {
    pub fn mean_log_probability(&self) -> f32 {
        self.log_probability / self.columns.len().max(1) as f32
    }

    pub fn is_complete(&self) -> bool {
        self.columns.last() == Some(&(STOP as usize))
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    parent: usize,
    column: usize,
    log_probability: f32,
}

pub struct Beam<'a> {
    english: &'a English,
    width: usize,
    /// Literals that every finished hypothesis must hold.
    forced: &'a [String],
    /// How often a phrase may occur: as often as the source repeats itself.
    repeats: usize,
    steps_left: usize,
    live: Vec<Hypothesis>,
    pub finished: Vec<Hypothesis>,
}

impl<'a> Beam<'a> {
    pub fn new(english: &'a English, width: usize, source: &Source, forced: &'a [String]) -> Self {
        let ids = &source.ids;
        let repeats = ids.windows(2).map(|pair| ids.windows(2).filter(|other| *other == pair).count()).max();
        let steps_left = ids.len() * 3 / 2 + 10;
        let live = vec![Hypothesis::default()];
        Self { english, width, forced, repeats: repeats.unwrap_or(1), steps_left, live, finished: Vec::new() }
    }

    /// Takes a row of log-probabilities for each of the `width` hypotheses. Returns the parent and the column of each
    /// new one, or `None` when the search is over.
    pub fn advance(&mut self, scores: &[f32]) -> Option<Vec<(usize, usize)>> {
        let rows: Vec<&[f32]> = scores.chunks(self.english.ids.len()).take(self.live.len()).collect();
        let mut candidates = self.likeliest(&rows);
        if !self.forced.is_empty() {
            candidates = self.spread_over_progress(candidates, &rows);
        }
        let (mut live, mut chosen) = (Vec::new(), Vec::new());
        for (rank, candidate) in candidates.into_iter().enumerate() {
            if candidate.column == STOP as usize {
                self.finished.extend((rank < self.width).then(|| self.extended(candidate)));
            } else if live.len() < self.width {
                live.push(self.extended(candidate));
                chosen.push((candidate.parent, candidate.column));
            }
        }
        self.steps_left -= 1;
        let best = |all: &[Hypothesis]| all.iter().map(Hypothesis::mean_log_probability).fold(f32::MIN, f32::max);
        let settled = self.finished.len() >= self.width && best(&self.finished) >= best(&live);
        if settled || self.steps_left == 0 || live.is_empty() {
            if self.finished.is_empty() {
                self.finished = if live.is_empty() { std::mem::take(&mut self.live) } else { live };
            }
            return None;
        }
        self.live = live;
        // Every step has the same rows, whatever else is in the batch.
        chosen.resize(self.width, chosen[0]);
        Some(chosen)
    }

    fn extended(&self, candidate: Candidate) -> Hypothesis {
        let parent = &self.live[candidate.parent];
        Hypothesis {
            text: [&*parent.text, &self.english.texts[candidate.column]].concat(),
            columns: [&parent.columns[..], &[candidate.column]].concat(),
            log_probability: candidate.log_probability,
        }
    }

    /// The best allowed continuations, best first: enough to fill the beam even if every hypothesis stops.
    fn likeliest(&self, rows: &[&[f32]]) -> Vec<Candidate> {
        const BLOCK: usize = 64;
        let (mut best, most) = (Vec::<Candidate>::new(), 2 * self.width);
        for (parent, (row, hypothesis)) in rows.iter().zip(&self.live).enumerate() {
            let floor = |best: &[Candidate]| {
                best.get(most - 1).map_or(f32::MIN, |worst| worst.log_probability - hypothesis.log_probability)
            };
            for (start, block) in (0..).step_by(BLOCK).zip(row.chunks(BLOCK)) {
                // Without a branch, this compiles to vector instructions; few blocks pass it.
                let least = floor(&best);
                if !block.iter().fold(false, |any, &score| any | (score > least)) {
                    continue;
                }
                for (column, &score) in (start..).zip(block) {
                    if score > floor(&best) && self.allows(hypothesis, column) {
                        let log_probability = hypothesis.log_probability + score - self.penalty(hypothesis, column);
                        let rank = best.partition_point(|other| other.log_probability >= log_probability);
                        best.insert(rank, Candidate { parent, column, log_probability });
                        best.truncate(most);
                    }
                }
            }
        }
        best
    }

    fn penalty(&self, hypothesis: &Hypothesis, column: usize) -> f32 {
        let uses = hypothesis.columns.iter().filter(|&&used| used == column).count();
        if self.english.texts[column].len() >= LONG_SUBWORD && uses >= self.repeats { REPETITION } else { 0.0 }
    }

    fn allows(&self, hypothesis: &Hypothesis, column: usize) -> bool {
        let text = &self.english.texts[column];
        match self.english.ids[column] {
            STOP => !hypothesis.text.trim().is_empty() && literals::missing(&hypothesis.text, self.forced).count() == 0,
            ..=UNKNOWN => false,
            _ if text.ends_with(char::is_numeric) && !self.forced.is_empty() => self.copies_digit(hypothesis, text),
            _ => !self.repeats(hypothesis, column),
        }
    }

    /// Whether `column` would say a word twice running, or complete a phrase that the hypothesis has used up.
    fn repeats(&self, hypothesis: &Hypothesis, column: usize) -> bool {
        let columns = &hypothesis.columns;
        if self.repeats == 1 && columns.last() == Some(&column) && self.english.texts[column].len() >= LONG_SUBWORD {
            return true;
        }
        let Some(tail) = columns.len().checked_sub(PHRASE - 1).map(|start| &columns[start..]) else {
            return false;
        };
        let same = |phrase: &&[usize]| phrase[tail.len()] == column && phrase.starts_with(tail);
        columns.windows(PHRASE).filter(same).count() >= self.repeats
    }

    /// Whether the number that `digit` adds to is the start of one in a literal. Without this, a hypothesis could
    /// hold a wrong number beside the right one.
    fn copies_digit(&self, hypothesis: &Hypothesis, digit: &str) -> bool {
        let text = [&hypothesis.text, digit].concat();
        let begun = literals::numbers(&text).last().unwrap_or_default();
        let mut wanted = self.forced.iter().flat_map(|literal| literals::numbers(literal)).peekable();
        wanted.peek().is_none() || wanted.any(|number| number.starts_with(begun))
    }

    /// Adds the steps towards each missing literal, and shares the beam among the hypotheses at each stage of copying,
    /// so that the model decides where a literal goes (Post and Vilar 2018).
    fn spread_over_progress(&self, mut candidates: Vec<Candidate>, rows: &[&[f32]]) -> Vec<Candidate> {
        for (parent, (row, hypothesis)) in rows.iter().zip(&self.live).enumerate() {
            let allowed = (0..row.len()).filter(|&column| row[column] > PLAUSIBLE && self.allows(hypothesis, column));
            let mut columns: Vec<usize> = allowed.collect();
            for literal in literals::missing(&hypothesis.text, self.forced) {
                columns.extend(self.english.openings(&literal[literals::begun(&hypothesis.text, literal)..]));
                columns.extend(self.english.openings(&format!(" {literal}")));
            }
            let candidate =
                |column| Candidate { parent, column, log_probability: hypothesis.log_probability + row[column] };
            candidates.extend(columns.into_iter().map(candidate));
        }
        candidates.sort_by_key(|candidate| (candidate.parent, candidate.column));
        candidates.dedup_by_key(|candidate| (candidate.parent, candidate.column));
        candidates.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        let mut stages: BTreeMap<usize, usize> = BTreeMap::new();
        let mut turns: Vec<_> = (candidates.into_iter())
            .map(|candidate| {
                let left = self.left_to_copy(&self.extended(candidate).text);
                (*stages.entry(left).and_modify(|turn| *turn += 1).or_default(), left, candidate)
            })
            .collect();
        turns.sort_by_key(|&(turn, left, _)| (turn, left));
        turns.into_iter().map(|(.., candidate)| candidate).collect()
    }

    /// In bytes.
    fn left_to_copy(&self, text: &str) -> usize {
        let missing = literals::missing(text, self.forced);
        let begun = missing.clone().map(|literal| literals::begun(text, literal)).max();
        missing.map(str::len).sum::<usize>() - begun.unwrap_or(0)
    }
}
