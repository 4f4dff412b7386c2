//! A tour drawn over its board, still or with a knight that walks it.

mod animation;
mod caption;

pub(crate) use animation::KNIGHT;
pub use caption::Paragraph;

use self::caption::Caption;
use crate::colour::{FAINT_INK, HOLE, INK, PALETTE, PAPER, Rgb};
use crate::geometry::{Curve, Point, Rect, point};
use crate::heading::Heading;
use crate::surface::{MARGIN, Raster, Stroke, Surface, Svg};
use crate::text::Style;
use crate::{Error, Grid};

/// A board with a longer side shows its path without labels.
pub const MAX_LABELLED_SIDE: usize = 40;

const MIN_WIDTH: f64 = 360.0;
const LIGHT_SQUARE: Rgb = Rgb(0xf7, 0xf0, 0xe1);
const DARK_SQUARE: Rgb = Rgb(0xe6, 0xd5, 0xb4);
const TRACE: Rgb = Rgb(0xc9, 0xbd, 0xa6);
const PATH: Rgb = PALETTE[0];
const FIRST: Rgb = PALETTE[8];
const LAST: Rgb = PALETTE[1];
const MARKED: Rgb = PALETTE[3];
const ILLEGAL_MOVE: Stroke = Stroke { colour: MARKED, width: 4.0, dashed: true };
/// In squares. A knight's move passes no closer than 0.447 to the middle of another square.
const DISC_RADIUS: f64 = 0.31;
const DISC_RADIUS_WITH_TEXT: f64 = 0.38;
/// In pixels.
const MIN_MARK_RADIUS: f64 = 12.0;

/// What a square shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// Its visit number, in any numerals.
    pub number: String,
    /// More to show, such as a syllable. It takes the number's place, and the number moves below it.
    pub text: String,
    /// What is amiss with the square.
    pub mark: Option<Mark>,
}

/// How a square stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It is filled with red.
    Wrong,
    /// It has a red ring.
    Unvisited,
}

/// A path over a chequered board. The first square is green and the last orange.
#[derive(Clone, Copy, Debug)]
pub struct TourPicture<'a> {
    /// It may be empty.
    pub title: &'a str,
    /// It may be empty.
    pub subtitle: &'a str,
    /// `None` is a hole.
    pub squares: &'a Grid<Option<Label>>,
    /// Rows and columns in the order of their visits. It may be empty.
    pub path: &'a [(usize, usize)],
    /// The indices in the path, ascending and above 0, at which a move arrives that is drawn as a red dashed arc.
    pub illegal_moves: &'a [usize],
    /// Whether a dashed move leads from the last square to the first.
    pub is_closed: bool,
    /// It may be empty.
    pub caption: &'a [Paragraph],
}

