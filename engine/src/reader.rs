//! Reads passages: which words are open, and how each is read.

use shakkil_text::features::pieces;
use shakkil_text::line::Unit;
use shakkil_text::render::{Marks, meant, written};
use shakkil_text::spelling::{is_complete, is_left_alone};

use shakkil_text::{Edit, Line, Mark, Style};

use crate::Result;
use crate::network::{Network, Piece, Scores};
use crate::runtime::Runtime;
use crate::search::search;

/// One way to write a word.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub marks: Marks,
    pub probability: f32,
}

/// A passage while it is being read.
pub struct Draft {
    pub line: Line,
    /// For each symbol, its marks so far.
    pub marks: Vec<Mark>,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        let line = Line::read(text);
        Self { marks: line.typed().to_vec(), line }
    }

    pub fn is_settled(&self, word: Unit<'_>, style: &Style) -> bool {
        is_left_alone(word) || is_complete(word, &meant(word, &self.marks[word.range()]), style.convention)
    }

    /// For each symbol, what its marks so far and the word list say about its reading.
    pub fn hints(&self, style: &Style) -> Vec<Mark> {
        let mut hints = self.marks.clone();
        for word in self.line.words() {
            let mut given = meant(word, &self.marks[word.range()]);
            if !style.words.is_empty() && !self.is_settled(word, style) {
                style.words.fill(word.letters(), &mut given);
            }
            hints[word.range()].copy_from_slice(&given);
        }
        hints
    }

    /// The insertions that take the passage from its typed marks to its marks so far.
    pub fn edits(&self, style: &Style) -> Vec<Edit> {
        self.line.words().flat_map(|word| word.insertions(&self.marks[word.range()], style.order)).collect()
    }
}

/// For each word of a passage that was open: its unit, and the ways to write it, best first.
pub type Choices = Vec<(usize, Vec<Choice>)>;

pub struct Reader {
    pub network: Network,
}

impl Reader {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { network: Network::load(runtime)? })
    }

    /// Adds the marks that `style` asks for. The `most` best choices for each word are returned.
    pub fn complete(&self, drafts: &mut [Draft], style: &Style, most: usize) -> Result<Vec<Choices>> {
        let mut growing: Vec<&mut Draft> = drafts.iter_mut().collect();
        let mut first = None;
        while !growing.is_empty() {
            let choices = self.choose(&growing, style, most)?;
            let mut grown = growing
                .iter_mut()
                .zip(&choices)
                .map(|(draft, choices)| draft.adopt(choices))
                .collect::<Vec<_>>()
                .into_iter();
            // A style that leaves words incomplete leaves them open to a second run, so that run happens here.
            growing.retain(|draft| grown.next() == Some(true) && !draft.line.words().all(|word| draft.is_settled(word, style)));
            first.get_or_insert(choices);
        }
        Ok(first.unwrap_or_default())
    }

    fn choose(&self, drafts: &[&mut Draft], style: &Style, most: usize) -> Result<Vec<Choices>> {
        let letters = drafts.iter().map(|draft| draft.marks.len()).sum();
        let plans = self.network.map(drafts, letters, |draft| {
            let open = |unit: usize| {
                draft.line.unit(unit).is_some_and(|word| word.is_word() && !draft.is_settled(word, style))
            };
            let mut pieces = pieces(&draft.line);
            pieces.retain(|units| units.clone().any(open));
            (draft.hints(style), pieces)
        });
        let (mut owners, mut pieces) = (Vec::new(), Vec::new());
        for (at, (draft, (hints, runs))) in drafts.iter().zip(&plans).enumerate() {
            owners.extend(runs.iter().map(|_| at));
            pieces.extend(runs.iter().map(|units| Piece {
                line: &draft.line,
                hints,
                units: units.clone(),
                unfinished: false,
            }));
        }
        let by_piece = self.network.run(&pieces, style.convention, |at, scores| -> Choices {
            let (draft, piece) = (&drafts[owners[at]], &pieces[at]);
            let open = piece.words(scores).filter(|&(word, _)| !draft.is_settled(word, style));
            open.map(|(word, scores)| (word.index(), self.choices(draft, word, piece.hints, scores, style, most)))
                .collect()
        })?;
        let mut choices = vec![Choices::new(); drafts.len()];
        owners.into_iter().zip(by_piece).for_each(|(owner, found)| choices[owner].extend(found));
        Ok(choices)
    }

    /// The `most` best ways to write one word. Readings that the style writes alike are one choice.
    pub fn choices(
        &self,
        draft: &Draft,
        word: Unit<'_>,
        hints: &[Mark],
        scores: &[Scores],
        style: &Style,
        most: usize,
    ) -> Vec<Choice> {
        let candidates = search(word, &hints[word.range()], scores, style.convention, 9.0);
        let weight = |score: f32| (score - candidates[0].score).exp();
        let total: f32 = candidates.iter().map(|candidate| weight(candidate.score)).sum();
        let mut choices: Vec<Choice> = Vec::new();
        for candidate in &candidates {
            let marks = written(word, &draft.marks[word.range()], &candidate.marks, style);
            let probability = weight(candidate.score) / total;
            match choices.iter_mut().find(|choice| choice.marks == marks) {
                Some(same) => same.probability += probability,
                None => choices.push(Choice { marks, probability }),
            }
        }
        choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        choices.truncate(most);
        choices.shrink_to_fit();
        choices
    }
}

impl Draft {
    /// Takes each word's best choice. True if that adds any mark.
    fn adopt(&mut self, choices: &Choices) -> bool {
        let mut grown = false;
        for (word, choices) in choices.iter().filter_map(|(unit, choices)| Some((self.line.unit(*unit)?, choices))) {
            for ((mark, &chosen), place) in
                self.marks[word.range()].iter_mut().zip(choices[0].marks.iter()).zip(word.places())
            {
                if place.state == shakkil_text::line::State::Open && *mark != chosen {
                    (*mark, grown) = (chosen, true);
                }
            }
        }
        grown
    }
}
