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

    /// The bias that `x` still lacks, or zeros.
    pub(super) fn owed(&self, x: &Value) -> Tensor {
        let owed = self.owed.borrow().get(&x.name).map(Tensor::shallow_clone);
        owed.unwrap_or_else(|| Tensor::zeros([x.width], (Kind::Float, tch::Device::Cpu)))
    }

    /// The bytes that stand for a row of zeros, once `owed` is added.
    pub(super) fn zero_bytes(grid: Grid, owed: &Tensor) -> Tensor {
        (-owed / f64::from(grid.step) + f64::from(grid.zero)).round().clamp(0.0, 255.0).to_kind(Kind::Uint8)
    }

    /// The layer's bias, with what its input is `owed`, in units of its integer sums.
    pub(super) fn integer_bias(&self, layer: &str, grid: Grid, owed: Option<&Tensor>) -> String {
        let (weight, mut bias) =
            (self.weights.get(&format!("{layer}.weight")), self.weights.get(&format!("{layer}.bias")));
        if let Some(owed) = owed {
            bias = weight.mv(&owed.repeat([weight.size()[1] / owed.size()[0]])) + &bias;
        }
        let steps = self.weights.stored(&format!("{layer}.weight{SCALES}")) * f64::from(grid.step);
        self.constant(&(bias / steps).round().clamp(-1e9, 1e9).to_kind(Kind::Int))
    }

    /// Rows of bytes to rows of floats.
    pub(super) fn product(&self, layer: &str, bytes: &str, grid: Grid, width: i64, bias: &str) -> String {
        let (matrix, scales) = self.quantized(&format!("{layer}.weight"));

        self.product_with([&matrix, &scales, bias], bytes, grid, width)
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
    pub(super) fn rectified_product(&self, layer: &str, bytes: &str, [from, to]: [Grid; 2], owed: &Tensor) -> String {
        let matrix = self.stored(&format!("{layer}.weight"), 1);
        let scales = self.stored(&format!("{layer}.weight{SCALES}"), 0);
        let ([step, zero], [to_step, to_zero]) = (self.grid_inputs(from), self.grid_inputs(to));
        let (centre, bias, first) =
            (self.constant(&Tensor::from(0i8)), self.integer_bias(layer, from, Some(owed)), self.ints(&[0]));
        let batch = self.node("Unsqueeze", &[bytes, &first], &[]);
        let inputs = [&batch, &step, &zero, &matrix, &scales, &centre, &to_step, &to_zero, &bias].map(String::as_str);
        let raised = self.node("com.microsoft.QLinearConv", &inputs, &[Attribute::int("channels_last", 1)]);
        self.node("Squeeze", &[&raised, &first], &[])
    }
}
