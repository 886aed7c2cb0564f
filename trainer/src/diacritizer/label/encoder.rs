//! A pretrained encoder of the RoBERTa kind, such as XLM-R, that gives each unit of a piece a vector.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use shakkil_text::Line;
use tch::{Kind, Tensor};
use tokenizers::Tokenizer;

use crate::ops::{Ops, Parameters, Sees, Torch};

/// The layers that run. Those above them serve to guess hidden words, and know less grammar.
const LAYERS: usize = 8;
/// The layers that are not tuned, which halves their cost.
const FROZEN: usize = 3;
const HEAD: i64 = 64;
const PADDING: i32 = 1;
/// RoBERTa counts positions from here.
const FIRST_POSITION: i64 = 2;
const TABLES: [&str; 3] = ["word", "position", "token_type"];

/// A run of a line's units as the encoder's tokens.
#[derive(Clone)]
pub struct Tokens {
    ids: Vec<i32>,
    /// For each token, its unit in the run.
    owners: Vec<Option<usize>>,
    units: usize,
}

impl Tokens {
    pub fn count(&self) -> usize {
        self.ids.len()
    }
}

pub struct Encoder {
    tokenizer: Tokenizer,
    layers: usize,
    most_tokens: usize,
}

fn layer(at: usize) -> String {
    format!("roberta.encoder.layer.{at}.")
}

fn table(name: &str) -> String {
    format!("roberta.embeddings.{name}_embeddings.weight")
}

impl Encoder {
    /// Reads `tokenizer.json` and `model.safetensors`. Returns the weights that it uses as well.
    pub fn load(folder: &Path) -> Result<(Self, Parameters)> {
        let (words, model) = (folder.join("tokenizer.json"), folder.join("model.safetensors"));
        let tokenizer = Tokenizer::from_file(&words).map_err(|error| anyhow!("{}: {error}", words.display()))?;
        let stored = Tensor::read_safetensors(&model).with_context(|| format!("cannot read {}", model.display()))?;
        let layers = (0..LAYERS).take_while(|&at| stored.iter().any(|(name, _)| name.starts_with(&layer(at)))).count();
        let used = |name: &str| name.contains(".embeddings.") || (0..layers).any(|at| name.starts_with(&layer(at)));
        let weights: Parameters = stored.into_iter().filter(|(name, _)| used(name)).collect();
        let complete = layers > 0 && TABLES.iter().all(|name| weights.contains_key(&table(name)));
        ensure!(complete, "{} is no encoder of the RoBERTa kind", model.display());
        let most_tokens = (weights[&table("position")].size()[0] - FIRST_POSITION) as usize;
        Ok((Self { tokenizer, layers, most_tokens }, weights))
    }

    pub fn is_frozen(name: &str) -> bool {
        name.contains(".embeddings.") || (0..FROZEN).any(|at| name.starts_with(&layer(at)))
    }

    /// The `units` of `line`, which was read from the bare `text`.
    pub fn tokens(&self, text: &str, line: &Line, units: Range<usize>) -> Result<Tokens> {
        let spans: Vec<Range<usize>> = units.filter_map(|unit| line.unit(unit)).map(|unit| unit.span()).collect();
        let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
        let encoding = self.tokenizer.encode(&text[start..end], true).map_err(|error| anyhow!(error))?;
        let owner = |&(_, last): &(usize, usize)| {
            let unit = spans.partition_point(|span| span.end < start + last);
            spans.get(unit).filter(|span| span.start < start + last).map(|_| unit)
        };
        Ok(Tokens {
            ids: encoding.get_ids().iter().take(self.most_tokens).map(|&id| id as i32).collect(),
            owners: encoding.get_offsets().iter().take(self.most_tokens).map(owner).collect(),
            units: spans.len(),
        })
    }

    /// `[units, width]`: the sum of each unit's tokens, with the runs end to end.
    pub fn read(&self, torch: &Torch, runs: &[&Tokens]) -> Rc<Tensor> {
        // libtorch plans its products afresh for every new size.
        let steps = runs.iter().map(|run| run.count()).max().unwrap_or(1).next_multiple_of(4).min(self.most_tokens);
        let units: usize = runs.iter().map(|run| run.units).sum();
        let (mut ids, mut owners, mut first) = (Vec::new(), Vec::new(), 0);
        for run in runs {
            ids.extend(run.ids.iter().copied().chain(std::iter::repeat(PADDING)).take(steps));
            let own = run.owners.iter().map(|owner| owner.map_or(units, |unit| first + unit));
            owners.extend(own.chain(std::iter::repeat(units)).take(steps).map(|owner| owner as i32));
            first += run.units;
        }
        let ids = torch.ids(&ids, &[runs.len() as i64, -1]);
        let live = Rc::new(ids.not_equal(i64::from(PADDING)));
        let parameters = torch.parameters();
        let [words, positions, kinds] = TABLES.map(|name| &parameters[&table(name)]);
        let x = Tensor::embedding(words, &ids, -1, false, false)
            + (positions.narrow(0, FIRST_POSITION, steps as i64) + kinds.get(0));
        let x = torch.norm("roberta.embeddings.LayerNorm", &x.into());
        let x = torch.flatten(&(0..self.layers).fold(x, |x, at| relate(torch, &layer(at), &x, &live)));
        let sums = Tensor::zeros([units as i64 + 1, torch.width(&x)], (Kind::Float, torch.device));
        sums.index_add(0, &torch.ids(&owners, &[-1]), &x).narrow(0, 0, units as i64).into()
    }
}

fn relate(torch: &Torch, layer: &str, x: &Rc<Tensor>, live: &Rc<Tensor>) -> Rc<Tensor> {
    let width = torch.width(x);
    let linear = |name: &str, x: &Rc<Tensor>, width| torch.linear(&format!("{layer}{name}"), x, width);
    let join = |name: &str, x: &Rc<Tensor>, new: &Rc<Tensor>| {
        torch.norm(&format!("{layer}{name}.LayerNorm"), &torch.add(x, &linear(&format!("{name}.dense"), new, width)))
    };
    let narrow = x.to_kind(torch.products).into();
    let [q, k, v] = ["query", "key", "value"].map(|part| linear(&format!("attention.self.{part}"), &narrow, width));
    let x = join("attention.output", x, &torch.attend([&q, &k, &v], HEAD, Sees::Live(live)));
    join("output", &x, &linear("intermediate.dense", &x, 4 * width).gelu("none").into())
}
