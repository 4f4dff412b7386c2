//! Reading tours as people and programs write them, in two shapes: a grid of visit numbers, and a list of squares.
//!
//! A reading that makes a tour is taken, since no wrong one would. "No" is said only of a text that is surely
//! understood, and any other is an error that shows what was read.

mod grid;
mod lines;
mod list;
mod visits;

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;

use turanga_core::{Piece, Result, bail, text};

use self::lines::Row;
use self::list::List;
use self::visits::Visits;
use crate::{Answer, Tour};

/// What the user said of a text.
#[derive(Clone, Copy)]
struct Reading<'a> {
    piece: &'a Piece,
    hole: Option<&'a str>,
}

impl Tour {
    /// Reads a grid of visit numbers, or a list of squares such as `a1 c2` or `0,0 1,2`, and checks it.
    ///
    /// The text may be UTF-8 or UTF-16, with any separators, brackets, labels and titles. Numbers may count from 0 or
    /// 1, in any of the [`Numerals`](crate::Numerals). In a grid, a hole is `#`, `-`, 0, -1 or the like. A list's board
    /// is the smallest that holds it. Text that is far from any tour gives an error, since it may have been misread.
    /// So does a grid that is mostly 0 or -1, which may be an unfinished tour: see [`Tour::read_all_with_hole`].
    pub fn read(file: impl AsRef<[u8]>, piece: &Piece) -> Result<Answer> {
        match <[_; 1]>::try_from(Self::read_all(file, piece)?) {
            Ok([only]) => Ok(only),
            Err(all) => bail!(InvalidInput, "the text has {} tours, and one is wanted; keep only that one", all.len()),
        }
    }

    /// Reads and checks every tour in a text that has one or more, in the formats of [`Tour::read`].
    pub fn read_all(file: impl AsRef<[u8]>, piece: &Piece) -> Result<Vec<Answer>> {
        let text = text::decode(file.as_ref())?;
        let rows = lines::rows(&text, None);
        let grids = grids(&rows, Reading { piece, hole: None });

        // The shape that accounts for most of the numbers is the text's. A square takes up to four of them.
        let in_grids = rows.iter().filter(|row| row.words == 0).map(|row| row.numbers().count()).sum::<usize>();
        let in_all = lines::digit_runs(&text).count();
        if grids.is_ok() && 2 * in_grids >= in_all {
            return grids?.iter().map(Visits::verdict).collect();
        }
        let list = List::new(&text);
        let is_list = list.len() > if grids.is_ok() { in_grids.max(2) } else { in_grids / 5 };
        match is_list.then(|| list.read(piece)) {
            Some(lists) if lists.is_ok() || 2 * list.len() >= in_grids || list.len() > (in_grids / 4).max(3) => lists,
            _ => grids?.iter().map(Visits::verdict).collect(),
        }
    }

    /// Reads and checks every tour in a text of grids in which `hole` marks the holes. Every other cell is a square.
    pub fn read_all_with_hole(file: impl AsRef<[u8]>, piece: &Piece, hole: &str) -> Result<Vec<Answer>> {
        let text = text::decode(file.as_ref())?;
        if hole.is_empty() || hole.contains(char::is_whitespace) {
            bail!(InvalidInput, "`{hole}` cannot mark a hole; give one symbol, such as 0");
        }
        let hole = Some(hole);
        let grids = grids(&lines::rows(&text, hole), Reading { piece, hole });
        grids
            .map_err(|cause| cause.context("with a symbol for a hole, a tour must be a grid"))?
            .iter()
            .map(Visits::verdict)
            .collect()
    }
}

fn grids(rows: &[Row], reading: Reading) -> Result<Vec<Visits>> {
    let numbers = |row: &Row| {
        let numbers = Vec::from_iter(row.numbers().filter(|_| row.words == 0));
        if grid::is_labels(numbers.iter().copied()) { Vec::new() } else { numbers }
    };
    let tours = split_tours(rows, |_, row| row.follows_break, numbers);
    tours.into_iter().map(|rows| grid::read(rows, reading)).collect()
}

/// Splits lines into tours. A new one begins where it may, if most of what follows has been seen in the last.
fn split_tours<L, T: Eq + Hash>(
    lines: &[L],
    may_begin: impl Fn(&L, &L) -> bool,
    contents: impl Fn(&L) -> Vec<T>,
) -> Vec<&[L]> {
    let (mut tours, mut seen, mut first, mut next) = (Vec::new(), HashSet::new(), 0, 0);
    for part in lines.chunk_by(|before, line| !may_begin(before, line)).filter(|part| part.len() < lines.len()) {
        let own: HashSet<T> = part.iter().flat_map(&contents).collect();
        let repeated = own.intersection(&seen).count();
        if repeated > 2 && 2 * repeated > own.len().min(seen.len()) {
            tours.push(&lines[first..next]);
            (first, seen) = (next, HashSet::new());
        }
        seen.extend(own);
        next += part.len();
    }
    tours.push(&lines[first..]);
    tours
}

/// Whether so few of a text's numbers or squares are wrong that they are slips.
fn is_near(wrong: usize, all: usize) -> bool {
    wrong <= (all / 10).max(1)
}

fn excerpt(items: impl Iterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let show = |(index, item)| if index < SHOWN { format!("{item}") } else { "...".into() };
    items.take(SHOWN + 1).enumerate().map(show).collect::<Vec<_>>().join(" ")
}
