//! Runs the diacritizer's network over many pieces, on as many threads as they are worth.

use rayon::prelude::*;
use shakkil_text::Mark;
use shakkil_text::line::Unit;
use shakkil_text::style::Convention;

use crate::batch::{Layout, Piece, score};
use crate::characters::Characters;
use crate::runtime::{Graph, Runtime};
use crate::{Error, Result};

/// One letter's logit for each class of marks.
pub type Scores = [f32; Mark::CLASSES];

/// Fewer letters than this stay on the calling thread, so they never queue behind a book.
const WORTH_SHARING: usize = 4096;

pub struct Network {
    graph: Graph,
    /// Set if the model is one of the paper's, which read characters and take no hints.
    characters: Option<Characters>,
    runtime: Runtime,
    pool: rayon::ThreadPool,
}

impl Network {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(runtime.threads()).build();
        let pool = pool.map_err(|error| Error::Limit(format!("cannot start threads: {error}")))?;
        let graph = runtime.graph("diacritizer")?;
        Ok(Self { characters: Characters::of(&graph)?, graph, runtime: runtime.clone(), pool })
    }

    /// Maps `items`, which hold about so many `letters`, in order.
    pub fn map<I: Send, T: Send>(&self, items: Vec<I>, letters: usize, each: impl Fn(I) -> T + Sync + Send) -> Vec<T> {
        if letters < WORTH_SHARING || self.runtime.threads() == 1 {
            items.into_iter().map(each).collect()
        } else {
            self.pool.install(|| items.into_par_iter().with_max_len(1).map(each).collect())
        }
    }

    /// Runs each passage's pieces. For each passage, in order, what `then` makes of its index, a piece, a word of
    /// that piece and the word's scores.
    pub fn run<T: Send>(
        &self,
        passages: &[Vec<Piece<'_>>],
        convention: Convention,
        then: impl Fn(usize, &Piece<'_>, Unit<'_>, &[Scores]) -> Option<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let device = self.runtime.device();
        let placed = |(owner, pieces): (usize, &Vec<Piece<'_>>)| {
            pieces.iter().enumerate().map(|(at, piece)| (Layout::of(piece, device), owner, at)).collect::<Vec<_>>()
        };
        let mut order: Vec<(Layout, usize, usize)> = passages.iter().enumerate().flat_map(placed).collect();
        order.sort_unstable_by(|a, b| b.cmp(a));
        let batches = order.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(same[0].0.rows)).collect();
        let letters = passages.iter().flatten().map(|piece| piece.symbols().len()).sum();
        let done = self.map(batches, letters, |batch| -> Result<Vec<_>> {
            let pieces: Vec<&Piece<'_>> = batch.iter().map(|&(_, owner, at)| &passages[owner][at]).collect();
            let scores = self.score(&pieces, batch[0].0, convention)?;
            let results = batch.iter().zip(pieces).zip(scores).map(|((&(_, owner, at), piece), scores)| {
                let first = piece.symbols().start;
                let own = |word: Unit<'_>| &scores[word.range().start - first..word.range().end - first];
                let words = piece.units().filter(Unit::is_word);
                (owner, at, words.filter_map(|word| then(owner, piece, word, own(word))).collect::<Vec<T>>())
            });
            Ok(results.collect())
        });
        let mut done: Vec<_> = done.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        done.sort_unstable_by_key(|&(owner, at, _)| (owner, at));
        let mut results: Vec<Vec<T>> = passages.iter().map(|_| Vec::new()).collect();
        done.into_iter().for_each(|(owner, _, words)| results[owner].extend(words));
        Ok(results)
    }

    fn score(&self, pieces: &[&Piece<'_>], layout: Layout, convention: Convention) -> Result<Vec<Vec<Scores>>> {
        if let Some(characters) = &self.characters {
            return pieces
                .iter()
                .map(|piece| characters.scores(&self.graph, piece.line, piece.units.clone()))
                .collect();
        }
        self.graph.run(|session, device| {
            if Layout::of(pieces[0], device) == layout {
                return score(session, pieces, layout, convention);
            }
            // The GPU has failed since the batch was laid out.
            let alone = pieces.iter().map(|&piece| score(session, &[piece], Layout::of(piece, device), convention));
            Ok(alone.collect::<ort::Result<Vec<_>>>()?.into_iter().flatten().collect())
        })
    }
}
