//! From a prefix, a stem and a suffix to whole readings. The tables leave out case and mood, and many a sukun.

use std::ops::Range;

use shakkil_text::Mark;
use shakkil_text::convention::{lengthens, move_off_alif};
use shakkil_text::particles::add_article;
use shakkil_text::render::Marks;
use shakkil_text::spelling::{AMR, may_be_bare};
use shakkil_text::symbol::{ALIF, HA, HAMZA, HAMZA_ABOVE, HAMZA_BELOW, MADDA, MAQSURA, Symbol, TA_MARBUTA, WAW, YA};

use super::tables::{Entry, read};
use super::{Analysis, Case, Kind, State, Tag, hash};

/// The readings of `letters`, whose stem is `stem_at`.
pub fn inflect(letters: &[Symbol], stem_at: Range<usize>, [prefix, stem, suffix]: [&Entry; 3]) -> Vec<Analysis> {
    let (spelled, mut marks) = read(&[&prefix.vowelled[..], &stem.vowelled, &suffix.vowelled].concat());
    let same = |(&typed, &right): (&Symbol, &Symbol)| {
        typed == right || typed == ALIF && matches!(right, HAMZA_ABOVE | HAMZA_BELOW | MADDA)
    };
    if spelled.len() != letters.len() || !letters.iter().zip(&spelled).all(same) || stem.notes.contains("/ABBREV") {
        return Vec::new();
    }
    let tag = describe(prefix, stem, suffix);
    let imperfect_prefix = usize::from(prefix.category.starts_with("IVPref"));
    let particles = stem_at.start - imperfect_prefix;
    if tag.state == State::Article {
        add_article(&spelled, stem_at.start, &mut marks);
    }
    let word = Word { letters, stem, suffix, stem_end: stem_at.end };
    let endings = if tag.kind.is_nominal() { word.decline(tag, &marks) } else { word.conjugate(tag, &marks) };
    let whole = endings.into_iter().map(|(tag, ending)| {
        let mut marks = Marks::from(&marks[..]);
        if let Some((at, vowel)) = ending {
            word.end(&mut marks, at, vowel);
        }
        move_off_alif(&spelled, &mut marks);
        close_gaps(&spelled, &mut marks);
        if tag.kind.is_nominal() {
            ease(&spelled, &mut marks, tag);
        }
        move_off_alif(letters, &mut marks);
        Analysis { marks, tag, particles, stem_end: stem_at.end, respelled: spelled != letters }
    });
    whole.collect()
}

fn describe(prefix: &Entry, stem: &Entry, suffix: &Entry) -> Tag {
    let category = stem.category.as_str();
    let capital = stem.notes.starts_with(|c: char| c.is_ascii_uppercase()) && suffix.category == "Suff-0";
    let kind = match &category[..category.len().min(2)] {
        "PV" => Kind::Perfect,
        "IV" => Kind::Imperfect,
        "CV" => Kind::Imperative,
        "FW" if stem.notes.contains("/PREP") => Kind::Preposition,
        "FW" => Kind::Particle,
        _ if stem.notes.contains("/ADJ") => Kind::Adjective,
        _ if category == "Nprop" || capital && category.starts_with(['N']) && !category.contains("all") => Kind::Name,
        _ => Kind::Noun,
    };
    let pronoun = suffix.notes.contains("PRON_") || suffix.notes.contains("_DO:");
    let state = match prefix.notes.contains("/DET") || prefix.category == "NPref-LiAl" {
        true => State::Article,
        false if pronoun => State::Pronoun,
        false => State::Indefinite,
    };
    let after = |notes: &str, label: &str, length| notes.split_once(label).map(|(_, rest)| hash(rest.get(..length)));
    let form = match kind {
        Kind::Imperfect => after(&prefix.notes, "/IV", 3),
        Kind::Perfect => after(&suffix.notes, "SUBJ:", 2).map(|_| hash(after(&suffix.notes, "SUBJ:", 3))),
        _ => after(&suffix.notes, "/NSUFF_", 6).filter(|_| suffix.category != "NSuff-AF"),
    };
    Tag {
        kind,
        case: None,
        state,
        form: form.unwrap_or(0) as u8,
        conjunction: prefix.notes.contains("/CONJ"),
        preposition: prefix.notes.contains("/PREP") || prefix.notes.contains("/SUBJUNC"),
        passive: category.contains("Pass"),
        intransitive: category.contains("intr"),
        stem: hash(&stem.vowelled) as u32,
    }
}

