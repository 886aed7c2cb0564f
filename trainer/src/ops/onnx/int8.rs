//! Matrix products in int8. Scales are fixed at export, so a row's result never depends on the rest of its batch.

use tch::{Kind, Tensor};

use super::{Onnx, Target, Value};
use crate::ops::proto::Attribute;
use crate::ops::weights::SCALES;

/// How one layer's input is rounded to bytes.
#[derive(Clone, Copy)]
pub struct Grid {
    step: f32,
    zero: u8,
}

impl Onnx<'_> {
    /// `None` if this layer runs in floats.
    pub(super) fn grid(&self, layer: &str) -> Option<Grid> {
        let &(low, high) = self.ranges.get(layer).filter(|_| self.target == Target::Cpu)?;
        let step = ((high.max(0.0) - low.min(0.0)) / 255.0).max(1e-8);
        Some(Grid { step, zero: (-low.min(0.0) / step).round() as u8 })
    }

    fn grid_inputs(&self, grid: Grid) -> [String; 2] {
        [self.constant(&Tensor::from(grid.step)), self.constant(&Tensor::from(grid.zero))]
    }

    pub(super) fn to_bytes(&self, x: &Value, grid: Grid) -> Value {
        let [step, zero] = self.grid_inputs(grid);
        x.renamed(self.node("QuantizeLinear", &[&x.name, &step, &zero], &[]))
    }

    /// What stands for 0.0 among bytes.
    pub(super) fn zero_byte(grid: Grid) -> Tensor {
        Tensor::from(grid.zero)
    }

    /// The layer's bias, in units of its integer sums.
    fn integer_bias(&self, layer: &str, grid: Grid) -> String {
        let scales = self.weights.stored(&format!("{layer}.weight{SCALES}"));
        let bias = self.weights.get(&format!("{layer}.bias")) / (scales * f64::from(grid.step));
        self.constant(&bias.round().clamp(-1e9, 1e9).to_kind(Kind::Int))
    }

    /// Rows of bytes to rows of floats.
    pub(super) fn product(&self, layer: &str, bytes: &str, grid: Grid, width: i64, bias: bool) -> String {
        let (matrix, scales) = self.quantized(&format!("{layer}.weight"));
        let bias = if bias { self.integer_bias(layer, grid) } else { String::new() };
        self.product_with([&matrix, &scales, &bias], bytes, grid, width)
    }

    pub(super) fn product_with(
        &self,
        [matrix, scales, bias]: [&str; 3],
        bytes: &str,
        grid: Grid,
        width: i64,
    ) -> String {
        let [step, zero] = self.grid_inputs(grid);
        let centres = self.constant(&Tensor::zeros([width], (Kind::Int8, tch::Device::Cpu)));
        let inputs = [bytes, &step, &zero, matrix, scales, &centres, bias];
        self.node("com.microsoft.QGemm", &inputs, &[Attribute::int("transB", 1)])
    }

    /// Rows of bytes to rows of bytes on the grid `to`, whose zero at byte 0 makes a ReLU. As a convolution of
    /// width 1 this runs a quarter faster than as a matrix product, because the kernel rounds as it goes.
    pub(super) fn rectified_product(&self, layer: &str, bytes: &str, from: Grid, to: Grid) -> String {
        let matrix = self.stored(&format!("{layer}.weight"), 1);
        let scales = self.stored(&format!("{layer}.weight{SCALES}"), 0);
        let ([step, zero], [to_step, to_zero]) = (self.grid_inputs(from), self.grid_inputs(to));
        let (centre, bias, first) =
            (self.constant(&Tensor::from(0i8)), self.integer_bias(layer, from), self.ints(&[0]));
        let batch = self.node("Unsqueeze", &[bytes, &first], &[]);
        let inputs = [&batch, &step, &zero, &matrix, &scales, &centre, &to_step, &to_zero, &bias].map(String::as_str);
        let raised = self.node("com.microsoft.QLinearConv", &inputs, &[Attribute::int("channels_last", 1)]);
        self.node("Squeeze", &[&raised, &first], &[])
    }
}
