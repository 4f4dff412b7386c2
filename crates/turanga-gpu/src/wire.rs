//! The structs of `bindings.wgsl`, which documents their fields, and the constants of the shaders.

use bytemuck::{Pod, Zeroable};

pub const PACK_BYTES: u64 = 16;
pub const PACK_WORDS: i64 = 4;
/// The size of each accumulator.
pub const ACCUMULATOR_BYTES: u64 = 8;
pub const DIGIT_BITS: u32 = 16;
pub const UNMARKED: u32 = u32::MAX;
pub const BLOCKED: u16 = u16::MAX;
pub const EVERYWHERE: i32 = -1;
pub const GIVEN: i32 = -2;

/// A mark for each word of a pack.
pub type Marks = [u16; PACK_WORDS as usize];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dispatch {
    pub step: u32,
    pub steps: u32,
    pub first_tile: u32,
    pub first_group: u32,
    pub first_sum_step: u32,
    pub tasks: u32,
    pub now_start: u32,
    pub next_start: u32,
}

/// Dispatches lie this far apart in their buffer. No adapter asks for a coarser alignment.
pub const DISPATCH_STRIDE: u64 = 256;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    pub board: u32,
    pub line: u32,
    pub pack: u32,
    pub lines: u32,
    pub packs: u32,
    pub marks: u32,
    pub marks_pitch: u32,
    pub marks_parity: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Board {
    pub low: [i32; 4],
    pub high: [i32; 4],
    pub padded_low: [i32; 4],
    pub padded_high: [i32; 4],
    pub origin: [i32; 2],
    pub length: [i32; 2],
    pub mirror: [i32; 2],
    pub wraps: [u32; 2],
    pub start: [i32; 2],
    pub diagonal: u32,
    pub phases: u32,
    pub pitch: u32,
    pub indent: u32,
    pub first_pack: u32,
    pub packs: u32,
    pub first_task: u32,
    pub moduli: u32,
    pub first_move: u32,
    pub moves: u32,
    pub first_shift: u32,
    pub shifts: u32,
    pub first_copy: u32,
    pub last_step: u32,
}

pub const fn bytes_of<T>(count: usize) -> u64 {
    (count * size_of::<T>()) as u64
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use wgpu::naga::{self, TypeInner};

    use super::*;
    use crate::program::{Arithmetic, Body, Program};

    /// The size of a WGSL struct, and the name and offset of each field.
    fn naga_layout(name: &str) -> (usize, Vec<(String, usize)>) {
        let (arithmetic, cell_log) = (Arithmetic::Lazy, Default::default());
        let program = Program { arithmetic, cell_log, wraps: false, has_shifts: false, body: Body::Initial };
        let module = naga::front::wgsl::parse_str(&program.source()).unwrap();
        let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (*span as usize, members.iter().map(|field| (field.name.clone().unwrap(), field.offset as usize)).collect())
    }

    macro_rules! assert_layout {
        ($name:ident: $($field:ident)+) => {
            let fields = vec![$((stringify!($field).to_string(), offset_of!($name, $field))),+];
            assert_eq!((size_of::<$name>(), fields), naga_layout(stringify!($name)));
        };
    }

    #[test]
    fn the_structs_lie_as_the_shaders_expect() {
        assert_layout!(Dispatch: step steps first_tile first_group first_sum_step tasks now_start next_start);
        assert_layout!(Tile: board line pack lines packs marks marks_pitch marks_parity);
        assert_layout!(Board: low high padded_low padded_high origin length mirror wraps start diagonal phases pitch
            indent first_pack packs first_task moduli first_move moves first_shift shifts first_copy last_step);
    }
}
