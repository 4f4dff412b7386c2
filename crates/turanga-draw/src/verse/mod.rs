//! A web page on which a pupil watches the knight spell a verse, or looks for the tour.
//!
//! A caller's text goes only into the content of elements. Attributes and the script get nothing but numbers.

use crate::Grid;
use crate::surface::escape;
use crate::tour::KNIGHT;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const SPELLING: &str = "A square is right if it sounds like what the verse needs, even if it is spelled otherwise.";
const PARAPHRASE: &str = "Each meaning is a language model's paraphrase of published translations.";

/// A row and a column.
type Place = (usize, usize);

/// A syllable or a verse.
#[derive(Clone, Debug)]
pub struct Text {
    /// In the verse's own script.
    pub own: String,
    /// In Latin letters, if the script has others.
    pub latin: Option<String>,
}

/// A verse as it is read aloud.
#[derive(Clone, Debug)]
pub struct RunningVerse {
    /// Its lines.
    pub text: Text,
    /// Its sense in English.
    pub meaning: Option<&'static str>,
}

/// One syllable of the second verse.
#[derive(Clone, Debug)]
pub struct Step {
    /// The syllable.
    pub syllable: Text,
    /// The squares that hold it.
    pub matches: Vec<Place>,
}

/// A tour that the page can show.
#[derive(Clone, Debug)]
pub struct NamedTour {
    /// Its name in the list.
    pub name: String,
    /// A square for each step.
    pub path: Vec<Place>,
}

/// One self-contained HTML file. Without scripts it still shows the verses and one tour.
#[derive(Clone, Copy, Debug)]
pub struct VersePage<'a> {
    /// The heading.
    pub title: &'a str,
    /// Whether the squares hold English words, and not Sanskrit syllables.
    pub is_english: bool,
    /// The verse on the board, and the one that the knight spells.
    pub verses: &'a [RunningVerse; 2],
    /// `None` is a hole.
    pub squares: &'a Grid<Option<Text>>,
    /// The second verse, syllable by syllable.
    pub steps: &'a [Step],
    /// The tours to choose from.
    pub tours: &'a [NamedTour],
    /// The index of the tour that is shown first.
    pub shown: usize,
    /// Paragraphs to go below.
    pub notes: &'a [String],
}

impl VersePage<'_> {
    /// The whole page.
    pub fn html(&self) -> String {
        let (rows, columns) = self.squares.shape();
        let centre = |&(row, column): &Place| format!("{column}.5,{row}.5");
        let has_meaning = self.verses.iter().any(|verse| verse.meaning.is_some());
        let is_spelled_otherwise =
            |step| !self.is_wrong(step) && self.spelled(step).own != self.steps[step].syllable.own;
        let mut notes = Vec::from_iter((0..self.steps.len()).any(is_spelled_otherwise).then_some(SPELLING));
        notes.extend(self.notes.iter().map(String::as_str));
        notes.extend(has_meaning.then_some(PARAPHRASE));
        format!(
            include_str!("page.html"),
            title = escape(self.title),
            style = STYLE,
            script = SCRIPT,
            knight = KNIGHT,
            rows = rows,
            columns = columns,
            unit = if self.is_english { "word" } else { "syllable" },
            first_verse = self.verse(&self.verses[0]),
            second_verse = self.verse(&self.verses[1]),
            tours = String::from_iter((0..self.tours.len()).map(|index| self.option(index))),
            squares = String::from_iter(self.squares.squares().map(|place| self.square(place))),
            points = Vec::from_iter(self.path().iter().map(centre)).join(" "),
            steps = String::from_iter((0..self.steps.len()).map(|index| self.step(index))),
            notes = String::from_iter(notes.iter().map(|note| format!("<p>{}</p>\n", escape(note)))),
        )
    }

    fn path(&self) -> &[Place] {
        &self.tours[self.shown].path
    }

    fn spelled(&self, step: usize) -> &Text {
        let (row, column) = self.path()[step];
        self.squares.at(row, column).as_ref().expect("a tour enters no hole")
    }

    fn is_wrong(&self, step: usize) -> bool {
        !self.steps[step].matches.contains(&self.path()[step])
    }

    fn verse(&self, RunningVerse { text, meaning }: &RunningVerse) -> String {
        let lines = |class: &str, text: &str| {
            let lines = Vec::from_iter(text.lines().map(escape)).join("<br>");
            format!(r#"<span class="{class}">{lines}</span>"#)
        };
        let meaning = meaning.map(|meaning| format!("<p class=\"meaning\">{}</p>\n", escape(meaning)));
        format!("<p class=\"verse\" {}>{}</p>\n{}", self.language(), text.spans(lines), meaning.unwrap_or_default())
    }

    fn option(&self, index: usize) -> String {
        let NamedTour { name, path } = &self.tours[index];
        let selected = if index == self.shown { " selected" } else { "" };
        format!("<option value=\"{}\"{selected}>{}</option>\n", self.indices(path), escape(name))
    }

    fn square(&self, place @ (row, column): Place) -> String {
        let step = self.path().iter().position(|&visited| visited == place);
        let (Some(text), Some(step)) = (self.squares.at(row, column), step) else {
            return "<span class=\"hole\"></span>\n".into();
        };
        // As in chess, the bottom left square is dark.
        let dark = if (self.squares.shape().0 - row + column) % 2 == 1 { " dark" } else { "" };
        let wrong = if self.is_wrong(step) { " wrong" } else { "" };
        let label = format!(r#"{}<span class="number">{}</span>"#, self.syllable(text), step + 1);
        format!("<button class=\"square{dark}{wrong}\"><span class=\"disc\">{label}</span></button>\n")
    }

    fn step(&self, index: usize) -> String {
        let Step { syllable, matches } = &self.steps[index];
        let spelled = self.spelled(index).fitted();
        let wrong = if self.is_wrong(index) { r#" class="wrong""# } else { "" };
        let needed = format!("<small>{} {}</small>", index + 1, self.syllable(syllable));
        format!(
            "<li{wrong} data-matches=\"{}\"><b {}>{spelled}</b>{needed}</li>\n",
            self.indices(matches),
            self.language()
        )
    }

    fn syllable(&self, text: &Text) -> String {
        format!(r#"<span class="syllable" {}>{}</span>"#, self.language(), text.fitted())
    }

    fn language(&self) -> &'static str {
        if self.is_english { r#"translate="no""# } else { r#"lang="sa" translate="no""# }
    }

    /// Squares as the script numbers them.
    fn indices(&self, places: &[Place]) -> String {
        let columns = self.squares.shape().1;
        Vec::from_iter(places.iter().map(|(row, column)| (row * columns + column).to_string())).join(" ")
    }
}

impl Text {
    /// An element for each spelling. The style sheet shows one of them, by its class.
    fn spans(&self, span: impl Fn(&str, &str) -> String) -> String {
        span("own", &self.own) + &self.latin.as_ref().map(|latin| span("latin", latin)).unwrap_or_default()
    }

    /// The spellings with their lengths, by which the style sheet shrinks a long one into its square.
    fn fitted(&self) -> String {
        self.spans(|class, text| {
            format!(r#"<span class="{class}" style="--length: {}">{}</span>"#, text.chars().count(), escape(text))
        })
    }
}
