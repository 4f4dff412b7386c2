//! Finding, reading, counting and drawing tours.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use turanga::draw::TourPicture;
use turanga::tour::{Answer, Historical, Place, Tours};
use turanga::{BigUint, Board, Counter, Piece, Result};

use crate::error::{Failure, Outcome, invalid, under, unknown};
use crate::integer::Integer;
use crate::job::Job;
use crate::keywords::Keywords;
use crate::recurrence::Recurrence;
use crate::stream::{Source, Stream};

#[pyclass(frozen, module = "turanga._native")]
pub struct Tour(pub Arc<turanga::tour::Tour>);

impl From<turanga::tour::Tour> for Tour {
    fn from(tour: turanga::tour::Tour) -> Self {
        Self(Arc::new(tour))
    }
}

fn found(answer: Answer) -> Outcome<Tour> {
    answer.map(Tour::from).map_err(|reason| Failure::No(reason.to_string()))
}

fn piece(keywords: &Keywords) -> Result<Piece> {
    Ok(keywords.parse("piece")?.unwrap_or_default())
}

fn tours(keywords: &Keywords) -> Result<Tours> {
    let seconds = |text: &str| {
        let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|&seconds| seconds > 0.0);
        let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        limit.ok_or_else(|| invalid("time_limit", "write a number of seconds, such as 30"))
    };
    let mut tours = Tours::new()
        .piece(piece(keywords)?)
        .seed(keywords.whole("seed")?.unwrap_or(0))
        .closed(keywords.is_on("closed"))
        .directed(keywords.is_on("directed"));
    if let Some(start) = keywords.parse("start")? {
        tours = tours.start(start);
    }
    if let Some(end) = keywords.parse("end")? {
        tours = tours.end(end);
    }
    if let Some(modulus) = keywords.modulus()? {
        tours = tours.modulus(modulus);
    }
    if let Some(bytes) = keywords.memory()? {
        tours = tours.memory(bytes);
    }
    if let Some(limit) = keywords.text("time_limit") {
        tours = tours.time_limit(seconds(limit)?);
    }
    Ok(tours)
}

#[pyfunction]
pub fn tour_find(job: &Bound<'_, Job>) -> PyResult<Tour> {
    Job::run(job, |context| {
        let board = context.keywords.board()?;
        found(tours(&context.keywords)?.find_with_progress(&board, context.progress())?)
    })
}

#[pyfunction]
pub fn tour_find_all(job: &Bound<'_, Job>) -> PyResult<Stream> {
    const CHUNK_TIME: Duration = Duration::from_millis(2);
    let source = Job::run(job, |context| {
        let board = context.keywords.board()?;
        let mut all = tours(&context.keywords)?.all_with_progress(&board, context.progress())?;
        Ok(Source::new(move || {
            let began = Instant::now();
            let mut chunk = Vec::new();
            for tour in &mut all {
                chunk.push(Tour::from(tour?));
                if began.elapsed() > CHUNK_TIME {
                    return Ok((chunk, false));
                }
            }
            Ok((chunk, true))
        }))
    })?;
    Ok(Stream::new(job, source))
}

/// A board's label, the moves of one tour, the count and its modulus. Paths have no one number of moves.
type CountRow = (String, Option<u128>, Integer, Option<Integer>);

#[pyfunction]
pub fn tour_counts(job: &Bound<'_, Job>, are_tours: bool, is_single: bool) -> PyResult<Vec<CountRow>> {
    Job::run(job, move |context| {
        let keywords = &context.keywords;
        let list = keywords.boards(&Piece::KNIGHT)?;
        if is_single {
            list.only()?;
        }
        let (labels, boards): (Vec<_>, Vec<_>) = list.into_iter().unzip();
        let count = if are_tours { Counter::count_tours } else { Counter::count_paths };
        let counts = count(&context.counter()?, &tours(keywords)?, &boards)?;
        let modulus = keywords.modulus()?;
        let row = |((label, board), count): ((String, Board), BigUint)| {
            let steps = board.squares().unwrap_or(1) - u128::from(!keywords.is_on("closed"));
            (label, are_tours.then_some(steps), count.into(), modulus.clone().map(Integer::from))
        };
        Ok(labels.into_iter().zip(boards).zip(counts).map(row).collect())
    })
}

