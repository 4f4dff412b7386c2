//! Choosing the kernel for a board, and the size of its tiles.

use turanga_core::Point;

use super::layout::Layout;
use super::tiling::TileShape;
use crate::limits::{Limits, MAX_ITERATIONS};
use crate::program::{Body, Moves, Program, STEP_LANES, Strip};
use crate::variant::{Kernel, Variant};
use crate::wire::{DIGIT_BITS, PACK_BYTES};

/// Each is written out twice at every level of a strip.
const MAX_STRIP_MOVES: usize = 48;
const STRIP_LANES: [u32; 4] = [8, 16, 32, 64];
const MIN_STRIP_LINES: i64 = 16;
const MAX_STRIP_LINES: i64 = 256;
/// The registers for a lane's levels. The first keeps the whole kernel within 128.
const LEVEL_REGISTERS: [i64; 2] = [80, 120];

/// Four packs a lane, so that even 8000 moves stay within [`MAX_ITERATIONS`].
const STEP_TILE_PACKS: i64 = 4 * STEP_LANES as i64;
const STEP_TILE_WIDTH: i64 = 16;

/// The workgroup memory of the first two sizes of resident board, and their lanes. A tiny board takes little, so
/// that many run at once. A larger one fills enough of a strip for that kernel to be faster.
const SMALL_BOARDS: [(u32, u32); 2] = [(2 << 10, 32), (16 << 10, 128)];
const LARGE_BOARD_LANES: u32 = 256;

pub struct Choice<'a, 'b> {
    /// With no margin.
    pub layout: &'b Layout<'a>,
    pub limits: &'b Limits,
    /// The greatest weight in the read-out.
    pub heaviest: u32,
    /// The board's moduli.
    pub tasks: usize,
    /// About how many packs a pass will cover, over all its boards and moduli.
    pub pass_packs: f64,
}

