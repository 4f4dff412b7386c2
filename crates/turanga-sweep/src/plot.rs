//! Charts of a sweep's results.

use turanga_core::{Result, StepsRule};
use turanga_draw::{Axis, Chart, Sample, Series};
use turanga_run::DecimalRow;

use crate::folder::Index;
use crate::spec::Family;
use crate::{Job, Spec};

/// Beyond these a chart gets no clearer, so it shows an even selection.
const MAX_SERIES: usize = 40;
const MAX_SAMPLES: usize = 400;

/// The growth per step against the size of the board.
pub fn growth_chart(spec: &Spec, results: &Index) -> Result<Chart> {
    let point = |job: &Job, n: Option<u64>| {
        let side = n.or(job.problem.board().size().map(|(rows, columns)| rows.max(columns)));
        Ok(Vec::from_iter(side.zip(growth(job, results)?).map(|(side, growth)| sample(side as f64, growth))))
    };
    let chart = Chart {
        title: "Growth against board size".into(),
        subtitle: "Estimated from each board's last two counts of one parity.".into(),
        x: axis("Side n"),
        y: axis("Growth per step"),
        ..Chart::default()
    };
    with_lines(chart, spec, &spec.families(), point)
}

/// The counts against the steps: a line for each job, or for each family if the steps follow the board.
pub fn counts_chart(spec: &Spec, results: &Index) -> Result<Chart> {
    let across_boards = spec.has_one_row_per_job()? && !matches!(spec.steps(), StepsRule::Fixed(_));
    let families = if across_boards { spec.families() } else { spec.lone_boards() };
    let chart = Chart {
        title: "Counts against steps".into(),
        subtitle: "Counts of zero are left out.".into(),
        x: axis("Steps"),
        y: axis("log10 of the count"),
        ..Chart::default()
    };
    with_lines(chart, spec, &families, |job, _| counts(job, results))
}

/// Adds a line for each variant and family, through the `samples` of its jobs.
fn with_lines(
    mut chart: Chart,
    spec: &Spec,
    families: &[Family],
    samples: impl Fn(&Job, Option<u64>) -> Result<Vec<Sample>>,
) -> Result<Chart> {
    let variants = exact_variants(spec)?;
    let lines = variants.len() * families.len();
    for index in spread(lines, MAX_SERIES) {
        let (variant, Family { name, members }) = (variants[index / families.len()], &families[index % families.len()]);
        let mut line = Series { name: format!("{name} {}", spec.job_at(0, variant)?.variant()), samples: Vec::new() };
        for (board, n) in spread(members.len(), MAX_SAMPLES).map(|index| members[index]) {
            line.samples.extend(samples(&spec.job_at(board, variant)?, n)?);
        }
        chart.series.extend(Some(line).filter(|line| !line.samples.is_empty()));
    }
    if lines > MAX_SERIES {
        chart.subtitle += &format!(" An even selection of {lines} lines.");
    }
    if variants.len() < spec.variant_count() {
        chart.subtitle += " Counts with a modulus are left out.";
    }
    Ok(chart)
}

fn axis(label: &str) -> Axis {
    Axis { label: label.into(), ..Axis::default() }
}

/// A residue says nothing about the size of its count.
fn exact_variants(spec: &Spec) -> Result<Vec<usize>> {
    let exact = |variant| spec.job_at(0, variant).map(|job| job.problem.modulus().is_none().then_some(variant));
    (0..spec.variant_count()).filter_map(|variant| exact(variant).transpose()).collect()
}

/// Compares steps of one parity, since most pieces change colour and their counts alternate.
fn growth(job: &Job, results: &Index) -> Result<Option<f64>> {
    let (mut last_of_parity, mut growth) = ([(0, 0.0); 2], None);
    for row in results.rows(job) {
        let DecimalRow { steps, count, .. } = row?;
        let Some(size) = log10(&count).filter(|_| steps > 0) else { continue };
        let (earlier, earlier_size) = std::mem::replace(&mut last_of_parity[(steps % 2) as usize], (steps, size));
        growth = Some(10f64.powf((size - earlier_size) / (steps - earlier) as f64));
    }
    Ok(growth)
}

fn counts(job: &Job, results: &Index) -> Result<Vec<Sample>> {
    let (mut samples, mut stride) = (Vec::new(), 1);
    let nonzero = results.rows(job).filter_map(|row| row.map(|row| Some((row.steps, log10(&row.count)?))).transpose());
    for (index, row) in nonzero.enumerate() {
        let (steps, size) = row?;
        if index % stride == 0 {
            samples.push(sample(steps as f64, size));
        }
        if samples.len() > 2 * MAX_SAMPLES {
            (samples, stride) = (samples.into_iter().step_by(2).collect(), 2 * stride);
        }
    }
    Ok(samples)
}

/// Of a count in decimal, which may be far too large for an `f64`. `None` for zero.
fn log10(digits: &str) -> Option<f64> {
    let (head, tail) = digits.split_at_checked(digits.len().min(f64::DIGITS as usize + 2))?;
    head.parse::<f64>().ok().filter(|&head| head > 0.0).map(|head| head.log10() + tail.len() as f64)
}

fn sample(x: f64, y: f64) -> Sample {
    Sample { x, y, spread: None }
}

/// Up to `most` indices below `count`, evenly from the first to the last.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}
