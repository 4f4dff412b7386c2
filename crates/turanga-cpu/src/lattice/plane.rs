//! The cells of one plane, at first zero.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use turanga_core::Result;

use crate::planes::{refused, zeros};

/// A shorter plane would not fill a huge page.
const LEAST_MAPPED: usize = 1 << 18;

/// Live cells lie scattered over a large plane. On small pages, faults and page walks take much of the time.
pub enum Plane {
    Small(Vec<u64>),
    Large(MmapMut),
}

impl Plane {
    pub fn new(cells: usize) -> Result<Self> {
        if cells < LEAST_MAPPED {
            return zeros(cells).map(Self::Small);
        }
        let bytes = cells * size_of::<u64>();
        let map = MmapMut::map_anon(bytes).map_err(|_| refused(bytes as f64))?;
        // It is only a hint, which a kernel without huge pages declines.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(Self::Large(map))
    }
}

impl Default for Plane {
    fn default() -> Self {
        Self::Small(Vec::new())
    }
}

impl Deref for Plane {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        match self {
            Self::Small(words) => words,
            Self::Large(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for Plane {
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Small(words) => words,
            Self::Large(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
