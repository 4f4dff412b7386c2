use crate::geometry::point;
use crate::surface::{MARGIN, Surface};
use crate::text::Style;

const MAX_LINES: usize = 3;
const LEADING: f64 = 1.4;
const SPACE_BELOW: f64 = 16.0;

/// The title and subtitle at the top of a picture. Either may be empty.
pub struct Heading {
    lines: Vec<(String, Style)>,
}

impl Heading {
    pub fn new(title: &str, subtitle: &str, picture_width: f64) -> Self {
        let wrap = |text, style: Style| {
            style.wrap(text, picture_width - 2.0 * MARGIN, MAX_LINES).into_iter().map(move |line| (line, style))
        };
        Self { lines: wrap(title, Style::TITLE).chain(wrap(subtitle, Style::NOTE)).collect() }
    }

    /// Where the rest of the picture may begin.
    pub fn bottom(&self) -> f64 {
        let height: f64 = self.lines.iter().map(|(_, style)| style.size * LEADING).sum();
        if self.lines.is_empty() { MARGIN } else { (MARGIN + height + SPACE_BELOW).ceil() }
    }

    pub fn draw(&self, surface: &mut impl Surface) {
        let mut top = MARGIN;
        for (line, style) in &self.lines {
            surface.text(point(MARGIN, top + style.size / 2.0), line, *style);
            top += style.size * LEADING;
        }
    }
}
