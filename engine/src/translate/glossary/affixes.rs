//! Every way to take the clitics and the inflection off a word.

use std::sync::LazyLock;

use shakkil_text::Mark;
use shakkil_text::symbol::{ALIF, HAMZA, LAM, MAQSURA, NUN, Symbol, TA_MARBUTA, YA, of};

use super::stem::{Kind, Letter, agrees, spell};

/// A stem that the word may hold, with the marks that were typed on it.
pub struct Guess {
    pub kind: Kind,
    pub stem: Vec<Letter>,
    /// Whether anything follows the stem.
    pub inflected: bool,
    /// How likely it is against the whole word being a stem.
    pub odds: f32,
}

/// Each clitic or ending makes a guess this much less likely.
const AFFIX: f32 = 0.3;
/// So does taking a feminine for a masculine of the dictionary, or mending a hamza.
const STRETCH: f32 = 0.05;

/// For each kind: the vowels that the stem may end in (`*` for any), an ending, and whether a pronoun must (`+`) or
/// cannot (`.`) follow.
const ENDINGS: [(Kind, &str); 5] = [
    (Kind::Noun, "* Nا. aة. aت+ aات aان. aiين. uون. aتان. aتين. aا+ aتا aتي aiي uو"),
    (Kind::Perfect, "a aتْ aتِ. oت oنَا oتُم oتُمَا oتُنَّ oنَ oتُمُو+ uaوا. uaو+ aا aتَا"),
    (Kind::Imperfect, "aiuo uaون aان iaين uaوا. uaو+ aا iaي oنَ aنَّ"),
    (Kind::Imperative, "aiuo uaوا. uaو+ aا iaي oنَ"),
    (Kind::Particle, "*"),
];
const PRONOUNS: &str = "ه هَا هم همَا هنَّ ك كُم كُمَا كُنَّ ي نِي نَا";

struct Ending {
    kind: Kind,
    vowels: String,
    letters: Vec<Letter>,
    pronoun: Option<bool>,
}

fn endings() -> &'static [Ending] {
    static ALL: LazyLock<Vec<Ending>> = LazyLock::new(|| {
        let ending = |kind, text: &str| Ending {
            kind,
            vowels: text.chars().take_while(|c| c.is_ascii_alphabetic() || *c == '*').collect(),
            letters: spell(text).unwrap_or_default(),
            pronoun: text.ends_with(['+', '.']).then(|| text.ends_with('+')),
        };
        ENDINGS.iter().flat_map(|&(kind, all)| all.split(' ').map(move |text| ending(kind, text))).collect()
    });
    &ALL
}

fn pronouns() -> &'static [Vec<Letter>] {
    static ALL: LazyLock<Vec<Vec<Letter>>> = LazyLock::new(|| PRONOUNS.split(' ').filter_map(spell).collect());
    &ALL
}

/// `word` without `suffix`, whose bare letters match any marks.
fn without<'a>(word: &'a [Letter], suffix: &[Letter]) -> Option<&'a [Letter]> {
    let (rest, end) = word.split_at(word.len().checked_sub(suffix.len()).filter(|&left| left > 0)?);
    let fits =
        |(typed, known): (&Letter, &Letter)| typed.0 == known.0 && (known.1 == Mark::NONE || agrees(typed.1, known.1));
    end.iter().zip(suffix).all(fits).then_some(rest)
}

/// `word` without a first letter that is one of `clitics`.
fn after<'a>(word: &'a [Letter], clitics: &[(char, Mark)]) -> Option<&'a [Letter]> {
    let (&(letter, typed), rest) = word.split_first()?;
    clitics.iter().any(|&(clitic, mark)| of(clitic) == letter && agrees(typed, mark)).then_some(rest)
}

pub fn guesses(word: &[Letter]) -> Vec<Guess> {
    let mut guesser = Guesser { marked: word.iter().any(|letter| letter.1.vowel() != Mark::NONE), found: Vec::new() };
    let mut word = word.to_vec();
    // A pause silences the last vowel, whatever it was.
    word.iter_mut().last().filter(|last| last.1 == Mark::SUKUN).into_iter().for_each(|last| last.1 = Mark::NONE);
    let question = after(&word, &[('ء', Mark::FATHA)]);
    for (word, odds) in [(Some(&word[..]), 1.0), (question, STRETCH * STRETCH)] {
        let Some(word) = word else { continue };
        guesser.after_conjunction(word, odds);
        if let Some(rest) = after(word, &[('و', Mark::FATHA), ('ف', Mark::FATHA)]) {
            guesser.after_conjunction(rest, odds * AFFIX);
        }
    }
    guesser.found
}

struct Guesser {
    marked: bool,
    found: Vec<Guess>,
}

impl Guesser {
    fn after_conjunction(&mut self, word: &[Letter], odds: f32) {
        self.nominal(word, odds);
        self.verbal(word, odds);
        self.inflected(Kind::Imperative, word, odds * AFFIX * AFFIX, true);
        let odds = odds * AFFIX;
        if let Some(rest) = after(word, &[('ب', Mark::KASRA), ('ك', Mark::FATHA)]) {
            self.nominal(rest, odds);
        }
        if let Some(rest) = after(word, &[('س', Mark::FATHA)]) {
            self.imperfect(rest, odds);
        }
        if let Some(rest) = after(word, &[('ل', Mark::KASRA), ('ل', Mark::FATHA), ('ل', Mark::SUKUN)]) {
            self.nominal(rest, odds);
            self.verbal(rest, odds * AFFIX);
            // After ل the article loses its alif, and before another ل its own as well.
            if rest.first().is_some_and(|first| first.0 == LAM) {
                self.nominal(&[&[(ALIF, Mark::NONE)], rest].concat(), odds);
                self.nominal(&[&[(ALIF, Mark::NONE), (LAM, Mark::NONE)], rest].concat(), odds * AFFIX);
            }
        }
    }