impl<'a> Choice<'a, '_> {
    /// The kernels from the one that should be fastest, down to the one that can always run.
    pub fn kernels(&self) -> Vec<Kernel> {
        let is_small = SMALL_BOARDS.iter().any(|&(bytes, lanes)| self.resident(bytes, lanes).is_some());
        let others = [Kernel::SubgroupStrip, Kernel::Strip, Kernel::Resident, Kernel::Step];
        is_small.then_some(Kernel::Resident).into_iter().chain(others).collect()
    }

    /// `None` if the variant cannot run this board.
    pub fn arrange(&self, variant: Variant) -> Option<(Program, Layout<'a>, TileShape)> {
        let Self { layout, limits, .. } = *self;
        let (body, shape) = match variant.kernel {
            Kernel::Step => self.step(),
            Kernel::Resident => {
                let mut sizes = SMALL_BOARDS.into_iter().chain([(limits.workgroup_bytes, LARGE_BOARD_LANES)]);
                sizes.find_map(|(bytes, lanes)| self.resident(bytes, lanes))?
            }
            Kernel::Strip | Kernel::SubgroupStrip => self.strip(variant)?,
            Kernel::Lattice | Kernel::UnrolledLattice => return None,
        };
        let layout = if let Body::Strip(strip) = &body { layout.with_margin(strip.depth) } else { layout.clone() };
        let (grid, fold) = (layout.grid, layout.grid.fold());
        let program = Program {
            arithmetic: layout.arithmetic,
            cell_log: layout.cell_log,
            wraps: fold.rows.wraps || fold.columns.wraps,
            has_shifts: !grid.shifts().is_empty(),
            body,
        };
        // Only the step kernel knows of pages.
        (variant.kernel == Kernel::Step || layout.packs <= limits.page_packs()).then_some((program, layout, shape))
    }

    fn moves(&self) -> Moves {
        let moves = self.layout.grid.moves();
        if moves.len() <= self.limits.listed_moves { Moves::Listed(moves.to_vec()) } else { Moves::Table }
    }

    fn step(&self) -> (Body, TileShape) {
        let (size, packs) = (self.layout.size, STEP_TILE_PACKS.min(self.limits.page_packs() as i64));
        let lines = (packs / STEP_TILE_WIDTH.min(size.column)).min(size.row).min(self.limits.tile_lines);
        let width = (packs / lines).min(size.column);
        (Body::Step(self.moves()), TileShape::plain(Point::new(lines, width)))
    }

    fn resident(&self, bytes: u32, lanes: u32) -> Option<(Body, TileShape)> {
        let Self { layout, limits, .. } = self;
        // Two planes, after room for the count of work.
        let packs = (u64::from(bytes.min(limits.workgroup_bytes)) - PACK_BYTES) / (2 * PACK_BYTES);
        let shape = TileShape::plain(layout.size);
        let fits = layout.size.row * layout.size.column <= packs as i64
            && shape.marks_bytes() <= limits.binding_bytes
            && resident_steps(layout, &self.moves(), lanes) > 1;
        fits.then(|| (Body::Resident { moves: self.moves(), packs: packs as u32, lanes }, shape))
    }

    fn strip(&self, variant: Variant) -> Option<(Body, TileShape)> {
        let Self { layout, limits, .. } = self;
        if layout.grid.moves().len() > MAX_STRIP_MOVES {
            return None;
        }
        let (taps, uses_subgroups) = ([0, 1].map(|step| layout.taps(step)), variant.kernel == Kernel::SubgroupStrip);
        let widest = if uses_subgroups { limits.subgroup_lanes? } else { u32::MAX };
        let shaped = |lanes: u32| {
            let tasks = (limits.workgroup_lanes / lanes).max(1);
            let mut budgets = LEVEL_REGISTERS[variant.is_deep.into()..].iter();
            let within = |most| move |strip: &Strip| strip.registers(layout.arithmetic) <= most;
            budgets.find_map(|&most| Strip::deepest(&taps, uses_subgroups, lanes, tasks, within(most)))
        };
        let is_allowed = |&lanes: &u32| lanes <= widest && variant.lanes.is_none_or(|wanted| wanted == lanes);
        let strips = STRIP_LANES.into_iter().filter(is_allowed).filter_map(shaped);
        let strip = strips.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b)))?;

        // Short tiles pay for their halos, so they are as tall as leaves every part of the device a strip to run.
        let lane_lines = self.pass_packs * self.lanes_of_pack(&strip);
        let tallest = ((lane_lines / limits.busy_lanes) as i64).clamp(MIN_STRIP_LINES, MAX_STRIP_LINES);
        let wanted = (tallest as f64 * 2f64.powi(variant.height_log.clamp(-1, 1))) as i64;
        // A lane sums one pack of each line in 32 bits, which is safe while the weights add up to at most 2^16.
        let safe = (1 << DIGIT_BITS) / (layout.arithmetic.cells() * i64::from(self.heaviest.max(1)));
        let most = u64::try_from(wanted.min(safe).min(limits.tile_lines)).ok().filter(|&most| most > 0)?;
        let lines = (layout.size.row as u64).div_ceil((layout.size.row as u64).div_ceil(most));
        let shape = TileShape {
            tile: Point::new(lines as i64, strip.width().min(layout.size.column)),
            // The loop may begin a line early and end a line late, and the last level lags behind the first line.
            before: Point::new(strip.above + strip.below + 1, strip.left),
            after: Point::new(strip.below + 1, strip.right),
        };
        (shape.marks_bytes() <= limits.binding_bytes).then_some((Body::Strip(strip), shape))
    }

    /// Lanes are lost to the halo, and where a strip crosses the ends of lines.
    fn lanes_of_pack(&self, strip: &Strip) -> f64 {
        let width = strip.width() as f64;
        f64::from(strip.lanes) / width * (1.0 + 1.35 * width / self.layout.size.column as f64)
    }

    /// The relative time of an update. Lanes may lack a task, and the steps of a pass share its trip to memory.
    fn cost(&self, strip: &Strip) -> f64 {
        let idle = self.tasks.next_multiple_of(strip.tasks as usize) as f64 / self.tasks as f64;
        self.lanes_of_pack(strip) * idle * (1.0 + 4.0 / strip.depth as f64)
    }
}

/// The most steps that the resident kernel may run in one dispatch.
pub fn resident_steps(layout: &Layout, moves: &Moves, lanes: u32) -> u64 {
    let of_moves = if *moves == Moves::Table { layout.grid.moves().len() as u64 + 2 } else { 1 };
    // A shift may take an iteration for each of its bits.
    let of_shift = if layout.grid.shifts().is_empty() { 0 } else { u32::BITS.into() };
    let packs_of_lane = ((layout.size.row * layout.size.column) as u64).div_ceil(lanes.into());
    MAX_ITERATIONS / (packs_of_lane * (of_moves + of_shift) + 2)
}
