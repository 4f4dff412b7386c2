use turanga_core::bail;
use turanga_draw::Grid;
use turanga_draw::tour::{Label, MAX_LABELLED_SIDE, TourPicture};
use turanga_draw::verse::VersePage;

use crate::Result;
use crate::tour::Tour;
use crate::verse::{Mismatch, Verse};

/// A verse's board with a tour over it, and the verse that the tour reads. The board's sides are at most 40.
///
/// It needs the feature `verse` too.
#[derive(Clone, Debug)]
#[must_use]
pub struct VersePicture<'a> {
    verse: &'a Verse,
    tour: &'a Tour,
    reading: Option<&'a Verse>,
    mismatches: &'a [Mismatch],
    title: String,
    notes: Vec<String>,
}

impl<'a> VersePicture<'a> {
    /// With no title. The tour must visit the squares on which the verse lies.
    pub fn new(verse: &'a Verse, tour: &'a Tour) -> Self {
        Self { verse, tour, reading: None, mismatches: &[], title: String::new(), notes: Vec::new() }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Shows this second verse in place of [`Verse::along`] the tour, with the squares of its mismatches in red.
    pub fn reading(self, reading: &'a Verse, mismatches: &'a [Mismatch]) -> Self {
        Self { reading: Some(reading), mismatches, ..self }
    }

    /// Adds a paragraph at the foot of the [page](Self::html).
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// An SVG document.
    pub fn svg(&self) -> Result<String> {
        self.draw(|page| page.picture.svg())
    }

    /// One self-contained page, on which the knight walks while the second verse appears.
    pub fn html(&self) -> Result<String> {
        self.draw(|page| page.html())
    }

    fn draw(&self, write: impl Fn(VersePage) -> String) -> Result<String> {
        let (along, (rows, columns)) = (self.verse.along(self.tour)?, self.tour.size());
        if rows.max(columns) > MAX_LABELLED_SIDE {
            bail!(
                TooLarge,
                "a picture has no room for syllables with a side over {MAX_LABELLED_SIDE}; write the verse as text"
            );
        }
        let label = |row, column| {
            let (step, text) = self.tour.number(row, column).zip(self.verse.at(row, column))?;
            let is_marked = self.mismatches.iter().any(|mismatch| mismatch.step() == step);
            Some(Label { number: step.to_string(), text, is_marked })
        };
        let reading = self.reading.unwrap_or(&along);
        let picture = TourPicture {
            title: &self.title,
            subtitle: &reading.to_string(),
            squares: &Grid::from_fn(rows, columns, label),
            path: &Vec::from_iter(self.tour.path()),
            is_closed: false,
        };
        Ok(write(VersePage { picture, verse: &Vec::from_iter(reading.syllables()), notes: &self.notes }))
    }
}
