//! Growth rates, mean times and distances, as methods of `Counter`.

use turanga_core::{bail, find_classes};

use crate::{Backend, Classes, Counter, Distribution, Growth, Mean, Problem, Reach, Result, Routes, Steps};

impl Counter {
    /// Partitions a bounded board into [`Classes`] of squares, within this counter's limits and with its hooks.
    pub fn classes(&self, problem: &Problem) -> Result<Classes> {
        self.analyse(|task| find_classes(task, problem))
    }

    /// The factor by which the counts grow with each step in the long run, between proven bounds. The board must be
    /// bounded.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem};
    ///
    /// let growth = Counter::new().growth(&Problem::builder(Board::square(8)?).build()?)?;
    /// assert_eq!(growth.to_string(), "6.01066058304");
    /// assert!(growth.upper() - growth.lower() < 1e-11);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn growth(&self, problem: &Problem) -> Result<Growth> {
        self.analyse(|task| turanga_analysis::growth(task, problem))
    }

    /// The share of long walks that ends on each square. The board must be bounded.
    pub fn distribution(&self, problem: &Problem) -> Result<Distribution> {
        self.analyse(|task| turanga_analysis::distribution(task, problem))
    }

    /// The mean number of moves until a random walk leaves a bounded board, counting the move that leaves. For a
    /// [legal](crate::ProblemBuilder::legal) walk, which cannot leave, the mean number of moves, one or more, until it
    /// stands on the problem's end.
    ///
    /// Returns `None` if that may never happen. With a start on every square, the mean is averaged over the starts.
    ///
    /// ```
    /// use turanga::{Board, Counter, End, Problem, Square};
    ///
    /// let corner = Problem::builder(Board::square(8)?).start(Square::TopLeft);
    /// let leaving = Counter::new().expect(&corner.clone().build()?)?.unwrap();
    /// let returning = Counter::new().expect(&corner.legal(true).end(End::Start).build()?)?.unwrap();
    /// assert_eq!((leaving.to_string(), returning.decimal()), ("101338/51901".into(), "168".into()));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn expect(&self, problem: &Problem) -> Result<Option<Mean>> {
        self.analyse(|task| turanga_analysis::expect(task, problem))
    }

    /// For each number in `steps`, how many squares are at exactly that distance from the start, or at most that
    /// distance if the problem is cumulative. Only squares on which the problem's walks may end are counted.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem};
    ///
    /// let reach = Counter::new().reach(&Problem::builder(Board::INFINITE).build()?, 1..=3)?;
    /// assert_eq!(Vec::from_iter(reach), [(1, 8), (2, 32), (3, 68)]);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn reach(&self, problem: &Problem, steps: impl Into<Steps>) -> Result<Reach> {
        let steps = steps.into();
        self.analyse(|task| turanga_analysis::reach(task, problem, &steps))
    }

    /// The distance and the number of shortest routes from the start to each square of a bounded board.
    ///
    /// The search runs on the CPU, so it fails if the counter names or requires a GPU.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem, Square};
    ///
    /// let routes = Counter::new().routes(&Problem::builder(Board::square(8)?).start(Square::TopLeft).build()?)?;
    /// assert_eq!((routes.distance(&[7, 7]), routes.count(&[7, 7])), (Some(6), Some(&108u32.into())));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn routes(&self, problem: &Problem) -> Result<Routes> {
        let settings = self.settings();
        if settings.backend == Backend::Gpu || settings.require_gpu || settings.device.is_some() {
            bail!(InvalidInput(Backend), "a map of shortest routes is made on the CPU; do not name or require a GPU");
        }
        self.analyse(|task| {
            let share = if settings.verify { 0.5 } else { 1.0 };
            let routes = turanga_analysis::routes(&task.part(0.0..share), problem)?;
            if settings.verify {
                turanga_analysis::verify_routes(&task.part(share..1.0), problem, &routes)?;
            }
            Ok(routes)
        })
    }
}
