//! `turanga tour check`, `show` and `double`, which start from a tour that the user names.

use std::io::Write;
use std::path::PathBuf;

use turanga::Piece;
use turanga::tour::{Answer, Doubling};

use super::write::{Entry, StyleArguments, kind};
use crate::commands::named::GivenTours;
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Source {
    /// A grid of visit numbers or a list of squares; - for standard input; or the name rudrata or ratnakara
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// The piece: a name such as king or zebra, a leaper such as 1,4, or a union such as knight+camel
    #[arg(long, short, default_value = "knight", allow_hyphen_values = true)]
    piece: Piece,

    /// The grid's symbol for a hole, such as 0; every other cell is a square [default: #, -, X, a few 0s and the like]
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    hole: Option<String>,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    style: StyleArguments,
}

impl Source {
    fn load(&self) -> Outcome<GivenTours<'_>> {
        let given = GivenTours::read(&self.file, &self.piece, self.hole.as_deref())?;
        if let Some(known) = given.built_in {
            console::note(known.source());
        }
        Ok(given)
    }

    /// The verdict on the only tour, and a title for its picture.
    fn answer(&self) -> Outcome<(Answer, String)> {
        let given = self.load()?;
        let title = given.built_in.map_or_else(|| format!("A {}'s tour", self.piece), |known| known.title().to_owned());
        Ok((given.only()?, title))
    }
}

pub fn check(source: &Source) -> Outcome {
    let answers = source.load()?.answers;
    let mut out = Output::open(None)?;
    if let [Err(reason)] = &answers[..] {
        return Err(super::no(reason.clone()));
    }
    // A lost last row can leave a tour of a smaller board, and an unfinished one with zeros a tour with holes.
    let mut boards: Vec<_> = answers.iter().flatten().map(|tour| (tour.size(), tour.path().len())).collect();
    boards.dedup();
    for ((rows, columns), squares) in boards {
        let holes = Some(rows * columns - squares).filter(|&holes| holes > 0);
        let holes = holes.map(|holes| format!(", with {}", counted(holes, "hole", "holes"))).unwrap_or_default();
        console::note(&format!("the board is {rows}x{columns}{holes}"));
    }
    for answer in &answers {
        match answer {
            Ok(tour) => writeln!(out, "{}", kind(tour))?,
            Err(reason) => writeln!(out, "no: {reason}")?,
        }
    }
    out.finish()?;
    match answers.iter().filter(|answer| answer.is_err()).count() {
        0 => Ok(()),
        faulty => {
            Err(Failure::No(format!("of the {}, {}", answers.len(), counted(faulty, "is not a tour", "are not tours"))))
        }
    }
}

pub fn show(Arguments { source, style }: &Arguments) -> Outcome {
    let (answer, title) = source.answer()?;
    let writer = style.open()?;
    match answer {
        Ok(tour) => writer.one(&tour, &title, ""),
        Err(fault) => {
            if writer.draws() {
                writer.faulty(&fault, &format!("Not a {}'s tour", source.piece))?;
            }
            Err(super::no(fault))
        }
    }
}

pub fn double(Arguments { source, style }: &Arguments) -> Outcome {
    let (answer, title) = source.answer()?;
    let half = answer.map_err(super::no)?;
    let writer = style.open()?;
    let doublings = half.doublings()?;
    let Some(best) = doublings.iter().min_by_key(|doubling| !doubling.tour().is_closed()) else {
        return Err(Failure::No("no move joins an end of the tour to a shifted, turned or mirrored copy".into()));
    };
    if !writer.draws() {
        let entry = |doubling: &Doubling| Entry { tour: doubling.tour().clone(), copy: Some(doubling.to_string()) };
        return writer.many(doublings.iter().map(entry).map(Ok));
    }
    if doublings.len() > 1 {
        console::note(&format!("there are {} ways, and the picture shows {best}", doublings.len()));
    }
    writer.one(best.tour(), &format!("{title}, doubled"), &format!(", with {best}"))
}
