//! Giving cells to the points of one step.

use super::zone::Segment;
use crate::lattice::Key;
use crate::text::quantity;
use crate::{Result, bail};

/// With no more, an engine can number the words of a narrow cell in 32 bits.
pub const MAX_CELLS: f64 = i32::MAX as f64;

/// Adjacent points of one row, in adjacent cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// That of its first point.
    pub key: Key,
    /// At least 1.
    pub len: u32,
    /// That of its first point.
    pub cell: u32,
}

impl Run {
    /// The cell after its last.
    pub fn end(&self) -> u32 {
        self.cell + self.len
    }

    /// Whether all its points come before a key.
    #[inline]
    pub fn is_before(&self, key: Key) -> bool {
        let [x, y, z, column] = self.key;
        [x, y, z, column + i64::from(self.len)] <= key
    }
}

/// Runs in the order of their keys, which is that of their cells too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub Vec<Run>);

/// Some adjacent cells of one array, and the cells of the same points in another.
#[derive(Clone, Copy, Debug)]
pub struct Shared {
    /// The first cell in the one.
    pub from: usize,
    /// The first cell in the other.
    pub to: usize,
    /// How many there are.
    pub len: usize,
}

impl Cells {
    /// Numbers the points of some segments from 0.
    pub(super) fn number(segments: &[Segment]) -> Result<Self> {
        check_cells(segments.iter().map(|segment| segment.len as f64).sum())?;
        let mut next = 0;
        let run = |segment: &Segment| {
            next += segment.len as u32;
            Run { key: segment.key, len: segment.len as u32, cell: next - segment.len as u32 }
        };
        Ok(Self(segments.iter().map(run).collect()))
    }

    /// The cell after the last.
    pub fn end(&self) -> usize {
        self.0.last().map_or(0, |run| run.end() as usize)
    }

    /// The first run that is not wholly before a key. The search is quick if that is near `hint`.
    #[inline]
    pub fn search(&self, key: Key, hint: usize) -> usize {
        let is_before = |run: &Run| run.is_before(key);
        let (runs, mut stride) = (&self.0[..], 1);
        let (mut low, mut high) = (hint.min(runs.len()), hint.min(runs.len()));
        while runs.get(high).is_some_and(is_before) {
            (low, high, stride) = (high + 1, runs.len().min(high + stride), 2 * stride);
        }
        while low > 0 && !is_before(&runs[low - 1]) {
            (high, low, stride) = (low - 1, low.saturating_sub(stride), 2 * stride);
        }
        low + runs[low..high].partition_point(is_before)
    }

    /// The cell of the point with a key. `hint` is the run to look at first, and moves to the one that is found.
    #[inline]
    pub fn cell(&self, key: Key, hint: &mut usize) -> Option<u32> {
        *hint = self.search(key, *hint);
        let run = self.0.get(*hint).filter(|run| run.key <= key)?;
        Some(run.cell + (key[3] - run.key[3]) as u32)
    }

    /// The points that are among these and among some other runs, of the same step.
    pub fn shared_with<'a>(&'a self, others: &'a [Run]) -> impl Iterator<Item = Shared> + 'a {
        let mut hint = 0;
        others.iter().flat_map(move |other| {
            hint = self.search(other.key, hint);
            self.0[hint..].iter().take_while(|run| !other.is_before(run.key)).map(move |run| {
                let column = run.key[3].max(other.key[3]);
                let [from, to] = [run, other].map(|run| run.cell as usize + (column - run.key[3]) as usize);
                Shared { from, to, len: (run.end() as usize - from).min(other.end() as usize - to) }
            })
        })
    }
}

/// Refuses a step with too many points.
pub fn check_cells(cells: f64) -> Result<()> {
    if cells > MAX_CELLS {
        bail!(TooLarge, "the walks spread over {} points, and the limit is {}", quantity(cells), quantity(MAX_CELLS));
    }
    Ok(())
}
