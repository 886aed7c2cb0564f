//! The engine with the shipped models.

mod findings;
mod promises;
mod readings;

use std::sync::LazyLock;

use shakkil_engine::{Device, Engine, Options};
use shakkil_text::{Style, edit, is_mark};

fn engine_with(threads: usize) -> Engine {
    Engine::new(&Options { device: Some(Device::Cpu), threads: threads.try_into().ok(), ..Options::default() }).unwrap()
}

static ENGINE: LazyLock<Engine> = LazyLock::new(|| engine_with(1));

fn styled(text: &str, style: &Style) -> String {
    edit::apply(text, &ENGINE.diacritize(&[text], style).unwrap()[0])
}

fn diacritized(text: &str) -> String {
    styled(text, &Style::default())
}

fn listing(word: &str) -> Style {
    let mut style = Style::default();
    assert!(style.words.add(word));
    style
}

/// `text` with each shadda before its vowel, whichever way an editor has stored it.
fn shadda_first(text: &str) -> String {
    let mut signs: Vec<char> = text.chars().collect();
    signs
        .chunk_by_mut(|&a, &b| is_mark(a) && is_mark(b))
        .for_each(|marks| marks.sort_by_key(|&sign| sign != '\u{651}'));
    signs.into_iter().collect()
}
