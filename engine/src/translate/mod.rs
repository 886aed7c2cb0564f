//! Arabic to English: whole sentences by a network that reads the marks, single words by a glossary.

pub mod glossary;
mod literals;
pub mod network;
mod request;
mod search;
mod sentence;
pub mod vocabulary;

pub use glossary::Glossary;
use rayon::prelude::*;
pub use sentence::Sentence;
use shakkil_text::sentence::sentences;

use self::network::{Network, Next};
use self::request::{LONGEST_SOURCE, Request};
use self::search::{Beam, English, Hypothesis};
use self::vocabulary::{START, Vocabulary};
use crate::runtime::{Runtime, checksum};
use crate::{Error, Result, Translation};

/// The name of the vocabulary's file, and the decoder's metadata key for its [`checksum`].
pub const VOCABULARY: &str = "translator.vocabulary";
/// The decoder's metadata key for whether a sentence's sums are the same in any batch: `true` for int8 on the CPU.
pub const EXACT_BATCHES: &str = "exact batches";
/// The decoder's positions end here.
pub const LONGEST_TRANSLATION: usize = 256;
/// The most characters in one passage, not counting marks.
pub const LONGEST_PASSAGE: usize = 50_000;

/// A sentence of more words and symbols is translated in parts.
const LONGEST_SENTENCE: usize = 60;
const BEAM: usize = 6;
/// Under constraint the beam is shared among the stages of copying.
const FORCED_BEAM: usize = 10;
/// Hypotheses are ranked by their log-probability over this power of their length.
const LENGTH_POWER: f32 = 0.8;
/// Below this mean log-probability a translation is unsure.
const UNSURE: f32 = -0.45;
/// Sources are padded to a multiple of this, which depends on nothing but themselves.
const LENGTH_STEP: usize = 4;
/// The most source subwords and the most sentences in one batch. Each takes a few megabytes.
const BATCH: usize = 160;
const BATCH_SENTENCES: usize = 8;

pub struct Translator {
    vocabulary: Vocabulary,
    english: English,
    network: Network,
    pool: rayon::ThreadPool,
}

