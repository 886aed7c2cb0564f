//! A [`Batch`] as tensors.

use std::rc::Rc;

use shakkil_text::features::Batch;
use shakkil_text::line::LONGEST_WORD;
use tch::Tensor;

use crate::ops::Dim::{Fixed, Named};
use crate::ops::{Groups, Onnx, Target, Torch, Value};

/// The fields of [`Batch`]. `units.owner` is its `unit`, and `units.like` its `word`.
pub struct Inputs<T> {
    pub letter: T,
    pub hint: T,
    pub place: T,
    pub gram: T,
    /// At distances 1 and 2.
    pub letter_windows: [T; 2],
    pub unit_windows: T,
    pub units: Groups<T>,
    /// Needed only if a row has padding or several pieces.
    pub piece: Option<T>,
}

impl Inputs<Rc<Tensor>> {
    pub fn of(torch: &Torch, batch: &Batch) -> Self {
        let by_letter = |ids: &[i32]| torch.ids(ids, &[-1]);
        let by_unit = |ids: &[i32]| torch.ids(ids, &[batch.rows() as i64, -1]);
        Self {
            letter: by_letter(&batch.letter),
            hint: by_letter(&batch.hint),
            place: by_letter(&batch.place),
            gram: by_letter(&batch.gram),
            letter_windows: [1, 2].map(|step| torch.ids(&batch.letter_windows(step), &[-1, 3])),
            unit_windows: torch.ids(&batch.unit_windows(), &[-1, 3]),
            units: Groups { owner: by_letter(&batch.unit), members: None, like: by_unit(&batch.word) },
            piece: Some(by_unit(&batch.piece)),
        }
    }
}

impl Inputs<Value> {
    /// The CPU is given rows of one length; a GPU is given fixed shapes, with padding.
    pub fn declare(onnx: &Onnx<'_>) -> Self {
        let padded = onnx.target != Target::Cpu;
        let by_letter = |name| onnx.ids(name, &[Named("letters")]);
        let by_unit = |name| onnx.ids(name, &[Named("rows"), Named("width")]);
        Self {
            letter: by_letter("letter"),
            hint: by_letter("hint"),
            place: by_letter("place"),
            gram: by_letter("gram"),
            letter_windows: ["near", "far"].map(|name| onnx.ids(name, &[Named("letters"), Fixed(3)])),
            unit_windows: onnx.ids("beside", &[Named("units"), Fixed(3)]),
            units: Groups {
                owner: by_letter("unit"),
                members: padded.then(|| onnx.ids("members", &[Named("units"), Fixed(LONGEST_WORD as i64)])),
                like: by_unit("word"),
            },
            piece: padded.then(|| by_unit("piece")),
        }
    }
}
