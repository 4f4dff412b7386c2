//! Paragraphs below a board.

use crate::geometry::{Point, point};
use crate::surface::Surface;
use crate::text::Style;

const TEXT: Style = Style { size: 15.0, ..Style::BODY };
const LEADING: f64 = 1.6;
const SPACE_ABOVE: f64 = 12.0;

/// Some lines under a small heading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paragraph {
    /// What the lines are.
    pub heading: &'static str,
    /// A long line is wrapped, and never cut short.
    pub lines: Vec<String>,
}

pub struct Caption {
    /// Each line, with the distance from the top of the caption to its middle.
    lines: Vec<(f64, String, Style)>,
    pub height: f64,
}

impl Caption {
    pub fn new(paragraphs: &[Paragraph], width: f64) -> Self {
        let mut caption = Self { lines: Vec::new(), height: 0.0 };
        for Paragraph { heading, lines } in paragraphs {
            caption.height += SPACE_ABOVE;
            caption.push((*heading).to_owned(), Style::NOTE);
            // A Sanskrit compound can be wider than the board, and has no gap at which to wrap.
            let widest = TEXT.widest(lines.iter().flat_map(|line| line.split_whitespace()));
            let style =
                Style { size: TEXT.size.min((10.0 * TEXT.size * width / (widest + 1.0)).floor() / 10.0), ..TEXT };
            for line in lines.iter().flat_map(|line| style.wrap(line, width, usize::MAX)) {
                caption.push(line, style);
            }
        }
        caption
    }

    pub fn draw(&self, surface: &mut impl Surface, corner: Point) {
        for (middle, line, style) in &self.lines {
            surface.text(corner + point(0.0, *middle), line, *style);
        }
    }

    fn push(&mut self, line: String, style: Style) {
        self.lines.push((self.height + style.size * LEADING / 2.0, line, style));
        self.height += style.size * LEADING;
    }
}
