//! One sentence on its way through the model, with what the model cannot be trusted to carry.

use super::vocabulary::{Source, UNKNOWN, Vocabulary};
use super::{Sentence, literals};

/// A literal of more subwords than this gets a stand-in.
const LONGEST_LITERAL: usize = 12;
/// The most subwords that the graphs are given.
pub const LONGEST_SOURCE: usize = 160;

pub struct Request {
    pub source: Source,
    /// What the model must write.
    pub literals: Vec<String>,
    /// Short names, each in the place of a literal that is too long or that the model cannot spell.
    stand_ins: Vec<(String, String)>,
    /// Emoji and other symbols that the model does not know. They follow the translation.
    symbols: String,
}

impl Request {
    pub fn new(sentence: &Sentence, vocabulary: &Vocabulary) -> Self {
        let is_known = |text: &str| !vocabulary.ids(text).contains(&UNKNOWN);
        let (mut text, mut symbols) = (String::new(), String::new());
        let mut copy = |part: &str, text: &mut String| {
            for c in part.chars() {
                let stays =
                    c.is_ascii_graphic() || c.is_alphabetic() || c == ' ' || is_known(c.encode_utf8(&mut [0; 4]));
                if stays { &mut *text } else { &mut symbols }.push(c);
            }
        };
        let pairs = ["XQ", "ZQ"].into_iter().flat_map(|start| ('A'..='Z').map(move |end| format!("{start}{end}")));
        let mut names = pairs.filter(|name| !sentence.text.contains(name));
        let (mut literals, mut stand_ins, mut done) = (Vec::new(), Vec::new(), 0);
        for span in literals::find(&sentence.text) {
            copy(&sentence.text[done..span.start], &mut text);
            done = span.end;
            let mut literal = sentence.text[span].to_owned();
            if (!is_known(&literal) || vocabulary.ids(&literal).len() > LONGEST_LITERAL)
                && let Some(name) = names.next()
            {
                stand_ins.push((name.clone(), std::mem::replace(&mut literal, name)));
            }
            text += &literal;
            literals.push(literal);
        }
        copy(&sentence.text[done..], &mut text);
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let source = vocabulary.encode(&Sentence { text, marks: sentence.marks.clone() });
        Self { source, literals, stand_ins, symbols }
    }

    pub fn is_met_by(&self, translation: &str) -> bool {
        literals::missing(translation, &self.literals).next().is_none()
    }

    /// The model's `translation` with all that was kept from it. Literals that it still lacks follow in brackets.
    pub fn complete(&self, translation: &str, opens_sentence: bool) -> String {
        let missing: Vec<&str> = literals::missing(translation, &self.literals).collect();
        let mut text = translation.trim().replace(['“', '”'], "\"");
        if opens_sentence && !self.literals.iter().any(|literal| text.starts_with(literal)) {
            text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        if !missing.is_empty() {
            text += &format!(" [{}]", missing.join("; "));
        }
        for (name, literal) in &self.stand_ins {
            text = text.replace(name, literal);
        }
        if self.symbols.is_empty() { text } else { format!("{text} {}", self.symbols) }
    }
}
