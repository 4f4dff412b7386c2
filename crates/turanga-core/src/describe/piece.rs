//! How the piece moves.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::coordinates::in_words;
use super::step_set::{self, MAX_MOVES, Spelling, StepSet};
use crate::lattice::{Move, Vector, cube};
use crate::text::{look_up, parse_pair, suggestion};
use crate::{Board, Coordinates, Error, Result, bail, error};

/// The longest move along any axis. Engines pad the board by this much.
const MAX_LEAP: u64 = 1000;
/// With that, the total weight fits 32 bits.
const MAX_WEIGHT: u64 = 65_535;

/// The moves that a walk may take: a named piece, a leaper, a compound of pieces, or an explicit step set.
///
/// ```
/// # use turanga_core::Piece;
/// assert_eq!(Piece::leaper(1, 2)?, Piece::KNIGHT);
/// assert_eq!(Piece::parse_moves("1,0 0,1")?.dimensions(), Some(2));
/// # Ok::<(), turanga_core::Error>(())
/// ```
///
/// The (a, b) *leaper* jumps a squares along one axis and b along another, in any direction. A piece parses from a
/// name, a leaper such as `1,4`, or a compound such as `knight+camel`.
///
/// In any dimension, the (a, b) leaper takes every permutation of (a, b, 0, ...) with any signs, and the king steps to
/// every neighbour. Named pieces compare by their moves in the plane, so the king equals `wazir+ferz`, though it has
/// more moves in space. The format `{:#}` tells the two apart.
#[derive(Clone, Debug)]
pub struct Piece {
    atoms: Cow<'static, [Atom]>,
    has_king: bool,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Atom {
    /// Jumps by this, shorter side first, in every orientation.
    Leap(i64, i64),
    /// Repeats such a leap any number of times in a line.
    Slide(i64, i64),
    /// Exactly this move, with its weight.
    Step(Coordinates, u32),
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
    pub const KNIGHT: Self = Self::of(&[Atom::Leap(1, 2)]);
    /// One square in any of eight directions.
    pub const KING: Self =
        Self { atoms: Cow::Borrowed(&[Atom::Leap(0, 1), Atom::Leap(1, 1)]), has_king: true, spelling: Spelling::Plain };
    /// The (0, 1) leaper.
    pub const WAZIR: Self = Self::of(&[Atom::Leap(0, 1)]);
    /// The (1, 1) leaper.
    pub const FERZ: Self = Self::of(&[Atom::Leap(1, 1)]);
    /// The (1, 3) leaper.
    pub const CAMEL: Self = Self::of(&[Atom::Leap(1, 3)]);
    /// The (2, 3) leaper.
    pub const ZEBRA: Self = Self::of(&[Atom::Leap(2, 3)]);
    /// The (1, 4) leaper.
    pub const GIRAFFE: Self = Self::of(&[Atom::Leap(1, 4)]);
    /// The (3, 4) leaper.
    pub const ANTELOPE: Self = Self::of(&[Atom::Leap(3, 4)]);
    /// Slides along rows and columns.
    pub const ROOK: Self = Self::of(&[Atom::Slide(0, 1)]);
    /// Slides along diagonals.
    pub const BISHOP: Self = Self::of(&[Atom::Slide(1, 1)]);
    /// Slides like the rook and the bishop.
    pub const QUEEN: Self = Self::of(&[Atom::Slide(0, 1), Atom::Slide(1, 1)]);

    const fn of(atoms: &'static [Atom]) -> Self {
        Self { atoms: Cow::Borrowed(atoms), has_king: false, spelling: Spelling::Plain }
    }

    fn from_atoms(atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self { atoms: atoms.into_iter().collect(), has_king: false, spelling: Spelling::Plain }
    }

    /// The piece that jumps `a` squares along one axis and `b` along another, in any direction. Fails if the leap is
    /// too long.
    pub fn leaper(a: u64, b: u64) -> Result<Self> {
        check_leap(a.max(b))?;
        Ok(Self::from_atoms([Atom::Leap(a.min(b) as i64, a.max(b) as i64)]))
    }

    /// The piece with exactly these (row, column) moves. No mirror images are added, so the step set need not be
    /// symmetric.
    pub fn from_moves(moves: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        Self::from_weighted_moves(moves.into_iter().map(|(row, column)| (Coordinates::of([row, column, 0, 0], 2), 1)))
    }

    /// The piece with exactly these moves, each with a weight from 1 to 65,535. All the moves must have the same number
    /// of dimensions. A walk counts as the product of its moves' weights.
    pub fn from_weighted_moves(moves: impl IntoIterator<Item = (Coordinates, u64)>) -> Result<Self> {
        let mut steps = BTreeMap::<Coordinates, u32>::new();
        for (step, weight) in moves {
            step.vector.iter().try_for_each(|length| check_leap(length.unsigned_abs()))?;
            if !(1..=MAX_WEIGHT).contains(&weight) {
                bail!(InvalidInput, "the step {step} has the weight {weight}; a weight is from 1 to {MAX_WEIGHT}");
            }
            if let Some(other) = steps.keys().next().filter(|other| other.dimensions() != step.dimensions()) {
                bail!(InvalidInput, "the steps {other} and {step} have different dimensions; write all of them alike");
            }
            if steps.insert(step, weight as u32).is_some() {
                bail!(InvalidInput, "the step {step} is repeated; list each step once, or give a weight: {step}:2");
            }
            check_count(steps.len())?;
        }
        if steps.is_empty() {
            bail!(InvalidInput, "the step set is empty; list steps as row,column pairs, like \"1,0 -1,0 1,1 -1,-1\"");
        }
        Ok(Self::from_atoms(steps.into_iter().map(|(step, weight)| Atom::Step(step, weight))))
    }

    /// Reads a step set: `1,0 -1,1`, `{(1, 0), (-1, 1)}`, `(±1, 0)`, `E NW` or `x + y/x`. A weight follows a colon, as
    /// in `1 -1 0:4`, or is a coefficient.
    ///
    /// `{1, -1}` is two steps on a line, and is refused on any other board, where it may be meant as one step. The text
    /// may have 500,000 characters and 16 levels of brackets.
    pub fn parse_moves(text: &str) -> Result<Self> {
        let StepSet { steps, spelling } = step_set::read(text)?;
        match (Self::from_weighted_moves(steps), spelling) {
            (Ok(piece), spelling) => Ok(Self { spelling, ..piece }),
            (Err(cause), Spelling::LineOnly(doubt)) => Err(Error::new(cause.kind(), format!("{cause}. Here {doubt}"))),
            (Err(cause), _) => Err(cause),
        }
    }

    /// The number of dimensions of an explicit step set. Returns `None` for a named piece or a leaper, which takes the
    /// dimensions of its board.
    pub fn dimensions(&self) -> Option<usize> {
        self.atoms.iter().find_map(|atom| if let Atom::Step(step, _) = atom { Some(step.dimensions()) } else { None })
    }

    /// A note for the user if `text`, from which this piece was parsed, has arithmetic that may be meant as a weight,
    /// as `1,0*2` does.
    pub fn note_on(&self, text: &str) -> Option<String> {
        let has_exponent =
            text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].eq_ignore_ascii_case(&b'e'));
        ((has_exponent || text.contains(['*', '^'])) && !step_set::is_polynomial(text))
            .then(|| format!("`{text}` is read as arithmetic, not as weights, so the piece is {self}"))
    }

    /// A note for the user if this piece was written as compass points and `board` is a bounded plane board, on which
    /// north is not up.
    pub fn note_on_board(&self, board: &Board) -> Option<String> {
        (self.spelling == Spelling::Compass && board.size().is_some()).then(|| {
            "E is 1,0 and N is 0,1, as in papers; this board's rows run down, so E leads down and N to the right".into()
        })
    }

    /// Why a step set such as `{1, -1}` is refused on any board but a line.
    pub(crate) fn doubt(&self) -> Option<Error> {
        let Spelling::LineOnly(doubt) = &self.spelling else { return None };
        Some(error!(InvalidInput(Piece), "in the step set, {doubt}"))
    }

    /// The compound that has the moves of both pieces. A move that both have takes the greater weight.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let atoms = BTreeSet::from_iter(self.atoms.iter().chain(&*other.atoms).copied());
        Self { has_king: self.has_king || other.has_king, ..Self::from_atoms(atoms) }
    }

    pub(crate) fn slides(&self) -> bool {
        self.atoms.iter().any(|atom| matches!(atom, Atom::Slide(..)))
    }

    /// One of each two opposite directions in which it slides.
    pub(crate) fn directions(&self, dimensions: usize) -> Vec<Vector> {
        let of = |atom: &Atom| if let &Atom::Slide(a, b) = atom { orientations(a, b, dimensions) } else { Vec::new() };
        self.atoms.iter().flat_map(of).filter(|direction| *direction > [0; 4]).collect()
    }

    /// Every move, in order. With nothing in its way, a slide is the leaps of every length that fits the board.
    pub(crate) fn moves(&self, board: &Board) -> Result<Vec<Move>> {
        let (dimensions, mut moves) = (board.dimensions(), Vec::new());
        let unweighted = |by| Move { by, weight: 1 };
        if self.has_king && dimensions > 2 {
            moves.extend(cube(1, dimensions).filter(|by| *by != [0; 4]).map(unweighted));
        }
        for &atom in self.atoms.iter() {
            match atom {
                Atom::Step(step, _) if step.dimensions() != dimensions => {
                    let (own, name) = (in_words(step.dimensions()), board.name());
                    let cause = error!(
                        InvalidInput(Piece),
                        "the step {step} has {own}, and {name} has {dimensions}; change one of them"
                    );
                    return Err(self.doubt().unwrap_or(cause));
                }
                Atom::Step(step, weight) => moves.push(Move { by: step.vector, weight }),
                Atom::Leap(a, b) => moves.extend(orientations(a, b, dimensions).into_iter().map(unweighted)),
                Atom::Slide(a, b) => {
                    let sides = board.sides().unwrap_or_default();
                    let longest = sides.iter().fold(0, |longest, side| longest.max(side - 1));
                    if longest > MAX_LEAP {
                        bail!(TooLarge, "a sliding piece needs a board with sides of at most {}", MAX_LEAP + 1);
                    }
                    let fits = |by: &Vector| by.iter().zip(&sides).all(|(length, &side)| length.unsigned_abs() < side);
                    let leaps = (1..=longest as i64).flat_map(|k| orientations(k * a, k * b, dimensions));
                    moves.extend(leaps.filter(fits).map(unweighted));
                }
            }
        }
        if moves.is_empty() && dimensions == 1 && self.directions(1).is_empty() {
            bail!(
                InvalidInput(Piece),
                "the {self} has no move along a line; take the wazir, or a step set such as \"1 -1\""
            );
        }
        moves.sort_unstable_by_key(|step| (step.by, !step.weight));
        moves.dedup_by_key(|step| step.by);
        check_count(moves.len())?;
        Ok(moves)
    }
}

