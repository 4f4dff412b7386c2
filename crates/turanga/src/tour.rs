//! Tours: paths that visit every square once.
//!
//! [`Tours`] describes the tours that are wanted, and finds, lists or counts them on a bounded board:
//!
//! ```
//! use turanga::tour::Tours;
//! use turanga::{Board, Square};
//!
//! let cycles = Tours::new().closed(true);
//! assert_eq!(cycles.count(&Board::square(6)?)?, 9862u32.into());
//!
//! let tour = cycles.clone().start(Square::At(2, 3)).find(&Board::square(100)?)??;
//! assert_eq!((tour.number(2, 3), tour.is_closed()), (Some(1), true));
//!
//! // The inner result is the answer "no", with its reason. The outer is a question that got no answer.
//! let reason = cycles.find(&Board::square(7)?)?.unwrap_err();
//! assert!(reason.to_string().contains("colour"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Tour`] is always valid. One can also be read from text, and the two oldest known tours are built in:
//!
//! ```
//! use turanga::Piece;
//! use turanga::tour::{Numerals, Tour};
//!
//! let tour = Tour::read("[1, 4, 7, 10] [12, 9, 2, 5] [3, 6, 11, 8]", &Piece::KNIGHT)??;
//! assert!(tour.grid(Numerals::Roman).to_string().starts_with("   I   IV  VII    X\n"));
//!
//! let doublings = Tour::named("ratnakara").unwrap().doublings()?;
//! assert_eq!(doublings[0].to_string(), "a copy below, turned half round");
//! assert!(doublings[0].tour().is_closed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use turanga_core::Task;
pub use turanga_tour::{Answer, Doubling, Historical, NoTour, Numerals, Place, Tour};
use turanga_tour::{Counted, Options, Query, TIME_LIMIT};

use crate::{BigUint, Board, Counter, Piece, Recurrence, Result, Square};

/// A description of the tours to find, list or count. The default is every knight's tour, open or closed, from any
/// square.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Tours {
    query: Query,
    modulus: Option<BigUint>,
    seed: u64,
    time_limit: Option<Duration>,
    memory: Option<u64>,
}

impl Tours {
    /// Describes every knight's tour, open or closed, from any square.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the piece. Its step set must be symmetric under reflection along each axis, as every leaper's is.
    pub fn piece(self, piece: Piece) -> Self {
        Self { query: Query { piece, ..self.query }, ..self }
    }

    /// Takes only the tours that begin on this square. Tours are then directed, so a cycle counts twice.
    pub fn start(self, square: Square) -> Self {
        Self { query: Query { start: Some(square), ..self.query }, ..self }
    }

    /// Takes only the tours that end on this square. Tours are then directed, so a cycle counts twice.
    pub fn end(self, square: Square) -> Self {
        Self { query: Query { end: Some(square), ..self.query }, ..self }
    }

    /// Takes only closed tours: cycles, whose last square is one move from the first.
    pub fn closed(self, is_closed: bool) -> Self {
        Self { query: Query { is_closed, ..self.query }, ..self }
    }

    /// Counts and lists a tour and its reverse as two.
    pub fn directed(self, is_directed: bool) -> Self {
        Self { query: Query { is_directed, ..self.query }, ..self }
    }

    /// Makes counts residues modulo any positive number.
    pub fn modulus(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }

    /// Makes [`Tours::find`] give another tour. The same seed gives the same tour, within one release.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Limits the time of the search for each tour. The default is a minute.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Limits a count or a search to this many bytes. The default is four fifths of the machine's memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Finds a tour, or gives the reason why there is none.
    ///
    /// The knight on a rectangle of up to 10^8 squares always gets an answer, in linear time. Masks, other pieces
    /// and tours with both ends given are searched, which may end in [`ErrorKind::GaveUp`](crate::ErrorKind::GaveUp).
    pub fn find(&self, board: &Board) -> Result<Answer> {
        self.find_with_progress(board, |_| ControlFlow::Continue(()))
    }

