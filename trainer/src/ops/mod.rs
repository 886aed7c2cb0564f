//! Tensor operations with two implementations, so that each network is written once: [`Torch`] runs it on libtorch
//! and [`Onnx`] emits its graph.
//!
//! A layer is known by its name. Its parameters are `NAME.weight` and `NAME.bias`, made when it is first used.

mod onnx;
pub mod proto;
mod torch;
mod weights;

pub use onnx::{Dim, Onnx, Target, Value};
pub use torch::{Ranges, Torch};
pub use weights::{Weights, dequantize};

/// A network's parameters by name, in f32.
pub type Parameters = std::collections::BTreeMap<String, tch::Tensor>;

/// The size of an embedding table, and the spread of its first values.
#[derive(Clone, Copy)]
pub struct Table {
    pub rows: i64,
    pub width: i64,
    pub deviation: f64,
}

/// Which keys a query sees.
pub enum Sees<'a, T> {
    All,
    /// Those at its own position or before.
    Past,
    /// Those with its own id, given `[batch, steps]` ids.
    Group(&'a T),
    /// Those whose id is not zero, given `[batch, keys]` ids.
    Live(&'a T),
}

/// Features are always the last axis.
pub trait Ops {
    type Tensor: Clone;

    fn width(&self, x: &Self::Tensor) -> i64;

    fn embed(&self, name: &str, ids: &Self::Tensor, table: Table) -> Self::Tensor;

    /// `x` times `NAME.weight`, which is `[width, width of x]`, plus `NAME.bias` if `bias`.
    /// Without a bias, the name of an embedding table gives the tied output layer.
    fn project(&self, name: &str, x: &Self::Tensor, width: i64, bias: bool) -> Self::Tensor;

    fn norm(&self, name: &str, x: &Self::Tensor) -> Self::Tensor;

    fn add(&self, a: &Self::Tensor, b: &Self::Tensor) -> Self::Tensor;

    fn scale(&self, x: &Self::Tensor, by: f64) -> Self::Tensor;

    fn relu(&self, x: &Self::Tensor) -> Self::Tensor;

    /// Does nothing outside training.
    fn dropout(&self, x: &Self::Tensor, rate: f64) -> Self::Tensor;

    fn concat(&self, parts: &[&Self::Tensor]) -> Self::Tensor;

    fn split<const N: usize>(&self, x: &Self::Tensor) -> [Self::Tensor; N];

    /// `[.., width]` to `[rows, width]`.
    fn flatten(&self, x: &Self::Tensor) -> Self::Tensor;

    /// `[batch * steps, width]` to `[batch, steps, width]`, given `[batch, steps]` ids.
    fn unflatten(&self, x: &Self::Tensor, like: &Self::Tensor) -> Self::Tensor;

    /// The rows of `x` that `ids` name.
    fn gather(&self, x: &Self::Tensor, ids: &Self::Tensor) -> Self::Tensor;

    /// For each row of `[rows, 3]` ids, three rows of `x` side by side. Ids count from 1, and 0 gives zeros.
    fn windows(&self, x: &Self::Tensor, ids: &Self::Tensor) -> Self::Tensor;

    /// Sums the rows of `x` by group.
    fn pool(&self, x: &Self::Tensor, groups: &Groups<Self::Tensor>) -> Self::Tensor;

    /// Rotary positions over `[batch, steps, width]`, for heads of width `head`.
    fn rotate(&self, x: &Self::Tensor, head: i64, base: f64) -> Self::Tensor;

    /// Scaled dot-product attention over `[batch, steps, width]`, with heads of width `head`.
    fn attend(&self, qkv: [&Self::Tensor; 3], head: i64, sees: Sees<'_, Self::Tensor>) -> Self::Tensor;

    fn linear(&self, name: &str, x: &Self::Tensor, width: i64) -> Self::Tensor {
        self.project(name, x, width, true)
    }

    /// `NAME.up`, a ReLU and `NAME.down`. With `windows` it is a convolution of width 3.
    fn feed_forward(&self, name: &str, x: &Self::Tensor, windows: Option<&Self::Tensor>, hidden: i64) -> Self::Tensor {
        plain_feed_forward(self, name, x, windows, hidden)
    }
}

/// Which rows belong together, said in two ways: a scatter is quickest, but on a GPU its order of sums varies.
pub struct Groups<T> {
    /// For each row, its group.
    pub owner: T,
    /// For each group, its rows counted from 1, and then zeros. If given, it is used.
    pub members: Option<T>,
    /// Ids, one for each group.
    pub like: T,
}

fn plain_feed_forward<O: Ops + ?Sized>(
    ops: &O,
    name: &str,
    x: &O::Tensor,
    windows: Option<&O::Tensor>,
    hidden: i64,
) -> O::Tensor {
    let input = windows.map_or_else(|| x.clone(), |ids| ops.windows(x, ids));
    let raised = ops.relu(&ops.linear(&format!("{name}.up"), &input, hidden));
    ops.linear(&format!("{name}.down"), &raised, ops.width(x))
}

/// The angles of [`Ops::rotate`], as `[steps, head / 2]`.
fn angles(steps: i64, head: i64, base: f64, device: tch::Device) -> tch::Tensor {
    let count = |end| tch::Tensor::arange(end, (tch::Kind::Float, device));
    count(steps).unsqueeze(1) * (count(head / 2) * (-base.ln() / (head / 2) as f64)).exp()
}
