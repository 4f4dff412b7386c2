//! `turanga tour check`, `show` and `double`, which start from a tour that the user names.

use std::io::Write;
use std::path::PathBuf;

use turanga::tour::{Answer, Doubling, Historical, Tour};
use turanga::{Piece, Result};

use super::write::{Entry, StyleArguments, kind};
use crate::commands::named::Named;
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Source {
    /// A grid of visit numbers or a list of squares; - for standard input; or the name rudrata or ratnakara
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// A named piece, a leaper such as 1,4, or a compound such as knight+camel
    #[arg(long, short, default_value = "knight", allow_hyphen_values = true)]
    piece: Piece,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    style: StyleArguments,
}

impl Source {
    /// What `read` makes of the file, or `built_in` of a historical tour, and the title.
    fn load<T>(&self, read: fn(Vec<u8>, &Piece) -> Result<T>, built_in: fn(Answer) -> T) -> Outcome<(T, String)> {
        let (loaded, title) =
            match Named::resolve(&self.file, Historical::named, Historical::all().map(Historical::name))? {
                Named::BuiltIn(known) => {
                    console::note(known.source());
                    (known.tour().with_piece(&self.piece).map(built_in), known.title().to_owned())
                }
                Named::File(text) => (read(text, &self.piece), format!("A {}'s tour", self.piece)),
            };
        Ok((loaded.map_err(|cause| cause.context(self.file.display()))?, title))
    }

    fn tour(&self) -> Outcome<(Tour, String)> {
        let (answer, title) = self.load(Tour::read, |answer| answer)?;
        Ok((answer.map_err(super::no)?, title))
    }
}

pub fn check(source: &Source) -> Outcome {
    let ((answers, _), mut out) = (source.load(Tour::read_all, |answer| vec![answer])?, Output::open(None)?);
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
    let (tour, title) = source.tour()?;
    style.open()?.one(&tour, &title, "")
}

pub fn double(Arguments { source, style }: &Arguments) -> Outcome {
    let ((half, title), writer) = (source.tour()?, style.open()?);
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
