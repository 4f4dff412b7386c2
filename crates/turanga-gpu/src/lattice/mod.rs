//! Running any stencil, block by block.
//!
//! `round` chooses the stencils and moduli that are on the device together. `stage` turns each block into commands on
//! `lists` of cells, which are uploaded once and serve all its steps and moduli. `run` packs the commands of all the
//! stencils into shared dispatches, and is the only part that needs a device.

mod lists;
mod memory;
mod outputs;
mod program;
mod round;
mod run;
mod stage;
mod wire;

pub use self::program::{Program, lattice_shaders};
pub use self::round::{Room, Round, for_each_round};
pub use self::run::Run;
pub use self::stage::{Command, Stages};
pub use self::wire::{LANES, Operation};
