//! Letter embeddings in two dimensions.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use shakkil_text::symbol;
use tch::{Kind, Tensor};

use super::{COLOURS, FONT, figure};

/// The symbols that follow the letters.
const OTHERS: [&str; 14] = ["end", "123", "abc", "other", ".", "،", ":", "؛", "؟", "!", "(", ")", "«", "-"];
const PERPLEXITY: f64 = 8.0;

/// `table` has a row for each symbol.
pub fn letters(table: &Tensor) -> Result<String> {
    let labels: Vec<String> =
        (1..symbol::END).filter_map(symbol::to_char).map(String::from).chain(OTHERS.map(String::from)).collect();
    let places = t_sne(&table.f_narrow(0, 1, labels.len() as i64)?);
    let places = &places - places.amin(0, true);
    let mut places = Vec::<Vec<f64>>::try_from(&places / places.amax(0, true))?;
    // Letters that the network takes for one, such as ى and ي, are set side by side, towards the middle.
    for at in 0..places.len() {
        let step = 0.01f64.copysign(0.5 - places[at][0]);
        while places[..at].iter().any(|other| (0..2).all(|axis| (other[axis] - places[at][axis]).abs() < 0.03)) {
            places[at][0] += step;
        }
    }
    figure((720, 720), |area| {
        let mut chart = ChartBuilder::on(area)
            .caption("Letter embeddings, by t-SNE", (FONT, 20))
            .margin(16)
            .build_cartesian_2d(-0.05..1.05, -0.05..1.05)?;
        chart.draw_series((1..).zip(labels).zip(places).map(|((symbol, label), place)| {
            let colour = &COLOURS[usize::from(!symbol::is_letter(symbol))];
            Text::new(
                label,
                (place[0], place[1]),
                (FONT, 26).into_font().color(colour).pos(Pos::new(HPos::Center, VPos::Center)),
            )
        }))?;
        Ok(())
    })
}

fn square_distances(points: &Tensor) -> Tensor {
    (points.unsqueeze(0) - points.unsqueeze(1)).square().sum_dim_intlist(2, false, None)
}

/// Exact t-SNE (van der Maaten and Hinton 2008), from the principal components so that nothing is random.
fn t_sne(points: &Tensor) -> Tensor {
    let points = points.to_kind(Kind::Double);
    let count = points.size()[0];
    let itself = Tensor::eye(count, (Kind::Bool, points.device()));
    let distances = square_distances(&points);
    // Each point's Gaussian is narrowed or widened until it covers as many neighbours as the perplexity.
    let spread =
        |log_precision: &Tensor| (-&distances * log_precision.exp()).masked_fill(&itself, -1e300).softmax(1, None);
    let log_precision = (0..40).fold(distances.narrow(1, 0, 1).zeros_like(), |guess, halvings| {
        let entropy = spread(&guess).special_entr().sum_dim_intlist(1, true, None);
        guess + (entropy - PERPLEXITY.ln()).sign() * 16.0 * 0.5f64.powi(halvings)
    });
    let near = spread(&log_precision);
    let near = (&near + near.tr()) / (2 * count) as f64;

    let mut places = (&points - points.mean_dim(0, true, None)).svd(true, true).0.narrow(1, 0, 2) * 1e-3;
    let mut velocity = places.zeros_like();
    for step in 0..1000 {
        let (exaggeration, momentum) = if step < 200 { (4.0, 0.5) } else { (1.0, 0.8) };
        let closeness = (square_distances(&places) + 1.0).reciprocal().masked_fill(&itself, 0.0);
        let pull = (&near * exaggeration - &closeness / closeness.sum(None)) * closeness;
        let gradient = (pull.sum_dim_intlist(1, true, None) * &places - pull.matmul(&places)) * 4.0;
        velocity = velocity * momentum - gradient * (count as f64 / 10.0);
        places += &velocity;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_stay_apart() {
        let cluster = Tensor::arange(45, tch::kind::INT64_CPU).remainder(3);
        let noise = Tensor::arange(45 * 6, tch::kind::FLOAT_CPU).square().sin().view([45, 6]);
        let distances = square_distances(&t_sne(&(cluster.one_hot(6) * 6 + noise)));
        let together = cluster.unsqueeze(0).eq_tensor(&cluster.unsqueeze(1));
        let (within, between) = (distances.masked_select(&together), distances.masked_select(&together.logical_not()));
        assert!(within.max().double_value(&[]) < between.min().double_value(&[]));
    }
}
