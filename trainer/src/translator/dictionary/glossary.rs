//! `shakkil-train glossary`

use std::path::PathBuf;

use anyhow::Result;
use shakkil_engine::runtime::seal;
use shakkil_engine::translate::glossary::{Entry, FILE, Glossary, Kind};

use super::stems::{self, Stem, bare, open};
use super::{Lemma, evidence, homographs};
use crate::cli::DataFolder;
use crate::data;

/// How many of a sense's glosses are kept.
const GLOSSES: usize = 3;

/// Derives the list of stems that glosses words, from the dictionaries and the parallel text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train glossary --out my-models")]
pub struct Args {
    #[command(flatten)]
    folder: DataFolder,
    #[arg(long, value_name = "DIR", default_value = "models")]
    out: PathBuf,
}

/// One stem as one sense.
struct Link {
    entry: Entry,
    lemma: usize,
    stem: usize,
}

pub fn run(args: Args) -> Result<()> {
    let find = |name| data::find(&args.folder.data, name);
    let lemmas = Lemma::read_all(&find("dictionary/buckwalter_lemmas")?)?;
    let mut links = links(&lemmas, &data::lines(&find("dictionary/wiktionary_forms")?)?);
    let entries: Vec<Entry> = links.iter().map(|link| link.entry.clone()).collect();
    let by_link = evidence::count(&entries, &data::pairs(&find("parallel/pairs")?)?);
    let by_lemma = by_lemma(&links, &by_link, &lemmas);

    // A plural that several nouns could have goes to the one whose meaning it is seen with.
    let merit = |at: usize| (by_link[at], by_lemma[links[at].lemma]);
    let mut owners = vec![None; links.iter().map(|link| link.stem + 1).max().unwrap_or(0)];
    for at in (0..links.len()).filter(|&at| links[at].entry.kind == Kind::Noun) {
        let owner = &mut owners[links[at].stem];
        *owner = owner.filter(|&other| merit(other) >= merit(at)).or(Some(at));
    }
    let owners: Vec<_> = owners.into_iter().map(|owner| owner.map(|at| &lemmas[links[at].lemma].stem)).collect();
    links.retain(|link| owners[link.stem].is_none_or(|owner| *owner == lemmas[link.lemma].stem));

    links.iter_mut().for_each(|link| link.entry.weight = (2.0 * (1.0 + by_lemma[link.lemma]).log2()).round() as u8);
    let glossary = Glossary::new(links.iter().map(|link| &link.entry));
    data::write(&args.out.join(FILE), &seal(glossary.to_bytes()?))?;
    let (told, pairs) = homographs::measure(&glossary, &lemmas, &by_lemma);
    println!("{} entries; {told} of {pairs} pairs of common homographs are told apart", links.len());
    Ok(())
}

/// Every lemma's own stem and its irregular ones, in the glossary's order.
fn links(lemmas: &[Lemma], forms: &[String]) -> Vec<Link> {
    let own = lemmas.iter().enumerate().map(|(at, Lemma { stem, kind, .. })| Stem {
        letters: if *kind == Kind::Particle { stem.clone() } else { open(stem) },
        kind: *kind,
        lemmas: vec![at],
    });
    let mut links = Vec::new();
    let stems = own.chain(stems::irregular(forms, lemmas)).filter(|stem| !stem.lemmas.is_empty());
    for (stem, Stem { letters, kind, lemmas: candidates }) in stems.enumerate() {
        for lemma in candidates {
            let glosses = &lemmas[lemma].glosses;
            let gloss = glosses[..glosses.len().min(GLOSSES)].join(", ");
            links.push(Link { entry: Entry { stem: letters.clone(), kind, weight: 0, gloss }, lemma, stem });
        }
    }
    links.sort_by_cached_key(|link| (bare(&link.entry.stem), link.entry.stem.clone(), link.entry.kind, link.lemma));
    links.dedup_by(|a, b| a.entry == b.entry);
    links
}

/// Stems with the same letters count the same sentences, so only the first of each adds to its lemma.
fn by_lemma(links: &[Link], by_link: &[f64], lemmas: &[Lemma]) -> Vec<f64> {
    let mut counts = vec![0.0; lemmas.len()];
    let mut seen = std::collections::HashSet::new();
    for (link, count) in links.iter().zip(by_link) {
        if seen.insert((link.lemma, bare(&link.entry.stem))) {
            counts[link.lemma] += count;
        }
    }
    counts
}