impl TourPicture<'_> {
    /// The still picture.
    pub fn svg(&self) -> String {
        self.draw::<Svg>(PATH).0.finish()
    }

    /// The still picture as a PNG file. Its font has no Indic letters.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        self.draw::<Raster>(PATH).0.finish()
    }

    /// The picture with a knight that walks the path again and again. A viewer that cannot animate shows the path.
    pub fn animated_svg(&self) -> String {
        let (svg, layout) = self.draw::<Svg>(TRACE);
        let stops = self.path.iter().chain(self.path.first().filter(|_| self.is_closed));
        let stops: Vec<Point> = stops.map(|&place| layout.square(place).centre()).collect();
        let walk = animation::walk(&stops, self.illegal_moves, layout.side, layout.radius, layout.stroke(PATH));
        svg.finish().replace("</svg>", &(walk + "</svg>"))
    }

    fn draw<S: Surface>(&self, path_colour: Rgb) -> (S, Layout) {
        let (rows, columns) = self.squares.shape();
        let mut layout = Layout::new(self.squares);
        let width = (layout.side * columns as f64 + 2.0 * MARGIN).max(MIN_WIDTH);
        let heading = Heading::new(self.title, self.subtitle, width);
        layout.corner = point(MARGIN, heading.bottom());
        let board = Rect::new(layout.corner, layout.side * columns as f64, layout.side * rows as f64);
        let caption = Caption::new(self.caption, width - 2.0 * MARGIN);

        let mut surface = S::new(self.title, width, board.bottom() + caption.height + MARGIN);
        heading.draw(&mut surface);
        caption.draw(&mut surface, point(MARGIN, board.bottom()));
        surface.rect(board.grown(1.5), TRACE);
        surface.rect(board, LIGHT_SQUARE);
        for place @ (row, column) in self.squares.squares() {
            match self.squares.at(row, column) {
                None => surface.rect(layout.square(place), HOLE),
                // As in chess, the bottom left square is dark.
                Some(_) if layout.has_labels() && (rows - row + column) % 2 == 1 => {
                    surface.rect(layout.square(place), DARK_SQUARE);
                }
                Some(_) => {}
            }
        }
        self.draw_path(&mut surface, &layout, path_colour);
        if layout.has_labels() {
            self.draw_labels(&mut surface, &layout);
        } else {
            self.draw_marks(&mut surface, &layout);
        }
        (surface, layout)
    }

    fn draw_path(&self, surface: &mut impl Surface, layout: &Layout, colour: Rgb) {
        let centres: Vec<Point> = self.path.iter().map(|&place| layout.square(place).centre()).collect();
        let (Some(&first), Some(&last)) = (centres.first(), centres.last()) else { return };
        let mut start = 0;
        for &end in self.illegal_moves.iter().chain([&centres.len()]) {
            surface.line(&centres[start..end], layout.stroke(colour));
            start = end;
        }
        for &end in self.illegal_moves {
            surface.curve(layout.arc(centres[end - 1], centres[end]), ILLEGAL_MOVE);
        }
        if self.is_closed {
            surface.line(&[last, first], Stroke { dashed: true, ..layout.stroke(colour) });
        }
        if !layout.has_labels() {
            surface.disc(last, layout.side / 2.0, LAST);
            surface.disc(first, layout.side / 2.0, FIRST);
        }
    }

    /// On a board with no labels. A square is tiny there, so a wrong one gets a disc that covers its neighbours too.
    fn draw_marks(&self, surface: &mut impl Surface, layout: &Layout) {
        for place in self.squares.squares() {
            let radius = match self.squares.at(place.0, place.1).as_ref().and_then(|label| label.mark) {
                Some(Mark::Wrong) => (layout.side / 2.0).max(MIN_MARK_RADIUS),
                Some(Mark::Unvisited) => layout.side / 3.0,
                None => continue,
            };
            surface.disc(layout.square(place).centre(), radius, MARKED);
        }
    }

    fn draw_labels(&self, surface: &mut impl Surface, layout: &Layout) {
        for place in self.squares.squares() {
            let Some(Label { number, text, mark }) = self.squares.at(place.0, place.1) else { continue };
            let fill = match Some(&place) {
                _ if *mark == Some(Mark::Wrong) => MARKED,
                this if this == self.path.first() => FIRST,
                this if this == self.path.last() => LAST,
                _ => PAPER,
            };
            let (centre, radius) = (layout.square(place).centre(), layout.radius);
            match mark {
                Some(Mark::Unvisited) => surface.disc(centre, radius + 2.5, MARKED),
                _ => surface.disc(centre, radius + 1.0, if fill == PAPER { FAINT_INK } else { INK }),
            }
            surface.disc(centre, radius, fill);
            let mut write = |text: &str, size: f64, drop: f64, room: f64| {
                let fit = (room * radius / Style::on(fill, size).width(text)).clamp(0.4, 1.0);
                surface.text(centre + point(0.0, drop * radius), text, Style::on(fill, (size * fit).round()));
            };
            if text.is_empty() {
                write(number, 15.0, 0.0, 1.9);
            } else {
                write(text, 19.0, if number.is_empty() { 0.0 } else { -0.16 }, 1.9);
                write(number, 10.0, 0.62, 1.4);
            }
        }
    }
}

/// Where the squares lie, in pixels.
struct Layout {
    corner: Point,
    side: f64,
    /// Of the discs that bear the labels, or 0 if there are none.
    radius: f64,
}

impl Layout {
    fn new(squares: &Grid<Option<Label>>) -> Self {
        let (rows, columns) = squares.shape();
        let labels = || squares.cells().iter().flatten();
        let (side, radius): (f64, f64) = if rows.max(columns) > MAX_LABELLED_SIDE {
            ((1200.0 / rows.max(columns) as f64).floor().max(6.0), 0.0)
        } else if labels().any(|label| !label.text.is_empty()) {
            (80.0, DISC_RADIUS_WITH_TEXT)
        } else if labels().any(|label| label.number.chars().count() > 4) {
            (72.0, DISC_RADIUS_WITH_TEXT)
        } else {
            (56.0, DISC_RADIUS)
        };
        Self { corner: Point::default(), side, radius: (side * radius).round() }
    }

    fn has_labels(&self) -> bool {
        self.radius > 0.0
    }

    fn square(&self, (row, column): (usize, usize)) -> Rect {
        Rect::new(self.corner + point(column as f64, row as f64) * self.side, self.side, self.side)
    }

    /// A straight line along a row would seem to stop at every square on the way.
    fn arc(&self, start: Point, end: Point) -> Curve {
        let bend = (self.side / start.distance(end)).min(0.5);
        Curve { start, control: (start + end) * 0.5 + (end - start).perpendicular() * bend, end }
    }

    fn stroke(&self, colour: Rgb) -> Stroke {
        Stroke::solid(colour, if self.has_labels() { 2.5 } else { 1.0 })
    }
}
