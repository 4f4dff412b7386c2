//! Tours as text, JSON and pictures.

use std::io::Write;

use turanga::draw::TourPicture;
use turanga::tour::{Numerals, Tour};

use crate::commands::grid::{JsonObject, table};
use crate::failure::{Outcome, refuse};
use crate::output::{Output, OutputArguments};

const MAX_ROMAN_SQUARES: usize = 3999;

#[derive(clap::Args)]
pub struct StyleArguments {
    #[command(flatten)]
    output: OutputArguments<Format>,

    /// arabic, roman or devanagari [default: arabic]
    #[arg(long, value_name = "KIND", help_heading = "Output")]
    numerals: Option<Numerals>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The grid of visit numbers, with # for a hole
    Text,
    /// One object; `table` is the grid, with null for a hole
    Json,
    /// The path drawn over the board
    Svg,
    /// An SVG in which the knight walks the path
    Animated,
}

impl StyleArguments {
    pub fn open(&self) -> Outcome<Writer> {
        let (format, numerals) = (self.output.format()?, self.numerals.unwrap_or_default());
        if format == Format::Json && numerals != Numerals::Arabic {
            refuse!("JSON has only Arabic numerals; drop --numerals, or choose another format");
        }
        Ok(Writer { out: self.output.open()?, format, numerals })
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
}

impl Writer {
    pub fn draws(&self) -> bool {
        matches!(self.format, Format::Svg | Format::Animated)
    }

    /// A picture has `title`, and `detail` after the word "Open" or "Closed".
    pub fn one(mut self, tour: &Tour, title: &str, detail: &str) -> Outcome {
        self.check_numerals(tour)?;
        match self.format {
            Format::Text => write!(self.out, "{}", tour.grid(self.numerals))?,
            Format::Json => {
                JsonObject::new(&mut self.out)
                    .member("table", table(tour))?
                    .member("closed", tour.is_closed())?
                    .end()?;
            }
            Format::Svg | Format::Animated => {
                let picture = self.picture(tour, title, detail)?;
                self.out.write_all(picture.as_bytes())?;
            }
        }
        self.out.finish()
    }

    /// Streams a list that is not empty, as text or JSON.
    pub fn many(mut self, entries: impl Iterator<Item = Outcome<Entry>>) -> Outcome {
        for (index, entry) in entries.enumerate() {
            let Entry { tour, copy } = entry?;
            self.check_numerals(&tour)?;
            if self.format == Format::Json {
                let mut object = serde_json::json!({ "table": table(&tour), "closed": tour.is_closed() });
                copy.into_iter().for_each(|copy| object["copy"] = copy.into());
                write!(self.out, "{}\n  {object}", if index == 0 { "{\"tours\": [" } else { "," })?;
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

    fn check_numerals(&self, tour: &Tour) -> Outcome {
        if self.numerals == Numerals::Roman && tour.path().len() > MAX_ROMAN_SQUARES {
            refuse!("Roman numerals end at {MAX_ROMAN_SQUARES}, and this tour is longer; choose other numerals");
        }
        Ok(())
    }

    fn picture(&self, tour: &Tour, title: &str, detail: &str) -> Outcome<String> {
        let subtitle = format!("{}{detail}", if tour.is_closed() { "Closed" } else { "Open" });
        let picture = TourPicture::new(tour).title(title).subtitle(subtitle).numerals(self.numerals);
        Ok(if self.format == Format::Animated { picture.animated_svg()? } else { picture.svg()? })
    }
}

pub fn kind(tour: &Tour) -> &'static str {
    if tour.is_closed() { "closed" } else { "open" }
}
