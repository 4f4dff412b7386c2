//! Finding one tour, or listing them all.

mod construct;
mod cuts;
mod goal;
mod graph;
mod search;

use std::time::{Duration, Instant};

use fastrand::Rng;
use turanga_core::{Board, Error, Result, bail, error, text};

use self::goal::{Finish, Goal};
use self::graph::Graph;
use self::search::{Search, Stop};
use crate::query::Setting;
use crate::tour::Rules;
use crate::{Answer, NoTour, Place, Query, Tour, theory};

/// How long a search goes on unless told otherwise.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The most cells times moves in a board that is searched.
const MAX_SEARCHED_MOVES: usize = 50_000_000;
/// The most squares in a board whose tours are listed.
const MAX_LISTED_SQUARES: usize = 40;

impl Query {
    /// A tour, or why there is none. Other seeds give other tours.
    ///
    /// The knight on a rectangle always gets an answer. Anything else is searched, and gives up after `time_limit`.
    pub fn find(&self, board: &Board, seed: u64, time_limit: Duration) -> Result<Answer> {
        let (setting, mut rng) = (self.on(board)?, Rng::with_seed(seed));
        if let Some(obstacle) = theory::obstacle(&setting) {
            return Ok(Err(obstacle));
        }
        let rules = Rules::new(setting.size, setting.piece())?;
        if setting.is_knight_on_rectangle() && setting.cells() >= construct::MIN_SQUARES {
            return checked(&setting, &rules, construct::tour(&setting, rng).into_iter().flatten()).map(Ok);
        }
        let deadline = Instant::now().checked_add(time_limit).filter(|_| !setting.is_knight_on_rectangle());
        let goal = match goal(&setting)? {
            Ok(goal) => goal,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        match search::first(&goal, &mut rng, deadline, |_| true) {
            Ok(path) => checked(&setting, &rules, path).map(Ok),
            Err(Stop::Exhausted) => Ok(Err(NoTour("an exhaustive search finds no such tour".into()))),
            Err(Stop::Interrupted) => Err(gave_up(time_limit)),
        }
    }

    /// Every tour that [`Query::count`] counts on a small board. It gives up if the next takes over `time_limit`.
    pub fn all(&self, board: &Board, time_limit: Duration) -> Result<impl Iterator<Item = Result<Tour>> + use<>> {
        let setting = self.on(board)?;
        let (rows, columns) = setting.size;
        let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let has_obstacle = theory::obstacle(&setting).is_some();
        if !has_obstacle && squares.filter(|&place| !setting.is_hole(place)).nth(MAX_LISTED_SQUARES).is_some() {
            bail!(TooLarge, "tours are listed on at most {MAX_LISTED_SQUARES} squares; on more, count them instead");
        }
        let listing = if has_obstacle { None } else { goal(&setting)?.ok() };
        let listing = listing.map(|goal| Listing::new(setting, goal, time_limit)).transpose()?;
        Ok(listing.into_iter().flatten())
    }
}

fn goal(setting: &Setting) -> Result<Result<Goal, NoTour>> {
    if setting.cells().saturating_mul(setting.moves.len().max(8)) > MAX_SEARCHED_MOVES {
        bail!(TooLarge, "the board is too large to search; the limit is {MAX_SEARCHED_MOVES} squares times moves");
    }
    let graph = Graph::new(setting.size, &setting.moves, |place| setting.is_hole(place));
    Ok(Goal::new(graph, setting.start, if setting.is_closed { Finish::Closed } else { Finish::Anywhere }))
}

/// A fault here is a fault of the program, and must never read as "no tour".
fn checked(setting: &Setting, rules: &Rules, path: impl IntoIterator<Item = Place>) -> Result<Tour> {
    let tour = rules.check(path, |place| setting.is_hole(place));
    tour.map_err(|fault| error!(Mismatch, "the tour that was found fails its check: {fault}; please report this"))
}

fn gave_up(time_limit: Duration) -> Error {
    let time = text::format_seconds(time_limit.as_secs_f64());
    error!(GaveUp, "the search gave up after {time}, and a tour may yet exist; allow more time, or try another seed")
}

struct Listing {
    setting: Setting,
    rules: Rules,
    goal: Goal,
    time_limit: Duration,
    /// One for each start that is left, the next one last.
    searches: Vec<Search>,
}

impl Listing {
    fn new(setting: Setting, goal: Goal, time_limit: Duration) -> Result<Self> {
        let mut starts = goal.starts.clone();
        starts.sort_unstable();
        let searches = starts.iter().rev().map(|&start| Search::new(&goal, start, &mut Rng::with_seed(0))).collect();
        Ok(Self { rules: Rules::new(setting.size, setting.piece())?, setting, goal, time_limit, searches })
    }

    /// Whether this is the direction that stands for both.
    fn is_listed(&self, path: &[Place]) -> bool {
        self.setting.is_directed || path[usize::from(self.setting.is_closed)] <= path[path.len() - 1]
    }
}

impl Iterator for Listing {
    type Item = Result<Tour>;

    fn next(&mut self) -> Option<Result<Tour>> {
        let deadline = Instant::now().checked_add(self.time_limit);
        loop {
            match self.searches.last_mut()?.next(&self.goal.graph, u64::MAX, deadline) {
                Ok(path) if self.is_listed(&path) => return Some(checked(&self.setting, &self.rules, path)),
                Ok(_) => {}
                Err(Stop::Exhausted) => drop(self.searches.pop()),
                Err(Stop::Interrupted) => {
                    self.searches.clear();
                    return Some(Err(gave_up(self.time_limit)));
                }
            }
        }
    }
}
