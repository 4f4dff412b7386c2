//! The recurrence of the tours of a strip, by its length.
//!
//! Far from both its short sides, every column of a board takes the same steps. So from some length on, the counts are
//! the walks of an [`automaton`], whose size bounds the order. Shorter boards are counted one by one.

mod automaton;
mod column;
mod cycle;
mod proof;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use turanga_core::{Board, Result, Square, Subject, Task, bail, error};
use turanga_recurrence::{Recurrence, Terms};

use self::automaton::Automaton;
use self::cycle::Cycle;
use self::proof::Sequence;
use crate::count::MAX_CELLS;
use crate::count::frontier::{MAX_HEIGHT, StripSteps, too_wide};
use crate::count::state::MAX_FRONTIER;
use crate::count::strip::Strip;
use crate::options::{Counted, Options};
use crate::query::Query;
use crate::theory;

/// The moves are looked at on a board of this length.
const TRIAL_LENGTH: usize = 1000;
/// The most columns between an end and the left side.
const MAX_END_DISTANCE: i64 = 100;
/// A recurrence is verified modulo this prime, which is not among those of its proof.
const CHECK_PRIME: u64 = (1 << 61) - 1;

impl Query {
    /// The proven shortest recurrence of the number of tours of `rows` x n, from n = 1. A board that is too short to
    /// have the start and the end, as two squares, has none.
    pub fn recurrence(&self, task: &Task, rows: u64, options: &Options) -> Result<Recurrence> {
        if options.modulus.is_some() {
            bail!(InvalidInput(Modulus), "a recurrence is of the exact counts; drop the modulus");
        }
        let counted = options.counted;
        let margin = self.margin(rows, counted)?;
        let setting = self.on(&rectangle(rows, 2 * margin + 1)?, counted)?;
        let (strip, length) = Strip::new(&setting, counted);
        let directions = if theory::ends_apart(&setting).is_some() { 0 } else { strip.directions(&setting) };
        let cycle = Cycle::new(&automaton(task, &strip, length, directions)?, rows as usize);
        let first_terms = self.first_terms(task, rows, 2 * margin - 1, counted)?;
        let listed = Vec::from_iter(first_terms.iter().map(BigUint::to_string)).join(" ");
        let name = format!("by length: {strip}, directions {directions}, first terms {listed}");
        let sequence = Sequence { first_terms, cycle, checkpoint: options.checkpoint, name };
        let share = if options.verify { 0.9 } else { 1.0 };
        let recurrence = sequence.prove(&task.part(0.0..share))?.shifted(1);
        if options.verify {
            self.verify_recurrence(&task.part(share..1.0), rows, 2 * margin, &recurrence, options)?;
        }
        Ok(recurrence)
    }

    /// A number of columns from a short side, beyond which neither that side nor an end near it changes a step.
    fn margin(&self, rows: u64, counted: Counted) -> Result<usize> {
        if rows > MAX_HEIGHT as u64 {
            return Err(too_wide(rows.min(i64::MAX as u64) as i64));
        }
        if rows == 0 {
            bail!(InvalidInput(Board), "a strip of 0 rows has no squares; give at least 1");
        }
        let start = self.start.map_or(Ok(0), |square| distance_from_side(Subject::Start, square, rows))?;
        let end = self.end.map_or(Ok(0), |square| distance_from_side(Subject::End, square, rows))?;
        let setting = self.on(&rectangle(rows, TRIAL_LENGTH)?, counted)?;
        let moves = setting.moves.iter().filter(|step| step.row.unsigned_abs() < rows);
        let reach = moves.map(|step| step.column.unsigned_abs()).max().unwrap_or(0);
        if reach > MAX_FRONTIER as u64 {
            bail!(TooLarge, "a move may cross at most {MAX_FRONTIER} columns; choose a leaper with shorter moves");
        }
        Ok((start.max(end) + 2 * reach as usize + 2).max(rows as usize / 2 + 1))
    }

