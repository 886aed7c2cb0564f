//! Corpus BLEU and chrF against one reference, with sacreBLEU's default settings.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::LazyLock;

use regex::Regex;

/// The n-grams of one length in the outputs, in the references, and in both.
#[derive(Clone, Copy, Default)]
struct Overlap {
    output: usize,
    reference: usize,
    both: usize,
}

impl Overlap {
    fn add<T: Eq + Hash>(&mut self, n: usize, output: &[T], reference: &[T]) {
        let mut unmatched: HashMap<&[T], usize> = HashMap::new();
        reference.windows(n).for_each(|gram| *unmatched.entry(gram).or_default() += 1);
        for gram in output.windows(n) {
            if let Some(left @ 1..) = unmatched.get_mut(gram) {
                *left -= 1;
                self.both += 1;
            }
        }
        self.output += output.windows(n).len();
        self.reference += reference.windows(n).len();
    }
}

/// The tokenization of `mteval-v13a`.
fn tokens(line: &str) -> Vec<String> {
    static RULES: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r"([\{-~\[-` -&(-+:-@/])", " $1 "),
            (r"([^0-9])([.,])", "$1 $2 "),
            (r"([.,])([^0-9])", " $1 $2"),
            (r"([0-9])(-)", "$1 $2 "),
        ]
        .map(|(pattern, spaced)| (Regex::new(pattern).expect("a valid pattern"), spaced))
    });
    let escapes = [("<skipped>", ""), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];
    let plain = escapes.iter().fold(format!(" {line} "), |line, (escape, plain)| line.replace(escape, plain));
    let spaced = RULES.iter().fold(plain, |line, (pattern, spaced)| pattern.replace_all(&line, *spaced).into_owned());
    spaced.split_whitespace().map(String::from).collect()
}

/// From 0 to 100: mixed case, `13a` tokens, exponential smoothing.
pub fn bleu(outputs: &[impl AsRef<str>], references: &[impl AsRef<str>]) -> f64 {
    let mut orders = [Overlap::default(); 4];
    for (output, reference) in outputs.iter().zip(references) {
        let (output, reference) = (tokens(output.as_ref()), tokens(reference.as_ref()));
        (1..).zip(&mut orders).for_each(|(n, order)| order.add(n, &output, &reference));
    }
    if orders[0].both == 0 || orders[3].output == 0 {
        return 0.0;
    }
    let mut smoothed = 1.0;
    let log_precisions = orders.map(|order| {
        smoothed /= if order.both == 0 { 2.0 } else { 1.0 };
        ((order.both as f64).max(smoothed) / order.output as f64).ln()
    });
    let log_brevity = (1.0 - orders[0].reference as f64 / orders[0].output as f64).min(0.0);
    100.0 * (log_brevity + log_precisions.iter().sum::<f64>() / 4.0).exp()
}

/// From 0 to 100: character n-grams up to 6, without spaces, with recall counting twice.
pub fn chrf(outputs: &[impl AsRef<str>], references: &[impl AsRef<str>]) -> f64 {
    let characters = |line: &str| line.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
    let mut orders = [Overlap::default(); 6];
    for (output, reference) in outputs.iter().zip(references) {
        let (output, reference) = (characters(output.as_ref()), characters(reference.as_ref()));
        (1..=reference.len()).zip(&mut orders).for_each(|(n, order)| order.add(n, &output, &reference));
    }
    let present: Vec<&Overlap> = orders.iter().filter(|order| order.output > 0).collect();
    if orders[0].both == 0 {
        return 0.0;
    }
    let mean = |whole: fn(&Overlap) -> usize| {
        present.iter().map(|order| order.both as f64 / whole(order) as f64).sum::<f64>() / present.len() as f64
    };
    let (precision, recall) = (mean(|order| order.output), mean(|order| order.reference));
    100.0 * 5.0 * precision * recall / (4.0 * precision + recall)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are sacreBLEU 2.6's.
    #[test]
    fn scores_agree_with_sacrebleu() {
        let outputs =
            ["The well-known ship (built in 1990-91) cost $3.5 million, he said.", "It sank &amp; burned", ""];
        let references = ["The famous ship, built in 1990-91, cost $3.5 million.", "It burned & sank at night.", "No."];
        assert!((bleu(&outputs, &references) - 31.4570).abs() < 1e-4);
        assert!((chrf(&outputs, &references) - 52.0243).abs() < 1e-4);
        assert!((bleu(&outputs[1..], &references[1..]) - 6.4722).abs() < 1e-4);
        assert_eq!((bleu(&[""], &["word"]), chrf(&[""], &["word"])), (0.0, 0.0));
    }
}
