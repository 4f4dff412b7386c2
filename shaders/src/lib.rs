//! Internal to turanga: the WGSL kernels.
