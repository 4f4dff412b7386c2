//! Charts of a sweep's results.

use turanga_core::{ClassBudget, End, ErrorKind, Facts, Problem, Result, StepsRule, Task};
use turanga_draw::{Axis, Chart, Sample, Scale, Series};
use turanga_run::{Runner, Settings};

use crate::folder::Index;
use crate::spec::Family;
use crate::{Job, Spec};

/// Beyond these a chart gets no clearer, so it shows an even selection.
const MAX_SERIES: usize = 40;
const MAX_SAMPLES: usize = 400;
const MAX_RATES: usize = 60;
/// Past so many orbits a board's rate takes more than seconds: if the moves can be taken back, and if not.
const MAX_ORBITS: [f64; 2] = [6e5, 4e4];

/// The growth rate against the size of the board, and then its gap to the number of moves. Neither is ever empty.
pub fn growth_charts(spec: &Spec, settings: &Settings) -> Result<Vec<Chart>> {
    let runner = Runner::new(settings.clone())?;
    let mut gaps = Vec::new();
    let mut is_complete = true;
    let chart = Chart {
        title: "Growth against board size".into(),
        subtitle: "The limit as the steps grow.".into(),
        x: axis("Side n"),
        y: axis("Growth per step"),
        ..Chart::default()
    };
    // The rate is the same whatever the modulus.
    let variants = Some(exact_variants(spec)?).filter(|exact| !exact.is_empty());
    let variants = variants.unwrap_or_else(|| (0..spec.variant_count()).collect());
    let mut rates = with_lines(chart, spec, &variants, &spec.families(), MAX_RATES, |Job { problem, .. }, n| {
        let Some(side) = n.or(problem.board().sides().and_then(|sides| sides.into_iter().max())) else {
            return Ok(Vec::new());
        };
        let rate = runner.install(|| rate(&settings.task(), problem))?;
        is_complete &= rate.is_some();
        gaps.extend(
            rate.map(|rate| moves(problem) - rate).map(|gap| if gap < 1e-12 * moves(problem) { 0.0 } else { gap }),
        );
        Ok(Vec::from_iter(rate.map(|rate| sample(side as f64, rate))))
    })?;
    if !is_complete {
        rates.subtitle += " The largest boards are left out; `turanga growth` takes them.";
    }
    let mut gap_chart = Chart {
        title: "The gap to the number of moves".into(),
        subtitle: "A slope of -2 is a gap that closes as 1/n^2. A gap of zero is left out.".into(),
        x: Axis { scale: Scale::Log, ..axis("Side n") },
        y: Axis { scale: Scale::Log, ..axis("Moves less growth") },
        ..rates.clone()
    };
    let is_shown = [!rates.series.is_empty(), gaps.iter().any(|&gap| gap > 0.0)];
    gap_chart.series.iter_mut().flat_map(|line| &mut line.samples).zip(gaps).for_each(|(sample, gap)| sample.y = gap);
    Ok([rates, gap_chart].into_iter().zip(is_shown).filter_map(|(chart, is_shown)| is_shown.then_some(chart)).collect())
}

/// `None` for a board that is too large.
fn rate(task: &Task, problem: &Problem) -> Result<Option<f64>> {
    let most = MAX_ORBITS[usize::from(!Facts(problem).model().is_reversible())];
    if !ClassBudget::new(problem).is_ok_and(|budget| budget.orbits <= most) {
        return Ok(None);
    }
    match turanga_analysis::growth(task, problem) {
        Err(cause) if cause.kind() == ErrorKind::TooLarge => Ok(None),
        growth => growth.map(|growth| Some(growth.value())),
    }
}

/// Their total weight. A sliding piece has as many as its best square has.
fn moves(problem: &Problem) -> f64 {
    let model = Facts(problem).model();
    (if model.slides() { model.branching() } else { model.total_weight() }) as f64
}

/// The counts as a share of all walks, against the steps: a line for each job, or for each family if the steps
/// follow the board.
pub fn counts_chart(spec: &Spec, results: &Index) -> Result<Chart> {
    let across_boards = !spec.request(0).has_many_steps()? && !matches!(spec.steps(), StepsRule::Fixed(_));
    let families = if across_boards { spec.families() } else { spec.lone_boards() };
    // With a free end each line falls from 1. Any other may be tiny throughout.
    let is_linear = spec.variants().all(|job| *job.problem.end() == End::Any && !job.problem.is_cumulative());
    let chart = Chart {
        title: "Counts against steps".into(),
        subtitle: "Each is divided by the number of walks that no wall stops. Counts of zero are left out.".into(),
        x: axis("Steps t"),
        y: axis(if is_linear { "Count / moves^t" } else { "log10 of count / moves^t" }),
        ..Chart::default()
    };
    let variants = exact_variants(spec)?;
    with_lines(chart, spec, &variants, &families, MAX_SAMPLES, |job, _| {
        let starts = (Facts(&job.problem).model().starts() as f64).log10();
        let moves = moves(&job.problem).max(1.0).log10();
        let share = |Sample { x, y, .. }| (x, y - starts - x * moves);
        let shares = counts(job, results)?.into_iter().map(share);
        Ok(shares.map(|(x, y)| sample(x, if is_linear { 10f64.powf(y) } else { y })).collect())
    })
}

/// Adds a line for each variant and family, through the `samples` of its jobs.
fn with_lines(
    mut chart: Chart,
    spec: &Spec,
    variants: &[usize],
    families: &[Family],
    most_boards: usize,
    mut samples: impl FnMut(&Job, Option<u64>) -> Result<Vec<Sample>>,
) -> Result<Chart> {
    let lines = variants.len() * families.len();
    for index in spread(lines, MAX_SERIES) {
        let (variant, Family { name, members }) = (variants[index / families.len()], &families[index % families.len()]);
        let mut line = Series { name: format!("{name} {}", spec.job_at(0, variant)?.variant()), samples: Vec::new() };
        for (board, n) in spread(members.len(), most_boards).map(|index| members[index]) {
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

/// Their common logarithms.
fn counts(job: &Job, results: &Index) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    let mut stride = 1;
    let nonzero =
        results.rows(job).filter_map(|row| row.map(|row| row.steps().zip(log10(row.count.digits()))).transpose());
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
