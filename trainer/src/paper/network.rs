//! One network that is each of the six, as its shape says.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use shakkil_text::Mark;
use tch::{Kind, Tensor};

use super::Lstm;
use crate::ops::{Onnx, Ops, Table, Torch, Value};
use shakkil_engine::characters::WINDOW;

/// The name of the characters' table.
pub const TABLE: &str = "letter";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub input: Input,
    /// The size of the alphabet.
    pub symbols: i64,
    #[serde(default)]
    pub embedding: i64,
    /// Each BiLSTM layer's units in one direction. With none, the network reads a window of characters.
    #[serde(default)]
    pub lstm: Vec<i64>,
    /// The widths of the ReLU layers.
    pub hidden: Vec<i64>,
    /// On a window's features, or after each BiLSTM layer.
    #[serde(default)]
    pub dropout: f64,
    /// After each ReLU layer.
    #[serde(default)]
    pub hidden_dropout: f64,
    #[serde(default)]
    pub crf: bool,
}

/// How a character reaches the network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    Number,
    OneHot,
    Embedding,
}

impl Shape {
    pub fn reads_windows(&self) -> bool {
        self.lstm.is_empty()
    }
}

/// `[letters, 100]` windows or `[steps, batch]` sequences to rows of 15 logits.
pub fn forward<O: Lstm + Spread>(ops: &O, shape: &Shape, ids: &O::Tensor) -> O::Tensor {
    let embedded = || ops.embed(TABLE, ids, Table { rows: shape.symbols, width: shape.embedding, deviation: 0.5 });
    let features = match shape.input {
        Input::Number => ops.numbers(ids),
        Input::OneHot => ops.side_by_side(&ops.one_hot(ids, shape.symbols, shape.dropout)),
        Input::Embedding if shape.reads_windows() => ops.dropout(&ops.side_by_side(&embedded()), shape.dropout),
        Input::Embedding => ops.flatten(&shape.lstm.iter().enumerate().fold(embedded(), |x, (at, &units)| {
            ops.dropout(&ops.lstm(&format!("lstm.{at}"), &x, units, 2, None).0, shape.dropout)
        })),
    };
    let top = shape.hidden.iter().enumerate().fold(features, |x, (at, &width)| {
        ops.dropout(&ops.relu(&ops.linear(&format!("hidden.{at}"), &x, width)), shape.hidden_dropout)
    });
    ops.linear("output", &top, Mark::CLASSES as i64)
}

/// Ways to spread a window of characters into features.
pub trait Spread: Ops {
    /// The ids themselves.
    fn numbers(&self, ids: &Self::Tensor) -> Self::Tensor;

    /// With dropout, which need only visit the ones.
    fn one_hot(&self, ids: &Self::Tensor, symbols: i64, dropout: f64) -> Self::Tensor;

    /// `[letters, 100, width]` to `[letters, 100 * width]`.
    fn side_by_side(&self, x: &Self::Tensor) -> Self::Tensor;
}

impl Spread for Torch {
    fn numbers(&self, ids: &Rc<Tensor>) -> Rc<Tensor> {
        ids.to_kind(Kind::Float).into()
    }

    fn one_hot(&self, ids: &Rc<Tensor>, symbols: i64, dropout: f64) -> Rc<Tensor> {
        let ids = ids.unsqueeze(2);
        let ones = ids.ones_like().to_kind(self.products).dropout(dropout, self.training.get());
        let mut zeros = Tensor::zeros([ids.size()[0], WINDOW as i64, symbols], (self.products, self.device));
        zeros.scatter_(2, &ids, &ones).into()
    }

    fn side_by_side(&self, x: &Rc<Tensor>) -> Rc<Tensor> {
        x.flatten(1, 2).into()
    }
}

impl Spread for Onnx<'_> {
    fn numbers(&self, ids: &Value) -> Value {
        ids.renamed(self.cast(&ids.name, self.target.float()))
    }

    fn one_hot(&self, ids: &Value, symbols: i64, _dropout: f64) -> Value {
        let identity = self.floats(&Tensor::eye(symbols, tch::kind::FLOAT_CPU));
        Value { name: self.node("Gather", &[&identity, &ids.name], &[]), rank: 3, width: symbols }
    }

    fn side_by_side(&self, x: &Value) -> Value {
        let width = WINDOW as i64 * x.width;
        Value { name: self.reshape(&x.name, &[-1, width]), rank: 2, width }
    }
}
