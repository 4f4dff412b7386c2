//! Choosing the kernel for a board, and the size of its tiles.

use turanga_core::Point;

use super::layout::Layout;
use super::tiling::Grid;
use crate::Kernel;
use crate::limits::{Limits, MAX_ITERATIONS};
use crate::program::{Body, Exchange, Moves, Program, STEP_LANES, Strip};
use crate::wire::{DIGIT_BITS, PACK_BYTES};

/// Each is written out twice at every level of a strip.
const MAX_STRIP_MOVES: usize = 48;
/// The lanes of a strip that has no subgroups. Wider strips would leave more lanes idle along a diagonal.
const STRIP_LANES: u32 = 64;
const MIN_STRIP_LINES: i64 = 16;
const MAX_STRIP_LINES: i64 = 256;

/// Four packs a lane, so that even 8000 moves stay within [`MAX_ITERATIONS`].
const STEP_TILE_PACKS: i64 = 4 * STEP_LANES as i64;
const STEP_TILE_WIDTH: i64 = 16;

/// The workgroup memory of the first two sizes of resident board, and their lanes. A tiny board takes little, so
/// that many run at once. A larger one fills enough of a strip for that kernel to be faster.
const SMALL_BOARDS: [(u32, u32); 2] = [(2 << 10, 32), (16 << 10, 128)];
const LARGE_BOARD_LANES: u32 = 256;

pub struct Choice<'a> {
    pub layout: &'a Layout<'a>,
    pub limits: &'a Limits,
    /// The greatest weight in the read-out.
    pub heaviest: u32,
    /// About how many packs a pass will cover, over all its boards and moduli.
    pub pass_packs: f64,
}

impl Choice<'_> {
    pub fn choose(&self) -> (Program, Grid) {
        let Self { layout, limits, .. } = self;
        let tuned = || {
            let small = SMALL_BOARDS.iter().find_map(|&(bytes, lanes)| self.resident(bytes, lanes));
            small.or_else(|| self.strip()).or_else(|| self.resident(limits.workgroup_bytes, LARGE_BOARD_LANES))
        };
        // Only the step kernel knows of pages.
        let may_tune = limits.kernel == Kernel::Tuned && layout.packs <= limits.page_packs();
        let (body, grid) = may_tune.then(tuned).flatten().unwrap_or_else(|| self.step());
        let fold = layout.stencil.fold();
        let wraps = fold.rows.wraps || fold.columns.wraps;
        (Program { arithmetic: layout.arithmetic, shift: layout.shift, wraps, body }, grid)
    }

    fn moves(&self) -> Moves {
        let moves = self.layout.stencil.moves();
        if moves.len() <= self.limits.listed_moves { Moves::Listed(moves.to_vec()) } else { Moves::Table }
    }

    fn step(&self) -> (Body, Grid) {
        let (size, packs) = (self.layout.size, STEP_TILE_PACKS.min(self.limits.page_packs() as i64));
        let lines = (packs / STEP_TILE_WIDTH.min(size.column)).min(size.row).min(self.limits.tile_lines);
        let width = (packs / lines).min(size.column);
        (Body::Step(self.moves()), Grid::plain(Point::new(lines, width)))
    }

    fn resident(&self, bytes: u32, lanes: u32) -> Option<(Body, Grid)> {
        let Self { layout, limits, .. } = self;
        // Two planes, after room for the count of work.
        let packs = (u64::from(bytes.min(limits.workgroup_bytes)) - PACK_BYTES) / (2 * PACK_BYTES);
        let grid = Grid::plain(layout.size);
        let fits = layout.size.row * layout.size.column <= packs as i64
            && grid.marks_bytes() <= limits.binding_bytes
            && resident_steps(layout, &self.moves(), lanes) > 1;
        let body = Body::Resident { moves: self.moves(), packs: packs as u32, lanes };
        (fits && limits.allows_resident).then_some((body, grid))
    }

    fn strip(&self) -> Option<(Body, Grid)> {
        let Self { layout, limits, .. } = self;
        if layout.stencil.moves().len() > MAX_STRIP_MOVES {
            return None;
        }
        let taps = [0, 1].map(|step| layout.taps(step));
        let deepest = |exchange, lanes| Strip::deepest(&taps, exchange, lanes, limits.registers);
        let shuffled = limits.subgroup_size.and_then(|lanes| deepest(Exchange::Subgroup, lanes));
        let strip = shuffled.or_else(|| deepest(Exchange::Workgroup, STRIP_LANES))?;

        // Short tiles pay for their halos, and tall ones leave the device half idle while the last of them finish.
        // With n lines of strips, c workgroups at once and a halo of h, the time goes as (n / (c H) + 1/2) (H + h).
        let (strip_lines, halo) = (self.pass_packs / strip.width() as f64, (strip.above + strip.below) as f64);
        let fastest = (2.0 * strip_lines * halo / limits.concurrency as f64).sqrt() as i64;
        // A lane sums one pack of each line in 32 bits, which is safe while the weights add up to at most 2^16.
        let safe = (1 << DIGIT_BITS) / (layout.arithmetic.cells() * i64::from(self.heaviest.max(1)));
        let most = fastest.clamp(MIN_STRIP_LINES, MAX_STRIP_LINES).min(safe).min(limits.tile_lines) as u64;
        if most == 0 {
            return None;
        }
        let lines = (layout.size.row as u64).div_ceil((layout.size.row as u64).div_ceil(most));
        let grid = Grid {
            tile: Point::new(lines as i64, strip.width().min(layout.size.column)),
            // The loop may begin a line early and end a line late, and the last level lags behind the first line.
            before: Point::new(strip.above + strip.below + 1, strip.left),
            after: Point::new(strip.below + 1, strip.right),
        };
        (grid.marks_bytes() <= limits.binding_bytes).then_some((Body::Strip(strip), grid))
    }
}

/// The most steps that the resident kernel may run in one dispatch.
pub fn resident_steps(layout: &Layout, moves: &Moves, lanes: u32) -> u64 {
    let iterations_of_pack = if *moves == Moves::Table { layout.stencil.moves().len() as u64 + 2 } else { 1 };
    let packs_of_lane = ((layout.size.row * layout.size.column) as u64).div_ceil(lanes.into());
    MAX_ITERATIONS / (packs_of_lane * iterations_of_pack + 2)
}
