//! Marks to text.

use super::{State, Unit};
use crate::edit::Edit;
use crate::mark::{Mark, is_mark};
use crate::style::Order;
use crate::symbol::to_char;

impl Unit<'_> {
    /// The word as it stands in `passage`, with `letter` in place of the one at `at`.
    pub fn respell(&self, passage: &str, at: usize, letter: char) -> String {
        let span = &self.places()[at].span;
        // The other letters of a ligature are written out.
        let glyph = (0..self.places().len()).filter(|&other| self.places()[other].span.start == span.start);
        let letters = glyph.filter_map(|other| if other == at { Some(letter) } else { to_char(self.letters()[other]) });
        let rest = passage[span.start..self.span().end].chars().skip(1);
        passage[self.span().start..span.start].chars().chain(letters).chain(rest).collect()
    }

    /// The insertions that take the word's typed marks to `marks`. A letter that cannot grow into its mark is left.
    pub fn insertions(self, marks: &[Mark], order: Order) -> impl Iterator<Item = Edit> {
        let letters = self.places().iter().zip(self.typed()).zip(marks);
        let growing = letters
            .filter(|&((place, &typed), &mark)| place.state == State::Open && typed != mark && typed.grows_into(mark));
        growing.map(move |((place, &typed), &mark)| {
            let kept = typed.signs(order).next();
            let skipped = kept.filter(|&kept| mark.signs(order).next() == Some(kept)).map_or(0, char::len_utf8);
            let at = place.marks_at + skipped;
            Edit { span: at..at, text: mark.signs(order).filter(|&sign| Some(sign) != kept).collect() }
        })
    }

    /// The word as it stands in `passage`, with `marks` in place of its own. A letter whose class stays keeps its bytes.
    pub fn spell(&self, passage: &str, marks: &[Mark], order: Order) -> String {
        let mut out = String::new();
        let mut done = self.span().start;
        for ((place, &typed), &mark) in self.places().iter().zip(self.typed()).zip(marks) {
            if place.state == State::Malformed || (place.state == State::Open && typed != mark) {
                out.push_str(&passage[done..place.span.start]);
                out.extend(passage[place.span.start..place.marks_at].split(is_mark));
                out.extend(mark.signs(order));
                out.extend(passage[place.marks_at..place.span.end].split(is_mark));
                done = place.span.end;
            }
        }
        out + &passage[done..self.span().end]
    }
}
