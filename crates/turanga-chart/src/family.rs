use std::collections::{BTreeMap, BTreeSet};

use turanga_core::{Board, BoardList};

/// Boards that differ in one number.
#[derive(Clone, Debug)]
pub struct Family {
    /// Such as `nxn` or `4xn`.
    pub name: String,
    /// The place of each in the list of boards, and its n.
    pub members: Vec<(usize, Option<u64>)>,
}

impl Family {
    /// Each board nominates the largest family that it fits, and belongs to every nominated one that it fits.
    /// So 4x4 leaves no gap in either `nxn` or `4xn`.
    pub fn all(boards: &BoardList) -> Vec<Self> {
        let mut members = BTreeMap::<String, Vec<_>>::new();
        for (place, (label, board)) in boards.iter().enumerate() {
            for (name, n) in possible_families(&label, &board) {
                members.entry(name).or_default().push((place, n));
            }
        }
        let largest = |(label, board): (String, Board)| {
            possible_families(&label, &board).into_iter().map(|(name, _)| name).max_by_key(|name| members[name].len())
        };
        let nominated: BTreeSet<String> = boards.iter().filter_map(largest).collect();
        members.retain(|name, _| nominated.contains(name));
        let mut families: Vec<_> = members.into_iter().map(|(name, members)| Self { name, members }).collect();
        families.sort_by_key(|family| family.members[0].0);
        families
    }

    /// Each board as a family of its own.
    pub fn lone_boards(boards: &BoardList) -> Vec<Self> {
        let labels = boards.iter().map(|(label, _)| label);
        labels.enumerate().map(|(place, name)| Self { name, members: vec![(place, None)] }).collect()
    }

    /// Whether its boards have an n, as masks and unbounded boards do not.
    pub(crate) fn has_sides(&self) -> bool {
        self.members[0].1.is_some()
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
