use std::collections::BTreeMap;

use super::colouring::coloured_board;
use super::diagram::Diagram;
use super::dot::dot;
use crate::geometry::point;
use crate::heading::Heading;
use crate::mosaic::Mosaic;
use crate::surface::{MARGIN, Surface, Svg};
use crate::{Error, Grid};

/// The most classes that a graph may have in SVG. DOT has no limit.
pub const MAX_SVG_CLASSES: usize = 128;
/// The most transitions that a graph may have in SVG. DOT has no limit.
pub const MAX_SVG_TRANSITIONS: usize = 2048;

const MIN_WIDTH: f64 = 560.0;
const BOARD_GAP: f64 = 40.0;

/// An arrow of the graph. It may lead back to its own class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// The class that the moves leave.
    pub from: usize,
    /// The class that they enter.
    pub to: usize,
    /// How many of them one square of `from` has.
    pub moves: u64,
}

/// The classes of a board and the moves between them.
#[derive(Clone, Debug)]
pub struct ClassGraph {
    pub(super) sizes: Vec<u64>,
    /// By source, then target. None is zero.
    pub(super) moves: BTreeMap<(usize, usize), u64>,
}

impl ClassGraph {
    /// Takes the number of squares in each class, with the start's first. Repeated transitions add up.
    pub fn new(sizes: Vec<u64>, transitions: impl IntoIterator<Item = Transition>) -> Result<Self, Error> {
        let mut graph = Self { sizes, moves: BTreeMap::new() };
        for Transition { from, to, moves } in transitions {
            graph.check_class(from.max(to))?;
            if moves > 0 {
                let total = graph.moves.entry((from, to)).or_default();
                *total = total.saturating_add(moves);
            }
        }
        Ok(graph)
    }

    /// The graph in Graphviz's language.
    pub fn dot(&self, title: &str) -> String {
        dot(self, title)
    }

    /// The graph in columns by distance from class 0, or [`Error::GraphTooLarge`].
    pub fn svg(&self, title: &str) -> Result<String, Error> {
        self.check_svg_limits()?;
        self.draw(title, None)
    }

    /// Like [`svg`](Self::svg), with the coloured board on the left.
    pub fn svg_with_board(&self, title: &str, classes: &Grid<Option<usize>>) -> Result<String, Error> {
        self.check_svg_limits()?;
        classes.cells().iter().flatten().try_for_each(|&class| self.check_class(class))?;
        self.draw(title, Some(coloured_board(classes)))
    }

    fn draw(&self, title: &str, board: Option<Mosaic>) -> Result<String, Error> {
        let diagram = Diagram::new(self);
        let diagram_left = MARGIN + board.as_ref().map_or(0.0, |board| board.width() + BOARD_GAP);
        let width = (diagram_left + diagram.width() + MARGIN).max(MIN_WIDTH);
        let height = board.as_ref().map_or(0.0, Mosaic::height).max(diagram.height());
        let heading = Heading::new(title, &diagram.caption(), width);
        let centred_top = |part_height: f64| heading.bottom() + ((height - part_height) / 2.0).round();

        let mut svg = Svg::new(title, width, heading.bottom() + height + MARGIN);
        heading.draw(&mut svg);
        if let Some(board) = board {
            board.draw(&mut svg, point(MARGIN, centred_top(board.height())))?;
        }
        diagram.draw(&mut svg, point(diagram_left, centred_top(diagram.height())));
        Ok(svg.finish())
    }

    fn check_class(&self, class: usize) -> Result<(), Error> {
        let classes = self.sizes.len();
        if class < classes { Ok(()) } else { Err(Error::UnknownClass { class, classes }) }
    }

    fn check_svg_limits(&self) -> Result<(), Error> {
        let (classes, transitions) = (self.sizes.len(), self.moves.len());
        if classes > MAX_SVG_CLASSES || transitions > MAX_SVG_TRANSITIONS {
            return Err(Error::GraphTooLarge { classes, transitions });
        }
        Ok(())
    }
}
