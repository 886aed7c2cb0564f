//! Finds the Latin spellings of names in translated text. They show that a word is a name, and its short vowels.

use rustc_hash::FxHashMap;
use shakkil_text::render::Marks;
use shakkil_text::symbol::{HAMZA_ABOVE, HAMZA_BELOW, Letters, Symbol, to_char};
use shakkil_text::{Line, Mark};

const VOWELS: Letters = Letters::new(&['ا', 'و', 'ي', 'آ', 'أ', 'إ', 'ئ']);
/// The Latin letters that Arabic consonants stand for.
const SOUNDS: [(&str, &str); 24] = [
    ("تش", "tch ch cz c"),
    ("تس", "z"),
    ("كس", "x"),
    ("كز", "x"),
    ("دج", "dg j"),
    ("ب", "bb pp b p"),
    ("ت", "tt th t"),
    ("ث", "th"),
    ("ج", "dg dj gg gh j g"),
    ("خ", "kh ch j"),
    ("د", "dd dh d"),
    ("ذ", "th"),
    ("ر", "rr r"),
    ("ز", "zz z s"),
    ("س", "ss sc s c z"),
    ("ش", "sch sh ch sz s t"),
    ("ط", "tt t"),
    ("غ", "gg gh g"),
    ("ف", "ff ph f v w"),
    ("ك", "ck ch cc kk k c q g"),
    ("ل", "ll l"),
    ("م", "mm m"),
    ("ن", "nn n"),
    ("ه", "h"),
];

#[derive(Default)]
struct Seen {
    uses: u32,
    /// How often a translation gave each set of short vowels.
    vowels: FxHashMap<Marks, u32>,
}

#[derive(Default)]
pub struct Latin(FxHashMap<Vec<Symbol>, Seen>);

impl Latin {
    /// Looks for the words of `arabic` among the capitalised words of `english`. If that is only `partial`, such as
    /// the Latin words inside an Arabic line, a word's absence says nothing.
    pub fn add(&mut self, arabic: &str, english: &str, partial: bool) {
        let capitalised = english.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2);
        let names: Vec<String> =
            capitalised.filter(|word| word.as_bytes()[0].is_ascii_uppercase()).map(str::to_ascii_lowercase).collect();
        if names.is_empty() {
            return;
        }
        for word in Line::read(arabic).words() {
            let found = names.iter().find_map(|name| short_vowels(word.letters(), name));
            if found.is_some() || !partial {
                let seen = self.0.entry(word.letters().into()).or_default();
                seen.uses += 1;
                found.into_iter().for_each(|vowels| *seen.vowels.entry(vowels).or_default() += 1);
            }
        }
    }

    /// The word's commonest short vowels, if it is mostly a name.
    pub fn name(&self, letters: &[Symbol]) -> Option<Marks> {
        let Seen { uses, vowels } = self.0.get(letters)?;
        let mostly = 2 * vowels.values().sum::<u32>() >= *uses;
        vowels.iter().max_by_key(|&(marks, &count)| (count, marks.to_vec())).filter(|_| mostly).map(|it| *it.0)
    }
}

/// If `letters` spell `latin`: the mark of each letter that a consonant follows. The others are left bare.
fn short_vowels(letters: &[Symbol], latin: &str) -> Option<Marks> {
    let mut marks: Marks = letters.iter().map(|_| Mark::NONE).collect();
    align(letters, 0, latin, &mut marks).then_some(marks)
}

/// Matches the vowels from `at`, the consonant after them, and then the rest.
fn align(letters: &[Symbol], at: usize, latin: &str, marks: &mut [Mark]) -> bool {
    let next = (at..letters.len()).find(|&next| !VOWELS.has(letters[next])).unwrap_or(letters.len());
    let written = next > at;
    // Where Arabic writes a vowel, Latin may have a glide or a silent letter with it.
    let is_vowel = |c: &u8| b"aeiouy".contains(c) || written && b"whj".contains(c);
    (usize::from(written)..=latin.bytes().take_while(is_vowel).count()).rev().any(|length| {
        let (vowel, rest) = latin.split_at(length);
        if next == letters.len() {
            return rest.is_empty() && (written || matches!(vowel, "" | "e" | "ue"));
        }
        match &letters[at..next] {
            [] if at > 0 => marks[at - 1] = short(vowel, rest),
            [] if length > 0 => return false,
            [HAMZA_ABOVE] => marks[at] = if vowel.starts_with(['o', 'u']) { Mark::DAMMA } else { Mark::FATHA },
            [HAMZA_BELOW] => marks[at] = Mark::KASRA,
            _ => {}
        }
        let here = || letters[next..].iter().filter_map(|&letter| to_char(letter));
        SOUNDS.iter().any(|(arabic, spellings)| {
            let count = arabic.len() / 2;
            here().take(count).eq(arabic.chars())
                && spellings.split(' ').filter_map(|spelling| rest.strip_prefix(spelling)).any(|rest| {
                    marks[next..next + count].fill(Mark::SUKUN);
                    marks[next + count - 1] = Mark::NONE;
                    align(letters, next + count, rest, marks)
                })
        })
    })
}

/// The mark for a Latin `vowel` that Arabic does not write, before `rest`.
fn short(vowel: &str, rest: &str) -> Mark {
    match vowel.bytes().last() {
        None => Mark::SUKUN,
        Some(b'e') if rest == "s" => Mark::SUKUN,
        Some(b'a') => Mark::FATHA,
        Some(b'e' | b'u') if rest.starts_with('r') => Mark::FATHA,
        Some(b'o' | b'u') => Mark::DAMMA,
        _ => Mark::KASRA,
    }
}

#[cfg(test)]
mod tests {
    use shakkil_text::style::Order;

    use super::*;

    fn read(latin: &Latin, word: &str) -> Option<String> {
        let line = Line::read(word);
        latin.name(line.symbols()).map(|marks| line.unit(0).unwrap().spell(word, &marks, Order::ShaddaFirst))
    }

    #[test]
    fn a_translation_shows_which_words_are_names_and_their_short_vowels() {
        let mut latin = Latin::default();
        latin.add("كان ألكسندر فليمنغ مع جيمس في كان", "Alexander Fleming was with James in Cannes", false);
        (0..3).for_each(|_| latin.add("كان جيمس هنا", "James was here", false));
        latin.add("ولد فليمنغ قبل دمبلتون (Dumbleton)", "(Dumbleton)", true);
        assert_eq!(read(&latin, "ألكسندر").unwrap(), "أَلِكْسَنْدَر");
        assert_eq!(read(&latin, "فليمنغ").unwrap(), "فْليمِنْغ");
        assert_eq!(read(&latin, "جيمس").unwrap(), "جيمْس");
        assert_eq!((read(&latin, "كان"), read(&latin, "هنا")), (None, None));
    }
}
