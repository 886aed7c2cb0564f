//! Muon, AdamW, Adam and AdaGrad, with clipping and block-normalized gradients.
//!
//! Weights that are updated alike become views of one buffer, so a step costs a few kernels for each group of
//! weights rather than for each weight.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tch::{Kind, Tensor};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub kind: Method,
    pub rate: f64,
    /// Decoupled weight decay, on everything but vectors.
    #[serde(default)]
    pub decay: f64,
    #[serde(default)]
    pub schedule: Schedule,
    /// The largest norm of the whole gradient.
    pub clip: Option<f64>,
    /// Scales each weight's gradient to norm 1 (Yu et al. 2017).
    #[serde(default)]
    pub block_normalized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Orthogonalised momentum for hidden matrices, and AdamW for the rest.
    Muon,
    AdamW,
    Adam,
    AdaGrad,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    #[default]
    Constant,
    /// Rises over the first 2% of the budget, and falls to nearly nothing over the last 70%.
    Ramp,
}

impl Settings {
    fn rate_at(&self, progress: f64) -> f64 {
        match self.schedule {
            Schedule::Constant => self.rate,
            Schedule::Ramp => self.rate * ((progress + 1e-4) / 0.02).min(1.0).min((1.0 - progress) / 0.7 + 0.01),
        }
    }
}

/// What the weights of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Vectors,
    Matrices,
    Orthogonal { rows: i64, columns: i64 },
}

struct Group {
    role: Role,
    weights: Vec<Tensor>,
    /// The weights, end to end.
    values: Tensor,
    /// Running means of the gradient and of its square.
    moments: [Tensor; 2],
}

pub struct Optimiser {
    settings: Settings,
    groups: Vec<Group>,
    products: Kind,
}

impl Optimiser {
    pub fn new(settings: &Settings, weights: &[(String, Tensor)], is_table: fn(&str) -> bool, products: Kind) -> Self {
        let _guard = tch::no_grad_guard();
        let mut roles: BTreeMap<Role, BTreeMap<&str, Tensor>> = BTreeMap::new();
        for (name, weight) in weights {
            let role = match weight.size()[..] {
                [rows @ 64..=4096, columns @ 64..=4096] if settings.kind == Method::Muon && !is_table(name) => {
                    Role::Orthogonal { rows, columns }
                }
                [] | [_] => Role::Vectors,
                _ => Role::Matrices,
            };
            roles.entry(role).or_default().insert(name, weight.set_requires_grad(true));
        }
        let group = |(role, weights): (Role, BTreeMap<&str, Tensor>)| {
            let mut weights: Vec<Tensor> = weights.into_values().collect();
            let values = Tensor::cat(&weights.iter().map(|weight| weight.reshape(-1)).collect::<Vec<_>>(), 0);
            let parts =
                values.split_with_sizes(weights.iter().map(|weight| weight.numel() as i64).collect::<Vec<_>>(), 0);
            for (weight, part) in weights.iter_mut().zip(parts) {
                weight.set_data(&part.view(&weight.size()[..]));
            }
            Group { role, weights, moments: [values.zeros_like(), values.zeros_like()], values }
        };
        Self { settings: settings.clone(), groups: roles.into_iter().map(group).collect(), products }
    }

    /// Takes step number `step`, counted from 1, down the gradient of `loss`.
    pub fn step(&mut self, loss: &Tensor, step: u64, progress: f64) {
        loss.backward();
        let _guard = tch::no_grad_guard();
        let mut gradients: Vec<Tensor> = self.groups.iter().map(|group| self.gradient(group)).collect();
        if let Some(clip) = self.settings.clip {
            // Summed as a dot product: libtorch's own norm is slow on a CPU.
            let squares: Vec<Tensor> = gradients.iter().map(|gradient| gradient.dot(gradient)).collect();
            let scale = (clip / (Tensor::stack(&squares, 0).sum(None).sqrt() + 1e-6)).clamp_max(1.0);
            gradients.iter_mut().for_each(|gradient| *gradient *= &scale);
        }
        let rate = self.settings.rate_at(progress);
        for (group, gradient) in self.groups.iter_mut().zip(gradients) {
            if group.role != Role::Vectors && self.settings.decay > 0.0 {
                group.values *= 1.0 - rate * self.settings.decay;
            }
            match (group.role, self.settings.kind) {
                (Role::Orthogonal { rows, columns }, _) => group.muon(gradient, [rows, columns], rate, self.products),
                (_, Method::Muon | Method::AdamW) => group.adam(gradient, 0.98, 1e-8, step, rate),
                (_, Method::Adam) => group.adam(gradient, 0.999, 1e-7, step, rate),
                (_, Method::AdaGrad) => group.adagrad(gradient, rate),
            }
            group.weights.iter_mut().for_each(Tensor::zero_grad);
        }
    }

    fn gradient(&self, group: &Group) -> Tensor {
        let of = |weight: &Tensor| {
            let gradient =
                Some(weight.grad()).filter(Tensor::defined).unwrap_or_else(|| weight.zeros_like()).reshape(-1);
            if self.settings.block_normalized { &gradient / (gradient.dot(&gradient).sqrt() + 1e-7) } else { gradient }
        };
        Tensor::cat(&group.weights.iter().map(of).collect::<Vec<_>>(), 0)
    }

    /// Shallow clones of all that it has learnt.
    pub fn state(&self) -> BTreeMap<String, Tensor> {
        let moments = self.groups.iter().flat_map(|group| &group.moments);
        moments.enumerate().map(|(at, moment)| (at.to_string(), moment.shallow_clone())).collect()
    }

