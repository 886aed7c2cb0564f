//! Pairs the words of an output with the gold's, for systems that drop, add or respell words.

use std::collections::HashMap;
use std::hash::Hash;

/// For each item of `gold`, its place in `output`. The longest common run is matched first, then what is left on
/// each side of it.
pub fn align<T: Eq + Hash>(gold: &[T], output: &[T]) -> Vec<Option<usize>> {
    if gold == output {
        return (0..gold.len()).map(Some).collect();
    }
    let mut places: HashMap<&T, Vec<usize>> = HashMap::new();
    output.iter().enumerate().for_each(|(at, item)| places.entry(item).or_default().push(at));
    let mut matched = vec![None; gold.len()];
    let mut open = vec![(0..gold.len(), 0..output.len())];
    while let Some((golds, outputs)) = open.pop() {
        let (mut longest, mut gold_end, mut output_end) = (0, 0, 0);
        // The length of the common run that ends at each place of the output.
        let mut runs: HashMap<usize, usize> = HashMap::new();
        for at in golds.clone() {
            let before = std::mem::take(&mut runs);
            for &place in places.get(&gold[at]).into_iter().flatten().filter(|place| outputs.contains(place)) {
                let run = before.get(&place).unwrap_or(&0) + 1;
                runs.insert(place + 1, run);
                if run > longest {
                    (longest, gold_end, output_end) = (run, at + 1, place + 1);
                }
            }
        }
        if longest > 0 {
            (1..=longest).for_each(|back| matched[gold_end - back] = Some(output_end - back));
            open.push((golds.start..gold_end - longest, outputs.start..output_end - longest));
            open.push((gold_end..golds.end, output_end..outputs.end));
        }
    }
    matched
}

#[cfg(test)]
mod tests {
    #[test]
    fn dropped_and_added_items_leave_the_rest_paired() {
        assert_eq!(super::align(b"abcde", b"axcdef"), [Some(0), None, Some(2), Some(3), Some(4)]);
        assert_eq!(super::align(b"ab", b""), [None, None]);
    }
}
