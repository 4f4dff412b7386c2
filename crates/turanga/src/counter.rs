//! The settings of a run, and what can be run with them.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use turanga_run::{Level, Runner, Settings, Table};

use crate::{Backend, BigUint, Map, Method, Problem, Progress, Recurrence, Result, Row, Steps};

/// Counts walks. It keeps its threads and devices from one job to the next, so reuse it.
///
/// No setting changes a result. A job that cannot fit the memory, or would take over thirty days, is refused before
/// it starts, with [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge).
///
/// ```
/// use std::ops::ControlFlow;
/// use turanga::{Backend, Board, Counter, ErrorKind, Problem};
///
/// let problem = Problem::builder(Board::square(501)?).build()?;
/// let impatient = Counter::new().backend(Backend::Cpu).threads(1).on_progress(|_| ControlFlow::Break(()));
/// assert_eq!(impatient.count(&problem, 2000).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), turanga::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Counter {
    settings: Settings,
    runner: OnceLock<Result<Runner>>,
}

impl Counter {
    /// A counter that picks the fastest method and engines for each job.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the engines. With [`Method::Auto`], naming them also means the stencil.
    pub fn backend(self, backend: Backend) -> Self {
        self.with(|settings| settings.backend = backend)
    }

    /// Names the method.
    pub fn method(self, method: Method) -> Self {
        self.with(|settings| settings.method = method)
    }

    /// Computes every value a second time by an independent route, and fails if the two differ.
    pub fn verify(self, verify: bool) -> Self {
        self.with(|settings| settings.verify = verify)
    }

    /// Uses this many threads of its own, in place of the current rayon pool.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|settings| settings.threads = Some(threads))
    }

    /// Uses only the adapters whose names contain this, or the one with this number in `turanga devices`.
    pub fn device(self, name: impl Into<String>) -> Self {
        self.with(|settings| settings.device = Some(name.into()))
    }

    /// Keeps within this many bytes, in place of four fifths of the machine's memory.
    pub fn memory(self, bytes: u64) -> Self {
        self.with(|settings| settings.memory = Some(bytes))
    }

    /// Calls `hook` as the work goes on, from any thread. If it returns `Break`, the run ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn on_progress(self, hook: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static) -> Self {
        let hook = Mutex::new(hook);
        let shared = move |progress| hook.lock().unwrap_or_else(PoisonError::into_inner)(progress);
        self.with(|settings| settings.progress = Some(Arc::new(shared)))
    }

    /// Calls `hook` with what a user would want to know, such as that a GPU failed and the CPU took over.
    pub fn on_note(self, hook: impl FnMut(&str) + Send + 'static) -> Self {
        let hook = Mutex::new(hook);
        let shared = move |level, note: &str| {
            if level == Level::Notice {
                hook.lock().unwrap_or_else(PoisonError::into_inner)(note);
            }
        };
        self.with(|settings| settings.notes = Some(Arc::new(shared)))
    }

    /// The number of walks of `steps` steps.
    pub fn count(&self, problem: &Problem, steps: u64) -> Result<BigUint> {
        // One step makes one row, so the sum is that row.
        self.table(problem, steps)?.map(|row| row.map(Row::into_count)).sum()
    }

    /// The counts for a range or list of steps, all from one run.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem, Square};
    ///
    /// let problem = Problem::builder(Board::square(3)?).start(Square::TopLeft).probability(true).build()?;
    /// let rows = Counter::new().table(&problem, [1, 2])?.collect::<Result<Vec<_>, _>>()?;
    /// let chance = rows[1].probability().unwrap();
    /// assert_eq!((chance.to_string(), chance.decimal()), ("1/16".into(), "0.0625".into()));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn table(&self, problem: &Problem, steps: impl Into<Steps>) -> Result<Rows> {
        let runner = self.runner()?;
        runner.table(runner.plan(problem, &steps.into())?).map(Rows)
    }

    /// The length and the number of the shortest routes from the start to the end, or `None` if there is no route.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem, Square};
    ///
    /// let across = Problem::builder(Board::square(8)?).start(Square::BottomLeft).end(Square::TopRight).build()?;
    /// let routes = Counter::new().shortest(&across)?.unwrap();
    /// assert_eq!((routes.steps(), routes.count()), (6, &108u32.into()));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn shortest(&self, problem: &Problem) -> Result<Option<Row>> {
        let Some(steps) = self.runner()?.shortest(problem)? else { return Ok(None) };
        self.table(problem, steps)?.last().transpose()
    }

    /// The shortest linear recurrence of the counts, proven. The board must be bounded.
    pub fn recurrence(&self, problem: &Problem) -> Result<Recurrence> {
        self.runner()?.recurrence(problem)
    }

    /// The walks of `steps` steps by the square on which they end. The problem's end must be free.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem};
    ///
    /// let map = Counter::new().map(&Problem::builder(Board::INFINITE).build()?, 2)?;
    /// assert_eq!((map.rows(), map.get(0, 0)), (-4..5, Some(&8u32.into())));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn map(&self, problem: &Problem, steps: u64) -> Result<Map> {
        self.runner()?.map(problem, steps)
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        Self { settings: self.settings, runner: OnceLock::new() }
    }

    fn runner(&self) -> Result<&Runner> {
        self.runner.get_or_init(|| Runner::new(self.settings.clone())).as_ref().map_err(Clone::clone)
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { backend, method, verify, .. } = &self.settings;
        f.debug_struct("Counter")
            .field("backend", backend)
            .field("method", method)
            .field("verify", verify)
            .finish_non_exhaustive()
    }
}

/// The rows of a table, in ascending order of steps. They are made as they are asked for, and end after an error.
#[must_use]
pub struct Rows(Table);

impl Rows {
    /// The method that makes them.
    pub fn method(&self) -> Method {
        self.0.method()
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.0.next()
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("method", &self.method()).finish_non_exhaustive()
    }
}
