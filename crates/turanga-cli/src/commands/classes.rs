//! `turanga classes`.

use std::io::Write;

use turanga::draw::{ClassesPicture, class_colour};
use turanga::text::latex_matrix;
use turanga::{Classes, Tally};

use super::grid::{Grid, JsonArray, JsonObject};
use crate::arguments::WalkArguments;
use crate::console;
use crate::failure::Outcome;
use crate::output::{Output, OutputArguments};
use crate::resources::ResourceArguments;

/// With more classes than these, the matrix is given by its non-zero entries.
const MAX_DENSE_IN_TEXT: usize = 40;
const MAX_DENSE_IN_JSON: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga classes --board 5
  turanga classes --board 5 --format latex
  turanga classes --board 8 --start a1 --output classes.svg")]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The degrees, the classes, the matrix and the graph
    Text,
    /// The degrees, the classes and the matrix, as one object
    Json,
    /// The graph, for Graphviz
    Dot,
    /// The classes on the board, beside the graph
    Svg,
    /// That picture in pixels
    Png,
    /// The matrix, as a displayed formula
    Latex,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let job = arguments.walks.request(|walks| walks)?.only()?;
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    let classes = &arguments.resources.counter().classes(&job.problem)?;
    console::hide_progress();
    let report = Report { classes, title: job.title() };
    let picture = ClassesPicture::new(classes).title(&report.title);
    match format {
        Format::Text => report.write_text(&mut out)?,
        Format::Json => report.write_json(&mut out)?,
        Format::Dot => write!(out, "{}", picture.dot())?,
        Format::Svg => out.write_all(picture.svg()?.as_bytes())?,
        Format::Png => out.write_all(&picture.png()?)?,
        Format::Latex => out.write_all(latex_matrix(classes)?.as_bytes())?,
    }
    out.finish()
}

struct Report<'a> {
    classes: &'a Classes,
    title: String,
}

impl Report<'_> {
    fn by_class<T>(&self, value: impl Fn(usize) -> T) -> Grid<impl Fn(usize, usize) -> Option<T>> {
        let cell = move |row, column| self.classes.class_at(row as u64, column as u64).map(&value);
        let (rows, columns) = self.classes.board_size();
        Grid { rows, columns, cell }
    }

    fn matrix(&self) -> Grid<impl Fn(usize, usize) -> Option<u64>> {
        let size = self.classes.sizes().len();
        let transitions = self.classes.transitions();
        let cell = |to, from| {
            let found = transitions.binary_search_by_key(&(from, to), |entry| (entry.from, entry.to));
            Some(found.map_or(0, |index| transitions[index].moves))
        };
        Grid { rows: size, columns: size, cell }
    }

    fn formula(&self) -> String {
        match self.classes.tally() {
            Tally::Entry(class) => format!("entry {class} of A^T x"),
            Tally::Trace => "the trace of A^T".into(),
            Tally::Ends => "the row of ends times A^T x".into(),
            Tally::Outside => "the row of ends times A^(T-1) x".into(),
            _ => "the sum of A^T x".into(),
        }
    }

    /// Whether the grids are not simply the rows and columns of a board.
    fn is_placed(&self) -> bool {
        self.classes.corners()[0].as_slice() != [0, 0]
    }

    fn has_ends(&self) -> bool {
        matches!(self.classes.tally(), Tally::Ends | Tally::Outside)
    }

    fn write_text(&self, out: &mut Output) -> Outcome {
        let Self { classes, title } = self;
        let list = |values: &[u64], between| values.iter().map(u64::to_string).collect::<Vec<_>>().join(between);
        let count = classes.sizes().len();
        writeln!(out, "{title}: {count} {}", if count == 1 { "class" } else { "classes" })?;
        if self.is_placed() {
            let [first, last] = classes.corners();
            writeln!(out, "The grids run from {first} to {last}, with the last coordinate along each row.")?;
        }
        writeln!(out, "\nDegrees")?;
        self.by_class(|class| classes.degrees()[class]).write_text(out, "  ", |_| None)?;
        writeln!(out, "\nClasses")?;
        self.by_class(|class| class).write_text(out, "  ", |&class| Some(class_colour(class)))?;
        writeln!(out, "\nSizes\n  {}", list(classes.sizes(), " "))?;
        if self.has_ends() {
            writeln!(out, "\nEnds\n  {}", list(classes.ends(), " "))?;
        }

        writeln!(out, "\nMatrix A: row i, column j holds the moves from one square of class j into class i")?;
        if count <= MAX_DENSE_IN_TEXT {
            self.matrix().write_text(out, "  ", |_| None)?;
            writeln!(out, "\nGraph: class -> class (moves)")?;
            for edges in classes.transitions().chunk_by(|a, b| a.from == b.from) {
                let targets: Vec<_> = edges.iter().map(|edge| format!("{} ({})", edge.to, edge.moves)).collect();
                writeln!(out, "  {} -> {}", edges[0].from, targets.join(", "))?;
            }
        } else {
            writeln!(out, "In sparse form, as i j moves; each line is also an edge of the graph, from j to i")?;
            classes
                .transitions()
                .iter()
                .try_for_each(|edge| writeln!(out, "  {} {} {}", edge.to, edge.from, edge.moves))?;
        }

        write!(out, "\nThe count of walks of T steps is {}, with T the power (not a transpose)", self.formula())?;
        match classes.starts() {
            _ if classes.tally() == Tally::Trace => writeln!(out, ".")?,
            [1, rest @ ..] if count > MAX_DENSE_IN_TEXT && rest.iter().all(|&starts| starts == 0) => {
                writeln!(out, " and x the column (1, 0, ..., 0).")?;
            }
            starts => writeln!(out, " and x the column ({}).", list(starts, ", "))?,
        }
        if classes.tally() != Tally::Trace {
            writeln!(out, "Multiplying by x as a row, from the left, gives wrong counts.")?;
        }
        Ok(())
    }

    fn write_json(&self, out: &mut Output) -> Outcome {
        let classes = self.classes;
        let object = (JsonObject::new(out).member("degrees", self.by_class(|class| classes.degrees()[class]))?)
            .member("colours", self.by_class(|class| class))?
            .member("sizes", classes.sizes())?;
        let object = if classes.sizes().len() <= MAX_DENSE_IN_JSON {
            object.member("matrix_form", "dense")?.member("matrix", self.matrix())?
        } else {
            let entries = JsonArray(|| classes.transitions().iter().map(|edge| (edge.to, edge.from, edge.moves)));
            object.member("matrix_form", "sparse")?.member("matrix", entries)?
        };
        let count = format!("{}, where A is the matrix, T the power and x the column of starts", self.formula());
        let mut object = object.member("starts", classes.starts())?;
        if self.has_ends() {
            object = object.member("ends", classes.ends())?;
        }
        if self.is_placed() {
            object = object.member("corners", classes.corners().map(|corner| corner.as_slice().to_vec()))?;
        }
        object.member("count", count)?.end()
    }
}
