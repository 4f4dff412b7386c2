//! The tours that read one verse off another.

mod bounds;
mod move_set;
mod search;

use std::ops::ControlFlow;

use turanga_core::{Place, Result, bail};
use turanga_tour::{Historical, Tour};

use crate::matching::Agreement;
use crate::{Matching, Script, Verse};
use search::{Found, Limits};

/// The tours that spell a second verse on a board. If no tour does, it holds the tours with the fewest mismatches.
#[derive(Clone, Debug)]
pub struct Solutions {
    board: Verse,
    reading: Verse,
    agreement: Agreement,
    found: Found,
}

/// One tour of [`Solutions`], with its mismatches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fit {
    tour: Tour,
    mismatches: Vec<Mismatch>,
}

/// A step at which a tour lands on a syllable other than the one that the second verse needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    step: usize,
    board: String,
    verse: String,
}

impl Verse {
    /// Finds every knight's tour of this verse's board that spells `reading`, or else the nearest tours.
    ///
    /// A search that reaches a limit of [`Solutions`] returns what it has proved. If it has neither found a tour that
    /// fits nor ruled one out, the error is of the kind [`GaveUp`](turanga_core::ErrorKind::GaveUp).
    pub fn solve(&self, reading: &Self, matching: Matching) -> Result<Solutions> {
        self.solve_with_progress(reading, matching, |_| ControlFlow::Continue(()))
    }

    /// Runs [`Verse::solve`], and calls `on_progress` with the fraction of [`Solutions::MAX_MOVES`] used so far. If
    /// that returns `Break`, the search ends with [`Cancelled`](turanga_core::ErrorKind::Cancelled).
    pub fn solve_with_progress(
        &self,
        reading: &Self,
        matching: Matching,
        on_progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Solutions> {
        let agreement = Agreement::new(self, reading, matching)?;
        let found = self.search(&agreement, usize::MAX, on_progress)?;
        Ok(Solutions { board: self.clone(), reading: reading.clone(), agreement, found })
    }

    /// The squares in the order of one of the nearest tours, if it has at most so many mismatches.
    pub(crate) fn nearest_order(&self, agreement: &Agreement, mismatches: usize) -> Result<Option<Vec<usize>>> {
        let found = self.search(agreement, mismatches, |_| ControlFlow::Continue(()))?;
        Ok(found.tables.first().and_then(|steps| self.squares.order(&self.squares.tour(steps))))
    }

    fn search(
        &self,
        agreement: &Agreement,
        mismatches: usize,
        mut on_progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Found> {
        let mut is_cancelled = false;
        let progress = &mut |share| on_progress(share).map_break(|()| is_cancelled = true);
        let found =
            search::search(&self.squares, agreement, Limits { mismatches, moves: Solutions::MAX_MOVES, progress });
        if is_cancelled {
            bail!(Cancelled, "cancelled");
        }
        if !found.is_complete && found.tables.is_empty() && found.mismatches == 0 {
            bail!(
                GaveUp,
                "the search gave up at its limit of {} million moves, so a tour may or may not fit; verses with more \
                 varied {}s, or a smaller board, are easier",
                Solutions::MAX_MOVES / 1_000_000,
                self.script.unit()
            );
        }
        Ok(found)
    }
}

impl Solutions {
    /// A search stops after trying this many moves. Every search of 4 x 8 ends well within both limits.
    pub const MAX_MOVES: u64 = 50_000_000;
    /// A search stops once it has this many tours.
    pub const MAX_TOURS: usize = 100_000;

    /// The verse that is written on the board.
    pub fn board(&self) -> &Verse {
        &self.board
    }

    /// The second verse, which the knight is to spell.
    pub fn reading(&self) -> &Verse {
        &self.reading
    }

    /// These tours and their mismatches, with both verses [transliterated](Verse::in_script).
    pub fn in_script(self, script: Script) -> Result<Self> {
        Ok(Self { board: self.board.in_script(script)?, reading: self.reading.in_script(script)?, ..self })
    }

    /// Whether a square holds the syllable that the second verse needs at `step`, which counts from 1.
    pub fn matches(&self, step: usize, square: Place) -> bool {
        let is_step = (1..=self.board.squares.len()).contains(&step);
        is_step && self.board.squares.index(square).is_some_and(|square| self.agreement.agrees(step - 1, square))
    }

    /// Whether the tours spell the verse with no mismatch. If they do not, no tour does.
    pub fn is_exact(&self) -> bool {
        self.found.mismatches == 0 && !self.found.tables.is_empty()
    }

    /// Whether the search ran to its end. If not, more tours may be as good as these, but none is better.
    pub fn is_complete(&self) -> bool {
        self.found.is_complete
    }

    /// How many mismatches each of the tours has. No tour has fewer, even if the search stopped before it found one.
    pub fn fewest_mismatches(&self) -> usize {
        self.found.mismatches
    }

    /// The tours, in the order of their grids of visit numbers. A complete search finds none only on a board that
    /// has no knight's tour.
    pub fn tours(&self) -> impl ExactSizeIterator<Item = Fit> {
        self.found.tables.iter().map(|steps| self.fit(steps))
    }

    /// Rudrata's or Ratnakara's tour, if it is among the tours.
    pub fn traditional(&self) -> Option<Fit> {
        Historical::all().find_map(|known| {
            let steps = search::table(&self.board.squares.order(&known.tour())?);
            self.found.tables.binary_search(&steps).is_ok().then(|| self.fit(&steps))
        })
    }

    fn fit(&self, steps: &[u16]) -> Fit {
        let visits = steps.iter().enumerate().map(|(square, &step)| (usize::from(step), square));
        let mismatch = |(step, square)| Mismatch {
            step: step + 1,
            board: self.board.syllable(square),
            verse: self.reading.syllable(step),
        };
        let mut mismatches: Vec<_> =
            visits.filter(|&(step, square)| !self.agreement.agrees(step, square)).map(mismatch).collect();
        mismatches.sort_by_key(Mismatch::step);
        Fit { tour: self.board.squares.tour(steps), mismatches }
    }
}

impl Fit {
    /// The tour.
    pub fn tour(&self) -> &Tour {
        &self.tour
    }

    /// The mismatches, in the order of their steps. A tour that fits has none.
    pub fn mismatches(&self) -> &[Mismatch] {
        &self.mismatches
    }
}

impl Mismatch {
    /// The step of the tour, from 1.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The syllable on the square that the tour visits at this step.
    pub fn board(&self) -> &str {
        &self.board
    }

    /// The syllable that the second verse has at this step.
    pub fn verse(&self) -> &str {
        &self.verse
    }
}
