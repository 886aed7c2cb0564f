//! Pieces of lines, to batches, through the graph, to scores.

use std::ops::Range;

use ort::session::Session;
use ort::value::TensorRef;
use shakkil_text::features::{Batch, PIECE};
use shakkil_text::line::{LONGEST_WORD, Unit};
use shakkil_text::style::Convention;
use shakkil_text::{Line, Mark, symbol};

use crate::{Device, Scores};

/// A run of a line's units that the network reads at once.
pub struct Piece<'a> {
    pub line: &'a Line,
    /// The marks that the network is shown: one for each symbol of the line, or none at all.
    pub hints: &'a [Mark],
    pub units: Range<usize>,
    /// A unit whose marks are not shown.
    pub hidden: Option<usize>,
    /// Whether the sentence goes on past the last unit.
    pub unfinished: bool,
}

impl<'a> Piece<'a> {
    pub fn new(line: &'a Line, hints: &'a [Mark], units: Range<usize>) -> Self {
        Self { line, hints, units, hidden: None, unfinished: false }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit<'a>> {
        self.units.clone().filter_map(|unit| self.line.unit(unit))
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
pub struct Layout {
    width: usize,
    pub rows: usize,
    /// On a GPU, letters are padded to this count and rows to theirs: its kernels sum in an order that the shape decides.
    letters: Option<usize>,
}

impl Layout {
    pub fn of(piece: &Piece<'_>, device: Device) -> Self {
        // On the CPU a batch's activations should stay in the core's own cache.
        let units = match device {
            Device::Cpu => return Self { width: piece.width(), rows: (256 / piece.width()).max(1), letters: None },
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

fn featurize(pieces: &[&Piece<'_>], layout: Layout) -> Batch {
    let mut batch = Batch::default();
    for piece in pieces {
        for unit in piece.units() {
            let hints = piece.hints.get(unit.range()).filter(|_| piece.hidden != Some(unit.index()));
            batch.push(unit.letters(), hints.unwrap_or_default());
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

/// For each piece, the scores of its symbols.
pub fn score(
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
