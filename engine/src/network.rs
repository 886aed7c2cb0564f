//! Runs the diacritizer's network over pieces of lines.

use std::ops::Range;

use ort::session::Session;
use ort::value::TensorRef;
use rayon::prelude::*;
use shakkil_text::features::{Batch, PIECE};
use shakkil_text::line::{LONGEST_WORD, Unit};
use shakkil_text::style::Convention;
use shakkil_text::{Line, Mark, symbol};

use crate::runtime::{Graph, Runtime};
use crate::{Device, Result};

/// One letter's logit for each class.
pub type Scores = [f32; Mark::CLASSES];

/// A run of a line's units that the network reads at once.
pub struct Piece<'a> {
    pub line: &'a Line,
    /// The marks that the network is shown, one for each symbol of the line.
    pub hints: &'a [Mark],
    pub units: Range<usize>,
    /// Whether the sentence goes on past the last unit.
    pub unfinished: bool,
}

impl<'a> Piece<'a> {
    /// Its words, each with its own part of the piece's `scores`.
    pub fn words<'s>(&self, scores: &'s [Scores]) -> impl Iterator<Item = (Unit<'a>, &'s [Scores])> {
        let first = self.symbols().start;
        let words = self.units.clone().filter_map(|unit| self.line.unit(unit)).filter(Unit::is_word);
        words.map(move |word| (word, &scores[word.range().start - first..word.range().end - first]))
    }

    pub fn symbols(&self) -> Range<usize> {
        self.line.symbols_of(&self.units)
    }

    fn width(&self) -> usize {
        self.units.len() + usize::from(!self.unfinished)
    }
}

/// The shape of the batches that a piece runs in. It depends on the piece alone, and so does the piece's result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Layout {
    width: usize,
    rows: usize,
    /// On a GPU, letters are padded to this count and rows to theirs: its kernels sum in an order that the shape decides.
    letters: Option<usize>,
}

impl Layout {
    fn of(piece: &Piece<'_>, device: Device) -> Self {
        // On the CPU a batch's activations should stay in the core's own cache.
        let units = match device {
            Device::Cpu => return Self { width: piece.width(), rows: (160 / piece.width()).max(1), letters: None },
            Device::Cuda => 8192,
            Device::WebGpu => 1024,
        };
        let letters = piece.symbols().len() + 1;
        let fitting = [(24, 5), (56, 5), (PIECE + 8, 5)]
            .into_iter()
            .find(|&(width, per_unit)| piece.width() <= width && letters <= width * per_unit);
        let (width, per_unit) = fitting.unwrap_or((PIECE + 8, LONGEST_WORD));
        let rows = units / width;
        Self { width, rows, letters: Some(rows * width * per_unit) }
    }
}

pub struct Network {
    graph: Graph,
    runtime: Runtime,
    pool: rayon::ThreadPool,
}

impl Network {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(runtime.threads()).build();
        let pool = pool.map_err(|error| crate::Error::Limit(format!("cannot start threads: {error}")))?;
        Ok(Self { graph: runtime.graph("diacritizer")?, runtime: runtime.clone(), pool })
    }

    /// Maps `items` in order, on all threads if they hold enough `letters` to share. Small jobs stay on the calling
    /// thread, so they never queue behind a book.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], letters: usize, each: impl Fn(&I) -> T + Sync + Send) -> Vec<T> {
        if letters < 4096 || self.runtime.threads() == 1 {
            items.iter().map(each).collect()
        } else {
            self.pool.install(|| items.par_iter().with_max_len(1).map(each).collect())
        }
    }

    /// For each piece in order, what `then` makes of its index and the scores of its symbols.
    pub fn run<T: Send>(
        &self,
        pieces: &[Piece<'_>],
        convention: Convention,
        then: impl Fn(usize, &[Scores]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let device = self.runtime.device();
        let mut order: Vec<(Layout, usize)> = pieces.iter().map(|piece| Layout::of(piece, device)).zip(0..).collect();
        order.sort_unstable_by(|a, b| b.cmp(a));
        let batches: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(same[0].0.rows)).collect();
        let letters = pieces.iter().map(|piece| piece.symbols().len()).sum();
        let done = self.map(&batches, letters, |batch| -> Result<Vec<(usize, T)>> {
            let rows: Vec<&Piece<'_>> = batch.iter().map(|&(_, at)| &pieces[at]).collect();
            let scores = self.graph.run(|session, now| {
                if now == device {
                    return score(session, &rows, batch[0].0, convention);
                }
                // The GPU failed since the batches were laid out.
                let alone = rows.iter().map(|&piece| score(session, &[piece], Layout::of(piece, now), convention));
                Ok(alone.collect::<ort::Result<Vec<_>>>()?.into_iter().flatten().collect())
            })?;
            Ok(batch.iter().zip(scores).map(|(&(_, at), scores)| (at, then(at, &scores))).collect())
        });
        let mut results: Vec<(usize, T)> =
            done.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(at, _)| at);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

fn featurize(pieces: &[&Piece<'_>], layout: Layout) -> Batch {
    let mut batch = Batch::default();
    for piece in pieces {
        for unit in piece.units.clone().filter_map(|unit| piece.line.unit(unit)) {
            batch.push(unit.letters(), &piece.hints[unit.range()]);
        }
        if !piece.unfinished {
            batch.push(&[symbol::END], &[]);
        }
        batch.end_row(layout.width);
    }
    if let Some(letters) = layout.letters {
        (pieces.len()..layout.rows).for_each(|_| batch.end_row(layout.width));
        batch.pad_letters(letters);
    }
    batch
}

fn score(
    session: &mut Session,
    pieces: &[&Piece<'_>],
    layout: Layout,
    convention: Convention,
) -> ort::Result<Vec<Vec<Scores>>> {
    let batch = featurize(pieces, layout);
    let (near, far, beside) = (batch.letter_windows(1), batch.letter_windows(2), batch.unit_windows());
    let members = layout.letters.map(|_| batch.members());
    // Each input, with the size of its second axis if it has one.
    let mut inputs = vec![
        ("letter", &batch.letter, None),
        ("hint", &batch.hint, None),
        ("place", &batch.place, None),
        ("gram", &batch.gram, None),
        ("unit", &batch.unit, None),
        ("near", &near, Some(3)),
        ("far", &far, Some(3)),
        ("beside", &beside, Some(3)),
        ("word", &batch.word, Some(layout.width)),
    ];
    if let Some(members) = &members {
        inputs.extend([("members", members, Some(LONGEST_WORD)), ("piece", &batch.piece, Some(layout.width))]);
    }
    let tensors = inputs.into_iter().map(|(name, ids, columns)| {
        let shape = columns.map_or(vec![ids.len()], |columns| vec![ids.len() / columns, columns]);
        Ok((name, TensorRef::from_array_view((shape, ids.as_slice()))?))
    });
    let outputs = session.run(tensors.collect::<ort::Result<Vec<_>>>()?)?;
    let (heads, _) = outputs[0].try_extract_tensor::<f32>()?.1.as_chunks::<{ Mark::CLASSES }>();
    if heads.len() != 2 * batch.letter.len() {
        return Err(ort::Error::new("its output is not two sets of scores for each letter"));
    }
    let head = usize::from(convention == Convention::Corpus);
    let rows = batch.letters_by_row().take(pieces.len());
    Ok(rows.map(|letters| letters.map(|letter| heads[2 * letter + head]).collect()).collect())
}
