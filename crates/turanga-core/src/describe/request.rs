//! Walks on a list of boards, and the rows that are wanted of them.

use crate::{BoardList, End, Job, ProblemBuilder, Result, Square, StepsRule, Subject};

/// What the command line, Python and a sweep all ask: the same walks on each of some boards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Each takes the place of the board of `walks`, and makes one [`Job`].
    pub boards: BoardList,
    /// The rest of the problem.
    pub walks: ProblemBuilder,
    /// The steps, which may depend on the board.
    pub steps: StepsRule,
    /// What the rows are.
    pub listing: Listing,
}

/// The rows that a [`Request`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// The walks, by board and then by steps.
    Table,
    /// One count. It is an error if the boards and the steps make more.
    One,
    /// The walks to each end in place of their sum: by board, then by the end's x, and then by steps.
    EachEnd,
    /// The complete antidiagonals of the array of boards by steps, with the board rising along each.
    Antidiagonals,
    /// In place of the walks, the squares that are so many moves from the start.
    Reach,
}

impl Request {
    /// A table of the walks of no steps, until the fields say otherwise.
    pub fn new(boards: BoardList, walks: ProblemBuilder) -> Self {
        Self { boards, walks, steps: StepsRule::Fixed(0.into()), listing: Listing::Table }
    }

    /// The job of the board at a place in the list. It panics past the end.
    pub fn job(&self, place: usize) -> Result<Job> {
        let (label, board) = self.boards.at(place);
        let problem = self.walks.clone().board(board).build().map_err(|cause| cause.about(Subject::Board))?;
        Job::new(label, problem, &self.steps)
    }

    /// The job of a request that must have one board.
    pub fn only(&self) -> Result<Job> {
        self.boards.only()?;
        self.job(0)
    }

    /// What `answer` makes of each job. All are checked first, and the last is answered first, since it is the
    /// likeliest to be refused.
    pub fn answer_each<T>(&self, answer: impl Fn(Job) -> Result<T>) -> Result<Vec<T>> {
        let places = 0..self.boards.count();
        for place in places.clone() {
            self.job(place)?;
        }
        let mut answers = places.rev().map(|place| answer(self.job(place)?)).collect::<Result<Vec<_>>>()?;
        answers.reverse();
        Ok(answers)
    }

    /// Whether some board has more than one number of steps.
    pub fn has_many_steps(&self) -> Result<bool> {
        for (_, board) in self.boards.iter() {
            if self.steps.for_board(&board)?.is_some_and(|steps| steps.iter().nth(1).is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What its writer should be told of how it is read.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let bounded = self.boards.iter().find(|(_, board)| board.size().is_some());
        let on_piece = bounded.and_then(|(_, board)| self.walks.piece.note_on_board(&board));
        on_piece.into_iter().chain(self.note_on_centre())
    }

    fn note_on_centre(&self) -> Option<String> {
        if self.walks.start != Square::Centre.into() && self.walks.end != End::from(Square::Centre) {
            return None;
        }
        let mut all_sides = self.boards.iter().filter_map(|(_, board)| board.sides());
        let sides = all_sides.find(|sides| sides.iter().any(|side| side % 2 == 0))?;
        let rule = if sides.len() == 2 { "rows/2,columns/2" } else { "half of each side" };
        let centre = Vec::from_iter(sides.iter().map(|side| (side / 2).to_string())).join(",");
        let board = Vec::from_iter(sides.iter().map(u64::to_string)).join("x");
        Some(format!("an even side has no middle, so the centre is {rule}: {centre} on {board}"))
    }
}
