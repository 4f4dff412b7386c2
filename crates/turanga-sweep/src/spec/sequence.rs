//! The integer sequences that a sweep's rows form.

use turanga_chart::Family;
use turanga_core::{Result, StepsRule};

use super::Spec;
use crate::Job;

/// An integer sequence within a sweep: rows that differ only in the steps, or only in the size of the board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sequence {
    /// The sequence's name, such as `5x5 knight from centre to any` or `nxn king from all to any`. Where only the step
    /// sets vary, a named step set gives its own name.
    pub name: String,
    /// The jobs whose rows are the terms, in order.
    pub jobs: Vec<Job>,
    /// Whether the steps vary along the sequence. Otherwise a side of the board does.
    pub by_steps: bool,
}

impl Spec {
    /// The sweep's sequences. Each runs over the steps of one job or, if every job has one row, over a family of
    /// boards.
    pub fn sequences(&self) -> Result<impl ExactSizeIterator<Item = Result<Sequence>>> {
        let has_n = self.boards.count() > 1 || matches!(self.steps, StepsRule::OfSide(_) | StepsRule::Any);
        let is_across_boards = has_n && !self.request(0).has_many_steps()?;
        let families = if is_across_boards { Family::all(&self.boards) } else { Family::lone_boards(&self.boards) };
        let variants = self.variant_count();
        let only_pieces_vary = families.len() == 1 && variants == self.pieces.len();
        Ok((0..families.len() * variants).map(move |index| {
            let (Family { name, members }, variant) = (&families[index / variants], index % variants);
            let jobs = members.iter().map(|&(board, _)| self.job_at(board, variant)).collect::<Result<Vec<_>>>()?;
            let own_name = jobs[0].name.clone().filter(|_| only_pieces_vary);
            let name = own_name.unwrap_or_else(|| format!("{name} {}", jobs[0].variant()));
            Ok(Sequence { name, jobs, by_steps: members[0].1.is_none() })
        }))
    }
}
