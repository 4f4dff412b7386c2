//! The settings of a run, and what can be run with them.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use turanga_core::Task;
use turanga_run::{Level, PlannedAhead, Runner, Settings, check_total_time};
use turanga_store::Store;

use crate::{
    Backend, BigUint, Estimate, Job, Map, Method, Problem, Progress, Question, Recurrence, Result, Row, Rows, Steps,
    StepsRule, Tables,
};

type NoteHook = Arc<Mutex<dyn FnMut(&str) + Send>>;

/// Counts walks, with settings that say how the work is done.
///
/// ```
/// use turanga::{Board, Counter, Problem};
///
/// let problem = Problem::builder(Board::square(5)?).build()?;
/// assert_eq!(Counter::new().count(&problem, 10)?, 2_807_808u32.into());
/// # Ok::<(), turanga::Error>(())
/// ```
///
/// A *job* is one problem with the steps that are wanted of it. An *engine* is the code that runs jobs on the CPU or on
/// one GPU. A counter keeps its threads and devices from one job to the next, so reuse it.
///
/// No setting changes a result. A job that cannot fit the memory, or would take over thirty days, is refused before it
/// starts, with [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge). A progress hook can cancel a run:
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
    checkpoint: Option<PathBuf>,
    on_note: Option<NoteHook>,
    on_detail: Option<NoteHook>,
    runner: OnceLock<Result<Runner>>,
}

impl Counter {
    /// A counter that picks the fastest method and engines for each job.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses between the CPU and the GPUs. With any backend but [`Backend::Auto`], [`Method::Auto`] makes a table by
    /// [`Method::Stencil`] or, on the CPU, by [`Method::Limbs`].
    pub fn backend(self, backend: Backend) -> Self {
        self.with(|counter| counter.settings.backend = backend)
    }

    /// Chooses the algorithm. A table or a map to which the method does not apply is an error.
    pub fn method(self, method: Method) -> Self {
        self.with(|counter| counter.settings.method = method)
    }

    /// Computes every value a second time, independently, and fails with
    /// [`ErrorKind::Mismatch`](crate::ErrorKind::Mismatch) if the two differ.
    pub fn verify(self, verify: bool) -> Self {
        self.with(|counter| counter.settings.verify = verify)
    }

    /// Gives the counter its own pool of this many threads, in place of the current rayon pool.
    pub fn threads(self, threads: usize) -> Self {
        self.with(|counter| counter.settings.threads = Some(threads))
    }

    /// Uses only the adapters whose names contain `name`. A number picks that adapter from the list of
    /// [`devices`](crate::devices).
    pub fn device(self, name: impl Into<String>) -> Self {
        self.with(|counter| counter.settings.device = Some(name.into()))
    }

    /// Fails with [`ErrorKind::Device`](crate::ErrorKind::Device), before any work, unless a hardware GPU can be used.
    /// If a GPU fails later, so does the job.
    pub fn require_gpu(self, require: bool) -> Self {
        self.with(|counter| counter.settings.require_gpu = require)
    }

    /// Limits the memory to this many bytes. The default is four fifths of the machine's memory.
    pub fn memory(self, bytes: u64) -> Self {
        self.with(|counter| counter.settings.memory = Some(bytes))
    }

