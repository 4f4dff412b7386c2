//! The equations and the asymptotics of each sequence of a sweep.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use turanga_analysis::asymptotics::{Asymptotics, Fit, asymptotics_after};
use turanga_analysis::guess::{Guess, Kind, Terms, guess};
use turanga_core::{Error, ErrorKind, Result, Task, bail};

use crate::{Job, Results, Sequence};

/// The guessed equations and the asymptotics of one of a sweep's sequences. Every result is a conjecture or an
/// estimate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The name of the [`Sequence`].
    pub name: String,
    /// The number of terms in the sequence.
    pub terms: usize,
    /// For each kind in [`Kind::ALL`], the order and the degree of the equation, if one was found.
    pub equations: [Option<[usize; 2]>; 3],
    /// The fit of a(n) ~ c rho^n n^alpha, or `None` if the terms do not show that form.
    pub asymptotics: Option<Asymptotics>,
    /// Why a result is missing, and how the terms are numbered if not as their rows. The note may be empty.
    pub note: String,
}

/// An analysis for each sequence, in their order. Each thread takes one at a time, with an equal share of the memory.
pub fn analyse(task: &Task, results: &Results) -> Result<Vec<Analysis>> {
    let sequences = results.spec().sequences()?.collect::<Result<Vec<_>>>()?;
    let workers = rayon::current_num_threads().min(sequences.len()).max(1);
    let others = if task.memory().is_finite() { task.memory() * (1.0 - 1.0 / workers as f64) } else { 0.0 };
    let own_task = task.part(0.0..0.0).beside(others);
    let next = AtomicUsize::new(0);
    let work = |_| {
        let mut done = Vec::new();
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(sequence) = sequences.get(place) else { return Ok(done) };
            task.progress(place as f64 / sequences.len() as f64)?;
            let stop_all = |_: &Error| next.store(sequences.len(), Ordering::Relaxed);
            done.push((place, analyse_one(&own_task, results, sequence).inspect_err(stop_all)?));
        }
    };
    let mut all = (0..workers).into_par_iter().map(work).collect::<Result<Vec<_>>>()?.concat();
    all.sort_by_key(|&(place, _)| place);
    Ok(all.into_iter().map(|(_, analysis)| analysis).collect())
}

fn analyse_one(task: &Task, results: &Results, sequence: &Sequence) -> Result<Analysis> {
    let mut indices = Vec::new();
    let mut counts = Vec::new();
    let mut bytes = 0.0;
    for job in &sequence.jobs {
        for row in results.rows(job) {
            let row = row?;
            indices.push(if sequence.by_steps { row.steps() } else { side(sequence, job) }.unwrap_or(0));
            bytes += 64.0 + row.count().bits() as f64 / 8.0;
            task.check_memory(format_args!("holding the terms of {}", sequence.name), bytes)?;
            counts.push(row.into_count());
        }
    }
    let name = sequence.name.clone();
    let mut analysis =
        Analysis { name, terms: counts.len(), equations: [None; 3], asymptotics: None, note: String::new() };
    let mut notes = Vec::new();
    let terms = numbering(&indices, &mut notes).map(|first| Terms::new(first, counts));
    let terms = match sequence.jobs[0].problem.modulus() {
        Some(modulus) => terms.and_then(|terms| terms.modulo(modulus.clone())),
        None => terms,
    };
    if let Some(terms) = noted(terms, &mut notes)? {
        examine(&task.beside(bytes), &terms, &mut analysis, &mut notes)?;
    }
    Ok(Analysis { note: notes.join("; "), ..analysis })
}

fn examine(task: &Task, terms: &Terms, analysis: &mut Analysis, notes: &mut Vec<String>) -> Result<()> {
    for (place, kind) in Kind::ALL.into_iter().enumerate() {
        let Some(guessed) = noted(guess(task, terms, kind), notes)? else { break };
        if let Guess::Found(conjecture) = &guessed {
            analysis.equations[place] = Some([conjecture.order(), conjecture.degree()]);
        }
        if kind == Kind::Recurrence {
            match noted(asymptotics_after(task, terms, &guessed), notes)? {
                Some(Fit::Found(asymptotics)) => analysis.asymptotics = Some(asymptotics),
                Some(Fit::NotFound(obstacle)) => notes.push(obstacle.to_string()),
                None => {}
            }
        }
    }
    Ok(())
}

/// What is wrong with one sequence is a note in its row, and does not stop the others.
fn noted<T>(result: Result<T>, notes: &mut Vec<String>) -> Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::InvalidInput => {
            notes.push(cause.message().into());
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// The side of a job's board that varies along its sequence.
fn side(sequence: &Sequence, job: &Job) -> Option<u64> {
    let first = sequence.jobs.first()?.problem.board().sides()?;
    let last = sequence.jobs.last()?.problem.board().sides()?;
    let axis = first.iter().zip(&last).position(|(a, b)| a != b)?;
    job.problem.board().sides()?.get(axis).copied()
}

/// The index of the first term. Where the rows' indices rise by more than 1, the terms are numbered by their quotients.
fn numbering(indices: &[u64], notes: &mut Vec<String>) -> Result<i32> {
    let [first, second, ..] = *indices else { return Ok(0) };
    let stride = second.saturating_sub(first);
    if stride == 0 || indices.windows(2).any(|pair| pair[1].checked_sub(pair[0]) != Some(stride)) {
        bail!(InvalidInput, "the steps or the sides of its rows do not rise evenly");
    }
    if stride > 1 {
        let shift = Some(first % stride).filter(|&shift| shift > 0).map(|shift| format!(" + {shift}"));
        notes.push(format!("a(n) is the row of index {stride} n{}", shift.unwrap_or_default()));
    }
    let Ok(first) = i32::try_from(first / stride) else { bail!(InvalidInput, "its first index is past 2^31") };
    Ok(first)
}
