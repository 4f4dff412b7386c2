//! `turanga sweep analyse`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, json};
use turanga::asymptotics::{Approximation, Asymptotics};
use turanga::guess;
use turanga::sweep::Analysis;

use super::folder::open_finished;
use super::latex;
use crate::commands::asymptotics::members;
use crate::console;
use crate::failure::Outcome;
use crate::output::{Output, OutputArguments};
use crate::resources::ResourceArguments;
use crate::table_writer::{Column, FITTED, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
#[command(after_help = "Each row is what `guess` and `asymptotics` find for one sequence: conjectures and estimates.

Example:
  turanga sweep analyse results --output table.tex")]
pub struct Arguments {
    /// A sweep's folder
    dir: PathBuf,

    /// Analyse the finished rows of an unfinished sweep
    #[arg(long)]
    partial: bool,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Aligned columns, with only the digits that the errors allow
    Text,
    /// Comma-separated values, with a header and every error
    Csv,
    /// An array of objects
    Json,
    /// A tabular environment
    Latex,
}

const TEXT_COLUMNS: [(&str, Kind); 10] = [
    ("name", Kind::Label),
    ("terms", Kind::Number),
    ("recurrence", Kind::Figure),
    ("differential", Kind::Figure),
    ("algebraic", Kind::Figure),
    ("rho", Kind::Label),
    ("alpha", Kind::Label),
    ("c", Kind::Label),
    ("method", Kind::Label),
    ("note", Kind::Label),
];

const CSV_COLUMNS: [(&str, Kind); 19] = [
    ("name", Kind::Label),
    ("terms", Kind::Number),
    ("recurrence_order", Kind::Number),
    ("recurrence_degree", Kind::Number),
    ("differential_order", Kind::Number),
    ("differential_degree", Kind::Number),
    ("algebraic_order", Kind::Number),
    ("algebraic_degree", Kind::Number),
    ("rho", Kind::Number),
    ("rho_error", Kind::Number),
    ("rho_exact", Kind::Figure),
    ("alpha", Kind::Number),
    ("alpha_error", Kind::Number),
    ("alpha_exact", Kind::Figure),
    ("period", Kind::Number),
    ("constants", Kind::Figure),
    ("constants_error", Kind::Figure),
    ("method", Kind::Label),
    ("note", Kind::Label),
];

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    let results = open_finished(&arguments.dir, arguments.partial)?;
    let mut out = arguments.output.open()?;
    let rows = arguments.resources.counter().analyse_sweep(&results)?;
    console::hide_progress();
    match format {
        Format::Text => write_table(out, TableFormat::Text, &TEXT_COLUMNS, rows.iter().map(text_cells)),
        Format::Csv => write_table(out, TableFormat::Csv, &CSV_COLUMNS, rows.iter().map(csv_cells)),
        Format::Json => write_json(out, &rows),
        Format::Latex => {
            latex::write_table(&mut out, &rows)?;
            out.finish()
        }
    }
}

fn write_table(
    out: Output,
    format: TableFormat,
    columns: &[(&'static str, Kind)],
    rows: impl Iterator<Item = Vec<String>>,
) -> Outcome {
    let columns = columns.iter().map(|&(name, kind)| Column { name, kind, width: FITTED });
    let mut writer = TableWriter::new(out, format, columns.collect());
    for cells in rows {
        writer.row(0, &Vec::from_iter(cells.iter().map(String::as_str)))?;
    }
    writer.finish()
}

fn text_cells(row: &Analysis) -> Vec<String> {
    let shapes =
        row.equations.map(|shape| shape.map(|[order, degree]| format!("{order},{degree}")).unwrap_or_default());
    let figures = row.asymptotics.as_ref().map(|found| {
        [
            format!("{:.10}", found.rho),
            found.alpha.exact.clone().unwrap_or_else(|| format!("{:.10}", found.alpha)),
            constants(found, |constant| format!("{constant:.10}")),
            found.method.name().into(),
        ]
    });
    [
        &[row.name.clone(), row.terms.to_string()][..],
        &shapes,
        &figures.unwrap_or_default(),
        std::slice::from_ref(&row.note),
    ]
    .concat()
}

fn csv_cells(row: &Analysis) -> Vec<String> {
    let mut cells = vec![row.name.clone(), row.terms.to_string()];
    cells.extend(
        row.equations.iter().flat_map(|shape| shape.map(|pair| pair.map(|n| n.to_string())).unwrap_or_default()),
    );
    if let Some(found) = &row.asymptotics {
        for Approximation { value, error, exact, .. } in [&found.rho, &found.alpha] {
            cells.extend([format!("{value:?}"), format!("{error:?}"), exact.clone().unwrap_or_default()]);
        }
        cells.push(found.constants.len().to_string());
        cells.push(constants(found, |constant| format!("{:?}", constant.value)));
        cells.push(constants(found, |constant| format!("{:?}", constant.error)));
        cells.push(found.method.name().into());
    }
    cells.resize(CSV_COLUMNS.len() - 1, String::new());
    cells.push(row.note.clone());
    cells
}

fn constants(found: &Asymptotics, write: impl Fn(&Approximation) -> String) -> String {
    Vec::from_iter(found.constants.iter().map(write)).join(" ")
}

fn write_json(mut out: Output, rows: &[Analysis]) -> Outcome {
    out.write_all(b"[")?;
    for (place, row) in rows.iter().enumerate() {
        let mut object = Map::from_iter([("name".into(), json!(row.name)), ("terms".into(), json!(row.terms))]);
        for (kind, shape) in guess::Kind::ALL.into_iter().zip(row.equations) {
            let shape = shape.map(|[order, degree]| json!({"order": order, "degree": degree}));
            object.insert(kind.name().into(), shape.unwrap_or_default());
        }
        object.extend(members(row.asymptotics.as_ref()));
        object.insert("note".into(), json!(Some(&row.note).filter(|note| !note.is_empty())));
        out.write_all(if place == 0 { b"\n  " } else { b",\n  " })?;
        serde_json::to_writer(&mut out, &object)?;
    }
    out.write_all(b"\n]\n")?;
    out.finish()
}
