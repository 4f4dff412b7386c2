use crate::colour::{HOLE, class_colour};
use crate::geometry::point;
use crate::heading::Heading;
use crate::mosaic::{Mosaic, block_side};
use crate::surface::{MARGIN, Surface, Svg};
use crate::{Error, Grid};

const BOARD_LENGTH: f64 = 340.0;
const MIN_WIDTH: f64 = 360.0;

/// A board with each square coloured and, where there is room, numbered by its class. `None` is a hole.
pub fn colouring_svg(title: &str, classes: &Grid<Option<usize>>) -> Result<String, Error> {
    let board = coloured_board(classes);
    let width = (board.width() + 2.0 * MARGIN).max(MIN_WIDTH);
    let heading = Heading::new(title, "", width);
    let mut svg = Svg::new(title, width, heading.bottom() + board.height() + MARGIN);
    heading.draw(&mut svg);
    board.draw(&mut svg, point(MARGIN, heading.bottom()))?;
    Ok(svg.finish())
}

pub fn coloured_board(classes: &Grid<Option<usize>>) -> Mosaic {
    let shown = classes.block_maxima(block_side(classes.shape()));
    Mosaic::new(shown.map(|class| class.map_or(HOLE, class_colour)), BOARD_LENGTH)
        .labelled(|row, column| shown.at(row, column).map_or_else(String::new, |class| class.to_string()))
}
