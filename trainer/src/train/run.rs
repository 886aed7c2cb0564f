//! The training loop.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tch::{Device, Kind, Tensor};

use super::history::{self, History};
use super::optimiser::Optimiser;
use super::{Checkpoint, Family, Recipe, Setup, batches, keep_freed_memory};

/// The checkpoint of a run's folder that resumes it.
pub const LAST: &str = "last.safetensors";
/// The weights of a finished run.
pub const MODEL: &str = "model.safetensors";
/// The folder of the weights kept for `average`.
pub const KEPT: &str = "kept";

/// How many points a curve of losses has.
const POINTS: f64 = 100.0;

pub struct Run {
    pub recipe: Recipe,
    pub data: PathBuf,
    /// The run's folder. A run that is already there is resumed.
    pub out: PathBuf,
    pub start: Option<Checkpoint>,
    pub teacher: Option<Checkpoint>,
    pub device: Device,
    pub products: Kind,
    /// Threads that build batches.
    pub workers: usize,
    /// The most work that a kill can lose.
    pub save_every: Duration,
}

struct Trainer<'a, F> {
    run: &'a Run,
    network: F,
    shape: String,
    optimiser: Optimiser,
    history: History,
    bar: ProgressBar,
}

pub fn train<F: Family>(run: &Run) -> Result<()> {
    let Run { recipe, out, .. } = run;
    ensure!(run.teacher.is_some() || !recipe.needs_teacher, "this recipe learns from a teacher: give --teacher");
    let _lock = lock(out).with_context(|| format!("cannot take {} for this run", out.display()))?;
    let resumed = out.join(LAST).exists().then(|| Checkpoint::load(&out.join(LAST))).transpose()?;
    let origins = [&run.start, &run.teacher].map(|origin| origin.as_ref().map(Checkpoint::fingerprint));
    let history = resumed.as_ref().map_or(Ok(History::new(recipe, origins.clone())), History::of)?;
    ensure!(
        Recipe { budget: recipe.budget.clone(), ..history.recipe.clone() } == *recipe,
        "{} holds a run of another recipe: give another --out",
        out.display()
    );
    ensure!(
        history.origins == origins,
        "{} holds a run with another --start or --teacher: give another --out",
        out.display()
    );
    let history = History { recipe: recipe.clone(), ..history };
    let start = resumed.as_ref().or(run.start.as_ref());
    for checkpoint in start.into_iter().chain(&run.teacher) {
        ensure!(checkpoint.family == F::NAME, "a {} cannot start or teach a {}", checkpoint.family, F::NAME);
    }
    let shape = shape::<F>(recipe, start)?;
    let shape_json = serde_json::to_string(&shape)?;
    let data = recipe.data.clone().try_into().context("in the recipe's [data]")?;
    tch::manual_seed(recipe.seed.into());
    let (teacher, device, products) = (run.teacher.as_ref(), run.device, run.products);
    let (network, feed) = F::new(Setup { shape, data, folder: &run.data, start, teacher, device, products })?;

    keep_freed_memory();
    let weights = network.weights();
    start.map(|start| start.copy_into(&weights)).transpose()?;
    let mut optimiser = Optimiser::new(&recipe.optimiser, &weights, F::is_table, products);
    resumed.map(|resumed| optimiser.restore(&resumed.state)).transpose()?;
    let parameters: usize = weights.iter().map(|(_, weight)| weight.numel()).sum();
    let (name, step) = (F::NAME, history.steps);
    eprintln!("{name}: {parameters} parameters on {device:?}, products in {products:?}, from step {step}");

    if history.progress() < 1.0 {
        // A longer budget reopens a finished run.
        std::fs::remove_file(out.join(MODEL)).ok();
    }
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {eta:>4} left  {msg}")?;
    let bar = ProgressBar::new(1000).with_style(style);
    let mut trainer = Trainer { run, network, shape: shape_json, optimiser, history, bar };
    std::thread::scope(|scope| trainer.train(batches::ahead(scope, &feed, recipe.seed, step + 1, run.workers)))?;
    trainer.bar.finish_and_clear();
    trainer.checkpoint()?.save(&out.join(MODEL))
}

