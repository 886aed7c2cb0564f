//! The two graphs of a translator.
//!
//! `translator.encoder` takes `source` and perhaps `marks`, and gives the `memory…` of each sentence.
//! `translator.decoder` takes one `token` for each hypothesis, its `position`, the `source` and memories, and each
//! hypothesis's `state…`. It gives `log_probabilities` over the English subwords, and each state again as `next.state…`.
//! A state starts as the encoder's output of that name, or else as zeros, of length 0 along any axis that grows: a
//! transformer's states are its cached keys and values.

use ort::session::{Session, SessionInputValue};
use ort::value::{DynValue, TensorRef};

use super::vocabulary::{PAD, Source};
use crate::Result;
use crate::runtime::{Graph, Runtime};

pub struct Network {
    encoder: Graph,
    decoder: Graph,
}

/// A named tensor whose first axis can be reordered.
struct Rows<T> {
    name: String,
    shape: Vec<i64>,
    values: Vec<T>,
}

/// Sentences of one padded length in the middle of being decoded, each with the same number of hypotheses.
pub struct Decoding {
    source: Rows<i32>,
    memories: Vec<Rows<f32>>,
    states: Vec<Rows<f32>>,
    position: i32,
}

/// What follows a step.
#[derive(Clone, Default)]
pub struct Next {
    /// The sentences that go on.
    pub sentences: Vec<usize>,
    /// For each of their hypotheses: the row that it continues, and with which subword.
    pub parents: Vec<usize>,
    pub tokens: Vec<i32>,
}

impl<T: Copy + ort::value::PrimitiveTensorElementType + std::fmt::Debug + 'static> Rows<T> {
    fn new(name: &str, shape: &[usize], values: Vec<T>) -> Self {
        Self { name: name.into(), shape: shape.iter().map(|&size| size as i64).collect(), values }
    }

    fn pick(name: &str, shape: &[i64], values: &[T], rows: impl ExactSizeIterator<Item = usize>) -> Self {
        let width = shape[1..].iter().product::<i64>() as usize;
        let shape = [&[rows.len() as i64], &shape[1..]].concat();
        let picked: Vec<&[T]> = rows.map(|row| &values[row * width..][..width]).collect();
        Self { name: name.into(), shape, values: picked.concat() }
    }

    fn keep(&mut self, rows: &[usize]) {
        *self = Self::pick(&self.name, &self.shape, &self.values, rows.iter().copied());
    }

    fn input(&self) -> ort::Result<(&str, SessionInputValue<'_>)> {
        Ok((&self.name, TensorRef::from_array_view((&self.shape[..], &self.values[..]))?.into()))
    }
}

fn floats(output: Option<&DynValue>) -> ort::Result<(&[i64], &[f32])> {
    let output = output.ok_or_else(|| ort::Error::new("this is no graph of a translator"))?;
    output.try_extract_tensor().map(|(shape, values)| (&shape[..], values))
}

/// The inputs that the graph has, out of those offered.
fn taken<'a>(
    session: &Session,
    offered: impl Iterator<Item = ort::Result<(&'a str, SessionInputValue<'a>)>>,
) -> ort::Result<Vec<(&'a str, SessionInputValue<'a>)>> {
    let mut inputs = offered.collect::<ort::Result<Vec<_>>>()?;
    inputs.retain(|(name, _)| session.inputs().iter().any(|input| input.name() == *name));
    Ok(inputs)
}

fn first_states(decoder: &Session, encoded: &[Rows<f32>], rows: usize) -> Vec<Rows<f32>> {
    let states = decoder.inputs().iter().filter(|input| input.name().starts_with("state"));
    let first = |input: &ort::value::Outlet| {
        if let Some(Rows { name, shape, values }) = encoded.iter().find(|given| given.name == input.name()) {
            return Some(Rows::pick(name, shape, values, (0..rows).map(|row| row * shape[0] as usize / rows)));
        }
        let others = input.dtype().tensor_shape()?.iter().skip(1).map(|&size| size.max(0) as usize);
        let shape: Vec<usize> = [rows].into_iter().chain(others).collect();
        Some(Rows::new(input.name(), &shape, vec![0.0; shape.iter().product()]))
    };
    states.filter_map(first).collect()
}

impl Network {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { encoder: runtime.graph("translator.encoder")?, decoder: runtime.graph("translator.decoder")? })
    }

    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.decoder.metadata(key)
    }

    pub fn encode(&self, sources: &[&Source], length: usize) -> Result<Decoding> {
        let padded = |ids: fn(&Source) -> &Vec<i32>, length| -> Vec<i32> {
            sources
                .iter()
                .flat_map(|source| ids(source).iter().copied().chain(std::iter::repeat(PAD)).take(length))
                .collect()
        };
        let (count, width) = (sources.len(), sources[0].marks.len() / sources[0].ids.len());
        let source = Rows::new("source", &[count, length], padded(|source| &source.ids, length));
        let marks = Rows::new("marks", &[count, length, width], padded(|source| &source.marks, length * width));
        let memories = self.encoder.run(|session, _| {
            let inputs = taken(session, [source.input(), marks.input()].into_iter())?;
            let outputs = session.run(inputs)?;
            let memory =
                |name| floats(outputs.get(name)).map(|(shape, values)| Rows::pick(name, shape, values, 0..count));
            outputs.keys().map(memory).collect()
        })?;
        Ok(Decoding { source, memories, states: Vec::new(), position: 0 })
    }

    /// Reads `tokens`, and lets `choose` pick what follows from a row of log-probabilities for each of them.
    pub fn step(
        &self,
        decoding: &mut Decoding,
        tokens: Vec<i32>,
        mut choose: impl FnMut(&[f32]) -> Next,
    ) -> Result<Next> {
        let (rows, sentences) = (tokens.len(), decoding.source.shape[0] as usize);
        let token = Rows::new("token", &[sentences, rows / sentences], tokens);
        let position = Rows::new("position", &[1], vec![decoding.position]);
        let next = self.decoder.run(|session, _| {
            if decoding.states.is_empty() {
                decoding.states = first_states(session, &decoding.memories, rows);
                decoding.memories.retain(|memory| !memory.name.starts_with("state"));
            }
            let ids = [&token, &position, &decoding.source].into_iter().map(Rows::input);
            let inputs = taken(session, ids.chain(decoding.memories.iter().chain(&decoding.states).map(Rows::input)))?;
            let outputs = session.run(inputs)?;
            let states = decoding.states.iter().map(|state| floats(outputs.get(format!("next.{}", state.name))));
            let (states, scores) =
                (states.collect::<ort::Result<Vec<_>>>()?, floats(outputs.get("log_probabilities"))?);
            // Nothing can fail after this, so no step is chosen from twice.
            let next = choose(scores.1);
            for (state, (shape, values)) in decoding.states.iter_mut().zip(states) {
                *state = Rows::pick(&state.name, shape, values, next.parents.iter().copied());
            }
            Ok(next)
        })?;
        if next.sentences.len() < sentences {
            decoding.source.keep(&next.sentences);
            decoding.memories.iter_mut().for_each(|memory| memory.keep(&next.sentences));
        }
        decoding.position += 1;
        Ok(next)
    }
}
