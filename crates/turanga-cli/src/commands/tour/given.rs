//! `turanga tour check`, `show` and `double`, which start from a tour that the user names.

use std::io::Write;
use std::path::PathBuf;

use turanga::Piece;
use turanga::tour::{Doubling, Historical, Tour};

use super::write::{Entry, StyleArguments, kind};
use crate::commands::named::Named;
use crate::console;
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
    /// The tour and its title. A file goes before a built-in tour of the same name.
    fn load(&self) -> Outcome<(Tour, String)> {
        let (answer, title) =
            match Named::resolve(&self.file, Historical::named, Historical::all().map(Historical::name))? {
                Named::BuiltIn(known) => {
                    console::note(known.source());
                    (known.tour().with_piece(&self.piece), known.title().to_owned())
                }
                Named::File(text) => (Tour::read(text, &self.piece), format!("A {}'s tour", self.piece)),
            };
        Ok((answer.map_err(|cause| cause.context(self.file.display()))?.map_err(super::no)?, title))
    }
}

pub fn check(source: &Source) -> Outcome {
    let (tour, _) = source.load()?;
    let ((rows, columns), mut out) = (tour.size(), Output::open(None)?);
    // A lost last row can leave a tour of a smaller board.
    console::note(&format!("the board is {rows}x{columns}"));
    writeln!(out, "{}", kind(&tour))?;
    out.finish()
}

pub fn show(Arguments { source, style }: &Arguments) -> Outcome {
    let (tour, title) = source.load()?;
    style.open()?.one(&tour, &title, "")
}

pub fn double(Arguments { source, style }: &Arguments) -> Outcome {
    let ((half, title), writer) = (source.load()?, style.open()?);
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