/// Keeps a second process out of the run's folder, and finds out now whether it can be written to.
fn lock(out: &Path) -> Result<File> {
    std::fs::create_dir_all(out)?;
    let file = File::create(out.join("lock"))?;
    file.try_lock().context("another process is training there")?;
    Ok(file)
}

/// The recipe's shape. What it does not state is as in `start`, so one recipe can continue a network of any size.
fn shape<F: Family>(recipe: &Recipe, start: Option<&Checkpoint>) -> Result<F::Shape> {
    let mut shape: serde_json::Map<_, _> = start.map_or(Ok(Default::default()), Checkpoint::shape)?;
    for (key, value) in &recipe.shape {
        shape.insert(key.clone(), serde_json::to_value(value)?);
    }
    serde_json::from_value(shape.into()).context("in the recipe's [shape]")
}

impl<F: Family> Trainer<'_, F> {
    fn train(&mut self, mut batches: impl Iterator<Item = F::Batch>) -> Result<()> {
        let Recipe { seed, budget, .. } = &self.run.recipe;
        // Losses stay on the device until a point of the curve is due: reading one waits for the GPU.
        let mut losses = Vec::new();
        let mut saved = Instant::now();
        while self.history.progress() < 1.0 {
            let (began, before) = (Instant::now(), self.history.progress());
            let step = self.history.steps + 1;
            tch::manual_seed(batches::step_seed(*seed, step) as i64);
            let loss = self.network.loss(batches.next().context("a batch could not be built")?);
            self.optimiser.step(&loss.value, step, before);
            losses.push(loss.value.detach());
            self.history.steps = step;
            self.history.items += loss.items as u64;

            let now = budget.progress(step, self.history.seconds + began.elapsed().as_secs_f64());
            let validating = now >= 1.0 || budget.validate_every.is_some_and(|every| step % every == 0);
            let saving = validating || saved.elapsed() >= self.run.save_every;
            if saving || (now * POINTS).floor() > (before * POINTS).floor() {
                let loss = Tensor::stack(&std::mem::take(&mut losses), 0).mean(Kind::Double).double_value(&[]);
                ensure!(loss.is_finite(), "the loss is {loss} at step {step}: lower the rate");
                self.history.losses.push((step, loss));
            }
            self.history.seconds += began.elapsed().as_secs_f64();
            self.bar.set_position((now * 1000.0) as u64);
            self.bar.set_message(self.status());
            let finished = self.history.progress() >= 1.0;
            if validating || finished {
                self.validate()?;
            }
            if saving || finished {
                Checkpoint { state: self.optimiser.state(), ..self.checkpoint()? }.save(&self.run.out.join(LAST))?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    fn status(&self) -> String {
        let History { steps, seconds, items, losses, .. } = &self.history;
        let loss = losses.last().map_or(String::new(), |(_, loss)| format!("  loss {loss:.4}"));
        format!("step {steps}  {seconds:.0} s  {:.0} {}/s{loss}", *items as f64 / seconds, F::ITEMS)
    }

    fn validate(&mut self) -> Result<()> {
        let scores = tch::no_grad(|| self.network.validate())?;
        let shown: String = scores.iter().map(|(name, score)| format!("  {name} {score:.2}")).collect();
        self.bar.suspend(|| eprintln!("{}{shown}", self.status()));
        let step = self.history.steps;
        self.history.validations.push((step, scores.into_iter().map(|(name, score)| (name.into(), score)).collect()));
        let (keep, folder) = (self.run.recipe.budget.keep, self.run.out.join(KEPT));
        if keep > 0 {
            self.checkpoint()?.save(&kept(&folder, step))?;
            for (step, _) in self.history.validations.iter().rev().skip(keep) {
                std::fs::remove_file(kept(&folder, *step)).ok();
            }
        }
        Ok(())
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        let history = (history::KEY.to_owned(), serde_json::to_string(&self.history)?);
        Ok(Checkpoint {
            family: F::NAME.into(),
            shape: self.shape.clone(),
            weights: self.network.weights().into_iter().collect(),
            assets: self.network.assets().into_iter().chain([history]).collect(),
            ..Checkpoint::default()
        })
    }
}

fn kept(folder: &Path, step: u64) -> PathBuf {
    folder.join(format!("{step:09}.safetensors"))
}
