//! Text to [`Line`].

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

use super::{Extent, LONGEST_WORD, Line, Place, State};
use crate::mark::Mark;
use crate::symbol::{self, Symbol};

const WASLA: char = '\u{671}';

/// The letter that `c` is read as. Persian keyboards give their own kaf and ya.
fn letter(c: char) -> Option<Symbol> {
    symbol::letter(c).or(match c {
        WASLA => Some(symbol::ALIF),
        'ک' => Some(symbol::KAF),
        'ی' => Some(symbol::YA),
        _ => None,
    })
}

/// The letters of a presentation form, unless it stands for anything else as well.
fn presented(c: char) -> Option<Vec<Symbol>> {
    if !matches!(c, '\u{fb50}'..='\u{fdff}' | '\u{fe80}'..='\u{fefc}') {
        return None;
    }
    let mut plain: Vec<char> = Vec::new();
    decompose_compatible(c, |part| match plain.last().and_then(|&last| compose(last, part)) {
        Some(whole) => *plain.last_mut().expect("just composed with") = whole,
        None => plain.push(part),
    });
    plain.into_iter().map(letter).collect()
}

/// A letter of another language written in Arabic script. A word that has one is foreign as a whole.
fn is_other_letter(c: char) -> bool {
    matches!(c, '\u{620}'..='\u{6ff}' | '\u{750}'..='\u{77f}' | '\u{8a0}'..='\u{8c9}' | '\u{fb50}'..='\u{fbff}')
        && c.is_alphabetic()
}

fn is_uthmani(c: char) -> bool {
    matches!(c, WASLA | '\u{656}' | '\u{657}' | '\u{65e}' | '\u{6d6}'..='\u{6ed}' | '\u{8f0}'..='\u{8f3}')
}

/// Written on or after a letter without being one.
fn is_attached(c: char) -> bool {
    matches!(c, 'ـ' | '\u{6e5}' | '\u{6e6}' | '\u{fc5e}'..='\u{fc63}' | '\u{fe70}'..='\u{fe7f}') || is_combining_mark(c)
}

/// Joiners, direction marks and the like, which do not even part two letters.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Run {
    #[default]
    Nothing,
    Word,
    /// A word in Arabic script but another language.
    OtherWord,
    Number,
    Foreign,
}

#[derive(Default)]
struct Reader {
    line: Line,
    /// What the next character may continue.
    run: Run,
    /// The letter that takes the next mark.
    carrier: usize,
}

impl Line {
    pub fn read(text: &str) -> Self {
        let mut reader = Reader::default();
        let most = text.len() / 2;
        reader.line.symbols.reserve(most);
        reader.line.typed.reserve(most);
        reader.line.places.reserve(most);
        for (at, c) in text.char_indices() {
            reader.take(c, at..at + c.len_utf8());
        }
        reader.spread_quranic();
        reader.line
    }
}

impl Reader {
    fn take(&mut self, c: char, span: Range<usize>) {
        if let Some(letter) = letter(c) {
            self.letters(&[letter], span);
        } else if c.is_whitespace() || c == '\u{200b}' {
            self.run = Run::Nothing;
        } else if let Some(mark) = Mark::from_sign(c) {
            self.mark(mark, span);
        } else if is_invisible(c) {
        } else if is_attached(c) {
            self.attach(c, span);
        } else if let Some(letters) = presented(c) {
            self.letters(&letters, span);
        } else if is_other_letter(c) {
            self.other_letter(span);
        } else if c.is_numeric() {
            self.digit(c, span);
        } else if c.is_alphabetic() {
            self.extend(Run::Foreign, symbol::FOREIGN, span);
        } else {
            self.extend(Run::Nothing, symbol::punctuation(c), span);
        }
        if let Some(unit) = self.line.units.last_mut().filter(|_| is_uthmani(c)) {
            unit.quranic = true;
        }
    }

    fn open_unit(&mut self, run: Run) {
        let at = self.line.symbols.len();
        self.line.units.push(Extent { symbols: at..at, quranic: false, number: 0 });
        self.run = run;
    }

    fn push(&mut self, symbol: Symbol, span: Range<usize>, state: State) {
        self.line.symbols.push(symbol);
        self.line.typed.push(Mark::NONE);
        self.line.places.push(Place { marks_at: span.end, span, state });
        self.line.units.last_mut().expect("a unit is open").symbols.end += 1;
    }

