//! The operations that translators need besides [`Ops`].

use std::rc::Rc;

use shakkil_engine::translate::LONGEST_TRANSLATION;
use tch::{Device, Kind, Tensor};

use crate::ops::proto::Attribute;
use crate::ops::{Onnx, Ops, Torch, Value};
use crate::paper::Lstm;

/// The score of a key that attention must not see.
const HIDDEN: f64 = -1e4;

pub trait SequenceOps: Lstm {
    /// The tied output layer of the embedding table `name`, for only some of its rows.
    fn tied_output(&self, name: &str, x: &Self::Tensor, table_rows: i64, rows: &[i32]) -> Self::Tensor;

    /// The positions of `[batch, steps]` ids, as `[steps]`.
    fn positions(&self, ids: &Self::Tensor) -> Self::Tensor;

    /// The sines and then the cosines that encode each of `positions`.
    fn sinusoids(&self, positions: &Self::Tensor, width: i64) -> Self::Tensor;

    /// `[.., slots]` ids to `[rows, slots * classes]`.
    fn one_hot(&self, ids: &Self::Tensor, classes: i64) -> Self::Tensor;

    /// Joins two `[batch, steps, width]` along their steps.
    fn append(&self, past: &Self::Tensor, new: &Self::Tensor) -> Self::Tensor;

    /// Swaps the first two of three axes.
    fn swap(&self, x: &Self::Tensor) -> Self::Tensor;

    /// The same values as `[rows, width]`.
    fn rows(&self, x: &Self::Tensor, width: i64) -> Self::Tensor;

    /// The same values as `[batch, 1, width]`.
    fn one_step(&self, x: &Self::Tensor, width: i64) -> Self::Tensor;

    /// Additive attention (Bahdanau et al. 2014) over `[batch, steps, width]`, to the keys whose id is not zero.
    fn additive(&self, name: &str, qkv: [&Self::Tensor; 3], ids: &Self::Tensor) -> Self::Tensor;
}

fn count(end: i64) -> Tensor {
    Tensor::arange(end, (Kind::Float, Device::Cpu))
}

fn frequencies(width: i64) -> Tensor {
    (count(width / 2) * (-10_000f64.ln() / (width / 2) as f64)).exp()
}

impl SequenceOps for Torch {
    fn tied_output(&self, name: &str, x: &Rc<Tensor>, table_rows: i64, rows: &[i32]) -> Rc<Tensor> {
        let rows = self.ids(rows, &[-1]);
        if !self.training.get() {
            // Calibration sees only what goes through `project`.
            return self.project(name, x, table_rows, false).index_select(-1, &rows).into();
        }
        let table = self.parameters()[&format!("{name}.weight")].index_select(0, &rows);
        x.to_kind(self.products).linear(&table.to_kind(self.products), None::<Tensor>).into()
    }

    fn positions(&self, ids: &Rc<Tensor>) -> Rc<Tensor> {
        Tensor::arange(ids.size()[1], (Kind::Int64, self.device)).into()
    }

    fn sinusoids(&self, positions: &Rc<Tensor>, width: i64) -> Rc<Tensor> {
        let angles = positions.unsqueeze(-1) * frequencies(width).to_device(self.device);
        Tensor::cat(&[angles.sin(), angles.cos()], -1).into()
    }

    fn one_hot(&self, ids: &Rc<Tensor>, classes: i64) -> Rc<Tensor> {
        let chosen = ids.unsqueeze(-1).eq_tensor(&Tensor::arange(classes, (Kind::Int64, self.device)));
        chosen.view([-1, self.width(ids) * classes]).to_kind(Kind::Float).into()
    }

    fn append(&self, past: &Rc<Tensor>, new: &Rc<Tensor>) -> Rc<Tensor> {
        Tensor::cat(&[past.as_ref(), new.as_ref()], 1).into()
    }

    fn swap(&self, x: &Rc<Tensor>) -> Rc<Tensor> {
        x.transpose(0, 1).contiguous().into()
    }

