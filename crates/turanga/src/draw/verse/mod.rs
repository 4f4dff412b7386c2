mod page;

use turanga_core::bail;
use turanga_draw::tour::{MAX_LABELLED_SIDE, Mark, Paragraph, TourPicture};

use super::route::{self, Route};
use crate::Result;
use crate::tour::{NoTour, Tour};
use crate::verse::{Solutions, Verse};

const DEFAULT_MAX_TOURS: usize = 100;

/// A verse's board with a tour drawn over it, as a picture for print or as an interactive page.
///
/// It needs the features `draw` and `verse`. The board may have up to 40 squares a side.
///
/// ```
/// use turanga::draw::VersePicture;
/// use turanga::verse::{Example, Matching};
///
/// let desika = Example::named("desika").unwrap();
/// let solutions = desika.board().solve(&desika.reading(), Matching::Sound)?;
/// let fit = solutions.traditional().unwrap();
/// let picture = VersePicture::solved(&solutions, fit.tour()).title("Desika's verses");
/// assert!(picture.svg()?.contains("दुरंहसां सन्नतादा"));
/// assert!(picture.html()?.contains("Hide the answer"));
/// # Ok::<(), turanga::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct VersePicture<'a> {
    verse: &'a Verse,
    route: Route<'a>,
    solutions: Option<&'a Solutions>,
    title: String,
    fault: String,
    notes: Vec<String>,
    max_tours: usize,
}

impl<'a> VersePicture<'a> {
    /// Shows `tour` on the board of `verse`. The second verse is [what the tour spells](Verse::along).
    ///
    /// The tour must visit the squares on which the verse lies.
    pub fn new(verse: &'a Verse, tour: &'a Tour) -> Self {
        Self::along(verse, Route::Tour(tour))
    }

    /// Shows `tour` with both verses of `solutions`, and marks the tour's mismatches in red.
    ///
    /// The [page](Self::html) also offers the other tours of `solutions`.
    pub fn solved(solutions: &'a Solutions, tour: &'a Tour) -> Self {
        Self { solutions: Some(solutions), ..Self::new(solutions.board(), tour) }
    }

    /// Shows a faulty or unfinished tour on the board of `verse`, marked as by [`TourPicture::faulty`].
    ///
    /// [`TourPicture::faulty`]: super::TourPicture::faulty
    pub fn faulty(verse: &'a Verse, answer: &'a NoTour) -> Result<Self> {
        if answer.board().is_some_and(|board| board != verse.board()) {
            bail!(InvalidInput, "the faulty tour and the verse lie on different boards; read both for the same one");
        }
        Ok(Self { fault: route::describe(answer), ..Self::along(verse, Route::faulty(answer)?) })
    }

    /// Sets the heading. By default a picture has none, and a page has "A knight's tour in verse".
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a paragraph at the foot of the [page](Self::html).
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Sets how many tours the [page](Self::html) lists, 100 by default. It always lists the tour that is shown.
    pub fn max_tours(self, max_tours: usize) -> Self {
        Self { max_tours, ..self }
    }

    /// An SVG document. Its caption has both verses as [running text](Verse::text), and any mismatches.
    pub fn svg(&self) -> Result<String> {
        let reading = self.reading()?;
        let path = &self.route.path();
        let syllable = |(row, column)| self.verse.at(row, column).unwrap_or_default();
        let mut squares = self.route.labels(|number| number.to_string(), syllable);
        let mut caption = vec![Paragraph { heading: "The first verse, on the board", lines: self.lines(self.verse) }];
        if let Some(reading) = &reading {
            let heading = if self.solutions.is_some() { "The second verse" } else { "What the tour spells" };
            caption.push(Paragraph { heading, lines: self.lines(reading) });

            let mut lines = Vec::new();
            for ((step, &place), needed) in (1..).zip(path).zip(reading.syllables()) {
                if self.solutions.is_some_and(|solutions| !solutions.matches(step, place)) {
                    lines.push(format!("Step {step}: the board has {}, and the verse has {needed}", syllable(place)));
                    if let Some(label) = squares.at_mut(place) {
                        label.mark = Some(Mark::Wrong);
                    }
                }
            }
            if !lines.is_empty() {
                caption.push(Paragraph { heading: "Mismatches, in red on the board", lines });
            }
        }
        let picture = TourPicture {
            title: &self.title,
            subtitle: &self.fault,
            squares: &squares,
            path,
            illegal_moves: &self.route.illegal_moves(),
            is_closed: false,
            caption: &caption,
        };
        Ok(picture.svg())
    }

    /// A web page in one file, which needs no network. A faulty tour has no page.
    ///
    /// The page shows both verses and plays the tour. A pupil can also hide the tour and look for it square by square.
    pub fn html(&self) -> Result<String> {
        let (Route::Tour(tour), Some(reading)) = (self.route, self.reading()?) else {
            bail!(InvalidInput, "a faulty tour spells no second verse, so it has no page; draw it as SVG");
        };
        Ok(self.page(tour, &reading))
    }

    fn along(verse: &'a Verse, route: Route<'a>) -> Self {
        Self {
            verse,
            route,
            solutions: None,
            title: String::new(),
            fault: String::new(),
            notes: Vec::new(),
            max_tours: DEFAULT_MAX_TOURS,
        }
    }

    /// The second verse, which a faulty tour lacks. It is an error if the board cannot be drawn.
    fn reading(&self) -> Result<Option<Verse>> {
        let (rows, columns) = self.route.size();
        if rows.max(columns) > MAX_LABELLED_SIDE {
            bail!(
                TooLarge,
                "a picture has no room for syllables with a side over {MAX_LABELLED_SIDE}; write the verse as text"
            );
        }
        let Route::Tour(tour) = self.route else { return Ok(None) };
        let spelled = self.verse.along(tour)?;
        Ok(Some(self.solutions.map_or(spelled, |solutions| solutions.reading().clone())))
    }

    /// The verse's own lines, or one long line if it has more of them than the board has rows.
    fn lines(&self, verse: &Verse) -> Vec<String> {
        let lines = Vec::from_iter(verse.text().lines().map(String::from));
        if lines.len() > self.route.size().0.max(2) { vec![lines.join(" ")] } else { lines }
    }
}