    /// Finds a tour as [`Tours::find`] does, and reports progress.
    ///
    /// `on_progress` takes the share of the work that is done or, in a search, the share of the time limit that is
    /// used. If it returns `Break`, the run ends with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn find_with_progress(
        &self,
        board: &Board,
        on_progress: impl FnMut(f64) -> ControlFlow<()> + Send + 'static,
    ) -> Result<Answer> {
        let task = self.limit(&watched(on_progress)).settings().task();
        self.query.find(&task, board, self.seed, self.time_limit.unwrap_or(TIME_LIMIT))
    }

    /// Lists every tour that [`Tours::count`] counts. The board may have at most 40 squares.
    ///
    /// ```
    /// let tours = turanga::tour::Tours::new().all(&"3x4".parse()?)?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(tours.len(), 8);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn all(&self, board: &Board) -> Result<impl Iterator<Item = Result<Tour>> + use<>> {
        self.all_with_progress(board, |_| ControlFlow::Continue(()))
    }

    /// Lists every tour as [`Tours::all`] does. During the search for each tour, `on_progress` is called as in
    /// [`Tours::find_with_progress`].
    pub fn all_with_progress<F>(
        &self,
        board: &Board,
        on_progress: F,
    ) -> Result<impl Iterator<Item = Result<Tour>> + use<F>>
    where
        F: FnMut(f64) -> ControlFlow<()> + Send + 'static,
    {
        let task = watched(on_progress).settings().task();
        // The hook is behind a lock, which a panic leaves usable.
        let mut tours = AssertUnwindSafe(self.query.all(&task, board, self.time_limit.unwrap_or(TIME_LIMIT))?);
        Ok(std::iter::from_fn(move || tours.next()))
    }

    /// The number of tours, counted on the current rayon pool.
    pub fn count(&self, board: &Board) -> Result<BigUint> {
        // One board makes one count, so the sum is that count.
        Ok(self.counts(std::slice::from_ref(board), |_| ControlFlow::Continue(()))?.into_iter().sum())
    }

    /// The number of tours of each board. Boards that differ only in their length share one run.
    ///
    /// `on_progress` takes the share that is done, from 0 to 1. If it returns `Break`, the run ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use turanga::Board;
    ///
    /// let boards = (4..=8).map(|length| Board::rectangle(4, length)).collect::<Result<Vec<_>, _>>()?;
    /// let counts = turanga::tour::Tours::new().counts(&boards, |_| ControlFlow::Continue(()))?;
    /// assert_eq!(counts, [0u32, 82, 744, 6378, 31088].map(Into::into));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn counts(
        &self,
        boards: &[Board],
        on_progress: impl FnMut(f64) -> ControlFlow<()> + Send + 'static,
    ) -> Result<Vec<BigUint>> {
        watched(on_progress).count_tours(self, boards)
    }

    /// The counter, with the limit on memory that was set here, if any was.
    fn limit<'a>(&self, counter: &'a Counter) -> Cow<'a, Counter> {
        self.memory.map_or(Cow::Borrowed(counter), |bytes| Cow::Owned(counter.clone().memory(bytes)))
    }
}

impl Counter {
    /// The number of tours of each board, with this counter's threads, limits, hooks and checkpoint.
    ///
    /// With [`Counter::verify`], each board is counted again with the squares in another order and no use of symmetry.
    pub fn count_tours(&self, tours: &Tours, boards: &[Board]) -> Result<Vec<BigUint>> {
        self.on_tours(tours, Counted::Tours, |task, options| tours.query.count(task, boards, options))
    }

    /// The number of simple paths of each board: paths of one move or more that visit no square twice. They are
    /// chosen and counted as in [`Counter::count_tours`], but need not visit every square. Closed ones are cycles.
    ///
    /// ```
    /// use turanga::tour::Tours;
    /// use turanga::{Board, Counter, Piece, Square};
    ///
    /// let across = Tours::new().piece(Piece::WAZIR).start(Square::TopLeft).end(Square::BottomRight);
    /// assert_eq!(Counter::new().count_paths(&across, &[Board::square(4)?])?, [184u32.into()]);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn count_paths(&self, tours: &Tours, boards: &[Board]) -> Result<Vec<BigUint>> {
        self.on_tours(tours, Counted::Paths, |task, options| tours.query.count(task, boards, options))
    }

    /// The proven shortest recurrence of the number of tours of `rows` x n, from n = 1.
    ///
    /// ```
    /// let cycles = turanga::tour::Tours::new().closed(true);
    /// assert_eq!(turanga::Counter::new().tour_recurrence(&cycles, 3)?.order(), 42);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn tour_recurrence(&self, tours: &Tours, rows: u64) -> Result<Recurrence> {
        self.on_tours(tours, Counted::Tours, |task, options| tours.query.recurrence(task, rows, options))
    }

    fn on_tours<T: Send>(
        &self,
        tours: &Tours,
        counted: Counted,
        work: impl FnOnce(&Task, &Options) -> Result<T> + Send,
    ) -> Result<T> {
        let counter = tours.limit(self);
        let settings = counter.runner()?.settings();
        let options = Options {
            counted,
            modulus: tours.modulus.as_ref(),
            verify: settings.verify,
            checkpoint: settings.checkpoint.as_deref(),
            forces_wide_states: false,
        };
        counter.analyse(|task| work(task, &options))
    }
}

fn watched(mut on_progress: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) -> Counter {
    Counter::new().on_progress(move |progress| on_progress(progress.fraction()))
}
