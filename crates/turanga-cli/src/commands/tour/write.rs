//! Tours as text, JSON and pictures.

use std::io::Write;

use turanga::Square;
use turanga::draw::TourPicture;
use turanga::tour::{NoTour, Numerals, Tour};

use crate::commands::grid::{JsonObject, table};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::{Output, OutputArguments};

const MAX_ROMAN_SQUARES: usize = 3999;
/// From a to zz.
const MAX_FILES: usize = 702;

#[derive(clap::Args)]
pub struct StyleArguments {
    #[command(flatten)]
    output: OutputArguments<Format>,

    /// The numerals of the visit numbers: arabic, roman or devanagari [default: arabic]
    #[arg(long, value_name = "KIND", help_heading = "Output")]
    numerals: Option<Numerals>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The grid of visit numbers, with # for a hole
    Text,
    /// One object; `table` is the grid, with null for a hole
    Json,
    /// The squares in order, on one line: a3 c2 a1
    Squares,
    /// The path drawn over the board
    Svg,
    /// An SVG in which the knight walks the path
    Animated,
    /// The path drawn over the board, in pixels
    Png,
}

impl StyleArguments {
    pub fn open(&self) -> Outcome<Writer> {
        let (format, numerals) = (self.output.format()?, self.numerals.unwrap_or_default());
        if matches!(format, Format::Json | Format::Squares) && numerals != Numerals::Arabic {
            refuse!("this format has only Arabic numerals; drop --numerals, or choose another format");
        }
        if format == Format::Png && numerals == Numerals::Devanagari {
            refuse!("the font of a PNG has no Devanagari; choose --format svg, or other numerals");
        }
        Ok(Writer { out: self.output.open()?, format, numerals, has_noted_holes: false })
    }
}

/// One tour of a list.
pub struct Entry {
    pub tour: Tour,
    /// How the copy lies, in a doubled tour.
    pub copy: Option<String>,
}

pub struct Writer {
    out: Output,
    format: Format,
    numerals: Numerals,
    has_noted_holes: bool,
}

impl Writer {
    pub fn draws(&self) -> bool {
        matches!(self.format, Format::Svg | Format::Animated | Format::Png)
    }

    /// A picture has `title`, and `detail` after the word "Open" or "Closed".
    pub fn one(mut self, tour: &Tour, title: &str, detail: &str) -> Outcome {
        self.check_numerals(tour)?;
        match self.format {
            Format::Text => write!(self.out, "{}", tour.grid(self.numerals))?,
            Format::Squares => self.squares(tour)?,
            Format::Json => {
                JsonObject::new(&mut self.out)
                    .member("table", table(tour))?
                    .member("closed", tour.is_closed())?
                    .end()?;
            }
            Format::Svg | Format::Animated | Format::Png => {
                let subtitle = format!("{}{detail}", if tour.is_closed() { "Closed" } else { "Open" });
                self.draw(TourPicture::new(tour).title(title).subtitle(subtitle))?;
            }
        }
        self.out.finish()
    }

    /// Draws a path that is no tour. The format is a picture.
    pub fn faulty(mut self, fault: &NoTour, title: &str) -> Outcome {
        self.draw(TourPicture::faulty(fault)?.title(title))?;
        self.out.finish()
    }

    /// Streams a list that is not empty, in a format that is not a picture.
    pub fn many(mut self, entries: impl Iterator<Item = Outcome<Entry>>) -> Outcome {
        for (index, entry) in entries.enumerate() {
            let Entry { tour, copy } = entry?;
            self.check_numerals(&tour)?;
            if self.format == Format::Json {
                let mut object = serde_json::json!({ "table": table(&tour), "closed": tour.is_closed() });
                copy.into_iter().for_each(|copy| object["copy"] = copy.into());
                write!(self.out, "{}\n  {object}", if index == 0 { "{\"tours\": [" } else { "," })?;
            } else if self.format == Format::Squares {
                self.squares(&tour)?;
            } else {
                let heading = copy.map(|copy| format!("{}: {copy}\n", kind(&tour))).unwrap_or_default();
                write!(self.out, "{}{heading}{}", if index == 0 { "" } else { "\n" }, tour.grid(self.numerals))?;
            }
        }
        if self.format == Format::Json {
            self.out.write_all(b"\n]}\n")?;
        }
        self.out.finish()
    }

    fn squares(&mut self, tour: &Tour) -> Outcome {
        let (rows, columns) = tour.size();
        if columns > MAX_FILES {
            refuse!("chess names only {MAX_FILES} columns, from a to zz; write this tour as text or JSON");
        }
        if tour.path().len() < rows * columns && !std::mem::replace(&mut self.has_noted_holes, true) {
            console::note("a list of squares does not show holes, so check this tour as a grid");
        }
        for (step, (row, column)) in tour.path().enumerate() {
            write!(
                self.out,
                "{}{}",
                if step == 0 { "" } else { " " },
                Square::Chess(column as u32 + 1, (rows - row) as u32)
            )?;
        }
        Ok(writeln!(self.out)?)
    }

    fn check_numerals(&self, tour: &Tour) -> Outcome {
        if self.numerals == Numerals::Roman && tour.path().len() > MAX_ROMAN_SQUARES {
            refuse!("Roman numerals end at {MAX_ROMAN_SQUARES}, and this tour is longer; choose other numerals");
        }
        Ok(())
    }

    fn draw(&mut self, picture: TourPicture) -> Outcome {
        let picture = picture.numerals(self.numerals);
        let file = match self.format {
            Format::Png => picture.png()?,
            Format::Animated => picture.animated_svg()?.into_bytes(),
            _ => picture.svg()?.into_bytes(),
        };
        Ok(self.out.write_all(&file)?)
    }
}

pub fn kind(tour: &Tour) -> &'static str {
    if tour.is_closed() { "closed" } else { "open" }
}
