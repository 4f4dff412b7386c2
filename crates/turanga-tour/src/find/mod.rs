//! Finding one tour, or listing them all.

mod construct;
mod cuts;
mod edges;
mod forcing;
mod goal;
mod search;

use std::time::{Duration, Instant};

use fastrand::Rng;
use turanga_core::{Board, Result, Task, bail, error, text};

use self::forcing::Forcing;
use self::goal::{Finish, Goal};
use self::search::{Found, Poll, Search};
use crate::options::Counted;
use crate::query::Setting;
use crate::tour::Rules;
use crate::{Answer, Graph, NoTour, Place, Query, Tour, theory};

/// How long a search goes on unless told otherwise.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The most cells times moves in a board that is searched.
const MAX_SEARCHED_MOVES: usize = 50_000_000;
/// The most squares in a board whose tours are listed.
const MAX_LISTED_SQUARES: usize = 40;
/// The memory for each cell of a board.
const CONSTRUCTION_BYTES: usize = 12;
const SEARCH_BYTES: usize = 100;
const SEARCH_BYTES_PER_MOVE: usize = 16;
/// A construction reports its progress after this many squares.
const SQUARES_PER_REPORT: usize = 1 << 16;

impl Query {
    /// A tour, or why there is none. Other seeds give other tours.
    ///
    /// The knight on a rectangle always gets an answer, unless both ends are given. Anything else is searched, and gives up after `time_limit`.
    /// The progress of a search is the share of that time which is used.
    pub fn find(&self, task: &Task, board: &Board, seed: u64, time_limit: Duration) -> Result<Answer> {
        let (setting, mut rng) = (self.on(board, Counted::Tours)?, Rng::with_seed(seed));
        if let Some(obstacle) = theory::obstacle(&setting) {
            return Ok(Err(obstacle));
        }
        let rules = Rules::new(setting.board.size(), &setting.piece)?;
        let is_certain = setting.is_knight_on_rectangle() && setting.end.is_none();
        let bytes_per_cell =
            if is_certain { CONSTRUCTION_BYTES } else { SEARCH_BYTES + SEARCH_BYTES_PER_MOVE * setting.moves.len() };
        task.check_memory("finding the tour", setting.board.cells() as f64 * bytes_per_cell as f64)?;
        if is_certain && setting.board.cells() >= construct::MIN_SQUARES {
            return construct(task, &setting, &rules, rng).map(Ok);
        }
        let time_limit = if is_certain { Duration::MAX } else { time_limit };
        let mut poll = timed(task, time_limit);
        let goal = match goal(task, &setting)? {
            Ok(goal) => goal,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        // Warnsdorff's rule is far quicker where squares have many moves, and forcing where they have few.
        let mut forcing = if is_certain { None } else { Forcing::new(&goal, rng.fork()) };
        let other_search = |moves, poll: Poll| match &mut forcing {
            Some(forcing) => forcing.run(moves, poll),
            None => Ok(Found::OutOfMoves),
        };
        match search::first(&goal, &mut rng, &mut poll, |_| true, other_search)? {
            Some(path) => checked(&setting, &rules, path).map(Ok),
            None => Ok(Err(NoTour::new("an exhaustive search finds no such tour"))),
        }
    }

    /// Every tour that [`Query::count`] counts on a small board. Each is searched for as in [`Query::find`].
    pub fn all(
        &self,
        task: &Task,
        board: &Board,
        time_limit: Duration,
    ) -> Result<impl Iterator<Item = Result<Tour>> + use<>> {
        let setting = self.on(board, Counted::Tours)?;
        let has_obstacle = theory::obstacle(&setting).is_some();
        if !has_obstacle && setting.board.squares() > MAX_LISTED_SQUARES {
            bail!(TooLarge, "tours are listed on at most {MAX_LISTED_SQUARES} squares; on more, count them instead");
        }
        let listing = if has_obstacle { None } else { goal(task, &setting)?.ok() };
        let listing = listing.map(|goal| Listing::new(task.clone(), setting, goal, time_limit)).transpose()?;
        Ok(listing.into_iter().flatten())
    }
}

/// Building the path and checking it are half of the work each.
fn construct(task: &Task, setting: &Setting, rules: &Rules, rng: Rng) -> Result<Tour> {
    let (mut done, total) = (0, 2.0 * setting.board.cells() as f64);
    let mut advance = |squares: usize| {
        done += squares;
        if done % SQUARES_PER_REPORT < squares { task.progress(done as f64 / total) } else { Ok(()) }
    };
    let (path, mut status) = (construct::tour(setting, rng, &mut advance)?, Ok(()));
    let path = path.take_while(|_| advance(1).map_err(|cause| status = Err(cause)).is_ok());
    let tour = checked(setting, rules, path);
    status.and(tour)
}

fn goal(task: &Task, setting: &Setting) -> Result<Result<Goal, NoTour>> {
    if setting.board.cells().saturating_mul(setting.moves.len().max(8)) > MAX_SEARCHED_MOVES {
        bail!(TooLarge, "the board is too large to search; the limit is {MAX_SEARCHED_MOVES} squares times moves");
    }
    let graph = Graph::new(&setting.board, &setting.moves);
    let finish = if setting.is_closed { Finish::Closed } else { setting.end.map_or(Finish::Anywhere, Finish::On) };
    let parities = graph.parities(task)?;
    Ok(Goal::new(graph, parities, setting.start, finish))
}

/// A fault here is a fault of the program, and must never read as "no tour".
fn checked(setting: &Setting, rules: &Rules, path: impl IntoIterator<Item = Place>) -> Result<Tour> {
    let tour = rules.check(path, |place| !setting.board.contains(place));
    tour.map(|tour| if setting.is_reversed { tour.reversed() } else { tour })
        .map_err(|fault| error!(Mismatch, "the tour that was found fails its check: {fault}; please report this"))
}

/// The poll of a search that begins now.
fn timed(task: &Task, time_limit: Duration) -> impl FnMut() -> Result<()> {
    let began = Instant::now();
    move || {
        let elapsed = began.elapsed();
        if elapsed >= time_limit {
            let time = text::format_seconds(time_limit.as_secs_f64());
            bail!(
                GaveUp,
                "the search gave up after {time}, and a tour may yet exist; allow more time, or try another seed"
            );
        }
        task.progress(elapsed.div_duration_f64(time_limit))
    }
}

struct Listing {
    setting: Setting,
    rules: Rules,
    goal: Goal,
    time_limit: Duration,
    task: Task,
    /// One for each start that is left, the next one last.
    searches: Vec<Search>,
}

impl Listing {
    fn new(task: Task, setting: Setting, goal: Goal, time_limit: Duration) -> Result<Self> {
        let mut starts = goal.starts.clone();
        starts.sort_unstable();
        let searches = starts.iter().rev().map(|&start| Search::new(&goal, start, &mut Rng::with_seed(0))).collect();
        Ok(Self { rules: Rules::new(setting.board.size(), &setting.piece)?, setting, goal, time_limit, task, searches })
    }
}

impl Iterator for Listing {
    type Item = Result<Tour>;

    fn next(&mut self) -> Option<Result<Tour>> {
        let Self { setting, rules, goal, time_limit, task, searches } = self;
        // Of a tour and its reverse, this direction stands for both.
        let is_listed =
            |path: &[Place]| setting.is_directed || path[usize::from(setting.is_closed)] <= path[path.len() - 1];
        let mut poll = timed(task, *time_limit);
        loop {
            match searches.last_mut()?.next(&goal.graph, u64::MAX, &mut poll) {
                Ok(Found::Path(path)) if is_listed(&path) => return Some(checked(setting, rules, path)),
                Ok(Found::Path(_) | Found::OutOfMoves) => {}
                Ok(Found::Exhausted) => drop(searches.pop()),
                Err(cause) => {
                    searches.clear();
                    return Some(Err(cause));
                }
            }
        }
    }
}
