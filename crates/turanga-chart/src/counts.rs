//! The counts against the steps, or against the size of the board.

use std::collections::BTreeMap;

use turanga_core::{BoardList, Listing, Result, StepsRule, bail};
use turanga_draw::{Axis, Sample, Scale};
use turanga_run::{Probability, Row};

use crate::jobs::{Line, MAX_LINES, note_on_selection};
use crate::label::{Label, name_lines, title};
use crate::measure::{Divisor, Measure};
use crate::selection::{Thinned, spread};
use crate::{Chart, Family, Jobs};

/// More points than this make a line no smoother.
const MAX_SAMPLES: usize = 800;

/// A chart that takes its rows one by one, and keeps only a selection of them.
#[derive(Clone, Debug)]
pub struct Counts {
    measure: Measure,
    /// Otherwise it is against the steps.
    is_by_side: bool,
    lines: Vec<Line>,
    /// Of those from which `lines` were selected.
    line_count: usize,
    /// By the place of the board, and the variant.
    jobs: BTreeMap<(usize, usize), Points>,
    /// What the title says after the words that the lines share.
    suffix: String,
    has_zeros: bool,
    has_residues: bool,
}

/// One job's points.
#[derive(Clone, Debug)]
struct Points {
    divisor: Divisor,
    /// By the coordinates of their end, which are empty unless each end has rows of its own.
    ends: Thinned<(Vec<i64>, Thinned<Sample, MAX_SAMPLES>), { 2 * MAX_LINES }>,
}

impl Counts {
    /// A line for each job, or if each has one row, for each family of boards. `None` if no job is exact.
    pub fn new(jobs: Jobs) -> Result<Option<Self>> {
        jobs.check_steps()?;
        let request = jobs.request;
        let variants = jobs.exact_variants()?;
        if variants.is_empty() {
            return Ok(None);
        }
        let first_jobs = variants.iter().map(|&variant| (jobs.job)(0, variant)).collect::<Result<Vec<_>>>()?;
        let measure = Measure::new(request, &first_jobs);

        let is_across_boards =
            request.boards.count() > 1 && request.listing != Listing::EachEnd && !request.has_many_steps()?;
        let families =
            if is_across_boards { Family::all(&request.boards) } else { Family::lone_boards(&request.boards) };
        // Steps that grow with the board serve as the axis, and masks have no side.
        let is_by_side = families.iter().all(Family::has_sides) && !matches!(request.steps, StepsRule::OfSide(_));

        let lines = jobs.lines(&variants, &families, MAX_SAMPLES)?;
        let mut counts = Self::of_lines(measure, is_by_side, lines, variants.len() * families.len());
        for (&(place, variant), points) in &mut counts.jobs {
            points.divisor = measure.divisor(&(jobs.job)(place, variant)?.problem);
        }
        counts.has_residues = variants.len() < jobs.variants;
        match &request.steps {
            StepsRule::Fixed(steps) if is_by_side => counts.suffix += &format!(", t = {steps}"),
            StepsRule::Shortest => counts.suffix += ", shortest routes",
            _ => {}
        }
        if first_jobs[0].problem.is_legal() {
            counts.suffix += ", picking among legal moves";
        }
        Ok(Some(counts))
    }

    /// For one count of anything on each board.
    pub fn of_boards(boards: &BoardList) -> Result<Self> {
        let families = Family::all(boards);
        if !families.iter().all(Family::has_sides) {
            bail!(InvalidInput(Board), "a mask or an unbounded board has no side to chart against; leave it out");
        }
        let line = |family: &Family| Line::new(Label::of_board(&family.name), 0, family, MAX_SAMPLES);
        let lines = spread(families.len(), MAX_LINES).map(|index| line(&families[index])).collect();
        Ok(Self::of_lines(Measure::COUNT, true, lines, families.len()))
    }

    fn of_lines(measure: Measure, is_by_side: bool, lines: Vec<Line>, line_count: usize) -> Self {
        let keys = lines.iter().flat_map(|line| line.members.iter().map(|&(place, _)| (place, line.variant)));
        let jobs = keys.map(|key| (key, Points { divisor: Divisor::default(), ends: Thinned::new() })).collect();
        let suffix = String::new();
        Self { measure, is_by_side, lines, line_count, jobs, suffix, has_zeros: false, has_residues: false }
    }

    /// The jobs that it shows, each as the place of its board and its variant.
    pub fn jobs(&self) -> Vec<(usize, usize)> {
        self.jobs.keys().copied().collect()
    }

    /// Takes the next row of a job. That of a job which it does not show is dropped.
    pub fn add_row(&mut self, job: (usize, usize), row: &Row<Option<u64>>) {
        let log10 = row.probability().map_or_else(|| row.count.log10(), Probability::log10);
        self.add(job, &row.end(), row.steps(), log10);
    }

    /// Takes a row as the common logarithm of its probability, or else of its count. `None` is zero.
    pub fn add(&mut self, job: (usize, usize), end: &[i64], steps: Option<u64>, log10: Option<f64>) {
        let Some(Points { divisor, ends }) = self.jobs.get_mut(&job) else { return };
        let Some(log10) = log10 else {
            self.has_zeros = true;
            return;
        };
        if ends.last_mut().is_none_or(|(last, _)| last != end) {
            ends.push((end.to_vec(), Thinned::new()));
        }
        let (_, samples) = ends.last_mut().expect("this end is the last");
        let steps = steps.unwrap_or(0);
        samples.push(Sample::new(steps as f64, self.measure.height(log10, steps, *divisor)));
    }

    /// `None` if no row was above zero.
    pub fn finish(self) -> Option<Chart> {
        let all = Vec::from_iter(self.lines.iter().flat_map(|line| self.samples_by_end(line)));
        if all.is_empty() {
            return None;
        }
        let (shared, series) = name_lines(spread(all.len(), MAX_LINES).map(|index| all[index].clone()).collect());
        let (against, x_label) = if self.is_by_side { ("board size", "Side n") } else { ("steps", "Steps t") };
        let panel = turanga_draw::Chart {
            title: title(&format!("{} against {against}", self.measure.noun()), &shared) + &self.suffix,
            subtitle: self.subtitle(),
            x: Axis::new(x_label, Scale::Linear),
            y: Axis::new(&self.measure.axis_label(), Scale::Linear),
            series,
            marker: None,
        };
        Some(Chart { panels: vec![panel] })
    }

    /// A line's points. It parts into several if each end has rows of its own.
    fn samples_by_end(&self, line: &Line) -> Vec<(Label, Vec<Sample>)> {
        let mut by_end = BTreeMap::<&[i64], Vec<Sample>>::new();
        for &(place, n) in &line.members {
            let side = n.filter(|_| self.is_by_side).map(|n| n as f64);
            for (end, samples) in self.jobs[&(place, line.variant)].ends.items() {
                let placed = samples.items().iter().map(|sample| Sample::new(side.unwrap_or(sample.x), sample.y));
                by_end.entry(end).or_default().extend(placed);
            }
        }
        by_end.into_iter().map(|(end, samples)| (line.label.clone().ending_at(end), samples)).collect()
    }

    fn subtitle(&self) -> String {
        let further_ends: usize = self.jobs.values().map(|points| points.ends.seen().saturating_sub(1)).sum();
        let mut subtitle = self.measure.note().to_owned();
        if self.has_zeros {
            subtitle += " Zeros are left out.";
        }
        if self.has_residues {
            subtitle += " Counts with a modulus are left out.";
        }
        subtitle + &note_on_selection(self.line_count + further_ends)
    }
}
