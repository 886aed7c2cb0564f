//! [`Ops`] as ONNX nodes.

use tch::{Device, Kind, Tensor};

use super::{Onnx, Target, Value};
use crate::ops::proto::Attribute;
use crate::ops::{Groups, Ops, Sees, Table, angles, plain_feed_forward};

/// A table with no more rows than this is turned into floats once, at load.
const SMALL_TABLE: i64 = 256;
/// The most steps that [`Ops::rotate`] takes.
const ROTARY_STEPS: i64 = 128;

impl Value {
    /// Another tensor of this shape.
    pub fn renamed(&self, name: String) -> Self {
        Self { name, ..*self }
    }

    fn rows(name: String, width: i64) -> Self {
        Self { name, rank: 2, width }
    }
}

impl Onnx<'_> {
    /// [`Ops::project`] without a bias, onto only these rows of the matrix. The runtime picks them once, at load.
    pub fn project_onto(&self, name: &str, x: &Value, rows: &[i32]) -> Value {
        let (width, ids) = (rows.len() as i64, self.constant(&Tensor::from_slice(rows)));
        let (matrix, scales) = self.quantized(&format!("{name}.weight"));
        let [matrix, scales] = [matrix, scales].map(|whole| self.node("Gather", &[&whole, &ids], &[]));
        self.by_row(x, width, |x| match self.grid(name) {
            Some(grid) => self.product_with([&matrix, &scales, ""], &self.to_bytes(x, grid).name, grid, width),
            None => self.node("Gemm", &[&x.name, &self.dequantize(&matrix, &scales)], &[Attribute::int("transB", 1)]),
        })
    }

    /// Applies `layer`, which maps rows to rows of `width`, to the last axis of `x`.
    fn by_row(&self, x: &Value, width: i64, layer: impl FnOnce(&Value) -> String) -> Value {
        let rows = layer(&self.flatten(x));
        if x.rank == 2 {
            return Value::rows(rows, width);
        }
        let leading = self.node("Shape", &[&x.name], &[Attribute::int("end", -1)]);
        Value { name: self.with_axes(&rows, &leading, width), rank: x.rank, width }
    }

    fn with_axes(&self, rows: &str, leading: &str, width: i64) -> String {
        let shape = self.node("Concat", &[leading, &self.ints(&[width])], &[Attribute::int("axis", 0)]);
        self.node("Reshape", &[rows, &shape], &[])
    }

    /// The rows of `x` that `ids` name, counting from 1; 0 gives a row of `zero`.
    fn rows_or_zeros(&self, x: &Value, ids: &Value, zero: &Tensor) -> String {
        let zeros = self.constant(&zero.expand([1, x.width], false));
        self.node("Gather", &[&self.node("Concat", &[&zeros, &x.name], &[Attribute::int("axis", 0)]), &ids.name], &[])
    }

    fn windows_over(&self, x: &Value, ids: &Value, zero: &Tensor) -> Value {
        Value::rows(self.reshape(&self.rows_or_zeros(x, ids, zero), &[-1, 3 * x.width]), 3 * x.width)
    }

    fn zero(&self) -> Tensor {
        Tensor::from(0f32).to_kind(self.target.float())
    }

    /// What attention adds to its scores so that it ignores what it must not see.
    fn attention_bias(&self, queries: &Value, sees: Sees<'_, Value>) -> String {
        let spread = |ids: &str, axes: &[i64]| self.node("Unsqueeze", &[ids, &self.ints(axes)], &[]);
        let bias = |equal: [&str; 2], scores: [f32; 2]| {
            let [then, otherwise] = scores.map(|score| self.floats(&Tensor::from(score)));
            self.node("Where", &[&self.node("Equal", &equal, &[]), &then, &otherwise], &[])
        };
        match sees {
            Sees::All | Sees::Past => String::new(),
            Sees::Group(ids) => bias([&spread(&ids.name, &[1, 3]), &spread(&ids.name, &[1, 2])], [0.0, -1e4]),
            Sees::Live(ids) => {
                let by_key = bias([&spread(&ids.name, &[1, 2]), &self.constant(&Tensor::from(0i32))], [-1e4, 0.0]);
                let steps =
                    self.node("Shape", &[&queries.name], &[Attribute::int("start", 1), Attribute::int("end", 2)]);
                self.node(
                    "Expand",
                    &[&by_key, &self.node("Concat", &[&steps, &self.ints(&[1])], &[Attribute::int("axis", 0)])],
                    &[],
                )
            }
        }
    }
}

