//! A row for each end. One run counts as many ends as the memory holds.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use turanga_core::lattice::Vector;
use turanga_core::text::quantity;
use turanga_core::{Facts, Job, Problem, Result, StepsRule, bail};

use crate::legal::{LegalWalk, Reading};
use crate::plan::check_memory;
use crate::{Estimate, Plan, Question, Row, Runner, with_steps};

/// The most counts that are read out: an end's at each step that its rows need.
const MAX_PROBES: u64 = 1 << 24;
/// From the lists that plan its read-out to its row. The planner adds its residues.
const BYTES_PER_PROBE: f64 = 400.0;
/// Of the limit on memory, for the ends and one batch of them. The engines take the rest.
const MEMORY_SHARE: f64 = 0.5;

/// The rows of each of a job's ends, by x first and then by steps. It ends after an error.
pub struct EndRows {
    runner: Runner,
    job: Job,
    ends: Vec<Vector>,
    ends_per_batch: usize,
    estimate: Estimate,
    /// How many ends have had their rows made.
    done: usize,
    /// The only batch, if one holds every end.
    planned: Option<Batch>,
    ready: std::vec::IntoIter<Row<Option<u64>>>,
}

/// Some consecutive ends, planned.
struct Batch {
    wanted: Vec<Wanted>,
    /// Sorted.
    probes: Arc<[(u64, Vector)]>,
    /// `None` if there are no probes.
    plan: Option<Plan>,
}

/// A row that is yet to be counted.
struct Wanted {
    end: Vector,
    steps: Option<u64>,
    /// The steps at which the end's counts are added up.
    summed: Range<u64>,
    /// Whether the row before is added too, so that a cumulative table reads each count out once.
    goes_on: bool,
}

impl Runner {
    /// The [`EndRows`] of a problem, all together.
    pub fn each_end(&self, problem: &Problem, rule: &StepsRule) -> Result<Vec<Row<Option<u64>>>> {
        EndRows::new(self, Job::new(String::new(), problem.clone(), rule)?)?.collect()
    }
}

impl EndRows {
    /// Plans every batch, so that a job past a limit is refused before its first row.
    pub fn new(runner: &Runner, job: Job) -> Result<Self> {
        if LegalWalk::serves(&job.problem) && runner.settings().checkpoint.is_some() {
            bail!(
                InvalidInput(Folder),
                "the probabilities of a legal walk to each end are not saved; drop the checkpoint, or ask for one end"
            );
        }
        let ends = Facts(&job.problem).model().ends()?;
        let probes_per_end = ends.first().map_or(1, |&end| probes_per_end(&job, end));
        if probes_per_end.saturating_mul(ends.len() as u64) > MAX_PROBES {
            let most = quantity(MAX_PROBES as f64);
            bail!(TooLarge, "the ends times the steps make over {most} counts; ask for fewer of either");
        }
        let list_bytes = size_of_val(&ends[..]) as f64;
        let bytes_per_end = probes_per_end as f64 * BYTES_PER_PROBE;
        // Smaller batches than this would be too many.
        let least_batch_bytes = bytes_per_end.max(list_bytes / 4.0);
        check_memory(runner.settings(), "a row for each end", (list_bytes + least_batch_bytes) / MEMORY_SHARE)?;
        let batch_bytes = MEMORY_SHARE * runner.settings().memory_limit() - list_bytes;
        let mut rows = Self {
            runner: runner.clone(),
            job,
            ends,
            ends_per_batch: ((batch_bytes / bytes_per_end) as usize).max(1),
            estimate: Estimate::default(),
            done: 0,
            planned: None,
            ready: Default::default(),
        };
        for first in (0..rows.ends.len()).step_by(rows.ends_per_batch) {
            let batch = rows.plan(first)?;
            rows.estimate += batch.plan.as_ref().map(Plan::estimate).unwrap_or_default();
            rows.planned = (rows.ends.len() <= rows.ends_per_batch).then_some(batch);
        }
        Ok(rows)
    }

