//! Walks on a list of boards, and the rows that are wanted of them.

use crate::{BoardList, End, Job, ProblemBuilder, Result, Square, StepsRule, Subject};

/// A question about one kind of walk on each of a list of boards. The command line, Python and sweeps all make
/// requests, and `Counter::respond` answers them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The boards. Each replaces the board of `walks`, and makes one [`Job`].
    pub boards: BoardList,
    /// The rest of the problem: the piece, the start, the end and so on.
    pub walks: ProblemBuilder,
    /// The steps, which may depend on the board.
    pub steps: StepsRule,
    /// Which rows are wanted.
    pub listing: Listing,
}

/// The rows that a [`Request`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// The number of walks, by board and then by steps.
    Table,
    /// A single count. Several boards or several numbers of steps are an error.
    One,
    /// The number of walks to each end separately: by board, then by end in lexicographic order, and then by steps.
    EachEnd,
    /// The array of counts by board and steps, read by complete antidiagonals as in the OEIS. The board rises along
    /// each antidiagonal.
    Antidiagonals,
    /// The number of squares at each distance from the start, in place of the number of walks.
    Reach,
}

impl Request {
    /// A request for a table of the walks of zero steps. Set `steps` and `listing` to ask for more.
    pub fn new(boards: BoardList, walks: ProblemBuilder) -> Self {
        Self { boards, walks, steps: StepsRule::Fixed(0.into()), listing: Listing::Table }
    }

    /// The job of the board at index `place`. Fails if the walks or the steps do not fit that board, and panics past
    /// the end of the list.
    pub fn job(&self, place: usize) -> Result<Job> {
        let (label, board) = self.boards.at(place);
        let problem = self.walks.clone().board(board).build().map_err(|cause| cause.about(Subject::Board))?;
        Job::new(label, problem, &self.steps)
    }

    /// The job of a request that has exactly one board. Fails for any other request.
    pub fn only(&self) -> Result<Job> {
        self.boards.only()?;
        self.job(0)
    }

    /// Calls `answer` on each job, and returns the results in the order of the boards.
    ///
    /// Every job is checked first. The last is answered first, since it is the likeliest to be refused.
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

    /// Notes for the user on parts of the request that may not mean what was intended, such as compass points on a
    /// bounded board.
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
