//! Charts of a sweep's results.

use std::collections::{BTreeMap, HashMap};

use turanga_core::{Result, StepsRule};
use turanga_draw::{Axis, Chart, Sample, Series};

use crate::{Job, Results, Spec};

/// Beyond these a chart gets no clearer, so it shows an even selection.
const MAX_SERIES: usize = 40;
const MAX_SAMPLES: usize = 400;

/// The growth per step against the size of the board.
pub fn growth_chart(spec: &Spec, results: &Results) -> Result<Chart> {
    let families = families(spec);
    let variants = exact_variants(spec)?;
    let (mut series, total) = (Vec::new(), variants.len() * families.len());
    for index in spread(total, MAX_SERIES) {
        let (variant, (family, boards)) = (variants[index / families.len()], &families[index % families.len()]);
        let mut line = Series::default();
        for &(board, side) in spread(boards.len(), MAX_SAMPLES).map(|index| &boards[index]) {
            let job = spec.job_at(board, variant)?;
            line.name = format!("{family} {}", job.variant());
            line.samples.extend(growth(&job, results)?.map(|growth| sample(side as f64, growth)));
        }
        series.push(line);
    }
    let subtitle = "Estimated from each board's last counts: (c(t) / c(s))^(1/(t-s)), with t-s even.";
    Ok(chart("Growth against board size", subtitle, ["n", "Growth per step"], series, total))
}

/// The counts against the steps: a line for each job, or across the boards if each has one row.
pub fn counts_chart(spec: &Spec, results: &Results) -> Result<Chart> {
    let (variants, boards) = (exact_variants(spec)?, spec.boards().len());
    let across_boards = spec.has_one_row_per_job()? && !matches!(spec.steps(), StepsRule::Fixed(_));
    let lines_per_variant = if across_boards { 1 } else { boards };
    let (mut series, total) = (Vec::new(), variants.len() * lines_per_variant);
    for index in spread(total, MAX_SERIES) {
        let (variant, board) = (variants[index / lines_per_variant], index % lines_per_variant);
        let job = spec.job_at(board, variant)?;
        series.push(if across_boards {
            let each = spread(boards, MAX_SAMPLES).map(|board| counts(&spec.job_at(board, variant)?, results));
            Series { name: job.variant(), samples: each.collect::<Result<Vec<_>>>()?.concat() }
        } else {
            Series { name: format!("{} {}", job.board, job.variant()), samples: counts(&job, results)? }
        });
    }
    Ok(chart("Counts against steps", "Counts of zero are left out.", ["Steps", "log10 of the count"], series, total))
}

fn chart(title: &str, subtitle: &str, labels: [&str; 2], mut series: Vec<Series>, total: usize) -> Chart {
    series.retain(|line| !line.samples.is_empty());
    let shown = if series.len() < total { format!(" Showing {} of {total} lines.", series.len()) } else { "".into() };
    let [x, y] = labels.map(|label| Axis { label: label.into(), ..Axis::default() });
    Chart { title: title.into(), subtitle: format!("{subtitle}{shown}"), x, y, series, marker: None }
}

/// A residue says nothing about the size of its count.
fn exact_variants(spec: &Spec) -> Result<Vec<usize>> {
    let exact = |variant| spec.job_at(0, variant).map(|job| job.problem.modulus().is_none().then_some(variant));
    (0..spec.variant_count()).filter_map(|variant| exact(variant).transpose()).collect()
}

/// A name such as `nxn` or `4xn`, and the index and the n of each board that it covers.
type Family = (String, Vec<(usize, u64)>);

/// Puts each rectangle in the largest family that it fits, and each mask in one of its own.
fn families(spec: &Spec) -> Vec<Family> {
    let candidates = spec.boards().iter().map(|(label, board)| match board.size() {
        None => Vec::new(),
        Some((rows, columns)) if label.starts_with('@') => vec![(label.clone(), rows.max(columns))],
        Some((rows, columns)) => {
            let square = (rows == columns).then(|| ("nxn".to_owned(), rows));
            [(format!("nx{columns}"), rows), (format!("{rows}xn"), columns)].into_iter().chain(square).collect()
        }
    });
    let mut sizes = HashMap::<String, usize>::new();
    for (name, _) in candidates.clone().flatten() {
        *sizes.entry(name).or_default() += 1;
    }
    let mut families = BTreeMap::<String, Vec<_>>::new();
    for (board, candidates) in candidates.enumerate() {
        if let Some((name, side)) = candidates.into_iter().max_by_key(|(name, _)| sizes[name]) {
            families.entry(name).or_default().push((board, side));
        }
    }
    let mut families = Vec::from_iter(families);
    families.sort_by_key(|(_, boards)| boards[0]);
    families
}

/// Compares steps of one parity, since most pieces change colour and their counts alternate.
fn growth(job: &Job, results: &Results) -> Result<Option<f64>> {
    let (mut last_of_parity, mut growth) = ([(0, 0.0); 2], None);
    for row in results.rows(job) {
        let (steps, row) = row?;
        let Some(size) = log10(&row.count).filter(|_| steps > 0) else { continue };
        let (earlier, earlier_size) = std::mem::replace(&mut last_of_parity[(steps % 2) as usize], (steps, size));
        growth = Some(10f64.powf((size - earlier_size) / (steps - earlier) as f64));
    }
    Ok(growth)
}

fn counts(job: &Job, results: &Results) -> Result<Vec<Sample>> {
    let (mut samples, mut stride) = (Vec::new(), 1);
    let nonzero =
        results.rows(job).filter_map(|row| row.map(|(steps, row)| Some((steps, log10(&row.count)?))).transpose());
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
