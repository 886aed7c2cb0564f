//! Derives the lexicon: the readings of every word in the training text, with how common each is.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shakkil_engine::lexicon::{self, Entry};
use shakkil_engine::runtime::seal;

use shakkil_text::Mark;
use shakkil_text::particles::fronts;
use shakkil_text::render::Marks;
use shakkil_text::spelling::{is_possible, stem};
use shakkil_text::symbol::Symbol;

use super::Sources;
use super::morphology::{Analyser, Analysis, Kind, Uses};
use crate::data;

/// A reading that the analyser lacks needs this many uses, since corpora have slips.
const FEWEST_USES: u32 = 2;

/// Derives the diacritizer's lexicon of readings
#[derive(clap::Args)]
pub struct Args {
    /// More files of vowelled text, besides the data folder's, such as what `label` writes
    text: Vec<PathBuf>,
    #[command(flatten)]
    sources: Sources,
    /// The folder of the exported diacritizer
    #[arg(long, value_name = "DIR", default_value = "models")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let mut analyser = args.sources.analyser()?;
    let find = |name| args.sources.find(name);
    // There is so little news that a reading seen there once must count.
    let mut written = count(&[data::walk(&find("vowelled")?)?, vec![find("vowelled/news")?]].concat())?;
    // Unedited text often drops a hamza. Such a spelling must stay rare, or the loss could not be found.
    let has_lost_hamza = |letters: &[Symbol]| {
        let analyses = analyser.readings(letters);
        !analyses.is_empty() && analyses.iter().all(|analysis| analysis.respelled)
    };
    let more: Vec<_> = count(&args.text)?.0.into_par_iter().filter(|(letters, _)| !has_lost_hamza(letters)).collect();
    for (letters, uses) in more {
        let known = written.0.entry(letters).or_default();
        uses.into_iter().for_each(|(marks, count)| *known.entry(marks).or_default() += count);
    }
    let listed = count(&[find("dictionary/wiktionary_forms")?])?;
    analyser.learn(&written);
    let parts: Vec<_> =
        written.0.par_iter().flat_map_iter(|(letters, uses)| without_fronts(&analyser, letters, uses)).collect();
    let Uses(mut words) = Uses::default();
    for (letters, reading) in parts {
        let uses = words.entry(letters).or_default();
        if let Some((marks, count)) = reading {
            *uses.entry(marks).or_default() += count;
        }
    }
    let mut entries: Vec<_> =
        words.par_iter().flat_map_iter(|(letters, uses)| entries(&analyser, letters, uses, &listed)).collect();
    entries.par_sort_unstable();
    eprintln!("{} readings of {} words", entries.len(), words.len());
    data::write(&args.out.join(lexicon::FILE), &seal(fst::Map::from_iter(entries)?.into_fst().into_inner()))
}

fn count(files: &[PathBuf]) -> Result<Uses> {
    let mut uses = Uses::default();
    files.iter().try_for_each(|file| data::for_each_line(file, |text| uses.add(text)))?;
    Ok(uses)
}

type Part = (Vec<Symbol>, Option<(Marks, u32)>);

/// Every word proper that a written word may hold, with the readings that it was seen in.
fn without_fronts(analyser: &Analyser, letters: &[Symbol], uses: &FxHashMap<Marks, u32>) -> Vec<Part> {
    let analyses = exact(analyser, letters);
    let starts: FxHashSet<usize> = analyses.iter().map(|analysis| analysis.particles).collect();
    let mut parts: Vec<Part> = starts.into_iter().map(|start| (letters[start..].into(), None)).collect();
    for (marks, &count) in uses {
        let analysed = analyses.iter().find(|analysis| stem(letters, &analysis.marks) == stem(letters, marks));
        let splits = fronts(letters).into_iter().filter_map(|front| {
            let mut rest = Marks::from(&marks[front.length()..]);
            rest[0] = rest[0].vowel();
            let sure = analysed.map_or(front.article, |analysis| analysis.particles == front.length());
            (sure && rest[0] != Mark::SUKUN && front.join(letters, &rest) == *marks).then_some(rest)
        });
        let rest = splits.max_by_key(|rest| rest.len()).unwrap_or(*marks);
        parts.push((letters[letters.len() - rest.len()..].into(), Some((rest, count))));
    }
    parts
}

fn exact(analyser: &Analyser, letters: &[Symbol]) -> Vec<Analysis> {
    let mut analyses = analyser.readings(letters);
    analyses.retain(|analysis| !analysis.respelled && is_possible(letters, &analysis.marks));
    analyses
}

/// The keys and values of one word proper.
fn entries(
    analyser: &Analyser,
    letters: &[Symbol],
    uses: &FxHashMap<Marks, u32>,
    listed: &Uses,
) -> Vec<(Vec<u8>, u64)> {
    let mut analyses = exact(analyser, letters);
    analyses.retain(|analysis| analysis.particles == 0);
    let mut by_stem = FxHashMap::<Marks, u32>::default();
    uses.iter().for_each(|(marks, count)| *by_stem.entry(stem(letters, marks)).or_default() += count);
    // A reading must be more than a slip in copying a common word.
    let fewest = FEWEST_USES.max(by_stem.values().sum::<u32>() / 2000);
    let seen = uses.iter().filter(|&(marks, &count)| {
        by_stem[&stem(letters, marks)] >= fewest && count * 200 >= by_stem[&stem(letters, marks)]
    });
    let mut readings: FxHashSet<Marks> = (analyses.iter().map(|analysis| analysis.marks))
        .chain(seen.map(|(&marks, _)| marks))
        .chain(listed.0.get(letters).into_iter().flat_map(|listed| listed.keys().copied()))
        .collect();
    // A level is its stem's, so the name هُو would pass for as common as هُوَ, and a writer's هُو for complete.
    readings.retain(|marks| {
        let all = by_stem.get(marks).copied().unwrap_or(0);
        all < 50 || uses.get(marks).is_some_and(|count| 50 * count >= all)
    });
    let entry = |marks: Marks| {
        let own = stem(letters, &marks);
        let mut kinds = analyses
            .iter()
            .filter(|analysis| stem(letters, &analysis.marks) == own)
            .map(|analysis| analysis.tag.kind)
            .peekable();
        let has_name = kinds.clone().any(|kind| kind == Kind::Name);
        let unanalysed_name = analyses.is_empty() && marks.last() == Some(&Mark::SUKUN);
        let name = if kinds.peek().is_some() { kinds.all(|kind| kind == Kind::Name) } else { unanalysed_name };
        let level = by_stem.get(&own).map_or(0, |uses| uses.ilog2() as u8 + 1);
        (lexicon::key(letters, &marks), Entry { level, name, also_name: name || has_name }.pack())
    };
    readings.into_iter().map(entry).collect()
}
