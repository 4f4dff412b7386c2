//! Verses that hide a tour.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::draw::VersePicture;
use turanga::tour::Historical;
use turanga::verse::{Example, Figure, Fit, Mismatch, Pattern, Script};

use crate::error::{invalid, under, unknown};
use crate::fault::Fault;
use crate::job::{Context, Job};
use crate::tour::Tour;

const LOST_LETTERS: &str = "loose ASCII does not mark retroflex letters or every nasal, so check the spelling";

#[pyclass(frozen, module = "turanga._native")]
pub struct Verse(Arc<turanga::verse::Verse>);

#[pyfunction]
pub fn verse_read(job: &Bound<'_, Job>, text: Vec<u8>) -> PyResult<Verse> {
    Job::run(job, move |context| {
        let board = context.keywords.board()?;
        let script = context.keywords.parse("script")?;
        let verse = turanga::verse::Verse::read(text, &board, script).map_err(|cause| under("text", cause))?;
        verse.title().inspect(|title| context.note(&format!("`{title}` is taken for a title")));
        verse.source().inspect(|source| context.note(&format!("`{source}` is taken for a source")));
        // The ASCII schemes share their letters, so there a guess can be wrong.
        if script.is_none() && verse.script() != Script::ENGLISH && verse.to_string().is_ascii() {
            context.note(&format!("the verse is read as {}; script= names another", verse.script()));
        }
        Ok(Verse(Arc::new(verse)))
    })
}

/// The name, the source and the two texts.
#[pyfunction]
pub fn verse_example(job: &Bound<'_, Job>, name: String) -> PyResult<(&'static str, &'static str, [&'static str; 2])> {
    Job::run(job, move |_| {
        let example = Example::named(&name).ok_or_else(|| unknown("name", &name, Example::all().map(Example::name)))?;
        Ok((example.name(), example.source(), example.texts()))
    })
}

type Pairs = Vec<(usize, usize)>;
type Grid<T> = Vec<Vec<Option<T>>>;

/// Those of the tour, or else of the keyword `figure`. Groups are numbered from 1.
#[pyfunction]
pub fn verse_patterns(job: &Bound<'_, Job>, tour: Option<&Bound<'_, Tour>>) -> PyResult<Vec<Grid<usize>>> {
    let tour = tour.map(|tour| tour.get().0.clone());
    Job::run(job, move |context| {
        let patterns = match tour {
            Some(tour) => vec![Pattern::of(&tour)],
            None => context.keywords.required::<Figure>("figure")?.patterns(),
        };
        if patterns.is_empty() {
            return Err(invalid("figure", "each tour has a pattern of its own; give the tour").into());
        }
        let groups = |pattern: &Pattern| grid(pattern.size(), |row, column| Some(pattern.group(row, column)? + 1));
        Ok(patterns.iter().map(groups).collect())
    })
}

