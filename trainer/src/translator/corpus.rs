//! Reads pairs, gives their Arabic its marks, and learns their subwords.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use shakkil_engine::translate::Sentence;
use shakkil_engine::translate::vocabulary::{Marking, Vocabulary};
use shakkil_engine::{Engine, Job, Options};
use shakkil_text::{Style, edit};
use tokenizers::models::TrainerWrapper;
use tokenizers::models::bpe::BpeTrainer;
use tokenizers::{AddedToken, Tokenizer};

use crate::data;
use crate::train::Checkpoint;

/// The subwords of the shipped translator, and of any checkpoint that carries none of its own.
const TOKENIZER: &str = include_str!("../../../models/tokenizer.json");
/// The key of a checkpoint's own vocabulary.
pub const ASSET: &str = "vocabulary";

pub struct Pair {
    pub arabic: Sentence,
    pub english: String,
    pub weight: f64,
}

/// A pair as its file has it.
pub struct Line {
    pub arabic: String,
    pub english: String,
    pub weight: f64,
}

/// How often to draw each source of pairs. A name that ends in `*` stands for all that begin so, and the longest
/// name that fits counts. Any other source has weight 1.
pub type Sources = BTreeMap<String, f64>;

/// Reads `[source] Arabic English` columns, without the sources of weight 0.
pub fn read(path: &Path, sources: &Sources) -> Result<Vec<Line>> {
    let weight = |source: &str| {
        let fits = |name: &str| name.strip_suffix('*').map_or(name == source, |start| source.starts_with(start));
        sources
            .iter()
            .filter(|(name, _)| fits(name))
            .max_by_key(|(name, _)| name.len())
            .map_or(1.0, |(_, &weight)| weight)
    };
    let mut lines = Vec::new();
    data::for_each_pair(path, |source, arabic, english| {
        lines.push(Line { arabic: arabic.into(), english: english.into(), weight: weight(source) });
    })?;
    Ok(lines.into_iter().filter(|line| line.weight > 0.0).collect())
}

/// Adds the marks with the shipped diacritizer, as `shakkil translate` does.
pub fn diacritize(lines: &mut [Line], marking: Marking) -> Result<()> {
    if marking == Marking::None {
        return Ok(());
    }
    let threads = std::num::NonZeroUsize::new(tch::get_num_threads() as usize);
    let engine = Engine::new(&Options { job: Job::Bulk, threads, ..Options::default() })?;
    let bar = indicatif::ProgressBar::new(lines.len() as u64);
    for lines in lines.chunks_mut(4096) {
        let edits =
            engine.diacritize(&lines.iter().map(|line| &*line.arabic).collect::<Vec<_>>(), &Style::default())?;
        lines.iter_mut().zip(edits).for_each(|(line, edits)| line.arabic = edit::apply(&line.arabic, &edits));
        bar.inc(lines.len() as u64);
    }
    bar.finish_and_clear();
    Ok(())
}

pub fn pairs(lines: Vec<Line>) -> Vec<Pair> {
    let pair = |Line { arabic, english, weight }| Pair { arabic: Sentence::read(&arabic), english, weight };
    lines.into_par_iter().map(pair).collect()
}

fn shipped_tokenizer() -> Tokenizer {
    TOKENIZER.parse().expect("models/tokenizer.json is a tokenizer")
}

pub fn shipped_vocabulary(marking: Marking) -> Vocabulary {
    Vocabulary::new(shipped_tokenizer(), marking, [])
}

pub fn vocabulary_of(checkpoint: &Checkpoint, marking: Marking) -> Result<Vocabulary> {
    let own = checkpoint.assets.get(ASSET).map(|json| Vocabulary::parse(json.as_bytes()));
    own.unwrap_or_else(|| Ok(shipped_vocabulary(marking))).context("the checkpoint's vocabulary is damaged")
}

/// Byte-pair encoding over both sides, without marks. The two scripts share no merge.
pub fn learn_vocabulary(pairs: &[Pair], subwords: usize, marking: Marking) -> Result<Vocabulary> {
    // It splits words and digits as the shipped one does; training replaces its subwords.
    let mut tokenizer = shipped_tokenizer();
    let special = ["<pad>", "<s>", "</s>", "<unk>"].map(|token| AddedToken::from(token, true));
    let trainer = BpeTrainer::builder().vocab_size(subwords).special_tokens(special.into()).show_progress(false);
    let trainer = trainer.initial_alphabet(('!'..='~').collect()).limit_alphabet(200).build();
    let texts = pairs.iter().flat_map(|pair| [&pair.arabic.text, &pair.english]);
    tokenizer.train(&mut TrainerWrapper::from(trainer), texts).map_err(|error| anyhow!(error))?;
    Ok(Vocabulary::new(tokenizer, marking, pairs.iter().map(|pair| &pair.arabic)))
}
