//! The tours that a search found, in each format.

use std::io::Write;

use serde_json::{Value, json};
use turanga::draw::VersePicture;
use turanga::tour::{Doubling, Tour};
use turanga::verse::{Example, Fit, Mismatch, Solutions, Verse};

use super::sheet::{self, Format, picture_title, traditional_name};
use crate::commands::grid::{JsonObject, table};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::output::Output;

const SHOWN_AS_TEXT: usize = 4;
const SHOWN_OTHERWISE: usize = 100;

pub struct Report<'a> {
    pub solutions: &'a Solutions,
    pub example: Option<Example>,
    pub show: Option<usize>,
}

impl Report<'_> {
    pub fn write(&self, mut out: Output, format: Format) -> Outcome {
        if format != Format::Text && !self.solutions.is_complete() {
            console::note(&self.summary());
        }
        match format {
            Format::Text => self.text(&mut out)?,
            Format::Json => self.json(&mut out)?,
            Format::Svg => self.picture(&mut out)?,
            Format::Html => self.page(&mut out)?,
        }
        out.finish()
    }

    fn text(&self, out: &mut Output) -> Outcome {
        if let Some(example) = self.example {
            writeln!(out, "{}.\n", example.source())?;
            for (heading, verse) in ["On the board", "For the knight to spell"].into_iter().zip(self.verses()) {
                writeln!(out, "{heading}:\n{}", verse.text())?;
                if let Some(meaning) = verse.meaning() {
                    writeln!(out, "Paraphrase: {meaning}")?;
                }
                writeln!(out)?;
            }
        }
        writeln!(out, "{}", self.summary())?;
        for (number, fit) in (1..).zip(self.shown(SHOWN_AS_TEXT)) {
            let name = traditional_name(fit.tour()).map(|name| format!(": {name}, the traditional one"));
            writeln!(out, "\nTour {number}{}.\n{}", name.unwrap_or_default(), doubling(fit.tour())?)?;
            sheet::write_text(out, self.solutions.board(), &fit)?;
        }
        Ok(())
    }

    fn json(&self, out: &mut Output) -> Outcome {
        let mismatch = |at: &Mismatch| json!({ "step": at.step(), "board": at.board(), "verse": at.verse() });
        let entry = |fit: Fit| -> Outcome<Value> {
            Ok(json!({
                "table": table(fit.tour()),
                "mismatches": fit.mismatches().iter().map(mismatch).collect::<Vec<_>>(),
                "traditional": traditional_name(fit.tour()).is_some(),
                "doubles": !fit.tour().doublings()?.is_empty(),
            }))
        };
        let mut object = JsonObject::new(out);
        if let Some(example) = self.example {
            object = object
                .member("source", example.source())?
                .member("verses", self.verses().map(Verse::text))?
                .member("meanings", self.verses().map(Verse::meaning))?;
        }
        object
            .member("exact", self.solutions.is_exact())?
            .member("complete", self.solutions.is_complete())?
            .member("count", self.solutions.tours().len().to_string())?
            .member("tours", self.shown(SHOWN_OTHERWISE).map(entry).collect::<Outcome<Vec<_>>>()?)?
            .end()
    }

    fn picture(&self, out: &mut Output) -> Outcome {
        let fit = self.drawn()?;
        let count = self.solutions.tours().len();
        if count > 1 {
            let which = traditional_name(fit.tour()).unwrap_or("the first");
            console::note(&format!("of the {count} tours, the picture shows {which}"));
        }
        let title = picture_title(fit.tour(), fit.mismatches().len());
        Ok(write!(out, "{}", VersePicture::solved(self.solutions, fit.tour()).title(title).svg()?)?)
    }

    fn page(&self, out: &mut Output) -> Outcome {
        let fit = self.drawn()?;
        let listed = self.shown(SHOWN_OTHERWISE).len();
        let mut page = VersePicture::solved(self.solutions, fit.tour()).max_tours(listed).note(self.summary());
        if let Some(example) = self.example {
            let (initial, rest) = example.name().split_at(1);
            let title = format!("{}{rest}: a knight's tour in verse", initial.to_uppercase());
            page = page.title(title).note(format!("{}.", example.source()));
        }
        Ok(write!(out, "{}", page.html()?)?)
    }

    /// The traditional tour if it is among the solutions, or else the first.
    fn drawn(&self) -> Outcome<Fit> {
        let fit = self.solutions.traditional().or_else(|| self.solutions.tours().next());
        fit.ok_or_else(|| Failure::No(format!("there is nothing to draw. {}", self.summary())))
    }

    fn verses(&self) -> [&Verse; 2] {
        [self.solutions.board(), self.solutions.reading()]
    }

    fn shown(&self, default: usize) -> impl ExactSizeIterator<Item = Fit> {
        let (shown, count) = (self.show.unwrap_or(default), self.solutions.tours().len());
        if shown < count {
            console::note(&format!("{shown} of the {count} tours are listed; --show N lists more"));
        }
        self.solutions.tours().take(shown)
    }

    /// What the search proved, and no more.
    fn summary(&self) -> String {
        let (solutions, count) = (self.solutions, self.solutions.tours().len());
        let mismatches = counted(solutions.fewest_mismatches(), "mismatch", "mismatches");
        let at_least = if solutions.is_complete() { "" } else { "At least " };
        let mut summary = match count {
            0 if solutions.is_complete() => "The board has no knight's tour.".to_owned(),
            0 => format!("No tour fits, and none has fewer than {mismatches}. The nearest were not found."),
            _ if solutions.is_exact() => format!("{at_least}{}.", counted(count, "tour fits", "tours fit")),
            _ => format!(
                "No tour fits. {at_least}{} nearest, with {mismatches}.",
                counted(count, "tour is", "tours are")
            ),
        };
        if let Some(name) = solutions.traditional().and_then(|fit| traditional_name(fit.tour())).filter(|_| count > 1) {
            summary += &format!(" {name} is among them.");
        }
        if !solutions.is_complete() {
            let (moves, tours) = (Solutions::MAX_MOVES / 1_000_000, Solutions::MAX_TOURS);
            summary += &format!(" The search stopped at its limit of {moves} million moves or {tours} tours.");
        }
        summary
    }
}

/// Whether a tour continues into a copy of itself, as a sentence.
fn doubling(tour: &Tour) -> Outcome<String> {
    let doublings = tour.doublings()?;
    let Some(best) = doublings.iter().map(Doubling::tour).max_by_key(|whole| whole.is_closed()) else {
        return Ok("It does not double: no copy of it joins on to make a tour of a board twice the size.".into());
    };
    let ((rows, columns), kind) = (best.size(), if best.is_closed() { "a closed" } else { "an open" });
    Ok(format!("It doubles: joined to a copy of itself, it makes {kind} tour of {rows}x{columns}."))
}
