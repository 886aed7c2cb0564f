//! Results as Markdown, each row printed as soon as it is measured.

#[derive(Clone, Copy)]
pub enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

pub fn begin(title: &str) {
    println!("\n### {title}\n\n| Measure | Result | Ratio | Target | |\n|---|--:|--:|--:|---|");
}

/// `ratio` and `target` are both in `unit`s.
pub fn row(measure: &str, result: &str, ratio: f64, unit: &str, target: Target) {
    let verdict = |met| if met { "reached" } else { "**missed**" };
    let target = match target {
        Target::None => "|".into(),
        Target::AtMost(most) => format!("≤ {most} | {}", verdict(ratio <= most)),
        Target::AtLeast(least) => format!("≥ {least} | {}", verdict(ratio >= least)),
    };
    println!("| {measure} | {result} | {} {unit} | {target} |", figure(ratio));
}

pub fn plain(measure: &str, result: &str) {
    println!("| {measure} | {result} | | | |");
}

/// A wait, as a multiple of `p`.
pub fn wait(measure: &str, seconds: f64, p: f64, target: Target) {
    row(measure, &duration(seconds), seconds / p, "P", target);
}

/// Nothing on a system that does not tell.
pub fn memory(measure: &str, megabytes: Option<f64>, most: f64) {
    if let Some(megabytes) = megabytes {
        row(measure, &format!("{megabytes:.0} MB"), megabytes / most, &format!("× {most} MB"), Target::AtMost(1.0));
    }
}

/// Three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.0$}", if value < 10.0 { 2 } else { usize::from(value < 100.0) })
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", figure(seconds * 1e3)) } else { format!("{} s", figure(seconds)) }
}

/// Characters a second.
pub fn rate(characters: f64) -> String {
    format!("{}K chars/s", figure(characters / 1e3))
}

/// By nearest rank.
pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let samples: Vec<f64> = (1..=200).rev().map(f64::from).collect();
        assert_eq!([50, 95, 100].map(|percent| percentile(&samples, percent)), [100.0, 190.0, 200.0]);
    }
}
