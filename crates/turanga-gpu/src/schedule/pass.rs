//! One pass over the planes of a round, as blocks of workgroups.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use turanga_core::Point;

use super::round::{Member, Round};
use crate::program::{Body, Program};
use crate::wire::{Tile, UNMARKED};

/// Reads one plane and writes the other, or fills the margin of one.
#[derive(Debug)]
pub struct Pass {
    pub program: Program,
    /// The steps that it computes. It stores the last. A margin's pass has none, at the next to come.
    pub steps: Range<u64>,
    /// The plane that it writes.
    pub plane: usize,
}

/// The buffers of a dispatch. The order puts each page's dispatches from itself, which overwrite, before those
/// from other pages, which add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pages {
    pub next_page: usize,
    pub other_page: Option<usize>,
    pub mark_page: usize,
}

impl Pages {
    pub fn now_page(&self) -> usize {
        self.other_page.unwrap_or(self.next_page)
    }
}

/// A workgroup for each of some tiles and each of some groups of their boards' moduli.
pub struct Block {
    pub pages: Pages,
    pub tiles: Vec<Tile>,
    pub groups: Range<usize>,
}

impl Block {
    /// Splits off about half of the tiles.
    pub fn split_tiles(&mut self) -> Option<Self> {
        let half = self.tiles.len() / 2;
        (half > 0).then(|| Self { pages: self.pages, tiles: self.tiles.split_off(half), groups: self.groups.clone() })
    }

    /// Splits off about half of the groups.
    pub fn split_groups(&mut self) -> Option<Self> {
        let middle = self.groups.start.midpoint(self.groups.end);
        (self.groups.len() > 1).then(|| {
            let end = std::mem::replace(&mut self.groups.end, middle);
            Self { pages: self.pages, tiles: self.tiles.clone(), groups: middle..end }
        })
    }
}

impl Pass {
    /// The blocks, in the order to run them. `stale` is the step that the plane to overwrite holds, unless it is blank.
    pub fn blocks(&self, round: &Round, stale: Option<u64>) -> impl Iterator<Item = Block> + use<> {
        let mut page_sets = BTreeMap::<Pages, Vec<Tile>>::new();
        for (board, member) in (0..).zip(&round.members) {
            for (mark_page, tile) in self.cover(member, stale) {
                let marks = if tile.marks == UNMARKED { UNMARKED } else { tile.marks + member.first_mark as u32 };
                for pages in self.page_sets(round, mark_page, &tile) {
                    page_sets.entry(pages).or_default().push(Tile { board, marks, ..tile });
                }
            }
        }
        let groups = round.members.iter().map(|member| member.groups(&self.program)).max().unwrap_or(0);
        page_sets.into_iter().map(move |(pages, mut tiles)| {
            // The slowest tiles must not be the last to start.
            tiles.sort_by_key(|tile| (tile.marks == UNMARKED, Reverse(tile.lines)));
            Block { pages, tiles, groups: 0..groups }
        })
    }

    /// To compute more than the live squares is harmless: the same rule gives 0 wherever the value is 0 and matters.
    fn cover(&self, member: &Member, stale: Option<u64>) -> Vec<(usize, Tile)> {
        let grid = member.grid();
        if self.program.body == Body::Margin && self.steps.start <= grid.steps() {
            return member.tiling.cover_margin();
        }
        let last = grid.steps().min(self.steps.end - 1);
        // The cells then stand for other squares than before, so no lag says which of them are stale.
        let changes_colour = stale.is_some_and(|stale| stale % 2 == self.steps.end % 2);
        if last < self.steps.start {
            Vec::new()
        } else if changes_colour || matches!(self.program.body, Body::Resident { .. }) {
            member.tiling.cover(grid.region())
        } else {
            // With this lag the zone also holds every square that is read out on the way.
            member.tiling.cover(&grid.live(last, last - stale.unwrap_or(self.steps.start)))
        }
    }

    fn page_sets(&self, round: &Round, mark_page: usize, tile: &Tile) -> Vec<Pages> {
        let page_packs = round.limits.page_packs();
        if round.packs <= page_packs {
            return vec![Pages { next_page: 0, other_page: None, mark_page }];
        }
        let layout = &round.members[0].tiling.layout;
        let page =
            |line, pack| layout.address(Point::new(line, pack)).clamp(0, round.packs as i64 - 1) as u64 / page_packs;
        let (top, bottom) = (i64::from(tile.line), i64::from(tile.line + tile.lines - 1));
        let written = page(top, tile.pack.into())..=page(bottom, (tile.pack + tile.packs - 1).into());
        // Across a joined edge that has no mirror, a source may be on any line.
        let reach = if layout.grid.fold().is_local() { layout.grid.reach().row } else { layout.size.row };
        let read = page(top - reach, 0)..=page(bottom + reach, layout.size.column - 1);

        let into = |next_page: u64| {
            let others = read.clone().filter(move |&page| page != next_page && self.program.body != Body::Initial);
            let sources = [None].into_iter().chain(others.map(|page| Some(page as usize)));
            sources.map(move |other_page| Pages { next_page: next_page as usize, other_page, mark_page })
        };
        written.flat_map(into).collect()
    }
}