    fn nominal(&mut self, word: &[Letter], odds: f32) {
        self.inflected(Kind::Noun, word, odds, true);
        self.inflected(Kind::Particle, word, odds, true);
        if let [(ALIF, _), (LAM, _), (first, mark), rest @ ..] = word {
            self.inflected(Kind::Noun, &[&[(*first, mark.vowel())], rest].concat(), odds, false);
        }
    }

    fn verbal(&mut self, word: &[Letter], odds: f32) {
        self.inflected(Kind::Perfect, word, odds, true);
        self.imperfect(word, odds);
    }

    fn imperfect(&mut self, word: &[Letter], odds: f32) {
        let Some((&(person, mark), rest)) = word.split_first() else { return };
        if [YA, of('ت'), NUN, HAMZA].contains(&person) {
            self.inflected(Kind::Imperfect, &[&[(YA, mark)], rest].concat(), odds * AFFIX, true);
        }
    }

    fn inflected(&mut self, kind: Kind, word: &[Letter], odds: f32, takes_pronoun: bool) {
        let fits = |pronoun: &&Vec<Letter>| match pronoun[..] {
            [(YA, _)] => matches!(kind, Kind::Noun | Kind::Particle),
            [_, (YA, _)] => kind != Kind::Noun,
            _ => true,
        };
        let hosts =
            pronouns().iter().filter(|_| takes_pronoun).filter(fits).filter_map(|pronoun| without(word, pronoun));
        for (host, pronoun) in [(word, false)].into_iter().chain(hosts.map(|host| (host, true))) {
            for ending in endings().iter().filter(|ending| ending.kind == kind && ending.pronoun != Some(!pronoun)) {
                let Some(stem) = without(host, &ending.letters) else { continue };
                let odds = odds * AFFIX.powi(i32::from(pronoun) + i32::from(!ending.letters.is_empty()));
                let alone = takes_pronoun && stem.len() == word.len();
                if let Some(fit) = self.last_vowel(ending, stem[stem.len() - 1], alone) {
                    self.stems(ending, stem, pronoun, odds * fit);
                }
            }
        }
    }

    /// How well the vowel on a stem's last letter suits `ending`. `alone` is for a stem without article or suffix.
    fn last_vowel(&self, ending: &Ending, (letter, mark): Letter, alone: bool) -> Option<f32> {
        let vowel = mark.vowel();
        let name =
            [(Mark::FATHA, 'a'), (Mark::KASRA, 'i'), (Mark::DAMMA, 'u'), (Mark::SUKUN, 'o'), (Mark::FATHATAN, 'N')];
        let allowed = name.iter().any(|&(known, name)| known == vowel && ending.vowels.contains(name));
        let cited = alone && self.marked && vowel == Mark::NONE && ![ALIF, MAQSURA].contains(&letter);
        match ending.kind {
            // A marked word without its last vowel is a noun as dictionaries cite it; with a fatha it is rather a verb.
            Kind::Perfect if cited => Some(STRETCH.powi(3)),
            Kind::Noun if alone && vowel == Mark::FATHA => Some(AFFIX * AFFIX),
            _ => (allowed || vowel == Mark::NONE || ending.vowels == "*").then_some(1.0),
        }
    }

    /// Adds `stem`, and the other spellings that it has in a dictionary.
    fn stems(&mut self, ending: &Ending, stem: &[Letter], pronoun: bool, odds: f32) {
        let (kind, inflected) = (ending.kind, pronoun || !ending.letters.is_empty());
        let mut add = |start: &[Letter], last: Option<Symbol>, odds: f32| {
            let stem: Vec<Letter> = start.iter().copied().chain(last.map(|last| (last, Mark::NONE))).collect();
            if let [(first @ (ALIF | HAMZA), mark), rest @ ..] = &stem[..] {
                let mended = [&[(if *first == ALIF { HAMZA } else { ALIF }, *mark)], rest].concat();
                self.found.push(Guess { kind, stem: mended, inflected, odds: odds * STRETCH });
            }
            self.found.push(Guess { kind, stem, inflected, odds });
        };
        let letters: Vec<Symbol> = ending.letters.iter().map(|letter| letter.0).collect();
        let feminine = kind == Kind::Noun && letters.iter().any(|&letter| letter == TA_MARBUTA || letter == of('ت'));
        add(stem, None, if feminine { odds * STRETCH } else { odds });
        if feminine && letters != [TA_MARBUTA] {
            add(stem, Some(TA_MARBUTA), odds);
        }
        match stem.split_last() {
            Some(((ALIF | YA, _), start)) if inflected => add(start, Some(MAQSURA), odds),
            Some(((MAQSURA, _), start)) => add(start, Some(YA), odds * STRETCH),
            Some((&(last, mark), start)) if kind == Kind::Noun && mark.vowel() == Mark::KASRATAN && !inflected => {
                add(&[start, &[(last, mark.with_vowel(Mark::KASRA))]].concat(), Some(YA), odds * AFFIX);
            }
            _ => {}
        }
    }
}
