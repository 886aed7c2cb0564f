//! Training either translator.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use shakkil_engine::translate::vocabulary::Vocabulary;
use tch::{Kind, Reduction, Tensor};

use super::batch::{self, Batch, Example};
use super::corpus::{self, Sources};
use super::{Network, Sizes};
use crate::data;
use crate::ops::{Parameters, Torch};
use crate::train::{Checkpoint, Family, Feed, Loss, Scores, Setup};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    pairs: PathBuf,
    #[serde(default)]
    sources: Sources,
    /// Keeps only about this many pairs, evenly spaced.
    most_pairs: Option<NonZeroUsize>,
    /// Lemmas to add as pairs, each with its first gloss.
    dictionary: Option<PathBuf>,
    validation: PathBuf,
    /// In one batch, on its longer side.
    tokens: NonZeroUsize,
    #[serde(default)]
    label_smoothing: f64,
    /// The share of its own output that the decoder is not shown.
    #[serde(default)]
    hidden_targets: f64,
}

pub struct Translator<N> {
    network: N,
    torch: Torch,
    vocabulary: Vocabulary,
    sizes: Sizes,
    validation: Vec<Batch>,
    label_smoothing: f64,
}

impl<N: Network> Translator<N> {
    /// The scores of a batch, and the columns that should win.
    fn run(&self, batch: &Batch, training: bool) -> (Tensor, Tensor) {
        self.torch.training.set(training);
        let logits = batch.logits(&self.torch, &self.network, &self.sizes).to_kind(Kind::Float);
        (logits, self.torch.ids(&batch.wanted, &[-1]).shallow_clone())
    }
}

impl<N: Network> Family for Translator<N> {
    const NAME: &'static str = N::FAMILY;
    const ITEMS: &'static str = "tokens";

    type Shape = N;
    type Data = Data;
    type Batch = Batch;

    fn new(
        Setup { shape: network, data, folder, start, teacher, device, products }: Setup<'_, Self>,
    ) -> Result<(Self, Feed<Batch>)> {
        ensure!(teacher.is_none(), "a translator does not learn from a teacher");
        let shares = [data.label_smoothing, data.hidden_targets];
        ensure!(shares.iter().all(|share| (0.0..1.0).contains(share)), "a share must be at least 0 and below 1");
        let marking = network.marking();
        let lines = corpus::read(&data::find(folder, &data.pairs)?, &data.sources)?;
        let every = data.most_pairs.map_or(1, |most| (lines.len() / most).max(1));
        let mut lines: Vec<_> = lines.into_iter().step_by(every).collect();
        let mut held_out = corpus::read(&data::find(folder, &data.validation)?, &Sources::new())?;
        corpus::diacritize(&mut lines, marking)?;
        corpus::diacritize(&mut held_out, marking)?;
        if let Some(dictionary) = &data.dictionary {
            lines.extend(super::dictionary::pairs(&data::find(folder, dictionary)?)?);
        }
        let pairs = corpus::pairs(lines);
        let vocabulary = match start {
            Some(start) => corpus::vocabulary_of(start, marking)?,
            None => corpus::learn_vocabulary(&pairs, network.subwords(), marking)?,
        };
        ensure!(vocabulary.marking == marking, "the checkpoint reads marks in another way than the recipe");
        let examples = Example::all(&pairs, &vocabulary);
        let validation = Batch::each(&Example::all(&corpus::pairs(held_out), &vocabulary), 32);
        ensure!(!examples.is_empty() && !validation.is_empty(), "there are no pairs to train or to validate on");
        eprintln!(
            "{} pairs, {} subwords, {} marked forms",
            examples.len(),
            vocabulary.subword_count(),
            vocabulary.form_count() - 1
        );

        let (torch, sizes) = (Torch::new(&Parameters::new(), device, products), Sizes::of(&vocabulary));
        let translator = Self { network, torch, vocabulary, sizes, validation, label_smoothing: data.label_smoothing };
        // The first run makes the weights.
        drop(translator.run(&translator.validation[0], false));
        Ok((translator, batch::feed(examples, data.tokens.get(), data.hidden_targets)?))
    }

    fn weights(&self) -> Vec<(String, Tensor)> {
        self.torch.parameters().into_iter().collect()
    }

    fn is_table(name: &str) -> bool {
        name.ends_with("token.weight") || name == "form.weight"
    }

    fn assets(&self) -> Vec<(String, String)> {
        vec![(corpus::ASSET.into(), self.vocabulary.to_json())]
    }

    fn loss(&mut self, batch: Batch) -> Loss {
        let (logits, wanted) = self.run(&batch, true);
        let value = logits.cross_entropy_loss::<Tensor>(&wanted, None, Reduction::Mean, -1, self.label_smoothing);
        Loss { value, items: batch.wanted.len() }
    }

    fn validate(&mut self) -> Result<Scores> {
        let (mut surprise, mut right, mut count) = (0.0, 0.0, 0.0);
        for batch in &self.validation {
            let (logits, wanted) = self.run(batch, false);
            surprise += logits.cross_entropy_loss::<Tensor>(&wanted, None, Reduction::Sum, -1, 0.0).double_value(&[]);
            right += logits.argmax(1, false).eq_tensor(&wanted).sum(Kind::Double).double_value(&[]);
            count += batch.wanted.len() as f64;
        }
        Ok(vec![("perplexity", (surprise / count).exp()), ("accuracy", 100.0 * right / count)])
    }

    fn export(checkpoint: &Checkpoint, data: &Path, out: &Path) -> Result<()> {
        super::export::export::<N>(checkpoint, data, out)
    }
}