    /// Saves the work of long jobs in this folder as they run, and resumes from any work that is saved there. The
    /// folder must be new, empty, or one that turanga made.
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|counter| counter.checkpoint = Some(folder.into()))
    }

    /// Calls `hook` as the work goes on, from any thread. If it returns `Break`, the run ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn on_progress(self, hook: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static) -> Self {
        let hook = Mutex::new(hook);
        let shared = move |progress| hook.lock().unwrap_or_else(PoisonError::into_inner)(progress);
        self.with(|counter| counter.settings.progress = Some(Arc::new(shared)))
    }

    /// Calls `hook` with each notice for the user, such as that a GPU failed and the CPU took over.
    pub fn on_note(self, hook: impl FnMut(&str) + Send + 'static) -> Self {
        self.with(|counter| counter.on_note = Some(Arc::new(Mutex::new(hook))))
    }

    /// Calls `hook` with what was chosen for each job: its method, its estimate and its engines.
    pub fn on_detail(self, hook: impl FnMut(&str) + Send + 'static) -> Self {
        self.with(|counter| counter.on_detail = Some(Arc::new(Mutex::new(hook))))
    }

    /// Predicts the method, time and memory of a job without running any of it. A job past a limit is an error.
    ///
    /// The estimate uses upper bounds on the counts. If the bounds are past a limit, but a brief first stage of the run
    /// could show the job to be far smaller, the estimate is returned anyway, and the run decides.
    ///
    /// ```
    /// use turanga::{Board, Counter, Method, Problem, Question};
    ///
    /// let problem = Problem::builder(Board::square(5)?).build()?;
    /// let estimate = Counter::new().estimate(&problem, &Question::Table(1_000_000.into()))?;
    /// assert_eq!(estimate.method(), Method::Recurrence);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn estimate(&self, problem: &Problem, question: &Question) -> Result<Estimate> {
        Ok(self.runner()?.plan(problem, question)?.estimate())
    }

    /// The number of walks of `steps` steps.
    pub fn count(&self, problem: &Problem, steps: u64) -> Result<BigUint> {
        // One step makes one row, so the sum is that row.
        self.table(problem, steps)?.map(|row| row.map(Row::into_count)).sum()
    }

    /// The counts for a range or list of steps, all from one run. The [`Rows`] come in ascending order of steps.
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
        runner.table(runner.plan(problem, &Question::Table(steps.into()))?).map(Rows)
    }

    /// Computes many tables in one batch, in which small jobs run side by side. Every job is planned first, so a job
    /// past a limit, or a total of over thirty days, is refused before any is run.
    ///
    /// The iterator is cloned and traversed more than once, so the jobs need not all fit in memory.
    ///
    /// ```
    /// use turanga::{Board, Counter, Problem};
    ///
    /// let problems = [5, 7].map(|side| Problem::builder(Board::square(side)?).build());
    /// let jobs = problems.into_iter().flatten().map(|problem| (problem, 10.into()));
    /// let counts: Result<Vec<_>, _> = Counter::new().tables(jobs)?.map(|rows| rows?.next().unwrap()).collect();
    /// assert_eq!(counts?[1].count(), &43_152_592u32.into());
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn tables<'a, I>(&self, jobs: I) -> Result<Tables<'a>>
    where
        I: IntoIterator<Item = (Problem, Steps), IntoIter: Clone + Send + 'a>,
    {
        self.batch(jobs.into_iter(), Ok)
    }

    /// The tables of what `make` makes of each item. Nothing is run before the first is asked for.
    pub(crate) fn batch<'a, T: Send>(
        &self,
        items: impl Iterator<Item = T> + Clone + Send + 'a,
        make: impl Fn(T) -> Result<(Problem, Steps)> + Send + Sync + 'a,
    ) -> Result<Tables<'a>> {
        /// Planning reports no progress, and a million boards take seconds.
        const JOBS_PER_POLL: usize = 1024;
        let runner = self.runner()?.clone();
        let planner = runner.clone();
        let plan = move |item| {
            let (problem, steps) = make(item)?;
            planner.checked_plan(&problem, &Question::Table(steps))
        };
        let items = items.enumerate();
        let mut planned = PlannedAhead::default();
        runner.plan_ahead(
            items.clone(),
            |(number, item)| Ok((number, plan(item)?)),
            |(number, plan)| {
                planned.add(number, plan);
                if (number + 1) % JOBS_PER_POLL == 0 {
                    self.settings().task().poll()?;
                }
                check_total_time(number + 1, planned.total().seconds())
            },
        )?;
        let estimate = planned.total();
        let plans = items.map(move |(number, item)| planned.take(number).map_or_else(|| plan(item), Ok));
        let tables = std::iter::once_with(move || runner.tables(plans, estimate)).flatten();
        Ok(Tables { tables: Box::new(tables), estimate })
    }

    /// The number of walks of all lengths together. Fails unless every move advances in some common direction and the
    /// total is finite.
    ///
    /// ```
    /// use turanga::{Board, Counter, Piece, Problem, Square};
    ///
    /// let paths = Problem::builder(Board::INFINITE).piece(Piece::parse_moves("1,0 0,1 1,1")?).end(Square::At(3, 3));
    /// assert_eq!(Counter::new().total(&paths.build()?)?, 63u32.into()); // a central Delannoy number
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn total(&self, problem: &Problem) -> Result<BigUint> {
        let job = Job::new(String::new(), problem.clone(), &StepsRule::Any)?;
        self.count(&job.problem, job.last_step())
    }

    /// Counts the walks to each of the problem's ends separately. The rows are in lexicographic order of the end, and
    /// then by steps. Fails unless the ends are finitely many.
    ///
    /// ```
    /// use turanga::{Board, Condition, Counter, Problem, StepsRule};
    ///
    /// let near = Problem::builder(Board::INFINITE).ends("x=0 and 1<=y<=2".parse::<Condition>()?).build()?;
    /// let rows = Counter::new().each_end(&near, &StepsRule::Shortest)?;
    /// assert_eq!((rows[0].end().as_slice(), rows[0].steps(), rows[0].count()), (&[0, 1][..], Some(3), &12u32.into()));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn each_end(&self, problem: &Problem, steps: &StepsRule) -> Result<Vec<Row<Option<u64>>>> {
        self.runner()?.each_end(problem, steps)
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
        let Some(steps) = self.runner()?.distance(problem)? else { return Ok(None) };
        self.table(problem, steps)?.last().transpose()
    }

    /// Finds and proves the shortest linear recurrence of the counts. Fails if the board is unbounded, or if the
    /// problem has a modulus or asks for probabilities.
    pub fn recurrence(&self, problem: &Problem) -> Result<Recurrence> {
        self.runner()?.recurrence(problem)
    }

    /// Counts the walks of `steps` steps by the square on which they end. Fails if the problem restricts its end or is
    /// cumulative.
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

    /// Runs work that needs no engine as a task: on this counter's threads, within its limits and with its hooks.
    pub(crate) fn analyse<T: Send>(&self, work: impl FnOnce(&Task) -> Result<T> + Send) -> Result<T> {
        let runner = self.runner()?;
        let task = self.settings().task();
        runner.install(|| work(&task)).inspect(|_| task.finish())
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        Self { runner: OnceLock::new(), ..self }
    }

    /// With the hooks, and without the checkpoint.
    pub(crate) fn settings(&self) -> Settings {
        let on_note = self.on_note.clone();
        let on_detail = self.on_detail.clone();
        let notes = move |level, note: &dyn Fn() -> String| {
            if let Some(hook) = if level == Level::Notice { &on_note } else { &on_detail } {
                hook.lock().unwrap_or_else(PoisonError::into_inner)(&note());
            }
        };
        Settings { notes: Some(Arc::new(notes)), ..self.settings.clone() }
    }

    pub(crate) fn runner(&self) -> Result<&Runner> {
        let start = || {
            let settings = self.settings();
            let store = self.checkpoint.as_ref().map(|folder| Store::create(folder, settings.notes.clone()));
            Runner::new(Settings { checkpoint: store.transpose()?.map(|store| Arc::new(store) as _), ..settings })
        };
        self.runner.get_or_init(start).as_ref().map_err(Clone::clone)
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
