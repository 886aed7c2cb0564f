//! An LSTM layer, on libtorch and as ONNX.

use std::rc::Rc;

use tch::{Kind, Tensor};

use crate::ops::proto::Attribute;
use crate::ops::{Onnx, Ops, Torch, Value};

pub trait Lstm: Ops {
    /// `[steps, batch, width]` to `[steps, batch, directions * hidden]`, and the last state. A state is the output and
    /// the cell, each `[directions, batch, hidden]`; without one the layer starts from zeros.
    fn lstm(
        &self,
        name: &str,
        x: &Self::Tensor,
        hidden: i64,
        directions: i64,
        state: Option<[&Self::Tensor; 2]>,
    ) -> (Self::Tensor, [Self::Tensor; 2]);
}

impl Lstm for Torch {
    fn lstm(
        &self,
        name: &str,
        x: &Rc<Tensor>,
        hidden: i64,
        directions: i64,
        state: Option<[&Rc<Tensor>; 2]>,
    ) -> (Rc<Tensor>, [Rc<Tensor>; 2]) {
        // Rows go by direction, then by gate: input, forget, cell, output.
        let rows = directions * 4 * hidden;
        let matrix = |part: &str, width: i64| {
            let bound = (6.0 / (width + 4 * hidden) as f64).sqrt();
            self.parameter(&format!("{name}.{part}"), &[rows, width], |new| new.uniform_(-bound, bound))
        };
        let bias = self.parameter(&format!("{name}.bias"), &[rows], |new| {
            // An open forget gate lets the first gradients reach far back.
            let _ = new.zero_().view([directions, 4, hidden]).select(1, 1).fill_(1.0);
            new.shallow_clone()
        });
        let unused = bias.zeros_like();
        let parts = [matrix("input", self.width(x)), matrix("recurrent", hidden), bias, unused];
        let parts = parts.map(|part| part.to_kind(self.products).chunk(directions, 0));
        let weights: Vec<&Tensor> =
            (0..directions as usize).flat_map(|at| parts.iter().map(move |part| &part[at])).collect();
        let zeros = || Tensor::zeros([directions, x.size()[1], hidden], (self.products, self.device));
        let [output, cell] = [0, 1].map(|at| state.map_or_else(zeros, |state| state[at].to_kind(self.products)));
        let (x, training) = (x.to_kind(self.products), self.training.get());
        let (all, output, cell) = x.lstm(&[&output, &cell], &weights, true, 1, 0.0, training, directions == 2, false);
        (all.into(), [output, cell].map(|last| last.to_kind(Kind::Float).into()))
    }
}

impl Lstm for Onnx<'_> {
    fn lstm(
        &self,
        name: &str,
        x: &Value,
        hidden: i64,
        directions: i64,
        state: Option<[&Value; 2]>,
    ) -> (Value, [Value; 2]) {
        let [input, recurrent, bias] = ["input", "recurrent", "bias"].map(|part| {
            let gates = self.reshape(&self.parameter(&format!("{name}.{part}")), &[directions, 4, -1]);
            // ONNX orders the gates input, output, forget, cell.
            let gates = self.node("Gather", &[&gates, &self.ints(&[0, 3, 1, 2])], &[Attribute::int("axis", 1)]);
            self.reshape(&gates, &[directions, 4 * hidden, -1])
        });
        let unused = self.floats(&Tensor::zeros([directions, 4 * hidden], tch::kind::FLOAT_CPU));
        let bias =
            self.node("Concat", &[&self.reshape(&bias, &[directions, -1]), &unused], &[Attribute::int("axis", 1)]);
        let [output, cell] = state.map_or([""; 2], |state| state.map(|part| part.name.as_str()));
        let direction = Attribute::text("direction", if directions == 2 { "bidirectional" } else { "forward" });
        let inputs = [&x.name, &input, &recurrent, &bias, "", output, cell];
        let [all, output, cell] = self.nodes("LSTM", &inputs, &[Attribute::int("hidden_size", hidden), direction]);
        let all = self.node("Transpose", &[&all], &[Attribute::ints("perm", &[0, 2, 1, 3])]);
        let width = directions * hidden;
        let all = Value { name: self.reshape(&all, &[0, 0, width]), rank: 3, width };
        (all, [output, cell].map(|name| Value { name, rank: 3, width: hidden }))
    }
}
