//! The engine with the shipped models.

mod findings;
mod promises;
mod readings;

use std::sync::LazyLock;

use shakkil_engine::{Device, Engine, Options};
use shakkil_text::{Style, edit};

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