    fn rows(&self, x: &Rc<Tensor>, width: i64) -> Rc<Tensor> {
        x.reshape([-1, width]).into()
    }

    fn one_step(&self, x: &Rc<Tensor>, width: i64) -> Rc<Tensor> {
        x.reshape([-1, 1, width]).into()
    }

    fn additive(&self, name: &str, [q, k, v]: [&Rc<Tensor>; 3], ids: &Rc<Tensor>) -> Rc<Tensor> {
        let bound = (self.width(q) as f64).powf(-0.5);
        let weight = self.parameter(name, &[self.width(q)], |new| new.uniform_(-bound, bound)).to_kind(self.products);
        let scores =
            (q.unsqueeze(2) + k.unsqueeze(1)).tanh().matmul(&weight).masked_fill(&ids.unsqueeze(1).eq(0), HIDDEN);
        scores.softmax(-1, Kind::Float).to_kind(self.products).matmul(v).into()
    }
}

impl SequenceOps for Onnx<'_> {
    fn tied_output(&self, name: &str, x: &Value, _table_rows: i64, rows: &[i32]) -> Value {
        self.project_onto(name, x, rows)
    }

    fn positions(&self, ids: &Value) -> Value {
        let steps = self.node("Shape", &[&ids.name], &[Attribute::int("start", 1)]);
        let all = self.constant(&count(LONGEST_TRANSLATION as i64).to_kind(Kind::Int));
        Value { name: self.node("Slice", &[&all, &self.ints(&[0]), &steps], &[]), rank: 1, width: 0 }
    }

    fn sinusoids(&self, positions: &Value, width: i64) -> Value {
        // The runtime works the table out once, at load.
        let all = self.constant(&count(LONGEST_TRANSLATION as i64).unsqueeze(1));
        let angles = self.node("Mul", &[&all, &self.constant(&frequencies(width))], &[]);
        let [sines, cosines] = ["Sin", "Cos"].map(|wave| self.node(wave, &[&angles], &[]));
        let table =
            self.cast(&self.node("Concat", &[&sines, &cosines], &[Attribute::int("axis", 1)]), self.target.float());
        Value { name: self.node("Gather", &[&table, &positions.name], &[]), rank: 2, width }
    }

    fn one_hot(&self, ids: &Value, classes: i64) -> Value {
        let identity = self.floats(&Tensor::eye(classes, (Kind::Float, Device::Cpu)));
        self.rows(&ids.renamed(self.node("Gather", &[&identity, &ids.name], &[])), ids.width * classes)
    }

    fn append(&self, past: &Value, new: &Value) -> Value {
        new.renamed(self.node("Concat", &[&past.name, &new.name], &[Attribute::int("axis", 1)]))
    }

    fn swap(&self, x: &Value) -> Value {
        x.renamed(self.node("Transpose", &[&x.name], &[Attribute::ints("perm", &[1, 0, 2])]))
    }

    fn rows(&self, x: &Value, width: i64) -> Value {
        Value { name: self.reshape(&x.name, &[-1, width]), rank: 2, width }
    }

    fn one_step(&self, x: &Value, width: i64) -> Value {
        Value { name: self.reshape(&x.name, &[-1, 1, width]), rank: 3, width }
    }

    fn additive(&self, name: &str, [q, k, v]: [&Value; 3], ids: &Value) -> Value {
        let apply = |operator, inputs: &[&str]| self.node(operator, inputs, &[]);
        let spread = |x: &str, axis| apply("Unsqueeze", &[x, &self.ints(&[axis])]);
        let pairs = apply("Tanh", &[&apply("Add", &[&spread(&q.name, 2), &spread(&k.name, 1)])]);
        let padding = apply("Equal", &[&spread(&ids.name, 1), &self.constant(&Tensor::from(0i32))]);
        let scores = apply("MatMul", &[&pairs, &self.parameter(name)]);
        let shares = apply("Softmax", &[&apply("Where", &[&padding, &self.floats(&Tensor::from(HIDDEN)), &scores])]);
        v.renamed(apply("MatMul", &[&shares, &v.name]))
    }
}
