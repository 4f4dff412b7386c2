//! A board, a piece, a start and an end that fit together.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigUint;

use super::board::Shape;
use crate::geometry::terrain::Terrain;
use crate::lattice::{Model, Target};
use crate::{Board, Condition, End, EndSet, Piece, Point, Remedy, Result, Square, Start, Subject, Wrap, bail, error};

/// What to count, for any number of steps. It is valid by construction.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) given: ProblemBuilder,
    pub(crate) form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Plane(Plane),
    General(Arc<Model>),
}

/// A problem that the plane's own geometry serves: no condition, no weights, and one end or any.
#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub terrain: Terrain,
    pub moves: Arc<[Point]>,
    pub ends: Ends,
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
    pub(super) board: Board,
    pub(super) wrap: Wrap,
    pub(super) condition: Option<Condition>,
    pub(super) piece: Piece,
    pub(super) start: Start,
    pub(super) ends: EndSet,
    pub(super) modulus: Option<BigUint>,
    pub(super) cumulative: bool,
    pub(super) probability: bool,
    pub(super) legal: bool,
    /// Walks of every length, as the cumulative count of steps that are levels: see [`Model`].
    pub(super) any_length: bool,
}

impl Problem {
    /// Begins a problem on `board`.
    pub fn builder(board: Board) -> ProblemBuilder {
        ProblemBuilder {
            board,
            wrap: Wrap::default(),
            condition: None,
            piece: Piece::default(),
            start: Start::default(),
            ends: EndSet::default(),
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
        if let EndSet::One(end) = self.given.ends { end } else { End::Several }
    }

    /// The same, with any list or condition.
    pub fn ends(&self) -> &EndSet {
        &self.given.ends
    }

    /// The condition that the squares of the board must meet.
    pub fn condition(&self) -> Option<&Condition> {
        self.given.condition.as_ref()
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
        self.ends(end.into())
    }

    /// The same for a list of squares or a condition: the counts on them are summed.
    pub fn ends(self, ends: impl Into<EndSet>) -> Self {
        Self { ends: ends.into(), ..self }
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

    /// Gives each row the chance that a walk which picks among all the piece's moves, on the board or not,
    /// by their weights, stays on and ends where asked.
    pub fn probability(self, probability: bool) -> Self {
        Self { probability, ..self }
    }

    /// Makes the random walk pick only among the moves that stay on the board, by their weights. That changes its
    /// probabilities and mean times, and no count. A walk that has no such move stops, and is not counted.
    pub fn legal(self, legal: bool) -> Self {
        Self { legal, ..self }
    }

    /// Checks that the parts fit together.
    pub fn build(self) -> Result<Problem> {
        self.check_combination()?;
        let form = match self.plane()? {
            Some(plane) => Form::Plane(plane),
            None => Form::General(Arc::new(self.model()?)),
        };
        Ok(Problem { given: self, form })
    }

    fn plane(&self) -> Result<Option<Plane>> {
        let is_plain = self.board.dimensions() == 2 && self.condition.is_none() && !self.any_length;
        let (&EndSet::One(end @ (End::Any | End::Start | End::Square(_))), true) = (&self.ends, is_plain) else {
            return Ok(None);
        };
        let start = match self.start {
            Start::All => None,
            Start::Square(square) => Some(square.place(Subject::Start, &self.board)?.into()),
        };
        let ends = match end {
            End::Start if start.is_none() => Ends::EachToItself,
            End::Start => Ends::Between(start, start),
            End::Square(square) => Ends::Between(start, Some(square.place(Subject::End, &self.board)?.into())),
            _ => Ends::Between(start, None),
        };
        let moves = self.piece.moves(&self.board)?;
        let plane = || Plane {
            terrain: Terrain::new(&self.board, self.wrap),
            moves: moves.iter().map(|step| step.by.into()).collect(),
            ends,
        };
        Ok(moves.iter().all(|step| step.weight == 1).then(plane))
    }

    pub(super) fn model(&self) -> Result<Model> {
        let mut model = Model::new(&self.board, self.wrap, self.condition.as_ref(), &self.piece)?;
        let place = |model: &Model, role: Subject, square: Square| {
            let point = square.place(role, &self.board)?;
            if let Some(condition) = self.condition.as_ref().filter(|_| !model.is_square(point)) {
                let noun = if role == Subject::Start { "start" } else { "end" };
                let point = model.coordinates(point);
                let cause = error!(
                    InvalidInput,
                    "the {noun}, {point}, is outside the region `{condition}`; choose one of its squares"
                );
                return Err(cause.about(Subject::Condition));
            }
            Ok(point)
        };
        match self.start {
            Start::All => model.start_everywhere()?,
            Start::Square(square) => model.start = Some(place(&model, Subject::Start, square)?),
        }
        model.target = match &self.ends {
            EndSet::One(End::Any) => Target::Anywhere,
            EndSet::One(End::Start) => model.start.map_or(Target::EachToItself, |start| Target::Squares(vec![start])),
            EndSet::One(End::Square(square)) => Target::Squares(vec![place(&model, Subject::End, *square)?]),
            EndSet::One(End::Outside) => Target::Outside,
            EndSet::Squares(squares) if !squares.is_empty() => {
                let ends: BTreeSet<_> =
                    squares.iter().map(|&square| place(&model, Subject::End, square)).collect::<Result<_>>()?;
                Target::Squares(ends.into_iter().collect())
            }
            EndSet::Where(condition) => {
                Target::Within(condition.region(model.dimensions).map_err(|cause| cause.about(Subject::End))?.clone())
            }
            EndSet::One(End::Several) | EndSet::Squares(_) => {
                bail!(InvalidInput(End), "no end is named; give a list of squares or a condition")
            }
        };
        if self.any_length {
            model.take_any_length()?;
        }
        Ok(model)
    }

    fn check_combination(&self) -> Result<()> {
        let Self { board, piece, .. } = self;
        if !board.is_bounded() && self.wrap != Wrap::None {
            bail!(InvalidInput(Wrap), "the {board} board has no opposite edges to join; wrap a bounded board");
        }
        if !board.is_bounded() && self.start == Start::All && self.condition.is_none() {
            bail!(InvalidInput(Start), "the {board} board has infinitely many starts; start on one square");
        }
        let is_plain = matches!(board.0, Shape::Rectangle { .. } | Shape::Box(_)) && self.wrap == Wrap::None;
        if piece.slides() && !(is_plain && self.condition.is_none()) {
            bail!(
                InvalidInput(Piece),
                "the {piece} slides, so it needs a plain rectangle: bounded, unwrapped, with no holes"
            );
        }
        if piece.slides() && self.ends == End::Outside.into() {
            bail!(
                InvalidInput(End),
                "the {piece} slides only within the board, so it never ends outside; choose another end"
            );
        }
        if self.modulus == Some(BigUint::ZERO) {
            bail!(InvalidInput(Modulus), "the modulus must be at least 1; leave it out for exact counts");
        }
        if self.legal && self.ends == End::Outside.into() {
            bail!(
                InvalidInput(Legal),
                "a walk that picks among its legal moves never ends outside; choose another end"
            );
        }
        if self.legal && self.probability && self.start == Start::All && self.ends == End::Start.into() {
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
