//! How the piece moves.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::text::{look_up, parse_pair, suggestion};
use crate::{Error, Point, Result, bail, error};

/// The longest move along either axis. Engines pad the board by this much.
const MAX_LEAP: u64 = 1000;
/// The most moves. This many 51-bit residues still add within 64 bits.
const MAX_MOVES: usize = 8000;

/// A set of moves: a named piece, any leaper, a compound of those, or a step set taken as given.
///
/// It parses from a name, a leaper such as `1,4`, or a compound such as `knight+camel`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece(Cow<'static, [Atom]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Atom {
    /// Jumps by this, shorter side first, in all eight orientations.
    Leap(i64, i64),
    /// Repeats such a leap any number of times in a line.
    Slide(i64, i64),
    /// Exactly this move.
    Step(i64, i64),
}

const NAMED: [(&str, Piece); 11] = [
    ("knight", Piece::KNIGHT),
    ("king", Piece::KING),
    ("wazir", Piece::WAZIR),
    ("ferz", Piece::FERZ),
    ("camel", Piece::CAMEL),
    ("zebra", Piece::ZEBRA),
    ("giraffe", Piece::GIRAFFE),
    ("antelope", Piece::ANTELOPE),
    ("rook", Piece::ROOK),
    ("bishop", Piece::BISHOP),
    ("queen", Piece::QUEEN),
];

impl Piece {
    /// The (1, 2) leaper.
    pub const KNIGHT: Self = Self(Cow::Borrowed(&[Atom::Leap(1, 2)]));
    /// One square in any of eight directions.
    pub const KING: Self = Self(Cow::Borrowed(&[Atom::Leap(0, 1), Atom::Leap(1, 1)]));
    /// The (0, 1) leaper.
    pub const WAZIR: Self = Self(Cow::Borrowed(&[Atom::Leap(0, 1)]));
    /// The (1, 1) leaper.
    pub const FERZ: Self = Self(Cow::Borrowed(&[Atom::Leap(1, 1)]));
    /// The (1, 3) leaper.
    pub const CAMEL: Self = Self(Cow::Borrowed(&[Atom::Leap(1, 3)]));
    /// The (2, 3) leaper.
    pub const ZEBRA: Self = Self(Cow::Borrowed(&[Atom::Leap(2, 3)]));
    /// The (1, 4) leaper.
    pub const GIRAFFE: Self = Self(Cow::Borrowed(&[Atom::Leap(1, 4)]));
    /// The (3, 4) leaper.
    pub const ANTELOPE: Self = Self(Cow::Borrowed(&[Atom::Leap(3, 4)]));
    /// Slides along rows and columns.
    pub const ROOK: Self = Self(Cow::Borrowed(&[Atom::Slide(0, 1)]));
    /// Slides along diagonals.
    pub const BISHOP: Self = Self(Cow::Borrowed(&[Atom::Slide(1, 1)]));
    /// Slides like the rook and the bishop.
    pub const QUEEN: Self = Self(Cow::Borrowed(&[Atom::Slide(0, 1), Atom::Slide(1, 1)]));

    /// The piece that jumps `a` squares along one axis and `b` along the other, in any direction.
    pub fn leaper(a: u64, b: u64) -> Result<Self> {
        check_leap(a.max(b))?;
        Ok(Self(vec![Atom::Leap(a.min(b) as i64, a.max(b) as i64)].into()))
    }

    /// The piece with exactly these (row, column) moves. They are not mirrored, so they may be one-way.
    pub fn from_moves(moves: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut steps = BTreeSet::new();
        for (row, column) in moves {
            check_leap(row.unsigned_abs().max(column.unsigned_abs()))?;
            if !steps.insert(Atom::Step(row, column)) {
                bail!(InvalidInput, "the step {row},{column} is repeated; list each step once");
            }
            check_count(steps.len())?;
        }
        if steps.is_empty() {
            bail!(InvalidInput, "the step set is empty; list steps as row,column pairs, like \"1,0 -1,0 1,1 -1,-1\"");
        }
        Ok(Self(steps.into_iter().collect()))
    }

