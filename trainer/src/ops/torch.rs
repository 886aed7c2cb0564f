//! [`Ops`] on libtorch.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use tch::{Device, Kind, Tensor};

use super::{Groups, Ops, Parameters, Sees, Table, angles};

/// For each matrix product, the range of its input that int8 must cover.
pub type Ranges = BTreeMap<String, Bounds>;
type Bounds = (f32, f32);

/// A network's parameters, in f32, and the way to run it.
pub struct Torch {
    pub device: Device,
    /// The type of matrix products. Sums and normalisation stay in f32.
    pub products: Kind,
    /// Turns dropout on.
    pub training: Cell<bool>,
    parameters: RefCell<Parameters>,
    /// While calibrating: for each matrix product, its input's extremes in each call.
    extremes: RefCell<Option<BTreeMap<String, Vec<Bounds>>>>,
}

impl Torch {
    /// Any parameter that `start` lacks is made at random when the network first runs.
    pub fn new(start: &Parameters, device: Device, products: Kind) -> Self {
        let owned = |tensor: &Tensor| tensor.detach().to_device(device).copy().set_requires_grad(true);
        let parameters = start.iter().map(|(name, tensor)| (name.clone(), owned(tensor))).collect();
        Self { device, products, training: false.into(), parameters: RefCell::new(parameters), extremes: None.into() }
    }

    /// The parameters themselves, not copies.
    pub fn parameters(&self) -> Parameters {
        self.parameters.borrow().iter().map(|(name, tensor)| (name.clone(), tensor.shallow_clone())).collect()
    }

    /// The parameter `name`. `fill` is given an empty tensor on the CPU, so a seed gives one start on every device.
    pub fn parameter(&self, name: &str, shape: &[i64], fill: impl FnOnce(&mut Tensor) -> Tensor) -> Tensor {
        let mut parameters = self.parameters.borrow_mut();
        let parameter = parameters.entry(name.into()).or_insert_with(|| {
            fill(&mut Tensor::empty(shape, (Kind::Float, Device::Cpu))).to_device(self.device).set_requires_grad(true)
        });
        assert_eq!(parameter.size(), shape, "the size of {name}");
        parameter.shallow_clone()
    }

    pub fn ids(&self, ids: &[i32], shape: &[i64]) -> Rc<Tensor> {
        Tensor::from_slice(ids).to_device(self.device).to_kind(Kind::Int64).view(shape).into()
    }

    /// The ranges seen while `run` passes typical batches through the network. Each bound is the mean of the
    /// batches' extremes: the rarest values are clipped, and the rest get finer steps.
    pub fn calibrate(&self, run: impl FnOnce()) -> Ranges {
        self.extremes.replace(Some(BTreeMap::new()));
        tch::no_grad(run);
        let mean = |seen: Vec<(f32, f32)>| {
            let share = 1.0 / seen.len() as f32;
            seen.iter().fold((0.0, 0.0), |(low, high), (least, most)| (low + least * share, high + most * share))
        };
        self.extremes.take().unwrap_or_default().into_iter().map(|(name, seen)| (name, mean(seen))).collect()
    }
}

fn last_axis(x: &Tensor) -> i64 {
    x.size()[x.dim() - 1]
}

/// The rows of `x` that `ids` name, counting from 1; 0 gives zeros.
fn rows_or_zeros(x: &Tensor, ids: &Tensor) -> Tensor {
    x.constant_pad_nd([0, 0, 1, 0]).index_select(0, &ids.flatten(0, -1)).view([-1, last_axis(ids), last_axis(x)])
}

impl Ops for Torch {
    type Tensor = Rc<Tensor>;

    fn width(&self, x: &Rc<Tensor>) -> i64 {
        last_axis(x)
    }

    fn embed(&self, name: &str, ids: &Rc<Tensor>, table: Table) -> Rc<Tensor> {
        let shape = [table.rows, table.width];
        let weight = self.parameter(&format!("{name}.weight"), &shape, |new| new.normal_(0.0, table.deviation));
        if self.training.get() && self.device.is_cuda() && table.rows <= 256 {
            // On a GPU the gradient of a product is far quicker than a scatter into so few rows.
            let chosen = ids.unsqueeze(-1).eq_tensor(&Tensor::arange(table.rows, (Kind::Int64, self.device)));
            return chosen.to_kind(self.products).matmul(&weight.to_kind(self.products)).to_kind(Kind::Float).into();
        }
        Tensor::embedding(&weight, ids, -1, false, false).into()
    }

    fn project(&self, name: &str, x: &Rc<Tensor>, width: i64, bias: bool) -> Rc<Tensor> {
        if let Some(extremes) = self.extremes.borrow_mut().as_mut() {
            let seen = (x.min().double_value(&[]) as f32, x.max().double_value(&[]) as f32);
            extremes.entry(name.into()).or_default().push(seen);
        }
        let bound = (last_axis(x) as f64).powf(-0.5);
        let part = |part: &str, shape: &[i64]| {
            self.parameter(&format!("{name}.{part}"), shape, |new| new.uniform_(-bound, bound)).to_kind(self.products)
        };
        let weight = part("weight", &[width, last_axis(x)]);
        x.to_kind(self.products).linear(&weight, bias.then(|| part("bias", &[width]))).into()
    }