    /// That of all the batches.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    fn plan(&self, first: usize) -> Result<Batch> {
        let wanted = self.wanted(&self.ends[first..self.ends.len().min(first + self.ends_per_batch)])?;
        let mut probes = Vec::from_iter(wanted.iter().flat_map(|row| row.summed.clone().map(|step| (step, row.end))));
        probes.sort_unstable();
        let probes = Arc::<[_]>::from(probes);
        let plan = (!probes.is_empty()).then(|| self.runner.plan(&self.job.problem, &Question::Probes(probes.clone())));
        Ok(Batch { wanted, plan: plan.transpose()?, probes })
    }

    fn wanted(&self, ends: &[Vector]) -> Result<Vec<Wanted>> {
        let model = Facts(&self.job.problem).model();
        let past_horizon = past_horizon(&self.job);
        let goes_on = self.job.problem.is_cumulative() && self.job.steps.is_some() && !self.job.is_any_length();
        let mut wanted = Vec::new();
        let mut add = |end, steps, summed: Range<u64>| {
            let goes_on = goes_on && summed.start > 0;
            wanted.push(Wanted { end, steps, summed: summed.start..summed.end.min(past_horizon), goes_on });
        };
        match &self.job.steps {
            Some(_) if self.job.is_any_length() => ends.iter().for_each(|&end| add(end, None, model.levels(end))),
            Some(steps) => {
                for &end in ends {
                    let mut next = 0;
                    for steps in steps.iter() {
                        let first = if goes_on { next } else { steps };
                        next = steps.saturating_add(1);
                        add(end, Some(steps), first..next);
                    }
                }
            }
            None => {
                let task = self.runner.settings().task().beside(size_of_val(&self.ends[..]) as f64);
                for (&end, steps) in ends.iter().zip(model.distances(&task, ends)?) {
                    add(end, steps, steps.map_or(0..0, |steps| steps..steps + 1));
                }
            }
        }
        Ok(wanted)
    }

    fn next_batch(&mut self) -> Result<Vec<Row<Option<u64>>>> {
        let Batch { wanted, probes, plan } = self.planned.take().map_or_else(|| self.plan(self.done), Ok)?;
        let mut counts = plan.map(|plan| self.runner.probe(plan)).transpose()?.unwrap_or_default();
        let problem = &self.job.problem;
        let model = Facts(problem).model();
        let mut rows = Vec::<Row<_>>::with_capacity(wanted.len());
        for Wanted { end, steps, summed, goes_on } in wanted {
            let before = rows.last().filter(|_| goes_on).map(|row| row.count().clone());
            let places = summed.filter_map(|step| probes.binary_search(&(step, end)).ok());
            let mut count: BigUint = places.map(|place| std::mem::take(&mut counts[place])).chain(before).sum();
            if let Some(modulus) = problem.modulus() {
                count %= modulus;
            }
            let mut row = with_steps(Row::new(problem, steps.unwrap_or(0), count), steps);
            row.end = Some(model.coordinates(end));
            rows.push(row);
        }
        if LegalWalk::serves(problem) {
            self.runner.install(|| self.add_legal(&mut rows))?;
        }
        Ok(rows)
    }

    /// Gives the rows the probabilities of the legal walk.
    fn add_legal(&self, rows: &mut [Row<Option<u64>>]) -> Result<()> {
        let task = self.runner.settings().task();
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|row| row.steps());
        let last = rows.last().and_then(|row| row.steps()).unwrap_or(0);
        let mut walk = LegalWalk::new(&task, self.runner.settings(), &self.job.problem, last, Reading::BySquare)?;
        for alike in rows.chunk_by_mut(|a, b| a.steps() == b.steps()) {
            walk.advance_squares(&task, alike[0].steps().unwrap_or(0))?;
            for row in alike {
                row.set_probability(walk.probability_at(&row.end()));
            }
        }
        Ok(())
    }
}

impl Iterator for EndRows {
    type Item = Result<Row<Option<u64>>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 && self.done < self.ends.len() {
            // The last batch's list is freed before the next is made.
            self.ready = Default::default();
            match self.next_batch() {
                Ok(rows) => self.ready = rows.into_iter(),
                Err(cause) => {
                    self.done = self.ends.len();
                    return Some(Err(cause));
                }
            }
            self.done += self.ends_per_batch;
        }
        self.ready.next().map(Ok)
    }
}

/// From this step on, no walk stands on an end.
fn past_horizon(job: &Job) -> u64 {
    Facts(&job.problem).model().steps_to_run(u64::MAX - 1) + 1
}

/// The rows of one end, or the counts that they need if those are more. No other end needs more.
fn probes_per_end(job: &Job, end: Vector) -> u64 {
    let probes = match &job.steps {
        None => 1,
        Some(_) if job.is_any_length() => {
            let levels = Facts(&job.problem).model().levels(end);
            levels.end - levels.start
        }
        Some(steps) if job.problem.is_cumulative() => {
            steps.max_len().max(job.last_step().saturating_add(1).min(past_horizon(job)))
        }
        Some(steps) => steps.max_len(),
    };
    probes.max(1)
}
