//! The confusion matrix.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use shakkil_text::Mark;

use super::{COLOURS, FONT, figure};

const CELL: i32 = 42;
const LEFT: i32 = 170;
const TOP: i32 = 50;

/// `counts` are by the gold's class, then the output's. Each row is drawn in percent of its own letters.
pub fn confusion(counts: &[[usize; Mark::CLASSES]; Mark::CLASSES]) -> Result<String> {
    let side = CELL * Mark::CLASSES as i32;
    let text = |colour, across| (FONT, 15).into_font().color(colour).pos(Pos::new(across, VPos::Center));
    figure(((LEFT + side + 80) as u32, (TOP + side + LEFT) as u32), |area| {
        let title = "Of each class in the gold (rows), the percentage given each class (columns)";
        area.draw_text(title, &(FONT, 19).into_font().into(), (LEFT, 16))?;
        area.draw_text("letters", &text(&BLACK, HPos::Right), (LEFT + side + 70, TOP - 8))?;
        for ((row, counts), mark) in (0..).zip(counts).zip(Mark::all()) {
            let (total, middle) = (counts.iter().sum::<usize>(), row * CELL + CELL / 2);
            let name = text(&BLACK, HPos::Right);
            area.draw_text(&mark.name(), &name, (LEFT - 8, TOP + middle))?;
            area.draw_text(&mark.name(), &name.transform(FontTransform::Rotate270), (LEFT + middle, TOP + side + 8))?;
            area.draw_text(&total.to_string(), &name, (LEFT + side + 70, TOP + middle))?;
            for (column, &count) in (0..).zip(counts) {
                let (share, x, y) = (count as f64 / total.max(1) as f64, LEFT + column * CELL, TOP + row * CELL);
                let shade = COLOURS[0].mix(0.03 + 0.97 * share.sqrt()).filled();
                area.draw(&Rectangle::new([(x, y), (x + CELL - 1, y + CELL - 1)], shade))?;
                if share >= 0.0005 {
                    let style = text(if share > 0.5 { &WHITE } else { &BLACK }, HPos::Center);
                    area.draw_text(&format!("{:.1}", 100.0 * share), &style, (x + CELL / 2, y + CELL / 2))?;
                }
            }
        }
        Ok(())
    })
}
