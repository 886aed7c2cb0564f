//! A second opinion on each reading, from tags alone: a log-linear model of the next tag given those before it.
//!
//! It knows agreement and government but hardly any words, so unlike the network it is no worse on modern text.

use crate::diacritizer::morphology::{Case, Kind, State, Tag, hash};

const BITS: u32 = 23;
const FEATURES: usize = 22;
const RATE: f32 = 0.08;

/// What is remembered of the sentence so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct History {
    last: [Tag; 2],
    /// The latest nouns and adjectives, newest first.
    nominals: [Tag; 4],
    /// The latest verb or particle, which may still lack its subject or object.
    governor: Tag,
    /// Whether a nominative and an accusative have followed it.
    filled: [bool; 2],
}

impl History {
    pub fn then(mut self, tag: Tag) -> Self {
        self.last = [tag, self.last[0]];
        if tag.kind.is_nominal() {
            self.nominals.rotate_right(1);
            self.nominals[0] = tag;
            self.filled[0] |= tag.case == Some(Case::Nominative);
            self.filled[1] |= tag.case == Some(Case::Accusative);
        } else if tag.kind.is_verb()
            || tag.kind == Kind::Particle
                && !self.last[1].kind.is_verb()
                && self.last[1].kind != Kind::Preposition
                && self.last[1].state != State::Construct
        {
            (self.governor, self.filled) = (tag, [false; 2]);
        }
        self
    }
}

/// What can be seen of a unit before it is read.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    /// A hash of its letters.
    pub spelling: u64,
    /// A hash of the kinds of word that it could be.
    pub class: u64,
}

impl Outline {
    pub fn new(spelling: u64, tags: impl Iterator<Item = Tag>) -> Self {
        let class = tags.fold(0, |class, tag| {
            let joined = [tag.conjunction, tag.preposition].iter().fold(0, |bits, &flag| 2 * bits + u64::from(flag));
            let symbol = if tag.kind == Kind::Symbol { u64::from(tag.stem) << 48 } else { 0 };
            class | symbol | 1 << tag.kind as u64 | 1 << (12 + joined) | u64::from(tag.state == State::Article) << 16
        });
        Self { spelling, class }
    }
}

fn features(history: &History, tag: Tag, [next, later]: [Outline; 2]) -> [usize; FEATURES] {
    let role = |tag: Tag| {
        let closed = matches!(tag.kind, Kind::Symbol | Kind::Particle).then_some(tag.stem);
        hash((tag.kind, tag.case, tag.state, tag.preposition, tag.conjunction, tag.passive, closed))
    };
    let whole = |tag: Tag| (role(tag), tag.form, tag.intransitive);
    let ([last, before], governor, filled) = (history.last, history.governor, history.filled);
    let (this, ending) = (role(tag), (tag.kind.is_nominal(), tag.case, tag.conjunction, tag.preposition));
    let agreement = |at: usize| {
        let other = history.nominals[at];
        let between = history.nominals[..at].iter().fold(0, |states, tag| 4 * states + tag.state as u8);
        let same = (tag.case == other.case, tag.form, other.form);
        hash((
            at,
            tag.kind,
            tag.state,
            tag.conjunction,
            tag.preposition,
            other.kind,
            other.state,
            same,
            between,
            last.kind.is_nominal(),
        ))
    };
    let matches =
        history.nominals.map(|other| (tag.case == other.case, tag.form == other.form, other.kind == Kind::Adjective));
    let hashes = [
        hash(whole(tag)),
        hash((this, role(last))),
        hash((whole(tag), whole(last))),
        hash((this, role(last), role(before))),
        hash((ending, last.kind, last.state)),
        hash((this, last.stem, last.state)),
        hash((tag.stem, tag.kind, tag.form)),
        hash((tag.stem, this)),
        hash((tag.stem, tag.state, tag.case == last.case, last.kind.is_nominal(), last.state)),
        hash((this, next.class)),
        hash((tag.kind, tag.state, next.class, later.class)),
        hash((tag.kind, tag.state, tag.passive, next.spelling)),
        hash((tag.stem, tag.kind, tag.state, next.class)),
        hash((this, next.class, last.kind, last.state)),
        hash((ending, governor.stem, filled, last.state == State::Construct)),
        hash((ending, tag.state, tag.form, whole(governor), filled, last.kind)),
        hash((ending, tag.stem, governor.kind, filled)),
        hash((ending, tag.kind, tag.state, matches, last.kind.is_nominal())),
        agreement(0),
        agreement(1),
        agreement(2),
        agreement(3),
    ];
    let mut template = 0;
    hashes.map(|value| {
        template += 1;
        (hash((template, value)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize
    })
}

pub struct Syntax {
    weights: Vec<f32>,
    /// AdaGrad's sums of squared gradients.
    squares: Vec<f32>,
}

impl Default for Syntax {
    fn default() -> Self {
        Self { weights: vec![0.0; 1 << BITS], squares: vec![0.3; 1 << BITS] }
    }
}

impl Syntax {
    /// How well `tag` fits, give or take a constant for its place.
    pub fn score(&self, history: &History, tag: Tag, ahead: [Outline; 2]) -> f32 {
        features(history, tag, ahead).iter().map(|&at| self.weights[at]).sum()
    }

    /// One step towards the `options` that are marked as right. Returns the likeliest of those.
    pub fn learn(&mut self, history: &History, options: &[(Tag, bool)], ahead: [Outline; 2]) -> Option<Tag> {
        let scores: Vec<f32> = options.iter().map(|&(tag, _)| self.score(history, tag, ahead)).collect();
        let right = || (0..options.len()).filter(|&at| options[at].1);
        let best = right().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
        let (all, wanted) = (log_sum(scores.iter().copied()), log_sum(right().map(|at| scores[at])));
        for (&(tag, is_right), score) in options.iter().zip(&scores) {
            let gradient = if is_right { (score - wanted).exp() } else { 0.0 } - (score - all).exp();
            if gradient.abs() > 1e-3 {
                for at in features(history, tag, ahead) {
                    self.squares[at] += gradient * gradient;
                    self.weights[at] += RATE * gradient / self.squares[at].sqrt();
                }
            }
        }
        Some(options[best].0)
    }
}

/// The log of the sum of the exponentials.
pub fn log_sum(scores: impl Iterator<Item = f32> + Clone) -> f32 {
    let most = scores.clone().fold(f32::NEG_INFINITY, f32::max);
    most + scores.map(|score| (score - most).exp()).sum::<f32>().ln()
}
