//! Training curves.

use anyhow::Result;
use plotters::prelude::*;

use super::{Area, COLOURS, FONT, figure};
use crate::train::History;

type Curve<'a> = (&'a str, Vec<(f64, f64)>);

/// Each run's training loss, and beside it its first validation score.
pub fn curves(runs: &[(String, History)]) -> Result<String> {
    let of_each = |points: fn(&History) -> Vec<(f64, f64)>| -> Vec<Curve<'_>> {
        runs.iter().map(|(name, run)| (name.as_str(), points(run))).collect()
    };
    let losses = of_each(|run| run.losses.iter().map(|&(step, loss)| (step as f64, loss)).collect());
    let scores =
        of_each(|run| run.validations.iter().filter_map(|(step, all)| Some((*step as f64, all.first()?.1))).collect());
    let score = runs.iter().find_map(|(_, run)| run.validations.first()?.1.first()).map_or("", |(name, _)| name);
    figure((1000, 420), |area| {
        let (left, right) = area.split_horizontally(500);
        panel(&left, "Training loss", &losses, 0)?;
        panel(&right, &format!("Validation {score}"), &scores, 3)
    })
}

fn panel(area: &Area<'_>, title: &str, curves: &[Curve<'_>], dot: u32) -> Result<()> {
    let points = curves.iter().flat_map(|(_, points)| points);
    let (right, top) = points.fold((1.0, 1e-9), |(right, top), &(x, y)| (x.max(right), y.max(top)));
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(44)
        .build_cartesian_2d(0.0..right * 1.02, 0.0..top * 1.05)?;
    let step = |step: &f64| format!("{step:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).x_labels(6).x_label_formatter(&step).x_desc("step").label_style((FONT, 15)).draw()?;
    for ((name, points), colour) in curves.iter().zip(COLOURS.iter().cycle()) {
        let line = LineSeries::new(points.iter().copied(), colour.filled().stroke_width(2)).point_size(dot);
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2));
        chart.draw_series(line)?.label(*name).legend(key);
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE.mix(0.8))
        .label_font((FONT, 15))
        .draw()?)
}
