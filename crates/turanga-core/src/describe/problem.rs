//! A board, a piece, a start and an end that fit together.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigUint;

use super::board::Shape;
use crate::lattice::{FAR, Region, Vector};
use crate::model::{Model, Target};
use crate::{Board, Condition, End, Piece, Remedy, Result, Square, Start, Subject, Wrap, bail, error};

/// The walks to count, for any number of steps: a board, a piece, a start and an end.
///
/// ```
/// # use turanga_core::{Board, Piece, Problem, Square};
/// let problem = Problem::builder(Board::square(8)?).piece(Piece::KING).start(Square::TopLeft).build()?;
/// assert_eq!(problem.board().squares(), Some(64));
/// # Ok::<(), turanga_core::Error>(())
/// ```
///
/// A problem is always valid, since [`ProblemBuilder::build`] checks it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) given: ProblemBuilder,
    /// The parts as they were given, which is how stored work is named.
    pub(crate) spelled: Arc<Model>,
    /// The walks in the canonical form that all their spellings share.
    pub(crate) model: Arc<Model>,
}

/// The parts of a [`Problem`], not yet checked. The default is a knight that starts in the centre and ends anywhere.
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder {
    pub(super) board: Board,
    pub(super) wrap: Wrap,
    pub(super) condition: Option<Condition>,
    pub(super) piece: Piece,
    pub(super) start: Start,
    pub(super) end: End,
    pub(super) modulus: Option<BigUint>,
    pub(super) cumulative: bool,
    pub(super) probability: bool,
    pub(super) legal: bool,
    /// Walks of every length, as the cumulative count of steps that are levels: see [`Model`].
    pub(super) any_length: bool,
}

