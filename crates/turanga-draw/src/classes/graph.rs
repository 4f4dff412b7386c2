use std::collections::BTreeMap;

use super::diagram::Diagram;
use crate::colour::{HOLE, class_colour};
use crate::geometry::point;
use crate::heading::Heading;
use crate::mosaic::{Mosaic, block_side};
use crate::surface::{MARGIN, Raster, Surface, Svg};
use crate::{Error, Grid, MAX_DRAWN_CLASSES, MAX_DRAWN_TRANSITIONS};

const MIN_WIDTH: f64 = 560.0;
const BOARD_LENGTH: f64 = 340.0;
const BOARD_GAP: f64 = 40.0;

/// The classes of a board and the moves between them.
#[derive(Clone, Debug)]
pub struct ClassGraph {
    pub(super) sizes: Vec<u64>,
    /// By source, then target.
    pub(super) moves: BTreeMap<(usize, usize), u64>,
}

impl ClassGraph {
    /// Takes the number of squares in each class, with the start's first, and the transitions: a class, a class that
    /// it moves into, and how many such moves one of its squares has.
    pub fn new(sizes: &[u64], transitions: impl ExactSizeIterator<Item = (usize, usize, u64)>) -> Result<Self, Error> {
        if sizes.len() > MAX_DRAWN_CLASSES || transitions.len() > MAX_DRAWN_TRANSITIONS {
            return Err(Error::GraphTooLarge { classes: sizes.len(), transitions: transitions.len() });
        }
        Ok(Self { sizes: sizes.to_vec(), moves: transitions.map(|(from, to, moves)| ((from, to), moves)).collect() })
    }

    /// The board beside the graph, which lies in columns by distance from class 0. `class_at` takes a row and a column
    /// within `size`, and gives `None` for a hole.
    pub fn svg(
        &self,
        title: &str,
        size: (usize, usize),
        class_at: impl Fn(usize, usize) -> Option<usize>,
    ) -> Result<String, Error> {
        self.draw(title, size, class_at).map(Svg::finish)
    }

    /// The picture of [`ClassGraph::svg`] as a PNG file.
    pub fn png(
        &self,
        title: &str,
        size: (usize, usize),
        class_at: impl Fn(usize, usize) -> Option<usize>,
    ) -> Result<Vec<u8>, Error> {
        self.draw(title, size, class_at).and_then(Raster::finish)
    }

    fn draw<S: Surface>(
        &self,
        title: &str,
        size: (usize, usize),
        class_at: impl Fn(usize, usize) -> Option<usize>,
    ) -> Result<S, Error> {
        let shown = Grid::block_maxima(size, block_side(size), class_at);
        let board = Mosaic::new(shown.map(|class| class.map_or(HOLE, class_colour)), BOARD_LENGTH)
            .labelled(|row, column| shown.at(row, column).map_or_else(String::new, |class| class.to_string()));
        let diagram = Diagram::new(self);
        let diagram_left = MARGIN + board.width() + BOARD_GAP;
        let width = (diagram_left + diagram.width() + MARGIN).max(MIN_WIDTH);
        let height = board.height().max(diagram.height());
        let heading = Heading::new(title, &diagram.caption(), width);
        let centred_top = |part_height: f64| heading.bottom() + ((height - part_height) / 2.0).round();

        let mut surface = S::new(title, width, heading.bottom() + height + MARGIN);
        heading.draw(&mut surface);
        board.draw(&mut surface, point(MARGIN, centred_top(board.height())))?;
        diagram.draw(&mut surface, point(diagram_left, centred_top(diagram.height())));
        Ok(surface)
    }
}