    /// Reads a step set such as `1,0 -1,0 1,1 -1,-1`, for [`Piece::from_moves`].
    pub fn parse_moves(text: &str) -> Result<Self> {
        // A space after a comma, and brackets around a pair, are how step sets are printed in papers.
        let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",").replace("),", ") ");
        let words = tight.split(|c: char| c.is_whitespace() || ";(){}".contains(c)).filter(|word| !word.is_empty());
        let steps = words.map(|word| {
            parse_pair(word).ok_or_else(|| {
                error!(InvalidInput, "`{word}` is not a step; write row,column pairs with spaces between: \"1,0 -1,1\"")
            })
        });
        Self::from_moves(steps.collect::<Result<Vec<_>>>()?)
    }

    /// What to tell a user whose `text` gave this piece by arithmetic, as `1,0*2` does, which may be meant as a weight.
    pub fn note_on(&self, text: &str) -> Option<String> {
        let has_exponent =
            text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].eq_ignore_ascii_case(&b'e'));
        (has_exponent || text.contains(['*', '^']))
            .then(|| format!("`{text}` is read as arithmetic, not as weights, so the piece is {self}"))
    }

    /// The compound that has the moves of both pieces.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(&*other.0).copied().collect::<BTreeSet<_>>().into_iter().collect())
    }

    pub(crate) fn slides(&self) -> bool {
        self.0.iter().any(|atom| matches!(atom, Atom::Slide(..)))
    }

    /// Every move, in order. With nothing in its way, a slide is the leaps of every length that fits `size`.
    pub(crate) fn moves(&self, size: Option<(u64, u64)>) -> Result<Vec<Point>> {
        let (rows, columns) = size.unwrap_or_default();
        let mut moves = BTreeSet::new();
        for &atom in self.0.iter() {
            match atom {
                Atom::Step(row, column) => moves.extend([Point::new(row, column)]),
                Atom::Leap(a, b) => moves.extend(orientations(a, b)),
                Atom::Slide(a, b) => {
                    let longest = rows.max(columns).saturating_sub(1);
                    if longest > MAX_LEAP {
                        bail!(TooLarge, "a sliding piece needs a board with sides of at most {}", MAX_LEAP + 1);
                    }
                    let fits = |step: &Point| step.row.unsigned_abs() < rows && step.column.unsigned_abs() < columns;
                    moves.extend((1..=longest as i64).flat_map(|k| orientations(k * a, k * b)).filter(fits));
                }
            }
        }
        check_count(moves.len())?;
        Ok(moves.into_iter().collect())
    }
}

fn orientations(a: i64, b: i64) -> [Point; 8] {
    [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)].map(|(r, c)| Point::new(r, c))
}

fn check_leap(length: u64) -> Result<()> {
    if length > MAX_LEAP {
        bail!(TooLarge, "a move of {length} squares is too long; the limit is {MAX_LEAP} along each axis");
    }
    Ok(())
}

fn check_count(moves: usize) -> Result<()> {
    if moves > MAX_MOVES {
        bail!(TooLarge, "the piece has too many moves; the limit is {MAX_MOVES}");
    }
    Ok(())
}

impl Default for Piece {
    fn default() -> Self {
        Self::KNIGHT
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split('+').try_fold(Self(Cow::Borrowed(&[])), |compound, word| {
            let piece = match (look_up(word, &NAMED), parse_pair(word)) {
                (Some(piece), _) => piece,
                (None, Some((a, b))) => Self::leaper(a.unsigned_abs(), b.unsigned_abs())?,
                (None, None) => {
                    let names = NAMED.map(|(name, _)| name);
                    let (hint, names) = (suggestion(word.trim(), names), names.join(", "));
                    bail!(InvalidInput, "`{word}` is not a piece{hint}; write one of {names}, or a leaper like 1,4");
                }
            };
            Ok(compound.union(&piece))
        })
    }
}

/// A step set is written in braces: `{0,1 1,0}`.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |atoms: &[Atom]| NAMED.into_iter().find(|(_, piece)| piece.0 == atoms).map(|(name, _)| name);
        if let Some(name) = name(&self.0) {
            return f.write_str(name);
        }
        let (mut words, mut steps) = (Vec::new(), Vec::new());
        for &atom in self.0.iter() {
            match atom {
                Atom::Step(row, column) => steps.push(format!("{row},{column}")),
                Atom::Leap(a, b) | Atom::Slide(a, b) => {
                    words.push(name(&[atom]).map_or_else(|| format!("{a},{b}"), String::from));
                }
            }
        }
        if !steps.is_empty() {
            words.push(format!("{{{}}}", steps.join(" ")));
        }
        f.write_str(&words.join("+"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_is_a_union() {
        let count = |text: &str| text.parse::<Piece>().unwrap().moves(Some((8, 8))).unwrap().len();
        assert_eq!(
            ["knight", "0,3", "2,2", "knight+2,1", "knight+camel", "rook+king"].map(count),
            [8, 4, 4, 8, 16, 32]
        );
    }

    #[test]
    fn names_are_canonical() {
        let name = |text: &str| text.parse::<Piece>().unwrap().to_string();
        assert_eq!(["2,-1", "Ferz+wazir", "5,0+camel"].map(name), ["knight", "king", "0,5+camel"]);
    }

    #[test]
    fn step_sets_are_read_as_papers_print_them() {
        for text in ["1,0 -1,1", " -1, 1;  1 ,0", "{(1, 0), (-1, 1)}", "{-1,1 1,0}"] {
            assert_eq!(Piece::parse_moves(text).unwrap().to_string(), "{-1,1 1,0}", "{text}");
        }
        for text in ["", "1,0 1,0", "1 0", "1,0,1", "1001,0"] {
            assert!(Piece::parse_moves(text).is_err(), "{text}");
        }
    }
}
