//! The plain data of a verse's page.

use turanga_draw::Grid;
use turanga_draw::verse::{NamedTour, RunningVerse, Step, Text, VersePage};

use super::VersePicture;
use crate::tour::{Historical, Place, Tour};
use crate::verse::{Script, Verse};

const DEFAULT_TITLE: &str = "A knight's tour in verse";

impl VersePicture<'_> {
    pub(super) fn page(&self, tour: &Tour, reading: &Verse) -> String {
        let (rows, columns) = tour.size();
        let (first, second) = (Spellings::of(self.verse), Spellings::of(reading));
        let squares = Grid::from_fn(rows, columns, |row, column| first.at((row, column)));

        // The second verse lies on the same squares, so its syllables come in their reading order.
        let mut places = Vec::from_iter(tour.path());
        places.sort_unstable();
        let syllables = places.iter().filter_map(|&place| second.at(place));
        let step = |(syllable, matches)| Step { syllable, matches };

        let (tours, shown) = self.tours(tour);
        let page = VersePage {
            title: if self.title.is_empty() { DEFAULT_TITLE } else { &self.title },
            is_english: self.verse.script() == Script::ENGLISH,
            verses: &[self.running(&first), self.running(&second)],
            squares: &squares,
            steps: &Vec::from_iter(syllables.zip(self.matching_squares(tour)).map(step)),
            tours: &tours,
            shown,
            notes: &self.notes,
        };
        page.html()
    }

    /// For each step, the squares that are right. With no second verse given, they are spelled like the tour's own.
    fn matching_squares(&self, tour: &Tour) -> Vec<Vec<Place>> {
        let path = Vec::from_iter(tour.path());
        let syllables = Vec::from_iter(path.iter().map(|&(row, column)| self.verse.at(row, column)));
        let matches = |step: usize, visit: usize| match self.solutions {
            Some(solutions) => solutions.matches(step + 1, path[visit]),
            None => syllables[step] == syllables[visit],
        };
        let squares = |step| (0..path.len()).filter(|&visit| matches(step, visit)).map(|visit| path[visit]).collect();
        (0..path.len()).map(squares).collect()
    }

    /// The tours to list, numbered as the solutions come, and the index of the one that is shown.
    fn tours(&self, shown: &Tour) -> (Vec<NamedTour>, usize) {
        let fits = self.solutions.iter().flat_map(|solutions| solutions.tours()).take(self.max_tours);
        let named = |tour: &Tour, number: Option<usize>| {
            let title = Historical::all().find(|known| known.tour() == *tour).map(Historical::title);
            let name = match (number, title) {
                (Some(number), Some(title)) => format!("Tour {number}: {title}"),
                (Some(number), None) => format!("Tour {number}"),
                (None, title) => title.unwrap_or("The answer").to_owned(),
            };
            NamedTour { name, path: tour.path().collect() }
        };
        let mut tours = Vec::from_iter((1..).zip(fits).map(|(number, fit)| named(fit.tour(), Some(number))));
        if let Some(index) = tours.iter().position(|listed| shown.path().eq(listed.path.iter().copied())) {
            return (tours, index);
        }
        tours.truncate(self.max_tours.saturating_sub(1));
        tours.insert(0, named(shown, None));
        (tours, 0)
    }

    fn running(&self, Spellings { own, latin }: &Spellings) -> RunningVerse {
        let text = |verse| self.lines(verse).join("\n");
        RunningVerse { text: Text { own: text(own), latin: latin.as_ref().map(text) }, meaning: own.meaning() }
    }
}

/// A verse in its own script and, unless that has Latin letters, in IAST.
struct Spellings<'a> {
    own: &'a Verse,
    latin: Option<Verse>,
}

impl<'a> Spellings<'a> {
    fn of(own: &'a Verse) -> Self {
        let is_latin = own.to_string().contains(|letter: char| letter.is_ascii_alphabetic());
        Self { own, latin: if is_latin { None } else { own.in_script(Script::IAST).ok() } }
    }

    fn at(&self, (row, column): Place) -> Option<Text> {
        let latin = self.latin.as_ref().and_then(|verse| verse.at(row, column));
        Some(Text { own: self.own.at(row, column)?, latin })
    }
}