    /// The counts of the lengths from 1 to `longest`.
    fn first_terms(&self, task: &Task, rows: u64, longest: usize, counted: Counted) -> Result<Vec<BigUint>> {
        let boards = (1..=longest).map(|length| rectangle(rows, length)).collect::<Result<Vec<_>>>()?;
        let has_ends = |board: &Board| self.on(board, counted).is_ok();
        let possible = Vec::from_iter(boards.iter().filter(|board| has_ends(board)).cloned());
        // These take a moment, and their estimates would only bury that of the proof.
        let quiet = Task::new(task.memory(), None, None);
        let mut counts = self.count(&quiet, &possible, &Options { counted, ..Options::default() })?.into_iter();
        Ok(boards.iter().map(|board| has_ends(board).then(|| counts.next()).flatten().unwrap_or_default()).collect())
    }

    /// Compares two far terms with counts of those boards, each of which is made twice.
    fn verify_recurrence(
        &self,
        task: &Task,
        rows: u64,
        shortest: usize,
        recurrence: &Recurrence,
        options: &Options,
    ) -> Result<()> {
        let far = (recurrence.valid_from() + recurrence.order() + shortest).min(MAX_CELLS / rows as usize - 1);
        let prime = BigUint::from(CHECK_PRIME);
        let boards = [rectangle(rows, far)?, rectangle(rows, far + 1)?];
        let counts = self.count(task, &boards, &Options { modulus: Some(&prime), ..*options })?;
        let poll = |_| task.poll().map_or(ControlFlow::Break(()), ControlFlow::Continue);
        for (length, count) in (far as u64..).zip(counts) {
            let term = Terms::modulo(recurrence, &prime).and_then(|mut terms| terms.at(length, poll));
            task.poll()?;
            if term != Ok(count) {
                bail!(Mismatch, "the recurrence and a count differ on {rows}x{length}; please report this");
            }
        }
        Ok(())
    }
}

/// The columns between a start or an end and the short side that it is named from.
fn distance_from_side(role: Subject, square: Square, rows: u64) -> Result<usize> {
    let square = if let Square::Point(point) = square { point.into() } else { square };
    let (row, column) = match square {
        Square::TopLeft | Square::TopRight | Square::BottomLeft | Square::BottomRight => return Ok(0),
        Square::At(row, column) => (row, column),
        Square::Chess(file, rank) => (i64::from(rank) - 1, i64::from(file) - 1),
        Square::Centre => {
            let cause = "the centre moves as the board grows; give a square at a fixed distance from one side";
            return Err(error!(InvalidInput, "{cause}").about(role));
        }
        _ => return Err(error!(InvalidInput, "{square} is not a square of a strip; give it as row,column").about(role)),
    };
    if !(0..rows as i64).contains(&row) || column < 0 {
        let cause = error!(InvalidInput, "{square} is off the strip, whose first column is 0,0 to {},0", rows - 1);
        return Err(cause.about(role));
    }
    if column > MAX_END_DISTANCE {
        let cause =
            error!(TooLarge, "column {column} is too far for a start or an end; the limit is {MAX_END_DISTANCE}");
        return Err(cause.about(role));
    }
    Ok(column as usize)
}

/// For a strip whose middle column repeats. Each undirected tour counts `directions` times.
fn automaton(task: &Task, strip: &Strip, length: i64, directions: u8) -> Result<Automaton> {
    if directions == 0 {
        return Ok(Automaton::default());
    }
    let steps = StripSteps::new(strip, &[length])?;
    let mut automaton = Automaton::new(task, &steps, &|states| proof::check_states(task, states))?.reduced(task)?;
    automaton.last.iter_mut().for_each(|weight| *weight *= directions);
    Ok(automaton)
}

fn rectangle(rows: u64, length: usize) -> Result<Board> {
    Board::rectangle(rows, length as u64)
}
