//! The integer sequences that a sweep's rows form.

use std::collections::{BTreeMap, BTreeSet};

use turanga_core::{Board, Result, StepsRule};

use super::Spec;
use crate::Job;

/// Rows that differ in one number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sequence {
    /// Such as `5x5 knight from centre to any` or `nxn king from all to any`. Where only the step sets vary, it
    /// is the step set's own name, if that has one.
    pub name: String,
    /// Its jobs, in order.
    pub jobs: Vec<Job>,
    /// Whether the steps vary along it. Otherwise a side of the board does.
    pub by_steps: bool,
}

/// Boards that differ in one number.
pub struct Family {
    /// Such as `nxn` or `4xn`.
    pub name: String,
    /// The place of each among the spec's boards, and its n.
    pub members: Vec<(usize, Option<u64>)>,
}

impl Spec {
    /// A sequence runs over the steps of one job or, if every job has one row, over a family of boards.
    pub fn sequences(&self) -> Result<impl ExactSizeIterator<Item = Result<Sequence>>> {
        let has_n = self.boards.count() > 1 || matches!(self.steps, StepsRule::OfSide(_) | StepsRule::Any);
        let families = if has_n && !self.request(0).has_many_steps()? { self.families() } else { self.lone_boards() };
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

    /// Each board nominates the largest family that it fits, and belongs to every nominated one that it fits.
    /// So 4x4 leaves no gap in either `nxn` or `4xn`.
    pub(crate) fn families(&self) -> Vec<Family> {
        let mut members = BTreeMap::<String, Vec<_>>::new();
        for (place, (label, board)) in self.boards.iter().enumerate() {
            for (name, n) in possible_families(&label, &board) {
                members.entry(name).or_default().push((place, n));
            }
        }
        let largest = |(label, board): (String, Board)| {
            possible_families(&label, &board).into_iter().map(|(name, _)| name).max_by_key(|name| members[name].len())
        };
        let nominated: BTreeSet<String> = self.boards.iter().filter_map(largest).collect();
        members.retain(|name, _| nominated.contains(name));
        let mut families: Vec<_> = members.into_iter().map(|(name, members)| Family { name, members }).collect();
        families.sort_by_key(|family| family.members[0].0);
        families
    }

    pub(crate) fn lone_boards(&self) -> Vec<Family> {
        let labels = self.boards.iter().map(|(label, _)| label);
        labels.enumerate().map(|(place, name)| Family { name, members: vec![(place, None)] }).collect()
    }
}

/// A later one wins a tie. Masks and unbounded boards stand alone.
fn possible_families(label: &str, board: &Board) -> Vec<(String, Option<u64>)> {
    let Some(sides) = board.sides().filter(|_| !label.starts_with('@')) else {
        return vec![(label.into(), None)];
    };
    let family = |varies: &dyn Fn(usize) -> bool, n: u64| {
        let side = |(axis, side): (usize, &u64)| if varies(axis) { "n".into() } else { side.to_string() };
        (Vec::from_iter(sides.iter().enumerate().map(side)).join("x"), Some(n))
    };
    let mut families = Vec::from_iter((0..sides.len()).map(|axis| family(&|other| other == axis, sides[axis])));
    if sides.len() > 1 && sides.iter().all(|&side| side == sides[0]) {
        families.push(family(&|_| true, sides[0]));
    }
    families
}
