//! Lists and ranges of boards.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::sync::Arc;

use super::board::{Shape, split_sides};
use super::coordinates::{check_dimensions, in_words};
use crate::{Board, Coordinates, Error, Piece, Remedy, Result, Steps, bail, error};

const MAX_BOARDS: u64 = 1_000_000;

/// A list of boards in the order of a table's rows, each with the label that its rows carry.
///
/// A list parses from text such as `5..101:2,4x5..40,infinite`. Rectangles and boxes come first, sorted and without
/// duplicates. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardList(Arc<Boards>);

#[derive(Debug, Default, PartialEq, Eq)]
struct Boards {
    /// There may be a million, so their labels and boards are made on demand.
    sizes: Vec<(u64, u64)>,
    boxes: Vec<Coordinates>,
    others: Vec<(String, Board)>,
}

impl BoardList {
    /// Parses several lists as one. An item may also be `@NAME`, which stands for the board that `mask(NAME)` returns.
    ///
    /// `5`, `infinite` and `orthant` get the given dimensions, or else those of the piece's moves, or else two. A board
    /// with other dimensions than the given ones is an error.
    pub fn parse_for<'a>(
        piece: &Piece,
        dimensions: Option<usize>,
        lists: impl IntoIterator<Item = &'a str>,
        mut mask: impl FnMut(&str) -> Result<Board>,
    ) -> Result<Self> {
        let mut list = Boards::default();
        // A step set that has two readings cannot tell the board its dimensions.
        let default = dimensions.or(piece.dimensions().filter(|_| piece.doubt().is_none())).unwrap_or(2);
        check_dimensions(default)?;
        for word in lists.into_iter().flat_map(split_list) {
            let found = if word.contains("..") && !word.starts_with('@') {
                list.add_range(word, default)?
            } else {
                let board = word.strip_prefix('@').map_or_else(|| Board::parse(word, default), &mut mask)?;
                let found = board.dimensions();
                if word.starts_with('@') {
                    list.others.push((word.into(), board))
                } else {
                    list.add(board)
                }
                found
            };
            if let Some(doubt) = piece.doubt().filter(|_| found != 1) {
                return Err(doubt);
            }
            if let Some(asked) = dimensions.filter(|&asked| asked != found) {
                bail!(
                    InvalidInput,
                    "the board `{word}` has {}, not {asked}; leave the dimensions out",
                    in_words(found)
                );
            }
        }
        list.merge();
        let mut seen = BTreeSet::new();
        list.others.retain(|(label, _)| seen.insert(label.clone()));
        Ok(Self(Arc::new(list)))
    }

    /// The number of boards.
    pub fn count(&self) -> usize {
        self.0.sizes.len() + self.0.boxes.len() + self.0.others.len()
    }

    /// The label and the board at index `place`. Panics past the end of the list.
    pub fn at(&self, place: usize) -> (String, Board) {
        let Boards { sizes, boxes, others } = &*self.0;
        if let Some(&(rows, columns)) = sizes.get(place) {
            labelled(Shape::Rectangle { rows, columns })
        } else if let Some(&sides) = boxes.get(place - sizes.len()) {
            labelled(Shape::Box(sides))
        } else {
            others[place - sizes.len() - boxes.len()].clone()
        }
    }

    /// Each board with its label.
    pub fn iter(&self) -> impl Iterator<Item = (String, Board)> + Clone + Send {
        (0..self.count()).map(|place| self.at(place))
    }

    /// The label and the board of a list that has exactly one. Fails for any other list.
    pub fn only(&self) -> Result<(String, Board)> {
        if self.count() != 1 {
            let cause = error!(InvalidInput(Board), "this takes one board, not {}", self.count());
            return Err(cause.with_remedies([Remedy::OneByOne]));
        }
        Ok(self.at(0))
    }
}

impl Boards {
    fn add(&mut self, board: Board) {
        match board.0 {
            Shape::Rectangle { rows, columns } => self.sizes.push((rows, columns)),
            Shape::Box(sides) => self.boxes.push(sides),
            shape => self.others.push(labelled(shape)),
        }
    }

    fn merge(&mut self) {
        self.sizes.sort_unstable();
        self.sizes.dedup();
        self.boxes.sort_unstable();
        self.boxes.dedup();
    }

    /// Says how many dimensions its boards have.
    fn add_range(&mut self, range: &str, dimensions: usize) -> Result<usize> {
        self.merge();
        let axes: Vec<Steps> = split_sides(range).map(str::parse).collect::<Result<_>>()?;
        let count = axes.iter().fold(1u64, |count, sides| count.saturating_mul(sides.max_len()));
        if count > MAX_BOARDS.saturating_sub((self.sizes.len() + self.boxes.len()) as u64) {
            bail!(TooLarge, "`{range}` makes too many boards; the limit is {MAX_BOARDS} in one list");
        }
        check_dimensions(axes.len())?;
        if let [sides] = &axes[..] {
            sides
                .iter()
                .try_for_each(|side| Board::with_sides(&[side; 4][..dimensions]).map(|board| self.add(board)))?;
            return Ok(dimensions);
        }
        self.add_product(&mut Vec::new(), &axes).map(|()| axes.len())
    }

    fn add_product(&mut self, first_sides: &mut Vec<u64>, axes: &[Steps]) -> Result<()> {
        let Some((sides, rest)) = axes.split_first() else {
            return Board::with_sides(first_sides).map(|board| self.add(board));
        };
        for side in sides.iter() {
            first_sides.push(side);
            self.add_product(first_sides, rest)?;
            first_sides.pop();
        }
        Ok(())
    }
}

impl FromStr for BoardList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_for(&Piece::KNIGHT, None, [text], |name| {
            bail!(InvalidInput, "`@{name}` names a mask; read such a list with `BoardList::parse_for`")
        })
    }
}

impl IntoIterator for BoardList {
    type Item = (String, Board);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + Send + Sync>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.count()).map(move |place| self.at(place)))
    }
}

/// Splits at commas, except those inside a mask's path, which runs to the next `,@` or the end.
fn split_list(list: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = list.trim();
    while let Some(comma) = rest.find(if rest.starts_with('@') { ",@" } else { "," }) {
        words.push(rest[..comma].trim());
        rest = rest[comma + 1..].trim();
    }
    words.push(rest);
    words
}

fn labelled(shape: Shape) -> (String, Board) {
    let board = Board(shape);
    (board.to_string(), board)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_sorted_and_merged() {
        let read = |path: &str| Board::mask(if path == "a,b" { ".#" } else { "#." });
        let boards = BoardList::parse_for(&Piece::KNIGHT, None, ["infinite,7,3..7:2", "4x5..6,@a,b,@c"], read).unwrap();
        let labels: Vec<_> = boards.iter().map(|(label, _)| label).collect();
        assert_eq!(labels, ["3x3", "4x5", "4x6", "5x5", "7x7", "infinite", "@a,b", "@c"]);
        assert_eq!(boards.into_iter().nth(6).unwrap().1.to_string(), ".#");
        assert!(BoardList::parse_for(&Piece::KNIGHT, None, ["1..1e9"], read).is_err());
    }
}