/// A tag, and the letter that shows its ending with the vowel that it takes.
type Ending = (Tag, Option<(usize, Mark)>);

struct Word<'a> {
    letters: &'a [Symbol],
    stem: &'a Entry,
    suffix: &'a Entry,
    stem_end: usize,
}

impl Word<'_> {
    fn decline(&self, tag: Tag, marks: &[Mark]) -> Vec<Ending> {
        let (category, notes) = (self.suffix.category.as_str(), &self.suffix.notes);
        let shown_at = match category {
            // The ending of عمرو stands before its silent waw.
            "Suff-0" if self.letters.ends_with(&AMR) => Some(self.stem_end - 2),
            "Suff-0" | "NSuff-h" => Some(self.stem_end - 1),
            "NSuff-ap" => Some(self.stem_end),
            "NSuff-ath" if !notes.contains("1S") => Some(self.stem_end),
            "NSuff-At" | "NSuff-|t" => Some(self.stem_end + 1),
            "NSuff-Ath" | "NSuff-|th" if !notes.contains("1S") => Some(self.stem_end + 1),
            _ => None,
        };
        let cases: &[Case] = match () {
            () if category == "NSuff-AF" => &[Case::Accusative],
            () if notes.contains("_NOM") => &[Case::Nominative],
            () if notes.contains("_ACCGEN") => &[Case::Accusative, Case::Genitive],
            () => &Case::ALL,
        };
        let states: &[State] = match tag.state {
            State::Indefinite if notes.contains("_POSS<") => &[State::Construct],
            State::Indefinite if shown_at.is_some() => &[State::Indefinite, State::Construct],
            _ => &[tag.state],
        };
        let mut endings = Vec::new();
        for (&case, &state) in cases.iter().flat_map(|case| states.iter().map(move |state| (case, state))) {
            let tag = Tag { case: Some(case), state, ..tag };
            if tag.preposition && case != Case::Genitive {
                continue;
            }
            match shown_at.filter(|&at| marks[at].vowel() == Mark::NONE || self.letters.ends_with(&AMR)) {
                Some(at) => endings.extend(self.vowels(tag, case, at, marks).into_iter().map(|vowel| (tag, vowel))),
                None => endings.push((tag, None)),
            }
        }
        endings
    }

    /// The ways in which the letter at `at` shows a case.
    fn vowels(&self, tag: Tag, case: Case, at: usize, marks: &[Mark]) -> Vec<Option<(usize, Mark)>> {
        let (letter, category) = (self.letters[at], self.stem.category.as_str());
        let indefinite = tag.state == State::Indefinite;
        let long = at > 0 && marks[at] == Mark::NONE && lengthens(marks[at - 1], letter);
        let feminine_plural = self.suffix.notes.contains("FEM_PL");
        let [plain, tanwin] = match case {
            Case::Nominative => [Mark::DAMMA, Mark::DAMMATAN],
            Case::Accusative if !feminine_plural => [Mark::FATHA, Mark::FATHATAN],
            _ => [Mark::KASRA, Mark::KASRATAN],
        };
        let here = |vowel| Some((at, vowel));
        let diptote = here(if case == Case::Nominative { Mark::DAMMA } else { Mark::FATHA });
        // Elsewhere a fathatan brings an alif, which is a suffix of its own.
        let triptote =
            (tanwin != Mark::FATHATAN || matches!(letter, TA_MARBUTA | HAMZA | HAMZA_ABOVE)).then(|| here(tanwin));
        match letter {
            ALIF | MAQSURA if indefinite && tag.kind != Kind::Name && at > 0 => {
                vec![None, Some((at - 1, Mark::FATHATAN))]
            }
            ALIF | MAQSURA | MADDA => vec![None],
            YA if long && case == Case::Accusative && tag.kind != Kind::Name => vec![here(Mark::FATHA)],
            _ if long => vec![None],
            _ if category.starts_with("NK") => {
                (indefinite && case != Case::Accusative).then(|| here(Mark::KASRATAN)).into_iter().collect()
            }
            _ if !indefinite => vec![here(plain)],
            _ if tag.kind == Kind::Name || category.starts_with("N0") => {
                triptote.into_iter().chain([diptote]).collect()
            }
            _ if at + 1 == self.stem_end && (category.starts_with("Ndip") || category == "Nel") => vec![diptote],
            _ => triptote.into_iter().collect(),
        }
    }

    fn conjugate(&self, tag: Tag, marks: &[Mark]) -> Vec<Ending> {
        let at = self.stem_end - 1;
        let bare_stem = matches!(self.suffix.category.as_str(), "Suff-0" | "IVSuff-h" | "IVSuff-ny-nA");
        if tag.kind != Kind::Imperfect || !bare_stem {
            return vec![(tag, None)];
        }
        let mood = |case, vowel: Option<Mark>| (Tag { case: Some(case), ..tag }, vowel.map(|vowel| (at, vowel)));
        match self.letters[at] {
            _ if marks[at].vowel() != Mark::NONE => vec![mood(Case::Genitive, None)],
            ALIF | MAQSURA => vec![mood(Case::Nominative, None), mood(Case::Accusative, None)],
            WAW | YA if marks[at] == Mark::NONE && lengthens(marks[at - 1], self.letters[at]) => {
                vec![mood(Case::Nominative, None), mood(Case::Accusative, Some(Mark::FATHA))]
            }
            // A verb that has lost its weak last letter keeps that letter's vowel.
            _ if self.stem.category.starts_with("IV_0") => {
                [Mark::KASRA, Mark::DAMMA, Mark::FATHA].map(|vowel| mood(Case::Genitive, Some(vowel))).into()
            }
            // A hollow verb is short only in the jussive.
            _ if self.stem.category.starts_with("IV_C") => vec![mood(Case::Genitive, Some(Mark::SUKUN))],
            _ => {
                let jussive = if marks[at].is_doubled() { Mark::FATHA } else { Mark::SUKUN };
                Case::ALL
                    .into_iter()
                    .zip([Mark::DAMMA, Mark::FATHA, jussive])
                    .map(|(case, vowel)| mood(case, Some(vowel)))
                    .collect()
            }
        }
    }

    /// Puts `vowel` at `at`. The ha of a pronoun after it follows suit.
    fn end(&self, marks: &mut [Mark], at: usize, vowel: Mark) {
        marks[at] = marks[at].with_vowel(vowel);
        if self.letters.get(at + 1) == Some(&HA) && self.letters.get(at + 2) != Some(&ALIF) {
            marks[at + 1] = if vowel == Mark::KASRA { Mark::KASRA } else { Mark::DAMMA };
        }
    }
}

