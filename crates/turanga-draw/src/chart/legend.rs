use super::{Series, series_colour};
use crate::colour::Rgb;
use crate::geometry::{Point, Rect, point};
use crate::surface::Surface;
use crate::text::Style;

const MAX_ENTRIES: usize = 18;
const MAX_NAME_WIDTH: f64 = 380.0;
/// Long names, such as step sets, often differ only at their ends, so they are wrapped rather than cut.
const MAX_NAME_ROWS: usize = 6;
const ROW_PITCH: f64 = 20.0;
const KEY_WIDTH: f64 = 18.0;
const NAME_INDENT: f64 = KEY_WIDTH + 8.0;

/// Names the series, or if there are many, an even selection from the first to the last.
pub struct Legend {
    /// Only the first row of a name has its colour.
    rows: Vec<(Option<Rgb>, String)>,
    footnote: String,
}

impl Legend {
    pub fn new(series: &[Series]) -> Self {
        let (count, named) = (series.len(), series.len().min(MAX_ENTRIES));
        let mut rows = Vec::new();
        for index in (0..named).map(|entry| entry * (count - 1) / (named - 1).max(1)) {
            let mut colour = Some(series_colour(index, count));
            for text in Style::BODY.wrap(&series[index].name, MAX_NAME_WIDTH, MAX_NAME_ROWS) {
                rows.push((colour.take(), text));
            }
        }
        Self { rows, footnote: if named < count { format!("{named} of {count} named") } else { String::new() } }
    }

    pub fn width(&self) -> f64 {
        if self.rows.is_empty() {
            return 0.0;
        }
        let names = Style::BODY.widest(self.rows.iter().map(|(_, text)| text));
        (NAME_INDENT + names).max(Style::NOTE.width(&self.footnote))
    }

    pub fn height(&self) -> f64 {
        (self.rows.len() + 1) as f64 * ROW_PITCH
    }

    pub fn draw(&self, surface: &mut impl Surface, top_left: Point) {
        let row = |index: usize| top_left + point(0.0, (index as f64 + 0.5) * ROW_PITCH);
        for (index, (colour, text)) in self.rows.iter().enumerate() {
            if let Some(colour) = *colour {
                surface.rect(Rect::new(row(index) - point(0.0, 2.0), KEY_WIDTH, 4.0), colour);
            }
            surface.text(row(index) + point(NAME_INDENT, 0.0), text, Style::BODY);
        }
        surface.text(row(self.rows.len()), &self.footnote, Style::NOTE);
    }
}
