//! The one file of weights that a model's graphs share.
//!
//! It is a safetensors file that the graphs point into, so training can start from a shipped model. Every matrix is
//! in int8, beside the scale of each of its rows.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use safetensors::tensor::{Metadata, TensorView};
use safetensors::{Dtype, SafeTensors};
use tch::{Device, Kind, Tensor};

use super::Parameters;
use super::proto::{Constant, Entry, bytes};

/// Ends the name of a matrix's scales.
pub const SCALES: &str = ".scales";

pub struct Weights<'a> {
    /// The file's name.
    pub file: String,
    /// The file's contents, not yet sealed.
    pub bytes: Vec<u8>,
    parameters: &'a Parameters,
    stored: Parameters,
    index: Metadata,
    data_start: usize,
}

impl<'a> Weights<'a> {
    /// Makes `MODEL.weights`. `about` is a checkpoint's metadata.
    pub fn new(model: &str, parameters: &'a Parameters, about: &BTreeMap<String, String>) -> Result<Self> {
        let mut stored = Parameters::new();
        for (name, parameter) in parameters {
            let mut parameter = parameter.detach().to_device(Device::Cpu);
            if parameter.dim() == 2 {
                let scales = row_scales(&parameter);
                parameter = (parameter / scales.unsqueeze(1)).round().to_kind(Kind::Int8);
                stored.insert(format!("{name}{SCALES}"), scales);
            }
            stored.insert(name.clone(), parameter);
        }
        let contents: Vec<Vec<u8>> = stored.values().map(bytes).collect();
        let views = stored.iter().zip(&contents).map(|((name, tensor), contents)| {
            let element = if tensor.kind() == Kind::Int8 { Dtype::I8 } else { Dtype::F32 };
            Ok((name, TensorView::new(element, tensor.size().iter().map(|&size| size as usize).collect(), contents)?))
        });
        let about: HashMap<String, String> = about.clone().into_iter().collect();
        let mut bytes = safetensors::serialize(views.collect::<Result<Vec<_>>>()?, Some(about))?;
        let (header, index) = SafeTensors::read_metadata(&bytes)?;
        // With its keys in order, one checkpoint always gives the same file.
        let json = &mut bytes[size_of::<u64>()..][..header];
        let mut sorted: serde_json::Value = serde_json::from_slice(json)?;
        sorted.sort_all_objects();
        serde_json::to_writer(json, &sorted)?;
        Ok(Self {
            file: format!("{model}.weights"),
            bytes,
            parameters,
            stored,
            index,
            data_start: size_of::<u64>() + header,
        })
    }

    /// A parameter as trained.
    pub fn get(&self, name: &str) -> Tensor {
        find(self.parameters, name).detach().to_device(Device::Cpu)
    }

    /// A parameter, or a matrix's scales, as the file has it.
    pub fn stored(&self, name: &str) -> &Tensor {
        find(&self.stored, name)
    }

    /// A graph's reference to [`Weights::stored`].
    pub fn reference(&self, name: &str) -> Constant {
        let constant = Constant::like(name, self.stored(name));
        let (start, end) = self.index.info(name).expect("it is stored").data_offsets;
        let place = [("offset", self.data_start + start), ("length", end - start)].map(|(key, at)| Entry::new(key, at));
        let external = [Entry::new("location", &self.file)].into_iter().chain(place).collect();
        Constant { external, is_external: true, ..constant }
    }
}

fn find<'a>(parameters: &'a Parameters, name: &str) -> &'a Tensor {
    parameters.get(name).unwrap_or_else(|| panic!("the checkpoint lacks {name}"))
}

/// Without VNNI, x86 adds the products of two neighbouring weights in 16 bits. Keeping each such pair's sum within
/// 128 means that this never saturates, so every CPU computes the same integers.
fn row_scales(matrix: &Tensor) -> Tensor {
    let even = matrix.constant_pad_nd([0, matrix.size()[1] % 2]);
    let pairs = even.unflatten(1, [-1, 2]).sum_dim_intlist(2, false, Kind::Float);
    (matrix.abs().amax(1, false).maximum(&pairs.abs().amax(1, false)) / 127.0).clamp_min(1e-12)
}

/// Turns the tensors of a weights file, read as floats, back into parameters.
pub fn dequantize(stored: &mut Parameters) {
    let scales: Vec<_> = stored.extract_if(.., |name, _| name.ends_with(SCALES)).collect();
    for (name, scales) in scales {
        if let Some(matrix) = name.strip_suffix(SCALES).and_then(|name| stored.get_mut(name)) {
            *matrix *= scales.unsqueeze(1);
        }
    }
}