impl Problem {
    /// A builder for a problem on `board`. By default a knight starts in the centre and ends anywhere.
    pub fn builder(board: Board) -> ProblemBuilder {
        ProblemBuilder {
            board,
            wrap: Wrap::default(),
            condition: None,
            piece: Piece::default(),
            start: Start::default(),
            end: End::default(),
            modulus: None,
            cumulative: false,
            probability: false,
            legal: false,
            any_length: false,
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

    /// Which axes of the board are periodic.
    pub fn wrap(&self) -> Wrap {
        self.given.wrap
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.given.piece
    }

    /// Where walks begin, as given to the builder.
    pub fn start(&self) -> Start {
        self.given.start
    }

    /// Where walks must end, as given to the builder.
    pub fn end(&self) -> &End {
        &self.given.end
    }

    /// The condition that the squares of the board must meet, if there is one.
    pub fn condition(&self) -> Option<&Condition> {
        self.given.condition.as_ref()
    }

    /// The modulus of the counts, or `None` if they are exact.
    pub fn modulus(&self) -> Option<&BigUint> {
        self.given.modulus.as_ref()
    }

    /// Whether each count includes the shorter walks too.
    pub fn is_cumulative(&self) -> bool {
        self.given.cumulative
    }

    /// Whether each count comes with its probability.
    pub fn has_probability(&self) -> bool {
        self.given.probability
    }

    /// Whether the random walk picks only among the moves that stay on the board.
    pub fn is_legal(&self) -> bool {
        self.given.legal
    }
}

/// On the infinite board, until another is set.
impl Default for ProblemBuilder {
    fn default() -> Self {
        Problem::builder(Board::INFINITE)
    }
}

impl ProblemBuilder {
    /// Sets the board.
    pub fn board(self, board: Board) -> Self {
        Self { board, ..self }
    }

    /// Makes axes of the board periodic. Two moves that then land on one square count as two.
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

    /// Lets walks end on every square that meets a condition.
    pub fn ends(self, condition: Condition) -> Self {
        self.end(End::Where(condition))
    }

    /// Keeps only the squares of the board that meet a condition.
    pub fn condition(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// Counts modulo any positive number, prime or not.
    pub fn modulus(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }

    /// Counts the walks of at most the given number of steps.
    pub fn cumulative(self, cumulative: bool) -> Self {
        Self { cumulative, ..self }
    }

    /// Gives each row a probability: that a random walk stays on the board and ends where asked. The walk picks among
    /// all the piece's moves, in proportion to their weights, whether or not they stay on the board.
    pub fn probability(self, probability: bool) -> Self {
        Self { probability, ..self }
    }

    /// Makes the random walk pick only among the moves that stay on the board, by their weights. That changes its
    /// probabilities and mean times, and no count. A walk that has no such move stops, and is not counted.
    pub fn legal(self, legal: bool) -> Self {
        Self { legal, ..self }
    }

    /// Makes the problem. Fails if the parts do not fit together, as with a start that is off the board.
    pub fn build(self) -> Result<Problem> {
        self.check_combination()?;
        let mut spelled = self.board_model()?;
        let mut model = spelled.clone();
        model.fit_to_condition();
        if self.piece.slides() {
            self.fit_slides(&mut model)?;
        }
        match self.start {
            Start::All => model.start_everywhere()?,
            Start::Square(square) => model.start = Some(self.place(&model, Subject::Start, square)?),
        }
        model.target = self.target(&model)?;
        (spelled.start, spelled.target) = (model.start, model.target.clone());
        model.simplify();
        if self.any_length {
            // Stored totals are filed under the levels of the spelling.
            model.levels = Some(spelled.find_levels().or_else(|_| model.find_levels())?);
            spelled.levels = model.levels;
        }
        let model = Arc::new(model);
        let spelled = if spelled == *model { model.clone() } else { Arc::new(spelled) };
        Ok(Problem { given: self, spelled, model })
    }

    /// The walks from the origin to anywhere, whether or not that is a square.
    fn board_model(&self) -> Result<Model> {
        let (board, dimensions) = (&self.board, self.board.dimensions());
        let wall = |side: usize, far: i64| {
            std::array::from_fn(|axis| if axis < dimensions { board.walls(axis)[side].unwrap_or(far) } else { 0 })
        };
        let walls = [wall(0, -FAR), wall(1, FAR)];
        let is_joined = |axis| match self.wrap {
            Wrap::None => false,
            Wrap::Cylinder => axis + 1 == dimensions,
            Wrap::Torus => axis < dimensions,
        };
        let condition = self.condition.as_ref().map(|condition| condition.region(dimensions).cloned()).transpose();
        Ok(Model {
            dimensions,
            moves: self.piece.moves(board)?,
            start: Some([0; 4]),
            target: Target::Anywhere,
            slides: self.piece.directions(dimensions),
            walls,
            periods: std::array::from_fn(|axis| if is_joined(axis) { walls[1][axis] + 1 } else { 0 }),
            condition: condition.map_err(|cause| cause.about(Subject::Condition))?.unwrap_or_else(Region::everywhere),
            mask: if let Shape::Mask(mask) = &board.0 { Some(mask.clone()) } else { None },
            squares: board.squares().unwrap_or(u128::MAX),
            levels: None,
            must_pass: [false; 4],
        })
    }

    /// Gives a piece that slides its moves in the box that the condition leaves.
    fn fit_slides(&self, model: &mut Model) -> Result<()> {
        let piece = &self.piece;
        if model.bounds().is_none() || model.has_joins() || model.mask.is_some() || !model.condition.is_everywhere() {
            bail!(
                InvalidInput(Piece),
                "the {piece} slides, so it needs a plain rectangle: bounded, unwrapped, with no holes"
            );
        }
        if self.condition.is_some() {
            let sides = Vec::from_iter((0..model.dimensions).map(|axis| model.side(axis) as u64));
            model.moves = piece.moves(&Board::with_sides(&sides)?)?;
        }
        Ok(())
    }

    fn target(&self, model: &Model) -> Result<Target> {
        let place = |square: Square| self.place(model, Subject::End, square);
        Ok(match &self.end {
            End::Any => Target::Anywhere,
            End::Start => model.start.map_or(Target::EachToItself, |start| Target::Squares(vec![start])),
            End::Square(square) => Target::Squares(vec![place(*square)?]),
            End::Outside => Target::Outside,
            End::Squares(squares) if !squares.is_empty() => {
                let ends: BTreeSet<_> = squares.iter().copied().map(place).collect::<Result<_>>()?;
                Target::Squares(ends.into_iter().collect())
            }
            End::Where(condition) => {
                Target::Within(condition.region(model.dimensions).map_err(|cause| cause.about(Subject::End))?.clone())
            }
            End::Squares(_) => {
                bail!(InvalidInput(End), "no end is named; give a list of squares or a condition")
            }
        })
    }

    fn place(&self, model: &Model, role: Subject, square: Square) -> Result<Vector> {
        let point = square.place(role, &self.board)?;
        if let Some(condition) = self.condition.as_ref().filter(|_| !model.is_square(point)) {
            let noun = if role == Subject::Start { "start" } else { "end" };
            let point = model.coordinates(point);
            bail!(
                InvalidInput(Condition),
                "the {noun}, {point}, is outside the region `{condition}`; choose one of its squares"
            );
        }
        Ok(point)
    }

    fn check_combination(&self) -> Result<()> {
        let Self { board, piece, .. } = self;
        if !board.is_bounded() && self.wrap != Wrap::None {
            bail!(InvalidInput(Wrap), "the {board} board has no opposite edges to join; wrap a bounded board");
        }
        if !board.is_bounded() && self.start == Start::All && self.condition.is_none() {
            bail!(InvalidInput(Start), "the {board} board has infinitely many starts; start on one square");
        }
        if piece.slides() && self.end == End::Outside {
            bail!(
                InvalidInput(End),
                "the {piece} slides only within the board, so it never ends outside; choose another end"
            );
        }
        if self.modulus == Some(BigUint::ZERO) {
            bail!(InvalidInput(Modulus), "the modulus must be at least 1; leave it out for exact counts");
        }
        if self.legal && self.end == End::Outside {
            bail!(
                InvalidInput(Legal),
                "a walk that picks among its legal moves never ends outside; choose another end"
            );
        }
        if self.legal && self.probability && self.start == Start::All && self.end == End::Start {
            bail!(InvalidInput(Start), "a legal walk's chance of being home is that of one square; name the start");
        }
        if self.probability && piece.slides() && !self.legal {
            let cause = error!(
                InvalidInput(Probability),
                "the {piece} slides, so it has no fixed set of moves to give a probability"
            );
            return Err(cause.with_remedies([Remedy::Legal]));
        }
        if self.probability && (self.modulus.is_some() || self.cumulative) {
            bail!(
                InvalidInput(Probability),
                "a probability needs the exact count at one step; drop the modulus or `cumulative`"
            );
        }
        Ok(())
    }
}