impl Translator {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let (network, file) = (Network::load(runtime)?, runtime.file(VOCABULARY)?);
        if network.metadata(VOCABULARY) != Some(&checksum(&file)) {
            return Err(runtime.refuse(VOCABULARY, "not the vocabulary that the translator was exported with"));
        }
        let vocabulary = Vocabulary::parse(&file).map_err(|error| runtime.refuse(VOCABULARY, error))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(runtime.threads()).build();
        let pool = pool.map_err(|error| Error::Limit(format!("cannot start the translator's threads: {error}")))?;
        Ok(Self { english: English::new(&vocabulary), vocabulary, network, pool })
    }

    /// Refuses a passage that is too long to translate. It is quick, so call it before diacritizing.
    pub fn check_length(passage: &str) -> Result<()> {
        match passage.chars().filter(|&c| !shakkil_text::is_mark(c)).nth(LONGEST_PASSAGE) {
            Some(_) => Err(Error::Limit(format!("a line to translate may have at most {LONGEST_PASSAGE} characters"))),
            None => Ok(()),
        }
    }

    /// Each of `passages`, which already have their marks, in English.
    pub fn translate(&self, passages: &[&str]) -> Result<Vec<Translation>> {
        passages.iter().try_for_each(|passage| Self::check_length(passage))?;
        let parts = |passage: &&str| -> Vec<Part> {
            sentences(passage).into_iter().flat_map(|span| self.parts(&passage[span], LONGEST_SENTENCE)).collect()
        };
        let parts: Vec<Vec<Part>> = passages.iter().map(parts).collect();
        let requests: Vec<&Request> = parts.iter().flatten().filter_map(Part::request).collect();
        let mut found = self.answer(&requests)?.into_iter();
        let join = |parts: &Vec<Part>| {
            let mut whole = Translation { text: String::new(), unsure: false };
            for part in parts {
                let opens_sentence =
                    whole.text.is_empty() || whole.text.trim_end_matches('"').ends_with(['.', '?', '!']);
                whole.text += if whole.text.is_empty() { "" } else { " " };
                match part {
                    Part::Kept(text) => whole.text += text,
                    Part::Asked(request) => {
                        let best = choose(request, found.next().expect("one search for each request"));
                        whole.text += &request.complete(&best.text, opens_sentence);
                        whole.unsure |= best.mean_log_probability() < UNSURE
                            || !best.is_complete()
                            || !request.is_met_by(&best.text);
                    }
                }
            }
            whole
        };
        Ok(parts.iter().map(join).collect())
    }

    fn parts(&self, sentence: &str, longest: usize) -> Vec<Part> {
        let part = |sentence: Sentence| {
            let request = sentence.is_arabic().then(|| Request::new(&sentence, &self.vocabulary));
            match request {
                Some(request) if request.source.ids.len() <= LONGEST_SOURCE => Some(Part::Asked(request)),
                // Words of many subwords need shorter parts. One that is too long alone is no Arabic word.
                Some(_) if longest > 1 => None,
                _ => Some(Part::Kept(sentence.text)),
            }
        };
        let parts: Option<Vec<Part>> = Sentence::split(sentence, longest).into_iter().map(part).collect();
        parts.unwrap_or_else(|| self.parts(sentence, longest / 2))
    }

    /// Searches freely, and then again under constraint for the few sentences that lost a literal.
    fn answer(&self, requests: &[&Request]) -> Result<Vec<Vec<Hypothesis>>> {
        let mut found = self.search(requests, BEAM, false)?;
        let lost = |&at: &usize| !found[at].iter().any(|hypothesis| requests[at].is_met_by(&hypothesis.text));
        let again: Vec<usize> = (0..requests.len()).filter(lost).collect();
        let forced = self.search(&again.iter().map(|&at| requests[at]).collect::<Vec<_>>(), FORCED_BEAM, true)?;
        for (at, hypotheses) in again.into_iter().zip(forced) {
            found[at].extend(hypotheses.into_iter().filter(|hypothesis| requests[at].is_met_by(&hypothesis.text)));
        }
        Ok(found)
    }

    fn search(&self, requests: &[&Request], width: usize, forced: bool) -> Result<Vec<Vec<Hypothesis>>> {
        let length = |at: usize| requests[at].source.ids.len().next_multiple_of(LENGTH_STEP);
        let mut order: Vec<usize> = (0..requests.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(length(at)));
        // Where sums depend on the shape of the batch, each sentence is alone in its own.
        let budget = if self.network.metadata(EXACT_BATCHES) == Some("true") { BATCH } else { 0 };
        let alike = order.chunk_by(|&a, &b| length(a) == length(b));
        let batches: Vec<&[usize]> =
            alike.flat_map(|alike| alike.chunks((budget / length(alike[0])).clamp(1, BATCH_SENTENCES))).collect();
        let decode = |batch: &&[usize]| {
            self.decode(&batch.iter().map(|&at| requests[at]).collect::<Vec<_>>(), length(batch[0]), width, forced)
        };
        let decoded =
            self.pool.install(|| batches.par_iter().with_max_len(1).map(decode).collect::<Result<Vec<_>>>())?;
        let mut found = vec![Vec::new(); requests.len()];
        order.iter().zip(decoded.into_iter().flatten()).for_each(|(&at, hypotheses)| found[at] = hypotheses);
        Ok(found)
    }

    fn decode(&self, batch: &[&Request], length: usize, width: usize, forced: bool) -> Result<Vec<Vec<Hypothesis>>> {
        let mut decoding =
            self.network.encode(&batch.iter().map(|request| &request.source).collect::<Vec<_>>(), length)?;
        let mut beams: Vec<Beam<'_>> = (batch.iter())
            .map(|request| {
                Beam::new(&self.english, width, &request.source, if forced { &request.literals } else { &[] })
            })
            .collect();
        let (mut live, mut tokens): (Vec<&mut Beam<'_>>, _) =
            (beams.iter_mut().collect(), vec![START; batch.len() * width]);
        while !live.is_empty() {
            let choose = |scores: &[f32]| {
                let (mut next, mut blocks) =
                    (Next::default(), scores.chunks(width * self.english.ids.len()).enumerate());
                live.retain_mut(|beam| {
                    let chosen = blocks.next().and_then(|(at, scores)| Some((at, beam.advance(scores)?)));
                    let Some((at, chosen)) = chosen else { return false };
                    next.sentences.push(at);
                    next.parents.extend(chosen.iter().map(|(parent, _)| at * width + parent));
                    next.tokens.extend(chosen.iter().map(|&(_, column)| self.english.ids[column]));
                    true
                });
                next
            };
            tokens = self.network.step(&mut decoding, tokens, choose)?.tokens;
        }
        Ok(beams.into_iter().map(|beam| beam.finished).collect())
    }
}

enum Part {
    Asked(Request),
    /// Text without Arabic stays as it is.
    Kept(String),
}

impl Part {
    fn request(&self) -> Option<&Request> {
        if let Self::Asked(request) = self { Some(request) } else { None }
    }
}

/// The best hypothesis, among those that have every literal if any does.
fn choose(request: &Request, hypotheses: Vec<Hypothesis>) -> Hypothesis {
    let merit =
        |hypothesis: &Hypothesis| hypothesis.log_probability / (hypothesis.columns.len() as f32).powf(LENGTH_POWER);
    let is_met = |hypothesis: &Hypothesis| request.is_met_by(&hypothesis.text);
    hypotheses
        .into_iter()
        .max_by(|a, b| is_met(a).cmp(&is_met(b)).then(merit(a).total_cmp(&merit(b))))
        .unwrap_or_default()
}
