//! Continuing a tour of half a board into a copy of itself.

use std::fmt;

use turanga_core::Result;

use crate::tour::Rules;
use crate::{Place, Tour};

/// A symmetry of a square. The first four suit any rectangle.
#[derive(Clone, Copy)]
struct Motion {
    name: &'static str,
    transposes: bool,
    flips_rows: bool,
    flips_columns: bool,
}

const MOTIONS: [Motion; 8] = [
    Motion { name: "shifted", transposes: false, flips_rows: false, flips_columns: false },
    Motion { name: "turned half round", transposes: false, flips_rows: true, flips_columns: true },
    Motion { name: "mirrored left to right", transposes: false, flips_rows: false, flips_columns: true },
    Motion { name: "mirrored top to bottom", transposes: false, flips_rows: true, flips_columns: false },
    Motion { name: "turned clockwise", transposes: true, flips_rows: false, flips_columns: true },
    Motion { name: "turned anticlockwise", transposes: true, flips_rows: true, flips_columns: false },
    Motion { name: "mirrored in the falling diagonal", transposes: true, flips_rows: false, flips_columns: false },
    Motion { name: "mirrored in the rising diagonal", transposes: true, flips_rows: true, flips_columns: true },
];

impl Motion {
    fn apply(self, (row, column): Place, (rows, columns): (usize, usize)) -> Place {
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        let flip = |flips, at, length| if flips { length - 1 - at } else { at };
        (flip(self.flips_rows, row, rows), flip(self.flips_columns, column, columns))
    }
}

/// A tour of a doubled board, made of a tour and its copy. A doubling displays as where the copy lies, such as
/// `a copy below, turned half round`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubling {
    tour: Tour,
    description: String,
}

impl Doubling {
    /// The tour of the whole board.
    pub fn tour(&self) -> &Tour {
        &self.tour
    }
}

impl fmt::Display for Doubling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

impl Tour {
    /// Every way to join this tour and a shifted, turned or mirrored copy along a longer side of the board.
    ///
    /// The copy follows the tour, forward or backward, or leads backward into it. A copy that leads forward into the
    /// tour is the first case seen from the other half, so it is not listed again.
    pub fn doublings(&self) -> Result<Vec<Doubling>> {
        let size @ (rows, columns) = self.size();
        let sides = [
            ("below", rows <= columns, (0, 0), (rows, 0)),
            ("above", rows <= columns, (rows, 0), (0, 0)),
            ("to the right", columns <= rows, (0, 0), (0, columns)),
            ("to the left", columns <= rows, (0, columns), (0, 0)),
        ];
        let mut doublings: Vec<Doubling> = Vec::new();
        for (side, _, own_corner, copy_corner) in sides.into_iter().filter(|&(_, is_long, ..)| is_long) {
            let whole = (rows + own_corner.0 + copy_corner.0, columns + own_corner.1 + copy_corner.1);
            let rules = Rules::new(whole, self.piece())?;
            let own = self.path().map(|place| shifted(place, own_corner));
            for motion in MOTIONS.into_iter().filter(|motion| !motion.transposes || rows == columns) {
                let copy = self.path().map(|place| shifted(motion.apply(place, size), copy_corner));
                // Each half covers its own squares, so whatever is left is a hole.
                let join = |path: &mut dyn Iterator<Item = Place>| rules.check(path, |_| true).ok();
                let forward = join(&mut own.clone().chain(copy.clone()));
                let backward = join(&mut own.clone().chain(copy.clone().rev()));
                // If it closed, it would be the same cycle as `backward`.
                let leading = join(&mut copy.rev().chain(own.clone())).filter(|tour| !tour.is_closed());
                for (tour, how) in [(forward, ""), (backward, ", backward"), (leading, ", backward and first")] {
                    let is_new = |tour: &Tour| doublings.iter().all(|known| known.tour != *tour);
                    if let Some(tour) = tour.filter(is_new) {
                        doublings.push(Doubling { tour, description: format!("a copy {side}, {}{how}", motion.name) });
                    }
                }
            }
        }
        Ok(doublings)
    }
}

fn shifted((row, column): Place, (top, left): Place) -> Place {
    (top + row, left + column)
}
