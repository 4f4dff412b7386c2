//! `turanga sweep export`.

use std::collections::HashSet;
use std::path::{Path, PathBuf, is_separator};

use turanga::sweep::{Results, Sequence};
use turanga::{Job, Wrap};

use super::folder::{create_folder, open_finished};
use crate::bfile::{Index, OFFSET_WITHOUT_BFILE, outer_sides};
use crate::failure::{Outcome, refuse};
use crate::output::{Output, OutputArguments};
use crate::rows::{Widths, write_row};
use crate::table_writer::{Column, FITTED, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
#[command(after_help = "With --format bfile or data, --output may name a folder, which gets a file for each sequence.")]
pub struct Arguments {
    /// A sweep's folder
    dir: PathBuf,

    /// Export the finished rows of an unfinished sweep
    #[arg(long)]
    partial: bool,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of each b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

/// A column that says which job a row belongs to.
struct Label {
    name: &'static str,
    cell: fn(&Job) -> String,
    /// It is shown only if some job needs it.
    is_needed: fn(&Job) -> bool,
}

const LABELS: [Label; 9] = [
    Label { name: "board", cell: |job| job.board.clone(), is_needed: |_| true },
    Label {
        name: "where",
        cell: |job| job.problem.condition().map_or("none".into(), ToString::to_string),
        is_needed: |job| job.problem.condition().is_some(),
    },
    Label {
        name: "wrap",
        cell: |job| job.problem.wrap().to_string(),
        is_needed: |job| job.problem.wrap() != Wrap::None,
    },
    Label { name: "name", cell: |job| job.name.clone().unwrap_or_default(), is_needed: |job| job.name.is_some() },
    Label { name: "piece", cell: Job::piece, is_needed: |_| true },
    Label { name: "start", cell: |job| job.problem.start().to_string(), is_needed: |_| true },
    Label { name: "end", cell: |job| job.problem.end().to_string(), is_needed: |_| true },
    Label {
        name: "mod",
        cell: |job| job.problem.modulus().map_or("exact".into(), ToString::to_string),
        is_needed: |job| job.problem.modulus().is_some(),
    },
    Label {
        name: "cumulative",
        cell: |job| job.problem.is_cumulative().to_string(),
        is_needed: |job| job.problem.is_cumulative() && !job.is_any_length(),
    },
];

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    let results = open_finished(&arguments.dir, arguments.partial)?;
    match format {
        _ if arguments.offset.is_some() && format != TableFormat::Bfile => refuse!("{OFFSET_WITHOUT_BFILE}"),
        _ if format.is_sequence() => {
            write_sequences(&results, arguments.output.output.as_deref(), format, arguments.offset)
        }
        _ => write_table(&results, format, arguments.output.open()?),
    }
}

fn write_table(results: &Results, format: TableFormat, out: Output) -> Outcome {
    let spec = results.spec();
    let labels: Vec<_> = LABELS.iter().filter(|label| spec.variants().any(|job| (label.is_needed)(&job))).collect();
    let label_columns = labels.iter().map(|label| Column { name: label.name, kind: Kind::Label, width: FITTED });
    let columns = label_columns.chain(Widths::FITTED.columns(spec.has_probability()));
    let mut writer = TableWriter::new(out, format, columns.collect());
    for job in spec.jobs() {
        let job = job?;
        let names = Vec::from_iter(labels.iter().map(|label| (label.cell)(&job)));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        for row in results.rows(&job) {
            write_row(&mut writer, 0, &names, &row?)?;
        }
    }
    writer.finish()
}

fn write_sequences(results: &Results, output: Option<&Path>, format: TableFormat, offset: Option<i64>) -> Outcome {
    let spec = results.spec();
    if spec.has_probability() {
        format.check_probabilities()?;
    }
    let mut sequences = spec.sequences()?;
    let count = sequences.len();
    let is_folder = |path: &&Path| count > 1 || path.is_dir() || path.to_string_lossy().ends_with(is_separator);
    let Some(folder) = output.filter(|&path| path != Path::new("-")).filter(is_folder) else {
        if count > 1 {
            refuse!("the sweep has {count} sequences, and a file holds one; name a folder for them with --output");
        }
        return sequences
            .try_for_each(|sequence| write_sequence(&sequence?, results, format, offset, Output::open(output)?));
    };
    create_folder(folder)?;
    let mut taken = HashSet::new();
    for sequence in sequences {
        let sequence = sequence?;
        write_sequence(
            &sequence,
            results,
            format,
            offset,
            Output::open(Some(&folder.join(file_name(&sequence, format, &mut taken))))?,
        )?;
    }
    Ok(())
}

fn write_sequence(
    sequence: &Sequence,
    results: &Results,
    format: TableFormat,
    offset: Option<i64>,
    out: Output,
) -> Outcome {
    let mut writer = TableWriter::new(out, format, vec![Column { name: "count", kind: Kind::Count, width: FITTED }]);
    let sizes = sequence.jobs.iter().map(|job| outer_sides(job.problem.board()));
    let index = Index::choose(format, offset, sizes.clone(), sequence.by_steps)?;
    let mut written = 0;
    for (job, size) in sequence.jobs.iter().zip(sizes) {
        for row in results.rows(job) {
            let row = row?;
            writer.row(index.of(size, row.steps().unwrap_or(0), written), &[row.count.digits()])?;
            written += 1;
        }
    }
    writer.finish()
}

/// A name that is safe on any system, and unlike those `taken` even where case does not count.
fn file_name(sequence: &Sequence, format: TableFormat, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 150;
    let is_named = sequence.jobs[0].name.is_some();
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "+-,".contains(c) || is_named && c.is_alphanumeric();
    let words = Vec::from_iter(sequence.name.split(|c| !is_kept(c)).filter(|word| !word.is_empty())).join("_");
    let mut stem = if is_named { words } else { words.to_lowercase() };
    // The OEIS wants the b-file of A123456 to be b123456.txt.
    let is_entry = |number: &&str| number.len() == 6 && number.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(number) = stem.strip_prefix('A').filter(is_entry)
        && format == TableFormat::Bfile
    {
        stem = format!("b{number}");
    }
    while stem.len() > LONGEST {
        stem.pop();
    }
    if stem.is_empty() || taken.contains(&stem.to_lowercase()) {
        stem += &format!("~{}", taken.len());
    }
    taken.insert(stem.to_lowercase());
    stem + ".txt"
}