fn grid<T>((rows, columns): (usize, usize), cell: impl Fn(usize, usize) -> Option<T>) -> Grid<T> {
    (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect()
}

/// The tour, its title if it is a historical one, and each mismatch as the step and the two syllables.
type FitFields = (Tour, Option<&'static str>, Vec<(usize, String, String)>);

#[derive(IntoPyObject)]
pub struct Solutions {
    is_exact: bool,
    is_complete: bool,
    fewest_mismatches: usize,
    count: usize,
    fits: Vec<FitFields>,
}

/// At most `show` of the tours, with a historical one first.
#[pyfunction]
pub fn verse_solve(job: &Bound<'_, Job>, board: &Verse, reading: &Verse) -> PyResult<Solutions> {
    let board = board.0.clone();
    let reading = reading.0.clone();
    Job::run(job, move |context| {
        let show = context.keywords.whole("show")?.map_or(usize::MAX, |show| show as usize);
        let solutions = solve(context, &board, &reading)?;
        if context.keywords.parse("to")?.is_some_and(|to: Script| to != Script::LOOSE)
            && [board.script(), reading.script()].contains(&Script::LOOSE)
        {
            context.note(LOST_LETTERS);
        }
        let traditional = solutions.traditional();
        let others = solutions.tours().filter(|fit| Some(fit.tour()) != traditional.as_ref().map(Fit::tour));
        let fields = |fit: Fit| {
            let title = Historical::all().find(|known| known.tour() == *fit.tour()).map(Historical::title);
            let mismatch = |at: &Mismatch| (at.step(), at.board().to_owned(), at.verse().to_owned());
            (fit.tour().clone().into(), title, fit.mismatches().iter().map(mismatch).collect())
        };
        Ok(Solutions {
            is_exact: solutions.is_exact(),
            is_complete: solutions.is_complete(),
            fewest_mismatches: solutions.fewest_mismatches(),
            count: solutions.tours().len(),
            fits: traditional.clone().into_iter().chain(others).take(show).map(fields).collect(),
        })
    })
}

/// By the keyword `match`, and in the script of the keyword `to`.
fn solve(
    context: &Arc<Context>,
    board: &turanga::verse::Verse,
    reading: &turanga::verse::Verse,
) -> turanga::Result<turanga::verse::Solutions> {
    let solutions = board.solve_with_progress(reading, context.keywords.required("match")?, context.progress())?;
    match context.keywords.parse("to")? {
        Some(script) => solutions.in_script(script).map_err(|cause| under("to", cause)),
        None => Ok(solutions),
    }
}

#[pymethods]
impl Verse {
    /// The rows, the running text, the script and the syllables.
    fn fields(&self, job: &Bound<'_, Job>) -> PyResult<(String, String, String, Vec<String>)> {
        let verse = self.0.clone();
        Job::run(job, move |_| {
            Ok((verse.to_string(), verse.text(), verse.script().to_string(), verse.syllables().collect()))
        })
    }

    fn meaning(&self, job: &Bound<'_, Job>) -> PyResult<Option<&'static str>> {
        let verse = self.0.clone();
        Job::run(job, move |_| Ok(verse.meaning()))
    }

    fn in_script(&self, job: &Bound<'_, Job>) -> PyResult<Self> {
        let verse = self.0.clone();
        Job::run(job, move |context| {
            let script = context.keywords.required("script")?;
            if verse.script() == Script::LOOSE && script != Script::LOOSE {
                context.note(LOST_LETTERS);
            }
            Ok(Self(Arc::new(verse.in_script(script).map_err(|cause| under("script", cause))?)))
        })
    }

    fn along(&self, job: &Bound<'_, Job>, tour: &Tour) -> PyResult<Self> {
        let verse = self.0.clone();
        let tour = tour.0.clone();
        Job::run(job, move |_| Ok(Self(Arc::new(verse.along(&tour).map_err(|cause| under("tour", cause))?))))
    }

    /// The syllables on the keyword `board`, with `None` for a hole.
    fn grid(&self, job: &Bound<'_, Job>) -> PyResult<Grid<String>> {
        let verse = self.0.clone();
        Job::run(job, move |context| {
            let (rows, columns) = context.keywords.board()?.size().unwrap_or_default();
            Ok(grid((rows as usize, columns as usize), |row, column| verse.at(row, column)))
        })
    }

    /// Each figure that it forms or nearly forms, with the pairs of syllables that should agree and do not.
    fn figures(&self, job: &Bound<'_, Job>) -> PyResult<Vec<(String, Pairs)>> {
        let verse = self.0.clone();
        Job::run(job, move |context| {
            let matching = context.keywords.required("match")?;
            let formed = verse.figures(matching)?.into_iter().map(|figure| (figure.to_string(), Vec::new()));
            let near = verse.near_misses(matching)?.into_iter();
            Ok(formed.chain(near.map(|near| (near.figure().to_string(), near.pairs().to_vec()))).collect())
        })
    }

    /// With a `reading`, the squares at which the tour fails to read it are marked.
    fn draw(
        &self,
        job: &Bound<'_, Job>,
        tour: &Tour,
        reading: Option<&Self>,
        title: String,
        is_page: bool,
    ) -> PyResult<String> {
        let verse = self.0.clone();
        let tour = tour.0.clone();
        let reading = reading.map(|reading| reading.0.clone());
        Job::run(job, move |context| {
            let solutions = reading.map(|reading| solve(context, &verse, &reading)).transpose()?;
            let mut picture = match &solutions {
                Some(solutions) => VersePicture::solved(solutions, &tour).title(title),
                None => VersePicture::new(&verse, &tour).title(title),
            };
            if let Some(show) = context.keywords.whole("show")? {
                picture = picture.max_tours(show as usize);
            }
            Ok(if is_page { picture.html()? } else { picture.svg()? })
        })
    }

    fn draw_fault(&self, job: &Bound<'_, Job>, fault: &Fault, title: String) -> PyResult<String> {
        let verse = self.0.clone();
        let fault = fault.0.clone();
        Job::run(job, move |_| {
            Ok(VersePicture::faulty(&verse, &fault).map_err(|cause| under("tour", cause))?.title(title).svg()?)
        })
    }
}
