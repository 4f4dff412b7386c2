//! The growth rate against the size of the board.

use turanga_core::{ClassBudget, ErrorKind, Facts, Problem, Result, Task};
use turanga_draw::{Axis, Sample, Scale};
use turanga_run::{Runner, Settings};

use crate::jobs::note_on_selection;
use crate::label::{name_lines, title};
use crate::measure::moves;
use crate::{Chart, Family, Jobs};

const MAX_RATES: usize = 60;
/// Past so many orbits a board's rate takes more than seconds: with a symmetric step set, and without.
const MAX_ORBITS: [f64; 2] = [6e5, 4e4];
/// A smaller gap, relative to the number of moves, is rounding noise.
const LEAST_GAP: f64 = 1e-12;

/// The rates, and below them their gaps to the number of moves. `None` if no board has a rate.
pub fn growth_chart(jobs: Jobs, settings: &Settings) -> Result<Option<Chart>> {
    jobs.check_steps()?;
    let runner = Runner::new(settings.clone())?;
    // The rate is the same whatever the modulus.
    let mut variants = jobs.exact_variants()?;
    if variants.is_empty() {
        variants.extend(0..jobs.variants);
    }
    let families = Family::all(&jobs.request.boards);

    let mut rate_lines = Vec::new();
    let mut gap_lines = Vec::new();
    let mut is_complete = true;
    for line in jobs.lines(&variants, &families, MAX_RATES)? {
        let mut rates = Vec::new();
        let mut gaps = Vec::new();
        for (place, n) in line.members {
            let problem = (jobs.job)(place, line.variant)?.problem;
            let Some(side) = n.or(problem.board().sides().and_then(|sides| sides.into_iter().max())) else { continue };
            let Some(rate) = runner.install(|| rate(&settings.task(), &problem))? else {
                is_complete = false;
                continue;
            };
            rates.push(Sample::new(side as f64, rate));
            if rate < moves(&problem) * (1.0 - LEAST_GAP) {
                gaps.push(Sample::new(side as f64, moves(&problem) - rate));
            }
        }
        if !rates.is_empty() {
            rate_lines.push((line.label.clone(), rates));
            gap_lines.push((line.label, gaps));
        }
    }
    if rate_lines.is_empty() {
        return Ok(None);
    }

    let mut subtitle = format!("The limit as the steps grow.{}", note_on_selection(variants.len() * families.len()));
    if !is_complete {
        subtitle += " The largest boards are left out; `turanga growth` takes them.";
    }
    let (shared, series) = name_lines(rate_lines);
    let mut panels = vec![turanga_draw::Chart {
        title: title("Growth against board size", &shared),
        subtitle,
        x: Axis::new("Side n", Scale::Linear),
        y: Axis::new("Growth per step", Scale::Linear),
        series,
        marker: None,
    }];
    if gap_lines.iter().any(|(_, gaps)| !gaps.is_empty()) {
        panels.push(turanga_draw::Chart {
            title: "The gap to the number of moves".into(),
            subtitle: "A slope of -2 is a gap that closes as 1/n^2. A gap of zero is left out.".into(),
            x: Axis::new("Side n", Scale::Log),
            y: Axis::new("Moves less growth", Scale::Log),
            series: name_lines(gap_lines).1,
            marker: None,
        });
    }
    Ok(Some(Chart { panels }))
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
