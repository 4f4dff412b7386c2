//! Finding one tour, or listing them all.

mod construct;
mod cuts;
mod goal;
mod search;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fastrand::Rng;
use turanga_core::{Board, Result, bail, error, text};

use self::goal::{Finish, Goal};
use self::search::{Found, Search};
use crate::progress::{Progress, report};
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
    /// `progress` takes the share of the work or of the time limit that is used, and may cancel.
    pub fn find(
        &self,
        board: &Board,
        seed: u64,
        time_limit: Duration,
        memory: u64,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Answer> {
        let (setting, mut rng) = (self.on(board)?, Rng::with_seed(seed));
        if let Some(obstacle) = theory::obstacle(&setting) {
            return Ok(Err(obstacle));
        }
        let rules = Rules::new(setting.board.size(), &setting.piece)?;
        let is_certain = setting.is_knight_on_rectangle() && setting.end.is_none();
        let bytes_per_cell =
            if is_certain { CONSTRUCTION_BYTES } else { SEARCH_BYTES + SEARCH_BYTES_PER_MOVE * setting.moves.len() };
        let needed = setting.board.cells() as u64 * bytes_per_cell as u64;
        if needed > memory {
            let [needed, memory] = [needed, memory].map(|bytes| text::format_bytes(bytes as f64));
            bail!(
                TooLarge,
                "finding the tour needs {needed} of memory (the limit is {memory}); choose a smaller board"
            );
        }
        if is_certain && setting.board.cells() >= construct::MIN_SQUARES {
            return construct(&setting, &rules, rng, &mut progress).map(Ok);
        }
        let time_limit = if is_certain { Duration::MAX } else { time_limit };
        let mut poll = timed(time_limit, &mut progress);
        let goal = match goal(&setting)? {
            Ok(goal) => goal,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        match search::first(&goal, &mut rng, &mut poll, |_| true)? {
            Some(path) => checked(&setting, &rules, path).map(Ok),
            None => Ok(Err(NoTour("an exhaustive search finds no such tour".into()))),
        }
    }

    /// Every tour that [`Query::count`] counts on a small board. Each is searched for as in [`Query::find`].
    pub fn all<F>(
        &self,
        board: &Board,
        time_limit: Duration,
        progress: F,
    ) -> Result<impl Iterator<Item = Result<Tour>> + use<F>>
    where
        F: FnMut(f64) -> ControlFlow<()>,
    {
        let setting = self.on(board)?;
        let has_obstacle = theory::obstacle(&setting).is_some();
        if !has_obstacle && setting.board.squares() > MAX_LISTED_SQUARES {
            bail!(TooLarge, "tours are listed on at most {MAX_LISTED_SQUARES} squares; on more, count them instead");
        }
        let listing = if has_obstacle { None } else { goal(&setting)?.ok() };
        let listing = listing.map(|goal| Listing::new(setting, goal, time_limit, progress)).transpose()?;
        Ok(listing.into_iter().flatten())
    }
}

/// Building the path and checking it are half of the work each.
fn construct(setting: &Setting, rules: &Rules, rng: Rng, progress: Progress) -> Result<Tour> {
    let (mut done, total) = (0, 2.0 * setting.board.cells() as f64);
    let mut advance = |squares: usize| {
        done += squares;
        if done % SQUARES_PER_REPORT < squares { report(progress, done as f64 / total) } else { Ok(()) }
    };
    let (path, mut status) = (construct::tour(setting, rng, &mut advance)?, Ok(()));
    let path = path.take_while(|_| advance(1).map_err(|cause| status = Err(cause)).is_ok());
    let tour = checked(setting, rules, path);
    status.and(tour)
}

fn goal(setting: &Setting) -> Result<Result<Goal, NoTour>> {
    if setting.board.cells().saturating_mul(setting.moves.len().max(8)) > MAX_SEARCHED_MOVES {
        bail!(TooLarge, "the board is too large to search; the limit is {MAX_SEARCHED_MOVES} squares times moves");
    }
    let graph = Graph::new(&setting.board, &setting.moves);
    let finish = if setting.is_closed { Finish::Closed } else { setting.end.map_or(Finish::Anywhere, Finish::On) };
    Ok(Goal::new(graph, setting.start, finish))
}

/// A fault here is a fault of the program, and must never read as "no tour".
fn checked(setting: &Setting, rules: &Rules, path: impl IntoIterator<Item = Place>) -> Result<Tour> {
    let tour = rules.check(path, |place| !setting.board.contains(place));
    tour.map(|tour| if setting.is_reversed { tour.reversed() } else { tour })
        .map_err(|fault| error!(Mismatch, "the tour that was found fails its check: {fault}; please report this"))
}

/// The poll of a search that begins now.
fn timed(time_limit: Duration, progress: Progress) -> impl FnMut() -> Result<()> {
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
        report(progress, elapsed.div_duration_f64(time_limit))
    }
}

struct Listing<F> {
    setting: Setting,
    rules: Rules,
    goal: Goal,
    time_limit: Duration,
    progress: F,
    /// One for each start that is left, the next one last.
    searches: Vec<Search>,
}

impl<F> Listing<F> {
    fn new(setting: Setting, goal: Goal, time_limit: Duration, progress: F) -> Result<Self> {
        let mut starts = goal.starts.clone();
        starts.sort_unstable();
        let searches = starts.iter().rev().map(|&start| Search::new(&goal, start, &mut Rng::with_seed(0))).collect();
        Ok(Self {
            rules: Rules::new(setting.board.size(), &setting.piece)?,
            setting,
            goal,
            time_limit,
            progress,
            searches,
        })
    }
}

impl<F: FnMut(f64) -> ControlFlow<()>> Iterator for Listing<F> {
    type Item = Result<Tour>;

    fn next(&mut self) -> Option<Result<Tour>> {
        let Self { setting, rules, goal, time_limit, progress, searches } = self;
        // Of a tour and its reverse, this direction stands for both.
        let is_listed =
            |path: &[Place]| setting.is_directed || path[usize::from(setting.is_closed)] <= path[path.len() - 1];
        let mut poll = timed(*time_limit, progress);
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
