//! A board, a piece, a start and an end that fit together.

use std::sync::Arc;

use num_bigint::BigUint;

use super::board::Shape;
use crate::geometry::point::reversed;
use crate::geometry::terrain::Terrain;
use crate::{Board, End, Piece, Point, Result, Start, Wrap, bail};

/// What to count, for any number of steps. It is valid by construction.
#[derive(Clone, Debug)]
pub struct Problem {
    given: ProblemBuilder,
    pub(crate) terrain: Terrain,
    pub(crate) moves: Arc<[Point]>,
    pub(crate) ends: Ends,
}

/// The start and the end as places. `None` is every square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ends {
    Between(Option<Point>, Option<Point>),
    /// From every square back to that same square.
    EachToItself,
}

/// The parts of a [`Problem`], not yet checked. The default is a knight that starts in the centre and ends anywhere.
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder {
    board: Board,
    wrap: Wrap,
    piece: Piece,
    start: Start,
    end: End,
    modulus: Option<BigUint>,
    cumulative: bool,
    probability: bool,
}

impl Problem {
    /// Begins a problem on `board`.
    pub fn builder(board: Board) -> ProblemBuilder {
        ProblemBuilder {
            board,
            wrap: Wrap::default(),
            piece: Piece::default(),
            start: Start::default(),
            end: End::default(),
            modulus: None,
            cumulative: false,
            probability: false,
        }
    }

    /// A builder that holds this problem's parts, to make a variation of it.
    pub fn to_builder(&self) -> ProblemBuilder {
        self.given.clone()
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.given.board
    }

    /// Which edges are joined.
    pub fn wrap(&self) -> Wrap {
        self.given.wrap
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.given.piece
    }

    /// The start, as it was named.
    pub fn start(&self) -> Start {
        self.given.start
    }

    /// The end, as it was named.
    pub fn end(&self) -> End {
        self.given.end
    }

    /// The modulus of the counts, or `None` if they are exact.
    pub fn modulus(&self) -> Option<&BigUint> {
        self.given.modulus.as_ref()
    }

    /// Whether shorter walks count too.
    pub fn is_cumulative(&self) -> bool {
        self.given.cumulative
    }

    /// Whether each count comes with its probability.
    pub fn has_probability(&self) -> bool {
        self.given.probability
    }
}

impl ProblemBuilder {
    /// Joins edges of the board. Two moves that then land on one square count as two.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Sets the piece.
    pub fn piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// Sets where walks begin.
    pub fn start(self, start: impl Into<Start>) -> Self {
        Self { start: start.into(), ..self }
    }

    /// Sets where walks must end.
    pub fn end(self, end: impl Into<End>) -> Self {
        Self { end: end.into(), ..self }
    }

    /// Counts modulo any positive number, prime or not.
    pub fn modulus(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }

    /// Counts the walks of at most the given number of steps.
    pub fn cumulative(self, cumulative: bool) -> Self {
        Self { cumulative, ..self }
    }

    /// Gives each row the chance that a walk which picks among all the piece's moves, on the board or not,
    /// stays on and ends where asked.
    pub fn probability(self, probability: bool) -> Self {
        Self { probability, ..self }
    }

    /// Checks that the parts fit together.
    pub fn build(self) -> Result<Problem> {
        self.check_combination()?;
        let terrain = Terrain::new(&self.board, self.wrap);
        let start = match self.start {
            Start::All => None,
            Start::Square(square) => Some(square.place("start", &self.board)?),
        };
        let ends = match self.end {
            End::Any => Ends::Between(start, None),
            End::Start if start.is_none() => Ends::EachToItself,
            End::Start => Ends::Between(start, start),
            End::Square(square) => Ends::Between(start, Some(square.place("end", &self.board)?)),
        };
        Ok(Problem { moves: self.piece.moves(self.board.size())?.into(), terrain, ends, given: self })
    }

    fn check_combination(&self) -> Result<()> {
        let Self { board, piece, .. } = self;
        if board.size().is_none() && self.wrap != Wrap::None {
            bail!(InvalidInput, "the {board} board has no opposite edges to join; wrap a bounded board");
        }
        if board.size().is_none() && self.start == Start::All {
            bail!(InvalidInput, "the {board} board has infinitely many starts; start on one square");
        }
        if piece.slides() && !(matches!(board.0, Shape::Rectangle { .. }) && self.wrap == Wrap::None) {
            bail!(InvalidInput, "the {piece} slides, so it needs a plain rectangle: bounded, unwrapped, with no holes");
        }
        if self.modulus == Some(BigUint::ZERO) {
            bail!(InvalidInput, "the modulus must be at least 1; leave it out for exact counts");
        }
        if self.probability && piece.slides() {
            bail!(InvalidInput, "the {piece} slides, so it has no fixed set of moves to give a probability");
        }
        if self.probability && (self.modulus.is_some() || self.cumulative) {
            bail!(InvalidInput, "a probability needs the exact count at one step; drop the modulus or `cumulative`");
        }
        Ok(())
    }
}

/// What the other crates need to know about a problem, kept off its public type.
#[derive(Clone, Copy)]
pub struct Facts<'a>(pub &'a Problem);

impl Facts<'_> {
    /// The number of start squares.
    pub fn starts(self) -> u128 {
        match self.0.ends {
            Ends::Between(Some(_), _) => 1,
            _ => self.0.terrain.squares(),
        }
    }

    /// The number of the piece's moves, whether or not they stay on the board.
    pub fn moves(self) -> u64 {
        self.0.moves.len() as u64
    }

    /// No square has more moves than this, so there are at most `starts * branching^t` walks of t steps.
    pub fn branching(self) -> u64 {
        self.0.terrain.greatest_degree(&self.0.moves)
    }

    /// Whether every move can be taken back, which makes the transition matrix symmetric.
    pub fn is_reversible(self) -> bool {
        *self.0.moves == reversed(&self.0.moves)
    }

    /// The number of squares, which is vast for an unbounded board.
    pub fn squares(self) -> u128 {
        self.0.terrain.squares()
    }

    /// Whether the square at `point`, which may be anywhere, is a hole.
    pub fn is_hole(self, point: Point) -> bool {
        self.0.terrain.spans(point) && self.0.terrain.is_hole(point)
    }

    /// The same walks, counted exactly and at one length.
    pub fn plain(self) -> Problem {
        Problem { given: ProblemBuilder { modulus: None, cumulative: false, ..self.0.to_builder() }, ..self.0.clone() }
    }

    /// One line that is equal for two problems only if their exact counts are, however their squares were named.
    /// Stored results are filed under it, so its form is fixed.
    pub fn identity(self) -> String {
        let Problem { given, moves, ends, .. } = self.0;
        let name = |place: &Option<Point>, every: &str| place.map_or(every.into(), |point| point.to_string());
        let (start, end) = match ends {
            Ends::Between(start, end) => (name(start, "all"), name(end, "any")),
            Ends::EachToItself => ("all".into(), "start".into()),
        };
        let moves = moves.iter().map(Point::to_string).collect::<Vec<_>>().join(";");
        let ProblemBuilder { board, wrap, cumulative, .. } = given;
        format!("board={board} wrap={wrap} moves={moves} start={start} end={end} cumulative={cumulative}")
    }
}
