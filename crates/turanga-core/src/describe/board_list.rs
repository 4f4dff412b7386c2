//! Lists and ranges of boards.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::board::{Shape, split_sides};
use crate::{Board, Error, Result, Steps, bail};

const MAX_BOARDS: u64 = 1_000_000;

/// Boards in the order of a table's rows, each with the label that the rows carry.
///
/// It parses from a list such as `5..101:2,4x5..40,infinite`. Rectangles come first, sorted and merged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardList {
    /// There may be a million, so their labels and boards are made on demand.
    sizes: Vec<(u64, u64)>,
    others: Vec<(String, Board)>,
}

impl BoardList {
    /// Reads several lists as one. An item may also be `@NAME`, for the board that `mask` makes of that name.
    pub fn parse<'a>(
        lists: impl IntoIterator<Item = &'a str>,
        mut mask: impl FnMut(&str) -> Result<Board>,
    ) -> Result<Self> {
        let (mut sizes, mut others) = (Vec::new(), Vec::new());
        for word in lists.into_iter().flat_map(split_list) {
            if let Some(path) = word.strip_prefix('@') {
                others.push((word.to_owned(), mask(path)?));
            } else if word.contains("..") {
                merge(&mut sizes);
                add_sizes(word, &mut sizes)?;
            } else {
                let board: Board = word.parse()?;
                match board.size() {
                    Some(size) => sizes.push(size),
                    None => others.push((board.to_string(), board)),
                }
            }
        }
        merge(&mut sizes);
        sizes.iter().try_for_each(|&(rows, columns)| Board::rectangle(rows, columns).map(drop))?;
        let mut seen = BTreeSet::new();
        others.retain(|(label, _)| seen.insert(label.clone()));
        Ok(Self { sizes, others })
    }

    /// Each board with its label.
    pub fn iter(&self) -> impl Iterator<Item = (String, Board)> + Clone + Send {
        self.sizes.iter().copied().map(rectangle).chain(self.others.iter().cloned())
    }
}

impl FromStr for BoardList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse([text], |name| {
            bail!(InvalidInput, "`@{name}` names a mask; read such a list with `BoardList::parse`")
        })
    }
}

impl IntoIterator for BoardList {
    type Item = (String, Board);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + Send + Sync>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.sizes.into_iter().map(rectangle).chain(self.others))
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

fn rectangle((rows, columns): (u64, u64)) -> (String, Board) {
    let board = Board(Shape::Rectangle { rows, columns });
    (board.to_string(), board)
}

fn merge(sizes: &mut Vec<(u64, u64)>) {
    sizes.sort_unstable();
    sizes.dedup();
}

fn add_sizes(range: &str, sizes: &mut Vec<(u64, u64)>) -> Result<()> {
    let (rows, columns): (Steps, Option<Steps>) = match split_sides(range) {
        Some((rows, columns)) => (rows.parse()?, Some(columns.parse()?)),
        None => (range.parse()?, None),
    };
    if rows.max_len().saturating_mul(columns.as_ref().map_or(1, Steps::max_len))
        > MAX_BOARDS.saturating_sub(sizes.len() as u64)
    {
        bail!(TooLarge, "`{range}` makes too many boards; the limit is {MAX_BOARDS} in one list");
    }
    match columns {
        Some(columns) => sizes.extend(rows.iter().flat_map(|rows| columns.iter().map(move |columns| (rows, columns)))),
        None => sizes.extend(rows.iter().map(|side| (side, side))),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_sorted_and_merged() {
        let read = |path: &str| Board::mask(if path == "a,b" { ".#" } else { "#." });
        let boards = BoardList::parse(["infinite,7,3..7:2", "4x5..6,@a,b,@c"], read).unwrap();
        let labels: Vec<_> = boards.iter().map(|(label, _)| label).collect();
        assert_eq!(labels, ["3x3", "4x5", "4x6", "5x5", "7x7", "infinite", "@a,b", "@c"]);
        assert_eq!(boards.into_iter().nth(6).unwrap().1.to_string(), ".#");
        assert!(BoardList::parse(["1..1e9"], read).is_err());
    }
}
