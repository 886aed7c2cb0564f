//! Finds the irregular stems of Buckwalter's lemmas among Wiktionary's forms, which name only a bare headword.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use shakkil_engine::translate::glossary::{Kind, Letter, spell};
use shakkil_text::Mark;
use shakkil_text::symbol::{ALIF, HAMZA, LAM, MAQSURA, MIM, NUN, Symbol, TA_MARBUTA, WAW, YA, of};

use super::Lemma;

const TA: Symbol = of('ت');

/// All that Wiktionary lists under one headword.
type Forms = HashSet<Vec<Letter>>;

/// A stem, with the lemmas that it may belong to.
pub struct Stem {
    pub letters: Vec<Letter>,
    pub kind: Kind,
    pub lemmas: Vec<usize>,
}

pub fn bare(word: &[Letter]) -> Vec<Symbol> {
    word.iter().map(|&(letter, _)| letter).collect()
}

/// `word` without the vowel that inflection puts on its last letter.
pub fn open(word: &[Letter]) -> Vec<Letter> {
    let mut word = word.to_vec();
    word.last_mut().into_iter().for_each(|(_, mark)| *mark = if mark.is_doubled() { Mark::SHADDA } else { Mark::NONE });
    word
}

/// `lines` are a vowelled form, a tab and its headword.
pub fn irregular(lines: &[String], lemmas: &[Lemma]) -> Vec<Stem> {
    let mut tables: BTreeMap<Vec<Symbol>, (Forms, Vec<usize>)> = BTreeMap::new();
    for (at, lemma) in lemmas.iter().enumerate().filter(|(_, lemma)| !lemma.is_name) {
        tables.entry(bare(&lemma.stem)).or_default().1.push(at);
    }
    for (form, headword) in lines.iter().filter_map(|line| line.split_once('\t')) {
        let table = spell(headword).and_then(|headword| tables.get_mut(&bare(&headword)));
        if let Some(((forms, _), form)) = table.zip(spell(form).filter(|_| form.contains(shakkil_text::is_mark))) {
            forms.insert(form);
        }
    }
    let mut stems = Vec::new();
    for (headword, (forms, candidates)) in &tables {
        let found: BTreeSet<_> =
            forms.iter().filter_map(|form| plural(form, headword).or_else(|| verb(form, forms))).collect();
        for (kind, letters) in found {
            let fit = |&at: &usize| fit(&lemmas[at], kind, &letters);
            let best = candidates.iter().filter_map(fit).max();
            let lemmas = candidates.iter().copied().filter(|at| best.is_some() && fit(at) == best).collect();
            stems.push(Stem { letters, kind, lemmas });
        }
    }
    let conjugated: HashSet<usize> =
        stems.iter().filter(|stem| stem.kind == Kind::Imperfect).flat_map(|stem| stem.lemmas.clone()).collect();
    for (at, lemma) in
        lemmas.iter().enumerate().filter(|(at, lemma)| lemma.kind == Kind::Perfect && !conjugated.contains(at))
    {
        stems.extend(imperfects(lemma).into_iter().map(|letters| Stem {
            letters,
            kind: Kind::Imperfect,
            lemmas: vec![at],
        }));
    }
    stems
}

/// The active and the passive imperfect by the rule of the verb's form, for verbs that Wiktionary does not conjugate.
fn imperfects(lemma: &Lemma) -> Vec<Vec<Letter>> {
    let own = open(&lemma.stem);
    let is_plain = !lemma.imperfect.is_empty();
    let (person, body, vowels) = match &own[..] {
        [(first, _), rest @ ..] if is_plain => {
            (Mark::FATHA, [&[(*first, Mark::SUKUN)], rest].concat(), &lemma.imperfect[..])
        }
        [(ALIF, _), rest @ ..] => (Mark::FATHA, rest.to_vec(), &[Mark::KASRA][..]),
        [(HAMZA, _), rest @ ..] if rest.first().is_some_and(|next| next.1 == Mark::SUKUN) => {
            (Mark::DAMMA, rest.to_vec(), &[Mark::KASRA][..])
        }
        [(TA, _), rest @ ..] if rest.len() > 3 || rest.iter().any(|(_, mark)| mark.is_doubled()) && rest.len() == 3 => {
            (Mark::FATHA, own.clone(), &[Mark::FATHA][..])
        }
        _ => (Mark::DAMMA, own.clone(), &[Mark::KASRA][..]),
    };
    let with = |person, vowel| {
        // Hollow and doubled verbs change more than a vowel.
        let [start @ .., (inner, mark), (last, Mark::NONE)] = &body[..] else { return None };
        let last = if *last == MAQSURA && vowel == Mark::KASRA { YA } else { *last };
        let stem = [&[(YA, person)], start, &[(*inner, mark.with_vowel(vowel)), (last, Mark::NONE)]].concat();
        (*inner != ALIF && last != ALIF).then_some(stem)
    };
    vowels.iter().filter_map(|&vowel| with(person, vowel)).chain(with(Mark::DAMMA, Mark::FATHA)).collect()
}

