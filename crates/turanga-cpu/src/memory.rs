//! Taking memory from the system, with an error where it has none.

use memmap2::MmapMut;
use turanga_core::text::format_bytes;
use turanga_core::{Error, Remedy, Result, error};

use crate::LANES;

/// From this size on, memory is worth huge pages: a tile's rows lie far apart, and each would miss the TLB.
const LEAST_MAPPED_BYTES: usize = 3 << 20;

/// Words that begin on a cache line.
pub enum Memory {
    Small(Vec<u64>),
    Large(MmapMut),
}

impl Default for Memory {
    fn default() -> Self {
        Self::Small(Vec::new())
    }
}

impl Memory {
    /// Makes room for so many words, which may grow to about `most`. Each is as it was, or zero.
    pub fn make_room(&mut self, words: usize, most: usize) -> Result<()> {
        let bytes = words * size_of::<u32>();
        match self {
            Self::Large(map) if map.len() >= bytes => {}
            Self::Small(list) if bytes < LEAST_MAPPED_BYTES => grow(list, words.div_ceil(2) + LANES, 0)?,
            _ => {
                *self = Self::default();
                // The pages that are left for it to grow into cost nothing until it does.
                let map =
                    MmapMut::map_anon((words.max(most) / 4 * 5) * size_of::<u32>()).map_err(|_| refused(bytes))?;
                // It is only a hint, which a kernel without huge pages declines.
                #[cfg(target_os = "linux")]
                map.advise(memmap2::Advice::HugePage).ok();
                *self = Self::Large(map);
            }
        }
        Ok(())
    }

    pub fn words(&mut self) -> &mut [u32] {
        match self {
            Self::Small(list) => {
                let start = list.as_ptr().align_offset(size_of::<[u64; LANES]>());
                bytemuck::cast_slice_mut(&mut list[start..])
            }
            Self::Large(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Makes a list at least so long.
pub fn grow<T: Clone>(list: &mut Vec<T>, length: usize, value: T) -> Result<()> {
    list.try_reserve_exact(length.saturating_sub(list.len())).map_err(|_| refused(length * size_of::<T>()))?;
    list.resize(length.max(list.len()), value);
    Ok(())
}

fn refused(bytes: usize) -> Error {
    let bytes = format_bytes(bytes as f64);
    error!(TooLarge, "the system refused {bytes} of memory; set a lower limit on it").with_remedies([Remedy::Smaller])
}
