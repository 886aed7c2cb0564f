//! Builds an ONNX graph. [`layers`] implements [`super::Ops`] on it, and [`int8`] has the CPU's matrix products.

mod int8;
mod layers;

use std::cell::RefCell;
use std::collections::HashMap;

use prost::Message;
use shakkil_engine::runtime;
use tch::{Kind, Tensor};

use super::proto::{self, Attribute, Constant, Dimension, Entry, Graph, Node, OperatorSet, Port};
use super::weights::SCALES;
use super::{Ranges, Weights};

/// ONNX Runtime's own operators. Write one as `com.microsoft.QGemm`.
const CONTRIB: &str = "com.microsoft";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// int8 products wherever a range is given, f32 elsewhere.
    Cpu,
    /// f16.
    Cuda,
    /// f32, since not every adapter has f16.
    WebGpu,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Cpu, Self::Cuda, Self::WebGpu];

    /// The name of this target's file for `graph`.
    pub fn file(self, graph: &str) -> String {
        format!("{graph}.{}.onnx", format!("{self:?}").to_lowercase())
    }

    pub fn float(self) -> Kind {
        if self == Self::Cuda { Kind::Half } else { Kind::Float }
    }
}

/// A tensor in the graph.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    pub rank: usize,
    /// The size of the last axis, or 0 if it varies.
    pub width: i64,
}

#[derive(Clone, Copy)]
pub enum Dim {
    Fixed(i64),
    Named(&'static str),
}

pub struct Onnx<'a> {
    pub target: Target,
    pub weights: &'a Weights<'a>,
    /// The norms whose input already has a mean of zero, and whose output goes only into products.
    pub centred: fn(&str) -> bool,
    ranges: &'a Ranges,
    /// For a tensor that lacks its norm's bias: that bias, which the next product must add.
    owed: RefCell<HashMap<String, Tensor>>,
    graph: RefCell<Graph>,
}

impl<'a> Onnx<'a> {
    pub fn new(target: Target, weights: &'a Weights<'a>, ranges: &'a Ranges) -> Self {
        Self { target, weights, centred: |_| false, ranges, owed: RefCell::default(), graph: RefCell::default() }
    }

    /// An input of int32 ids.
    pub fn ids(&self, name: &str, shape: &[Dim]) -> Value {
        self.input(name, Kind::Int, shape)
    }

    pub fn input(&self, name: &str, kind: Kind, shape: &[Dim]) -> Value {
        let dimensions = shape.iter().map(|dim| match *dim {
            Dim::Fixed(size) => Dimension { size: Some(size), name: None },
            Dim::Named(name) => Dimension { size: None, name: Some(name.into()) },
        });
        self.graph.borrow_mut().inputs.push(Port::new(name, kind, Some(dimensions.collect())));
        let width = if let Some(&Dim::Fixed(size)) = shape.last() { size } else { 0 };
        Value { name: name.into(), rank: shape.len(), width }
    }

    /// Makes `x` an f32 output.
    pub fn output(&self, name: &str, x: &Value) {
        let single = if self.target.float() == Kind::Float { x.name.clone() } else { self.cast(&x.name, Kind::Float) };
        self.output_as(name, Kind::Float, &single);
    }

    /// Makes `x`, which holds `kind`, an output.
    pub fn output_as(&self, name: &str, kind: Kind, x: &str) {
        let mut graph = self.graph.borrow_mut();
        let (inputs, outputs) = (vec![x.into()], vec![name.into()]);
        graph.nodes.push(Node { inputs, outputs, operator: "Identity".into(), ..Node::default() });
        graph.outputs.push(Port::new(name, kind, None));
    }

    /// Adds a node and names its outputs. A node that the graph already has is not added again.
    pub fn nodes<const N: usize>(&self, operator: &str, inputs: &[&str], attributes: &[Attribute]) -> [String; N] {
        let (domain, operator) = operator.rsplit_once('.').unwrap_or(("", operator));
        let nodes = &mut self.graph.borrow_mut().nodes;
        let same = |node: &Node| {
            node.operator == operator
                && node.inputs == inputs
                && node.attributes == attributes
                && node.outputs.len() == N
        };
        let at = nodes.iter().position(same).unwrap_or_else(|| {
            nodes.push(Node {
                inputs: inputs.iter().map(|&input| input.into()).collect(),
                outputs: (0..N).map(|output| format!("{operator}:{}:{output}", nodes.len())).collect(),
                operator: operator.into(),
                attributes: attributes.into(),
                domain: domain.into(),
            });
            nodes.len() - 1
        });
        std::array::from_fn(|output| nodes[at].outputs[output].clone())
    }