/// Gives each letter that the tables leave open the mark that it must have.
fn close_gaps(letters: &[Symbol], marks: &mut [Mark]) {
    for at in 0..letters.len() {
        let before = at.checked_sub(1).map_or(Mark::NONE, |at| marks[at]);
        let after = marks.get(at + 1).copied().unwrap_or_default();
        let next = letters.get(at + 1).copied();
        let sounds_before_alif = matches!(next, Some(ALIF | MAQSURA))
            && !(letters[at] == WAW && before.vowel() == Mark::DAMMA && at + 2 == letters.len());
        if marks[at].vowel() != Mark::NONE || matches!(letters[at], ALIF | MADDA | MAQSURA) {
            continue;
        }
        if marks[at] == Mark::NONE && !sounds_before_alif && may_be_bare(letters, at, [Some(before), Some(after)]) {
            continue;
        }
        marks[at] = marks[at].with_vowel(match letters[at] {
            HAMZA_BELOW => Mark::KASRA,
            HA if at > 0 && next != Some(ALIF) && (before.vowel() == Mark::KASRA || letters[at - 1] == YA) => {
                Mark::KASRA
            }
            HA if at > 0 && next != Some(ALIF) => Mark::DAMMA,
            _ if at == 0 && !sounds_before_alif => Mark::KASRA,
            _ if sounds_before_alif || marks[at].is_doubled() || next == Some(TA_MARBUTA) => Mark::FATHA,
            _ => Mark::SUKUN,
        });
    }
}

/// Says a borrowed word as the news does: a kasra breaks a cluster (إِلِكْتِرُونِيّ), and none is kept before a final
/// ya and vowel (أَلْمَانْيَا).
fn ease(letters: &[Symbol], marks: &mut [Mark], tag: Tag) {
    for at in 0..letters.len() - 1 {
        if marks[at] == Mark::SUKUN && (at == 0 || marks[at - 1] == Mark::SUKUN && at + 2 < letters.len()) {
            marks[at] = Mark::KASRA;
        }
    }
    if let ([.., ALIF | MADDA | WAW | YA, _, YA, ALIF | WAW], [.., Mark::NONE, last @ Mark::KASRA, glide, _]) =
        (letters, marks)
        && tag.form == 0
        && tag.state != State::Pronoun
        && matches!(*glide, Mark::FATHA | Mark::DAMMA)
    {
        *last = Mark::SUKUN;
    }
}
