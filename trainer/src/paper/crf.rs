//! The likelihood of a linear-chain CRF. The engine decodes it.

use tch::{Kind, Tensor};

/// The negative log-likelihood of `[steps, batch]` classes, summed over the batch, given `[steps, batch, classes]`
/// emissions and `[from, to]` transitions.
pub fn loss(emissions: &Tensor, transitions: &Tensor, classes: &Tensor) -> Tensor {
    let steps = emissions.unbind(0);
    // The forward algorithm, with each sum of exponentials as a matrix product.
    let links = transitions.exp();
    let every_path = steps[1..].iter().fold(steps[0].shallow_clone(), |reach, emitted| {
        let top = reach.detach().amax(1, true);
        (reach - &top).exp().matmul(&links).log() + top + emitted
    });
    let moves = classes.slice(0, 0, -1, 1) * transitions.size()[0] + classes.slice(0, 1, None, 1);
    let gold = emissions.gather(2, &classes.unsqueeze(2), false).sum(Kind::Float) + transitions.take(&moves).sum(None);
    every_path.logsumexp(1, false).sum(None) - gold
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};
    use shakkil_engine::characters::{Scores, Transitions, best_paths};
    use shakkil_text::Mark;

    use super::*;

    const CLASSES: usize = Mark::CLASSES;

    #[test]
    fn likelihood_and_decoding_agree_with_brute_force() {
        let mut rng = StdRng::seed_from_u64(0);
        let mut random = || -> Scores { std::array::from_fn(|_| rng.random_range(-3.0..3.0)) };
        for steps in [1, 2, 3, 3, 3, 4] {
            let emissions: Vec<Scores> = (0..steps).map(|_| random()).collect();
            let transitions: Transitions = std::array::from_fn(|_| random());
            let path = |number: usize| (0..steps).map(|step| number / CLASSES.pow(step) % CLASSES).collect::<Vec<_>>();
            let score = |path: &Vec<usize>| {
                let emitted: f32 = path.iter().zip(&emissions).map(|(&class, scores)| scores[class]).sum();
                f64::from(emitted + path.windows(2).map(|pair| transitions[pair[0]][pair[1]]).sum::<f32>())
            };
            let paths: Vec<Vec<usize>> = (0..CLASSES.pow(steps)).map(path).collect();

            let best = paths.iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
            let top = |scores: &Scores| (0..CLASSES).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap();
            assert_eq!(&best_paths(&emissions, &transitions).iter().map(top).collect::<Vec<_>>(), best);

            let golds = [best, &paths[paths.len() / 3]];
            let total = paths.iter().map(|path| score(path).exp()).sum::<f64>().ln();
            let expected: f64 = golds.iter().map(|gold| total - score(gold)).sum();
            let classes = golds.map(|gold| gold.iter().map(|&class| class as i64).collect::<Vec<_>>());
            let emissions = Tensor::from_slice2(&emissions).unsqueeze(1).repeat([1, 2, 1]);
            let found = loss(&emissions, &Tensor::from_slice2(&transitions), &Tensor::from_slice2(&classes).tr());
            assert!((found.double_value(&[]) - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}
