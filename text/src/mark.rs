//! The marks that Shakkil adds, and the fifteen classes that they form on one letter.

use crate::style::Order;

/// The signs of classes 1 to 8.
const SIGNS: [char; 8] = ['\u{64e}', '\u{64b}', '\u{64f}', '\u{64c}', '\u{650}', '\u{64d}', '\u{652}', '\u{651}'];

/// Whether `c` is a mark. Dagger alif, combining hamza and Quranic signs are text.
pub fn is_mark(c: char) -> bool {
    matches!(c, '\u{64b}'..='\u{652}')
}

/// `text` without its marks.
pub fn strip(text: &str) -> String {
    text.split(is_mark).collect()
}

/// Everything written on one letter, numbered as in Fadel et al. 2019.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(u8);

impl Mark {
    pub const CLASSES: usize = 15;
    pub const NONE: Self = Self(0);
    pub const FATHA: Self = Self(1);
    pub const FATHATAN: Self = Self(2);
    pub const DAMMA: Self = Self(3);
    pub const DAMMATAN: Self = Self(4);
    pub const KASRA: Self = Self(5);
    pub const KASRATAN: Self = Self(6);
    pub const SUKUN: Self = Self(7);
    pub const SHADDA: Self = Self(8);

    /// Every class, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::CLASSES as u8).map(Self)
    }

    pub fn from_class(class: usize) -> Option<Self> {
        (class < Self::CLASSES).then_some(Self(class as u8))
    }

    pub const fn class(self) -> usize {
        self.0 as usize
    }

    pub fn from_sign(sign: char) -> Option<Self> {
        SIGNS.iter().position(|&known| known == sign).map(|at| Self(at as u8 + 1))
    }

    /// Both on one letter, if they form a class.
    pub fn with(self, other: Self) -> Option<Self> {
        match (self.min(other), self.max(other)) {
            (Self::NONE, alone) => Some(alone),
            (Self(vowel @ 1..=6), Self::SHADDA) => Some(Self(vowel + Self::SHADDA.0)),
            _ => None,
        }
    }

    pub const fn is_doubled(self) -> bool {
        self.0 >= Self::SHADDA.0
    }

    /// The class without its shadda.
    pub const fn vowel(self) -> Self {
        Self(self.0 % Self::SHADDA.0)
    }

    /// `vowel` in place of this class's own. A shadda stays unless the two form no class.
    pub fn with_vowel(self, vowel: Self) -> Self {
        Self(self.0 - self.vowel().0).with(vowel).unwrap_or(vowel)
    }

    pub const fn is_tanwin(self) -> bool {
        matches!(self.vowel(), Self::FATHATAN | Self::DAMMATAN | Self::KASRATAN)
    }

    /// Whether a letter typed with this class can become `whole` by gaining marks alone.
    pub fn grows_into(self, whole: Self) -> bool {
        self == Self::NONE || self == whole || (whole.is_doubled() && (self == Self::SHADDA || self == whole.vowel()))
    }

    /// The class as text.
    pub fn signs(self, order: Order) -> impl Iterator<Item = char> {
        let shadda = self.is_doubled().then_some(SIGNS[7]);
        let vowel = self.vowel().class().checked_sub(1).map(|at| SIGNS[at]);
        match order {
            Order::ShaddaFirst => [shadda, vowel],
            Order::VowelFirst => [vowel, shadda],
        }
        .into_iter()
        .flatten()
    }

    /// The name that a proofreader knows.
    pub fn name(self) -> String {
        const VOWELS: [&str; 8] = ["no mark", "fatha", "fathatan", "damma", "dammatan", "kasra", "kasratan", "sukun"];
        match self {
            Self::SHADDA => "shadda".into(),
            _ if self.is_doubled() => format!("shadda with {}", VOWELS[self.vowel().class()]),
            _ => VOWELS[self.class()].into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_is_read_back_from_its_signs_in_either_order() {
        for (mark, order) in Mark::all().flat_map(|mark| [(mark, Order::ShaddaFirst), (mark, Order::VowelFirst)]) {
            let read = mark.signs(order).try_fold(Mark::NONE, |read, sign| read.with(Mark::from_sign(sign)?));
            assert_eq!(read, Some(mark));
        }
    }

    #[test]
    fn two_vowels_and_a_doubled_sukun_form_no_class() {
        assert_eq!(Mark::FATHA.with(Mark::KASRA), None);
        assert_eq!(Mark::FATHA.with(Mark::FATHA), None);
        assert_eq!(Mark::SUKUN.with(Mark::SHADDA), None);
    }

    #[test]
    fn stripping_leaves_dagger_alif_and_combining_hamza() {
        assert_eq!(strip("هَٰذَا سَا\u{654}َلَ"), "هٰذا سا\u{654}ل");
    }
}
