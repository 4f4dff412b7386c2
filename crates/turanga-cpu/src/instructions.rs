//! The vector instruction sets, found at run time.

use std::fmt;

use fearless_simd::Level;

/// An instruction set that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Set);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Portable(fearless_simd::Fallback),
}

impl Instructions {
    /// Plain Rust, which the compiler vectorises for the target's baseline.
    pub const PORTABLE: Self = Self(Set::Portable(fearless_simd::Fallback::new()));

    /// All that the machine has, fastest first.
    pub fn available() -> Vec<Self> {
        #[allow(unused_variables, reason = "other architectures have only the portable set")]
        let level = Level::new();
        let sets = [
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Set::Neon),
            Some(Self::PORTABLE.0),
        ];
        sets.into_iter().flatten().map(Self).collect()
    }

    /// The second cache that most cores with these instructions have.
    pub(crate) fn second_cache_bytes(self) -> i64 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => 1 << 20,
            _ => 512 << 10,
        }
    }

    /// About how long a kernel takes, beside AVX2.
    pub(crate) fn slowness(self) -> f64 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => 0.9,
            Set::Portable(_) => 1.8,
            #[allow(unreachable_patterns, reason = "other architectures have only the portable set")]
            _ => 1.0,
        }
    }
}

impl Default for Instructions {
    fn default() -> Self {
        Self::available()[0]
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Set::Neon(_) => "NEON",
            Set::Portable(_) => "portable",
        })
    }
}

/// Evaluates `$body` with `$simd` bound to the token of an [`Instructions`].
macro_rules! with_simd {
    ($instructions:expr, $simd:ident => $body:expr) => {
        match $instructions.0 {
            #[cfg(target_arch = "x86_64")]
            $crate::instructions::Set::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::instructions::Set::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::instructions::Set::Neon($simd) => $body,
            $crate::instructions::Set::Portable($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