#[pyfunction]
pub fn tour_recurrence(job: &Bound<'_, Job>) -> PyResult<Recurrence> {
    Job::run(job, |context| {
        let rows = context.keywords.whole("rows")?.ok_or_else(|| invalid("rows", "it is missing"))?;
        Ok(Recurrence(Arc::new(context.counter()?.tour_recurrence(&tours(&context.keywords)?, rows)?)))
    })
}

#[pyfunction]
pub fn tour_read(job: &Bound<'_, Job>, text: Vec<u8>, hole: Option<String>) -> PyResult<Tour> {
    Job::run(job, move |context| found(read(&context.keywords, &text, hole.as_deref())?))
}

pub fn read(keywords: &Keywords, text: &[u8], hole: Option<&str>) -> Result<Answer> {
    let piece = piece(keywords)?;
    let answers = match hole {
        Some(hole) => turanga::tour::Tour::read_all_with_hole(text, &piece, hole),
        None => turanga::tour::Tour::read_all(text, &piece),
    };
    match <[_; 1]>::try_from(answers.map_err(|cause| under("tour", cause))?) {
        Ok([only]) => Ok(only),
        Err(answers) => Err(invalid("tour", format!("there are {} tours; give one", answers.len()))),
    }
}

/// A historical tour, and its title.
#[pyfunction]
pub fn tour_named(job: &Bound<'_, Job>, name: String) -> PyResult<(Tour, &'static str)> {
    Job::run(job, move |_| {
        let known = Historical::named(&name);
        let known = known.ok_or_else(|| unknown("name", &name, Historical::all().map(Historical::name)))?;
        Ok((known.tour().into(), known.title()))
    })
}

#[pymethods]
impl Tour {
    #[getter]
    fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    #[getter]
    fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    #[getter]
    fn squares(&self) -> usize {
        self.0.path().len()
    }

    /// The visit numbers of a row, with `None` for a hole.
    fn numbers(&self, row: usize) -> Vec<Option<usize>> {
        (0..self.0.size().1).map(|column| self.0.number(row, column)).collect()
    }

    fn path(&self, job: &Bound<'_, Job>) -> PyResult<Stream> {
        const CHUNK_SQUARES: usize = 1 << 16;
        let tour = self.0.clone();
        let mut path = Job::run(job, move |_| Ok(Vec::from_iter(tour.path()).into_iter()))?;
        let chunk = move || Ok((Vec::<Place>::from_iter(path.by_ref().take(CHUNK_SQUARES)), path.len() == 0));
        Ok(Stream::new(job, Source::new(chunk)))
    }

    fn text(&self, job: &Bound<'_, Job>) -> PyResult<String> {
        let tour = self.0.clone();
        Job::run(job, move |context| Ok(tour.grid(context.keywords.required("numerals")?).to_string()))
    }

    /// Each with how its copy lies.
    fn doublings(&self, job: &Bound<'_, Job>) -> PyResult<Vec<(Self, String)>> {
        let tour = self.0.clone();
        Job::run(job, move |_| {
            Ok(tour.doublings()?.iter().map(|double| (double.tour().clone().into(), double.to_string())).collect())
        })
    }

    fn svg(&self, job: &Bound<'_, Job>, title: String, is_animated: bool) -> PyResult<String> {
        let tour = self.0.clone();
        Job::run(job, move |context| {
            let picture = TourPicture::new(&tour).title(title).numerals(context.keywords.required("numerals")?);
            Ok(if is_animated { picture.animated_svg()? } else { picture.svg()? })
        })
    }

    fn png(&self, job: &Bound<'_, Job>, title: String) -> PyResult<Vec<u8>> {
        let tour = self.0.clone();
        Job::run(job, move |context| {
            Ok(TourPicture::new(&tour).title(title).numerals(context.keywords.required("numerals")?).png()?)
        })
    }
}
