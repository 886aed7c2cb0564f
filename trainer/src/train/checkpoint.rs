//! A network's weights and all that is needed to rebuild it, in one safetensors file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use shakkil_engine::runtime::{checksum, unseal};
use tch::{Device, Kind, Tensor};

use crate::data;
use crate::ops::{Parameters, dequantize, proto};

const FORMAT: &str = "1";
/// Starts the names of the tensors that only resuming needs.
const STATE: &str = "optimiser/";

#[derive(Default)]
pub struct Checkpoint {
    pub family: String,
    /// The family's shape, as JSON.
    pub shape: String,
    /// In f32.
    pub weights: Parameters,
    /// See [`super::Family::assets`].
    pub assets: BTreeMap<String, String>,
    /// The optimiser's state, in a checkpoint that resumes.
    pub state: BTreeMap<String, Tensor>,
}

impl Checkpoint {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot read the checkpoint {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let bytes = unseal(bytes).map_or(bytes, |(exported, _)| exported);
        let header = SafeTensors::read_metadata(bytes)?.1;
        let mut assets: BTreeMap<String, String> = header.metadata().clone().into_iter().flatten().collect();
        let format = assets.remove("format").unwrap_or(FORMAT.into());
        ensure!(format == FORMAT, "its format is {format}, and this release reads format {FORMAT}");
        let shape = assets.remove("shape").context("it states no shape")?;
        // The checkpoints that the shipped models began from state only their shape.
        let unstated = if shape.contains("letter_width") { "diacritizer" } else { "translator" };
        let family = assets.remove("family").unwrap_or(unstated.into());
        let mut checkpoint = Self { family, shape, assets, ..Self::default() };
        for (name, view) in SafeTensors::deserialize(bytes)?.iter() {
            let kind = match view.dtype() {
                Dtype::F32 => Kind::Float,
                Dtype::F16 => Kind::Half,
                Dtype::BF16 => Kind::BFloat16,
                Dtype::I8 => Kind::Int8,
                other => bail!("{name} is stored as {other}"),
            };
            let size: Vec<i64> = view.shape().iter().map(|&size| size as i64).collect();
            let tensor = Tensor::f_from_data_size(view.data(), &size, kind)?.to_kind(Kind::Float);
            match name.strip_prefix(STATE) {
                Some(name) => checkpoint.state.insert(name.into(), tensor),
                None => checkpoint.weights.insert(name.into(), tensor),
            };
        }
        dequantize(&mut checkpoint.weights);
        Ok(checkpoint)
    }

    /// Replaces `path` in one step, so a kill leaves the old checkpoint or the new one.
    pub fn save(&self, path: &Path) -> Result<()> {
        let state = self.state.iter().map(|(name, tensor)| (format!("{STATE}{name}"), tensor));
        let mut tensors = Vec::new();
        for (name, tensor) in self.weights.iter().map(|(name, tensor)| (name.clone(), tensor)).chain(state) {
            let bytes = proto::bytes(&tensor.detach().to_device(Device::Cpu));
            tensors.push((name, tensor.size().iter().map(|&size| size as usize).collect::<Vec<_>>(), bytes));
        }
        let views =
            tensors.iter().map(|(name, size, bytes)| Ok((name, TensorView::new(Dtype::F32, size.clone(), bytes)?)));
        let metadata = self.about().into_iter();
        data::write(path, &safetensors::serialize(views.collect::<Result<Vec<_>>>()?, Some(metadata.collect()))?)
    }

    /// All but the tensors, for the header of a checkpoint or of an exported model's weights.
    pub fn about(&self) -> BTreeMap<String, String> {
        let fixed = [("format", FORMAT), ("family", &self.family), ("shape", &self.shape)];
        self.assets.clone().into_iter().chain(fixed.map(|(key, value)| (key.into(), value.into()))).collect()
    }

    /// Tells one set of weights from another.
    pub fn fingerprint(&self) -> String {
        checksum(
            &self.weights.values().flat_map(|weight| checksum(&proto::bytes(weight)).into_bytes()).collect::<Vec<_>>(),
        )
    }

    pub fn shape<S: DeserializeOwned>(&self) -> Result<S> {
        serde_json::from_str(&self.shape).with_context(|| format!("{} is no shape of a {}", self.shape, self.family))
    }

    /// Copies its weights into a network's.
    pub fn copy_into(&self, weights: &[(String, Tensor)]) -> Result<()> {
        for (name, weight) in weights {
            let stored = self.weights.get(name).filter(|stored| stored.size() == weight.size());
            let stored = stored.with_context(|| format!("the checkpoint has no {name} of size {:?}", weight.size()))?;
            weight.detach().copy_(stored);
        }
        Ok(())
    }

    /// The mean of the weights of checkpoints of one network.
    pub fn average(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (first, others) = paths.split_first().context("there are no checkpoints to average")?;
        let mut mean = Self { state: BTreeMap::new(), ..Self::load(first.as_ref())? };
        for path in others {
            let other = Self::load(path.as_ref())?;
            ensure!(
                other.family == mean.family && other.sizes().eq(mean.sizes()),
                "{} and {} are different networks",
                first.as_ref().display(),
                path.as_ref().display()
            );
            mean.weights.values_mut().zip(other.weights.values()).for_each(|(sum, weight)| *sum += weight);
        }
        mean.weights.values_mut().for_each(|sum| *sum /= paths.len() as f64);
        Ok(mean)
    }

    fn sizes(&self) -> impl Iterator<Item = (&String, Vec<i64>)> {
        self.weights.iter().map(|(name, weight)| (name, weight.size()))
    }
}
