//! `turanga verse solve`, and `example`, which solves a built-in pair.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use turanga::text::suggestion;
use turanga::tour::{Doubling, Tour};
use turanga::verse::{Example, Fit, Matching, Mismatch, Script, Solutions, Verse};

use super::given;
use super::sheet::{Format, Sheet, traditional_name};
use crate::commands::grid::{JsonObject, table};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome, refuse};
use crate::output::{Output, OutputArguments};

const SHOWN_AS_TEXT: usize = 4;
const SHOWN_AS_JSON: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// The verse that is written on the board; - for standard input; or the name desika, rudrata or ratnakara
    board_file: PathBuf,

    /// The verse that the knight is to read
    reading_file: PathBuf,

    #[command(flatten)]
    board: given::BoardArguments,

    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',')]
    #[arg(help = format!("One for both verses, or one each: {}", given::SCRIPT_HELP))]
    script: Vec<Script>,

    /// Compare by sound, or by exact spelling
    #[arg(long = "match", value_name = "sound|exact", default_value = "sound")]
    matching: Matching,

    #[command(flatten)]
    output: OutputArguments<Format>,

    /// How many tours to list [default: 4 as text, 100 as JSON]
    #[arg(long, value_name = "N", help_heading = "Output")]
    show: Option<usize>,
}

#[derive(clap::Args)]
pub struct ExampleArguments {
    /// desika, rudrata or ratnakara
    #[arg(default_value = "desika")]
    name: String,

    /// The script of the board, such as iast or kannada
    #[arg(long, value_name = "SCRIPT", default_value = "devanagari")]
    to: Script,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (format, board) = (arguments.output.format()?, arguments.board.board()?);
    let Arguments { board_file, reading_file, script: scripts, show, .. } = arguments;
    if scripts.len() > 2 {
        refuse!("--script takes one name for both verses, or one for each, not {}", scripts.len());
    }
    if show.is_some() && matches!(format, Format::Svg | Format::Html) {
        refuse!("a picture shows one tour; drop --show, or draw another with `turanga verse read --tour FILE`");
    }
    if [board_file, reading_file].iter().all(|path| path.as_os_str() == "-") {
        refuse!("standard input holds only one verse; put the other in a file");
    }
    let first = given::verse(board_file, &board, scripts.first().copied(), given::first_text)?;
    let second = given::verse(reading_file, &board, scripts.last().copied(), given::second_text)?;

    let out = arguments.output.open()?;
    let solutions = first.solve(&second, arguments.matching)?;
    Report { verse: &first, reading: &second, solutions: &solutions, example: None, show: *show }.write(out, format)?;
    if solutions.is_exact() { Ok(()) } else { Err(Failure::No("no tour reads the second verse off the first".into())) }
}

pub fn example(ExampleArguments { name, to, output }: &ExampleArguments) -> Outcome {
    let Some(example) = Example::named(name) else {
        let names: Vec<_> = Example::all().map(Example::name).collect();
        refuse!("`{name}` is not an example{}; write one of {}", suggestion(name, names.clone()), names.join(", "));
    };
    let (format, first) = (output.format()?, example.board().in_script(*to)?);
    let second = example.reading().in_script(*to)?;
    let solutions = first.solve(&second, Matching::Sound)?;
    Report { verse: &first, reading: &second, solutions: &solutions, example: Some(example), show: None }
        .write(output.open()?, format)
}

struct Report<'a> {
    verse: &'a Verse,
    reading: &'a Verse,
    solutions: &'a Solutions,
    example: Option<Example>,
    show: Option<usize>,
}

impl Report<'_> {
    fn write(&self, mut out: Output, format: Format) -> Outcome {
        if format != Format::Text && !self.solutions.is_complete() {
            console::note(&self.summary());
        }
        match format {
            Format::Text => self.text(&mut out)?,
            Format::Json => self.json(&mut out)?,
            Format::Svg | Format::Html => {
                let Some(fit) = self.solutions.traditional().or_else(|| self.solutions.tours().next()) else {
                    return Err(Failure::No(format!("there is nothing to draw. {}", self.summary())));
                };
                self.draw(&mut out, format, &fit)?;
            }
        }
        out.finish()
    }

    fn text(&self, out: &mut Output) -> Outcome {
        if let Some(example) = self.example {
            let [board, reading] = example.texts();
            writeln!(out, "{}.\n\nOn the board:\n{board}\n\nTo be read:\n{reading}\n", example.source())?;
        }
        writeln!(out, "{}", self.summary())?;
        for (number, fit) in (1..).zip(self.shown(SHOWN_AS_TEXT)) {
            let name = traditional_name(fit.tour()).map(|name| format!(": {name}, the traditional one"));
            writeln!(out, "\nTour {number}{}. {}", name.unwrap_or_default(), doubling(fit.tour())?)?;
            self.sheet(&fit).write_text(out)?;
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
            object = object.member("source", example.source())?.member("verses", example.texts())?;
        }
        object
            .member("exact", self.solutions.is_exact())?
            .member("complete", self.solutions.is_complete())?
            .member("count", self.solutions.tours().len().to_string())?
            .member("tours", self.shown(SHOWN_AS_JSON).map(entry).collect::<Outcome<Vec<_>>>()?)?
            .end()
    }

    fn draw(&self, out: &mut Output, format: Format, fit: &Fit) -> Outcome {
        let count = self.solutions.tours().len();
        if count > 1 {
            let which = traditional_name(fit.tour()).unwrap_or("the first");
            console::note(&format!("of the {count} tours, the picture shows {which}"));
        }
        let source = self.example.map(|example| format!("{}.", example.source()));
        self.sheet(fit).draw(out, format, [self.summary()].into_iter().chain(source).collect())
    }

    fn sheet<'a>(&'a self, fit: &'a Fit) -> Sheet<'a> {
        Sheet { verse: self.verse, reading: self.reading, tour: fit.tour(), mismatches: fit.mismatches() }
    }

    fn shown(&self, default: usize) -> impl Iterator<Item = Fit> {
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
        return Ok("It does not double.".into());
    };
    let ((rows, columns), kind) = (best.size(), if best.is_closed() { "a closed" } else { "an open" });
    Ok(format!("It doubles to {kind} tour of {rows}x{columns}."))
}