    /// Starts a unit of one symbol, or lengthens the one that is open.
    fn extend(&mut self, run: Run, symbol: Symbol, span: Range<usize>) {
        if run == Run::Nothing || run != self.run {
            self.open_unit(run);
            self.push(symbol, span, State::Open);
        } else {
            self.reach(span.end);
        }
    }

    fn digit(&mut self, c: char, span: Range<usize>) {
        self.extend(Run::Number, symbol::NUMBER, span);
        // European, Arabic and Persian digits each count up from a multiple of 16.
        let number = &mut self.line.units.last_mut().expect("a number is open").number;
        *number = number.saturating_mul(10).saturating_add(u32::from(c) % 16);
    }

    fn reach(&mut self, end: usize) {
        let last = self.line.places.len() - 1;
        let first = if self.run == Run::Word { self.carrier } else { last };
        self.line.places[first..].iter_mut().for_each(|place| place.span.end = end);
    }

    /// The letters of one character. Of a ligature's, the last that is not an alif carries the marks.
    fn letters(&mut self, letters: &[Symbol], span: Range<usize>) {
        if self.run == Run::OtherWord {
            return self.reach(span.end);
        }
        let length = self.line.units.last().map_or(0, |unit| unit.symbols.len());
        if self.run != Run::Word || length + letters.len() > LONGEST_WORD {
            self.open_unit(Run::Word);
        }
        let carrier = letters.iter().rposition(|&letter| !matches!(letter, symbol::ALIF | symbol::MADDA)).unwrap_or(0);
        self.carrier = self.line.symbols.len() + carrier;
        for (at, &letter) in letters.iter().enumerate() {
            // A whole word in one glyph has its marks drawn in.
            let state = if at == carrier && letters.len() <= 2 { State::Open } else { State::Joined };
            self.push(letter, span.clone(), state);
        }
    }

    fn other_letter(&mut self, mut span: Range<usize>) {
        if self.run == Run::Word {
            let first = self.line.units.pop().expect("a word is open").symbols.start;
            span.start = self.line.places[first].span.start;
            self.line.symbols.truncate(first);
            self.line.typed.truncate(first);
            self.line.places.truncate(first);
        }
        self.extend(Run::OtherWord, symbol::FOREIGN, span);
    }

    fn mark(&mut self, mark: Mark, span: Range<usize>) {
        match (self.run, self.line.strays.last_mut()) {
            (Run::Word, _) => {
                let (typed, place) = (&mut self.line.typed[self.carrier], &mut self.line.places[self.carrier]);
                if *typed == Mark::NONE {
                    place.marks_at = span.start;
                }
                match typed.with(mark).filter(|_| place.state != State::Malformed) {
                    Some(both) => *typed = both,
                    None => (*typed, place.state) = (Mark::NONE, State::Malformed),
                }
                self.reach(span.end);
            }
            (Run::OtherWord, _) => self.reach(span.end),
            (_, Some(stray)) if stray.end == span.start => stray.end = span.end,
            _ => self.line.strays.push(span),
        }
    }

    fn attach(&mut self, c: char, span: Range<usize>) {
        if self.run == Run::Word {
            let last = self.line.symbols.len() - 1;
            let whole = symbol::to_char(self.line.symbols[last]).and_then(|base| compose(base, c));
            if let Some(whole) = whole.and_then(symbol::letter) {
                self.line.symbols[last] = whole;
                if self.line.typed[last] == Mark::NONE {
                    self.line.places[last].marks_at = span.end;
                }
            } else if c == '\u{653}' {
                // Only the Quran writes a madda on a letter other than alif.
                self.line.units.last_mut().expect("a word is open").quranic = true;
            }
        }
        if self.run != Run::Nothing {
            self.reach(span.end);
        }
    }

    /// A verse has words with no special sign too: between two punctuation marks, one Uthmani word makes every
    /// marked word Quranic. Bare words there are the writer's own.
    fn spread_quranic(&mut self) {
        let Line { symbols, typed, units, .. } = &mut self.line;
        for clause in units.split_mut(|unit| symbols[unit.symbols.start] > symbol::OTHER) {
            if clause.iter().any(|unit| unit.quranic) {
                for unit in clause {
                    unit.quranic |= typed[unit.symbols.clone()].iter().any(|&mark| mark != Mark::NONE);
                }
            }
        }
    }
}
