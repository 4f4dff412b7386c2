//! `turanga verse read`.

use std::io::Write;
use std::path::PathBuf;

use turanga::Board;
use turanga::draw::VersePicture;
use turanga::tour::{NoTour, Tour};
use turanga::verse::{Script, Verse};

use super::given;
use super::sheet::{Format, picture_title};
use crate::commands::grid::{JsonObject, table};
use crate::console;
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
#[command(after_help = "A faulty or unfinished tour gives exit status 1, but --format svg draws it with its fault.")]
pub struct Arguments {
    /// A file with the verse on the board, - for standard input, or a built-in name: desika, rudrata or ratnakara
    file: PathBuf,

    /// The tour to follow: rudrata, ratnakara, or a file with a tour. The verse must fill the tour's board
    #[arg(long, value_name = "NAME_OR_FILE")]
    tour: PathBuf,

    /// The symbol for a hole in the tour's grid. With '#', the empty squares of an unfinished tour are not holes
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    hole: Option<String>,

    #[arg(long, value_name = "NAME", help = given::SCRIPT_HELP)]
    script: Option<Script>,

    /// The script of the output, such as iast or kannada [default: that of the input]
    #[arg(long, value_name = "SCRIPT")]
    to: Option<Script>,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    match given::tour(&arguments.tour, arguments.hole.as_deref())? {
        Ok(tour) => arguments.write(&tour, format),
        Err(fault) => {
            match (format, fault.board()) {
                (Format::Svg, Some(board)) => arguments.draw_faulty(&fault, &board)?,
                (Format::Html, _) => console::note("a faulty tour has no page, but --format svg draws it"),
                _ => {}
            }
            Err(given::not_a_tour(&arguments.tour, &fault))
        }
    }
}

impl Arguments {
    fn verse(&self, board: &Board) -> Outcome<Verse> {
        let verse = given::verse(&self.file, board, self.script, given::first_text)?;
        let Some(to) = self.to else { return Ok(verse) };
        let converted = verse.in_script(to)?;
        given::note_lost_letters(&[&verse], to);
        Ok(converted)
    }

    fn write(&self, tour: &Tour, format: Format) -> Outcome {
        let (rows, columns) = tour.size();
        let verse = self.verse(&tour.board()).inspect_err(|_| {
            if tour.path().len() < rows * columns && self.hole.is_none() {
                console::note("the tour's empty cells are taken for holes; if it is unfinished, give --hole '#'");
            }
        })?;
        let reading = verse.along(tour)?;
        let picture = VersePicture::new(&verse, tour);
        let mut out = self.output.open()?;
        match format {
            Format::Text => writeln!(out, "{reading}")?,
            Format::Json => JsonObject::new(&mut out)
                .member("verse", reading.to_string())?
                .member("syllables", reading.syllables().collect::<Vec<_>>())?
                .member("script", reading.script().to_string())?
                .member("table", table(tour))?
                .end()?,
            Format::Svg => write!(out, "{}", picture.title(picture_title(tour, 0)).svg()?)?,
            Format::Html => write!(out, "{}", picture.html()?)?,
        }
        out.finish()
    }

    fn draw_faulty(&self, fault: &NoTour, board: &Board) -> Outcome {
        let verse = self.verse(board)?;
        let mut out = self.output.open()?;
        write!(out, "{}", VersePicture::faulty(&verse, fault)?.title("Not a knight's tour").svg()?)?;
        out.finish()
    }
}
