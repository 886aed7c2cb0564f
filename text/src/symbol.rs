//! The model's alphabet: 36 letters, then one symbol for each kind of thing that is not an Arabic word.

/// A letter or another symbol, by the number that the model knows it by. Zero pads.
pub type Symbol = u8;

/// The symbol of one of the 36 letters of Arabic.
pub const fn letter(c: char) -> Option<Symbol> {
    match c {
        'ء'..='غ' => Some((c as u32 - 0x620) as Symbol),
        'ف'..='ي' => Some((c as u32 - 0x626) as Symbol),
        _ => None,
    }
}

/// The letter that `symbol` stands for.
pub fn to_char(symbol: Symbol) -> Option<char> {
    let skipped = if symbol > of('غ') { 6 } else { 0 };
    char::from_u32(0x620 + u32::from(symbol) + skipped).filter(|_| is_letter(symbol))
}

pub const fn is_letter(symbol: Symbol) -> bool {
    matches!(symbol, 1..=YA)
}

/// The symbol of a letter literal.
pub const fn of(c: char) -> Symbol {
    letter(c).expect("an Arabic letter")
}

/// A set of letters.
#[derive(Clone, Copy)]
pub struct Letters(u64);

impl Letters {
    pub const fn new(letters: &[char]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < letters.len() {
            bits |= 1 << of(letters[at]);
            at += 1;
        }
        Self(bits)
    }

    pub const fn has(self, symbol: Symbol) -> bool {
        self.0 >> symbol & 1 == 1
    }
}

pub const HAMZA: Symbol = of('ء');
pub const MADDA: Symbol = of('آ');
pub const HAMZA_ABOVE: Symbol = of('أ');
pub const HAMZA_BELOW: Symbol = of('إ');
pub const ALIF: Symbol = of('ا');
pub const BA: Symbol = of('ب');
pub const TA_MARBUTA: Symbol = of('ة');
pub const FA: Symbol = of('ف');
pub const KAF: Symbol = of('ك');
pub const LAM: Symbol = of('ل');
pub const MIM: Symbol = of('م');
pub const NUN: Symbol = of('ن');
pub const HA: Symbol = of('ه');
pub const WAW: Symbol = of('و');
pub const MAQSURA: Symbol = of('ى');
pub const YA: Symbol = of('ي');

/// Closes a piece. Without it the model takes the sentence to go on.
pub const END: Symbol = 37;
pub const NUMBER: Symbol = 38;
pub const FOREIGN: Symbol = 39;
pub const OTHER: Symbol = 40;
pub const FULL_STOP: Symbol = 41;
pub const COMMA: Symbol = 42;
pub const COLON: Symbol = 43;
pub const SEMICOLON: Symbol = 44;
pub const QUESTION: Symbol = 45;
pub const EXCLAMATION: Symbol = 46;
pub const OPENING: Symbol = 47;
pub const CLOSING: Symbol = 48;
pub const QUOTE: Symbol = 49;
pub const DASH: Symbol = 50;

/// Letters that swallow the article's lam.
pub const SUN: Letters = Letters::new(&['ت', 'ث', 'د', 'ذ', 'ر', 'ز', 'س', 'ش', 'ص', 'ض', 'ط', 'ظ', 'ل', 'ن']);
/// Letters that are words of their own, written joined to the next.
pub const PROCLITICS: Letters = Letters::new(&['و', 'ف', 'ب', 'ل', 'ك', 'أ']);

/// The symbol of a character that is neither a letter nor a digit.
pub fn punctuation(c: char) -> Symbol {
    match c {
        '.' | '…' => FULL_STOP,
        '،' | ',' => COMMA,
        ':' => COLON,
        '؛' | ';' => SEMICOLON,
        '؟' | '?' => QUESTION,
        '!' => EXCLAMATION,
        '(' | '[' | '{' | '﴿' => OPENING,
        ')' | ']' | '}' | '﴾' => CLOSING,
        '«' | '»' | '"' | '“' | '”' | '\'' | '‘' | '’' => QUOTE,
        '-' | '–' | '—' => DASH,
        _ => OTHER,
    }
}

/// Whether a reader stops here.
pub const fn is_stop(symbol: Symbol) -> bool {
    matches!(symbol, FULL_STOP..=EXCLAMATION)
}

/// Whether a sentence ends here.
pub const fn ends_sentence(symbol: Symbol) -> bool {
    matches!(symbol, FULL_STOP | QUESTION | EXCLAMATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_are_numbered_from_one_without_gaps() {
        let letters: String = (0..=END).filter_map(to_char).collect();
        assert_eq!(letters, "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي");
        assert!(letters.chars().filter_map(letter).eq(1..=36));
    }
}