    fn norm(&self, name: &str, x: &Rc<Tensor>) -> Rc<Tensor> {
        let width = [last_axis(x)];
        let weight = self.parameter(&format!("{name}.weight"), &width, |new| new.fill_(1.0));
        let bias = self.parameter(&format!("{name}.bias"), &width, Tensor::zero_);
        x.to_kind(Kind::Float).layer_norm(width, Some(weight), Some(bias), 1e-5, false).into()
    }

    fn add(&self, a: &Rc<Tensor>, b: &Rc<Tensor>) -> Rc<Tensor> {
        (a.to_kind(Kind::Float) + b.as_ref()).into()
    }

    fn scale(&self, x: &Rc<Tensor>, by: f64) -> Rc<Tensor> {
        (x.as_ref() * by).into()
    }

    fn relu(&self, x: &Rc<Tensor>) -> Rc<Tensor> {
        x.relu().into()
    }

    fn dropout(&self, x: &Rc<Tensor>, rate: f64) -> Rc<Tensor> {
        x.dropout(rate, self.training.get()).into()
    }

    fn concat(&self, parts: &[&Rc<Tensor>]) -> Rc<Tensor> {
        Tensor::cat(&parts.iter().map(|part| part.as_ref()).collect::<Vec<_>>(), -1).into()
    }

    fn split<const N: usize>(&self, x: &Rc<Tensor>) -> [Rc<Tensor>; N] {
        let parts = x.chunk(N as i64, -1);
        std::array::from_fn(|at| parts[at].shallow_clone().into())
    }

    fn flatten(&self, x: &Rc<Tensor>) -> Rc<Tensor> {
        x.reshape([-1, last_axis(x)]).into()
    }

    fn unflatten(&self, x: &Rc<Tensor>, like: &Rc<Tensor>) -> Rc<Tensor> {
        x.unflatten(0, like.size()).into()
    }

    fn gather(&self, x: &Rc<Tensor>, ids: &Rc<Tensor>) -> Rc<Tensor> {
        x.index_select(0, ids).into()
    }

    fn windows(&self, x: &Rc<Tensor>, ids: &Rc<Tensor>) -> Rc<Tensor> {
        rows_or_zeros(&x.to_kind(self.products), ids).flatten(1, 2).into()
    }

    fn pool(&self, x: &Rc<Tensor>, groups: &Groups<Rc<Tensor>>) -> Rc<Tensor> {
        if let Some(members) = &groups.members {
            return rows_or_zeros(x, members).sum_dim_intlist(1, false, Kind::Float).into();
        }
        let sums = Tensor::zeros([groups.like.numel() as i64, last_axis(x)], (Kind::Float, self.device));
        sums.index_add(0, &groups.owner, &x.to_kind(Kind::Float)).into()
    }

    fn rotate(&self, x: &Rc<Tensor>, head: i64, base: f64) -> Rc<Tensor> {
        let angles = angles(x.size()[1], head, base, self.device).unsqueeze(1);
        let (cos, sin) = (angles.cos(), angles.sin());
        let halves = x.unflatten(-1, [-1, head]).chunk(2, -1);
        let (a, b) = (&halves[0], &halves[1]);
        Tensor::cat(&[a * &cos - b * &sin, a * &sin + b * &cos], -1).flatten(2, 3).to_kind(x.kind()).into()
    }

    fn attend(&self, qkv: [&Rc<Tensor>; 3], head: i64, sees: Sees<'_, Rc<Tensor>>) -> Rc<Tensor> {
        let [q, k, v] = qkv.map(|x| x.to_kind(self.products).unflatten(-1, [-1, head]).transpose(1, 2));
        let mask = match sees {
            Sees::All | Sees::Past => None,
            Sees::Group(ids) => Some(ids.unsqueeze(1).eq_tensor(&ids.unsqueeze(2)).unsqueeze(1)),
            Sees::Live(ids) => Some(ids.not_equal(0).unsqueeze(1).unsqueeze(1)),
        };
        let causal = matches!(sees, Sees::Past);
        let mixed = match mask {
            // On a CPU the fused kernel takes three times as long over its gradient in bf16.
            Some(mask) if self.device == Device::Cpu && self.products == Kind::BFloat16 => {
                let scores = (q * (head as f64).powf(-0.5)).matmul(&k.transpose(2, 3));
                (scores + (mask.to_kind(self.products) - 1.0) * 1e4).softmax(-1, None).matmul(&v)
            }
            _ => Tensor::scaled_dot_product_attention(&q, &k, &v, mask, 0.0, causal, None, false),
        };
        mixed.transpose(1, 2).flatten(2, 3).into()
    }
}