/// Only nouns are listed with the article. Those that begin like their headword inflect by rule.
fn plural(form: &[Letter], headword: &[Symbol]) -> Option<(Kind, Vec<Letter>)> {
    let [(ALIF, _), (LAM, _), (first, mark), rest @ ..] = form else { return None };
    let stem = open(&[&[(*first, mark.vowel())], rest].concat());
    let ending = bare(&stem);
    let ending = ending.strip_prefix(headword.strip_suffix(&[TA_MARBUTA]).unwrap_or(headword));
    let by_rule = match ending {
        // قِصَّة has قِصَص and دَوْلَة has دُوَل; but the same letters as the headword's are another word.
        Some([]) => headword.last() != Some(&TA_MARBUTA),
        Some([TA_MARBUTA]) => true,
        // Unlike بُلْدَانُ, duals and sound plurals never end in damma.
        Some([.., NUN]) => form[form.len() - 1].1 != Mark::DAMMA,
        _ => false,
    };
    (!by_rule && !headword.starts_with(&[ALIF, LAM])).then_some((Kind::Noun, stem))
}

/// The stem of the few forms that between them show every stem of a verb.
fn verb(form: &[Letter], forms: &Forms) -> Option<(Kind, Vec<Letter>)> {
    let with_person = |person| forms.contains(&[&[(person, form[0].1)], &form[1..]].concat());
    let imperfect = [YA, TA].contains(&form[0].0) && with_person(YA) && with_person(TA);
    match form {
        [(YA, _), .., (WAW, _), (ALIF, _)] if imperfect => Some((Kind::Imperfect, open(&form[..form.len() - 2]))),
        [(YA, _), ..] if imperfect && with_person(NUN) => Some((Kind::Imperfect, open(form))),
        _ if imperfect => None,
        [stem @ .., (TA, Mark::DAMMA), (MIM, Mark::SUKUN)] => Some((Kind::Perfect, open(stem))),
        [stem @ .., (_, before), (TA, Mark::SUKUN)] if before.vowel() == Mark::FATHA => {
            Some((Kind::Perfect, open(&form[..stem.len() + 1])))
        }
        [start @ .., (last, mark), (WAW, _), (ALIF, _)] => {
            let feminine = [start, &[(*last, mark.with_vowel(Mark::FATHA)), (TA, Mark::SUKUN)]].concat();
            (!forms.contains(&feminine)).then(|| (Kind::Imperative, open(&form[..start.len() + 1])))
        }
        [start @ .., (last, Mark::SUKUN), (NUN, Mark::FATHA)] => {
            let you = [start, &[(*last, Mark::SUKUN), (TA, Mark::FATHA)]].concat();
            (!forms.contains(&you)).then(|| (Kind::Imperative, open(&form[..start.len() + 1])))
        }
        _ => None,
    }
}

/// How well a stem suits a lemma of the same headword, or `None` if it cannot be its stem.
fn fit(lemma: &Lemma, kind: Kind, stem: &[Letter]) -> Option<u8> {
    if kind == Kind::Noun || lemma.kind != Kind::Perfect {
        return (kind == Kind::Noun && lemma.kind == Kind::Noun).then_some(0);
    }
    let own = open(&lemma.stem);
    let body = if kind == Kind::Imperfect { &stem[1..] } else { stem };
    // عَلِمَ and عَلَّمَ share a headword. A doubled last letter is the root's own, and comes apart in some forms.
    let doubled = |word: &[Letter], letter| word.iter().any(|&(other, mark)| other == letter && mark.is_doubled());
    let mut inner = bare(&own[..own.len() - 1]).into_iter().filter(|&letter| letter != own[own.len() - 1].0);
    if inner.any(|letter| doubled(&own, letter) != doubled(body, letter)) {
        return None;
    }
    let vowel = body
        .iter()
        .rev()
        .skip(1)
        .map(|(_, mark)| mark.vowel())
        .find(|&vowel| ![Mark::NONE, Mark::SUKUN].contains(&vowel));
    let active = kind == Kind::Imperative || stem[0].1 == Mark::FATHA;
    match kind {
        Kind::Perfect if bare(stem) == bare(&own) && active => (stem == own).then_some(1),
        Kind::Perfect => Some(0),
        _ => Some(u8::from(active && vowel.is_some_and(|vowel| lemma.imperfect.contains(&vowel)))),
    }
}
