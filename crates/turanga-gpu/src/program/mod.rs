//! The shaders that an engine compiles, each specialised from a stencil.

mod arithmetic;
mod strip;
mod sum;

use turanga_core::Point;
use turanga_shaders::{COMMON, MOVE_TABLE, kernels};

pub use self::arithmetic::Arithmetic;
pub use self::strip::{Exchange, Strip, Taps};
use self::sum::Sum;

/// The lanes in a workgroup of the initial and step kernels.
pub const STEP_LANES: u32 = 128;

/// All that a shader's text depends on. It leaves out the board's size, its fold and its start, so that
/// one pipeline serves every board of a piece.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub arithmetic: Arithmetic,
    /// The base-2 logarithms of the height and the width of a cell.
    pub shift: Point,
    pub wraps: bool,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Body {
    Initial,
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
        Self { body, ..*self }
    }

    pub fn source(&self) -> String {
        let Self { arithmetic, shift, wraps, body } = self;
        let lanes = |lanes: u32| format!("const LANES = {lanes}u;\n");
        let kernel = match body {
            Body::Initial => lanes(STEP_LANES) + kernels::INITIAL,
            Body::Step(moves) => lanes(STEP_LANES) + &moves.gather() + kernels::STEP,
            Body::Resident { moves, packs, lanes: count } => {
                lanes(*count) + &format!("const CAPACITY = {packs}u;\n") + &moves.gather() + kernels::RESIDENT
            }
            Body::Strip(strip) => lanes(strip.lanes) + &strip.source(),
        };
        let constants = format!("const SHIFT = vec2u({shift});\nconst WRAPS = {wraps};\n");
        [&constants, arithmetic.source(), COMMON, &kernel].concat()
    }
}

impl Moves {
    fn gather(&self) -> String {
        let Self::Listed(moves) = self else { return MOVE_TABLE.into() };
        let sum = Sum::of(moves.iter().map(|step| format!("read(first - vec2i({step}))"))).unwrap_or_else(Sum::zero);
        format!("fn gather(first: vec2i) -> Pack {{\n    return {};\n}}\n", sum.reduced())
    }
}
