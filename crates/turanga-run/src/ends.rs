//! A row for each end, all from one run.

use std::ops::Range;

use num_bigint::BigUint;
use turanga_core::text::quantity;
use turanga_core::{Coordinates, Facts, Problem, Result, StepsRule, bail};

use crate::legal::LegalWalk;
use crate::{Probability, Question, Row, Runner};

/// The most counts that are read out: an end's at each step that its rows need.
const MAX_PROBES: u64 = 1 << 24;

/// The walks that end on one square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndRow {
    end: Coordinates,
    steps: Option<u64>,
    pub(crate) row: Row,
}

impl EndRow {
    /// The square.
    pub fn end(&self) -> Coordinates {
        self.end
    }

    /// The walks' length. It is `None` if they have any length, or if they were to be shortest and there are none.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// Their number, or its residue if the problem has a modulus.
    pub fn count(&self) -> &BigUint {
        self.row.count()
    }

    /// Their probability, if the problem asks for it.
    pub fn probability(&self) -> Option<&Probability> {
        self.row.probability()
    }
}

/// A row that is yet to be counted: the sum of an end's counts at some steps.
struct Wanted {
    end: usize,
    steps: Option<u64>,
    summed: Range<u64>,
}

impl Runner {
    /// The rows of each of a problem's ends, by x first and then by steps.
    pub fn each_end(&self, problem: &Problem, rule: &StepsRule) -> Result<Vec<EndRow>> {
        let ends = Facts(problem).model().ends()?;
        let problem = &if *rule == StepsRule::Any { Facts(problem).any_length()?.0 } else { problem.clone() };
        let model = Facts(problem).model();
        let of_length = |end, steps: u64, is_cumulative| Wanted {
            end,
            steps: Some(steps),
            summed: if is_cumulative { 0 } else { steps }..steps.saturating_add(1),
        };
        let wanted = match rule.for_board(problem.board())? {
            Some(steps) => {
                check_probes((ends.len() as u64).saturating_mul(steps.max_len()))?;
                Vec::from_iter(
                    (0..ends.len())
                        .flat_map(|end| steps.iter().map(move |steps| of_length(end, steps, problem.is_cumulative()))),
                )
            }
            None if *rule == StepsRule::Any => {
                Vec::from_iter((0..ends.len()).map(|end| Wanted { end, steps: None, summed: model.levels(ends[end]) }))
            }
            None => {
                let distances = model.distances(&ends, self.memory_limit())?.into_iter().enumerate();
                Vec::from_iter(distances.map(|(end, steps)| {
                    steps.map_or(Wanted { end, steps, summed: 0..0 }, |steps| of_length(end, steps, false))
                }))
            }
        };

        // A cumulative row goes on from the one before, so that each count is read out once.
        let (mut probes, mut last_probes, past_horizon) =
            (Vec::new(), Vec::new(), model.steps_to_run(u64::MAX - 1) + 1);
        for rows in wanted.chunk_by(|a, b| a.end == b.end) {
            let mut done = 0;
            for Wanted { end, summed, .. } in rows {
                let steps = summed.start.max(done)..summed.end.min(past_horizon);
                check_probes(steps.end.saturating_sub(steps.start).saturating_add(probes.len() as u64))?;
                probes.extend(steps.map(|step| (step, ends[*end])));
                last_probes.push(probes.len());
                done = summed.end;
            }
        }
        let mut by_step = probes.clone();
        by_step.sort_unstable();
        let mut counts =
            if probes.is_empty() { Vec::new() } else { self.probe(problem, &Question::Probes(by_step[..].into()))? };

        let (mut rows, mut first) = (Vec::<EndRow>::with_capacity(wanted.len()), 0);
        for (Wanted { end, steps, summed }, last) in wanted.into_iter().zip(last_probes) {
            let end = model.coordinates(ends[end]);
            let before = rows.last().filter(|row| row.end == end && summed.start == 0).map(|row| row.count().clone());
            let places = probes[first..last].iter().filter_map(|probe| by_step.binary_search(probe).ok());
            let count = places.map(|place| std::mem::take(&mut counts[place])).chain(before).sum();
            let count = problem.modulus().iter().fold(count, |count: BigUint, &modulus| count % modulus);
            rows.push(EndRow { end, steps, row: Row::new(problem, steps.unwrap_or(0), count) });
            first = last;
        }
        if LegalWalk::serves(problem) {
            self.add_legal(problem, &mut rows)?;
        }
        Ok(rows)
    }
}

fn check_probes(probes: u64) -> Result<()> {
    if probes > MAX_PROBES {
        bail!(
            TooLarge,
            "the ends times the steps make over {} counts; ask for fewer of either",
            quantity(MAX_PROBES as f64)
        );
    }
    Ok(())
}
