//! The lattice shader. It depends on no problem, so two pipelines serve nearly every job.

use bytemuck::{Pod, Zeroable};

use crate::program::Arithmetic;

pub const LANES: u32 = 64;
/// The bindings that cells can take: with the lists and the results, all that wgpu's default limits allow.
pub const PAGES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub arithmetic: Arithmetic,
    pub is_paged: bool,
}

impl Program {
    pub fn source(self) -> String {
        let constants = format!("const LANES = {LANES}u;\nconst IS_PAGED = {};\n", self.is_paged);
        constants + self.arithmetic.source() + turanga_shaders::LATTICE
    }
}

/// The name and the source of each.
pub fn lattice_shaders() -> impl Iterator<Item = (String, String)> {
    [(Arithmetic::Narrow, 31), (Arithmetic::Wide, 63)].into_iter().flat_map(|(arithmetic, bits)| {
        [(false, ""), (true, ", paged")].map(|(is_paged, paged)| {
            (format!("lattice, {bits} bits{paged}"), Program { arithmetic, is_paged }.source())
        })
    })
}

/// `lattice/bindings.wgsl` documents the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dispatch {
    pub operation: u32,
    pub first_span: u32,
    pub spans: u32,
    pub lanes: u32,
    pub first: u32,
    pub second: u32,
    pub tasks: u32,
    pub task_cells: u32,
    pub page_words: u32,
}
