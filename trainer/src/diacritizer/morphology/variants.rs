//! Readings that the tables lack: most passives, and the vowels that books give a stem where the tables have a
//! spoken form (ثُلُث for ثُلْث).

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakkil_text::Mark;
use shakkil_text::render::Marks;
use shakkil_text::spelling::is_possible;
use shakkil_text::symbol::{ALIF, Symbol};

use super::{Analysis, Kind, State, Tag, Uses, hash};

/// How many of a stem's marks a variant may change.
const MOST_CHANGES: usize = 2;

/// For a stem, the other marks that it is used with.
#[derive(Default)]
pub struct Variants(FxHashMap<(u32, Kind), Vec<Marks>>);

impl Analysis {
    /// The stem, with an imperfect's prefix and without the letter that carries an ending.
    fn inner(&self) -> Range<usize> {
        self.particles..self.stem_end - 1
    }

    fn with_inner(&self, letters: &[Symbol], inner: &[Mark], passive: bool) -> Option<Self> {
        let mut marks = self.marks;
        let doubled_by_article = self.tag.state == State::Article && marks[self.particles].is_doubled();
        marks.get_mut(self.inner()).filter(|old| old.len() == inner.len())?.copy_from_slice(inner);
        if doubled_by_article {
            marks[self.particles] = Mark::SHADDA.with_vowel(marks[self.particles].vowel());
        }
        let tag = Tag { stem: hash((self.tag.stem, inner)) as u32, passive, ..self.tag };
        (marks != self.marks && is_possible(letters, &marks)).then_some(Self { marks, tag, ..*self })
    }
}

impl Variants {
    /// Takes each reading that `analyse` lacks for a variant of the nearest one that it has.
    pub fn learn(uses: &Uses, analyse: impl Fn(&[Symbol]) -> Vec<Analysis> + Sync) -> Self {
        let found =
            uses.0.par_iter().filter(|(_, readings)| !readings.is_empty()).flat_map_iter(|(letters, readings)| {
                let analyses = analyse(letters);
                readings.iter().filter_map(move |(marks, &count)| {
                    let changes = |analysis: &Analysis| {
                        let differing = || (0..marks.len()).filter(|&at| marks[at] != analysis.marks[at]);
                        differing().all(|at| analysis.inner().contains(&at)).then(|| differing().count())
                    };
                    let (changes, nearest) =
                        analyses.iter().filter_map(|it| Some((changes(it)?, it))).min_by_key(|it| it.0)?;
                    let mut inner = Marks::from(&marks[nearest.inner()]);
                    inner.iter_mut().take(1).for_each(|first| *first = first.vowel());
                    (changes <= MOST_CHANGES).then_some((
                        (nearest.tag.stem, nearest.tag.kind),
                        (changes > 0).then_some(inner),
                        count,
                    ))
                })
            });
        let mut counts = FxHashMap::<_, FxHashMap<Option<Marks>, u32>>::default();
        for (stem, inner, count) in found.collect::<Vec<_>>() {
            *counts.entry(stem).or_default().entry(inner).or_default() += count;
        }
        let common = |counts: FxHashMap<Option<Marks>, u32>| {
            let fewest = (counts.values().sum::<u32>() / 50).max(2);
            let mut inners: Vec<Marks> =
                counts.into_iter().filter(|&(_, count)| count >= fewest).filter_map(|it| it.0).collect();
            inners.sort_by_key(|inner| inner.to_vec());
            inners
        };
        Self(counts.into_iter().map(|(stem, counts)| (stem, common(counts))).collect())
    }

    /// The variants of one analysis.
    pub fn of(&self, letters: &[Symbol], analysis: &Analysis) -> impl Iterator<Item = Analysis> {
        let inners = self.0.get(&(analysis.tag.stem, analysis.tag.kind)).into_iter().flatten();
        inners.filter_map(|inner| analysis.with_inner(letters, inner, analysis.tag.passive))
    }
}

/// The passive of a transitive verb with a sound stem: u…i in the perfect, u…a in the imperfect.
pub fn passive(letters: &[Symbol], active: &Analysis) -> Option<Analysis> {
    let Tag { kind, passive: false, intransitive: false, state: State::Indefinite, .. } = active.tag else {
        return None;
    };
    let (inner, own) = (&active.marks[active.inner()], &letters[active.inner()]);
    let last = inner
        .len()
        .checked_sub(1)
        .filter(|&last| last > 0 && !matches!(inner[last].vowel(), Mark::NONE | Mark::SUKUN))?;
    let vowel = |at: usize| match kind {
        Kind::Perfect if own[1..].contains(&ALIF) => None,
        Kind::Perfect => Some(if at == last { Mark::KASRA } else { Mark::DAMMA }),
        Kind::Imperfect => Some(if at == 0 { Mark::DAMMA } else { Mark::FATHA }),
        _ => None,
    };
    let changed = inner.iter().enumerate().map(|(at, &mark)| {
        vowel(at).map(|vowel| if matches!(mark, Mark::NONE | Mark::SUKUN) { mark } else { mark.with_vowel(vowel) })
    });
    active.with_inner(letters, &changed.collect::<Option<Marks>>()?, true)
}
