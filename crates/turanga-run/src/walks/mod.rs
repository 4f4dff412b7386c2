//! A problem's stencils as a source of residues, and of exact values.

mod exact;
mod residues;
mod saved;
mod segments;
mod state;
mod values;
mod way;

pub(crate) use saved::LIMBS;
pub(crate) use state::Value;
pub(crate) use values::Walks;
