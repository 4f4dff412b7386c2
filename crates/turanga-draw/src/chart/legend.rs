use super::{Series, series_colour};
use crate::colour::Rgb;
use crate::geometry::{Point, Rect, point};
use crate::surface::{Surface, Svg};
use crate::text::Style;

const MAX_ENTRIES: usize = 18;
const MAX_NAME_WIDTH: f64 = 380.0;
const ROW_PITCH: f64 = 20.0;
const KEY_WIDTH: f64 = 18.0;
const NAME_INDENT: f64 = KEY_WIDTH + 8.0;

/// Names the series, or if there are many, an even selection from the first to the last.
pub struct Legend {
    entries: Vec<(Rgb, String)>,
    footnote: String,
}

impl Legend {
    pub fn new(series: &[Series]) -> Self {
        let (count, named) = (series.len(), series.len().min(MAX_ENTRIES));
        let entries = (0..named)
            .map(|entry| entry * (count - 1) / (named - 1).max(1))
            .map(|index| (series_colour(index, count), Style::BODY.elide(&series[index].name, MAX_NAME_WIDTH)))
            .collect();
        Self { entries, footnote: if named < count { format!("{named} of {count} named") } else { String::new() } }
    }

    pub fn width(&self) -> f64 {
        let names = Style::BODY.widest(self.entries.iter().map(|(_, name)| name));
        (NAME_INDENT + names).max(Style::NOTE.width(&self.footnote))
    }

    pub fn draw(&self, svg: &mut Svg, top_left: Point) {
        let row = |index: usize| top_left + point(0.0, (index as f64 + 0.5) * ROW_PITCH);
        for (index, (colour, name)) in self.entries.iter().enumerate() {
            svg.rect(Rect::new(row(index) - point(0.0, 2.0), KEY_WIDTH, 4.0), *colour);
            svg.text(row(index) + point(NAME_INDENT, 0.0), name, Style::BODY);
        }
        svg.text(row(self.entries.len()), &self.footnote, Style::NOTE);
    }
}