    pub fn node(&self, operator: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let [output] = self.nodes(operator, inputs, attributes);
        output
    }

    pub fn cast(&self, x: &str, kind: Kind) -> String {
        self.node("Cast", &[x], &[Attribute::int("to", proto::element(kind).into())])
    }

    pub fn reshape(&self, x: &str, shape: &[i64]) -> String {
        self.node("Reshape", &[x, &self.ints(shape)], &[])
    }

    /// A constant kept in the graph itself.
    pub fn constant(&self, tensor: &Tensor) -> String {
        let new = Constant { bytes: proto::bytes(tensor), ..Constant::like("", tensor) };
        let constants = &mut self.graph.borrow_mut().initializers;
        let same = |old: &Constant| (old.element, &old.shape, &old.bytes) == (new.element, &new.shape, &new.bytes);
        let at = constants.iter().position(same).unwrap_or_else(|| {
            constants.push(Constant { name: format!("constant:{}", constants.len()), ..new.clone() });
            constants.len() - 1
        });
        constants[at].name.clone()
    }

    pub fn ints(&self, values: &[i64]) -> String {
        self.constant(&Tensor::from_slice(values))
    }

    /// A constant in the target's type of float.
    pub fn floats(&self, tensor: &Tensor) -> String {
        self.constant(&tensor.to_kind(self.target.float()))
    }

    /// A tensor of the weights file, with `extra_axes` more axes of size 1 at its end.
    fn stored(&self, name: &str, extra_axes: usize) -> String {
        let mut constant = Constant { name: format!("{name}:{extra_axes}"), ..self.weights.reference(name) };
        constant.shape.extend(vec![1; extra_axes]);
        let constants = &mut self.graph.borrow_mut().initializers;
        if !constants.contains(&constant) {
            constants.push(constant.clone());
        }
        constant.name
    }

    /// The matrix `name` in int8, and its rows' scales.
    pub fn quantized(&self, name: &str) -> (String, String) {
        (self.stored(name, 0), self.stored(&format!("{name}{SCALES}"), 0))
    }

    /// Any parameter in the target's type of float. The runtime converts it once, at load.
    pub fn parameter(&self, name: &str) -> String {
        if self.weights.stored(name).kind() != Kind::Int8 {
            return self.narrowed(self.stored(name, 0));
        }
        let (matrix, scales) = self.quantized(name);
        self.dequantize(&matrix, &scales)
    }

    fn dequantize(&self, rows: &str, scales: &str) -> String {
        let scales = self.node("Unsqueeze", &[scales, &self.ints(&[-1])], &[]);
        self.narrowed(self.node("Mul", &[&self.cast(rows, Kind::Float), &scales], &[]))
    }

    fn narrowed(&self, single: String) -> String {
        if self.target.float() == Kind::Float { single } else { self.cast(&single, self.target.float()) }
    }

    /// The contents of the `.onnx` file, not yet sealed. It names the weights that it belongs with.
    pub fn finish(self, name: &str, metadata: &[(&str, &str)]) -> Vec<u8> {
        let checksum = runtime::checksum(&self.weights.bytes);
        let metadata = metadata.iter().map(|(key, value)| Entry::new(key, value));
        let set = |domain: &str, version| OperatorSet { domain: domain.into(), version };
        proto::Model {
            ir_version: 9,
            producer: "shakkil-train".into(),
            graph: Some(Graph { name: name.into(), ..self.graph.into_inner() }),
            operator_sets: vec![set("", 18), set(CONTRIB, 1)],
            metadata: metadata.chain([Entry::new(runtime::WEIGHTS_KEY, checksum)]).collect(),
        }
        .encode_to_vec()
    }
}
