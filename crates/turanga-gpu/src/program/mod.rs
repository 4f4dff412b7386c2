//! The shaders that an engine compiles, each specialised from a grid.

mod arithmetic;
mod strip;
mod sum;

use std::fmt;

use turanga_core::Point;
use turanga_shaders::{COMMON, FOLD, MOVE_TABLE, kernels};

pub use self::arithmetic::{Arithmetic, MAX_LAZY_SHIFT};
pub use self::strip::{Strip, Taps};
pub use self::sum::{HEADROOM, SHIFT_TERMS, Sum};
use crate::variant::Kernel;

/// The lanes in a workgroup of the initial, margin and step kernels.
pub const STEP_LANES: u32 = 128;

/// All that a shader's text depends on. It leaves out the board's size, its fold and its start, so that
/// a few pipelines serve every board of a piece.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub arithmetic: Arithmetic,
    /// The base-2 logarithms of the height and the width of a cell.
    pub cell_log: Point,
    pub wraps: bool,
    pub has_shifts: bool,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Body {
    Initial,
    Margin,
    Step(Moves),
    Resident { moves: Moves, packs: u32, lanes: u32 },
    Strip(Strip),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moves {
    /// Written out in the shader.
    Listed(Vec<Point>),
    /// Read from a buffer. A slider's moves change with the board, and still need only one pipeline.
    Table,
}

impl Program {
    /// Another kernel for the same planes.
    pub fn with_body(&self, body: Body) -> Self {
        // What a kernel does not look at must not call for another pipeline.
        let wraps = self.wraps && matches!(body, Body::Step(_) | Body::Resident { .. });
        let has_shifts = self.has_shifts && !matches!(body, Body::Initial | Body::Margin);
        Self { wraps, has_shifts, body, ..*self }
    }

    pub fn kernel(&self) -> Kernel {
        match &self.body {
            Body::Initial | Body::Margin | Body::Step(_) => Kernel::Step,
            Body::Resident { .. } => Kernel::Resident,
            Body::Strip(strip) if strip.uses_subgroups => Kernel::SubgroupStrip,
            Body::Strip(_) => Kernel::Strip,
        }
    }

    /// The lanes in a workgroup.
    pub fn lanes(&self) -> u32 {
        match &self.body {
            Body::Initial | Body::Margin | Body::Step(_) => STEP_LANES,
            Body::Resident { lanes, .. } => *lanes,
            Body::Strip(strip) => strip.lanes * strip.tasks,
        }
    }

    /// The tasks in a workgroup.
    pub fn tasks(&self) -> u32 {
        if let Body::Strip(strip) = &self.body { strip.tasks } else { 1 }
    }

    pub fn source(&self) -> String {
        let Self { arithmetic, cell_log, wraps, has_shifts, body } = self;
        let kernel = match body {
            Body::Initial => kernels::INITIAL.into(),
            Body::Margin => kernels::MARGIN.into(),
            Body::Step(moves) => moves.gather() + FOLD + kernels::STEP,
            Body::Resident { moves, packs, .. } => {
                format!("const CAPACITY = {packs}u;\n") + &moves.gather() + FOLD + kernels::RESIDENT
            }
            Body::Strip(strip) => strip.source(*arithmetic, *has_shifts),
        };
        let constants = format!(
            "const LANES = {}u;\nconst TASKS = {}u;\nconst CELL_LOG = vec2u({cell_log});\nconst WRAPS = {wraps};\n\
             const HAS_SHIFTS = {has_shifts};\n",
            self.lanes(),
            self.tasks()
        );
        [&constants, arithmetic.source(), COMMON, &kernel].concat()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of_moves = |moves: &Moves| match moves {
            Moves::Listed(moves) => format!("{} moves to {}", moves.len(), moves.last().copied().unwrap_or_default()),
            Moves::Table => "a table of moves".into(),
        };
        let kernel = match &self.body {
            Body::Initial => "initial".into(),
            Body::Margin => "margin".into(),
            Body::Step(moves) => format!("step, {}", of_moves(moves)),
            Body::Resident { moves, packs, .. } => format!("resident, {packs} packs, {}", of_moves(moves)),
            Body::Strip(Strip { tasks, lanes, depth, above, .. }) => {
                format!("{}, {tasks} x {lanes} lanes, depth {depth}, halo {above}", self.kernel())
            }
        };
        let flags = [(self.wraps, ", wrapped"), (self.has_shifts, ", Newton")];
        let flags = String::from_iter(flags.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)));
        let (arithmetic, squares) = (self.arithmetic, 1 << (self.cell_log.row + self.cell_log.column));
        write!(f, "{kernel}, {arithmetic:?}, 1 square in {squares}{flags}")
    }
}

impl Moves {
    fn gather(&self) -> String {
        let Self::Listed(moves) = self else { return MOVE_TABLE.into() };
        let sum = Sum::of(moves.iter().map(|step| format!("read(first - vec2i({step}))"))).unwrap_or_else(Sum::zero);
        format!("fn gather(first: vec2i) -> Pack {{\n    return {};\n}}\n", sum.reduced())
    }
}