/// Every arrangement of (a, b, 0, ...) with any signs, each once.
fn orientations(a: i64, b: i64, dimensions: usize) -> Vec<Vector> {
    let mut moves = Vec::with_capacity(8);
    // On a line, only a side of 0 can lie along the missing second axis.
    for first in 0..if a == 0 { dimensions.max(2) } else { dimensions } {
        for second in (0..dimensions).filter(|&second| second != first) {
            for (a, b) in [(a, b), (a, -b), (-a, b), (-a, -b)] {
                let mut by = [0; 4];
                (by[first], by[second]) = (a, b);
                moves.push(by);
            }
        }
    }
    moves.sort_unstable();
    moves.dedup();
    moves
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

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.atoms == other.atoms
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.atoms.hash(state);
    }
}

impl Default for Piece {
    fn default() -> Self {
        Self::KNIGHT
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split('+').try_fold(Self::of(&[]), |compound, word| {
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
        let name = |atoms: &[Atom]| NAMED.into_iter().find(|(_, piece)| piece.atoms == atoms).map(|(name, _)| name);
        let is_false_king = f.alternate() && !self.has_king && *self == Self::KING;
        if let Some(name) = name(&self.atoms).filter(|_| !is_false_king) {
            return f.write_str(name);
        }
        let (mut words, mut steps) = (Vec::new(), Vec::new());
        let names_king = f.alternate() && self.has_king;
        words.extend(names_king.then(|| "king".into()));
        for &atom in self.atoms.iter().filter(|atom| !(names_king && Self::KING.atoms.contains(atom))) {
            match atom {
                Atom::Step(step, 1) => steps.push(step.to_string()),
                Atom::Step(step, weight) => steps.push(format!("{step}:{weight}")),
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
        let count = |text: &str| text.parse::<Piece>().unwrap().moves(&Board::square(8).unwrap()).unwrap().len();
        assert_eq!(
            ["knight", "0,3", "2,2", "knight+2,1", "knight+camel", "rook+king"].map(count),
            [8, 4, 4, 8, 16, 32]
        );
    }

    #[test]
    fn pieces_have_their_moves_in_any_dimension() {
        let count = |(text, dimensions): (&str, usize)| {
            text.parse::<Piece>().unwrap().moves(&Board::lattice(dimensions).unwrap()).ok().map(|moves| moves.len())
        };
        let pieces = [("knight", 3), ("knight", 4), ("king", 3), ("wazir+ferz", 3), ("king", 1), ("knight", 1)];
        assert_eq!(pieces.map(count), [Some(24), Some(48), Some(26), Some(18), Some(2), None]);
        let name = |text: &str| format!("{:#}", text.parse::<Piece>().unwrap());
        assert_eq!(["ferz+wazir", "king", "knight+king"].map(name), ["wazir+ferz", "king", "king+knight"]);
    }

    #[test]
    fn names_are_canonical() {
        let name = |text: &str| text.parse::<Piece>().unwrap().to_string();
        assert_eq!(["2,-1", "Ferz+wazir", "5,0+camel"].map(name), ["knight", "king", "0,5+camel"]);
    }
}
