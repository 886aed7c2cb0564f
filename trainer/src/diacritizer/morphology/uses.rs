//! How vowelled text reads each written word.

use rustc_hash::FxHashMap;
use shakkil_text::Line;
use shakkil_text::convention::standard;
use shakkil_text::render::Marks;
use shakkil_text::spelling::is_possible;
use shakkil_text::symbol::Symbol;

/// For each written word, its complete readings in the standard convention, and how often each is used.
#[derive(Default)]
pub struct Uses(pub FxHashMap<Vec<Symbol>, FxHashMap<Marks, u32>>);

impl Uses {
    pub fn add(&mut self, text: &str) {
        for word in Line::read(text).words() {
            let readings = self.0.entry(word.letters().into()).or_default();
            let marks: Option<Marks> = standard(word.letters(), word.typed()).into_iter().collect();
            if let Some(marks) = marks.filter(|marks| is_possible(word.letters(), marks)) {
                *readings.entry(marks).or_default() += 1;
            }
        }
    }
}