    pub fn restore(&mut self, state: &BTreeMap<String, Tensor>) -> Result<()> {
        for (name, mut moment) in self.state() {
            moment.f_copy_(state.get(&name).context("the checkpoint lacks the optimiser's state")?)?;
        }
        Ok(())
    }
}

impl Group {
    fn adam(&mut self, mut gradient: Tensor, beta2: f64, epsilon: f64, step: u64, rate: f64) {
        const BETA1: f64 = 0.9;
        let [mean, square] = &mut self.moments;
        let _ = mean.lerp_(&gradient, 1.0 - BETA1);
        let _ = square.lerp_(&gradient.square_(), 1.0 - beta2);
        let (mean_bias, root_bias) = (1.0 - BETA1.powf(step as f64), (1.0 - beta2.powf(step as f64)).sqrt());
        // The gradient's memory is used again, which saves a CPU a third of the time.
        let mut divisor = square.sqrt_out(&gradient);
        divisor += epsilon * root_bias;
        divisor *= -mean_bias / (root_bias * rate);
        let _ = self.values.addcdiv_(mean, &divisor);
    }

    fn adagrad(&mut self, gradient: Tensor, rate: f64) {
        let square = self.moments[1].addcmul_(&gradient, &gradient);
        self.values -= gradient * rate / (square.sqrt() + 1e-7);
    }

    fn muon(&mut self, gradient: Tensor, [rows, columns]: [i64; 2], rate: f64, products: Kind) {
        let ahead = gradient.lerp(&self.moments[0].lerp_(&gradient, 0.05), 0.95).view([-1, rows, columns]);
        let update = orthogonalise(&ahead.to_kind(products)).to_kind(Kind::Float).reshape(-1);
        self.values -= update * (rate * 0.2 * (rows.max(columns) as f64).sqrt());
    }
}

/// Brings the singular values of each matrix near 1, by five Newton-Schulz steps.
fn orthogonalise(matrices: &Tensor) -> Tensor {
    if matrices.size()[1] > matrices.size()[2] {
        return orthogonalise(&matrices.transpose(1, 2)).transpose(1, 2);
    }
    let mut x = matrices / (matrices.square().sum_dim_intlist([1, 2].as_slice(), true, None).sqrt() + 1e-7);
    for _ in 0..5 {
        let gram = x.bmm(&x.transpose(1, 2));
        x = x.baddbmm(&gram.baddbmm(&gram, &gram, -4.775, 2.0315), &x, 3.4445, 1.0);
    }
    x
}

#[cfg(test)]
mod tests {
    use tch::nn::{self, OptimizerConfig};

    use super::*;

    fn settings(kind: Method) -> Settings {
        Settings { kind, rate: 0.01, decay: 0.0, schedule: Schedule::Constant, clip: None, block_normalized: false }
    }

    /// A full-rank matrix, the same each time.
    fn matrix(rows: i64, columns: i64) -> Tensor {
        Tensor::arange(rows * columns, tch::kind::FLOAT_CPU).square().sin().view([rows, columns])
    }

    /// How far one step moves each of two weights, whose gradients are `scale` and 1 times their first values.
    fn moves(settings: &Settings, scale: f64) -> [Tensor; 2] {
        let weights = ["hidden", "table"].map(|name| (name.to_owned(), matrix(128, 64)));
        let mut optimiser = Optimiser::new(settings, &weights, |name| name == "table", Kind::Float);
        optimiser.step(&((&weights[0].1 * scale + &weights[1].1) * matrix(128, 64)).sum(None), 1, 0.5);
        weights.map(|(_, weight)| matrix(128, 64) - weight.detach())
    }

    #[test]
    fn adamw_with_clipping_follows_libtorch() {
        let store = nn::VarStore::new(tch::Device::Cpu);
        let theirs = store.root().var_copy("w", &matrix(3, 4));
        let mut reference = nn::AdamW { beta2: 0.98, wd: 0.1, ..Default::default() }.build(&store, 0.01).unwrap();
        let ours = [("w".to_owned(), matrix(3, 4))];
        let settings = Settings { decay: 0.1, clip: Some(1.0), ..settings(Method::AdamW) };
        let mut optimiser = Optimiser::new(&settings, &ours, |_| false, Kind::Float);
        for step in 1..20 {
            let loss = |weight: &Tensor| (weight * step as f64).cos().sum(None);
            reference.backward_step_clip_norm(&loss(&theirs), 1.0);
            optimiser.step(&loss(&ours[0].1), step, 0.0);
        }
        assert!(ours[0].1.allclose(&theirs, 0.0, 1e-5, false) && !theirs.allclose(&matrix(3, 4), 0.0, 0.01, false));
    }

    #[test]
    fn muon_moves_hidden_matrices_equally_in_every_direction_and_leaves_tables_to_adamw() {
        let [hidden, table] = moves(&settings(Method::Muon), 1.0);
        let singular = hidden.svd(true, false).1 / (0.01 * 0.2 * 128f64.sqrt());
        assert!(singular.min().double_value(&[]) > 0.6 && singular.max().double_value(&[]) < 1.25);
        assert!(table.equal(&moves(&settings(Method::AdamW), 1.0)[1]));
    }

    #[test]
    fn block_normalization_hides_the_size_of_a_gradient() {
        let plain = settings(Method::AdaGrad);
        let gap = |settings: &Settings| {
            let [faint, strong] = moves(settings, 1e-7);
            (faint - strong).abs().mean(None).double_value(&[])
        };
        assert!(gap(&plain) > 5e-3 && gap(&Settings { block_normalized: true, ..plain }) < 1e-4);
    }
}