impl Ops for Onnx<'_> {
    type Tensor = Value;

    fn width(&self, x: &Value) -> i64 {
        x.width
    }

    fn embed(&self, name: &str, ids: &Value, table: Table) -> Value {
        let name = format!("{name}.weight");
        let pick = |from: &str| self.node("Gather", &[from, &ids.name], &[]);
        let rows = if table.rows <= SMALL_TABLE {
            pick(&self.parameter(&name))
        } else {
            let (matrix, scales) = self.quantized(&name);
            self.dequantize(&pick(&matrix), &pick(&scales))
        };
        Value { name: rows, rank: ids.rank + 1, width: table.width }
    }

    fn project(&self, name: &str, x: &Value, width: i64, bias: bool) -> Value {
        self.by_row(x, width, |rows| match self.grid(name) {
            Some(grid) => {
                let bias = if bias { self.integer_bias(name, grid, Some(&self.owed(x))) } else { String::new() };
                self.product(name, &self.to_bytes(rows, grid).name, grid, width, &bias)
            }
            None => {
                let mut inputs = vec![rows.name.clone(), self.parameter(&format!("{name}.weight"))];
                inputs.extend(bias.then(|| self.parameter(&format!("{name}.bias"))));
                self.node(
                    "Gemm",
                    &inputs.iter().map(String::as_str).collect::<Vec<_>>(),
                    &[Attribute::int("transB", 1)],
                )
            }
        })
    }

    fn feed_forward(&self, name: &str, x: &Value, windows: Option<&Value>, hidden: i64) -> Value {
        let (up, down) = (format!("{name}.up"), format!("{name}.down"));
        let Some((from, between)) = self.grid(&up).zip(self.grid(&down)) else {
            return plain_feed_forward(self, name, x, windows, hidden);
        };
        self.by_row(x, x.width, |rows| {
            let (bytes, owed) = (self.to_bytes(rows, from), self.owed(x));
            let input = windows
                .map_or_else(|| bytes.clone(), |ids| self.windows_over(&bytes, ids, &Self::zero_bytes(from, &owed)));
            let raised = self.rectified_product(&up, &input.name, [from, between], &owed);
            self.product(&down, &raised, between, x.width, &self.integer_bias(&down, between, None))
        })
    }

    fn norm(&self, name: &str, x: &Value) -> Value {
        let parameter = |part: &str| self.parameter(&format!("{name}.{part}"));
        // With no mean to take off and no bias to add, a norm is two fifths quicker.
        if self.target == Target::Cpu && (self.centred)(name) {
            let scaled = self.node("SimplifiedLayerNormalization", &[&x.name, &parameter("weight")], &[]);
            self.owed.borrow_mut().insert(scaled.clone(), self.weights.get(&format!("{name}.bias")));
            return x.renamed(scaled);
        }
        let [weight, bias] = ["weight", "bias"].map(parameter);
        x.renamed(self.node("LayerNormalization", &[&x.name, &weight, &bias], &[]))
    }

    fn add(&self, a: &Value, b: &Value) -> Value {
        a.renamed(self.node("Add", &[&a.name, &b.name], &[]))
    }

    fn scale(&self, x: &Value, by: f64) -> Value {
        x.renamed(self.node("Mul", &[&x.name, &self.floats(&Tensor::from(by))], &[]))
    }

    fn relu(&self, x: &Value) -> Value {
        x.renamed(self.node("Relu", &[&x.name], &[]))
    }

    fn dropout(&self, x: &Value, _rate: f64) -> Value {
        x.clone()
    }

    fn concat(&self, parts: &[&Value]) -> Value {
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        let name = self.node("Concat", &names, &[Attribute::int("axis", -1)]);
        Value { name, rank: parts[0].rank, width: parts.iter().map(|part| part.width).sum() }
    }

    fn split<const N: usize>(&self, x: &Value) -> [Value; N] {
        let parts =
            self.nodes("Split", &[&x.name], &[Attribute::int("axis", -1), Attribute::int("num_outputs", N as i64)]);
        parts.map(|name| Value { name, rank: x.rank, width: x.width / N as i64 })
    }

    fn flatten(&self, x: &Value) -> Value {
        if x.rank == 2 { x.clone() } else { Value::rows(self.reshape(&x.name, &[-1, x.width]), x.width) }
    }

    fn unflatten(&self, x: &Value, like: &Value) -> Value {
        let name = self.with_axes(&x.name, &self.node("Shape", &[&like.name], &[]), x.width);
        Value { name, rank: like.rank + 1, width: x.width }
    }

    fn gather(&self, x: &Value, ids: &Value) -> Value {
        x.renamed(self.node("Gather", &[&x.name, &ids.name], &[]))
    }

    fn windows(&self, x: &Value, ids: &Value) -> Value {
        self.windows_over(x, ids, &self.zero())
    }

    fn pool(&self, x: &Value, groups: &Groups<Value>) -> Value {
        if let Some(members) = &groups.members {
            let rows = self.rows_or_zeros(x, members, &self.zero());
            return x.renamed(self.node("ReduceSum", &[&rows, &self.ints(&[1])], &[Attribute::int("keepdims", 0)]));
        }
        let count = self.reshape(&self.node("Size", &[&groups.like.name], &[]), &[1]);
        let shape = self.node("Concat", &[&count, &self.ints(&[x.width])], &[Attribute::int("axis", 0)]);
        let owners = self.reshape(&self.cast(&groups.owner.name, Kind::Int64), &[-1, 1]);
        let zeros = self.node("ConstantOfShape", &[&shape], &[]);
        x.renamed(self.node("ScatterND", &[&zeros, &owners, &x.name], &[Attribute::text("reduction", "add")]))
    }

    fn rotate(&self, x: &Value, head: i64, base: f64) -> Value {
        let angles = angles(ROTARY_STEPS, head, base, Device::Cpu);
        let (first, cos, sin) = (self.ints(&[0]), self.floats(&angles.cos()), self.floats(&angles.sin()));
        x.renamed(self.node("com.microsoft.RotaryEmbedding", &[&x.name, &first, &cos, &sin], &[]))
    }

    fn attend(&self, [q, k, v]: [&Value; 3], head: i64, sees: Sees<'_, Value>) -> Value {
        let causal = matches!(sees, Sees::Past);
        let bias = self.attention_bias(q, sees);
        let attributes = [Attribute::int("num_heads", q.width / head), Attribute::int("unidirectional", causal.into())];
        q.renamed(self.node(
            "com.microsoft.MultiHeadAttention",
            &[&q.name, &k.name, &v.name, "", "", &bias],
            &attributes,
        ))
    }
}
